// Written by `cargo shaders` from include/wet_glass.glsl, include/wind.glsl, include/air.glsl.
//
// Its functions and structs are those of the GLSL, which has their comments. Put it after a line such as
// `const PLUVIA_GROUP = 1;`, and bind the group that `pluvia-wgpu` gives there.

struct PluviaZone {
    zone_from_scene: array<vec4<f32>, 3>,
    loads: vec4<f32>,
    snow: vec4<f32>,
    snow_rates: vec4<f32>,
    half_size: vec3<f32>,
    fade: f32,
    ellipsoid: u32,
    rain: f32,
    drops: f32,
    runoff: f32,
}

struct PluviaWindow {
    corner: vec2<f32>,
    columns_per_metre: f32,
    side: u32,
    wrap: vec2<u32>,
    first: u32,
    reach: f32,
    centre: vec3<f32>,
    fade: f32,
}

struct PluviaBody {
    box_from_scene: array<vec4<f32>, 3>,
}

struct PluviaWake {
    centre: vec3<f32>,
    age: f32,
    radius: f32,
    strength: f32,
}

struct PluviaWipe {
    from_: vec3<f32>,
    radius: f32,
    to: vec3<f32>,
    age: f32,
}

struct PluviaWet {
    windows: array<PluviaWindow, 4>,
    flow_window: PluviaWindow,
    snow_window: PluviaWindow,
    scene_from_world: array<vec4<f32>, 3>,
    loads: vec4<f32>,
    walls: array<vec4<f32>, 8>,
    snow: vec4<f32>,
    snow_rates: vec4<f32>,
    plaster: array<vec4<f32>, 2>,
    snow_colour: vec3<f32>,
    sparkle: f32,
    snow_grain: vec2<f32>,
    is_wintry: u32,
    snow_hours: f32,
    drying_rates: vec3<f32>,
    clock: u32,
    eye: vec3<f32>,
    ring_clock: u32,
    anchor: vec3<f32>,
    flow: f32,
    puddle_pattern: vec3<f32>,
    puddle_coverage: f32,
    waves: array<vec4<f32>, 2>,
    water_colour: vec4<f32>,
    caustic_pattern: vec3<f32>,
    beads: f32,
    wind: vec3<f32>,
    rain: f32,
    manual_level: f32,
    puddle_depth: f32,
    steepest_puddle: f32,
    hollows: f32,
    refraction: f32,
    caustics: f32,
    ring_strength: f32,
    ring_lifetime: f32,
    agitation: f32,
    darkening: f32,
    film_roughness: f32,
    rivulets: f32,
    raggedness: f32,
    water_roughness: f32,
    lift: f32,
    body_count: u32,
    hulls: u32,
    version: u32,
    unmapped_exposure: f32,
    time: f32,
    wake_count: u32,
    wipe_count: u32,
    second_wave_layer: f32,
    caustic_frames: f32,
    caustic_frame: f32,
    bead_clock: f32,
    bead_rate: f32,
    zone_count: u32,
    unzoned_runoff: f32,
    zones: array<PluviaZone, 8>,
    wakes: array<PluviaWake, 48>,
    wipes: array<PluviaWipe, 128>,
    bodies: array<PluviaBody, 32>,
    body_cells: array<vec4<u32>, 256>,
}

struct PluviaFloor {
    height: f32,
    headroom: f32,
    next: u32,
    walls: vec2<u32>,
    clock: u32,
    water: vec4<u32>,
}

struct PluviaCover {
    wetness: vec4<f32>,
    exposure: f32,
    hollow: f32,
    outdoors: f32,
    snow: f32,
    plaster: f32,
}

struct PluviaFlow {
    certainty: f32,
    depth: f32,
    shore_depth: f32,
    velocity: vec2<f32>,
    ponded: f32,
    churn: f32,
    dampness: f32,
}

struct PluviaSnow {
    depth: f32,
    cover: f32,
    slush: f32,
    ice: f32,
    warmth: f32,
    normal: vec3<f32>,
    trodden: f32,
    dent: f32,
    sodden: f32,
    hollow: f32,
    glint: f32,
    facet: vec3<f32>,
}

struct PluviaSnowCells {
    certainty: f32,
    water: f32,
    slope: vec2<f32>,
    warmth: f32,
    trodden: f32,
}

struct PluviaMaterial {
    albedo: vec3<f32>,
    roughness: f32,
    normal: vec3<f32>,
    metallic: f32,
    porosity: f32,
    height: f32,
}

struct PluviaWater {
    soak: f32,
    film: f32,
    puddle: f32,
    depth: f32,
    liquid: f32,
    flow: vec3<f32>,
    colour: vec4<f32>,
    normal: vec3<f32>,
    roughness: f32,
    running: f32,
    foam: f32,
    caustics: f32,
    exposure: f32,
    snow: PluviaSnow,
}

struct PluviaPane {
    local: vec3<f32>,
    scene_from_local: mat3x3<f32>,
    velocity: vec3<f32>,
}

struct PluviaBeads {
    coverage: f32,
    outward: vec3<f32>,
    normal: vec3<f32>,
    transmittance: f32,
    roughness: f32,
    exposure: f32,
}

struct PluviaBlower {
    position: vec3<f32>,
    radius: f32,
    velocity: vec3<f32>,
    progress: f32,
    reach: f32,
}

struct PluviaWind {
    scene_from_world: array<vec4<f32>, 3>,
    world_from_scene: array<vec4<f32>, 3>,
    gusts: array<vec4<f32>, 4>,
    far_wind: vec3<f32>,
    version: u32,
    corner: vec3<f32>,
    cells_per_metre: f32,
    size: vec3<u32>,
    blower_count: u32,
    wrap: vec3<u32>,
    mean_speed: f32,
    gain: vec2<f32>,
    heading: vec2<f32>,
    blowers: array<PluviaBlower, 8>,
}

struct PluviaAir {
    scene_from_world: array<vec4<f32>, 3>,
    view_from_scene: array<vec4<f32>, 3>,
    projection: vec4<f32>,
    distance_from_depth: vec4<f32>,
    clip_plane: vec4<f32>,
    eye: vec3<f32>,
    perspective: f32,
    size: vec2<f32>,
    jitter: vec2<f32>,
    sun_direction: vec3<f32>,
    altitude: f32,
    sun: vec3<f32>,
    planet_radius: f32,
    night: vec3<f32>,
    air_height: f32,
    horizons: vec2<f32>,
    parts: u32,
    version: u32,
    shade_from_scene: array<vec4<f32>, 2>,
    cloud_layer: vec2<f32>,
    mean_shade: f32,
    shade_reach: f32,
    flash: vec4<f32>,
    fog: vec4<f32>,
    fog_colour: vec3<f32>,
    water_level: f32,
    water_extinction: vec3<f32>,
    water_colour: vec3<f32>,
    volume_cell: f32,
    volume_area: vec4<i32>,
    casters: array<vec4<f32>, 8>,
    sun_axes: array<vec4<f32>, 2>,
}

struct PluviaSkylight {
    cube: array<vec4<f32>, 6>,
    ground: vec3<f32>,
    overhead: vec3<f32>,
}

struct PluviaScattering {
    light: vec3<f32>,
    transmittance: vec3<f32>,
}

struct PluviaRay {
    place: vec2<f32>,
    origin: vec3<f32>,
    direction: vec3<f32>,
    stretch: f32,
}

const PLUVIA_HULL_CELLS: u32 = 32u;
const PLUVIA_HULL_CELL: f32 = 8f;
const PLUVIA_HULL_GRID: u32 = 2u;
const PLUVIA_HULL_ENTRIES: u32 = 5u;
const PLUVIA_ZONES: u32 = 8u;
const PLUVIA_WET_VERSION: u32 = 5u;
const PLUVIA_TILE: u32 = 8u;
const PLUVIA_TILE_ENTRIES: u32 = 128u;
const PLUVIA_WINDOWS: u32 = 4u;
const PLUVIA_WALL_SAMPLES: u32 = 8u;
const PLUVIA_BEARINGS: u32 = 8u;
const PLUVIA_TICKS: f32 = 256f;
const PLUVIA_RING_CELLS: u32 = 128u;
const PLUVIA_RING_CELLS_PER_METRE: f32 = 3f;
const PLUVIA_RING_TICKS: f32 = 512f;
const PLUVIA_BODIES: u32 = 32u;
const PLUVIA_BODY_SIDE: u32 = 8u;
const PLUVIA_BODY_ENTRIES: u32 = 384u;
const PLUVIA_BODY_CELLS: u32 = 32u;
const PLUVIA_WAKES: u32 = 48u;
const PLUVIA_WAKE_LIFETIME: f32 = 1.6f;
const PLUVIA_WIPES: u32 = 128u;
const PLUVIA_PATTERN_SIDE: u32 = 256u;
const PLUVIA_PERIOD: f32 = 256f;
const PLUVIA_FLOOR_ENCLOSED: u32 = 256u;
const PLUVIA_FLOOR_STAYS_DRY: u32 = 512u;
const PLUVIA_FLOOR_MOVES: u32 = 1024u;
const PLUVIA_FLOOR_COVERS_ALL: u32 = 2048u;
const PLUVIA_NO_WALL: u32 = 4294967295u;
const PLUVIA_WALLED_IN: u32 = 0u;
const PLUVIA_OPEN_SKY: f32 = 1000000000000000000000000000000f;
const PLUVIA_WALL_HEIGHT: f32 = 16f;
const PLUVIA_COLUMN_SHIFT: vec2<f32> = vec2<f32>(0.0023f, 0.0037f);
const PLUVIA_WALL_STAND_OFF: f32 = 1.45f;
const PLUVIA_SIGHT_STAND_OFF: f32 = 3f;
const PLUVIA_LOWEST_ROOM: f32 = 0.5f;
const PLUVIA_HULL_STAND_OFF: f32 = 1.8f;
const PLUVIA_ROOF_STEP: vec2<f32> = vec2<f32>(3f, 0.5f);
const PLUVIA_HULL_MARGIN: f32 = 0.01f;
const PLUVIA_FLOW_LAYERS: u32 = 3u;
const PLUVIA_NO_BED: f32 = -100000000f;
const PLUVIA_SNOW_LAYERS: u32 = 3u;
const PLUVIA_TRODDEN: u32 = 16777216u;
const PLUVIA_DENT_UNIT: f32 = 0.002f;
const PLUVIA_DEEPEST_DENT: f32 = 0.9f;
const PLUVIA_HIDING_DEPTH: f32 = 0.014f;
const PLUVIA_RELIEF: f32 = 0.008f;
const PLUVIA_SLIDING_RADIUS: f32 = 0.0016f;
const PLUVIA_LIFTING_SPEED: f32 = 9f;
const PLUVIA_BEAD_NECK: f32 = 0.0003f;
const PLUVIA_RUNNER_DIRECTIONS: f32 = 16f;
const PLUVIA_NEVER: f32 = 10000f;
const PLUVIA_WIND_VERSION: u32 = 1u;
const PLUVIA_GUSTS: u32 = 4u;
const PLUVIA_BLOWERS: u32 = 8u;
const PLUVIA_NO_STILL_AIR: u32 = 1048320u;
const PLUVIA_AIR_VERSION: u32 = 2u;
const PLUVIA_HAS_SKY: u32 = 1u;
const PLUVIA_HAS_CLOUDS: u32 = 2u;
const PLUVIA_HAS_FOG: u32 = 4u;
const PLUVIA_HAS_WATER: u32 = 8u;
const PLUVIA_HAS_VOLUMES: u32 = 16u;
const PLUVIA_CASTERS: u32 = 8u;
const PLUVIA_FAR: f32 = 1000000000f;
const PLUVIA_PI: f32 = 3.1415927f;
const PLUVIA_CLOUD_KNOTS: vec3<f32> = vec3<f32>(0.5f, 1.5f, 6f);
const PLUVIA_FLASH_TINT: vec3<f32> = vec3<f32>(0.85f, 0.92f, 1.23f);
const PLUVIA_AERIAL_METRES: f32 = 100000f;
const PLUVIA_CLEAR: PluviaScattering = PluviaScattering(vec3(0f), vec3(1f));
const PLUVIA_AIR_IMAGES: u32 = 11u;
const PLUVIA_FOG_REACH: f32 = 64000f;
const PLUVIA_FOG_SPREAD: f32 = 0.56f;
const PLUVIA_FLASH_REACH: f32 = 1500f;
const PLUVIA_WATER_INDEX: f32 = 1.333f;

@group(PLUVIA_GROUP) @binding(19)
var pluvia_clamped: sampler;
@group(PLUVIA_GROUP) @binding(20)
var pluvia_repeated: sampler;
var<private> pluvia_eye_offset: vec3<f32> = vec3(0f);
@group(PLUVIA_GROUP) @binding(0)
var<storage> pluvia_wet: PluviaWet;
@group(PLUVIA_GROUP) @binding(1)
var<storage> pluvia_state: array<vec4<u32>>;
@group(PLUVIA_GROUP) @binding(2)
var pluvia_patterns: texture_2d_array<f32>;
@group(PLUVIA_GROUP) @binding(3)
var<storage> pluvia_wind: PluviaWind;
@group(PLUVIA_GROUP) @binding(4)
var<storage> pluvia_wind_cells: array<u32>;
@group(PLUVIA_GROUP) @binding(5)
var pluvia_wind_field: texture_3d<f32>;
@group(PLUVIA_GROUP) @binding(6)
var<uniform> pluvia_air: PluviaAir;
@group(PLUVIA_GROUP) @binding(7)
var<storage> pluvia_skylight: PluviaSkylight;
@group(PLUVIA_GROUP) @binding(8)
var pluvia_optical_depths: texture_2d<f32>;
@group(PLUVIA_GROUP) @binding(9)
var pluvia_aerial: texture_3d<f32>;
@group(PLUVIA_GROUP) @binding(10)
var pluvia_dome: texture_2d<f32>;
@group(PLUVIA_GROUP) @binding(11)
var pluvia_cloud_shade: texture_2d<f32>;
@group(PLUVIA_GROUP) @binding(12)
var pluvia_volume_shade: texture_2d_array<f32>;
@group(PLUVIA_GROUP) @binding(13)
var pluvia_cloud_light: texture_2d<f32>;
@group(PLUVIA_GROUP) @binding(14)
var pluvia_cloud_knots: texture_2d<f32>;
@group(PLUVIA_GROUP) @binding(15)
var pluvia_fog: texture_3d<f32>;
@group(PLUVIA_GROUP) @binding(16)
var pluvia_water_distances: texture_2d<f32>;
@group(PLUVIA_GROUP) @binding(17)
var pluvia_volume_light: texture_2d_array<f32>;
@group(PLUVIA_GROUP) @binding(18)
var pluvia_volume_spans: texture_2d_array<f32>;

fn pluvia_component(value: vec3<f32>, axis: u32) -> f32 {
    var value_1: vec3<f32>;
    var axis_1: u32;
    var local: f32;
    var local_1: f32;

    value_1 = value;
    axis_1 = axis;
    let _e11 = axis_1;
    if (_e11 == 0u) {
        let _e14 = value_1;
        local_1 = _e14.x;
    } else {
        let _e16 = axis_1;
        if (_e16 == 1u) {
            let _e19 = value_1;
            local = _e19.y;
        } else {
            let _e21 = value_1;
            local = _e21.z;
        }
        let _e24 = local;
        local_1 = _e24;
    }
    let _e26 = local_1;
    return _e26;
}

fn pluvia_axis(axis_2: u32) -> vec3<f32> {
    var axis_3: u32;

    axis_3 = axis_2;
    let _e9 = axis_3;
    let _e15 = axis_3;
    let _e21 = axis_3;
    return vec3<f32>(select(0f, 1f, (_e9 == 0u)), select(0f, 1f, (_e15 == 1u)), select(0f, 1f, (_e21 == 2u)));
}

fn pluvia_hull_cell(position: vec3<f32>) -> u32 {
    var position_1: vec3<f32>;
    var cell: vec2<u32>;

    position_1 = position;
    let _e9 = position_1;
    cell = (vec2<u32>(vec2<i32>(floor((_e9.xz / vec2(8f))))) % PLUVIA_HULL_CELLS);
    let _e19 = cell;
    let _e22 = cell;
    return ((_e19.y * PLUVIA_HULL_CELLS) + _e22.x);
}

fn pluvia_link_reaches(link: vec4<u32>, position_2: vec3<f32>) -> bool {
    var link_1: vec4<u32>;
    var position_3: vec3<f32>;
    var slice: vec2<u32>;

    link_1 = link;
    position_3 = position_2;
    let _e11 = position_3;
    slice = (vec2<u32>(vec2<i32>(floor((_e11.xz * 4f)))) % 32u);
    let _e23 = link_1;
    let _e25 = slice;
    let _e28 = link_1;
    let _e30 = slice;
    return ((((_e23.z >> _e25.x) & (_e28.w >> _e30.y)) & 1u) != 0u);
}

fn pluvia_hull_texel(size: vec4<u32>, axis_4: u32, at: vec3<f32>) -> u32 {
    var size_1: vec4<u32>;
    var axis_5: u32;
    var at_1: vec3<f32>;
    var x: u32;
    var y: u32;
    var z: u32;
    var local_2: u32;
    var local_3: u32;

    size_1 = size;
    axis_5 = axis_4;
    at_1 = at;
    let _e13 = at_1;
    let _e16 = size_1;
    x = u32(clamp(_e13.x, 0f, f32((_e16.x - 1u))));
    let _e24 = at_1;
    let _e27 = size_1;
    y = u32(clamp(_e24.y, 0f, f32((_e27.y - 1u))));
    let _e35 = at_1;
    let _e38 = size_1;
    z = u32(clamp(_e35.z, 0f, f32((_e38.z - 1u))));
    let _e46 = axis_5;
    if (_e46 == 0u) {
        let _e49 = z;
        let _e50 = size_1;
        let _e53 = y;
        local_3 = ((_e49 * _e50.y) + _e53);
    } else {
        let _e55 = size_1;
        let _e57 = size_1;
        let _e60 = axis_5;
        if (_e60 == 1u) {
            let _e63 = x;
            let _e64 = size_1;
            let _e67 = z;
            local_2 = ((_e63 * _e64.z) + _e67);
        } else {
            let _e69 = size_1;
            let _e71 = size_1;
            let _e74 = y;
            let _e75 = size_1;
            let _e79 = x;
            local_2 = (((_e69.z * _e71.x) + (_e74 * _e75.x)) + _e79);
        }
        let _e82 = local_2;
        local_3 = ((_e55.y * _e57.z) + _e82);
    }
    let _e85 = local_3;
    return _e85;
}

fn pluvia_hull_span(word: u32, texels: f32) -> vec2<f32> {
    var word_1: u32;
    var texels_1: f32;

    word_1 = word;
    texels_1 = texels;
    let _e11 = word_1;
    let _e15 = word_1;
    let _e21 = texels_1;
    return (vec2<f32>(f32((_e11 & 65535u)), f32((_e15 >> 16u))) * (_e21 / 65535f));
}

fn pluvia_upright_axis(upward: vec3<f32>) -> u32 {
    var upward_1: vec3<f32>;
    var lean: vec3<f32>;
    var local_4: u32;
    var local_5: u32;

    upward_1 = upward;
    let _e9 = upward_1;
    lean = abs(_e9);
    let _e12 = lean;
    let _e14 = lean;
    let _e16 = lean;
    if (_e12.x > max(_e14.y, _e16.z)) {
        local_5 = 0u;
    } else {
        let _e21 = lean;
        let _e23 = lean;
        if (_e21.y > _e23.z) {
            local_4 = 1u;
        } else {
            local_4 = 2u;
        }
        let _e29 = local_4;
        local_5 = _e29;
    }
    let _e31 = local_5;
    return _e31;
}

fn pluvia_zone_weight(zone: PluviaZone, position_4: vec3<f32>) -> f32 {
    var zone_1: PluviaZone;
    var position_5: vec3<f32>;
    var point: vec4<f32>;
    var at_2: vec3<f32>;
    var radii: f32;
    var local_6: f32;
    var outside: f32;

    zone_1 = zone;
    position_5 = position_4;
    let _e12 = position_5;
    point = vec4<f32>(_e12.x, _e12.y, _e12.z, 1f);
    let _e22 = zone_1.zone_from_scene[0];
    let _e23 = point;
    let _e28 = zone_1.zone_from_scene[1];
    let _e29 = point;
    let _e34 = zone_1.zone_from_scene[2];
    let _e35 = point;
    at_2 = vec3<f32>(dot(_e22, _e23), dot(_e28, _e29), dot(_e34, _e35));
    let _e39 = at_2;
    let _e40 = zone_1;
    radii = max(length((_e39 / _e40.half_size)), 1f);
    let _e47 = zone_1;
    if (_e47.ellipsoid != 0u) {
        let _e51 = at_2;
        let _e55 = radii;
        local_6 = (length(_e51) * (1f - (1f / _e55)));
    } else {
        let _e59 = at_2;
        let _e61 = zone_1;
        local_6 = length(max((abs(_e59) - _e61.half_size), vec3(0f)));
    }
    let _e69 = local_6;
    outside = _e69;
    let _e73 = zone_1;
    let _e75 = outside;
    return (1f - smoothstep(0f, _e73.fade, _e75));
}

fn pluvia_open_loads(position_6: vec3<f32>) -> vec4<f32> {
    var position_7: vec3<f32>;
    var loads: vec4<f32>;
    var zone_2: u32 = 0u;

    position_7 = position_6;
    loads = pluvia_wet.loads;
    loop {
        let _e39 = zone_2;
        if !((_e39 < pluvia_wet.zone_count)) {
            break;
        }
        {
            let _e47 = loads;
            let _e48 = zone_2;
            let _e53 = zone_2;
            let _e57 = position_7;
            let _e58 = pluvia_zone_weight(pluvia_wet.zones[_e53], _e57);
            loads = mix(_e47, pluvia_wet.zones[_e48].loads, vec4(_e58));
        }
        continuing {
            let _e44 = zone_2;
            zone_2 = (_e44 + 1u);
        }
    }
    let _e61 = loads;
    return _e61;
}

fn pluvia_rain_at(position_8: vec3<f32>) -> vec2<f32> {
    var position_9: vec3<f32>;
    var rain: vec2<f32>;
    var zone_3: u32 = 0u;

    position_9 = position_8;
    rain = vec2<f32>(pluvia_wet.rain, pluvia_wet.unzoned_runoff);
    loop {
        let _e42 = zone_3;
        if !((_e42 < pluvia_wet.zone_count)) {
            break;
        }
        {
            let _e50 = rain;
            let _e51 = zone_3;
            let _e56 = zone_3;
            let _e62 = zone_3;
            let _e66 = position_9;
            let _e67 = pluvia_zone_weight(pluvia_wet.zones[_e62], _e66);
            rain = mix(_e50, vec2<f32>(pluvia_wet.zones[_e51].rain, pluvia_wet.zones[_e56].runoff), vec2(_e67));
        }
        continuing {
            let _e47 = zone_3;
            zone_3 = (_e47 + 1u);
        }
    }
    let _e70 = rain;
    return _e70;
}

fn pluvia_open_snow(position_10: vec3<f32>) -> vec4<f32> {
    var position_11: vec3<f32>;
    var snow: vec4<f32>;
    var zone_4: u32 = 0u;

    position_11 = position_10;
    snow = pluvia_wet.snow;
    loop {
        let _e39 = zone_4;
        if !((_e39 < pluvia_wet.zone_count)) {
            break;
        }
        {
            let _e47 = snow;
            let _e48 = zone_4;
            let _e53 = zone_4;
            let _e57 = position_11;
            let _e58 = pluvia_zone_weight(pluvia_wet.zones[_e53], _e57);
            snow = mix(_e47, pluvia_wet.zones[_e48].snow, vec4(_e58));
        }
        continuing {
            let _e44 = zone_4;
            zone_4 = (_e44 + 1u);
        }
    }
    let _e61 = snow;
    return _e61;
}

fn pluvia_snow_rates(position_12: vec3<f32>) -> vec2<f32> {
    var position_13: vec3<f32>;
    var rates: vec2<f32>;
    var zone_5: u32 = 0u;

    position_13 = position_12;
    rates = pluvia_wet.snow_rates.xy;
    loop {
        let _e40 = zone_5;
        if !((_e40 < pluvia_wet.zone_count)) {
            break;
        }
        {
            let _e48 = rates;
            let _e49 = zone_5;
            let _e55 = zone_5;
            let _e59 = position_13;
            let _e60 = pluvia_zone_weight(pluvia_wet.zones[_e55], _e59);
            rates = mix(_e48, pluvia_wet.zones[_e49].snow_rates.xy, vec2(_e60));
        }
        continuing {
            let _e45 = zone_5;
            zone_5 = (_e45 + 1u);
        }
    }
    let _e63 = rates;
    return _e63;
}

fn pluvia_column_entry(window: PluviaWindow, column: vec2<u32>) -> u32 {
    var window_1: PluviaWindow;
    var column_1: vec2<u32>;
    var shifted: vec2<u32>;
    var stored: vec2<u32>;
    var tile: vec2<u32>;
    var within: vec2<u32>;

    window_1 = window;
    column_1 = column;
    let _e45 = column_1;
    let _e46 = window_1;
    shifted = (_e45 + _e46.wrap);
    let _e50 = shifted;
    let _e51 = shifted;
    let _e52 = window_1;
    stored = min(_e50, (_e51 - vec2(_e52.side)));
    let _e58 = stored;
    tile = (_e58 / vec2(8u));
    let _e63 = stored;
    within = (_e63 % PLUVIA_TILE);
    let _e66 = window_1;
    let _e68 = tile;
    let _e70 = window_1;
    let _e74 = tile;
    let _e80 = within;
    let _e83 = within;
    return ((_e66.first + (((_e68.y * (_e70.side / PLUVIA_TILE)) + _e74.x) * PLUVIA_TILE_ENTRIES)) + (2u * ((_e80.y * PLUVIA_TILE) + _e83.x)));
}

fn pluvia_column_position(window_2: PluviaWindow, column_2: vec2<f32>) -> vec2<f32> {
    var window_3: PluviaWindow;
    var column_3: vec2<f32>;

    window_3 = window_2;
    column_3 = column_2;
    let _e45 = window_3;
    let _e47 = column_3;
    let _e51 = window_3;
    return ((_e45.corner + ((_e47 + vec2(0.5f)) / vec2(_e51.columns_per_metre))) + PLUVIA_COLUMN_SHIFT);
}

fn pluvia_column_at(window_4: PluviaWindow, position_14: vec3<f32>) -> vec2<f32> {
    var window_5: PluviaWindow;
    var position_15: vec3<f32>;

    window_5 = window_4;
    position_15 = position_14;
    let _e45 = position_15;
    let _e47 = window_5;
    let _e51 = window_5;
    return ((((_e45.xz - _e47.corner) - PLUVIA_COLUMN_SHIFT) * _e51.columns_per_metre) - vec2(0.5f));
}

fn pluvia_window_weight(window_6: PluviaWindow, position_16: vec3<f32>) -> f32 {
    var window_7: PluviaWindow;
    var position_17: vec3<f32>;
    var away: vec2<f32>;

    window_7 = window_6;
    position_17 = position_16;
    let _e45 = position_17;
    let _e47 = window_7;
    away = abs((_e45.xz - _e47.centre.xz));
    let _e53 = window_7;
    let _e55 = away;
    let _e57 = away;
    let _e61 = window_7;
    return clamp(((_e53.reach - max(_e55.x, _e57.y)) / _e61.fade), 0f, 1f);
}

fn pluvia_window_at(position_18: vec3<f32>) -> u32 {
    var position_19: vec3<f32>;
    var number: u32 = 0u;

    position_19 = position_18;
    loop {
        let _e45 = number;
        let _e47 = number;
        let _e51 = position_19;
        let _e52 = pluvia_window_weight(pluvia_wet.windows[_e47], _e51);
        if !(((_e45 < PLUVIA_WINDOWS) && (_e52 <= 0f))) {
            break;
        }
        let _e57 = number;
        number = (_e57 + 1u);
    }
    let _e60 = number;
    return _e60;
}

fn pluvia_top_floor(entry: u32) -> PluviaFloor {
    var entry_1: u32;
    var head: vec4<u32>;
    var top: PluviaFloor;
    var local_7: u32;

    entry_1 = entry;
    let _e43 = entry_1;
    let _e45 = pluvia_state[_e43];
    head = _e45;
    let _e49 = head;
    top.height = bitcast<f32>(_e49.x);
    top.headroom = PLUVIA_OPEN_SKY;
    let _e54 = head;
    if (_e54.y == 0u) {
        local_7 = 0u;
    } else {
        let _e59 = entry_1;
        let _e60 = head;
        local_7 = (_e59 + _e60.y);
    }
    let _e64 = local_7;
    top.next = _e64;
    let _e66 = head;
    top.walls = vec2<u32>(_e66.z, PLUVIA_NO_WALL);
    let _e70 = head;
    top.clock = _e70.w;
    let _e73 = entry_1;
    let _e77 = pluvia_state[(_e73 + 1u)];
    top.water = _e77;
    let _e78 = top;
    return _e78;
}

fn pluvia_next_floor(upper: PluviaFloor) -> PluviaFloor {
    var upper_1: PluviaFloor;
    var lower: PluviaFloor;

    upper_1 = upper;
    let _e43 = upper_1;
    let _e45 = pluvia_top_floor(_e43.next);
    lower = _e45;
    let _e48 = upper_1;
    let _e50 = lower;
    lower.headroom = (_e48.height - _e50.height);
    let _e55 = lower;
    lower.walls.y = _e55.clock;
    let _e58 = upper_1;
    lower.clock = _e58.clock;
    let _e60 = lower;
    return _e60;
}

fn pluvia_floor_under(entry_2: u32, height: f32) -> PluviaFloor {
    var entry_3: u32;
    var height_1: f32;
    var found: PluviaFloor;

    entry_3 = entry_2;
    height_1 = height;
    let _e45 = entry_3;
    let _e46 = pluvia_top_floor(_e45);
    found = _e46;
    loop {
        let _e48 = found;
        let _e50 = height_1;
        let _e52 = found;
        if !(((_e48.height > _e50) && (_e52.next != 0u))) {
            break;
        }
        let _e58 = found;
        let _e59 = pluvia_next_floor(_e58);
        found = _e59;
    }
    let _e60 = found;
    return _e60;
}

fn pluvia_is_enclosed(cover_floor: PluviaFloor) -> bool {
    var cover_floor_1: PluviaFloor;

    cover_floor_1 = cover_floor;
    let _e43 = cover_floor_1;
    return ((_e43.water.w & PLUVIA_FLOOR_ENCLOSED) != 0u);
}

fn pluvia_is_indoors(window_8: PluviaWindow, position_20: vec3<f32>) -> bool {
    var window_9: PluviaWindow;
    var position_21: vec3<f32>;
    var height_2: f32;
    var under: PluviaFloor;
    var local_8: bool;

    window_9 = window_8;
    position_21 = position_20;
    let _e45 = position_21;
    height_2 = (_e45.y + pluvia_wet.lift);
    let _e51 = window_9;
    let _e52 = window_9;
    let _e53 = position_21;
    let _e54 = pluvia_column_at(_e52, _e53);
    let _e59 = pluvia_column_entry(_e51, vec2<u32>((_e54 + vec2(0.5f))));
    let _e60 = height_2;
    let _e61 = pluvia_floor_under(_e59, _e60);
    under = _e61;
    let _e63 = under;
    let _e65 = height_2;
    if (_e63.height > _e65) {
        let _e67 = under;
        local_8 = ((_e67.water.w & PLUVIA_FLOOR_COVERS_ALL) != 0u);
    } else {
        let _e73 = under;
        let _e74 = pluvia_is_enclosed(_e73);
        local_8 = _e74;
    }
    let _e76 = local_8;
    return _e76;
}

fn pluvia_may_be_sea(flags: u32) -> bool {
    var flags_1: u32;

    flags_1 = flags;
    let _e43 = flags_1;
    return ((_e43 & 768u) == PLUVIA_FLOOR_STAYS_DRY);
}

fn pluvia_unpack_normal(bits: u32) -> vec3<f32> {
    var bits_1: u32;
    var across: vec2<f32>;

    bits_1 = bits;
    let _e43 = bits_1;
    let _e52 = bits_1;
    across = (vec2<f32>(f32((i32((_e43 << 22u)) >> 22u)), f32((i32((_e52 << 12u)) >> 22u))) / vec2(511f));
    let _e66 = across;
    let _e69 = across;
    let _e73 = across;
    let _e77 = across;
    return vec3<f32>(_e66.x, ((1f - abs(_e69.x)) - abs(_e73.y)), _e77.y);
}

fn pluvia_farthest_wall(spacing: f32) -> f32 {
    var spacing_1: f32;

    spacing_1 = spacing;
    let _e44 = spacing_1;
    return ((2f * _e44) + 4f);
}

fn pluvia_wall_clearance(wall: u32, offset: vec3<f32>, spacing_2: f32) -> f32 {
    var wall_1: u32;
    var offset_1: vec3<f32>;
    var spacing_3: f32;
    var local_9: f32;
    var outward: vec3<f32>;
    var root: f32;

    wall_1 = wall;
    offset_1 = offset;
    spacing_3 = spacing_2;
    let _e47 = wall_1;
    let _e49 = wall_1;
    if ((_e47 == PLUVIA_NO_WALL) || (_e49 == PLUVIA_WALLED_IN)) {
        let _e52 = wall_1;
        if (_e52 == PLUVIA_NO_WALL) {
            local_9 = 1000000000f;
        } else {
            local_9 = -1000000000f;
        }
        let _e58 = local_9;
        return _e58;
    }
    let _e59 = wall_1;
    let _e60 = pluvia_unpack_normal(_e59);
    outward = normalize(_e60);
    let _e63 = wall_1;
    if (((_e63 >> 20u) & 1u) != 0u) {
        let _e72 = outward;
        outward.y = -(_e72.y);
    }
    let _e75 = wall_1;
    root = (f32((_e75 >> 21u)) / 2047f);
    let _e83 = root;
    let _e84 = root;
    let _e86 = spacing_3;
    let _e87 = pluvia_farthest_wall(_e86);
    let _e89 = outward;
    let _e90 = offset_1;
    return (((_e83 * _e84) * _e87) - dot(_e89, _e90));
}

fn pluvia_clearance(cover_floor_2: PluviaFloor, offset_2: vec3<f32>, spacing_4: f32) -> f32 {
    var cover_floor_3: PluviaFloor;
    var offset_3: vec3<f32>;
    var spacing_5: f32;
    var metres: f32;

    cover_floor_3 = cover_floor_2;
    offset_3 = offset_2;
    spacing_5 = spacing_4;
    let _e47 = cover_floor_3;
    let _e50 = offset_3;
    let _e51 = spacing_5;
    let _e52 = pluvia_wall_clearance(_e47.walls.x, _e50, _e51);
    let _e53 = cover_floor_3;
    let _e56 = offset_3;
    let _e57 = spacing_5;
    let _e58 = pluvia_wall_clearance(_e53.walls.y, _e56, _e57);
    metres = min(_e52, _e58);
    let _e61 = metres;
    let _e64 = spacing_5;
    return (_e61 / (0.003f + (0.02f * _e64)));
}

fn pluvia_is_within_walls(cover_floor_4: PluviaFloor, offset_4: vec3<f32>, spacing_6: f32) -> bool {
    var cover_floor_5: PluviaFloor;
    var offset_5: vec3<f32>;
    var spacing_7: f32;

    cover_floor_5 = cover_floor_4;
    offset_5 = offset_4;
    spacing_7 = spacing_6;
    let _e47 = cover_floor_5;
    let _e48 = offset_5;
    let _e49 = spacing_7;
    let _e50 = pluvia_clearance(_e47, _e48, _e49);
    return (_e50 > -1f);
}

fn pluvia_knot_coordinate(above: f32, headroom: f32) -> f32 {
    var above_1: f32;
    var headroom_1: f32;
    var local_10: f32;

    above_1 = above;
    headroom_1 = headroom;
    let _e45 = headroom_1;
    if (_e45 == PLUVIA_OPEN_SKY) {
        let _e47 = above_1;
        local_10 = sqrt((_e47 / PLUVIA_WALL_HEIGHT));
    } else {
        let _e50 = above_1;
        let _e51 = headroom_1;
        local_10 = (_e50 / _e51);
    }
    let _e54 = local_10;
    return _e54;
}

fn pluvia_remainders(entry_4: vec4<u32>) -> vec3<f32> {
    var entry_5: vec4<u32>;

    entry_5 = entry_4;
    let _e46 = entry_5;
    let _e48 = unpack2x16float(_e46.x);
    let _e49 = entry_5;
    return vec3<f32>(_e48.x, _e48.y, unpack2x16float(_e49.y).x);
}

fn pluvia_exposure(entry_6: vec4<u32>) -> f32 {
    var entry_7: vec4<u32>;

    entry_7 = entry_6;
    let _e46 = entry_7;
    return (f32(((_e46.y >> 16u) & 255u)) / 255f);
}

fn pluvia_decay(clock: u32) -> vec3<f32> {
    var clock_1: u32;

    clock_1 = clock;
    let _e51 = clock_1;
    return exp2((-(pluvia_wet.drying_rates) * f32((pluvia_wet.clock - _e51))));
}

fn pluvia_water_share(exposure: f32) -> f32 {
    var exposure_1: f32;

    exposure_1 = exposure;
    let _e46 = exposure_1;
    let _e47 = exposure_1;
    let _e49 = exposure_1;
    return ((_e46 * _e47) * _e49);
}

fn pluvia_snow_share(cover_floor_6: PluviaFloor) -> f32 {
    var cover_floor_7: PluviaFloor;
    var reached: f32;
    var local_11: f32;

    cover_floor_7 = cover_floor_6;
    let _e48 = cover_floor_7;
    let _e50 = pluvia_exposure(_e48.water);
    reached = smoothstep(0f, 0.6f, _e50);
    let _e53 = cover_floor_7;
    if ((_e53.water.w & PLUVIA_FLOOR_STAYS_DRY) != 0u) {
        return 0f;
    }
    let _e60 = cover_floor_7;
    if (_e60.headroom == PLUVIA_OPEN_SKY) {
        local_11 = 1f;
    } else {
        let _e65 = reached;
        let _e67 = reached;
        local_11 = ((0.5f * _e65) * _e67);
    }
    let _e70 = local_11;
    return _e70;
}

fn pluvia_snow_kept(normal: vec3<f32>) -> f32 {
    var normal_1: vec3<f32>;

    normal_1 = normal;
    let _e47 = normal_1;
    return clamp((2f - (acos(clamp(_e47.y, 0f, 1f)) / 0.5235988f)), 0f, 1f);
}

