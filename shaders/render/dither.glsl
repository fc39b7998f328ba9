// Low-discrepancy noise: evenly distributed over neighbouring pixels, and over a pixel's frames.
#ifndef RENDER_DITHER
#define RENDER_DITHER

// Roberts's R2 sequence across the image, and the golden ratio through time.
float dither(ivec2 pixel, uint frame) {
    return fract(dot(vec2(pixel & 255), vec2(0.7548777, 0.5698403)) + 0.618034 * float(frame % 256));
}

#endif
