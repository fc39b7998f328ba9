#version 460
// Halves an image with a smooth kernel (Bjørge, "Bandwidth-Efficient Rendering", 2015).

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D finer;
layout(binding = 1, rgba16f) writeonly uniform image2D coarser;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(coarser);
    if (any(greaterThanEqual(texel, size))) {
        return;
    }
    vec2 uv = (vec2(texel) + 0.5) / vec2(size);
    vec3 sum = vec3(0.0);
    for (int n = 0; n < 4; n++) {
        sum += textureLod(finer, uv + 0.75 * (vec2(n % 2, n / 2) - 0.5) / vec2(size), 0.0).rgb;
    }
    imageStore(coarser, texel, vec4(0.25 * sum, 1.0));
}
