#version 460
// Throws up spray from each foot or wheel, by the water that it displaces. The spray flies as drips, so it stops at
// every surface. One workgroup takes a disturbance.
#include "frame/geometry.glsl"
#include "include/wet.glsl"
#include "sim/flow/disturbance.glsl"
#include "sim/flow/emit.glsl"

/// The most drops from one disturbance in a step.
const uint MOST_SPRAY = 128;

layout(local_size_x = 32) in;
layout(push_constant) uniform Constants {
    Emission emission;
    float drops_per_volume; // for each m³ that is displaced
};

// A film of water that only makes a surface shine counts as this many metres deep.
const float FILM_DEPTH = 0.0003;
// Nothing slower than this, in metres a second, throws spray.
const float LEAST_SPEED = 0.5;
// The fastest spray, in metres a second.
const float FASTEST = 6.0;

shared uvec2 slots;

void main() {
    Disturbance push = disturbances[gl_WorkGroupID.x];
    uint outlet = ~gl_WorkGroupID.x;
    float speed = length(push.velocity);
    if (gl_LocalInvocationIndex == 0) {
        PluviaWater water = pluvia_water(push.position, UP, 1.0, 1.0, 0.001);
        float stamped = 0.5 * TAU * push.radius * smoothstep(0.0, 1.0, -push.velocity.y), swept = 2.0 * length(push.travel.xz);
        float volume = max(water.liquid, FILM_DEPTH * water.film) * push.radius * (stamped + swept);
        slots = reserve_drips(emission, outlet, min(volume * drops_per_volume * smoothstep(LEAST_SPEED, 3.0 * LEAST_SPEED, speed), MOST_SPRAY - 1));
    }
    barrier();
    for (uint slot = slots.x + gl_LocalInvocationIndex; slot < slots.y; slot += gl_WorkGroupSize.x) {
        uint id = drip_id(emission, outlet, slot - slots.x);
        vec4 chances = random4(0, id, 0);
        vec3 outward = vec3(cos(TAU * chances.x), 0.0, sin(TAU * chances.x));
        vec3 thrown = normalize(outward + UP * mix(0.4, 1.6, chances.y)) * min(speed * mix(0.3, 0.9, chances.z), FASTEST);
        // It starts where the water was measured, since the edge of the foot may be beyond a wall.
        vec3 velocity = thrown + 0.3 * vec3(push.velocity.x, 0.0, push.velocity.z);
        drips[slot] = Particle(push.position + UP * 0.01, id, velocity, pack_age_and_size(0.0, mix(0.3, 0.8, chances.w)));
    }
}
