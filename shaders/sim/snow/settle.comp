#version 460
// The second pass of a tick: gives each cell the snow that falls and that drifts in, melts it, and fills its tracks.
#include "frame/geometry.glsl"
#include "sim/snow/cells.glsl"

/// The most heaters that a view feels at once.
const uint MOST_HEATERS = 32;
/// A new cell starts as if its heaters had been on for this many hours.
const float HEATED_HOURS = 1.0;

/// A source of heat.
struct Heater {
    vec3 position;
    float radius;
    float power; // in watts
};

layout(local_size_x = PLUVIA_TILE, local_size_y = PLUVIA_TILE) in;
layout(binding = 0) readonly buffer Heaters { Heater heaters[]; };
layout(push_constant) uniform Constants {
    SnowTick tick;
    vec2 carry; // the mean way that lifted snow goes, in metres along x and z
    uint heater_count;
    float dither; // from 0 to 1, evenly spread over the ticks
};

// Lifted snow comes down in this many places, which are also scattered up to this many metres to any side.
const uint LANDINGS = 12;
const float SCATTER = 1.0;
// The mm/h that a watt on a square metre melts.
const float MELT_A_WATT = 3600.0 / 334000.0;
// This many watts on a square metre keep a surface wet and free of ice.
const float THAWING_FLUX = 150.0;

// Filtered between tiles, which keeps the sum.
vec2 lifted_at(vec2 at, vec2 in_open) {
    vec2 sum = vec2(0.0);
    for (uint k = 0; k < 4; k++) {
        ivec2 tile = ivec2(floor(at)) + ivec2(k & 1, k >> 1);
        vec2 nearness = 1.0 - abs(tile - at);
        bool is_within = all(lessThan(uvec2(tile), gl_NumWorkGroups.xy));
        sum += nearness.x * nearness.y * (is_within ? lifted[tile.y * gl_NumWorkGroups.x + tile.x] : in_open);
    }
    return sum;
}

vec2 drifted_onto(uvec2 column, vec2 in_open) {
    vec2 sum = vec2(0.0), at = (vec2(column) + 0.5) / PLUVIA_TILE - 0.5;
    for (uint landing = 0; landing < LANDINGS; landing++) {
        float share = (landing + 0.5) / LANDINGS, angle = TAU * 0.381966 * landing;
        vec2 way = -log(1.0 - share) * carry + SCATTER * sqrt(share) * vec2(cos(angle), sin(angle));
        sum += lifted_at(at - way * pluvia_wet.snow_window.columns_per_metre / PLUVIA_TILE, in_open);
    }
    return sum / LANDINGS;
}

// The columns' worth of snowfall that slides onto a column, spread a little.
float shed_onto(uvec2 column) {
    uint sum = 0, side = pluvia_wet.snow_window.side;
    for (uint k = 0; k < 25; k++) {
        uvec2 other = column + uvec2(k % 5, k / 5) - 2;
        if (max(other.x, other.y) < side) sum += shed[other.y * side + other.x];
    }
    return sum * SHED_UNIT / 25.0;
}

// Watts on a square metre. Over a floor through a heater's centre, they sum to its power.
float heat_at(vec3 point) {
    float flux = 0.0;
    for (uint number = 0; number < heater_count; number++) {
        vec3 offset = (point - heaters[number].position) / heaters[number].radius;
        // Draughts make the patch ragged. Each of these is a shear, and so keeps its area.
        offset.x += 0.1 * sin(5.0 * offset.z + 1.0) + 0.04 * sin(13.0 * offset.z);
        offset.z += 0.09 * sin(6.0 * offset.x + 2.0) + 0.04 * sin(15.0 * offset.x);
        float nearness = max(1.0 - dot(offset, offset), 0.0);
        flux += nearness * nearness * heaters[number].power * 6.0 / (TAU * heaters[number].radius * heaters[number].radius);
    }
    return flux;
}

// Returns whether any dent is left.
bool fill_tracks(uvec2 column, float metres) {
    uint entry = pluvia_snow_cell(column, PLUVIA_SNOW_LAYERS);
    uvec4 rows = snow_entries[entry];
    int filled = int(min(metres / PLUVIA_DENT_UNIT, 255.0) + dither);
    for (uint row = 0; row < 4; row++) rows[row] = pack_dents(unpack_dents(rows[row]) - clamp(unpack_dents(rows[row]), -filled, filled));
    snow_entries[entry] = rows;
    return rows != uvec4(0);
}

void main() {
    uvec2 column = gl_GlobalInvocationID.xy;
    float total_share = 1e-6;
    // Shed snow lands on the highest floor that keeps it, or else on the lowest.
    uint landing = 0;
    for (uint layer = 0; layer < PLUVIA_SNOW_LAYERS && load_cell(column, layer).bed != PLUVIA_NO_BED; layer++) {
        total_share += shares_of(load_cell(column, layer)).x;
        if (shares_of(load_cell(column, landing)).y < 1.0) landing = layer;
    }
    vec2 drifted = drifted_onto(column, lifted_in_open(tick, bed_point(column, pluvia_wet.eye.y + pluvia_wet.lift)));
    for (uint layer = 0; layer < PLUVIA_SNOW_LAYERS; layer++) {
        SnowCell cell = load_cell(column, layer);
        if (cell.bed == PLUVIA_NO_BED) return;
        vec3 bed = bed_point(column, cell.bed);
        vec2 shares = shares_of(cell), rates = pluvia_snow_rates(bed);
        vec4 open = pluvia_open_snow(bed);
        float flux = heat_at(bed), melting = rates.y + MELT_A_WATT * flux;
        bool is_new = (cell.traits & NEW_CELL) != 0;
        // A new cell has its own share of the earlier snow already.
        float fallen = is_new ? open.x : rates.x * tick.hours.x, blown = is_new ? drifted.y : drifted.x;
        float gained = shares.x * shares.y * ((is_new ? 0.0 : fallen) + blown / max(total_share, 1.0));
        if (layer == landing) gained += shed_onto(column) * max(fallen + blown, 0.0);
        float melted = min(is_new ? MELT_A_WATT * flux * HEATED_HOURS : melting * tick.hours.x, max(cell.water + gained, 0.0));
        cell.water = max(cell.water + gained - melted, 0.0);

        // Where none lies, snow melts as it lands. The running water already has a share of what melts in the open.
        float falling = shares.x * shares.y * rates.x, meltwater = cell.water > 0.0 ? melting : min(melting, falling);
        float surplus = meltwater - shares.x * (open.x > 0.0 ? rates.y : min(rates.y, rates.x));
        bool is_trodden = (cell.marks & PLUVIA_TRODDEN) != 0 && fill_tracks(column, open.y * (max(gained, 0.0) + 0.3 * melted)) && cell.water > 0.0;
        cell.marks = packHalf2x16(vec2(min(surplus, 1e4), 0.0)) | uint(255.0 * min(flux / THAWING_FLUX, 1.0)) << 16 | (is_trodden ? PLUVIA_TRODDEN : 0);
        cell.traits &= ~NEW_CELL;
        store_cell(column, layer, cell);
    }
}
