#version 460
// Maps linear light to the display.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1, rgba8) writeonly uniform image2D display;
layout(push_constant) uniform Constants { float exposure; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec3 light = exposure * texelFetch(scene, pixel, 0).rgb;
    imageStore(display, pixel, vec4(sqrt(light / (1.0 + light)), 1.0));
}
