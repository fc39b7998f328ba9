#version 460
#extension GL_EXT_control_flow_attributes : require
// The steps that need triangles: those that `move_drops` could not clear, and the first of each newborn drop.
#include "frame/work.glsl"
#include "sim/precipitation/collide.glsl"
#include "sim/precipitation/depth.glsl"
#include "sim/precipitation/lists.glsl"
#include "sim/precipitation/pool.glsl"
#include "sim/precipitation/spawn.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) readonly buffer Contacts { uint contacts[]; };
layout(binding = 1) writeonly buffer Impacts { Impact impacts[]; };
layout(binding = 2) buffer SpeciesWork { Work species_work[]; }; // by species; their counts are of those that were alive before
layout(push_constant) uniform Constants {
    vec2 depth_reach;
    float contact_offset;
};

const uint OFFSPRING_CHANCES = 3;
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

// How many particles of a species a drop's hit spawns.
uint offspring_of(uint species, Particle drop, Hit hit, bool water) {
    Species row = weather.species[species];
    float nearness = clamp((1.0 - distance(hit.position, weather.eye) / row.range) / RANGE_FADE, 0.0, 1.0);
    bool suits = (water || (row.flags & SPECIES_NEEDS_WATER) == 0) && hit.normal.y >= row.least_normal_y;
    return suits && species_random(species, drop.id, OFFSPRING_CHANCES) < row.chance * nearness ? child_count(species, drop.id) : 0;
}

// Lists the impact, and widens each species' dispatch to take in its children.
void land(Particle drop, Hit hit, float age) {
    bool water = ends_on_water(hit);
    uint flags = hit.source == NO_SOURCE ? 0 : sources[hit.source].flags, offspring = uint((flags & SOURCE_MOVED) != 0);
    [[unroll]] for (uint species = DROPS + 1; species < SPECIES_COUNT; species++) {
        uint count = (flags & SOURCE_UNSEEN) == 0 ? offspring_of(species, drop, hit, water) : 0;
        atomicAdd(list_counts.offered[species], count);
        offspring |= uint(count > 0) << species;
    }

    uint slot = atomicAdd(list_counts.impacts, 1);
    if (slot >= weather.impact_capacity) return;
    for (uint species = DROPS + 1; species < SPECIES_COUNT && slot % WORK_GROUP == 0; species++) {
        uint slots = (slot + WORK_GROUP) * weather.species[species].children.y;
        if (weather.species[species].chance > 0.0) GROW_DISPATCH(species_work[species], species_work[species].count + slots);
    }
    uvec2 source = hit.source == NO_SOURCE ? uvec2(0) : sources[hit.source].id;
    impacts[slot] = Impact(hit.position + UP * contact_offset, diameter_of(drop), hit.normal, age, drop.velocity, drop.id, source, uint(water), offspring);
}

void main() {
    uint index = item_index();
    if (index >= spawns.candidates + list_counts.contacts) return;
    Particle before;
    float time_left = 1.0;
    bool newborn = index < spawns.candidates;
    if (newborn) {
        bool drips = index >= spawns.raindrops;
        if (!(drips ? spawn_drip(index, before, time_left) : spawn_drop(index, before, time_left))) return;
        if (is_sheltered(before.position, drips ? -UP : fall_of(size_of(before)).terminal, time_left)) return;
    } else {
        before = old_particle(contacts[index - spawns.candidates]);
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