fn pluvia_plaster(normal_2: vec3<f32>) -> f32 {
    var normal_3: vec3<f32>;
    var side: f32;
    var bearing: f32;
    var first: u32;
    var second: u32;

    normal_3 = normal_2;
    let _e46 = normal_3;
    side = length(_e46.xz);
    let _e50 = normal_3;
    let _e52 = normal_3;
    bearing = (((atan2(_e50.z, (_e52.x + 0.000000001f)) / 6.2831855f) + 1f) * 8f);
    let _e65 = bearing;
    first = (u32(_e65) % PLUVIA_BEARINGS);
    let _e69 = first;
    second = ((_e69 + 1u) % PLUVIA_BEARINGS);
    let _e74 = side;
    let _e75 = side;
    let _e81 = normal_3;
    let _e85 = first;
    let _e88 = first;
    let _e94 = pluvia_wet.plaster[(_e88 / 4u)][(_e85 % 4u)];
    let _e95 = second;
    let _e98 = second;
    let _e104 = pluvia_wet.plaster[(_e98 / 4u)][(_e95 % 4u)];
    let _e105 = bearing;
    return (((_e74 * _e75) * smoothstep(-0.4f, -0.1f, _e81.y)) * mix(_e94, _e104, fract(_e105)));
}

fn pluvia_knot_exposure(entry_8: vec4<u32>, knot: u32, decay: vec3<f32>) -> f32 {
    var entry_9: vec4<u32>;
    var knot_1: u32;
    var decay_1: vec3<f32>;
    var before: f32;
    var now: f32;
    var local_12: f32;

    entry_9 = entry_8;
    knot_1 = knot;
    decay_1 = decay;
    let _e50 = entry_9;
    let _e53 = knot_1;
    before = (f32(((_e50.z >> (4u * _e53)) & 15u)) / 15f);
    let _e62 = entry_9;
    let _e64 = knot_1;
    now = f32(((_e62.w >> _e64) & 1u));
    let _e70 = now;
    let _e71 = before;
    let _e72 = now;
    let _e73 = before;
    if (_e72 > _e73) {
        let _e75 = decay_1;
        local_12 = _e75.x;
    } else {
        let _e77 = decay_1;
        let _e79 = decay_1;
        local_12 = (_e77.y * _e79.y);
    }
    let _e83 = local_12;
    return mix(_e70, _e71, _e83);
}

fn pluvia_catch_factors(normal_4: vec3<f32>) -> vec4<f32> {
    var normal_5: vec3<f32>;
    var up: f32;
    var side_1: f32;
    var share: vec4<f32>;
    var bearing_1: f32;
    var first_1: u32;

    normal_5 = normal_4;
    let _e46 = normal_5;
    up = max(_e46.y, 0f);
    let _e51 = normal_5;
    side_1 = length(_e51.xz);
    let _e55 = up;
    let _e58 = up;
    let _e59 = up;
    let _e63 = up;
    let _e65 = up;
    share = vec4<f32>((_e55 * mix(0.3f, 1f, (_e58 * _e59))), _e63, 1f, _e65);
    let _e68 = side_1;
    if (_e68 > 0.05f) {
        {
            let _e71 = normal_5;
            let _e73 = normal_5;
            bearing_1 = (((atan2(_e71.z, _e73.x) / 6.2831855f) + 1f) * 8f);
            let _e84 = bearing_1;
            first_1 = u32(_e84);
            let _e87 = share;
            let _e88 = side_1;
            let _e89 = first_1;
            let _e93 = pluvia_wet.walls[(_e89 % PLUVIA_BEARINGS)];
            let _e94 = first_1;
            let _e100 = pluvia_wet.walls[((_e94 + 1u) % PLUVIA_BEARINGS)];
            let _e101 = bearing_1;
            share = (_e87 + (_e88 * mix(_e93, _e100, vec4(fract(_e101)))));
        }
    }
    let _e107 = share;
    let _e112 = normal_5;
    return (_e107 * smoothstep(-0.4f, -0.1f, _e112.y));
}

fn pluvia_saturate(loads_1: vec4<f32>) -> vec4<f32> {
    var loads_2: vec4<f32>;

    loads_2 = loads_1;
    let _e46 = loads_2;
    let _e48 = loads_2;
    return (_e46 / (vec4(1f) + _e48));
}

fn pluvia_blend(a: PluviaCover, b: PluviaCover, share_1: f32) -> PluviaCover {
    var a_1: PluviaCover;
    var b_1: PluviaCover;
    var share_2: f32;

    a_1 = a;
    b_1 = b;
    share_2 = share_1;
    let _e51 = a_1;
    let _e53 = b_1;
    let _e55 = share_2;
    a_1.wetness = mix(_e51.wetness, _e53.wetness, vec4(_e55));
    let _e59 = a_1;
    let _e61 = b_1;
    let _e63 = share_2;
    a_1.exposure = mix(_e59.exposure, _e61.exposure, _e63);
    let _e66 = a_1;
    let _e68 = b_1;
    let _e70 = share_2;
    a_1.hollow = mix(_e66.hollow, _e68.hollow, _e70);
    let _e73 = a_1;
    let _e75 = b_1;
    let _e77 = share_2;
    a_1.outdoors = mix(_e73.outdoors, _e75.outdoors, _e77);
    let _e80 = a_1;
    let _e82 = b_1;
    let _e84 = share_2;
    a_1.snow = mix(_e80.snow, _e82.snow, _e84);
    let _e87 = a_1;
    let _e89 = b_1;
    let _e91 = share_2;
    a_1.plaster = mix(_e87.plaster, _e89.plaster, _e91);
    let _e93 = a_1;
    return _e93;
}

fn pluvia_dry() -> PluviaCover {
    var cover: PluviaCover;

    cover.wetness = vec4<f32>(0f, 0f, 0f, 0f);
    cover.plaster = 0f;
    cover.snow = 0f;
    cover.outdoors = 0f;
    cover.hollow = 0f;
    cover.exposure = 0f;
    let _e57 = cover;
    return _e57;
}

fn pluvia_add(sum: ptr<function, PluviaCover>, part: PluviaCover, weight: f32) {
    var part_1: PluviaCover;
    var weight_1: f32;

    part_1 = part;
    weight_1 = weight;
    let _e50 = (*sum);
    let _e52 = weight_1;
    let _e53 = part_1;
    (*sum).wetness = (_e50.wetness + (_e52 * _e53.wetness));
    let _e58 = (*sum);
    let _e60 = weight_1;
    let _e61 = part_1;
    (*sum).exposure = (_e58.exposure + (_e60 * _e61.exposure));
    let _e66 = (*sum);
    let _e68 = weight_1;
    let _e69 = part_1;
    (*sum).hollow = (_e66.hollow + (_e68 * _e69.hollow));
    let _e74 = (*sum);
    let _e76 = weight_1;
    let _e77 = part_1;
    (*sum).outdoors = (_e74.outdoors + (_e76 * _e77.outdoors));
    let _e82 = (*sum);
    let _e84 = weight_1;
    let _e85 = part_1;
    (*sum).snow = (_e82.snow + (_e84 * _e85.snow));
    return;
}

fn pluvia_floor_cover(cover_floor_8: PluviaFloor, height_3: f32, spacing_8: f32, share_3: vec4<f32>, open_loads: vec4<f32>) -> PluviaCover {
    var cover_floor_9: PluviaFloor;
    var height_4: f32;
    var spacing_9: f32;
    var share_4: vec4<f32>;
    var open_loads_1: vec4<f32>;
    var cover_1: PluviaCover;
    var entry_10: vec4<u32>;
    var local_13: f32;
    var loads_3: vec4<f32>;
    var above_2: f32;
    var wall_weight: f32;
    var decay_2: vec3<f32>;
    var place: f32;
    var exposure_2: f32;

    cover_floor_9 = cover_floor_8;
    height_4 = height_3;
    spacing_9 = spacing_8;
    share_4 = share_3;
    open_loads_1 = open_loads;
    let _e55 = cover_floor_9;
    entry_10 = _e55.water;
    let _e59 = entry_10;
    let _e60 = pluvia_exposure(_e59);
    cover_1.exposure = _e60;
    let _e62 = entry_10;
    cover_1.hollow = ((f32((_e62.y >> 24u)) / 127f) - 1f);
    let _e73 = entry_10;
    if ((_e73.w & 1792u) == 0u) {
        local_13 = 1f;
    } else {
        local_13 = 0f;
    }
    let _e86 = local_13;
    cover_1.outdoors = _e86;
    let _e88 = cover_floor_9;
    let _e89 = pluvia_snow_share(_e88);
    cover_1.snow = _e89;
    cover_1.plaster = 0f;
    let _e92 = cover_1;
    let _e94 = pluvia_water_share(_e92.exposure);
    let _e95 = open_loads_1;
    loads_3 = (_e94 * _e95);
    let _e98 = entry_10;
    let _e100 = entry_10;
    if ((_e98.x | (_e100.y << 16u)) != 0u) {
        let _e108 = loads_3;
        let _e109 = entry_10;
        let _e110 = pluvia_remainders(_e109);
        let _e111 = cover_floor_9;
        let _e113 = pluvia_decay(_e111.clock);
        let _e114 = (_e110 * _e113);
        loads_3 = max((_e108 + vec4<f32>(_e114.x, _e114.y, _e114.z, 0f)), vec4(0f));
    }
    let _e124 = height_4;
    let _e125 = cover_floor_9;
    above_2 = (_e124 - _e125.height);
    let _e131 = above_2;
    let _e133 = spacing_9;
    wall_weight = smoothstep(0.1f, 0.35f, (_e131 - (0.3f * _e133)));
    let _e138 = wall_weight;
    if (_e138 > 0f) {
        {
            let _e141 = cover_floor_9;
            let _e143 = pluvia_decay(_e141.clock);
            decay_2 = _e143;
            let _e145 = above_2;
            let _e146 = cover_floor_9;
            let _e148 = pluvia_knot_coordinate(_e145, _e146.headroom);
            place = clamp(((_e148 * 8f) - 0.5f), 0f, 6.999f);
            let _e161 = entry_10;
            let _e162 = place;
            let _e164 = decay_2;
            let _e165 = pluvia_knot_exposure(_e161, u32(_e162), _e164);
            let _e166 = entry_10;
            let _e167 = place;
            let _e171 = decay_2;
            let _e172 = pluvia_knot_exposure(_e166, (u32(_e167) + 1u), _e171);
            let _e173 = place;
            exposure_2 = mix(_e165, _e172, fract(_e173));
            let _e177 = loads_3;
            let _e178 = exposure_2;
            let _e179 = pluvia_water_share(_e178);
            let _e180 = open_loads_1;
            let _e188 = wall_weight;
            loads_3 = mix(_e177, ((_e179 * _e180) * vec4<f32>(1f, 1f, 0f, 1f)), vec4(_e188));
            let _e192 = cover_1;
            let _e194 = exposure_2;
            let _e195 = wall_weight;
            cover_1.exposure = mix(_e192.exposure, _e194, _e195);
            let _e198 = cover_1;
            let _e200 = exposure_2;
            let _e201 = wall_weight;
            cover_1.snow = mix(_e198.snow, _e200, _e201);
        }
    }
    let _e204 = loads_3;
    let _e205 = share_4;
    let _e207 = pluvia_saturate((_e204 * _e205));
    cover_1.wetness = _e207;
    let _e208 = cover_1;
    return _e208;
}

fn pluvia_over_plane(cover_floor_10: PluviaFloor, mapped: vec3<f32>) -> f32 {
    var cover_floor_11: PluviaFloor;
    var mapped_1: vec3<f32>;

    cover_floor_11 = cover_floor_10;
    mapped_1 = mapped;
    let _e48 = cover_floor_11;
    let _e54 = pluvia_unpack_normal((_e48.water.w >> 12u));
    let _e55 = mapped_1;
    let _e57 = cover_floor_11;
    return dot(_e54, (_e55 - vec3<f32>(0f, _e57.height, 0f)));
}

fn pluvia_find_floor(cover_floor_12: PluviaFloor, faces_up: bool, mapped_2: vec3<f32>, height_5: f32, tolerance: f32) -> PluviaFloor {
    var cover_floor_13: PluviaFloor;
    var faces_up_1: bool;
    var mapped_3: vec3<f32>;
    var height_6: f32;
    var tolerance_1: f32;
    var gap: f32;
    var over_plane: f32;
    var local_14: bool;
    var lower_1: PluviaFloor;

    cover_floor_13 = cover_floor_12;
    faces_up_1 = faces_up;
    mapped_3 = mapped_2;
    height_6 = height_5;
    tolerance_1 = tolerance;
    loop {
        let _e54 = cover_floor_13;
        if !((_e54.next != 0u)) {
            break;
        }
        {
            let _e59 = cover_floor_13;
            let _e61 = height_6;
            gap = (_e59.height - _e61);
            let _e64 = cover_floor_13;
            let _e65 = mapped_3;
            let _e66 = pluvia_over_plane(_e64, _e65);
            over_plane = _e66;
            let _e68 = cover_floor_13;
            let _e69 = pluvia_is_enclosed(_e68);
            if _e69 {
                let _e70 = over_plane;
                local_14 = (_e70 > -0.01f);
            } else {
                let _e74 = faces_up_1;
                let _e76 = over_plane;
                local_14 = (!(_e74) && (_e76 > 0.004f));
            }
            let _e81 = local_14;
            if _e81 {
                break;
            }
            let _e82 = faces_up_1;
            let _e83 = gap;
            if (_e82 && (_e83 < 0.001f)) {
                break;
            }
            let _e87 = cover_floor_13;
            let _e88 = pluvia_next_floor(_e87);
            lower_1 = _e88;
            let _e90 = faces_up_1;
            let _e91 = gap;
            let _e92 = tolerance_1;
            let _e93 = lower_1;
            let _e95 = height_6;
            if (_e90 && (_e91 < min(_e92, abs((_e93.height - _e95))))) {
                break;
            }
            let _e101 = lower_1;
            cover_floor_13 = _e101;
        }
    }
    let _e102 = cover_floor_13;
    return _e102;
}

fn pluvia_is_beneath(last: PluviaFloor, faces_up_2: bool, mapped_4: vec3<f32>, height_7: f32, tolerance_2: f32) -> bool {
    var last_1: PluviaFloor;
    var faces_up_3: bool;
    var mapped_5: vec3<f32>;
    var height_8: f32;
    var tolerance_3: f32;
    var local_15: f32;

    last_1 = last;
    faces_up_3 = faces_up_2;
    mapped_5 = mapped_4;
    height_8 = height_7;
    tolerance_3 = tolerance_2;
    let _e54 = faces_up_3;
    let _e55 = last_1;
    if (_e54 || ((_e55.water.w & PLUVIA_FLOOR_COVERS_ALL) == 0u)) {
        let _e62 = last_1;
        let _e64 = height_8;
        let _e65 = tolerance_3;
        return (_e62.height > (_e64 + _e65));
    }
    let _e68 = last_1;
    let _e69 = mapped_5;
    let _e70 = pluvia_over_plane(_e68, _e69);
    let _e71 = last_1;
    let _e72 = pluvia_is_enclosed(_e71);
    if _e72 {
        local_15 = -0.01f;
    } else {
        local_15 = 0.004f;
    }
    let _e77 = local_15;
    return (_e70 <= _e77);
}

fn pluvia_is_in_corner(window_10: PluviaWindow, first_2: vec2<f32>, mapped_6: vec3<f32>, rise: vec2<f32>, tolerance_4: f32) -> bool {
    var window_11: PluviaWindow;
    var first_3: vec2<f32>;
    var mapped_7: vec3<f32>;
    var rise_1: vec2<f32>;
    var tolerance_5: f32;
    var first_wall: u32 = PLUVIA_NO_WALL;
    var is_claimed: bool = false;
    var i: u32 = 0u;
    var column_4: vec2<f32>;
    var place_1: vec2<f32>;
    var offset_6: vec3<f32>;
    var height_9: f32;
    var cover_floor_14: PluviaFloor;
    var likeness: f32;

    window_11 = window_10;
    first_3 = first_2;
    mapped_7 = mapped_6;
    rise_1 = rise;
    tolerance_5 = tolerance_4;
    loop {
        let _e59 = i;
        if !((_e59 < 16u)) {
            break;
        }
        {
            let _e66 = first_3;
            let _e67 = i;
            let _e71 = i;
            column_4 = ((_e66 + vec2<f32>(f32((_e67 & 3u)), f32((_e71 >> 2u)))) - vec2(1f));
            let _e82 = window_11;
            let _e83 = column_4;
            let _e84 = pluvia_column_position(_e82, _e83);
            place_1 = _e84;
            let _e86 = mapped_7;
            let _e87 = place_1;
            let _e90 = place_1;
            offset_6 = (_e86 - vec3<f32>(_e87.x, 0f, _e90.y));
            let _e95 = mapped_7;
            let _e97 = rise_1;
            let _e98 = offset_6;
            height_9 = (_e95.y - dot(_e97, _e98.xz));
            let _e103 = window_11;
            let _e104 = column_4;
            let _e106 = pluvia_column_entry(_e103, vec2<u32>(_e104));
            let _e107 = pluvia_top_floor(_e106);
            let _e109 = offset_6;
            let _e110 = height_9;
            let _e111 = tolerance_5;
            let _e112 = pluvia_find_floor(_e107, true, _e109, _e110, _e111);
            cover_floor_14 = _e112;
            let _e114 = cover_floor_14;
            let _e115 = pluvia_is_enclosed(_e114);
            let _e117 = cover_floor_14;
            let _e122 = cover_floor_14;
            let _e124 = height_9;
            let _e127 = tolerance_5;
            if ((!(_e115) || (_e117.walls.x == PLUVIA_WALLED_IN)) || (abs((_e122.height - _e124)) > _e127)) {
                continue;
            }
            let _e130 = cover_floor_14;
            let _e131 = offset_6;
            let _e133 = cover_floor_14;
            let _e139 = window_11;
            let _e142 = pluvia_is_within_walls(_e130, (_e131 - vec3<f32>(0f, _e133.height, 0f)), (1f / _e139.columns_per_metre));
            if !(_e142) {
                return false;
            }
            let _e145 = first_wall;
            if (_e145 == PLUVIA_NO_WALL) {
                let _e147 = cover_floor_14;
                first_wall = _e147.walls.x;
            }
            let _e150 = first_wall;
            let _e151 = pluvia_unpack_normal(_e150);
            let _e153 = cover_floor_14;
            let _e156 = pluvia_unpack_normal(_e153.walls.x);
            likeness = dot(normalize(_e151), normalize(_e156));
            let _e160 = is_claimed;
            let _e161 = cover_floor_14;
            let _e166 = cover_floor_14;
            let _e170 = likeness;
            is_claimed = ((_e160 || (_e161.walls.y != PLUVIA_NO_WALL)) || ((_e166.walls.x != PLUVIA_NO_WALL) && (_e170 < 0.9f)));
        }
        continuing {
            let _e63 = i;
            i = (_e63 + 1u);
        }
    }
    let _e175 = is_claimed;
    return _e175;
}

fn pluvia_is_in_room(window_12: PluviaWindow, air: vec3<f32>) -> bool {
    var window_13: PluviaWindow;
    var air_1: vec3<f32>;
    var at_3: vec2<f32>;
    var vote: f32 = 0f;
    var i_1: u32 = 0u;
    var column_5: vec2<f32>;
    var place_2: vec2<f32>;
    var nearness: vec2<f32>;
    var under_1: PluviaFloor;
    var offset_7: vec3<f32>;
    var is_room: bool;
    var local_16: bool;

    window_13 = window_12;
    air_1 = air;
    let _e48 = window_13;
    let _e49 = air_1;
    let _e50 = pluvia_column_at(_e48, _e49);
    at_3 = _e50;
    loop {
        let _e56 = i_1;
        if !((_e56 < 4u)) {
            break;
        }
        {
            let _e63 = at_3;
            let _e65 = i_1;
            let _e69 = i_1;
            let _e77 = window_13;
            column_5 = clamp((floor(_e63) + vec2<f32>(f32((_e65 & 1u)), f32((_e69 >> 1u)))), vec2(0f), vec2((f32(_e77.side) - 1f)));
            let _e86 = window_13;
            let _e87 = column_5;
            let _e88 = pluvia_column_position(_e86, _e87);
            place_2 = _e88;
            let _e91 = column_5;
            let _e92 = at_3;
            nearness = max((vec2(1f) - abs((_e91 - _e92))), vec2(0f));
            let _e101 = window_13;
            let _e102 = column_5;
            let _e104 = pluvia_column_entry(_e101, vec2<u32>(_e102));
            let _e105 = air_1;
            let _e107 = pluvia_floor_under(_e104, _e105.y);
            under_1 = _e107;
            let _e109 = air_1;
            let _e110 = place_2;
            let _e112 = under_1;
            let _e114 = place_2;
            offset_7 = (_e109 - vec3<f32>(_e110.x, _e112.height, _e114.y));
            let _e119 = under_1;
            let _e120 = pluvia_is_enclosed(_e119);
            let _e121 = under_1;
            let _e125 = under_1;
            let _e126 = offset_7;
            let _e128 = window_13;
            let _e131 = pluvia_is_within_walls(_e125, _e126, (1f / _e128.columns_per_metre));
            is_room = ((_e120 && (_e121.headroom > PLUVIA_LOWEST_ROOM)) && _e131);
            let _e134 = offset_7;
            if (_e134.y < 0f) {
                let _e138 = under_1;
                local_16 = ((_e138.water.w & PLUVIA_FLOOR_COVERS_ALL) != 0u);
            } else {
                let _e144 = is_room;
                local_16 = _e144;
            }
            let _e146 = local_16;
            if _e146 {
                let _e147 = vote;
                let _e148 = nearness;
                let _e150 = nearness;
                vote = (_e147 + (_e148.x * _e150.y));
            } else {
                let _e154 = under_1;
                let _e155 = pluvia_is_enclosed(_e154);
                if !(_e155) {
                    let _e157 = vote;
                    let _e158 = nearness;
                    let _e160 = nearness;
                    vote = (_e157 - (_e158.x * _e160.y));
                }
            }
        }
        continuing {
            let _e60 = i_1;
            i_1 = (_e60 + 1u);
        }
    }
    let _e164 = vote;
    return (_e164 > 0f);
}

fn pluvia_eye_before(position_22: vec3<f32>, normal_6: vec3<f32>) -> vec3<f32> {
    var position_23: vec3<f32>;
    var normal_7: vec3<f32>;

    position_23 = position_22;
    normal_7 = normal_6;
    let _e50 = pluvia_eye_offset;
    let _e53 = normal_7;
    let _e57 = pluvia_eye_offset;
    let _e59 = position_23;
    let _e61 = normal_7;
    return ((pluvia_wet.eye + _e50) - ((2f * _e53) * min(dot(((pluvia_wet.eye + _e57) - _e59), _e61), 0f)));
}

fn pluvia_is_under_cover(window_14: PluviaWindow, position_24: vec3<f32>) -> bool {
    var window_15: PluviaWindow;
    var position_25: vec3<f32>;
    var column_6: vec2<f32>;

    window_15 = window_14;
    position_25 = position_24;
    let _e48 = window_15;
    let _e49 = position_25;
    let _e50 = pluvia_column_at(_e48, _e49);
    let _e55 = window_15;
    column_6 = clamp((_e50 + vec2(0.5f)), vec2(0f), vec2((f32(_e55.side) - 1f)));
    let _e64 = window_15;
    let _e65 = column_6;
    let _e67 = pluvia_column_entry(_e64, vec2<u32>(_e65));
    let _e68 = pluvia_top_floor(_e67);
    let _e70 = position_25;
    return (_e68.height > (_e70.y + pluvia_wet.lift));
}

fn pluvia_window_cover(window_16: PluviaWindow, position_26: vec3<f32>, normal_8: vec3<f32>, share_5: vec4<f32>, open_loads_2: vec4<f32>) -> PluviaCover {
    var window_17: PluviaWindow;
    var position_27: vec3<f32>;
    var normal_9: vec3<f32>;
    var share_6: vec4<f32>;
    var open_loads_3: vec4<f32>;
    var spacing_10: f32;
    var steep: f32;
    var at_4: vec2<f32>;
    var first_4: vec2<f32>;
    var rise_2: vec2<f32>;
    var faces_up_4: bool;
    var tolerance_6: f32;
    var local_17: f32;
    var mapped_8: vec3<f32>;
    var sum_1: PluviaCover;
    var total: f32 = 0.00000000000000000001f;
    var is_enclosed: bool = false;
    var is_cut_off: bool = false;
    var is_covered: bool = false;
    var is_on_open_floor: bool = false;
    var k: u32 = 0u;
    var column_7: vec2<f32>;
    var place_3: vec2<f32>;
    var nearness_1: vec2<f32>;
    var offset_8: vec3<f32>;
    var height_10: f32;
    var weight_2: f32;
    var top_1: PluviaFloor;
    var cover_floor_15: PluviaFloor;
    var is_over_walls: bool;
    var is_level_with: bool;
    var is_sealed: bool;
    var local_18: f32;
    var clearance: f32;
    var local_19: f32;
    var is_room_1: bool;
    var local_20: f32;
    var cover_2: PluviaCover;
    var to_eye: vec3<f32>;

    window_17 = window_16;
    position_27 = position_26;
    normal_9 = normal_8;
    share_6 = share_5;
    open_loads_3 = open_loads_2;
    let _e55 = window_17;
    spacing_10 = (1f / _e55.columns_per_metre);
    let _e62 = normal_9;
    steep = (1f - smoothstep(0.25f, 0.5f, abs(_e62.y)));
    let _e68 = window_17;
    let _e69 = position_27;
    let _e70 = pluvia_column_at(_e68, _e69);
    let _e71 = steep;
    let _e73 = normal_9;
    at_4 = (_e70 + ((PLUVIA_WALL_STAND_OFF * _e71) * _e73.xz));
    let _e78 = at_4;
    first_4 = floor(_e78);
    let _e81 = normal_9;
    let _e84 = normal_9;
    let _e91 = steep;
    rise_2 = ((-(_e81.xz) / vec2(max(_e84.y, 0.4f))) * (1f - _e91));
    let _e95 = normal_9;
    faces_up_4 = (_e95.y > 0.375f);
    let _e102 = spacing_10;
    tolerance_6 = (0.03f + (0.35f * _e102));
    let _e106 = position_27;
    let _e113 = faces_up_4;
    if _e113 {
        local_17 = 0f;
    } else {
        let _e117 = spacing_10;
        local_17 = (0.008f + (0.03f * _e117));
    }
    let _e121 = local_17;
    let _e122 = normal_9;
    mapped_8 = ((_e106 + vec3<f32>(0f, pluvia_wet.lift, 0f)) + (_e121 * _e122));
    let _e126 = pluvia_dry();
    sum_1 = _e126;
    loop {
        let _e140 = k;
        if !((_e140 < 4u)) {
            break;
        }
        {
            let _e147 = first_4;
            let _e148 = k;
            let _e152 = k;
            column_7 = (_e147 + vec2<f32>(f32((_e148 & 1u)), f32((_e152 >> 1u))));
            let _e160 = window_17;
            let _e161 = column_7;
            let _e162 = pluvia_column_position(_e160, _e161);
            place_3 = _e162;
            let _e165 = column_7;
            let _e166 = at_4;
            nearness_1 = (vec2(1.001f) - abs((_e165 - _e166)));
            let _e172 = mapped_8;
            let _e173 = place_3;
            let _e176 = place_3;
            offset_8 = (_e172 - vec3<f32>(_e173.x, 0f, _e176.y));
            let _e181 = mapped_8;
            let _e183 = rise_2;
            let _e184 = offset_8;
            height_10 = (_e181.y - dot(_e183, _e184.xz));
            let _e189 = nearness_1;
            let _e191 = nearness_1;
            weight_2 = (_e189.x * _e191.y);
            let _e195 = window_17;
            let _e196 = column_7;
            let _e198 = pluvia_column_entry(_e195, vec2<u32>(_e196));
            let _e199 = pluvia_top_floor(_e198);
            top_1 = _e199;
            let _e201 = is_covered;
            let _e202 = top_1;
            let _e204 = mapped_8;
            is_covered = (_e201 || (_e202.height > _e204.y));
            let _e208 = top_1;
            let _e209 = faces_up_4;
            let _e210 = offset_8;
            let _e211 = height_10;
            let _e212 = tolerance_6;
            let _e213 = pluvia_find_floor(_e208, _e209, _e210, _e211, _e212);
            cover_floor_15 = _e213;
            let _e215 = cover_floor_15;
            let _e219 = cover_floor_15;
            let _e220 = faces_up_4;
            let _e221 = offset_8;
            let _e222 = height_10;
            let _e223 = tolerance_6;
            let _e224 = pluvia_is_beneath(_e219, _e220, _e221, _e222, _e223);
            if ((_e215.next == 0u) && _e224) {
                continue;
            }
            let _e227 = offset_8;
            let _e229 = cover_floor_15;
            offset_8.y = (_e227.y - _e229.height);
            let _e232 = cover_floor_15;
            let _e235 = faces_up_4;
            let _e237 = offset_8;
            is_over_walls = ((_e232.headroom == PLUVIA_OPEN_SKY) && (!(_e235) || (_e237.y > 0.3f)));
            let _e244 = faces_up_4;
            let _e245 = cover_floor_15;
            let _e247 = height_10;
            let _e250 = tolerance_6;
            is_level_with = (_e244 && (abs((_e245.height - _e247)) < _e250));
            let _e254 = cover_floor_15;
            let _e255 = pluvia_is_enclosed(_e254);
            is_sealed = _e255;
            let _e257 = is_covered;
            let _e258 = is_sealed;
            is_covered = (_e257 || _e258);
            let _e260 = is_over_walls;
            if _e260 {
                local_18 = 1000000000f;
            } else {
                let _e262 = cover_floor_15;
                let _e263 = offset_8;
                let _e264 = spacing_10;
                let _e265 = pluvia_clearance(_e262, _e263, _e264);
                local_18 = _e265;
            }
            let _e267 = local_18;
            clearance = _e267;
            let _e269 = clearance;
            if (_e269 <= -1f) {
                {
                    let _e273 = is_cut_off;
                    let _e274 = is_level_with;
                    let _e275 = is_sealed;
                    is_cut_off = (_e273 || (_e274 && !(_e275)));
                    let _e279 = weight_2;
                    let _e280 = is_sealed;
                    if _e280 {
                        local_19 = 0.0000000001f;
                    } else {
                        local_19 = 0.00001f;
                    }
                    let _e284 = local_19;
                    weight_2 = (_e279 * _e284);
                }
            } else {
                let _e286 = is_sealed;
                if _e286 {
                    {
                        let _e287 = faces_up_4;
                        let _e289 = is_level_with;
                        let _e290 = cover_floor_15;
                        is_room_1 = (!(_e287) || (_e289 && (_e290.headroom > PLUVIA_LOWEST_ROOM)));
                        let _e296 = is_enclosed;
                        let _e297 = is_room_1;
                        is_enclosed = (_e296 || _e297);
                        let _e299 = weight_2;
                        let _e300 = is_room_1;
                        if _e300 {
                            local_20 = 1000000000000000f;
                        } else {
                            local_20 = 100000f;
                        }
                        let _e304 = local_20;
                        weight_2 = (_e299 * _e304);
                    }
                } else {
                    let _e306 = is_level_with;
                    if _e306 {
                        {
                            let _e307 = is_on_open_floor;
                            let _e308 = clearance;
                            let _e311 = cover_floor_15;
                            let _e317 = pluvia_unpack_normal((_e311.water.w >> 12u));
                            let _e319 = normal_9;
                            is_on_open_floor = (_e307 || ((_e308 > 1f) && (dot(normalize(_e317), _e319) > 0.9f)));
                            let _e325 = weight_2;
                            weight_2 = (_e325 * 10000000000f);
                        }
                    }
                }
            }
            let _e329 = cover_floor_15;
            let _e330 = height_10;
            let _e331 = spacing_10;
            let _e332 = share_6;
            let _e333 = open_loads_3;
            let _e334 = pluvia_floor_cover(_e329, _e330, _e331, _e332, _e333);
            let _e335 = weight_2;
            pluvia_add((&sum_1), _e334, _e335);
            let _e337 = total;
            let _e338 = weight_2;
            total = (_e337 + _e338);
        }
        continuing {
            let _e144 = k;
            k = (_e144 + 1u);
        }
    }
    let _e340 = pluvia_dry();
    cover_2 = _e340;
    let _e342 = is_enclosed;
    let _e344 = is_on_open_floor;
    let _e347 = is_covered;
    let _e348 = faces_up_4;
    let _e350 = window_17;
    let _e353 = pluvia_eye_offset;
    let _e355 = pluvia_is_under_cover(_e350, (pluvia_wet.eye + _e353));
    if ((!(_e342) && !(_e344)) && ((_e347 || _e348) || _e355)) {
        {
            let _e358 = position_27;
            let _e359 = normal_9;
            let _e360 = pluvia_eye_before(_e358, _e359);
            let _e361 = position_27;
            to_eye = (_e360 - _e361);
            let _e364 = window_17;
            let _e365 = mapped_8;
            let _e366 = spacing_10;
            let _e367 = normal_9;
            let _e370 = spacing_10;
            let _e372 = to_eye;
            let _e377 = to_eye;
            let _e380 = pluvia_is_in_room(_e364, ((_e365 + (_e366 * _e367)) + (min(((PLUVIA_SIGHT_STAND_OFF * _e370) / length(_e372)), 1f) * _e377)));
            if _e380 {
                let _e381 = cover_2;
                return _e381;
            }
        }
    }
    let _e382 = is_cut_off;
    let _e384 = is_enclosed;
    let _e386 = window_17;
    let _e387 = first_4;
    let _e388 = mapped_8;
    let _e389 = rise_2;
    let _e390 = tolerance_6;
    let _e391 = pluvia_is_in_corner(_e386, _e387, _e388, _e389, _e390);
    if ((!(_e382) || _e384) || !(_e391)) {
        let _e395 = sum_1;
        let _e397 = total;
        pluvia_add((&cover_2), _e395, (1f / _e397));
    }
    let _e400 = cover_2;
    return _e400;
}

fn pluvia_mapped_cover(position_28: vec3<f32>, normal_10: vec3<f32>) -> PluviaCover {
    var position_29: vec3<f32>;
    var normal_11: vec3<f32>;
    var share_7: vec4<f32>;
    var open_loads_4: vec4<f32>;
    var cover_3: PluviaCover;
    var left: f32 = 1f;
    var number_1: u32 = 0u;
    var window_18: PluviaWindow;
    var weight_3: f32;
    var open_snow: f32;

    position_29 = position_28;
    normal_11 = normal_10;
    let _e48 = normal_11;
    let _e49 = pluvia_catch_factors(_e48);
    share_7 = _e49;
    let _e51 = position_29;
    let _e52 = pluvia_open_loads(_e51);
    open_loads_4 = _e52;
    let _e54 = pluvia_dry();
    cover_3 = _e54;
    loop {
        let _e60 = number_1;
        let _e62 = left;
        if !(((_e60 < PLUVIA_WINDOWS) && (_e62 > 0f))) {
            break;
        }
        {
            let _e70 = number_1;
            window_18 = pluvia_wet.windows[_e70];
            let _e75 = left;
            let _e76 = window_18;
            let _e77 = position_29;
            let _e78 = pluvia_window_weight(_e76, _e77);
            weight_3 = (_e75 * _e78);
            let _e81 = weight_3;
            if (_e81 > 0f) {
                let _e85 = window_18;
                let _e86 = position_29;
                let _e87 = normal_11;
                let _e88 = share_7;
                let _e89 = open_loads_4;
                let _e90 = pluvia_window_cover(_e85, _e86, _e87, _e88, _e89);
                let _e91 = weight_3;
                pluvia_add((&cover_3), _e90, _e91);
            }
            let _e93 = left;
            let _e94 = weight_3;
            left = (_e93 - _e94);
        }
        continuing {
            let _e67 = number_1;
            number_1 = (_e67 + 1u);
        }
    }
    let _e96 = left;
    left = (_e96 * pluvia_wet.unmapped_exposure);
    let _e101 = cover_3;
    let _e103 = left;
    let _e104 = open_loads_4;
    let _e105 = share_7;
    let _e107 = pluvia_saturate((_e104 * _e105));
    cover_3.wetness = (_e101.wetness + (_e103 * _e107));
    let _e111 = cover_3;
    let _e113 = left;
    cover_3.exposure = (_e111.exposure + _e113);
    let _e116 = cover_3;
    let _e118 = left;
    cover_3.snow = (_e116.snow + _e118);
    if (pluvia_wet.is_wintry == 0u) {
        {
            cover_3.snow = 0f;
        }
    } else {
        {
            let _e126 = position_29;
            let _e127 = pluvia_open_snow(_e126);
            open_snow = _e127.x;
            let _e131 = cover_3;
            let _e133 = normal_11;
            let _e134 = pluvia_plaster(_e133);
            let _e135 = open_snow;
            cover_3.plaster = (_e131.exposure * min(_e134, _e135));
            let _e139 = cover_3;
            let _e141 = open_snow;
            let _e143 = normal_11;
            let _e144 = pluvia_snow_kept(_e143);
            let _e146 = cover_3;
            cover_3.snow = (((_e139.snow * _e141) * _e144) + _e146.plaster);
        }
    }
    let _e149 = cover_3;
    return _e149;
}

fn pluvia_body_entry(body: u32, face: u32, texel: vec2<u32>) -> u32 {
    var body_1: u32;
    var face_1: u32;
    var texel_1: vec2<u32>;

    body_1 = body;
    face_1 = face;
    texel_1 = texel;
    let _e56 = body_1;
    let _e59 = face_1;
    let _e61 = texel_1;
    let _e66 = texel_1;
    return (((16384u + (_e56 * PLUVIA_BODY_ENTRIES)) + (((_e59 * PLUVIA_BODY_SIDE) + _e61.y) * PLUVIA_BODY_SIDE)) + _e66.x);
}

fn pluvia_body_snow(packed: f32) -> f32 {
    var packed_1: f32;
    var local_21: f32;

    packed_1 = packed;
    let _e49 = packed_1;
    if (_e49 > 0.5f) {
        let _e52 = packed_1;
        local_21 = (_e52 - 1f);
    } else {
        let _e55 = packed_1;
        local_21 = -(_e55);
    }
    let _e58 = local_21;
    return _e58;
}

