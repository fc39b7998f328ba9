#version 460
// Paints the dome: a deck of rain cloud, bright where it is thin, with dark scud racing beneath.
#include "demo/daylight.glsl"
#include "demo/maths.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) writeonly uniform image2D dome;
layout(push_constant) uniform Constants {
    vec2 drift; // of the clouds, in noise cells, modulo CLOUD_PERIOD
    uint octaves;
};

/// Noise cells after which the clouds repeat.
const int CLOUD_PERIOD = 256;

// Two fractal fields, about zero.
vec2 billows(vec2 point) {
    vec2 sum = vec2(0.0);
    float amplitude = 1.0;
    for (uint octave = 0; octave < octaves; octave++) {
        vec4 noise = value_noise(point, CLOUD_PERIOD) - 0.5;
        sum += amplitude * noise.xy;
        // An integer matrix turns each octave off the grid's axes and keeps the period. The push curls it.
        point = mat2(2.0, 1.0, -1.0, 2.0) * point + 0.6 * noise.zw + 11.3;
        amplitude *= 0.5;
    }
    return sum;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(dome);
    if (any(greaterThanEqual(texel, size))) {
        return;
    }
    vec3 direction = dome_direction((vec2(texel) + 0.5) / vec2(size));
    // The layers curve down with the Earth, so they reach the horizon at a finite distance.
    vec2 overhead = direction.xz / (direction.y + 0.22);
    vec2 deck_point = 1.5 * overhead + drift;
    float deck = billows(deck_point).x;
    float sunward_deck = billows(deck_point + 0.16 * daylight.towards_sun.xz).x;
    float scud = smoothstep(0.0, 0.6, billows(1.1 * overhead + 2.0 * drift + 40.0).y);

    float thin = exp(-1.35 * deck);
    float silver = saturate(0.35 + 2.6 * (deck - sunward_deck));
    float near_sun = pow(max(0.5 + 0.5 * dot(direction, daylight.towards_sun), 1e-4), 6.0);
    vec3 cloud = daylight.sky * thin * mix(0.55, 1.0, direction.y) * mix(0.8, 1.25, silver)
        + daylight.sun * near_sun * 0.55 * thin * silver;
    cloud = mix(cloud, daylight.sky * vec3(0.36, 0.38, 0.42), 0.75 * scud);
    float clear = exp(-0.09 / max(direction.y, 1e-3)) * smoothstep(0.0, 0.16, direction.y);
    imageStore(dome, texel, vec4(mix(haze_radiance(direction), cloud, clear), 1.0));
}
