#version 460
// The baseline for the aquarium: every frame, every voxel tests every instance, and samples those whose box it is in.

/// A field placed in the scene.
struct DenseInstance {
    vec4 unit_from_scene[3]; // to the field's cube, from 0 to 1
    float slot;
    float scale;
};

const uint THREADS = 256;

layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;
layout(binding = 0) readonly buffer Instances { DenseInstance instances[]; };
layout(binding = 1) uniform sampler3D atlas; // slots along z
layout(binding = 2, r16f) writeonly uniform image3D field;
layout(push_constant) uniform Constants {
    vec3 low;
    float voxel;
    uint count;
    float slots;
};

// Every thread reads the same instance at once. Shared memory serves that faster than a storage or uniform buffer does.
shared mat3x4 staged[THREADS];

void main() {
    vec4 point = vec4(low + (vec3(gl_GlobalInvocationID) + 0.5) * voxel, 1.0);
    float nearest = 4.0 * voxel;
    for (uint first = 0; first < count; first += THREADS) {
        vec4 rows[3] = instances[min(first + gl_LocalInvocationIndex, count - 1)].unit_from_scene;
        staged[gl_LocalInvocationIndex] = mat3x4(rows[0], rows[1], rows[2]);
        barrier();
        for (uint i = 0; i < min(count - first, THREADS); i++) {
            vec3 at = point * staged[i], off = abs(at - 0.5);
            if (max(off.x, max(off.y, off.z)) > 0.5) continue;
            float stored = textureLod(atlas, vec3(at.xy, (at.z + instances[first + i].slot) / slots), 0.0).x;
            nearest = min(nearest, instances[first + i].scale * stored);
        }
        barrier();
    }
    imageStore(field, ivec3(gl_GlobalInvocationID), vec4(nearest));
}
