// The clouds' density. After Schneider, "Nubis", 2017 and 2022: a profile from the weather map, eroded by noise.
#ifndef RENDER_CLOUDS_SHAPE
#define RENDER_CLOUDS_SHAPE
#include "include/sky.glsl"

/// The cloud layer's constants for one frame. A period is one repeat of the weather map.
struct CloudDeck {
    vec3 drift; // in periods: the scene's offset in the weather map, then how far the billows have risen
    float per_metre; // periods per metre
    vec3 host_sky; // radiance, if the host has its own
    float coverage;
    vec3 colour;
    float extinction; // per metre, where it is densest
    float detail;
};

// How many times the billows repeat in the weather map's period, as shapes and then as detail.
const float SHAPE_REPEATS = 9.0, DETAIL_REPEATS = 47.0;
/// Weather fronts repeat after this many periods.
const float FRONT_PERIODS = 64.0;
// Between these distances, the weather around the eye gives way to fronts and clear spells.
const vec2 FRONTS_SHOW = vec2(60000.0, 250000.0);

layout(binding = 50) uniform DeckBlock { CloudDeck deck; };
layout(binding = 51) uniform sampler3D billows;
layout(binding = 52) uniform sampler2D weather;

// Samples the weather map: how developed the cloud over a place is, from 0 to 1, and how much it rains.
vec2 weather_at(vec2 place) {
    vec2 at = place * deck.per_metre + deck.drift.xy, chance = textureLod(weather, at, 0.0).xy;
    float coverage = deck.coverage, remote = smoothstep(FRONTS_SHOW.x, FRONTS_SHOW.y, distance(place, pluvia_air.eye.xz) + pluvia_air.altitude);
    if (remote * coverage > 0.0) coverage *= mix(1.0, 1.6 * smoothstep(0.3, 0.9, textureLod(weather, at / FRONT_PERIODS, 0.0).x), remote * (1.0 - pow(coverage, 8.0)));
    // A fully overcast sky has thin parts, but no holes.
    float growth_stage = (chance.x - 1.0 + coverage * (1.07 + 0.3 * coverage * coverage)) * 0.85;
    return vec2(sqrt(clamp(growth_stage, 0.0, 1.0)), chance.y);
}

// From 0 at the layer's base to 1 at its top.
float height_in_layer(float altitude) {
    return (altitude - pluvia_air.cloud_layer.x) / (pluvia_air.cloud_layer.y - pluvia_air.cloud_layer.x);
}

// Extinction per metre.
float cloud_extinction(vec2 place, float altitude, float growth_stage, bool detailed) {
    float height = height_in_layer(altitude) / max(growth_stage, 1e-3);
    float profile = growth_stage * min(height / 0.16, 1.0) * min((1.0 - height) / 0.6, 1.0);
    if (height <= 0.0 || profile <= 0.0) return 0.0;
    vec3 at = vec3(place, altitude) * deck.per_metre + deck.drift;
    float density = profile * 1.25 - 0.85 * (1.0 - textureLod(billows, at * SHAPE_REPEATS, 0.0).x);
    if (density <= 0.0) return 0.0;
    density -= 0.3 * deck.detail * (detailed ? 1.0 - textureLod(billows, at.yzx * DETAIL_REPEATS, 0.0).y : 0.5);
    return deck.extinction * clamp(4.0 * density, 0.0, 1.0) * mix(0.35, 1.0, min(3.0 * height, 1.0));
}

// Metres along a ray to where it enters and leaves the layer.
vec2 cloud_layer_span(float altitude, float cos_zenith) {
    vec2 outer = pluvia_intersect_shell(altitude, cos_zenith, pluvia_air.cloud_layer.y), inner = pluvia_intersect_shell(altitude, cos_zenith, pluvia_air.cloud_layer.x);
    bool hits_ground = pluvia_intersect_shell(altitude, cos_zenith, 0.0).x > 0.0;
    if (altitude < pluvia_air.cloud_layer.x) return hits_ground ? vec2(0.0) : vec2(inner.y, outer.y);
    return vec2(max(outer.x, 0.0), hits_ground ? inner.x : outer.y);
}

#endif
