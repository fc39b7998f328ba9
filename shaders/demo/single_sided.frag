#version 460
// Like solid.frag, with back-face culling.
#include "demo/geometry.glsl"

layout(location = 0) flat in uvec2 instance_and_triangle;
layout(location = 0) out uvec2 id;

void main() {
    if (is_culled(instances[instance_and_triangle.x].facing, gl_FrontFacing)) {
        discard;
    }
    id = instance_and_triangle;
}