fn pluvia_body_face(body_2: u32, axis_6: u32, inside: vec3<f32>, facing: vec3<f32>, scales: vec3<f32>, slack: f32, snow_1: ptr<function, f32>) -> vec4<f32> {
    var body_3: u32;
    var axis_7: u32;
    var inside_1: vec3<f32>;
    var facing_1: vec3<f32>;
    var scales_1: vec3<f32>;
    var slack_1: f32;
    var local_22: vec3<f32>;
    var local_23: vec3<f32>;
    var local_24: vec3<f32>;
    var local_25: vec3<f32>;
    var local_26: f32;
    var local_27: f32;
    var tolerance_7: f32;
    var side_2: f32 = 8f;
    var total_1: f32 = 0f;
    var at_5: vec2<f32>;
    var first_5: vec2<f32>;
    var within_1: vec2<f32>;
    var sum_2: vec3<f32> = vec3<f32>(0f, 0f, 0f);
    var i_2: u32 = 0u;
    var corner: vec2<f32>;
    var nearness_2: vec2<f32>;
    var local_28: u32;
    var seen: vec4<f32>;
    var depth: f32;
    var local_29: f32;
    var weight_4: f32;

    body_3 = body_2;
    axis_7 = axis_6;
    inside_1 = inside;
    facing_1 = facing;
    scales_1 = scales;
    slack_1 = slack;
    (*snow_1) = 0f;
    let _e61 = axis_7;
    if (_e61 == 0u) {
        let _e64 = inside_1;
        local_23 = _e64;
    } else {
        let _e65 = axis_7;
        if (_e65 == 1u) {
            let _e68 = inside_1;
            local_22 = _e68.yzx;
        } else {
            let _e70 = inside_1;
            local_22 = _e70.zxy;
        }
        let _e73 = local_22;
        local_23 = _e73;
    }
    let _e75 = local_23;
    inside_1 = _e75;
    let _e76 = axis_7;
    if (_e76 == 0u) {
        let _e79 = facing_1;
        let _e80 = scales_1;
        let _e83 = scales_1;
        local_25 = ((_e79 * _e80.x) / _e83);
    } else {
        let _e85 = axis_7;
        if (_e85 == 1u) {
            let _e88 = facing_1;
            let _e89 = scales_1;
            let _e92 = scales_1;
            local_24 = ((_e88 * _e89.y) / _e92).yzx;
        } else {
            let _e95 = facing_1;
            let _e96 = scales_1;
            let _e99 = scales_1;
            local_24 = ((_e95 * _e96.z) / _e99).zxy;
        }
        let _e103 = local_24;
        local_25 = _e103;
    }
    let _e105 = local_25;
    facing_1 = _e105;
    let _e108 = axis_7;
    if (_e108 == 0u) {
        let _e111 = scales_1;
        local_27 = _e111.x;
    } else {
        let _e113 = axis_7;
        if (_e113 == 1u) {
            let _e116 = scales_1;
            local_26 = _e116.y;
        } else {
            let _e118 = scales_1;
            local_26 = _e118.z;
        }
        let _e121 = local_26;
        local_27 = _e121;
    }
    let _e123 = local_27;
    tolerance_7 = (0.06f + (0.02f * _e123));
    let _e132 = tolerance_7;
    let _e133 = slack_1;
    let _e134 = facing_1;
    let _e138 = side_2;
    let _e139 = facing_1;
    tolerance_7 = (_e132 + ((_e133 * length(_e134.yz)) / (_e138 * abs(_e139.x))));
    let _e145 = inside_1;
    let _e147 = side_2;
    at_5 = ((_e145.yz * _e147) - vec2(0.5f));
    let _e153 = at_5;
    let _e156 = side_2;
    first_5 = clamp(floor(_e153), vec2(0f), vec2((_e156 - 2f)));
    let _e163 = at_5;
    let _e164 = first_5;
    within_1 = clamp((_e163 - _e164), vec2(0.02f), vec2(0.98f));
    loop {
        let _e179 = i_2;
        if !((_e179 < 4u)) {
            break;
        }
        {
            let _e186 = i_2;
            let _e190 = i_2;
            corner = vec2<f32>(f32((_e186 & 1u)), f32((_e190 >> 1u)));
            let _e198 = corner;
            let _e199 = within_1;
            nearness_2 = (vec2(1f) - abs((_e198 - _e199)));
            let _e205 = body_3;
            let _e207 = axis_7;
            let _e209 = facing_1;
            if (_e209.x > 0f) {
                local_28 = 1u;
            } else {
                local_28 = 0u;
            }
            let _e216 = local_28;
            let _e218 = first_5;
            let _e219 = corner;
            let _e222 = pluvia_body_entry(_e205, ((2u * _e207) + _e216), vec2<u32>((_e218 + _e219)));
            let _e224 = pluvia_state[_e222];
            seen = bitcast<vec4<f32>>(_e224);
            let _e227 = inside_1;
            let _e229 = facing_1;
            let _e231 = first_5;
            let _e232 = corner;
            let _e234 = at_5;
            let _e237 = side_2;
            let _e238 = facing_1;
            depth = (_e227.x - (dot(_e229.yz, ((_e231 + _e232) - _e234)) / (_e237 * _e238.x)));
            let _e244 = seen;
            let _e246 = depth;
            let _e249 = tolerance_7;
            if (abs((_e244.x - _e246)) < _e249) {
                let _e251 = nearness_2;
                let _e253 = nearness_2;
                local_29 = (_e251.x * _e253.y);
            } else {
                local_29 = 0f;
            }
            let _e258 = local_29;
            weight_4 = _e258;
            let _e260 = sum_2;
            let _e261 = weight_4;
            let _e262 = seen;
            let _e264 = pluvia_saturate(_e262.yzyz);
            let _e265 = _e264.xy;
            let _e267 = seen;
            sum_2 = (_e260 + (_e261 * vec3<f32>(_e265.x, _e265.y, step(0.5f, _e267.w))));
            let _e275 = (*snow_1);
            let _e276 = weight_4;
            let _e277 = seen;
            let _e279 = pluvia_body_snow(_e277.w);
            (*snow_1) = (_e275 + (_e276 * _e279));
            let _e282 = total_1;
            let _e283 = weight_4;
            total_1 = (_e282 + _e283);
        }
        continuing {
            let _e183 = i_2;
            i_2 = (_e183 + 1u);
        }
    }
    let _e285 = sum_2;
    let _e286 = total_1;
    return vec4<f32>(_e285.x, _e285.y, _e285.z, _e286);
}

fn pluvia_body_cover(cover_4: PluviaCover, body_4: u32, position_30: vec3<f32>, normal_12: vec3<f32>) -> PluviaCover {
    var cover_5: PluviaCover;
    var body_5: u32;
    var position_31: vec3<f32>;
    var normal_13: vec3<f32>;
    var x_1: vec4<f32>;
    var y_1: vec4<f32>;
    var z_1: vec4<f32>;
    var inside_2: vec3<f32>;
    var out_by: vec3<f32>;
    var scales_2: vec3<f32>;
    var facing_2: vec3<f32>;
    var axis_8: u32;
    var upright: u32;
    var snow_2: f32;
    var top_snow: f32;
    var sum_3: vec4<f32>;
    var top_2: vec4<f32>;
    var total_2: f32;
    var carried: PluviaCover;

    cover_5 = cover_4;
    body_5 = body_4;
    position_31 = position_30;
    normal_13 = normal_12;
    let _e56 = body_5;
    x_1 = pluvia_wet.bodies[_e56].box_from_scene[0];
    let _e64 = body_5;
    y_1 = pluvia_wet.bodies[_e64].box_from_scene[1];
    let _e72 = body_5;
    z_1 = pluvia_wet.bodies[_e72].box_from_scene[2];
    let _e79 = x_1;
    let _e81 = position_31;
    let _e83 = x_1;
    let _e86 = y_1;
    let _e88 = position_31;
    let _e90 = y_1;
    let _e93 = z_1;
    let _e95 = position_31;
    let _e97 = z_1;
    inside_2 = vec3<f32>((dot(_e79.xyz, _e81) + _e83.w), (dot(_e86.xyz, _e88) + _e90.w), (dot(_e93.xyz, _e95) + _e97.w));
    let _e102 = inside_2;
    out_by = abs((_e102 - vec3(0.5f)));
    let _e108 = out_by;
    let _e110 = out_by;
    let _e112 = out_by;
    if (max(_e108.x, max(_e110.y, _e112.z)) > 0.5f) {
        let _e118 = cover_5;
        return _e118;
    }
    let _e119 = x_1;
    let _e122 = y_1;
    let _e125 = z_1;
    scales_2 = vec3<f32>(length(_e119.xyz), length(_e122.xyz), length(_e125.xyz));
    let _e130 = x_1;
    let _e132 = normal_13;
    let _e134 = y_1;
    let _e136 = normal_13;
    let _e138 = z_1;
    let _e140 = normal_13;
    let _e143 = scales_2;
    facing_2 = (vec3<f32>(dot(_e130.xyz, _e132), dot(_e134.xyz, _e136), dot(_e138.xyz, _e140)) / _e143);
    let _e146 = facing_2;
    let _e147 = pluvia_upright_axis(_e146);
    axis_8 = _e147;
    let _e149 = x_1;
    let _e151 = y_1;
    let _e153 = z_1;
    let _e156 = scales_2;
    let _e158 = pluvia_upright_axis((vec3<f32>(_e149.y, _e151.y, _e153.y) / _e156));
    upright = _e158;
    let _e162 = body_5;
    let _e163 = axis_8;
    let _e164 = inside_2;
    let _e165 = facing_2;
    let _e166 = scales_2;
    let _e170 = pluvia_body_face(_e162, _e163, _e164, _e165, _e166, 0f, (&snow_2));
    sum_3 = _e170;
    let _e172 = axis_8;
    let _e173 = upright;
    let _e175 = normal_13;
    if ((_e172 != _e173) && (_e175.y > 0.1f)) {
        {
            let _e180 = body_5;
            let _e181 = upright;
            let _e182 = inside_2;
            let _e183 = facing_2;
            let _e184 = scales_2;
            let _e188 = pluvia_body_face(_e180, _e181, _e182, _e183, _e184, 0.5f, (&top_snow));
            top_2 = _e188;
            let _e190 = top_2;
            let _e194 = top_2;
            let _e196 = sum_3;
            let _e199 = sum_3;
            let _e201 = top_2;
            if ((_e190.w > 0f) && ((_e194.y * _e196.w) >= (_e199.y * _e201.w))) {
                {
                    let _e206 = top_2;
                    sum_3 = _e206;
                    let _e207 = top_snow;
                    snow_2 = _e207;
                }
            }
        }
    }
    let _e208 = sum_3;
    total_2 = _e208.w;
    let _e211 = total_2;
    if (_e211 == 0f) {
        let _e214 = cover_5;
        return _e214;
    }
    let _e217 = sum_3;
    let _e219 = total_2;
    let _e221 = (_e217.xy / vec2(_e219));
    let _e223 = cover_5;
    carried.wetness = vec4<f32>(_e221.x, _e221.y, 0f, _e223.wetness.w);
    let _e230 = sum_3;
    let _e232 = total_2;
    carried.exposure = (_e230.z / _e232);
    carried.hollow = -1f;
    carried.plaster = 0f;
    carried.outdoors = 0f;
    let _e241 = snow_2;
    let _e242 = total_2;
    carried.snow = (_e241 / _e242);
    let _e244 = cover_5;
    let _e245 = carried;
    let _e247 = total_2;
    let _e251 = pluvia_blend(_e244, _e245, min((20f * _e247), 1f));
    return _e251;
}

fn pluvia_hull_distances(size_2: vec4<u32>, scales_3: vec3<f32>, axis_9: u32, at_6: vec3<f32>) -> vec2<f32> {
    var size_3: vec4<u32>;
    var scales_4: vec3<f32>;
    var axis_10: u32;
    var at_7: vec3<f32>;
    var texel_2: u32;
    var span: vec2<f32>;
    var depth_1: f32;

    size_3 = size_2;
    scales_4 = scales_3;
    axis_10 = axis_9;
    at_7 = at_6;
    let _e55 = size_3;
    let _e56 = axis_10;
    let _e57 = at_7;
    let _e58 = pluvia_hull_texel(_e55, _e56, _e57);
    texel_2 = _e58;
    let _e60 = texel_2;
    let _e67 = size_3;
    let _e70 = texel_2;
    let _e76 = pluvia_state[((pluvia_wet.hulls + _e67.w) + (_e70 / 2u))][((_e60 % 2u) * 2u)];
    let _e77 = size_3;
    let _e80 = axis_10;
    let _e81 = pluvia_component(vec3<f32>(_e77.xyz), _e80);
    let _e82 = pluvia_hull_span(_e76, _e81);
    span = _e82;
    let _e84 = at_7;
    let _e85 = axis_10;
    let _e86 = pluvia_component(_e84, _e85);
    depth_1 = _e86;
    let _e88 = depth_1;
    let _e89 = span;
    let _e92 = span;
    let _e94 = depth_1;
    let _e97 = scales_4;
    let _e98 = axis_10;
    let _e99 = pluvia_component(_e97, _e98);
    return (vec2<f32>((_e88 - _e89.x), (_e92.y - _e94)) / vec2(_e99));
}

fn pluvia_hull_depths(size_4: vec4<u32>, scales_5: vec3<f32>, upward_2: vec3<f32>, at_8: vec3<f32>, air_2: vec3<f32>) -> vec3<f32> {
    var size_5: vec4<u32>;
    var scales_6: vec3<f32>;
    var upward_3: vec3<f32>;
    var at_9: vec3<f32>;
    var air_3: vec3<f32>;
    var upright_1: u32;
    var under_2: vec2<f32>;
    var over: vec2<f32>;
    var one_way: vec2<f32>;
    var other_way: vec2<f32>;
    var local_30: f32;

    size_5 = size_4;
    scales_6 = scales_5;
    upward_3 = upward_2;
    at_9 = at_8;
    air_3 = air_2;
    let _e57 = upward_3;
    let _e58 = pluvia_upright_axis(_e57);
    upright_1 = _e58;
    let _e60 = size_5;
    let _e61 = scales_6;
    let _e62 = upright_1;
    let _e63 = at_9;
    let _e64 = pluvia_hull_distances(_e60, _e61, _e62, _e63);
    under_2 = _e64;
    let _e66 = size_5;
    let _e67 = scales_6;
    let _e68 = upright_1;
    let _e69 = air_3;
    let _e70 = pluvia_hull_distances(_e66, _e67, _e68, _e69);
    over = _e70;
    let _e72 = size_5;
    let _e73 = scales_6;
    let _e74 = upright_1;
    let _e79 = air_3;
    let _e80 = pluvia_hull_distances(_e72, _e73, ((_e74 + 1u) % 3u), _e79);
    one_way = _e80;
    let _e82 = size_5;
    let _e83 = scales_6;
    let _e84 = upright_1;
    let _e89 = air_3;
    let _e90 = pluvia_hull_distances(_e82, _e83, ((_e84 + 2u) % 3u), _e89);
    other_way = _e90;
    let _e92 = upward_3;
    let _e93 = upright_1;
    let _e94 = pluvia_component(_e92, _e93);
    if (_e94 > 0f) {
        let _e97 = under_2;
        let _e99 = over;
        local_30 = min(_e97.x, _e99.y);
    } else {
        let _e102 = under_2;
        let _e104 = over;
        local_30 = min(_e102.y, _e104.x);
    }
    let _e108 = local_30;
    let _e109 = one_way;
    let _e111 = one_way;
    let _e114 = other_way;
    let _e116 = other_way;
    return vec3<f32>(_e108, min(_e109.x, _e111.y), min(_e114.x, _e116.y));
}

fn pluvia_is_in_hull(hull: u32, position_32: vec3<f32>, normal_14: vec3<f32>) -> bool {
    var hull_1: u32;
    var position_33: vec3<f32>;
    var normal_15: vec3<f32>;
    var x_2: vec4<f32>;
    var y_2: vec4<f32>;
    var z_2: vec4<f32>;
    var size_6: vec4<u32>;
    var at_10: vec3<f32>;
    var inset: vec3<f32>;
    var scales_7: vec3<f32>;
    var upward_4: vec3<f32>;
    var facing_3: vec3<f32>;
    var lean_1: vec3<f32>;
    var slant: f32;
    var to_eye_1: vec3<f32>;
    var stride: u32 = 1u;
    var sight: vec3<f32>;
    var near: vec3<f32>;
    var probe: u32 = 0u;
    var local_31: vec3<f32>;
    var offset_9: vec3<f32>;
    var upright_2: u32;
    var ahead: vec3<f32>;
    var row: vec2<f32>;
    var room: f32;
    var local_32: f32;
    var over_1: f32;
    var local_33: f32;

    hull_1 = hull;
    position_33 = position_32;
    normal_15 = normal_14;
    let _e53 = hull_1;
    let _e55 = pluvia_state[_e53];
    x_2 = bitcast<vec4<f32>>(_e55);
    let _e58 = hull_1;
    let _e62 = pluvia_state[(_e58 + 1u)];
    y_2 = bitcast<vec4<f32>>(_e62);
    let _e65 = hull_1;
    let _e69 = pluvia_state[(_e65 + 2u)];
    z_2 = bitcast<vec4<f32>>(_e69);
    let _e72 = hull_1;
    let _e76 = pluvia_state[(_e72 + 3u)];
    size_6 = _e76;
    let _e78 = x_2;
    let _e80 = position_33;
    let _e82 = x_2;
    let _e85 = y_2;
    let _e87 = position_33;
    let _e89 = y_2;
    let _e92 = z_2;
    let _e94 = position_33;
    let _e96 = z_2;
    at_10 = vec3<f32>((dot(_e78.xyz, _e80) + _e82.w), (dot(_e85.xyz, _e87) + _e89.w), (dot(_e92.xyz, _e94) + _e96.w));
    let _e101 = at_10;
    let _e102 = size_6;
    let _e105 = at_10;
    inset = min(_e101, (vec3<f32>(_e102.xyz) - _e105));
    let _e109 = hull_1;
    let _e113 = pluvia_state[(_e109 + 4u)];
    scales_7 = bitcast<vec4<f32>>(_e113).xyz;
    let _e117 = size_6;
    let _e121 = inset;
    let _e123 = inset;
    let _e125 = inset;
    if ((_e117.w == 0u) || (min(_e121.x, min(_e123.y, _e125.z)) < 0f)) {
        return false;
    }
    let _e133 = x_2;
    let _e135 = y_2;
    let _e137 = z_2;
    let _e140 = scales_7;
    upward_4 = (vec3<f32>(_e133.y, _e135.y, _e137.y) / _e140);
    let _e143 = x_2;
    let _e145 = normal_15;
    let _e147 = y_2;
    let _e149 = normal_15;
    let _e151 = z_2;
    let _e153 = normal_15;
    let _e156 = scales_7;
    facing_3 = (vec3<f32>(dot(_e143.xyz, _e145), dot(_e147.xyz, _e149), dot(_e151.xyz, _e153)) / _e156);
    let _e159 = facing_3;
    lean_1 = abs(_e159);
    let _e162 = lean_1;
    let _e164 = lean_1;
    let _e167 = lean_1;
    let _e170 = lean_1;
    let _e172 = lean_1;
    let _e174 = lean_1;
    slant = (((_e162.x + _e164.y) + _e167.z) - max(_e170.x, max(_e172.y, _e174.z)));
    let _e180 = position_33;
    let _e181 = normal_15;
    let _e182 = pluvia_eye_before(_e180, _e181);
    let _e183 = position_33;
    to_eye_1 = normalize((_e182 - _e183));
    let _e189 = x_2;
    let _e191 = to_eye_1;
    let _e193 = y_2;
    let _e195 = to_eye_1;
    let _e197 = z_2;
    let _e199 = to_eye_1;
    let _e202 = scales_7;
    sight = (vec3<f32>(dot(_e189.xyz, _e191), dot(_e193.xyz, _e195), dot(_e197.xyz, _e199)) / _e202);
    loop {
        let _e208 = probe;
        if !((_e208 < 3u)) {
            break;
        }
        {
            let _e215 = probe;
            if (_e215 == 2u) {
                let _e220 = slant;
                let _e223 = facing_3;
                local_31 = ((0.35f + (1.05f * _e220)) * _e223);
            } else {
                let _e225 = facing_3;
                let _e226 = probe;
                let _e228 = sight;
                local_31 = (PLUVIA_HULL_STAND_OFF * (_e225 + (f32(_e226) * _e228)));
            }
            let _e233 = local_31;
            offset_9 = _e233;
            let _e235 = size_6;
            let _e236 = scales_7;
            let _e237 = upward_4;
            let _e238 = at_10;
            let _e239 = at_10;
            let _e240 = offset_9;
            let _e242 = pluvia_hull_depths(_e235, _e236, _e237, _e238, (_e239 + _e240));
            near = _e242;
            let _e243 = probe;
            let _e246 = near;
            let _e248 = near;
            let _e250 = near;
            if ((_e243 == 0u) && (min(_e246.x, max(_e248.y, _e250.z)) > -0.01f)) {
                return true;
            }
            let _e259 = probe;
            let _e262 = near;
            let _e264 = near;
            let _e266 = near;
            if ((_e259 == 1u) && (min(_e262.x, min(_e264.y, _e266.z)) > 0f)) {
                return true;
            }
            let _e274 = probe;
            let _e276 = stride;
            let _e279 = normal_15;
            if ((_e274 == (2u - _e276)) && (_e279.y > 0.7f)) {
                return false;
            }
        }
        continuing {
            let _e212 = probe;
            let _e213 = stride;
            probe = (_e212 + _e213);
        }
    }
    let _e285 = near;
    let _e287 = near;
    let _e289 = near;
    if (min(_e285.x, min(_e287.y, _e289.z)) <= -0.01f) {
        return false;
    }
    let _e297 = upward_4;
    let _e298 = pluvia_upright_axis(_e297);
    upright_2 = _e298;
    let _e300 = at_10;
    let _e301 = facing_3;
    let _e304 = upright_2;
    let _e305 = pluvia_axis(_e304);
    ahead = (_e300 + ((PLUVIA_HULL_STAND_OFF * _e301) * (vec3(1f) - _e305)));
    let _e311 = size_6;
    let _e312 = scales_7;
    let _e313 = upright_2;
    let _e314 = ahead;
    let _e315 = pluvia_hull_distances(_e311, _e312, _e313, _e314);
    row = _e315;
    let _e317 = row;
    let _e319 = row;
    room = (_e317.x + _e319.y);
    let _e323 = upward_4;
    let _e324 = upright_2;
    let _e325 = pluvia_component(_e323, _e324);
    if (_e325 > 0f) {
        let _e328 = row;
        local_32 = _e328.y;
    } else {
        let _e330 = row;
        local_32 = _e330.x;
    }
    let _e333 = local_32;
    over_1 = _e333;
    let _e335 = room;
    let _e338 = over_1;
    let _e339 = near;
    let _e341 = room;
    if (_e341 > PLUVIA_LOWEST_ROOM) {
        local_33 = 3f;
    } else {
        local_33 = 0.5f;
    }
    let _e350 = local_33;
    let _e351 = scales_7;
    let _e352 = upright_2;
    let _e353 = pluvia_component(_e351, _e352);
    return ((_e335 < 0f) || (_e338 > (_e339.x - (_e350 / _e353))));
}

fn pluvia_is_in_any_hull(position_34: vec3<f32>, normal_16: vec3<f32>) -> bool {
    var position_35: vec3<f32>;
    var normal_17: vec3<f32>;
    var first_6: u32;
    var cell_1: u32;
    var next: u32;
    var link_2: vec4<u32>;

    position_35 = position_34;
    normal_17 = normal_16;
    first_6 = pluvia_wet.hulls;
    let _e54 = position_35;
    let _e55 = pluvia_hull_cell(_e54);
    cell_1 = _e55;
    let _e57 = first_6;
    if (_e57 == 0u) {
        return false;
    }
    let _e61 = cell_1;
    let _e64 = first_6;
    let _e66 = cell_1;
    let _e72 = pluvia_state[((_e64 + PLUVIA_HULL_GRID) + (_e66 / 4u))][(_e61 % 4u)];
    next = _e72;
    loop {
        let _e74 = next;
        if !((_e74 != 0u)) {
            break;
        }
        {
            let _e78 = first_6;
            let _e79 = next;
            let _e82 = pluvia_state[(_e78 + _e79)];
            link_2 = _e82;
            let _e84 = link_2;
            let _e85 = position_35;
            let _e86 = pluvia_link_reaches(_e84, _e85);
            let _e87 = first_6;
            let _e88 = link_2;
            let _e91 = position_35;
            let _e92 = normal_17;
            let _e93 = pluvia_is_in_hull((_e87 + _e88.x), _e91, _e92);
            if (_e86 && _e93) {
                return true;
            }
            let _e96 = link_2;
            next = _e96.y;
        }
    }
    return false;
}

fn pluvia_cover(position_36: vec3<f32>, normal_18: vec3<f32>) -> PluviaCover {
    var position_37: vec3<f32>;
    var normal_19: vec3<f32>;
    var cover_6: PluviaCover;
    var share_8: vec2<f32>;
    var cell_2: vec2<u32>;
    var index: u32;
    var bodies: u32;

    position_37 = position_36;
    normal_19 = normal_18;
    let _e51 = position_37;
    let _e52 = normal_19;
    let _e53 = pluvia_is_in_any_hull(_e51, _e52);
    if _e53 {
        let _e54 = pluvia_dry();
        return _e54;
    }
    let _e55 = position_37;
    let _e56 = normal_19;
    let _e57 = pluvia_mapped_cover(_e55, _e56);
    cover_6 = _e57;
    if (pluvia_wet.body_count == 0u) {
        let _e63 = cover_6;
        return _e63;
    }
    let _e64 = position_37;
    share_8 = (((_e64.xz - pluvia_wet.windows[0].corner) * pluvia_wet.windows[0].columns_per_metre) / vec2(f32(pluvia_wet.windows[0].side)));
    let _e87 = share_8;
    cell_2 = vec2<u32>((clamp(_e87, vec2(0f), vec2(0.999f)) * 32f));
    let _e98 = cell_2;
    let _e101 = cell_2;
    index = ((_e98.y * PLUVIA_BODY_CELLS) + _e101.x);
    let _e105 = index;
    let _e108 = index;
    let _e114 = pluvia_wet.body_cells[(_e108 / 4u)][(_e105 % 4u)];
    bodies = _e114;
    loop {
        let _e116 = bodies;
        if !((_e116 != 0u)) {
            break;
        }
        {
            let _e125 = cover_6;
            let _e126 = bodies;
            let _e130 = position_37;
            let _e131 = normal_19;
            let _e132 = pluvia_body_cover(_e125, u32(i32(firstTrailingBit(_e126))), _e130, _e131);
            cover_6 = _e132;
        }
        continuing {
            let _e120 = bodies;
            let _e121 = bodies;
            bodies = (_e120 & (_e121 - 1u));
        }
    }
    let _e133 = cover_6;
    return _e133;
}

fn pluvia_flow_cell(stored_1: vec2<u32>, layer: u32) -> u32 {
    var stored_2: vec2<u32>;
    var layer_1: u32;
    var tile_1: vec2<u32>;
    var within_2: vec2<u32>;
    var first_7: u32;

    stored_2 = stored_1;
    layer_1 = layer;
    let _e53 = stored_2;
    tile_1 = (_e53 / vec2(8u));
    let _e58 = stored_2;
    within_2 = (_e58 % PLUVIA_TILE);
    let _e61 = tile_1;
    let _e68 = tile_1;
    let _e72 = layer_1;
    first_7 = (((((_e61.y * (pluvia_wet.flow_window.side / PLUVIA_TILE)) + _e68.x) * PLUVIA_FLOW_LAYERS) + _e72) * PLUVIA_TILE);
    let _e76 = first_7;
    let _e77 = within_2;
    let _e81 = within_2;
    return (((_e76 + _e77.y) * PLUVIA_TILE) + _e81.x);
}

fn pluvia_no_flow() -> PluviaFlow {
    var flow: PluviaFlow;

    flow.dampness = 0f;
    flow.churn = 0f;
    flow.ponded = 0f;
    flow.shore_depth = 0f;
    flow.depth = 0f;
    flow.certainty = 0f;
    flow.velocity = vec2<f32>(0f, 0f);
    let _e61 = flow;
    return _e61;
}

fn pluvia_flow(position_38: vec3<f32>, normal_20: vec3<f32>) -> PluviaFlow {
    var position_39: vec3<f32>;
    var normal_21: vec3<f32>;
    var flow_1: PluviaFlow;
    var window_19: PluviaWindow;
    var fade: f32;
    var at_11: vec2<f32>;
    var first_8: vec2<f32>;
    var rise_3: vec2<f32>;
    var height_11: f32;
    var tolerance_8: f32;
    var total_3: f32 = 0f;
    var pond_total: f32 = 0f;
    var pond_depth: f32 = 0f;
    var k_1: u32 = 0u;
    var column_8: vec2<f32>;
    var nearness_3: vec2<f32>;
    var shifted_1: vec2<u32>;
    var entry_11: u32;
    var expected: f32;
    var cell_3: vec4<u32>;
    var layer_2: u32;
    var bed: f32;
    var depth_2: f32;
    var weight_5: f32;
    var shares: vec4<f32>;

    position_39 = position_38;
    normal_21 = normal_20;
    let _e53 = pluvia_no_flow();
    flow_1 = _e53;
    window_19 = pluvia_wet.flow_window;
    let _e58 = window_19;
    let _e59 = position_39;
    let _e60 = pluvia_window_weight(_e58, _e59);
    let _e63 = normal_21;
    fade = (_e60 * smoothstep(0.3f, 0.45f, _e63.y));
    let _e68 = fade;
    if (_e68 <= 0f) {
        let _e71 = flow_1;
        return _e71;
    }
    let _e72 = window_19;
    let _e73 = position_39;
    let _e74 = pluvia_column_at(_e72, _e73);
    at_11 = _e74;
    let _e76 = at_11;
    first_8 = floor(_e76);
    let _e79 = normal_21;
    let _e82 = normal_21;
    let _e84 = window_19;
    rise_3 = (-(_e79.xz) / vec2((_e82.y * _e84.columns_per_metre)));
    let _e90 = position_39;
    height_11 = (_e90.y + pluvia_wet.lift);
    let _e98 = window_19;
    tolerance_8 = (0.03f + (0.35f / _e98.columns_per_metre));
    loop {
        let _e111 = k_1;
        if !((_e111 < 4u)) {
            break;
        }
        {
            let _e118 = first_8;
            let _e119 = k_1;
            let _e123 = k_1;
            column_8 = (_e118 + vec2<f32>(f32((_e119 & 1u)), f32((_e123 >> 1u))));
            let _e132 = column_8;
            let _e133 = at_11;
            nearness_3 = (vec2(1.001f) - abs((_e132 - _e133)));
            let _e139 = column_8;
            let _e141 = window_19;
            shifted_1 = (vec2<u32>(_e139) + _e141.wrap);
            let _e145 = window_19;
            let _e147 = shifted_1;
            let _e148 = shifted_1;
            let _e149 = window_19;
            let _e155 = pluvia_flow_cell(min(_e147, (_e148 - vec2(_e149.side))), 0u);
            entry_11 = (_e145.first + _e155);
            let _e158 = height_11;
            let _e159 = rise_3;
            let _e160 = column_8;
            let _e161 = at_11;
            expected = (_e158 + dot(_e159, (_e160 - _e161)));
            let _e166 = entry_11;
            let _e168 = pluvia_state[_e166];
            cell_3 = _e168;
            layer_2 = 1u;
            loop {
                let _e172 = layer_2;
                let _e174 = cell_3;
                let _e177 = expected;
                let _e178 = tolerance_8;
                if !(((_e172 < PLUVIA_FLOW_LAYERS) && (bitcast<f32>(_e174.x) > (_e177 + _e178)))) {
                    break;
                }
                {
                    let _e186 = entry_11;
                    let _e187 = layer_2;
                    let _e192 = pluvia_state[(_e186 + ((_e187 * PLUVIA_TILE) * PLUVIA_TILE))];
                    cell_3 = _e192;
                }
                continuing {
                    let _e183 = layer_2;
                    layer_2 = (_e183 + 1u);
                }
            }
            let _e193 = cell_3;
            bed = bitcast<f32>(_e193.x);
            let _e197 = cell_3;
            depth_2 = bitcast<f32>(_e197.y);
            let _e201 = nearness_3;
            let _e203 = nearness_3;
            weight_5 = (_e201.x * _e203.y);
            let _e207 = bed;
            let _e208 = expected;
            let _e211 = tolerance_8;
            if (abs((_e207 - _e208)) > _e211) {
                continue;
            }
            let _e213 = weight_5;
            let _e216 = cell_3;
            let _e221 = cell_3;
            let _e229 = cell_3;
            let _e237 = cell_3;
            shares = ((_e213 / 255f) * vec4<f32>(f32((_e216.w & 255u)), f32(((_e221.w >> 8u) & 255u)), f32(((_e229.w >> 16u) & 255u)), f32((_e237.w >> 24u))));
            let _e246 = total_3;
            let _e247 = weight_5;
            total_3 = (_e246 + _e247);
            let _e250 = flow_1;
            let _e252 = shares;
            flow_1.certainty = (_e250.certainty + _e252.x);
            let _e256 = flow_1;
            let _e258 = weight_5;
            let _e259 = depth_2;
            flow_1.depth = (_e256.depth + (_e258 * _e259));
            let _e263 = flow_1;
            let _e265 = weight_5;
            let _e266 = depth_2;
            let _e268 = cell_3;
            flow_1.velocity = (_e263.velocity + ((_e265 * _e266) * unpack2x16float(_e268.z)));
            let _e273 = pond_total;
            let _e274 = shares;
            pond_total = (_e273 + _e274.y);
            let _e277 = pond_depth;
            let _e278 = shares;
            let _e280 = bed;
            let _e281 = height_11;
            let _e283 = depth_2;
            pond_depth = (_e277 + (_e278.y * ((_e280 - _e281) + _e283)));
            let _e288 = flow_1;
            let _e290 = shares;
            flow_1.churn = (_e288.churn + _e290.z);
            let _e294 = flow_1;
            let _e296 = shares;
            flow_1.dampness = (_e294.dampness + _e296.w);
        }
        continuing {
            let _e115 = k_1;
            k_1 = (_e115 + 1u);
        }
    }
    let _e299 = total_3;
    if (_e299 == 0f) {
        let _e302 = flow_1;
        return _e302;
    }
    let _e304 = flow_1;
    let _e306 = fade;
    let _e307 = total_3;
    flow_1.certainty = (_e304.certainty * (_e306 / _e307));
    let _e311 = flow_1;
    let _e313 = flow_1;
    flow_1.velocity = (_e311.velocity / vec2(max(_e313.depth, 0.000000001f)));
    let _e320 = flow_1;
    let _e322 = total_3;
    flow_1.depth = (_e320.depth / _e322);
    let _e326 = pond_total;
    let _e328 = total_3;
    flow_1.ponded = min(((4f * _e326) / _e328), 1f);
    let _e333 = flow_1;
    let _e335 = pond_depth;
    let _e336 = pond_total;
    let _e340 = flow_1;
    flow_1.shore_depth = mix(_e333.depth, (_e335 / max(_e336, 0.000000001f)), _e340.ponded);
    let _e344 = flow_1;
    let _e346 = total_3;
    flow_1.churn = (_e344.churn / _e346);
    let _e349 = flow_1;
    let _e351 = total_3;
    flow_1.dampness = (_e349.dampness / _e351);
    let _e353 = flow_1;
    return _e353;
}

fn pluvia_pattern(layer_3: f32, at_12: vec2<f32>, repeats: f32) -> vec4<f32> {
    var layer_4: f32;
    var at_13: vec2<f32>;
    var repeats_1: f32;

    layer_4 = layer_3;
    at_13 = at_12;
    repeats_1 = repeats;
    let _e55 = at_13;
    let _e56 = layer_4;
    let _e59 = vec3<f32>(_e55.x, _e55.y, _e56);
    let _e60 = repeats_1;
    let _e68 = textureSampleLevel(pluvia_patterns, pluvia_repeated, _e59.xy, i32(_e59.z), log2((_e60 * 256f)));
    return _e68;
}

fn pluvia_ring_slope(position_40: vec2<f32>) -> vec2<f32> {
    var position_41: vec2<f32>;
    var at_14: vec2<f32>;
    var first_9: vec2<f32>;
    var slope: vec2<f32> = vec2<f32>(0f, 0f);
    var life_in_a_tick: f32;
    var i_3: u32 = 0u;
    var cell_4: vec2<f32>;
    var stored_3: vec2<u32>;
    var rings: vec4<u32>;
    var slot: u32;
    var ring: u32;
    var outward_1: vec2<f32>;
    var life: f32;
    var away_1: f32;
    var behind: f32;
    var envelope: f32;
    var fade_1: f32;

    position_41 = position_40;
    let _e51 = position_41;
    at_14 = ((_e51 + pluvia_wet.anchor.xz) * PLUVIA_RING_CELLS_PER_METRE);
    let _e58 = at_14;
    first_9 = floor((_e58 - vec2(0.5f)));
    life_in_a_tick = (1f / (PLUVIA_RING_TICKS * pluvia_wet.ring_lifetime));
    loop {
        let _e76 = i_3;
        if !((_e76 < 4u)) {
            break;
        }
        {
            let _e83 = first_9;
            let _e84 = i_3;
            let _e88 = i_3;
            cell_4 = (_e83 + vec2<f32>(f32((_e84 & 1u)), f32((_e88 >> 1u))));
            let _e96 = cell_4;
            stored_3 = (vec2<u32>(vec2<i32>(_e96)) % PLUVIA_RING_CELLS);
            let _e101 = stored_3;
            let _e104 = stored_3;
            let _e108 = pluvia_state[((_e101.y * PLUVIA_RING_CELLS) + _e104.x)];
            rings = _e108;
            slot = 0u;
            loop {
                let _e112 = slot;
                if !((_e112 < 4u)) {
                    break;
                }
                {
                    let _e119 = slot;
                    let _e121 = rings[_e119];
                    ring = _e121;
                    let _e123 = at_14;
                    let _e124 = cell_4;
                    let _e126 = ring;
                    let _e133 = ring;
                    outward_1 = ((_e123 - _e124) - (vec2<f32>(f32(((_e126 >> 8u) & 255u)), f32((_e133 & 255u))) / vec2(256f)));
                    let _e143 = ring;
                    let _e146 = outward_1;
                    let _e147 = outward_1;
                    if ((_e143 == 0u) || (dot(_e146, _e147) > 0.25f)) {
                        continue;
                    }
                    let _e154 = ring;
                    let _e162 = life_in_a_tick;
                    life = min((f32(((pluvia_wet.ring_clock - (_e154 >> 20u)) & 4095u)) * _e162), 1f);
                    let _e167 = outward_1;
                    away_1 = (length(_e167) + 0.0001f);
                    let _e173 = life;
                    let _e177 = life;
                    let _e181 = away_1;
                    behind = ((((0.5f * _e173) * (1.6f - (0.6f * _e177))) - _e181) * 56f);
                    let _e186 = behind;
                    let _e193 = behind;
                    envelope = (clamp((_e186 / 1.5f), 0f, 1f) * clamp((1f - (_e193 / 16f)), 0f, 1f));
                    let _e203 = life;
                    fade_1 = (1f - _e203);
                    let _e206 = slope;
                    let _e207 = outward_1;
                    let _e208 = behind;
                    let _e210 = envelope;
                    let _e212 = fade_1;
                    let _e214 = fade_1;
                    let _e216 = ring;
                    let _e225 = away_1;
                    slope = (_e206 + (_e207 * (((((sin(_e208) * _e210) * _e212) * _e214) * f32(((_e216 >> 16u) & 15u))) / (15f * _e225))));
                }
                continuing {
                    let _e116 = slot;
                    slot = (_e116 + 1u);
                }
            }
        }
        continuing {
            let _e80 = i_3;
            i_3 = (_e80 + 1u);
        }
    }
    let _e230 = slope;
    return _e230;
}

