// Throttles spawning, so that a particle pool does not overflow.
//
// Letting a pool fill and then refusing all spawns would make rain come in pulses. So the fraction admitted is set in
// advance, by Little's law: a pool settles at its spawn rate times the particles' lifetime.
#ifndef SIM_PRECIPITATION_ADMISSION
#define SIM_PRECIPITATION_ADMISSION
#include "sim/precipitation/tally.glsl"
#include "sim/precipitation/weather.glsl"

// Demand is averaged over about this many seconds.
const float AVERAGING_SECONDS = 0.5;
// Admission aims to fill this fraction of a pool, which leaves room for random variation.
const float TARGET_FILL = 0.85;

float moving_average(float mean, float latest) {
    return mix(mean, latest, 1.0 - exp(-weather.seconds / AVERAGING_SECONDS));
}

float per_second(float count) {
    return count / max(weather.seconds, 1e-6);
}

// The spawns requested per second, averaged with this step's. A rise of over four standard deviations is adopted at
// once.
float offered_rate(Demand demand, float offered) {
    bool is_spike = offered - 4.0 * sqrt(offered) > demand.offered_rate * weather.seconds;
    return is_spike ? per_second(offered) : moving_average(demand.offered_rate, per_second(offered));
}

// The fraction of this step's requested spawns to admit.
float admission(Demand demand, uint species, float offered, float old_count) {
    float capacity = weather.species[species].capacity, expected = weather.species[species].lifetime;
    bool lingers = (weather.species[species].flags & SPECIES_LINGERS) != 0;
    float lifetime = lingers ? clamp(demand.mean_count / max(demand.admitted_rate, 1.0), expected, 20.0 * expected) : expected;
    float room = max(capacity - old_count, 0.0);
    return min(TARGET_FILL * capacity / max(offered_rate(demand, offered) * lifetime, 1.0), 0.5 * room / max(offered, 1.0));
}

#endif
