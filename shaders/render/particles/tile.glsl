// The particle rasteriser. A workgroup draws one screen tile and blends it over the image: the particles in front of
// any glass, or those behind it if `BEHIND_GLASS` is defined as true.
//
// Blending is order-independent. Particles are faint and similar, so a pixel sums optical depth, and colour weighted by
// it. The sums are fixed-point integers in shared memory, and so are the same in any order. A team of threads shares
// each sprite's rows, which balances the load whatever the sprite's size.
#ifndef RENDER_PARTICLES_TILE
#define RENDER_PARTICLES_TILE
#include "frame/wide_group.glsl"
#include "render/blend.glsl"
#include "render/lighting/daylight.glsl"
#include "render/particles/shapes.glsl"
#include "render/target/glass.glsl"

#ifndef BEHIND_GLASS
#define BEHIND_GLASS false
#endif
// A crown takes so many registers that far fewer tiles could be drawn at once. So in front of glass, the few tiles that
// have one get a pass of their own.
#ifndef DRAWS_CROWNS
#define DRAWS_CROWNS true
#endif

// Teams are larger in a tile with too few sprites for all its threads.
const uint SMALLEST_TEAM = 16, LARGEST_TEAM = 128;
// Rows are padded by one word, to avoid bank conflicts in shared memory.
const uint ROW = SCREEN_TILE + 1;
// The scale of the fixed-point sums.
const float FIXED_POINT = 16384.0;
// One sprite adds no more than this, so that a thousand at their brightest still fit.
const float MOST_ADDED = 256.0;

layout(binding = 0) readonly buffer Sprites { Sprite sprites[]; };
layout(binding = 1) readonly buffer ListLengths { uint list_lengths[]; };
layout(binding = 2) readonly buffer ListEnds { uint list_ends[]; };
layout(binding = 3) readonly buffer Entries { uint entries[]; };
layout(binding = 4) uniform sampler2D depth;
layout(binding = 5, rgba16f) uniform image2D colour;
layout(binding = 6) writeonly uniform image2D reactive;
layout(binding = 7) readonly buffer DaylightBlock { Daylight daylight; };

/// The images that a pass draws on, and how.
struct Surface {
    GlassLayout glass_layout;
    uvec2 corner; // of the canvas, in the reactive mask
    uint layered;
    uint masking; // whether to write the reactive mask
    uint beyond_water; // whether to draw what an eye under water sees through the surface
    uint between_panes; // behind glass: whether to draw what is in front of the second pane, or else what is behind both
};

Surface surface;
uint team;
shared float distances[SCREEN_TILE * ROW], glass_distances[BEHIND_GLASS ? SCREEN_TILE * ROW : 1];
shared uint has_glass;
shared uint sums[4][SCREEN_TILE * ROW];

// Rounds a number below 2²³ by addition, which is several times faster than a conversion.
uvec4 rounded(vec4 value) {
    const float UNIT_DIGITS = 8388608.0;
    return floatBitsToUint(value + UNIT_DIGITS) - floatBitsToUint(UNIT_DIGITS);
}

