// Shadow maps: four cascades for the sun, and one map for each of several directions over the sky, which casts the
// shadows on an overcast day.
#ifndef DEMO_SHADOW_MAPS
#define DEMO_SHADOW_MAPS

/// The sun's atlas has this many cascades a side, the finest first.
const uint SUN_COLUMNS = 2;
/// The sky's atlas has this many directions a side, the zenith first.
const uint SKY_COLUMNS = 4;
const uint CASCADES = SUN_COLUMNS * SUN_COLUMNS;
const uint SKY_DIRECTIONS = SKY_COLUMNS * SKY_COLUMNS;

/// An orthographic view in an atlas.
struct Tile {
    mat4 clip_from_eye;
    vec3 towards_light;
    float texel; // metres
};

/// Where every tile stands this frame.
struct Tiles {
    Tile sun[CASCADES];
    Tile sky[SKY_DIRECTIONS];
};

layout(binding = 26) uniform TilesBlock { Tiles tiles; };
layout(binding = 27) uniform sampler2DShadow sun_atlas;
layout(binding = 28) uniform sampler2DShadow sky_atlas;

// A surface's position in a tile's clip space, with a normal offset and a bias against self-shadowing.
vec3 shadow_clip_position(Tile tile, vec3 position, vec3 plane) {
    return (tile.clip_from_eye * vec4(position + (1.3 * plane + 0.5 * tile.towards_light) * tile.texel, 1.0)).xyz;
}

// Zero in the middle of a tile, and one at its edge.
float distance_from_centre(vec3 clip) {
    return max(abs(clip.x), abs(clip.y));
}

float lit_in_tile(sampler2DShadow atlas, uint columns, uint index, vec3 clip) {
    vec2 uv = (vec2(index % columns, index / columns) + 0.5 + 0.5 * clamp(clip.xy, -0.99, 0.99)) / float(columns);
    return textureLod(atlas, vec3(uv, clip.z), 0.0);
}

#endif
