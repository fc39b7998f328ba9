// The host's transparent surfaces, as the nearest one's depth and a premultiplied layer of them all.
#ifndef RENDER_TARGET_GLASS
#define RENDER_TARGET_GLASS
#extension GL_EXT_samplerless_texture_functions : require
#include "include/air.glsl"

/// Which of the two images the host gave. A missing one is bound to a placeholder.
struct GlassLayout {
    ivec2 corner; // of the canvas, in the layer
    uint has_depth;
    uint has_layer;
};

layout(binding = 42) uniform texture2D glass_depth;
layout(binding = 43) uniform texture2D glass_layer;

float metres_to_glass(GlassLayout glass_layout, PluviaRay ray, ivec2 pixel) {
    return glass_layout.has_depth != 0 ? pluvia_metres(ray, texelFetch(glass_depth, pixel, 0).x) : PLUVIA_FAR;
}

vec4 glass_at(GlassLayout glass_layout, ivec2 pixel) {
    return glass_layout.has_layer != 0 ? texelFetch(glass_layer, glass_layout.corner + pixel, 0) : vec4(0.0);
}

#endif
