#version 460
// Draws a source's signed distance field over its mesh, for the editor: its surface, a slice through it, or both. What
// the scene hides is drawn faintly.

#include "demo/maths.glsl"
#include "demo/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform sampler3D distances; // in voxels
layout(binding = 2, rgba8) uniform image2D display;
layout(push_constant) uniform Constants {
    mat4 grid_from_eye; // a unit of the grid is a voxel
    vec4 slice;         // a plane in the grid, or zero
    float surface_opacity;
};

float distance_at(vec3 point) { return textureLod(distances, point / vec3(textureSize(distances, 0)), 0.0).r; }

// Sphere-traces to half a voxel from the surface, which shows thin sheets, whose distance is never negative.
float march(vec3 origin, vec3 direction, vec2 span) {
    for (int n = 0; n < 256 && span.x < span.y; n++) {
        float clear = distance_at(origin + span.x * direction) - 0.5;
        if (clear < 0.03) {
            return span.x;
        }
        span.x += max(clear, 0.15);
    }
    return -1.0;
}

// Blue outside and orange inside, with a white line at the surface and a faint one at each voxel.
vec4 contours(float voxels) {
    float far = abs(voxels), ring = far < 4.2 && abs(far - round(far)) < 0.09 ? 1.3 : 1.0;
    vec3 side = voxels < 0.0 ? vec3(0.95, 0.52, 0.18) : vec3(0.24, 0.5, 0.85);
    return vec4(mix(side * ring * mix(0.4, 1.0, exp(-far / 5.0)), vec3(1.0), saturate(1.0 - far / 0.4)), voxels > 4.2 ? 0.4 : 0.85);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!on_screen(pixel)) {
        return;
    }
    vec3 origin = grid_from_eye[3].xyz, ahead = mat3(grid_from_eye) * ray_through(vec2(pixel) + 0.5 + view.jitter);
    vec3 direction = normalize(ahead), low = -origin / direction, high = (vec3(textureSize(distances, 0)) - origin) / direction;
    vec3 enters = min(low, high), leaves = max(low, high);
    vec2 span = vec2(max(max(enters.x, enters.y), max(enters.z, 0.0)), min(min(leaves.x, leaves.y), leaves.z));
    float scene = length(ahead) * NEAR / max(texelFetch(depth, pixel, 0).r, 1e-7);

    vec3 colour = imageLoad(display, pixel).rgb;
    float hit = surface_opacity > 0.0 ? march(origin, direction, span) : -1.0;
    if (hit >= 0.0) {
        vec3 point = origin + hit * direction, slope;
        for (int axis = 0; axis < 3; axis++) {
            slope[axis] = distance_at(point + mat3(0.25)[axis]) - distance_at(point - mat3(0.25)[axis]);
        }
        slope = normalise_or(slope, -direction);
        vec3 clay = vec3(0.45, 0.9, 0.75) * (0.35 + 0.2 * slope.y + 0.45 * abs(dot(slope, direction)));
        colour = mix(colour, clay, surface_opacity * (hit < scene + 1.0 ? 1.0 : 0.15));
    }
    float crossing = slice == vec4(0.0) ? -1.0 : -dot(slice, vec4(origin, 1.0)) / dot(slice.xyz, direction);
    if (crossing > span.x && crossing < span.y) {
        vec4 paint = contours(distance_at(origin + crossing * direction));
        colour = mix(colour, paint.rgb, paint.a * (crossing < scene ? 1.0 : 0.55));
    }
    imageStore(display, pixel, vec4(colour, 1.0));
}
