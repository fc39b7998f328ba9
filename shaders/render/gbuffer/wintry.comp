#version 460
// Makes a deferred host's G-buffer wet, snowy and icy.
#include "render/gbuffer/wet_pixels.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    wet_gbuffer();
}
