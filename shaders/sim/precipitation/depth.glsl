// Collision with an earlier frame's depth buffer, for visible geometry that is no source.
#ifndef SIM_PRECIPITATION_DEPTH
#define SIM_PRECIPITATION_DEPTH
#include "sim/precipitation/weather.glsl"

layout(binding = 41) uniform sampler2D old_distances;

// The depth texel that the step hits, or -1. Its surface counts as a shell from `reach.x` metres in front to `reach.y`
// behind.
ivec2 depth_contact(vec3 from, vec3 to, vec2 reach) {
    if (!is_set(DEPTH_COLLISION)) return ivec2(-1);
    vec3 view = map_point(weather.old_lens.view_from_scene, to);
    if (view.z <= weather.old_lens.near) return ivec2(-1);
    vec2 pixel = pixel_of(weather.old_lens, view);
    // Reconstructing the normal needs a neighbour on every side.
    if (any(lessThan(pixel, vec2(1.0))) || any(greaterThanEqual(pixel, weather.old_lens.size - 1.0))) return ivec2(-1);
    float behind = view.z - texelFetch(old_distances, ivec2(pixel), 0).x;
    return behind > -reach.x && behind < reach.y + distance(from, to) ? ivec2(pixel) : ivec2(-1);
}

vec3 depth_point(ivec2 texel) {
    return point_at(weather.old_lens, vec2(texel) + 0.5, texelFetch(old_distances, texel, 0).x);
}

vec3 depth_sight(vec3 point) {
    return line_of_sight(weather.old_lens, map_point(weather.old_lens.view_from_scene, point));
}

// Reconstructs a normal that faces the camera. Each tangent uses the nearer neighbour, which is likelier to be on the
// same surface.
vec3 depth_normal(ivec2 texel) {
    vec3 centre = depth_point(texel), tangents[2];
    for (int axis = 0; axis < 2; axis++) {
        ivec2 side = ivec2(1 - axis, axis);
        vec3 ahead = depth_point(texel + side) - centre, back = centre - depth_point(texel - side);
        tangents[axis] = normalize(dot(ahead, ahead) < dot(back, back) ? ahead : back);
    }
    vec3 normal = direction_or(cross(tangents[0], tangents[1]), UP);
    return faceforward(normal, depth_sight(centre), normal);
}

#endif
