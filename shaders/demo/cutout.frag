#version 460
// As solid.frag, less the holes. Translucency becomes a dither, which anti-aliasing turns back into a blend.
#include "demo/holes.glsl"
#include "demo/view.glsl"

layout(location = 0) flat in uvec3 instance_triangle_material;
layout(location = 1) in vec3 uv_and_alpha;
layout(location = 0) out uvec2 id;

void main() {
    mat2 footprint = mat2(dFdx(uv_and_alpha.xy), dFdy(uv_and_alpha.xy));
    float threshold = mix(0.004, 0.996, dither(ivec2(gl_FragCoord.xy)).x);
    if (is_hole(materials[instance_triangle_material.z], uv_and_alpha, footprint, threshold)) {
        discard;
    }
    id = instance_triangle_material.xy;
}
