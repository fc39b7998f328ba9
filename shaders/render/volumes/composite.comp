#version 460
// Composites the smoke and fire that are in the air in front of Pluvia's water, or on one side of the host's.
#include "include/air.glsl"
#include "render/blend.glsl"
#include "render/volumes/host_water.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1, rgba16f) uniform image2D colour;
layout(push_constant) uniform Constants {
    uint layered;
    float host_water_side;
    uint is_far_side;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + pluvia_air.volume_area.xy * int(pluvia_air.volume_cell);
    if (any(greaterThanEqual(pixel, imageSize(colour)))) return;
    PluviaRay ray = pluvia_ray(pixel);
    float water = water_distance(ray, pixel, abs(host_water_side)), opaque = pluvia_metres(ray, texelFetch(depth, pixel, 0).x);
    if (water < 0.0 || is_far_side != 0 && water >= opaque) return;
    PluviaScattering scattering = pluvia_volume_scattering(ray, is_far_side != 0 ? opaque : min(opaque, water), is_far_side != 0);
    if (scattering != PLUVIA_CLEAR) imageStore(colour, pixel, composite_over(imageLoad(colour, pixel), scattering.light, scattering.transmittance, layered != 0));
}
