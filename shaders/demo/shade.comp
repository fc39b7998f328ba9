#version 460
// Adds the sun, the lamps and diffuse skylight to what each surface emits.
#include "demo/direct_light.glsl"
#include "demo/gbuffer.glsl"
#include "demo/visible.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D facet;
layout(binding = 1, rgba16f) uniform image2D light;
layout(push_constant) uniform Constants {
    vec3 plain_sky; // the background, unless Pluvia draws its sky over it
    float scale;    // of the level
    vec3 sun_tint;
};

// The share of the sunlight on level ground that bounces to where the sky is hidden.
const float BOUNCED_SUN = 0.07;
// Metres over which the shadows of lamps are smeared.
const float LAMP_PENUMBRA = 0.09;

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
    vec3 open = texelFetch(openness, pixel, 0).rgb;

    vec3 sum = imageLoad(light, pixel).rgb;
    sum += open.x * surface.ambient * pluvia_ambient(surface.normal) * surface.diffuse * (1.0 - environment_brdf(surface, to_eye));
    sum += open.y * sun_tint * reflected_sunlight(surface, position);
    sum += open.z * BOUNCED_SUN * max(pluvia_air.sun_direction.y, 0.0) / PI * sun_tint * pluvia_sunlight(pluvia_air.eye + position) * surface.ambient * surface.diffuse;
    vec2 random = dither(pixel);
    vec3 plane = normalize(texelFetch(facet, pixel, 0).xyz);
    vec3 smear = frame_around(plane) * vec3(scale * LAMP_PENUMBRA * sqrt(random.y) * on_circle(2.0 * PI * random.x), 0.0);
    // It is lifted a little, so that a flat surface does not hide its own samples.
    sum += reflected_lamplight(pixel, surface, position, plane, smeared(depth, position + 0.002 * length(position) * plane, smear));
    imageStore(light, pixel, vec4(min(sum, 1e4), 1.0));
}
