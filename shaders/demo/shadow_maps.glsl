// Shadow maps: four cascades for the sun, a cube for each lamp, and one map for each of several directions over the
// sky, which casts the shadows on an overcast day.
#ifndef DEMO_SHADOW_MAPS
#define DEMO_SHADOW_MAPS

/// The number of the sun's cascades. The finest is first.
const uint CASCADES = 4;
/// The number of directions over the sky. The zenith is first.
const uint SKY_DIRECTIONS = 16;
/// Metres to the near plane of a lamp's shadow map. Depth is this over the distance along a face's axis.
const float LAMP_NEAR = 0.01;
// A surface is looked up this many texels along its normal, which clears it of the four texels round it.
const float NORMAL_OFFSET = 1.45;

/// An orthographic view in an atlas.
struct Tile {
    mat4 clip_from_eye;
    vec4 area; // its corner and its size in the atlas
    vec3 towards_light;
    float texel; // metres
};

/// Where every tile stands this frame.
struct Tiles {
    Tile sun[CASCADES];
    Tile sky[SKY_DIRECTIONS];
};

layout(binding = 26) uniform TilesBlock { Tiles tiles; };
layout(binding = 27) uniform sampler2DShadow light_atlas; // the sun and the lamps
layout(binding = 28) uniform sampler2DShadow sky_atlas;

vec3 shadow_clip_position(Tile tile, vec3 position) { return (tile.clip_from_eye * vec4(position, 1.0)).xyz; }

// Zero in the middle of a tile, and one at its edge.
float distance_from_centre(vec3 clip) { return max(abs(clip.x), abs(clip.y)); }

// The filtered share of the four texels round a point that light it.
float lit_in_tile(sampler2DShadow atlas, Tile tile, vec3 clip) {
    return textureLod(atlas, vec3(tile.area.xy + tile.area.zw * (0.5 + 0.5 * clamp(clip.xy, -0.99, 0.99)), clip.z), 0.0);
}

// A point is lit only if all four texels light it. In a corner, one of them is always inside the room, so no light
// comes through a wall of no thickness.
float lit_by_all(float share) { return step(0.998, share); }

// The weight of a direction of the sky for a surface. An overcast sky is three times as bright overhead as at the
// horizon (Moon and Spencer, 1942).
float sky_weight(uint direction, vec3 plane) {
    vec3 towards = tiles.sky[direction].towards_light;
    return (clamp(dot(towards, plane), 0.0, 1.0) + 0.01) * (1.0 + 2.0 * towards.y);
}

// As `lit_in_tile`, for one direction of the sky. `outside` goes from 0 to 1 as the point leaves the map.
float lit_from_sky(uint direction, vec3 position, out float outside) {
    vec3 clip = shadow_clip_position(tiles.sky[direction], position);
    outside = smoothstep(0.8, 1.0, distance_from_centre(clip));
    return lit_in_tile(sky_atlas, tiles.sky[direction], clip);
}

// The finest cascade that holds a point, or CASCADES. A random number dithers one into the next.
uint cascade_at(vec3 position, float random) {
    uint cascade = 0;
    while (cascade < CASCADES && distance_from_centre(shadow_clip_position(tiles.sun[cascade], position)) > 0.95 - 0.1 * random) {
        cascade++;
    }
    return cascade;
}

float lit_by_sun(uint cascade, vec3 position) {
    return lit_in_tile(light_atlas, tiles.sun[cascade], shadow_clip_position(tiles.sun[cascade], position));
}

// As `lit_in_tile`, for a surface that is `offset` from a lamp. `shadow` is the lamp's.
float lit_by_lamp(vec4 shadow, vec3 offset, vec3 plane) {
    float texel = 1.0 / (shadow.z * float(textureSize(light_atlas, 0).x));
    vec3 far = abs(offset);
    offset += plane * (NORMAL_OFFSET * 2.0 * texel * max(far.x, max(far.y, far.z)));
    far = abs(offset);
    float axis = far.x >= max(far.y, far.z) ? 0.0 : far.y >= far.z ? 1.0 : 2.0;
    vec3 turned = axis == 0.0 ? offset : axis == 1.0 ? offset.yzx : offset.zxy;
    vec2 across = 0.5 + 0.5 * vec2(-turned.y / turned.x, turned.z / abs(turned.x));
    vec2 place = vec2(axis, turned.x < 0.0) + clamp(across, 0.5 * texel, 1.0 - 0.5 * texel);
    return textureLod(light_atlas, vec3(shadow.xy + shadow.zw * place, LAMP_NEAR / abs(turned.x)), 0.0);
}

#endif
