// Samples the multiple scattering lookup table: the light that the air has already scattered, arriving from all
// directions.
#ifndef RENDER_SKY_GLOW
#define RENDER_SKY_GLOW
#include "include/sky.glsl"

layout(binding = 58) uniform sampler2D scattering_lut; // log2 of radiance, since twilight fades exponentially with the sun's angle

// The table is densest at the horizon and at the ground.
vec2 multiple_scattering_uv(float altitude, float sun_cos_zenith) {
    return vec2(0.5 + 0.5 * sign(sun_cos_zenith) * sqrt(abs(sun_cos_zenith)), sqrt(max(altitude, 0.0) / pluvia_air.air_height));
}

// The mean radiance of that light.
vec3 multiple_scattering(float altitude, float sun_cos_zenith) {
    return pluvia_air.night + pluvia_air.sun * exp2(textureLod(scattering_lut, pluvia_lut_uv(multiple_scattering_uv(altitude, sun_cos_zenith), vec2(textureSize(scattering_lut, 0))), 0.0).rgb);
}

#endif
