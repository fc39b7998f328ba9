// Converts the host's depth to the form that the passes read, by undoing any oblique near plane.
#ifndef RENDER_TARGET_DEPTH
#define RENDER_TARGET_DEPTH

/// A projective map of a pixel's centre and its depth.
struct DepthMap {
    vec4 dividend;
    vec4 divisor;
    uint is_oblique; // if set, the result is reversed depth, with the sky at zero
};

float standard_depth(DepthMap map, ivec2 pixel, float depth) {
    if (map.is_oblique == 0) return depth;
    vec4 point = vec4(vec2(pixel) + 0.5, depth, 1.0);
    return depth > 0.0 && depth < 1.0 ? clamp(dot(map.dividend, point) / dot(map.divisor, point), 0.0, 1.0) : 0.0;
}

#endif
