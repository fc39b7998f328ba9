// Lying snow: how deep it is, and how it looks.
//
// Everywhere, a surface has its share of the snow on open ground, which the cover map gives. Near the view, cells keep the
// snow of each floor, with its drifts and tracks. They have a window of their own, with the cover map's columns. A column
// has a few cells, from the top down, and each is an entry of the state buffer:
// - x: the height of its bed, or `PLUVIA_NO_BED`;
// - y: its snow, in millimetres of water;
// - z: the slope of its depth along x and z, as half floats;
// - w: as a half float, the mm/h by which it melts faster than its share of open ground does; then a byte of warmth; then
//   the flag `PLUVIA_TRODDEN`.
// After its cells a column has one entry of tracks: four rows of four signed bytes, each the depth of a dent.
#ifndef PLUVIA_WET_SNOW
#define PLUVIA_WET_SNOW
#include "include/wet_bodies.glsl"
#include "include/wet_flow.glsl"
#include "include/wet_ripples.glsl"

/// The most cells of snow in a column.
const uint PLUVIA_SNOW_LAYERS = 3;
/// The column's tracks are in this cell's snow.
const uint PLUVIA_TRODDEN = 0x1000000u;
/// The metres that a unit of a dent stands for.
const float PLUVIA_DENT_UNIT = 0.002;
// No dent is deeper than this share of the snow, however that has melted since.
const float PLUVIA_DEEPEST_DENT = 0.9;
// Snow hides its surface wholly once it is about this many metres deep.
const float PLUVIA_HIDING_DEPTH = 0.014;

// The snow and the ice at a point of a surface.
struct PluviaSnow {
    float depth; // in metres: straight up from a floor, or out from a wall
    float cover; // from 0 to 1: how far it hides the surface
    float slush; // from 0 to 1: how sodden it is
    float ice; // from 0 to 1: how far standing water has frozen
    float warmth; // from 0 to 1: how far a heater keeps the surface thawed
    vec3 normal; // of its top
    float trodden; // from 0 to 1: zero where no track is near
    float dent; // the metres by which tracks have lowered its top
    float sodden; // from 0 to 1: how far water fills it here, which is most where slush is thin
    float hollow; // from 0 to 1: how far its own shape hides the sky from this point
    float glint; // 1 on a crystal that may mirror a light, and otherwise 0
    vec3 facet; // that crystal's normal
};

// What the cells around a point say.
struct PluviaSnowCells {
    float certainty; // from 0 to 1; zero beyond their window, and on a floor that has none
    float water; // in millimetres
    vec2 slope;
    float warmth;
    float trodden; // 1 if any has tracks
};

// The number of a cell, from its column's place in the window. `PLUVIA_SNOW_LAYERS` is the layer of the tracks.
uint pluvia_snow_cell(uvec2 column, uint layer) {
    uvec2 shifted = column + pluvia_wet.snow_window.wrap, stored = min(shifted, shifted - pluvia_wet.snow_window.side);
    uvec2 tile = stored / PLUVIA_TILE, within = stored % PLUVIA_TILE;
    uint first = ((tile.y * (pluvia_wet.snow_window.side / PLUVIA_TILE) + tile.x) * (PLUVIA_SNOW_LAYERS + 1u) + layer) * PLUVIA_TILE;
    return (first + within.y) * PLUVIA_TILE + within.x;
}

// A column's highest cell whose bed is not over `height`, or else its lowest.
uvec4 pluvia_snow_under(uvec2 column, float height) {
    uint entry = pluvia_wet.snow_window.first + pluvia_snow_cell(column, 0u);
    uvec4 cell = pluvia_state[entry];
    for (uint layer = 1u; layer < PLUVIA_SNOW_LAYERS && uintBitsToFloat(cell.x) > height; layer++) {
        cell = pluvia_state[entry + layer * PLUVIA_TILE * PLUVIA_TILE];
    }
    return cell;
}

