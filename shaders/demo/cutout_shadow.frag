#version 460
// Alpha testing for shadow maps: a surface casts no shadow where it is less than half opaque.

#include "demo/geometry.glsl"
#include "demo/holes.glsl"

layout(location = 0) flat in uvec3 instance_triangle_material;
layout(location = 1) in float vertex_alpha;
layout(location = 2) in vec2 uvs[3];

// What glows within this many metres of a lamp is its bulb or its shade. In an orthographic view, all is at one metre.
const float SHADE_RADIUS = 0.6;

void main() {
    Material material = materials[instance_triangle_material.z];
    bool is_shade = material.emissive != vec3(0.0) && gl_FragCoord.w * SHADE_RADIUS > 1.0;
    // A shadow map's y runs upwards, unlike the image's, which flips the winding.
    bool is_back = is_culled(instances[instance_triangle_material.x].shadow_facing, !gl_FrontFacing);
    if (COVERAGE_AND_OPACITY(material).y < 0.5 || is_shade || is_back) {
        discard;
    }
}
