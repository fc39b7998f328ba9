// Compositing onto the canvas, which is the image that Pluvia's passes draw on.
#ifndef RENDER_BLEND
#define RENDER_BLEND

// The greatest half float, less room for rounding.
const float MAX_HALF = 65000.0;

// Attenuates `behind` by `transmittance` and adds `light`. If the output is a separate layer, alpha accumulates the
// transmittance to the host's image. Otherwise alpha is the host's, and is kept.
vec4 composite_over(vec4 behind, vec3 light, vec3 transmittance, bool layered) {
    float showing = layered ? dot(transmittance, vec3(1.0 / 3.0)) : 1.0;
    return vec4(min(light + behind.rgb * transmittance, MAX_HALF), behind.a * showing);
}

#endif
