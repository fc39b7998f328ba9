#version 460
// Composites the smoke and fire that are in the air, in front of any water. It runs after the fog's blur.
#include "include/air.glsl"
#include "render/blend.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1, rgba16f) uniform image2D colour;
layout(push_constant) uniform Constants { uint layered; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + pluvia_air.volume_area.xy * int(pluvia_air.volume_cell);
    if (any(greaterThanEqual(pixel, imageSize(colour)))) return;
    PluviaRay ray = pluvia_ray(pixel);
    float water = pluvia_water_distance(ray);
    if (water < 0.0) return;
    PluviaScattering scattering = pluvia_volume_scattering(ray, min(pluvia_metres(ray, texelFetch(depth, pixel, 0).x), water), false);
    if (scattering != PLUVIA_CLEAR) imageStore(colour, pixel, composite_over(imageLoad(colour, pixel), scattering.light, scattering.transmittance, layered != 0));
}
