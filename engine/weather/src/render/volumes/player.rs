//! Each volume's playhead, and the frames that it streams from disk.

use std::sync::Arc;

use glam::{DAffine3, DVec3, IVec3, Vec3};
use pluvia_assets::volume::{Frame, Role};
use pluvia_assets::{BRICK_SIDE, Stream};

use super::Volume;
use crate::frame::Result;

/// How many frames are read ahead, playing forwards and backwards. Backwards it exceeds the interval between key
/// frames, so that each frame is decoded about once.
const LOOKAHEAD: [usize; 2] = [12, 32];
/// The same for a volume that is prewarmed.
const MOST_PREWARMED: usize = 512;

/// The two frames either side of the playhead, and the share of the way from the first to the second.
#[derive(Clone)]
pub struct Shown {
    pub index: u32,
    pub frames: [Arc<Frame>; 2],
    pub share: f32,
}

/// The material's coefficients, scaled for the file's grids and the volume's size.
#[derive(Clone, Copy, Default)]
pub struct Strengths {
    /// The extinction per metre of typical smoke.
    pub extinction: f32,
    /// The radiance per metre of typical flame.
    pub emission: Vec3,
    /// Factors that normalise the typical density, the typical flame and the hottest temperature to one. Zero for a
    /// grid that is not used.
    pub scales: Vec3,
}

pub struct Player {
    /// Higher for a volume that was added later.
    pub number: u64,
    /// In metres, with Y up. Change it only through [`Self::set`].
    pub volume: Volume,
    pub strengths: Strengths,
    /// The middle of its file's base, before the file's offset moves it.
    base: DVec3,
    /// The transform from the file's voxel indices. `bricks` has the first and the last brick of the sequence.
    metres_from_index: DAffine3,
    bricks: [IVec3; 2],
    /// The playhead's time within the sequence.
    pub seconds: f64,
    pub is_moving: bool,
    pub stream: Option<Stream>,
    pub shown: Option<Shown>,
    /// Why the frame at the playhead cannot be shown.
    pub fault: Option<Arc<pluvia_assets::Error>>,
}

/// The parameters of a step that all players share.
#[derive(Clone, Copy)]
pub struct Pace {
    pub seconds: f64,
    pub enabled: bool,
    pub threaded: bool,
    pub waits: bool,
}

impl Player {
    pub fn new(number: u64, volume: Volume) -> Self {
        let header = volume.file.header();
        let ([low, high], (lattice, bricks)) = (header.bounds(), header.lattice());
        let mut player = Self {
            number,
            strengths: Strengths::default(),
            base: low.midpoint(high).with_y(low.y) - header.offset,
            metres_from_index: header.metres_from_source() * lattice,
            bricks,
            // A volume that plays backwards, once, starts from its end.
            seconds: if volume.speed < 0.0 && !volume.looping { volume.duration() } else { 0.0 },
            is_moving: false,
            stream: None,
            shown: None,
            fault: None,
            volume,
        };
        player.strengths = player.compute_strengths();
        player
    }

    /// Replaces the volume. The playhead stays where it is, unless the file changes.
    pub fn set(&mut self, volume: Volume) {
        if volume.file == self.volume.file {
            self.volume = volume;
            self.strengths = self.compute_strengths();
        } else {
            *self = Self::new(self.number, volume);
        }
    }

    /// The whole sequence's first cell, and the count along each axis. A cell has the index of the brick it starts in.
    pub fn cells(&self) -> (IVec3, IVec3) {
        let [first, last] = self.bricks;
        (first - 1, last - first + 2)
    }

    pub fn world_from_cell(&self) -> DAffine3 {
        let pivot = DAffine3::from_translation(if self.volume.keep_origin { DVec3::ZERO } else { -self.base });
        self.volume.world_from_volume
            * pivot
            * self.metres_from_index
            * DAffine3::from_scale(DVec3::splat(BRICK_SIDE.into()))
    }

    /// The transform to the world from the unit cube that bounds the whole sequence.
    pub fn world_from_unit(&self) -> DAffine3 {
        let (first, count) = self.cells();
        self.world_from_cell() * DAffine3::from_translation(first.as_dvec3()) * DAffine3::from_scale(count.as_dvec3())
    }

    fn compute_strengths(&self) -> Strengths {
        /// Flame is assumed to fill about this share of a ray's way across the volume.
        const FILL: f32 = 0.25;
        let (material, header) = (&self.volume.material, self.volume.file.header());
        let room =
            self.world_from_cell().matrix3.determinant().abs() * (self.cells().1 - 1).as_dvec3().element_product();
        let size = room.cbrt() as f32;
        let [density, flame] = [Role::Density, Role::Flame].map(|role| header.grid(role).map(|grid| grid.typical));
        let absolute = material.extinction * density.unwrap_or(1.0);
        let peak = header.grid(Role::Temperature).map(|grid| grid.peak).filter(|&peak| flame > Some(0.0) && peak > 0.0);
        let hottest = peak.map(|peak| if material.hottest == 0.0 { peak } else { material.hottest });
        let scale = |value: Option<f32>| value.filter(|&value| value > 0.0).map_or(0.0, f32::recip);
        Strengths {
            extinction: if material.extinction > 0.0 { absolute } else { material.density / size },
            emission: material.fire_tint * material.fire / (FILL * size),
            scales: [density, flame, hottest].map(scale).into(),
        }
    }

