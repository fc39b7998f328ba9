#version 460
// Ray marches the clouds for one texel in each 2 x 2 block of their image. The four take turns, and `resolve.comp`
// combines them.
#include "render/clouds/march.glsl"
#include "render/open_air/air_start.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) writeonly uniform image2D light;
layout(binding = 1, rgba16f) writeonly uniform image2D knots;
layout(push_constant) uniform Constants {
    vec2 offset; // of the rays from their texels' corners
    uint frame;
    uint steps;
};

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(light);
    if (any(greaterThanEqual(texel, size))) return;
    PluviaRay ray = pluvia_ray_at((vec2(texel) + offset) / vec2(size));
    vec4 distances;
    imageStore(light, texel, march_clouds(ray.origin, ray.direction, metres_to_open_air(ray), steps, dither(texel, frame), true, distances));
    imageStore(knots, texel, min(distances, 65000.0));
}
