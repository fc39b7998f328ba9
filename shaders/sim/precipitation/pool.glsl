// A double-buffered particle pool. A step reads one buffer and appends the survivors to the other, so the buffer that
// is being drawn is never written.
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

// Appends a surviving particle, or counts a dead one. Compilers merge a subgroup's atomics; doing that by hand would
// rely on its threads reconverging.
void keep_if(bool alive, uint species, Particle particle) {
    if (alive) {
        uint slot = atomicAdd(tally.count, 1);
        if (slot < weather.species[species].capacity) particles[slot] = particle;
    } else {
        atomicAdd(tally.died, 1);
    }
}

#endif
