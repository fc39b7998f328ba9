// The host's light: sun, sky and lamps, with their shadows. All of it is already multiplied by the exposure.
#ifndef RENDER_LIGHTING_LIGHTS
#define RENDER_LIGHTING_LIGHTS
#include "render/lighting/daylight.glsl"

/// Light culling bins along each axis. A bin is a slab, with a bit for each lamp that overlaps it. A point is lit by
/// the lamps that are in all three of its bins.
const uint LAMP_BINS = 64;
/// Half of the bins lie within this many metres of the camera. The rest grow wider, out to infinity.
const float LAMP_BIN_SCALE = 24.0;

/// A lamp: a point or spot light with a small radius.
struct LocalLight {
    vec3 position;
    float range; // metres at which it has faded out
    vec3 intensity;
    float radius;
    vec4 cone; // its strength in a direction d is saturate(dot(cone, vec4(d, 1))), squared
    uvec2 shadows; // its first shadow tile, and one past its last
    uint spares_volumes; // non-zero if it does not light smoke
    uint first_faces; // for +x, +y, +z, -x, -y and -z, four bits each: the tile to try first, counted from its own first
};

/// One shadow view, and its region of the shadow map.
struct ShadowTile {
    mat4 clip_from_scene;
    vec4 area; // corner and size in texture coordinates
    float layer;
    float towards_light; // 1 if depth grows towards the light, or else -1
    float bias;
};

layout(binding = 90) readonly buffer DaylightBlock { Daylight daylight; };
layout(binding = 91) readonly buffer LocalLights { LocalLight local_lights[]; };
layout(binding = 92) readonly buffer LampBins { uint lamp_bins[]; };
layout(binding = 93) readonly buffer ShadowTiles { ShadowTile shadow_tiles[]; };
layout(binding = 94) uniform sampler2D shadow_atlas;
layout(binding = 95) uniform sampler2DArray shadow_layers;

bool holds_point(uint view, vec3 point, out vec4 clip) {
    clip = shadow_tiles[view].clip_from_scene * vec4(point, 1.0);
    return all(lessThanEqual(abs(clip.xy), clip.ww)) && clip.z >= 0.0 && clip.z <= clip.w;
}

// A light's visibility at a point, with 2 x 2 percentage-closer filtering. The first of the light's views that contains
// the point is used, which serves cascades, spot lights and cube faces alike. The search starts at `likeliest`.
float shadow_visibility(uvec2 views, uint likeliest, vec3 point) {
    vec4 clip;
    uint view = views.x + likeliest, left = views.y - min(views.x, views.y);
    for (; left > 0 && !holds_point(view, point, clip); left--) view = view + 1 < views.y ? view + 1 : views.x;
    if (left == 0) return 1.0;
    ShadowTile tile = shadow_tiles[view];
    bool layered = daylight.shadows_layered != 0;
    vec2 size = vec2(layered ? textureSize(shadow_layers, 0).xy : textureSize(shadow_atlas, 0));
    vec2 ends[2] = {tile.area.xy * size, (tile.area.xy + tile.area.zw) * size};
    vec2 texel = mix(ends[0], ends[1], 0.5 + 0.5 * clip.xy / clip.w);
    texel = clamp(texel, min(ends[0], ends[1]) + 0.5, max(ends[0], ends[1]) - 0.501) - 0.5;
    vec2 between = (floor(texel) + 1.0) / size, t = fract(texel);
    vec4 depths = layered ? textureGather(shadow_layers, vec3(between, tile.layer)) : textureGather(shadow_atlas, between);
    vec4 lit = step(tile.towards_light * (depths - clip.z / clip.w), vec4(tile.bias));
    return mix(mix(lit.w, lit.z, t.x), mix(lit.x, lit.y, t.x), t.y);
}

float shadow_visibility(uvec2 views, vec3 point) { return shadow_visibility(views, 0, point); }

// The irradiance from the sun on a surface that faces it.
vec3 sunlight_at(vec3 point) {
    return daylight.sun * shadow_visibility(daylight.sun_shadows, point);
}

// The same from a lamp, and the direction towards it. Its shadow is looked up at `shaded`.
vec3 lamplight_at(uint index, vec3 point, vec3 shaded, out vec3 towards) {
    LocalLight lamp = local_lights[index];
    vec3 offset = lamp.position - point;
    float squared = dot(offset, offset) + 1e-8, share = squared / (lamp.range * lamp.range);
    towards = offset * inversesqrt(squared);
    float reach = clamp(1.0 - share * share, 0.0, 1.0) * clamp(dot(lamp.cone, vec4(-towards, 1.0)), 0.0, 1.0);
    if (reach == 0.0) return vec3(0.0);
    vec3 away = shaded - lamp.position, far = abs(away);
    uint face = far.x >= max(far.y, far.z) ? (away.x < 0.0 ? 3 : 0) : far.y >= far.z ? (away.y < 0.0 ? 4 : 1) : away.z < 0.0 ? 5 : 2;
    float lit = shadow_visibility(lamp.shadows, lamp.first_faces >> 4 * face & 15, shaded);
    return lamp.intensity * (reach * reach * lit / max(squared, lamp.radius * lamp.radius));
}

vec3 lamplight_at(uint index, vec3 point, out vec3 towards) { return lamplight_at(index, point, point, towards); }

// Iterates over the lamps that may reach a point:
// `for (LampCursor cursor = lamps_near(point); next_lamp(cursor);) use(cursor.lamp);`
struct LampCursor {
    uvec3 rows;
    uint word;
    uint bits;
    uint lamp;
};

uint lamp_words() {
    return (daylight.lamp_count + 31) / 32;
}

LampCursor lamps_near(vec3 point) {
    vec3 offset = point - daylight.eye;
    uvec3 bins = min(uvec3((offset / (abs(offset) + LAMP_BIN_SCALE) + 1.0) * (0.5 * LAMP_BINS)), LAMP_BINS - 1);
    return LampCursor((bins + uvec3(0, 1, 2) * LAMP_BINS) * lamp_words(), 0, 0, 0);
}

bool next_lamp(inout LampCursor cursor) {
    for (; cursor.bits == 0; cursor.word++) {
        if (cursor.word == lamp_words()) return false;
        cursor.bits = lamp_bins[cursor.rows.x + cursor.word] & lamp_bins[cursor.rows.y + cursor.word] & lamp_bins[cursor.rows.z + cursor.word];
    }
    cursor.lamp = 32 * (cursor.word - 1) + findLSB(cursor.bits);
    cursor.bits &= cursor.bits - 1;
    return true;
}

#endif
