#version 460
// Draws the particles that are in front of any glass, in the tiles that have a crown.
#include "render/particles/tile.glsl"

layout(push_constant) uniform Constants { Surface canvas; };

void main() {
    draw_tile(canvas);
}
