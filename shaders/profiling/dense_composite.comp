#version 460
// The baseline for the aquarium: every frame, every voxel tests every instance, and samples those whose box it is in.

/// A field placed in the scene.
struct DenseInstance {
    vec4 unit_from_scene[3]; // to the field's cube, from 0 to 1
    float slot;
    float scale;
};

/// Every thread reads the same instance at once, which a uniform block serves best.
struct DenseTable {
    DenseInstance instances[512];
};

layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;
layout(binding = 0) uniform Table { DenseTable table; };
layout(binding = 1) uniform sampler3D atlas; // slots along z
layout(binding = 2, r16f) writeonly uniform image3D field;
layout(push_constant) uniform Constants {
    vec3 low;
    float voxel;
    uint count;
    float slots;
};

void main() {
    vec4 point = vec4(low + (vec3(gl_GlobalInvocationID) + 0.5) * voxel, 1.0);
    float nearest = 4.0 * voxel;
    for (uint i = 0; i < count; i++) {
        DenseInstance instance = table.instances[i];
        vec3 at = point * mat3x4(instance.unit_from_scene[0], instance.unit_from_scene[1], instance.unit_from_scene[2]);
        if (at != clamp(at, 0.0, 1.0)) continue;
        nearest = min(nearest, instance.scale * textureLod(atlas, vec3(at.xy, (at.z + instance.slot) / slots), 0.0).x);
    }
    imageStore(field, ivec3(gl_GlobalInvocationID), vec4(nearest));
}
