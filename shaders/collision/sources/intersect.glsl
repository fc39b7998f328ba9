// The test of a segment against one triangle, which is two-sided and has a thin skin.
#ifndef COLLISION_SOURCES_INTERSECT
#define COLLISION_SOURCES_INTERSECT
#include "collision/sources/bvh.glsl"

/// A triangle's skin: it is this many metres thicker and wider than drawn, so that rounding opens no seam in a mesh.
const float SKIN = 0.0005;
/// The skin grows by this fraction of a triangle's distance from the origin, as rounding does.
const float ROUNDING = 0.000001;

struct Hit {
    float along; // the fraction of the segment before the hit
    vec3 position; // on the surface as it stands at the end of the step
    vec3 normal; // facing the side of the triangle that `position` is on
    uint source;
};

// Narrows the range of a segment to the inner side of an edge that is moved `rim` metres out. `start` is relative to it.
void clip_to_edge(inout vec2 range, vec3 start, vec3 span, vec3 inward, float rim) {
    float per_inward = reciprocal(vec3(dot(span, inward))).x, at_edge = -(dot(inward, start) + rim * length(inward)) * per_inward;
    range = per_inward > 0.0 ? vec2(max(range.x, at_edge), range.y) : vec2(range.x, min(range.y, at_edge));
}

// Clips the segment against the triangle's skin, a thin prism. Unlike a test of the point where a ray meets a plane,
// this loses nothing at grazing angles. `skin` is in metres.
bool intersect_triangle(vec3 origin, vec3 span, vec3 a, vec3 b, vec3 c, float skin, inout Hit hit) {
    vec3 normal = cross(b - a, c - a);
    float squared = dot(normal, normal);
    if (squared < 1e-30) return false;
    normal *= inversesqrt(squared);

    vec3 reach = max(abs(a), max(abs(b), abs(c)));
    float thickness = skin + ROUNDING * dot(abs(normal), reach);
    float height = dot(normal, origin - a), per_height = reciprocal(vec3(dot(normal, span))).x;
    float middle = -height * per_height, within = thickness * abs(per_height);
    vec2 range = vec2(max(middle - within, 0.0), min(middle + within, hit.along));
    if (range.x > range.y) return false;

    float rim = skin + ROUNDING * largest(reach);
    // The grown edges of a sliver meet far beyond its tip, so clip to its bounding box too.
    vec3 low = (min(a, min(b, c)) - 2.0 * rim - origin) * reciprocal(span), high = (max(a, max(b, c)) + 2.0 * rim - origin) * reciprocal(span);
    range = vec2(max(range.x, largest(min(low, high))), min(range.y, smallest(max(low, high))));
    if (range.x > range.y) return false;
    clip_to_edge(range, origin - a, span, cross(normal, b - a), rim);
    clip_to_edge(range, origin - b, span, cross(normal, c - b), rim);
    clip_to_edge(range, origin - c, span, cross(normal, a - c), rim);
    if (range.x > range.y) return false;

    hit.along = range.x;
    hit.position = origin + range.x * span;
    // A segment that enters by the rim may have started on the triangle's other side, over a roof that joins it there.
    if (range.x > middle - within) height += range.x * dot(normal, span);
    hit.normal = height < 0.0 ? -normal : normal;
    return true;
}

#endif
