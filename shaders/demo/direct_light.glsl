// The light that a surface reflects straight from the sun and from the lamps.
#ifndef DEMO_DIRECT_LIGHT
#define DEMO_DIRECT_LIGHT

#include "demo/brdf.glsl"
#include "demo/lamps.glsl"
#include "demo/shadow_maps.glsl"
#include "demo/view.glsl"
#include "include/sky.glsl"

layout(binding = 30) readonly buffer LampBits { uint lamp_bits[]; };

// The sun's angular radius in radians, as widened by haze.
const float SUN_SIZE = 0.1;

// With no shadow.
vec3 reflected_sunlight(Surface surface, vec3 position) {
    return pluvia_sunlight(pluvia_air.eye + position) * evaluate_brdf(surface, -normalize(position), pluvia_air.sun_direction, SUN_SIZE);
}

// `plane` is the geometric normal, and `shaded` the point at which shadows are looked up.
vec3 reflected_lamplight(ivec2 pixel, Surface surface, vec3 position, vec3 plane, vec3 shaded) {
    vec3 sum = vec3(0.0), to_eye = -normalize(position);
    uint first = first_lamp_word(uvec2(pixel) / LAMP_TILE, view.size);
    for (uint word = 0; word < LAMP_WORDS; word++) {
        for (uint bits = lamp_bits[first + word]; bits != 0; bits &= bits - 1) {
            Lamp lamp = lamps[32 * word + findLSB(bits)];
            vec3 offset = position - lamp.position;
            float reach = lamp_reach(lamp, offset);
            if (reach > 0.0 && dot(offset, plane) < 0.0) {
                float nearness = inversesqrt(dot(offset, offset) + square(lamp.radius));
                vec3 response = evaluate_brdf(surface, to_eye, normalise_or(-offset, to_eye), lamp.radius * nearness);
                float lit = lit_by_all(lit_by_lamp(lamp.shadow, shaded - lamp.position, plane));
                sum += lamp.intensity * (reach * square(nearness) * lit) * response;
            }
        }
    }
    return sum;
}

#endif
