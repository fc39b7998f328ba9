// The step's inputs that every rain pass shares.
#ifndef SIM_PRECIPITATION_WEATHER
#define SIM_PRECIPITATION_WEATHER
#include "frame/lens.glsl"
#include "frame/random.glsl"
#include "sim/precipitation/particle.glsl"

/// Collide with triangles inside the aquarium.
const uint EXACT_INSIDE = 1;
/// Collide with triangles outside the aquarium.
const uint EXACT_BEYOND = 2;
/// Skip the broad phase, so that every step is traced.
const uint TRIANGLES_ONLY = 4;
/// Some source has no triangles.
const uint FIELD_ONLY_SOURCES = 8;
/// There is an earlier depth buffer to collide with.
const uint DEPTH_COLLISION = 16;
/// Drops start from rest, under the given gravity and drag.
const uint STYLISED = 32;
/// Every particle of the previous step is discarded.
const uint RESTART = 64;
/// Drops write their paths.
const uint RECORD_PATHS = 128;
/// Some source has appeared in this step.
const uint ARRIVALS = 256;
/// The wind differs from place to place.
const uint LOCAL_WIND = 512;

/// The species spawns only on water.
const uint SPECIES_NEEDS_WATER = 1;
/// The species' particles may far outlive `lifetime`, so admission measures how long they live.
const uint SPECIES_LINGERS = 2;
/// An impact spawns more of the species the harder it is.
const uint SPECIES_BY_ENERGY = 4;
/// Only hail that lands on a solid spawns the species, and such hail spawns no other.
const uint SPECIES_OF_HAIL = 8;
/// Flakes spawn the species too, in a wind that whirls them up.
const uint SPECIES_OF_FLAKES = 16;

/// One row of the species table: how many particles it may have, and which impacts spawn them.
struct Species {
    uint capacity;
    float lifetime; // the expected mean, in seconds
    float chance; // that an impact spawns any
    float range; // metres from the eye, beyond which no impact spawns any
    uvec2 children; // the fewest and the most from one impact
    float least_normal_y; // of the surface that was hit
    uint flags; // and in the top byte, the percentage of `chance` that a drip has
};

/// One step of the weather.
struct Weather {
    Species species[SPECIES_COUNT];
    RainBox bounds;
    vec3 wind; // far from everything
    float seconds;
    vec3 acceleration;
    float drag; // each second, for stylised drops
    vec3 origin_shift; // added to positions from the step before
    uint seed;
    vec3 eye;
    uint flags;
    vec2 stylised_sizes;
    float drop_lifetime; // zero for the whole fall
    uint impact_capacity;
    float flutter;
    float blowing_snow; // the share of the flakes that the wind whirls up as they land
    // The camera of the old depth buffer, in that buffer's texels. It is here since a fourth uniform block can crash
    // Mesa 22.3.
    Lens old_lens;
};

layout(binding = 34) uniform WeatherBlock { Weather weather; };

// A random number for one drop and one species. Four species share a call to the hash, each taking its own component.
uint species_hash(uint species, uint drop, uint stream) {
    return hash4(weather.seed, drop, stream + (species / 4 << 16))[species % 4];
}

// The same, from 0 to 1.
float species_random(uint species, uint drop, uint stream) {
    return random4(weather.seed, drop, stream + (species / 4 << 16))[species % 4];
}

// How hard an impact is, from 0 to 1 for the largest drop head on. It goes as the square of the speed, as the number of
// droplets does (Garg, Krishnan and Nayar, "Material Based Splashing of Water Drops", 2007).
float energy_of(vec3 velocity, vec3 normal) {
    const float FASTEST = 9.0, GLANCING = 0.25;
    float into = dot(velocity, normal);
    return min(max(into * into, GLANCING * dot(velocity, velocity)) / (FASTEST * FASTEST), 1.0);
}

// How many particles of a species a drop's impact spawns, if it spawns any.
uint child_count(uint species, uint drop, float energy) {
    const uint CHILD_COUNTS = 4;
    uvec2 children = weather.species[species].children;
    if ((weather.species[species].flags & SPECIES_BY_ENERGY) != 0) {
        return clamp(uint(children.y * energy + species_random(species, drop, CHILD_COUNTS)), children.x, children.y);
    }
    return children.x + species_hash(species, drop, CHILD_COUNTS) % (children.y - children.x + 1);
}

bool is_set(uint flag) {
    return (weather.flags & flag) != 0;
}

#endif
