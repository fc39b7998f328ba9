// How much a crowded pool admits.
//
// Filling a pool and then shutting it would make rain in pulses. So admission is set ahead, by Little's law: the count
// that a pool settles at is its rate of births times their lifetime.
#ifndef SIM_PRECIPITATION_ADMISSION
#define SIM_PRECIPITATION_ADMISSION
#include "sim/precipitation/tally.glsl"
#include "sim/precipitation/weather.glsl"

// Demand is averaged over about this many seconds.
const float MEMORY = 0.5;
// Admission aims to fill this share of a pool, which leaves room for chance.
const float TARGET_FILL = 0.85;

float remembered(float mean, float latest) {
    return mix(mean, latest, 1.0 - exp(-weather.seconds / MEMORY));
}

float each_second(float count) {
    return count / max(weather.seconds, 1e-6);
}

// The births offered each second, with this step's. Demand that leaps is believed at once.
float offered_rate(Demand demand, float offered) {
    bool leaps = offered - 4.0 * sqrt(offered) > demand.offered_rate * weather.seconds;
    return leaps ? each_second(offered) : remembered(demand.offered_rate, each_second(offered));
}

// The share of this step's births that is let in.
float admission(Demand demand, uint species, float offered, float old_count) {
    float capacity = weather.species[species].capacity, expected = weather.species[species].lifetime;
    bool lingers = (weather.species[species].flags & SPECIES_LINGERS) != 0;
    float lifetime = lingers ? clamp(demand.mean_count / max(demand.admitted_rate, 1.0), expected, 20.0 * expected) : expected;
    float room = max(capacity - old_count, 0.0);
    return min(TARGET_FILL * capacity / max(offered_rate(demand, offered) * lifetime, 1.0), 0.5 * room / max(offered, 1.0));
}

#endif
