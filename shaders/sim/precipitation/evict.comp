#version 460
// Removes one species' particles from the shelter of sources that have just appeared, so that it does not rain in a
// room that was streamed in round them. It runs only in such a step.
#include "frame/work.glsl"
#include "sim/precipitation/collide.glsl"
#include "sim/precipitation/fall.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) buffer Particles { Particle particles[]; };
layout(binding = 1) readonly buffer Living { Work living[]; };
layout(push_constant) uniform Constants { uint species; };

// A pool cannot shrink in place. So a particle is made this many seconds old, and put this many metres down, where it
// is not drawn. Its next step drops it.
const float EXPIRED = 256.0, OUT_OF_SIGHT = 1e5;

void main() {
    uint index = item_index();
    if (index >= living[species].count) return;
    Particle particle = particles[index];
    if (!is_under_arrival(particle.position, species == DROPS ? way_from_sky(particle) : -UP)) return;
    particles[index].position.y = -OUT_OF_SIGHT;
    particles[index].age_and_size = pack_age_and_size(EXPIRED, 0.0);
}
