#version 460
// The first pass of a tick: matches each column's cells to the cover map's floors, and takes from them what the wind lifts.
#include "include/wind.glsl"
#include "sim/snow/cells.glsl"
#include "sim/snow/scour.glsl"

/// In place of a cover window: the cells stay as they are, and none is made.
const uint NO_MAP = 255;

layout(local_size_x = PLUVIA_TILE, local_size_y = PLUVIA_TILE) in;
layout(push_constant) uniform Constants {
    SnowTick tick;
    ivec2 scrolled; // the columns by which the window has moved since the last tick
    uint map; // the index of the cover window to use
};

// A floor that has moved by less than this many metres is the same floor.
const float SAME_FLOOR = 0.04;
// The wind is taken this many metres over the snow.
const float WIND_HEIGHT = 0.4;
// Snow that is moving keeps moving in this share of the far wind, and for this many metres after that has slowed.
const float SUSTAINING = 0.85, MOMENTUM = 2.5;
// A drift grows out of its shelter between these multiples of the depth in the open.
const vec2 DEEPEST_DRIFTS = vec2(2.0, 5.0);

SnowCell old_cells[PLUVIA_SNOW_LAYERS], cells[PLUVIA_SNOW_LAYERS];
shared vec2 sums[PLUVIA_TILE * PLUVIA_TILE];

uint old_layer_at(float height) {
    uint layer = 0;
    while (layer < PLUVIA_SNOW_LAYERS && abs(old_cells[layer].bed - height) > SAME_FLOOR) layer++;
    return layer;
}

PluviaFloor top_floor_at(vec3 position) {
    PluviaWindow window = pluvia_wet.windows[map];
    return pluvia_top_floor(pluvia_column_entry(window, uvec2(clamp(pluvia_column_at(window, position) + 0.5, 0.0, window.side - 1.0))));
}

// Gives cells to a column's top floor and its lowest, and keeps the snow of those that had one.
void match_floors(uvec2 column) {
    PluviaFloor cover_floor = top_floor_at(bed_point(column, 0.0));
    uint count = 0;
    bool is_roofed = false;
    for (bool is_under_mover = false;; cover_floor = pluvia_next_floor(cover_floor)) {
        uint flags = cover_floor.water.w, old = old_layer_at(cover_floor.height);
        bool is_known = old < PLUVIA_SNOW_LAYERS, is_open = !pluvia_is_enclosed(cover_floor) || (is_under_mover && is_known);
        if (is_open && (flags & (PLUVIA_FLOOR_STAYS_DRY | PLUVIA_FLOOR_MOVES)) == 0 && cover_floor.height > PLUVIA_NO_BED) {
            if (count == PLUVIA_SNOW_LAYERS) cells[1] = cells[--count];
            // What is only passing over a floor has kept none of the earlier snow from it.
            float share = is_known || is_roofed ? pluvia_snow_share(cover_floor) : 1.0, kept = pluvia_snow_kept(normalize(pluvia_unpack_normal(flags >> 12)));
            SnowCell cell = SnowCell(cover_floor.height, 0.0, packUnorm4x8(vec4(share, kept, 0.0, 0.0)) | (is_known ? 0 : NEW_CELL), 0);
            if (is_known) cell = SnowCell(cell.bed, old_cells[old].water, cell.traits, old_cells[old].marks);
            cells[count++] = cell;
        }
        is_under_mover = is_under_mover || (flags & PLUVIA_FLOOR_MOVES) != 0;
        is_roofed = is_roofed || (flags & PLUVIA_FLOOR_MOVES) == 0;
        if (cover_floor.next == 0) break;
    }
}

// The share of a cell's snow that the wind lifts in an hour. Kerbs and crates are too small for the wind's grid, so they
// shelter by the angle at which they rise over the snow (Winstral, Elder and Davis,
// "Spatial Snow Modeling of Wind-Redistributed Snow Using Terrain-Based Parameters", 2002).
float scour_at(vec3 bed, float water, vec4 open) {
    if (tick.drifting * pluvia_wind.mean_speed == 0.0) return 0.0;
    float depth = water * open.y, shelter = 0.0;
    vec3 unit_wind = pluvia_unit_wind(bed + vec3(0.0, WIND_HEIGHT + depth, 0.0)), upwind = -vec3(unit_wind.x, 0.0, unit_wind.z) / (length(unit_wind.xz) + 1e-6);
    for (float way = 0.2; way < 2.5 && map != NO_MAP; way *= 1.6) {
        float rise = top_floor_at(bed + way * upwind).height - pluvia_wet.lift - bed.y;
        if (rise < 1.5) shelter = max(shelter, (rise - depth) / way);
    }
    vec3 earlier = bed + vec3(0.0, WIND_HEIGHT + depth, 0.0) - MOMENTUM * vec3(pluvia_wind.heading, 0.0).xzy;
    float speed = max(length(unit_wind), length(pluvia_unit_wind(earlier)));
    speed = max(speed, min(speed / SUSTAINING, 1.0)) / (1.0 + 2.0 * shelter);
    speed = mix(speed, max(speed, 1.0), smoothstep(DEEPEST_DRIFTS.x, DEEPEST_DRIFTS.y, water / (open.x + 1e-6)));
    return tick.drifting * scour_rate(speed * pluvia_wind.mean_speed, speed);
}

