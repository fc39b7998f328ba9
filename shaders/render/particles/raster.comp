#version 460
// Draws the particles that are in front of any glass, in the tiles that have no crown.
#define DRAWS_CROWNS false
#include "render/particles/tile.glsl"

layout(push_constant) uniform Constants { Surface canvas; };

void main() {
    draw_tile(canvas);
}
