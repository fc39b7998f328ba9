#version 460
// Rasterises the user interface's triangles over the image, in order. A workgroup takes one non-empty tile.

/// Pixels along a tile's side.
const uint OVERLAY_TILE = 16;

/// A corner of a triangle.
struct OverlayVertex {
    vec2 position;
    vec2 uv;
    uint colour; // sRGB, premultiplied
    uint unused;
};

/// A triangle that runs clockwise on the screen.
struct OverlayTriangle {
    vec4 clip;
    OverlayVertex corners[3];
};

layout(local_size_x = OVERLAY_TILE, local_size_y = OVERLAY_TILE) in;
layout(binding = 0) readonly buffer Tiles { uvec4 tiles[]; }; // a tile's position, then its range of `entries`
layout(binding = 1) readonly buffer Entries { uint entries[]; };
layout(binding = 2) readonly buffer Triangles { OverlayTriangle triangles[]; };
layout(binding = 3) uniform sampler2D glyphs;
layout(binding = 4, rgba8) uniform image2D display;

// An edge function. Two triangles evaluate their shared edge from the same end, so exactly one covers each pixel on it.
bool is_inside(vec2 from, vec2 to, vec2 point, out float weight) {
    bool forward = from.y < to.y || (from.y == to.y && from.x < to.x);
    vec2 start = forward ? from : to, along = (forward ? to : from) - start, offset = point - start;
    float side = along.x * offset.y - along.y * offset.x;
    weight = abs(side);
    return forward == (side >= 0.0);
}

void main() {
    uvec4 tile = tiles[gl_WorkGroupID.x];
    ivec2 pixel = ivec2(tile.xy * OVERLAY_TILE + gl_LocalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(display)))) return;
    vec2 point = vec2(pixel) + 0.5;
    vec3 colour = imageLoad(display, pixel).rgb;
    for (uint entry = tile.z; entry < tile.w; entry++) {
        OverlayTriangle triangle = triangles[entries[entry]];
        OverlayVertex a = triangle.corners[0], b = triangle.corners[1], c = triangle.corners[2];
        vec3 weights;
        if (point != clamp(point, triangle.clip.xy, triangle.clip.zw) || !is_inside(b.position, c.position, point, weights.x)
            || !is_inside(c.position, a.position, point, weights.y) || !is_inside(a.position, b.position, point, weights.z)) continue;
        weights /= max(weights.x + weights.y + weights.z, 1e-20);
        vec4 paint = mat3x4(unpackUnorm4x8(a.colour), unpackUnorm4x8(b.colour), unpackUnorm4x8(c.colour)) * weights;
        paint *= textureLod(glyphs, mat3x2(a.uv, b.uv, c.uv) * weights, 0.0);
        colour = paint.rgb + colour * (1.0 - paint.a);
    }
    imageStore(display, pixel, vec4(colour, 1.0));
}
