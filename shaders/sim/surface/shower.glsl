// The distribution of the directions that drops come from, and occlusion rays along them.
#ifndef SIM_SURFACE_SHOWER
#define SIM_SURFACE_SHOWER
#include "collision/trace.glsl"

/// Entries in the table of slants.
const uint SLANTS = 16;

/// The directions that rain comes from. A slant is the horizontal offset upwind for each metre of height.
struct Shower {
    vec4 slants[SLANTS]; // by quantile of drop size: the mean in xy, and what a full gust adds in zw
    float spread; // the slant that turbulence adds, in any direction
};

layout(binding = 50) uniform ShowerBlock { Shower shower; };

/// The fall speed of the drops that bring the most water, in metres a second.
const float FALL_SPEED = 6.5;
// Rays start this many metres off their surface.
const float RAY_LIFT = 0.01;

// The slant of ray `number` of `count`, stratified over all drops. `chances` offsets the whole set at random.
vec2 slant_of(uint number, uint count, vec4 chances) {
    float place = clamp((number + chances.x) / count * SLANTS - 0.5, 0.0, SLANTS - 1.001);
    vec4 slant = mix(shower.slants[uint(place)], shower.slants[uint(place) + 1], fract(place));
    // Low-discrepancy sequences, from the golden and plastic ratios, decorrelate size, gust and turbulence.
    vec3 even = fract(chances.yzw + number * vec3(0.618034, 0.754878, 0.569840));
    return slant.xy + slant.zw * (even.z - 0.5) + shower.spread * sqrt(even.y) * vec2(cos(TAU * even.x), sin(TAU * even.x));
}

vec2 median_slant() {
    return shower.slants[SLANTS / 2].xy;
}

// The height above which there is no geometry.
float sky_height() {
    return scene.top;
}

bool is_blocked(vec3 from, vec3 to) {
    return trace(from, to, vec2(0.0), true).source != NO_SOURCE;
}

bool rain_reaches(vec3 point, vec2 slant) {
    float rise = sky_height() - point.y;
    return rise <= 0.0 || !is_blocked(point, point + rise * vec3(slant.x, 1.0, slant.y));
}

#endif
