#version 460
// Refracts the finished picture through the beads on the lens, at half resolution, since they are out of focus.
#include "include/wet_glass.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D colour;
layout(binding = 1, rgba16f) writeonly uniform image2D refracted; // premultiplied by its coverage
layout(binding = 2) readonly buffer Water { vec2 lens_water[]; }; // see `sim/surface/wet_lens.comp`
layout(push_constant) uniform Constants {
    vec2 downwards; // the direction of gravity in the picture
};

// The metres of glass that the picture's height spans.
const float LENS_HEIGHT = 0.045;
// The width of the blur, as a share of that.
const float DEFOCUS = 0.012;
// How far a slope of one shifts the picture, as a share of its size.
const float BENDING = 0.09;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(refracted);
    if (any(greaterThanEqual(texel, size))) return;
    float amount = 0.5 * lens_water[0].x / (1.0 + lens_water[0].x);
    vec2 place = (vec2(texel) + 0.5) / vec2(size), at = (vec2(texel) + 0.5) * (LENS_HEIGHT / size.y);
    vec3 field = amount < 0.01 ? vec3(0.0) : pluvia_bead_field(at, downwards, amount, 2.0 * amount * lens_water[0].y, PLUVIA_NEVER, DEFOCUS * LENS_HEIGHT);
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 8 && field.z > 0.0; tap++) {
        vec2 spread = DEFOCUS * sqrt((tap + 0.5) / 8.0) * vec2(cos(2.4 * tap), sin(2.4 * tap));
        sum += texelFetch(colour, ivec2(clamp(place + BENDING * field.xy + spread, 0.0, 0.9999) * textureSize(colour, 0)), 0).rgb / 8.0;
    }
    imageStore(refracted, texel, vec4(sum * (1.0 - 0.25 * dot(field.xy, field.xy)), 1.0) * field.z);
}
