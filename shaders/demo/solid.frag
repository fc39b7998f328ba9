#version 460
// Writes the visibility buffer: the instance and the triangle that a pixel sees. surfaces.comp derives the rest.
#include "demo/geometry.glsl"

layout(location = 0) flat in uvec2 instance_and_triangle;
layout(location = 0) out uvec2 id;

void main() {
    id = instance_and_triangle;
}
