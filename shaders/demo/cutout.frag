#version 460
// Like solid.frag, for the opaque parts of a material that has holes or glass. Soft edges are dithered, and temporal
// anti-aliasing turns that back into a blend.

#include "demo/geometry.glsl"
#include "demo/holes.glsl"
#include "demo/view.glsl"

layout(location = 0) flat in uvec3 instance_triangle_material;
layout(location = 1) in float vertex_alpha;
layout(location = 2) in vec2 uvs[3];
layout(location = 0) out uvec2 id;

void main() {
    Material material = materials[instance_triangle_material.z];
    float least = material.alpha_cutoff == SOFT_EDGED ? mix(0.004, 0.996, dither(ivec2(gl_FragCoord.xy)).x) : OPAQUE;
    if (COVERAGE_AND_OPACITY(material).y < least || is_culled(instances[instance_triangle_material.x].facing, gl_FrontFacing)) {
        discard;
    }
    id = instance_triangle_material.xy;
}
