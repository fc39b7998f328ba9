// Written by `cargo shaders` from include/wet_inputs.glsl.
//
// The three resources that wet.hlsl reads, as `World::wet_inputs` returns them: the weather's constants, the state
// buffer and the pattern textures. The state is an array of `uvec4` entries that holds the rings, bodies, cover map,
// running water, snow and hulls.
#ifndef PLUVIA_WET_INPUTS
#define PLUVIA_WET_INPUTS
#include "include/prelude.hlsl"

#include "include/zones.hlsl"

/// Equals `pluvia_wet.version` when these includes match the library.
static const uint PLUVIA_WET_VERSION = 5;
/// Columns along the side of a tile of the cover map.
static const uint PLUVIA_TILE = 8;
/// A tile's entries in the state: two for the top floor of each column.
static const uint PLUVIA_TILE_ENTRIES = 128;
/// The most windows in the cover map. They are nested around the view, like the levels of a clipmap.
static const uint PLUVIA_WINDOWS = 4;
/// Sample heights above each floor, at which exposure is stored for vertical surfaces.
static const uint PLUVIA_WALL_SAMPLES = 8;
/// Compass directions for which the wetness of walls is stored.
static const uint PLUVIA_BEARINGS = 8;
/// The drying clock's ticks in a second.
static const float PLUVIA_TICKS = 256.0;
/// Cells along each side of the grid of rings, which are the ripples from impacts. The grid is first in the state, and
/// each cell is an entry that holds four rings.
static const uint PLUVIA_RING_CELLS = 128;
/// Ring cells per metre.
static const float PLUVIA_RING_CELLS_PER_METRE = 3.0;
/// Ticks per second of the 12-bit clock that times rings.
static const float PLUVIA_RING_TICKS = 512.0;
/// The most bodies: moving objects that store their own wetness.
static const uint PLUVIA_BODIES = 32;
/// Samples along the side of each face of a body's box.
static const uint PLUVIA_BODY_SIDE = 8;
/// A body's entries in the state. The bodies follow the rings.
static const uint PLUVIA_BODY_ENTRIES = 6 * PLUVIA_BODY_SIDE * PLUVIA_BODY_SIDE;
/// Cells along each side of the grid that lists the bodies over a point. It spans the finest window.
static const uint PLUVIA_BODY_CELLS = 32;
/// The most wakes: the trains of waves that spread from feet and wheels.
static const uint PLUVIA_WAKES = 48;
/// Seconds for which a wake shows.
static const float PLUVIA_WAKE_LIFETIME = 1.6;
/// The most strokes that are remembered as having wiped glass.
static const uint PLUVIA_WIPES = 128;
/// Texels along the side of the patterns.
static const uint PLUVIA_PATTERN_SIDE = 256;
/// The period, in metres, of every pattern that has a fixed size.
static const float PLUVIA_PERIOD = 256.0;

/// One level of the cover map: a square of columns that follows the view, with toroidal addressing.
struct PluviaWindow {
    float2 corner;
    float columns_per_metre;
    uint side;
    uint2 wrap; // the stored position of its corner column
    uint first; // its first entry in the state
    float reach; // its weight is zero this many metres from its centre; zero if the window is off
    float3 centre;
    float fade; // metres over which it blends into the next window
};

/// A moving object.
struct PluviaBody {
    float4 box_from_scene[3]; // rows; the box is the unit cube
};

/// A train of waves.
struct PluviaWake {
    float3 centre;
    float age; // in seconds
    float radius; // at its start
    float strength;
};

/// A stroke that has wiped glass: all within a radius of a segment.
struct PluviaWipe {
    float3 from;
    float radius;
    float3 to;
    float age; // in seconds
};