// Follows the snow that a top floor sheds down the line of fall, to where it stays. The farther it has slid, the farther it
// is thrown from an edge.
void slide(uvec2 column, float share) {
    const float LONGEST_SLIDE = 12.0, THROW = 0.18, LEAST_THROW = 2.5;
    float spacing = 1.0 / pluvia_wet.snow_window.columns_per_metre, way = 0.0;
    vec3 at = bed_point(column, 0.0), downhill = vec3(0.0);
    PluviaFloor under = top_floor_at(at);
    for (; way < LONGEST_SLIDE; way += spacing) {
        vec3 normal = normalize(pluvia_unpack_normal(under.water.w >> 12));
        if (pluvia_snow_kept(normal) > 0.99) {
            at += downhill * (LEAST_THROW * spacing + THROW * way);
            break;
        }
        downhill = normalize(vec3(normal.x, 0.0, normal.z));
        PluviaFloor next = top_floor_at(at + downhill * spacing);
        if (next.height > under.height) break;
        at += downhill * spacing;
        under = next;
    }
    uvec2 landing = uvec2(ivec2(floor(pluvia_column_at(pluvia_wet.snow_window, at) + 0.5)));
    uint side = pluvia_wet.snow_window.side;
    if (max(landing.x, landing.y) < side) atomicAdd(shed[landing.y * side + landing.x], uint(share / SHED_UNIT + 0.5));
}

void main() {
    uvec2 column = gl_GlobalInvocationID.xy;
    bool is_fresh = any(greaterThanEqual(column + uvec2(scrolled), uvec2(pluvia_wet.snow_window.side)));
    bool is_mapped = map != NO_MAP && pluvia_window_weight(pluvia_wet.windows[map % PLUVIA_WINDOWS], bed_point(column, 0.0)) > 0.0;
    for (uint layer = 0; layer < PLUVIA_SNOW_LAYERS; layer++) {
        cells[layer] = SnowCell(PLUVIA_NO_BED, 0.0, 0, 0);
        old_cells[layer] = is_fresh ? cells[layer] : load_cell(column, layer);
        if (!is_mapped) cells[layer] = old_cells[layer];
    }
    if (is_mapped) match_floors(column);

    vec2 sum = is_mapped || cells[0].bed != PLUVIA_NO_BED ? vec2(0.0) : lifted_in_open(tick, bed_point(column, pluvia_wet.eye.y + pluvia_wet.lift));
    uint marks = 0;
    for (uint layer = 0; layer < PLUVIA_SNOW_LAYERS; layer++) {
        SnowCell cell = cells[layer];
        if (cell.bed != PLUVIA_NO_BED) {
            vec3 bed = bed_point(column, cell.bed);
            vec4 open = pluvia_open_snow(bed);
            vec2 shares = shares_of(cell);
            float prior = open.x * shares.x * shares.y;
            bool is_new = (cell.traits & NEW_CELL) != 0;
            if (is_new) cell.water = prior;
            vec2 taken = vec2(cell.water, prior) * scoured_shares(tick, scour_at(bed, cell.water, open));
            cell.water -= is_new ? taken.y : taken.x;
            // What blows in under cover is taken from the snow in the air.
            sum += taken - (shares.x == 1.0 ? 0.0 : shares.x * shares.y) * vec2(pluvia_snow_rates(bed).x * tick.hours.x, open.x);
        }
        store_cell(column, layer, cell);
        marks |= cell.marks;
    }
    vec2 top = shares_of(cells[0]);
    if (is_mapped && top.x == 1.0 && top.y < 1.0) slide(column, 1.0 - top.y);
    if ((marks & PLUVIA_TRODDEN) == 0) snow_entries[pluvia_snow_cell(column, PLUVIA_SNOW_LAYERS)] = uvec4(0);

    sums[gl_LocalInvocationIndex] = sum;
    barrier();
    if (gl_LocalInvocationIndex != 0) return;
    for (uint other = 1; other < sums.length(); other++) sum += sums[other];
    lifted[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = sum / sums.length();
}
