#version 460
// Dilates the indoor distances from `enclosed.comp`, so that fog and clouds still start beyond the walls after they are
// filtered between rays.
#include "include/air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D reaches;
layout(binding = 1, r32f) writeonly uniform image2D starts;
layout(push_constant) uniform Constants { uint has_reaches; };

const int TEXELS = 3;
// Covers a corner that lies between rays.
const float MARGIN = 1.2;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(starts);
    if (any(greaterThanEqual(texel, size))) return;
    float reach = 0.0;
    for (int y = -TEXELS; y <= TEXELS && has_reaches != 0; y++) {
        for (int x = -TEXELS; x <= TEXELS; x++) reach = max(reach, texelFetch(reaches, clamp(texel + ivec2(x, y), ivec2(0), size - 1), 0).x);
    }
    imageStore(starts, texel, vec4(max(MARGIN * reach, pluvia_clipped_metres(pluvia_ray_at((vec2(texel) + 0.5) / vec2(size))))));
}
