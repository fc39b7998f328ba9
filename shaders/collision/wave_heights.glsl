// Samples the wave height map: how far the water stands above its triangles, which are its surface at rest.
#ifndef COLLISION_WAVE_HEIGHTS
#define COLLISION_WAVE_HEIGHTS

/// Where the map of the waves is.
struct WaveWindow {
    vec2 corner;
    float per_metre; // texture coordinates per metre; zero if there are no waves
    float texel;     // metres
};

layout(binding = 47) readonly buffer WaveBlock { WaveWindow wave_window; };
layout(binding = 48) uniform sampler2D wave_map;

bool has_waves() {
    return wave_window.per_metre > 0.0;
}

// The wave height in metres: x at the end of the step, and y at its start. It fades to zero at the map's edges.
vec2 wave_rise(vec2 point) {
    return has_waves() ? textureLod(wave_map, (point - wave_window.corner) * wave_window.per_metre, 0.0).xy : vec2(0.0);
}

// Tilts the normal of the water at rest by the waves' slope.
vec3 wave_normal(vec3 normal, vec2 point) {
    vec2 side = vec2(0.5 * wave_window.texel, 0.0);
    vec2 rises = vec2(wave_rise(point + side).x - wave_rise(point - side).x, wave_rise(point + side.yx).x - wave_rise(point - side.yx).x);
    return normalize(normal - normal.y * vec3(rises.x, 0.0, rises.y) / wave_window.texel);
}

#endif
