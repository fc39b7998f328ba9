#version 460
#extension GL_EXT_control_flow_attributes : require
// Writes the grid as `include/wind.glsl` reads it: the velocity at each cell's centre, and where the air is still.
//
// Filtering would carry wind through a wall for as far as the next cell's centre. So the cube between each eight centres
// has a box round the still air in it, which reaches to where the links are cut.
#include "sim/wind/grid.glsl"

layout(local_size_x = 16, local_size_y = 4, local_size_z = 2) in;
layout(binding = 0) readonly buffer Links { uint links[]; };
layout(binding = 1) readonly buffer Statuses { uint statuses[]; };
layout(binding = 2) readonly buffer Airs { uvec2 airs[]; };
layout(binding = 3) writeonly buffer Words { uint words[]; };
layout(binding = 4, rgba16f) writeonly uniform image3D field;
layout(push_constant) uniform Constants { WindGrid grid; };

// A link that is cut twice, this far apart, may cross the corner of a room.
const float LEAST_CORNER = 0.05;

bool is_sealed(ivec3 cell) {
    return hops_of(statuses[index_of(grid, cell)]) == SEALED;
}

// Whether a link that crosses a corner has still air beside it.
bool is_beside_room(ivec3 cell, uint axis) {
    bool is_found = false;
    [[dont_unroll]] for (uint k = 0; k < 8; k++) {
        is_found = is_found || is_sealed(cell + unit_step(axis) * int(k & 1) + unit_step((axis + 1 + k / 4) % 3) * (int(k & 2) - 1));
    }
    return is_found;
}

uint still_air(ivec3 cell) {
    uint sealed = 0, cut = 0;
    for (uint k = 0; k < 8; k++) {
        uint index = index_of(grid, cell + ivec3(k & 1, k >> 1 & 1, k >> 2));
        sealed |= uint(hops_of(statuses[index]) == SEALED) << k;
        cut |= links[index];
    }
    vec3 low = vec3(sealed == 255 ? 0.0 : 1.0), high = 1.0 - low;
    [[dont_unroll]] for (uint edge = 0; edge < 24 && sealed != 255 && (sealed | cut) != 0; edge++) {
        uint k = edge % 8, axis = edge / 8;
        if ((k >> axis & 1) != 0) continue;
        ivec3 corner = ivec3(k & 1, k >> 1 & 1, k >> 2);
        uint link = link_along(links[index_of(grid, cell + corner)], axis);
        vec2 cuts = link == 0 ? vec2(1.0, 0.0) : cuts_of(link);
        bvec2 ends = bvec2(sealed >> k & 1, sealed >> (k | 1 << axis) & 1);
        bool is_corner = !any(ends) && cuts.y - cuts.x > LEAST_CORNER && is_beside_room(cell + corner, axis);
        if (!any(ends) && !is_corner) continue;
        vec2 span = vec2(ends.x ? 0.0 : min(cuts.x, cuts.y), ends.y ? 1.0 : max(cuts.x, cuts.y));
        // A square corner reaches half as far past a link as it is wide there.
        vec3 along = vec3(unit_step(axis)), depth = (1.0 - along) * (is_corner ? 0.5 * (span.y - span.x) + LEAST_CORNER : 0.0);
        low = min(low, vec3(corner) + along * span.x - depth);
        high = max(high, vec3(corner) + along * span.y + depth);
    }
    uvec3 first = uvec3(floor(15.0 * max(low, 0.0))), last = uvec3(ceil(15.0 * min(high, 1.0)));
    return first.x << 8 | first.y << 12 | first.z << 16 | last.x << 20 | last.y << 24 | last.z << 28;
}

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    vec3 velocity = unpack_air(airs[index_of(grid, cell)]).xyz;
    [[unroll]] for (uint axis = 0; axis < 3; axis++) velocity[axis] += unpack_air(airs[index_of(grid, cell - unit_step(axis))])[axis];
    imageStore(field, ivec3(stored_cell(grid, cell)), is_sealed(cell) ? vec4(0.0) : vec4(0.5 * velocity, 1.0));
    words[index_of(grid, cell)] = still_air(cell);
}
