#version 460
// Makes the cells of some tiles from the cover map's floors, and keeps the water of those that were there before.
//
// A column's cells are its top floor and its lowest floors. An enclosed floor has none, so no water can reach a sealed
// room, whatever the pipes say.
#include "sim/flow/cells.glsl"

/// The tile has scrolled to a new place, so its old cells are invalid.
const uint SURVEY_FRESH = 1;
/// The cover map does not hold the tile yet.
const uint SURVEY_BLANK = 2;
/// Its pipes must be found again, even if its cells are as they were.
const uint SURVEY_RELINKS = 4;

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(binding = 0) readonly buffer Tiles { uvec2 tiles[]; }; // each one's slot and flags
layout(binding = 1) writeonly buffer Changes { uint changes[]; }; // for each slot, the last step that changed its cells
layout(push_constant) uniform Constants {
    uint step_number;
    uint map; // the index of the cover window to use
    uint fresh_age;
    uint settled_age;
};

// A floor that has moved by less than this many metres is the same floor.
const float SAME_FLOOR = 0.01;
// A cell that has never held water counts as having dried this many ticks of the drying clock ago.
const uint LONG_AGO = 1 << 30;

Cell old_cells[PLUVIA_FLOW_LAYERS];

uint old_layer_at(float height) {
    uint layer = 0;
    while (layer < PLUVIA_FLOW_LAYERS && abs(old_cells[layer].bed - height) > SAME_FLOOR) layer++;
    return layer;
}

// The heights and traits of the floors that get cells, from the top down.
uint choose_floors(vec2 position, out uvec2 chosen[PLUVIA_FLOW_LAYERS]) {
    PluviaWindow window = pluvia_wet.windows[map];
    PluviaFloor cover_floor = pluvia_top_floor(pluvia_column_entry(window, uvec2(pluvia_column_at(window, position.xxy) + 0.5)));
    uint count = 0;
    for (bool is_under_mover = false;; cover_floor = pluvia_next_floor(cover_floor)) {
        uint flags = cover_floor.water.w;
        // The road stays wet under a passing lorry, though that may enclose it.
        bool is_open = !pluvia_is_enclosed(cover_floor) || (is_under_mover && old_layer_at(cover_floor.height) < PLUVIA_FLOW_LAYERS);
        if (is_open && (flags & (PLUVIA_FLOOR_STAYS_DRY | PLUVIA_FLOOR_MOVES)) == 0 && cover_floor.height > PLUVIA_NO_BED) {
            for (uint layer = 1; count == PLUVIA_FLOW_LAYERS && layer + 1 < count; layer++) chosen[layer] = chosen[layer + 1];
            count = min(count + 1, PLUVIA_FLOW_LAYERS);
            // This curve is symmetric, so the soft edge of a roof's shadow neither makes nor loses water.
            uint share = uint(255.0 * smoothstep(0.0, 1.0, float(cover_floor.water.y >> 16 & 255) / 255.0) + 0.5);
            chosen[count - 1] = uvec2(floatBitsToUint(cover_floor.height), flags >> 12 | share << 20);
        }
        is_under_mover = is_under_mover || (flags & PLUVIA_FLOOR_MOVES) != 0;
        if (cover_floor.next == 0) return count;
    }
}

void main() {
    uint tile = tiles[gl_WorkGroupID.x].x, flags = tiles[gl_WorkGroupID.x].y, first = own_cell(tile);
    bool is_fresh = (flags & SURVEY_FRESH) != 0;
    Basin old_basins[PLUVIA_FLOW_LAYERS];
    vec4 old_outflows[PLUVIA_FLOW_LAYERS];
    for (uint layer = 0; layer < PLUVIA_FLOW_LAYERS; layer++) {
        uint cell = first + layer * TILE_CELLS;
        old_cells[layer] = cells[cell];
        old_basins[layer] = basins[cell];
        old_outflows[layer] = outflows[cell];
        if (is_fresh) old_cells[layer].bed = PLUVIA_NO_BED;
    }
    uvec2 chosen[PLUVIA_FLOW_LAYERS];
    uint count = (flags & SURVEY_BLANK) != 0 ? 0 : choose_floors(position_of(stored_column(tile)), chosen);

    for (uint layer = 0; layer < PLUVIA_FLOW_LAYERS; layer++) {
        uint cell = first + layer * TILE_CELLS;
        float bed = layer < count ? uintBitsToFloat(chosen[layer].x) : PLUVIA_NO_BED;
        uint old = layer < count ? old_layer_at(bed) : PLUVIA_FLOW_LAYERS, traits = layer < count ? chosen[layer].y : 0;
        if (bed != old_cells[layer].bed || flags != 0) changes[tile] = step_number;
        if (old < PLUVIA_FLOW_LAYERS) {
            cells[cell] = Cell(bed, old_cells[old].depth, old_cells[old].brim, old_cells[old].step_and_margin);
            basins[cell] = Basin(0, NO_BRIM, old_basins[old].ticks, old_basins[old].last_wet, traits);
            outflows[cell] = old_outflows[old];
        } else {
            cells[cell] = Cell(bed, 0.0, NO_BRIM, 0);
            basins[cell] = Basin(0, NO_BRIM, is_fresh ? fresh_age : settled_age, pluvia_wet.clock - LONG_AGO, traits);
            outflows[cell] = vec4(0.0);
        }
    }
}
