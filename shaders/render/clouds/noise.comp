#version 460
// Generates the two tiling noise textures that shape the clouds: the 3D billows, and the 2D weather map.
#include "frame/random.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) writeonly uniform image3D billows;
layout(binding = 1, rg16f) writeonly uniform image2D weather;

vec4 cell_random(vec3 cell, float period) {
    uvec3 wrapped = uvec3(mod(cell + 0.5, period));
    return random4(uint(period), wrapped.x | wrapped.y << 8 | wrapped.z << 16, 7);
}

// Inverted cellular noise: one minus the distance to the nearest feature point (Worley 1996).
float worley(vec3 at, float period) {
    float nearest = 1.0;
    for (int n = 0; n < 27; n++) {
        vec3 cell = floor(at * period) + vec3(n % 3, n / 3 % 3, n / 9) - 1.0, away = cell + cell_random(cell, period).xyz - at * period;
        nearest = min(nearest, dot(away, away));
    }
    return 1.0 - sqrt(nearest);
}

// Gradient noise, summed over octaves. Its mean is zero.
float fbm(vec3 at, float period, int octaves, float falloff) {
    float sum = 0.0;
    for (float weight = 1.0; octaves > 0; octaves--, period *= 2.0, weight *= falloff) {
        vec3 within = fract(at * period), eased = within * within * within * (within * (6.0 * within - 15.0) + 10.0);
        for (int n = 0; n < 8; n++) {
            vec3 corner = vec3(n & 1, n >> 1 & 1, n >> 2), near = mix(1.0 - eased, eased, corner);
            sum += weight * near.x * near.y * near.z * dot(2.0 * cell_random(floor(at * period) + corner, period).xyz - 1.0, within - corner);
        }
    }
    return sum;
}

// Maps a normal distribution to a roughly uniform one from 0 to 1, so that a threshold selects a known fraction.
float to_uniform(float value, float deviation) {
    return 1.0 / (1.0 + exp(-1.7 * value / deviation));
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID), size = imageSize(billows);
    vec3 at = (vec3(texel) + 0.5) / vec3(size);
    vec3 lumps = vec3(worley(at, 4.0), worley(at, 8.0), worley(at, 16.0)) - 0.48;
    float shape = dot(lumps, vec3(0.6, 0.28, 0.12)) + 0.35 * fbm(at, 4.0, 2, 0.5);
    imageStore(billows, texel, vec4(to_uniform(shape, 0.17), to_uniform(dot(lumps.yz, vec2(0.65, 0.35)), 0.15), 0.0, 0.0));

    int side = imageSize(weather).x, index = (texel.z * size.y + texel.y) * size.x + texel.x;
    if (index >= side * side) return;
    ivec2 place = ivec2(index % side, index / side);
    vec2 flat_at = (vec2(place) + 0.5) / side;
    imageStore(weather, place, vec4(to_uniform(fbm(vec3(flat_at, 0.37), 8.0, 4, 0.7), 0.27), to_uniform(fbm(vec3(flat_at, 0.81), 6.0, 4, 0.5), 0.22), 0.0, 0.0));
}
