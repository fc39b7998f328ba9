// The cells of the lying snow, which all its passes share. `include/wet_snow.glsl` describes their window.
//
// Snow is conserved. In a tick the wind lifts some from each cell. All that comes down again in the same tick, spread
// downwind over about the length in which drifting snow finds its balance. So open ground gets back what it loses, windy
// places are scoured, and the lee of a wall fills. What a steep floor sheds slides down it, and lands at its foot.
#ifndef SIM_SNOW_CELLS
#define SIM_SNOW_CELLS
#include "include/wet_snow.glsl"

/// The snow on one floor.
struct SnowCell {
    float bed; // a height in the cover map, or `PLUVIA_NO_BED`
    float water; // in millimetres
    uint traits; // a byte each: its share of the snow that falls, the share of that which stays, and whether it is new
    uint marks; // as its published entry's last word
};

/// What both passes of a tick read.
struct SnowTick {
    vec2 hours; // the tick's length; and for new cells, how long the present wind is taken to have blown
    float drifting; // scales the scour; zero for snow that is too wet to drift
    float far_scour; // the share of open ground's snow that is lifted in an hour
};

// A column's entry of tracks is among its cells, as in the published state.
layout(binding = 104) buffer SnowCells { uvec4 snow_entries[]; };
// For each tile, the mean millimetres that a tick lifts from its columns; and the same for the time before new cells began.
layout(binding = 105) buffer Lifted { vec2 lifted[]; };
// For each column, how many columns' worth of snowfall slides onto it, in units of `SHED_UNIT`.
layout(binding = 106) buffer Shed { uint shed[]; };

const float SHED_UNIT = 1.0 / 1024.0;
const uint NEW_CELL = 1 << 16;

SnowCell load_cell(uvec2 column, uint layer) {
    uvec4 entry = snow_entries[pluvia_snow_cell(column, layer)];
    return SnowCell(uintBitsToFloat(entry.x), uintBitsToFloat(entry.y), entry.z, entry.w);
}

void store_cell(uvec2 column, uint layer, SnowCell cell) {
    snow_entries[pluvia_snow_cell(column, layer)] = uvec4(floatBitsToUint(cell.bed), floatBitsToUint(cell.water), cell.traits, cell.marks);
}

// Its share of the snow that falls, and the share of that which stays.
vec2 shares_of(SnowCell cell) {
    return unpackUnorm4x8(cell.traits).xy;
}

vec3 bed_point(uvec2 column, float bed) {
    return vec3(pluvia_column_position(pluvia_wet.snow_window, vec2(column)), bed - pluvia_wet.lift).xzy;
}

// The share of a cell's snow that a rate of scour lifts in each of the tick's two times.
vec2 scoured_shares(SnowTick tick, float scour) {
    vec2 x = scour * tick.hours;
    return mix(1.0 - exp(-x), x * (1.0 - 0.5 * x), lessThan(x, vec2(0.01)));
}

// What `lifted` would hold for open ground.
vec2 lifted_in_open(SnowTick tick, vec3 position) {
    float water = pluvia_open_snow(position).x;
    return vec2(max(water - pluvia_snow_rates(position).x * tick.hours.x, 0.0), water) * scoured_shares(tick, tick.far_scour);
}

ivec4 unpack_dents(uint row) {
    return ivec4(uvec4(row) << uvec4(24, 16, 8, 0)) >> 24;
}

uint pack_dents(ivec4 dents) {
    uvec4 bytes = (uvec4(clamp(dents, -127, 127)) & 255) << uvec4(0, 8, 16, 24);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

#endif
