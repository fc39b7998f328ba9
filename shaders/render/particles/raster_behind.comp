#version 460
// Draws the particles that are behind all glass, or between two panes. A tile with no glass exits early.
#define BEHIND_GLASS true
#include "render/particles/tile.glsl"

layout(push_constant) uniform Constants { Surface canvas; };

void main() {
    draw_tile(canvas);
}
