#version 460
// Starts a ring at each impact on level ground, if its slot in its cell is free. Only those that fall in a puddle are
// drawn.
#include "frame/work.glsl"
#include "sim/precipitation/tally.glsl"
#include "sim/surface/ring_cells.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) buffer State { uvec4 state[]; };
layout(binding = 1) readonly buffer Impacts { Impact impacts[]; };
layout(binding = 2) readonly buffer Living { Work living[]; };

// A drop of this diameter, in metres, makes the strongest ring.
const float HEAVY_DROP = 0.003;

void main() {
    if (item_index() >= living[IMPACTS].count) return;
    Impact impact = impacts[item_index()];
    vec2 away = abs(impact.position.xz - pluvia_wet.eye.xz) * PLUVIA_RING_CELLS_PER_METRE;
    if (kind_of(impact.drop) == FLAKE || impact.normal.y < pluvia_wet.steepest_puddle || max(away.x, away.y) > PLUVIA_RING_CELLS / 2 - 1) return;

    vec2 at = (impact.position.xz + pluvia_wet.anchor.xz) * PLUVIA_RING_CELLS_PER_METRE;
    uvec2 stored = uvec2(ivec2(floor(at))) % PLUVIA_RING_CELLS, within = min(uvec2(fract(at) * 256.0), 255);
    uint cell = stored.y * PLUVIA_RING_CELLS + stored.x, slot = impact.drop % 4;
    if (active_rings(cell)[slot] != 0) return;
    uint birth = pluvia_wet.ring_clock - uint(impact.age * PLUVIA_RING_TICKS);
    uint strength = uint(mix(4.0, 15.0, min(impact.diameter / HEAVY_DROP, 1.0)));
    atomicMax(state[cell][slot], birth << 20 | strength << 16 | within.x << 8 | within.y);
}
