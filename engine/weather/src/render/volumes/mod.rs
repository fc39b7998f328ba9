//! Smoke and fire, streamed from `.pvol` files.
//!
//! A [`Player`] keeps each volume's clock and frames. The [`VolumeCache`] has those frames on the GPU, for all views.
//! Each view's [`VolumeRenderer`] lights and ray marches them.

mod cache;
mod flames;
mod instance;
mod light_cache;
mod march;
mod material;
mod player;
mod players;
mod pool;
mod resident;
mod scene;

use glam::DAffine3;
use pluvia_assets::volume::VolumeFile;

pub use cache::VolumeCache;
pub use march::{Standing, VolumeRenderer};
pub use material::VolumeMaterial;
pub use player::Player;
pub use players::Players;

use crate::frame::settings::Proxy;
use crate::frame::{Result, require};

/// How a volume meets the water that Pluvia draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WaterMode {
    /// Split at the waves. The part beyond them is refracted, and the part under water has the water's fog.
    #[default]
    Split,
    /// The volume is sorted against the surface as a whole, like any transparent object. Where it straddles the
    /// surface, the far part is hidden.
    Sorted,
    /// Only the part in the air shows.
    Above,
    /// Only the part under water shows.
    Below,
}

impl WaterMode {
    /// Every mode, with its name in a scene file, in the order of their numbers in C.
    pub const ALL: &[(Self, &str)] =
        &[(Self::Split, "split"), (Self::Sorted, "sorted"), (Self::Above, "above"), (Self::Below, "below")];
}

/// An interval of the world's timeline in which a volume plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// The time on the timeline at which the clip starts, in seconds.
    pub start: f64,
    /// The clip's length in seconds, which may be infinite.
    pub duration: f64,
    /// The time in the sequence from which the clip plays, in seconds.
    pub clip_in: f64,
    /// Seconds of the sequence for each second of the timeline. If negative, it plays backwards.
    pub speed: f64,
    /// Whether it starts again at the sequence's end. Otherwise it holds the last frame.
    pub looping: bool,
}

impl Clip {
    /// A clip that plays the sequence once, from its beginning.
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
    /// Its transform. With no rotation or scale it is upright and as large as its file says, whatever the host's axes.
    pub world_from_volume: DAffine3,
    /// Whether to keep the origin that it was simulated with. Otherwise its origin is the middle of its base.
    pub keep_origin: bool,
    /// How it looks.
    pub material: VolumeMaterial,
    /// An inactive volume is not drawn, and holds no memory.
    pub active: bool,
    /// Whether its clock runs.
    pub playing: bool,
    /// Whether it starts again at its end.
    pub looping: bool,
    /// The playback speed. If negative, it plays backwards.
    pub speed: f64,
    /// Frames a second, overriding the file's rate.
    pub frame_rate: Option<f64>,
    /// If there are any, the world's timeline plays the volume in place of its own clock. Where two overlap, the later
    /// in the list wins.
    pub clips: Vec<Clip>,
    /// Whether it holds its last frame between clips. Otherwise it is inactive there.
    pub holds: bool,
    /// If more than eight volumes are in view, the eight with the highest priority are ray marched together.
    pub priority: i32,
    /// Keeps the volume among those eight, even while it is out of view.
    pub pinned: bool,
    /// How it meets water.
    pub water: WaterMode,
    /// Overrides `volumes.proxy` for this volume.
    pub proxy: Option<Proxy>,
    /// The most bytes that its frames take in RAM. It always gets room for two, and about six more as working space.
    pub ram_budget: usize,
    /// Reads as much of the sequence ahead as `ram_budget` holds, up to 512 frames, and does so before a clip starts too. Otherwise it reads a
    /// few frames ahead, and only while it shows.
    pub prewarm: bool,
    /// How many lights [`World::flame_lights`](crate::World::flame_lights) gives for it, up to 16.
    pub flame_lights: u32,
}

impl Volume {
    /// The most volumes that a world holds.
    pub const MOST: usize = 256;

    /// A volume that plays in a loop, with a RAM budget of 256 MiB.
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
            prewarm: false,
            flame_lights,
        }
    }

    /// The length of its sequence, in seconds.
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
