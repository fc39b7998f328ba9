#version 460
// The second pass of a tick: changes each cell's depth by the rain, what its pipes moved, and what soaks or drains away.
#include "include/wet_snow.glsl"
#include "sim/flow/tick.glsl"

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(push_constant) uniform Constants { Tick tick; };

// The most of a cell's water that may cross it in one step, and the depth in metres that a dry cell counts as having.
const float COURANT = 0.35, FILM = 0.0002;
// A step may be this many times as long as the last.
const float STEP_GROWTH = 1.25;
// Real ground is never as level as a model's, so wide level ground is taken to drain with this time constant, in seconds.
const float FLAT_TIME = 20.0;
// A hollow that is too deep to fill must have drains. They leave this many metres in its low spots, and take the rest
// with this time constant.
const float DRAIN_LIP = 0.02, BASIN_TIME = 2.0;
// A hollow whose outlet has gone keeps its water for this many ticks, while news of the next one reaches it.
const uint LONGEST_SEARCH = 512;
// Water this deep, in metres, wets a floor.
const float WETTING = 0.00005;
// A stream that crosses a new hollow may stand this many metres over the brim.
const float BACKWATER = 0.02;

// Whether a cell has no wall and no rim beside it, as the floor of a gutter has.
bool is_wide(uvec4 link) {
    vec4 rises = vec4(link_rise(link.x), link_rise(link.y), link_rise(link.z), link_rise(link.w));
    return ((link.x | link.y | link.z | link.w) & LINK_WALL) == 0 && all(lessThan(rises, vec4(LEAST_HOLLOW)));
}

// Takes away what goes down drains that the geometry does not show.
float drain(Cell cell, bool is_flat, float seconds) {
    float hollow = hollow_of(cell);
    bool is_too_deep = hollow > tick.deepest;
    if (is_flat && (is_too_deep || (hollow < LEAST_HOLLOW && (cell.brim & 255) >= FAR_HOPS))) return cell.depth / (1.0 + seconds / FLAT_TIME);
    return is_too_deep ? min(cell.depth, DRAIN_LIP + (cell.depth - DRAIN_LIP) / (1.0 + seconds / BASIN_TIME)) : cell.depth;
}

// The metres a second by which the snow on a cell melts faster than its share of open ground's does.
float surplus_meltwater(Cell cell) {
    if (pluvia_wet.snow_window.reach == 0.0) return 0.0;
    vec3 position = position_of(stored_column(gl_WorkGroupID.x)).xxy;
    if (pluvia_window_weight(pluvia_wet.snow_window, position) <= 0.0) return 0.0;
    uvec4 snow = pluvia_snow_under(uvec2(pluvia_column_at(pluvia_wet.snow_window, position) + 0.5), cell.bed + 0.01);
    return abs(uintBitsToFloat(snow.x) - cell.bed) < 0.01 ? unpackHalf2x16(snow.w).x / 3.6e6 : 0.0;
}

void main() {
    uint index = own_cell(gl_WorkGroupID.x);
    Cell cell = cells[index];
    if (cell.bed == PLUVIA_NO_BED) return;
    Basin basin = basins[index];
    uvec4 link = links[index];
    uint age = age_of(basin);
    float spacing = cell_spacing(), inflow = float(basin.inflow) * FLOW_UNIT, outflow = dot(outflows[index], vec4(1.0));
    float limit = min(step_limit(cell), COURANT * spacing * min((cell.depth + FILM) / (inflow + 1e-12), outflow > 0.0 ? cell.depth / outflow : 1e9));
    float seconds = step_of(tick, limit, age);

    float zoned = pluvia_wet.zone_count == 0 ? 1.0 : pluvia_rain_at(vec3(position_of(stored_column(gl_WorkGroupID.x)), cell.bed - pluvia_wet.lift).xzy).y;
    float rain = tick.rain[stage_of(tick, age)] * rain_share(basin) * zoned;
    rain = max(rain + surplus_meltwater(cell), 0.0);
    float soak = tick.soak * float(link.y >> LINK_POROSITY & 15) / 15.0;
    cell.depth = max(cell.depth + seconds * (rain - soak + (inflow - outflow) / spacing), 0.0);
    cell.depth /= 1.0 + min(seconds, tick.seconds.x) * tick.drying;
    cell.brim = basin.next_brim;
    uint stranded = cell.brim == NO_BRIM ? min((basin.ticks >> 16 & 1023) + 1, LONGEST_SEARCH) : 0;
    if (stranded == 0 || stranded == LONGEST_SEARCH || age < tick.settled_age) cell.depth = drain(cell, is_level(basin) && is_wide(link), seconds);

    // A hollow takes hours to fill, so one that is new is given its water once its brim is known, if any can
    // reach it. One with a level floor, such as a yard within kerbs, is given no more than has fallen on it. The
    // shallow margin of one that is too deep gets none.
    float hollow = hollow_of(cell);
    uint margin = cell.brim == NO_BRIM || hollow < LEAST_HOLLOW ? 0 : hollow > tick.deepest ? WIDEST_MARGIN : basin.ticks >> 26;
    bool is_reached = cell.depth > WETTING || rain_share(basin) * zoned > 0.5;
    if (age >= tick.filling_ages.x && age < tick.filling_ages.y && is_reached && hollow >= LEAST_HOLLOW && hollow <= tick.deepest && margin == 0) {
        cell.depth = clamp(cell.depth, min(hollow - tick.deficit, is_level(basin) ? tick.fallen : hollow), hollow + BACKWATER);
    }
    cell.step_and_margin = floatBitsToUint(STEP_GROWTH * seconds) & ~WIDEST_MARGIN | margin;
    cells[index] = cell;
    basins[index] = Basin(0, NO_BRIM, min(age + 1, tick.settled_age) | stranded << 16, cell.depth > WETTING ? pluvia_wet.clock : basin.last_wet, basin.traits);
}