fn pluvia_wake_slope(position_42: vec3<f32>, footprint: f32) -> vec2<f32> {
    var position_43: vec3<f32>;
    var footprint_1: f32;
    var slope_1: vec2<f32> = vec2<f32>(0f, 0f);
    var i_4: u32 = 0u;
    var wake: PluviaWake;
    var outward_2: vec3<f32>;
    var life_1: f32;
    var front: f32;
    var away_2: f32;
    var wavelength: f32;
    var behind_1: f32;
    var envelope_1: f32;

    position_43 = position_42;
    footprint_1 = footprint;
    loop {
        let _e59 = i_4;
        if !((_e59 < pluvia_wet.wake_count)) {
            break;
        }
        {
            let _e67 = i_4;
            wake = pluvia_wet.wakes[_e67];
            let _e72 = position_43;
            let _e73 = wake;
            outward_2 = (_e72 - _e73.centre);
            let _e77 = wake;
            life_1 = (_e77.age / PLUVIA_WAKE_LIFETIME);
            let _e81 = wake;
            let _e84 = life_1;
            let _e88 = life_1;
            front = (_e81.radius + ((0.9f * _e84) * (1.5f - (0.5f * _e88))));
            let _e94 = outward_2;
            let _e96 = outward_2;
            let _e99 = front;
            let _e100 = front;
            let _e103 = outward_2;
            let _e107 = wake;
            if ((dot(_e94.xz, _e96.xz) > (_e99 * _e100)) || (abs(_e103.y) > (0.15f + _e107.radius))) {
                continue;
            }
            let _e112 = outward_2;
            away_2 = (length(_e112.xz) + 0.0001f);
            let _e120 = life_1;
            wavelength = (0.04f + (0.07f * _e120));
            let _e124 = front;
            let _e125 = away_2;
            let _e127 = wavelength;
            behind_1 = ((_e124 - _e125) / _e127);
            let _e131 = behind_1;
            let _e136 = behind_1;
            let _e145 = footprint_1;
            let _e147 = wavelength;
            envelope_1 = ((min((2f * _e131), 1f) * max((1f - (_e136 / 4.5f)), 0f)) * clamp((2f - ((6f * _e145) / _e147)), 0f, 1f));
            let _e155 = slope_1;
            let _e156 = outward_2;
            let _e159 = behind_1;
            let _e162 = envelope_1;
            let _e165 = life_1;
            let _e169 = life_1;
            let _e172 = wake;
            let _e175 = away_2;
            slope_1 = (_e155 + (_e156.xz * (((((sin((6.2831855f * _e159)) * _e162) * (1f - _e165)) * (1f - _e169)) * _e172.strength) / _e175)));
        }
        continuing {
            let _e64 = i_4;
            i_4 = (_e64 + 1u);
        }
    }
    let _e179 = slope_1;
    return _e179;
}

fn pluvia_current(position_44: vec2<f32>, velocity: vec2<f32>, footprint_2: f32) -> vec3<f32> {
    var position_45: vec2<f32>;
    var velocity_1: vec2<f32>;
    var footprint_3: f32;
    var cycles_per_second: f32 = 2f;
    var at_15: vec2<f32>;
    var sum_4: vec3<f32> = vec3<f32>(0f, 0f, 0f);
    var stagger: f32;
    var copy: f32 = 0f;
    var cycles: f32;
    var phase: f32;
    var weight_6: f32;
    var carried_1: vec2<f32>;
    var coarse: vec3<f32>;
    var fine: vec3<f32>;
    var along: vec2<f32>;

    position_45 = position_44;
    velocity_1 = velocity;
    footprint_3 = footprint_2;
    let _e57 = position_45;
    at_15 = (_e57 + pluvia_wet.anchor.xz);
    let _e71 = at_15;
    let _e74 = pluvia_pattern(0f, (0.25f * _e71), 0.02f);
    stagger = (2f * _e74.y);
    loop {
        let _e80 = copy;
        if !((_e80 < 1f)) {
            break;
        }
        {
            let _e87 = cycles_per_second;
            let _e91 = stagger;
            let _e93 = copy;
            cycles = (((_e87 * pluvia_wet.time) + _e91) + _e93);
            let _e96 = cycles;
            phase = fract(_e96);
            let _e101 = phase;
            weight_6 = (1f - abs(((2f * _e101) - 1f)));
            let _e108 = at_15;
            let _e109 = velocity_1;
            let _e110 = phase;
            let _e113 = cycles_per_second;
            let _e117 = cycles;
            let _e119 = copy;
            carried_1 = ((_e108 - (_e109 * ((_e110 - 0.5f) / _e113))) + ((floor(_e117) + _e119) * vec2<f32>(0.375f, 0.21875f)));
            let _e129 = carried_1;
            let _e132 = footprint_3;
            let _e134 = pluvia_pattern(1f, (1.5f * _e129), (1.5f * _e132));
            coarse = _e134.xyz;
            let _e139 = carried_1;
            let _e143 = footprint_3;
            let _e145 = pluvia_pattern(1f, (4.25f * _e139.yx), (4.25f * _e143));
            fine = _e145.yxz;
            let _e148 = sum_4;
            let _e149 = weight_6;
            let _e151 = coarse;
            let _e155 = fine;
            let _e158 = ((0.8f * _e151.xy) + (0.6f * _e155.xy));
            let _e161 = fine;
            let _e164 = coarse;
            sum_4 = (_e148 + (_e149 * vec3<f32>(_e158.x, _e158.y, smoothstep(1.2f, 1.7f, (_e161.z + (0.7f * _e164.z))))));
        }
        continuing {
            let _e84 = copy;
            copy = (_e84 + 0.5f);
        }
    }
    let _e174 = velocity_1;
    let _e175 = velocity_1;
    along = (_e174 / vec2(max(length(_e175), 0.0001f)));
    let _e183 = sum_4;
    let _e187 = along;
    let _e189 = along;
    let _e190 = sum_4;
    let _e194 = ((0.55f * _e183.xy) + ((0.75f * _e187) * dot(_e189, _e190.xy)));
    let _e195 = sum_4;
    return vec3<f32>(_e194.x, _e194.y, _e195.z);
}

fn pluvia_threads(position_46: vec2<f32>, velocity_2: vec2<f32>, footprint_4: f32) -> f32 {
    var position_47: vec2<f32>;
    var velocity_3: vec2<f32>;
    var footprint_5: f32;
    var repeats_2: f32 = 0.5f;
    var at_16: vec2<f32>;
    var stride_1: vec2<f32>;
    var sum_5: f32 = 0f;
    var tap: f32 = -2f;

    position_47 = position_46;
    velocity_3 = velocity_2;
    footprint_5 = footprint_4;
    let _e57 = position_47;
    at_16 = (_e57 + pluvia_wet.anchor.xz);
    let _e63 = velocity_3;
    let _e65 = velocity_3;
    stride_1 = (_e63 * (0.07f / max(length(_e65), 0.0001f)));
    loop {
        let _e77 = tap;
        if !((_e77 <= 2f)) {
            break;
        }
        let _e84 = sum_5;
        let _e86 = repeats_2;
        let _e87 = at_16;
        let _e88 = tap;
        let _e89 = stride_1;
        let _e93 = repeats_2;
        let _e94 = footprint_5;
        let _e96 = pluvia_pattern(0f, (_e86 * (_e87 + (_e88 * _e89))), (_e93 * _e94));
        sum_5 = (_e84 + _e96.y);
        continuing {
            let _e81 = tap;
            tap = (_e81 + 1f);
        }
    }
    let _e100 = sum_5;
    return (0.2f * _e100);
}

fn pluvia_caustic_map(position_48: vec2<f32>, footprint_6: f32) -> f32 {
    var position_49: vec2<f32>;
    var footprint_7: f32;
    var pattern: vec3<f32>;
    var light: f32 = 0f;
    var next_1: f32 = 0f;
    var frame: u32;
    var four: vec4<f32>;

    position_49 = position_48;
    footprint_7 = footprint_6;
    pattern = pluvia_wet.caustic_pattern;
    loop {
        let _e60 = next_1;
        if !((_e60 < 2f)) {
            break;
        }
        {
            let _e69 = next_1;
            frame = (u32((pluvia_wet.caustic_frame + _e69)) % u32(pluvia_wet.caustic_frames));
            let _e81 = frame;
            let _e86 = position_49;
            let _e87 = pattern;
            let _e90 = pattern;
            let _e93 = footprint_7;
            let _e94 = pattern;
            let _e97 = pluvia_pattern(((pluvia_wet.second_wave_layer + 1f) + f32((_e81 / 4u))), ((_e86 * _e87.z) + _e90.xy), (_e93 * _e94.z));
            four = _e97;
            let _e99 = light;
            let _e100 = frame;
            let _e104 = four[(_e100 % 4u)];
            let _e106 = next_1;
            light = (_e99 + (_e104 * abs(((1f - _e106) - fract(pluvia_wet.caustic_frame)))));
        }
        continuing {
            let _e64 = next_1;
            next_1 = (_e64 + 1f);
        }
    }
    let _e115 = light;
    return _e115;
}

fn pluvia_snow_cell(column_9: vec2<u32>, layer_5: u32) -> u32 {
    var column_10: vec2<u32>;
    var layer_6: u32;
    var shifted_2: vec2<u32>;
    var stored_4: vec2<u32>;
    var tile_2: vec2<u32>;
    var within_3: vec2<u32>;
    var first_10: u32;

    column_10 = column_9;
    layer_6 = layer_5;
    let _e58 = column_10;
    shifted_2 = (_e58 + pluvia_wet.snow_window.wrap);
    let _e64 = shifted_2;
    let _e65 = shifted_2;
    stored_4 = min(_e64, (_e65 - vec2(pluvia_wet.snow_window.side)));
    let _e73 = stored_4;
    tile_2 = (_e73 / vec2(8u));
    let _e78 = stored_4;
    within_3 = (_e78 % PLUVIA_TILE);
    let _e81 = tile_2;
    let _e88 = tile_2;
    let _e95 = layer_6;
    first_10 = (((((_e81.y * (pluvia_wet.snow_window.side / PLUVIA_TILE)) + _e88.x) * 4u) + _e95) * PLUVIA_TILE);
    let _e99 = first_10;
    let _e100 = within_3;
    let _e104 = within_3;
    return (((_e99 + _e100.y) * PLUVIA_TILE) + _e104.x);
}

fn pluvia_snow_under(column_11: vec2<u32>, height_12: f32) -> vec4<u32> {
    var column_12: vec2<u32>;
    var height_13: f32;
    var entry_12: u32;
    var cell_5: vec4<u32>;
    var layer_7: u32 = 1u;

    column_12 = column_11;
    height_13 = height_12;
    let _e61 = column_12;
    let _e63 = pluvia_snow_cell(_e61, 0u);
    entry_12 = (pluvia_wet.snow_window.first + _e63);
    let _e66 = entry_12;
    let _e68 = pluvia_state[_e66];
    cell_5 = _e68;
    loop {
        let _e72 = layer_7;
        let _e74 = cell_5;
        let _e77 = height_13;
        if !(((_e72 < PLUVIA_SNOW_LAYERS) && (bitcast<f32>(_e74.x) > _e77))) {
            break;
        }
        {
            let _e84 = entry_12;
            let _e85 = layer_7;
            let _e90 = pluvia_state[(_e84 + ((_e85 * PLUVIA_TILE) * PLUVIA_TILE))];
            cell_5 = _e90;
        }
        continuing {
            let _e81 = layer_7;
            layer_7 = (_e81 + 1u);
        }
    }
    let _e91 = cell_5;
    return _e91;
}

fn pluvia_snow_cells(position_50: vec3<f32>, normal_22: vec3<f32>) -> PluviaSnowCells {
    var position_51: vec3<f32>;
    var normal_23: vec3<f32>;
    var cells: PluviaSnowCells;
    var window_20: PluviaWindow;
    var fade_2: f32;
    var total_4: f32 = 0f;
    var at_17: vec2<f32>;
    var first_11: vec2<f32>;
    var rise_4: vec2<f32>;
    var tolerance_9: f32;
    var k_2: u32 = 0u;
    var column_13: vec2<f32>;
    var nearness_4: vec2<f32>;
    var expected_1: f32;
    var weight_7: f32;
    var cell_6: vec4<u32>;

    position_51 = position_50;
    normal_23 = normal_22;
    cells.trodden = 0f;
    cells.warmth = 0f;
    cells.water = 0f;
    cells.certainty = 0f;
    cells.slope = vec2<f32>(0f, 0f);
    window_20 = pluvia_wet.snow_window;
    let _e71 = window_20;
    let _e72 = position_51;
    let _e73 = pluvia_window_weight(_e71, _e72);
    let _e76 = normal_23;
    fade_2 = (_e73 * smoothstep(0.4f, 0.5f, _e76.y));
    let _e83 = fade_2;
    if (_e83 <= 0f) {
        let _e86 = cells;
        return _e86;
    }
    let _e87 = window_20;
    let _e88 = position_51;
    let _e89 = pluvia_column_at(_e87, _e88);
    at_17 = _e89;
    let _e91 = at_17;
    first_11 = floor(_e91);
    let _e94 = normal_23;
    let _e97 = normal_23;
    let _e99 = window_20;
    rise_4 = (-(_e94.xz) / vec2((_e97.y * _e99.columns_per_metre)));
    let _e107 = window_20;
    tolerance_9 = (0.03f + (0.35f / _e107.columns_per_metre));
    loop {
        let _e114 = k_2;
        if !((_e114 < 4u)) {
            break;
        }
        {
            let _e121 = first_11;
            let _e122 = k_2;
            let _e126 = k_2;
            column_13 = (_e121 + vec2<f32>(f32((_e122 & 1u)), f32((_e126 >> 1u))));
            let _e135 = column_13;
            let _e136 = at_17;
            nearness_4 = (vec2(1.001f) - abs((_e135 - _e136)));
            let _e142 = position_51;
            let _e147 = rise_4;
            let _e148 = column_13;
            let _e149 = at_17;
            expected_1 = ((_e142.y + pluvia_wet.lift) + dot(_e147, (_e148 - _e149)));
            let _e154 = nearness_4;
            let _e156 = nearness_4;
            weight_7 = (_e154.x * _e156.y);
            let _e160 = column_13;
            let _e162 = expected_1;
            let _e163 = tolerance_9;
            let _e165 = pluvia_snow_under(vec2<u32>(_e160), (_e162 + _e163));
            cell_6 = _e165;
            let _e167 = cell_6;
            let _e170 = expected_1;
            let _e173 = tolerance_9;
            if (abs((bitcast<f32>(_e167.x) - _e170)) > _e173) {
                continue;
            }
            let _e175 = total_4;
            let _e176 = weight_7;
            total_4 = (_e175 + _e176);
            let _e179 = cells;
            let _e181 = weight_7;
            let _e182 = cell_6;
            cells.water = (_e179.water + (_e181 * bitcast<f32>(_e182.y)));
            let _e188 = cells;
            let _e190 = weight_7;
            let _e191 = cell_6;
            cells.slope = (_e188.slope + (_e190 * unpack2x16float(_e191.z)));
            let _e197 = cells;
            let _e199 = weight_7;
            let _e200 = cell_6;
            cells.warmth = (_e197.warmth + ((_e199 * f32(((_e200.w >> 16u) & 255u))) / 255f));
            let _e212 = cell_6;
            if ((_e212.w & PLUVIA_TRODDEN) != 0u) {
                cells.trodden = 1f;
            }
        }
        continuing {
            let _e118 = k_2;
            k_2 = (_e118 + 1u);
        }
    }
    let _e219 = total_4;
    if (_e219 == 0f) {
        let _e222 = cells;
        return _e222;
    }
    let _e224 = fade_2;
    cells.certainty = _e224;
    let _e226 = cells;
    let _e228 = total_4;
    cells.water = (_e226.water / _e228);
    let _e231 = cells;
    let _e233 = total_4;
    cells.slope = (_e231.slope / vec2(_e233));
    let _e237 = cells;
    let _e239 = total_4;
    cells.warmth = (_e237.warmth / _e239);
    let _e241 = cells;
    return _e241;
}

fn pluvia_dent(position_52: vec3<f32>) -> vec3<f32> {
    var position_53: vec3<f32>;
    var per_metre: f32;
    var at_18: vec2<f32>;
    var first_12: vec2<f32>;
    var sum_6: vec3<f32> = vec3<f32>(0f, 0f, 0f);
    var k_3: u32 = 0u;
    var texel_3: vec2<u32>;
    var row_1: u32;
    var offset_10: vec2<f32>;
    var outer: vec2<f32>;
    var is_middle: vec2<f32>;
    var weight_8: vec2<f32>;
    var rise_5: vec2<f32>;

    position_53 = position_52;
    per_metre = (4f * pluvia_wet.snow_window.columns_per_metre);
    let _e65 = position_53;
    let _e66 = pluvia_column_at(pluvia_wet.snow_window, _e65);
    at_18 = clamp(((4f * _e66) + vec2(1.5f)), vec2(1f), vec2(((4f * f32(pluvia_wet.snow_window.side)) - 2f)));
    let _e84 = at_18;
    first_12 = (floor((_e84 + vec2(0.5f))) - vec2(1f));
    loop {
        let _e100 = k_3;
        if !((_e100 < 9u)) {
            break;
        }
        {
            let _e107 = first_12;
            let _e109 = k_3;
            let _e112 = k_3;
            texel_3 = (vec2<u32>(_e107) + vec2<u32>((_e109 % 3u), (_e112 / 3u)));
            let _e118 = texel_3;
            let _e125 = texel_3;
            let _e129 = pluvia_snow_cell((_e125 / vec2(4u)), PLUVIA_SNOW_LAYERS);
            let _e133 = pluvia_state[(pluvia_wet.snow_window.first + _e129)][(_e118.y % 4u)];
            row_1 = _e133;
            let _e135 = at_18;
            let _e136 = texel_3;
            offset_10 = (_e135 - vec2<f32>(_e136));
            let _e141 = offset_10;
            outer = (vec2(1.5f) - abs(_e141));
            let _e147 = outer;
            is_middle = step(vec2(1f), _e147);
            let _e152 = outer;
            let _e154 = outer;
            let _e157 = offset_10;
            let _e158 = offset_10;
            let _e162 = is_middle;
            weight_8 = mix(((0.5f * _e152) * _e154), (vec2(0.75f) - (_e157 * _e158)), _e162);
            let _e165 = offset_10;
            let _e168 = outer;
            let _e172 = offset_10;
            let _e174 = is_middle;
            rise_5 = mix((-(sign(_e165)) * _e168), (-2f * _e172), _e174);
            let _e177 = sum_6;
            let _e178 = row_1;
            let _e181 = texel_3;
            let _e193 = weight_8;
            let _e195 = weight_8;
            let _e198 = per_metre;
            let _e199 = rise_5;
            let _e202 = weight_8;
            let _e205 = per_metre;
            let _e206 = weight_8;
            let _e209 = rise_5;
            sum_6 = (_e177 + (f32((i32((_e178 << (24u - (8u * (_e181.x % 4u))))) >> 24u)) * vec3<f32>((_e193.x * _e195.y), ((_e198 * _e199.x) * _e202.y), ((_e205 * _e206.x) * _e209.y))));
        }
        continuing {
            let _e104 = k_3;
            k_3 = (_e104 + 1u);
        }
    }
    let _e215 = sum_6;
    return (PLUVIA_DENT_UNIT * _e215);
}

fn pluvia_no_snow(normal_24: vec3<f32>) -> PluviaSnow {
    var normal_25: vec3<f32>;
    var snow_3: PluviaSnow;

    normal_25 = normal_24;
    snow_3.glint = 0f;
    snow_3.hollow = 0f;
    snow_3.sodden = 0f;
    snow_3.dent = 0f;
    snow_3.trodden = 0f;
    snow_3.warmth = 0f;
    snow_3.ice = 0f;
    snow_3.slush = 0f;
    snow_3.cover = 0f;
    snow_3.depth = 0f;
    let _e70 = normal_25;
    snow_3.facet = _e70;
    snow_3.normal = _e70;
    let _e71 = snow_3;
    return _e71;
}

fn pluvia_untrodden_snow(position_54: vec3<f32>, normal_26: vec3<f32>, cover_7: PluviaCover) -> PluviaSnow {
    var position_55: vec3<f32>;
    var normal_27: vec3<f32>;
    var cover_8: PluviaCover;
    var snow_4: PluviaSnow;
    var open: vec4<f32>;
    var water: f32;
    var cells_1: PluviaSnowCells;

    position_55 = position_54;
    normal_27 = normal_26;
    cover_8 = cover_7;
    let _e60 = normal_27;
    let _e61 = pluvia_no_snow(_e60);
    snow_4 = _e61;
    let _e63 = position_55;
    let _e64 = pluvia_open_snow(_e63);
    open = _e64;
    let _e66 = cover_8;
    water = _e66.snow;
    let _e69 = cover_8;
    if (_e69.outdoors > 0.5f) {
        {
            let _e73 = position_55;
            let _e74 = normal_27;
            let _e75 = pluvia_snow_cells(_e73, _e74);
            cells_1 = _e75;
            let _e77 = water;
            let _e78 = cells_1;
            let _e80 = cover_8;
            let _e83 = cells_1;
            water = mix(_e77, (_e78.water + _e80.plaster), _e83.certainty);
            let _e87 = normal_27;
            let _e88 = normal_27;
            let _e90 = cells_1;
            let _e93 = cells_1;
            let _e97 = cells_1;
            snow_4.normal = normalize((_e87 - ((_e88.y * _e90.certainty) * vec3<f32>(_e93.slope.x, 0f, _e97.slope.y))));
            let _e105 = cells_1;
            let _e107 = cells_1;
            snow_4.trodden = (_e105.certainty * _e107.trodden);
            let _e111 = cells_1;
            let _e113 = cells_1;
            snow_4.warmth = (_e111.certainty * _e113.warmth);
        }
    }
    let _e117 = water;
    let _e118 = open;
    snow_4.depth = (_e117 * _e118.y);
    let _e122 = open;
    let _e124 = snow_4;
    snow_4.slush = max(_e122.z, _e124.warmth);
    let _e128 = open;
    let _e131 = snow_4;
    snow_4.ice = (_e128.w * (1f - _e131.warmth));
    let _e135 = snow_4;
    return _e135;
}

fn pluvia_snow_depth(position_56: vec3<f32>, normal_28: vec3<f32>) -> f32 {
    var position_57: vec3<f32>;
    var normal_29: vec3<f32>;
    var snow_5: PluviaSnow;

    position_57 = position_56;
    normal_29 = normal_28;
    if (pluvia_wet.is_wintry == 0u) {
        return 0f;
    }
    let _e63 = position_57;
    let _e64 = normal_29;
    let _e65 = position_57;
    let _e66 = normal_29;
    let _e67 = pluvia_cover(_e65, _e66);
    let _e68 = pluvia_untrodden_snow(_e63, _e64, _e67);
    snow_5 = _e68;
    let _e70 = snow_5;
    if (_e70.trodden > 0f) {
        let _e75 = snow_5;
        let _e77 = snow_5;
        let _e79 = position_57;
        let _e80 = pluvia_dent(_e79);
        let _e82 = snow_5;
        snow_5.depth = (_e75.depth - (_e77.trodden * min(_e80.x, (PLUVIA_DEEPEST_DENT * _e82.depth))));
    }
    let _e88 = snow_5;
    return _e88.depth;
}

fn pluvia_add_snow_banks(snow_6: ptr<function, PluviaSnow>, position_58: vec3<f32>, normal_30: vec3<f32>, cover_9: PluviaCover, ripple: f32) {
    var position_59: vec3<f32>;
    var normal_31: vec3<f32>;
    var cover_10: PluviaCover;
    var ripple_1: f32;
    var window_21: PluviaWindow;
    var fade_3: f32;
    var per_water: f32;
    var height_14: f32;
    var at_19: vec2<f32>;
    var outward_3: vec2<f32>;
    var before_1: vec2<f32>;
    var first_13: vec2<f32>;
    var buried: f32 = 0f;
    var total_5: f32 = 0.000001f;
    var k_4: u32 = 0u;
    var column_14: vec2<f32>;
    var nearness_5: vec2<f32>;
    var cell_7: vec4<u32>;
    var over_bed: f32;
    var depth_3: f32;
    var local_34: f32;
    var weight_9: f32;
    var ledge: vec4<u32>;
    var under_ledge: f32;
    var lip: f32;
    var local_35: f32;
    var overhang: f32;
    var local_36: f32;
    var tilt: f32;

    position_59 = position_58;
    normal_31 = normal_30;
    cover_10 = cover_9;
    ripple_1 = ripple;
    window_21 = pluvia_wet.snow_window;
    let _e66 = window_21;
    let _e67 = position_59;
    let _e68 = pluvia_window_weight(_e66, _e67);
    fade_3 = _e68;
    let _e70 = position_59;
    let _e71 = pluvia_open_snow(_e70);
    per_water = _e71.y;
    let _e74 = position_59;
    height_14 = (_e74.y + pluvia_wet.lift);
    let _e80 = fade_3;
    let _e83 = cover_10;
    if ((_e80 <= 0f) || (_e83.outdoors < 0.5f)) {
        return;
    }
    let _e88 = window_21;
    let _e89 = position_59;
    let _e90 = pluvia_column_at(_e88, _e89);
    at_19 = _e90;
    let _e92 = normal_31;
    outward_3 = normalize(_e92.xz);
    let _e96 = at_19;
    let _e97 = outward_3;
    before_1 = (_e96 + (PLUVIA_WALL_STAND_OFF * _e97));
    let _e101 = before_1;
    first_13 = floor(_e101);
    loop {
        let _e110 = k_4;
        if !((_e110 < 4u)) {
            break;
        }
        {
            let _e117 = first_13;
            let _e118 = k_4;
            let _e122 = k_4;
            column_14 = (_e117 + vec2<f32>(f32((_e118 & 1u)), f32((_e122 >> 1u))));
            let _e131 = column_14;
            let _e132 = before_1;
            nearness_5 = (vec2(1.001f) - abs((_e131 - _e132)));
            let _e138 = column_14;
            let _e140 = height_14;
            let _e143 = pluvia_snow_under(vec2<u32>(_e138), (_e140 + 0.03f));
            cell_7 = _e143;
            let _e145 = height_14;
            let _e146 = cell_7;
            over_bed = (_e145 - bitcast<f32>(_e146.x));
            let _e151 = fade_3;
            let _e152 = per_water;
            let _e154 = cell_7;
            depth_3 = ((_e151 * _e152) * bitcast<f32>(_e154.y));
            let _e159 = over_bed;
            let _e163 = over_bed;
            if ((_e159 > -0.03f) && (_e163 < 2f)) {
                let _e167 = nearness_5;
                let _e169 = nearness_5;
                local_34 = (_e167.x * _e169.y);
            } else {
                local_34 = 0f;
            }
            let _e174 = local_34;
            weight_9 = _e174;
            let _e176 = buried;
            let _e177 = weight_9;
            let _e178 = depth_3;
            let _e181 = ripple_1;
            let _e185 = over_bed;
            buried = (_e176 + (_e177 * ((_e178 * (1f + (0.2f * _e181))) - max(_e185, 0f))));
            let _e191 = total_5;
            let _e192 = weight_9;
            total_5 = (_e191 + _e192);
        }
        continuing {
            let _e114 = k_4;
            k_4 = (_e114 + 1u);
        }
    }
    let _e194 = buried;
    let _e195 = total_5;
    buried = (_e194 / _e195);
    let _e197 = at_19;
    let _e199 = outward_3;
    let _e206 = height_14;
    let _e209 = pluvia_snow_under(vec2<u32>(((_e197 - (0.8f * _e199)) + vec2(0.5f))), (_e206 + 0.25f));
    ledge = _e209;
    let _e211 = ledge;
    let _e214 = height_14;
    under_ledge = (bitcast<f32>(_e211.x) - _e214);
    let _e218 = fade_3;
    let _e220 = per_water;
    let _e222 = ledge;
    let _e230 = ripple_1;
    lip = (min((((0.45f * _e218) * _e220) * bitcast<f32>(_e222.y)), 0.09f) * (1f + (0.7f * _e230)));
    let _e235 = under_ledge;
    let _e239 = under_ledge;
    let _e243 = cover_10;
    if (((_e235 > -0.1f) && (_e239 < 0.25f)) && (_e243.exposure > 0f)) {
        let _e248 = lip;
        let _e249 = under_ledge;
        local_35 = (_e248 - max(_e249, 0f));
    } else {
        local_35 = 0f;
    }
    let _e255 = local_35;
    overhang = _e255;
    let _e257 = buried;
    let _e258 = overhang;
    let _e260 = (*snow_6);
    if (max(_e257, _e258) <= _e260.depth) {
        return;
    }
    let _e264 = buried;
    let _e265 = overhang;
    (*snow_6).depth = max(_e264, _e265);
    let _e267 = buried;
    let _e268 = overhang;
    if (_e267 > _e268) {
        let _e272 = buried;
        local_36 = (2f + (200f * _e272));
    } else {
        let _e276 = overhang;
        let _e278 = lip;
        local_36 = (((2f * _e276) / _e278) - 0.4f);
    }
    let _e283 = local_36;
    tilt = _e283;
    let _e286 = normal_31;
    let _e288 = tilt;
    (*snow_6).normal = normalize((_e286 + vec3<f32>(0f, _e288, 0f)));
    return;
}

fn pluvia_crystal(cell_8: vec3<f32>) -> vec4<f32> {
    var cell_9: vec3<f32>;
    var bits_2: vec3<u32>;
    var word_2: u32;

    cell_9 = cell_8;
    let _e56 = cell_9;
    bits_2 = (vec3<u32>(vec3<i32>(_e56)) * vec3<u32>(1597334673u, 3812015801u, 2798796415u));
    let _e65 = bits_2;
    let _e67 = bits_2;
    let _e70 = bits_2;
    word_2 = ((_e65.x ^ _e67.y) ^ _e70.z);
    let _e74 = word_2;
    let _e75 = word_2;
    word_2 = ((_e74 ^ (_e75 >> 16u)) * 2246822519u);
    let _e82 = word_2;
    let _e83 = word_2;
    word_2 = ((_e82 ^ (_e83 >> 13u)) * 3266489917u);
    let _e90 = word_2;
    let _e95 = word_2;
    let _e102 = word_2;
    let _e109 = word_2;
    let _e110 = word_2;
    return (vec4<f32>(f32((_e90 >> 24u)), f32(((_e95 >> 16u) & 255u)), f32(((_e102 >> 8u) & 255u)), f32(((_e109 ^ (_e110 >> 11u)) & 255u))) / vec4(255f));
}

fn pluvia_dent_in_sight(top_3: vec3<f32>, sight_1: vec3<f32>, deepest: f32) -> vec3<f32> {
    var top_4: vec3<f32>;
    var sight_2: vec3<f32>;
    var deepest_1: f32;
    var way: f32 = 0f;
    var stride_2: f32 = 0.015f;
    var clearance_1: f32 = 0f;
    var dent: vec3<f32> = vec3<f32>(0f, 0f, 0f);
    var number_2: u32 = 0u;
    var next_2: vec3<f32>;
    var next_clearance: f32;
    var local_37: f32;

    top_4 = top_3;
    sight_2 = sight_1;
    deepest_1 = deepest;
    loop {
        let _e73 = number_2;
        if !((_e73 < 12u)) {
            break;
        }
        {
            let _e80 = top_4;
            let _e81 = way;
            let _e82 = sight_2;
            let _e85 = pluvia_dent((_e80 + (_e81 * _e82)));
            next_2 = _e85;
            let _e87 = next_2;
            let _e88 = deepest_1;
            let _e89 = next_2;
            next_2 = (_e87 * min((_e88 / max(_e89.x, 0.000001f)), 1f));
            let _e97 = next_2;
            let _e99 = way;
            let _e100 = sight_2;
            next_clearance = (_e97.x + (_e99 * _e100.y));
            let _e105 = next_clearance;
            if (_e105 <= 0f) {
                let _e108 = next_2;
                let _e109 = dent;
                let _e110 = number_2;
                if (_e110 == 0u) {
                    local_37 = 0f;
                } else {
                    let _e114 = next_clearance;
                    let _e115 = next_clearance;
                    let _e116 = clearance_1;
                    local_37 = (_e114 / (_e115 - _e116));
                }
                let _e120 = local_37;
                return mix(_e108, _e109, vec3(_e120));
            }
            let _e123 = next_2;
            dent = _e123;
            let _e124 = next_clearance;
            clearance_1 = _e124;
            let _e125 = way;
            let _e126 = stride_2;
            way = (_e125 + _e126);
            let _e128 = stride_2;
            stride_2 = (_e128 * 1.15f);
        }
        continuing {
            let _e77 = number_2;
            number_2 = (_e77 + 1u);
        }
    }
    let _e131 = dent;
    return _e131;
}

fn pluvia_dunes(at_20: vec2<f32>, downwind: vec2<f32>, wander: f32, footprint_8: f32) -> vec3<f32> {
    var at_21: vec2<f32>;
    var downwind_1: vec2<f32>;
    var wander_1: f32;
    var footprint_9: f32;
    var across_crests: vec2<f32>;
    var phase_1: f32;
    var blur: f32;
    var lee: f32;

    at_21 = at_20;
    downwind_1 = downwind;
    wander_1 = wander;
    footprint_9 = footprint_8;
    let _e62 = downwind_1;
    let _e63 = downwind_1;
    let _e66 = downwind_1;
    across_crests = round((_e62 / vec2(max(max(abs(_e63.x), abs(_e66.y)), 0.000001f))));
    let _e77 = at_21;
    let _e78 = across_crests;
    let _e81 = wander_1;
    phase_1 = fract(((0.5f * dot(_e77, _e78)) + _e81));
    let _e86 = footprint_9;
    blur = min((0.02f + _e86), 0.2f);
    let _e92 = blur;
    let _e95 = blur;
    let _e97 = phase_1;
    let _e102 = phase_1;
    lee = (smoothstep((0.75f - _e92), (0.75f + _e95), _e97) * (1f - smoothstep(0.8f, 1f, _e102)));
    let _e108 = lee;
    let _e110 = downwind_1;
    let _e111 = ((0.15f - _e108) * _e110);
    let _e112 = lee;
    let _e113 = downwind_1;
    return vec3<f32>(_e111.x, _e111.y, (_e112 * length(_e113)));
}

