#version 460
// Auto-exposure: meters the image's mean log luminance and adapts the exposure towards it. It runs as a single
// workgroup.
#include "demo/maths.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D blurred;
layout(binding = 1) buffer Exposure { float exposure; };
layout(push_constant) uniform Constants { float adaptation; }; // the fraction of the change to apply; 1 adapts at once

// An image with this mean luminance is shown at this exposure.
const float USUAL_LUMINANCE = 0.06;
const float USUAL_EXPOSURE = 1.5;
// Exposure compensates for only part of any change, so that a dark place still looks dark.
const float COMPENSATION = 0.5;

shared vec2 sums[256];

void main() {
    uint thread = gl_LocalInvocationIndex;
    vec2 uv = (vec2(gl_LocalInvocationID.xy) + 0.5) / 16.0;
    float weight = 1.0 - distance(uv, vec2(0.5));
    sums[thread] = weight * vec2(log2(clamp(luminance(textureLod(blurred, uv, 0.0).rgb), 2e-3, 1e2)), 1.0);
    for (uint stride = 128; stride > 0; stride /= 2) {
        barrier();
        if (thread < stride) {
            sums[thread] += sums[thread + stride];
        }
    }
    if (thread == 0) {
        float wanted = USUAL_EXPOSURE * exp2(COMPENSATION * (log2(USUAL_LUMINANCE) - sums[0].x / sums[0].y));
        exposure = adaptation < 1.0 ? exposure * pow(wanted / exposure, adaptation) : wanted;
    }
}
