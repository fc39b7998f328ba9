#version 460
// Blends the beads on the lens over the picture.

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D refracted;
layout(binding = 1, rgba16f) uniform image2D colour;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(colour);
    if (any(greaterThanEqual(pixel, size))) return;
    vec4 beads = textureLod(refracted, (vec2(pixel) + 0.5) / vec2(size), 0.0);
    if (beads.a == 0.0) return;
    vec4 behind = imageLoad(colour, pixel);
    imageStore(colour, pixel, vec4(beads.rgb + (1.0 - beads.a) * behind.rgb, behind.a));
}
