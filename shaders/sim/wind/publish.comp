#version 460
#extension GL_EXT_control_flow_attributes : require
// Writes the grid as `include/wind.glsl` reads it: the velocity at each cell's centre, and where the air is still.
//
// Filtering would carry wind through a wall for as far as the next cell's centre. So the cube between each eight centres
// has a box round the still air in it. The part of a room that is in a cube ends at triangles and at sealed corners, so
// the box round those holds it.
#include "sim/wind/grid.glsl"

layout(local_size_x = 16, local_size_y = 4, local_size_z = 2) in;
layout(binding = 0) readonly buffer Obstacles { uint obstacles[]; };
layout(binding = 1) readonly buffer Statuses { uint statuses[]; };
layout(binding = 2) readonly buffer Airs { uvec2 airs[]; };
layout(binding = 3) writeonly buffer Words { uint words[]; };
layout(binding = 4, rgba16f) writeonly uniform image3D field;
layout(push_constant) uniform Constants {
    WindGrid grid;
    vec2 heading;
};

// Out of doors, the flow fades into the far wind over this many cells at the grid's sides.
const float MARGIN = 4.0;

uint hops_at(ivec3 cell) {
    return hops_of(statuses[index_of(grid, cell)]);
}

// Whether the corner of a room may reach into a cube that has none of its cells.
bool is_beside_room(ivec3 cell) {
    uint most = 0;
    [[dont_unroll]] for (int row = 0; row < 16; row++) {
        [[unroll]] for (int x = 0; x < 4; x++) most = max(most, hops_at(cell + ivec3(x, row % 4, row / 4) - 1));
    }
    return most == SEALED;
}

uint still_air(ivec3 cell) {
    mat2x3 box = unpack_box(obstacles[index_of(grid, cell)]);
    bool has_room = false;
    [[unroll]] for (int k = 0; k < 8; k++) {
        ivec3 corner = ivec3(k, k >> 1, k >> 2) & 1;
        if (hops_at(cell + corner) != SEALED) continue;
        box = mat2x3(min(box[0], corner), max(box[1], corner));
        has_room = true;
    }
    if (!has_room && all(lessThanEqual(box[0], box[1]))) has_room = is_beside_room(cell);
    return has_room ? pack_box(box[0], box[1]) : pack_box(vec3(1.0), vec3(0.0));
}

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    vec3 velocity = unpack_air(airs[index_of(grid, cell)]).xyz;
    [[unroll]] for (uint axis = 0; axis < 3; axis++) velocity[axis] += unpack_air(airs[index_of(grid, cell - unit_step(axis))])[axis];
    uint hops = hops_at(cell);
    ivec2 inset = min(cell.xz, ivec2(grid.size.xz) - 1 - cell.xz);
    velocity = mix(vec3(heading.x, 0.0, heading.y), 0.5 * velocity, hops <= INFLOW_HOPS ? min(min(inset.x, inset.y) / MARGIN, 1.0) : 1.0);
    imageStore(field, ivec3(stored_cell(grid, cell)), hops == SEALED ? vec4(0.0) : vec4(velocity, 1.0));
    words[index_of(grid, cell)] = still_air(cell);
}
