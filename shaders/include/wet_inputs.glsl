// The three resources behind wet.glsl. `World::wet_inputs` hands them out.
//
// The wet_*.glsl files and wet.glsl keep to the part of GLSL that wet.hlsl can map onto HLSL: every vector is built from
// all of its components, no struct has a constructor, and only globals are const.
#ifndef PLUVIA_WET_INPUTS
#define PLUVIA_WET_INPUTS

/// What `pluvia_wet.version` holds if these files are those of the library.
const uint PLUVIA_WET_VERSION = 2;
/// Columns along the side of a tile of the cover map.
const uint PLUVIA_TILE = 8;
/// A tile's entries in the state: two for the top floor of each column.
const uint PLUVIA_TILE_ENTRIES = 128;
/// The most squares of columns round the view.
const uint PLUVIA_WINDOWS = 4;
/// Heights above each floor at which walls are tested.
const uint PLUVIA_KNOTS = 8;
/// Compass points for which the wetness of walls is kept.
const uint PLUVIA_BEARINGS = 8;
/// The drying clock's ticks in a second.
const float PLUVIA_TICKS = 256.0;
/// Cells along the side of the grid of rings, which starts the state. Each holds four rings.
const uint PLUVIA_RING_CELLS = 128;
/// Those cells in a metre.
const float PLUVIA_RING_CELLS_PER_METRE = 3.0;
/// The rings' clock's ticks in a second. It has 12 bits.
const float PLUVIA_RING_TICKS = 512.0;
/// The most moving objects that carry their own wetness.
const uint PLUVIA_BODIES = 32;
/// Samples along the side of each face of a body's box.
const uint PLUVIA_BODY_SIDE = 8;
/// A body's entries in the state. The bodies follow the rings.
const uint PLUVIA_BODY_ENTRIES = 6 * PLUVIA_BODY_SIDE * PLUVIA_BODY_SIDE;
/// Cells along the side of the map of where bodies are, which spans the near window.
const uint PLUVIA_BODY_CELLS = 32;
/// Texels along the side of the patterns.
const uint PLUVIA_PATTERN_SIDE = 256;
/// Patterns of a fixed size repeat within this many metres.
const float PLUVIA_PERIOD = 256.0;

/// A square of columns that follows the view with wrap-around.
struct PluviaWindow {
    vec2 corner;
    float columns_per_metre;
    uint side;
    uvec2 wrap; // where its corner is stored
    uint first; // entry of the state
    float reach; // it is whole within this many metres of its centre; zero if it is off
    vec3 centre;
    float fade; // into the next window, over this many metres
};

/// A moving object.
struct PluviaBody {
    vec4 box_from_scene[3]; // rows; the box is the unit cube
};

/// One step's weather. Scene space is metres from `origin`, with Y up.
struct PluviaWet {
    PluviaWindow windows[PLUVIA_WINDOWS]; // from the finest
    vec4 scene_from_world[3]; // rows
    vec4 loads; // on open level ground, where 1 is half wet: the film, the soak, puddles and runoff
    vec4 walls[PLUVIA_BEARINGS]; // the share of each load that an open wall has, anticlockwise from +x to +z
    vec3 drying_rates; // halvings in a tick
    uint clock;
    vec3 eye;
    uint ring_clock;
    vec3 anchor; // the origin, modulo the period
    float flow; // metres that rivulets have run, modulo the period
    vec3 puddle_pattern; // offset, then repeats in a metre
    float puddle_coverage;
    vec4 waves[2]; // offset, repeats in a metre, steepness
    vec4 water_colour; // and how murky it is
    float hand_level; // negative if puddles follow the rain
    float puddle_depth;
    float steepest_puddle; // the least upward part of the normal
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
    float lift; // added to a height in the scene, it gives one in the map
    uint body_count;
    uint hulls; // the entry of the state at which they start; zero if there are none
    uint version;
    PluviaBody bodies[PLUVIA_BODIES];
    uvec4 body_cells[PLUVIA_BODY_CELLS * PLUVIA_BODY_CELLS / 4]; // a bit for each body that is over the cell
};

#if defined(PLUVIA_HLSL)
    [[vk::binding(PLUVIA_WET_BINDING, PLUVIA_WET_SET)]] StructuredBuffer<PluviaWet> pluvia_weather;
    [[vk::binding(PLUVIA_WET_BINDING + 1, PLUVIA_WET_SET)]] StructuredBuffer<uvec4> pluvia_state;
    [[vk::binding(PLUVIA_WET_BINDING + 2, PLUVIA_WET_SET)]] Texture2DArray<vec4> pluvia_patterns;
    [[vk::binding(PLUVIA_WET_BINDING + 2, PLUVIA_WET_SET)]] SamplerState pluvia_pattern_sampler;
    #define pluvia_wet pluvia_weather[0]
    #define pluvia_read_pattern(at, level) pluvia_patterns.SampleLevel(pluvia_pattern_sampler, at, level)
#elif defined(PLUVIA_WET_BINDING)
    layout(set = PLUVIA_WET_SET, binding = PLUVIA_WET_BINDING) readonly buffer PluviaWetBlock { PluviaWet pluvia_wet; };
    layout(set = PLUVIA_WET_SET, binding = PLUVIA_WET_BINDING + 1) readonly buffer PluviaStateBlock { uvec4 pluvia_state[]; };
    layout(set = PLUVIA_WET_SET, binding = PLUVIA_WET_BINDING + 2) uniform sampler2DArray pluvia_patterns;
#else
layout(binding = 55) readonly buffer PluviaWetBlock { PluviaWet pluvia_wet; };
layout(binding = 56) readonly buffer PluviaStateBlock { uvec4 pluvia_state[]; };
layout(binding = 57) uniform sampler2DArray pluvia_patterns;
#endif
#ifndef PLUVIA_HLSL
    #define pluvia_read_pattern(at, level) textureLod(pluvia_patterns, at, level)
#endif

#endif
