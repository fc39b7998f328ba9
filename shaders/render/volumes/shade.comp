#version 460
// Renders each volume's shadow map from the sun. A texel holds the optical depth, then the positions at which smoke
// starts and ends along the ray, each premultiplied by that depth.
#include "include/sky.glsl"
#include "render/volumes/batch.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) writeonly uniform image2DArray shade;

const uint STEPS = 48;

void main() {
    uint index = gl_GlobalInvocationID.z;
    vec4 ball = pluvia_air.casters[index];
    vec2 across = 2.0 * (vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(shade).xy) - 1.0, ends = vec2(PLUVIA_FAR, 0.0);
    vec3 origin = ball.xyz + ball.w * (across.x * pluvia_air.sun_axes[0].xyz + across.y * pluvia_air.sun_axes[1].xyz);
    vec2 span = intersect_instance(index, origin, pluvia_air.sun_direction);
    float depth = 0.0, length = (span.y - span.x) / STEPS;
    for (uint step = 0; step < STEPS && length > 0.0; step++) {
        float metres = span.x + (step + 0.5) * length;
        float added = length * voxel_at(batch.instances[index].window, map_point(batch.instances[index].cell_from_scene, origin + metres * pluvia_air.sun_direction)).a;
        if (added > 0.0) ends = vec2(min(ends.x, metres - 0.5 * length), metres + 0.5 * length);
        depth += added;
    }
    depth = min(depth * batch.instances[index].extinction * batch.instances[index].shadow, 20.0);
    imageStore(shade, ivec3(gl_GlobalInvocationID), depth > 0.0 ? depth * vec4(1.0, ends / ball.w, 0.0) : vec4(0.0));
}
