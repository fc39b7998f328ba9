// How fast the wind lifts lying snow.
#ifndef SIM_SNOW_SCOUR
#define SIM_SNOW_SCOUR

/// Dry snow starts to drift in a wind of this many metres a second.
const float DRIFTING_WIND = 7.0;
/// The far wind lifts no more than this share of the snow in an hour, with `snow.drifting` at one.
const float FASTEST_SCOUR = 3.0;

// The share of the snow that is lifted in an hour, which goes as the cube of the air's `speed`. The limit rises with that
// as a `share` of the far wind's, so that a gale still scours the windiest places most. It must match `Snowpack::scour`.
float scour_rate(float speed, float share) {
    float excess = speed / DRIFTING_WIND;
    return clamp(excess * excess * excess - 1.0, 0.0, FASTEST_SCOUR * share * share * share);
}

#endif
