// Written by `cargo shaders` from include/collide.glsl.
//
// Collides a host's own particles with all that stops the rain.
//
//     #define PLUVIA_COLLIDE_SET 1
//     #define PLUVIA_COLLIDE_BINDING 0 // PLUVIA_COLLIDE_BUFFERS storage buffers, then PLUVIA_COLLIDE_IMAGES samplers
//     #include "include/collide.hlsl"
//
//     PluviaHit hit = pluvia_trace(pluvia_collision_point(before), pluvia_collision_point(after));
//     if (hit.found) velocity = reflect(velocity, pluvia_collision_direction(hit.normal));
//
// `pluvia_trace` is exact. `pluvia_distance` and `pluvia_normal` read the aquarium, the distance field round the view,
// which is quicker, and good to a voxel where `pluvia_has_distance` holds.
//
// Positions and directions are in scene space: metres from the view's origin, with Y up.
#ifndef PLUVIA_COLLIDE
#define PLUVIA_COLLIDE
#include "include/prelude.hlsl"

/// Voxels along a brick's side.
static const uint PLUVIA_C_BRICK = 8;
/// Distances are clamped at this many voxels.
static const float PLUVIA_C_CLAMP_VOXELS = 4.0;

/// The brick was skipped by culling, and holds nothing.
static const uint PLUVIA_C_BRICK_CULLED = 0;
/// No surface is within the clamp distance of the brick. Its voxels are not written.
static const uint PLUVIA_C_BRICK_EMPTY = 1;
/// The brick's voxels are up to date.
static const uint PLUVIA_C_BRICK_READY = 2;
/// A source near the brick has no field in an atlas.
static const uint PLUVIA_C_BRICK_NO_FIELD = 3;
/// The bits of a brick's word that hold one of the states above. The word's upper half is a half float, the slack: the
/// most by which the brick's voxels may overstate a distance.
static const uint PLUVIA_C_BRICK_STATE = 3;
/// A source with no triangles is near the brick.
static const uint PLUVIA_C_BRICK_FIELD_ONLY = 4;
/// An instance that has moved is near the brick.
static const uint PLUVIA_C_BRICK_MOVED = 8;

/// Where the aquarium is.
struct PluviaCGrid {
    float3 low;
    float voxel; // metres
    uint3 wrap; // where the lowest brick is stored
    uint pluvia_c_bricks; // along a side
};

uint3 pluvia_c_stored_brick(PluviaCGrid pluvia_c_grid, uint3 brick) {
    uint3 shifted = brick + pluvia_c_grid.wrap;
    return min(shifted, shifted - pluvia_c_grid.pluvia_c_bricks);
}

uint pluvia_c_brick_index(PluviaCGrid pluvia_c_grid, uint3 stored) {
    return (stored.z * pluvia_c_grid.pluvia_c_bricks + stored.y) * pluvia_c_grid.pluvia_c_bricks + stored.x;
}

static const float PLUVIA_C_TAU = 6.28318531;
static const float3 PLUVIA_C_UP = float3(0.0, 1.0, 0.0);

// Affine maps are stored as their three rows.
float3 pluvia_c_map_point(float4 rows[3], float3 point_) {
    return mul(float3x4(rows[0], rows[1], rows[2]), float4(point_, 1.0));
}

float3 pluvia_c_map_vector(float4 rows[3], float3 vector_) {
    return mul(float3x3(rows[0].xyz, rows[1].xyz, rows[2].xyz), vector_);
}

float pluvia_c_largest(float3 v) {
    return max(v.x, max(v.y, v.z));
}

float pluvia_c_smallest(float3 v) {
    return min(v.x, min(v.y, v.z));
}

bool pluvia_c_boxes_overlap(float3 low, float3 high, float3 other_low, float3 other_high) {
    return all(((low) <= (other_high))) && all(((other_low) <= (high)));
}

float3 pluvia_c_direction_or(float3 vector_, float3 fallback) {
    float squared = dot(vector_, vector_);
    return squared > 1e-20 ? vector_ * rsqrt(squared) : fallback;
}

// Two tangents and the unit vector `n`. Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
float3x3 pluvia_c_frame_around(float3 n) {
    float side = n.z < 0.0 ? -1.0 : 1.0;
    float a = -1.0 / (side + n.z), b = n.x * n.y * a;
    return float3x3(float3(1.0 + side * n.x * n.x * a, side * b, -side * n.x), float3(b, side + n.y * n.y * a, -n.y), n);
}

[[vk::binding(PLUVIA_COLLIDE_BINDING + 6, PLUVIA_COLLIDE_SET)]] StructuredBuffer<PluviaCGrid> pluvia_c_grid_block;
#define pluvia_c_grid pluvia_c_grid_block[0]
[[vk::binding(PLUVIA_COLLIDE_BINDING + 7, PLUVIA_COLLIDE_SET)]] StructuredBuffer<uint> pluvia_c_bricks;
[[vk::binding(PLUVIA_COLLIDE_BINDING + 11, PLUVIA_COLLIDE_SET)]] Texture3D<float4> pluvia_c_field;
[[vk::binding(PLUVIA_COLLIDE_BINDING + 11, PLUVIA_COLLIDE_SET)]] SamplerState pluvia_c_field_sampler;

// A point's brick, and its position within that brick.
struct PluviaCFieldLocation {
    uint word; // the brick's state, flags and slack; BRICK_CULLED outside the aquarium
    int3 first_texel; // of its brick
    float3 voxel; // from the brick's low corner
};

PluviaCFieldLocation PluviaCFieldLocationOf(uint word, int3 first_texel, float3 voxel) {
    PluviaCFieldLocation made = {word, first_texel, voxel};
    return made;
}

bool pluvia_c_in_aquarium(float3 point_) {
    float3 voxel = (point_ - pluvia_c_grid.low) / pluvia_c_grid.voxel;
    return pluvia_c_smallest(voxel) >= 0.0 && pluvia_c_largest(voxel) < pluvia_c_grid.pluvia_c_bricks * PLUVIA_C_BRICK;
}

PluviaCFieldLocation pluvia_c_locate(float3 point_) {
    if (!pluvia_c_in_aquarium(point_)) return PluviaCFieldLocationOf(PLUVIA_C_BRICK_CULLED, ((int3)(0)), ((float3)(0.0)));
    float3 voxel = (point_ - pluvia_c_grid.low) / pluvia_c_grid.voxel;
    uint3 brick = ((uint3)(voxel)) / PLUVIA_C_BRICK, stored = pluvia_c_stored_brick(pluvia_c_grid, brick);
    return PluviaCFieldLocationOf(pluvia_c_bricks[pluvia_c_brick_index(pluvia_c_grid, stored)], ((int3)(stored * PLUVIA_C_BRICK)), voxel - ((float3)(brick * PLUVIA_C_BRICK)));
}

