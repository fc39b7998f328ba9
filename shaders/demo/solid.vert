#version 460
// Transforms a vertex of an opaque surface, for the camera or for a shadow map.
#include "demo/geometry.glsl"

layout(push_constant) uniform Constants { mat4 clip_from_eye; };
layout(location = 0) flat out uvec2 instance_and_triangle;

void main() {
    vec4 position = instances[gl_InstanceIndex].eye_from_model * vec4(vertices[gl_VertexIndex].position, 1.0);
    gl_Position = clip_from_eye * position;
    instance_and_triangle = uvec2(gl_InstanceIndex, gl_VertexIndex);
}
