#version 460
// Adds the sun, the lamps and diffuse skylight to what each surface emits.
#include "demo/gbuffer.glsl"
#include "demo/lamps.glsl"
#include "demo/view.glsl"
#include "include/sky.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer LampBits { uint lamp_bits[]; };
layout(binding = 1, rgba16f) uniform image2D light;
layout(push_constant) uniform Constants { vec3 plain_sky; }; // the background, unless Pluvia draws its sky over it

// The sun's angular radius in radians, as widened by haze.
const float SUN_SIZE = 0.1;

vec3 lamplight(ivec2 pixel, Surface surface, vec3 position, vec3 to_eye) {
    vec3 sum = vec3(0.0);
    uint first = first_lamp_word(uvec2(pixel) / LAMP_TILE, view.size);
    for (uint word = 0; word < LAMP_WORDS; word++) {
        for (uint bits = lamp_bits[first + word]; bits != 0; bits &= bits - 1) {
            Lamp lamp = lamps[32 * word + findLSB(bits)];
            vec3 offset = position - lamp.position;
            float reach = lamp_reach(lamp, offset);
            if (reach > 0.0) {
                float nearness = inversesqrt(dot(offset, offset) + square(lamp.radius));
                vec3 response = evaluate_brdf(surface, to_eye, normalise_or(-offset, to_eye), lamp.radius * nearness);
                sum += lamp.intensity * (reach * square(nearness)) * response;
            }
        }
    }
    return sum;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!on_screen(pixel)) {
        return;
    }
    float here = texelFetch(depth, pixel, 0).r;
    if (here == 0.0) {
        imageStore(light, pixel, vec4(plain_sky, 1.0));
        return;
    }
    Surface surface = surface_at(pixel);
    if (surface.unlit) {
        // Its colour comes by way of the albedo, so that rain still darkens it.
        imageStore(light, pixel, vec4(surface.diffuse, 1.0));
        return;
    }
    vec3 position = position_at(pixel, here);
    vec3 to_eye = -normalize(position);
    vec2 open = texelFetch(openness, pixel, 0).rg;

    vec3 sum = imageLoad(light, pixel).rgb;
    sum += open.x * surface.ambient * pluvia_ambient(surface.normal) * surface.diffuse * (1.0 - environment_brdf(surface, to_eye));
    sum += open.y * pluvia_sunlight(pluvia_air.eye + position) * evaluate_brdf(surface, to_eye, pluvia_air.sun_direction, SUN_SIZE);
    sum += lamplight(pixel, surface, position, to_eye);
    imageStore(light, pixel, vec4(min(sum, 1e4), 1.0));
}