bool pluvia_c_has_voxels(PluviaCFieldLocation location) {
    return (location.word & PLUVIA_C_BRICK_STATE) == PLUVIA_C_BRICK_READY;
}

bool pluvia_c_is_known(PluviaCFieldLocation location) {
    return pluvia_c_has_voxels(location) || (location.word & PLUVIA_C_BRICK_STATE) == PLUVIA_C_BRICK_EMPTY;
}

// A lower bound on the distance to the nearest surface. Zero or less where the aquarium has no data.
float pluvia_c_clearance(PluviaCFieldLocation location) {
    if (!pluvia_c_has_voxels(location)) return pluvia_c_is_known(location) ? PLUVIA_C_CLAMP_VOXELS * pluvia_c_grid.voxel : 0.0;
    // One voxel's value, less the distance to its centre, is a tighter bound than trilinear filtering would give.
    float3 centre = floor(location.voxel) + 0.5;
    float stored = pluvia_c_field[location.first_texel + ((int3)(centre))].x;
    return stored - pluvia_unpack_halves(location.word).y - distance(location.voxel, centre) * pluvia_c_grid.voxel;
}

// The gradient in xyz and the distance in w, at a location that has voxels. A neighbouring brick may have none, so the
// half voxel along each face of the brick is extrapolated.
float4 pluvia_c_field_gradient(PluviaCFieldLocation location) {
    float3 cell = clamp(floor(location.voxel - 0.5), 0.0, PLUVIA_C_BRICK - 2.0), t = location.voxel - 0.5 - cell;
    int3 texel = location.first_texel + ((int3)(cell));
    float4 faces[2];
    for (int z = 0; z < 2; z++) {
        for (int i = 0; i < 4; i++) faces[z][i] = pluvia_c_field[texel + int3(i % 2, i / 2, z)].x;
    }
    float4 face = lerp(faces[0], faces[1], t.z), rise = faces[1] - faces[0];
    float2 edge = lerp(face.xy, face.zw, t.y), edge_rise = lerp(rise.xy, rise.zw, t.y);
    float3 gradient = float3(edge.y - edge.x, lerp(face.z - face.x, face.w - face.y, t.x), lerp(edge_rise.x, edge_rise.y, t.x));
    return float4(gradient / pluvia_c_grid.voxel, lerp(edge.x, edge.y, t.x));
}

#include "include/hulls.hlsl"

/// A basin's triangles are grown by this many metres when tested, so that they reach just through its walls.
static const float PLUVIA_C_BASIN_MARGIN = 0.006;

// Entry 0 holds the number of hulls that may keep water out, then the first and the end entry of the basins' BVH. Entry
// 1 holds the offset from scene space to the basins' frame.
//
// A BVH node is two entries: its low corner and the node to skip to, then its high corner and, for a leaf, its
// triangle's entry. A triangle is its three corners in xz, anticlockwise, then the range of wave heights that it keeps
// out.
[[vk::binding(PLUVIA_COLLIDE_BINDING + 10, PLUVIA_COLLIDE_SET)]] StructuredBuffer<uint4> pluvia_c_enclosures;

// A hull's side is interpolated only where neighbouring rows differ in depth by fewer texels than this.
static const float PLUVIA_C_SMOOTH_SIDE = 2.5;
// Metres by which a hull's side is taken to be thicker than it is.
static const float PLUVIA_C_HULL_MARGIN = 0.004;

float2 pluvia_c_hull_span(uint4 size, uint axis, float3 at, uint kind) {
    uint texel = pluvia_hull_texel(size, axis, at);
    return pluvia_hull_span(pluvia_c_enclosures[size.w + texel / 2][texel % 2 * 2 + kind], pluvia_component(((float3)(size.xyz)), axis));
}

// Whether a point that is within its row's conservative span is outside the side interpolated from the exact spans.
bool pluvia_c_is_beside_hull(uint4 size, uint axis, float3 at, float margin) {
    float3 first = floor(at - 0.5), within = at - 0.5 - first, u = pluvia_axis(axis).zxy, v = pluvia_axis(axis).yzx;
    float2 sum = ((float2)(0.0)), least = ((float2)(1e9)), most = ((float2)(-1e9));
    [loop] for (uint corner = 0; corner < 4; corner++) {
        float2 along = float2(corner & 1, corner >> 1), span = pluvia_c_hull_span(size, axis, first + along.x * u + along.y * v, 1);
        if (span.x > span.y) return false;
        float2 nearness = 1.0 - abs(along - float2(dot(within, u), dot(within, v)));
        sum += nearness.x * nearness.y * span;
        least = min(least, span);
        most = max(most, span);
    }
    return (most.x - least.x < PLUVIA_C_SMOOTH_SIDE && pluvia_component(at, axis) < sum.x - margin) || (most.y - least.y < PLUVIA_C_SMOOTH_SIDE && pluvia_component(at, axis) > sum.y + margin);
}

// A hull needs a bottom and sides to keep water out, but no top. A hull with no texels is a box that is dry throughout.
// An exact test follows the sides closely but rounds off corners. The other errs only outwards, by up to a texel.
bool pluvia_c_hull_keeps_out(uint hull, float3 point_, bool is_exact) {
    float4 rows[3] = {asfloat(pluvia_c_enclosures[hull]), asfloat(pluvia_c_enclosures[hull + 1]), asfloat(pluvia_c_enclosures[hull + 2])};
    float4 scales = asfloat(pluvia_c_enclosures[hull + 4]);
    uint4 size = pluvia_c_enclosures[hull + 3];
    float3 at = pluvia_c_map_point(rows, point_), upward = pluvia_c_map_vector(rows, PLUVIA_C_UP) / scales.xyz;
    if (point_.y > scales.w || any(((at) != (clamp(at, ((float3)(0.0)), ((float3)(size.xyz))))))) return false;
    uint upright = pluvia_upright_axis(upward);
    [loop] for (uint axis = 0; axis < 3 && size.w != 0; axis++) {
        float2 span = pluvia_c_hull_span(size, axis, at, 0);
        float margin = PLUVIA_C_HULL_MARGIN * pluvia_component(scales.xyz, axis);
        bool2 beyond = bool2(pluvia_component(at, axis) < span.x - margin, pluvia_component(at, axis) > span.y + margin);
        if (axis == upright ? (pluvia_component(upward, axis) < 0.0 ? beyond.y : beyond.x) : any(beyond) || is_exact && pluvia_c_is_beside_hull(size, axis, at, margin)) return false;
    }
    return true;
}

