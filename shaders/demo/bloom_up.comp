#version 460
// Blends a coarser level of the bloom into a finer one, so that the finest ends as a sum of ever wider blurs.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D coarser;
layout(binding = 1, rgba16f) uniform image2D finer;

// The fraction of each level that comes from wider ones.
const float SCATTER = 0.66;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(finer);
    if (any(greaterThanEqual(texel, size))) {
        return;
    }
    vec3 sum = vec3(0.0);
    for (int n = 0; n < 4; n++) {
        sum += textureLod(coarser, (vec2(texel) + 2.0 * vec2(n % 2, n / 2) - 0.5) / vec2(size), 0.0).rgb;
    }
    imageStore(finer, texel, vec4(mix(imageLoad(finer, texel).rgb, 0.25 * sum, SCATTER), 1.0));
}
