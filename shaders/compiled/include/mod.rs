// Written by `cargo shaders`.

/// `include/air.glsl`
pub mod air {
    /// The number of combined image samplers that are bound after the two buffers.
    pub const PLUVIA_AIR_IMAGES: u32 = 11;
    /// The distance in metres at which the fog's last froxel slice ends.
    pub const PLUVIA_FOG_REACH: f32 = 64000.0;
    resources! { { pub pluvia_cloud_light: &'a pluvia_gpu::Image, pub pluvia_cloud_knots: &'a pluvia_gpu::Image, pub pluvia_fog: &'a pluvia_gpu::Image, pub pluvia_water_distances: &'a pluvia_gpu::Image, pub pluvia_volume_light: &'a pluvia_gpu::Image, pub pluvia_volume_spans: &'a pluvia_gpu::Image }, |self, set| { set.sampled_image(67, self.pluvia_cloud_light); set.sampled_image(68, self.pluvia_cloud_knots); set.sampled_image(69, self.pluvia_fog); set.sampled_image(70, self.pluvia_water_distances); set.sampled_image(71, self.pluvia_volume_light); set.sampled_image(72, self.pluvia_volume_spans); } }
}

/// `include/hulls.glsl`
pub mod hulls {
    /// Cells along each side of the horizontal grid that lists the hulls over a point. It wraps, so it covers any position.
    pub const PLUVIA_HULL_CELLS: u32 = 32;
    /// The width of a grid cell, in metres.
    pub const PLUVIA_HULL_CELL: f32 = 8.0;
    /// The entry at which the grid starts. Each entry packs four cells, and a cell holds the head of a linked list, or
    /// zero. A link is an entry that holds a hull in x and the next link in y. Its z and w have a bit for each 32nd of the
    /// cell, along x and along z, that the hull overlaps.
    pub const PLUVIA_HULL_GRID: u32 = 2;
    /// Entries in a hull's header. The first three are the rows of the transform from scene space to texels. The fourth is
    /// its size in texels and the first entry of its maps. The fifth is its texels per metre along each axis, and the
    /// highest water level that it keeps out.
    pub const PLUVIA_HULL_ENTRIES: u32 = 5;
}

/// `include/sky.glsl`
pub mod sky {
    /// Equals `pluvia_air.version` when these includes match the library.
    pub const PLUVIA_AIR_VERSION: u32 = 2;
    /// A bit of `PluviaAir::parts`: the atmosphere is drawn.
    pub const PLUVIA_HAS_SKY: u32 = 1;
    /// Clouds are drawn.
    pub const PLUVIA_HAS_CLOUDS: u32 = 2;
    /// Fog is drawn.
    pub const PLUVIA_HAS_FOG: u32 = 4;
    /// Water is drawn.
    pub const PLUVIA_HAS_WATER: u32 = 8;
    /// Smoke and fire are drawn.
    pub const PLUVIA_HAS_VOLUMES: u32 = 16;
    /// The most smoke volumes that can cast shadows on the scene.
    pub const PLUVIA_CASTERS: u32 = 8;
    plain_struct! { PluviaAir, 544 bytes, pub scene_from_world: [glam::Vec4; 3], pub view_from_scene: [glam::Vec4; 3], pub projection: glam::Vec4, pub distance_from_depth: glam::Vec4, pub clip_plane: glam::Vec4, pub eye: glam::Vec3, pub perspective: f32, pub size: glam::Vec2, pub jitter: glam::Vec2, pub sun_direction: glam::Vec3, pub altitude: f32, pub sun: glam::Vec3, pub planet_radius: f32, pub night: glam::Vec3, pub air_height: f32, pub horizons: glam::Vec2, pub parts: u32, pub version: u32, pub shade_from_scene: [glam::Vec4; 2], pub cloud_layer: glam::Vec2, pub mean_shade: f32, pub shade_reach: f32, pub flash: glam::Vec4, pub fog: glam::Vec4, pub fog_colour: glam::Vec3, pub water_level: f32, pub water_extinction: glam::Vec3, pub _pad348: [u32; 1], pub water_colour: glam::Vec3, pub volume_cell: f32, pub volume_area: glam::IVec4, pub casters: [glam::Vec4; 8], pub sun_axes: [glam::Vec4; 2] }
    plain_struct! { PluviaSkylight, 128 bytes, pub cube: [glam::Vec4; 6], pub ground: glam::Vec3, pub _pad108: [u32; 1], pub overhead: glam::Vec3, pub _pad124: [u32; 1] }
    resources! { { pub pluvia_air: &'a pluvia_gpu::Uniform<'a, crate::include::sky::PluviaAir>, pub pluvia_skylight: &'a pluvia_gpu::Buffer<crate::include::sky::PluviaSkylight>, pub pluvia_optical_depths: &'a pluvia_gpu::Image, pub pluvia_aerial: &'a pluvia_gpu::Image, pub pluvia_dome: &'a pluvia_gpu::Image, pub pluvia_cloud_shade: &'a pluvia_gpu::Image, pub pluvia_volume_shade: &'a pluvia_gpu::Image }, |self, set| { set.uniform(60, self.pluvia_air); set.buffer(61, pluvia_gpu::Access::Read, self.pluvia_skylight); set.sampled_image(62, self.pluvia_optical_depths); set.sampled_image(63, self.pluvia_aerial); set.sampled_image(64, self.pluvia_dome); set.sampled_image(65, self.pluvia_cloud_shade); set.sampled_image(66, self.pluvia_volume_shade); } }
}