fn pluvia_snow(position_60: vec3<f32>, normal_32: vec3<f32>, cover_11: PluviaCover, height_15: f32, footprint_10: f32) -> PluviaSnow {
    var position_61: vec3<f32>;
    var normal_33: vec3<f32>;
    var cover_12: PluviaCover;
    var height_16: f32;
    var footprint_11: f32;
    var top_5: vec3<f32>;
    var foot: vec3<f32>;
    var sight_3: vec3<f32> = vec3<f32>(0f, 0f, 0f);
    var snow_7: PluviaSnow;
    var lying: f32 = 0f;
    var number_3: u32 = 0u;
    var local_38: vec3<f32>;
    var dent_1: vec3<f32>;
    var at_22: vec3<f32>;
    var is_floor: bool;
    var along_x: bool;
    var local_39: f32;
    var local_40: vec2<f32>;
    var uv: vec2<f32>;
    var patches: f32;
    var clumps: f32;
    var grain: f32;
    var dusting: f32;
    var needed: f32;
    var softness: f32;
    var downwind_2: vec2<f32>;
    var swell: vec2<f32>;
    var ripples: vec3<f32>;
    var lumps: vec3<f32>;
    var deep: f32;
    var rippled: f32;
    var lumpy: f32;
    var dunes: vec3<f32> = vec3<f32>(0f, 0f, 0f);
    var wander_2: f32;
    var slope_2: vec2<f32>;
    var local_41: vec3<f32>;
    var local_42: vec3<f32>;
    var shade: f32;
    var crystal: vec4<f32>;
    var local_43: f32;

    position_61 = position_60;
    normal_33 = normal_32;
    cover_12 = cover_11;
    height_16 = height_15;
    footprint_11 = footprint_10;
    let _e64 = position_61;
    top_5 = _e64;
    let _e66 = position_61;
    foot = _e66;
    let _e73 = normal_33;
    let _e77 = footprint_11;
    if ((_e73.y > 0.6f) && (_e77 < 0.04f)) {
        let _e81 = position_61;
        let _e84 = pluvia_eye_offset;
        sight_3 = normalize((_e81 - (pluvia_wet.eye + _e84)));
    }
    loop {
        let _e93 = number_3;
        if !((_e93 < 2u)) {
            break;
        }
        {
            let _e100 = foot;
            let _e101 = normal_33;
            let _e102 = cover_12;
            let _e103 = pluvia_untrodden_snow(_e100, _e101, _e102);
            snow_7 = _e103;
            let _e104 = number_3;
            if (_e104 == 0u) {
                let _e107 = snow_7;
                lying = _e107.depth;
            }
            let _e109 = number_3;
            let _e112 = lying;
            let _e116 = sight_3;
            if (((_e109 == 1u) || (_e112 < 0.002f)) || (_e116.y == 0f)) {
                break;
            }
            let _e121 = position_61;
            let _e122 = sight_3;
            let _e123 = lying;
            let _e124 = normal_33;
            let _e127 = sight_3;
            let _e128 = normal_33;
            top_5 = (_e121 - (_e122 * min(((_e123 * _e124.y) / max(-(dot(_e127, _e128)), 0.05f)), 0.8f)));
            let _e138 = top_5;
            let _e140 = top_5;
            let _e141 = position_61;
            let _e143 = normal_33;
            let _e145 = normal_33;
            foot = (_e138 - vec3<f32>(0f, (dot((_e140 - _e141), _e143) / _e145.y), 0f));
        }
        continuing {
            let _e97 = number_3;
            number_3 = (_e97 + 1u);
        }
    }
    let _e152 = lying;
    snow_7.depth = _e152;
    let _e153 = snow_7;
    if (_e153.trodden > 0f) {
        {
            let _e157 = snow_7;
            let _e159 = top_5;
            let _e160 = sight_3;
            if (_e160.y == 0f) {
                local_38 = vec3<f32>(0f, -100f, 0f);
            } else {
                let _e169 = sight_3;
                local_38 = _e169;
            }
            let _e171 = local_38;
            let _e172 = lying;
            let _e174 = pluvia_dent_in_sight(_e159, _e171, (PLUVIA_DEEPEST_DENT * _e172));
            dent_1 = (_e157.trodden * _e174);
            let _e178 = snow_7;
            let _e180 = snow_7;
            let _e183 = dent_1;
            let _e186 = dent_1;
            let _e191 = dent_1;
            let _e193 = dent_1;
            snow_7.normal = normalize((_e178.normal + ((_e180.normal.y * vec3<f32>(_e183.y, 0f, _e186.z)) * inverseSqrt((1f + dot(_e191.yz, _e193.yz))))));
            let _e202 = dent_1;
            snow_7.dent = _e202.x;
            let _e205 = snow_7;
            let _e207 = dent_1;
            snow_7.depth = (_e205.depth - _e207.x);
        }
    }
    let _e210 = top_5;
    at_22 = (_e210 + pluvia_wet.anchor);
    let _e215 = normal_33;
    is_floor = (_e215.y > 0.5f);
    let _e220 = normal_33;
    let _e223 = normal_33;
    along_x = (abs(_e220.z) > abs(_e223.x));
    let _e228 = is_floor;
    if _e228 {
        let _e229 = at_22;
        local_40 = _e229.xz;
    } else {
        let _e231 = along_x;
        if _e231 {
            let _e232 = at_22;
            local_39 = _e232.x;
        } else {
            let _e234 = at_22;
            local_39 = _e234.z;
        }
        let _e237 = local_39;
        let _e238 = at_22;
        local_40 = vec2<f32>(_e237, _e238.y);
    }
    let _e242 = local_40;
    uv = _e242;
    let _e246 = uv;
    let _e249 = footprint_11;
    let _e251 = pluvia_pattern(0f, (0.125f * _e246), (0.125f * _e249));
    patches = _e251.y;
    let _e256 = uv;
    let _e260 = footprint_11;
    let _e262 = pluvia_pattern(0f, (0.5f * _e256.yx), (0.5f * _e260));
    clumps = _e262.y;
    let _e267 = uv;
    let _e270 = footprint_11;
    let _e272 = pluvia_pattern(0f, (4f * _e267), (4f * _e270));
    grain = _e272.y;
    let _e275 = is_floor;
    let _e277 = normal_33;
    if (!(_e275) && (_e277.y > -0.3f)) {
        let _e284 = position_61;
        let _e285 = normal_33;
        let _e286 = cover_12;
        let _e289 = uv;
        let _e295 = footprint_11;
        let _e297 = pluvia_pattern(0f, vec2<f32>((0.25f * _e289.x), 0.3f), (0.25f * _e295));
        pluvia_add_snow_banks((&snow_7), _e284, _e285, _e286, (_e297.y - 0.5f));
    }
    let _e303 = patches;
    let _e306 = clumps;
    let _e310 = grain;
    let _e315 = height_16;
    dusting = ((((0.15f * _e303) + (0.2f * _e306)) + (0.55f * _e310)) * mix(0.3f, 1f, _e315));
    let _e319 = dusting;
    let _e322 = patches;
    let _e324 = patches;
    let _e328 = clumps;
    let _e332 = grain;
    let _e336 = height_16;
    let _e341 = snow_7;
    needed = (PLUVIA_HIDING_DEPTH * mix(_e319, ((((0.1f + ((3.2f * _e322) * _e324)) + (1.1f * _e328)) + (0.35f * _e332)) + (0.5f * (_e336 - 0.7f))), _e341.slush));
    let _e347 = snow_7;
    let _e350 = footprint_11;
    softness = (PLUVIA_HIDING_DEPTH * (0.4f + (_e347.slush * min((25f * _e350), 1.5f))));
    let _e359 = needed;
    let _e360 = softness;
    let _e364 = needed;
    let _e367 = softness;
    let _e369 = snow_7;
    snow_7.cover = smoothstep(max((_e359 - _e360), 0f), (max(_e364, 0f) + _e367), _e369.depth);
    let _e372 = snow_7;
    if (_e372.cover == 0f) {
        let _e376 = snow_7;
        return _e376;
    }
    let _e378 = snow_7;
    let _e384 = snow_7;
    let _e386 = needed;
    snow_7.sodden = (_e378.slush * (1f - (0.85f * smoothstep(0f, 0.02f, (_e384.depth - _e386)))));
    downwind_2 = pluvia_wet.snow_grain;
    let _e397 = uv;
    let _e400 = footprint_11;
    let _e402 = pluvia_pattern(1f, (0.0625f * _e397), (0.0625f * _e400));
    swell = _e402.xy;
    let _e407 = uv;
    let _e411 = swell;
    let _e415 = footprint_11;
    let _e417 = pluvia_pattern(1f, ((0.25f * _e407.yx) + (0.02f * _e411)), (0.25f * _e415));
    ripples = _e417.yxz;
    let _e422 = uv;
    let _e425 = footprint_11;
    let _e427 = pluvia_pattern(1f, (1.5f * _e422), (1.5f * _e425));
    lumps = _e427.xyz;
    let _e432 = snow_7;
    deep = smoothstep(0f, 0.08f, _e432.depth);
    let _e436 = deep;
    let _e439 = downwind_2;
    let _e444 = patches;
    rippled = (_e436 * (0.5f + ((0.6f * length(_e439)) * smoothstep(0.2f, 0.8f, _e444))));
    let _e452 = snow_7;
    let _e457 = snow_7;
    lumpy = ((0.4f + (0.7f * _e452.slush)) + min((60f * abs(_e457.dent)), 1.4f));
    let _e470 = is_floor;
    let _e471 = downwind_2;
    let _e473 = downwind_2;
    let _e476 = downwind_2;
    let _e478 = downwind_2;
    if (_e470 && (((_e471.x * _e473.x) + (_e476.y * _e478.y)) > 0f)) {
        {
            let _e487 = uv;
            let _e491 = footprint_11;
            let _e496 = pluvia_pattern(0f, (_e487 / vec2(32f)), ((_e491 / 32f) + 0.02f));
            let _e500 = swell;
            let _e505 = ripples;
            wander_2 = (((1.3f * _e496.x) + (0.012f * _e500.x)) + (0.008f * _e505.y));
            let _e510 = uv;
            let _e511 = downwind_2;
            let _e512 = wander_2;
            let _e513 = footprint_11;
            let _e514 = pluvia_dunes(_e510, _e511, _e512, _e513);
            let _e515 = deep;
            let _e520 = uv;
            let _e525 = footprint_11;
            let _e530 = pluvia_pattern(0f, (_e520.yx / vec2(16f)), ((_e525 / 16f) + 0.02f));
            dunes = ((_e514 * _e515) * smoothstep(0.25f, 0.7f, _e530.x));
        }
    }
    let _e535 = deep;
    let _e537 = swell;
    let _e540 = dunes;
    let _e545 = rippled;
    let _e547 = ripples;
    let _e552 = lumpy;
    let _e554 = lumps;
    slope_2 = (((((0.04f * _e535) * _e537) + (0.55f * _e540.xy)) + ((0.04f * _e545) * _e547.xy)) + ((0.07f * _e552) * _e554.xy));
    let _e560 = snow_7;
    let _e562 = is_floor;
    if _e562 {
        let _e563 = slope_2;
        let _e566 = slope_2;
        local_42 = vec3<f32>(_e563.x, 0f, _e566.y);
    } else {
        let _e569 = along_x;
        if _e569 {
            let _e570 = slope_2;
            let _e572 = slope_2;
            local_41 = vec3<f32>(_e570.x, _e572.y, 0f);
        } else {
            let _e577 = slope_2;
            let _e579 = slope_2;
            local_41 = vec3<f32>(0f, _e577.y, _e579.x);
        }
        let _e583 = local_41;
        local_42 = _e583;
    }
    let _e585 = local_42;
    snow_7.normal = normalize((_e560.normal - _e585));
    let _e589 = rippled;
    let _e592 = ripples;
    let _e595 = ripples;
    let _e600 = lumpy;
    let _e603 = lumps;
    let _e606 = lumps;
    let _e612 = grain;
    let _e616 = lumpy;
    let _e620 = dunes;
    shade = (((((0.05f * _e589) * ((1f + _e592.x) + _e595.y)) + ((0.05f * _e600) * ((0.6f + _e603.x) + _e606.y))) + ((0.18f * (_e612 - 0.4f)) * _e616)) + (0.4f * _e620.z));
    let _e626 = shade;
    let _e628 = deep;
    let _e630 = swell;
    let _e636 = snow_7;
    let _e648 = normal_33;
    let _e650 = snow_7;
    snow_7.hollow = clamp((((_e626 + ((0.04f * _e628) * _e630.x)) + (1.1f * (1f - exp((-(max(_e636.dent, 0f)) / 0.05f))))) + (0.4f * max((_e648.y - _e650.normal.y), 0f))), 0f, 1f);
    let _e661 = at_22;
    let _e662 = footprint_11;
    let _e671 = pluvia_crystal(floor((_e661 / vec3(exp2(floor(log2(max(_e662, 0.002f))))))));
    crystal = _e671;
    let _e674 = crystal;
    let _e681 = snow_7;
    let _e688 = footprint_11;
    if (_e674.w < (((0.04f * pluvia_wet.sparkle) * (1f - _e681.slush)) * (1f - smoothstep(0.01f, 0.04f, _e688)))) {
        local_43 = 1f;
    } else {
        local_43 = 0f;
    }
    let _e696 = local_43;
    snow_7.glint = _e696;
    let _e698 = snow_7;
    let _e701 = crystal;
    snow_7.facet = normalize((_e698.normal + (0.7f * (_e701.xyz - vec3(0.5f)))));
    let _e709 = snow_7;
    return _e709;
}

fn pluvia_snow_diffuse(snow_8: PluviaSnow, to_light: vec3<f32>) -> vec3<f32> {
    var snow_9: PluviaSnow;
    var to_light_1: vec3<f32>;
    var wrap: vec3<f32>;

    snow_9 = snow_8;
    to_light_1 = to_light;
    let _e58 = snow_9;
    wrap = (_e58.cover * vec3<f32>(0.15f, 0.25f, 0.4f));
    let _e66 = snow_9;
    let _e68 = to_light_1;
    let _e70 = wrap;
    let _e77 = wrap;
    let _e82 = wrap;
    return (max((vec3(dot(_e66.normal, _e68)) + _e70), vec3(0f)) / ((vec3(1f) + _e77) * (vec3(1f) + (0.5f * _e82))));
}

fn pluvia_scene_point(world: vec3<f32>) -> vec3<f32> {
    var world_1: vec3<f32>;
    var at_23: vec4<f32>;

    world_1 = world;
    let _e57 = world_1;
    at_23 = vec4<f32>(_e57.x, _e57.y, _e57.z, 1f);
    let _e68 = at_23;
    let _e74 = at_23;
    let _e80 = at_23;
    return vec3<f32>(dot(pluvia_wet.scene_from_world[0], _e68), dot(pluvia_wet.scene_from_world[1], _e74), dot(pluvia_wet.scene_from_world[2], _e80));
}

fn pluvia_scene_direction(world_2: vec3<f32>) -> vec3<f32> {
    var world_3: vec3<f32>;

    world_3 = world_2;
    let _e62 = world_3;
    let _e69 = world_3;
    let _e76 = world_3;
    return normalize(vec3<f32>(dot(pluvia_wet.scene_from_world[0].xyz, _e62), dot(pluvia_wet.scene_from_world[1].xyz, _e69), dot(pluvia_wet.scene_from_world[2].xyz, _e76)));
}

fn pluvia_world_direction(scene: vec3<f32>) -> vec3<f32> {
    var scene_1: vec3<f32>;

    scene_1 = scene;
    let _e62 = scene_1;
    let _e70 = scene_1;
    let _e79 = scene_1;
    return normalize((((pluvia_wet.scene_from_world[0].xyz * _e62.x) + (pluvia_wet.scene_from_world[1].xyz * _e70.y)) + (pluvia_wet.scene_from_world[2].xyz * _e79.z)));
}

fn pluvia_porosity(roughness: f32, metallic: f32) -> f32 {
    var roughness_1: f32;
    var metallic_1: f32;

    roughness_1 = roughness;
    metallic_1 = metallic;
    let _e59 = roughness_1;
    let _e68 = metallic_1;
    return (clamp(((_e59 - 0.35f) / 0.45f), 0f, 1f) * (1f - _e68));
}

fn pluvia_add_puddle(water_1: ptr<function, PluviaWater>, position_62: vec3<f32>, head_1: f32, height_17: f32, footprint_12: f32) {
    var position_63: vec3<f32>;
    var head_2: f32;
    var height_18: f32;
    var footprint_13: f32;
    var depth_4: f32;
    var swell_1: vec4<f32>;
    var chop: vec4<f32>;
    var a_2: vec3<f32>;
    var b_2: vec3<f32>;
    var gust: f32;
    var open_1: f32;
    var deep_1: f32;
    var slope_3: vec2<f32>;
    var resolved: f32;
    var focus: f32;

    position_63 = position_62;
    head_2 = head_1;
    height_18 = height_17;
    footprint_13 = footprint_12;
    let _e64 = head_2;
    let _e67 = height_18;
    depth_4 = ((_e64 + 1f) - _e67);
    let _e71 = (*water_1);
    let _e77 = depth_4;
    (*water_1).soak = max(_e71.soak, smoothstep(-0.5f, -0.1f, _e77));
    let _e81 = (*water_1);
    let _e86 = depth_4;
    (*water_1).film = max(_e81.film, smoothstep(-0.3f, 0f, _e86));
    let _e92 = footprint_13;
    let _e94 = depth_4;
    (*water_1).puddle = smoothstep(0f, (0.18f + _e92), _e94);
    let _e96 = depth_4;
    if (_e96 <= 0f) {
        return;
    }
    let _e102 = depth_4;
    let _e104 = depth_4;
    (*water_1).depth = ((pluvia_wet.puddle_depth * _e102) / (_e104 + 1f));
    swell_1 = pluvia_wet.waves[0];
    chop = pluvia_wet.waves[1];
    let _e119 = position_63;
    let _e121 = swell_1;
    let _e124 = swell_1;
    let _e127 = footprint_13;
    let _e128 = swell_1;
    let _e131 = pluvia_pattern(1f, ((_e119.xz * _e121.z) + _e124.xy), (_e127 * _e128.z));
    a_2 = _e131.xyz;
    let _e136 = position_63;
    let _e138 = chop;
    let _e141 = chop;
    let _e145 = footprint_13;
    let _e146 = chop;
    let _e149 = pluvia_pattern(pluvia_wet.second_wave_layer, ((_e136.xz * _e138.z) + _e141.xy).yx, (_e145 * _e146.z));
    b_2 = _e149.yxz;
    let _e154 = position_63;
    let _e168 = pluvia_pattern(0f, ((0.125f * (_e154.xz + pluvia_wet.anchor.xz)) + vec2((pluvia_wet.flow / 32f))), 0.02f);
    gust = _e168.x;
    let _e173 = (*water_1);
    open_1 = mix(0.25f, 1f, _e173.exposure);
    let _e179 = depth_4;
    deep_1 = smoothstep(0f, 0.6f, _e179);
    let _e182 = open_1;
    let _e183 = swell_1;
    let _e186 = gust;
    let _e189 = a_2;
    let _e192 = chop;
    let _e195 = gust;
    let _e198 = b_2;
    slope_3 = (_e182 * (((_e183.w * (1.3f - _e186)) * _e189.xy) + ((_e192.w * (0.3f + _e195)) * _e198.xy)));
    let _e205 = footprint_13;
    let _e214 = position_63;
    resolved = (clamp((1.4f - (_e205 / 0.02f)), 0f, 1f) * clamp((4f - (0.2f * distance(_e214, pluvia_wet.eye))), 0f, 1f));
    let _e225 = resolved;
    let _e229 = (*water_1);
    if (((_e225 * pluvia_wet.ring_strength) * _e229.exposure) > 0f) {
        {
            let _e234 = slope_3;
            let _e237 = resolved;
            let _e241 = (*water_1);
            let _e245 = position_63;
            let _e247 = pluvia_ring_slope(_e245.xz);
            slope_3 = (_e234 + (((pluvia_wet.ring_strength * _e237) * smoothstep(0f, 0.3f, _e241.exposure)) * _e247));
        }
    }
    let _e250 = slope_3;
    let _e251 = position_63;
    let _e252 = footprint_13;
    let _e253 = pluvia_wake_slope(_e251, _e252);
    slope_3 = (_e250 + _e253);
    let _e256 = slope_3;
    let _e259 = deep_1;
    let _e262 = slope_3;
    let _e265 = deep_1;
    (*water_1).normal = normalize(vec3<f32>((-(_e256.x) * _e259), 1f, (-(_e262.y) * _e265)));
    let _e270 = (*water_1);
    let _e274 = resolved;
    let _e277 = (*water_1);
    (*water_1).roughness = (_e270.roughness + (((0.07f * (1f - _e274)) * _e277.exposure) * pluvia_wet.agitation));
    let _e285 = a_2;
    let _e287 = b_2;
    focus = max((1f - abs((_e285.z + _e287.z))), 0f);
    let _e295 = focus;
    let _e296 = focus;
    let _e298 = focus;
    focus = ((_e295 * _e296) * _e298);
    if (pluvia_wet.caustic_frames > 0f) {
        let _e304 = position_63;
        let _e307 = slope_3;
        let _e310 = footprint_13;
        let _e311 = pluvia_caustic_map((_e304.xz + (0.5f * _e307)), _e310);
        focus = _e311;
    }
    let _e316 = deep_1;
    let _e319 = footprint_13;
    let _e327 = focus;
    (*water_1).caustics = (1f + (((pluvia_wet.caustics * _e316) * clamp((1f - (_e319 / 0.03f)), 0f, 1f)) * (_e327 - 0.2f)));
    return;
}

fn pluvia_add_rivulets(water_2: ptr<function, PluviaWater>, position_64: vec3<f32>, normal_34: vec3<f32>, flow_2: f32, stain: f32, footprint_14: f32) {
    var position_65: vec3<f32>;
    var normal_35: vec3<f32>;
    var flow_3: f32;
    var stain_1: f32;
    var footprint_15: f32;
    var at_24: vec3<f32>;
    var across_1: vec3<f32>;
    var along_x_1: bool;
    var local_44: f32;
    var u: f32;
    var local_45: f32;
    var sign_u: f32;
    var rivulet: vec2<f32>;
    var swelling: f32;
    var strength: f32;

    position_65 = position_64;
    normal_35 = normal_34;
    flow_3 = flow_2;
    stain_1 = stain;
    footprint_15 = footprint_14;
    let _e66 = position_65;
    at_24 = (_e66 + pluvia_wet.anchor);
    let _e71 = normal_35;
    let _e75 = normal_35;
    across_1 = normalize(vec3<f32>(-(_e71.z), 0f, _e75.x));
    let _e80 = across_1;
    let _e83 = across_1;
    along_x_1 = (abs(_e80.x) > abs(_e83.z));
    let _e88 = along_x_1;
    if _e88 {
        let _e89 = at_24;
        local_44 = _e89.x;
    } else {
        let _e91 = at_24;
        local_44 = _e91.z;
    }
    let _e94 = local_44;
    u = _e94;
    let _e96 = along_x_1;
    if _e96 {
        let _e97 = across_1;
        local_45 = _e97.x;
    } else {
        let _e99 = across_1;
        local_45 = _e99.z;
    }
    let _e102 = local_45;
    sign_u = sign(_e102);
    let _e107 = u;
    let _e110 = at_24;
    let _e115 = footprint_15;
    let _e117 = pluvia_pattern(0f, vec2<f32>((0.5f * _e107), (0.25f * _e110.y)), (0.5f * _e115));
    rivulet = _e117.zw;
    let _e122 = u;
    let _e125 = at_24;
    let _e133 = footprint_15;
    let _e135 = pluvia_pattern(0f, vec2<f32>((0.25f * _e122), (0.125f * (_e125.y + pluvia_wet.flow))), (0.25f * _e133));
    swelling = _e135.y;
    let _e140 = rivulet;
    strength = (pluvia_wet.rivulets * _e140.x);
    let _e145 = (*water_2);
    let _e147 = stain_1;
    let _e148 = strength;
    (*water_2).soak = max(_e145.soak, min(((_e147 * _e148) * 1.5f), 1f));
    let _e156 = flow_3;
    let _e157 = strength;
    let _e161 = swelling;
    (*water_2).running = clamp(((_e156 * _e157) * (0.5f + (1.2f * _e161))), 0f, 1f);
    let _e169 = (*water_2);
    let _e171 = (*water_2);
    (*water_2).film = max(_e169.film, _e171.running);
    let _e175 = normal_35;
    let _e176 = across_1;
    let _e178 = sign_u;
    let _e180 = rivulet;
    let _e185 = across_1;
    let _e186 = normal_35;
    let _e189 = swelling;
    (*water_2).normal = normalize(((_e175 - (_e176 * ((0.5f * _e178) * _e180.y))) + (cross(_e185, _e186) * ((0.4f * _e189) - 0.2f))));
    return;
}

fn pluvia_add_current(water_3: ptr<function, PluviaWater>, flow_4: PluviaFlow, position_66: vec3<f32>, normal_36: vec3<f32>, footprint_16: f32) {
    var flow_5: PluviaFlow;
    var position_67: vec3<f32>;
    var normal_37: vec3<f32>;
    var footprint_17: f32;
    var speed: f32;
    var roughening: f32;
    var width: f32;
    var sheet: f32 = 1f;
    var current: vec3<f32>;
    var slope_4: vec2<f32>;
    var local_46: vec3<f32>;
    var surface: vec3<f32>;
    var vigour: f32;

    flow_5 = flow_4;
    position_67 = position_66;
    normal_37 = normal_36;
    footprint_17 = footprint_16;
    let _e64 = flow_5;
    speed = length(_e64.velocity);
    let _e68 = flow_5;
    let _e72 = flow_5;
    let _e77 = speed;
    let _e81 = flow_5;
    roughening = (_e68.certainty * ((mix(0.12f, 0.3f, _e72.ponded) * smoothstep(0.02f, 0.3f, _e77)) + (0.3f * _e81.churn)));
    let _e87 = roughening;
    let _e90 = flow_5;
    if ((_e87 < 0.004f) || (_e90.depth < 0.00005f)) {
        return;
    }
    let _e95 = flow_5;
    width = sqrt((_e95.depth / 0.002f));
    let _e103 = width;
    let _e106 = (*water_3);
    if ((_e103 < 1.2f) && (_e106.puddle < 1f)) {
        let _e114 = position_67;
        let _e116 = flow_5;
        let _e118 = footprint_17;
        let _e119 = pluvia_threads(_e114.xz, _e116.velocity, _e118);
        let _e121 = width;
        sheet = smoothstep(-0.1f, 0.1f, ((_e119 + (0.6f * _e121)) - 0.8f));
    }
    let _e127 = sheet;
    let _e128 = flow_5;
    let _e132 = speed;
    let _e133 = flow_5;
    let _e139 = flow_5;
    sheet = (_e127 * ((_e128.certainty * smoothstep(0.02f, 0.08f, (_e132 + _e133.churn))) * step(0f, _e139.shore_depth)));
    let _e144 = position_67;
    let _e146 = flow_5;
    let _e148 = footprint_17;
    let _e149 = pluvia_current(_e144.xz, _e146.velocity, _e148);
    current = _e149;
    let _e151 = roughening;
    let _e152 = current;
    slope_4 = (_e151 * _e152.xy);
    let _e156 = (*water_3);
    let _e158 = (*water_3);
    if ((_e156.running + _e158.puddle) > 0f) {
        let _e163 = (*water_3);
        local_46 = _e163.normal;
    } else {
        let _e165 = normal_37;
        local_46 = _e165;
    }
    let _e167 = local_46;
    surface = _e167;
    let _e170 = surface;
    let _e171 = slope_4;
    let _e174 = slope_4;
    (*water_3).normal = normalize((_e170 - vec3<f32>(_e171.x, 0f, _e174.y)));
    let _e180 = (*water_3);
    let _e182 = sheet;
    (*water_3).running = max(_e180.running, _e182);
    let _e185 = (*water_3);
    let _e187 = sheet;
    (*water_3).film = max(_e185.film, _e187);
    let _e190 = (*water_3);
    let _e193 = roughening;
    let _e197 = footprint_17;
    (*water_3).roughness = (_e190.roughness + ((0.5f * _e193) * smoothstep(0.005f, 0.03f, _e197)));
    let _e201 = flow_5;
    let _e205 = speed;
    let _e206 = flow_5;
    let _e210 = flow_5;
    vigour = (_e201.certainty * max(smoothstep(0.0001f, 0.0012f, (_e205 * _e206.depth)), _e210.churn));
    let _e217 = (*water_3);
    let _e220 = (*water_3);
    let _e225 = vigour;
    (*water_3).colour.w = mix(_e217.colour.w, sqrt(sqrt(_e220.colour.w)), _e225);
    let _e229 = vigour;
    let _e231 = current;
    let _e234 = (*water_3);
    let _e236 = flow_5;
    (*water_3).foam = (((0.7f * _e229) * _e231.z) * max(_e234.puddle, _e236.churn));
    return;
}

fn pluvia_add_ice(water_4: ptr<function, PluviaWater>, position_68: vec3<f32>, normal_38: vec3<f32>, footprint_18: f32) {
    var position_69: vec3<f32>;
    var normal_39: vec3<f32>;
    var footprint_19: f32;
    var at_25: vec2<f32>;
    var warp: vec2<f32>;
    var ice: f32;
    var mottle: f32;
    var bands: f32;
    var frost: f32;

    position_69 = position_68;
    normal_39 = normal_38;
    footprint_19 = footprint_18;
    let _e62 = position_69;
    at_25 = (_e62.xz + pluvia_wet.anchor.xz);
    let _e71 = at_25;
    let _e74 = footprint_19;
    let _e76 = pluvia_pattern(1f, (0.5f * _e71), (0.5f * _e74));
    warp = _e76.xy;
    let _e79 = (*water_4);
    ice = _e79.snow.ice;
    let _e84 = at_25;
    let _e86 = warp;
    let _e89 = footprint_19;
    let _e90 = pluvia_pattern(0f, (_e84 + (0.02f * _e86)), _e89);
    mottle = _e90.y;
    let _e96 = (*water_4);
    let _e100 = mottle;
    let _e106 = footprint_19;
    bands = (0.5f + ((0.5f * sin(((2500f * _e96.depth) + (6f * _e100)))) * clamp((1f - (_e106 / 0.02f)), 0f, 1f)));
    let _e118 = mottle;
    let _e122 = bands;
    let _e129 = (*water_4);
    frost = ((mix(0.25f, 1f, _e118) * mix(0.5f, 1f, _e122)) * mix(1f, 0.4f, smoothstep(0f, 0.015f, _e129.depth)));
    let _e136 = (*water_4);
    let _e138 = normal_39;
    let _e140 = warp;
    let _e143 = warp;
    let _e148 = ice;
    (*water_4).normal = normalize(mix(_e136.normal, (_e138 - (0.012f * vec3<f32>(_e140.x, 0f, _e143.y))), vec3(_e148)));
    let _e153 = (*water_4);
    let _e156 = ice;
    (*water_4).roughness = mix(_e153.roughness, 0.07f, _e156);
    let _e159 = (*water_4);
    let _e162 = ice;
    (*water_4).caustics = mix(_e159.caustics, 1f, _e162);
    let _e165 = (*water_4);
    let _e167 = frost;
    let _e168 = (*water_4);
    let _e171 = ice;
    (*water_4).foam = mix(_e165.foam, (_e167 * _e168.puddle), _e171);
    let _e174 = (*water_4);
    let _e177 = ice;
    (*water_4).flow = (_e174.flow * (1f - _e177));
    return;
}

fn pluvia_no_water(normal_40: vec3<f32>) -> PluviaWater {
    var normal_41: vec3<f32>;
    var water_5: PluviaWater;

    normal_41 = normal_40;
    water_5.exposure = 0f;
    water_5.foam = 0f;
    water_5.running = 0f;
    water_5.liquid = 0f;
    water_5.depth = 0f;
    water_5.puddle = 0f;
    water_5.film = 0f;
    water_5.soak = 0f;
    water_5.flow = vec3<f32>(0f, 0f, 0f);
    water_5.colour = pluvia_wet.water_colour;
    let _e76 = normal_41;
    water_5.normal = _e76;
    water_5.roughness = pluvia_wet.water_roughness;
    water_5.caustics = 1f;
    let _e83 = normal_41;
    let _e84 = pluvia_no_snow(_e83);
    water_5.snow = _e84;
    let _e85 = water_5;
    return _e85;
}

fn pluvia_open_water(position_70: vec3<f32>, footprint_20: f32) -> PluviaWater {
    var position_71: vec3<f32>;
    var footprint_21: f32;
    var water_6: PluviaWater;

    position_71 = position_70;
    footprint_21 = footprint_20;
    let _e63 = pluvia_no_water(vec3<f32>(0f, 1f, 0f));
    water_6 = _e63;
    water_6.exposure = 1f;
    let _e68 = position_71;
    let _e71 = footprint_21;
    pluvia_add_puddle((&water_6), _e68, 100f, 1f, _e71);
    water_6.depth = 0f;
    water_6.soak = 0f;
    water_6.caustics = 1f;
    let _e78 = water_6;
    return _e78;
}

fn pluvia_water_to_level(position_72: vec3<f32>, normal_42: vec3<f32>, porosity: f32, height_19: f32, footprint_22: f32, level: f32) -> PluviaWater {
    var position_73: vec3<f32>;
    var normal_43: vec3<f32>;
    var porosity_1: f32;
    var height_20: f32;
    var footprint_23: f32;
    var level_1: f32;
    var water_7: PluviaWater;
    var cover_13: PluviaCover;
    var flow_6: PluviaFlow;
    var wetted: f32;
    var local_47: f32;
    var fill: f32;
    var at_26: vec3<f32>;
    var local_48: f32;
    var local_49: vec2<f32>;
    var uv_1: vec2<f32>;
    var blotch: f32;
    var low_ground: f32 = 0.5f;
    var delay: f32;
    var head_3: f32 = -2f;
    var flatness: f32;
    var lowness: f32;
    var local_50: f32;
    var real: f32;
    var generated_depth: f32;
    var can_stand: f32;
    var local_51: f32;
    var gathered: vec2<f32>;

    position_73 = position_72;
    normal_43 = normal_42;
    porosity_1 = porosity;
    height_20 = height_19;
    footprint_23 = footprint_22;
    level_1 = level;
    let _e67 = normal_43;
    let _e68 = pluvia_no_water(_e67);
    water_7 = _e68;
    let _e70 = position_73;
    let _e71 = normal_43;
    let _e72 = pluvia_cover(_e70, _e71);
    cover_13 = _e72;
    if (pluvia_wet.is_wintry != 0u) {
        let _e79 = position_73;
        let _e80 = normal_43;
        let _e81 = cover_13;
        let _e82 = height_20;
        let _e83 = footprint_23;
        let _e84 = pluvia_snow(_e79, _e80, _e81, _e82, _e83);
        water_7.snow = _e84;
    }
    let _e86 = cover_13.wetness;
    let _e88 = cover_13;
    let _e94 = water_7;
    let _e99 = water_7;
    let _e104 = water_7;
    let _e107 = cover_13;
    let _e112 = max(_e88.wetness.xy, (vec2<f32>(0.8f, 1f) * max((_e94.snow.slush * smoothstep(0f, 0.004f, _e99.snow.depth)), (_e104.snow.warmth * _e107.exposure))));
    cover_13.wetness.x = _e112.x;
    cover_13.wetness.y = _e112.y;
    let _e117 = pluvia_no_flow();
    flow_6 = _e117;
    let _e119 = cover_13;
    if (_e119.outdoors > 0.5f) {
        let _e123 = position_73;
        let _e124 = normal_43;
        let _e125 = pluvia_flow(_e123, _e124);
        flow_6 = _e125;
    }
    let _e126 = flow_6;
    let _e130 = flow_6;
    wetted = (_e126.certainty * smoothstep(0.00002f, 0.0002f, _e130.depth));
    let _e136 = cover_13.wetness;
    let _e138 = cover_13;
    let _e141 = wetted;
    let _e142 = wetted;
    let _e143 = flow_6;
    let _e145 = flow_6;
    let _e150 = max(_e138.wetness.xy, vec2<f32>(_e141, max(_e142, (_e143.certainty * _e145.dampness))));
    cover_13.wetness.x = _e150.x;
    cover_13.wetness.y = _e150.y;
    let _e156 = cover_13;
    water_7.exposure = _e156.exposure;
    if (pluvia_wet.manual_level < 0f) {
        let _e162 = cover_13;
        local_47 = _e162.wetness.z;
    } else {
        let _e169 = cover_13;
        local_47 = (pluvia_wet.manual_level * smoothstep(0.3f, 0.9f, _e169.exposure));
    }
    let _e174 = local_47;
    fill = _e174;
    let _e176 = cover_13;
    let _e179 = cover_13;
    let _e183 = fill;
    let _e184 = level_1;
    if (max(max(_e176.wetness.x, _e179.wetness.y), max(_e183, _e184)) < 0.002f) {
        let _e189 = water_7;
        return _e189;
    }
    let _e190 = position_73;
    at_26 = (_e190 + pluvia_wet.anchor);
    let _e195 = normal_43;
    if (_e195.y > 0.5f) {
        let _e199 = at_26;
        local_49 = _e199.xz;
    } else {
        let _e201 = normal_43;
        let _e204 = normal_43;
        if (abs(_e201.x) > abs(_e204.z)) {
            let _e208 = at_26;
            local_48 = _e208.z;
        } else {
            let _e210 = at_26;
            local_48 = _e210.x;
        }
        let _e213 = local_48;
        let _e215 = at_26;
        local_49 = vec2<f32>(_e213, (0.125f * _e215.y));
    }
    let _e220 = local_49;
    uv_1 = _e220;
    let _e224 = uv_1;
    let _e227 = footprint_23;
    let _e229 = pluvia_pattern(0f, (0.25f * _e224), (0.25f * _e227));
    blotch = _e229.y;
    let _e234 = normal_43;
    if (_e234.y > 0.5f) {
        let _e239 = position_73;
        let _e249 = footprint_23;
        let _e254 = pluvia_pattern(0f, ((_e239.xz * pluvia_wet.puddle_pattern.z) + pluvia_wet.puddle_pattern.xy), (_e249 * pluvia_wet.puddle_pattern.z));
        low_ground = _e254.x;
    }
    let _e258 = blotch;
    let _e261 = low_ground;
    let _e269 = height_20;
    delay = (mix(0.5f, (0.5f * ((_e258 + 1f) - _e261)), pluvia_wet.raggedness) * mix(0.5f, 1f, _e269));
    let _e276 = delay;
    let _e281 = delay;
    let _e284 = cover_13;
    let _e288 = cover_13;
    water_7.soak = smoothstep((0.02f + (0.45f * _e276)), (0.55f + (0.45f * _e281)), (_e284.wetness.y + (0.15f * _e288.wetness.x)));
    let _e296 = delay;
    let _e300 = porosity_1;
    let _e303 = delay;
    let _e306 = cover_13;
    water_7.film = smoothstep((0.3f * _e296), (mix(0.45f, 0.75f, _e300) + (0.3f * _e303)), _e306.wetness.x);
    let _e315 = normal_43;
    flatness = smoothstep(0f, 0.3f, ((_e315.y - pluvia_wet.steepest_puddle) / (1f - pluvia_wet.steepest_puddle)));
    let _e327 = flatness;
    if ((_e327 > 0f) && (pluvia_wet.puddle_coverage > 0f)) {
        {
            let _e335 = low_ground;
            let _e337 = blotch;
            let _e344 = cover_13;
            let _e349 = fill;
            lowness = ((_e335 + (0.1f * (_e337 - 0.5f))) + ((pluvia_wet.hollows * _e344.hollow) * smoothstep(0f, 0.5f, _e349)));
            let _e354 = head_3;
            let _e356 = lowness;
            let _e361 = fill;
            let _e369 = fill;
            let _e374 = flatness;
            head_3 = mix(_e354, ((5f * ((_e356 - 1f) + (pluvia_wet.puddle_coverage * _e361))) - (2f * (1f - smoothstep(0f, 0.08f, _e369)))), _e374);
        }
    }
    if (pluvia_wet.manual_level < 0f) {
        let _e380 = flow_6;
        local_50 = _e380.certainty;
    } else {
        local_50 = 0f;
    }
    let _e384 = local_50;
    real = _e384;
    let _e386 = head_3;
    let _e389 = height_20;
    generated_depth = max(((_e386 + 1f) - _e389), 0f);
    let _e394 = flatness;
    let _e395 = flow_6;
    let _e400 = flow_6;
    can_stand = (max(_e394, _e395.ponded) * smoothstep(0f, 0.0005f, _e400.depth));
    let _e405 = head_3;
    let _e408 = flow_6;
    let _e414 = blotch;
    let _e419 = can_stand;
    let _e421 = real;
    head_3 = mix(_e405, mix(-2f, (((_e408.shore_depth / PLUVIA_RELIEF) - 0.35f) + (0.2f * (_e414 - 0.5f))), _e419), _e421);
    let _e423 = level_1;
    if (_e423 > 0f) {
        let _e426 = head_3;
        let _e430 = level_1;
        let _e434 = flatness;
        head_3 = max(_e426, mix(-2f, ((1.2f * _e430) - 1f), _e434));
    }
    let _e437 = head_3;
    if (_e437 > -2f) {
        let _e442 = position_73;
        let _e443 = head_3;
        let _e444 = height_20;
        let _e445 = footprint_23;
        pluvia_add_puddle((&water_7), _e442, _e443, _e444, _e445);
    }
    let _e450 = generated_depth;
    let _e452 = generated_depth;
    let _e456 = flow_6;
    let _e458 = real;
    water_7.liquid = mix(((pluvia_wet.puddle_depth * _e450) / (_e452 + 1f)), _e456.depth, _e458);
    let _e460 = water_7;
    let _e464 = level_1;
    if ((_e460.depth > 0f) && (_e464 == 0f)) {
        let _e469 = water_7;
        let _e471 = flow_6;
        let _e475 = real;
        water_7.depth = mix(_e469.depth, max(_e471.shore_depth, 0f), _e475);
    }
    let _e478 = water_7;
    let _e480 = level_1;
    if (_e480 > 0f) {
        let _e483 = water_7;
        local_51 = _e483.depth;
    } else {
        local_51 = 0f;
    }
    let _e487 = local_51;
    water_7.liquid = max(_e478.liquid, _e487);
    let _e489 = flow_6;
    if (_e489.certainty > 0f) {
        let _e494 = flow_6;
        let _e496 = flow_6;
        let _e499 = flow_6;
        let _e501 = normal_43;
        let _e505 = normal_43;
        let _e508 = flow_6;
        water_7.flow = (_e494.certainty * vec3<f32>(_e496.velocity.x, (-(dot(_e499.velocity, _e501.xz)) / _e505.y), _e508.velocity.y));
    }
    let _e513 = normal_43;
    let _e520 = normal_43;
    let _e531 = water_7;
    if ((((_e513.y < min(0.985f, pluvia_wet.steepest_puddle)) && (_e520.y > -0.3f)) && (pluvia_wet.rivulets > 0f)) && (_e531.puddle == 0f)) {
        {
            let _e537 = cover_13;
            let _e543 = cover_13;
            gathered = ((8f * _e537.wetness.wy) / (vec2(1f) + (7f * _e543.wetness.wy)));
            let _e552 = gathered;
            let _e556 = flow_6;
            let _e559 = flow_6;
            gathered.x = mix(_e552.x, smoothstep(0f, 0.0003f, _e556.depth), _e559.certainty);
            let _e563 = position_73;
            let _e564 = normal_43;
            let _e565 = gathered;
            let _e570 = normal_43;
            let _e575 = gathered;
            let _e577 = gathered;
            let _e580 = footprint_23;
            pluvia_add_rivulets((&water_7), _e563, _e564, (_e565.x * (1f - smoothstep(0.95f, 0.985f, _e570.y))), (_e575.y * _e577.y), _e580);
        }
    }
    let _e583 = flow_6;
    let _e584 = position_73;
    let _e585 = normal_43;
    let _e586 = footprint_23;
    pluvia_add_current((&water_7), _e583, _e584, _e585, _e586);
    let _e588 = water_7;
    let _e591 = water_7;
    if ((_e588.snow.ice * _e591.puddle) > 0f) {
        let _e597 = position_73;
        let _e598 = normal_43;
        let _e599 = footprint_23;
        pluvia_add_ice((&water_7), _e597, _e598, _e599);
    }
    let _e603 = water_7;
    let _e607 = water_7;
    let _e609 = water_7;
    let _e616 = water_7;
    let _e619 = water_7;
    water_7.snow.cover = (_e603.snow.cover * (1f - ((_e607.puddle * _e609.snow.slush) * (1f - smoothstep(1f, 4f, (_e616.snow.depth / (_e619.depth + 0.004f)))))));
    let _e629 = water_7;
    return _e629;
}

