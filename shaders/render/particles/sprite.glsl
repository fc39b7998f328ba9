// A particle on the screen: a parallelogram with a colour and an optical depth, and the tiles that it touches.
#ifndef RENDER_PARTICLES_SPRITE
#define RENDER_PARTICLES_SPRITE
#include "sim/precipitation/particle.glsl"

/// Pixels along a tile's side.
const uint SCREEN_TILE = 32;
/// Words from one tile's counter to the next, since atomics on the same cache line are serialised.
const uint COUNTER_STRIDE = 32;

/// `Quad`, packed.
struct Sprite {
    vec2 centre;
    uvec2 axes;
    uint distance_and_species; // the species takes the lowest bits of the float
    uint slope; // and `Quad.detail`, in the bits that the shape's slope does not need
    uvec2 colour;
};

/// How many sprites there are, and how long all the tiles' lists are together.
struct SpriteCounts {
    uvec3 groups; // the indirect dispatch of `scatter.comp`
    uint sprites;
    uint entries;
};

struct Quad {
    vec2 centre;
    mat2 axes; // from the centre to the middles of two sides, in pixels
    float distance;
    vec2 slope; // the change in distance along each axis
    vec4 colour; // radiance in units of `daylight.unit`, and optical depth
    uint species;
    uint detail; // for a streak in the high 16 bits, and for a crown in all
};

uint species_bits() {
    return (2u << findMSB(SPECIES_COUNT - 1)) - 1;
}

Sprite pack_quad(Quad quad) {
    uvec2 axes = uvec2(packHalf2x16(quad.axes[0]), packHalf2x16(quad.axes[1]));
    uvec2 colour = uvec2(packHalf2x16(quad.colour.rg), packHalf2x16(quad.colour.ba));
    return Sprite(quad.centre, axes, floatBitsToUint(quad.distance) & ~species_bits() | quad.species, packHalf2x16(quad.slope) | quad.detail, colour);
}

Quad unpack_sprite(Sprite sprite) {
    mat2 axes = mat2(unpackHalf2x16(sprite.axes.x), unpackHalf2x16(sprite.axes.y));
    vec4 colour = vec4(unpackHalf2x16(sprite.colour.x), unpackHalf2x16(sprite.colour.y));
    return Quad(sprite.centre, axes, uintBitsToFloat(sprite.distance_and_species), unpackHalf2x16(sprite.slope), colour, sprite.distance_and_species & species_bits(), sprite.slope);
}

// How many threads bin one sprite. Each tile costs an atomic's latency, so a wide puff would be slow for a single
// thread.
uint threads_a_sprite(uint sprites) {
    return sprites <= 1 << 18 ? 8 : 1;
}

// The word after a tile's count says whether it has a crown.
const uint HAS_CROWN = 1;

uint counter_of(uint x, uint y, uvec2 tiles) {
    return (y * tiles.x + x) * COUNTER_STRIDE;
}

// The first and the last pixel whose centre lies in the quad's bounding box.
vec4 pixel_bounds(Quad quad) {
    vec2 extent = abs(quad.axes[0]) + abs(quad.axes[1]);
    return vec4(ceil(quad.centre - extent - 0.5), floor(quad.centre + extent - 0.5));
}

#endif
