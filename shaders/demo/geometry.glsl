// The scene's vertices and their placements.
#ifndef DEMO_GEOMETRY
#define DEMO_GEOMETRY

/// Vertex n is the first corner of triangle n, so a flat output of the vertex shader names the triangle.
struct Vertex {
    vec3 position;
    uint colour;  // the square root of linear RGBA, a byte each
    vec2 uv;
    uvec2 normal; // three signed 16-bit fractions; zero on a faceted surface
};

/// One placement of triangles that share a material.
struct Instance {
    mat4 eye_from_model;
    mat4 previous_eye_from_model;
    uint material;
    float kind; // 1 for water, and -1 for what stays dry
};

layout(binding = 21) readonly buffer Vertices { Vertex vertices[]; };
layout(binding = 22) readonly buffer Instances { Instance instances[]; };

vec4 vertex_colour(Vertex vertex) {
    vec4 root = unpackUnorm4x8(vertex.colour);
    return root * root;
}

vec3 vertex_normal(Vertex vertex) {
    return vec3(unpackSnorm2x16(vertex.normal.x), unpackSnorm2x16(vertex.normal.y).x);
}

#endif
