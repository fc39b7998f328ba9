#version 460
// Scatters newly uploaded bricks to their slots. One long copy and this pass cost far less than a copy for each brick.
#include "render/volumes/bricks.glsl"

layout(local_size_x = BRICK_WORDS) in;
layout(binding = 0) readonly buffer Sent { uint sent[]; }; // each brick's slot, and then the brick
layout(binding = 1) writeonly buffer Words { uint words[]; };
layout(push_constant) uniform Constants { uint count; };

void main() {
    uint brick = gl_WorkGroupID.y * ROW + gl_WorkGroupID.x, first = brick * (BRICK_WORDS + 1);
    if (brick < count) words[sent[first] * BRICK_WORDS + gl_LocalInvocationIndex] = sent[first + 1 + gl_LocalInvocationIndex];
}
