#version 460
// Resamples the host's wave heights around the camera, and stores them with the previous frame's, for a later step's
// drops to collide with.
#include "collision/wave_map.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D heights;
layout(binding = 1) uniform sampler2D earlier;
layout(binding = 2, rg16f) writeonly uniform image2D kept;

layout(push_constant) uniform Constants {
    vec4 across; // the step in texels of `heights` for one output texel along x, then along z
    vec2 first;  // the position in `heights` of the first output texel
    ivec2 shift; // from output texels to those of `earlier`
    float metres_per_unit;
    uint repeats;
};

// A height beyond this many metres, or a NaN, is replaced by zero.
const float HIGHEST = 100.0;

float host_height(vec2 at) {
    vec2 size = vec2(textureSize(heights, 0)), t = fract(at);
    vec4 corners;
    for (int i = 0; i < 4; i++) {
        vec2 texel = floor(at) + vec2(i % 2, i / 2);
        corners[i] = texelFetch(heights, ivec2(clamp(repeats != 0 ? mod(texel + 0.5, size) : texel, vec2(0.0), size - 1.0)), 0).x;
    }
    float height = metres_per_unit * mix(mix(corners.x, corners.y, t.x), mix(corners.z, corners.w, t.x), t.y);
    return abs(height) < HIGHEST ? height : 0.0;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), inset = min(texel, int(WAVE_TEXELS) - 1 - texel), before = texel + shift;
    float rise = host_height(first + texel.x * across.xy + texel.y * across.zw) * min(min(inset.x, inset.y) / WAVE_FADE, 1.0);
    bool known = all(lessThan(uvec2(before), uvec2(textureSize(earlier, 0))));
    imageStore(kept, texel, vec4(rise, known ? texelFetch(earlier, before, 0).x : rise, 0.0, 0.0));
}