bool pluvia_c_is_in_basin(float3 rest, float rise) {
    float3 at = rest + asfloat(pluvia_c_enclosures[1].xyz);
    for (uint node = pluvia_c_enclosures[0].y; node < pluvia_c_enclosures[0].z;) {
        uint4 low = pluvia_c_enclosures[node], high = pluvia_c_enclosures[node + 1];
        bool within = all(((at) == (clamp(at, asfloat(low.xyz), asfloat(high.xyz)))));
        node = within ? node + 2 : low.w;
        if (!within || high.w == 0) continue;
        float4 ab = asfloat(pluvia_c_enclosures[high.w]), c_and_rises = asfloat(pluvia_c_enclosures[high.w + 1]);
        float2 corners[4] = {ab.xy, ab.zw, c_and_rises.xy, ab.xy};
        bool holds = rise >= c_and_rises.z && rise <= c_and_rises.w;
        for (int i = 0; i < 3; i++) {
            float2 edge = corners[i + 1] - corners[i], offset = at.xz - corners[i];
            holds = holds && edge.x * offset.y - edge.y * offset.x >= -PLUVIA_C_BASIN_MARGIN * length(edge);
        }
        if (holds) return true;
    }
    return false;
}

bool pluvia_c_any_hull_keeps_out(float3 point_, bool is_exact) {
    uint cell = pluvia_hull_cell(point_);
    for (uint link = pluvia_c_enclosures[0].x == 0 ? 0 : pluvia_c_enclosures[PLUVIA_HULL_GRID + cell / 4][cell % 4]; link != 0; link = pluvia_c_enclosures[link].y) {
        if (pluvia_link_reaches(pluvia_c_enclosures[link], point_) && pluvia_c_hull_keeps_out(pluvia_c_enclosures[link].x, point_, is_exact)) return true;
    }
    return false;
}

// Whether water is excluded at a point. `rest` is on the surface at rest, and `rise` is the waves' height there.
bool pluvia_c_is_kept_dry(float3 rest, float rise) {
    return pluvia_c_any_hull_keeps_out(rest + PLUVIA_C_UP * rise, true) || pluvia_c_is_in_basin(rest, rise);
}

// The same, but true in the very corners of a hull, and so also just outside it.
bool pluvia_c_may_be_kept_dry(float3 rest, float rise) {
    return pluvia_c_any_hull_keeps_out(rest + PLUVIA_C_UP * rise, false) || pluvia_c_is_in_basin(rest, rise);
}

/// A node's children are sources or triangles, and not nodes.
static const uint PLUVIA_C_NODE_HAS_LEAVES = 256;

/// A node of an 8-wide BVH, with its children's boxes quantised to bytes.
struct PluviaCNode {
    float3 low;
    uint first; // the first of its consecutive children; in a mesh, relative to the mesh's first node or triangle
    float3 size;
    uint children; // a bit for each, and NODE_HAS_LEAVES
    uint4 sides[3]; // for each axis, a byte for each child's low side and then for its high one, in 255ths of the size
};

/// A triangle, in its mesh's frame.
struct PluviaCTriangle {
    float corners[9];
};

/// The source is water.
static const uint PLUVIA_C_SOURCE_WATER = 1;
/// The source moved during this step.
static const uint PLUVIA_C_SOURCE_MOVED = 2;
/// The source is in the BVH of resting or of moving sources, so any leaf of the static BVH that names it is stale.
static const uint PLUVIA_C_SOURCE_LOOSE = 4;
/// The source has moved recently, so the far roof mask and the far cover windows leave it out.
static const uint PLUVIA_C_SOURCE_MOVING = 8;
/// The source never gets wet.
static const uint PLUVIA_C_SOURCE_STAYS_DRY = 16;
/// The source is a cover volume: drops vanish on it with no splash.
static const uint PLUVIA_C_SOURCE_COVER_VOLUME = 32;
/// The source keeps no water out; or if it is water, nothing keeps it out.
static const uint PLUVIA_C_SOURCE_FLOODS = 64;
/// The source is solid, and was added or teleported in the latest step in which any source changed.
static const uint PLUVIA_C_SOURCE_ARRIVED = 128;
/// The source's vertices moved during this step. It has `SOURCE_MOVED` too.
static const uint PLUVIA_C_SOURCE_DEFORMED = 256;
/// The source has been given a porosity.
static const uint PLUVIA_C_SOURCE_POROUS = 512;
/// The lowest of the four bits that hold it, in fifteenths.
static const uint PLUVIA_C_SOURCE_POROSITY = 1024;

/// A placed mesh.
struct PluviaCSource {
    float4 scene_from_mesh[3];
    float4 mesh_from_scene[3];
    float4 end_from_start[3]; // takes a point of the source from the start of the step to its end
    float3 margin; // covers skin and rounding, along each axis of the mesh
    uint flags;
    float3 low; // of its box in the scene
    uint first_node; // zero, which has no children, for a source with no triangles
    float3 high;
    uint first_triangle;
    uint2 id;
    uint first_earlier_triangle; // with SOURCE_DEFORMED, where its triangles are as they stood at the start of the step
};

[[vk::binding(PLUVIA_COLLIDE_BINDING + 1, PLUVIA_COLLIDE_SET)]] StructuredBuffer<PluviaCTriangle> pluvia_c_triangles;
[[vk::binding(PLUVIA_COLLIDE_BINDING + 2, PLUVIA_COLLIDE_SET)]] StructuredBuffer<PluviaCSource> pluvia_c_sources;

// A column for each corner.
float3x3 pluvia_c_triangle_in_scene(uint source, uint index) {
    float4 rows[3] = pluvia_c_sources[source].scene_from_mesh;
    float given[9] = pluvia_c_triangles[index].corners;
    float3x3 corners;
    for (int i = 0; i < 3; i++) corners[i] = pluvia_c_map_point(rows, float3(given[3 * i], given[3 * i + 1], given[3 * i + 2]));
    return corners;
}

/// Cells along each side of the map of moving sources.
static const uint PLUVIA_C_MOTION_CELLS = 64;
/// The root of an empty BVH.
static const uint PLUVIA_C_NO_ROOT = 0xffffffff;
/// The greatest depth of any BVH.
static const uint PLUVIA_C_MOST_LEVELS = 12;

