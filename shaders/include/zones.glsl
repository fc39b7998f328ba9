// Weather zones: places whose rain differs from the world's.
#ifndef PLUVIA_WEATHER_ZONES
#define PLUVIA_WEATHER_ZONES

/// The most zones that a view tells apart from outside them.
const uint PLUVIA_ZONES = 8;

/// A box or an ellipsoid, and the rain in it.
struct PluviaZone {
    vec4 zone_from_scene[3]; // rows of a rigid transform
    vec4 loads; // as in `PluviaWet`
    vec4 snow; // likewise
    vec4 snow_rates;
    vec3 half_size;
    float fade; // metres beyond its surface
    uint ellipsoid;
    float rain; // in mm/h of liquid
    float drops; // its share of the candidates for spawning
    float runoff; // its share of the rain that the running water is solved for
};

// One inside the zone, falling smoothly to zero outside it. It must match `Zone::weight_at`.
float pluvia_zone_weight(PluviaZone zone, vec3 position) {
    vec4 point = vec4(position, 1.0);
    vec3 at = vec3(dot(zone.zone_from_scene[0], point), dot(zone.zone_from_scene[1], point), dot(zone.zone_from_scene[2], point));
    float radii = max(length(at / zone.half_size), 1.0);
    float outside = zone.ellipsoid != 0u ? length(at) * (1.0 - 1.0 / radii) : length(max(abs(at) - zone.half_size, 0.0));
    return 1.0 - smoothstep(0.0, zone.fade, outside);
}

#endif
