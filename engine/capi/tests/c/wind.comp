// A minimal shader for cloth or foliage: it reads the wind high above the floor.
#version 450
#extension GL_GOOGLE_include_directive : require
#define PLUVIA_WIND_SET 0
#define PLUVIA_WIND_BINDING 0
#include "include/wind.glsl"

layout(binding = 3) writeonly buffer Answer { vec4 answer; };

void main() {
    answer = vec4(pluvia_world_wind(vec3(4, 40, 0)), float(pluvia_wind.version == PLUVIA_WIND_VERSION));
}
