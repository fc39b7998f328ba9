#version 460
// Estimates each pixel's ambient occlusion and sun shadow from a few samples, which denoise.comp then filters.
#include "demo/maths.glsl"
#include "demo/shadow_maps.glsl"
#include "demo/visible.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform sampler2D facet;
layout(binding = 2, rgba16f) writeonly uniform image2D openness; // visibility of sky and sun, and bounced light; alpha is 1 / view depth
layout(binding = 3) readonly buffer Bounce { float bounce; };
layout(push_constant) uniform Constants {
    uint crease_samples;
    uint sky_stride; // a pixel tests one in this many of the sky's directions
    float scale;     // of the level, which multiplies the lengths below
};

// The radius of the screen-space occlusion, in metres. Larger occluders are in the sky's shadow maps.
const float CREASE_RADIUS = 0.7;
// Metres over which the shadow of each sky direction is smeared, so that together they make a gradient.
const float SKY_PENUMBRA = 0.55;
// The same for the sun's shadow.
const float SUN_PENUMBRA = 0.08;
// The share of the skylight that bounces into where the sky is hidden, and what is left of it in a sealed room: just
// enough to find one's way by.
const float BOUNCED_AMBIENT = 0.1;
const float SEALED_AMBIENT = 0.006;

// McGuire et al., "Scalable Ambient Obscurance", 2012, with the cosine in place of its falloff.
float screen_space_occlusion(ivec2 pixel, vec3 position, vec3 plane, vec2 random) {
    float reach = min(scale * CREASE_RADIUS / (pixel_spread() * dot(position, view.forward)), 0.12 * view.size.y);
    float hidden = 0.0;
    for (uint n = 0; n < crease_samples; n++) {
        float along = (float(n) + random.y) / float(crease_samples);
        vec2 offset = on_circle(2.0 * PI * random.x + GOLDEN_ANGLE * float(n)) * (1.5 + reach * along * along);
        ivec2 other = clamp_to_screen(pixel + ivec2(round(offset)));
        vec3 towards = position_at(other, max(texelFetch(depth, other, 0).r, 1e-7)) - position;
        float away = length(towards) + 1e-3 * scale;
        hidden += saturate(dot(towards, plane) / away - 0.1) * saturate(2.0 - away / (0.7 * scale * CREASE_RADIUS));
    }
    return saturate(1.0 - 1.7 * hidden / float(crease_samples));
}

// Whether a point that was lifted off its surface has gone through another, as under the eaves of an attic.
bool is_buried(vec3 lifted, float lift) {
    float depth_in = distance(first_towards(depth, lifted).xyz, lifted);
    return depth_in > 0.0 && depth_in < 4.0 * lift;
}

// A surface point, lifted clear of its own shadow. With no daylight about, it is drawn towards the eye too, and so out of
// the corners where three walls meet.
vec3 lifted_point(vec3 position, vec3 plane, float lift) {
    return position * (1.0 - (1.0 - bounce) * min(2.0 * lift / length(position), 0.5)) + lift * plane;
}

float skylight(ivec2 pixel, vec3 position, mat3 surface, vec2 random) {
    float lift = NORMAL_OFFSET * tiles.sky[0].texel;
    vec3 lifted = lifted_point(position, surface[2], lift);
    // Where little daylight gets in, a doubtful point is dark.
    float trust = is_buried(lifted, lift) ? bounce : 1.0;
    float lit = 0.0, total = 1e-4, outside;
    for (uint n = (uint(pixel.x + 2 * pixel.y) + view.frame) % sky_stride; n < SKY_DIRECTIONS; n += sky_stride) {
        vec2 smear = on_circle(2.0 * PI * random.x + GOLDEN_ANGLE * float(n)) * sqrt(fract(random.y + 0.38 * float(n)));
        float share = lit_from_sky(n, smeared(depth, lifted, surface * vec3(scale * SKY_PENUMBRA * smear, 0.0)), outside);
        lit += sky_weight(n, surface[2]) * mix(trust * lit_by_all(share), 1.0, outside);
        total += sky_weight(n, surface[2]);
    }
    return lit / total;
}

float sunlight(vec3 position, mat3 surface, vec2 random) {
    uint cascade = cascade_at(position, random.y);
    if (cascade == CASCADES) {
        return 1.0;
    }
    float texel = tiles.sun[cascade].texel, lift = NORMAL_OFFSET * texel;
    vec3 lifted = lifted_point(position, surface[2], lift);
    vec3 smear = surface * vec3(max(scale * SUN_PENUMBRA, texel) * sqrt(random.y) * on_circle(2.0 * PI * random.x), 0.0);
    return (is_buried(lifted, lift) ? bounce : 1.0) * lit_by_all(lit_by_sun(cascade, smeared(depth, lifted, smear)));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!on_screen(pixel)) {
        return;
    }
    float here = texelFetch(depth, pixel, 0).r;
    if (here == 0.0) {
        imageStore(openness, pixel, vec4(1.0, 1.0, 0.0, 0.0));
        return;
    }
    vec3 position = position_at(pixel, here);
    vec3 plane = normalize(texelFetch(facet, pixel, 0).xyz);
    mat3 surface = frame_around(plane);
    vec2 random = dither(pixel);
    float sky = skylight(pixel, position, surface, random), sun = sunlight(position, surface, random);
    float crease = screen_space_occlusion(pixel, position, plane, random);
    float ambient = mix(mix(SEALED_AMBIENT, BOUNCED_AMBIENT, bounce), 1.0, sky) * crease;
    imageStore(openness, pixel, vec4(ambient, sun, bounce * (1.0 - sky) * crease, here / NEAR));
}
