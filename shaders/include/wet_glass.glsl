// Beads of rain on any transparent surface. It needs no texture coordinates, and binds what wet.glsl binds.
//
//     #include "include/wet_glass.glsl"
//
//     PluviaBeads beads = pluvia_beads(position, normal, pluvia_still_pane(position), metres_per_pixel);
//     vec3 behind = beads.transmittance * scene_along(pluvia_through_beads(beads, sight));
//
// How much water there is comes from the cover map, on whichever side the rain reaches. The beads themselves are a
// function of place and time, so any area of glass takes no memory. They land, grow and join. Where gravity and the
// airflow can move one, runners slide, sweep up the beads in their way and leave a trail.
#ifndef PLUVIA_WET_GLASS
#define PLUVIA_WET_GLASS
#include "include/wet.glsl"

// On upright glass in still air, a bead of this radius in metres outweighs what pins it (Furmidge 1962).
const float PLUVIA_SLIDING_RADIUS = 0.0016;
// Air that passes at this many metres a second drags a bead as hard as gravity does.
const float PLUVIA_LIFTING_SPEED = 9.0;
// Beads within about this many metres of one another join.
const float PLUVIA_BEAD_NECK = 0.0003;
// Runners keep to this many directions, so that a change of airflow does not turn those that are under way.
const float PLUVIA_RUNNER_DIRECTIONS = 16.0;
// The seconds since a wipe, where there has been none.
const float PLUVIA_NEVER = 1e4;

// Where a point is on its object, which lets beads ride on a vehicle.
struct PluviaPane {
    vec3 local; // in metres, in any frame that is fixed to the object
    mat3 scene_from_local; // a rotation
    vec3 velocity; // of the point, in metres a second
};

// The water on glass at one point.
struct PluviaBeads {
    float coverage; // from 0 to 1: how much of the pixel is inside a bead
    vec3 outward; // the glass's normal on its wet side
    vec3 normal; // of the water, on that side
    float transmittance; // less than 1 at a bead's rim, which reflects light back inside
    float roughness; // from beads that are too small to see; add it to the glass's own
    float exposure; // the fraction of the rain that reaches the wet side now
};

PluviaPane pluvia_still_pane(vec3 position) {
    PluviaPane pane;
    pane.local = position + pluvia_wet.anchor;
    pane.scene_from_local = mat3(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0));
    pane.velocity = vec3(0.0, 0.0, 0.0);
    return pane;
}

// Four numbers from 0 to 1 for a cell. Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
vec4 pluvia_chances(vec2 cell, float stream) {
    uvec3 v = uvec3(ivec3(vec3(cell, stream))) * 1664525u + 1013904223u;
    for (uint turn = 0u; turn < 2u; turn++) {
        v += v.yzx * v.zxy;
        v ^= v >> 16;
    }
    return vec4(uvec4(v.x, v.y, v.z, v.x >> 12 ^ v.y >> 14) & 4095u) / 4096.0;
}

// The water's surface is kept as its slope in xy and its height in z, which is negative on bare glass. This joins a
// bead to it, by a smooth maximum. `offset` is from the bead's centre.
vec3 pluvia_join_bead(vec3 water, vec2 offset, float radius) {
    float away = length(offset), steepness = min(away / radius, 1.0);
    float height = away < radius ? 0.5 * (radius - away * steepness) : radius - away;
    float share = clamp(0.5 + 0.5 * (height - water.z) / PLUVIA_BEAD_NECK, 0.0, 1.0);
    vec3 joined = mix(water, vec3(offset * (-steepness * (0.6 + 0.4 * steepness) / max(away, 1e-7)), height), share);
    return joined + vec3(0.0, 0.0, PLUVIA_BEAD_NECK * share * (1.0 - share));
}

