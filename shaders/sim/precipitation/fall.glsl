// How a drop falls: under gravity, with a linear drag towards the wind. Each step is integrated exactly, in the wind at
// its middle.
#ifndef SIM_PRECIPITATION_FALL
#define SIM_PRECIPITATION_FALL
#include "sim/precipitation/air.glsl"

const uint FLUTTER = 11;
// The share of the wind that a drip takes on. Real drag goes as the square of the speed, and a drip is slow.
const float DRIP_WINDAGE = 0.3;

// dv/dt = drag * (terminal - v)
struct Fall {
    vec3 terminal;
    float drag;
};

// In still air. It must match `Kind::terminal_speed`, which has the sources.
float terminal_speed(uint kind, float size) {
    float width = width_of(kind, size);
    return kind == FLAKE ? 0.8 * pow(width, 0.16) : kind == HAILSTONE ? 4.025 * sqrt(width) : 9.65 - 10.3 * exp(-0.6 * width);
}

// How a drop falls in the far wind.
Fall fall_of(uint kind, float size) {
    float drag = is_set(STYLISED) ? weather.drag : -weather.acceleration.y / terminal_speed(kind, size);
    vec3 still = weather.acceleration / drag, terminal = still + weather.wind;
    // Limit updraughts, so that rain always falls.
    return Fall(vec3(terminal.x, min(terminal.y, 0.5 * still.y), terminal.z), drag);
}

// The way along which a drop is taken to have come from the sky. Flakes eddy down into any lee, so theirs is upright.
vec3 way_from_sky(Particle drop) {
    return kind_of(drop.id) == FLAKE ? vec3(0.0, -1.0, 0.0) : fall_of(kind_of(drop.id), size_of(drop)).terminal;
}

float diameter_of(Particle drop) {
    return is_set(STYLISED) ? mix(weather.stylised_sizes.x, weather.stylised_sizes.y, size_of(drop)) : 0.001 * width_of(kind_of(drop.id), size_of(drop));
}

// A flake sways as it tumbles, and is tossed by eddies that are too small for the wind's grid.
vec3 flutter_of(Particle flake, float age, float wind_speed) {
    const float SWAY = 0.22, TURBULENCE = 0.11;
    vec4 phases = 6.28318531 * random4(weather.seed, flake.id, FLUTTER);
    float turn = (3.0 + 0.6 * phases.w) * age + phases.x;
    vec3 swirl = sin(phases.yzw + vec3(1.1, 1.9, 1.5) * age) * vec3(1.0, 0.5, 1.0);
    return weather.flutter * (SWAY * vec3(sin(turn), 0.0, sin(turn + phases.y)) + (0.06 + TURBULENCE * wind_speed) * swirl);
}

// The velocity and the displacement gained in `seconds`, per unit of initial acceleration.
vec2 drag_response(float drag, float seconds) {
    float x = drag * seconds;
    // For a short step the closed form cancels catastrophically, so use its Taylor series.
    float lag = x < 0.25 ? 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x / 120.0)) : (x - 1.0 + exp(-x)) / (x * x);
    return seconds * vec2(1.0 - x * lag, seconds * lag);
}

Particle integrate_fall(Particle drop, float seconds) {
    Fall fall = fall_of(kind_of(drop.id), size_of(drop));
    vec3 air = air_at(drop.position + 0.5 * seconds * drop.velocity);
    if (kind_of(drop.id) == FLAKE) air += flutter_of(drop, age_of(drop) + 0.5 * seconds, length(air));
    fall.terminal += air - weather.wind;
    if ((drop.id & DRIP_ID) != 0) fall.terminal -= (1.0 - DRIP_WINDAGE) * (air - vec3(0.0, weather.wind.y, 0.0));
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
