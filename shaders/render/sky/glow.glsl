// The light that the air has already scattered, as it arrives at a place from all round.
#ifndef RENDER_SKY_GLOW
#define RENDER_SKY_GLOW
#include "include/sky.glsl"

layout(binding = 58) uniform sampler2D glows; // logarithms, since twilight fades by a factor in each degree

// The table is densest at the horizon and at the ground.
vec2 glow_share(float altitude, float sun_cos_zenith) {
    return vec2(0.5 + 0.5 * sign(sun_cos_zenith) * sqrt(abs(sun_cos_zenith)), sqrt(max(altitude, 0.0) / pluvia_air.air_height));
}

// Mean radiance.
vec3 air_glow(float altitude, float sun_cos_zenith) {
    return pluvia_air.night + pluvia_air.sun * exp2(textureLod(glows, pluvia_lut_uv(glow_share(altitude, sun_cos_zenith), vec2(textureSize(glows, 0))), 0.0).rgb);
}

#endif
