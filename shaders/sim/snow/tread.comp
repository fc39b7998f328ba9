#version 460
// Presses the tracks of feet and wheels into the snow. They pack it down, and take none away.
#include "sim/flow/disturbance.glsl"
#include "sim/snow/cells.glsl"

layout(local_size_x = PLUVIA_TILE, local_size_y = PLUVIA_TILE) in;
layout(push_constant) uniform Constants { uint count; };

// A track is this share of the snow deep.
const float PACKING = 0.75;
// Its rim is this share of that high, and reaches to this many radii.
const float RIM_HEIGHT = 0.16, RIM_REACH = 1.9;
// A foot's sole reaches this many radii forward and back of where it lands, before it rounds off.
const float SOLE = 1.1;

// How many radii a point is from the middle of a track.
float radii_from(Disturbance push, vec2 point) {
    vec2 sole = push.velocity.y < 0.0 ? SOLE * push.radius * push.velocity.xz / max(length(push.velocity.xz), 1e-3) : vec2(0.0);
    vec2 offset = point - push.position.xz - sole, path = -push.travel.xz - 2.0 * sole;
    return length(offset - path * clamp(dot(offset, path) / max(dot(path, path), 1e-9), 0.0, 1.0)) / push.radius;
}

void main() {
    uvec2 column = gl_GlobalInvocationID.xy;
    vec2 middle = bed_point(column, 0.0).xz;
    float spacing = 1.0 / pluvia_wet.snow_window.columns_per_metre;
    uint tracks = pluvia_snow_cell(column, PLUVIA_SNOW_LAYERS);
    for (uint number = 0; number < count; number++) {
        Disturbance push = disturbances[number];
        push.radius = max(push.radius, 0.25 * spacing);
        if (radii_from(push, middle) > RIM_REACH + spacing / push.radius) continue;
        float per_water = pluvia_open_snow(push.position).y, height = push.position.y + pluvia_wet.lift, reach = push.radius + 0.15;
        uint layer = 0;
        while (layer + 1 < PLUVIA_SNOW_LAYERS && load_cell(column, layer).bed > height + reach) layer++;
        SnowCell cell = load_cell(column, layer);
        float depth = cell.water * per_water;
        if (cell.bed > height + reach || height > cell.bed + depth + reach || depth == 0.0) continue;

        // A column has tracks on one floor only.
        uvec4 rows = (cell.marks & PLUVIA_TRODDEN) != 0 ? snow_entries[tracks] : uvec4(0);
        for (uint other = 0; other < PLUVIA_SNOW_LAYERS; other++) snow_entries[pluvia_snow_cell(column, other)].w &= ~PLUVIA_TRODDEN;
        snow_entries[pluvia_snow_cell(column, layer)].w |= PLUVIA_TRODDEN;
        for (uint row = 0; row < 4; row++) {
            ivec4 dents = unpack_dents(rows[row]);
            for (uint texel = 0; texel < 4; texel++) {
                float radii = radii_from(push, middle + (vec2(texel, row) - 1.5) * 0.25 * spacing);
                float rim = RIM_HEIGHT * smoothstep(1.0, 1.3, radii) * (1.0 - smoothstep(1.3, RIM_REACH, radii));
                int dent = int(round(PACKING * depth / PLUVIA_DENT_UNIT * (1.0 - smoothstep(0.8, 1.2, radii) - rim)));
                dents[texel] = max(dent, dents[texel]) > 0 ? max(dent, dents[texel]) : min(dent, dents[texel]);
            }
            rows[row] = pack_dents(dents);
        }
        snow_entries[tracks] = rows;
    }
}
