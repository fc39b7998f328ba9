#version 460
#extension GL_EXT_control_flow_attributes : require
// Finds what the triangles do to some bricks: the links that they cut, the box that they fill between each eight
// centres, and the roof over each column.
#include "collision/trace.glsl"
#include "sim/wind/grid.glsl"

/// The brick has scrolled to a new place, so its air starts as the far wind.
const uint BRICK_FRESH = 1;
/// A source has appeared in the brick, and may have closed a room round its air.
const uint BRICK_BUILT_ON = 2;

// Each cell has a thread for each of its three links, and one for its box.
layout(local_size_x = 4 * WIND_BRICK * WIND_BRICK * WIND_BRICK) in;
layout(binding = 0) readonly buffer Bricks { uvec4 bricks[]; }; // each one's place in the grid, and its flags
layout(binding = 1) writeonly buffer Obstacles { uint obstacles[]; };
layout(binding = 2) writeonly buffer Roofs { float roofs[]; };
layout(binding = 3) writeonly buffer Statuses { uint statuses[]; };
layout(binding = 4) writeonly buffer Airs { uvec2 airs[]; };
layout(push_constant) uniform Constants {
    WindGrid grid;
    vec2 heading;
};

const uint COLUMNS = WIND_BRICK * WIND_BRICK, CELLS = COLUMNS * WIND_BRICK;
// A cube that is near more triangles than this is taken to be full.
const uint MOST_TRIANGLES = 32;
// Cloth and figures are moved by the wind, and would otherwise stand in their own lee.
const uint IGNORED = SOURCE_DEFORMED;

shared uint found[4 * CELLS];
shared bool is_under_mover[COLUMNS];

// Grows a box by the part of a triangle that is in the unit cube. A level triangle adds only its height, since a room's
// walls bound its floor and its ceiling.
void bound_triangle(mat3 corners, inout vec3 low, inout vec3 high) {
    vec3 first = max(min(corners[0], min(corners[1], corners[2])), 0.0), last = min(max(corners[0], max(corners[1], corners[2])), 1.0);
    vec3 normal = direction_or(cross(corners[1] - corners[0], corners[2] - corners[0]), UP), middle = 0.5 * (first + last);
    // Along each axis, the triangle's plane lies within a slab as the other two range over the box.
    vec3 reaches = abs(normal) * 0.5 * (last - first), slack = (dot(reaches, vec3(1.0)) - reaches + 1e-4) * abs(reciprocal(normal));
    vec3 crossing = middle + dot(normal, corners[0] - middle) * reciprocal(normal);
    if (any(greaterThan(first, last)) || abs(dot(normal, corners[0] - middle)) > dot(reaches, vec3(1.0)) + 1e-4) return;
    bvec3 is_bounded = greaterThan(abs(normal), vec3(0.01)), counts = bvec3(abs(normal.y) < 0.999, true, abs(normal.y) < 0.999);
    low = mix(low, min(low, mix(first, max(first, crossing - slack), is_bounded)), counts);
    high = mix(high, max(high, mix(last, min(last, crossing + slack), is_bounded)), counts);
}

uint box_of_triangles(vec3 corner) {
    vec3 low = vec3(1.0), high = vec3(0.0), middle = corner + 0.5 * grid.cell_size;
    Traversal traversal = traverse_scene(middle, middle, vec2(0.0), 0.5 * grid.cell_size, IGNORED, 0);
    traversal.radius = 0.87 * grid.cell_size;
    for (uint count = 0; visit_node(traversal, 1.0);) {
        if (!has_triangles(traversal)) continue;
        if (++count > MOST_TRIANGLES) return pack_box(vec3(0.0), vec3(1.0));
        bound_triangle((take_triangle(traversal) - mat3(corner, corner, corner)) / grid.cell_size, low, high);
    }
    return pack_box(low, high);
}

void main() {
    uvec4 brick = bricks[gl_WorkGroupID.x];
    uint thread = gl_LocalInvocationIndex, axis = thread / CELLS, column = thread % COLUMNS;
    ivec3 cell = ivec3(brick.xyz * WIND_BRICK + uvec3(column % WIND_BRICK, thread / COLUMNS % WIND_BRICK, column / WIND_BRICK));
    vec3 from = centre_of(grid, cell), to = centre_of(grid, cell + unit_step(axis));
    if (axis == 3) found[thread] = box_of_triangles(from);
    // The first threads go round again, for their columns' roofs.
    [[dont_unroll]] for (uint round = 0; axis < 3 && round <= uint(thread < COLUMNS); round++) {
        if (round == 1) {
            to = vec3(from.x, grid.corner.y - grid.cell_size, from.z);
            from.y = max(scene.top, to.y) + 1.0;
        }
        Hit hit = trace_sources(from, to, 0.0, IGNORED, 0, round == 0);
        if (round == 0) {
            found[thread] = uint(hit.source != NO_SOURCE) << axis;
        } else {
            roofs[column_of(grid, cell)] = hit.position.y + grid.lift;
            is_under_mover[column] = hit.source != NO_SOURCE && (sources[hit.source].flags & SOURCE_MOVING) != 0;
        }
    }
    barrier();

    if (axis != 0) return;
    uint index = index_of(grid, cell);
    obstacles[index] = found[thread] | found[thread + CELLS] | found[thread + 2 * CELLS] | found[thread + 3 * CELLS];
    // Air that may just have been shut in is taken to be, until a neighbour shows a way out.
    if (brick.w != 0 || is_under_mover[column]) statuses[index] = pack_status(0, SEALED, FARTHEST_WALL);
    if ((brick.w & BRICK_FRESH) != 0) airs[index] = pack_air(vec4(heading.x, 0.0, heading.y, 0.0));
}
