// The alpha test for masked, translucent and transmissive materials.
#ifndef DEMO_HOLES
#define DEMO_HOLES
#include "demo/materials.glsl"

// The transmittance of smooth glass and of rough glass, which scatters as a white surface does.
const vec2 CLEARNESS = vec2(0.92, 0.6);

// Whether a surface's opacity is below `threshold`. The columns of `uvs` are for the alpha, base colour, transmission
// and metallic-roughness maps. `across` and `down` are their screen-space derivatives.
bool is_hole(Material material, vec4 tint, mat4x2 uvs, mat4x2 across, mat4x2 down, float threshold) {
    vec4 colour = material.base_colour * tint;
    float alpha = colour.a * read_map(colour_maps, material.alpha_map, uvs[0], mat2(across[0], down[0])).a;
    float opacity = material.alpha_cutoff == DITHERED ? alpha : step(material.alpha_cutoff, alpha);
    if (material.transmission > 0.0) {
        colour *= read_map(colour_maps, material.base_colour_map, uvs[1], mat2(across[1], down[1]));
        vec4 share = read_map(data_maps, material.transmission_map, uvs[2], mat2(across[2], down[2]));
        vec4 finish = read_map(data_maps, material.metallic_roughness_map, uvs[3], mat2(across[3], down[3]));
        float clearness = mix(CLEARNESS.x, CLEARNESS.y, material.roughness * finish.g) * dot(colour.rgb, vec3(1.0 / 3.0));
        opacity *= 1.0 - material.transmission * share.r * (1.0 - material.metallic * finish.b) * clearness;
    }
    return opacity < threshold;
}

// The same, for a fragment shader, from what cutout.vert hands it.
#define IS_HOLE(material, tint, uvs, threshold) is_hole(materials[material], tint, mat4x2(uvs[0], uvs[1]), \
    mat4x2(dFdx(uvs[0]), dFdx(uvs[1])), mat4x2(dFdy(uvs[0]), dFdy(uvs[1])), threshold)

#endif
