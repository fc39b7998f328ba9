// The slopes of the water on surfaces: rings from drops, wakes from feet and wheels, and ripples that the current carries.
#ifndef PLUVIA_WET_RIPPLES
#define PLUVIA_WET_RIPPLES
#include "include/wet_inputs.glsl"

// Samples the tiling patterns. Layer 0 holds uniformly distributed noise for puddles and for blotches, then a rivulet's
// strength and slope. Layer 1 holds the waves' slopes and curvature. `repeats` is the pattern's repeats per pixel, and
// selects the mip level.
vec4 pluvia_pattern(float layer, vec2 at, float repeats) {
    return textureLod(pluvia_patterns, vec3(at, layer), log2(repeats * float(PLUVIA_PATTERN_SIDE)));
}

// The water's slope due to rings: the ripples that spread from the impacts of simulated drops.
vec2 pluvia_ring_slope(vec2 position) {
    vec2 at = (position + pluvia_wet.anchor.xz) * PLUVIA_RING_CELLS_PER_METRE, first = floor(at - 0.5), slope = vec2(0.0, 0.0);
    float life_in_a_tick = 1.0 / (PLUVIA_RING_TICKS * pluvia_wet.ring_lifetime);
    for (uint i = 0u; i < 4u; i++) {
        vec2 cell = first + vec2(float(i & 1u), float(i >> 1));
        uvec2 stored = uvec2(ivec2(cell)) % PLUVIA_RING_CELLS;
        uvec4 rings = pluvia_state[stored.y * PLUVIA_RING_CELLS + stored.x];
        for (uint slot = 0u; slot < 4u; slot++) {
            uint ring = rings[slot];
            vec2 outward = at - cell - vec2(float(ring >> 8 & 255u), float(ring & 255u)) / 256.0;
            // A ring grows to a radius of half a cell, with three crests behind its front.
            if (ring == 0u || dot(outward, outward) > 0.25) continue;
            float life = min(float((pluvia_wet.ring_clock - (ring >> 20)) & 4095u) * life_in_a_tick, 1.0);
            float away = length(outward) + 1e-4, behind = (0.5 * life * (1.6 - 0.6 * life) - away) * 56.0;
            float envelope = clamp(behind / 1.5, 0.0, 1.0) * clamp(1.0 - behind / 16.0, 0.0, 1.0), fade = 1.0 - life;
            slope += outward * (sin(behind) * envelope * fade * fade * float(ring >> 16 & 15u) / (15.0 * away));
        }
    }
    return slope;
}

// The water's slope due to wakes. Each is a few crests behind a front that slows as it spreads.
vec2 pluvia_wake_slope(vec3 position, float footprint) {
    vec2 slope = vec2(0.0, 0.0);
    for (uint i = 0u; i < pluvia_wet.wake_count; i++) {
        PluviaWake wake = pluvia_wet.wakes[i];
        vec3 outward = position - wake.centre;
        float life = wake.age / PLUVIA_WAKE_LIFETIME, front = wake.radius + 0.9 * life * (1.5 - 0.5 * life);
        if (dot(outward.xz, outward.xz) > front * front || abs(outward.y) > 0.15 + wake.radius) continue;
        float away = length(outward.xz) + 1e-4, wavelength = 0.04 + 0.07 * life, behind = (front - away) / wavelength;
        float envelope = min(2.0 * behind, 1.0) * max(1.0 - behind / 4.5, 0.0) * clamp(2.0 - 6.0 * footprint / wavelength, 0.0, 1.0);
        slope += outward.xz * (sin(6.28318531 * behind) * envelope * (1.0 - life) * (1.0 - life) * wake.strength / away);
    }
    return slope;
}

// The water's slope due to ripples that move with it, and in z the flecks of foam on it. Two copies of a pattern are
// each carried for a moment and then start again, out of step (Vlachos, "Water Flow in Portal 2", 2010).
vec3 pluvia_current(vec2 position, vec2 velocity, float footprint) {
    const float cycles_per_second = 2.0;
    vec2 at = position + pluvia_wet.anchor.xz;
    vec3 sum = vec3(0.0, 0.0, 0.0);
    float stagger = 2.0 * pluvia_pattern(0.0, 0.25 * at, 0.02).y;
    for (float copy = 0.0; copy < 1.0; copy += 0.5) {
        float cycles = cycles_per_second * pluvia_wet.time + stagger + copy, phase = fract(cycles), weight = 1.0 - abs(2.0 * phase - 1.0);
        vec2 carried = at - velocity * ((phase - 0.5) / cycles_per_second) + (floor(cycles) + copy) * vec2(0.375, 0.21875);
        vec3 coarse = pluvia_pattern(1.0, 1.5 * carried, 1.5 * footprint).xyz, fine = pluvia_pattern(1.0, 4.25 * carried.yx, 4.25 * footprint).yxz;
        sum += weight * vec3(0.8 * coarse.xy + 0.6 * fine.xy, smoothstep(1.2, 1.7, fine.z + 0.7 * coarse.z));
    }
    // Ripples in shallow water lie across the current.
    vec2 along = velocity / max(length(velocity), 1e-4);
    return vec3(0.55 * sum.xy + 0.75 * along * dot(along, sum.xy), sum.z);
}

// Noise from 0 to 1 that is drawn out along the current, by line integral convolution.
float pluvia_threads(vec2 position, vec2 velocity, float footprint) {
    const float repeats = 0.5;
    vec2 at = position + pluvia_wet.anchor.xz, stride = velocity * (0.07 / max(length(velocity), 1e-4));
    float sum = 0.0;
    for (float tap = -2.0; tap <= 2.0; tap += 1.0) sum += pluvia_pattern(0.0, repeats * (at + tap * stride), repeats * footprint).y;
    return 0.2 * sum;
}

// An artist's caustic map, from 0 to 1, between the two frames that are showing.
float pluvia_caustic_map(vec2 position, float footprint) {
    vec3 pattern = pluvia_wet.caustic_pattern;
    float light = 0.0;
    for (float next = 0.0; next < 2.0; next += 1.0) {
        uint frame = uint(pluvia_wet.caustic_frame + next) % uint(pluvia_wet.caustic_frames);
        vec4 four = pluvia_pattern(pluvia_wet.second_wave_layer + 1.0 + float(frame / 4u), position * pattern.z + pattern.xy, footprint * pattern.z);
        light += four[frame % 4u] * abs(1.0 - next - fract(pluvia_wet.caustic_frame));
    }
    return light;
}

#endif