/// The top-level BVHs over the sources, and a coarse map of where moving sources are.
struct PluviaCScene {
    uint4 motion[PLUVIA_C_MOTION_CELLS * PLUVIA_C_MOTION_CELLS / 128]; // a bit for each cell, x fastest
    uint3 roots; // of the still, the resting and the moving sources
    uint still_leaves; // the static BVH's leaves, which come first in `source_leaves`
    float2 motion_corner;
    float2 motion_cells_per_metre;
    float motion_bottom;
    float motion_top;
    float top; // nothing is higher
    float water_top; // no water at rest is higher
    float rotation_margin; // a rotating source can meet a segment up to this fraction of its length from its path in the scene
    uint any_deformed; // whether any source has SOURCE_DEFORMED
};

[[vk::binding(PLUVIA_COLLIDE_BINDING + 3, PLUVIA_COLLIDE_SET)]] StructuredBuffer<PluviaCNode> pluvia_c_mesh_nodes;
[[vk::binding(PLUVIA_COLLIDE_BINDING + 4, PLUVIA_COLLIDE_SET)]] StructuredBuffer<PluviaCNode> pluvia_c_source_nodes;
[[vk::binding(PLUVIA_COLLIDE_BINDING + 8, PLUVIA_COLLIDE_SET)]] StructuredBuffer<uint> pluvia_c_source_leaves;
[[vk::binding(PLUVIA_COLLIDE_BINDING + 5, PLUVIA_COLLIDE_SET)]] StructuredBuffer<PluviaCScene> pluvia_c_scene_block;
#define pluvia_c_scene pluvia_c_scene_block[0]

static const uint PLUVIA_C_NO_SOURCE = ~0u;
// A group is a set of one node's children. Its x is the node's first child; its y has a bit for each child still to
// visit, and these flags.
static const uint PLUVIA_C_CHILDREN = 255, PLUVIA_C_IN_MESH = 2 * PLUVIA_C_NODE_HAS_LEAVES, PLUVIA_C_TRIANGLES = PLUVIA_C_IN_MESH | PLUVIA_C_NODE_HAS_LEAVES;

// A segment as `origin + along * span`, for boxes that are grown by `margin`.
struct PluviaCRay {
    float3 origin;
    float3 inverse_span;
    float3 margin;
};

PluviaCRay PluviaCRayOf(float3 origin, float3 inverse_span, float3 margin) {
    PluviaCRay made = {origin, inverse_span, margin};
    return made;
}

struct PluviaCTraversal {
    float3 from, to;
    float2 time_left; // the fraction of the step still to come at each end
    float2 rises; // how far water stands above its triangles at each end
    float reach; // sources whose boxes are within this many metres of the segment are entered too
    float radius; // triangles within this many metres of it are returned too
    uint mask, wanted; // it enters the sources whose `flags & mask` is `wanted`
    uint source; // the source that was entered last
    uint2 group;
    uint depth;
};

PluviaCTraversal PluviaCTraversalOf(float3 from, float3 to, float2 time_left, float2 rises, float reach, float radius, uint mask, uint wanted, uint source, uint2 group, uint depth) {
    PluviaCTraversal made = {from, to, time_left, rises, reach, radius, mask, wanted, source, group, depth};
    return made;
}

// It needs 2 * MOST_LEVELS + 2 entries. Mesa keeps an array of up to 256 bytes in registers, and a longer one in memory.
static uint2 pluvia_c_traversal_stack[2 * PLUVIA_C_MOST_LEVELS + 9];

// Finite even for zero.
float3 pluvia_c_reciprocal(float3 value) {
    return 1.0 / lerp(value, ((float3)(1e-20)), ((abs(value)) < (((float3)(1e-20)))));
}

PluviaCRay pluvia_c_ray_along(float3 origin, float3 span, float3 margin) {
    return PluviaCRayOf(origin, pluvia_c_reciprocal(span), margin);
}

// Unpacks four bytes as floats, each plus `BYTE_BIAS`, by way of half floats. Integer conversion is several times
// slower.
static const float PLUVIA_C_BYTE_BIAS = 1024.0;
float4 pluvia_c_biased_bytes(uint word) {
    const uint EVEN_BYTES = 0x00ff00ff, BIASES = 0x64006400;
    return float4(pluvia_unpack_halves(word & EVEN_BYTES | BIASES), pluvia_unpack_halves(word >> 8 & EVEN_BYTES | BIASES)).xzyw;
}

// The slab test against a node's children: a bit for each whose box the ray enters between 0 and `max_along`.
uint pluvia_c_intersect_children(PluviaCNode node, PluviaCRay ray, float max_along) {
    float3 across = node.size / 255.0 * ray.inverse_span, corner = (node.low - ray.origin) * ray.inverse_span - PLUVIA_C_BYTE_BIAS * across;
    float3 slack = ray.margin * abs(ray.inverse_span);
    uint hits = 0;
    for (uint four = 0; four < 2; four++) {
        float4 enters = ((float4)(0.0)), leaves = ((float4)(max_along));
        for (uint axis = 0; axis < 3; axis++) {
            uint2 sides = four == 0 ? node.sides[axis].xz : node.sides[axis].yw;
            if (ray.inverse_span[axis] < 0.0) sides = sides.yx;
            enters = max(enters, pluvia_c_biased_bytes(sides.x) * across[axis] + (corner[axis] - slack[axis]));
            leaves = min(leaves, pluvia_c_biased_bytes(sides.y) * across[axis] + (corner[axis] + slack[axis]));
        }
        for (uint i = 0; i < 4; i++) hits |= enters[i] <= leaves[i] ? 1u << (4 * four + i) : 0u;
    }
    return hits & node.children;
}

// Starts a traversal of every source whose box is within `reach` of the segment, and whose `flags & mask` is `wanted`.
PluviaCTraversal pluvia_c_traverse_scene(float3 from, float3 to, float2 time_left, float reach, uint mask, uint wanted) {
    PluviaCTraversal traversal = PluviaCTraversalOf(from, to, time_left, ((float2)(0.0)), reach, 0.0, mask, wanted, PLUVIA_C_NO_SOURCE, ((uint2)(0)), 0);
    for (int tree = 2; tree >= 0; tree--) {
        if (pluvia_c_scene.roots[tree] != PLUVIA_C_NO_ROOT) pluvia_c_traversal_stack[traversal.depth++] = uint2(pluvia_c_scene.roots[tree], 1);
    }
    return traversal;
}

