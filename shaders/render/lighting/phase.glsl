// Where scattered light goes.
#ifndef RENDER_LIGHTING_PHASE
#define RENDER_LIGHTING_PHASE

// Per steradian.
float henyey_greenstein(float cosine, float forwardness) {
    float g = forwardness, spread = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (12.5663706 * spread * sqrt(spread));
}

#endif
