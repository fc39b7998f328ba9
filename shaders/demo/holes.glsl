// How much a masked, blended or transmissive material hides of what is behind it.
#ifndef DEMO_HOLES
#define DEMO_HOLES

#include "demo/materials.glsl"

// A fragment's coverage, and its opacity, which is less where light passes through what it covers. `uvs` are for the
// alpha, transmission and metallic-roughness maps.
vec2 coverage_and_opacity(Material material, float vertex_alpha, vec2 uvs[3], mat2 footprints[3]) {
    float alpha = material.base_colour.a * vertex_alpha * read_colour(material.alpha_map, uvs[0], footprints[0]).a;
    float clearness = material.transmission;
    if (clearness > 0.0) {
        clearness *= read_data(material.transmission_map, uvs[1], footprints[1]).r;
        clearness *= 1.0 - material.metallic * read_data(material.metallic_roughness_map, uvs[2], footprints[2]).b;
    }
    return coverage_of(material, alpha) * vec2(1.0, 1.0 - clearness);
}

// The same, for a fragment shader, from what cutout.vert hands it.
#define FOOTPRINT(uv) mat2(dFdx(uv), dFdy(uv))
#define COVERAGE_AND_OPACITY(material) \
    coverage_and_opacity(material, vertex_alpha, uvs, mat2[](FOOTPRINT(uvs[0]), FOOTPRINT(uvs[1]), FOOTPRINT(uvs[2])))

#endif
