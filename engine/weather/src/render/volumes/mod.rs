//! Smoke and fire, streamed from `.pvol` files.
//!
//! A [`Player`] keeps each volume's clock and frames. The [`VolumeCache`] has those frames on the GPU, for all views. A
//! view's [`VolumeRenderer`] light and march them.

mod cache;
mod flames;
mod instance;
mod march;
mod material;
mod player;
mod pool;
mod resident;
mod scene;

use glam::DAffine3;
use pluvia_assets::volume::VolumeFile;

pub use cache::VolumeCache;
pub use flames::flame_lights;
pub use march::{Standing, VolumeRenderer};
pub use material::VolumeMaterial;
pub use player::{Player, Players};

use crate::frame::settings::Proxy;
use crate::frame::{Result, require};

/// How a volume meets the water that Pluvia draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WaterMode {
    /// It is cut at the waves. The part beyond them is refracted, and the part under water has the water's fog.
    #[default]
    Split,
    /// The surface hides what lies beyond it, as it would any transparent thing, unless all of the volume does.
    Sorted,
    /// Only the part in the air shows.
    Above,
    /// Only the part under water shows.
    Below,
}

impl WaterMode {
    /// Each, with its name in a scene file, in the order of their numbers in C.
    pub const ALL: &[(Self, &str)] =
        &[(Self::Split, "split"), (Self::Sorted, "sorted"), (Self::Above, "above"), (Self::Below, "below")];
}

/// A stretch of the world's timeline in which a volume plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// The second of the timeline at which it starts.
    pub start: f64,
    /// The seconds that it lasts, which may be infinite.
    pub duration: f64,
    /// The second of the sequence that it starts at.
    pub clip_in: f64,
    /// Seconds of the sequence in each of the timeline. Below zero, it plays backwards.
    pub speed: f64,
    /// Whether it starts again at the sequence's end. Otherwise it holds the last frame.
    pub looping: bool,
}

impl Clip {
    /// One that plays the sequence from its beginning, once.
    pub fn new(start: f64, duration: f64) -> Self {
        Self { start, duration, clip_in: 0.0, speed: 1.0, looping: false }
    }
}

/// A placed sequence of smoke or fire.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Volume {
    /// The sequence. Many volumes may share one.
    pub file: VolumeFile,
    /// Where it stands. With no turn or scale it is upright and as large as its file says, on any host's axes.
    pub world_from_volume: DAffine3,
    /// Whether its origin is that of its simulation, and not the middle of its base.
    pub keep_origin: bool,
    /// How it looks.
    pub material: VolumeMaterial,
    /// An inactive volume is not drawn, and holds no memory.
    pub active: bool,
    /// Whether its clock runs.
    pub playing: bool,
    /// Whether it starts again at its end.
    pub looping: bool,
    /// Seconds of the sequence in each second. Below zero, it plays backwards.
    pub speed: f64,
    /// Frames in a second, in place of its file's.
    pub frame_rate: Option<f64>,
    /// With any, the world's timeline plays it, in place of its own clock. Where two overlap, the later in the list wins.
    pub clips: Vec<Clip>,
    /// Whether it holds its last frame between clips. Otherwise it is inactive there.
    pub holds: bool,
    /// Where more than eight are in view, those with the highest are marched together.
    pub priority: i32,
    /// It is always among those eight, even out of view.
    pub pinned: bool,
    /// How it meets water.
    pub water: WaterMode,
    /// What stands for it, in place of `volumes.proxy`.
    pub proxy: Option<Proxy>,
    /// The most bytes that its frames take in RAM. It always has room for two, and for about six more to work in.
    pub ram_budget: usize,
    /// How many lights [`World::flame_lights`](crate::World::flame_lights) gives for it, up to 16.
    pub flame_lights: u32,
}

impl Volume {
    /// A world holds no more than this.
    pub const MOST: usize = 256;

    /// One that plays in a loop, within 256 MiB.
    pub fn new(file: VolumeFile, world_from_volume: DAffine3) -> Self {
        let (keep_origin, material, frame_rate, clips, holds, priority, pinned, water, proxy, flame_lights) =
            Default::default();
        let (active, playing, looping, speed, ram_budget) = (true, true, true, 1.0, 256 << 20);
        Self {
            file,
            world_from_volume,
            keep_origin,
            material,
            active,
            playing,
            looping,
            speed,
            frame_rate,
            clips,
            holds,
            priority,
            pinned,
            water,
            proxy,
            ram_budget,
            flame_lights,
        }
    }

    /// The seconds that its sequence lasts.
    pub fn duration(&self) -> f64 {
        f64::from(self.file.frames()) / self.rate()
    }

    fn rate(&self) -> f64 {
        self.frame_rate.unwrap_or(self.file.header().frame_rate)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let place = self.world_from_volume;
        let is_placed = place.as_affine3a().is_finite() && place.inverse().as_affine3a().is_finite();
        require(is_placed, "a volume's transform", "is not finite, or is flat")?;
        require(self.speed.abs() <= 1e3, "a volume's speed", "is not from -1,000 to 1,000")?;
        require((0.01..=1e4).contains(&self.rate()), "a volume's frame rate", "is not from 0.01 to 10,000")?;
        require(self.flame_lights <= 16, "a volume's flame lights", "are more than 16")?;
        let is_sound = |clip: &Clip| {
            clip.start.abs() < 1e12 && clip.duration >= 0.0 && clip.clip_in.abs() < 1e12 && clip.speed.abs() <= 1e3
        };
        require(
            self.clips.iter().all(is_sound),
            "a volume's clip",
            "is not finite, lasts less than no time, or has a speed over 1,000",
        )?;
        self.material.check()
    }
}
