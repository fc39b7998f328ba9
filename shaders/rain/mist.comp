#version 460
// Puffs of spray that drift from an impact. Each is slow and nearly straight, so one trace at birth keeps it out of walls
// for life; after that the field eases it along surfaces.
#include "rain/collide.glsl"
#include "rain/offspring.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(push_constant) uniform Constants {
    vec3 least_velocity;
    float lift;
    vec3 most_velocity;
    float turbulence; // metres a second
    vec2 lifetimes;
    float wind_share;
    uint most_children;
};

const uint DRIFT = 8, SWIRL = 9;
// Puffs start, and stop, this many metres from a surface.
const float STAND_OFF = 0.03;

void release(inout Particle puff, Impact impact) {
    vec3 velocity = mix(least_velocity, most_velocity, random4(weather.seed, puff.id, DRIFT).xyz) + wind_share * weather.wind;
    velocity -= impact.normal * min(dot(velocity, impact.normal), 0.0);
    vec3 start = impact.position + impact.normal * 4.0 * SKIN;
    vec3 path = impact.normal * STAND_OFF + UP * lift + velocity * lifetime_of(puff, lifetimes);
    float free = 1.0;
    if (is_exact_at(start)) {
        Hit hit = trace(start, start + path, vec2(0.0), false);
        if (hit.source != NO_SOURCE) free = max(hit.along - STAND_OFF / length(path), 0.0);
    }
    puff.position = start + free * (impact.normal * STAND_OFF + UP * lift);
    puff.velocity = free * velocity;
}

void drift(inout Particle puff, float seconds) {
    vec4 phases = TAU * random4(weather.seed, puff.id, SWIRL);
    vec3 velocity = puff.velocity + turbulence * sin(phases.xyz + (3.0 + sin(phases.w)) * age_of(puff));
    Spot spot = locate(puff.position);
    if (has_voxels(spot)) {
        vec4 slope = field_slope(spot);
        if (slope.w < 2.0 * STAND_OFF) velocity -= slope.xyz * min(dot(velocity, slope.xyz), 0.0);
    }
    puff.position += velocity * seconds;
    grow_older(puff, seconds);
}

void main() {
    uint index = item_index();
    if (index >= tally.old_count + parents() * most_children) return;
    Particle puff;
    float seconds = weather.seconds;
    bool alive = true;
    if (index < tally.old_count) {
        puff = old_particle(index);
        alive = !is_set(RESTART);
    } else {
        Impact impact;
        if (!beget(MIST, index - tally.old_count, most_children, impact, puff)) return;
        release(puff, impact);
        seconds = impact.age;
    }
    drift(puff, seconds);
    keep_if(alive && age_of(puff) < lifetime_of(puff, lifetimes), MIST, puff);
}
