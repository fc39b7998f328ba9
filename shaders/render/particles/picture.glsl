// The constants that every pass of the particle rasteriser shares.
#ifndef RENDER_PARTICLES_PICTURE
#define RENDER_PARTICLES_PICTURE
#include "frame/lens.glsl"
#include "sim/precipitation/particle.glsl"

/// Entries in each curve over a particle's life.
const uint CURVE_STEPS = 32;

/// A droplet, smeared along its motion.
const uint STREAK = 0;
/// Concentric rings that lie flat. The particle's velocity holds their plane's normal.
const uint RING = 1;
/// A soft disc that faces the camera.
const uint PUFF = 2;
/// A crown, a jet or a bubble. The particle's velocity holds its surface's normal.
const uint CROWN = 3;
/// A ball of ice, which stands on the particle's position.
const uint STONE = 4;

/// One species' appearance.
struct Look {
    vec4 tint; // colour and opacity
    vec2 sizes; // metres
    vec2 lifetimes; // seconds
    vec2 scale; // along and across
    vec2 angles; // the range of those by which its texture is turned, in radians
    float smoothness;
    float soft_distance; // the soft particle fade: metres in front of a surface over which it fades out
    float alpha_threshold;
    uint textured;
    uint shape;
    float near_scale; // of its width at arm's length
};

/// The camera, and each species' appearance.
struct Picture {
    Lens lens;
    RainBox bounds;
    Look looks[SPECIES_COUNT];
    vec4 ice_tint; // of flakes and falling hailstones, in place of their species'
    vec3 camera_velocity;
    float shutter; // seconds of motion in a streak
    uint stylised;
    uint entry_capacity;
    uvec2 tiles;
    vec2 jitter; // of the depth buffer, in pixels
    uint sprite_capacity;
    float highlights;
    float aperture; // in metres
    float focus;
    float flake_scale;
};

layout(binding = 45) uniform PictureBlock { Picture picture; };

#endif
