#version 460
// Spawns and moves mist: puffs of spray that drift from an impact. A puff moves in straight legs, and one trace at the
// start of each leg keeps it out of static walls. Near a moving source, a puff dies if anything hits it.
#include "sim/precipitation/air.glsl"
#include "sim/precipitation/collide.glsl"
#include "sim/precipitation/offspring.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(push_constant) uniform Constants {
    vec3 least_velocity;
    float lift;
    vec3 most_velocity;
    float turbulence; // metres a second
    vec2 lifetimes;
    float wind_share;
    uint species;
};

const uint DRIFT = 8, SWIRL = 9;
// Puffs start, and stop, this many metres from a surface.
const float STAND_OFF = 0.03;
// A leg's duration in seconds. No step is longer, so a puff moves for less than twice this before it is steered again.
const float LEG = 0.25;
// The share of the wind's velocity that blowing snow takes on.
const float SPINDRIFT = 0.6;

// The velocity for the next leg. It slides along any surface in the way, and is zero in a corner.
vec3 choose_velocity(Particle puff) {
    vec4 phases = TAU * random4(weather.seed, puff.id, SWIRL);
    vec3 velocity = mix(least_velocity, most_velocity, random4(weather.seed, puff.id, DRIFT).xyz) + max(wind_share, SPINDRIFT * weather.blowing_snow) * air_at(puff.position);
    velocity += turbulence * sin(phases.xyz + (3.0 + sin(phases.w)) * age_of(puff));
    if (!is_exact_at(puff.position)) return velocity;
    [[dont_unroll]] for (int attempt = 0; attempt < 2; attempt++) {
        vec3 end = puff.position + velocity * (2.0 * LEG) + direction_or(velocity, UP) * STAND_OFF;
        Hit hit = trace(puff.position, end, vec2(0.0), false);
        if (hit.source == NO_SOURCE) return velocity;
        velocity -= hit.normal * dot(velocity, hit.normal);
    }
    return vec3(0.0);
}

void main() {
    uint index = item_index();
    Particle puff;
    float seconds = weather.seconds, time_left = 1.0;
    vec3 from;
    bool just_spawned = index >= tally.old_count, alive = just_spawned || !is_set(RESTART);
    if (just_spawned) {
        Impact impact;
        if (!spawn_child(species, index - tally.old_count, impact, puff)) return;
        seconds = impact.age;
        time_left = time_left_after(impact, weather.seconds);
        from = impact.position + impact.normal * 4.0 * SKIN;
        puff.position = from + impact.normal * STAND_OFF + UP * lift;
    } else {
        puff = old_particle(index);
        from = puff.position;
        puff.position += puff.velocity * seconds;
    }
    bool is_exact = is_exact_at(from), is_near_mover = is_exact && near_motion(min(from, puff.position), max(from, puff.position));
    if (is_exact && (just_spawned || is_near_mover)) {
        Hit hit = trace(from, puff.position, vec2(time_left, 0.0), false);
        if (hit.source != NO_SOURCE) {
            puff.position = mix(from, hit.position, 0.5);
            // The first hit, as on a wave, may hide a later one by a moving source.
            alive = alive && !is_near_mover;
        }
    }
    float leg = floor(age_of(puff) / LEG);
    add_age(puff, seconds);
    if (just_spawned || floor(age_of(puff) / LEG) != leg) puff.velocity = choose_velocity(puff);
    keep_if(alive && age_of(puff) < lifetime_of(puff, lifetimes), species, puff);
}