// Visits only the pixels inside the quad: a slanted streak fills little of its bounding box.
void draw_rows(Quad quad, uint shape) {
    mat2 quad_from_pixel = inverse(quad.axes);
    vec2 per_x = quad_from_pixel[0], blur = sqrt(per_x * per_x + quad_from_pixel[1] * quad_from_pixel[1]);
    vec2 pixels_per_unit = 1.0 / mix(per_x, vec2(1e-6), lessThan(abs(per_x), vec2(1e-6)));
    vec4 bounds = clamp(pixel_bounds(quad), vec4(0.0, 0.0, -1.0, -1.0), SCREEN_TILE - vec4(0.0, 0.0, 1.0, 1.0));
    float sharpness = 1.0 / max(picture.looks[quad.species].soft_distance, 1e-4), threshold = picture.looks[quad.species].alpha_threshold;
    vec4 added = min(vec4(quad.colour.rgb, 1.0) * quad.colour.a, MOST_ADDED) * FIXED_POINT;

    uint rows = min(team, SCREEN_TILE), columns = team / rows, member = gl_LocalInvocationIndex & team - 1;
    for (float y = bounds.y + (member & rows - 1); y <= bounds.w; y += rows) {
        vec2 at_first_column = quad_from_pixel * (vec2(0.5, y + 0.5) - quad.centre), middles = -at_first_column * pixels_per_unit;
        vec2 firsts = middles - abs(pixels_per_unit), lasts = middles + abs(pixels_per_unit);
        float x = ceil(min(max(max(firsts.x, firsts.y), bounds.x), SCREEN_TILE)) + member / SCREEN_TILE, last = min(min(lasts.x, lasts.y), bounds.z);
        for (uint index = uint(y * ROW + x); x <= last; x += columns, index += columns) {
            vec2 at = clamp(at_first_column + x * per_x, -1.0, 1.0);
            float ahead = quad.distance + (shape == CROWN ? 0.0 : shape == STREAK || shape == NEAR_STREAK || shape == GRAIN ? quad.slope.x * at.x : dot(quad.slope, at));
            float seen = clamp((distances[index] - ahead) * sharpness, 0.0, 1.0);
            if (BEHIND_GLASS) seen -= clamp((glass_distances[BEHIND_GLASS ? index : 0] - ahead) * sharpness, 0.0, 1.0);
            vec4 shaded = shade(shape, quad, at, blur);
            if (seen <= 0.0 || shaded.a * quad.colour.a <= threshold) continue;
            uvec4 amounts = rounded(added * vec4(shaded.rgb, 1.0) * (shaded.a * seen));
            for (int channel = 0; channel < 4; channel++) atomicAdd(sums[channel][index], amounts[channel]);
        }
    }
}

void draw(Sprite sprite) {
    Quad quad = unpack_sprite(sprite);
    quad.centre -= vec2(gl_WorkGroupID.xy * SCREEN_TILE);
    // Pass the shape as a constant, so that each call is specialised and its inner loop has no branch on it.
    switch (shape_of(quad)) {
    case STREAK: draw_rows(quad, STREAK); break;
    case NEAR_STREAK: draw_rows(quad, NEAR_STREAK); break;
    case GRAIN: draw_rows(quad, GRAIN); break;
    case RING: draw_rows(quad, RING); break;
    case PUFF: draw_rows(quad, PUFF); break;
    case CROWN: if (DRAWS_CROWNS) draw_rows(quad, CROWN); break;
    default: draw_rows(quad, TEXTURE);
    }
}

// After an upscaler, the canvas has more pixels than the picture that the media were drawn for.
PluviaRay ray_through(ivec2 pixel) {
    return pluvia_ray_at((vec2(pixel) + 0.5 - picture.jitter) / picture.lens.size);
}

void blend(ivec2 pixel, vec4 sum) {
    float transmittance = exp(-sum.a / FIXED_POINT);
    if (surface.masking != 0) imageStore(reactive, ivec2(surface.corner) + pixel, vec4(1.0 - transmittance));
    if (sum.a == 0.0) return;
    vec3 light = sum.rgb / sum.a * daylight.unit;
    // The glass is already composited, so the particles' colour must be seen through it here.
    for (int pane = surface.between_panes != 0 ? 0 : 1; BEHIND_GLASS && surface.glass_layout.has_layer != 0 && pane >= 0; pane--) {
        PluviaRay ray = ray_through(pixel);
        float metres = metres_to_glass(surface.glass_layout, ray, pixel, pane);
        if (metres >= pluvia_metres(ray, texelFetch(depth, pixel, 0).x)) continue;
        PluviaScattering scattering = pluvia_dry_scattering(ray, metres);
        vec4 glass = glass_at(surface.glass_layout, pixel, pane);
        light = scattering.light * glass.a + scattering.transmittance * glass.rgb + (1.0 - glass.a) * light;
    }
    imageStore(colour, pixel, composite_over(imageLoad(colour, pixel), light * (1.0 - transmittance), vec3(transmittance), surface.layered != 0));
}

