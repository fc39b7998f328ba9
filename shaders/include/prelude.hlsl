// The few GLSL built-ins that the HLSL includes need and HLSL lacks.
#ifndef PLUVIA_PRELUDE
#define PLUVIA_PRELUDE

float2 pluvia_unpack_halves(uint bits) {
    return float2(f16tof32(bits & 0xffffu), f16tof32(bits >> 16));
}

int2 pluvia_size(Texture2D<float4> image) {
    uint width, height;
    image.GetDimensions(width, height);
    return int2(width, height);
}

int3 pluvia_size(Texture2DArray<float4> image) {
    uint width, height, layers;
    image.GetDimensions(width, height, layers);
    return int3(width, height, layers);
}

int3 pluvia_size(Texture3D<float4> image) {
    uint width, height, depth;
    image.GetDimensions(width, height, depth);
    return int3(width, height, depth);
}

#endif
