// Samples the running water, which the solver keeps on the floors near the view.
//
// It has a window of its own, with the cover map's columns. Each column has a few cells, from the top down, and each
// cell is an entry of the state buffer:
// - x: the height of its bed, or `PLUVIA_NO_BED`;
// - y: the water's depth;
// - z: its velocity along x and z, as half floats;
// - w: a byte each for `certainty`, `ponded`, `churn` and `dampness`.
#ifndef PLUVIA_WET_FLOW
#define PLUVIA_WET_FLOW
#include "include/wet_cover.glsl"

/// The most cells in a column.
const uint PLUVIA_FLOW_LAYERS = 3;
/// The bed of a cell that is not in use.
const float PLUVIA_NO_BED = -1e8;

// The running water at a point.
struct PluviaFlow {
    float certainty; // from 0 to 1; zero beyond the window, and where the ground is too flat to say
    float depth; // in metres
    float shore_depth; // the same from the water's level, which finds a shoreline between columns; negative ashore
    vec2 velocity; // metres a second, along x and z
    float ponded; // from 0 to 1: how far the water's surface is level, and not parallel to the ground
    float churn; // from 0 to 1: how hard water is poured onto it
    float dampness; // from 0 to 1: what is left of water that has passed
};

// The number of a cell, from its column's place in storage.
uint pluvia_flow_cell(uvec2 stored, uint layer) {
    uvec2 tile = stored / PLUVIA_TILE, within = stored % PLUVIA_TILE;
    uint first = ((tile.y * (pluvia_wet.flow_window.side / PLUVIA_TILE) + tile.x) * PLUVIA_FLOW_LAYERS + layer) * PLUVIA_TILE;
    return (first + within.y) * PLUVIA_TILE + within.x;
}

PluviaFlow pluvia_no_flow() {
    PluviaFlow flow;
    flow.certainty = flow.depth = flow.shore_depth = flow.ponded = flow.churn = flow.dampness = 0.0;
    flow.velocity = vec2(0.0, 0.0);
    return flow;
}

// Interpolates the cells around an upward surface. It knows nothing of walls, so weigh it by `PluviaCover.outdoors`.
PluviaFlow pluvia_flow(vec3 position, vec3 normal) {
    PluviaFlow flow = pluvia_no_flow();
    PluviaWindow window = pluvia_wet.flow_window;
    float fade = pluvia_window_weight(window, position) * smoothstep(0.3, 0.45, normal.y);
    if (fade <= 0.0) return flow;
    vec2 at = pluvia_column_at(window, position), first = floor(at), rise = -normal.xz / (normal.y * window.columns_per_metre);
    float height = position.y + pluvia_wet.lift, tolerance = 0.03 + 0.35 / window.columns_per_metre;
    float total = 0.0, pond_total = 0.0, pond_depth = 0.0;
    for (uint k = 0u; k < 4u; k++) {
        vec2 column = first + vec2(float(k & 1u), float(k >> 1)), nearness = 1.001 - abs(column - at);
        uvec2 shifted = uvec2(column) + window.wrap;
        uint entry = window.first + pluvia_flow_cell(min(shifted, shifted - window.side), 0u);
        float expected = height + dot(rise, column - at);
        uvec4 cell = pluvia_state[entry];
        for (uint layer = 1u; layer < PLUVIA_FLOW_LAYERS && uintBitsToFloat(cell.x) > expected + tolerance; layer++) {
            cell = pluvia_state[entry + layer * PLUVIA_TILE * PLUVIA_TILE];
        }
        float bed = uintBitsToFloat(cell.x), depth = uintBitsToFloat(cell.y), weight = nearness.x * nearness.y;
        if (abs(bed - expected) > tolerance) continue;
        vec4 shares = weight / 255.0 * vec4(float(cell.w & 255u), float(cell.w >> 8 & 255u), float(cell.w >> 16 & 255u), float(cell.w >> 24));
        total += weight;
        flow.certainty += shares.x;
        flow.depth += weight * depth;
        flow.velocity += weight * depth * unpackHalf2x16(cell.z);
        pond_total += shares.y;
        pond_depth += shares.y * (bed - height + depth);
        flow.churn += shares.z;
        flow.dampness += shares.w;
    }
    if (total == 0.0) return flow;
    flow.certainty *= fade / total;
    flow.velocity /= max(flow.depth, 1e-9);
    flow.depth /= total;
    flow.ponded = min(4.0 * pond_total / total, 1.0);
    flow.shore_depth = mix(flow.depth, pond_depth / max(pond_total, 1e-9), flow.ponded);
    flow.churn /= total;
    flow.dampness /= total;
    return flow;
}

#endif