float distance_to_glass(ivec2 pixel, int pane) {
    float stored = depth_of_glass(surface.glass_layout, pixel, pane);
    return stored > 0.0 && stored < 1.0 ? distance_from_depth(picture.lens, stored) : FAR_AWAY;
}

// The view depths at which a pixel's particles are occluded, and of the glass in front of them.
vec2 depth_limits(ivec2 pixel) {
    float opaque = distance_from_depth(picture.lens, texelFetch(depth, pixel, 0).x), glass = distance_to_glass(pixel, 0);
    if (pluvia_has(PLUVIA_HAS_WATER)) {
        PluviaRay ray = ray_through(pixel);
        float water = pluvia_water_distance(ray), water_depth = abs(water) / ray.stretch + picture.lens.near * (1.0 - picture.lens.perspective);
        if (surface.beyond_water == 0) opaque = water < 0.0 ? -FAR_AWAY : min(opaque, water_depth);
        // This pass draws only beyond the water's surface, so it ignores glass that is under water.
        else if (water < 0.0 && glass < water_depth) glass = FAR_AWAY;
    }
    float second = BEHIND_GLASS ? distance_to_glass(pixel, 1) : FAR_AWAY;
    if (BEHIND_GLASS && surface.between_panes != 0) opaque = second < opaque ? second : min(glass, opaque);
    else if (second < opaque) glass = max(glass, second);
    return vec2(opaque, min(glass, opaque));
}

void draw_tile(Surface given) {
    surface = given;
    uint tile = counter_of(gl_WorkGroupID.x, gl_WorkGroupID.y, picture.tiles), thread = gl_LocalInvocationIndex;
    if (!BEHIND_GLASS && DRAWS_CROWNS != (list_lengths[tile + HAS_CROWN] != 0)) return;
    uvec2 list = min(uvec2(list_ends[tile] - list_lengths[tile], list_ends[tile]), picture.entry_capacity);
    if (list.x == list.y && surface.masking == 0) return;
    ivec2 first = ivec2(gl_WorkGroupID.xy * SCREEN_TILE), size = ivec2(picture.lens.size);
    uint x = thread % SCREEN_TILE;
    if (BEHIND_GLASS) {
        if (thread == 0) has_glass = 0;
        barrier();
    }
    for (uint y = thread / SCREEN_TILE; y < SCREEN_TILE; y += THREADS / SCREEN_TILE) {
        vec2 ends = depth_limits(min(first + ivec2(x, y), size - 1));
        distances[y * ROW + x] = BEHIND_GLASS ? ends.x : ends.y;
        if (BEHIND_GLASS) glass_distances[BEHIND_GLASS ? y * ROW + x : 0] = ends.y;
        if (BEHIND_GLASS && ends.y < ends.x) atomicOr(has_glass, 1);
        for (int channel = 0; channel < 4; channel++) sums[channel][y * ROW + x] = 0;
    }
    barrier();
    if (BEHIND_GLASS && has_glass == 0) return;
    team = clamp(1u << findMSB(THREADS / max(list.y - list.x, 1) | 1), SMALLEST_TEAM, LARGEST_TEAM);
    for (uint entry = list.x + thread / team; entry < list.y; entry += THREADS / team) draw(sprites[entries[entry]]);
    barrier();
    for (uint y = thread / SCREEN_TILE; y < SCREEN_TILE; y += THREADS / SCREEN_TILE) {
        uint index = y * ROW + x;
        vec4 sum = vec4(sums[0][index], sums[1][index], sums[2][index], sums[3][index]);
        if (all(lessThan(first + ivec2(x, y), size))) blend(first + ivec2(x, y), sum);
    }
}

#endif