/// `include/wet_floors.glsl`
pub mod wet_floors {
    /// A floor's flag: no path that was tried from the air above it reaches the sky.
    pub const PLUVIA_FLOOR_ENCLOSED: u32 = 256;
    /// Rain does not wet the floor.
    pub const PLUVIA_FLOOR_STAYS_DRY: u32 = 512;
    /// The floor belongs to a moving source, or has no history to keep for another reason.
    pub const PLUVIA_FLOOR_MOVES: u32 = 1024;
    /// The floor ends its list. Those beneath it were pruned, as enclosed, dry and far from any wall, or as under the sea.
    pub const PLUVIA_FLOOR_COVERS_ALL: u32 = 2048;
}

/// `include/wet_flow.glsl`
pub mod wet_flow {
    /// The most cells in a column.
    pub const PLUVIA_FLOW_LAYERS: u32 = 3;
    /// The bed of a cell that is not in use.
    pub const PLUVIA_NO_BED: f32 = -1e8;
}

/// `include/wet_inputs.glsl`
pub mod wet_inputs {
    /// Equals `pluvia_wet.version` when these includes match the library.
    pub const PLUVIA_WET_VERSION: u32 = 5;
    /// Columns along the side of a tile of the cover map.
    pub const PLUVIA_TILE: u32 = 8;
    /// A tile's entries in the state: two for the top floor of each column.
    pub const PLUVIA_TILE_ENTRIES: u32 = 128;
    /// The most windows in the cover map. They are nested around the view, like the levels of a clipmap.
    pub const PLUVIA_WINDOWS: u32 = 4;
    /// Sample heights above each floor, at which exposure is stored for vertical surfaces.
    pub const PLUVIA_WALL_SAMPLES: u32 = 8;
    /// Compass directions for which the wetness of walls is stored.
    pub const PLUVIA_BEARINGS: u32 = 8;
    /// The drying clock's ticks in a second.
    pub const PLUVIA_TICKS: f32 = 256.0;
    /// Cells along each side of the grid of rings, which are the ripples from impacts. The grid is first in the state, and
    /// each cell is an entry that holds four rings.
    pub const PLUVIA_RING_CELLS: u32 = 128;
    /// Ring cells per metre.
    pub const PLUVIA_RING_CELLS_PER_METRE: f32 = 3.0;
    /// Ticks per second of the 12-bit clock that times rings.
    pub const PLUVIA_RING_TICKS: f32 = 512.0;
    /// The most bodies: moving objects that store their own wetness.
    pub const PLUVIA_BODIES: u32 = 32;
    /// Samples along the side of each face of a body's box.
    pub const PLUVIA_BODY_SIDE: u32 = 8;
    /// A body's entries in the state. The bodies follow the rings.
    pub const PLUVIA_BODY_ENTRIES: u32 = 6 * PLUVIA_BODY_SIDE * PLUVIA_BODY_SIDE;
    /// Cells along each side of the grid that lists the bodies over a point. It spans the finest window.
    pub const PLUVIA_BODY_CELLS: u32 = 32;
    /// The most wakes: the trains of waves that spread from feet and wheels.
    pub const PLUVIA_WAKES: u32 = 48;
    /// Seconds for which a wake shows.
    pub const PLUVIA_WAKE_LIFETIME: f32 = 1.6;
    /// The most strokes that are remembered as having wiped glass.
    pub const PLUVIA_WIPES: u32 = 128;
    /// Texels along the side of the patterns.
    pub const PLUVIA_PATTERN_SIDE: u32 = 256;
    /// The period, in metres, of every pattern that has a fixed size.
    pub const PLUVIA_PERIOD: f32 = 256.0;
    plain_struct! { PluviaWindow, 48 bytes, pub corner: glam::Vec2, pub columns_per_metre: f32, pub side: u32, pub wrap: glam::UVec2, pub first: u32, pub reach: f32, pub centre: glam::Vec3, pub fade: f32 }
    plain_struct! { PluviaBody, 48 bytes, pub box_from_scene: [glam::Vec4; 3] }
    plain_struct! { PluviaWake, 32 bytes, pub centre: glam::Vec3, pub age: f32, pub radius: f32, pub strength: f32, pub _pad24: [u32; 2] }
    plain_struct! { PluviaWipe, 32 bytes, pub from: glam::Vec3, pub radius: f32, pub to: glam::Vec3, pub age: f32 }
    plain_struct! { PluviaWet, 13136 bytes, pub windows: [crate::include::wet_inputs::PluviaWindow; 4], pub flow_window: crate::include::wet_inputs::PluviaWindow, pub snow_window: crate::include::wet_inputs::PluviaWindow, pub scene_from_world: [glam::Vec4; 3], pub loads: glam::Vec4, pub walls: [glam::Vec4; 8], pub snow: glam::Vec4, pub snow_rates: glam::Vec4, pub plaster: [glam::Vec4; 2], pub snow_colour: glam::Vec3, pub sparkle: f32, pub snow_grain: glam::Vec2, pub is_wintry: u32, pub snow_hours: f32, pub drying_rates: glam::Vec3, pub clock: u32, pub eye: glam::Vec3, pub ring_clock: u32, pub anchor: glam::Vec3, pub flow: f32, pub puddle_pattern: glam::Vec3, pub puddle_coverage: f32, pub waves: [glam::Vec4; 2], pub water_colour: glam::Vec4, pub caustic_pattern: glam::Vec3, pub beads: f32, pub wind: glam::Vec3, pub rain: f32, pub manual_level: f32, pub puddle_depth: f32, pub steepest_puddle: f32, pub hollows: f32, pub refraction: f32, pub caustics: f32, pub ring_strength: f32, pub ring_lifetime: f32, pub agitation: f32, pub darkening: f32, pub film_roughness: f32, pub rivulets: f32, pub raggedness: f32, pub water_roughness: f32, pub lift: f32, pub body_count: u32, pub hulls: u32, pub version: u32, pub unmapped_exposure: f32, pub time: f32, pub wake_count: u32, pub wipe_count: u32, pub second_wave_layer: f32, pub caustic_frames: f32, pub caustic_frame: f32, pub bead_clock: f32, pub bead_rate: f32, pub zone_count: u32, pub unzoned_runoff: f32, pub _pad836: [u32; 3], pub zones: [crate::include::zones::PluviaZone; 8], pub wakes: [crate::include::wet_inputs::PluviaWake; 48], pub wipes: [crate::include::wet_inputs::PluviaWipe; 128], pub bodies: [crate::include::wet_inputs::PluviaBody; 32], pub body_cells: [glam::UVec4; 256] }
    resources! { { pub pluvia_wet: &'a pluvia_gpu::Uniform<'a, crate::include::wet_inputs::PluviaWet>, pub pluvia_state: &'a pluvia_gpu::Buffer<glam::UVec4>, pub pluvia_patterns: &'a pluvia_gpu::Image }, |self, set| { set.uniform(55, self.pluvia_wet); set.buffer(56, pluvia_gpu::Access::Read, self.pluvia_state); set.sampled_image(57, self.pluvia_patterns); } }
}

