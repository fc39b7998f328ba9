//! The settings of what rain leaves behind: cover, wetness, puddles, running water, drips and wet glass.

use std::path::PathBuf;

use glam::{Vec2, Vec4, vec2, vec4};

use super::declare::groups;

groups! {
    /// The cover map, which records where rain reaches: nested square grids of vertical columns round each view.
    cover: CoverSettings {
        /// A baked cover map from `pluvia bake-cover`, used in place of the live one and of the roof and ground masks.
        file: Option<PathBuf> = None;
        /// The side of the cover map's near square, the finest, in which both still and moving sources give shelter.
        near_distance: f32 = 48.0, 8 to 100_000 "m";
        /// Columns along a side of the near square.
        near_resolution: u32 = 384, 32 to 2048 "" by 8;
        /// The side of the far square, which ignores moving sources. At or below `near_distance`, only the near square
        /// is kept.
        far_distance: f32 = 256.0, 0 to 100_000 "m";
        /// Columns along a side of the far square. The squares beyond it have as many, up to 512.
        far_resolution: u32 = 512, 32 to 2048 "" by 8;
        /// The side of the distant square, the coarsest, which is for buildings. At or below `far_distance`, it is off.
        distant_distance: f32 = 2304.0, 0 to 100_000 "m";
        /// How far the view moves before a square scrolls after it, up to an eighth of the square's side.
        update_step: f32 = 1.0, 0 to 50 "m";
        /// Lets moving sources shelter what is under them.
        moving_objects: bool = true;
        /// The budget for redrawing the map, in tiles of 8 by 8 columns for each sixtieth of a second. Tiles are drawn
        /// in batches of about 60. Those that scroll in, or lie under a new source, may take up to 256 a step, or eight times this.
        tiles_per_step: u32 = 32, 1 to 32_768 "";
        /// Rays cast from each floor (an upward surface in a column) to measure its exposure to rain.
        rays: u32 = 8, 1 to 64 "";
        /// How far rain strays in under a roof, for each metre of its height.
        edge: f32 = 0.12, 0 to 1 "m";
    }

    /// How surfaces get wet and dry out.
    wet: WetSettings {
        /// Simulates wetness, puddles and running water. Off, the cover map is kept only if fog or cloud needs it.
        enabled: bool = true;
        /// The steady rain before the first step, which sets how wet the world starts. If negative, `rain.intensity`.
        prior_intensity: f32 = -1.0, -1 to 300 "mm/h";
        /// Speeds up wetting, drying, puddles and running water.
        time_scale: f32 = 1.0, 0 to 1000 "";
        /// The time in which 10 mm/h of rain makes open, level ground half wet.
        wetting_time: f32 = 6.0, 0.1 to 3600 "s";
        /// The time constant of drying. Shine fades four times as fast as darkening.
        drying_time: f32 = 120.0, 1 to 36_000 "s";
        /// How much a porous surface darkens when wet.
        darkening: f32 = 0.85, 0 to 1 "";
        /// The roughness of a film of water.
        roughness: f32 = 0.12, 0 to 1 "";
        /// How unevenly surfaces wet and dry, and so how ragged the edge of a dry patch is.
        raggedness: f32 = 0.8, 0 to 1 "";
        /// The strength of the rivulets that run down roofs and walls.
        rivulets: f32 = 1.0, 0 to 2 "";
    }

    /// Standing water.
    puddles: PuddleSettings {
        /// How full puddles are. If negative, they fill and drain with the rain.
        level: f32 = -1.0, -1 to 1 "";
        /// The share of open, level ground that full puddles cover.
        coverage: f32 = 0.45, 0 to 1 "";
        /// About the time in which 10 mm/h of rain makes puddles half full.
        filling_time: f32 = 200.0, 1 to 36_000 "s";
        /// The time constant with which puddles drain.
        draining_time: f32 = 300.0, 1 to 36_000 "s";
        /// About how wide a puddle is, where the ground has no hollow of its own.
        size: f32 = 3.0, 0.2 to 50 "m";
        /// How strongly hollows in the geometry attract puddles.
        hollows: f32 = 0.8, 0 to 2 "";
        /// The steepest ground that holds puddles.
        slope: f32 = 5.0, 0.5 to 25 "degrees";
        /// The depth that puddles approach as they fill.
        depth: f32 = 0.04, 0.001 to 0.5 "m";
        /// The colour of puddle water, and in the fourth component how murky it is.
        colour: Vec4 = vec4(0.05, 0.045, 0.035, 0.35), 0 to 1 "";
        /// The roughness of a puddle's surface.
        roughness: f32 = 0.03, 0 to 1 "";
        /// The steepness of the two layers of waves on puddles, which grow with the wind.
        waves: f32 = 1.0, 0 to 10 "";
        /// A tiling normal map for the first layer of waves, in place of the generated one. It is resampled to 256 by 256.
        wave_map: Option<PathBuf> = None;
        /// The same for the second layer. Without it, that layer uses the first one's map.
        second_wave_map: Option<PathBuf> = None;
        /// The width of one repeat of each layer of waves.
        wave_sizes: Vec2 = vec2(2.2, 0.9), 0.05 to 100 "m";
        /// The steepness of the rings that drops make on puddles.
        rings: f32 = 0.5, 0 to 2 "";
        /// How long a ring on a puddle lasts.
        ring_lifetime: f32 = 0.7, 0.1 to 2 "s";
        /// How far waves refract the image of a puddle's bottom. The physical value is 0.25.
        refraction: f32 = 1.5, 0 to 10 "";
        /// The strength of the caustics on a puddle's bottom.
        caustics: f32 = 0.4, 0 to 2 "";
        /// An image of caustics, in place of those that follow from the waves: one row or column of up to 64 square,
        /// tiling frames.
        caustic_map: Option<PathBuf> = None;
        /// The width of one repeat of `caustic_map`.
        caustic_size: f32 = 0.5, 0.05 to 100 "m";
        /// How fast the frames of `caustic_map` follow one another.
        caustic_rate: f32 = 15.0, 0 to 120 "a second";
    }

    /// Running water, which is simulated on the cover map's floors round each view.
    flow: FlowSettings {
        /// Simulates running water. Off, all puddles are generated ones, nothing drips and nothing throws spray.
        enabled: bool = true;
        /// The side of the square in which water runs. It is no wider than the cover map's near square.
        distance: f32 = 32.0, 4 to 256 "m";
        /// Manning's coefficient for the ground: about 0.013 for asphalt, and 0.03 for short grass.
        roughness: f32 = 0.013, 0.005 to 0.2 "s/m^⅓";
        /// How fast water soaks into a surface of porosity one. Level surfaces that have been given none take a fifteenth.
        soak: f32 = 30.0, 0 to 1000 "mm/h";
        /// The deepest hollow that fills. A deeper one, such as a walled yard, is taken to have drains at its low points.
        deepest: f32 = 0.12, 0.01 to 2 "m";
        /// Scales the spray that feet and wheels throw up.
        spray: f32 = 1.0, 0 to 10 "";
    }

    /// Running water that falls from an edge or a spout.
    drips: DripSettings {
        /// Drips in a second, for each square metre that an edge drains in 10 mm/h. Zero makes none. Real drips of the
        /// default size would number 58, and a spout's stream has at least 25.
        rate: f32 = 2.0, 0 to 60 "";
        /// How far from the view roofs make drips, within the square of `flow.distance`.
        range: f32 = 12.0, 2 to 50 "m";
        /// The time constant with which running water follows the rain, and so about how long dripping goes on afterwards.
        linger: f32 = 20.0, 0.1 to 600 "s";
        /// The diameter of the largest drips.
        diameter: f32 = 4.5, 0.5 to 6 "mm";
    }

    /// Beads of water on the host's glass, and on the lens.
    glass: GlassSettings {
        /// Lets `include/wet_glass.glsl` put water on glass.
        enabled: bool = true;
        /// Scales how much of it there is.
        beads: f32 = 1.0, 0 to 2 "";
        /// How readily drops land on the lens, where rain reaches the camera. Zero keeps it dry.
        lens: f32 = 0.0, 0 to 2 "";
    }
}
