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
// Wind enters the grid only within this many links of the open sky, and so not inside a hall that the grid's edge cuts.
const uint INFLOW_HOPS = 2;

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

// Where a line of sight to a blower ends: just short of it, so that it may lie on a surface.
vec3 short_of(vec3 blower, vec3 from) {
    return mix(blower, from, min(0.03 / (distance(blower, from) + 1e-9), 1.0));
}

ivec3 unit_step(uint axis) {
    return ivec3(axis == 0, axis == 1, axis == 2);
}

// A cell's word of obstacles has a bit for each axis along which its link is cut. Its top 24 bits are the box round the
// triangles in the cube between its centre and the next cells', as `include/wind.glsl` has the box of still air.
bool is_cut(uint obstacles, uint axis) {
    return (obstacles >> axis & 1) != 0;
}

// It rounds outwards.
uint pack_box(vec3 low, vec3 high) {
    uvec3 corners = uvec3(floor(15.0 * low + 1e-3)) << uvec3(8, 12, 16) | uvec3(ceil(15.0 * high - 1e-3)) << uvec3(20, 24, 28);
    return corners.x | corners.y | corners.z;
}

mat2x3 unpack_box(uint word) {
    return mat2x3(vec3(uvec3(word) >> uvec3(8, 12, 16) & 15), vec3(uvec3(word) >> uvec3(20, 24, 28) & 15)) / 15.0;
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
