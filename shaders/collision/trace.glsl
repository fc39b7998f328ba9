// Exact collision: traces a segment against every source's triangles, which are two-sided.
#ifndef COLLISION_TRACE
#define COLLISION_TRACE
#pragma bundle
#include "collision/enclosures/dry.glsl"
#include "collision/sources/deforming.glsl"
#include "collision/wave_heights.glsl"

bool is_water(uint source) {
    if (source == NO_SOURCE) return false;
    return (sources[source].flags & SOURCE_WATER) != 0;
}

// Runs a traversal to its nearest hit.
//
// Each iteration takes one node and one triangle, so a subgroup lasts only as long as its longest traversal, and not the
// sum of its longest runs of nodes and of triangles: "if-if" in Aila and Laine 2009.
Hit nearest_hit(Traversal traversal, bool any_hit) {
    Hit nearest = Hit(1.0, traversal.to, UP, NO_SOURCE);
    while (visit_node(traversal, nearest.along)) {
        if (!has_triangles(traversal)) continue;
        mat3 corners = take_triangle(traversal);
        mat2x3 segment = segment_in_source(traversal);
        Hit hit = Hit(nearest.along, vec3(0.0), UP, traversal.source);
        if (!intersect_triangle(segment[0], segment[1], corners[0], corners[1], corners[2], SKIN, hit)) continue;
        nearest = hit;
        if (any_hit) break;
    }
    traversal.source = nearest.source;
    nearest.position = nearest.source == NO_SOURCE ? traversal.to : segment_in_source(traversal) * vec2(1.0, nearest.along);
    return nearest;
}

// Like `trace`, but among the sources whose `flags & mask` is `wanted`, at one instant, and with water as it is at rest.
Hit trace_sources(vec3 from, vec3 to, float time_left, uint mask, uint wanted, bool any_hit) {
    return nearest_hit(traverse_scene(from, to, vec2(time_left), 0.0, mask, wanted), any_hit);
}

// Traces pass through sources that have any of these flags.
uint ignored_sources = 0;

// As `trace`, but leaving out the sources that `trace_deforming` takes.
Hit trace_rigid(vec3 from, vec3 to, vec2 time_left, bool any_hit) {
    uint ignored = ignored_sources | (time_left.x > 0.0 ? SOURCE_DEFORMED : 0);
    float rotation_margin = time_left.x == time_left.y ? 0.0 : scene.rotation_margin * distance(from, to);
    // Against water, each end of the segment is lowered by the wave height at its place and time.
    vec2 rises = vec2(dot(wave_rise(from.xz), vec2(1.0 - time_left.x, time_left.x)), dot(wave_rise(to.xz), vec2(1.0 - time_left.y, time_left.y)));
    bool skips_water = min(from.y - rises.x, to.y - rises.y) > scene.water_top + rotation_margin;
    for (;; skips_water = true) {
        Traversal traversal = traverse_scene(from, to, time_left, rotation_margin, ignored | (skips_water ? SOURCE_WATER : 0), 0);
        if (!skips_water) traversal.rises = rises;
        Hit hit = nearest_hit(traversal, any_hit);
        if (!is_water(hit.source)) return hit;
        float rise = wave_rise(hit.position.xz).x;
        // Where the water is kept out, the segment goes on to whatever else it meets.
        if (is_kept_dry(hit.position, rise)) continue;
        hit.position.y += rise;
        if (has_waves() && !any_hit) hit.normal = wave_normal(hit.normal, hit.position.xz);
        return hit;
    }
}

// The first surface on the segment, or with `any_hit` whichever is found first. `time_left` is the fraction of the step
// still to come at each end, which places moving sources and waves in time.
Hit trace(vec3 from, vec3 to, vec2 time_left, bool any_hit) {
    Contact contact = trace_deforming(from, to, time_left);
    Hit hit = trace_rigid(from, to, time_left, any_hit);
    if (contact.source == NO_SOURCE || hit.along < contact.along) return hit;
    return follow_contact(contact, from, to, time_left);
}

// Whether a moving source may touch a segment that lies within the box.
bool near_motion(vec3 low, vec3 high) {
    float rotation_margin = scene.rotation_margin * distance(low, high);
    low -= rotation_margin;
    high += rotation_margin;
    if (low.y > scene.motion_top || high.y < scene.motion_bottom) return false;
    vec4 cells = (vec4(low.xz, high.xz) - scene.motion_corner.xyxy) * scene.motion_cells_per_metre.xyxy;
    uvec4 range = uvec4(clamp(cells, 0.0, MOTION_CELLS - 1.0));
    for (uint z = range.y; z <= range.w; z++) {
        for (uint x = range.x; x <= range.z; x++) {
            uint cell = z * MOTION_CELLS + x;
            if ((scene.motion[cell / 128][cell / 32 % 4] >> (cell % 32) & 1) != 0) return true;
        }
    }
    return false;
}

#endif
