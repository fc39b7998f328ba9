// All that the scene knows of the sky: a few colours, and a picture of the upper hemisphere.
#ifndef DEMO_DAYLIGHT
#define DEMO_DAYLIGHT

/// The light of the open air.
struct Daylight {
    vec3 towards_sun;
    float extinction; // of the haze, per metre
    vec3 sun;         // irradiance on a surface that faces it
    vec3 sky;         // mean radiance from above
    vec3 ground;      // mean radiance from below
};

layout(binding = 30) uniform DaylightBlock { Daylight daylight; };

// The dome is a stereographic projection, which spends most of its texels near the horizon.
vec2 dome_uv(vec3 direction) {
    return 0.5 + 0.49 * direction.xz / (1.0 + max(direction.y, 0.0));
}

vec3 dome_direction(vec2 uv) {
    vec2 point = (uv - 0.5) / 0.49;
    float squared = dot(point, point);
    return normalize(vec3(2.0 * point.x, max(1.0 - squared, 0.0), 2.0 * point.y));
}

// The mean radiance over the hemisphere that a normal faces.
vec3 ambient(vec3 normal) {
    return mix(daylight.ground, daylight.sky, 0.5 + 0.5 * normal.y);
}

// The colour that distance fades to, which is warmer and brighter on the sun's side.
vec3 haze_radiance(vec3 direction) {
    float sunward = 0.5 + 0.5 * dot(direction, daylight.towards_sun);
    vec3 level = 0.46 * daylight.sky + 0.16 * daylight.sun * pow(max(sunward, 1e-4), 9.0);
    return mix(level, daylight.ground, smoothstep(0.0, 0.35, -direction.y));
}

#endif
