#version 460
// Auto-exposure: meters the image's mean log luminance and adapts the exposure towards it. It runs as a single
// workgroup.
#include "demo/maths.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D blurred;
layout(binding = 1) buffer Exposure { float exposure; };
layout(binding = 2) uniform sampler2D albedo;
layout(binding = 3) uniform sampler2D depth;
layout(push_constant) uniform Constants { float adaptation; }; // the fraction of the change to apply; 1 adapts at once

// An image with this mean luminance is shown at this exposure.
const float USUAL_LUMINANCE = 0.06;
const float USUAL_EXPOSURE = 1.5;
// Exposure compensates for only part of any change, so that a dark place still looks dark.
const float COMPENSATION = 0.5;

// Snow should look white and not grey, so a picture that is half full of it gets this many stops more.
const float WHITE_STOPS = 0.6;

shared vec3 sums[256];

void main() {
    uint thread = gl_LocalInvocationIndex;
    vec2 uv = (vec2(gl_LocalInvocationID.xy) + 0.5) / 16.0;
    float weight = 1.0 - distance(uv, vec2(0.5));
    ivec2 pixel = ivec2(uv * textureSize(albedo, 0));
    vec3 colour = texelFetch(depth, pixel, 0).r == 0.0 ? vec3(0.0) : texelFetch(albedo, pixel, 0).rgb;
    float whiteness = smoothstep(0.45, 0.7, min(colour.r, min(colour.g, colour.b)));
    sums[thread] = weight * vec3(log2(clamp(luminance(textureLod(blurred, uv, 0.0).rgb), 2e-3, 1e2)), 1.0, whiteness);
    for (uint stride = 128; stride > 0; stride /= 2) {
        barrier();
        if (thread < stride) {
            sums[thread] += sums[thread + stride];
        }
    }
    if (thread == 0) {
        float wanted = USUAL_EXPOSURE * exp2(COMPENSATION * (log2(USUAL_LUMINANCE) - sums[0].x / sums[0].y) + WHITE_STOPS * min(2.0 * sums[0].z / sums[0].y, 1.0));
        exposure = adaptation < 1.0 ? exposure * pow(wanted / exposure, adaptation) : wanted;
    }
}
