#version 460
#extension GL_EXT_control_flow_attributes : require
// Collides the drops that need exact tests: those whose step `move_drops` could not prove clear, and those that
// `admit_drops` lets be born in this step. Records their impacts.
#include "frame/work.glsl"
#include "sim/precipitation/collide.glsl"
#include "sim/precipitation/depth.glsl"
#include "sim/precipitation/lists.glsl"
#include "sim/precipitation/pool.glsl"
#include "sim/precipitation/spawn.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) readonly buffer Contacts { uint contacts[]; };
layout(binding = 1) writeonly buffer Impacts { Impact impacts[]; };
layout(binding = 2) buffer SpeciesWork { Work species_work[]; }; // by species; each count is of the particles from the previous step
layout(binding = 3) readonly buffer Admitted { uint admitted[]; };
layout(push_constant) uniform Constants {
    vec2 depth_reach;
    float contact_offset;
};

const uint OFFSPRING_CHANCES = 3;
// The chance of spawning fades to zero over this last fraction of a species' range.
const float RANGE_FADE = 0.3;
// Spindrift rises only from a surface whose normal has at least this y.
const float LEAST_DRIFTING_NORMAL = 0.8;

// Collides with the old depth buffer. A hit on a source is ignored, since its triangles give a better answer.
Hit hit_depth(vec3 from, vec3 to) {
    Hit none = Hit(1.0, to, UP, NO_SOURCE);
    ivec2 texel = depth_contact(from, to, depth_reach);
    if (texel.x < 0) return none;
    vec3 surface = depth_point(texel), normal = depth_normal(texel);
    float height = dot(from - surface, normal), approach = dot(from - to, normal);
    // A moving source has since left the place where the depth buffer saw it.
    float slack = 0.05 + 0.01 * distance(surface, weather.eye);
    if (approach <= 0.0 || height < -depth_reach.y || near_motion(surface - 10.0 * slack, surface + 10.0 * slack)) return none;
    // At a silhouette one probe may miss a source by a pixel, so probe along three axes, the line of sight first.
    mat3 probes = frame_around(depth_sight(surface)) * slack;
    [[dont_unroll]] for (int i = 0; i < 3; i++) {
        vec3 probe = probes * pluvia_axis(2 - i);
        if (trace(surface - probe, surface + probe, vec2(0.0), true).source != NO_SOURCE) return none;
    }
    float along = clamp(height / approach, 0.0, 0.9999);
    vec3 position = mix(from, to, along);
    return Hit(along, position - normal * dot(position - surface, normal), normal, NO_SOURCE);
}

// How many particles of a species a drop's hit spawns.
uint children_to_spawn(uint species, Particle drop, Hit hit, bool water) {
    Species row = weather.species[species];
    float nearness = clamp((1.0 - distance(hit.position, weather.eye) / row.range) / RANGE_FADE, 0.0, 1.0);
    float chance = row.chance * nearness * ((drop.id & DRIP_ID) != 0 ? 0.01 * (row.flags >> 24) : 1.0);
    uint kind = kind_of(drop.id);
    if (kind == FLAKE) chance *= (row.flags & SPECIES_OF_FLAKES) != 0 && !water && hit.normal.y > LEAST_DRIFTING_NORMAL ? weather.blowing_snow : 0.0;
    if ((kind == HAILSTONE && !water) != ((row.flags & SPECIES_OF_HAIL) != 0)) return 0;
    bool surface_suits = (water || (row.flags & SPECIES_NEEDS_WATER) == 0) && hit.normal.y >= row.least_normal_y;
    return surface_suits && species_random(species, drop.id, OFFSPRING_CHANCES) < chance ? child_count(species, drop.id, energy_of(drop.velocity, hit.normal)) : 0;
}

// Whether a solid is just over a point of the water. A ripple there could show through it, and a splash could start
// inside it, since the point is on the waves as they stand at the end of the step.
bool is_under_lid(vec3 point, float time_left) {
    vec3 over = point + UP * RING_CLEARANCE;
    if (!near_motion(point, over) && roof_height(point.xz) < mask_height(MASK_WATER, point.xz) + CLEAR_MARGIN) return false;
    return trace_sources(point, over, time_left, SOURCE_WATER, 0, true).source != NO_SOURCE;
}

// Appends the impact, and grows each species' indirect dispatch to cover the particles that it may spawn.
void record_impact(Particle drop, Hit hit, float age) {
    bool water = ends_on_water(hit);
    uint flags = hit.source == NO_SOURCE ? 0 : sources[hit.source].flags, offspring = uint((flags & SOURCE_MOVED) != 0);
    bool spawns_any = (flags & SOURCE_COVER_VOLUME) == 0 && !(water && is_under_lid(hit.position, age / max(weather.seconds, 1e-9)));
    [[unroll]] for (uint species = DROPS + 1; species < SPECIES_COUNT; species++) {
        uint count = spawns_any ? children_to_spawn(species, drop, hit, water) : 0;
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
    bool just_spawned = index < spawns.candidates;
    if (just_spawned) {
        if ((admitted[index / 32] >> index % 32 & 1) == 0) return;
        spawn(index, before, time_left);
    } else {
        before = old_particle(contacts[index - spawns.candidates]);
        // `evict.comp` runs too late to keep it from landing.
        if (is_set(ARRIVALS) && is_under_arrival(before.position, way_from_sky(before))) {
            keep_if(false, DROPS, before);
            return;
        }
    }

    float seconds = time_left * weather.seconds;
    Particle drop = integrate_fall(before, seconds);
    Hit hit = Hit(1.0, drop.position, UP, NO_SOURCE);
    if (!just_spawned || !is_path_clear(before.position, drop.position)) hit = collide(before.position, drop.position, time_left);
    if (!has_hit(hit)) hit = hit_depth(before.position, drop.position);
    vec3 end = mix(before.position, drop.position, hit.along);
    bool submerged = !is_water(hit.source) && is_under_crest(end + hit.normal * CLEAR_MARGIN);
    if (just_spawned && submerged) return;

    if (just_spawned) {
        atomicAdd(tally.born, 1);
        record_path(drop.id, before.position, seconds, false);
    }
    if (!submerged) record_path(drop.id, end, seconds * (1.0 - hit.along), has_hit(hit));
    if (!submerged && has_hit(hit)) record_impact(drop, hit, seconds * (1.0 - hit.along));
    keep_if(!submerged && !has_hit(hit) && still_falls(drop), DROPS, drop);
}
