// The sun, the ambient light and the other lighting constants of a frame.
#ifndef RENDER_LIGHTING_DAYLIGHT
#define RENDER_LIGHTING_DAYLIGHT

/// A frame's lighting constants. All light is already multiplied by the exposure.
struct Daylight {
    vec3 sun_direction; // towards the sun
    float unit; // a radiance near that of a drop, by which fixed-point sums are scaled
    vec3 sun; // irradiance
    float exposure; // for light that Pluvia emits itself, such as fire
    vec3 sky; // mean radiance from above
    uint lamp_count;
    vec3 ground; // mean radiance from below
    uint shadows_layered; // whether shadows are in `shadow_layers` and not `shadow_atlas`
    vec3 eye;
    float lamp_unit; // what `unit` would be at night
    uvec2 sun_shadows; // the sun's first shadow tile, and one past its last
};

#endif
