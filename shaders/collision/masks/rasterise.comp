#version 460
// Rasterises one tile of a height mask in each workgroup: conservatively, with atomic max in shared memory. It also
// downsamples the tile to coarse texels, and reports whether the fine texels add enough detail to need a sparse page.
#include "collision/masks/layout.glsl"
#include "collision/sources/geometry.glsl"
#include "frame/geometry.glsl"
#include "frame/wide_group.glsl"
#include "frame/work.glsl"

/// Texels are grown by this many metres, for the skin of triangles and for rounding.
const float TEXEL_MARGIN = 0.002;
const uint TEAM = 16;
// Triangles are taken this many at a time.
const uint BATCH = 2048;
// A triangle that covers more texels than this is shared by a team of `TEAM` threads.
const int MOST_FOR_ONE_THREAD = 24;
// A page needs its fine texels if a coarse one is off by more than this many metres.
const float TOLERANCE = 0.01;

/// Neighbouring triangles of one source, over one tile.
struct Patch {
    uint source;
    uint first_triangle;
    uint start; // how many triangles the tile's patches have before it
};

/// A tile to draw.
struct Tile {
    vec2 corner;
    uvec2 stored; // its first texel in the fine image
    float texel_size;
    uint first_patch;
    uint end_patch;
    uint triangle_count;
    uint page; // its index in `detail`
    uint bit; // among the tiles of its page
    uint store_fine;
};

layout(binding = 0) readonly buffer Tiles { Tile tiles[]; };
layout(binding = 1) readonly buffer Patches { Patch patches[]; };
layout(binding = 2) buffer Detail { uint detail[]; }; // for each page, a bit for each tile that needs its fine texels
layout(binding = 3, r32ui) writeonly uniform uimage2D coarse_heights;
layout(binding = 4, r32ui) writeonly uniform uimage2D fine_heights;
layout(push_constant) uniform Constants { uint tile_count; };

shared uint heights[TILE * TILE];
shared uvec2 large[BATCH]; // source and triangle
shared uint large_count, any_detail;

// A triangle seen from above, in texels from the tile's corner.
struct Footprint {
    ivec2 first, last;
    vec2 axes[3]; // the normal of each edge
    vec2 spans[3]; // the texel centres along each axis that touch the triangle
    vec3 plane; // the plane's greatest height over a texel, as a linear function of the texel's centre
    float top;
};

Footprint footprint(Tile tile, uint source, uint index) {
    mat3 v = triangle_in_scene(source, index);
    for (int i = 0; i < 3; i++) v[i].xz = (v[i].xz - tile.corner) / tile.texel_size;
    vec3 low = min(v[0], min(v[1], v[2])), high = max(v[0], max(v[1], v[2]));
    float radius = 0.5 + TEXEL_MARGIN / tile.texel_size + 1e-6 * largest(high - low);

    Footprint shape;
    shape.first = ivec2(clamp(ceil(low.xz - radius - 0.5), 0.0, float(TILE)));
    shape.last = ivec2(clamp(floor(high.xz + radius - 0.5), -1.0, TILE - 1.0));
    // The separating axis test needs no winding, so it also handles a wall, which is a line from above.
    for (int i = 0; i < 3; i++) {
        vec2 edge = v[(i + 1) % 3].xz - v[i].xz, axis = vec2(-edge.y, edge.x);
        float near = dot(axis, v[i].xz), far = dot(axis, v[(i + 2) % 3].xz), reach = radius * (abs(axis.x) + abs(axis.y));
        shape.axes[i] = axis;
        shape.spans[i] = vec2(min(near, far) - reach, max(near, far) + reach);
    }
    shape.top = high.y;
    shape.plane = vec3(0.0, 0.0, high.y);
    vec3 normal = cross(v[1] - v[0], v[2] - v[0]);
    if (abs(normal.y) > 1e-2 * (abs(normal.x) + abs(normal.z))) {
        vec2 slope = -normal.xz / normal.y;
        shape.plane = vec3(slope, v[0].y - dot(slope, v[0].xz) + radius * (abs(slope.x) + abs(slope.y)));
    }
    return shape;
}

