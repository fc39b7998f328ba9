#version 460
// The main composite: puts the sky behind the host's image, the shaded water over it, and air, fog and clouds in front.
#include "include/air.glsl"
#include "render/blend.glsl"
#include "render/sky/celestial.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform sampler2D shaded_water;
layout(binding = 2, rgba16f) uniform image2D colour;
layout(binding = 3) writeonly uniform image2D fogged;
layout(push_constant) uniform Constants {
    Celestial celestial;
    uint layered;
    uint blurs;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(colour)))) return;
    PluviaRay ray = pluvia_ray(pixel);
    float metres = pluvia_metres(ray, texelFetch(depth, pixel, 0).x), water = pluvia_water_distance(ray), share = 0.0;
    vec4 host = imageLoad(colour, pixel), seen = host;
    if (water < PLUVIA_FAR) {
        seen = texelFetch(shaded_water, pixel, 0);
        metres = water;
    } else if (metres >= PLUVIA_FAR && pluvia_has(PLUVIA_HAS_SKY)) {
        seen = vec4(background_radiance(celestial, ray.direction, pixel_angle(), metres), 0.0);
    }
    PluviaScattering scattering = water < 0.0 ? PLUVIA_CLEAR : pluvia_air_scattering(ray, metres, share);
    seen = composite_over(seen, scattering.light, scattering.transmittance, true);
    imageStore(colour, pixel, vec4(seen.rgb, layered != 0 ? seen.a : host.a));
    if (blurs != 0) imageStore(fogged, pixel, vec4(share));
}