// Adds the runners that go one way. Each lane has a train of them, at a speed of its own, and runs only while the
// force on the water suits that speed. `cleared` is the seconds since the glass here was last swept.
vec3 pluvia_add_runners(vec3 water, vec2 at, float sector, float drive, float feed, inout float cleared) {
    const float lanes_per_metre = 32.0, spacing = 0.5, turn = 6.28318531;
    vec2 along = vec2(cos(turn * sector / PLUVIA_RUNNER_DIRECTIONS), sin(turn * sector / PLUVIA_RUNNER_DIRECTIONS)), across = vec2(-along.y, along.x);
    vec2 place = vec2(dot(at, across), dot(at, along));
    float lane = floor(place.x * lanes_per_metre);
    vec4 chances = pluvia_chances(vec2(lane, sector), 0.0);
    // A whole number of runners pass in each period of the clock.
    float speed = floor(6.0 * exp2(6.0 * chances.x)) * spacing / PLUVIA_PERIOD, excess = log2(0.2 * drive / speed);
    float presence = smoothstep(0.0, 0.1, feed - chances.y) * smoothstep(0.0, 0.3, excess) * (1.0 - smoothstep(4.0, 4.3, excess));
    if (presence <= 0.0) return water;

    // A runner catches on flaws in the glass, and grows as it goes.
    float start = fract(speed * pluvia_wet.time / spacing + chances.z) * spacing;
    float steady = start + ceil((place.y - start - 0.03) / spacing) * spacing, phase = turn * chances.w;
    float head = steady + 0.0065 * sin(67.0 * steady + phase) + 0.0025 * sin(173.0 * steady - phase), behind = head - place.y;
    float radius = presence * PLUVIA_SLIDING_RADIUS * (1.7 + 0.45 * sin(5.0 * steady + phase)) / clamp(sqrt(drive), 0.65, 1.3);
    float wander = 0.005 * sin(17.0 * place.y + phase) + 0.002 * sin(61.0 * place.y + 3.0 * phase) + 0.0006 * sin(197.0 * place.y + phase);
    float aside = place.x - (lane + 0.4 + 0.2 * chances.z) / lanes_per_metre - wander, passed = (behind < 0.0 ? behind + spacing : behind) / speed;
    if (passed > cleared) return water;
    if (abs(aside) < 1.4 * radius) cleared = passed;

    // Its tail thins into a thread, which breaks into a row of small beads.
    float tail = max(behind, 0.0), thread = 0.55 * radius * (1.0 - tail / (0.06 + 1.2 * speed));
    water = pluvia_join_bead(water, across * aside * (1.0 + 0.25 * tail / radius) - along * (behind > 0.0 ? 0.5 * behind : behind), radius);
    if (behind > 0.0 && thread > 0.0001) return pluvia_join_bead(water, across * aside, thread);
    float row = floor(place.y * 200.0), size = pluvia_chances(vec2(lane, row), 1.0).x;
    return behind > 0.0 && size > 0.35 ? pluvia_join_bead(water, across * aside + along * (place.y - (row + 0.5) / 200.0), 0.35 * radius * size) : water;
}

// Adds a grid of beads that stay put. Each lands, grows by the drops that hit it, and at last joins a neighbour.
vec3 pluvia_add_resting_beads(vec3 water, vec2 at, float cells_per_metre, vec2 drive, float amount, float cleared) {
    const float lifetime = 16.0;
    vec2 cell = floor(at * cells_per_metre), repeated = cell - floor(cell / (PLUVIA_PERIOD * cells_per_metre)) * (PLUVIA_PERIOD * cells_per_metre);
    float clock = pluvia_wet.bead_clock / lifetime + pluvia_chances(repeated, cells_per_metre).x, life = fract(clock);
    vec4 chances = pluvia_chances(repeated, cells_per_metre + 1.0 + fract(floor(clock) * lifetime / PLUVIA_PERIOD) * 16.0);
    float largest = min(0.27 / cells_per_metre, PLUVIA_SLIDING_RADIUS * inversesqrt(max(length(drive), 0.15)) * 1.5);
    float radius = largest * (0.3 + 0.7 * chances.z) * (0.76 + 0.08 * floor(4.0 * life)) * min(100.0 * (1.0 - life), 1.0);
    // The largest beads are the rarest.
    radius *= smoothstep(0.0, 0.15, amount * min(0.35 + cells_per_metre / 200.0, 1.0) - chances.w);
    if (radius < 0.00005 || (cleared < PLUVIA_NEVER && life * lifetime > cleared * pluvia_wet.bead_rate)) return water;
    vec2 offset = at - (cell + 0.5 + (2.0 * chances.xy - 1.0) * max(0.48 - 1.25 * radius * cells_per_metre, 0.0)) / cells_per_metre;
    // A large bead sags, and its edge is pinned here and there.
    float size = min(radius / PLUVIA_SLIDING_RADIUS, 1.0);
    vec2 pull = drive / max(length(drive), 1.0), unit = offset / radius;
    offset -= 0.18 * size * radius * pull * clamp(dot(unit, pull) - 0.6 * (1.0 - dot(unit, unit)), -1.0, 1.0);
    offset += 0.09 * size * radius * sin(2.6 * unit.yx + 40.0 * chances.xy);
    return pluvia_join_bead(water, offset, radius);
}

