// The five atlases of baked fields, and the instances that place their slots in the scene.
#ifndef TIERS_ATLASES
#define TIERS_ATLASES
#include "common/geometry.glsl"

/// The instance's field is in an atlas.
const uint INSTANCE_RESIDENT = 1;
/// The instance is one cell of a cut mesh, and answers only between its outermost voxel centres.
const uint INSTANCE_CELL = 2;
/// The instance's source has no triangles.
const uint INSTANCE_FIELD_ONLY = 4;

/// A field placed in the scene.
struct Instance {
    vec4 voxel_from_scene[3]; // voxel centres are at whole numbers
    vec3 low; // the box in which it can lower the aquarium; empty for a free entry
    uint flags;
    vec3 high;
    uint tier;
    vec3 first_texel; // the centre of the slot's first texel
    float value_scale; // metres, at least, for each unit of a stored value
    vec3 texel_size; // of the atlas, in texture coordinates
    float voxel_size; // metres, at least
    float slack; // how much a sample may overstate the distance
    float padding; // voxels, at least, from the outermost voxel centres to the surface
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

// The distance in metres at a point between the field's outermost voxel centres.
float stored_distance(Instance instance, vec3 voxel) {
    vec3 at = (instance.first_texel + voxel) * instance.texel_size;
    float value;
    switch (instance.tier) {
    case 0: value = textureLod(atlas16, at, 0.0).x; break;
    case 1: value = textureLod(atlas32, at, 0.0).x; break;
    case 2: value = textureLod(atlas64, at, 0.0).x; break;
    case 3: value = textureLod(atlas128, at, 0.0).x; break;
    default: value = textureLod(atlas256, at, 0.0).x;
    }
    return value * instance.value_scale;
}

// The distance in metres at any point, or `otherwise` where a cell leaves the answer to its neighbour.
float instance_distance(Instance instance, vec3 voxel, float otherwise) {
    vec3 nearest = nearest_in_field(instance, voxel);
    float outside = distance(voxel, nearest), stored = stored_distance(instance, nearest);
    if (outside <= CELL_OVERLAP) return stored;
    if ((instance.flags & INSTANCE_CELL) != 0) return otherwise;
    // By the law of cosines, since all of the surface lies at least the padding farther in. Over a flat face it is exact.
    float extra = outside * outside + 2.0 * instance.padding * dot(abs(voxel - nearest), vec3(1.0));
    return sqrt(extra * instance.voxel_size * instance.voxel_size + stored * max(stored, 0.0));
}

#endif