fn pluvia_water(position_74: vec3<f32>, normal_44: vec3<f32>, porosity_2: f32, height_21: f32, footprint_24: f32) -> PluviaWater {
    var position_75: vec3<f32>;
    var normal_45: vec3<f32>;
    var porosity_3: f32;
    var height_22: f32;
    var footprint_25: f32;

    position_75 = position_74;
    normal_45 = normal_44;
    porosity_3 = porosity_2;
    height_22 = height_21;
    footprint_25 = footprint_24;
    let _e65 = position_75;
    let _e66 = normal_45;
    let _e67 = porosity_3;
    let _e68 = height_22;
    let _e69 = footprint_25;
    let _e71 = pluvia_water_to_level(_e65, _e66, _e67, _e68, _e69, 0f);
    return _e71;
}

fn pluvia_refraction(water_8: PluviaWater) -> vec3<f32> {
    var water_9: PluviaWater;

    water_9 = water_8;
    let _e57 = water_9;
    let _e62 = water_9;
    let _e69 = water_9;
    return (vec3<f32>(-(_e57.normal.x), 0f, -(_e62.normal.z)) * (pluvia_wet.refraction * _e69.depth));
}

fn pluvia_snowy_material(material: PluviaMaterial, snow_10: PluviaSnow) -> PluviaMaterial {
    var material_1: PluviaMaterial;
    var snow_11: PluviaSnow;
    var glint: f32;
    var albedo: vec3<f32>;

    material_1 = material;
    snow_11 = snow_10;
    let _e59 = snow_11;
    let _e62 = snow_11;
    glint = (_e59.glint * step(0.9f, _e62.cover));
    let _e77 = snow_11;
    let _e80 = glint;
    albedo = (pluvia_wet.snow_colour * mix(vec3<f32>(1f, 1f, 1f), vec3<f32>(0.45f, 0.55f, 0.7f), vec3((_e77.hollow * (1f - _e80)))));
    let _e87 = albedo;
    let _e89 = albedo;
    let _e92 = material_1;
    let _e97 = snow_11;
    albedo = mix(_e87, ((0.3f * _e89) + (0.5f * _e92.albedo)), vec3((0.85f * _e97.sodden)));
    let _e103 = material_1;
    let _e105 = albedo;
    let _e106 = snow_11;
    material_1.albedo = mix(_e103.albedo, _e105, vec3(_e106.cover));
    let _e111 = material_1;
    let _e115 = snow_11;
    let _e119 = glint;
    let _e121 = snow_11;
    material_1.roughness = mix(_e111.roughness, mix(mix(0.75f, 0.2f, _e115.sodden), 0.2f, _e119), _e121.cover);
    let _e125 = material_1;
    let _e128 = snow_11;
    material_1.metallic = (_e125.metallic * (1f - _e128.cover));
    let _e133 = material_1;
    let _e135 = snow_11;
    let _e137 = snow_11;
    let _e139 = glint;
    let _e142 = snow_11;
    let _e146 = snow_11;
    let _e148 = glint;
    material_1.normal = normalize(mix(_e133.normal, mix(_e135.normal, _e137.facet, vec3(_e139)), vec3((_e142.cover * smoothstep(0f, 0.02f, (_e146.depth + _e148))))));
    let _e155 = material_1;
    return _e155;
}

fn pluvia_wet_material_under(material_2: PluviaMaterial, water_10: PluviaWater, normal_46: vec3<f32>) -> PluviaMaterial {
    var material_3: PluviaMaterial;
    var water_11: PluviaWater;
    var normal_47: vec3<f32>;
    var darkening: f32;
    var turbidity: f32;
    var filmed: f32;
    var hidden: f32;
    var surface_1: vec3<f32>;

    material_3 = material_2;
    water_11 = water_10;
    normal_47 = normal_46;
    let _e63 = water_11;
    let _e68 = material_3;
    let _e73 = material_3;
    darkening = (((pluvia_wet.darkening * _e63.soak) * mix(0.15f, 1f, _e68.porosity)) * (1f - _e73.metallic));
    let _e79 = material_3;
    let _e87 = material_3;
    let _e92 = darkening;
    material_3.albedo = (_e79.albedo * mix(vec3<f32>(1f, 1f, 1f), (vec3(0.15f) + (0.5f * _e87.albedo)), vec3(_e92)));
    let _e96 = water_11;
    let _e99 = water_11;
    let _e105 = water_11;
    turbidity = ((_e96.colour.w * _e99.puddle) * (1f - exp((-100f * _e105.depth))));
    let _e113 = material_3;
    let _e117 = water_11;
    let _e120 = water_11;
    let _e124 = water_11;
    let _e127 = turbidity;
    material_3.albedo = mix((_e113.albedo * mix(1f, (0.75f * _e117.caustics), _e120.puddle)), _e124.colour.xyz, vec3(_e127));
    let _e130 = material_3;
    let _e135 = material_3;
    let _e138 = material_3;
    filmed = min(_e130.roughness, (pluvia_wet.film_roughness + ((0.12f * _e135.porosity) * _e138.roughness)));
    let _e145 = material_3;
    let _e149 = water_11;
    let _e154 = filmed;
    let _e155 = water_11;
    material_3.roughness = mix((_e145.roughness * (1f - (0.2f * _e149.soak))), _e154, _e155.film);
    let _e158 = water_11;
    let _e161 = water_11;
    hidden = max(_e158.puddle, (0.8f * _e161.running));
    let _e167 = material_3;
    let _e169 = water_11;
    let _e171 = hidden;
    material_3.roughness = mix(_e167.roughness, _e169.roughness, _e171);
    let _e174 = material_3;
    let _e177 = water_11;
    material_3.metallic = (_e174.metallic * (1f - _e177.puddle));
    let _e182 = material_3;
    let _e188 = water_11;
    material_3.albedo = mix(_e182.albedo, vec3<f32>(0.6f, 0.6f, 0.6f), vec3(_e188.foam));
    let _e193 = material_3;
    let _e196 = water_11;
    material_3.roughness = mix(_e193.roughness, 0.4f, _e196.foam);
    let _e199 = water_11;
    let _e202 = water_11;
    let _e205 = material_3;
    let _e207 = normal_47;
    surface_1 = (_e199.normal + ((0.35f * _e202.running) * (_e205.normal - _e207)));
    let _e213 = material_3;
    let _e215 = normal_47;
    let _e217 = water_11;
    let _e222 = surface_1;
    let _e223 = hidden;
    material_3.normal = normalize(mix(mix(_e213.normal, _e215, vec3((0.25f * _e217.film))), _e222, vec3(_e223)));
    let _e227 = water_11;
    if (_e227.snow.cover > 0f) {
        let _e232 = material_3;
        let _e233 = water_11;
        let _e235 = pluvia_snowy_material(_e232, _e233.snow);
        material_3 = _e235;
    }
    let _e236 = material_3;
    return _e236;
}

fn pluvia_wet_material(material_4: PluviaMaterial, position_76: vec3<f32>, normal_48: vec3<f32>, footprint_26: f32) -> PluviaMaterial {
    var material_5: PluviaMaterial;
    var position_77: vec3<f32>;
    var normal_49: vec3<f32>;
    var footprint_27: f32;

    material_5 = material_4;
    position_77 = position_76;
    normal_49 = normal_48;
    footprint_27 = footprint_26;
    let _e63 = material_5;
    let _e64 = position_77;
    let _e65 = normal_49;
    let _e66 = material_5;
    let _e68 = material_5;
    let _e70 = footprint_27;
    let _e71 = pluvia_water(_e64, _e65, _e66.porosity, _e68.height, _e70);
    let _e72 = normal_49;
    let _e73 = pluvia_wet_material_under(_e63, _e71, _e72);
    return _e73;
}

fn pluvia_still_pane(position_78: vec3<f32>) -> PluviaPane {
    var position_79: vec3<f32>;
    var pane: PluviaPane;

    position_79 = position_78;
    let _e64 = position_79;
    pane.local = (_e64 + pluvia_wet.anchor);
    pane.scene_from_local = mat3x3<f32>(vec3<f32>(1f, 0f, 0f), vec3<f32>(0f, 1f, 0f), vec3<f32>(0f, 0f, 1f));
    pane.velocity = vec3<f32>(0f, 0f, 0f);
    let _e90 = pane;
    return _e90;
}

fn pluvia_chances(cell_10: vec2<f32>, stream: f32) -> vec4<f32> {
    var cell_11: vec2<f32>;
    var stream_1: f32;
    var v: vec3<u32>;
    var turn: u32 = 0u;

    cell_11 = cell_10;
    stream_1 = stream;
    let _e64 = cell_11;
    let _e65 = stream_1;
    v = ((vec3<u32>(vec3<i32>(vec3<f32>(_e64.x, _e64.y, _e65))) * 1664525u) + vec3(1013904223u));
    loop {
        let _e79 = turn;
        if !((_e79 < 2u)) {
            break;
        }
        {
            let _e86 = v;
            let _e87 = v;
            let _e89 = v;
            v = (_e86 + (_e87.yzx * _e89.zxy));
            let _e93 = v;
            let _e94 = v;
            v = (_e93 ^ (_e94 >> vec3(16u)));
        }
        continuing {
            let _e83 = turn;
            turn = (_e83 + 1u);
        }
    }
    let _e100 = v;
    let _e102 = v;
    let _e104 = v;
    let _e106 = v;
    let _e111 = v;
    return (vec4<f32>((vec4<u32>(_e100.x, _e102.y, _e104.z, ((_e106.x >> 12u) ^ (_e111.y >> 14u))) & vec4(4095u))) / vec4(4096f));
}

fn pluvia_join_bead(water_12: vec3<f32>, offset_11: vec2<f32>, radius: f32) -> vec3<f32> {
    var water_13: vec3<f32>;
    var offset_12: vec2<f32>;
    var radius_1: f32;
    var away_3: f32;
    var steepness: f32;
    var local_52: f32;
    var height_23: f32;
    var share_9: f32;
    var joined: vec3<f32>;

    water_13 = water_12;
    offset_12 = offset_11;
    radius_1 = radius;
    let _e66 = offset_12;
    away_3 = length(_e66);
    let _e69 = away_3;
    let _e70 = radius_1;
    steepness = min((_e69 / _e70), 1f);
    let _e75 = away_3;
    let _e76 = radius_1;
    if (_e75 < _e76) {
        let _e79 = radius_1;
        let _e80 = away_3;
        let _e81 = steepness;
        local_52 = (0.5f * (_e79 - (_e80 * _e81)));
    } else {
        let _e85 = radius_1;
        let _e86 = away_3;
        local_52 = (_e85 - _e86);
    }
    let _e89 = local_52;
    height_23 = _e89;
    let _e93 = height_23;
    let _e94 = water_13;
    share_9 = clamp((0.5f + ((0.5f * (_e93 - _e94.z)) / PLUVIA_BEAD_NECK)), 0f, 1f);
    let _e104 = water_13;
    let _e105 = offset_12;
    let _e106 = steepness;
    let _e110 = steepness;
    let _e114 = away_3;
    let _e118 = (_e105 * ((-(_e106) * (0.6f + (0.4f * _e110))) / max(_e114, 0.0000001f)));
    let _e119 = height_23;
    let _e123 = share_9;
    joined = mix(_e104, vec3<f32>(_e118.x, _e118.y, _e119), vec3(_e123));
    let _e127 = joined;
    let _e130 = share_9;
    let _e133 = share_9;
    return (_e127 + vec3<f32>(0f, 0f, ((PLUVIA_BEAD_NECK * _e130) * (1f - _e133))));
}

fn pluvia_add_runners(water_14: vec3<f32>, at_27: vec2<f32>, sector: f32, drive: f32, feed: f32, cleared: ptr<function, f32>) -> vec3<f32> {
    var water_15: vec3<f32>;
    var at_28: vec2<f32>;
    var sector_1: f32;
    var drive_1: f32;
    var feed_1: f32;
    var lanes_per_metre: f32 = 32f;
    var spacing_11: f32 = 0.5f;
    var turn_1: f32 = 6.2831855f;
    var along_1: vec2<f32>;
    var across_2: vec2<f32>;
    var place_4: vec2<f32>;
    var lane: f32;
    var chances: vec4<f32>;
    var speed_1: f32;
    var excess: f32;
    var presence: f32;
    var start: f32;
    var steady: f32;
    var phase_2: f32;
    var head_4: f32;
    var behind_2: f32;
    var radius_2: f32;
    var wander_3: f32;
    var aside: f32;
    var local_53: f32;
    var passed: f32;
    var tail: f32;
    var thread: f32;
    var local_54: f32;
    var row_2: f32;
    var size_7: f32;
    var local_55: vec3<f32>;

    water_15 = water_14;
    at_28 = at_27;
    sector_1 = sector;
    drive_1 = drive;
    feed_1 = feed;
    let _e77 = turn_1;
    let _e78 = sector_1;
    let _e82 = turn_1;
    let _e83 = sector_1;
    along_1 = vec2<f32>(cos(((_e77 * _e78) / PLUVIA_RUNNER_DIRECTIONS)), sin(((_e82 * _e83) / PLUVIA_RUNNER_DIRECTIONS)));
    let _e89 = along_1;
    let _e92 = along_1;
    across_2 = vec2<f32>(-(_e89.y), _e92.x);
    let _e96 = at_28;
    let _e97 = across_2;
    let _e99 = at_28;
    let _e100 = along_1;
    place_4 = vec2<f32>(dot(_e96, _e97), dot(_e99, _e100));
    let _e104 = place_4;
    let _e106 = lanes_per_metre;
    lane = floor((_e104.x * _e106));
    let _e110 = lane;
    let _e111 = sector_1;
    let _e114 = pluvia_chances(vec2<f32>(_e110, _e111), 0f);
    chances = _e114;
    let _e118 = chances;
    let _e124 = spacing_11;
    speed_1 = ((floor((6f * exp2((6f * _e118.x)))) * _e124) / PLUVIA_PERIOD);
    let _e129 = drive_1;
    let _e131 = speed_1;
    excess = log2(((0.2f * _e129) / _e131));
    let _e137 = feed_1;
    let _e138 = chances;
    let _e144 = excess;
    let _e150 = excess;
    presence = ((smoothstep(0f, 0.1f, (_e137 - _e138.y)) * smoothstep(0f, 0.3f, _e144)) * (1f - smoothstep(4f, 4.3f, _e150)));
    let _e155 = presence;
    if (_e155 <= 0f) {
        let _e158 = water_15;
        return _e158;
    }
    let _e159 = speed_1;
    let _e163 = spacing_11;
    let _e165 = chances;
    let _e169 = spacing_11;
    start = (fract((((_e159 * pluvia_wet.time) / _e163) + _e165.z)) * _e169);
    let _e172 = start;
    let _e173 = place_4;
    let _e175 = start;
    let _e179 = spacing_11;
    let _e182 = spacing_11;
    steady = (_e172 + (ceil((((_e173.y - _e175) - 0.03f) / _e179)) * _e182));
    let _e186 = turn_1;
    let _e187 = chances;
    phase_2 = (_e186 * _e187.w);
    let _e191 = steady;
    let _e194 = steady;
    let _e196 = phase_2;
    let _e203 = steady;
    let _e205 = phase_2;
    head_4 = ((_e191 + (0.0065f * sin(((67f * _e194) + _e196)))) + (0.0025f * sin(((173f * _e203) - _e205))));
    let _e211 = head_4;
    let _e212 = place_4;
    behind_2 = (_e211 - _e212.y);
    let _e216 = presence;
    let _e221 = steady;
    let _e223 = phase_2;
    let _e229 = drive_1;
    radius_2 = (((_e216 * PLUVIA_SLIDING_RADIUS) * (1.7f + (0.45f * sin(((5f * _e221) + _e223))))) / clamp(sqrt(_e229), 0.65f, 1.3f));
    let _e238 = place_4;
    let _e241 = phase_2;
    let _e247 = place_4;
    let _e251 = phase_2;
    let _e259 = place_4;
    let _e262 = phase_2;
    wander_3 = (((0.005f * sin(((17f * _e238.y) + _e241))) + (0.002f * sin(((61f * _e247.y) + (3f * _e251))))) + (0.0006f * sin(((197f * _e259.y) + _e262))));
    let _e268 = place_4;
    let _e270 = lane;
    let _e274 = chances;
    let _e278 = lanes_per_metre;
    let _e281 = wander_3;
    aside = ((_e268.x - (((_e270 + 0.4f) + (0.2f * _e274.z)) / _e278)) - _e281);
    let _e284 = behind_2;
    if (_e284 < 0f) {
        let _e287 = behind_2;
        let _e288 = spacing_11;
        local_53 = (_e287 + _e288);
    } else {
        let _e290 = behind_2;
        local_53 = _e290;
    }
    let _e292 = local_53;
    let _e293 = speed_1;
    passed = (_e292 / _e293);
    let _e296 = passed;
    let _e297 = (*cleared);
    if (_e296 > _e297) {
        let _e299 = water_15;
        return _e299;
    }
    let _e300 = aside;
    let _e303 = radius_2;
    if (abs(_e300) < (1.4f * _e303)) {
        let _e306 = passed;
        (*cleared) = _e306;
    }
    let _e307 = behind_2;
    tail = max(_e307, 0f);
    let _e312 = radius_2;
    let _e315 = tail;
    let _e318 = speed_1;
    thread = ((0.55f * _e312) * (1f - (_e315 / (0.06f + (1.2f * _e318)))));
    let _e325 = water_15;
    let _e326 = across_2;
    let _e327 = aside;
    let _e331 = tail;
    let _e333 = radius_2;
    let _e337 = along_1;
    let _e338 = behind_2;
    if (_e338 > 0f) {
        let _e342 = behind_2;
        local_54 = (0.5f * _e342);
    } else {
        let _e344 = behind_2;
        local_54 = _e344;
    }
    let _e346 = local_54;
    let _e349 = radius_2;
    let _e350 = pluvia_join_bead(_e325, (((_e326 * _e327) * (1f + ((0.25f * _e331) / _e333))) - (_e337 * _e346)), _e349);
    water_15 = _e350;
    let _e351 = behind_2;
    let _e354 = thread;
    if ((_e351 > 0f) && (_e354 > 0.0001f)) {
        let _e358 = water_15;
        let _e359 = across_2;
        let _e360 = aside;
        let _e362 = thread;
        let _e363 = pluvia_join_bead(_e358, (_e359 * _e360), _e362);
        return _e363;
    }
    let _e364 = place_4;
    row_2 = floor((_e364.y * 200f));
    let _e370 = lane;
    let _e371 = row_2;
    let _e374 = pluvia_chances(vec2<f32>(_e370, _e371), 1f);
    size_7 = _e374.x;
    let _e377 = behind_2;
    let _e380 = size_7;
    if ((_e377 > 0f) && (_e380 > 0.35f)) {
        let _e384 = water_15;
        let _e385 = across_2;
        let _e386 = aside;
        let _e388 = along_1;
        let _e389 = place_4;
        let _e391 = row_2;
        let _e400 = radius_2;
        let _e402 = size_7;
        let _e404 = pluvia_join_bead(_e384, ((_e385 * _e386) + (_e388 * (_e389.y - ((_e391 + 0.5f) / 200f)))), ((0.35f * _e400) * _e402));
        local_55 = _e404;
    } else {
        let _e405 = water_15;
        local_55 = _e405;
    }
    let _e407 = local_55;
    return _e407;
}

fn pluvia_add_resting_beads(water_16: vec3<f32>, at_29: vec2<f32>, cells_per_metre: f32, drive_2: vec2<f32>, amount: f32, cleared_1: f32) -> vec3<f32> {
    var water_17: vec3<f32>;
    var at_30: vec2<f32>;
    var cells_per_metre_1: f32;
    var drive_3: vec2<f32>;
    var amount_1: f32;
    var cleared_2: f32;
    var lifetime: f32 = 16f;
    var cell_12: vec2<f32>;
    var repeated: vec2<f32>;
    var clock_2: f32;
    var life_2: f32;
    var chances_1: vec4<f32>;
    var largest: f32;
    var radius_3: f32;
    var offset_13: vec2<f32>;
    var size_8: f32;
    var pull: vec2<f32>;
    var unit: vec2<f32>;

    water_17 = water_16;
    at_30 = at_29;
    cells_per_metre_1 = cells_per_metre;
    drive_3 = drive_2;
    amount_1 = amount;
    cleared_2 = cleared_1;
    let _e74 = at_30;
    let _e75 = cells_per_metre_1;
    cell_12 = floor((_e74 * _e75));
    let _e79 = cell_12;
    let _e80 = cell_12;
    let _e81 = cells_per_metre_1;
    let _e86 = cells_per_metre_1;
    repeated = (_e79 - (floor((_e80 / vec2((PLUVIA_PERIOD * _e81)))) * (PLUVIA_PERIOD * _e86)));
    let _e93 = lifetime;
    let _e95 = repeated;
    let _e96 = cells_per_metre_1;
    let _e97 = pluvia_chances(_e95, _e96);
    clock_2 = ((pluvia_wet.bead_clock / _e93) + _e97.x);
    let _e101 = clock_2;
    life_2 = fract(_e101);
    let _e104 = repeated;
    let _e105 = cells_per_metre_1;
    let _e108 = clock_2;
    let _e110 = lifetime;
    let _e117 = pluvia_chances(_e104, ((_e105 + 1f) + (fract(((floor(_e108) * _e110) / PLUVIA_PERIOD)) * 16f)));
    chances_1 = _e117;
    let _e120 = cells_per_metre_1;
    let _e122 = drive_3;
    largest = min((0.27f / _e120), ((PLUVIA_SLIDING_RADIUS * inverseSqrt(max(length(_e122), 0.15f))) * 1.5f));
    let _e132 = largest;
    let _e135 = chances_1;
    let _e143 = life_2;
    let _e151 = life_2;
    radius_3 = (((_e132 * (0.3f + (0.7f * _e135.z))) * (0.76f + (0.08f * floor((4f * _e143))))) * min((100f * (1f - _e151)), 1f));
    let _e158 = radius_3;
    let _e161 = amount_1;
    let _e163 = cells_per_metre_1;
    let _e170 = chances_1;
    radius_3 = (_e158 * smoothstep(0f, 0.15f, ((_e161 * min((0.35f + (_e163 / 200f)), 1f)) - _e170.w)));
    let _e175 = radius_3;
    let _e178 = cleared_2;
    let _e180 = life_2;
    let _e181 = lifetime;
    let _e183 = cleared_2;
    if ((_e175 < 0.00005f) || ((_e178 < PLUVIA_NEVER) && ((_e180 * _e181) > (_e183 * pluvia_wet.bead_rate)))) {
        let _e190 = water_17;
        return _e190;
    }
    let _e191 = at_30;
    let _e192 = cell_12;
    let _e197 = chances_1;
    let _e205 = radius_3;
    let _e207 = cells_per_metre_1;
    let _e214 = cells_per_metre_1;
    offset_13 = (_e191 - (((_e192 + vec2(0.5f)) + (((2f * _e197.xy) - vec2(1f)) * max((0.48f - ((1.25f * _e205) * _e207)), 0f))) / vec2(_e214)));
    let _e219 = radius_3;
    size_8 = min((_e219 / PLUVIA_SLIDING_RADIUS), 1f);
    let _e224 = drive_3;
    let _e225 = drive_3;
    pull = (_e224 / vec2(max(length(_e225), 1f)));
    let _e232 = offset_13;
    let _e233 = radius_3;
    unit = (_e232 / vec2(_e233));
    let _e237 = offset_13;
    let _e239 = size_8;
    let _e241 = radius_3;
    let _e243 = pull;
    let _e245 = unit;
    let _e246 = pull;
    let _e250 = unit;
    let _e251 = unit;
    offset_13 = (_e237 - ((((0.18f * _e239) * _e241) * _e243) * clamp((dot(_e245, _e246) - (0.6f * (1f - dot(_e250, _e251)))), -1f, 1f)));
    let _e262 = offset_13;
    let _e264 = size_8;
    let _e266 = radius_3;
    let _e269 = unit;
    let _e273 = chances_1;
    offset_13 = (_e262 + (((0.09f * _e264) * _e266) * sin(((2.6f * _e269.yx) + (40f * _e273.xy)))));
    let _e280 = water_17;
    let _e281 = offset_13;
    let _e282 = radius_3;
    let _e283 = pluvia_join_bead(_e280, _e281, _e282);
    return _e283;
}

fn pluvia_bead_field(at_31: vec2<f32>, drive_4: vec2<f32>, amount_2: f32, feed_2: f32, cleared_3: f32, footprint_28: f32) -> vec3<f32> {
    var at_32: vec2<f32>;
    var drive_5: vec2<f32>;
    var amount_3: f32;
    var feed_3: f32;
    var cleared_4: f32;
    var footprint_29: f32;
    var water_18: vec3<f32> = vec3<f32>(0f, 0f, -1f);
    var ripple_2: vec2<f32> = vec2<f32>(0f, 0f);
    var strength_1: f32;
    var bearing_2: f32;
    var sheet_1: f32;
    var next_3: f32 = 0f;
    var sector_2: f32;
    var weight_10: f32;
    var angle: f32;
    var grid: f32 = 0f;
    var cells_per_metre_2: f32;
    var coverage: f32;

    at_32 = at_31;
    drive_5 = drive_4;
    amount_3 = amount_2;
    feed_3 = feed_2;
    cleared_4 = cleared_3;
    footprint_29 = footprint_28;
    let _e82 = drive_5;
    strength_1 = length(_e82);
    let _e85 = drive_5;
    let _e87 = drive_5;
    bearing_2 = (((atan2(_e85.y, (_e87.x + 0.000000001f)) / 6.2831855f) * PLUVIA_RUNNER_DIRECTIONS) + PLUVIA_RUNNER_DIRECTIONS);
    let _e100 = feed_3;
    let _e105 = cleared_4;
    let _e111 = footprint_29;
    sheet_1 = (((0.016f * smoothstep(0.6f, 1f, _e100)) * smoothstep(0f, 1.5f, _e105)) * (1f - smoothstep(0.008f, 0.025f, _e111)));
    loop {
        let _e118 = next_3;
        let _e121 = feed_3;
        if !(((_e118 < 2f) && (_e121 > 0f))) {
            break;
        }
        {
            let _e129 = bearing_2;
            let _e131 = next_3;
            sector_2 = (fract(((floor(_e129) + _e131) / PLUVIA_RUNNER_DIRECTIONS)) * PLUVIA_RUNNER_DIRECTIONS);
            let _e138 = next_3;
            let _e140 = bearing_2;
            weight_10 = abs(((1f - _e138) - fract(_e140)));
            let _e145 = water_18;
            let _e146 = at_32;
            let _e147 = sector_2;
            let _e148 = strength_1;
            let _e151 = weight_10;
            let _e152 = feed_3;
            let _e156 = pluvia_add_runners(_e145, _e146, _e147, max(_e148, 0.0001f), (_e151 * _e152), (&cleared_4));
            water_18 = _e156;
            let _e158 = sector_2;
            angle = ((6.2831855f * _e158) / PLUVIA_RUNNER_DIRECTIONS);
            let _e162 = ripple_2;
            let _e163 = weight_10;
            let _e164 = sheet_1;
            let _e168 = at_32;
            let _e174 = angle;
            let _e176 = angle;
            let _e182 = footprint_29;
            let _e184 = pluvia_pattern(1f, ((2f * _e168) - ((0.5f * pluvia_wet.time) * vec2<f32>(cos(_e174), sin(_e176)))), (2f * _e182));
            ripple_2 = (_e162 + ((_e163 * _e164) * _e184.xy));
        }
        continuing {
            let _e126 = next_3;
            next_3 = (_e126 + 1f);
        }
    }
    loop {
        let _e190 = grid;
        if !((_e190 < 4f)) {
            break;
        }
        {
            let _e199 = grid;
            cells_per_metre_2 = floor((56f * exp2((0.8f * _e199))));
            let _e205 = footprint_29;
            let _e206 = cells_per_metre_2;
            if ((_e205 * _e206) < 0.6f) {
                let _e210 = water_18;
                let _e211 = at_32;
                let _e213 = grid;
                let _e217 = cells_per_metre_2;
                let _e218 = drive_5;
                let _e219 = amount_3;
                let _e220 = cleared_4;
                let _e221 = pluvia_add_resting_beads(_e210, (_e211 + vec2((0.0013f * _e213))), _e217, _e218, _e219, _e220);
                water_18 = _e221;
            }
        }
        continuing {
            let _e194 = grid;
            grid = (_e194 + 1f);
        }
    }
    let _e223 = water_18;
    let _e225 = footprint_29;
    let _e232 = footprint_29;
    let _e240 = footprint_29;
    coverage = ((clamp((0.5f + (_e223.z / _e225)), 0f, 1f) * min((0.0012f / _e232), 1f)) * (1f - smoothstep(0.007f, 0.0107f, _e240)));
    let _e245 = ripple_2;
    let _e246 = water_18;
    let _e250 = water_18;
    let _e253 = footprint_29;
    let _e260 = mix(_e245, _e246.xy, vec2(clamp((1f + ((2f * _e250.z) / _e253)), 0f, 1f)));
    let _e261 = coverage;
    return vec3<f32>(_e260.x, _e260.y, _e261);
}

fn pluvia_since_wiped(position_80: vec3<f32>) -> f32 {
    var position_81: vec3<f32>;
    var since: f32 = PLUVIA_NEVER;
    var i_5: u32 = 0u;
    var wipe: PluviaWipe;
    var stroke: vec3<f32>;
    var offset_14: vec3<f32>;

    position_81 = position_80;
    loop {
        let _e65 = i_5;
        if !((_e65 < pluvia_wet.wipe_count)) {
            break;
        }
        {
            let _e73 = i_5;
            wipe = pluvia_wet.wipes[_e73];
            let _e78 = wipe;
            let _e80 = wipe;
            stroke = (_e78.to - _e80.from_);
            let _e84 = position_81;
            let _e85 = wipe;
            offset_14 = (_e84 - _e85.from_);
            let _e89 = offset_14;
            let _e90 = stroke;
            let _e91 = offset_14;
            let _e92 = stroke;
            let _e94 = stroke;
            let _e95 = stroke;
            offset_14 = (_e89 - (_e90 * clamp((dot(_e91, _e92) / max(dot(_e94, _e95), 0.000000000001f)), 0f, 1f)));
            let _e105 = offset_14;
            let _e106 = offset_14;
            let _e108 = wipe;
            let _e110 = wipe;
            if (dot(_e105, _e106) < (_e108.radius * _e110.radius)) {
                let _e114 = since;
                let _e115 = wipe;
                since = min(_e114, _e115.age);
            }
        }
        continuing {
            let _e70 = i_5;
            i_5 = (_e70 + 1u);
        }
    }
    let _e118 = since;
    return _e118;
}

fn pluvia_beads_from(field: vec3<f32>, tangent: vec3<f32>, bitangent: vec3<f32>, outward_4: vec3<f32>) -> PluviaBeads {
    var field_1: vec3<f32>;
    var tangent_1: vec3<f32>;
    var bitangent_1: vec3<f32>;
    var outward_5: vec3<f32>;
    var beads: PluviaBeads;

    field_1 = field;
    tangent_1 = tangent;
    bitangent_1 = bitangent;
    outward_5 = outward_4;
    let _e70 = field_1;
    beads.coverage = _e70.z;
    let _e73 = outward_5;
    beads.outward = _e73;
    let _e75 = outward_5;
    let _e77 = field_1;
    let _e79 = tangent_1;
    let _e81 = field_1;
    let _e83 = bitangent_1;
    beads.normal = normalize((_e75 - (1.5f * ((_e77.x * _e79) + (_e81.y * _e83)))));
    let _e92 = field_1;
    let _e97 = field_1;
    beads.transmittance = (1f - ((0.75f * _e92.z) * smoothstep(0.6f, 1f, length(_e97.xy))));
    beads.exposure = 0f;
    beads.roughness = 0f;
    let _e106 = beads;
    return _e106;
}

fn pluvia_is_under_roof(position_82: vec3<f32>) -> bool {
    var position_83: vec3<f32>;
    var number_4: u32;
    var window_22: PluviaWindow;
    var thickness: f32;
    var is_roofed: bool = false;
    var k_5: u32 = 0u;
    var column_15: vec2<f32>;
    var place_5: vec2<f32>;
    var mapped_9: vec3<f32>;
    var found_1: PluviaFloor;
    var over_2: f32;

    position_83 = position_82;
    let _e62 = position_83;
    let _e63 = pluvia_window_at(_e62);
    number_4 = _e63;
    let _e65 = number_4;
    if (_e65 == PLUVIA_WINDOWS) {
        return false;
    }
    let _e68 = number_4;
    window_22 = pluvia_wet.windows[_e68];
    let _e75 = window_22;
    thickness = (0.015f + (0.04f / _e75.columns_per_metre));
    loop {
        let _e84 = k_5;
        if !((_e84 < 4u)) {
            break;
        }
        {
            let _e91 = window_22;
            let _e92 = position_83;
            let _e93 = pluvia_column_at(_e91, _e92);
            let _e95 = k_5;
            let _e99 = k_5;
            column_15 = (floor(_e93) + vec2<f32>(f32((_e95 & 1u)), f32((_e99 >> 1u))));
            let _e107 = window_22;
            let _e108 = column_15;
            let _e109 = pluvia_column_position(_e107, _e108);
            place_5 = _e109;
            let _e111 = position_83;
            let _e112 = place_5;
            let _e117 = place_5;
            mapped_9 = (_e111 + vec3<f32>(-(_e112.x), pluvia_wet.lift, -(_e117.y)));
            let _e123 = window_22;
            let _e124 = column_15;
            let _e126 = pluvia_column_entry(_e123, vec2<u32>(_e124));
            let _e127 = pluvia_top_floor(_e126);
            let _e129 = mapped_9;
            let _e130 = mapped_9;
            let _e133 = pluvia_find_floor(_e127, true, _e129, _e130.y, 1000000000f);
            found_1 = _e133;
            let _e135 = found_1;
            if ((_e135.water.w & 1280u) != 0u) {
                continue;
            }
            let _e144 = found_1;
            let _e145 = mapped_9;
            let _e146 = pluvia_over_plane(_e144, _e145);
            over_2 = _e146;
            let _e148 = over_2;
            let _e150 = thickness;
            if (abs(_e148) < _e150) {
                return false;
            }
            let _e153 = is_roofed;
            let _e154 = over_2;
            is_roofed = (_e153 || (_e154 < 0f));
        }
        continuing {
            let _e88 = k_5;
            k_5 = (_e88 + 1u);
        }
    }
    let _e158 = is_roofed;
    return _e158;
}

