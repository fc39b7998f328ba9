// Written by `cargo shaders` from include/zones.glsl.
//
// Weather zones: places whose rain differs from the world's.
#ifndef PLUVIA_WEATHER_ZONES
#define PLUVIA_WEATHER_ZONES
#include "include/prelude.hlsl"

/// The most zones that a view tells apart from outside them.
static const uint PLUVIA_ZONES = 8;

/// A box or an ellipsoid, and the rain in it.
struct PluviaZone {
    float4 zone_from_scene[3]; // rows of a rigid transform
    float4 loads; // as in `PluviaWet`
    float4 snow; // likewise
    float4 snow_rates;
    float3 half_size;
    float fade; // metres beyond its surface
    uint ellipsoid;
    float rain; // in mm/h of liquid
    float drops; // its share of the candidates for spawning
    float runoff; // its share of the rain that the running water is solved for
};

// One inside the zone, falling smoothly to zero outside it. It must match `Zone::weight_at`.
float pluvia_zone_weight(PluviaZone zone, float3 position) {
    float4 point_ = float4(position, 1.0);
    float3 at = float3(dot(zone.zone_from_scene[0], point_), dot(zone.zone_from_scene[1], point_), dot(zone.zone_from_scene[2], point_));
    float radii = max(length(at / zone.half_size), 1.0);
    float outside = zone.ellipsoid != 0u ? length(at) * (1.0 - 1.0 / radii) : length(max(abs(at) - zone.half_size, 0.0));
    return 1.0 - smoothstep(0.0, zone.fade, outside);
}

#endif
