#version 460
// Estimates each pixel's ambient occlusion and sun shadow from a few samples, which denoise.comp then filters.
#include "demo/maths.glsl"
#include "demo/shadow_maps.glsl"
#include "demo/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform sampler2D facet;
layout(binding = 2, rgba16f) writeonly uniform image2D openness; // visibility of sky and sun; alpha is 1 / view depth
layout(push_constant) uniform Constants {
    uint crease_samples;
    uint sky_stride; // a pixel tests one in this many of the sky's directions
};

// The radius of the screen-space occlusion, in metres. Larger occluders are in the sky's shadow maps.
const float CREASE_RADIUS = 0.7;
// Metres over which the shadow of each sky direction is smeared, so that together they make a gradient.
const float SKY_PENUMBRA = 0.55;
// The same for the sun's shadow.
const float SUN_PENUMBRA = 0.08;

// McGuire et al., "Scalable Ambient Obscurance", 2012, with the cosine in place of its falloff.
float screen_space_occlusion(ivec2 pixel, vec3 position, vec3 plane, vec2 random) {
    float reach = min(CREASE_RADIUS / (pixel_spread() * dot(position, view.forward)), 0.12 * view.size.y);
    float hidden = 0.0;
    for (uint n = 0; n < crease_samples; n++) {
        float along = (float(n) + random.y) / float(crease_samples);
        vec2 offset = on_circle(2.0 * PI * random.x + GOLDEN_ANGLE * float(n)) * (1.5 + reach * along * along);
        ivec2 other = clamp_to_screen(pixel + ivec2(round(offset)));
        vec3 towards = position_at(other, max(texelFetch(depth, other, 0).r, 1e-7)) - position;
        float away = length(towards) + 1e-3;
        hidden += saturate(dot(towards, plane) / away - 0.1) * saturate(2.0 - away / (0.7 * CREASE_RADIUS));
    }
    return saturate(1.0 - 1.7 * hidden / float(crease_samples));
}

float lit_from_sky(uint direction, vec3 position, vec3 plane) {
    vec3 clip = shadow_clip_position(tiles.sky[direction], position, plane);
    return mix(lit_in_tile(sky_atlas, SKY_COLUMNS, direction, clip), 1.0, smoothstep(0.8, 1.0, distance_from_centre(clip)));
}

float skylight(ivec2 pixel, vec3 position, mat3 surface, vec2 random) {
    float lit = 0.0;
    float total = 1e-4;
    uint first = (uint(pixel.x + 2 * pixel.y) + view.frame) % sky_stride;
    for (uint n = first; n < SKY_DIRECTIONS; n += sky_stride) {
        vec3 towards = tiles.sky[n].towards_light;
        // An overcast sky is three times as bright overhead as at the horizon (Moon and Spencer, 1942).
        float weight = (saturate(dot(towards, surface[2])) + 0.01) * (1.0 + 2.0 * towards.y);
        vec2 smear = on_circle(2.0 * PI * random.x + GOLDEN_ANGLE * float(n)) * sqrt(fract(random.y + 0.38 * float(n)));
        lit += weight * lit_from_sky(n, position + surface * vec3(SKY_PENUMBRA * smear, 0.0), surface[2]);
        total += weight;
    }
    return lit / total;
}

float sunlight(vec3 position, vec3 plane, float random) {
    for (uint n = 0; n < CASCADES; n++) {
        vec3 clip = shadow_clip_position(tiles.sun[n], position, plane);
        // The dithered border blends one cascade into the next.
        if (distance_from_centre(clip) < 0.98 - 0.1 * random) {
            return lit_in_tile(sun_atlas, SUN_COLUMNS, n, clip);
        }
    }
    return 1.0;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!on_screen(pixel)) {
        return;
    }
    float here = texelFetch(depth, pixel, 0).r;
    if (here == 0.0) {
        imageStore(openness, pixel, vec4(1.0, 1.0, 1.0, 0.0));
        return;
    }
    vec3 position = position_at(pixel, here);
    vec3 plane = normalize(texelFetch(facet, pixel, 0).xyz);
    mat3 surface = frame_around(plane);
    vec2 random = dither(pixel);
    vec3 smear = surface * vec3(on_circle(2.0 * PI * random.x) * sqrt(random.y), 0.0);

    float sky = skylight(pixel, position, surface, random);
    float sun = sunlight(position + SUN_PENUMBRA * smear, plane, random.y);
    // Light that has bounced still finds a way in where the sky is hidden.
    float ambient = mix(0.1, 1.0, sky) * screen_space_occlusion(pixel, position, plane, random);
    imageStore(openness, pixel, vec4(ambient, sun, 0.0, here / NEAR));
}
