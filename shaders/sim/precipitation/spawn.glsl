// Where drops come from.
//
// Rain enters through the top and the upwind sides of its box, in proportion to flux, and fills whatever the box newly
// covers. Flux depends on a drop's speed, so each inlet offers candidates as if all were the slowest, and rejects the excess.
#ifndef SIM_PRECIPITATION_SPAWN
#define SIM_PRECIPITATION_SPAWN
#include "sim/precipitation/drips.glsl"
#include "sim/precipitation/fall.glsl"

/// Three faces, and the six slabs by which one box can pass another.
const uint MOST_REGIONS = 9;
/// Entries in the table of sizes.
const uint SIZE_STEPS = 64;
/// The table reaches the sizes that one drop in e to this power passes.
const float SIZE_RARITY = 12.0;

/// A face of the rain box or a part of its volume, in the box's frame.
struct SpawnRegion {
    vec3 low;
    uint end; // one past its last candidate
    vec3 size;
    float bound; // the weight of the slowest drop
    vec3 inward; // zero for a volume
};

/// One step's candidates.
struct Spawns {
    SpawnRegion regions[MOST_REGIONS];
    RainBox old_bounds;
    vec4 aquarium; // low and high corner on the ground plan
    float sizes[SIZE_STEPS]; // by rarity, among the drops that land
    uint first_id;
    uint candidates;
    float outside_chance;
    uint raindrops; // the candidates before the drips
    float drip_chance;
    float drip_size;
};

layout(binding = 42) readonly buffer BirthsBlock { Spawns spawns; };
layout(binding = 54) readonly buffer DripSites { DripSite drip_sites[]; };

const uint PLACE = 1, CHANCES = 2;

float drawn_size(float chance) {
    if (is_set(STYLISED)) return chance;
    float entry = min(-log(1.0 - chance) / SIZE_RARITY, 0.9999) * (SIZE_STEPS - 1);
    return mix(spawns.sizes[uint(entry)], spawns.sizes[uint(entry) + 1], fract(entry));
}

// The share of its terminal velocity that a drop has, and the time that its way so far would take at that velocity.
vec2 progress(Fall fall, float age) {
    return is_set(STYLISED) ? fall.drag * response(fall.drag, age) : vec2(1.0, age);
}

float age_at(Fall fall, float depth) {
    float wanted = max(depth, 0.0) / -fall.terminal.y;
    if (!is_set(STYLISED) || wanted == 0.0) return wanted;
    // Newton's method, from above, on a convex curve.
    float age = wanted + sqrt(2.0 * wanted / fall.drag);
    for (int i = 0; i < 4; i++) {
        vec2 now = progress(fall, age);
        age -= (now.y - wanted) / now.x;
    }
    return age;
}

// Makes candidate `index`, with the share of the step that it has left. Returns whether it is to be born, cover permitting.
bool spawn_drop(uint index, out Particle drop, out float time_left) {
    uint number = 0;
    while (index >= spawns.regions[number].end) number++;
    SpawnRegion region = spawns.regions[number];
    uint id = spawns.first_id + index;
    vec4 place = random4(weather.seed, id, PLACE), chances = random4(weather.seed, id, CHANCES);
    float size = round(drawn_size(chances.x) * 255.0) / 255.0, top = weather.bounds.half_size.y;
    Fall fall = fall_of(size);

    vec3 point = region.low + place.xyz * region.size;
    bool fills = region.inward == vec3(0.0);
    float age, weight;
    if (fills) {
        vec2 ages = vec2(age_at(fall, top - region.low.y - region.size.y), age_at(fall, top - region.low.y));
        age = mix(ages.x, ages.y, place.y);
        weight = ages.y - ages.x;
        point.y = top + fall.terminal.y * progress(fall, age).y;
    } else {
        age = age_at(fall, top - point.y);
        weight = dot(box_vector(weather.bounds, fall.terminal), region.inward) / -fall.terminal.y;
    }
    point = point_in_box(weather.bounds, point);
    drop = Particle(point, id, fall.terminal * progress(fall, age).x, pack_age_and_size(age, size));
    time_left = fills ? 1.0 : place.w;

    // Rain is thinned outside the aquarium by where it passes the eye's height, so that wind blows no gap into it.
    vec2 passing = point.xz + fall.terminal.xz * (weather.eye.y - point.y) / fall.terminal.y;
    bool inside = passing == clamp(passing, spawns.aquarium.xy, spawns.aquarium.zw);
    return chances.y * region.bound < weight && (inside || chances.z < spawns.outside_chance)
        && !(fills && box_holds(spawns.old_bounds, point)) && (weather.drop_lifetime == 0.0 || age < weather.drop_lifetime);
}

// The same for a candidate that is a drip, which starts from rest.
bool spawn_drip(uint index, out Particle drop, out float time_left) {
    DripSite site = drip_sites[(index - spawns.raindrops) % (DRIP_SIDE * DRIP_SIDE)];
    vec4 chances = random4(weather.seed, spawns.first_id + index, CHANCES);
    drop = Particle(site.outlet, spawns.first_id + index, vec3(0.0), pack_age_and_size(0.0, spawns.drip_size));
    time_left = chances.y;
    return chances.x < spawns.drip_chance * site.share && box_holds(weather.bounds, site.outlet);
}

#endif
