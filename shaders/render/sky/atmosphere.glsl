// The atmosphere's media: gas (Rayleigh scattering), haze (Mie scattering) and ozone (absorption). After Hillaire, "A
// Scalable and Production Ready Sky and Atmosphere Rendering Technique", 2020.
#ifndef RENDER_SKY_ATMOSPHERE
#define RENDER_SKY_ATMOSPHERE
#include "include/sky.glsl"

/// The atmosphere's parameters. Coefficients are per metre, where each medium is densest.
struct Atmosphere {
    vec3 gas;
    float gas_height;
    vec3 ozone;
    float haze_height;
    vec3 ground;
    float haze;
    float forwardness;
};

// The haze's single-scattering albedo.
const float HAZE_ALBEDO = 0.9;
// The altitude of the ozone layer, and half its thickness.
const vec2 OZONE_LAYER = vec2(25000.0, 15000.0);

struct Medium {
    vec3 gas; // scattering
    float haze; // scattering
    vec3 extinction;
};

Medium medium_at(Atmosphere air, float altitude) {
    altitude = max(altitude, 0.0);
    vec3 gas = air.gas * exp(-altitude / air.gas_height);
    float haze = air.haze * exp(-altitude / air.haze_height), ozone = max(1.0 - abs(altitude - OZONE_LAYER.x) / OZONE_LAYER.y, 0.0);
    return Medium(gas, haze, gas + haze / HAZE_ALBEDO + air.ozone * ozone + 1e-12);
}

// One minus the transmittance. A series keeps it precise for a small optical depth.
vec3 opacity_of(vec3 depth) {
    return mix(1.0 - exp(-depth), depth * (1.0 - 0.5 * depth), lessThan(depth, vec3(0.003)));
}

#endif
