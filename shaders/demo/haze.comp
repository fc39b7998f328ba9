#version 460
// Puts the sky behind the scene, and the air in front of it: grey with distance, and glowing round lamps.
#include "demo/daylight.glsl"
#include "demo/lamps.glsl"
#include "demo/maths.glsl"
#include "demo/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform sampler2D dome;
layout(binding = 2) readonly buffer LampBits { uint lamp_bits[]; };
layout(binding = 3, rgba16f) uniform image2D light;

// Per steradian. Drops scatter strongly forwards, and a lamp's glow is seen by looking nearly at it.
const float PHASE = 0.1;

// The integral of the inverse square along a ray has a closed form (Sun et al., "A Practical Analytic Single
// Scattering Model", 2005). The lamp's cone and range are taken where the ray passes nearest.
vec3 glow(ivec2 pixel, vec3 direction, float metres) {
    vec3 sum = vec3(0.0);
    uint first = first_lamp_word(uvec2(pixel) / LAMP_TILE, view.size);
    for (uint word = 0; word < LAMP_WORDS; word++) {
        for (uint bits = lamp_bits[first + word]; bits != 0; bits &= bits - 1) {
            Lamp lamp = lamps[32 * word + findLSB(bits)];
            float along = dot(lamp.position, direction);
            float miss = sqrt(max(dot(lamp.position, lamp.position) - square(along), 0.0) + square(lamp.radius));
            float swept = atan(metres * miss, square(miss) + along * (along - metres));
            float reach = lamp_reach(lamp, clamp(along, 0.0, metres) * direction - lamp.position);
            sum += lamp.intensity * (reach * swept / miss);
        }
    }
    return sum * daylight.extinction * PHASE;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!on_screen(pixel)) {
        return;
    }
    float here = texelFetch(depth, pixel, 0).r;
    vec3 ray = ray_through(vec2(pixel) + 0.5);
    vec3 direction = normalize(ray);
    float metres = min(length(ray) * NEAR / max(here, 1e-9), 1e4);
    vec3 seen = haze_radiance(direction);
    if (here > 0.0) {
        seen = mix(seen, imageLoad(light, pixel).rgb, exp(-daylight.extinction * metres));
    } else if (direction.y > 0.0) {
        seen = textureLod(dome, dome_uv(direction), 0.0).rgb;
    }
    imageStore(light, pixel, vec4(seen + glow(pixel, direction, metres), 1.0));
}
