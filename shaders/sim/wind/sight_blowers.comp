#version 460
#extension GL_EXT_control_flow_attributes : require
// Notes in each cell which fans and blasts it has a clear line to.
#include "collision/trace.glsl"
#include "include/wind.glsl"
#include "sim/wind/grid.glsl"

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Constants { WindGrid grid; };

// Whether a blower may move the air within a cell's diagonal of a point.
bool is_within_reach(PluviaBlower blower, vec3 point) {
    vec3 offset = point - blower.position;
    float margin = 1.8 * grid.cell_size, along = dot(offset, direction_or(blower.velocity, UP));
    float aside = sqrt(max(dot(offset, offset) - along * along, 0.0)), width = 3.0 * (blower.radius + 0.12 * (abs(along) + margin));
    return length(offset) < blower.reach + margin && (blower.progress >= 0.0 || along > -2.0 * blower.radius - margin && aside < width + margin);
}

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    vec3 centre = centre_of(grid, cell);
    uint seen = 0;
    [[dont_unroll]] for (uint number = 0; number < pluvia_wind.blower_count; number++) {
        PluviaBlower blower = pluvia_wind.blowers[number];
        if (is_within_reach(blower, centre) && trace_sources(centre, short_of(blower.position, centre), 0.0, SOURCE_DEFORMED, 0, true).source == NO_SOURCE) seen |= 1u << number;
    }
    if (seen != 0) words[index_of(grid, cell)] |= seen;
}