// The same, of the moving sources that have `flag`, of which there must be one.
PluviaCTraversal pluvia_c_traverse_moving(float3 from, float3 to, float2 time_left, float reach, uint flag) {
    return PluviaCTraversalOf(from, to, time_left, ((float2)(0.0)), reach, 0.0, flag, flag, PLUVIA_C_NO_SOURCE, uint2(pluvia_c_scene.roots[2], 1), 0);
}

PluviaCTraversal pluvia_c_traverse_source(uint index, float3 from, float3 to, float radius) {
    return PluviaCTraversalOf(from, to, ((float2)(0.0)), ((float2)(0.0)), 0.0, radius, 0, 0, index, uint2(0, PLUVIA_C_IN_MESH | 1), 0);
}

// The start and the span of the segment, as it meets the current source. That is stored where the step leaves it, so
// each end moves with it for the rest of the step.
float2x3 pluvia_c_segment_in_source(PluviaCTraversal traversal) {
    float3 from = traversal.from, to = traversal.to;
    uint source = traversal.source, flags = pluvia_c_sources[source].flags;
    if ((flags & PLUVIA_C_SOURCE_WATER) != 0) {
        from.y -= traversal.rises.x;
        to.y -= traversal.rises.y;
    }
    if ((flags & PLUVIA_C_SOURCE_MOVED) != 0) {
        from = lerp(from, pluvia_c_map_point(pluvia_c_sources[source].end_from_start, from), traversal.time_left.x);
        to = lerp(to, pluvia_c_map_point(pluvia_c_sources[source].end_from_start, to), traversal.time_left.y);
    }
    return float2x3(from, to - from);
}

PluviaCRay pluvia_c_ray_in_mesh(PluviaCTraversal traversal) {
    float4 rows[3] = pluvia_c_sources[traversal.source].mesh_from_scene;
    float3 margin = pluvia_c_sources[traversal.source].margin;
    if (traversal.radius > 0.0) margin += traversal.radius * float3(length(rows[0].xyz), length(rows[1].xyz), length(rows[2].xyz));
    float2x3 segment = pluvia_c_segment_in_source(traversal);
    return pluvia_c_ray_along(pluvia_c_map_point(rows, segment[0]), pluvia_c_map_vector(rows, segment[1]), margin);
}

PluviaCRay pluvia_c_ray_in_scene(PluviaCTraversal traversal) {
    return pluvia_c_ray_along(traversal.from, traversal.to - traversal.from, traversal.reach + PLUVIA_C_UP * max(abs(traversal.rises.x), abs(traversal.rises.y)));
}

uint pluvia_c_next_child(uint2 group) {
    return group.x + firstbitlow(group.y);
}

uint pluvia_c_take_child(inout uint2 group) {
    uint child = pluvia_c_next_child(group);
    group.y &= group.y - 1;
    return child;
}

bool pluvia_c_has_triangles(PluviaCTraversal traversal) {
    return traversal.group.y > PLUVIA_C_TRIANGLES;
}

// Unless triangles are waiting to be taken, visits the next node, testing the segment up to `max_along`. Returns false
// once nothing is left.
bool pluvia_c_visit_node(inout PluviaCTraversal traversal, float max_along) {
    if (pluvia_c_has_triangles(traversal)) return true;
    if ((traversal.group.y & PLUVIA_C_CHILDREN) == 0) {
        if (traversal.depth == 0) return false;
        traversal.group = pluvia_c_traversal_stack[--traversal.depth];
    }
    uint kind = traversal.group.y & ~PLUVIA_C_CHILDREN, child = pluvia_c_take_child(traversal.group);
    if (kind == PLUVIA_C_NODE_HAS_LEAVES) {
        uint source = pluvia_c_source_leaves[child];
        if ((pluvia_c_sources[source].flags & (child < pluvia_c_scene.still_leaves ? traversal.mask | PLUVIA_C_SOURCE_LOOSE : traversal.mask)) != traversal.wanted) return true;
        traversal.source = source;
        kind = PLUVIA_C_IN_MESH;
        child = 0;
    }
    if ((traversal.group.y & PLUVIA_C_CHILDREN) != 0) pluvia_c_traversal_stack[traversal.depth++] = traversal.group;

    PluviaCNode node;
    PluviaCRay ray;
    if (kind == PLUVIA_C_IN_MESH) {
        node = pluvia_c_mesh_nodes[pluvia_c_sources[traversal.source].first_node + child];
        ray = pluvia_c_ray_in_mesh(traversal);
    } else {
        node = pluvia_c_source_nodes[child];
        ray = pluvia_c_ray_in_scene(traversal);
    }
    uint hits = pluvia_c_intersect_children(node, ray, max_along);
    traversal.group = uint2(node.first, hits | node.children & PLUVIA_C_NODE_HAS_LEAVES | kind);
    return true;
}

// Takes the next triangle of the current leaf, in scene space.
float3x3 pluvia_c_take_triangle(inout PluviaCTraversal traversal) {
    return pluvia_c_triangle_in_scene(traversal.source, pluvia_c_sources[traversal.source].first_triangle + pluvia_c_take_child(traversal.group));
}

/// A triangle's skin: it is this many metres thicker and wider than drawn, so that rounding opens no seam in a mesh.
static const float PLUVIA_C_SKIN = 0.0005;
/// The skin grows by this fraction of a triangle's distance from the origin, as rounding does.
static const float PLUVIA_C_ROUNDING = 0.000001;

struct PluviaCHit {
    float along; // the fraction of the segment before the hit
    float3 position; // on the surface as it stands at the end of the step
    float3 normal; // facing the side of the triangle that `position` is on
    uint source;
};

PluviaCHit PluviaCHitOf(float along, float3 position, float3 normal, uint source) {
    PluviaCHit made = {along, position, normal, source};
    return made;
}

// Narrows the range of a segment to the inner side of an edge that is moved `rim` metres out. `start` is relative to it.
void pluvia_c_clip_to_edge(inout float2 range, float3 start, float3 span, float3 inward, float rim) {
    float per_inward = pluvia_c_reciprocal(((float3)(dot(span, inward)))).x, at_edge = -(dot(inward, start) + rim * length(inward)) * per_inward;
    range = per_inward > 0.0 ? float2(max(range.x, at_edge), range.y) : float2(range.x, min(range.y, at_edge));
}

