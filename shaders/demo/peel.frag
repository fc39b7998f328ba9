#version 460
// Depth peeling (Everitt, 2001): writes the visibility buffer of the nearest glass that is behind the pane before.

#include "demo/geometry.glsl"
#include "demo/holes.glsl"
#include "demo/view.glsl"

layout(binding = 0) uniform sampler2D depth;       // of what is opaque
layout(binding = 1) uniform sampler2D pane_before; // for the first pane, one texel at the eye
layout(location = 0) flat in uvec3 instance_triangle_material;
layout(location = 1) in float vertex_alpha;
layout(location = 2) in vec2 uvs[3];
layout(location = 0) out uvec2 id;

// Faces within this many metres of each other are the two sides of one pane.
const float PANE_THICKNESS = 0.02;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 cover = COVERAGE_AND_OPACITY(materials[instance_triangle_material.z]);
    float before = texelFetch(pane_before, min(pixel, textureSize(pane_before, 0) - 1), 0).r;
    bool is_next = before > 0.0 && NEAR / gl_FragCoord.z > NEAR / before + PANE_THICKNESS;
    // A decal lies in the plane of its wall.
    bool is_hidden = gl_FragCoord.z < 0.9999 * texelFetch(depth, pixel, 0).r;
    bool is_back = is_culled(instances[instance_triangle_material.x].facing, gl_FrontFacing);
    if (cover.x < 0.004 || cover.y >= OPAQUE || !is_next || is_hidden || is_back) {
        discard;
    }
    id = instance_triangle_material.xy;
}
