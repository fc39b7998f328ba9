// The waves, as four tiling maps that each hold a band of wavelengths. The first two displace the surface, and all four
// affect its normal.
#ifndef SIM_WAVES_WAVE_BANDS
#define SIM_WAVES_WAVE_BANDS

/// Bands of waves.
const uint BANDS = 4;
/// The bands that displace the surface.
const uint RAISED_BANDS = 2;

/// The placement and the statistics of the bands.
struct WaveBands {
    vec4 bands[BANDS]; // texture offset in xy, tiles per metre in z, and mean squared slope in w
    float highest; // no crest or trough exceeds this many metres
    float wavelength; // of the longest waves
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
