#version 460
// Like solid.frag, with alpha testing. Translucency is dithered, and temporal anti-aliasing turns that back into a
// blend.
#include "demo/geometry.glsl"
#include "demo/holes.glsl"
#include "demo/view.glsl"

layout(location = 0) flat in uvec3 instance_triangle_material;
layout(location = 1) in vec4 tint;
layout(location = 2) in vec4 uvs[2];
layout(location = 0) out uvec2 id;

void main() {
    float threshold = mix(0.004, 0.996, dither(ivec2(gl_FragCoord.xy)).x);
    bool hole = IS_HOLE(instance_triangle_material.z, tint, uvs, threshold);
    if (hole || is_culled(instances[instance_triangle_material.x].facing, gl_FrontFacing)) {
        discard;
    }
    id = instance_triangle_material.xy;
}
