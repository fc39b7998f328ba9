// What every drawing pass knows of the picture.
#ifndef DRAW_PICTURE
#define DRAW_PICTURE
#include "common/lens.glsl"
#include "rain/particle.glsl"

/// Entries in each curve over a particle's life.
const uint CURVE_STEPS = 32;

/// One kind's appearance.
struct Look {
    vec4 tint; // colour and opacity
    vec2 sizes; // metres
    vec2 lifetimes; // seconds
    vec2 scale; // along and across
    vec2 turn; // cosine and sine of the angle by which its texture is turned
    float smoothness;
    float soft_distance; // over which it fades before what is behind it
    float alpha_threshold;
    uint textured;
};

/// The camera, the light and the looks. Light is in units that keep the sky near one.
struct Picture {
    Lens lens;
    RainBox bounds;
    Look looks[KINDS];
    vec3 sun_direction;
    float light_unit; // the host's radiance for one of ours
    vec3 sun;
    float shutter; // seconds of motion in a streak
    vec3 sky;
    uint stylised;
    vec3 ground;
    uint entry_capacity;
    vec3 camera_velocity;
    uint sprite_capacity;
    uvec2 tiles;
};

layout(binding = 45) uniform PictureBlock { Picture picture; };

#endif
