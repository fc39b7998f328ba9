// Samples the height masks, which are top-down height maps. A texel holds the top of whatever touches its column, so it
// is conservative: never too low.
#ifndef COLLISION_MASKS_HEIGHTS
#define COLLISION_MASKS_HEIGHTS
#include "collision/masks/layout.glsl"

/// Where a mask is.
struct Window {
    uvec4 stored; // in fine texels: the mask's origin in the image, then its corner's toroidal offset from that
    vec2 corner;
    float texels_per_metre;
    uint texels; // along a side
};

/// Where every mask is.
struct Windows {
    Window of[MASKS];
    uvec4 present; // whether each mask holds anything
};

layout(binding = 30) uniform WindowsBlock { Windows windows; };
layout(binding = 31) readonly buffer Pages { uint pages[]; };
layout(binding = 32) uniform usampler2D coarse_heights;
layout(binding = 33) uniform usampler2D fine_heights;

bool mask_covers(uint mask, vec2 low, vec2 high) {
    Window window = windows.of[mask];
    vec2 first = (low - window.corner) * window.texels_per_metre, last = (high - window.corner) * window.texels_per_metre;
    return min(first.x, first.y) >= 0.0 && max(last.x, last.y) < window.texels;
}

// Where a fine texel of the window is in the image.
uvec2 stored_texel(uint mask, uvec2 texel) {
    Window window = windows.of[mask];
    uvec2 shifted = texel + window.stored.zw;
    return window.stored.xy + min(shifted, shifted - window.texels);
}

uint page_of(uint mask, uvec2 stored) {
    return pages[stored.y / PAGE * (2 * windows.of[mask].texels / PAGE) + stored.x / PAGE];
}

// The height at a fine texel of the window. It comes from the fine image if `fine` is set and the page is resident.
float texel_height(uint mask, uvec2 texel, bool fine) {
    uvec2 stored = stored_texel(mask, texel);
    uint page = page_of(mask, stored);
    if (page == PAGE_BARE) return NO_HEIGHT;
    if (fine && page == PAGE_FINE) return decode_height(texelFetch(fine_heights, ivec2(stored), 0).x);
    return decode_height(texelFetch(coarse_heights, ivec2(stored / COARSENESS), 0).x);
}

uvec2 texel_at(uint mask, vec2 point) {
    return uvec2((point - windows.of[mask].corner) * windows.of[mask].texels_per_metre);
}

float mask_height(uint mask, vec2 point) {
    if (windows.present[mask] == 0 || !mask_covers(mask, point, point)) return NO_HEIGHT;
    return texel_height(mask, texel_at(mask, point), true);
}

float roof_height(vec2 point) {
    return mask_covers(MASK_ROOF, point, point) ? mask_height(MASK_ROOF, point) : mask_height(MASK_FAR_ROOF, point);
}

// The lowest and the highest coarse height over a rectangle. The range is unbounded if the mask does not cover it.
vec2 coarse_range(uint mask, vec2 low, vec2 high) {
    if (!mask_covers(mask, low, high)) return vec2(NO_HEIGHT, -NO_HEIGHT);
    uvec2 first = texel_at(mask, low) / COARSENESS, last = texel_at(mask, high) / COARSENESS;
    vec2 range = vec2(-NO_HEIGHT, NO_HEIGHT);
    for (uint z = first.y; z <= last.y; z++) {
        for (uint x = first.x; x <= last.x; x++) {
            float height = texel_height(mask, uvec2(x, z) * COARSENESS, false);
            range = vec2(min(range.x, height), max(range.y, height));
        }
    }
    return range;
}

#endif