// Interpolates the cells around an upward surface. It knows nothing of walls, so weigh it by `PluviaCover.outdoors`.
PluviaSnowCells pluvia_snow_cells(vec3 position, vec3 normal) {
    PluviaSnowCells cells;
    cells.certainty = cells.water = cells.warmth = cells.trodden = 0.0;
    cells.slope = vec2(0.0, 0.0);
    PluviaWindow window = pluvia_wet.snow_window;
    float fade = pluvia_window_weight(window, position) * smoothstep(0.4, 0.5, normal.y), total = 0.0;
    if (fade <= 0.0) return cells;
    vec2 at = pluvia_column_at(window, position), first = floor(at), rise = -normal.xz / (normal.y * window.columns_per_metre);
    float tolerance = 0.03 + 0.35 / window.columns_per_metre;
    for (uint k = 0u; k < 4u; k++) {
        vec2 column = first + vec2(float(k & 1u), float(k >> 1)), nearness = 1.001 - abs(column - at);
        float expected = position.y + pluvia_wet.lift + dot(rise, column - at), weight = nearness.x * nearness.y;
        uvec4 cell = pluvia_snow_under(uvec2(column), expected + tolerance);
        if (abs(uintBitsToFloat(cell.x) - expected) > tolerance) continue;
        total += weight;
        cells.water += weight * uintBitsToFloat(cell.y);
        cells.slope += weight * unpackHalf2x16(cell.z);
        cells.warmth += weight * float(cell.w >> 16 & 255u) / 255.0;
        if ((cell.w & PLUVIA_TRODDEN) != 0u) cells.trodden = 1.0;
    }
    if (total == 0.0) return cells;
    cells.certainty = fade;
    cells.water /= total;
    cells.slope /= total;
    cells.warmth /= total;
    return cells;
}

// The depth in metres of the tracks at a point of the snow's window, and its slope along x and z. It is a quadratic
// B-spline of the dents, so that prints are round.
vec3 pluvia_dent(vec3 position) {
    float per_metre = 4.0 * pluvia_wet.snow_window.columns_per_metre;
    vec2 at = clamp(4.0 * pluvia_column_at(pluvia_wet.snow_window, position) + 1.5, 1.0, 4.0 * float(pluvia_wet.snow_window.side) - 2.0);
    vec2 first = floor(at + 0.5) - 1.0;
    vec3 sum = vec3(0.0, 0.0, 0.0);
    [[dont_unroll]] for (uint k = 0u; k < 9u; k++) {
        uvec2 texel = uvec2(first) + uvec2(k % 3u, k / 3u);
        uint row = pluvia_state[pluvia_wet.snow_window.first + pluvia_snow_cell(texel / 4u, PLUVIA_SNOW_LAYERS)][texel.y % 4u];
        vec2 offset = at - vec2(texel), outer = 1.5 - abs(offset), is_middle = step(1.0, outer);
        vec2 weight = mix(0.5 * outer * outer, 0.75 - offset * offset, is_middle), rise = mix(-sign(offset) * outer, -2.0 * offset, is_middle);
        sum += float(int(row << 24u - 8u * (texel.x % 4u)) >> 24) * vec3(weight.x * weight.y, per_metre * rise.x * weight.y, per_metre * weight.x * rise.y);
    }
    return PLUVIA_DENT_UNIT * sum;
}

PluviaSnow pluvia_no_snow(vec3 normal) {
    PluviaSnow snow;
    snow.depth = snow.cover = snow.slush = snow.ice = snow.warmth = snow.trodden = snow.dent = snow.sodden = snow.hollow = snow.glint = 0.0;
    snow.normal = snow.facet = normal;
    return snow;
}

// The snow that lies on a surface, with its drifts but no tracks and no fine detail. `cover` is the surface's.
PluviaSnow pluvia_untrodden_snow(vec3 position, vec3 normal, PluviaCover cover) {
    PluviaSnow snow = pluvia_no_snow(normal);
    vec4 open = pluvia_open_snow(position);
    float water = cover.snow;
    if (cover.outdoors > 0.5) {
        PluviaSnowCells cells = pluvia_snow_cells(position, normal);
        water = mix(water, cells.water + cover.plaster, cells.certainty);
        snow.normal = normalize(normal - normal.y * cells.certainty * vec3(cells.slope.x, 0.0, cells.slope.y));
        snow.trodden = cells.certainty * cells.trodden;
        snow.warmth = cells.certainty * cells.warmth;
    }
    snow.depth = water * open.y;
    snow.slush = max(open.z, snow.warmth);
    snow.ice = open.w * (1.0 - snow.warmth);
    return snow;
}

