// How water in the air takes the light. After Garg and Nayar, "Photorealistic Rendering of Rain Streaks", 2006.
#ifndef DRAW_LIGHT
#define DRAW_LIGHT
#include "draw/picture.glsl"

float henyey_greenstein(float cosine, float forwardness) {
    float g = forwardness, spread = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (2.0 * TAU * spread * sqrt(spread));
}

// The radiance of a drop, a droplet or a puff that is seen along `sight`.
vec3 scattered_light(vec3 sight, float smoothness) {
    // A drop is a lens that takes in nearly all that lies behind it, so it is bright against ground and dim against sky.
    vec3 surroundings = mix(picture.ground, picture.sky, 0.72 + 0.2 * sight.y);
    float cosine = dot(sight, picture.sun_direction);
    float phase = mix(henyey_greenstein(cosine, 0.0), henyey_greenstein(cosine, mix(0.5, 0.8, smoothness)), 0.7);
    return surroundings + picture.sun * phase;
}

// The radiance of a ring, whose slopes mirror more of the sky than the flat water around it.
vec3 ring_light(vec3 sight, vec3 normal) {
    return picture.sky + picture.sun * henyey_greenstein(dot(reflect(sight, normal), picture.sun_direction), 0.6);
}

#endif