fn pluvia_beads(position_84: vec3<f32>, normal_50: vec3<f32>, pane_1: PluviaPane, footprint_30: f32) -> PluviaBeads {
    var position_85: vec3<f32>;
    var normal_51: vec3<f32>;
    var pane_2: PluviaPane;
    var footprint_31: f32;
    var cover_14: PluviaCover;
    var outward_6: vec3<f32>;
    var side_3: f32 = 1f;
    var found_2: PluviaCover;
    var film: f32;
    var amount_4: f32;
    var axes: mat3x3<f32>;
    var facing_4: vec3<f32>;
    var local_56: vec3<f32>;
    var u_1: vec3<f32>;
    var v_1: vec3<f32>;
    var tangent_2: vec3<f32>;
    var bitangent_2: vec3<f32>;
    var air_4: vec3<f32>;
    var force: vec3<f32>;
    var at_33: vec2<f32>;
    var drive_6: vec2<f32>;
    var rain_1: f32;
    var feed_4: f32;
    var cleared_5: f32;
    var beads_1: PluviaBeads;

    position_85 = position_84;
    normal_51 = normal_50;
    pane_2 = pane_1;
    footprint_31 = footprint_30;
    let _e68 = pluvia_dry();
    cover_14 = _e68;
    let _e70 = normal_51;
    outward_6 = _e70;
    loop {
        let _e74 = side_3;
        if !(((_e74 >= -1f) && (pluvia_wet.beads > 0f))) {
            break;
        }
        {
            let _e87 = position_85;
            let _e88 = side_3;
            let _e89 = normal_51;
            let _e91 = pluvia_cover(_e87, (_e88 * _e89));
            found_2 = _e91;
            let _e93 = found_2;
            let _e96 = cover_14;
            if (_e93.wetness.x <= _e96.wetness.x) {
                continue;
            }
            let _e100 = found_2;
            cover_14 = _e100;
            let _e101 = side_3;
            let _e102 = normal_51;
            outward_6 = (_e101 * _e102);
        }
        continuing {
            let _e84 = side_3;
            side_3 = (_e84 - 2f);
        }
    }
    let _e106 = cover_14;
    film = (pluvia_wet.beads * _e106.wetness.x);
    let _e112 = film;
    let _e116 = film;
    amount_4 = ((8f * _e112) / (1f + (7f * min(_e116, 1f))));
    let _e123 = amount_4;
    let _e126 = outward_6;
    let _e130 = position_85;
    let _e131 = pluvia_is_under_roof(_e130);
    if ((_e123 < 0.02f) || ((_e126.y > 0.375f) && _e131)) {
        let _e138 = normal_51;
        let _e139 = normal_51;
        let _e140 = normal_51;
        let _e141 = pluvia_beads_from(vec3<f32>(0f, 0f, 0f), _e138, _e139, _e140);
        return _e141;
    }
    let _e142 = pane_2;
    axes = _e142.scene_from_local;
    let _e146 = outward_6;
    let _e149 = axes[0];
    let _e151 = outward_6;
    let _e154 = axes[1];
    let _e156 = outward_6;
    let _e159 = axes[2];
    facing_4 = normalize(round((2.83f * vec3<f32>(dot(_e146, _e149), dot(_e151, _e154), dot(_e156, _e159)))));
    let _e166 = facing_4;
    if (abs(_e166.y) > 0.99f) {
        local_56 = vec3<f32>(1f, 0f, 0f);
    } else {
        let _e175 = facing_4;
        let _e178 = facing_4;
        local_56 = vec3<f32>(_e175.z, 0f, -(_e178.x));
    }
    let _e183 = local_56;
    u_1 = normalize(_e183);
    let _e186 = facing_4;
    let _e187 = u_1;
    v_1 = cross(_e186, _e187);
    let _e190 = u_1;
    let _e194 = axes[0];
    let _e196 = u_1;
    let _e200 = axes[2];
    tangent_2 = ((_e190.x * _e194) + (_e196.z * _e200));
    let _e204 = v_1;
    let _e208 = axes[0];
    let _e210 = v_1;
    let _e214 = axes[1];
    let _e217 = v_1;
    let _e221 = axes[2];
    bitangent_2 = (((_e204.x * _e208) + (_e210.y * _e214)) + (_e217.z * _e221));
    let _e229 = pane_2;
    air_4 = (((0.5f * pluvia_wet.wind) - _e229.velocity) / vec3(9f));
    let _e236 = air_4;
    let _e238 = air_4;
    force = ((length(_e236) * _e238) - vec3<f32>(0f, 1f, 0f));
    let _e246 = force;
    let _e247 = outward_6;
    let _e248 = force;
    let _e249 = outward_6;
    force = (_e246 - (_e247 * dot(_e248, _e249)));
    let _e253 = pane_2;
    let _e255 = u_1;
    let _e257 = pane_2;
    let _e259 = v_1;
    at_33 = vec2<f32>(dot(_e253.local, _e255), dot(_e257.local, _e259));
    let _e263 = force;
    let _e264 = tangent_2;
    let _e266 = force;
    let _e267 = bitangent_2;
    drive_6 = vec2<f32>(dot(_e263, _e264), dot(_e266, _e267));
    let _e271 = position_85;
    let _e272 = pluvia_rain_at(_e271);
    rain_1 = _e272.x;
    let _e275 = amount_4;
    let _e276 = amount_4;
    let _e278 = cover_14;
    let _e281 = rain_1;
    let _e283 = rain_1;
    feed_4 = min(((((_e275 * _e276) * _e278.exposure) * _e281) / (_e283 + 8f)), 1f);
    let _e290 = position_85;
    let _e291 = pluvia_since_wiped(_e290);
    cleared_5 = _e291;
    let _e293 = at_33;
    let _e294 = drive_6;
    let _e295 = amount_4;
    let _e296 = feed_4;
    let _e297 = cleared_5;
    let _e298 = footprint_31;
    let _e299 = pluvia_bead_field(_e293, _e294, _e295, _e296, _e297, _e298);
    let _e300 = tangent_2;
    let _e301 = bitangent_2;
    let _e302 = outward_6;
    let _e303 = pluvia_beads_from(_e299, _e300, _e301, _e302);
    beads_1 = _e303;
    let _e306 = cover_14;
    beads_1.exposure = _e306.exposure;
    let _e310 = amount_4;
    let _e316 = footprint_31;
    let _e320 = cleared_5;
    beads_1.roughness = (((0.25f * min(_e310, 1f)) * smoothstep(0.001f, 0.01f, _e316)) * min((0.1f * _e320), 1f));
    let _e325 = beads_1;
    return _e325;
}

fn pluvia_through_beads(beads_2: PluviaBeads, sight_4: vec3<f32>) -> vec3<f32> {
    var beads_3: PluviaBeads;
    var sight_5: vec3<f32>;

    beads_3 = beads_2;
    sight_5 = sight_4;
    let _e64 = sight_5;
    let _e66 = beads_3;
    let _e68 = beads_3;
    let _e70 = beads_3;
    let _e75 = beads_3;
    return normalize((_e64 - (0.33f * ((_e66.normal / vec3(dot(_e68.normal, _e70.outward))) - _e75.outward))));
}

fn pluvia_wind_cell_at(position_86: vec3<f32>) -> vec3<f32> {
    var position_87: vec3<f32>;

    position_87 = position_86;
    let _e71 = position_87;
    return ((_e71 - pluvia_wind.corner) * pluvia_wind.cells_per_metre);
}

fn pluvia_wind_inset(at_34: vec3<f32>) -> f32 {
    var at_35: vec3<f32>;
    var inset_1: vec3<f32>;

    at_35 = at_34;
    let _e71 = at_35;
    let _e78 = at_35;
    inset_1 = min(_e71, ((vec3<f32>(pluvia_wind.size) - vec3(1f)) - _e78));
    let _e82 = inset_1;
    let _e84 = inset_1;
    let _e86 = inset_1;
    return min(_e82.x, min(_e84.y, _e86.z));
}

fn pluvia_wind_word(cell_13: vec3<u32>) -> u32 {
    var cell_14: vec3<u32>;
    var shifted_3: vec3<u32>;
    var stored_5: vec3<u32>;

    cell_14 = cell_13;
    let _e71 = cell_14;
    shifted_3 = (_e71 + pluvia_wind.wrap);
    let _e76 = shifted_3;
    let _e77 = shifted_3;
    stored_5 = min(_e76, (_e77 - pluvia_wind.size));
    let _e83 = stored_5;
    let _e89 = stored_5;
    let _e96 = stored_5;
    let _e100 = pluvia_wind_cells[((((_e83.z * pluvia_wind.size.y) + _e89.y) * pluvia_wind.size.x) + _e96.x)];
    return _e100;
}

fn pluvia_unit_wind(position_88: vec3<f32>) -> vec3<f32> {
    var position_89: vec3<f32>;
    var at_36: vec3<f32>;
    var texels_2: vec4<f32>;

    position_89 = position_88;
    let _e71 = position_89;
    let _e72 = pluvia_wind_cell_at(_e71);
    at_36 = _e72;
    let _e74 = at_36;
    let _e75 = pluvia_wind_inset(_e74);
    if (_e75 <= 0f) {
        return vec3<f32>(pluvia_wind.heading.x, 0f, pluvia_wind.heading.y);
    }
    let _e86 = at_36;
    let _e99 = textureSampleLevel(pluvia_wind_field, pluvia_repeated, (((_e86 + vec3<f32>(pluvia_wind.wrap)) + vec3(0.5f)) / vec3<f32>(pluvia_wind.size)), 0f);
    texels_2 = _e99;
    let _e101 = texels_2;
    let _e103 = texels_2;
    return (_e101.xyz / vec3(max(_e103.w, 0.01f)));
}

fn pluvia_scaled_wind(unit_wind: vec3<f32>) -> vec3<f32> {
    var unit_wind_1: vec3<f32>;
    var gain: vec2<f32>;
    var rising: f32;

    unit_wind_1 = unit_wind;
    gain = pluvia_wind.gain;
    let _e74 = unit_wind_1;
    let _e76 = gain;
    let _e79 = unit_wind_1;
    rising = ((_e74.y * length(_e76)) + (min(length(_e79), 1f) * pluvia_wind.far_wind.y));
    let _e89 = unit_wind_1;
    let _e91 = gain;
    let _e94 = unit_wind_1;
    let _e96 = gain;
    let _e100 = rising;
    let _e101 = unit_wind_1;
    let _e103 = gain;
    let _e106 = unit_wind_1;
    let _e108 = gain;
    return vec3<f32>(((_e89.x * _e91.x) - (_e94.z * _e96.y)), _e100, ((_e101.x * _e103.y) + (_e106.z * _e108.x)));
}

fn pluvia_gust(position_90: vec3<f32>) -> vec2<f32> {
    var position_91: vec3<f32>;
    var sum_7: vec2<f32> = vec2<f32>(0f, 0f);
    var number_5: u32 = 0u;
    var wave: vec4<f32>;

    position_91 = position_90;
    loop {
        let _e77 = number_5;
        if !((_e77 < PLUVIA_GUSTS)) {
            break;
        }
        {
            let _e83 = number_5;
            wave = pluvia_wind.gusts[_e83];
            let _e88 = wave;
            if (_e88.w > 0f) {
                let _e92 = sum_7;
                let _e93 = wave;
                let _e96 = wave;
                let _e100 = wave;
                let _e102 = wave;
                let _e104 = position_91;
                let _e107 = wave;
                sum_7 = (_e92 + (normalize(vec2<f32>(-(_e93.y), _e96.x)) * (_e100.w * sin((dot(_e102.xy, _e104.xz) + _e107.z)))));
            }
        }
        continuing {
            let _e80 = number_5;
            number_5 = (_e80 + 1u);
        }
    }
    let _e114 = sum_7;
    return _e114;
}

fn pluvia_with_gusts(wind: vec3<f32>, position_92: vec3<f32>) -> vec3<f32> {
    var wind_1: vec3<f32>;
    var position_93: vec3<f32>;
    var gust_1: vec2<f32>;

    wind_1 = wind;
    position_93 = position_92;
    let _e73 = position_93;
    let _e74 = pluvia_gust(_e73);
    let _e75 = wind_1;
    gust_1 = (_e74 * length(_e75.xz));
    let _e80 = wind_1;
    let _e81 = gust_1;
    let _e84 = gust_1;
    return (_e80 + vec3<f32>(_e81.x, 0f, _e84.y));
}

fn pluvia_blown(blower: PluviaBlower, position_94: vec3<f32>) -> vec3<f32> {
    var blower_1: PluviaBlower;
    var position_95: vec3<f32>;
    var offset_15: vec3<f32>;
    var span_1: f32;
    var share_10: f32;
    var since_front: f32;
    var pulse: f32;
    var along_2: f32;
    var width_1: f32;
    var aside_1: f32;

    blower_1 = blower;
    position_95 = position_94;
    let _e73 = position_95;
    let _e74 = blower_1;
    offset_15 = (_e73 - _e74.position);
    let _e78 = offset_15;
    span_1 = length(_e78);
    let _e81 = span_1;
    let _e82 = blower_1;
    share_10 = (_e81 / _e82.reach);
    let _e86 = share_10;
    if (_e86 >= 1f) {
        return vec3<f32>(0f, 0f, 0f);
    }
    let _e93 = blower_1;
    if (_e93.progress >= 0f) {
        {
            let _e97 = blower_1;
            let _e100 = share_10;
            since_front = clamp(((_e97.progress - (0.4f * _e100)) / 0.6f), 0f, 1f);
            let _e110 = since_front;
            let _e113 = since_front;
            let _e117 = since_front;
            pulse = (((6.75f * _e110) * (1f - _e113)) * (1f - _e117));
            let _e121 = offset_15;
            let _e122 = blower_1;
            let _e125 = pulse;
            let _e128 = share_10;
            let _e131 = span_1;
            return (_e121 * (((_e122.velocity.x * _e125) * (1f - _e128)) / max(_e131, 0.01f)));
        }
    }
    let _e136 = offset_15;
    let _e137 = blower_1;
    let _e140 = blower_1;
    along_2 = (dot(_e136, _e137.velocity) / max(length(_e140.velocity), 0.000001f));
    let _e147 = blower_1;
    let _e149 = blower_1;
    let _e153 = along_2;
    let _e155 = along_2;
    width_1 = sqrt(((_e147.radius * _e149.radius) + ((0.0128f * _e153) * _e155)));
    let _e160 = span_1;
    let _e161 = span_1;
    let _e163 = along_2;
    let _e164 = along_2;
    let _e167 = width_1;
    let _e168 = width_1;
    aside_1 = (((_e160 * _e161) - (_e163 * _e164)) / (_e167 * _e168));
    let _e172 = blower_1;
    let _e174 = blower_1;
    let _e176 = width_1;
    let _e178 = aside_1;
    let _e184 = blower_1;
    let _e188 = along_2;
    let _e194 = share_10;
    return (_e172.velocity * ((((_e174.radius / _e176) * exp(-(_e178))) * smoothstep((-2f * _e184.radius), 0f, _e188)) * (1f - smoothstep(0.6f, 1f, _e194))));
}

fn pluvia_open_air(position_96: vec3<f32>) -> f32 {
    var position_97: vec3<f32>;
    var at_37: vec3<f32>;
    var word_3: u32;
    var low: vec3<f32>;
    var high: vec3<f32>;

    position_97 = position_96;
    let _e71 = position_97;
    let _e72 = pluvia_wind_cell_at(_e71);
    at_37 = _e72;
    let _e74 = at_37;
    let _e75 = pluvia_wind_inset(_e74);
    if (_e75 <= 0f) {
        return 1f;
    }
    let _e79 = at_37;
    let _e81 = pluvia_wind_word(vec3<u32>(_e79));
    word_3 = _e81;
    let _e83 = word_3;
    if ((_e83 & 4294967040u) == PLUVIA_NO_STILL_AIR) {
        return 1f;
    }
    let _e89 = word_3;
    let _e96 = word_3;
    let _e103 = word_3;
    low = (vec3<f32>(f32(((_e89 >> 8u) & 15u)), f32(((_e96 >> 12u) & 15u)), f32(((_e103 >> 16u) & 15u))) / vec3(15f));
    let _e115 = word_3;
    let _e122 = word_3;
    let _e129 = word_3;
    high = (vec3<f32>(f32(((_e115 >> 20u) & 15u)), f32(((_e122 >> 24u) & 15u)), f32((_e129 >> 28u))) / vec3(15f));
    let _e141 = at_37;
    let _e143 = at_37;
    let _e145 = low;
    let _e146 = high;
    return smoothstep(0.002f, 0.15f, distance(fract(_e141), clamp(fract(_e143), _e145, _e146)));
}

fn pluvia_blower_share(number_6: u32, position_98: vec3<f32>, open_air: f32) -> f32 {
    var number_7: u32;
    var position_99: vec3<f32>;
    var open_air_1: f32;
    var at_38: vec3<f32>;
    var share_11: f32 = 0f;
    var k_6: u32 = 0u;
    var cell_15: vec3<u32>;
    var nearness_6: vec3<f32>;
    var is_open: f32;

    number_7 = number_6;
    position_99 = position_98;
    open_air_1 = open_air;
    let _e75 = position_99;
    let _e76 = pluvia_wind_cell_at(_e75);
    at_38 = _e76;
    let _e78 = at_38;
    let _e79 = pluvia_wind_inset(_e78);
    if (_e79 <= 0f) {
        return 1f;
    }
    loop {
        let _e87 = k_6;
        if !((_e87 < 8u)) {
            break;
        }
        {
            let _e94 = at_38;
            let _e96 = k_6;
            let _e99 = k_6;
            let _e105 = k_6;
            cell_15 = (vec3<u32>(_e94) + vec3<u32>((_e96 & 1u), ((_e99 >> 1u) & 1u), (_e105 >> 2u)));
            let _e113 = cell_15;
            let _e115 = at_38;
            nearness_6 = (vec3(1f) - abs((vec3<f32>(_e113) - _e115)));
            let _e121 = cell_15;
            let _e130 = textureLoad(pluvia_wind_field, vec3<i32>(((_e121 + pluvia_wind.wrap) % pluvia_wind.size)), 0i);
            is_open = _e130.w;
            let _e133 = share_11;
            let _e134 = cell_15;
            let _e135 = pluvia_wind_word(_e134);
            let _e136 = number_7;
            let _e142 = open_air_1;
            let _e145 = open_air_1;
            let _e146 = is_open;
            let _e149 = nearness_6;
            let _e152 = nearness_6;
            let _e155 = nearness_6;
            share_11 = (_e133 + ((((f32(((_e135 >> _e136) & 1u)) * mix((1f - ceil(_e142)), _e145, _e146)) * _e149.x) * _e152.y) * _e155.z));
        }
        continuing {
            let _e91 = k_6;
            k_6 = (_e91 + 1u);
        }
    }
    let _e160 = share_11;
    return min((3f * _e160), 1f);
}

fn pluvia_wind_in(position_100: vec3<f32>, open_air_2: f32) -> vec3<f32> {
    var position_101: vec3<f32>;
    var open_air_3: f32;
    var wind_2: vec3<f32>;
    var number_8: u32 = 0u;
    var blown: vec3<f32>;

    position_101 = position_100;
    open_air_3 = open_air_2;
    let _e73 = open_air_3;
    let _e74 = position_101;
    let _e75 = pluvia_unit_wind(_e74);
    let _e76 = pluvia_scaled_wind(_e75);
    let _e77 = position_101;
    let _e78 = pluvia_with_gusts(_e76, _e77);
    wind_2 = (_e73 * _e78);
    loop {
        let _e83 = number_8;
        if !((_e83 < pluvia_wind.blower_count)) {
            break;
        }
        {
            let _e91 = number_8;
            let _e95 = position_101;
            let _e96 = pluvia_blown(pluvia_wind.blowers[_e91], _e95);
            blown = _e96;
            let _e98 = blown;
            let _e99 = blown;
            if (dot(_e98, _e99) > 0.000001f) {
                let _e103 = wind_2;
                let _e104 = blown;
                let _e105 = number_8;
                let _e106 = position_101;
                let _e107 = open_air_3;
                let _e108 = pluvia_blower_share(_e105, _e106, _e107);
                wind_2 = (_e103 + (_e104 * _e108));
            }
        }
        continuing {
            let _e88 = number_8;
            number_8 = (_e88 + 1u);
        }
    }
    let _e111 = wind_2;
    return _e111;
}

fn pluvia_wind_at(position_102: vec3<f32>) -> vec3<f32> {
    var position_103: vec3<f32>;

    position_103 = position_102;
    let _e71 = position_103;
    let _e72 = position_103;
    let _e73 = pluvia_open_air(_e72);
    let _e74 = pluvia_wind_in(_e71, _e73);
    return _e74;
}

fn pluvia_world_wind(world_4: vec3<f32>) -> vec3<f32> {
    var world_5: vec3<f32>;
    var at_39: vec4<f32>;
    var wind_3: vec3<f32>;

    world_5 = world_4;
    let _e71 = world_5;
    at_39 = vec4<f32>(_e71.x, _e71.y, _e71.z, 1f);
    let _e82 = at_39;
    let _e88 = at_39;
    let _e94 = at_39;
    let _e97 = pluvia_wind_at(vec3<f32>(dot(pluvia_wind.scene_from_world[0], _e82), dot(pluvia_wind.scene_from_world[1], _e88), dot(pluvia_wind.scene_from_world[2], _e94)));
    wind_3 = _e97;
    let _e104 = wind_3;
    let _e111 = wind_3;
    let _e118 = wind_3;
    return vec3<f32>(dot(pluvia_wind.world_from_scene[0].xyz, _e104), dot(pluvia_wind.world_from_scene[1].xyz, _e111), dot(pluvia_wind.world_from_scene[2].xyz, _e118));
}

fn pluvia_seen_through(scattering: PluviaScattering, radiance: vec3<f32>) -> vec3<f32> {
    var scattering_1: PluviaScattering;
    var radiance_1: vec3<f32>;

    scattering_1 = scattering;
    radiance_1 = radiance;
    let _e95 = scattering_1;
    let _e97 = scattering_1;
    let _e99 = radiance_1;
    return (_e95.light + (_e97.transmittance * _e99));
}

fn pluvia_combine_scattering(nearer: PluviaScattering, farther: PluviaScattering) -> PluviaScattering {
    var nearer_1: PluviaScattering;
    var farther_1: PluviaScattering;

    nearer_1 = nearer;
    farther_1 = farther;
    let _e95 = nearer_1;
    let _e96 = farther_1;
    let _e98 = pluvia_seen_through(_e95, _e96.light);
    let _e99 = nearer_1;
    let _e101 = farther_1;
    return PluviaScattering(_e98, (_e99.transmittance * _e101.transmittance));
}

fn pluvia_has(part_2: u32) -> bool {
    var part_3: u32;

    part_3 = part_2;
    let _e95 = part_3;
    return ((pluvia_air.parts & _e95) != 0u);
}

fn pluvia_transform(rows: array<vec4<f32>, 3>, point_1: vec4<f32>) -> vec3<f32> {
    var rows_1: array<vec4<f32>, 3>;
    var point_2: vec4<f32>;

    rows_1 = rows;
    point_2 = point_1;
    let _e97 = rows_1[0];
    let _e98 = point_2;
    let _e102 = rows_1[1];
    let _e103 = point_2;
    let _e107 = rows_1[2];
    let _e108 = point_2;
    return vec3<f32>(dot(_e97, _e98), dot(_e102, _e103), dot(_e107, _e108));
}

fn pluvia_air_point(world_6: vec3<f32>) -> vec3<f32> {
    var world_7: vec3<f32>;

    world_7 = world_6;
    let _e95 = world_7;
    let _e101 = pluvia_transform(pluvia_air.scene_from_world, vec4<f32>(_e95.x, _e95.y, _e95.z, 1f));
    return _e101;
}

fn pluvia_air_direction(world_8: vec3<f32>) -> vec3<f32> {
    var world_9: vec3<f32>;

    world_9 = world_8;
    let _e95 = world_9;
    let _e101 = pluvia_transform(pluvia_air.scene_from_world, vec4<f32>(_e95.x, _e95.y, _e95.z, 0f));
    return normalize(_e101);
}

fn pluvia_altitude_along(altitude: f32, cos_zenith: f32, metres_1: f32) -> vec2<f32> {
    var altitude_1: f32;
    var cos_zenith_1: f32;
    var metres_2: f32;
    var radius_4: f32;
    var start_1: f32;
    var excess_1: f32;
    var end: f32;

    altitude_1 = altitude;
    cos_zenith_1 = cos_zenith;
    metres_2 = metres_1;
    radius_4 = pluvia_air.planet_radius;
    let _e100 = radius_4;
    let _e101 = altitude_1;
    start_1 = (_e100 + _e101);
    let _e104 = altitude_1;
    let _e105 = radius_4;
    let _e106 = start_1;
    let _e109 = metres_2;
    let _e111 = start_1;
    let _e113 = cos_zenith_1;
    let _e115 = metres_2;
    excess_1 = ((_e104 * (_e105 + _e106)) + (_e109 * (((2f * _e111) * _e113) + _e115)));
    let _e120 = radius_4;
    let _e121 = radius_4;
    let _e123 = excess_1;
    end = sqrt(max(((_e120 * _e121) + _e123), 1f));
    let _e129 = excess_1;
    let _e130 = end;
    let _e131 = radius_4;
    let _e134 = start_1;
    let _e135 = cos_zenith_1;
    let _e137 = metres_2;
    let _e139 = end;
    return vec2<f32>((_e129 / (_e130 + _e131)), (((_e134 * _e135) + _e137) / _e139));
}

fn pluvia_intersect_shell(altitude_2: f32, cos_zenith_2: f32, shell: f32) -> vec2<f32> {
    var altitude_3: f32;
    var cos_zenith_3: f32;
    var shell_1: f32;
    var b_3: f32;
    var c: f32;
    var local_57: f32;
    var q: f32;

    altitude_3 = altitude_2;
    cos_zenith_3 = cos_zenith_2;
    shell_1 = shell;
    let _e99 = altitude_3;
    let _e101 = cos_zenith_3;
    b_3 = ((pluvia_air.planet_radius + _e99) * _e101);
    let _e104 = altitude_3;
    let _e105 = shell_1;
    let _e111 = altitude_3;
    let _e113 = shell_1;
    c = ((_e104 - _e105) * (((2f * pluvia_air.planet_radius) + _e111) + _e113));
    let _e117 = b_3;
    let _e118 = b_3;
    let _e120 = c;
    if ((_e117 * _e118) <= _e120) {
        return vec2(-1f);
    }
    let _e125 = b_3;
    let _e127 = b_3;
    if (_e127 < 0f) {
        local_57 = -1f;
    } else {
        local_57 = 1f;
    }
    let _e134 = local_57;
    let _e135 = b_3;
    let _e136 = b_3;
    let _e138 = c;
    q = (-(_e125) - (_e134 * sqrt(((_e135 * _e136) - _e138))));
    let _e144 = q;
    let _e145 = c;
    let _e146 = q;
    let _e149 = q;
    let _e150 = c;
    let _e151 = q;
    return vec2<f32>(min(_e144, (_e145 / _e146)), max(_e149, (_e150 / _e151)));
}

fn pluvia_horizon_distance(altitude_4: f32) -> f32 {
    var altitude_5: f32;

    altitude_5 = altitude_4;
    let _e93 = altitude_5;
    let _e98 = altitude_5;
    return sqrt((_e93 * ((2f * pluvia_air.planet_radius) + _e98)));
}

fn pluvia_altitude_and_sun(position_104: vec3<f32>) -> vec2<f32> {
    var position_105: vec3<f32>;
    var offset_16: vec3<f32>;
    var metres_3: f32;
    var altitude_6: f32;

    position_105 = position_104;
    let _e93 = position_105;
    offset_16 = (_e93 - pluvia_air.eye);
    let _e98 = offset_16;
    metres_3 = (length(_e98) + 0.000001f);
    let _e105 = offset_16;
    let _e107 = metres_3;
    let _e109 = metres_3;
    let _e110 = pluvia_altitude_along(pluvia_air.altitude, (_e105.y / _e107), _e109);
    altitude_6 = _e110.x;
    let _e114 = offset_16;
    offset_16.y = (_e114.y + (pluvia_air.planet_radius + pluvia_air.altitude));
    let _e122 = altitude_6;
    let _e125 = offset_16;
    let _e131 = altitude_6;
    return vec2<f32>(max(_e122, 0f), (dot(_e125, pluvia_air.sun_direction) / (pluvia_air.planet_radius + _e131)));
}

fn pluvia_lut_uv(share_12: vec2<f32>, texels_3: vec2<f32>) -> vec2<f32> {
    var share_13: vec2<f32>;
    var texels_4: vec2<f32>;

    share_13 = share_12;
    texels_4 = texels_3;
    let _e96 = share_13;
    let _e102 = texels_4;
    let _e109 = texels_4;
    return ((vec2(0.5f) + (clamp(_e96, vec2(0f), vec2(1f)) * (_e102 - vec2(1f)))) / _e109);
}

fn pluvia_air_transmittance(altitude_7: f32, cos_zenith_4: f32) -> vec3<f32> {
    var altitude_8: f32;
    var cos_zenith_5: f32;
    var SUN_RADIUS: f32 = 0.0047f;
    var top_6: f32;
    var horizon: f32;
    var above_horizon: f32;
    var span_2: vec2<f32>;
    var farthest: f32;
    var reach: f32;
    var least: f32;
    var at_40: vec2<f32>;

    altitude_8 = altitude_7;
    cos_zenith_5 = cos_zenith_4;
    let _e97 = pluvia_has(PLUVIA_HAS_SKY);
    if !(_e97) {
        return vec3(1f);
    }
    top_6 = pluvia_air.air_height;
    let _e104 = altitude_8;
    let _e105 = pluvia_horizon_distance(_e104);
    let _e109 = altitude_8;
    horizon = (-(_e105) / (pluvia_air.planet_radius + _e109));
    let _e113 = SUN_RADIUS;
    let _e115 = SUN_RADIUS;
    let _e116 = cos_zenith_5;
    let _e117 = horizon;
    above_horizon = smoothstep(-(_e113), _e115, (_e116 - _e117));
    let _e121 = altitude_8;
    let _e122 = cos_zenith_5;
    let _e123 = top_6;
    let _e124 = pluvia_intersect_shell(_e121, _e122, _e123);
    span_2 = _e124;
    let _e126 = span_2;
    if (_e126.y <= 0f) {
        let _e130 = above_horizon;
        return vec3(_e130);
    }
    let _e132 = altitude_8;
    let _e133 = top_6;
    altitude_8 = min(_e132, _e133);
    let _e135 = top_6;
    let _e136 = pluvia_horizon_distance(_e135);
    farthest = _e136;
    let _e138 = altitude_8;
    let _e139 = pluvia_horizon_distance(_e138);
    reach = _e139;
    let _e141 = top_6;
    let _e142 = altitude_8;
    least = (_e141 - _e142);
    let _e145 = span_2;
    let _e147 = span_2;
    let _e152 = least;
    let _e154 = reach;
    let _e155 = farthest;
    let _e157 = least;
    let _e160 = reach;
    let _e161 = farthest;
    at_40 = vec2<f32>((((_e145.y - max(_e147.x, 0f)) - _e152) / ((_e154 + _e155) - _e157)), (_e160 / _e161));
    let _e165 = above_horizon;
    let _e166 = at_40;
    let _e168 = textureDimensions(pluvia_optical_depths, 0i);
    let _e171 = pluvia_lut_uv(_e166, vec2<f32>(vec2<i32>(_e168)));
    let _e173 = textureSampleLevel(pluvia_optical_depths, pluvia_clamped, _e171, 0f);
    return (_e165 * exp(-(_e173.xyz)));
}

fn pluvia_cloud_shadow(position_106: vec3<f32>, altitude_9: f32) -> f32 {
    var position_107: vec3<f32>;
    var altitude_10: f32;
    var at_41: vec2<f32>;
    var mapped_10: f32;
    var shade_1: f32;

    position_107 = position_106;
    altitude_10 = altitude_9;
    let _e95 = pluvia_has(PLUVIA_HAS_CLOUDS);
    let _e97 = altitude_10;
    if (!(_e95) || (_e97 >= pluvia_air.cloud_layer.y)) {
        return 1f;
    }
    let _e108 = position_107;
    let _e119 = position_107;
    at_41 = vec2<f32>(dot(pluvia_air.shade_from_scene[0], vec4<f32>(_e108.x, _e108.y, _e108.z, 1f)), dot(pluvia_air.shade_from_scene[1], vec4<f32>(_e119.x, _e119.y, _e119.z, 1f)));
    let _e130 = at_41;
    let _e133 = at_41;
    mapped_10 = clamp((8f * (1f - max(abs(_e130.x), abs(_e133.y)))), 0f, 1f);
    let _e147 = at_41;
    let _e152 = textureSampleLevel(pluvia_cloud_shade, pluvia_clamped, (vec2(0.5f) + (0.5f * _e147)), 0f);
    let _e154 = mapped_10;
    shade_1 = mix(pluvia_air.mean_shade, _e152.x, _e154);
    let _e157 = shade_1;
    let _e163 = altitude_10;
    return pow(max(_e157, 0.00001f), min(((pluvia_air.cloud_layer.y - _e163) / (pluvia_air.cloud_layer.y - pluvia_air.cloud_layer.x)), 1f));
}

fn pluvia_volume_shadow(position_108: vec3<f32>) -> f32 {
    var position_109: vec3<f32>;
    var depth_5: f32 = 0f;
    var index_1: u32 = 0u;
    var offset_17: vec3<f32>;
    var at_42: vec3<f32>;
    var shade_2: vec3<f32>;

    position_109 = position_108;
    loop {
        let _e97 = index_1;
        let _e99 = index_1;
        if !(((_e97 < PLUVIA_CASTERS) && (pluvia_air.casters[_e99].w > 0f))) {
            break;
        }
        {
            let _e111 = position_109;
            let _e112 = index_1;
            let _e118 = index_1;
            offset_17 = ((_e111 - pluvia_air.casters[_e112].xyz) / vec3(pluvia_air.casters[_e118].w));
            let _e126 = offset_17;
            at_42 = (_e126 * mat3x3<f32>(vec3<f32>(pluvia_air.sun_axes[0].xyz.x, pluvia_air.sun_axes[0].xyz.y, pluvia_air.sun_axes[0].xyz.z), vec3<f32>(pluvia_air.sun_axes[1].xyz.x, pluvia_air.sun_axes[1].xyz.y, pluvia_air.sun_axes[1].xyz.z), vec3<f32>(pluvia_air.sun_direction.x, pluvia_air.sun_direction.y, pluvia_air.sun_direction.z)));
            let _e154 = at_42;
            let _e157 = at_42;
            let _e161 = at_42;
            if (max(max(abs(_e154.x), abs(_e157.y)), _e161.z) >= 1f) {
                continue;
            }
            let _e168 = at_42;
            let _e172 = (vec2(0.5f) + (0.5f * _e168.xy));
            let _e173 = index_1;
            let _e177 = vec3<f32>(_e172.x, _e172.y, f32(_e173));
            let _e182 = textureSampleLevel(pluvia_volume_shade, pluvia_clamped, _e177.xy, i32(_e177.z), 0f);
            shade_2 = _e182.xyz;
            let _e185 = depth_5;
            let _e186 = shade_2;
            let _e188 = shade_2;
            let _e190 = at_42;
            let _e192 = shade_2;
            let _e196 = shade_2;
            let _e198 = shade_2;
            depth_5 = (_e185 + (_e186.x * clamp(((_e188.z - (_e190.z * _e192.x)) / ((_e196.z - _e198.y) + 0.000001f)), 0f, 1f)));
        }
        continuing {
            let _e108 = index_1;
            index_1 = (_e108 + 1u);
        }
    }
    let _e209 = depth_5;
    return exp(-(_e209));
}

fn pluvia_open_sunlight(position_110: vec3<f32>) -> vec3<f32> {
    var position_111: vec3<f32>;
    var place_6: vec2<f32>;

    position_111 = position_110;
    let _e93 = position_111;
    let _e94 = pluvia_altitude_and_sun(_e93);
    place_6 = _e94;
    let _e98 = place_6;
    let _e100 = place_6;
    let _e102 = pluvia_air_transmittance(_e98.x, _e100.y);
    let _e104 = position_111;
    let _e105 = place_6;
    let _e107 = pluvia_cloud_shadow(_e104, _e105.x);
    return ((pluvia_air.sun * _e102) * _e107);
}

fn pluvia_sunlight(position_112: vec3<f32>) -> vec3<f32> {
    var position_113: vec3<f32>;

    position_113 = position_112;
    let _e93 = position_113;
    let _e94 = pluvia_open_sunlight(_e93);
    let _e95 = position_113;
    let _e96 = pluvia_volume_shadow(_e95);
    return (_e94 * _e96);
}

fn pluvia_ambient(normal_52: vec3<f32>) -> vec3<f32> {
    var normal_53: vec3<f32>;
    var faces: vec3<i32>;

    normal_53 = normal_52;
    let _e97 = normal_53;
    faces = (vec3<i32>(0i, 2i, 4i) + select(vec3(0i), vec3(1i), (_e97 < vec3(0f))));
    let _e108 = faces;
    let _e112 = pluvia_skylight.cube[_e108.x];
    let _e113 = _e112.xyz;
    let _e114 = faces;
    let _e118 = pluvia_skylight.cube[_e114.y];
    let _e119 = _e118.xyz;
    let _e120 = faces;
    let _e124 = pluvia_skylight.cube[_e120.z];
    let _e125 = _e124.xyz;
    let _e139 = normal_53;
    let _e140 = normal_53;
    return (mat3x3<f32>(vec3<f32>(_e113.x, _e113.y, _e113.z), vec3<f32>(_e119.x, _e119.y, _e119.z), vec3<f32>(_e125.x, _e125.y, _e125.z)) * (_e139 * _e140));
}

fn pluvia_air_span(cos_zenith_6: f32, hits_ground: bool) -> vec2<f32> {
    var cos_zenith_7: f32;
    var hits_ground_1: bool;
    var span_3: vec2<f32>;
    var ground: f32;
    var local_58: f32;

    cos_zenith_7 = cos_zenith_6;
    hits_ground_1 = hits_ground;
    let _e97 = cos_zenith_7;
    let _e100 = pluvia_intersect_shell(pluvia_air.altitude, _e97, pluvia_air.air_height);
    span_3 = max(_e100, vec2(0f));
    let _e105 = hits_ground_1;
    if !(_e105) {
        let _e107 = span_3;
        return _e107;
    }
    let _e110 = cos_zenith_7;
    let _e112 = pluvia_intersect_shell(pluvia_air.altitude, _e110, 0f);
    ground = _e112.x;
    let _e115 = span_3;
    let _e117 = ground;
    if (_e117 < 0f) {
        let _e122 = pluvia_horizon_distance(pluvia_air.altitude);
        local_58 = _e122;
    } else {
        let _e123 = ground;
        local_58 = _e123;
    }
    let _e125 = local_58;
    return vec2<f32>(_e115.x, _e125);
}

fn pluvia_half_tangent(direction: vec3<f32>) -> f32 {
    var direction_1: vec3<f32>;

    direction_1 = direction;
    let _e93 = direction_1;
    let _e96 = direction_1;
    return (_e93.y / (1f + length(_e96.xz)));
}

fn pluvia_hits_ground(direction_2: vec3<f32>) -> bool {
    var direction_3: vec3<f32>;

    direction_3 = direction_2;
    let _e93 = direction_3;
    let _e94 = pluvia_half_tangent(_e93);
    return (_e94 < pluvia_air.horizons.x);
}

fn pluvia_aerial_scattering(direction_4: vec3<f32>, metres_4: f32) -> PluviaScattering {
    var direction_5: vec3<f32>;
    var metres_5: f32;
    var hits_ground_2: bool;
    var span_4: vec2<f32>;
    var horizons: vec2<f32>;
    var whole: f32;
    var local_59: f32;
    var path: f32;
    var share_14: f32;
    var slice_1: f32;
    var local_60: f32;
    var tilt_1: f32;
    var bearing_3: vec2<f32>;
    var suns: vec2<f32>;
    var quarter: vec3<f32>;
    var at_43: vec3<f32>;
    var through: vec3<f32>;

    direction_5 = direction_4;
    metres_5 = metres_4;
    let _e95 = pluvia_has(PLUVIA_HAS_SKY);
    if !(_e95) {
        return PLUVIA_CLEAR;
    }
    let _e97 = direction_5;
    let _e98 = pluvia_hits_ground(_e97);
    hits_ground_2 = _e98;
    let _e100 = direction_5;
    let _e102 = hits_ground_2;
    let _e103 = pluvia_air_span(_e100.y, _e102);
    span_4 = _e103;
    horizons = pluvia_air.horizons;
    let _e108 = span_4;
    let _e110 = span_4;
    whole = (_e108.y - _e110.x);
    let _e114 = metres_5;
    let _e115 = hits_ground_2;
    let _e116 = metres_5;
    if (_e115 && (_e116 < PLUVIA_FAR)) {
        let _e119 = metres_5;
        local_59 = _e119;
    } else {
        let _e120 = span_4;
        local_59 = _e120.y;
    }
    let _e123 = local_59;
    let _e125 = span_4;
    path = max((min(_e114, _e123) - _e125.x), 0f);
    let _e131 = path;
    let _e132 = whole;
    share_14 = min((_e131 / max(_e132, 0.001f)), 1f);
    let _e139 = share_14;
    let _e141 = share_14;
    let _e144 = share_14;
    slice_1 = (sqrt(_e139) / (sqrt(_e141) + sqrt((1f - _e144))));
    let _e150 = direction_5;
    let _e151 = pluvia_half_tangent(_e150);
    let _e152 = horizons;
    let _e155 = hits_ground_2;
    if _e155 {
        local_60 = -1f;
    } else {
        let _e158 = horizons;
        local_60 = _e158.y;
    }
    let _e161 = local_60;
    let _e162 = horizons;
    tilt_1 = sqrt(max(((_e151 - _e152.x) / (_e161 - _e162.x)), 0f));
    let _e170 = direction_5;
    bearing_3 = (_e170.xz + vec2(0.000000001f));
    suns = (pluvia_air.sun_direction.xz + vec2(0.000000001f));
    let _e184 = textureDimensions(pluvia_aerial, 0i);
    quarter = (vec3<f32>(vec3<i32>(_e184)) * vec3<f32>(1f, 0.5f, 0.5f));
    let _e194 = bearing_3;
    let _e196 = suns;
    let _e200 = tilt_1;
    let _e202 = quarter;
    let _e204 = pluvia_lut_uv(vec2<f32>((0.5f * distance(normalize(_e194), normalize(_e196))), _e200), _e202.xy);
    let _e205 = slice_1;
    let _e207 = quarter;
    let _e209 = pluvia_lut_uv(vec2(_e205), _e207.zz);
    at_43 = vec3<f32>(_e204.x, _e204.y, _e209.x);
    let _e215 = at_43;
    let _e218 = at_43;
    let _e220 = hits_ground_2;
    let _e225 = (0.5f * (_e218.yz + vec2<f32>(f32(_e220), 0f)));
    at_43.y = _e225.x;
    at_43.z = _e225.y;
    let _e230 = at_43;
    let _e237 = textureSampleLevel(pluvia_aerial, pluvia_clamped, (_e230 + vec3<f32>(0f, 0f, 0.5f)), 0f);
    let _e240 = path;
    through = exp((-(_e237.xyz) * (_e240 / PLUVIA_AERIAL_METRES)));
    let _e245 = at_43;
    let _e247 = textureSampleLevel(pluvia_aerial, pluvia_clamped, _e245, 0f);
    let _e250 = through;
    let _e254 = through;
    return PluviaScattering((_e247.xyz * (vec3(1f) - _e250)), _e254);
}

