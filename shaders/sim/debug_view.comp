#version 460
// Draws a debug view of the collision scene. It runs with the simulation, since only that may read the aquarium and the
// masks.
#include "collision/aquarium/marks.glsl"
#include "collision/scene.glsl"
#include "frame/lens.glsl"
#include "sim/precipitation/particle.glsl"

/// The signed distance field on a horizontal plane.
const uint VIEW_SLICE = 1;
/// The field's zero surface.
const uint VIEW_SURFACE = 2;
/// Each brick's state.
const uint VIEW_BRICKS = 3;
/// The aquarium, the culling wedge and the rain box.
const uint VIEW_BOUNDS = 4;
/// The four masks' heights.
const uint VIEW_MASKS = 5;
/// Which of the masks' pages have memory.
const uint VIEW_PAGES = 6;

/// What to draw, and from where.
struct Inspection {
    Lens lens;
    RainBox rain;
    vec3 eye; // the tracked position
    float slice;  // the height of the plane
    vec2 apex;    // of the culling wedge
    vec2 facing;
    float half_angle;
    float always_kept;
    uint view;
};

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform InspectionBlock { Inspection inspection; };
layout(binding = 2, rg32ui) writeonly uniform uimage2D overlay; // colour and view depth

const vec3 OUTSIDE = vec3(1.0, 0.55, 0.15), INSIDE = vec3(0.15, 0.5, 1.0), CULLED = vec3(0.1, 0.15, 0.6), NO_FIELD = vec3(1.0, 0.1, 0.8);
const vec3 READY = vec3(0.1, 0.8, 0.3), EMPTY = vec3(0.3), REBUILT = vec3(1.0, 0.25, 0.05);

// The pixel's ray is `origin + ahead * stride`.
vec3 origin, stride;
vec4 colour = vec4(0.0);
float ahead = 0.0;

// Where the ray enters a box, and where it leaves.
vec2 intersect_box(vec3 low, vec3 high) {
    vec3 a = (low - origin) / stride, b = (high - origin) / stride;
    return vec2(max(largest(min(a, b)), inspection.lens.near), smallest(max(a, b)));
}

float aquarium_side() {
    return grid.bricks * BRICK * grid.voxel;
}

vec3 state_colour(FieldLocation location) {
    uint state = location.word & BRICK_STATE;
    return state == BRICK_CULLED ? CULLED : state == BRICK_EMPTY ? EMPTY : state == BRICK_READY ? READY : NO_FIELD;
}

void draw_plane() {
    ahead = (inspection.slice - origin.y) / stride.y;
    if (!(ahead > 0.0) || !in_aquarium(origin + ahead * stride)) return;
    FieldLocation location = locate(origin + ahead * stride);
    bool seam = any(lessThan(location.voxel.xz, vec2(0.4)));
    colour = vec4(state_colour(location) * (seam ? 0.3 : 1.0), 0.5);
    if (inspection.view != VIEW_SLICE || !has_voxels(location)) return;
    float voxels = field_gradient(location).w / grid.voxel;
    vec3 band = (voxels < 0.0 ? INSIDE : OUTSIDE) * (0.65 + 0.35 * cos(TAU * voxels));
    colour = vec4(mix(abs(voxels) < 0.15 ? vec3(1.0) : band, EMPTY, smoothstep(3.0, CLAMP_VOXELS, voxels)), 0.85);
}

// Steps the ray from brick to brick, and draws the first that this step rebuilt.
void draw_dirty_bricks() {
    vec2 span = intersect_box(grid.low, grid.low + aquarium_side());
    float size = BRICK * grid.voxel;
    for (uint i = 0; i < 3 * grid.bricks && span.x < span.y; i++) {
        uvec3 brick = uvec3(clamp((origin + (span.x + 1e-3) * stride - grid.low) / size, 0.0, grid.bricks - 1.0));
        vec3 low = grid.low + vec3(brick) * size;
        FieldLocation location = locate(low + 0.5 * size);
        bool rebuilt = is_marked(DIRTY, brick, grid.bricks) || is_marked(MAYBE_DIRTY, brick, grid.bricks) && (location.word & BRICK_MOVED) != 0;
        if (rebuilt && has_voxels(location) && (colour.a == 0.0 || span.x < ahead)) {
            colour = vec4(REBUILT * (1.0 - 0.5 * length(fract((origin + span.x * stride - low) / size) - 0.5)), 0.55);
            ahead = span.x;
            return;
        }
        span.x = max(intersect_box(low, low + size).y, span.x + 1e-3);
    }
}

// Sphere-traces the field.
void draw_surface() {
    vec2 span = intersect_box(grid.low, grid.low + aquarium_side());
    colour = vec4(0.0, 0.0, 0.0, 0.85);
    for (int i = 0; i < 512 && span.x < span.y; i++) {
        FieldLocation location = locate(origin + span.x * stride);
        vec4 slope = has_voxels(location) ? field_gradient(location) : vec4(CLAMP_VOXELS * grid.voxel);
        // A surface with no thickness has no inside, so its distance may never fall below half a voxel.
        if (slope.w < 0.5 * grid.voxel) {
            vec3 normal = direction_or(slope.xyz, UP);
            colour = vec4((0.55 + 0.45 * normal) * (0.35 + 0.65 * abs(dot(normal, normalize(stride)))), 1.0);
            return;
        }
        span.x += max(slope.w - 0.5 * grid.voxel, 0.1 * grid.voxel) / length(stride);
    }
}

