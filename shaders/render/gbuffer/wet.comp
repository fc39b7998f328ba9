#version 460
// Makes a deferred host's G-buffer wet, while there is no snow or ice.
#define PLUVIA_NO_SNOW
#include "render/gbuffer/wet_pixels.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    wet_gbuffer();
}
