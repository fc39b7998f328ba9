#version 460
// Places a vertex of a surface that has holes, with what it takes to find them.
#include "demo/geometry.glsl"

layout(push_constant) uniform Constants { mat4 clip_from_eye; };
layout(location = 0) flat out uvec3 instance_triangle_material;
layout(location = 1) out vec3 uv_and_alpha;

void main() {
    Vertex vertex = vertices[gl_VertexIndex];
    gl_Position = clip_from_eye * (instances[gl_InstanceIndex].eye_from_model * vec4(vertex.position, 1.0));
    instance_triangle_material = uvec3(gl_InstanceIndex, gl_VertexIndex, instances[gl_InstanceIndex].material);
    uv_and_alpha = vec3(vertex.uv, vertex_colour(vertex).a);
}
