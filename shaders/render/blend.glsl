// Putting something in front of what the canvas holds.
#ifndef RENDER_BLEND
#define RENDER_BLEND

// The greatest half float, less room for rounding.
const float BRIGHTEST = 65000.0;

// In a layer, alpha is the share of the host's picture that still shows. Otherwise it is the host's, and stays.
vec4 covered(vec4 behind, vec3 light, vec3 transmittance, bool layered) {
    float showing = layered ? dot(transmittance, vec3(1.0 / 3.0)) : 1.0;
    return vec4(min(light + behind.rgb * transmittance, BRIGHTEST), behind.a * showing);
}

#endif
