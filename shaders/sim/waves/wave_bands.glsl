// The waves: four tiling layers, each a band of wavelengths. The first two raise the surface, and all four tilt it.
#ifndef SIM_WAVES_WAVE_BANDS
#define SIM_WAVES_WAVE_BANDS

/// Layers of waves.
const uint BANDS = 4;
/// Those that have height.
const uint RAISED_BANDS = 2;

/// Where the layers lie.
struct WaveBands {
    vec4 bands[BANDS]; // where scene space starts in its tile, its tiles in a metre, and its mean squared slope
    float highest; // no crest or trough passes this many metres
    float wavelength; // of the longest
};

layout(binding = 53) uniform WaveBandsBlock { WaveBands wave_bands; };
layout(binding = 54) uniform sampler2DArray band_maps; // height, slope, and curvature

vec4 band_at(sampler2DArray maps, uint band, vec2 point) {
    return textureLod(maps, vec3(point * wave_bands.bands[band].z + wave_bands.bands[band].xy, band), 0.0);
}

// Metres above the water at rest.
float wave_height(sampler2DArray maps, vec2 point) {
    return clamp(band_at(maps, 0, point).x + band_at(maps, 1, point).x, -wave_bands.highest, wave_bands.highest);
}

#endif
