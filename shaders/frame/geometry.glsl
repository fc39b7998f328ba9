// Affine transforms, box tests and orthonormal bases.
#ifndef FRAME_GEOMETRY
#define FRAME_GEOMETRY

const float TAU = 6.28318531;
const vec3 UP = vec3(0.0, 1.0, 0.0);

// Affine maps are stored as their three rows.
vec3 map_point(vec4 rows[3], vec3 point) {
    return vec4(point, 1.0) * mat3x4(rows[0], rows[1], rows[2]);
}

vec3 map_vector(vec4 rows[3], vec3 vector) {
    return vector * mat3(rows[0].xyz, rows[1].xyz, rows[2].xyz);
}

float largest(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

float smallest(vec3 v) {
    return min(v.x, min(v.y, v.z));
}

bool boxes_overlap(vec3 low, vec3 high, vec3 other_low, vec3 other_high) {
    return all(lessThanEqual(low, other_high)) && all(lessThanEqual(other_low, high));
}

vec3 direction_or(vec3 vector, vec3 fallback) {
    float squared = dot(vector, vector);
    return squared > 1e-20 ? vector * inversesqrt(squared) : fallback;
}

// Two tangents and the unit vector `n`. Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
mat3 frame_around(vec3 n) {
    float side = n.z < 0.0 ? -1.0 : 1.0;
    float a = -1.0 / (side + n.z), b = n.x * n.y * a;
    return mat3(vec3(1.0 + side * n.x * n.x * a, side * b, -side * n.x), vec3(b, side + n.y * n.y * a, -n.y), n);
}

#endif
