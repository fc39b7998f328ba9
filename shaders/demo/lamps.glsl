// Local lights, and which of them can matter to each tile of the image.
#ifndef DEMO_LAMPS
#define DEMO_LAMPS

/// Pixels along the side of a tile.
const uint LAMP_TILE = 16;
/// Each tile has a bit for each lamp, in this many words.
const uint LAMP_WORDS = 8;

/// A small sphere of light.
struct Lamp {
    vec3 position;  // in eye space
    float range;    // metres at which it has faded out
    vec3 intensity;
    float radius;   // metres
    vec4 cone;      // its strength in a direction d is saturate(dot(cone, vec4(d, 1))), squared
    vec4 shadow;    // the corner of its shadow map in the atlas, and the size of one of its 3 x 2 faces
};

layout(binding = 29) readonly buffer Lamps { Lamp lamps[]; };

// The first word of a tile's bits.
uint first_lamp_word(uvec2 tile, vec2 picture_size) {
    return (tile.y * ((uint(picture_size.x) + LAMP_TILE - 1) / LAMP_TILE) + tile.x) * LAMP_WORDS;
}

// A lamp's attenuation by its range and its cone, at an offset from it.
float lamp_reach(Lamp lamp, vec3 offset) {
    float squared = dot(offset, offset) + 1e-6;
    float share = squared / (lamp.range * lamp.range);
    float window = clamp(1.0 - share * share, 0.0, 1.0);
    float cone = clamp(dot(lamp.cone, vec4(offset * inversesqrt(squared), 1.0)), 0.0, 1.0);
    return window * window * cone * cone;
}

#endif
