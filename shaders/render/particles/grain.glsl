// The shapes of near flakes and hailstones.
#ifndef RENDER_PARTICLES_GRAIN
#define RENDER_PARTICLES_GRAIN
#include "frame/geometry.glsl"

// A grain's pattern is a ball of ice, a crystal with six arms, or from `CLUMP` to 255 a clump of crystals.
const uint BALL = 1, CRYSTAL = 2, CLUMP = 3;

// Twelve bits. `softness` is the share of its radius over which motion and the lens blur it.
uint grain_detail(uint pattern, float softness) {
    return pattern | uint(15.0 * clamp(softness, 0.0, 1.0) + 0.5) << 8;
}

// Each of these is how far a point lies inside the shape, whose radius is one.
float inside_crystal(vec2 at) {
    const vec2 MIRROR = vec2(-0.5, 0.866025), BRANCH = vec2(0.5, 0.866025);
    // Fold the plane into the wedge beside the arm along x.
    at = abs(at);
    at -= 2.0 * max(dot(at, MIRROR), 0.0) * MIRROR;
    at.y = abs(at.y);
    float inside = max(min(0.07 - at.y, 1.0 - at.x), 0.24 - at.x);
    for (float root = 0.35; root < 0.8; root += 0.2) {
        vec2 offset = at - vec2(root, 0.0);
        inside = max(inside, 0.05 - distance(offset, BRANCH * clamp(dot(offset, BRANCH), 0.0, 0.55 * (0.95 - root))));
    }
    return inside;
}

float inside_clump(vec2 at, uint pattern) {
    float inside = -1.0;
    for (uint lump = 0; lump < 6; lump++) {
        vec3 chances = fract(vec3(0.7549, 0.5698, 0.618) * float((pattern + 7) * (lump * lump + 3 * lump + 1) % 1021));
        inside = max(inside, mix(0.2, 0.42, chances.z) - distance(at, (chances.xy - 0.5) * (0.3 + 0.13 * lump)));
    }
    return inside + 0.05 * sin(17.0 * at.x + pattern) * sin(15.0 * at.y - 5.0 * at.x);
}

// The fraction of the sprite's colour and optical depth at `at`. `blur` is a pixel's size there.
vec4 shade_grain(uint detail, vec2 at, float blur) {
    uint pattern = detail & 255;
    float softness = float(detail >> 8) / 15.0, edge = max(blur, 0.1 * float(pattern >= CLUMP) + 0.5 * softness), falloff = max(1.0 - dot(at, at), 0.0);
    float inside = pattern == BALL ? 0.85 - length(at) : pattern == CRYSTAL ? inside_crystal(at * 1.1) : inside_clump(at, pattern);
    float cover = mix(smoothstep(-edge, edge, inside), falloff * falloff, softness * softness) * min(6.0 * falloff, 1.0);
    // A clump is mostly air, so it is thick in some places and lacy in others.
    float lace = sin(11.0 * at.x + 3.0 * sin(9.0 * at.y) + pattern) * sin(13.0 * at.y + 2.0 * sin(7.0 * at.x));
    if (pattern >= CLUMP) cover *= mix(clamp(0.3 + 1.6 * inside + 0.35 * lace, 0.0, 1.0), 0.8, min(max(4.0 * blur, softness), 1.0));
    return vec4(vec3(pattern == BALL ? 0.85 - 0.35 * at.y * (1.0 - softness) : 1.0), cover);
}

#endif
