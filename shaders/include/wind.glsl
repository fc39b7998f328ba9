// The wind at any point, for cloth, foliage and particles.
//
//     #define PLUVIA_WIND_SET 2
//     #define PLUVIA_WIND_BINDING 0 // and the two after it
//     #include "include/wind.glsl"
//
//     vec3 velocity = pluvia_world_wind(world_position);
//
// Near the view it samples a grid that holds the steady flow of a unit wind round the scene. That is scaled and turned
// by the far wind of the moment, and then the travelling gusts, the fans and the blasts are added.
#ifndef PLUVIA_WIND
#define PLUVIA_WIND

/// Equals `pluvia_wind.version` when this include matches the library.
const uint PLUVIA_WIND_VERSION = 1;
/// The waves that gusts are made of.
const uint PLUVIA_GUSTS = 4;
/// The most fans and blasts that a view feels at once.
const uint PLUVIA_BLOWERS = 8;
// A cell's word has a bit for each blower that it sees. Its top 24 bits are the box of still air in the cube between its
// centre and the next cells': the low and then the high corner, in fifteenths. This word has an empty box.
const uint PLUVIA_NO_STILL_AIR = 0x000fff00u;

/// A fan or a blast.
struct PluviaBlower {
    vec3 position;
    float radius;
    vec3 velocity; // at a fan's mouth; a blast has its speed in x
    float progress; // a blast's, from 0 to 1; negative for a fan
    float reach; // in metres
};

/// The wind of one step. Scene space is metres from the view's origin, with Y up.
struct PluviaWind {
    vec4 scene_from_world[3]; // rows
    vec4 world_from_scene[3];
    vec4 gusts[PLUVIA_GUSTS]; // a wave vector in x and z, a phase, and an amplitude as a share of the wind's speed
    vec3 far_wind; // in metres a second
    uint version;
    vec3 corner; // the centre of the grid's first cell
    float cells_per_metre; // zero if there is no grid
    uvec3 size;
    uint blower_count;
    uvec3 wrap; // where that first cell is stored
    float mean_speed; // of the far wind over the ground, with no gust
    vec2 gain; // the complex number that takes the grid's unit wind to the far wind
    vec2 heading; // that unit wind, along x and z
    PluviaBlower blowers[PLUVIA_BLOWERS];
};

#ifdef PLUVIA_WIND_BINDING
    layout(set = PLUVIA_WIND_SET, binding = PLUVIA_WIND_BINDING) readonly buffer PluviaWindBlock { PluviaWind pluvia_wind; };
    layout(set = PLUVIA_WIND_SET, binding = PLUVIA_WIND_BINDING + 1) readonly buffer PluviaWindCellsBlock { uint pluvia_wind_cells[]; };
    layout(set = PLUVIA_WIND_SET, binding = PLUVIA_WIND_BINDING + 2) uniform sampler3D pluvia_wind_field;
#else
layout(binding = 100) readonly buffer PluviaWindBlock { PluviaWind pluvia_wind; };
layout(binding = 101) readonly buffer PluviaWindCellsBlock { uint pluvia_wind_cells[]; };
layout(binding = 102) uniform sampler3D pluvia_wind_field;
#endif

// Where a point lies among the cells' centres.
vec3 pluvia_wind_cell_at(vec3 position) {
    return (position - pluvia_wind.corner) * pluvia_wind.cells_per_metre;
}

// How many cells a place is inside the grid. It is not positive outside it, or if there is none.
float pluvia_wind_inset(vec3 at) {
    vec3 inset = min(at, vec3(pluvia_wind.size) - 1.0 - at);
    return min(inset.x, min(inset.y, inset.z));
}

uint pluvia_wind_word(uvec3 cell) {
    uvec3 shifted = cell + pluvia_wind.wrap, stored = min(shifted, shifted - pluvia_wind.size);
    return pluvia_wind_cells[(stored.z * pluvia_wind.size.y + stored.y) * pluvia_wind.size.x + stored.x];
}

// The flow of a unit wind. A texel's fourth component is zero in still air, which leaves that out of the filter.
vec3 pluvia_unit_wind(vec3 position) {
    vec3 at = pluvia_wind_cell_at(position);
    if (pluvia_wind_inset(at) <= 0.0) return vec3(pluvia_wind.heading.x, 0.0, pluvia_wind.heading.y);
    vec4 texels = textureLod(pluvia_wind_field, (at + vec3(pluvia_wind.wrap) + 0.5) / vec3(pluvia_wind.size), 0.0);
    return texels.xyz / max(texels.w, 0.01);
}

// The wind that a unit wind stands for, before the travelling gusts. An updraught is as sheltered as the rest.
vec3 pluvia_scaled_wind(vec3 unit_wind) {
    vec2 gain = pluvia_wind.gain;
    float rising = unit_wind.y * length(gain) + min(length(unit_wind), 1.0) * pluvia_wind.far_wind.y;
    return vec3(unit_wind.x * gain.x - unit_wind.z * gain.y, rising, unit_wind.x * gain.y + unit_wind.z * gain.x);
}

