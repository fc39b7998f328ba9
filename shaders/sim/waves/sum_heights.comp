#version 460
// Sums the wave bands into the height map that drops collide with, for the end of the step and for its start.
#include "collision/wave_map.glsl"
#include "sim/waves/wave_bands.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2DArray earlier;
layout(binding = 1, rg16f) writeonly uniform image2D map;
layout(push_constant) uniform Constants {
    vec2 corner;
    float texel_size;
};

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), inset = min(texel, imageSize(map) - 1 - texel);
    vec2 point = corner + (vec2(texel) + 0.5) * texel_size;
    imageStore(map, texel, vec4(wave_height(band_maps, point), wave_height(earlier, point), 0.0, 0.0) * min(min(inset.x, inset.y) / WAVE_FADE, 1.0));
}
