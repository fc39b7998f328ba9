#version 460
#extension GL_EXT_control_flow_attributes : require
// The first half of an iteration towards the steady flow: a point-implicit step of the momentum equation at each face.
//
// The viscosity is that of a free shear layer, which grows with the distance from the wall that shed it. So a wake has
// about the same shape behind a building of any size. Surfaces have no friction, so open ground leaves the wind as it is.
#include "sim/wind/solver.glsl"

layout(local_size_x = 16, local_size_y = 4, local_size_z = 2) in;
layout(binding = 0) readonly buffer Statuses { uint statuses[]; };
layout(binding = 1) readonly buffer OldAirs { uvec2 old_airs[]; };
layout(binding = 2) readonly buffer Divergences { float divergences[]; };
layout(binding = 3) writeonly buffer Airs { uvec2 airs[]; };
layout(push_constant) uniform Constants {
    WindGrid grid;
    vec2 heading;
    vec2 veer; // how far that has changed since the last iteration
};

// The viscosity at a wall, and what each cell from it adds. They give a cube the eddy that Fackrell measured.
const vec2 VISCOSITY = vec2(0.05, 0.009);
// The share of upwind differencing's false diffusion that is taken back. It is less in fast air, which would be unstable.
const float SHARPENING = 0.8, FASTEST_SHARPENED = 1.8;
// Air that is faster than this is slowed, which bounds the flow in any scene.
const float SPEED_LIMIT = 1.6;
// How hard the air on the grid's windward sides is held to the far wind.
const float INFLOW_STIFFNESS = 2.0;

vec4 air_at(ivec3 cell) {
    return unpack_air(old_airs[index_of(grid, cell)]);
}

// The pressure, with the damping of sound waves.
float pressure_of(vec4 air, uint index) {
    return air.w - DAMPING / PSEUDO_STEP * divergences[index];
}

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    uint index = index_of(grid, cell), status = statuses[index];
    if (hops_of(status) == SEALED) {
        airs[index] = uvec2(0);
        return;
    }
    vec4 own = unpack_air(old_airs[index]), around[6], air = vec4(0.0, 0.0, 0.0, own.w);
    vec3 outside = hops_of(status) <= INFLOW_HOPS ? vec3(heading.x, 0.0, heading.y) : vec3(0.0);
    float stiffness = 0.0, sharpening = inset_of(grid, cell) >= 2 ? 0.5 * SHARPENING : 0.0, pressure = pressure_of(own, index);
    [[unroll]] for (uint face = 0; face < 6; face++) {
        ivec3 outward = unit_step(face / 2) * (face % 2 == 0 ? -1 : 1);
        bool is_beyond = inset_of(grid, cell + outward) < 0;
        // Nothing is known of the wind over a shaft or a canyon, so the grid's top and bottom do not drag the air along.
        around[face] = !is_beyond ? air_at(cell + outward) : face / 2 == 1 ? vec4(own.x, 0.0, own.z, 0.0) : vec4(outside, 0.0);
        if (is_beyond) stiffness += INFLOW_STIFFNESS * max(-dot(vec2(outward.xz), heading), 0.0);
    }
    [[unroll]] for (uint axis = 0; axis < 3; axis++) {
        if (!is_open(status, axis, 1)) continue;
        ivec3 next_cell = cell + unit_step(axis);
        uint next_index = index_of(grid, next_cell), next_status = statuses[next_index];
        vec4 next = around[2 * axis + 1];
        float speed = own[axis], viscosity = VISCOSITY.x + VISCOSITY.y * 0.5 * float(wall_distance_of(status) + wall_distance_of(next_status));
        float sum = speed / PSEUDO_STEP + stiffness * outside[axis] + pressure - pressure_of(next, next_index);
        float weights = 1.0 / PSEUDO_STEP + stiffness + max(abs(speed) - SPEED_LIMIT, 0.0);
        [[unroll]] for (uint face = 0; face < 6; face++) {
            uint across = face / 2, side = face % 2;
            if (across != axis && !is_open(status | next_status, across, side)) continue;
            float beside = around[face][axis];
            float carrier = 0.5 * (across == axis ? speed + beside : side == 1 ? own[across] + next[across] : around[face][across] + air_at(next_cell - unit_step(across))[across]);
            float weight = max(side == 1 ? -carrier : carrier, 0.0) + viscosity;
            sum += weight * beside - sharpening * clamp(FASTEST_SHARPENED - max(abs(carrier), abs(speed)), 0.0, abs(carrier)) * (beside - speed);
            weights += weight;
        }
        air[axis] = sum / weights + vec3(veer.x, 0.0, veer.y)[axis];
    }
    airs[index] = pack_air(air);
}
