#version 460
// Writes each column's cells to the state that shading reads, with the slope of their snow.
#include "sim/snow/cells.glsl"

layout(local_size_x = PLUVIA_TILE, local_size_y = PLUVIA_TILE) in;
layout(binding = 0) writeonly buffer State { uvec4 state[]; };

// Floors in columns side by side are one surface if they differ by less than this many spacings.
const float STEEPEST_FLOOR = 1.8;
// Snow stands no steeper than this.
const float STEEPEST_SNOW = 1.2;

// The snow beside a cell. It rounds off towards an edge, and lies level up to a wall.
float water_beside(SnowCell cell, ivec2 column) {
    float tolerance = STEEPEST_FLOOR / pluvia_wet.snow_window.columns_per_metre, water = 0.0;
    uvec2 within = uvec2(clamp(column, 0, int(pluvia_wet.snow_window.side) - 1));
    for (uint layer = 0; layer < PLUVIA_SNOW_LAYERS; layer++) {
        SnowCell other = load_cell(within, layer);
        if (abs(other.bed - cell.bed) < tolerance) return other.water;
        if (other.bed > cell.bed) water = cell.water;
        else if (other.bed != PLUVIA_NO_BED) water = 0.0;
    }
    return water;
}

void main() {
    uvec2 column = gl_GlobalInvocationID.xy;
    for (uint layer = 0; layer <= PLUVIA_SNOW_LAYERS; layer++) {
        uvec4 entry = snow_entries[pluvia_snow_cell(column, layer)];
        SnowCell cell = load_cell(column, layer);
        if (layer < PLUVIA_SNOW_LAYERS && cell.bed != PLUVIA_NO_BED) {
            vec2 slope = vec2(0.0);
            for (int side = 0; side < 4; side++) {
                ivec2 way = ivec2(1 - side / 2, side / 2) * (side % 2 * 2 - 1);
                slope += vec2(way) * water_beside(cell, ivec2(column) + way);
            }
            slope *= 0.5 * pluvia_wet.snow_window.columns_per_metre * pluvia_open_snow(bed_point(column, cell.bed)).y;
            entry.z = packHalf2x16(slope * inversesqrt(1.0 + dot(slope, slope) / (STEEPEST_SNOW * STEEPEST_SNOW)));
        }
        state[pluvia_wet.snow_window.first + pluvia_snow_cell(column, layer)] = entry;
    }
}
