// The wind as particles feel it.
#ifndef SIM_PRECIPITATION_AIR
#define SIM_PRECIPITATION_AIR
#include "include/wind.glsl"
#include "sim/precipitation/weather.glsl"

// A particle is always in open air, since it came from the sky.
vec3 air_at(vec3 position) {
    return is_set(LOCAL_WIND) ? pluvia_wind_in(position, 1.0) : weather.wind;
}

#endif