/// `include/wet_snow.glsl`
pub mod wet_snow {
    /// The most cells of snow in a column.
    pub const PLUVIA_SNOW_LAYERS: u32 = 3;
    /// The column's tracks are in this cell's snow.
    pub const PLUVIA_TRODDEN: u32 = 0x1000000;
    /// The metres that a unit of a dent stands for.
    pub const PLUVIA_DENT_UNIT: f32 = 0.002;
}

/// `include/wind.glsl`
pub mod wind {
    /// Equals `pluvia_wind.version` when this include matches the library.
    pub const PLUVIA_WIND_VERSION: u32 = 1;
    /// The waves that gusts are made of.
    pub const PLUVIA_GUSTS: u32 = 4;
    /// The most fans and blasts that a view feels at once.
    pub const PLUVIA_BLOWERS: u32 = 8;
    plain_struct! { PluviaBlower, 48 bytes, pub position: glam::Vec3, pub radius: f32, pub velocity: glam::Vec3, pub progress: f32, pub reach: f32, pub _pad36: [u32; 3] }
    plain_struct! { PluviaWind, 624 bytes, pub scene_from_world: [glam::Vec4; 3], pub world_from_scene: [glam::Vec4; 3], pub gusts: [glam::Vec4; 4], pub far_wind: glam::Vec3, pub version: u32, pub corner: glam::Vec3, pub cells_per_metre: f32, pub size: glam::UVec3, pub blower_count: u32, pub wrap: glam::UVec3, pub mean_speed: f32, pub gain: glam::Vec2, pub heading: glam::Vec2, pub blowers: [crate::include::wind::PluviaBlower; 8] }
    resources! { { pub pluvia_wind: &'a pluvia_gpu::Buffer<crate::include::wind::PluviaWind>, pub pluvia_wind_cells: &'a pluvia_gpu::Buffer<u32>, pub pluvia_wind_field: &'a pluvia_gpu::Image }, |self, set| { set.buffer(100, pluvia_gpu::Access::Read, self.pluvia_wind); set.buffer(101, pluvia_gpu::Access::Read, self.pluvia_wind_cells); set.sampled_image(102, self.pluvia_wind_field); } }
}

/// `include/zones.glsl`
pub mod zones {
    /// The most zones that a view tells apart from outside them.
    pub const PLUVIA_ZONES: u32 = 8;
    plain_struct! { PluviaZone, 128 bytes, pub zone_from_scene: [glam::Vec4; 3], pub loads: glam::Vec4, pub snow: glam::Vec4, pub snow_rates: glam::Vec4, pub half_size: glam::Vec3, pub fade: f32, pub ellipsoid: u32, pub rain: f32, pub drops: f32, pub runoff: f32 }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[];
