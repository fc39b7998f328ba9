#version 460
// Writes the canvas as a premultiplied layer, whatever its format.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D canvas;
layout(binding = 1) writeonly uniform image2D host;
layout(push_constant) uniform Constants { uvec2 corner; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, textureSize(canvas, 0)))) return;
    vec4 drawn = texelFetch(canvas, pixel, 0);
    imageStore(host, ivec2(corner) + pixel, vec4(drawn.rgb, 1.0 - drawn.a));
}
