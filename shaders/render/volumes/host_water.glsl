// The surface of water that the host draws itself. Smoke is split at it, as at Pluvia's own.
#ifndef RENDER_VOLUMES_HOST_WATER
#define RENDER_VOLUMES_HOST_WATER

#extension GL_EXT_samplerless_texture_functions : require

#include "include/air.glsl"

layout(binding = 24) uniform texture2D host_water_depth;

// As `pluvia_water_distance`, for either water. `side` is 1 over the host's water, -1 under it, and 0 if there is none.
float water_distance(PluviaRay ray, ivec2 pixel, float side) {
    return side == 0.0 ? pluvia_water_distance(ray) : side * pluvia_metres(ray, texelFetch(host_water_depth, pixel, 0).x);
}

#endif