// Clips the segment against the triangle's skin, a thin prism. Unlike a test of the point where a ray meets a plane,
// this loses nothing at grazing angles. `skin` is in metres.
bool pluvia_c_intersect_triangle(float3 origin, float3 span, float3 a, float3 b, float3 c, float skin, inout PluviaCHit hit) {
    float3 normal = cross(b - a, c - a);
    float squared = dot(normal, normal);
    if (squared < 1e-30) return false;
    normal *= rsqrt(squared);

    float3 reach = max(abs(a), max(abs(b), abs(c)));
    float thickness = skin + PLUVIA_C_ROUNDING * dot(abs(normal), reach);
    float height = dot(normal, origin - a), per_height = pluvia_c_reciprocal(((float3)(dot(normal, span)))).x;
    float middle = -height * per_height, within = thickness * abs(per_height);
    float2 range = float2(max(middle - within, 0.0), min(middle + within, hit.along));
    if (range.x > range.y) return false;

    float rim = skin + PLUVIA_C_ROUNDING * pluvia_c_largest(reach);
    // The grown edges of a sliver meet far beyond its tip, so clip to its bounding box too.
    float3 low = (min(a, min(b, c)) - 2.0 * rim - origin) * pluvia_c_reciprocal(span), high = (max(a, max(b, c)) + 2.0 * rim - origin) * pluvia_c_reciprocal(span);
    range = float2(max(range.x, pluvia_c_largest(min(low, high))), min(range.y, pluvia_c_smallest(max(low, high))));
    if (range.x > range.y) return false;
    pluvia_c_clip_to_edge(range, origin - a, span, cross(normal, b - a), rim);
    pluvia_c_clip_to_edge(range, origin - b, span, cross(normal, c - b), rim);
    pluvia_c_clip_to_edge(range, origin - c, span, cross(normal, a - c), rim);
    if (range.x > range.y) return false;

    hit.along = range.x;
    hit.position = origin + range.x * span;
    // A segment that enters by the rim may have started on the triangle's other side, over a roof that joins it there.
    if (range.x > middle - within) height += range.x * dot(normal, span);
    hit.normal = height < 0.0 ? -normal : normal;
    return true;
}

// A deforming triangle is tested in slices of the step, within each of which it bends by up to this many metres.
static const float PLUVIA_C_MOST_BEND = 0.0015, PLUVIA_C_MOST_SLICES = 64.0;

// One corner of a deforming triangle, in its mesh's frame: at the end of the step, and at its start.
float2x3 pluvia_c_corner_path(uint source, uint triangle_, uint corner) {
    uint now = pluvia_c_sources[source].first_triangle + triangle_, before = pluvia_c_sources[source].first_earlier_triangle + triangle_, x = 3 * corner;
    return float2x3(pluvia_c_triangles[now].corners[x], pluvia_c_triangles[now].corners[x + 1], pluvia_c_triangles[now].corners[x + 2],
                  pluvia_c_triangles[before].corners[x], pluvia_c_triangles[before].corners[x + 1], pluvia_c_triangles[before].corners[x + 2]);
}

// How far that corner moves in the step, in scene space.
float3 pluvia_c_corner_travel(uint source, uint triangle_, uint corner) {
    return pluvia_c_map_vector(pluvia_c_sources[source].scene_from_mesh, mul(float2(1.0, -1.0), pluvia_c_corner_path(source, triangle_, corner)));
}

// The triangle in scene space, when `time_left` of the step is still to come.
float3x3 pluvia_c_triangle_at(uint source, uint triangle_, float time_left) {
    float3x3 corners;
    for (uint i = 0; i < 3; i++) {
        float2x3 path = pluvia_c_corner_path(source, triangle_, i);
        corners[i] = pluvia_c_map_point(pluvia_c_sources[source].scene_from_mesh, lerp(path[0], path[1], time_left));
    }
    return corners;
}

// Where a segment first touches a deforming triangle.
struct PluviaCContact {
    float along;
    uint source;
    uint triangle_;
};

PluviaCContact PluviaCContactOf(float along, uint source, uint triangle_) {
    PluviaCContact made = {along, source, triangle_};
    return made;
}

// The first contact with a source that deformed in this step. `time_left` is as for `trace`. A segment that starts at the
// end of the step has none, since those sources are then as good as rigid.
//
// A triangle is tested in slices of the segment's time. In each it counts as rigid: its first corner's motion goes into
// the segment, and a thicker skin covers the rest. So no gap opens between neighbours, which share their corners' paths.
PluviaCContact pluvia_c_trace_deforming(float3 from, float3 to, float2 time_left) {
    PluviaCContact nearest = PluviaCContactOf(1.0, PLUVIA_C_NO_SOURCE, 0);
    if (time_left.x == 0.0 || pluvia_c_scene.any_deformed == 0) return nearest;
    PluviaCTraversal traversal = pluvia_c_traverse_moving(from, to, time_left, pluvia_c_scene.rotation_margin * distance(from, to), PLUVIA_C_SOURCE_DEFORMED);
    float slice = 0.0, duration = traversal.time_left.x - traversal.time_left.y;
    while (pluvia_c_visit_node(traversal, nearest.along)) {
        if (!pluvia_c_has_triangles(traversal)) continue;
        uint triangle_ = pluvia_c_next_child(traversal.group);
        float3 travel = pluvia_c_corner_travel(traversal.source, triangle_, 0);
        float bend = 0.0;
        [loop] for (uint i = 1; i < 3; i++) bend = max(bend, duration * distance(pluvia_c_corner_travel(traversal.source, triangle_, i), travel));
        float slices = clamp(ceil(bend / PLUVIA_C_MOST_BEND), 1.0, PLUVIA_C_MOST_SLICES);
        float2x3 segment = pluvia_c_segment_in_source(traversal);
        float3 start = mul(float2(1.0, slice / slices), segment), span = (segment[1] - travel * duration) / slices;
        float3x3 corners = pluvia_c_triangle_at(traversal.source, triangle_, traversal.time_left.x - duration * slice / slices);

        PluviaCHit hit = PluviaCHitOf(min(nearest.along * slices - slice, 1.0), ((float3)(0.0)), PLUVIA_C_UP, PLUVIA_C_NO_SOURCE);
        bool meets = pluvia_c_intersect_triangle(start, span, corners[0], corners[1], corners[2], PLUVIA_C_SKIN + max(bend / slices, PLUVIA_C_MOST_BEND), hit);
        if (meets) nearest = PluviaCContactOf((slice + hit.along) / slices, traversal.source, triangle_);
        slice = !meets && slice + 1.0 < nearest.along * slices ? slice + 1.0 : 0.0;
        if (slice == 0.0) pluvia_c_take_child(traversal.group);
    }
    return nearest;
}