// The water on a plane, in metres. `drive` is the force along it, in units of gravity. `amount` is how much water
// rests there and `feed` how much runs, each from 0 to 1. Returns the slope in xy, and the coverage in z.
vec3 pluvia_bead_field(vec2 at, vec2 drive, float amount, float feed, float cleared, float footprint) {
    vec3 water = vec3(0.0, 0.0, -1.0);
    vec2 ripple = vec2(0.0, 0.0);
    float strength = length(drive), bearing = atan(drive.y, drive.x + 1e-9) / 6.28318531 * PLUVIA_RUNNER_DIRECTIONS + PLUVIA_RUNNER_DIRECTIONS;
    float sheet = 0.016 * smoothstep(0.6, 1.0, feed) * smoothstep(0.0, 1.5, cleared) * (1.0 - smoothstep(0.008, 0.025, footprint));
    for (float next = 0.0; next < 2.0 && feed > 0.0; next += 1.0) {
        float sector = fract((floor(bearing) + next) / PLUVIA_RUNNER_DIRECTIONS) * PLUVIA_RUNNER_DIRECTIONS, weight = abs(1.0 - next - fract(bearing));
        water = pluvia_add_runners(water, at, sector, max(strength, 1e-4), weight * feed, cleared);
        // In heavy rain a rippling film runs between the beads.
        float angle = 6.28318531 * sector / PLUVIA_RUNNER_DIRECTIONS;
        ripple += weight * sheet * pluvia_pattern(1.0, 2.0 * at - 0.5 * pluvia_wet.time * vec2(cos(angle), sin(angle)), 2.0 * footprint).xy;
    }
    for (float grid = 0.0; grid < 4.0; grid += 1.0) {
        float cells_per_metre = floor(56.0 * exp2(0.8 * grid));
        if (footprint * cells_per_metre < 0.6) water = pluvia_add_resting_beads(water, at + 0.0013 * grid, cells_per_metre, drive, amount, cleared);
    }
    // A bead that is smaller than a pixel covers only part of it.
    float coverage = clamp(0.5 + water.z / footprint, 0.0, 1.0) * min(0.0012 / footprint, 1.0) * (1.0 - smoothstep(0.007, 0.0107, footprint));
    return vec3(mix(ripple, water.xy, clamp(1.0 + 2.0 * water.z / footprint, 0.0, 1.0)), coverage);
}

// The seconds since `World::wipe_glass` last cleared a point.
float pluvia_since_wiped(vec3 position) {
    float since = PLUVIA_NEVER;
    for (uint i = 0u; i < pluvia_wet.wipe_count; i++) {
        PluviaWipe wipe = pluvia_wet.wipes[i];
        vec3 stroke = wipe.to - wipe.from, offset = position - wipe.from;
        offset -= stroke * clamp(dot(offset, stroke) / max(dot(stroke, stroke), 1e-12), 0.0, 1.0);
        if (dot(offset, offset) < wipe.radius * wipe.radius) since = min(since, wipe.age);
    }
    return since;
}

PluviaBeads pluvia_beads_from(vec3 field, vec3 tangent, vec3 bitangent, vec3 outward) {
    PluviaBeads beads;
    beads.coverage = field.z;
    beads.outward = outward;
    beads.normal = normalize(outward - 1.5 * (field.x * tangent + field.y * bitangent));
    beads.transmittance = 1.0 - 0.75 * field.z * smoothstep(0.6, 1.0, length(field.xy));
    beads.roughness = beads.exposure = 0.0;
    return beads;
}