// The depth of the snow in metres, by which a vertex shader may raise a finely tessellated floor. `normal` is that of
// the geometry. Shade the raised surface with the position and the normal that it had before.
float pluvia_snow_depth(vec3 position, vec3 normal) {
    if (pluvia_wet.is_wintry == 0u) return 0.0;
    PluviaSnow snow = pluvia_untrodden_snow(position, normal, pluvia_cover(position, normal));
    if (snow.trodden > 0.0) snow.depth -= snow.trodden * min(pluvia_dent(position).x, PLUVIA_DEEPEST_DENT * snow.depth);
    return snow.depth;
}

// Gives a wall the look of the snow's thickness: it is buried up to the depth on the floor before it, and the snow on any
// ledge or roof behind it curls over its top.
void pluvia_add_snow_banks(inout PluviaSnow snow, vec3 position, vec3 normal, PluviaCover cover, float ripple) {
    PluviaWindow window = pluvia_wet.snow_window;
    float fade = pluvia_window_weight(window, position), per_water = pluvia_open_snow(position).y, height = position.y + pluvia_wet.lift;
    if (fade <= 0.0 || cover.outdoors < 0.5) return;
    vec2 at = pluvia_column_at(window, position), outward = normalize(normal.xz);
    vec2 before = at + PLUVIA_WALL_STAND_OFF * outward, first = floor(before);
    float buried = 0.0, total = 1e-6;
    for (uint k = 0u; k < 4u; k++) {
        vec2 column = first + vec2(float(k & 1u), float(k >> 1)), nearness = 1.001 - abs(column - before);
        uvec4 cell = pluvia_snow_under(uvec2(column), height + 0.03);
        float over_bed = height - uintBitsToFloat(cell.x), depth = fade * per_water * uintBitsToFloat(cell.y);
        float weight = over_bed > -0.03 && over_bed < 2.0 ? nearness.x * nearness.y : 0.0;
        buried += weight * (depth * (1.0 + 0.2 * ripple) - max(over_bed, 0.0));
        total += weight;
    }
    buried /= total;
    uvec4 ledge = pluvia_snow_under(uvec2(at - 0.8 * outward + 0.5), height + 0.25);
    float under_ledge = uintBitsToFloat(ledge.x) - height, lip = min(0.45 * fade * per_water * uintBitsToFloat(ledge.y), 0.09) * (1.0 + 0.7 * ripple);
    float overhang = under_ledge > -0.1 && under_ledge < 0.25 && cover.exposure > 0.0 ? lip - max(under_ledge, 0.0) : 0.0;
    if (max(buried, overhang) <= snow.depth) return;
    snow.depth = max(buried, overhang);
    float tilt = buried > overhang ? 2.0 + 200.0 * buried : 2.0 * overhang / lip - 0.4;
    snow.normal = normalize(normal + vec3(0.0, tilt, 0.0));
}

// Four random numbers from 0 to 1 for a cell of a lattice.
vec4 pluvia_crystal(vec3 cell) {
    uvec3 bits = uvec3(ivec3(cell)) * uvec3(1597334673u, 3812015801u, 2798796415u);
    uint word = bits.x ^ bits.y ^ bits.z;
    word = (word ^ word >> 16) * 2246822519u;
    word = (word ^ word >> 13) * 3266489917u;
    return vec4(float(word >> 24), float(word >> 16 & 255u), float(word >> 8 & 255u), float((word ^ word >> 11) & 255u)) / 255.0;
}

