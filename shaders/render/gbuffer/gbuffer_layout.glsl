// How a host's G-buffer is encoded.
#ifndef RENDER_GBUFFER_GBUFFER_LAYOUT
#define RENDER_GBUFFER_GBUFFER_LAYOUT
#include "frame/lens.glsl"

/// Normals are stored from 0 to 1, not from -1.
const uint NORMALS_UNSIGNED = 1;
/// Normals are octahedral, in two channels.
const uint NORMALS_OCTAHEDRAL = 2;
/// The albedo image holds sRGB values in a format that does not decode them.
const uint ALBEDO_SRGB = 4;
/// The roughness channel holds smoothness.
const uint SMOOTHNESS = 8;
/// There is an image of geometric normals.
const uint HAS_FACETS = 16;
/// There is an image to write the water to.
const uint WRITES_WATER = 32;
/// Puddles' pixels are left for the refraction pass to finish.
const uint REFRACTS = 64;
/// The last channel of the geometric normals marks what stays dry and what is open water.
const uint HAS_KINDS = 128;
/// The material image is the albedo image.
const uint MATERIAL_IN_ALBEDO = 256;
/// The material image is the normal image.
const uint MATERIAL_IN_NORMAL = 512;
/// There is an image of each material's own water.
const uint HAS_PUDDLES = 1024;
/// A channel that the G-buffer lacks.
const uint NO_CHANNEL = 4;

/// The camera and the encoding.
struct Screen {
    Lens lens; // with the jitter in its centre
    vec4 scene_from_normals[3]; // orthonormal
    uvec4 channels; // of roughness, metallic, porosity and height in the material image
    ivec2 corner; // of the viewport
    uint flags;
};

layout(binding = 53) uniform ScreenBlock { Screen screen; };

bool has(uint flag) {
    return (screen.flags & flag) != 0;
}

vec3 decode_albedo(vec3 stored) {
    if (!has(ALBEDO_SRGB)) return stored;
    return mix(stored / 12.92, pow((stored + 0.055) / 1.055, vec3(2.4)), greaterThan(stored, vec3(0.04045)));
}

vec3 encode_albedo(vec3 albedo) {
    if (!has(ALBEDO_SRGB)) return albedo;
    return mix(albedo * 12.92, 1.055 * pow(albedo, vec3(1.0 / 2.4)) - 0.055, greaterThan(albedo, vec3(0.0031308)));
}

vec2 octahedral_fold(vec2 v) {
    return (1.0 - abs(v.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(v, vec2(0.0)));
}

// Returns a direction in scene space. Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014.
vec3 decode_normal(vec4 stored) {
    vec3 v = has(NORMALS_UNSIGNED) ? 2.0 * stored.xyz - 1.0 : stored.xyz;
    if (has(NORMALS_OCTAHEDRAL)) {
        v.z = 1.0 - abs(v.x) - abs(v.y);
        if (v.z < 0.0) v.xy = octahedral_fold(v.xy);
    }
    return direction_or(map_vector(screen.scene_from_normals, v), UP);
}

// Leaves the channels that a normal does not use as they were.
vec4 encode_normal(vec3 v, vec4 stored) {
    v = normalize(mat3(screen.scene_from_normals[0].xyz, screen.scene_from_normals[1].xyz, screen.scene_from_normals[2].xyz) * v);
    if (has(NORMALS_OCTAHEDRAL)) {
        v /= abs(v.x) + abs(v.y) + abs(v.z);
        if (v.z < 0.0) v.xy = octahedral_fold(v.xy);
    }
    if (has(NORMALS_UNSIGNED)) v = 0.5 * v + 0.5;
    return vec4(v.xy, has(NORMALS_OCTAHEDRAL) ? stored.z : v.z, stored.w);
}

#endif
