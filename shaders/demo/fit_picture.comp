#version 460
// Scales the picture into its part of the screen, under the user interface.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1, rgba8) writeonly uniform image2D screen;
layout(push_constant) uniform Constants { vec4 area; }; // its corner and its size, in pixels

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(screen)))) {
        vec2 place = (vec2(pixel) + 0.5 - area.xy) / area.zw;
        imageStore(screen, pixel, place == clamp(place, 0.0, 1.0) ? textureLod(picture, place, 0.0) : vec4(0.0, 0.0, 0.0, 1.0));
    }
}