// Follows a line of sight that meets the untrodden top of the snow at `top`, down into a track. Returns the dent where it
// lands, as `pluvia_dent` does.
vec3 pluvia_dent_in_sight(vec3 top, vec3 sight, float deepest) {
    float way = 0.0, stride = 0.015, clearance = 0.0;
    vec3 dent = vec3(0.0, 0.0, 0.0);
    [[dont_unroll]] for (uint number = 0u; number < 12u; number++) {
        vec3 next = pluvia_dent(top + way * sight);
        next *= min(deepest / max(next.x, 1e-6), 1.0);
        float next_clearance = next.x + way * sight.y;
        if (next_clearance <= 0.0) return mix(next, dent, number == 0u ? 0.0 : next_clearance / (next_clearance - clearance));
        dent = next;
        clearance = next_clearance;
        way += stride;
        stride *= 1.15;
    }
    return dent;
}

// The dunes that a strong wind leaves: their slope along it, and how far a point lies in the lee of a crest. They rise
// gently and fall steeply. They run along an axis or a diagonal, so that they repeat with the other patterns.
vec3 pluvia_dunes(vec2 at, vec2 downwind, float wander, float footprint) {
    vec2 across_crests = round(downwind / max(max(abs(downwind.x), abs(downwind.y)), 1e-6));
    float phase = fract(0.5 * dot(at, across_crests) + wander), blur = min(0.02 + footprint, 0.2);
    float lee = smoothstep(0.75 - blur, 0.75 + blur, phase) * (1.0 - smoothstep(0.8, 1.0, phase));
    return vec3((0.15 - lee) * downwind, lee * length(downwind));
}

