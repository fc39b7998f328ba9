// The light from afar, and what else a picture's lighting has one of.
#ifndef RENDER_LIGHTING_DAYLIGHT
#define RENDER_LIGHTING_DAYLIGHT

/// All of it is already multiplied by the exposure.
struct Daylight {
    vec3 sun_direction; // towards it
    float unit; // a radiance near that of a drop, by which fixed-point sums are scaled
    vec3 sun; // irradiance
    float exposure; // for light that is made here
    vec3 sky; // mean radiance from above
    uint lamp_count;
    vec3 ground; // mean radiance from below
    uint shadows_layered; // which of the two maps is real
    vec3 eye;
    float lamp_unit; // what `unit` would be at night
    uvec2 sun_shadows; // the first view, and one past the last
};

#endif
