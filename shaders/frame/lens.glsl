// A camera in one canonical form, whatever the host's conventions for axes, projection and depth.
#ifndef FRAME_LENS
#define FRAME_LENS
#include "frame/geometry.glsl"

/// View space is in metres, and its z is the distance ahead of the camera.
struct Lens {
    vec4 view_from_scene[3]; // orthonormal
    vec4 distance_from_depth; // (x depth + y) / (z depth + w)
    vec2 focal; // pixels for each unit of xy / w; negative along a flipped axis
    vec2 centre; // the pixel of the view axis
    vec2 size; // pixels
    float perspective; // 1, or 0 for an orthographic view
    float near;
};

// The distance that stands for the sky.
const float FAR_AWAY = 1e9;

float lens_w(Lens lens, float distance) {
    return mix(1.0, distance, lens.perspective);
}

vec2 pixel_of(Lens lens, vec3 view) {
    return lens.centre + lens.focal * view.xy / lens_w(lens, view.z);
}

vec3 scene_vector(Lens lens, vec3 view) {
    return mat3(lens.view_from_scene[0].xyz, lens.view_from_scene[1].xyz, lens.view_from_scene[2].xyz) * view;
}

// Unprojects `pixel` to the point in scene space whose view depth is `distance`.
vec3 point_at(Lens lens, vec2 pixel, float distance) {
    vec3 view = vec3((pixel - lens.centre) / lens.focal * lens_w(lens, distance), distance);
    return scene_vector(lens, view - map_point(lens.view_from_scene, vec3(0.0)));
}

// The direction, in the scene, in which the camera sees the view-space point `view`.
vec3 line_of_sight(Lens lens, vec3 view) {
    return scene_vector(lens, normalize(mix(vec3(0.0, 0.0, 1.0), view, lens.perspective)));
}

float distance_from_depth(Lens lens, float depth) {
    vec4 c = lens.distance_from_depth;
    float above = c.x * depth + c.y, below = c.z * depth + c.w;
    // An infinite far plane puts the sky at a divisor of zero, or just past it.
    bool sky = abs(below) * FAR_AWAY <= abs(above) || (lens.perspective > 0.0 && above * below < 0.0);
    return sky ? FAR_AWAY : above / below;
}

#endif
