#version 460
// Finds where each pipe of some tiles leads, by rays against the triangles, with one pipe to a thread. So a wall or a
// rim of no thickness holds water back, and a drip leaves from the true edge.
#include "collision/trace.glsl"
#include "sim/flow/cells.glsl"

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(binding = 0) readonly buffer Tiles { uint tiles[]; };
layout(binding = 1) readonly buffer Changes { uint changes[]; }; // see `survey.comp`
layout(push_constant) uniform Constants {
    uint step_number;
    float deepest;
    uint drain_count;
    uint map; // the index of the cover window to use
};

// Rays pass this many metres over a floor, and so ignore any smaller bump.
const float CLEARANCE = 0.003;
// Surface tension holds this many metres of water at a level edge.
const float MENISCUS = 0.0015;
// An edge drips if there is no wall this many metres below it (x) and back under it (y). Otherwise the water runs down
// the wall.
const vec2 OVERHANG = vec2(0.4, 0.08);
// How far down, in metres, falling water is followed.
const float LONGEST_FALL = 200.0;
// The porosity, in fifteenths, of paving that has been given none. Anything steeper is taken for a roof, which has none.
const uint PAVING_POROSITY = 1;
const float STEEPEST_PAVING = 0.98;

vec2 here, there;
uvec2 beside;

Hit cast_ray(vec3 from, vec3 to, bool any_hit) {
    return trace_sources(from, to, 0.0, SOURCE_MOVING, 0, any_hit);
}

Hit cast_down(vec2 at, float from, float to) {
    return cast_ray(vec3(at.x, from, at.y), vec3(at.x, to, at.y), false);
}

// The first layer of the next column whose bed is within a range of heights.
uint layer_between(float low, float high, out float bed) {
    uint layer = 0;
    for (; layer < PLUVIA_FLOW_LAYERS; layer++) {
        bed = cells[pluvia_flow_cell(beside, layer)].bed - pluvia_wet.lift;
        if (bed >= low && bed <= high) break;
    }
    return layer;
}

// Bisects for the least height at which the way to the next column is clear. Returns the last heights that were
// blocked and clear. Both are `low` if nothing is in the way, and the second is infinite at a wall.
vec2 find_sill(float low) {
    vec2 range = vec2(low, PLUVIA_OPEN_SKY);
    [[dont_unroll]] for (int i = 0; i < 8; i++) {
        float height = i == 0 ? low : i == 1 ? low + 1.5 * deepest : 0.5 * (range.x + range.y);
        bool is_clear = cast_ray(vec3(here.x, height, here.y), vec3(there.x, height, there.y), true).source == NO_SOURCE;
        range = is_clear ? vec2(range.x, height) : vec2(height, range.y);
        if (i == 0 ? is_clear : i == 1 && !is_clear) break;
    }
    return range;
}

// Bisects for the edge that water falls from, down from the height `over`. Returns its bits of the link.
uint find_edge(float over, float under) {
    vec2 range = vec2(0.0, 1.0);
    [[dont_unroll]] for (int i = 0; i < 4; i++) {
        float middle = 0.5 * (range.x + range.y);
        Hit hit = cast_down(mix(here, there, middle), over, under - 0.5 * OVERHANG.x);
        if (hit.source != NO_SOURCE && (sources[hit.source].flags & SOURCE_COVER_VOLUME) != 0) return 0;
        range = hit.source == NO_SOURCE ? vec2(range.x, middle) : vec2(middle, range.y);
    }
    vec2 off = mix(here, there, range.y), back = mix(here, there, range.x - OVERHANG.y / cell_spacing());
    float height = under - OVERHANG.x;
    bool overhangs = cast_ray(vec3(off.x, height, off.y), vec3(back.x, height, back.y), true).source == NO_SOURCE;
    return overhangs ? LINK_DRIPS | uint(16.0 * range.y - 1.0) << 8 : 0;
}

