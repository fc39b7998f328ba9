// A minimal forward shader: it reads the wetness of the floor under the roof, and beside it.
#version 450
#extension GL_GOOGLE_include_directive : require
#define PLUVIA_WET_SET 0
#define PLUVIA_WET_BINDING 0
#include "include/wet.glsl"

layout(binding = 3) writeonly buffer Answers { vec4 answers[2]; };

void main() {
    for (int side = 0; side < 2; side++) {
        vec3 position = pluvia_scene_point(vec3(6 * side - 3, 0, 0));
        PluviaWater water = pluvia_water(position, vec3(0, 1, 0), 0.5, 1.0, 0.01);
        answers[side] = vec4(water.exposure, water.soak, water.film, float(pluvia_wet.version == PLUVIA_WET_VERSION));
    }
}
