//! The settings of what rain leaves behind: cover, wetness, puddles and drips.

use std::path::PathBuf;

use glam::{Vec4, vec4};

use super::declare::groups;

groups! {
    /// The maps of where rain reaches.
    cover: CoverSettings {
        /// A file from `pluvia bake-cover`, played in place of the maps and of the roof and ground masks.
        file: Option<PathBuf> = None;
        /// The side of the detailed square round the view, in which everything shelters.
        near_distance: f32 = 48.0, 8 to 100_000 "m";
        /// Its columns along a side.
        near_resolution: u32 = 384, 32 to 1024 "" by 8;
        /// The side of the coarse square, which leaves out what moves. No more than `near_distance` turns it and those beyond it off.
        far_distance: f32 = 256.0, 0 to 100_000 "m";
        /// Its columns along a side, and up to 512 those of the squares beyond it.
        far_resolution: u32 = 512, 32 to 1024 "" by 8;
        /// The side of the coarsest square, which is for buildings. No more than `far_distance` turns it off.
        distant_distance: f32 = 2304.0, 0 to 100_000 "m";
        /// How far the view moves before the maps follow, up to an eighth of a map.
        update_step: f32 = 1.0, 0 to 50 "m";
        /// Whether what moves shelters the ground.
        moving_objects: bool = true;
        /// Tiles of 8 by 8 columns that a step redraws for moved objects and changed wind, at most every 60 ms. New strips never wait.
        tiles_per_step: u32 = 256, 1 to 32_768 "";
        /// Rays that find how exposed each floor is.
        rays: u32 = 8, 1 to 64 "";
        /// How far rain strays in under a roof, for each metre of its height.
        edge: f32 = 0.12, 0 to 1 "m";
    }

    /// How surfaces wet and dry. Nothing is built until a host first asks for wetness.
    wet: WetSettings {
        /// Without it nothing is wet, and there is no puddle or drip. Only fog may still need the cover map.
        enabled: bool = true;
        /// The rain that is taken to have fallen for long before the first step. Below zero, it is `rain.intensity`.
        prior_intensity: f32 = -1.0, -1 to 300 "mm/h";
        /// Speeds up wetting, drying and puddles.
        time_scale: f32 = 1.0, 0 to 1000 "";
        /// Open, level ground is half wet after this long in 10 mm/h.
        wetting_time: f32 = 6.0, 0.1 to 3600 "s";
        /// The time constant of drying. Shine goes four times as fast as darkness.
        drying_time: f32 = 120.0, 1 to 36_000 "s";
        /// How much a porous surface darkens.
        darkening: f32 = 0.85, 0 to 1 "";
        /// The roughness of a film of water.
        roughness: f32 = 0.12, 0 to 1 "";
        /// How unevenly surfaces wet and dry, and so how ragged the edge of cover is.
        raggedness: f32 = 0.8, 0 to 1 "";
        /// The strength of the threads that run down roofs and walls.
        rivulets: f32 = 1.0, 0 to 2 "";
    }

    /// Standing water.
    puddles: PuddleSettings {
        /// How full they are. Below zero, they follow the rain.
        level: f32 = -1.0, -1 to 1 "";
        /// The share of open, level ground that they hide when full.
        coverage: f32 = 0.45, 0 to 1 "";
        /// They are half full after about this long in 10 mm/h.
        filling_time: f32 = 200.0, 1 to 36_000 "s";
        /// The time constant of their draining.
        draining_time: f32 = 300.0, 1 to 36_000 "s";
        /// About how wide one is, where the ground has no hollow of its own.
        size: f32 = 3.0, 0.2 to 50 "m";
        /// How strongly the geometry's hollows gather them.
        hollows: f32 = 0.8, 0 to 2 "";
        /// The steepest ground that holds them.
        slope: f32 = 5.0, 0.5 to 25 "degrees";
        /// The depth that they tend to.
        depth: f32 = 0.04, 0.001 to 0.5 "m";
        /// The water's colour, and how murky it is.
        colour: Vec4 = vec4(0.05, 0.045, 0.035, 0.35), 0 to 1 "";
        /// The water's roughness.
        roughness: f32 = 0.03, 0 to 1 "";
        /// The steepness of the two layers of waves, which grow with the wind.
        waves: f32 = 1.0, 0 to 10 "";
        /// The steepness of the rings that drops make.
        rings: f32 = 0.5, 0 to 2 "";
        /// How long a ring lasts.
        ring_lifetime: f32 = 0.7, 0.1 to 2 "s";
        /// How far waves shift the bottom. Water's own is 0.25.
        refraction: f32 = 1.5, 0 to 10 "";
        /// The strength of the light that waves gather on the bottom.
        caustics: f32 = 0.4, 0 to 2 "";
    }

    /// Water that falls from the edges and low points of roofs. The cover map finds them.
    drips: DripSettings {
        /// Drips in a second, for each square metre that an edge drains in 10 mm/h. Zero makes none.
        rate: f32 = 2.0, 0 to 50 "";
        /// How far from the view roofs are drained.
        range: f32 = 12.0, 2 to 50 "m";
        /// The time constant with which they follow the rain, and so how long they outlast it.
        linger: f32 = 20.0, 0.1 to 600 "s";
        /// Their diameter.
        diameter: f32 = 4.5, 0.5 to 6 "mm";
    }
}