uint with_rise(uint link, float rise) {
    return link | packHalf2x16(vec2(0.0, rise));
}

uint find_link(float bed, float plane_rise, bool leaves) {
    float tolerance = 0.1 * cell_spacing(), ahead;
    uint layer = leaves ? NO_LAYER : layer_between(bed + min(plane_rise, 0.0) - tolerance, bed + max(plane_rise, 0.0) + tolerance, ahead);
    float low = max(bed, layer == NO_LAYER ? bed + plane_rise : ahead) + CLEARANCE;
    vec2 sill = find_sill(low);
    if (sill.y == PLUVIA_OPEN_SKY) return LINK_WALL;
    if (sill.y == low && layer != NO_LAYER) return with_rise(layer, max(ahead - bed, 0.0));

    Hit landing = cast_down(there, sill.y, sill.y - LONGEST_FALL);
    float height = landing.position.y, fall = bed + min(plane_rise, 0.0) - height;
    layer = leaves ? NO_LAYER : layer_between(height - tolerance, height + tolerance, ahead);
    // A step's height is known exactly, and a thin rim's only from the bisection.
    float rise = sill.y == low ? max(height - bed, 0.0) : (height > sill.x - CLEARANCE ? height - SKIN : 0.5 * (sill.x + sill.y)) - bed;
    // Water goes round a floor at its own level that has no cell, as under a low bench, so that none is lost.
    if (fall < tolerance && !leaves && !is_water(landing.source)) return layer == NO_LAYER ? LINK_WALL : with_rise(layer, rise);

    uint link = layer | LINK_FALLS | (fall > deepest ? LINK_SPILLS : leaves ? LINK_LEAVES : 0);
    if (fall > OVERHANG.x) link |= find_edge(sill.y, bed + min(plane_rise, 0.0));
    if (sill.y == low) rise = fall < tolerance ? plane_rise : plane_rise < -MENISCUS ? plane_rise : max(plane_rise, 0.0) + MENISCUS;
    return with_rise(link, rise);
}

uint find_drain(float bed) {
    for (uint drain = 0; drain < drain_count; drain++) {
        float radius = drains[drain].radius;
        vec3 offset = drains[drain].position - vec3(here.x, bed, here.y);
        if (radius > 0.0 && length(offset.xz) < max(radius, 0.71 * cell_spacing()) && abs(offset.y) < DRAIN_REACH) return drain;
    }
    return MOST_DRAINS;
}

bool is_in_window(vec2 column) {
    return column == clamp(column, 0.0, pluvia_wet.flow_window.side - 1.0);
}

uint cell_at(vec2 column, uint layer) {
    return pluvia_flow_cell((uvec2(column) + pluvia_wet.flow_window.wrap) % pluvia_wet.flow_window.side, layer);
}

bool has_changed(uint cell) {
    return changes[cell / (PLUVIA_FLOW_LAYERS * TILE_CELLS)] == step_number;
}

// Follows a spout's water along its arc. What meets a wall runs straight down it.
Hit follow_spout(Drain drain) {
    vec3 at = drain.spout, velocity = drain.velocity;
    Hit hit;
    [[dont_unroll]] for (int leg = 0; leg < 8; leg++) {
        float seconds = 0.15 * exp2(0.5 * leg);
        vec3 to = at + seconds * (velocity - UP * 0.5 * GRAVITY * seconds);
        hit = cast_ray(at, to, false);
        if (hit.source != NO_SOURCE && hit.normal.y > 0.375) break;
        at = hit.source == NO_SOURCE ? to : hit.position + 3.0 * CLEARANCE * hit.normal;
        velocity = hit.source == NO_SOURCE ? velocity - UP * GRAVITY * seconds : -UP * length(velocity);
    }
    return hit;
}