    /// Moves the playhead. Returns whether it loops and how fast it goes, or `None` if the volume is inactive now.
    fn move_playhead(&mut self, timeline: f64, step: f64) -> Option<(bool, f64)> {
        let Volume { clips, holds, .. } = &self.volume;
        let current = clips.iter().rfind(|clip| (clip.start..clip.start + clip.duration).contains(&timeline));
        let past = clips
            .iter()
            .filter(|clip| clip.start <= timeline)
            .max_by(|a, b| (a.start + a.duration).total_cmp(&(b.start + b.duration)));
        let held = past.or(clips.iter().min_by(|a, b| a.start.total_cmp(&b.start))).filter(|_| *holds);
        let (seconds, looping, speed) = match current.or(held) {
            Some(clip) => (
                clip.clip_in + (timeline - clip.start).clamp(0.0, clip.duration) * clip.speed,
                clip.looping,
                clip.speed,
            ),
            None if clips.is_empty() => (
                self.seconds + step * self.volume.speed * f64::from(self.volume.playing),
                self.volume.looping,
                self.volume.speed,
            ),
            None => return None,
        };
        let seconds = if looping {
            seconds.rem_euclid(self.volume.duration())
        } else {
            seconds.clamp(0.0, self.volume.duration())
        };
        self.is_moving = std::mem::replace(&mut self.seconds, seconds) != seconds && step > 0.0;
        Some((looping, speed))
    }

    /// Returns the speed at which it plays.
    pub fn advance(&mut self, timeline: f64, pace: Pace) -> Result<f64> {
        let is_on = pace.enabled && self.volume.active;
        let playing = is_on.then(|| self.move_playhead(timeline, pace.seconds)).flatten();
        let coming = self.volume.clips.iter().filter(|clip| is_on && self.volume.prewarm && clip.start > timeline);
        let awaited =
            coming.min_by(|a, b| a.start.total_cmp(&b.start)).map(|clip| (clip.clip_in, (clip.looping, clip.speed)));
        let Some((seconds, (looping, speed))) = playing.map(|playing| (self.seconds, playing)).or(awaited) else {
            (self.stream, self.shown, self.fault, self.is_moving) = Default::default();
            return Ok(0.0);
        };
        let stream = match &mut self.stream {
            Some(stream) => stream,
            none => none.insert(Stream::new(self.volume.file.clone(), pace.threaded)?),
        };
        // The small offset makes a frame's exact time find that frame, however it was rounded.
        let (count, place) = (i64::from(self.volume.file.frames()), seconds * self.volume.rate() + 1e-6);
        let frame = |offset: i64| {
            let index = place as i64 + offset;
            (if looping { index.rem_euclid(count) } else { index.clamp(0, count - 1) }) as u32
        };
        let (way, share) =
            (if speed < 0.0 { -1 } else { 1 }, if place.fract() < 1e-4 { 0.0 } else { place.fract() as f32 });
        let lookahead =
            if self.volume.prewarm { MOST_PREWARMED.min(count as usize) } else { LOOKAHEAD[usize::from(way < 0)] };
        let ahead = (1..).map(|offset| frame(way * offset)).take(lookahead);
        stream.want([frame(0), frame(1)].into_iter().chain(ahead), self.volume.ram_budget);
        if pace.waits {
            [frame(0), frame(1)].into_iter().for_each(|index| stream.wait(index));
        }

        if playing.is_none() {
            (self.shown, self.fault, self.is_moving) = Default::default();
            return Ok(0.0);
        }
        let arrived = |index| stream.get(index).and_then(|read| read.ok()).map(|frame| (index, frame));
        match stream.get(frame(0)) {
            Some(Ok(first)) => {
                let second = arrived(frame(1)).map(|second| second.1).filter(|second| !Arc::ptr_eq(second, &first));
                let share = if second.is_some() { share } else { 0.0 };
                self.shown = Some(Shown { index: frame(0), frames: [first.clone(), second.unwrap_or(first)], share });
                self.fault = None;
            }
            Some(Err(error)) => {
                if self.fault.replace(error.clone()).is_none() {
                    tracing::warn!("{error}");
                }
                // A read error is retried, and meanwhile the last frame stays, as it does for a slow disk.
                self.shown.take_if(|_| !matches!(*error, pluvia_assets::Error::Read { .. }));
            }
            // The disk is behind. Keep the frame that is shown, unless one between it and the playhead has arrived.
            None => {
                let on_show = self.shown.as_ref().map(|shown| shown.index);
                let behind =
                    (1..count.min(256)).map(|offset| frame(-way * offset)).take_while(|&index| Some(index) != on_show);
                if let Some((index, frame)) = behind.filter(|_| self.is_moving).find_map(arrived) {
                    self.shown = Some(Shown { index, frames: [frame.clone(), frame], share: 0.0 });
                }
            }
        }
        Ok(speed)
    }
}
