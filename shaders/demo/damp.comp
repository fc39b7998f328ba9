#version 460
// Edits the G-buffer so that whatever is open to the rain looks wet: darker, glossier, and puddled where it is level.
// It follows Lagarde, "Water drop 3b" (2013), and keeps no state.
#include "demo/maths.glsl"
#include "demo/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform sampler2D facet;
layout(binding = 2) uniform sampler2D openness;
layout(binding = 3, rgba16f) uniform image2D albedo;
layout(binding = 4, rgba16f) uniform image2D normal;
layout(binding = 5, rgba8) uniform image2D finish;
layout(push_constant) uniform Constants { float downpour; }; // 0 when dry, and 1 in the heaviest rain

const int PERIOD = int(ANCHOR_PERIOD);
const float WATER_ROUGHNESS = 0.045;
const vec2 PUDDLE_SEED = vec2(111.0, 0.0);

// The slope of rings that spread from one drop in each cell of a grid.
vec2 rings(vec2 cells, int period) {
    ivec2 cell = ivec2(floor(cells)) & (period - 1);
    float life = 1.5 * view.time + hash(cell).x;
    vec4 drop = hash(cell + 7919 * int(life));
    vec2 outward = fract(cells) - mix(vec2(0.35), vec2(0.65), drop.xy);
    float away = length(outward) + 1e-4;
    float behind = (0.35 * fract(life) - away) * 48.0;
    float wave = sin(behind) * saturate(1.0 - behind / (3.0 * PI)) * step(0.0, behind);
    return outward / away * wave * square(1.0 - fract(life)) * step(drop.z, downpour);
}

// The normal of standing water. Rings finer than a pixel would only sparkle, so they fade out with distance.
vec3 water_normal(vec2 point, float metres_per_pixel, float swell) {
    vec2 slope = rings(2.0 * point, 2 * PERIOD) + rings(2.0 * point + vec2(17.5, 40.4), 2 * PERIOD)
        + rings(3.0 * point.yx + 0.3, 4 * PERIOD).yx;
    slope *= 0.3 * saturate(1.3 - metres_per_pixel / 0.03);
    slope += swell * (value_noise(4.0 * point + view.time, 4 * PERIOD).xy
        - value_noise(8.0 * point.yx - view.time, 8 * PERIOD).zw);
    return normalize(vec3(slope.x, 1.0, slope.y));
}

// How low the ground lies, from 0 to 1.
float hollowness(vec2 point) {
    vec4 fine = value_noise(2.0 * point, 2 * PERIOD);
    vec2 warped = point + fine.yz;
    float broad = value_noise(0.25 * warped + PUDDLE_SEED, PERIOD / 4).x;
    return 0.55 * broad + 0.35 * value_noise(0.5 * warped.yx + PUDDLE_SEED, PERIOD / 2).y + 0.1 * fine.x;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    float here = on_screen(pixel) ? texelFetch(depth, pixel, 0).r : 0.0;
    if (here == 0.0) {
        return;
    }
    vec4 plane = texelFetch(facet, pixel, 0);
    vec4 surface = imageLoad(finish, pixel);
    float roughness = surface.x;
    float porosity = surface.z;
    float relief = surface.w;
    vec2 point = (view.anchor + position_at(pixel, here)).xz;

    float rained_on = texelFetch(openness, pixel, 0).b * saturate(4.0 * downpour);
    float wet = rained_on * mix(0.45, 1.0, smoothstep(0.0, 0.7, plane.y)) * step(-0.3, plane.y);
    float hollow = hollowness(point);
    // Cracks fill first, and a puddle's edge is where the water tops the relief.
    float level = 3.5 * (hollow - mix(0.8, 0.635, downpour)) + 1.0 - (1.0 - rained_on) * 2.0;
    float puddle = smoothstep(-0.12, 0.08, level - relief) * smoothstep(0.99, 0.998, plane.y);
    puddle = max(puddle, plane.w);

    float film = min(roughness, mix(0.34, 0.13, hollow) + 0.25 * saturate(0.9 - plane.y));
    roughness = mix(mix(roughness, film, wet), WATER_ROUGHNESS, puddle);
    imageStore(finish, pixel, vec4(roughness, surface.yz, mix(relief, 1.0, puddle)));
    vec3 colour = imageLoad(albedo, pixel).rgb;
    imageStore(albedo, pixel, vec4(colour * mix(1.0, 0.42, wet * porosity) * mix(1.0, 0.75, puddle), 1.0));
    if (puddle > 0.0) {
        vec3 water = water_normal(point, pixel_spread() * NEAR / here, mix(0.012, 0.035, plane.w));
        imageStore(normal, pixel, vec4(normalize(mix(imageLoad(normal, pixel).xyz, water, puddle)), puddle * downpour));
    }
}
