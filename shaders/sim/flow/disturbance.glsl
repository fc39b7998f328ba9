// The feet and wheels that the host has reported for a step.
#ifndef SIM_FLOW_DISTURBANCE
#define SIM_FLOW_DISTURBANCE

/// Something that touches the water.
struct Disturbance {
    vec3 position;
    float radius;
    vec3 velocity;
    vec3 travel; // in this step, up to `position`
};

layout(binding = 65) readonly buffer Disturbances { Disturbance disturbances[]; };

#endif
