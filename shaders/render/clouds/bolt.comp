#version 460
// Draws a lightning bolt, attenuated by the rain and cloud in front of it.
#include "include/air.glsl"
#include "render/blend.glsl"

/// A straight segment of the bolt, in screen space.
struct BoltSegment {
    vec4 ends; // pixels
    float ahead; // view depth, in metres
    float strength;
};

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Segments { BoltSegment segments[]; };
layout(binding = 1) uniform sampler2D depth;
layout(binding = 2, rgba16f) uniform image2D colour;
layout(push_constant) uniform Constants {
    ivec2 corner;
    uint count;
};

// The channel's radiance, as a multiple of the light that it gives the sky.
const float CHANNEL = 120.0;

void main() {
    ivec2 pixel = corner + ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(colour)))) return;
    float glow = 0.0, ahead = 0.0, width = max(pluvia_air.size.y / 1400.0, 0.6);
    for (uint index = 0; index < count; index++) {
        BoltSegment segment = segments[index];
        vec2 along = segment.ends.zw - segment.ends.xy, from = vec2(pixel) + 0.5 - segment.ends.xy;
        float miss = distance(from, along * clamp(dot(from, along) / (dot(along, along) + 1e-6), 0.0, 1.0)) / width;
        float here = segment.strength * (exp(-miss * miss) + 0.02 * exp(-0.2 * miss) * max(1.0 - miss / 32.0, 0.0));
        ahead = here > glow ? segment.ahead : ahead;
        glow = max(glow, here);
    }
    PluviaRay ray = pluvia_ray(pixel);
    if (glow < 1e-5 || ahead * ray.stretch > min(pluvia_metres(ray, texelFetch(depth, pixel, 0).x), pluvia_water_distance(ray))) return;
    // Rain mostly scatters forwards, so a line this bright stays visible through far more of it than its surroundings
    // do.
    float bulk, cloud = pluvia_clouds_within(ray, ahead * ray.stretch, bulk).a;
    float through = (1.0 - cloud) * exp(-0.3 * pluvia_fog_within(ray, ahead * ray.stretch).a);
    vec3 light = pluvia_skylight.cube[2].ggg * PLUVIA_FLASH_TINT * (CHANNEL * glow * through * pluvia_air.flash.w / (1.0 + pluvia_air.flash.w));
    imageStore(colour, pixel, composite_over(imageLoad(colour, pixel), light, vec3(1.0), false));
}
