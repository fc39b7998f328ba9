// The distance along a view ray at which fog and clouds start. It is zero unless the eye is indoors or behind an
// oblique near plane.
#ifndef RENDER_OPEN_AIR_AIR_START
#define RENDER_OPEN_AIR_AIR_START
#include "include/air.glsl"

layout(binding = 73) uniform sampler2D starts;

float metres_to_open_air(PluviaRay ray) {
    ivec2 size = textureSize(starts, 0);
    return texelFetch(starts, min(ivec2(ray.place * size), size - 1), 0).x;
}

#endif
