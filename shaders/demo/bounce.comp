#version 460
// Measures how much daylight is in the air before the camera, which decides how much bounces into the shadows. It runs
// as a single workgroup.

#include "demo/shadow_maps.glsl"
#include "demo/view.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) buffer Bounce { float bounce; }; // from 0 in a sealed room to 1
layout(push_constant) uniform Constants {
    float adaptation; // the fraction of the change to apply
    float reach;      // metres from the eye, within the sky's shadow maps
};

// Where the air sees this much of the sky, the bounce is full.
const float ENOUGH_SKY = 0.02;

shared uint lit;

void main() {
    if (gl_LocalInvocationIndex == 0) lit = 0;
    barrier();
    ivec2 pixel = ivec2((vec2(gl_LocalInvocationID.xy) + 0.5) / 16.0 * view.size);
    vec3 point = position_at(pixel, max(texelFetch(depth, pixel, 0).r, 1e-7));
    point *= 0.8 * dither(ivec2(gl_LocalInvocationID.xy)).y * min(reach / length(point), 1.0);
    float sum = 0.0, outside;
    for (uint n = 0; n < SKY_DIRECTIONS; n++) {
        sum += lit_by_all(lit_from_sky(n, point, outside));
    }
    atomicAdd(lit, uint(sum));
    barrier();
    if (gl_LocalInvocationIndex == 0) {
        float wanted = min(float(lit) / (256.0 * SKY_DIRECTIONS * ENOUGH_SKY), 1.0);
        bounce = adaptation < 1.0 ? mix(bounce, wanted, adaptation) : wanted;
    }
}
