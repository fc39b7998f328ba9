// The scene's materials. Textures are layers of two arrays, so one shader reaches them all without descriptor indexing.
#ifndef DEMO_MATERIALS
#define DEMO_MATERIALS

/// The layer of a texture that a material does not have.
const int NO_LAYER = -1;
/// The cut-off of a material whose alpha is opacity.
const float DITHERED = -1.0;

/// A glTF metallic-roughness material. Each texture multiplies its factor.
struct Material {
    vec4 base_colour;
    vec3 emissive;
    float roughness;
    float metallic;
    float normal_scale;
    float alpha_cutoff;
    int base_colour_layer;        // in colour_maps
    int emissive_layer;           // in colour_maps
    int normal_layer;             // in data_maps, with the surface's relief in alpha
    int metallic_roughness_layer; // in data_maps
};

layout(binding = 23) readonly buffer Materials { Material materials[]; };
layout(binding = 24) uniform sampler2DArray colour_maps;
layout(binding = 25) uniform sampler2DArray data_maps;

#endif
