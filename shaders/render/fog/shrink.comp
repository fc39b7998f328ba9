#version 460
// The first step of the fog's blur: downsamples the image. Each pixel is weighted by the fog's opacity there, so that
// near, sharp objects do not bleed into the blur.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D colour;
layout(binding = 1) uniform sampler2D fogged;
layout(binding = 2, rgba16f) writeonly uniform image2D small;
layout(push_constant) uniform Constants { int factor; };

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(small)))) return;
    vec4 sum = vec4(0.0);
    for (int n = 0; n < factor * factor; n++) {
        ivec2 pixel = min(texel * factor + ivec2(n % factor, n / factor), textureSize(colour, 0) - 1);
        sum += texelFetch(fogged, pixel, 0).x * vec4(texelFetch(colour, pixel, 0).rgb, 1.0);
    }
    imageStore(small, texel, sum / (factor * factor));
}
