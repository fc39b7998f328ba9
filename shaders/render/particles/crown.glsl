// What a crown looks like within its sprite: a flaring wall of water with fingers and droplets on its rim, and on deep
// water the jet or the bubble that follows. It is a 3D shape, seen from the sprite's own elevation.
#ifndef RENDER_PARTICLES_CROWN
#define RENDER_PARTICLES_CROWN
#extension GL_EXT_control_flow_attributes : require
#include "frame/geometry.glsl"
#include "sim/precipitation/particle.glsl"

// The impact is this far below the sprite's centre, in units of half its side.
const float CROWN_FOOT = 0.45;
const uint FINGERS = 13;
// On deep water the crown takes this share of the life of a jet, and of a bubble.
const float BEFORE_JET = 0.3, BEFORE_BUBBLE = 0.06;
// Water is nearly clear face on, dark where it is seen edge on, and bright where it is curved enough to catch the sky.
const float DARK = 0.25, BRIGHT = 2.2;

// From the low bits: 10 of life, 6 of the sine of the elevation, 2 of kind, and a seed.
uint crown_detail(Particle crown, float life, float elevation) {
    return uint(1023.0 * life) | uint(63.0 * elevation) << 10 | crown.id >> WETNESS_BITS << WETNESS_BITS;
}

// A part is summed as its light in x and its optical depth in y.
vec2 part(float brightness, float depth) {
    return vec2(brightness, 1.0) * depth;
}

// How much of a pixel a line covers. One that is thinner than `blur` gets fainter and no thinner.
float line_cover(float away, float radius, float blur) {
    float drawn = max(radius, blur);
    return clamp((drawn - away) / blur + 0.5, 0.0, 1.0) * radius / drawn;
}

// A ball or a column of water is a lens, which shows the sky in its lower part and the ground in its upper part.
vec2 lens_part(vec2 offset, float radius, float blur) {
    vec2 across = offset / max(radius, blur);
    float facing = smoothstep(0.45, -0.35, across.y + 0.5 * abs(across.x) - 0.25);
    return part(mix(DARK, BRIGHT, mix(facing, 0.7, min(blur / radius, 1.0))), 1.6 * line_cover(length(offset), radius, blur));
}

// `view` is the sine and the cosine of the elevation.
vec2 crown_wall(vec2 at, vec2 view, float life, bool is_dry, float seed, float blur) {
    float foot = 0.09 + 0.2 * sqrt(life), rim = foot * (is_dry ? 1.5 + 0.6 * life : 1.2 + 0.25 * life);
    float height = (is_dry ? 0.09 : 0.3) * sin(0.5 * TAU * pow(life, 0.7) * 0.93 + 0.1), fade = 1.0 - smoothstep(0.75, 1.0, life);
    vec2 sum = part(0.6 * BRIGHT, 0.35 * line_cover(abs(length(vec2(at.x, at.y / view.x)) - foot) * view.x, 0.008, blur));
    for (float side = -1.0; side <= 1.0; side += 2.0) {
        float up = 0.5, radius, depth;
        for (int i = 0; i < 3; i++) {
            radius = mix(foot, rim, clamp(up, 0.0, 1.0) * clamp(up, 0.0, 1.0));
            depth = side * sqrt(max(radius * radius - at.x * at.x, 0.0));
            up = mix(up, (at.y - depth * view.x) / (height * view.y), i == 0 ? 1.0 : 0.6);
        }
        float turn = atan(depth, at.x), edge_on = min(abs(at.x) / radius, 1.0), ribs = 0.5 + 0.5 * cos(FINGERS * turn - TAU * seed);
        float top = 1.0 + 0.12 * ribs * ribs, inside = clamp((radius - abs(at.x)) / blur + 0.5, 0.0, 1.0);
        float wall = inside * clamp(min(up, top - up) * height * view.y / blur + 0.5, 0.0, 1.0);
        sum += part(mix(0.6 + 0.9 * up * ribs, DARK, edge_on * edge_on), wall * (0.1 + 0.2 * up * ribs + 0.7 * pow(edge_on, 6.0)));
        sum += part(BRIGHT * (0.6 + 0.4 * sin(2.0 * turn + 9.0 * seed)), 0.9 * inside * line_cover(abs(up - top) * height * view.y, 0.008, blur));
    }
    sum *= fade;
    [[dont_unroll]] for (uint finger = 0; finger < FINGERS; finger++) {
        vec2 chances = fract(seed * vec2(91.7, 57.3) + finger * finger * vec2(0.618034, 0.754878));
        float turn = TAU * (finger + seed + 0.5 * (chances.y - 0.5)) / FINGERS;
        vec2 outward = vec2(cos(turn), sin(turn) * view.x), root = outward * rim + vec2(0.0, height * view.y);
        vec2 way = is_dry ? outward * 0.85 + vec2(0.0, 0.35 * view.y) : outward * (0.3 + 0.3 * chances.y) + vec2(0.0, 0.85 * view.y);
        float reach = (0.02 + 0.1 * chances.x) * sqrt(life) * fade, flown = reach + (0.08 + 0.55 * chances.y * chances.x) * life;
        vec2 offset = at - root;
        float along = dot(offset, way) / dot(way, way), radius = 0.008 + 0.009 * chances.x;
        sum += part(0.8 * BRIGHT, fade * line_cover(distance(offset, way * clamp(along, 0.0, reach)), 0.006, blur));
        sum += lens_part(offset - way * clamp(along, flown - 0.04 * life, flown), radius, blur) * min(radius / blur, 1.0) * (1.0 - life * life);
    }
    return sum;
}

