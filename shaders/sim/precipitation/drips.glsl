// The places that drip. Each site is a patch of roof, and holds where its water falls from.
#ifndef SIM_PRECIPITATION_DRIPS
#define SIM_PRECIPITATION_DRIPS

/// Sites along the side of their square.
const uint DRIP_SIDE = 64;

/// A patch of roof.
struct DripSite {
    vec3 outlet;
    float share; // of open ground's rain that it gets; zero if its water never falls free
};

#endif
