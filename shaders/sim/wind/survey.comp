#version 460
#extension GL_EXT_control_flow_attributes : require
// Traces the links of some bricks against the triangles, and finds the roof over each of their columns.
#include "collision/trace.glsl"
#include "frame/work.glsl"
#include "sim/wind/grid.glsl"

/// The brick has scrolled to a new place, so its air starts as the far wind.
const uint BRICK_FRESH = 1;
/// A source has appeared in the brick, and may have closed a room round its air.
const uint BRICK_BUILT_ON = 2;

// A thread takes a link along each axis for each cell, and the last few take the columns.
layout(local_size_x = WIND_BRICK * WIND_BRICK * (3 * WIND_BRICK + 1)) in;
layout(binding = 0) readonly buffer Bricks { uvec4 bricks[]; }; // each one's place in the grid, and its flags
layout(binding = 1) writeonly buffer Links { uint links[]; };
layout(binding = 2) writeonly buffer Roofs { float roofs[]; };
layout(binding = 3) writeonly buffer Statuses { uint statuses[]; };
layout(binding = 4) writeonly buffer Airs { uvec2 airs[]; };
layout(push_constant) uniform Constants {
    WindGrid grid;
    vec2 heading;
};

const uint COLUMNS = WIND_BRICK * WIND_BRICK, CELLS = COLUMNS * WIND_BRICK;

shared uint found_links[3 * CELLS];
shared bool is_under_mover[COLUMNS];

void main() {
    uvec4 brick = bricks[gl_WorkGroupID.x];
    uint thread = gl_LocalInvocationIndex, axis = thread / CELLS, column = thread % COLUMNS;
    ivec3 cell = ivec3(brick.xyz * WIND_BRICK + uvec3(column % WIND_BRICK, thread / COLUMNS % WIND_BRICK, column / WIND_BRICK));
    vec3 from = centre_of(grid, cell), to = centre_of(grid, cell + unit_step(axis));
    if (axis == 3) {
        to.y = grid.corner.y - grid.cell_size;
        from.y = max(scene.top, to.y) + 1.0;
    }
    // Cloth and figures are moved by the wind, and would otherwise stand in their own lee.
    uint link = 0;
    [[dont_unroll]] for (uint end = 0; end < 2; end++) {
        Hit hit = trace_sources(end == 0 ? from : to, end == 0 ? to : from, 0.0, SOURCE_DEFORMED, 0, false);
        if (axis == 3) {
            roofs[column_of(grid, cell)] = hit.position.y + grid.lift;
            is_under_mover[column] = hit.source != NO_SOURCE && (sources[hit.source].flags & SOURCE_MOVING) != 0;
        }
        if (axis == 3 || hit.source == NO_SOURCE) break;
        uint cut = uint(end == 0 ? ceil(30.0 * hit.along) : floor(30.0 * (1.0 - hit.along))) + 1;
        link = end == 0 ? cut * 33 : link & 31 | cut << 5;
    }
    if (axis < 3) found_links[thread] = link;
    barrier();

    if (axis != 0) return;
    uint index = index_of(grid, cell);
    links[index] = link | found_links[thread + CELLS] << 10 | found_links[thread + 2 * CELLS] << 20;
    // Air that may just have been shut in is taken to be, until a neighbour shows a way out.
    if (brick.w != 0 || is_under_mover[column]) statuses[index] = pack_status(0, SEALED, FARTHEST_WALL);
    if ((brick.w & BRICK_FRESH) != 0) airs[index] = pack_air(vec4(heading.x, 0.0, heading.y, 0.0));
}
