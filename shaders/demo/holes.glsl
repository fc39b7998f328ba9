// Finds the holes in a masked or translucent surface.
#ifndef DEMO_HOLES
#define DEMO_HOLES
#include "demo/materials.glsl"

// A translucent surface is a hole wherever its opacity is below `threshold`.
bool is_hole(Material material, vec3 uv_and_alpha, mat2 footprint, float threshold) {
    vec3 point = vec3(uv_and_alpha.xy, max(material.base_colour_layer, 0));
    float mapped = textureGrad(colour_maps, point, footprint[0], footprint[1]).a;
    float alpha = material.base_colour.a * uv_and_alpha.z * (material.base_colour_layer == NO_LAYER ? 1.0 : mapped);
    return alpha < (material.alpha_cutoff == DITHERED ? threshold : material.alpha_cutoff);
}

#endif
