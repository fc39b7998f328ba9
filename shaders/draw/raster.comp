#version 460
// Draws one tile in each workgroup, and blends it over the host's picture.
//
// Particles are faint and alike, so they need no sorting: a pixel adds up optical depth, and colour weighted by it. The
// sums are integers in shared memory, and so are the same in any order.
#include "draw/shapes.glsl"

const uint THREADS = 256;
const uint PIXELS = SCREEN_TILE * SCREEN_TILE;
// The sums count in steps of one over this.
const float FIXED_POINT = 16384.0;
// One sprite adds no more than this, so that a thousand at their brightest still fit.
const float MOST_ADDED = 256.0 * FIXED_POINT;

layout(local_size_x = THREADS) in;
layout(binding = 0) readonly buffer Sprites { Sprite sprites[]; };
layout(binding = 1) readonly buffer ListLengths { uint list_lengths[]; };
layout(binding = 2) readonly buffer ListEnds { uint list_ends[]; };
layout(binding = 3) readonly buffer Entries { uint entries[]; };
layout(binding = 4) uniform sampler2D depth;
layout(binding = 5, rgba16f) uniform image2D colour;

shared float distances[PIXELS];
shared uint sums[4][PIXELS];

// A quad, made ready for the pixels of this tile.
struct Stamp {
    Quad quad;
    mat2 quad_from_pixel;
    vec2 blur;
    ivec4 bounds;
    float sharpness; // of the fade before what is behind it
    float threshold;
    bool textured;
};

Stamp stamp_of(uint entry) {
    Quad quad = unpack_sprite(sprites[entries[entry]]);
    quad.centre -= vec2(gl_WorkGroupID.xy * SCREEN_TILE);
    mat2 inverted = inverse(quad.axes);
    vec2 blur = vec2(length(vec2(inverted[0].x, inverted[1].x)), length(vec2(inverted[0].y, inverted[1].y)));
    ivec4 bounds = ivec4(clamp(pixel_bounds(quad), vec4(0.0, 0.0, -1.0, -1.0), SCREEN_TILE - vec4(0.0, 0.0, 1.0, 1.0)));
    float sharpness = 1.0 / max(picture.looks[quad.kind].soft_distance, 1e-4);
    return Stamp(quad, inverted, blur, bounds, sharpness, picture.looks[quad.kind].alpha_threshold, picture.looks[quad.kind].textured != 0);
}

uvec4 contribution(Stamp stamp, ivec2 pixel) {
    vec2 at = stamp.quad_from_pixel * (vec2(pixel) + 0.5 - stamp.quad.centre);
    float gap = distances[pixel.y * SCREEN_TILE + pixel.x] - stamp.quad.distance - dot(stamp.quad.slope, at);
    if (gap <= 0.0 || max(abs(at.x), abs(at.y)) > 1.0) return uvec4(0);
    vec4 shaded = stamp.quad.colour * shade(stamp.quad.kind, stamp.textured, at, stamp.blur);
    float thickness = shaded.a < stamp.threshold ? 0.0 : shaded.a * min(gap * stamp.sharpness, 1.0) * FIXED_POINT;
    return uvec4(min(vec4(shaded.rgb, 1.0) * thickness, MOST_ADDED) + 0.5);
}

// Visits only the pixels inside the quad, row by row: a slanted streak fills little of its bounding box.
void draw_alone(Stamp stamp) {
    vec2 per_x = stamp.quad_from_pixel[0];
    vec2 pixels_per_unit = 1.0 / mix(per_x, vec2(1e-6), lessThan(abs(per_x), vec2(1e-6)));
    for (int y = stamp.bounds.y; y <= stamp.bounds.w; y++) {
        vec2 middles = stamp.quad.centre.x - 0.5 - stamp.quad_from_pixel[1] * (y + 0.5 - stamp.quad.centre.y) * pixels_per_unit;
        vec2 firsts = middles - abs(pixels_per_unit), lasts = middles + abs(pixels_per_unit);
        int last = int(floor(max(min(min(lasts.x, lasts.y), stamp.bounds.z), -1.0)));
        for (int x = int(ceil(min(max(max(firsts.x, firsts.y), stamp.bounds.x), SCREEN_TILE))); x <= last; x++) {
            uvec4 added = contribution(stamp, ivec2(x, y));
            if (added.a == 0) continue;
            for (int channel = 0; channel < 4; channel++) atomicAdd(sums[channel][y * SCREEN_TILE + x], added[channel]);
        }
    }
}

ivec2 own_pixel(uint turn) {
    uint index = turn * THREADS + gl_LocalInvocationIndex;
    return ivec2(index % SCREEN_TILE, index / SCREEN_TILE);
}

// The entries of one of this tile's lists.
uvec2 list_range(uint which) {
    uint list = (gl_WorkGroupID.y * picture.tiles.x + gl_WorkGroupID.x) * LISTS_PER_TILE + which;
    return min(uvec2(list_ends[list] - list_lengths[list], list_ends[list]), picture.entry_capacity);
}

void main() {
    uvec2 small = list_range(0), large = list_range(1);
    if (small.x == small.y && large.x == large.y) return;
    ivec2 corner = ivec2(gl_WorkGroupID.xy * SCREEN_TILE), size = ivec2(picture.lens.size);
    for (uint turn = 0; turn < PIXELS / THREADS; turn++) {
        uint index = turn * THREADS + gl_LocalInvocationIndex;
        distances[index] = distance_from_depth(picture.lens, texelFetch(depth, min(corner + own_pixel(turn), size - 1), 0).x);
        for (int channel = 0; channel < 4; channel++) sums[channel][index] = 0;
    }
    barrier();

    for (uint entry = small.x + gl_LocalInvocationIndex; entry < small.y; entry += THREADS) draw_alone(stamp_of(entry));
    uvec4 own_sums[PIXELS / THREADS];
    for (uint turn = 0; turn < PIXELS / THREADS; turn++) own_sums[turn] = uvec4(0);
    for (uint entry = large.x; entry < large.y; entry++) {
        Stamp stamp = stamp_of(entry);
        for (uint turn = 0; turn < PIXELS / THREADS; turn++) own_sums[turn] += contribution(stamp, own_pixel(turn));
    }
    barrier();

    for (uint turn = 0; turn < PIXELS / THREADS; turn++) {
        uint index = turn * THREADS + gl_LocalInvocationIndex;
        vec4 sum = vec4(own_sums[turn] + uvec4(sums[0][index], sums[1][index], sums[2][index], sums[3][index]));
        ivec2 pixel = corner + own_pixel(turn);
        if (sum.a == 0.0 || any(greaterThanEqual(pixel, size))) continue;
        vec4 behind = imageLoad(colour, pixel);
        vec3 radiance = min(sum.rgb / sum.a * picture.light_unit, 65000.0);
        imageStore(colour, pixel, vec4(mix(radiance, behind.rgb, exp(-sum.a / FIXED_POINT)), behind.a));
    }
}
