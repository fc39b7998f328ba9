// What the two passes of a tick share.
//
// A tick covers a fixed time, so the frame rate does not change the result. When that time is stretched, by
// `wet.time_scale` or to settle new cells, a cell whose water would cross it within the tick takes a shorter step of its
// own. That makes fast streams lag, and leaves the steady state as it is.
#ifndef SIM_FLOW_TICK
#define SIM_FLOW_TICK
#include "sim/flow/cells.glsl"

/// The inputs of one tick. Each pair is for a settled cell, and then for one that is still settling.
struct Tick {
    vec2 seconds;
    vec2 rain; // metres a second
    uvec2 filling_ages; // between which new hollows are filled
    float friction; // the square of Manning's n
    float soak; // metres a second, at a porosity of one
    float drying; // the share of standing water that is lost in a second
    float deepest;
    float deficit; // how far below its brim a new hollow starts
    float fallen; // the metres of rain that fell before the cells were made
    uint settled_age;
};

// No cell's step is shortened below this many seconds, so at the normal speed all water is conserved.
const float SHORTEST_STEP = 1.0 / 60.0;
/// Long steps leave waves in a stream whose bed is rough, so a cell's last settling ticks are short.
const uint CALMING_TICKS = 176;
const float CALMING_STEP = 0.08;

uint stage_of(Tick tick, uint age) {
    return uint(age < tick.settled_age);
}

float step_of(Tick tick, float limit, uint age) {
    if (tick.settled_age - age - 1 < CALMING_TICKS) limit = min(limit, CALMING_STEP);
    return min(max(limit, SHORTEST_STEP), tick.seconds[stage_of(tick, age)]);
}

#endif
