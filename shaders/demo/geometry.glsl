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
    float kind; // -1 for what stays dry
    // For back-face culling: 1 for single-sided triangles, -1 if a mirroring transform flips them, and 0 for
    // double-sided.
    float facing;
    float shadow_facing;
    uint first_other_uv; // in other_uvs, less the index of the first vertex
    uint vertex_count;
    uint is_selected; // in the editor
};

layout(binding = 21) readonly buffer Vertices { Vertex vertices[]; };
layout(binding = 22) readonly buffer Instances { Instance instances[]; };
layout(binding = 19) readonly buffer OtherUvs { vec2 other_uvs[]; }; // the sets after the first, one after another

vec2 vertex_uv(uint instance, uint vertex, uint set) {
    if (set == 0) {
        return vertices[vertex].uv;
    }
    return other_uvs[instances[instance].first_other_uv + (set - 1) * instances[instance].vertex_count + vertex];
}

// Back-face culling, from an instance's `facing` and the triangle's winding on screen.
bool is_culled(float facing, bool anticlockwise) {
    return anticlockwise ? facing < 0.0 : facing > 0.0;
}

// Where a ray from the eye meets the plane of a triangle, as weights of its corners.
vec3 barycentrics(vec3 ray, vec3 corner, vec3 edge1, vec3 edge2) {
    vec3 across = cross(ray, edge2);
    float determinant = dot(edge1, across);
    vec2 weights = vec2(-dot(corner, across), dot(ray, cross(edge1, corner)));
    weights = abs(determinant) > 1e-20 ? weights / determinant : vec2(0.0);
    return vec3(1.0 - weights.x - weights.y, weights);
}

vec4 vertex_colour(Vertex vertex) {
    vec4 root = unpackUnorm4x8(vertex.colour);
    return root * root;
}

vec3 vertex_normal(Vertex vertex) {
    return vec3(unpackSnorm2x16(vertex.normal.x), unpackSnorm2x16(vertex.normal.y).x);
}

#endif
