// The host's transparent surfaces, as the depth and the premultiplied colour of the nearest two in each pixel.
#ifndef RENDER_TARGET_GLASS
#define RENDER_TARGET_GLASS

#extension GL_EXT_samplerless_texture_functions : require

#include "include/air.glsl"

/// Which of the images the host gave. A missing one is bound to a placeholder.
struct GlassLayout {
    ivec2 corner; // of the canvas, in the layers
    uint panes;
    uint has_layer;
};

layout(binding = 42) uniform texture2D glass_depth;
layout(binding = 43) uniform texture2D glass_layer;
layout(binding = 86) uniform texture2D second_depth;
layout(binding = 87) uniform texture2D second_layer;

// Pane 0 is the nearest. Zero and one mean that there is none.
float depth_of_glass(GlassLayout glass_layout, ivec2 pixel, int pane) {
    return pane >= glass_layout.panes ? 0.0 : pane == 0 ? texelFetch(glass_depth, pixel, 0).x : texelFetch(second_depth, pixel, 0).x;
}

float metres_to_glass(GlassLayout glass_layout, PluviaRay ray, ivec2 pixel, int pane) {
    return pluvia_metres(ray, depth_of_glass(glass_layout, pixel, pane));
}

vec4 glass_at(GlassLayout glass_layout, ivec2 pixel, int pane) {
    pixel += glass_layout.corner;
    return glass_layout.has_layer == 0 ? vec4(0.0) : pane == 0 ? texelFetch(glass_layer, pixel, 0) : texelFetch(second_layer, pixel, 0);
}

#endif
