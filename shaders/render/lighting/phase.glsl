// The Henyey-Greenstein phase function.
#ifndef RENDER_LIGHTING_PHASE
#define RENDER_LIGHTING_PHASE

// Per steradian. `cosine` is that of the scattering angle.
float henyey_greenstein(float cosine, float anisotropy) {
    float g = anisotropy, spread = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (12.5663706 * spread * sqrt(spread));
}

#endif
