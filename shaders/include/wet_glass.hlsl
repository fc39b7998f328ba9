// Written by `cargo shaders` from include/wet_glass.glsl.
//
#ifndef PLUVIA_WET_GLASS
#define PLUVIA_WET_GLASS
#include "include/prelude.hlsl"
#include "include/wet.hlsl"
#endif
