// wet.glsl for HLSL, with the same functions and structs.
//
//     #define PLUVIA_WET_SET 2
//     #define PLUVIA_WET_BINDING 0 // and the two after it
//     #include "include/wet.hlsl"
//
// The last binding is a combined image sampler, as in GLSL.
#ifndef PLUVIA_HLSL
#define PLUVIA_HLSL

float2 pluvia_unpack_halves(uint bits) {
    return float2(f16tof32(bits & 0xffffu), f16tof32(bits >> 16));
}

#define vec2 float2
#define vec3 float3
#define vec4 float4
#define ivec2 int2
#define uvec2 uint2
#define uvec4 uint4
#define const static const
#define atan atan2
#define findLSB firstbitlow
#define fract frac
#define mix lerp
#define uintBitsToFloat asfloat
#define unpackHalf2x16 pluvia_unpack_halves

#include "include/wet.glsl"

#undef vec2
#undef vec3
#undef vec4
#undef ivec2
#undef uvec2
#undef uvec4
#undef const
#undef atan
#undef findLSB
#undef fract
#undef mix
#undef uintBitsToFloat
#undef unpackHalf2x16

#endif
