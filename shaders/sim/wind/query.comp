#version 460
#extension GL_EXT_control_flow_attributes : require
// Answers game code's queries about the wind. A point takes its wind from those of the eight cells around it that no
// triangle hides, so the answer is right however near it is to a wall.
#include "collision/trace.glsl"
#include "frame/work.glsl"
#include "include/wind.glsl"
#include "sim/wind/grid.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) readonly buffer Points { vec4 points[]; };
layout(binding = 1) writeonly buffer Answers { vec4 answers[]; };
layout(push_constant) uniform Constants {
    uint count;
    uint is_local;
};

// Beyond the grid, air is taken to be still if it is covered, and has a wall within this many metres upwind.
const float LONGEST_ROOM = 200.0;

void main() {
    if (item_index() >= count) return;
    vec3 point = points[item_index()].xyz, at = pluvia_wind_cell_at(point), blown = vec3(0.0);
    float inset = pluvia_wind_inset(at);
    vec4 texels = vec4(0.0);
    [[dont_unroll]] for (uint ray = inset > 0.0 ? 0 : 6; ray < 8 + pluvia_wind.blower_count; ray++) {
        uvec3 cell = uvec3(max(at, 0.0)) + uvec3(ray & 1, ray >> 1 & 1, ray >> 2 & 1);
        vec3 end = ray == 6 ? vec3(point.x, max(scene.top, point.y) + 1.0, point.z) : point - LONGEST_ROOM * vec3(pluvia_wind.heading, 0.0).xzy;
        if (inset > 0.0) end = pluvia_wind.corner + vec3(cell) / pluvia_wind.cells_per_metre;
        if (ray >= 8) end = short_of(pluvia_wind.blowers[ray - 8].position, point);
        if (is_local != 0 && trace_sources(point, end, 0.0, SOURCE_DEFORMED, 0, true).source != NO_SOURCE) continue;
        if (ray >= 8) {
            blown += pluvia_blown(pluvia_wind.blowers[ray - 8], point);
        } else if (inset > 0.0) {
            vec3 nearness = 1.001 - abs(vec3(cell) - at);
            vec4 texel = texelFetch(pluvia_wind_field, ivec3((cell + pluvia_wind.wrap) % pluvia_wind.size), 0);
            texels += texel * nearness.x * nearness.y * nearness.z;
        } else {
            texels = vec4(pluvia_unit_wind(point), 1.0);
        }
    }
    vec3 wind = pluvia_scaled_wind(texels.xyz / max(texels.w, 1e-12));
    answers[item_index()] = vec4(pluvia_with_gusts(wind, point) + blown, 0.0);
}
