#version 460
// Maps linear light to the display, as a lens and a film would.
#include "demo/maths.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D colour;
layout(binding = 1) uniform sampler2D bloom;
layout(binding = 2) readonly buffer Exposure { float exposure; };
layout(binding = 3, rgba8) writeonly uniform image2D display; // sRGB

// The fraction of light that the lens scatters.
const float BLOOM = 0.075;
const float VIGNETTE = 0.4;
// The curve's slope in the shadows, in stops for a stop.
const float CONTRAST = 1.35;
const float MIDDLE_GREY = 0.18;
// How much each channel exposes the others, which is what burns a coloured highlight out to white.
const float CROSSTALK = 0.07;

// A Naka-Rushton curve that leaves middle grey where it is.
vec3 film(vec3 light) {
    vec3 mixed = mix(light, vec3(dot(light, vec3(1.0 / 3.0))), CROSSTALK);
    vec3 response = pow(max(mixed / MIDDLE_GREY, 1e-6), vec3(CONTRAST));
    return response / (response + 1.0 / MIDDLE_GREY - 1.0);
}

vec3 srgb_from_linear(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, greaterThan(linear, vec3(0.0031308)));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(display);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    vec2 uv = (vec2(pixel) + 0.5) / vec2(size);
    vec3 light = mix(texelFetch(colour, pixel, 0).rgb, textureLod(bloom, uv, 0.0).rgb, BLOOM);
    light *= exposure * (1.0 - 2.0 * VIGNETTE * dot(uv - 0.5, uv - 0.5));
    // A grey sky is one long gradient, which would band in eight bits.
    vec4 noise = hash(pixel);
    imageStore(display, pixel, vec4(srgb_from_linear(film(light)) + (noise.x - noise.y) / 255.0, 1.0));
}
