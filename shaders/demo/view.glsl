// The camera. "Eye" space has the world's axes and its origin at the camera, so no position on the GPU is ever large.
#ifndef DEMO_VIEW
#define DEMO_VIEW

/// Metres to the near plane. Depth is this over the distance ahead: one there, and zero at infinity.
const float NEAR = 0.05;
/// Metres after which patterns anchored to the world repeat.
const float ANCHOR_PERIOD = 512.0;

/// One frame's camera.
struct View {
    mat4 previous_clip_from_previous_eye; // without jitter
    vec3 right;                           // as long as half the image is wide, one metre ahead
    float time;                           // seconds, wrapping
    vec3 down;                            // likewise for its height
    uint frame;                           // since the last cut
    vec3 forward;
    vec3 anchor;                          // the camera's world position, modulo ANCHOR_PERIOD
    vec3 travel;                          // of the camera, since the frame before
    vec2 size;                            // pixels
    vec2 jitter;                          // pixels by which the scene is shifted
};

layout(binding = 20) uniform ViewBlock { View view; };

bool on_screen(ivec2 pixel) {
    return all(lessThan(uvec2(pixel), uvec2(view.size)));
}

ivec2 clamp_to_screen(ivec2 pixel) {
    return clamp(pixel, ivec2(0), ivec2(view.size) - 1);
}

// The ray through a point of the image, in pixels. It reaches one metre ahead.
vec3 ray_through(vec2 point) {
    vec2 across = 2.0 * (point - view.jitter) / view.size - 1.0;
    return view.forward + across.x * view.right + across.y * view.down;
}

vec3 position_at(ivec2 pixel, float depth) {
    return ray_through(vec2(pixel) + 0.5) * (NEAR / depth);
}

// The point of the image and the depth at which a position is seen.
vec3 project(vec3 position) {
    float ahead = dot(position, view.forward);
    vec2 across = vec2(dot(position, view.right), dot(position, view.down))
        / (ahead * vec2(dot(view.right, view.right), dot(view.down, view.down)));
    return vec3((0.5 * across + 0.5) * view.size + view.jitter, NEAR / ahead);
}

// Metres that a pixel covers, one metre ahead.
float pixel_spread() {
    return 2.0 * length(view.down) / view.size.y;
}

// Two numbers in [0, 1) that are evenly spread over any few neighbouring pixels, and over a pixel's frames: Jimenez's
// interleaved gradient noise and Roberts's R2 sequence.
vec2 dither(ivec2 pixel) {
    float gradient = fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715))));
    float lattice = fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403)));
    return fract(vec2(gradient, lattice) + float(view.frame % 64u) * vec2(0.618034, 0.4142136));
}

#endif