// The weights of a triangle's corners at its nearest point to the origin. `normal` need not be of unit length.
float3 pluvia_c_nearest_weights(float3x3 corners, float3 normal) {
    float3 weights = mul(float3x3(cross(corners[1], corners[2]), cross(corners[2], corners[0]), cross(corners[0], corners[1])), normal);
    if (pluvia_c_smallest(weights) > 0.0) return weights / (weights.x + weights.y + weights.z);
    float least = 1e30;
    for (int i = 0; i < 3; i++) {
        float3 edge = corners[(i + 1) % 3] - corners[i];
        float along = clamp(-dot(corners[i], edge) / max(dot(edge, edge), 1e-30), 0.0, 1.0), gap = length(corners[i] + along * edge);
        if (gap < least) weights = lerp(pluvia_axis(i), pluvia_axis((i + 1) % 3), along);
        least = min(least, gap);
    }
    return weights;
}

// Carries a segment's contact to the same place and side of its triangle at the end of the step.
//
// Beside an edge, the side of the triangle's plane says nothing: past a ridge, the outside lies below it. So the normal is
// the direction from the triangle's nearest point, turned with the triangle.
PluviaCHit pluvia_c_follow_contact(PluviaCContact contact, float3 from, float3 to, float2 time_left) {
    PluviaCTraversal traversal = pluvia_c_traverse_source(contact.source, from, to, 0.0);
    traversal.time_left = time_left;
    float3 point_ = mul(float2(1.0, contact.along), pluvia_c_segment_in_source(traversal));
    float3x3 then = pluvia_c_triangle_at(contact.source, contact.triangle_, lerp(time_left.x, time_left.y, contact.along)) - float3x3(point_, point_, point_);
    float3 facing = pluvia_c_direction_or(cross(then[1] - then[0], then[2] - then[0]), PLUVIA_C_UP);
    float3 weights = pluvia_c_nearest_weights(then, facing), away = -(mul(weights, then));
    float height = dot(away, facing);
    away -= height * facing;

    float3x3 now = pluvia_c_triangle_in_scene(contact.source, pluvia_c_sources[contact.source].first_triangle + contact.triangle_);
    facing = pluvia_c_direction_or(cross(now[1] - now[0], now[2] - now[0]), PLUVIA_C_UP);
    float3 normal = pluvia_c_direction_or(away + facing * (height - dot(away, facing)), facing);
    return PluviaCHitOf(contact.along, mul(weights, now) + normal * PLUVIA_C_SKIN, normal, contact.source);
}

/// Where the map of the waves is.
struct PluviaCWaveWindow {
    float2 corner;
    float per_metre; // texture coordinates per metre; zero if there are no waves
    float texel;     // metres
};

[[vk::binding(PLUVIA_COLLIDE_BINDING + 9, PLUVIA_COLLIDE_SET)]] StructuredBuffer<PluviaCWaveWindow> pluvia_c_wave_window_block;
#define pluvia_c_wave_window pluvia_c_wave_window_block[0]
[[vk::binding(PLUVIA_COLLIDE_BINDING + 12, PLUVIA_COLLIDE_SET)]] Texture2D<float4> pluvia_c_wave_map;
[[vk::binding(PLUVIA_COLLIDE_BINDING + 12, PLUVIA_COLLIDE_SET)]] SamplerState pluvia_c_wave_map_sampler;

bool pluvia_c_has_waves() {
    return pluvia_c_wave_window.per_metre > 0.0;
}

// The wave height in metres: x at the end of the step, and y at its start. It fades to zero at the map's edges.
float2 pluvia_c_wave_rise(float2 point_) {
    return pluvia_c_has_waves() ? pluvia_c_wave_map.SampleLevel(pluvia_c_wave_map_sampler, (point_ - pluvia_c_wave_window.corner) * pluvia_c_wave_window.per_metre, 0.0).xy : ((float2)(0.0));
}

// Tilts the normal of the water at rest by the waves' slope.
float3 pluvia_c_wave_normal(float3 normal, float2 point_) {
    float2 side = float2(0.5 * pluvia_c_wave_window.texel, 0.0);
    float2 rises = float2(pluvia_c_wave_rise(point_ + side).x - pluvia_c_wave_rise(point_ - side).x, pluvia_c_wave_rise(point_ + side.yx).x - pluvia_c_wave_rise(point_ - side.yx).x);
    return normalize(normal - normal.y * float3(rises.x, 0.0, rises.y) / pluvia_c_wave_window.texel);
}

bool pluvia_c_is_water(uint source) {
    if (source == PLUVIA_C_NO_SOURCE) return false;
    return (pluvia_c_sources[source].flags & PLUVIA_C_SOURCE_WATER) != 0;
}

// Runs a traversal to its nearest hit.
//
// Each iteration takes one node and one triangle, so a subgroup lasts only as long as its longest traversal, and not the
// sum of its longest runs of nodes and of triangles: "if-if" in Aila and Laine 2009.
PluviaCHit pluvia_c_nearest_hit(PluviaCTraversal traversal, bool any_hit) {
    PluviaCHit nearest = PluviaCHitOf(1.0, traversal.to, PLUVIA_C_UP, PLUVIA_C_NO_SOURCE);
    while (pluvia_c_visit_node(traversal, nearest.along)) {
        if (!pluvia_c_has_triangles(traversal)) continue;
        float3x3 corners = pluvia_c_take_triangle(traversal);
        float2x3 segment = pluvia_c_segment_in_source(traversal);
        PluviaCHit hit = PluviaCHitOf(nearest.along, ((float3)(0.0)), PLUVIA_C_UP, traversal.source);
        if (!pluvia_c_intersect_triangle(segment[0], segment[1], corners[0], corners[1], corners[2], PLUVIA_C_SKIN, hit)) continue;
        nearest = hit;
        if (any_hit) break;
    }
    traversal.source = nearest.source;
    nearest.position = nearest.source == PLUVIA_C_NO_SOURCE ? traversal.to : mul(float2(1.0, nearest.along), pluvia_c_segment_in_source(traversal));
    return nearest;
}

// Like `trace`, but among the sources whose `flags & mask` is `wanted`, at one instant, and with water as it is at rest.
PluviaCHit pluvia_c_trace_sources(float3 from, float3 to, float time_left, uint mask, uint wanted, bool any_hit) {
    return pluvia_c_nearest_hit(pluvia_c_traverse_scene(from, to, ((float2)(time_left)), 0.0, mask, wanted), any_hit);
}

// Traces pass through sources that have any of these flags.
static uint pluvia_c_ignored_sources = 0;

