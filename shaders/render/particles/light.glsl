// Lighting for particles. After Garg and Nayar, "Photorealistic Rendering of Rain Streaks", 2006.
#ifndef RENDER_PARTICLES_LIGHT
#define RENDER_PARTICLES_LIGHT
#include "frame/geometry.glsl"
#include "render/lighting/lights.glsl"
#include "render/lighting/phase.glsl"

float drop_phase(float cosine, float smoothness) {
    return mix(henyey_greenstein(cosine, 0.0), henyey_greenstein(cosine, mix(0.5, 0.8, smoothness)), 0.7);
}

// A drop is a wide-angle lens that gathers most of the environment behind it, so it is bright against the ground and
// dim against the sky.
vec3 skylit_drop(vec3 sight) {
    return mix(daylight.ground, daylight.sky, 0.72 + 0.2 * sight.y);
}

// Ice scatters light many times, and so to all sides.
float particle_phase(float cosine, float smoothness, float whiteness) {
    return whiteness > 0.0 ? whiteness * (0.13 + 0.4 * henyey_greenstein(cosine, 0.5)) : drop_phase(cosine, smoothness);
}

// The radiance of a particle that is seen along `sight`. `whiteness` is zero for water and one for ice, or more for a
// crystal that glints.
vec3 scattered_light(vec3 point, vec3 sight, float smoothness, float whiteness) {
    vec3 light = whiteness > 0.0 ? 0.7 * daylight.sky + 0.45 * daylight.ground : skylit_drop(sight), towards;
    light += sunlight_at(point) * particle_phase(dot(sight, daylight.sun_direction), smoothness, whiteness);
    for (LampCursor cursor = lamps_near(point); next_lamp(cursor);) {
        vec3 arriving = lamplight_at(cursor.lamp, point, towards);
        light += arriving * particle_phase(dot(sight, towards), smoothness, whiteness);
    }
    return light;
}

// The radiance of a ring, whose slopes mirror more of the sky than the flat water around it.
vec3 ring_light(vec3 point, vec3 sight, vec3 normal) {
    const float GLOSS = 0.6, CLEAR_OF_SHADOW = 0.1;
    vec3 mirrored = reflect(sight, normal), above = point + CLEAR_OF_SHADOW * normal, towards;
    vec3 light = daylight.sky + sunlight_at(above) * henyey_greenstein(dot(mirrored, daylight.sun_direction), GLOSS);
    for (LampCursor cursor = lamps_near(above); next_lamp(cursor);) {
        vec3 arriving = lamplight_at(cursor.lamp, above, towards);
        light += arriving * henyey_greenstein(dot(mirrored, towards), GLOSS);
    }
    return light;
}

#endif
