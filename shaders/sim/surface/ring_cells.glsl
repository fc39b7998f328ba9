// The grid of rings, for the passes that write it. From its high bits down, a ring is 12 bits of start time, 4 of
// strength, and 8 for each coordinate within its cell.
#ifndef SIM_SURFACE_RING_CELLS
#define SIM_SURFACE_RING_CELLS
#include "include/wet_inputs.glsl"

// The rings of a cell that have not yet faded.
uvec4 active_rings(uint cell) {
    uvec4 rings = pluvia_state[cell];
    vec4 ages = vec4(pluvia_wet.ring_clock - (rings >> 20) & 4095) / PLUVIA_RING_TICKS;
    return rings * uvec4(lessThan(ages, vec4(pluvia_wet.ring_lifetime)));
}

#endif
