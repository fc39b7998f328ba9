// Small functions that many of the demo's shaders share.
#ifndef DEMO_MATHS
#define DEMO_MATHS

const float PI = 3.14159265;
const float GOLDEN_ANGLE = 2.39996323;

float saturate(float x) {
    return clamp(x, 0.0, 1.0);
}

float square(float x) {
    return x * x;
}

float luminance(vec3 colour) {
    return dot(colour, vec3(0.2126, 0.7152, 0.0722));
}

vec2 on_circle(float angle) {
    return vec2(cos(angle), sin(angle));
}

vec3 normalise_or(vec3 vector, vec3 fallback) {
    float squared = dot(vector, vector);
    return squared > 1e-30 ? vector * inversesqrt(squared) : fallback;
}

// A frame whose third axis is `normal` (Duff et al., "Building an Orthonormal Basis, Revisited", 2017).
mat3 frame_around(vec3 normal) {
    float side = normal.z >= 0.0 ? 1.0 : -1.0;
    float a = -1.0 / (side + normal.z);
    float b = normal.x * normal.y * a;
    vec3 tangent = vec3(1.0 + side * square(normal.x) * a, side * b, -side * normal.x);
    return mat3(tangent, vec3(b, side + square(normal.y) * a, -normal.y), normal);
}

// Four unrelated numbers in [0, 1] for a cell of a grid.
vec4 hash(ivec2 cell) {
    uint bits = uint(cell.x) * 0x9e3779b1u ^ uint(cell.y) * 0x85ebca77u;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13)) * 0x297a2d39u;
    return unpackUnorm4x8(bits ^ (bits >> 16));
}

// Anti-aliasing blends and keeps tone-mapped colours, or one bright sample would outweigh all the others.
vec3 tone(vec3 radiance) {
    return radiance / (1.0 + max(radiance.r, max(radiance.g, radiance.b)));
}

vec3 untone(vec3 toned) {
    return toned / max(1.0 - max(toned.r, max(toned.g, toned.b)), 2e-3);
}

#endif
