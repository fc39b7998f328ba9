#version 460
// Sums each band's sine waves into its tiling map of height, slope and curvature, and sharpens the crests.

/// Waves in a band.
const uint WAVES = 40;

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform Waves { vec4 waves[4 * WAVES]; }; // radians across the tile, phase, and amplitude
layout(binding = 1, rgba16f) writeonly uniform image2DArray maps;
layout(push_constant) uniform Constants {
    vec4 tiles_per_metre;
    vec4 wavenumbers; // typical of each band, per metre
    vec4 deviations; // of each band's height
};

// How much sharper crests are than troughs, beyond what a second-order Stokes wave gives.
const float PEAKEDNESS = 0.1;

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    vec2 at = (vec2(texel.xy) + 0.5) / vec2(imageSize(maps).xy);
    vec4 sum = vec4(0.0);
    for (uint index = 0; index < WAVES; index++) {
        vec4 wave = waves[texel.z * WAVES + index];
        float phase = dot(wave.xy, at) + wave.z;
        vec2 number = wave.xy * tiles_per_metre[texel.z];
        sum += wave.w * vec4(1.0, number, -dot(number, number)) * vec2(sin(phase), cos(phase)).xyyx;
    }
    float deviation = deviations[texel.z], bend = min(0.5 * wavenumbers[texel.z] + PEAKEDNESS / (deviation + 1e-9), 0.16 / (deviation + 1e-9));
    imageStore(maps, texel, vec4(sum.x + bend * (sum.x * sum.x - deviation * deviation), sum.yzw * (1.0 + 2.0 * bend * sum.x)));
}
