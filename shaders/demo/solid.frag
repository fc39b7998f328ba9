#version 460
// Writes which triangle a pixel sees. Everything else is worked out from that in compute.
#include "demo/geometry.glsl"

layout(location = 0) flat in uvec2 instance_and_triangle;
layout(location = 0) out uvec2 id;

void main() {
    id = instance_and_triangle;
}
