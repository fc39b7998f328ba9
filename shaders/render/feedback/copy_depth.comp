#version 460
// Copies the host's depth buffer at half resolution, as linear view depth, for a later step to collide with.
#include "frame/lens.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1, r32f) writeonly uniform image2D distances;
layout(push_constant) uniform Constants { Lens lens; };

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(distances)))) return;
    imageStore(distances, texel, vec4(distance_from_depth(lens, texelFetch(depth, 2 * texel, 0).x)));
}
