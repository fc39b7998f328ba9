#version 460
// Updates how much water is on the camera's lens, by whether rain reaches the eye and how directly the lens faces it.
#include "sim/surface/shower.glsl"

layout(local_size_x = 1) in;
// Each holds the lens's load, and then its exposure.
layout(binding = 0) readonly buffer Before { vec2 before[]; };
layout(binding = 1) writeonly buffer After { vec2 after[]; };
layout(push_constant) uniform Constants {
    vec3 eye;
    float kept; // the share of the load that outlasts the step; zero after a cut
    vec3 direction;
    float settled; // the load of a lens that faces straight up
};

// The share of that which eddies bring, whichever way it faces.
const float EDDIES = 0.1;

void main() {
    vec2 slant = median_slant();
    float exposure = float(rain_reaches(eye, slant));
    float load = settled * exposure * (max(dot(direction, vec3(slant.x, 1.0, slant.y)), 0.0) + EDDIES);
    after[0] = vec2(kept > 0.0 ? mix(load, before[0].x, kept) : load, exposure);
}
