#version 460
// Pushes the water out of the way of feet and wheels. It sets the least flow in the pipes that lead away from each, so
// a wheel that is reported in every step leaves the same wake at any frame rate.
#include "sim/flow/cells.glsl"
#include "sim/flow/disturbance.glsl"

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(push_constant) uniform Constants { uint count; };

// Water gets out of the way at no more than this many metres a second.
const float FASTEST = 2.0;

void main() {
    uint index = own_cell(gl_WorkGroupID.x);
    Cell cell = cells[index];
    if (cell.bed == PLUVIA_NO_BED || cell.depth < DRY) return;
    vec2 here = position_of(stored_column(gl_WorkGroupID.x));
    for (uint number = 0; number < count; number++) {
        Disturbance push = disturbances[number];
        vec2 offset = here - push.position.xz, path = -push.travel.xz;
        offset -= path * clamp(dot(offset, path) / max(dot(path, path), 1e-9), 0.0, 1.0);
        float reach = push.radius + 0.5 * cell_spacing(), height = push.position.y + pluvia_wet.lift - cell.bed;
        if (length(offset) > reach || height < -reach || height > cell.depth + reach) continue;
        vec2 velocity = offset / reach * length(push.velocity) + 0.5 * push.velocity.xz;
        velocity *= min(FASTEST / max(length(velocity), 1e-6), 1.0);
        outflows[index] = max(outflows[index], cell.depth * vec4(velocity, -velocity));
    }
}
