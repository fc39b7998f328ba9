// The counts of the lists that drops append to, and the recording of their paths.
#ifndef SIM_PRECIPITATION_LISTS
#define SIM_PRECIPITATION_LISTS
#include "sim/precipitation/tally.glsl"
#include "sim/precipitation/weather.glsl"

/// A vertex of a drop's recorded path.
struct PathPoint {
    vec3 position;
    uint drop;
    float time_left; // seconds to the end of the step
    uint hit;
};

layout(binding = 38) buffer ListCountsBlock { ListCounts list_counts; };
layout(binding = 39) writeonly buffer Paths { PathPoint path_points[]; };

void record_path(uint drop, vec3 position, float time_left, bool hit) {
    if (!is_set(RECORD_PATHS)) return;
    uint slot = atomicAdd(list_counts.path_points, 1);
    path_points[slot] = PathPoint(position, drop, time_left, uint(hit));
}

#endif