// The snow on a surface as it looks. `height` is the point's in its material's relief, and `footprint` the metres that a
// pixel spans there. With `PLUVIA_WET_EYE` defined, the snow's top is drawn where the eye would see it.
PluviaSnow pluvia_snow(vec3 position, vec3 normal, PluviaCover cover, float height, float footprint) {
    vec3 top = position, foot = position, sight = vec3(0.0, 0.0, 0.0);
#ifdef PLUVIA_WET_EYE
    if (normal.y > 0.6 && footprint < 0.04) sight = normalize(position - PLUVIA_WET_EYE);
#endif
    // The first round finds how much snow lies here, and the second how its top is shaped where the eye sees that.
    PluviaSnow snow;
    float lying = 0.0;
    [[dont_unroll]] for (uint number = 0u; number < 2u; number++) {
        snow = pluvia_untrodden_snow(foot, normal, cover);
        if (number == 0u) lying = snow.depth;
        if (number == 1u || lying < 0.002 || sight.y == 0.0) break;
        top = position - sight * min(lying * normal.y / max(-dot(sight, normal), 0.05), 0.8);
        foot = top - vec3(0.0, dot(top - position, normal) / normal.y, 0.0);
    }
    snow.depth = lying;
    if (snow.trodden > 0.0) {
        vec3 dent = snow.trodden * pluvia_dent_in_sight(top, sight.y == 0.0 ? vec3(0.0, -100.0, 0.0) : sight, PLUVIA_DEEPEST_DENT * lying);
        snow.normal = normalize(snow.normal + snow.normal.y * vec3(dent.y, 0.0, dent.z) * inversesqrt(1.0 + dot(dent.yz, dent.yz)));
        snow.dent = dent.x;
        snow.depth -= dent.x;
    }

    vec3 at = top + pluvia_wet.anchor;
    bool is_floor = normal.y > 0.5, along_x = abs(normal.z) > abs(normal.x);
    vec2 uv = is_floor ? at.xz : vec2(along_x ? at.x : at.z, at.y);
    float patches = pluvia_pattern(0.0, 0.125 * uv, 0.125 * footprint).y, clumps = pluvia_pattern(0.0, 0.5 * uv.yx, 0.5 * footprint).y;
    float grain = pluvia_pattern(0.0, 4.0 * uv, 4.0 * footprint).y;
    if (!is_floor && normal.y > -0.3) pluvia_add_snow_banks(snow, position, normal, cover, pluvia_pattern(0.0, vec2(0.25 * uv.x, 0.3), 0.25 * footprint).y - 0.5);
    // Thin snow is a dusting that lies in the cracks first. Thawing snow shrinks into patches with a sharp edge.
    float dusting = (0.15 * patches + 0.2 * clumps + 0.55 * grain) * mix(0.3, 1.0, height);
    float needed = PLUVIA_HIDING_DEPTH * mix(dusting, 0.1 + 3.2 * patches * patches + 1.1 * clumps + 0.35 * grain + 0.5 * (height - 0.7), snow.slush);
    float softness = PLUVIA_HIDING_DEPTH * (0.4 + snow.slush * min(25.0 * footprint, 1.5));
    snow.cover = smoothstep(max(needed - softness, 0.0), max(needed, 0.0) + softness, snow.depth);
    if (snow.cover == 0.0) return snow;
    snow.sodden = snow.slush * (1.0 - 0.85 * smoothstep(0.0, 0.02, snow.depth - needed));

    // Swells, ripples that the wind draws out, and lumps. Deep snow has the most of them, and thawing snow is pitted.
    vec2 downwind = pluvia_wet.snow_grain, swell = pluvia_pattern(1.0, 0.0625 * uv, 0.0625 * footprint).xy;
    vec3 ripples = pluvia_pattern(1.0, 0.25 * uv.yx + 0.02 * swell, 0.25 * footprint).yxz, lumps = pluvia_pattern(1.0, 1.5 * uv, 1.5 * footprint).xyz;
    float deep = smoothstep(0.0, 0.08, snow.depth), rippled = deep * (0.5 + 0.6 * length(downwind) * smoothstep(0.2, 0.8, patches));
    float lumpy = 0.4 + 0.7 * snow.slush + min(60.0 * abs(snow.dent), 1.4);
    vec3 dunes = vec3(0.0, 0.0, 0.0);
    if (is_floor && downwind.x * downwind.x + downwind.y * downwind.y > 0.0) {
        float wander = 1.3 * pluvia_pattern(0.0, uv / 32.0, footprint / 32.0 + 0.02).x + 0.012 * swell.x + 0.008 * ripples.y;
        dunes = pluvia_dunes(uv, downwind, wander, footprint) * deep * smoothstep(0.25, 0.7, pluvia_pattern(0.0, uv.yx / 16.0, footprint / 16.0 + 0.02).x);
    }
    vec2 slope = 0.04 * deep * swell + 0.55 * dunes.xy + 0.04 * rippled * ripples.xy + 0.07 * lumpy * lumps.xy;
    snow.normal = normalize(snow.normal - (is_floor ? vec3(slope.x, 0.0, slope.y) : along_x ? vec3(slope.x, slope.y, 0.0) : vec3(0.0, slope.y, slope.x)));
    // Under an even sky, only the shade of its hollows shows its shape.
    float shade = 0.05 * rippled * (1.0 + ripples.x + ripples.y) + 0.05 * lumpy * (0.6 + lumps.x + lumps.y) + 0.18 * (grain - 0.4) * lumpy + 0.4 * dunes.z;
    snow.hollow = clamp(shade + 0.04 * deep * swell.x + 1.1 * (1.0 - exp(-max(snow.dent, 0.0) / 0.05)) + 0.4 * max(normal.y - snow.normal.y, 0.0), 0.0, 1.0);

    // Crystals stay where they are, and are drawn about a pixel wide at any distance.
    vec4 crystal = pluvia_crystal(floor(at / exp2(floor(log2(max(footprint, 0.002))))));
    snow.glint = crystal.w < 0.04 * pluvia_wet.sparkle * (1.0 - snow.slush) * (1.0 - smoothstep(0.01, 0.04, footprint)) ? 1.0 : 0.0;
    snow.facet = normalize(snow.normal + 0.7 * (crystal.xyz - 0.5));
    return snow;
}

// The diffuse light that snow returns of each unit that falls on it from `to_light`, in place of the cosine. Light passes
// into snow and comes out nearby, and the blue goes farthest, so its shading wraps round and turns blue.
vec3 pluvia_snow_diffuse(PluviaSnow snow, vec3 to_light) {
    vec3 wrap = snow.cover * vec3(0.15, 0.25, 0.4);
    return max(dot(snow.normal, to_light) + wrap, 0.0) / ((1.0 + wrap) * (1.0 + 0.5 * wrap));
}

#endif
