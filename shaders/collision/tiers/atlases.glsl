// The five atlases of baked signed distance fields, one for each tier, and the instances that place their slots in the
// scene.
#ifndef COLLISION_TIERS_ATLASES
#define COLLISION_TIERS_ATLASES
#include "frame/geometry.glsl"

/// The instance's field is in an atlas.
const uint INSTANCE_RESIDENT = 1;
/// The instance is one cell of a mesh that was cut up, and is valid only between its outermost voxel centres.
const uint INSTANCE_CELL = 2;
/// The instance's source has no triangles.
const uint INSTANCE_FIELD_ONLY = 4;
/// The instance has moved, so the bricks near it get `BRICK_MOVED`.
const uint INSTANCE_MOVED = 8;

/// A field placed in the scene.
struct Instance {
    vec3 low; // of the box in which it can affect the aquarium; empty for a free entry
    uint flags;
    vec3 high;
    uint tier;
    vec4 voxel_from_scene[3]; // voxel centres are at whole numbers
    vec3 first_texel; // the centre of the slot's first texel
    float value_scale; // a lower bound on the metres per unit of stored value
    vec3 texel_size; // of the atlas, in texture coordinates
    float voxel_size; // a lower bound, in metres
    vec3 padding; // a lower bound on the voxels from the outermost voxel centres to the surface
    float slack; // how much a sample may overstate the distance
};

layout(binding = 21) readonly buffer Instances { Instance instances[]; };
layout(binding = 22) uniform sampler3D atlas16;
layout(binding = 23) uniform sampler3D atlas32;
layout(binding = 24) uniform sampler3D atlas64;
layout(binding = 25) uniform sampler3D atlas128;
layout(binding = 26) uniform sampler3D atlas256;

// Cells overlap by this many voxels, so that rounding leaves no point between two of them.
const float CELL_OVERLAP = 0.01;

vec3 nearest_in_field(Instance instance, vec3 voxel) {
    return clamp(voxel, 0.0, float((16u << instance.tier) - 1));
}

vec3 atlas_coordinates(Instance instance, vec3 voxel) {
    return (instance.first_texel + nearest_in_field(instance, voxel)) * instance.texel_size;
}

// Runs `SAMPLE(atlas)` on a tier's atlas. Choosing once for several samples lets them all be in flight together.
#define WITH_ATLAS(tier, SAMPLE) switch (tier) { \
    case 0: SAMPLE(atlas16); break; \
    case 1: SAMPLE(atlas32); break; \
    case 2: SAMPLE(atlas64); break; \
    case 3: SAMPLE(atlas128); break; \
    default: SAMPLE(atlas256); \
}

// The distance in metres at a point that may be outside the field, given the `value` stored nearest to it. Outside a
// cell it returns `otherwise`, since the neighbouring cell covers that point.
float extrapolated_distance(Instance instance, vec3 voxel, float value, float otherwise) {
    vec3 outside = abs(voxel - nearest_in_field(instance, voxel));
    float stored = value * instance.value_scale;
    // By the law of cosines, since the whole surface is at least `padding` farther in. It is exact over a flat face.
    float extra = dot(outside, outside + 2.0 * instance.padding) * instance.voxel_size * instance.voxel_size;
    float beyond = (instance.flags & INSTANCE_CELL) != 0 ? otherwise : sqrt(extra + stored * max(stored, 0.0));
    return largest(outside) <= CELL_OVERLAP ? stored : beyond;
}

// Bounds the distance over a whole sphere from one sample: x is the lower bound, and y the upper.
vec2 distance_bounds(Instance instance, vec3 centre, float radius) {
    vec3 voxel = map_point(instance.voxel_from_scene, centre), at = atlas_coordinates(instance, voxel);
    float value;
#define SAMPLE_CENTRE(atlas) value = textureLod(atlas, at, 0.0).x
    WITH_ATLAS(instance.tier, SAMPLE_CENTRE)
    // A cell may be stretched by a quarter either way.
    float off_cell = 1.6 * distance(voxel, nearest_in_field(instance, voxel)) * instance.voxel_size;
    float middle = extrapolated_distance(instance, voxel, value, value * instance.value_scale - off_cell), uncertainty = radius + instance.slack;
    // Stored distances may be understated, so they give an upper bound only inside the surface. A cell gives none,
    // since it may cover only part of the sphere.
    bool bounded = middle < 0.0 && (instance.flags & INSTANCE_CELL) == 0;
    return vec2(middle - uncertainty, bounded ? middle + uncertainty : 1e9);
}

#endif
