// Written by `cargo shaders` from include/hulls.glsl.
//
// The buffer layout of hulls. A hull is the space enclosed by an assembly of sources that move as one, such as a
// vehicle.
//
// A hull is a box of texels in the assembly's own frame, so it never lags behind the motion. For each of the box's
// axes, a 2D map stores a span for every row along that axis: the depths of the first and the last surface. A point
// within the spans is inside the assembly. An entry is one `uvec4` of the buffer.
#ifndef PLUVIA_HULLS
#define PLUVIA_HULLS
#include "include/prelude.hlsl"

/// Cells along each side of the horizontal grid that lists the hulls over a point. It wraps, so it covers any position.
static const uint PLUVIA_HULL_CELLS = 32;
/// The width of a grid cell, in metres.
static const float PLUVIA_HULL_CELL = 8.0;
/// The entry at which the grid starts. Each entry packs four cells, and a cell holds the head of a linked list, or
/// zero. A link is an entry that holds a hull in x and the next link in y. Its z and w have a bit for each 32nd of the
/// cell, along x and along z, that the hull overlaps.
static const uint PLUVIA_HULL_GRID = 2;
/// Entries in a hull's header. The first three are the rows of the transform from scene space to texels. The fourth is
/// its size in texels and the first entry of its maps. The fifth is its texels per metre along each axis, and the
/// highest water level that it keeps out.
static const uint PLUVIA_HULL_ENTRIES = 5;

// `value[axis]`. Indexing by a variable would put the vector in memory.
float pluvia_component(float3 value, uint axis) {
    return axis == 0u ? value.x : axis == 1u ? value.y : value.z;
}

// The unit vector along an axis.
float3 pluvia_axis(uint axis) {
    return float3(float(axis == 0u), float(axis == 1u), float(axis == 2u));
}

uint pluvia_hull_cell(float3 position) {
    uint2 cell = ((uint2)(((int2)(floor(position.xz / PLUVIA_HULL_CELL))))) % PLUVIA_HULL_CELLS;
    return cell.y * PLUVIA_HULL_CELLS + cell.x;
}

// Whether a link's hull may reach a point of its cell.
bool pluvia_link_reaches(uint4 link, float3 position) {
    uint2 slice = ((uint2)(((int2)(floor(position.xz * (32.0 / PLUVIA_HULL_CELL)))))) % 32u;
    return (link.z >> slice.x & link.w >> slice.y & 1u) != 0u;
}

// The index of the map texel whose row along `axis` passes through `at`. An entry packs two texels. Each texel is two
// spans: a conservative one for the row's whole width, and an exact one for the row's centre line.
uint pluvia_hull_texel(uint4 size, uint axis, float3 at) {
    uint x = uint(clamp(at.x, 0.0, float(size.x - 1u))), y = uint(clamp(at.y, 0.0, float(size.y - 1u))), z = uint(clamp(at.z, 0.0, float(size.z - 1u)));
    return axis == 0u ? z * size.y + y : size.y * size.z + (axis == 1u ? x * size.z + z : size.z * size.x + y * size.x + x);
}

// Unpacks a span's start and end, in texels. An empty span ends before it starts.
float2 pluvia_hull_span(uint word, float texels) {
    return float2(float(word & 65535u), float(word >> 16)) * (texels / 65535.0);
}

// The hull's most nearly vertical axis, given the y component of each of its axes.
uint pluvia_upright_axis(float3 upward) {
    float3 lean = abs(upward);
    return lean.x > max(lean.y, lean.z) ? 0u : lean.y > lean.z ? 1u : 2u;
}

#endif
