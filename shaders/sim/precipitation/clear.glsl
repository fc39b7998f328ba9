// The broad phase of collision: uses the distance field and the height masks to prove that a particle's step touches
// nothing. A step that is not proved clear only costs an exact test.
#ifndef SIM_PRECIPITATION_CLEAR
#define SIM_PRECIPITATION_CLEAR
#include "collision/scene.glsl"
#include "sim/precipitation/weather.glsl"

// A step is tested in pieces of up to this many voxels, which the field's clamp distance still covers after all errors.
const float PIECE_VOXELS = 4.0;
// A step of more pieces is cheaper to trace.
const uint MOST_PIECES = 8;
// Covers the skin of triangles, and rounding.
const float CLEAR_MARGIN = 0.003;

bool above_roofs(vec3 low, vec3 high) {
    float roof = mask_covers(MASK_ROOF, low.xz, high.xz) ? coarse_range(MASK_ROOF, low.xz, high.xz).y : coarse_range(MASK_FAR_ROOF, low.xz, high.xz).y;
    return low.y > roof + CLEAR_MARGIN;
}

// The water mask, raised by the waves.
float water_height(vec2 point) {
    float level = mask_height(MASK_WATER, point);
    return level == NO_HEIGHT ? level : level + wave_rise(point).x;
}

bool below_water_mask(vec3 point) {
    return point.y < water_height(point.xz);
}

bool is_path_clear(vec3 from, vec3 to) {
    // The field and the masks show where a moving source is, not where it has passed.
    if (is_set(TRIANGLES_ONLY) || near_motion(min(from, to), max(from, to))) return false;
    // They also show water only at rest.
    if (has_waves() && to.y < water_height(to.xz) + CLEAR_MARGIN) return false;
    float span = distance(from, to), pieces = max(1.0, ceil(span / (PIECE_VOXELS * grid.voxel)));
    if (pieces > MOST_PIECES) return false;
    vec3 half_piece = 0.5 * (to - from) / pieces;
    for (float piece = 0.0; piece < pieces; piece++) {
        vec3 middle = from + (2.0 * piece + 1.0) * half_piece;
        FieldLocation location = locate(middle);
        if (clearance(location) > 0.5 * span / pieces + CLEAR_MARGIN) continue;
        // The masks know nothing of a source that has no triangles.
        if ((location.word & BRICK_FIELD_ONLY) != 0 || !above_roofs(middle - abs(half_piece), middle + abs(half_piece))) return false;
    }
    return true;
}

#endif