void draw_texel(Footprint shape, ivec2 texel) {
    vec2 centre = vec2(texel) + 0.5;
    for (int i = 0; i < 3; i++) {
        float along = dot(shape.axes[i], centre);
        if (along < shape.spans[i].x || along > shape.spans[i].y) return;
    }
    atomicMax(heights[texel.y * TILE + texel.x], encode_height(min(shape.top, dot(shape.plane, vec3(centre, 1.0)))));
}

// Draws every `stride`th texel of the triangle's box.
void draw_texels(Footprint shape, int first, int stride) {
    ivec2 size = max(shape.last - shape.first + 1, 0);
    float per_row = 1.0 / size.x;
    for (int i = first; i < size.x * size.y; i += stride) {
        int row = int((i + 0.5) * per_row);
        draw_texel(shape, shape.first + ivec2(i - row * size.x, row));
    }
}

// Draws the tile's triangle `number` if it is small, or leaves it for a team.
void draw_alone(Tile tile, uint number) {
    uint at = tile.first_patch;
    for (uint end = tile.end_patch; end - at > 1;) {
        uint middle = (at + end) / 2;
        if (patches[middle].start <= number) at = middle; else end = middle;
    }
    uint source = patches[at].source, triangle = patches[at].first_triangle + number - patches[at].start;
    Footprint shape = footprint(tile, source, triangle);
    ivec2 size = max(shape.last - shape.first + 1, 0);
    if (size.x * size.y > MOST_FOR_ONE_THREAD) {
        large[atomicAdd(large_count, 1)] = uvec2(source, triangle);
    } else {
        draw_texels(shape, 0, 1);
    }
}

void store_coarse(Tile tile, uvec2 coarse) {
    uint lowest = ~0u, highest = 0;
    for (uint i = 0; i < COARSENESS * COARSENESS; i++) {
        uvec2 texel = coarse * COARSENESS + uvec2(i % COARSENESS, i / COARSENESS);
        lowest = min(lowest, heights[texel.y * TILE + texel.x]);
        highest = max(highest, heights[texel.y * TILE + texel.x]);
    }
    imageStore(coarse_heights, ivec2(tile.stored / COARSENESS + coarse), uvec4(highest));
    if (decode_height(highest) - decode_height(lowest) > TOLERANCE) atomicOr(any_detail, 1);
}

void main() {
    if (group_index() >= tile_count) return;
    Tile tile = tiles[group_index()];
    uint thread = gl_LocalInvocationIndex;
    for (uint i = thread; i < TILE * TILE; i += THREADS) heights[i] = 0;
    if (thread == 0) large_count = any_detail = 0;
    barrier();

    for (uint first = 0; first < tile.triangle_count; first += BATCH) {
        for (uint i = first + thread; i < min(first + BATCH, tile.triangle_count); i += THREADS) draw_alone(tile, i);
        barrier();
        for (uint i = thread / TEAM; i < large_count; i += THREADS / TEAM) draw_texels(footprint(tile, large[i].x, large[i].y), int(thread % TEAM), int(TEAM));
        barrier();
        if (thread == 0) large_count = 0;
        barrier();
    }

    const uint COARSE_SIDE = TILE / COARSENESS;
    if (thread < COARSE_SIDE * COARSE_SIDE) store_coarse(tile, uvec2(thread % COARSE_SIDE, thread / COARSE_SIDE));
    for (uint i = thread; tile.store_fine != 0 && i < TILE * TILE; i += THREADS) {
        imageStore(fine_heights, ivec2(tile.stored + uvec2(i % TILE, i / TILE)), uvec4(heights[i]));
    }
    barrier();
    if (thread == 0 && any_detail != 0) atomicOr(detail[tile.page], tile.bit);
    if (thread == 0 && any_detail == 0) atomicAnd(detail[tile.page], ~tile.bit);
}
