// The finished G-buffer, for the passes that light it. Where depth is zero, only `normal` is defined, as zero.
#ifndef DEMO_GBUFFER
#define DEMO_GBUFFER
#include "demo/brdf.glsl"

layout(binding = 31) uniform sampler2D depth;
layout(binding = 32) uniform sampler2D albedo;   // alpha is ambient occlusion, or -1 for an unlit material
layout(binding = 33) uniform sampler2D normal;
layout(binding = 34) uniform sampler2D finish;   // roughness, metallic, porosity, relief
layout(binding = 35) uniform sampler2D openness; // the visibility of the sky and of the sun, and the share of bounced sunlight

Surface surface_at(ivec2 pixel) {
    return surface_from(texelFetch(albedo, pixel, 0), texelFetch(normal, pixel, 0), texelFetch(finish, pixel, 0));
}

#endif
