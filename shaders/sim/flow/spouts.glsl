// Where the water of a placed spout lands.
#ifndef SIM_FLOW_SPOUTS
#define SIM_FLOW_SPOUTS
#include "sim/flow/cells.glsl"

const uint NO_CELL = 0xffffffffu;
const float GRAVITY = 9.81;

// The highest cell under a point in the air.
uint cell_under(vec3 point) {
    PluviaWindow window = pluvia_wet.flow_window;
    vec2 column = round(pluvia_column_at(window, point));
    if (column != clamp(column, 0.0, window.side - 1.0)) return NO_CELL;
    for (uint layer = 0; layer < PLUVIA_FLOW_LAYERS; layer++) {
        uint cell = pluvia_flow_cell((uvec2(column) + window.wrap) % window.side, layer);
        if (cells[cell].bed != PLUVIA_NO_BED && cells[cell].bed < point.y + pluvia_wet.lift) return cell;
    }
    return NO_CELL;
}

uint landing_cell(Drain drain) {
    uint below = cell_under(drain.spout);
    if (below == NO_CELL) return below;
    float fall = drain.spout.y + pluvia_wet.lift - cells[below].bed, rising = drain.velocity.y;
    float seconds = (rising + sqrt(rising * rising + 2.0 * GRAVITY * fall)) / GRAVITY;
    uint thrown = cell_under(drain.spout + vec3(drain.velocity.x, 0.0, drain.velocity.z) * seconds);
    return thrown == NO_CELL ? below : thrown;
}

#endif
