#version 460
#extension GL_EXT_control_flow_attributes : require
// One sweep of two distance transforms through the open links: from the open sky, and from the walls.
#include "sim/wind/grid.glsl"

layout(local_size_x = 16, local_size_y = 4, local_size_z = 2) in;
layout(binding = 0) readonly buffer Obstacles { uint obstacles[]; };
layout(binding = 1) readonly buffer Roofs { float roofs[]; };
layout(binding = 2) readonly buffer OldStatuses { uint old_statuses[]; };
layout(binding = 3) writeonly buffer Statuses { uint statuses[]; };
layout(push_constant) uniform Constants { WindGrid grid; };

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    uint index = index_of(grid, cell), own = obstacles[index], faces = 0, hops = SEALED, wall_distance = FARTHEST_WALL;
    [[unroll]] for (uint face = 0; face < 6; face++) {
        uint axis = face / 2;
        ivec3 beside = cell + unit_step(axis) * (face % 2 == 0 ? -1 : 1);
        uint next = index_of(grid, beside), status = old_statuses[next];
        if (is_cut(face % 2 == 0 ? obstacles[next] : own, axis)) {
            if (axis != 1) wall_distance = 0;
            continue;
        }
        faces |= 1u << face;
        if (next == index) continue;
        hops = min(hops, hops_of(status) + 1);
        wall_distance = min(wall_distance, wall_distance_of(status) + 1);
    }
    if (centre_of(grid, cell).y + grid.lift > roofs[column_of(grid, cell)]) hops = 0;
    statuses[index] = pack_status(hops == SEALED ? 0 : faces, hops, wall_distance);
}
