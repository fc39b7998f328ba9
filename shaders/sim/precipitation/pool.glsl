// A pool's two halves. A step reads one and appends the survivors to the other, so the one that is being drawn stays whole.
#ifndef SIM_PRECIPITATION_POOL
#define SIM_PRECIPITATION_POOL
#include "sim/precipitation/tally.glsl"
#include "sim/precipitation/weather.glsl"

layout(binding = 35) readonly buffer OldParticles { Particle old_particles[]; };
layout(binding = 36) writeonly buffer Particles { Particle particles[]; };
layout(binding = 37) buffer TallyBlock { Tally tally; };

Particle old_particle(uint index) {
    Particle particle = old_particles[index];
    particle.position += weather.origin_shift;
    return particle;
}

// Ends a particle's step. Compilers merge a subgroup's additions; by hand that would rely on its threads reconverging.
void keep_if(bool alive, uint species, Particle particle) {
    if (alive) {
        uint slot = atomicAdd(tally.count, 1);
        if (slot < weather.species[species].capacity) particles[slot] = particle;
    } else {
        atomicAdd(tally.died, 1);
    }
}

#endif
