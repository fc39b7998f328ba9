// The step's inputs that every rain pass shares.
#ifndef SIM_PRECIPITATION_WEATHER
#define SIM_PRECIPITATION_WEATHER
#include "frame/lens.glsl"
#include "frame/random.glsl"
#include "sim/precipitation/particle.glsl"

/// Triangles make the impacts inside the aquarium.
const uint EXACT_INSIDE = 1;
/// Triangles make the impacts outside it too.
const uint EXACT_BEYOND = 2;
/// Neither field nor masks clear any step.
const uint TRIANGLES_ONLY = 4;
/// Some source has no triangles.
const uint FIELD_ONLY_SOURCES = 8;
/// There is an earlier depth buffer to collide with.
const uint DEPTH_COLLISION = 16;
/// Drops start from rest, under the given gravity and drag.
const uint STYLISED = 32;
/// Every particle of the step before is dropped.
const uint RESTART = 64;
/// Drops write their paths.
const uint RECORD_PATHS = 128;

/// One step of the weather.
struct Weather {
    RainBox bounds;
    vec3 wind;
    float seconds;
    vec3 acceleration;
    float drag; // each second, for stylised drops
    vec3 origin_shift; // added to positions from the step before
    uint seed;
    vec3 eye;
    uint flags;
    uvec4 capacities; // by kind
    vec4 lifetimes; // the mean that is expected of each kind
    vec2 stylised_sizes;
    float drop_lifetime; // zero for the whole fall
    uint impact_capacity;
    // Its pixels are the texels of the old depth. It has no block of its own, since a fourth can crash Mesa 22.3.
    Lens old_lens;
};

layout(binding = 34) uniform WeatherBlock { Weather weather; };

bool is_set(uint flag) {
    return (weather.flags & flag) != 0;
}

#endif