/// The constants of wet surfaces for one step. Scene space is metres from the view's origin, with Y up.
struct PluviaWet {
    // HLSL packs a `vec3` more tightly, so each must start on 16 bytes with no padding before it.
    PluviaWindow windows[PLUVIA_WINDOWS]; // from the finest
    PluviaWindow flow_window; // of the running water
    PluviaWindow snow_window; // of the cells of snow
    float4 scene_from_world[3]; // rows
    float4 loads; // film, soak, puddles and runoff on open level ground in no zone; a load of 1 is half wet
    float4 walls[PLUVIA_BEARINGS]; // scales each load for an unsheltered wall, by bearing from +x towards +z
    float4 snow; // on open level ground in no zone: millimetres of water, metres of depth for each, slush and ice
    float4 snow_rates; // there, in mm/h of water: the snow that falls in x, and the most that the weather melts in y
    float4 plaster[PLUVIA_BEARINGS / 4]; // millimetres of water that stick to an unsheltered wall, by bearing
    float3 snow_colour;
    float sparkle;
    float2 snow_grain; // along the wind that has rippled the snow, and as long as the ripples are strong
    uint is_wintry; // whether there is snow or ice anywhere near
    float snow_hours; // the hours that this step adds to the snow on bodies
    float3 drying_rates; // half-lives per tick, for film, soak and puddles
    uint clock;
    float3 eye;
    uint ring_clock;
    float3 anchor; // the origin, modulo the period
    float flow; // metres that rivulets have run, modulo the period
    float3 puddle_pattern; // offset, then repeats in a metre
    float puddle_coverage;
    float4 waves[2]; // offset, repeats in a metre, steepness
    float4 water_colour; // and how murky it is
    float3 caustic_pattern; // offset, then repeats in a metre
    float beads; // scales the water on glass; zero if that is off
    float3 wind;
    float rain; // in mm/h of liquid, in no zone
    float manual_level; // the puddle level if it is set by hand; negative if puddles follow the rain
    float puddle_depth;
    float steepest_puddle; // the least y of a normal on which puddles form
    float hollows;
    float refraction;
    float caustics;
    float ring_strength;
    float ring_lifetime;
    float agitation; // from 0 to 1, how hard rain roughens water
    float darkening;
    float film_roughness;
    float rivulets;
    float raggedness;
    float water_roughness;
    float lift; // added to a height in scene space to give a height in the cover map
    uint body_count;
    uint hulls; // the hulls' first entry in the state; zero if there are none
    uint version;
    float unmapped_exposure; // beyond the windows: 1, or 0 while they are still being drawn after a teleport
    float time; // in seconds, modulo the period
    uint wake_count;
    uint wipe_count;
    float second_wave_layer; // of the patterns
    float caustic_frames; // of an artist's map, which follow that layer, four to a layer; zero if there is none
    float caustic_frame; // the one that is showing, with a fraction
    float bead_clock; // modulo the period; it runs faster in heavier rain
    float bead_rate; // its speed
    uint zone_count;
    float unzoned_runoff; // as in `PluviaZone`
    PluviaZone zones[PLUVIA_ZONES];
    PluviaWake wakes[PLUVIA_WAKES];
    PluviaWipe wipes[PLUVIA_WIPES];
    PluviaBody bodies[PLUVIA_BODIES];
    uint4 body_cells[PLUVIA_BODY_CELLS * PLUVIA_BODY_CELLS / 4]; // a bit for each body that is over the cell
};

#ifdef PLUVIA_WET_BINDING
    [[vk::binding(PLUVIA_WET_BINDING, PLUVIA_WET_SET)]] StructuredBuffer<PluviaWet> pluvia_wet_block;
    #define pluvia_wet pluvia_wet_block[0]
    [[vk::binding(PLUVIA_WET_BINDING + 1, PLUVIA_WET_SET)]] StructuredBuffer<uint4> pluvia_state;
    [[vk::binding(PLUVIA_WET_BINDING + 2, PLUVIA_WET_SET)]] Texture2DArray<float4> pluvia_patterns;
    [[vk::binding(PLUVIA_WET_BINDING + 2, PLUVIA_WET_SET)]] SamplerState pluvia_patterns_sampler;
#else
[[vk::binding(55, 0)]] ConstantBuffer<PluviaWet> pluvia_wet;
[[vk::binding(56, 0)]] StructuredBuffer<uint4> pluvia_state;
[[vk::binding(57, 0)]] Texture2DArray<float4> pluvia_patterns;
[[vk::binding(57, 0)]] SamplerState pluvia_patterns_sampler;
#endif

// The loads on open level ground at a place.
float4 pluvia_open_loads(float3 position) {
    float4 loads = pluvia_wet.loads;
    for (uint zone = 0u; zone < pluvia_wet.zone_count; zone++) {
        loads = lerp(loads, pluvia_wet.zones[zone].loads, pluvia_zone_weight(pluvia_wet.zones[zone], position));
    }
    return loads;
}

// The rain at a place in mm/h, and its share of the rain that the running water is solved for.
float2 pluvia_rain_at(float3 position) {
    float2 rain = float2(pluvia_wet.rain, pluvia_wet.unzoned_runoff);
    for (uint zone = 0u; zone < pluvia_wet.zone_count; zone++) {
        rain = lerp(rain, float2(pluvia_wet.zones[zone].rain, pluvia_wet.zones[zone].runoff), pluvia_zone_weight(pluvia_wet.zones[zone], position));
    }
    return rain;
}

// `PluviaWet::snow` at a place.
float4 pluvia_open_snow(float3 position) {
    float4 snow = pluvia_wet.snow;
    for (uint zone = 0u; zone < pluvia_wet.zone_count; zone++) {
        snow = lerp(snow, pluvia_wet.zones[zone].snow, pluvia_zone_weight(pluvia_wet.zones[zone], position));
    }
    return snow;
}

// `PluviaWet::snow_rates` at a place.
float2 pluvia_snow_rates(float3 position) {
    float2 rates = pluvia_wet.snow_rates.xy;
    for (uint zone = 0u; zone < pluvia_wet.zone_count; zone++) {
        rates = lerp(rates, pluvia_wet.zones[zone].snow_rates.xy, pluvia_zone_weight(pluvia_wet.zones[zone], position));
    }
    return rates;
}

#endif
