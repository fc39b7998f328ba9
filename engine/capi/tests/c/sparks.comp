// Drops a spark on the roof, and one beside it.
#version 450
#extension GL_GOOGLE_include_directive : require
#define PLUVIA_COLLIDE_SET 0
#define PLUVIA_COLLIDE_BINDING 1
#include "include/collide.glsl"

layout(binding = 0) writeonly buffer Answers { float heights[2]; };

void main() {
    for (int side = 0; side < 2; side++) {
        float x = 6 * side - 3;
        PluviaHit hit = pluvia_trace(pluvia_collision_point(vec3(x, 5, 0)), pluvia_collision_point(vec3(x, -1, 0)));
        heights[side] = pluvia_collision_world_point(hit.position).y;
    }
}
