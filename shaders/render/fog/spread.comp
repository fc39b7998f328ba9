#version 460
// The second step of the fog's blur: filters the small copy with a narrow core and a wide tail, as scattering by drops
// does.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D small;
layout(binding = 1, rgba16f) writeonly uniform image2D spread;
layout(push_constant) uniform Constants { float radius; }; // texels

const int TAPS = 32;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(spread);
    if (any(greaterThanEqual(texel, size))) return;
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        vec2 offset = vec2(cos(2.39996323 * tap), sin(2.39996323 * tap)) * (radius * (tap + 0.5) / TAPS);
        sum += textureLod(small, (vec2(texel) + 0.5 + offset) / vec2(size), 0.0);
    }
    imageStore(spread, texel, sum / TAPS);
}
