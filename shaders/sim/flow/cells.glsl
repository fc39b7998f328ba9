// The cells of the running water, which all of the solver's passes share.
//
// A cell is a floor of the cover map that water can lie on. Each has a virtual pipe to each of the four columns beside
// it, which only ever carries water out (Mei, Decaudin and Hu, "Fast Hydraulic Erosion Simulation and Visualization on
// GPU", 2007). So an edge that water falls over needs no special case, and no pipe has to agree with its opposite.
#ifndef SIM_FLOW_CELLS
#define SIM_FLOW_CELLS
#include "include/wet_flow.glsl"

/// What a cell's neighbours read of it.
struct Cell {
    float bed; // a height in the cover map, or `PLUVIA_NO_BED`
    float depth;
    uint brim; // see `pack_brim`
    uint step_and_margin; // see `step_limit` and `margin_of`
};

/// The rest of a cell.
struct Basin {
    uint inflow; // this tick's, in units of `FLOW_UNIT`
    uint next_brim;
    uint ticks; // 16 bits of its age, then 10 of how long it has had no brim, then 6 of its next margin
    uint last_wet; // the drying clock when it last held water
    uint traits; // from the low bits: 20 of normal, then 8 of its share of the rain
};

/// A placed drain.
struct Drain {
    vec3 position;
    float radius; // zero for an unused slot
    vec3 spout; // where its water comes out
    uint has_spout;
    vec3 velocity; // of that water
};

/// The most drains that one view's water can use at once.
const uint MOST_DRAINS = 256;
/// A drain takes the floors that are within this many metres of its height.
const float DRAIN_REACH = 0.15;

layout(binding = 58) buffer Cells { Cell cells[]; };
layout(binding = 59) buffer Basins { Basin basins[]; };
layout(binding = 60) buffer Outflows { vec4 outflows[]; }; // m³/s for each metre of width, by direction
layout(binding = 61) buffer Links { uvec4 links[]; };
layout(binding = 62) readonly buffer Drains { Drain drains[]; };

const ivec2 DIRECTIONS[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
const uint TILE_CELLS = PLUVIA_TILE * PLUVIA_TILE;

// A link says where a pipe leads. Its low two bits are the layer of the cell that it feeds, or `NO_LAYER`. The flags
// below follow, then 8 bits that depend on them, and last a half float: how far the way on rises above the bed.
const uint NO_LAYER = 3;
// No water passes.
const uint LINK_WALL = 4;
// The floor ends before the next column, so the level there does not hold water back.
const uint LINK_FALLS = 8;
// It ends so high that it is the rim of whatever lies behind it.
const uint LINK_SPILLS = 16;
// The water falls through the air. Bits 8 to 11 say from where, in sixteenths of the way to the next column.
const uint LINK_DRIPS = 32;
// The cell is a drain, and this first pipe is its only one. Bits 8 to 15 name the drain.
const uint LINK_DRAINS = 64;
// The next column is outside the window.
const uint LINK_LEAVES = 128;
// In the second link, four bits from this one hold the floor's porosity.
const uint LINK_POROSITY = 12;

// A drain's third link holds, from bit 8, the cell on which its spout's water lands, or one of these: it pours onto
// none; it does not pour; or it lands outside the window, and must be followed again.
const uint NO_CELL = 0xffffff, SHUT = NO_CELL - 1, OUT_OF_REACH = NO_CELL - 2;

const float GRAVITY = 9.81;
// Inflow is summed in fixed point, so that the order of threads does not change it. No pipe carries over `MOST_FLOW`.
const float FLOW_UNIT = 1.0 / 2147483648.0, MOST_FLOW = 0.2;
// Shallower water, in metres, does not move.
const float DRY = 1e-5;

float link_rise(uint link) {
    return unpackHalf2x16(link).y;
}

// A brim is the level to which water must rise before it can get away, in 24 bits. The low 8 count the cells that it
// then crosses before the ground falls. Cells take the lowest from their neighbours, so a brim that no longer has an
// outlet goes round until its count overflows.
const uint NO_BRIM = 0xffffffffu, MOST_HOPS = 254;
const float BRIM_UNIT = 0.00025, LOWEST_BRIM = -2090.0;
// Level ground that is this many cells from any fall is too flat to say where its water goes.
const uint FAR_HOPS = 48;
// A cell that is less than this many metres below its brim is not in a hollow.
const float LEAST_HOLLOW = 0.002;

// A cell's margin is this in a hollow that is too deep, and one less for each cell from there to its shore.
const uint WIDEST_MARGIN = 63;

uint margin_of(Cell cell) {
    return cell.step_and_margin & WIDEST_MARGIN;
}

// The seconds that a cell's next tick may cover.
float step_limit(Cell cell) {
    return uintBitsToFloat(cell.step_and_margin & ~WIDEST_MARGIN);
}

uint pack_brim(float height, uint hops) {
    return uint(clamp(height / BRIM_UNIT - LOWEST_BRIM / BRIM_UNIT + 0.5, 0.0, 16777000.0)) << 8 | hops;
}

// How far a cell lies below its brim.
float hollow_of(Cell cell) {
    return cell.brim == NO_BRIM ? 1e9 : float(int(cell.brim >> 8) - int(pack_brim(cell.bed, 0) >> 8)) * BRIM_UNIT;
}

uint age_of(Basin basin) {
    return basin.ticks & 0xffff;
}

vec3 normal_of(Basin basin) {
    return normalize(pluvia_unpack_normal(basin.traits));
}

float rain_share(Basin basin) {
    return float(basin.traits >> 20) / 255.0;
}

bool is_level(Basin basin) {
    vec2 lean = abs(pluvia_unpack_normal(basin.traits).xz);
    return max(lean.x, lean.y) < 1.5 / 511.0;
}

float cell_spacing() {
    return 1.0 / pluvia_wet.flow_window.columns_per_metre;
}

// A column's place in storage, from the tile that its workgroup takes.
uvec2 stored_column(uint tile) {
    uint tiles = pluvia_wet.flow_window.side / PLUVIA_TILE, within = gl_LocalInvocationIndex;
    return uvec2(tile % tiles, tile / tiles) * PLUVIA_TILE + uvec2(within % PLUVIA_TILE, within / PLUVIA_TILE);
}

uvec2 stored_beside(uvec2 stored, uint direction) {
    uint side = pluvia_wet.flow_window.side;
    uvec2 beyond = stored + uvec2(DIRECTIONS[direction]) + side;
    beyond = min(beyond, beyond - side);
    return min(beyond, beyond - side);
}

// A stored column's place in the window, from its low corner.
ivec2 column_in_window(uvec2 stored) {
    return ivec2((stored + pluvia_wet.flow_window.side - pluvia_wet.flow_window.wrap) % pluvia_wet.flow_window.side);
}

vec2 position_of(uvec2 stored) {
    return pluvia_column_position(pluvia_wet.flow_window, vec2(column_in_window(stored)));
}

// The cell of this thread, where workgroups take tiles along x and layers along y.
uint own_cell(uint tile) {
    return (tile * PLUVIA_FLOW_LAYERS + gl_WorkGroupID.y) * TILE_CELLS + gl_LocalInvocationIndex;
}

#endif
