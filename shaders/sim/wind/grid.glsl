// The staggered (MAC) grid on which the wind is solved. It follows the view, with toroidal addressing.
//
// No cell is solid. Instead a link joins each cell's centre to its neighbour's, and air crosses the face between them
// only if no triangle cuts that link. So a wall of no thickness stops the air as well as a thick one does.
//
// Lengths are in cells, and speeds in units of the far wind's.
#ifndef SIM_WIND_GRID
#define SIM_WIND_GRID
#include "frame/geometry.glsl"

/// Cells along the side of a brick, by which the grid scrolls and is surveyed.
const uint WIND_BRICK = 4;
/// A cell that is this many links from the open sky, or has no way to it, holds still air.
const uint SEALED = 31;

/// Where the grid is.
struct WindGrid {
    vec3 corner; // the centre of its first cell
    float cell_size;
    uvec3 size;
    float lift; // added to a height in scene space to give one in `roofs`
    uvec3 wrap; // where that first cell is stored
};

uvec3 stored_cell(WindGrid grid, ivec3 cell) {
    uvec3 shifted = uvec3(clamp(cell, ivec3(0), ivec3(grid.size) - 1)) + grid.wrap;
    return min(shifted, shifted - grid.size);
}

// A cell outside the grid has the index of the nearest inside it.
uint index_of(WindGrid grid, ivec3 cell) {
    uvec3 stored = stored_cell(grid, cell);
    return (stored.z * grid.size.y + stored.y) * grid.size.x + stored.x;
}

uint column_of(WindGrid grid, ivec3 cell) {
    uvec3 stored = stored_cell(grid, cell);
    return stored.z * grid.size.x + stored.x;
}

// Zero for a cell of the grid's outermost layer, and negative beyond it.
int inset_of(WindGrid grid, ivec3 cell) {
    ivec3 inset = min(cell, ivec3(grid.size) - 1 - cell);
    return min(inset.x, min(inset.y, inset.z));
}

vec3 centre_of(WindGrid grid, ivec3 cell) {
    return grid.corner + vec3(cell) * grid.cell_size;
}

ivec3 unit_step(uint axis) {
    return ivec3(axis == 0, axis == 1, axis == 2);
}

// A cell's word of links has ten bits for the link along each axis: zero if it is open, or else five for where it is
// first cut and five for where it is last cut, in thirtieths counted from one.
uint link_along(uint links, uint axis) {
    return links >> 10 * axis & 1023;
}

vec2 cuts_of(uint link) {
    return (vec2(link & 31, link >> 5) - 1.0) / 30.0;
}

// A cell's status has a bit for each face that air crosses, then its links from the open sky, then its distance from an
// upright wall.
const uint FARTHEST_WALL = 15;

uint pack_status(uint faces, uint hops, uint wall_distance) {
    return faces | hops << 8 | wall_distance << 16;
}

// `side` is zero for the low face, and one for the high.
bool is_open(uint status, uint axis, uint side) {
    return (status >> 2 * axis + side & 1) != 0;
}

uint hops_of(uint status) {
    return status >> 8 & 255;
}

uint wall_distance_of(uint status) {
    return status >> 16;
}

// A cell's air is its velocity through its three high faces, and its pressure, in fixed point.
const float AIR_RANGE = 4.0;

uvec2 pack_air(vec4 air) {
    return uvec2(packSnorm2x16(air.xy / AIR_RANGE), packSnorm2x16(air.zw / AIR_RANGE));
}

vec4 unpack_air(uvec2 words) {
    return AIR_RANGE * vec4(unpackSnorm2x16(words.x), unpackSnorm2x16(words.y));
}

#endif
