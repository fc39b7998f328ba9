#version 460
// Spawns and ages crowns: the wall of water that a drop throws up, and on deep water the jet or the bubble that follows.
//
// Near the eye the simulated drops are far fewer than real ones would be. So an impact's first crown is its own, and
// the others are scattered over the same surface nearby, wherever rain reaches it too. There are more, the nearer it is.
#include "sim/precipitation/collide.glsl"
#include "sim/precipitation/offspring.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(push_constant) uniform Constants {
    vec2 lifetimes; // the range that ids encode
    float duration;
    float bubble_chance;
    uint species;
};

const uint SCATTER = 10;
// Seconds for which each kind lasts, from a drop of `USUAL_DROP` metres.
const float LIFETIMES[4] = {0.04, 0.025, 0.2, 0.9};
const float USUAL_DROP = 0.0025;
// Between these diameters, drops become large enough to raise a jet.
const vec2 JETTING = vec2(0.0012, 0.0035);
// Crowns are scattered up to this many metres from their impact, along a path this many metres off the surface.
const float REACH = 0.3, STAND_OFF = 0.015;
// A crown stands this many metres off its surface.
const float LIFT = 0.001;

// Moves a crown sideways, and down onto the surface again. Returns whether the way was clear, and rain reaches there.
bool scatter(inout Particle crown, Impact impact, vec2 chances) {
    vec3 over = impact.position + impact.normal * STAND_OFF;
    vec3 aside = over + frame_around(impact.normal) * vec3(REACH * sqrt(chances.x) * vec2(cos(TAU * chances.y), sin(TAU * chances.y)), 0.0);
    vec3 from = impact.position + impact.normal * LIFT, sky = aside + impact.velocity / min(impact.velocity.y, -0.1) * max(scene.top - aside.y, 0.0);
    Hit hit;
    [[dont_unroll]] for (int leg = 0; leg < 3; leg++) {
        hit = trace_rigid(leg == 0 ? from : aside, leg == 0 ? aside : leg == 1 ? sky : aside - impact.normal * (2.0 * STAND_OFF), vec2(0.0), false);
        if ((hit.source != NO_SOURCE) != (leg == 2)) return false;
    }
    crown.position = hit.position;
    crown.velocity = hit.normal;
    return (sources[hit.source].flags & (SOURCE_COVER_VOLUME | SOURCE_MOVED)) == 0;
}

bool spawn(uint slot, Impact impact, inout Particle crown) {
    vec4 chances = random4(weather.seed, crown.id, SCATTER);
    // A crown does not move, so its velocity holds its surface's normal.
    crown.velocity = impact.normal;
    uint number = slot % weather.species[species].children.y;
    if (number != 0) {
        float farness = distance(impact.position, weather.eye) / weather.species[species].range;
        if (number * farness * farness > 1.0) return false;
        bool is_alone = (impact.drop & DRIP_ID | impact.offspring & 1) != 0 || !is_exact_at(impact.position);
        if (is_alone || !scatter(crown, impact, chances.xy)) return false;
        impact.diameter *= mix(0.7, 1.15, chances.w);
        impact.age = weather.seconds * fract(chances.w * 64.0);
    }
    crown.position += crown.velocity * LIFT;
    uint kind = wetness_of(impact);
    if (kind == ON_DEEP_WATER) kind = chances.z < bubble_chance ? AS_BUBBLE : impact.diameter < mix(JETTING.x, JETTING.y, chances.z) ? ON_FILM : kind;
    float lifetime = duration * LIFETIMES[kind] * sqrt(impact.diameter / USUAL_DROP);
    uint code = uint(65535.0 * clamp((lifetime - lifetimes.x) / (lifetimes.y - lifetimes.x), 0.0, 1.0));
    crown.id = crown.id >> WETNESS_BITS + 2 << WETNESS_BITS + 2 | kind << WETNESS_BITS | code;
    float reach = impact.diameter * (0.65 + 0.6 * sqrt(energy_of(impact.velocity, impact.normal)));
    crown.age_and_size = pack_age_and_size(impact.age, min(1000.0 * reach / LARGEST_DROP, 1.0));
    return true;
}

void main() {
    uint index = item_index();
    Particle crown;
    Impact impact;
    float time_left = 1.0;
    bool is_new = index >= tally.old_count, alive = true;
    if (is_new) {
        if (!spawn_child(species, index - tally.old_count, impact, crown)) return;
        time_left = time_left_after(impact, weather.seconds);
    } else {
        crown = old_particle(index);
        add_age(crown, weather.seconds);
        alive = !is_set(RESTART) && age_of(crown) < lifetime_of(crown, lifetimes);
    }
    // Something that moves may have run over the place.
    vec3 place = is_new ? impact.position + impact.normal * (3.0 * LIFT) : crown.position;
    if (alive && time_left > 0.0 && near_motion(place, place)) alive = trace(place, place + UP * SKIN, vec2(time_left, 0.0), true).source == NO_SOURCE;
    if (alive && is_new) alive = spawn(index - tally.old_count, impact, crown) && age_of(crown) < lifetime_of(crown, lifetimes);
    keep_if(alive, species, crown);
}
