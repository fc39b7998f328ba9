// Drip sites. Each is a patch of roof, and stores the outlet from which that patch's water falls.
#ifndef SIM_PRECIPITATION_DRIPS
#define SIM_PRECIPITATION_DRIPS

/// Sites along each side of their square grid.
const uint DRIP_SIDE = 64;

/// A patch of roof.
struct DripSite {
    vec3 outlet;
    float share; // the fraction of open ground's rain that it gets; zero if its water does not drip
};

#endif
