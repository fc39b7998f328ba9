#version 460
// Composites a debug view over the image. Parts that the scene occludes are drawn faintly.
#include "frame/lens.glsl"
#include "render/blend.glsl"
#include "render/lighting/daylight.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform usampler2D overlay;
layout(binding = 1) uniform sampler2D depth;
layout(binding = 2, rgba16f) uniform image2D colour;
layout(binding = 3) readonly buffer DaylightBlock { Daylight daylight; };

layout(push_constant) uniform Constants {
    Lens lens;
    uint layered;
};

const float HIDDEN = 0.2;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(colour)))) return;
    uvec2 drawn = texelFetch(overlay, pixel * textureSize(overlay, 0) / imageSize(colour), 0).xy;
    vec4 tint = unpackUnorm4x8(drawn.x);
    if (uintBitsToFloat(drawn.y) > distance_from_depth(lens, texelFetch(depth, pixel, 0).x)) tint.a *= HIDDEN;
    imageStore(colour, pixel, composite_over(imageLoad(colour, pixel), tint.rgb * tint.a * daylight.unit, vec3(1.0 - tint.a), layered != 0));
}