void draw_line(vec3 from, vec3 to, vec3 tint) {
    vec3 along = to - from, normal = cross(stride, along);
    vec3 nearest = from + along * clamp(dot(cross(from - origin, stride), normal) / max(dot(normal, normal), 1e-12), 0.0, 1.0);
    vec3 view = map_point(inspection.lens.view_from_scene, nearest);
    float cover = 1.75 - distance(pixel_of(inspection.lens, view), vec2(gl_GlobalInvocationID.xy) + 0.5);
    if (view.z <= inspection.lens.near || cover <= colour.a) return;
    colour = vec4(tint, min(cover, 1.0));
    ahead = view.z;
}

void draw_box(RainBox box, vec3 tint) {
    for (int edge = 0; edge < 12; edge++) {
        vec3 from, to;
        for (int i = 0; i < 3; i++) {
            int axis = (edge / 4 + i) % 3;
            from[axis] = i == 0 ? -1.0 : (edge & i) != 0 ? 1.0 : -1.0;
            to[axis] = i == 0 ? 1.0 : from[axis];
        }
        draw_line(point_in_box(box, from * box.half_size), point_in_box(box, to * box.half_size), tint);
    }
}

vec3 on_plane(vec2 centre, vec2 direction, float angle) {
    vec2 point = centre + cos(angle) * direction + sin(angle) * vec2(-direction.y, direction.x);
    return vec3(point.x, inspection.slice, point.y);
}

void draw_bounds() {
    draw_box(RainBox(vec4(0.0, 0.0, 0.0, 1.0), grid.low + 0.5 * aquarium_side(), vec3(0.5 * aquarium_side())), READY);
    draw_box(inspection.rain, INSIDE);
    if (inspection.half_angle >= 0.499 * TAU) return;
    const int SEGMENTS = 24;
    vec2 radius = vec2(inspection.always_kept, 0.0), reach = 0.5 * aquarium_side() * inspection.facing;
    for (int i = 0; i < SEGMENTS; i++) {
        vec2 ends = vec2(i, i + 1) / SEGMENTS, arc = (2.0 * ends - 1.0) * inspection.half_angle;
        draw_line(on_plane(inspection.eye.xz, radius, TAU * ends.x), on_plane(inspection.eye.xz, radius, TAU * ends.y), OUTSIDE);
        draw_line(on_plane(inspection.apex, reach, arc.x), on_plane(inspection.apex, reach, arc.y), OUTSIDE);
    }
    for (float turn = -1.0; turn <= 1.0; turn += 2.0) {
        draw_line(on_plane(inspection.apex, vec2(0.0), 0.0), on_plane(inspection.apex, reach, turn * inspection.half_angle), OUTSIDE);
    }
}

// Four panels along the bottom, with -Z up: near roofs, far roofs, water and ground.
void draw_masks() {
    vec2 size = inspection.lens.size, pixel = vec2(gl_GlobalInvocationID.xy) + 0.5;
    float panel = min(size.x / MASKS, 0.5 * size.y);
    vec2 at = vec2(pixel.x, pixel.y - size.y + panel) / panel, within = (fract(at) - 0.02) / 0.96;
    uint mask = uint(at.x);
    if (at.y < 0.0 || mask >= MASKS || within != clamp(within, 0.0, 0.9999)) return;
    Window window = windows.of[mask];
    uvec2 texel = uvec2(within * window.texels);
    float height = texel_height(mask, texel, true), over_eye = height - inspection.eye.y;
    vec3 relief = height == NO_HEIGHT ? vec3(0.01) : mix(INSIDE, OUTSIDE, smoothstep(-3.0, 6.0, over_eye)) * (0.6 + 0.4 * fract(over_eye));
    uint page = page_of(mask, stored_texel(mask, texel));
    vec3 state = page == PAGE_FINE ? READY : page == PAGE_COARSE ? CULLED : vec3(0.02);
    bool seam = any(lessThan(vec2(texel % PAGE), vec2(window.texels / panel)));
    colour = vec4(inspection.view == VIEW_MASKS ? relief : seam ? vec3(0.0) : state + 0.15 * relief, 1.0);
    if (distance(within, vec2(texel_at(mask, inspection.eye.xz)) / window.texels) * panel < 2.0) colour = vec4(1.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(overlay)))) return;
    origin = point_at(inspection.lens, vec2(pixel) + 0.5, 0.0);
    stride = point_at(inspection.lens, vec2(pixel) + 0.5, 1.0) - origin;
    stride = mix(stride, vec3(1e-9), equal(stride, vec3(0.0)));

    if (inspection.view == VIEW_SLICE || inspection.view == VIEW_BRICKS) draw_plane();
    if (inspection.view == VIEW_BRICKS) draw_dirty_bricks();
    if (inspection.view == VIEW_SURFACE) draw_surface();
    if (inspection.view == VIEW_BOUNDS) draw_bounds();
    if (inspection.view >= VIEW_MASKS) draw_masks();
    imageStore(overlay, pixel, uvec4(packUnorm4x8(colour), floatBitsToUint(ahead), 0, 0));
}