// What gusts add along x and z, as a share of the wind's speed. Each is a transverse wave, and so has no divergence.
vec2 pluvia_gust(vec3 position) {
    vec2 sum = vec2(0.0, 0.0);
    for (uint number = 0u; number < PLUVIA_GUSTS; number++) {
        vec4 wave = pluvia_wind.gusts[number];
        if (wave.w > 0.0) sum += normalize(vec2(-wave.y, wave.x)) * (wave.w * sin(dot(wave.xy, position.xz) + wave.z));
    }
    return sum;
}

vec3 pluvia_with_gusts(vec3 wind, vec3 position) {
    vec2 gust = pluvia_gust(position) * length(wind.xz);
    return wind + vec3(gust.x, 0.0, gust.y);
}

// What a fan or a blast adds with nothing in its way.
//
// A fan's is a round jet, which widens by about a tenth of its way and keeps its momentum (Pope, "Turbulent Flows", 5.1).
vec3 pluvia_blown(PluviaBlower blower, vec3 position) {
    vec3 offset = position - blower.position;
    float span = length(offset), share = span / blower.reach;
    if (share >= 1.0) return vec3(0.0, 0.0, 0.0);
    if (blower.progress >= 0.0) {
        float since_front = clamp((blower.progress - 0.4 * share) / 0.6, 0.0, 1.0), pulse = 6.75 * since_front * (1.0 - since_front) * (1.0 - since_front);
        return offset * (blower.velocity.x * pulse * (1.0 - share) / max(span, 0.01));
    }
    float along = dot(offset, blower.velocity) / max(length(blower.velocity), 1e-6);
    float width = sqrt(blower.radius * blower.radius + 0.0128 * along * along), aside = (span * span - along * along) / (width * width);
    return blower.velocity * (blower.radius / width * exp(-aside) * smoothstep(-2.0 * blower.radius, 0.0, along) * (1.0 - smoothstep(0.6, 1.0, share)));
}

// 1 in moving air, and 0 in a closed room or inside a solid.
float pluvia_open_air(vec3 position) {
    vec3 at = pluvia_wind_cell_at(position);
    if (pluvia_wind_inset(at) <= 0.0) return 1.0;
    uint word = pluvia_wind_word(uvec3(at));
    if ((word & ~255u) == PLUVIA_NO_STILL_AIR) return 1.0;
    vec3 low = vec3(float(word >> 8 & 15u), float(word >> 12 & 15u), float(word >> 16 & 15u)) / 15.0;
    vec3 high = vec3(float(word >> 20 & 15u), float(word >> 24 & 15u), float(word >> 28)) / 15.0;
    return smoothstep(0.002, 0.15, distance(fract(at), clamp(fract(at), low, high)));
}

// How much of a blower reaches a point, by the cells around it that see the blower. Only those on its own side of a
// closed room's wall count.
float pluvia_blower_share(uint number, vec3 position, float open_air) {
    vec3 at = pluvia_wind_cell_at(position);
    if (pluvia_wind_inset(at) <= 0.0) return 1.0;
    float share = 0.0;
    for (uint k = 0u; k < 8u; k++) {
        uvec3 cell = uvec3(at) + uvec3(k & 1u, k >> 1 & 1u, k >> 2);
        vec3 nearness = 1.0 - abs(vec3(cell) - at);
        float is_open = texelFetch(pluvia_wind_field, ivec3((cell + pluvia_wind.wrap) % pluvia_wind.size), 0).w;
        share += float(pluvia_wind_word(cell) >> number & 1u) * mix(1.0 - ceil(open_air), open_air, is_open) * nearness.x * nearness.y * nearness.z;
    }
    return min(3.0 * share, 1.0);
}

// The wind at a point of which `open_air` is known, as it is of anything that came from the sky.
vec3 pluvia_wind_in(vec3 position, float open_air) {
    vec3 wind = open_air * pluvia_with_gusts(pluvia_scaled_wind(pluvia_unit_wind(position)), position);
    for (uint number = 0u; number < pluvia_wind.blower_count; number++) {
        vec3 blown = pluvia_blown(pluvia_wind.blowers[number], position);
        if (dot(blown, blown) > 1e-6) wind += blown * pluvia_blower_share(number, position, open_air);
    }
    return wind;
}

// The air's velocity in metres a second, at a point of scene space.
vec3 pluvia_wind_at(vec3 position) {
    return pluvia_wind_in(position, pluvia_open_air(position));
}

// The same in the host's own axes and units.
vec3 pluvia_world_wind(vec3 world) {
    vec4 at = vec4(world, 1.0);
    vec3 wind = pluvia_wind_at(vec3(dot(pluvia_wind.scene_from_world[0], at), dot(pluvia_wind.scene_from_world[1], at), dot(pluvia_wind.scene_from_world[2], at)));
    return vec3(dot(pluvia_wind.world_from_scene[0].xyz, wind), dot(pluvia_wind.world_from_scene[1].xyz, wind), dot(pluvia_wind.world_from_scene[2].xyz, wind));
}

#endif
