// The narrow phase of collision: finds where a step that was not proved clear really ends.
#ifndef SIM_PRECIPITATION_COLLIDE
#define SIM_PRECIPITATION_COLLIDE
#include "sim/precipitation/clear.glsl"

// Without triangles, a step ends this many voxels from a surface. A surface with no thickness that lies between voxel
// centres reads no lower than half a voxel.
const float FIELD_CONTACT_VOXELS = 0.55;
// Ray marching takes this many samples per voxel, up to a limit in all.
const float MARCH_SAMPLES_PER_VOXEL = 3.0, MOST_MARCH_SAMPLES = 2048.0;
// A step ends on water if the water mask is within this many metres of the roof mask.
const float WATER_LEVEL_TOLERANCE = 0.02;

bool is_exact_at(vec3 point) {
    return is_set(in_aquarium(point) ? EXACT_INSIDE : EXACT_BEYOND);
}

bool has_hit(Hit hit) {
    return hit.along < 1.0 || hit.source != NO_SOURCE;
}

// Collides without triangles, by ray marching the distance field where it is known and the roof mask elsewhere. Where
// collision is exact, it tests only bricks near a source that has no triangles.
Hit march_field(vec3 from, vec3 to) {
    float samples = clamp(ceil(distance(from, to) / grid.voxel * MARCH_SAMPLES_PER_VOXEL), 1.0, MOST_MARCH_SAMPLES);
    for (float i = 0.0; i <= samples; i++) {
        vec3 point = mix(from, to, i / samples);
        float along = min(i / samples, 0.9999);
        FieldLocation location = locate(point);
        bool exact = is_exact_at(point);
        if (has_voxels(location) && (!exact || (location.word & BRICK_FIELD_ONLY) != 0)) {
            vec4 slope = field_gradient(location);
            vec3 back = direction_or(from - to, UP), normal = dot(slope.xyz, back) > 0.0 ? normalize(slope.xyz) : back;
            if (slope.w < FIELD_CONTACT_VOXELS * grid.voxel) return Hit(along, point, normal, NO_SOURCE);
        } else if (!exact && !is_known(location)) {
            float roof = roof_height(point.xz);
            if (point.y < roof) return Hit(along, vec3(point.x, min(roof, from.y), point.z), UP, NO_SOURCE);
        }
    }
    return Hit(1.0, to, UP, NO_SOURCE);
}

// Finds where a particle's move ends. `time_left` is the fraction of the step still to come when the move starts.
Hit collide(vec3 from, vec3 to, float time_left) {
    bool exact_from = is_exact_at(from), exact_to = is_exact_at(to);
    Hit hit = Hit(1.0, to, UP, NO_SOURCE);
    if (exact_from || exact_to) hit = trace(from, to, vec2(time_left, 0.0), false);
    if (!has_hit(hit) && (!exact_from || !exact_to || is_set(FIELD_ONLY_SOURCES))) hit = march_field(from, to);
    return hit;
}

bool ends_on_water(Hit hit) {
    if (hit.source != NO_SOURCE) return is_water(hit.source);
    float water = mask_height(MASK_WATER, hit.position.xz);
    return abs(hit.position.y - water) < WATER_LEVEL_TOLERANCE + grid.voxel && roof_height(hit.position.xz) < water + WATER_LEVEL_TOLERANCE;
}

// Whether a point is inside a wave's crest. Steps are traced against the waves, but waves can jump when they first
// appear. A drop below the water's rest level can only have blown in under an open edge, where there is no water, so it
// keeps falling.
bool is_under_crest(vec3 point) {
    float level = mask_height(MASK_WATER, point.xz), rise = wave_rise(point.xz).x;
    return level != NO_HEIGHT && point.y > level && point.y < level + rise
        && is_water(trace(point, vec3(point.x, level + rise + CLEAR_MARGIN, point.z), vec2(0.0), false).source);
}

// Whether a source that has just appeared keeps from `point` what falls along `velocity`.
bool is_under_arrival(vec3 point, vec3 velocity) {
    vec3 sky = point + velocity / velocity.y * max(scene.top - point.y, 0.0);
    return trace_sources(point, sky, 0.0, SOURCE_ARRIVED, SOURCE_ARRIVED, true).source != NO_SOURCE;
}

// Whether a point is under something that the running water knows nothing of: a source that moves, or has just appeared.
bool is_newly_sheltered(vec3 point, float time_left) {
    uint kind = is_set(ARRIVALS) ? 0 : SOURCE_MOVING;
    return trace_sources(point, vec3(point.x, max(scene.top, point.y), point.z), time_left, kind, kind, true).source != NO_SOURCE;
}

// Whether rain that falls along `velocity` cannot have reached `point`.
bool is_sheltered(vec3 point, vec3 velocity, float time_left) {
    vec3 upwind = velocity / velocity.y;
    if (!is_exact_at(point)) return point.y < roof_height(point.xz);
    if (trace(point, point + upwind * max(scene.top - point.y, 0.0), vec2(time_left), true).source != NO_SOURCE) return true;
    if (!is_set(FIELD_ONLY_SOURCES)) return false;
    // A source with no triangles gives shelter only from within the aquarium.
    float side = grid.bricks * BRICK * grid.voxel, rise = min(grid.low.y + side - point.y, 2.0 * side / length(upwind));
    return rise > 0.0 && has_hit(march_field(point, point + upwind * rise));
}

#endif