// As `trace`, but leaving out the sources that `trace_deforming` takes.
PluviaCHit pluvia_c_trace_rigid(float3 from, float3 to, float2 time_left, bool any_hit) {
    uint ignored = pluvia_c_ignored_sources | (time_left.x > 0.0 ? PLUVIA_C_SOURCE_DEFORMED : 0);
    float rotation_margin = time_left.x == time_left.y ? 0.0 : pluvia_c_scene.rotation_margin * distance(from, to);
    // Against water, each end of the segment is lowered by the wave height at its place and time.
    float2 rises = float2(dot(pluvia_c_wave_rise(from.xz), float2(1.0 - time_left.x, time_left.x)), dot(pluvia_c_wave_rise(to.xz), float2(1.0 - time_left.y, time_left.y)));
    bool skips_water = min(from.y - rises.x, to.y - rises.y) > pluvia_c_scene.water_top + rotation_margin;
    for (;; skips_water = true) {
        PluviaCTraversal traversal = pluvia_c_traverse_scene(from, to, time_left, rotation_margin, ignored | (skips_water ? PLUVIA_C_SOURCE_WATER : 0), 0);
        if (!skips_water) traversal.rises = rises;
        PluviaCHit hit = pluvia_c_nearest_hit(traversal, any_hit);
        if (!pluvia_c_is_water(hit.source)) return hit;
        float rise = pluvia_c_wave_rise(hit.position.xz).x;
        // Where the water is kept out, the segment goes on to whatever else it meets.
        if (pluvia_c_is_kept_dry(hit.position, rise)) continue;
        hit.position.y += rise;
        if (pluvia_c_has_waves() && !any_hit) hit.normal = pluvia_c_wave_normal(hit.normal, hit.position.xz);
        return hit;
    }
}

// The first surface on the segment, or with `any_hit` whichever is found first. `time_left` is the fraction of the step
// still to come at each end, which places moving sources and waves in time.
PluviaCHit pluvia_c_trace(float3 from, float3 to, float2 time_left, bool any_hit) {
    PluviaCContact contact = pluvia_c_trace_deforming(from, to, time_left);
    PluviaCHit hit = pluvia_c_trace_rigid(from, to, time_left, any_hit);
    if (contact.source == PLUVIA_C_NO_SOURCE || hit.along < contact.along) return hit;
    return pluvia_c_follow_contact(contact, from, to, time_left);
}

// Whether a moving source may touch a segment that lies within the box.
bool pluvia_c_near_motion(float3 low, float3 high) {
    float rotation_margin = pluvia_c_scene.rotation_margin * distance(low, high);
    low -= rotation_margin;
    high += rotation_margin;
    if (low.y > pluvia_c_scene.motion_top || high.y < pluvia_c_scene.motion_bottom) return false;
    float4 cells = (float4(low.xz, high.xz) - pluvia_c_scene.motion_corner.xyxy) * pluvia_c_scene.motion_cells_per_metre.xyxy;
    uint4 range = ((uint4)(clamp(cells, 0.0, PLUVIA_C_MOTION_CELLS - 1.0)));
    for (uint z = range.y; z <= range.w; z++) {
        for (uint x = range.x; x <= range.z; x++) {
            uint cell = z * PLUVIA_C_MOTION_CELLS + x;
            if ((pluvia_c_scene.motion[cell / 128][cell / 32 % 4] >> (cell % 32) & 1) != 0) return true;
        }
    }
    return false;
}

/// Equals `pluvia_collision.version` when this include matches the library.
static const uint PLUVIA_COLLIDE_VERSION = 1;
/// The number of storage buffers that are bound first.
static const uint PLUVIA_COLLIDE_BUFFERS = 11;
/// The number of combined image samplers that are bound after them.
static const uint PLUVIA_COLLIDE_IMAGES = 2;

/// How the host's world lies in scene space.
struct PluviaCollision {
    float4 scene_from_world[3]; // rows
    float4 world_from_scene[3];
    uint version;
};

[[vk::binding(PLUVIA_COLLIDE_BINDING + 0, PLUVIA_COLLIDE_SET)]] StructuredBuffer<PluviaCollision> pluvia_collision_block;
#define pluvia_collision pluvia_collision_block[0]

struct PluviaHit {
    bool found;
    float along; // the share of the segment before the hit; 1 if there is none
    float3 position; // just off the surface, as that stands at the end of the step
    float3 normal; // on the side that the segment came from
    bool on_water;
};

PluviaHit PluviaHitOf(bool found, float along, float3 position, float3 normal, bool on_water) {
    PluviaHit made = {found, along, position, normal, on_water};
    return made;
}

// From the host's world to scene space.
float3 pluvia_collision_point(float3 world) {
    return pluvia_c_map_point(pluvia_collision.scene_from_world, world);
}

// From scene space to the host's world.
float3 pluvia_collision_world_point(float3 position) {
    return pluvia_c_map_point(pluvia_collision.world_from_scene, position);
}

// From a direction in scene space to a unit vector on the host's axes.
float3 pluvia_collision_direction(float3 direction) {
    return pluvia_c_direction_or(pluvia_c_map_vector(pluvia_collision.world_from_scene, direction), ((float3)(0.0)));
}

// False outside the aquarium, behind the view where that is culled, and near a source that has no field.
bool pluvia_has_distance(float3 position) {
    return pluvia_c_is_known(pluvia_c_locate(position));
}

// Metres to the nearest surface, negative inside a solid. It is four voxels at most, and wherever it is not known.
float pluvia_distance(float3 position) {
    PluviaCFieldLocation location = pluvia_c_locate(position);
    if (!pluvia_c_has_voxels(location)) return PLUVIA_C_CLAMP_VOXELS * pluvia_c_grid.voxel;
    return pluvia_c_field_gradient(location).w;
}

// The unit direction away from the nearest surface, or zero where none is within the distance's reach.
float3 pluvia_normal(float3 position) {
    PluviaCFieldLocation location = pluvia_c_locate(position);
    if (!pluvia_c_has_voxels(location)) return ((float3)(0.0));
    return pluvia_c_direction_or(pluvia_c_field_gradient(location).xyz, ((float3)(0.0)));
}

// The first surface met by a particle that is at `from` when the latest step starts, and at `to` when it ends. Sources
// move and deform meanwhile, so none passes through it. To bounce, go on from 3 mm along the hit's normal.
PluviaHit pluvia_trace(float3 from, float3 to) {
    PluviaCHit hit = pluvia_c_trace(from, to, float2(1.0, 0.0), false);
    return PluviaHitOf(hit.source != PLUVIA_C_NO_SOURCE, hit.along, hit.position, hit.normal, pluvia_c_is_water(hit.source));
}

#endif
