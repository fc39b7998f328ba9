#version 460
// The lower bound on a step's cost: reads each drop, moves it and writes it, and does nothing else.
#include "sim/precipitation/particle.glsl"

layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Before { Particle before[]; };
layout(binding = 1) writeonly buffer After { Particle after[]; };
layout(push_constant) uniform Constants {
    vec3 terminal;
    float seconds;
    uint count;
};

void main() {
    if (gl_GlobalInvocationID.x >= count) return;
    Particle drop = before[gl_GlobalInvocationID.x];
    drop.velocity = mix(drop.velocity, terminal, seconds);
    drop.position += drop.velocity * seconds;
    add_age(drop, seconds);
    after[gl_GlobalInvocationID.x] = drop;
}