// The cell that a spout's water lands on: the nearest that no wall hides from the place. It does not pour indoors, nor
// onto a floor that has no cells.
uint find_landing(Drain drain) {
    PluviaWindow window = pluvia_wet.flow_window;
    if (drain.has_spout == 0 || !is_in_window(round(pluvia_column_at(window, drain.spout)))) return SHUT;
    if (pluvia_is_indoors(pluvia_wet.windows[map], drain.spout)) return SHUT;
    Hit hit = follow_spout(drain);
    if (hit.source == NO_SOURCE || is_water(hit.source)) return NO_CELL;
    vec2 at = pluvia_column_at(window, hit.position), nearest = round(at), onward = mix(vec2(-1.0), vec2(1.0), greaterThan(at, nearest));
    if (!is_in_window(nearest) || !is_in_window(nearest + onward)) return OUT_OF_REACH;
    [[dont_unroll]] for (uint corner = 0; corner < 4; corner++) {
        vec2 column = nearest + onward * vec2(corner & 1, corner >> 1), place = pluvia_column_position(window, column);
        uint layer = 0;
        float bed, expected = hit.position.y - dot(hit.normal.xz, place - hit.position.xz) / max(hit.normal.y, 0.375);
        while (layer < PLUVIA_FLOW_LAYERS && abs((bed = cells[cell_at(column, layer)].bed - pluvia_wet.lift) - expected) > DRAIN_REACH) layer++;
        if (layer == PLUVIA_FLOW_LAYERS) continue;
        float over = max(bed, hit.position.y) + CLEARANCE;
        if (cast_ray(vec3(hit.position.x, over, hit.position.z), vec3(place.x, over, place.y), true).source == NO_SOURCE) return cell_at(column, layer);
    }
    return SHUT;
}

// Whether a cell is a drain, and what lies under its spout has changed.
bool has_stale_landing(uint cell) {
    uvec4 link = links[cell];
    if ((link.x & LINK_DRAINS) == 0) return false;
    vec2 column = round(pluvia_column_at(pluvia_wet.flow_window, drains[link.x >> 8 & 255].spout));
    uint landing = link.z >> 8;
    return landing == OUT_OF_REACH || (landing < OUT_OF_REACH && has_changed(landing)) || (is_in_window(column) && has_changed(cell_at(column, 0)));
}

uint porosity_at(float bed, vec3 normal) {
    uint source = cast_down(here, bed + CLEARANCE, bed - CLEARANCE).source;
    uint flags = source == NO_SOURCE ? 0 : sources[source].flags;
    return (flags & SOURCE_POROUS) != 0 ? flags / SOURCE_POROSITY & 15 : normal.y > STEEPEST_PAVING ? PAVING_POROSITY : 0;
}

void main() {
    uint tile = tiles[gl_WorkGroupID.x], cell = own_cell(tile), direction = gl_WorkGroupID.z;
    if (cells[cell].bed == PLUVIA_NO_BED) return;
    uvec2 stored = stored_column(tile);
    beside = stored_beside(stored, direction);
    // Most tiles are surveyed only because something has passed over them.
    if (!has_changed(cell) && !has_changed(pluvia_flow_cell(beside, 0)) && !(direction == 2 && has_stale_landing(cell))) return;
    here = position_of(stored);
    there = here + vec2(DIRECTIONS[direction]) * cell_spacing();
    float bed = cells[cell].bed - pluvia_wet.lift;
    vec3 normal = normal_of(basins[cell]);

    uint drain = find_drain(bed), link = direction == 0 ? LINK_DRAINS | NO_LAYER | drain << 8 : LINK_WALL;
    if (drain == MOST_DRAINS) {
        bool leaves = any(greaterThanEqual(uvec2(column_in_window(stored) + DIRECTIONS[direction]), uvec2(pluvia_wet.flow_window.side)));
        link = find_link(bed, -dot(normal.xz, there - here) / max(normal.y, 0.25), leaves);
    } else if (direction == 2) {
        link |= find_landing(drains[drain]) << 8;
    }
    links[cell][direction] = direction == 1 ? link | porosity_at(bed, normal) << LINK_POROSITY : link;
}
