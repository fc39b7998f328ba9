#ifndef PLUVIA_WET_GLASS
#define PLUVIA_WET_GLASS
#include "include/wet.glsl"
#endif
