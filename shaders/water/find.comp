#version 460
// Finds where each pixel's ray meets the water, and on which side of it the ray starts.
//
// A ray is traced against the water sources' triangles, which gives the plane of the water at rest, and is then marched
// through the waves on that plane. An eye among the waves, or under them, starts from the plane that is nearest to it.
#include "common/geometry.glsl"
#include "include/air.glsl"
#include "water/swell.glsl"

/// A node of a tree in depth-first order. A leaf names a body, or some triangles.
struct WaterNode {
    vec3 low;
    uint skip;
    vec3 high;
    uint first; // plus one; zero for an inner node
    uint count;
};

/// A water source.
struct Body {
    vec4 mesh_from_scene[3];
    uint first_node;
    uint end_node;
};

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Bodies { Body bodies[]; };
layout(binding = 1) readonly buffer BodyNodes { WaterNode body_nodes[]; };
layout(binding = 2) readonly buffer MeshNodes { WaterNode mesh_nodes[]; };
layout(binding = 3) readonly buffer Corners { vec4 corners[]; };
layout(binding = 4) uniform sampler2D depth;
layout(binding = 5, r32f) writeonly uniform image2D distances;
layout(push_constant) uniform Constants {
    vec4 near_plane; // the height over the water near the eye is its dot product with a point; zero if there is none
    uint node_count;
    float port; // metres from the eye at which the waterline crosses the picture
};

// Steeper faces are the sides of a body of water, not its surface.
const float LEAST_LEVEL = 0.3;
// Rays among the waves look for a crest within this many of the longest wavelengths.
const float WAVES_SEEN = 30.0;
const int MOST_STEPS = 96;

bool meets(WaterNode node, vec3 origin, vec3 inverse, float reach) {
    vec3 a = (node.low - origin) * inverse, b = (node.high - origin) * inverse;
    return max(largest(min(a, b)), 0.0) <= min(smallest(max(a, b)), reach) * 1.00001;
}

vec3 reciprocal(vec3 direction) {
    return 1.0 / mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
}

// The plane of the first water within `reach`, or zero.
vec4 trace(vec3 from, vec3 towards, float reach) {
    const float OVERLAP = 1e-5;
    vec4 plane = vec4(0.0);
    vec3 inverse = reciprocal(towards);
    for (uint outer = 0; outer < node_count;) {
        WaterNode top = body_nodes[outer];
        bool met = meets(top, from, inverse, reach);
        outer = met ? outer + 1 : top.skip;
        if (!met || top.first == 0) continue;
        Body body = bodies[top.first - 1];
        vec3 origin = map_point(body.mesh_from_scene, from), direction = map_vector(body.mesh_from_scene, towards), within = reciprocal(direction);
        for (uint inner = body.first_node; inner < body.end_node;) {
            WaterNode node = mesh_nodes[inner];
            met = meets(node, origin, within, reach);
            inner = met ? inner + 1 : node.skip;
            for (uint index = 0; met && index < node.count; index++) {
                uint first = 3 * (node.first - 1 + index);
                vec3 corner = corners[first].xyz, ab = corners[first + 1].xyz - corner, ac = corners[first + 2].xyz - corner;
                vec3 normal = cross(ab, ac), turn = cross(corner - origin, direction);
                vec3 hit = vec3(dot(normal, corner - origin), dot(ac, turn), -dot(ab, turn)) / dot(normal, direction);
                if (!(hit.x > 0.0 && hit.x < reach && min(hit.y, hit.z) > -OVERLAP && hit.y + hit.z < 1.0 + OVERLAP)) continue;
                normal = normalize(mat3(body.mesh_from_scene[0].xyz, body.mesh_from_scene[1].xyz, body.mesh_from_scene[2].xyz) * normal);
                if (abs(normal.y) < LEAST_LEVEL) continue;
                reach = hit.x;
                plane = vec4(normal, -dot(normal, from + reach * towards)) / normal.y;
            }
        }
    }
    return plane;
}

