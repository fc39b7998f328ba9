// The scene's materials. Textures are layers of a few arrays, one for each size, so one shader reaches them all without
// descriptor indexing.
#ifndef DEMO_MATERIALS
#define DEMO_MATERIALS

/// The layer of a texture that a material does not have.
const int NO_LAYER = -1;
/// The `alpha_cutoff` of a blended material whose alpha only softens the edges of holes. Those edges are dithered.
const float SOFT_EDGED = -1.0;
/// The `alpha_cutoff` of any other blended material.
const float BLENDED = -2.0;
/// Where a material is less opaque than this, it is glass, and not in the G-buffer.
const float OPAQUE = 0.97;
/// There are this many arrays of colour maps, and as many of data maps.
const uint MAP_ARRAYS = 4;
/// A wrap mode: the texture repeats.
const uint REPEAT = 0;
/// The texture is clamped to its edge.
const uint CLAMP = 1;
/// The texture repeats, mirrored.
const uint MIRROR = 2;

/// A material's texture, and how it is read.
struct Map {
    int layer;
    uint uv_set;
    uint wrap;       // along u, and in the next byte along v
    uint sharp_size; // 16 bits each for the width and height of the original, if it is magnified unfiltered
    uint array;
    uint size;       // of that array's layers, likewise
};

/// A glTF metallic-roughness material. Each texture multiplies its factor.
struct Material {
    vec4 base_colour;
    vec3 emissive;
    float roughness;
    float metallic;
    float normal_scale;
    float alpha_cutoff; // zero if it is opaque
    float occlusion_strength;
    float transmission;
    uint unlit;
    vec4 water; // its own standing water, as `GBuffer::puddles` has it
    vec3 absorption; // per metre
    float porosity; // negative if it is to be guessed
    float refractive_index;
    float thickness; // in the model's frame
    // Colour maps:
    Map base_colour_map;
    Map alpha_map;
    Map emissive_map;
    // Data maps:
    Map normal_map; // with the surface's relief in alpha
    Map metallic_roughness_map;
    Map occlusion_map;
    Map transmission_map;
};

layout(binding = 23) readonly buffer Materials { Material materials[]; };
layout(binding = 10) uniform sampler2DArray colour_maps_0;
layout(binding = 11) uniform sampler2DArray colour_maps_1;
layout(binding = 12) uniform sampler2DArray colour_maps_2;
layout(binding = 13) uniform sampler2DArray colour_maps_3;
layout(binding = 14) uniform sampler2DArray data_maps_0;
layout(binding = 15) uniform sampler2DArray data_maps_1;
layout(binding = 24) uniform sampler2DArray data_maps_2;
layout(binding = 25) uniform sampler2DArray data_maps_3;

// One repeating, filtering sampler serves a whole array, so other sampler modes are emulated by adjusting `uv`. The
// columns of `footprint` are the screen-space derivatives of `uv`.
void emulate_sampler(Map map, inout vec2 uv, inout mat2 footprint) {
    if (map.wrap != REPEAT || map.sharp_size != 0) {
        vec2 side = vec2(map.size & 65535u, map.size >> 16);
        uvec2 wrap = uvec2(map.wrap & 255u, map.wrap >> 8);
        vec2 original = vec2(map.sharp_size & 65535u, map.sharp_size >> 16);
        vec2 reach = max(abs(footprint[0]), abs(footprint[1]));
        bool sharp = map.sharp_size != 0 && all(lessThan(reach * min(original, side), vec2(1.0)));
        uv = mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), equal(wrap, uvec2(MIRROR)));
        // The filter must not wrap to the opposite edge. Past a clamped edge, that would tint a whole area.
        reach = mix(reach, vec2(max(length(footprint[0]), length(footprint[1]))), greaterThan(abs(uv - 0.5), vec2(0.5)));
        vec2 margin = clamp(sharp ? vec2(0.0) : reach, 0.5 / side, vec2(0.5));
        uv = mix(clamp(uv, margin, 1.0 - margin), uv, equal(wrap, uvec2(REPEAT)));
        if (sharp) {
            uv = (floor((floor(uv * original) + 0.5) / original * side) + 0.5) / side;
            footprint = mat2(0.0);
        }
    }
}

#define READ_MAP(maps, map, uv, footprint) \
    if (map.layer == NO_LAYER) return vec4(1.0); \
    emulate_sampler(map, uv, footprint); \
    if (map.array == 0) return textureGrad(maps##_0, vec3(uv, map.layer), footprint[0], footprint[1]); \
    if (map.array == 1) return textureGrad(maps##_1, vec3(uv, map.layer), footprint[0], footprint[1]); \
    if (map.array == 2) return textureGrad(maps##_2, vec3(uv, map.layer), footprint[0], footprint[1]); \
    return textureGrad(maps##_3, vec3(uv, map.layer), footprint[0], footprint[1])

vec4 read_colour(Map map, vec2 uv, mat2 footprint) { READ_MAP(colour_maps, map, uv, footprint); }
vec4 read_data(Map map, vec2 uv, mat2 footprint) { READ_MAP(data_maps, map, uv, footprint); }

// How much of a pixel a material covers, given the product of its alphas.
float coverage_of(Material material, float alpha) {
    return material.alpha_cutoff < 0.0 ? alpha : step(material.alpha_cutoff, alpha);
}

#endif
