// The five atlases of baked fields, and the instances that place their slots in the scene.
#ifndef COLLISION_TIERS_ATLASES
#define COLLISION_TIERS_ATLASES
#include "frame/geometry.glsl"

/// The instance's field is in an atlas.
const uint INSTANCE_RESIDENT = 1;
/// The instance is one cell of a cut mesh, and answers only between its outermost voxel centres.
const uint INSTANCE_CELL = 2;
/// The instance's source has no triangles.
const uint INSTANCE_FIELD_ONLY = 4;
/// The instance has moved, so the bricks that it is near remember that.
const uint INSTANCE_RESTLESS = 8;

/// A field placed in the scene.
struct Instance {
    vec3 low; // the box in which it can lower the aquarium; empty for a free entry
    uint flags;
    vec3 high;
    uint tier;
    vec4 voxel_from_scene[3]; // voxel centres are at whole numbers
    vec3 first_texel; // the centre of the slot's first texel
    float value_scale; // metres, at least, for each unit of a stored value
    vec3 texel_size; // of the atlas, in texture coordinates
    float voxel_size; // metres, at least
    vec3 padding; // voxels, at least, from the outermost voxel centres to the surface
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

// The distance in metres at any point, given the `value` stored nearest to it, or `otherwise` where a cell leaves the
// answer to its neighbour.
float extended(Instance instance, vec3 voxel, float value, float otherwise) {
    vec3 outside = abs(voxel - nearest_in_field(instance, voxel));
    float stored = value * instance.value_scale;
    // By the law of cosines, since all of the surface lies at least the padding farther in. Over a flat face it is exact.
    float extra = dot(outside, outside + 2.0 * instance.padding) * instance.voxel_size * instance.voxel_size;
    float beyond = (instance.flags & INSTANCE_CELL) != 0 ? otherwise : sqrt(extra + stored * max(stored, 0.0));
    return largest(outside) <= CELL_OVERLAP ? stored : beyond;
}

// What one sample tells of the distance all over a ball: it is no less than x, and no more than y.
vec2 distance_bounds(Instance instance, vec3 centre, float radius) {
    vec3 voxel = map_point(instance.voxel_from_scene, centre), at = atlas_coordinates(instance, voxel);
    float value;
#define SAMPLE_CENTRE(atlas) value = textureLod(atlas, at, 0.0).x
    WITH_ATLAS(instance.tier, SAMPLE_CENTRE)
    // A cell may be stretched by a quarter either way.
    float off_cell = 1.6 * distance(voxel, nearest_in_field(instance, voxel)) * instance.voxel_size;
    float middle = extended(instance, voxel, value, value * instance.value_scale - off_cell), doubt = radius + instance.slack;
    // Stored distances may be understated, which bounds them from above only inside. A cell answers for part of a ball.
    bool bounded = middle < 0.0 && (instance.flags & INSTANCE_CELL) == 0;
    return vec2(middle - doubt, bounded ? middle + doubt : 1e9);
}

#endif
