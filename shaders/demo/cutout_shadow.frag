#version 460
// Lets light through holes, and through whatever is more clear than not.
#include "demo/holes.glsl"

layout(location = 0) flat in uvec3 instance_triangle_material;
layout(location = 1) in vec3 uv_and_alpha;

void main() {
    mat2 footprint = mat2(dFdx(uv_and_alpha.xy), dFdy(uv_and_alpha.xy));
    if (is_hole(materials[instance_triangle_material.z], uv_and_alpha, footprint, 0.5)) {
        discard;
    }
}
