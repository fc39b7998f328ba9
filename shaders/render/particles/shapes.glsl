// What a sprite looks like within its quad, whose coordinates run from -1 to 1.
#ifndef RENDER_PARTICLES_SHAPES
#define RENDER_PARTICLES_SHAPES
#include "render/particles/crown.glsl"
#include "render/particles/grain.glsl"
#include "render/particles/picture.glsl"
#include "render/particles/sprite.glsl"

layout(binding = 46) uniform sampler2DArray textures; // a layer for each species

// A leading crest and two fainter ones behind it. None is thinner than `blur`, the size of a pixel.
float rings(float radius, float blur) {
    const float CREST = 0.07;
    float width = max(CREST, blur);
    vec3 crests = max(1.0 - abs(radius - vec3(0.9, 0.62, 0.36)) / width, 0.0);
    return dot(crests, vec3(1.0, 0.5, 0.2)) * CREST / width;
}

// A falling drop oscillates, so the lights that it refracts flash along its streak (Garg
// and Nayar 2006). `detail` holds 6 bits of cycles in quarters, 6 of phase and 4 of strength. The mean is unchanged.
float oscillating_streak(vec2 at, uint detail) {
    float strength = float(detail >> 12) / 15.0, angle = TAU * (float(detail & 63) / 8.0 * at.x + float(detail >> 6 & 63) / 64.0);
    float flash = 0.5 + 0.3 * cos(angle) + 0.2 * cos(1.94 * angle + float(detail & 448));
    flash *= flash;
    return (1.0 - at.x * at.x) * (1.0 - abs(at.y)) * mix(1.0, 0.2 + 4.6 * flash * flash, strength);
}

// The shapes of a species that has its own texture, of a streak that has highlights, and of a flake or a hailstone that
// is near enough to have a shape.
const uint TEXTURE = STONE + 1, NEAR_STREAK = STONE + 2, GRAIN = STONE + 3;

uint shape_of(Quad quad) {
    uint shape = picture.looks[quad.species].shape;
    if (picture.looks[quad.species].textured != 0) return TEXTURE;
    return shape != STREAK && shape != STONE ? shape : quad.detail >> 28 != 0 ? NEAR_STREAK : quad.detail >> 16 != 0 ? GRAIN : STREAK;
}

// The fraction of the sprite's colour and optical depth at `at`. `blur` is a pixel's size there, along each axis.
vec4 shade(uint shape, Quad quad, vec2 at, vec2 blur) {
    uint species = quad.species;
    if (shape == CROWN) return shade_crown(quad.detail, at, max(blur.x, blur.y));
    if (shape == GRAIN) return shade_grain(quad.detail >> 16, at, max(blur.x, blur.y));
    if (shape == NEAR_STREAK) return vec4(1.0, 1.0, 1.0, oscillating_streak(at, quad.detail >> 16));
    if (shape == TEXTURE) {
        vec2 coordinates = 0.5 + 0.5 * (picture.looks[species].shape == STREAK ? vec2(-at.y, at.x) : at);
        return textureLod(textures, vec3(coordinates, species), log2(0.5 * max(blur.x, blur.y) * textureSize(textures, 0).x));
    }
    float falloff = max(1.0 - dot(at, at), 0.0), radius = length(at);
    float cover = shape == STREAK ? (1.0 - at.x * at.x) * (1.0 - abs(at.y))
        : shape == RING ? rings(radius, length(at * blur) / max(radius, 1e-3))
        : falloff * falloff;
    return vec4(1.0, 1.0, 1.0, cover);
}

#endif
