// How a drop falls: under gravity, with a linear drag towards the wind, integrated exactly for any time step.
#ifndef SIM_PRECIPITATION_FALL
#define SIM_PRECIPITATION_FALL
#include "sim/precipitation/weather.glsl"

// The share of the wind that a drip takes on. Real drag goes as the square of the speed, and a drip is slow.
const float DRIP_WINDAGE = 0.3;

// dv/dt = drag * (terminal - v)
struct Fall {
    vec3 terminal;
    float drag;
};

// Atlas, Srivastava and Sekhon's fit to the measurements of Gunn and Kinzer.
float terminal_speed(float millimetres) {
    return 9.65 - 10.3 * exp(-0.6 * millimetres);
}

Fall fall_of(float size) {
    float drag = is_set(STYLISED) ? weather.drag : -weather.acceleration.y / terminal_speed(millimetres_of(size));
    vec3 still = weather.acceleration / drag, terminal = still + weather.wind;
    // Limit updraughts, so that rain always falls.
    return Fall(vec3(terminal.x, min(terminal.y, 0.5 * still.y), terminal.z), drag);
}

float diameter_of(Particle drop) {
    return is_set(STYLISED) ? mix(weather.stylised_sizes.x, weather.stylised_sizes.y, size_of(drop)) : 0.001 * millimetres_of(size_of(drop));
}

// The velocity and the displacement gained in `seconds`, per unit of initial acceleration.
vec2 drag_response(float drag, float seconds) {
    float x = drag * seconds;
    // For a short step the closed form cancels catastrophically, so use its Taylor series.
    float lag = x < 0.25 ? 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x / 120.0)) : (x - 1.0 + exp(-x)) / (x * x);
    return seconds * vec2(1.0 - x * lag, seconds * lag);
}

Particle integrate_fall(Particle drop, float seconds) {
    Fall fall = fall_of(size_of(drop));
    if ((drop.id & DRIP_ID) != 0) fall.terminal.xz -= (1.0 - DRIP_WINDAGE) * weather.wind.xz;
    vec3 acceleration = fall.drag * (fall.terminal - drop.velocity);
    vec2 change = drag_response(fall.drag, seconds);
    drop.position += drop.velocity * seconds + acceleration * change.y;
    drop.velocity += acceleration * change.x;
    add_age(drop, seconds);
    return drop;
}

bool still_falls(Particle drop) {
    return box_holds(weather.bounds, drop.position) && (weather.drop_lifetime == 0.0 || age_of(drop) < weather.drop_lifetime);
}

#endif
