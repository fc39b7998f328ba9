#version 460
// Alpha testing for shadow maps: a surface casts no shadow where it is less than half opaque.
#include "demo/geometry.glsl"
#include "demo/holes.glsl"

layout(location = 0) flat in uvec3 instance_triangle_material;
layout(location = 1) in vec4 tint;
layout(location = 2) in vec4 uvs[2];

void main() {
    bool hole = IS_HOLE(instance_triangle_material.z, tint, uvs, 0.5);
    // A shadow map's y runs upwards, unlike the image's, which flips the winding.
    if (hole || is_culled(instances[instance_triangle_material.x].shadow_facing, !gl_FrontFacing)) {
        discard;
    }
}
