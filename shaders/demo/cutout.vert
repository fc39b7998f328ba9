#version 460
// Transforms a vertex of an alpha-tested surface, and passes on the alpha and texture coordinates that the test needs.
#include "demo/geometry.glsl"
#include "demo/materials.glsl"

layout(push_constant) uniform Constants { mat4 clip_from_eye; };
layout(location = 0) flat out uvec3 instance_triangle_material;
layout(location = 1) out float vertex_alpha;
layout(location = 2) out vec2 uvs[3];

vec2 uv_for(Map map) {
    return vertex_uv(gl_InstanceIndex, gl_VertexIndex, map.uv_set);
}

void main() {
    Vertex vertex = vertices[gl_VertexIndex];
    gl_Position = clip_from_eye * (instances[gl_InstanceIndex].eye_from_model * vec4(vertex.position, 1.0));
    instance_triangle_material = uvec3(gl_InstanceIndex, gl_VertexIndex, instances[gl_InstanceIndex].material);
    Material material = materials[instances[gl_InstanceIndex].material];
    vertex_alpha = vertex_colour(vertex).a;
    uvs[0] = uv_for(material.alpha_map);
    uvs[1] = uv_for(material.transmission_map);
    uvs[2] = uv_for(material.metallic_roughness_map);
}