bool is_over_water(vec3 point) {
    float room = 2.0 * swell.highest + 0.5;
    return trace(point + UP * room, -UP, 2.0 * room).y != 0.0;
}

float over_waves(vec4 plane, vec3 point) {
    return dot(plane, vec4(point, 1.0)) - swell_height(swell_maps, point.xz);
}

// Metres to the waves on a plane, from `side`, which is 1 above them and -1 below.
float march(vec4 plane, PluviaRay ray, float side, float nearest, float farthest) {
    float height = side * dot(plane, vec4(ray.origin, 1.0)), sinking = -side * dot(plane.xyz, ray.direction);
    float calm = sinking * height > 0.0 && sinking > 0.0 ? height / sinking : PLUVIA_FAR;
    float start = max((height - swell.highest) / max(sinking, 1e-9), nearest);
    float end = min(abs(sinking) > 1e-6 ? (height + sign(sinking) * swell.highest) / sinking : PLUVIA_FAR, start + WAVES_SEEN * swell.wavelength);
    // Waves that are under a pixel high are not worth finding.
    float pixels = swell.highest * abs(pluvia_air.projection.y * pluvia_air.size.y) / mix(1.0, start, pluvia_air.perspective);
    if (pixels < 2.0 || start >= farthest || end <= start) return calm;

    // No slope of the waves can close a gap faster than this, so a step that long misses no crest.
    float closing = max(sinking, 0.0) + 1.5 * sqrt(swell.bands[0].w + swell.bands[1].w) * length(ray.direction.xz) + 1e-6;
    vec2 clear = vec2(start, max(side * over_waves(plane, ray.origin + start * ray.direction), 0.0)), blocked = clear;
    for (int step = 0; step < MOST_STEPS && blocked.y >= 0.0 && blocked.x < min(end, farthest); step++) {
        clear = blocked;
        float least = max(min(0.02 * swell.wavelength, 0.2 * (end - start)), 0.04 * (clear.x - start));
        blocked.x += max(clear.y / closing, least);
        blocked.y = side * over_waves(plane, ray.origin + blocked.x * ray.direction);
    }
    if (blocked.y >= 0.0) return blocked.x < farthest ? max(calm, blocked.x) : PLUVIA_FAR;
    for (int refinement = 0; refinement < 3; refinement++) {
        float middle = mix(clear.x, blocked.x, clamp(clear.y / (clear.y - blocked.y), 0.1, 0.9));
        vec2 there = vec2(middle, side * over_waves(plane, ray.origin + middle * ray.direction));
        if (there.y >= 0.0) clear = there; else blocked = there;
    }
    return mix(clear.x, blocked.x, clear.y / (clear.y - blocked.y));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(distances)))) return;
    PluviaRay ray = pluvia_ray(pixel);
    float opaque = pluvia_metres(ray, texelFetch(depth, pixel, 0).x), nearest = port * ray.stretch, side = 1.0, metres = PLUVIA_FAR;
    if (near_plane.y != 0.0) {
        side = over_waves(near_plane, ray.origin + nearest * ray.direction) < 0.0 ? -1.0 : 1.0;
        metres = march(near_plane, ray, side, nearest, opaque);
        if (metres < opaque && !is_over_water(ray.origin + metres * ray.direction)) metres = PLUVIA_FAR;
    }
    if (metres >= opaque && side > 0.0) {
        // A crest may stand in front of what hides the water at rest.
        vec4 plane = trace(ray.origin, ray.direction, opaque + swell.highest / max(abs(ray.direction.y), 0.02));
        bool is_other = plane.y != 0.0 && (near_plane.y == 0.0 || abs(plane.w - near_plane.w) > 0.01);
        if (is_other && dot(plane, vec4(ray.origin, 1.0)) > 0.0) metres = march(plane, ray, 1.0, 0.0, opaque);
    }
    imageStore(distances, pixel, vec4(side * (metres < opaque ? max(metres, 1e-4) : PLUVIA_FAR)));
}
