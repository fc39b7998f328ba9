#version 460
// Finds where each pixel's ray meets the water, and on which side of it the ray starts.
//
// A ray is traced against the water sources' triangles, which gives the plane of the water at rest, and is then marched
// through the waves on that plane. An eye among the waves, or under them, starts from the plane that is nearest to it.
#include "collision/enclosures/dry.glsl"
#include "include/air.glsl"
#include "render/water/sheets.glsl"
#include "sim/waves/wave_bands.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1, r32f) writeonly uniform image2D distances;
layout(binding = 2) uniform sampler2D entries;
layout(push_constant) uniform Constants {
    vec4 near_plane; // the water near the eye: its dot product with a point is the height above it; zero if there is none
    float port; // metres ahead of the eye at which a ray is judged to start above or under water
    uint has_entries; // the eye is in a dry place, and `enter.comp` has found where rays leave it for the water
};

// Rays among the waves look for a crest within this many of the longest wavelengths.
const float WAVES_SEEN = 30.0;
const int MOST_STEPS = 96;
// Hulls round off their corners, and basins are cut at only three heights. Both err by less than this many metres.
const float DRY_PLACE_ERROR = 0.15;

// Whether there is water where a ray meets a plane's waves. The point may be past the surface's edge, or inside a boat.
// Just in front of a wall, it is also inside if the ray comes from there.
bool is_water_at(vec4 plane, PluviaRay ray, float metres, bool is_at_wall) {
    float room = 2.0 * wave_bands.highest + 0.5;
    if (trace_water(ray.origin + metres * ray.direction + UP * room, -UP, 2.0 * room).y == 0.0) return false;
    for (int back = 0; back <= int(is_at_wall); back++) {
        vec3 point = ray.origin + (metres - back * DRY_PLACE_ERROR) * ray.direction;
        float rise = dot(plane, vec4(point, 1.0));
        if (is_kept_dry(point - UP * rise, rise)) return false;
    }
    return true;
}

float height_above_waves(vec4 plane, vec3 point) {
    return dot(plane, vec4(point, 1.0)) - wave_height(band_maps, point.xz);
}

// Ray marches the wave height field over a plane, and returns the metres to it. `side` is 1 from above and -1 from
// below.
float march_waves(vec4 plane, PluviaRay ray, float side, float nearest, float farthest) {
    float height = side * dot(plane, vec4(ray.origin, 1.0)), sinking = -side * dot(plane.xyz, ray.direction);
    float calm = sinking * height > 0.0 && sinking > 0.0 ? height / sinking : PLUVIA_FAR;
    float start = max((height - wave_bands.highest) / max(sinking, 1e-9), nearest);
    float end = min(abs(sinking) > 1e-6 ? (height + sign(sinking) * wave_bands.highest) / sinking : PLUVIA_FAR, start + WAVES_SEEN * wave_bands.wavelength);
    // Waves that are under a pixel high are not worth finding.
    float pixels = wave_bands.highest * abs(pluvia_air.projection.y * pluvia_air.size.y) / mix(1.0, start, pluvia_air.perspective);
    if (pixels < 2.0 || start >= farthest || end <= start) return calm;

    // The gap to the waves cannot close faster than this, so a step of gap / closing misses no crest.
    float closing = max(sinking, 0.0) + 1.5 * sqrt(wave_bands.bands[0].w + wave_bands.bands[1].w) * length(ray.direction.xz) + 1e-6;
    vec2 clear = vec2(start, max(side * height_above_waves(plane, ray.origin + start * ray.direction), 0.0)), blocked = clear;
    for (int step = 0; step < MOST_STEPS && blocked.y >= 0.0 && blocked.x < min(end, farthest); step++) {
        clear = blocked;
        float least = max(min(0.02 * wave_bands.wavelength, 0.2 * (end - start)), 0.04 * (clear.x - start));
        blocked.x += max(clear.y / closing, least);
        blocked.y = side * height_above_waves(plane, ray.origin + blocked.x * ray.direction);
    }
    if (blocked.y >= 0.0) return blocked.x < farthest ? max(calm, blocked.x) : PLUVIA_FAR;
    for (int refinement = 0; refinement < 3; refinement++) {
        float middle = mix(clear.x, blocked.x, clamp(clear.y / (clear.y - blocked.y), 0.1, 0.9));
        vec2 there = vec2(middle, side * height_above_waves(plane, ray.origin + middle * ray.direction));
        if (there.y >= 0.0) clear = there; else blocked = there;
    }
    return mix(clear.x, blocked.x, clear.y / (clear.y - blocked.y));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(distances)))) return;
    PluviaRay ray = pluvia_ray(pixel);
    float opaque = pluvia_metres(ray, texelFetch(depth, pixel, 0).x), clipped = pluvia_clipped_metres(ray);
    float side = 1.0, metres = PLUVIA_FAR;
    float entry = has_entries != 0 ? texelFetch(entries, pixel, 0).x : port * ray.stretch;
    bool is_near_water = near_plane.y != 0.0 && entry < PLUVIA_FAR;
    for (int search = is_near_water ? 0 : 1; search < 2 && metres >= opaque && side > 0.0; search++) {
        vec4 plane = near_plane;
        float nearest = max(clipped, search == 0 ? entry : 0.0);
        if (search == 0) {
            side = height_above_waves(plane, ray.origin + nearest * ray.direction) < 0.0 ? -1.0 : 1.0;
        } else {
            // Trace beyond the opaque depth, since a crest may stand in front of an object that hides the water at
            // rest.
            plane = trace_water(ray.origin + clipped * ray.direction, ray.direction, opaque - clipped + wave_bands.highest / max(abs(ray.direction.y), 0.02));
            bool is_other = plane.y != 0.0 && (!is_near_water || abs(plane.w - near_plane.w) > 0.01);
            if (!is_other || dot(plane, vec4(ray.origin + clipped * ray.direction, 1.0)) <= 0.0) break;
        }
        metres = march_waves(plane, ray, side, nearest, opaque);
        if (metres < opaque && !is_water_at(plane, ray, metres, side > 0.0 && opaque - metres < DRY_PLACE_ERROR)) metres = PLUVIA_FAR;
    }
    imageStore(distances, pixel, vec4(side * (metres < opaque ? max(metres, 1e-4) : PLUVIA_FAR)));
}
