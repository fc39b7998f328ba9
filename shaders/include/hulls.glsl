// The layout of the hulls: what each moving assembly of sources encloses, in its own frame.
//
// A hull is a box of texels. For each of its three axes it has a map of the first and the last surface along every row,
// so a point that lies between them is inside the assembly. The maps go where the assembly goes, and never lag.
#ifndef PLUVIA_HULLS
#define PLUVIA_HULLS

/// Cells along the side of the grid that finds the hulls over a point. It repeats, so it has no end.
const uint PLUVIA_HULL_CELLS = 32;
/// Metres along a cell.
const float PLUVIA_HULL_CELL = 8.0;
/// The entry at which the grid starts, with four cells in each. A cell names its first link, or is zero.
/// A link is an entry that names a hull and the next link.
const uint PLUVIA_HULL_GRID = 2;
/// A hull's entries: three rows that take the scene to its texels; its size, and its first entry of texels; then its
/// texels in a metre along each axis, and the height of the highest water that it keeps out.
const uint PLUVIA_HULL_ENTRIES = 5;

uint pluvia_hull_cell(vec3 position) {
    uvec2 cell = uvec2(ivec2(floor(position.xz / PLUVIA_HULL_CELL))) % PLUVIA_HULL_CELLS;
    return cell.y * PLUVIA_HULL_CELLS + cell.x;
}

// The number of the texel whose row along `axis` passes through `at`. Two texels fill an entry. Each is a span that
// holds all in its row, and then one for the line down the row's middle.
uint pluvia_hull_texel(uvec4 size, uint axis, vec3 at) {
    uint x = uint(clamp(at.x, 0.0, float(size.x - 1u))), y = uint(clamp(at.y, 0.0, float(size.y - 1u))), z = uint(clamp(at.z, 0.0, float(size.z - 1u)));
    return axis == 0u ? z * size.y + y : size.y * size.z + (axis == 1u ? x * size.z + z : size.z * size.x + y * size.x + x);
}

// A span's two ends, in texels. An empty one ends before it starts.
vec2 pluvia_hull_span(uint word, uint texels) {
    return vec2(float(word & 65535u), float(word >> 16)) * (float(texels) / 65535.0);
}

// The axis that is most nearly upright, given the upward part of each.
uint pluvia_upright_axis(vec3 upward) {
    vec3 lean = abs(upward);
    return lean.x > max(lean.y, lean.z) ? 0u : lean.y > lean.z ? 1u : 2u;
}

#endif