// Whether a roof lies just over the upper side of a pane. The cover map would take the one for the other, which does
// not show on an opaque surface.
bool pluvia_is_under_roof(vec3 position) {
    uint number = pluvia_window_at(position);
    if (number == PLUVIA_WINDOWS) return false;
    PluviaWindow window = pluvia_wet.windows[number];
    float thickness = 0.015 + 0.04 / window.columns_per_metre;
    bool is_roofed = false;
    [[dont_unroll]] for (uint k = 0u; k < 4u; k++) {
        vec2 column = floor(pluvia_column_at(window, position)) + vec2(float(k & 1u), float(k >> 1)), place = pluvia_column_position(window, column);
        vec3 mapped = position + vec3(-place.x, pluvia_wet.lift, -place.y);
        PluviaFloor found = pluvia_find_floor(pluvia_top_floor(pluvia_column_entry(window, uvec2(column))), true, mapped, mapped.y, 1e9);
        if ((found.water.w & (PLUVIA_FLOOR_ENCLOSED | PLUVIA_FLOOR_MOVES)) != 0u) continue;
        float over = pluvia_over_plane(found, mapped);
        if (abs(over) < thickness) return false;
        is_roofed = is_roofed || over < 0.0;
    }
    return is_roofed;
}

// The water on glass. `normal` may be that of either side, and `footprint` is the metres that a pixel spans there.
PluviaBeads pluvia_beads(vec3 position, vec3 normal, PluviaPane pane, float footprint) {
    PluviaCover cover = pluvia_dry();
    vec3 outward = normal;
    [[dont_unroll]] for (float side = 1.0; side >= -1.0 && pluvia_wet.beads > 0.0; side -= 2.0) {
        PluviaCover found = pluvia_cover(position, side * normal);
        if (found.wetness.x <= cover.wetness.x) continue;
        cover = found;
        outward = side * normal;
    }
    float film = pluvia_wet.beads * cover.wetness.x, amount = 8.0 * film / (1.0 + 7.0 * min(film, 1.0));
    if (amount < 0.02 || (outward.y > 0.375 && pluvia_is_under_roof(position))) return pluvia_beads_from(vec3(0.0, 0.0, 0.0), normal, normal, normal);

    // The plane of the beads is the nearest of a few, so that it does not turn from pixel to pixel on curved glass.
    mat3 axes = pane.scene_from_local;
    vec3 facing = normalize(round(2.83 * vec3(dot(outward, axes[0]), dot(outward, axes[1]), dot(outward, axes[2]))));
    vec3 u = normalize(abs(facing.y) > 0.99 ? vec3(1.0, 0.0, 0.0) : vec3(facing.z, 0.0, -facing.x)), v = cross(facing, u);
    vec3 tangent = u.x * axes[0] + u.z * axes[2], bitangent = v.x * axes[0] + v.y * axes[1] + v.z * axes[2];
    // Near a surface the wind has about half of its speed.
    vec3 air = (0.5 * pluvia_wet.wind - pane.velocity) / PLUVIA_LIFTING_SPEED, force = length(air) * air - vec3(0.0, 1.0, 0.0);
    force -= outward * dot(force, outward);
    vec2 at = vec2(dot(pane.local, u), dot(pane.local, v)), drive = vec2(dot(force, tangent), dot(force, bitangent));
    float rain = pluvia_rain_at(position).x;
    float feed = min(amount * amount * cover.exposure * rain / (rain + 8.0), 1.0), cleared = pluvia_since_wiped(position);
    PluviaBeads beads = pluvia_beads_from(pluvia_bead_field(at, drive, amount, feed, cleared, footprint), tangent, bitangent, outward);
    beads.exposure = cover.exposure;
    beads.roughness = 0.25 * min(amount, 1.0) * smoothstep(0.001, 0.01, footprint) * min(0.1 * cleared, 1.0);
    return beads;
}

// The direction in which a line of sight goes on through the water and the glass. A bead is a strong lens, and shows
// the scene behind it upside down.
vec3 pluvia_through_beads(PluviaBeads beads, vec3 sight) {
    return normalize(sight - 0.33 * (beads.normal / dot(beads.normal, beads.outward) - beads.outward));
}

#endif
