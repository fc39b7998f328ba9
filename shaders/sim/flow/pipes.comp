#version 460
#extension GL_EXT_control_flow_attributes : require
// The first pass of a tick: accelerates the water in each cell's pipes, and hands it to the cells that they feed.
//
// This is the shallow-water momentum equation without advection, and with Manning's friction taken implicitly (Bates,
// Horritt and Fewtrell, "A simple inertial formulation of the shallow water equations", 2010).
#include "sim/flow/tick.glsl"

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(push_constant) uniform Constants { Tick tick; };

// The square of the most cells that a wave may cross in a tick. Gravity is weakened where one would cross more.
const float STIFFEST = 0.16;
// The time constant, in seconds, with which a drain empties the cells over it.
const float DRAIN_TIME = 0.25;

void pour(uint cell, float flow) {
    if (cell < OUT_OF_REACH && flow > 0.0) atomicAdd(basins[cell].inflow, uint(flow / FLOW_UNIT + 0.5));
}

// The brim that a cell has by way of a neighbour's, over a crest between them.
uint brim_by_way_of(uint beyond, float crest) {
    uint own = pack_brim(crest, 0);
    if (beyond == NO_BRIM || own >> 8 > (beyond >> 8) + 2) return beyond == NO_BRIM ? NO_BRIM : own;
    return (beyond & 255) >= MOST_HOPS ? NO_BRIM : max(own, beyond & ~255u) | (beyond & 255) + 1;
}

void main() {
    uint index = own_cell(gl_WorkGroupID.x);
    Cell cell = cells[index];
    if (cell.bed == PLUVIA_NO_BED) return;
    uvec4 link = links[index];
    float spacing = cell_spacing(), seconds = step_of(tick, step_limit(cell), age_of(basins[index]));

    if ((link.x & LINK_DRAINS) != 0) {
        float flow = min(cell.depth * spacing / max(DRAIN_TIME, seconds), MOST_FLOW);
        pour(link.z >> 8, flow);
        outflows[index] = vec4(flow, 0.0, 0.0, 0.0);
        basins[index].next_brim = pack_brim(cell.bed, 0);
        return;
    }

    uvec2 stored = stored_column(gl_WorkGroupID.x);
    uvec4 fed = uvec4(NO_CELL);
    uint brim = NO_BRIM, margin = 0;
    vec4 heads = vec4(0.0), depths = vec4(0.0), longest_steps = vec4(seconds);
    [[unroll]] for (uint direction = 0; direction < 4; direction++) {
        uint way = link[direction];
        if ((way & LINK_WALL) != 0) continue;
        float rise = link_rise(way), crest = cell.bed + max(rise, 0.0), head = cell.depth - rise;
        if ((way & 3) != NO_LAYER) {
            fed[direction] = pluvia_flow_cell(stored_beside(stored, direction), way & 3);
            Cell next = cells[fed[direction]];
            float difference = (cell.bed - next.bed) + (cell.depth - next.depth);
            head = (way & LINK_FALLS) != 0 ? min(head, difference) : difference;
            if (next.brim >> 8 == cell.brim >> 8) margin = max(margin, margin_of(next));
            longest_steps[direction] = max(seconds, step_limit(next));
            if ((way & LINK_SPILLS) == 0) brim = min(brim, brim_by_way_of(next.brim, crest));
        }
        if ((way & 3) == NO_LAYER || (way & LINK_SPILLS) != 0) brim = min(brim, pack_brim(crest, (way & LINK_LEAVES) != 0 && rise > -BRIM_UNIT ? FAR_HOPS : 0));
        heads[direction] = head;
        depths[direction] = cell.depth - max(rise, 0.0);
    }
    basins[index].next_brim = brim;
    if (margin > 1) basins[index].ticks |= margin - 1 << 26;

    vec4 flows = vec4(0.0);
    if (cell.depth > DRY) {
        vec4 is_wet = step(DRY, depths);
        depths = max(depths, DRY);
        vec4 response = min(GRAVITY * seconds / spacing * depths, STIFFEST * spacing / max(longest_steps, 1e-6));
        flows = max(outflows[index] + response * heads, 0.0) * is_wet;
        vec4 drag = response * (spacing * tick.friction) * pow(depths, vec4(-10.0 / 3.0));
        flows = min(2.0 * flows / (1.0 + sqrt(1.0 + 4.0 * drag * length(max(flows.xy, flows.zw)))), MOST_FLOW);
        flows *= min(cell.depth * spacing / max(dot(flows, vec4(seconds)), 1e-20), 1.0);
        [[unroll]] for (uint direction = 0; direction < 4; direction++) pour(fed[direction], flows[direction]);
    }
    outflows[index] = flows;
}
