#version 460
// The last step of the fog's blur: mixes the blurred copy into the image, by the fog's opacity at each pixel.

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D spread;
layout(binding = 1) uniform sampler2D fogged;
layout(binding = 2, rgba16f) uniform image2D colour;
layout(push_constant) uniform Constants {
    int factor;
    float strength;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    float share = all(lessThan(pixel, imageSize(colour))) ? texelFetch(fogged, pixel, 0).x : 0.0;
    if (share == 0.0) return;
    vec4 blurred = textureLod(spread, (vec2(pixel) + 0.5) / vec2(factor * textureSize(spread, 0)), 0.0), sharp = imageLoad(colour, pixel);
    if (blurred.a > 1e-4) imageStore(colour, pixel, vec4(mix(sharp.rgb, blurred.rgb / blurred.a, share * strength), sharp.a));
}