fn pluvia_height_fog(y_3: f32, cos_zenith_8: f32, metres_6: f32) -> f32 {
    var y_4: f32;
    var cos_zenith_9: f32;
    var metres_7: f32;
    var low_1: f32;
    var rise_6: f32;
    var below: f32;
    var thinning: f32;
    var local_61: f32;
    var mean: f32;

    y_4 = y_3;
    cos_zenith_9 = cos_zenith_8;
    metres_7 = metres_6;
    let _e97 = y_4;
    let _e98 = y_4;
    let _e99 = cos_zenith_9;
    let _e100 = metres_7;
    low_1 = (min(_e97, (_e98 + (_e99 * _e100))) - pluvia_air.fog.y);
    let _e109 = cos_zenith_9;
    let _e111 = metres_7;
    rise_6 = ((abs(_e109) * _e111) + 0.000001f);
    let _e116 = low_1;
    let _e118 = rise_6;
    below = clamp((-(_e116) / _e118), 0f, 1f);
    let _e125 = below;
    let _e127 = rise_6;
    thinning = (((1f - _e125) * _e127) / pluvia_air.fog.z);
    let _e134 = low_1;
    let _e143 = thinning;
    if (_e143 < 0.01f) {
        let _e148 = thinning;
        local_61 = (1f - (0.5f * _e148));
    } else {
        let _e152 = thinning;
        let _e156 = thinning;
        local_61 = ((1f - exp(-(_e152))) / _e156);
    }
    let _e159 = local_61;
    mean = (exp((-(max(_e134, 0f)) / pluvia_air.fog.z)) * _e159);
    let _e165 = metres_7;
    let _e167 = mean;
    let _e169 = below;
    return ((pluvia_air.fog.x * _e165) * mix(_e167, 1f, _e169));
}

fn pluvia_fog_ambient(direction_6: vec3<f32>) -> vec3<f32> {
    var direction_7: vec3<f32>;

    direction_7 = direction_6;
    let _e98 = direction_7;
    let _e99 = pluvia_ambient(_e98);
    return mix(pluvia_skylight.cube[2].xyz, _e99, vec3(0.6f));
}

fn pluvia_octahedral_fold(point_3: vec2<f32>, folded: bool) -> vec2<f32> {
    var point_4: vec2<f32>;
    var folded_1: bool;
    var local_62: vec2<f32>;

    point_4 = point_3;
    folded_1 = folded;
    let _e95 = folded_1;
    if _e95 {
        let _e97 = point_4;
        let _e107 = point_4;
        local_62 = ((vec2(1f) - abs(_e97.yx)) * select(vec2(1f), vec2(-1f), (_e107 < vec2(0f))));
    } else {
        let _e113 = point_4;
        local_62 = _e113;
    }
    let _e115 = local_62;
    return _e115;
}

fn pluvia_reflection(direction_8: vec3<f32>, roughness_2: f32) -> vec3<f32> {
    var direction_9: vec3<f32>;
    var roughness_3: f32;
    var at_44: vec2<f32>;
    var dome: vec4<f32>;
    var seen_1: vec3<f32>;
    var metres_8: f32;
    var depth_6: f32;

    direction_9 = direction_8;
    roughness_3 = roughness_2;
    let _e95 = direction_9;
    let _e97 = direction_9;
    let _e104 = direction_9;
    let _e108 = pluvia_octahedral_fold((_e95.xz / vec2(dot(abs(_e97), vec3(1f)))), (_e104.y < 0f));
    at_44 = _e108;
    let _e112 = at_44;
    let _e117 = textureDimensions(pluvia_dome, 0i);
    let _e120 = pluvia_lut_uv((vec2(0.5f) + (0.5f * _e112)), vec2<f32>(vec2<i32>(_e117)));
    let _e122 = textureSampleLevel(pluvia_dome, pluvia_clamped, _e120, 0f);
    dome = _e122;
    let _e124 = dome;
    let _e132 = dome;
    seen_1 = ((_e124.xyz * (1f + pluvia_air.flash.w)) + (_e132.w * pluvia_skylight.ground));
    let _e139 = pluvia_has(PLUVIA_HAS_FOG);
    let _e140 = direction_9;
    if (_e139 && (_e140.y > 0f)) {
        {
            let _e151 = direction_9;
            metres_8 = clamp(((pluvia_air.cloud_layer.x - pluvia_air.altitude) / (_e151.y + 0.000001f)), 0f, 2000f);
            let _e163 = direction_9;
            let _e166 = pluvia_height_fog(pluvia_air.eye.y, _e163.y, 20000f);
            let _e172 = metres_8;
            depth_6 = (_e166 + ((0.5f * pluvia_air.fog.w) * _e172));
            let _e178 = direction_9;
            let _e179 = pluvia_fog_ambient(_e178);
            let _e181 = seen_1;
            let _e182 = depth_6;
            seen_1 = mix((pluvia_air.fog_colour * _e179), _e181, vec3(exp(-(_e182))));
        }
    }
    let _e187 = seen_1;
    let _e188 = direction_9;
    let _e189 = pluvia_ambient(_e188);
    let _e192 = roughness_3;
    return mix(_e187, _e189, vec3(smoothstep(0.15f, 0.7f, _e192)));
}

fn pluvia_ray_at(place_7: vec2<f32>) -> PluviaRay {
    var place_8: vec2<f32>;
    var axes_1: mat3x3<f32>;
    var across_3: vec2<f32>;
    var ahead_1: vec3<f32>;

    place_8 = place_7;
    axes_1 = mat3x3<f32>(vec3<f32>(pluvia_air.view_from_scene[0].xyz.x, pluvia_air.view_from_scene[0].xyz.y, pluvia_air.view_from_scene[0].xyz.z), vec3<f32>(pluvia_air.view_from_scene[1].xyz.x, pluvia_air.view_from_scene[1].xyz.y, pluvia_air.view_from_scene[1].xyz.z), vec3<f32>(pluvia_air.view_from_scene[2].xyz.x, pluvia_air.view_from_scene[2].xyz.y, pluvia_air.view_from_scene[2].xyz.z));
    let _e133 = place_8;
    across_3 = ((_e133 - pluvia_air.projection.zw) / pluvia_air.projection.xy);
    let _e143 = axes_1;
    let _e144 = across_3;
    let _e147 = (_e144 * pluvia_air.perspective);
    ahead_1 = (_e143 * vec3<f32>(_e147.x, _e147.y, 1f));
    let _e154 = place_8;
    let _e157 = axes_1;
    let _e158 = across_3;
    let _e163 = (_e158 * (1f - pluvia_air.perspective));
    let _e170 = ahead_1;
    let _e172 = ahead_1;
    return PluviaRay(_e154, (pluvia_air.eye + (_e157 * vec3<f32>(_e163.x, _e163.y, 0f))), normalize(_e170), length(_e172));
}

fn pluvia_ray(pixel: vec2<i32>) -> PluviaRay {
    var pixel_1: vec2<i32>;

    pixel_1 = pixel;
    let _e104 = pixel_1;
    let _e115 = pluvia_ray_at((((vec2<f32>(_e104) + vec2(0.5f)) - pluvia_air.jitter) / pluvia_air.size));
    return _e115;
}

fn pluvia_project(position_114: vec3<f32>) -> vec3<f32> {
    var position_115: vec3<f32>;
    var view: vec3<f32>;

    position_115 = position_114;
    let _e106 = position_115;
    let _e112 = pluvia_transform(pluvia_air.view_from_scene, vec4<f32>(_e106.x, _e106.y, _e106.z, 1f));
    view = _e112;
    let _e120 = view;
    let _e124 = view;
    let _e133 = (pluvia_air.projection.zw + ((pluvia_air.projection.xy * _e120.xy) / vec2(mix(1f, max(_e124.z, 0.000001f), pluvia_air.perspective))));
    let _e134 = view;
    return vec3<f32>(_e133.x, _e133.y, _e134.z);
}

fn pluvia_pixel(place_9: vec2<f32>) -> vec2<i32> {
    var place_10: vec2<f32>;

    place_10 = place_9;
    let _e104 = place_10;
    return vec2<i32>(clamp(((_e104 * pluvia_air.size) + pluvia_air.jitter), vec2(0f), (pluvia_air.size - vec2(1f))));
}

fn pluvia_metres(ray: PluviaRay, depth_7: f32) -> f32 {
    var ray_1: PluviaRay;
    var depth_8: f32;
    var c_1: vec4<f32>;
    var local_63: f32;

    ray_1 = ray;
    depth_8 = depth_7;
    c_1 = pluvia_air.distance_from_depth;
    let _e109 = depth_8;
    let _e112 = depth_8;
    if ((_e109 > 0f) && (_e112 < 1f)) {
        let _e116 = ray_1;
        let _e118 = c_1;
        let _e120 = depth_8;
        let _e122 = c_1;
        let _e126 = c_1;
        let _e128 = depth_8;
        let _e130 = c_1;
        local_63 = clamp(((_e116.stretch * ((_e118.x * _e120) + _e122.y)) / ((_e126.z * _e128) + _e130.w)), 0f, 500000000f);
    } else {
        local_63 = PLUVIA_FAR;
    }
    let _e140 = local_63;
    return _e140;
}

fn pluvia_clipped_metres(ray_2: PluviaRay) -> f32 {
    var ray_3: PluviaRay;
    var behind_plane: f32;
    var local_64: f32;

    ray_3 = ray_2;
    let _e106 = ray_3;
    behind_plane = -(dot(pluvia_air.clip_plane, vec4<f32>(_e106.origin.x, _e106.origin.y, _e106.origin.z, 1f)));
    let _e116 = behind_plane;
    if (_e116 > 0f) {
        let _e119 = behind_plane;
        let _e123 = ray_3;
        local_64 = min((_e119 / max(dot(pluvia_air.clip_plane.xyz, _e123.direction), 0.000000001f)), PLUVIA_FAR);
    } else {
        local_64 = 0f;
    }
    let _e132 = local_64;
    return _e132;
}

fn pluvia_slice_metres(share_15: f32) -> f32 {
    var share_16: f32;

    share_16 = share_15;
    let _e112 = share_16;
    let _e115 = share_16;
    return (exp(((4.869328f * _e112) / (1f - (PLUVIA_FOG_SPREAD * _e115)))) - 1f);
}

fn pluvia_fog_within(ray_4: PluviaRay, metres_9: f32) -> vec4<f32> {
    var ray_5: PluviaRay;
    var metres_10: f32;
    var slices: f32;
    var depth_9: f32;
    var slice_2: f32;
    var before_2: vec4<f32>;
    var after: vec4<f32>;
    var start_2: f32;
    var y_5: f32;
    var lengths: vec2<f32>;
    var amounts: vec2<f32>;
    var rest: f32;
    var share_17: f32;
    var added: f32;

    ray_5 = ray_4;
    metres_10 = metres_9;
    let _e106 = pluvia_has(PLUVIA_HAS_FOG);
    if !(_e106) {
        return vec4(0f);
    }
    let _e110 = metres_10;
    metres_10 = min(_e110, PLUVIA_FOG_REACH);
    let _e113 = textureDimensions(pluvia_fog, 0i);
    slices = f32(vec3<i32>(_e113).z);
    let _e119 = metres_10;
    depth_9 = (log((1f + _e119)) / 11.066654f);
    let _e128 = slices;
    let _e131 = depth_9;
    let _e134 = depth_9;
    let _e138 = slices;
    slice_2 = min(floor((((_e128 - 1f) * _e131) / mix(1f, _e134, PLUVIA_FOG_SPREAD))), (_e138 - 2f));
    let _e143 = ray_5;
    let _e145 = slice_2;
    let _e148 = slices;
    let _e154 = textureSampleLevel(pluvia_fog, pluvia_clamped, vec3<f32>(_e143.place.x, _e143.place.y, ((_e145 + 0.5f) / _e148)), 0f);
    before_2 = _e154;
    let _e156 = ray_5;
    let _e158 = slice_2;
    let _e161 = slices;
    let _e167 = textureSampleLevel(pluvia_fog, pluvia_clamped, vec3<f32>(_e156.place.x, _e156.place.y, ((_e158 + 1.5f) / _e161)), 0f);
    after = _e167;
    let _e169 = slice_2;
    let _e170 = slices;
    let _e174 = pluvia_slice_metres((_e169 / (_e170 - 1f)));
    start_2 = _e174;
    let _e176 = ray_5;
    let _e179 = ray_5;
    let _e182 = start_2;
    y_5 = (_e176.origin.y + (_e179.direction.y * _e182));
    let _e186 = metres_10;
    let _e187 = slice_2;
    let _e190 = slices;
    let _e194 = pluvia_slice_metres(((_e187 + 1f) / (_e190 - 1f)));
    let _e196 = start_2;
    lengths = max((vec2<f32>(_e186, _e194) - vec2(_e196)), vec2(0f));
    let _e203 = y_5;
    let _e204 = ray_5;
    let _e207 = lengths;
    let _e209 = pluvia_height_fog(_e203, _e204.direction.y, _e207.x);
    let _e210 = y_5;
    let _e211 = ray_5;
    let _e214 = lengths;
    let _e216 = pluvia_height_fog(_e210, _e211.direction.y, _e214.y);
    amounts = vec2<f32>(_e209, _e216);
    let _e219 = after;
    let _e221 = before_2;
    let _e224 = amounts;
    rest = max(((_e219.w - _e221.w) - _e224.y), 0.000001f);
    let _e230 = amounts;
    let _e232 = rest;
    let _e233 = lengths;
    let _e236 = lengths;
    let _e240 = amounts;
    let _e242 = rest;
    share_17 = min(((_e230.x + ((_e232 * _e233.x) / _e236.y)) / (_e240.y + _e242)), 1f);
    let _e248 = after;
    let _e250 = before_2;
    added = max((_e248.w - _e250.w), 0.01f);
    let _e256 = before_2;
    let _e257 = after;
    let _e259 = share_17;
    let _e261 = added;
    let _e266 = added;
    let _e271 = vec3(((1f - exp((-(_e259) * _e261))) / (1f - exp(-(_e266)))));
    let _e272 = share_17;
    return mix(_e256, _e257, vec4<f32>(_e271.x, _e271.y, _e271.z, _e272));
}

fn pluvia_clouds_within(ray_6: PluviaRay, metres_11: f32, cloud_distance: ptr<function, f32>) -> vec4<f32> {
    var ray_7: PluviaRay;
    var metres_12: f32;
    var local_65: vec4<f32>;
    var cloud: vec4<f32>;
    var knots: vec4<f32>;
    var depths: vec3<f32>;
    var passed_1: vec3<f32>;
    var nearness_7: f32;

    ray_7 = ray_6;
    metres_12 = metres_11;
    let _e107 = metres_12;
    (*cloud_distance) = _e107;
    let _e108 = pluvia_has(PLUVIA_HAS_CLOUDS);
    if _e108 {
        let _e109 = ray_7;
        let _e112 = textureSampleLevel(pluvia_cloud_light, pluvia_clamped, _e109.place, 0f);
        local_65 = _e112;
    } else {
        local_65 = vec4(0f);
    }
    let _e116 = local_65;
    cloud = _e116;
    let _e118 = cloud;
    if (_e118.w < 0.001f) {
        return vec4(0f);
    }
    let _e125 = ray_7;
    let _e128 = textureSampleLevel(pluvia_cloud_knots, pluvia_clamped, _e125.place, 0f);
    let _e130 = cloud;
    knots = ((1000f * _e128) / vec4(_e130.w));
    let _e135 = metres_12;
    let _e136 = knots;
    if (_e135 <= _e136.x) {
        return vec4(0f);
    }
    let _e142 = cloud;
    depths = min(PLUVIA_CLOUD_KNOTS, vec3(-(log(max((1f - _e142.w), 0.001f)))));
    let _e152 = metres_12;
    let _e153 = knots;
    let _e157 = knots;
    let _e159 = knots;
    passed_1 = clamp(((vec3(_e152) - _e153.xyz) / max((_e157.yzw - _e159.xyz), vec3(0.001f))), vec3(0f), vec3(1f));
    let _e172 = cloud;
    let _e174 = passed_1;
    let _e175 = depths;
    let _e177 = depths;
    let _e178 = _e177.xy;
    let _e188 = depths;
    cloud = (_e172 * ((1f - exp(-(dot(_e174, (_e175 - vec3<f32>(0f, _e178.x, _e178.y)))))) / (1f - exp(-(_e188.z)))));
    let _e196 = knots;
    let _e198 = knots;
    let _e202 = knots;
    let _e204 = cloud;
    let _e207 = metres_12;
    (*cloud_distance) = min(mix((0.5f * (_e196.x + _e198.y)), _e202.y, _e204.w), _e207);
    if (pluvia_air.flash.w > 0f) {
        {
            let _e214 = ray_7;
            let _e216 = (*cloud_distance);
            let _e217 = ray_7;
            nearness_7 = exp((-(distance((_e214.origin + (_e216 * _e217.direction)), pluvia_air.flash.xyz)) / PLUVIA_FLASH_REACH));
            let _e229 = cloud;
            let _e231 = cloud;
            let _e233 = cloud;
            let _e247 = nearness_7;
            let _e251 = (_e231.xyz + (((dot(_e233.xyz, vec3(0.33333334f)) * PLUVIA_FLASH_TINT) * pluvia_air.flash.w) * (0.3f + (12f * _e247))));
            cloud.x = _e251.x;
            cloud.y = _e251.y;
            cloud.z = _e251.z;
        }
    }
    let _e258 = cloud;
    return _e258;
}

fn pluvia_air_scattering(ray_8: PluviaRay, metres_13: f32, fogged: ptr<function, f32>) -> PluviaScattering {
    var ray_9: PluviaRay;
    var metres_14: f32;
    var cloud_distance_1: f32;
    var fog: vec4<f32>;
    var cloud_1: vec4<f32>;
    var near_1: PluviaScattering;
    var before_3: vec4<f32>;

    ray_9 = ray_8;
    metres_14 = metres_13;
    let _e108 = ray_9;
    let _e109 = metres_14;
    let _e110 = pluvia_fog_within(_e108, _e109);
    fog = _e110;
    let _e112 = ray_9;
    let _e113 = metres_14;
    let _e116 = pluvia_clouds_within(_e112, _e113, (&cloud_distance_1));
    cloud_1 = _e116;
    let _e118 = fog;
    let _e120 = fog;
    let _e125 = cloud_1;
    near_1 = PluviaScattering(_e118.xyz, vec3((exp(-(_e120.w)) * (1f - _e125.w))));
    let _e133 = fog;
    (*fogged) = (1f - exp(-(_e133.w)));
    let _e138 = cloud_1;
    if (_e138.w > 0f) {
        {
            let _e142 = ray_9;
            let _e143 = cloud_distance_1;
            let _e144 = pluvia_fog_within(_e142, _e143);
            before_3 = _e144;
            let _e147 = fog;
            let _e149 = before_3;
            let _e151 = cloud_1;
            let _e155 = before_3;
            let _e159 = cloud_1;
            near_1.light = (mix(_e147.xyz, _e149.xyz, vec3(_e151.w)) + (exp(-(_e155.w)) * _e159.xyz));
            let _e163 = (*fogged);
            let _e165 = before_3;
            let _e170 = cloud_1;
            (*fogged) = mix(_e163, (1f - exp(-(_e165.w))), _e170.w);
        }
    }
    let _e173 = near_1;
    let _e174 = ray_9;
    let _e176 = metres_14;
    let _e177 = pluvia_aerial_scattering(_e174.direction, _e176);
    let _e178 = pluvia_combine_scattering(_e173, _e177);
    return _e178;
}

fn pluvia_air_scattering_1(ray_10: PluviaRay, metres_15: f32) -> PluviaScattering {
    var ray_11: PluviaRay;
    var metres_16: f32;
    var fogged_1: f32;

    ray_11 = ray_10;
    metres_16 = metres_15;
    let _e107 = ray_11;
    let _e108 = metres_16;
    let _e111 = pluvia_air_scattering(_e107, _e108, (&fogged_1));
    return _e111;
}

fn pluvia_remove_scattering(whole_1: PluviaScattering, nearer_2: PluviaScattering) -> PluviaScattering {
    var whole_2: PluviaScattering;
    var nearer_3: PluviaScattering;
    var through_1: vec3<f32>;

    whole_2 = whole_1;
    nearer_3 = nearer_2;
    let _e106 = nearer_3;
    through_1 = max(_e106.transmittance, vec3(0.001f));
    let _e112 = whole_2;
    let _e114 = nearer_3;
    let _e120 = through_1;
    let _e122 = whole_2;
    let _e124 = through_1;
    return PluviaScattering((max((_e112.light - _e114.light), vec3(0f)) / _e120), min((_e122.transmittance / _e124), vec3(1f)));
}

fn pluvia_water_scattering(depth_10: f32, cos_zenith_10: f32, metres_17: f32) -> PluviaScattering {
    var depth_11: f32;
    var cos_zenith_11: f32;
    var metres_18: f32;
    var extinction: vec3<f32>;
    var light_1: vec3<f32>;
    var rate: f32;

    depth_11 = depth_10;
    cos_zenith_11 = cos_zenith_10;
    metres_18 = metres_17;
    extinction = pluvia_air.water_extinction;
    light_1 = (pluvia_air.water_colour * pluvia_skylight.overhead);
    let _e118 = cos_zenith_11;
    rate = max((1f - _e118), 0.01f);
    let _e124 = light_1;
    let _e126 = extinction;
    let _e128 = depth_11;
    let _e135 = extinction;
    let _e137 = rate;
    let _e139 = metres_18;
    let _e145 = rate;
    let _e148 = extinction;
    let _e150 = metres_18;
    return PluviaScattering(((((2f * _e124) * exp((-(_e126) * max(_e128, 0f)))) * (vec3(1f) - exp(((-(_e135) * _e137) * _e139)))) / vec3(_e145)), exp((-(_e148) * _e150)));
}

fn pluvia_fresnel(cosine: f32, ratio: f32) -> f32 {
    var cosine_1: f32;
    var ratio_1: f32;
    var far: f32;
    var amplitudes: vec2<f32>;

    cosine_1 = cosine;
    ratio_1 = ratio;
    let _e107 = ratio_1;
    let _e108 = ratio_1;
    let _e111 = cosine_1;
    let _e112 = cosine_1;
    far = sqrt(max((1f - ((_e107 * _e108) * (1f - (_e111 * _e112)))), 0f));
    let _e121 = far;
    if (_e121 == 0f) {
        return 1f;
    }
    let _e125 = ratio_1;
    let _e126 = cosine_1;
    let _e128 = far;
    let _e130 = cosine_1;
    let _e131 = ratio_1;
    let _e132 = far;
    let _e136 = ratio_1;
    let _e137 = cosine_1;
    let _e139 = far;
    let _e141 = cosine_1;
    let _e142 = ratio_1;
    let _e143 = far;
    amplitudes = (vec2<f32>(((_e125 * _e126) - _e128), (_e130 - (_e131 * _e132))) / vec2<f32>(((_e136 * _e137) + _e139), (_e141 + (_e142 * _e143))));
    let _e150 = amplitudes;
    let _e151 = amplitudes;
    return (0.5f * dot(_e150, _e151));
}

fn pluvia_water_distance(ray_12: PluviaRay) -> f32 {
    var ray_13: PluviaRay;
    var local_66: f32;

    ray_13 = ray_12;
    let _e104 = pluvia_has(PLUVIA_HAS_WATER);
    if _e104 {
        let _e105 = ray_13;
        let _e107 = pluvia_pixel(_e105.place);
        let _e109 = textureLoad(pluvia_water_distances, _e107, 0i);
        local_66 = _e109.x;
    } else {
        local_66 = PLUVIA_FAR;
    }
    let _e112 = local_66;
    return _e112;
}

fn pluvia_volume_scattering(ray_14: PluviaRay, metres_19: f32, is_far_side: bool) -> PluviaScattering {
    var ray_15: PluviaRay;
    var metres_20: f32;
    var is_far_side_1: bool;
    var area: vec4<i32>;
    var at_45: vec2<f32>;
    var local_67: f32;
    var side_4: f32;
    var total_6: f32 = 0.000000000000000000000000000001f;
    var sum_8: vec4<f32> = vec4(0f);
    var layers: i32;
    var corner_1: i32 = 0i;
    var texel_4: vec2<f32>;
    var nearness_8: vec2<f32>;
    var stored_6: vec3<i32>;
    var layer_8: i32;
    var light_2: vec4<f32>;
    var span_5: vec4<f32>;
    var passed_2: vec2<f32>;
    var share_18: f32;
    var missed: f32;
    var weight_11: f32;

    ray_15 = ray_14;
    metres_20 = metres_19;
    is_far_side_1 = is_far_side;
    area = pluvia_air.volume_area;
    let _e111 = ray_15;
    at_45 = (((_e111.place * pluvia_air.size) / vec2(pluvia_air.volume_cell)) - vec2(0.5f));
    let _e124 = pluvia_has(PLUVIA_HAS_VOLUMES);
    let _e126 = at_45;
    let _e127 = at_45;
    let _e128 = area;
    let _e134 = area;
    if (!(_e124) || any((_e126 != clamp(_e127, (vec2<f32>(_e128.xy) - vec2(1f)), (vec2<f32>(_e134.zw) + vec2(0f)))))) {
        return PLUVIA_CLEAR;
    }
    let _e144 = ray_15;
    let _e145 = pluvia_water_distance(_e144);
    if (_e145 < 0f) {
        local_67 = -1f;
    } else {
        local_67 = 1f;
    }
    let _e152 = local_67;
    side_4 = _e152;
    let _e160 = textureDimensions(pluvia_volume_spans, 0i);
    let _e163 = textureNumLayers(pluvia_volume_spans);
    layers = vec3<i32>(vec3<u32>(_e160.x, _e160.y, _e163)).z;
    loop {
        let _e170 = corner_1;
        if !((_e170 < 4i)) {
            break;
        }
        {
            let _e177 = at_45;
            let _e179 = corner_1;
            let _e182 = corner_1;
            texel_4 = (floor(_e177) + vec2<f32>(f32((_e179 & 1i)), f32((_e182 >> 1u))));
            let _e192 = texel_4;
            let _e193 = at_45;
            nearness_8 = (vec2(1.001f) - abs((_e192 - _e193)));
            let _e199 = texel_4;
            let _e201 = area;
            let _e203 = area;
            let _e208 = clamp(vec2<i32>(_e199), _e201.xy, (_e203.zw - vec2(1i)));
            let _e209 = is_far_side_1;
            stored_6 = vec3<i32>(_e208.x, _e208.y, i32(_e209));
            let _e215 = layers;
            layer_8 = (_e215 - 1i);
            loop {
                let _e219 = layers;
                let _e222 = is_far_side_1;
                let _e225 = layer_8;
                let _e226 = layers;
                if !((((_e219 > 2i) && !(_e222)) && (_e225 >= (_e226 - 2i)))) {
                    break;
                }
                {
                    let _e235 = stored_6;
                    let _e236 = _e235.xy;
                    let _e237 = layer_8;
                    let _e240 = vec3<i32>(_e236.x, _e236.y, _e237);
                    let _e244 = textureLoad(pluvia_volume_spans, _e240.xy, _e240.z, 0i);
                    let _e248 = metres_20;
                    if (abs(_e244.w) >= ((0.97f * _e248) + 0.0001f)) {
                        let _e254 = layer_8;
                        stored_6.z = _e254;
                    }
                }
                continuing {
                    let _e232 = layer_8;
                    layer_8 = (_e232 - 1i);
                }
            }
            let _e255 = stored_6;
            let _e259 = textureLoad(pluvia_volume_light, _e255.xy, _e255.z, 0i);
            light_2 = _e259;
            let _e261 = stored_6;
            let _e265 = textureLoad(pluvia_volume_spans, _e261.xy, _e261.z, 0i);
            span_5 = _e265;
            let _e267 = metres_20;
            let _e268 = span_5;
            let _e272 = span_5;
            let _e274 = span_5;
            passed_2 = clamp(((vec2(_e267) - _e268.xy) / max((_e272.yz - _e274.xy), vec2(0.000001f))), vec2(0f), vec2(1f));
            let _e287 = passed_2;
            let _e289 = passed_2;
            let _e291 = span_5;
            let _e293 = span_5;
            let _e296 = span_5;
            let _e298 = span_5;
            share_18 = mix(_e287.y, _e289.x, ((_e291.z - _e293.y) / max((_e296.z - _e298.x), 0.000001f)));
            let _e308 = side_4;
            let _e309 = span_5;
            let _e312 = metres_20;
            missed = (30f * (1f - clamp(((_e308 * _e309.w) / max(_e312, 0.000001f)), 0f, 1f)));
            let _e322 = nearness_8;
            let _e324 = nearness_8;
            let _e328 = missed;
            let _e329 = missed;
            let _e331 = missed;
            let _e333 = missed;
            let _e337 = share_18;
            let _e339 = share_18;
            let _e342 = share_18;
            let _e346 = share_18;
            weight_11 = ((_e322.x * _e324.y) / ((1f + (((_e328 * _e329) * _e331) * _e333)) + ((((200f * _e337) * _e339) * (1f - _e342)) * (1f - _e346))));
            let _e352 = sum_8;
            let _e353 = weight_11;
            let _e354 = share_18;
            let _e356 = light_2;
            sum_8 = (_e352 + ((_e353 * _e354) * _e356));
            let _e359 = total_6;
            let _e360 = weight_11;
            total_6 = (_e359 + _e360);
        }
        continuing {
            let _e174 = corner_1;
            corner_1 = (_e174 + 1i);
        }
    }
    let _e362 = sum_8;
    let _e364 = total_6;
    let _e368 = sum_8;
    let _e370 = total_6;
    return PluviaScattering((_e362.xyz / vec3(_e364)), vec3((1f - (_e368.w / _e370))));
}

fn pluvia_dry_scattering(ray_16: PluviaRay, metres_21: f32) -> PluviaScattering {
    var ray_17: PluviaRay;
    var metres_22: f32;

    ray_17 = ray_16;
    metres_22 = metres_21;
    let _e106 = ray_17;
    let _e107 = metres_22;
    let _e108 = ray_17;
    let _e109 = pluvia_water_distance(_e108);
    let _e112 = pluvia_volume_scattering(_e106, _e107, (_e109 < 0f));
    let _e113 = ray_17;
    let _e114 = metres_22;
    let _e115 = pluvia_air_scattering_1(_e113, _e114);
    let _e116 = pluvia_combine_scattering(_e112, _e115);
    return _e116;
}

fn pluvia_scattering_along(ray_18: PluviaRay, metres_23: f32) -> PluviaScattering {
    var ray_19: PluviaRay;
    var metres_24: f32;
    var water_19: f32;
    var surface_2: f32;
    var cos_zenith_12: f32;
    var under_3: bool;
    var near_2: PluviaScattering;
    var local_68: f32;
    var reflectance: f32;
    var local_69: vec3<f32>;
    var mirror: vec3<f32>;
    var far_1: PluviaScattering;

    ray_19 = ray_18;
    metres_24 = metres_23;
    let _e106 = ray_19;
    let _e107 = pluvia_water_distance(_e106);
    water_19 = _e107;
    let _e109 = water_19;
    surface_2 = abs(_e109);
    let _e112 = ray_19;
    cos_zenith_12 = _e112.direction.y;
    let _e116 = water_19;
    under_3 = (_e116 < 0f);
    let _e122 = ray_19;
    let _e126 = cos_zenith_12;
    let _e127 = metres_24;
    let _e128 = surface_2;
    let _e130 = pluvia_water_scattering((pluvia_air.water_level - _e122.origin.y), _e126, min(_e127, _e128));
    near_2 = _e130;
    let _e132 = under_3;
    if !(_e132) {
        let _e134 = ray_19;
        let _e135 = metres_24;
        let _e136 = surface_2;
        let _e138 = pluvia_air_scattering_1(_e134, min(_e135, _e136));
        near_2 = _e138;
    }
    let _e139 = ray_19;
    let _e140 = metres_24;
    let _e141 = surface_2;
    let _e144 = pluvia_volume_scattering(_e139, min(_e140, _e141), false);
    let _e145 = near_2;
    let _e146 = pluvia_combine_scattering(_e144, _e145);
    near_2 = _e146;
    let _e147 = metres_24;
    let _e148 = surface_2;
    if (_e147 <= _e148) {
        let _e150 = near_2;
        return _e150;
    }
    let _e151 = cos_zenith_12;
    let _e153 = under_3;
    if _e153 {
        local_68 = PLUVIA_WATER_INDEX;
    } else {
        local_68 = 0.7501876f;
    }
    let _e158 = local_68;
    let _e159 = pluvia_fresnel(abs(_e151), _e158);
    reflectance = _e159;
    let _e161 = under_3;
    if _e161 {
        let _e163 = cos_zenith_12;
        let _e165 = pluvia_water_scattering(0f, -(_e163), PLUVIA_FAR);
        local_69 = _e165.light;
    } else {
        let _e167 = ray_19;
        let _e176 = pluvia_reflection((_e167.direction * vec3<f32>(1f, -1f, 1f)), 0f);
        local_69 = _e176;
    }
    let _e178 = local_69;
    mirror = _e178;
    let _e181 = cos_zenith_12;
    let _e182 = metres_24;
    let _e183 = surface_2;
    let _e185 = pluvia_water_scattering(0f, _e181, (_e182 - _e183));
    far_1 = _e185;
    let _e187 = under_3;
    if _e187 {
        let _e188 = ray_19;
        let _e189 = metres_24;
        let _e190 = pluvia_air_scattering_1(_e188, _e189);
        let _e191 = ray_19;
        let _e192 = surface_2;
        let _e193 = pluvia_air_scattering_1(_e191, _e192);
        let _e194 = pluvia_remove_scattering(_e190, _e193);
        far_1 = _e194;
    }
    let _e195 = ray_19;
    let _e196 = metres_24;
    let _e198 = pluvia_volume_scattering(_e195, _e196, true);
    let _e199 = far_1;
    let _e200 = pluvia_combine_scattering(_e198, _e199);
    far_1 = _e200;
    let _e201 = near_2;
    let _e202 = reflectance;
    let _e203 = mirror;
    let _e206 = reflectance;
    let _e210 = far_1;
    let _e211 = pluvia_combine_scattering(PluviaScattering((_e202 * _e203), vec3((1f - _e206))), _e210);
    let _e212 = pluvia_combine_scattering(_e201, _e211);
    return _e212;
}

fn pluvia_scattering(position_116: vec3<f32>) -> PluviaScattering {
    var position_117: vec3<f32>;
    var seen_2: vec3<f32>;
    var ray_20: PluviaRay;

    position_117 = position_116;
    let _e104 = position_117;
    let _e105 = pluvia_project(_e104);
    seen_2 = _e105;
    let _e107 = seen_2;
    let _e109 = pluvia_ray_at(_e107.xy);
    ray_20 = _e109;
    let _e111 = ray_20;
    let _e112 = seen_2;
    let _e116 = ray_20;
    let _e119 = pluvia_scattering_along(_e111, (max(_e112.z, 0f) * _e116.stretch));
    return _e119;
}

fn pluvia_transparent(position_118: vec3<f32>, colour: vec4<f32>) -> vec4<f32> {
    var position_119: vec3<f32>;
    var colour_1: vec4<f32>;
    var scattering_2: PluviaScattering;

    position_119 = position_118;
    colour_1 = colour;
    let _e106 = position_119;
    let _e107 = pluvia_scattering(_e106);
    scattering_2 = _e107;
    let _e109 = scattering_2;
    let _e111 = colour_1;
    let _e114 = scattering_2;
    let _e116 = colour_1;
    let _e119 = ((_e109.light * _e111.w) + (_e114.transmittance * _e116.xyz));
    let _e120 = colour_1;
    return vec4<f32>(_e119.x, _e119.y, _e119.z, _e120.w);
}

fn pluvia_behind(position_120: vec3<f32>, place_11: vec2<f32>, picture: vec3<f32>) -> vec3<f32> {
    var position_121: vec3<f32>;
    var place_12: vec2<f32>;
    var picture_1: vec3<f32>;
    var ray_21: PluviaRay;

    position_121 = position_120;
    place_12 = place_11;
    picture_1 = picture;
    let _e108 = place_12;
    let _e109 = pluvia_ray_at(_e108);
    ray_21 = _e109;
    let _e111 = picture_1;
    let _e115 = ray_21;
    let _e116 = position_121;
    let _e117 = pluvia_project(_e116);
    let _e119 = ray_21;
    let _e122 = pluvia_scattering_along(_e115, (_e117.z * _e119.stretch));
    let _e123 = pluvia_remove_scattering(PluviaScattering(_e111, vec3(0f)), _e122);
    return _e123.light;
}

fn pluvia_look_from(eye: vec3<f32>) {
    var eye_1: vec3<f32>;

    eye_1 = eye;
    let _e104 = eye_1;
    pluvia_eye_offset = (_e104 - pluvia_wet.eye);
    return;
}

fn pluvia_has_wetness() -> bool {
    return (pluvia_wet.version == PLUVIA_WET_VERSION);
}

fn pluvia_has_wind() -> bool {
    return (pluvia_wind.version == PLUVIA_WIND_VERSION);
}

fn pluvia_has_air() -> bool {
    return (pluvia_air.version == PLUVIA_AIR_VERSION);
}
