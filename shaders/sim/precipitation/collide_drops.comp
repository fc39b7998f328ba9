#version 460
// The steps that need triangles: those that `step` could not clear, and the first of each newborn drop.
#include "frame/work.glsl"
#include "sim/precipitation/spawn.glsl"
#include "sim/precipitation/collide.glsl"
#include "sim/precipitation/depth.glsl"
#include "sim/precipitation/lists.glsl"
#include "sim/precipitation/pool.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) readonly buffer Contacts { uint contacts[]; };
layout(binding = 1) writeonly buffer Impacts { Impact impacts[]; };
layout(binding = 2) buffer Broods { Work broods[]; }; // by kind; their counts are of those that were alive before
layout(push_constant) uniform Constants {
    vec4 chances; // that an impact has offspring, by kind
    vec4 ranges; // from the eye, beyond which it has none
    uvec4 fewest;
    uvec4 most;
    vec2 depth_reach;
    float ripple_flatness;
    float contact_offset;
};

const uint OFFSPRING_CHANCES = 3, OFFSPRING_COUNTS = 4;
// Offspring thin out over this last share of their range.
const float RANGE_FADE = 0.3;

// A hit on what the depth buffer showed, unless that is a source, whose own triangles know better.
Hit hit_depth(vec3 from, vec3 to) {
    Hit none = Hit(1.0, to, UP, NO_SOURCE);
    ivec2 texel = depth_contact(from, to, depth_reach);
    if (texel.x < 0) return none;
    vec3 surface = depth_point(texel), normal = depth_normal(texel);
    float height = dot(from - surface, normal), approach = dot(from - to, normal);
    // A source that moves has since left the place where it was seen.
    float slack = 0.05 + 0.01 * distance(surface, weather.eye);
    if (approach <= 0.0 || height < -depth_reach.y || near_motion(surface - 10.0 * slack, surface + 10.0 * slack)) return none;
    // At a silhouette one line may miss a source by a pixel, so the point is probed along three.
    mat3 probes = frame_around(depth_sight(surface)) * slack;
    for (int i = 0; i < 3; i++) {
        if (trace(surface - probes[i], surface + probes[i], vec2(0.0), true).source != NO_SOURCE) return none;
    }
    float along = clamp(height / approach, 0.0, 0.9999);
    vec3 position = mix(from, to, along);
    return Hit(along, position - normal * dot(position - surface, normal), normal, NO_SOURCE);
}

void land(Particle drop, Hit hit, float age) {
    bool water = ends_on_water(hit);
    vec4 nearness = clamp((1.0 - distance(hit.position, weather.eye) / ranges) / RANGE_FADE, 0.0, 1.0);
    uvec4 counts = fewest + hash4(weather.seed, drop.id, OFFSPRING_COUNTS) % (most - fewest + 1);
    counts *= uvec4(lessThan(random4(weather.seed, drop.id, OFFSPRING_CHANCES), chances * nearness));
    if (hit.source != NO_SOURCE && (sources[hit.source].flags & SOURCE_UNSEEN) != 0) counts = uvec4(0);
    if (!water || hit.normal.y < ripple_flatness) counts[RIPPLES] = 0;
    for (uint kind = SPLASHES; kind < KINDS; kind++) atomicAdd(traffic.offered[kind], counts[kind]);

    uint slot = atomicAdd(traffic.impacts, 1);
    if (slot >= weather.impact_capacity) return;
    for (uint kind = SPLASHES; kind < KINDS && slot % WORK_GROUP == 0; kind++) {
        if (chances[kind] > 0.0) WIDEN(broods[kind], broods[kind].count + (slot + WORK_GROUP) * most[kind]);
    }
    uvec2 source = hit.source == NO_SOURCE ? uvec2(0) : sources[hit.source].id;
    bool moved = hit.source != NO_SOURCE && (sources[hit.source].flags & SOURCE_MOVED) != 0;
    uint offspring = uint(moved) | counts.y << 8 | counts.z << 16 | counts.w << 24;
    impacts[slot] = Impact(hit.position + UP * contact_offset, diameter_of(drop), hit.normal, age, drop.velocity, drop.id, source, uint(water), offspring);
}

void main() {
    uint index = item_index();
    if (index >= births.candidates + traffic.contacts) return;
    Particle before;
    float time_left = 1.0;
    bool newborn = index < births.candidates;
    if (newborn) {
        bool drips = index >= births.raindrops;
        if (!(drips ? conceive_drip(index, before, time_left) : conceive(index, before, time_left))) return;
        if (is_sheltered(before.position, drips ? -UP : fall_of(size_of(before)).terminal, time_left)) return;
    } else {
        before = old_particle(contacts[index - births.candidates]);
    }

    float seconds = time_left * weather.seconds;
    Particle drop = fallen(before, seconds);
    Hit hit = Hit(1.0, drop.position, UP, NO_SOURCE);
    if (!newborn || !clears(before.position, drop.position)) hit = collide(before.position, drop.position, time_left);
    if (!has_hit(hit)) hit = hit_depth(before.position, drop.position);
    vec3 end = mix(before.position, drop.position, hit.along);
    bool drowned = !is_water(hit.source) && is_under_crest(end + hit.normal * CLEAR_MARGIN);
    if (newborn && (drowned || is_under_crest(before.position))) return;

    if (newborn) {
        atomicAdd(tally.born, 1);
        record_path(drop.id, before.position, seconds, false);
    }
    if (!drowned) record_path(drop.id, end, seconds * (1.0 - hit.along), has_hit(hit));
    if (!drowned && has_hit(hit)) land(drop, hit, seconds * (1.0 - hit.along));
    keep_if(!drowned && !has_hit(hit) && still_falls(drop), DROPS, drop);
}
