// Keeps the samples of soft shadows in the space that the eye sees.
#ifndef DEMO_VISIBLE
#define DEMO_VISIBLE

#include "demo/view.glsl"

// The surface that hides a point from the eye, or else the point. Off the screen that is not known, and w is zero.
vec4 first_towards(sampler2D depths, vec3 point) {
    vec3 seen = project(point);
    if (seen.z <= 0.0 || !on_screen(ivec2(floor(seen.xy)))) {
        return vec4(point, 0.0);
    }
    float nearest = texelFetch(depths, ivec2(seen.xy), 0).r;
    return vec4(nearest > seen.z ? point * (seen.z / nearest) : point, 1.0);
}

// A soft shadow is looked up beside the surface point, but only where the eye sees, so never on the far side of a wall.
vec3 smeared(sampler2D depths, vec3 lifted, vec3 smear) {
    return first_towards(depths, lifted + smear) == vec4(lifted + smear, 1.0) ? lifted + smear : lifted;
}

#endif
