// Spawns raindrops and drips.
//
// Rain enters through the top and the upwind sides of its box, in proportion to flux, and fills any volume that the box
// newly covers. Flux depends on a drop's speed, so this is rejection sampling: each region offers candidates as if all
// were of the size that enters it most, and rejects the excess.
#ifndef SIM_PRECIPITATION_SPAWN
#define SIM_PRECIPITATION_SPAWN
#include "include/zones.glsl"
#include "sim/precipitation/fall.glsl"

/// Six faces, and the six slabs by which the new box can extend past the old one.
const uint MOST_REGIONS = 12;
/// Entries in the table of sizes.
const uint SIZE_STEPS = 64;
/// The table of sizes ends at the size that a drop exceeds with probability exp(-`SIZE_RARITY`).
const float SIZE_RARITY = 12.0;

/// A face of the rain box or a part of its volume, in the box's frame.
struct SpawnRegion {
    vec3 low;
    uint end; // one past its last candidate
    vec3 size;
    float bound; // the greatest weight of any drop
    vec3 inward; // zero for a volume
};

/// The candidates for spawning in one step.
struct Spawns {
    SpawnRegion regions[MOST_REGIONS];
    RainBox old_bounds;
    PluviaZone zones[PLUVIA_ZONES];
    vec4 aquarium; // its low and high corner in xz
    float sizes[KINDS * SIZE_STEPS]; // for each kind, the inverse distribution of the drops that land, by -log of the chance of a larger one
    uint first_id;
    uint candidates;
    float outside_chance;
    uint raindrops; // the number of candidates that are raindrops; the rest are drips
    uint zone_count;
    float unzoned_share; // of the candidates, outside every zone
    float flake_share; // of the candidates
    float hail_share;
};

layout(binding = 42) readonly buffer SpawnsBlock { Spawns spawns; };
layout(binding = 53) readonly buffer DripCount { uint drip_count[]; };
layout(binding = 54) readonly buffer Drips { Particle drips[]; }; // what the running water let fall in the last step

const uint PLACE = 1, CHANCES = 2;

float sample_size(uint kind, float chance) {
    if (is_set(STYLISED)) return chance;
    float entry = min(-log(1.0 - chance) / SIZE_RARITY, 0.9999) * (SIZE_STEPS - 1);
    return mix(spawns.sizes[kind * SIZE_STEPS + uint(entry)], spawns.sizes[kind * SIZE_STEPS + uint(entry) + 1], fract(entry));
}

// The fraction of its terminal velocity that a drop has at `age`, and the time that its fall so far would take at that
// velocity.
vec2 fall_progress(Fall fall, float age) {
    return is_set(STYLISED) ? fall.drag * drag_response(fall.drag, age) : vec2(1.0, age);
}

// The age of a drop that has fallen `depth` metres.
float age_at(Fall fall, float depth) {
    float wanted = max(depth, 0.0) / -fall.terminal.y;
    if (!is_set(STYLISED) || wanted == 0.0) return wanted;
    // Newton's method, from above, on a convex curve.
    float age = wanted + sqrt(2.0 * wanted / fall.drag);
    for (int i = 0; i < 4; i++) {
        vec2 now = fall_progress(fall, age);
        age -= (now.y - wanted) / now.x;
    }
    return age;
}

// Makes candidate `index`, and gives the fraction of the step that it has left. Returns whether it spawns, unless it
// proves to be sheltered.
bool spawn_drop(uint index, out Particle drop, out float time_left) {
    uint number = 0;
    while (index >= spawns.regions[number].end) number++;
    SpawnRegion region = spawns.regions[number];
    uint id = spawns.first_id + index & (1 << KIND_BITS) - 1;
    vec4 place = random4(weather.seed, id, PLACE), chances = random4(weather.seed, id, CHANCES);
    uint kind = chances.w < spawns.flake_share ? FLAKE : chances.w < spawns.flake_share + spawns.hail_share ? HAILSTONE : RAINDROP;
    float size = round(sample_size(kind, chances.x) * 255.0) / 255.0, top = weather.bounds.half_size.y;
    Fall fall = fall_of(kind, size);

    vec3 point = region.low + place.xyz * region.size;
    bool fills = region.inward == vec3(0.0);
    // A metre of fall takes a drop this far beneath the top of a tilted box.
    float upright = box_vector(weather.bounds, vec3(0.0, 1.0, 0.0)).y;
    float age, weight;
    if (fills) {
        vec2 ages = vec2(age_at(fall, (top - region.low.y - region.size.y) / upright), age_at(fall, (top - region.low.y) / upright));
        age = mix(ages.x, ages.y, place.y);
        weight = (ages.y - ages.x) * upright;
        point.y = top + fall.terminal.y * fall_progress(fall, age).y * upright;
    } else {
        age = age_at(fall, (top - point.y) / upright);
        weight = dot(box_vector(weather.bounds, fall.terminal), region.inward) / -fall.terminal.y;
    }
    point = point_in_box(weather.bounds, point);
    drop = Particle(point, id | kind << KIND_BITS, fall.terminal * fall_progress(fall, age).x, pack_age_and_size(age, size));
    // A flake moves with the air around it, so fewer enter where a side of the box lies in a lee.
    if (kind == FLAKE && is_set(LOCAL_WIND)) {
        drop.velocity += pluvia_scaled_wind(pluvia_unit_wind(point)) - weather.wind;
        if (!fills) weight = min(weight, dot(box_vector(weather.bounds, drop.velocity), region.inward) / -fall.terminal.y);
    }
    time_left = fills ? 1.0 : place.w;

    // Rain is thinned outside the aquarium, and in zones. The tests are made where a drop passes the eye's height, so
    // that wind blows no gap into the rain.
    vec2 passing = point.xz + fall.terminal.xz * (weather.eye.y - point.y) / fall.terminal.y;
    bool inside = passing == clamp(passing, spawns.aquarium.xy, spawns.aquarium.zw);
    float share = spawns.unzoned_share;
    for (uint zone = 0; zone < spawns.zone_count; zone++) {
        share = mix(share, spawns.zones[zone].drops, pluvia_zone_weight(spawns.zones[zone], vec3(passing.x, weather.eye.y, passing.y)));
    }
    return chances.y * region.bound < weight * share && (inside || chances.z < spawns.outside_chance)
        && !(fills && box_holds(spawns.old_bounds, point)) && (weather.drop_lifetime == 0.0 || age < weather.drop_lifetime);
}

// Like `spawn_drop`, for a drip.
bool spawn_drip(uint index, out Particle drop, out float time_left) {
    if (index - spawns.raindrops >= drip_count[0]) return false;
    drop = drips[index - spawns.raindrops];
    drop.position += weather.origin_shift;
    time_left = random4(weather.seed, drop.id, CHANCES).y;
    return box_holds(weather.bounds, drop.position);
}

bool spawn(uint index, out Particle drop, out float time_left) {
    return index >= spawns.raindrops ? spawn_drip(index, drop, time_left) : spawn_drop(index, drop, time_left);
}

#endif
