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

// From the low bits: 10 of life, 6 of the sine of the elevation, 2 of kind, a seed of 10, and 4 of contrast.
uint crown_detail(Particle crown, float life, float elevation) {
    return uint(1023.0 * life) | uint(63.0 * elevation) << 10 | crown.id & 0xfff << WETNESS_BITS;
}

// Water only redirects light, so its parts differ only as far as the light that falls on it is brighter than the ground.
uint crown_contrast(vec3 light, vec3 ground) {
    return uint(15.0 * clamp(1.0 - dot(ground, vec3(1.0)) / (dot(light, vec3(1.0)) + 1e-20), 0.0, 1.0) + 0.5) << 28;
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

// A ball or a column of water is a lens. It is clear in the middle and dark at its outline, and shows a bright image of
// the sky low down and a glint on top.
vec2 lens_part(vec2 offset, float radius, float blur) {
    vec2 across = offset / max(radius, blur);
    float away = length(across), resolved = smoothstep(1.0, 3.0, radius / blur), outline = smoothstep(0.55, 1.0, away);
    float sky = smoothstep(0.75, 0.2, distance(across, vec2(0.3, -0.4))), glint = smoothstep(0.35, 0.1, distance(across, vec2(-0.5, 0.2)));
    vec2 sum = part(DARK, 0.25 + 0.7 * outline) + part(BRIGHT, 0.45 * sky) + part(2.0 * BRIGHT, 0.6 * glint);
    return mix(part(1.3, 0.9), sum, resolved) * line_cover(length(offset), radius, blur);
}

// The ripple that spreads from the foot: a slope that catches the sky, and one inside it that does not.
vec2 ripple(vec2 at, vec2 view, float radius, float blur) {
    float beyond = length(vec2(at.x, at.y / view.x)) - radius, width = max(0.03, blur / view.x), far_side = smoothstep(-0.6, 0.6, at.y / (view.x * radius));
    vec2 slopes = max(1.0 - abs(vec2(beyond, beyond + 0.06)) / width, 0.0) * (0.03 / width);
    return part(mix(0.9, DARK, far_side), 0.3 * slopes.x) + part(mix(DARK, 0.9, far_side), 0.3 * slopes.y);
}

// `view` is the sine and the cosine of the elevation.
vec2 crown_wall(vec2 at, vec2 view, float life, bool is_dry, float seed, float blur) {
    float foot = 0.09 + 0.2 * sqrt(life), rim = foot * (is_dry ? 1.5 + 0.6 * life : 1.2 + 0.25 * life);
    float height = (is_dry ? 0.09 : 0.3) * sin(0.5 * TAU * pow(life, 0.7) * 0.93 + 0.1), fade = 1.0 - smoothstep(0.75, 1.0, life);
    vec2 sum = ripple(at, view, 1.25 * foot + 0.03, blur);
    // A drop that comes in aslant throws up one side higher.
    float lean = 0.2 + 0.5 * fract(37.0 * seed), leaning = TAU * fract(113.0 * seed);
    for (float side = -1.0; side <= 1.0; side += 2.0) {
        float up = 0.5, radius, depth;
        for (int i = 0; i < 3; i++) {
            radius = mix(foot, rim, clamp(up, 0.0, 1.0) * clamp(up, 0.0, 1.0));
            depth = side * sqrt(max(radius * radius - at.x * at.x, 0.0));
            up = mix(up, (at.y - depth * view.x) / (height * view.y), i == 0 ? 1.0 : 0.6);
        }
        float turn = atan(depth, at.x), edge_on = min(abs(at.x) / radius, 1.0), ribs = 0.5 + 0.5 * cos(FINGERS * turn - TAU * seed);
        float top = (1.0 + lean * cos(turn - leaning)) * (1.0 + 0.1 * ribs * ribs + 0.07 * sin(5.0 * turn + 50.0 * seed)), inside = clamp((radius - abs(at.x)) / blur + 0.5, 0.0, 1.0);
        float wall = inside * clamp(min(up, top - up) * height * view.y / blur + 0.5, 0.0, 1.0);
        float catching = max(sin(2.0 * turn + 9.0 * seed) + 0.6 * sin(7.0 * turn + 31.0 * seed), 0.0);
        sum += part(0.5 + 1.2 * up * ribs * catching, wall * (0.12 + 0.2 * up * ribs + 0.55 * pow(edge_on, 6.0)));
        sum += part(0.6 + BRIGHT * catching, 0.8 * inside * line_cover(abs(up - top) * height * view.y, 0.008, blur));
    }
    sum *= fade;
    [[dont_unroll]] for (uint finger = 0; finger < FINGERS; finger++) {
        vec2 chances = fract(seed * vec2(91.7, 57.3) + finger * finger * vec2(0.618034, 0.754878));
        float turn = TAU * (finger + seed + 0.5 * (chances.y - 0.5)) / FINGERS;
        vec2 outward = vec2(cos(turn), sin(turn) * view.x), root = outward * rim + vec2(0.0, height * view.y * (1.0 + lean * cos(turn - leaning)));
        vec2 way = is_dry ? outward * 0.85 + vec2(0.0, 0.35 * view.y) : outward * (0.3 + 0.3 * chances.y) + vec2(0.0, 0.85 * view.y);
        float vigour = 1.0 + lean * cos(turn - leaning), reach = 0.1 * chances.x * chances.x * vigour * sqrt(life) * fade;
        float flown = reach + min(0.04 + 0.55 * chances.y * vigour, 0.65) * life;
        vec2 offset = at - root;
        float along = dot(offset, way) / dot(way, way), radius = 0.005 + 0.013 * chances.x * chances.x;
        sum += part(BRIGHT * chances.y, 0.7 * fade * line_cover(distance(offset, way * clamp(along, 0.0, reach)), 0.006, blur));
        sum += lens_part(offset - way * clamp(along, flown - 0.04 * life, flown), radius, blur) * min(radius / blur, 1.0) * (1.0 - life * life);
    }
    return sum;
}

// A Worthington jet rises from the crater, pinches off a drop, and sinks back.
vec2 jet(vec2 at, vec2 view, float life, float seed, float blur) {
    float flight = 4.0 * life * (1.0 - life), top = (0.3 + 0.7 * seed) * flight * view.y, tip = top * (1.0 - 0.5 * smoothstep(0.3, 0.8, life));
    float up = clamp(at.y / max(tip, 1e-3), 0.0, 1.0), radius = (0.034 + 0.14 * exp(-7.0 * up) + 0.009 * sin((7.0 + 9.0 * seed) * up + 40.0 * seed)) * sqrt(flight);
    vec2 offset = vec2(at.x - 0.2 * (seed - 0.5) * up * tip, at.y < 0.0 ? at.y / view.x : at.y - up * tip);
    vec2 column = lens_part(offset, radius + 1e-4, blur) * 0.8 * smoothstep(-0.05, 0.3, up);
    return column + ripple(at, view, 0.3 + 0.25 * life, blur) * (1.0 - life) + lens_part(at - vec2(0.2 * (seed - 0.5) * top, top), 0.052 * min(4.0 * flight, 1.0) + 1e-4, blur);
}

vec2 bubble(vec2 at, vec2 view, float seed, float blur) {
    float radius = 0.22 + 0.14 * seed, away = length(vec2(at.x, at.y < 0.0 ? at.y / view.x : at.y)) / radius;
    float inside = clamp((1.0 - away) * radius / blur + 0.5, 0.0, 1.0), foot = length(vec2(at.x, at.y / view.x)) - radius;
    vec2 sum = part(1.2, inside * (0.04 + 0.6 * pow(min(length(at) / radius, 1.0), 8.0)));
    sum += part(BRIGHT, 0.7 * exp(-dot(at / radius - vec2(-0.3, 0.6), at / radius - vec2(-0.3, 0.6)) * 30.0));
    return sum + part(at.y < 0.0 ? DARK : 1.0, 0.6 * line_cover(abs(foot) * view.x, 0.012, blur));
}

vec4 shade_crown(uint detail, vec2 quad_point, float blur) {
    float life = (float(detail & 1023) + 0.5) / 1024.0, sine = clamp(float(detail >> 10 & 63) / 63.0, 0.1, 0.92), seed = float(detail >> 18 & 1023) / 1024.0;
    uint kind = detail >> WETNESS_BITS & 3;
    vec2 at = vec2(quad_point.y, quad_point.x + CROWN_FOOT), view = vec2(sine, sqrt(1.0 - sine * sine));
    float first = kind == ON_DEEP_WATER ? BEFORE_JET : kind == AS_BUBBLE ? BEFORE_BUBBLE : 1.0;
    vec2 sum = life < first ? crown_wall(at, view, life / first, kind == ON_DRY, seed, blur)
        : kind == ON_DEEP_WATER ? jet(at, view, (life - first) / (1.0 - first), seed, blur)
        : bubble(at, view, seed, blur);
    return vec4(vec3(mix(1.0, sum.x / max(sum.y, 1e-6), float(detail >> 28) / 15.0)), min(sum.y, 2.0));
}

#endif