// A Worthington jet rises from the crater, pinches off a drop, and sinks back.
vec2 jet(vec2 at, vec2 view, float life, float seed, float blur) {
    float flight = 4.0 * life * (1.0 - life), top = (0.55 + 0.55 * seed) * flight * view.y, tip = top * (1.0 - 0.5 * smoothstep(0.3, 0.8, life));
    float up = clamp(at.y / max(tip, 1e-3), 0.0, 1.0), radius = (0.032 + 0.11 * exp(-6.0 * up) - 0.012 * sin(5.0 * up)) * sqrt(flight);
    vec2 offset = vec2(at.x - 0.2 * (seed - 0.5) * up * tip, at.y < 0.0 ? at.y / view.x : at.y - up * tip);
    vec2 column = lens_part(offset, radius + 1e-4, blur) * (0.35 + 0.45 * smoothstep(0.0, 0.3, up));
    return column + lens_part(at - vec2(0.2 * (seed - 0.5) * top, top), 0.052 * min(4.0 * flight, 1.0) + 1e-4, blur);
}

vec2 bubble(vec2 at, vec2 view, float seed, float blur) {
    float radius = 0.22 + 0.14 * seed, away = length(vec2(at.x, at.y < 0.0 ? at.y / view.x : at.y)) / radius;
    float inside = clamp((1.0 - away) * radius / blur + 0.5, 0.0, 1.0), foot = length(vec2(at.x, at.y / view.x)) - radius;
    vec2 sum = part(1.2, inside * (0.04 + 0.6 * pow(min(length(at) / radius, 1.0), 8.0)));
    sum += part(BRIGHT, 0.7 * exp(-dot(at / radius - vec2(-0.3, 0.6), at / radius - vec2(-0.3, 0.6)) * 30.0));
    return sum + part(at.y < 0.0 ? DARK : 1.0, 0.6 * line_cover(abs(foot) * view.x, 0.012, blur));
}

vec4 shade_crown(uint detail, vec2 quad_point, float blur) {
    float life = (float(detail & 1023) + 0.5) / 1024.0, sine = clamp(float(detail >> 10 & 63) / 63.0, 0.1, 0.92), seed = float(detail >> 18) / 16384.0;
    uint kind = detail >> WETNESS_BITS & 3;
    vec2 at = vec2(quad_point.y, quad_point.x + CROWN_FOOT), view = vec2(sine, sqrt(1.0 - sine * sine));
    float first = kind == ON_DEEP_WATER ? BEFORE_JET : kind == AS_BUBBLE ? BEFORE_BUBBLE : 1.0;
    vec2 sum = life < first ? crown_wall(at, view, life / first, kind == ON_DRY, seed, blur)
        : kind == ON_DEEP_WATER ? jet(at, view, (life - first) / (1.0 - first), seed, blur)
        : bubble(at, view, seed, blur);
    return vec4(vec3(sum.x / max(sum.y, 1e-6)), min(sum.y, 2.0));
}

#endif
