// Where the open air starts, for an eye that is indoors or behind an oblique near plane.
#ifndef COMPOSITE_OPEN_AIR
#define COMPOSITE_OPEN_AIR
#include "include/air.glsl"

layout(binding = 73) uniform sampler2D starts;

float metres_to_open_air(PluviaRay ray) {
    ivec2 size = textureSize(starts, 0);
    return texelFetch(starts, min(ivec2(ray.place * size), size - 1), 0).x;
}

#endif
