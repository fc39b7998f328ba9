#version 460
// Copies the enclosures (hulls and basins) into a buffer that the main queue reads.

layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Enclosures { uvec4 enclosures[]; };
layout(binding = 1) writeonly buffer Copy { uvec4 copy[]; };
layout(push_constant) uniform Constants {
    uint first; // entry of the copy
    uint count;
};

void main() {
    uint entry = gl_GlobalInvocationID.x;
    if (entry < count) copy[first + entry] = enclosures[entry];
}
