#version 460
// Spawns and ages ripples: rings on open water, which follow its height as it rises and falls.
#include "collision/scene.glsl"
#include "sim/precipitation/offspring.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(push_constant) uniform Constants {
    vec2 lifetimes;
    float lift;
    uint species;
};

// A ripple follows the water by at most this many metres in a step. A greater gap means another body of water.
const float MOST_RISE = 0.25;

void main() {
    uint index = item_index();
    Particle ripple;
    bool alive = true;
    float rise;
    if (index < tally.old_count) {
        ripple = old_particle(index);
        add_age(ripple, weather.seconds);
        alive = !is_set(RESTART);
        rise = wave_rise(ripple.position.xz).x;
        float level = mask_height(MASK_WATER, ripple.position.xz) + rise + lift;
        if (abs(level - ripple.position.y) < MOST_RISE) ripple.position.y = level;
        if (has_waves()) ripple.velocity = wave_normal(UP, ripple.position.xz);
    } else {
        Impact impact;
        if (!spawn_child(species, index - tally.old_count, impact, ripple)) return;
        rise = wave_rise(ripple.position.xz).x;
        ripple.position.y += lift;
        // A ripple has no velocity, so that field holds the normal of its plane.
        ripple.velocity = impact.normal;
        add_age(ripple, impact.age);
    }
    // A boat may have moved over the ripple, even in the step of its birth.
    for (int i = 0; i < 2 && alive; i++) alive = !may_be_kept_dry(ripple.position - UP * (rise + lift), rise + i * RING_CLEARANCE);
    keep_if(alive && age_of(ripple) < lifetime_of(ripple, lifetimes), species, ripple);
}
