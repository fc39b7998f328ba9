#version 460
// Writes each cell to the state that shading reads, and turns the water that falls through the air into drips.
#include "sim/flow/emit.glsl"
#include "sim/flow/cells.glsl"

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(binding = 0) writeonly buffer State { uvec4 state[]; };
layout(push_constant) uniform Constants {
    Emission emission;
    vec2 drips_per_volume; // in this step, for each m³/s: of a trickle, and of a stream
    vec2 shown_ages; // a cell fades in between these
    float deepest;
    float drip_range;
    float drip_size;
};

// On level ground, the solver knows better than the pattern only between these depths and beyond, in metres.
const vec2 SURE_DEPTHS = vec2(0.005, 0.009);
// It also does where the water runs at these many m²/s, as on a step or along a level gutter.
const vec2 SURE_FLOWS = vec2(3e-5, 6e-5);
// Real floors are laid to keep water out from under cover, so there it takes a flood of these depths.
const vec2 FLOODING_DEPTHS = vec2(0.015, 0.025);
// Water that is this deep has a level surface, whatever the shape of its bed.
const vec2 PONDED_DEPTHS = vec2(0.003, 0.007);
// Water that spreads both ways from a cell at this many m²/s is being poured onto it, and is as rough as it gets.
const float CHURNING = 0.0003;
// Between these many m³/s, an outlet goes from dripping to pouring a stream.
const vec2 STREAM = vec2(2e-5, 4e-5);
const vec3 GATHERING = vec3(2.2, 0.7, 0.1);
// The share of its speed with which water leaves an edge, since it clings to the lip.
const float THROW = 0.6;

void pour_drips(uint outlet, vec3 position, vec3 velocity, float volume, float pouring) {
    vec2 away = abs(position.xz - pluvia_wet.eye.xz);
    if (max(away.x, away.y) > drip_range) return;
    uvec2 slots = reserve_drips(emission, outlet, volume * mix(drips_per_volume.x, drips_per_volume.y, pouring));
    // The drops of a stream leave together, and drift apart as they fall.
    float scatter = mix(0.02, 0.1, pouring);
    for (uint slot = slots.x; slot < slots.y; slot++) {
        uint id = drip_id(emission, outlet, slot - slots.x);
        vec4 chances = random4(0, id, 0);
        id = fract(256.0 * chances.w) < pouring ? id | STREAM_ID : id;
        drips[slot] = Particle(position, id, velocity + scatter * (chances.xyz - 0.5), pack_age_and_size(0.0, drip_size * mix(0.8, 1.0, chances.w)));
    }
}

void drip_from(uint index, Cell cell, vec4 flows, vec2 velocity) {
    uvec4 link = links[index];
    if ((link.x & LINK_DRAINS) != 0) {
        Drain drain = drains[link.x >> 8 & 255];
        if (link.z >> 8 == SHUT) return;
        pour_drips(4 * index, drain.spout, drain.velocity, flows.x * cell_spacing(), smoothstep(0.0, STREAM.x, flows.x * cell_spacing()));
        return;
    }
    uvec2 stored = stored_column(gl_WorkGroupID.x);
    for (uint direction = 0; direction < 4; direction++) {
        uint way = link[direction], outlet = 4 * index + direction;
        if ((way & LINK_DRIPS) == 0 || flows[direction] == 0.0) continue;
        float along = float((way >> 8 & 15) + 1) / 16.0, rise = link_rise(way), volume = flows[direction] * cell_spacing();
        vec2 place = position_of(stored) + vec2(DIRECTIONS[direction]) * (along * cell_spacing());
        float height = cell.bed - pluvia_wet.lift + (rise < 0.0 ? along * rise : rise);
        // A trickle gathers along its edge, so that of every three columns one drips fast and one hardly does.
        uint row = stored[1 - direction % 2];
        float pouring = smoothstep(STREAM.x, STREAM.y, volume), gathering = mix(GATHERING[(row + hash4(0, row / 3, direction).x % 3) % 3], 1.0, pouring);
        vec2 thrown = THROW * min(volume / STREAM.y, 1.0) * vec2(DIRECTIONS[direction]) * max(dot(velocity, vec2(DIRECTIONS[direction])), 0.0);
        pour_drips(outlet, vec3(place.x, height, place.y), vec3(thrown.x, 0.0, thrown.y), volume * gathering, pouring);
    }
}

// The m²/s through a cell's middle. Its inflows count too, or a stream along a slanting kerb would seem to zigzag.
vec2 flow_through(uint index, vec4 flows) {
    uvec4 link = links[index];
    uvec2 stored = stored_column(gl_WorkGroupID.x);
    for (uint direction = 0; direction < 4; direction++) {
        uint way = link[direction], opposite = direction ^ 2;
        if ((way & (LINK_WALL | LINK_FALLS)) != 0 || (way & 3) == NO_LAYER) continue;
        uint next = pluvia_flow_cell(stored_beside(stored, direction), way & 3);
        if ((links[next].x & LINK_DRAINS) == 0) flows[direction] -= outflows[next][opposite];
    }
    return 0.5 * (flows.xy - flows.zw);
}

void main() {
    uint index = own_cell(gl_WorkGroupID.x), entry = pluvia_wet.flow_window.first + index;
    Cell cell = cells[index];
    if (cell.bed == PLUVIA_NO_BED) {
        state[entry] = uvec4(floatBitsToUint(PLUVIA_NO_BED), 0, 0, 0);
        return;
    }
    Basin basin = basins[index];
    vec4 flows = outflows[index];
    bool is_drain = (links[index].x & LINK_DRAINS) != 0;
    vec2 through = is_drain || cell.depth <= DRY ? vec2(0.0) : flow_through(index, flows), velocity = through / max(cell.depth, DRY);
    if (drips_per_volume.x > 0.0) drip_from(index, cell, flows, (flows.xy - flows.zw) / max(cell.depth, DRY));

    float hollow = hollow_of(cell), in_hollow = float(hollow >= LEAST_HOLLOW && hollow <= deepest);
    float churn = is_drain ? 0.0 : min(dot(min(flows.xy, flows.zw), vec2(1.0 / CHURNING)), 1.0);
    float certainty = 1.0;
    if (is_level(basin)) {
        float running = smoothstep(SURE_FLOWS.x, SURE_FLOWS.y, is_drain ? flows.x : length(through));
        float in_open = max(max(in_hollow, running), smoothstep(SURE_DEPTHS.x, SURE_DEPTHS.y, cell.depth));
        certainty = max(mix(smoothstep(FLOODING_DEPTHS.x, FLOODING_DEPTHS.y, cell.depth), in_open, rain_share(basin)), churn);
    }
    float ponded = max(in_hollow * step(LEAST_HOLLOW, cell.depth), smoothstep(PONDED_DEPTHS.x, PONDED_DEPTHS.y, cell.depth));
    float dampness = pluvia_decay(basin.last_wet).y;
    vec4 shares = vec4(certainty * smoothstep(shown_ages.x, shown_ages.y, float(age_of(basin))), ponded, churn, dampness);
    state[entry] = uvec4(floatBitsToUint(cell.bed), floatBitsToUint(cell.depth), packHalf2x16(velocity), packUnorm4x8(shares));
}
