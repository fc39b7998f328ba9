//! Each volume's clock, and the frames that it asks for.

use std::sync::Arc;

use glam::{DAffine3, DVec3, IVec3};
use pluvia_assets::volume::{Frame, SIDE, Stream};
use slotmap::{DefaultKey, SlotMap};

use super::Volume;
use crate::Result;

/// Frames that are read ahead. Backwards it is more than from one key frame to the next, so each is decoded about once.
const LOOKAHEAD: [usize; 2] = [12, 32];

/// The two frames round the playhead, and how far it is from the first to the second.
#[derive(Clone)]
pub struct Shown {
    pub index: u32,
    pub frames: [Arc<Frame>; 2],
    pub share: f32,
}

pub struct Player {
    /// In metres, with Y up.
    pub volume: Volume,
    /// Where the middle of its file's base is, its lattice in the file's metres, and its first and last brick.
    geometry: (DVec3, DAffine3, [IVec3; 2]),
    /// Within the sequence.
    pub seconds: f64,
    pub is_moving: bool,
    pub stream: Option<Stream>,
    pub shown: Option<Shown>,
    /// Why the frame at the playhead cannot be shown.
    pub fault: Option<Arc<pluvia_assets::Error>>,
}

#[derive(Default)]
pub struct Players {
    pub all: SlotMap<DefaultKey, Player>,
    /// Seconds.
    pub timeline: f64,
}

/// How a step is taken.
#[derive(Clone, Copy)]
pub struct Pace {
    pub seconds: f64,
    pub enabled: bool,
    pub threaded: bool,
    pub waits: bool,
}

impl Players {
    pub fn advance(&mut self, seconds: f32, enabled: bool, threaded: bool, waits: bool) -> Result<()> {
        self.timeline += f64::from(seconds);
        let pace = Pace { seconds: seconds.into(), enabled, threaded, waits: waits || !threaded };
        self.all.values_mut().try_for_each(|player| player.advance(self.timeline, pace))
    }
}

impl Player {
    pub fn new(volume: Volume) -> Self {
        let header = volume.file.header();
        let ([low, high], (lattice, bricks)) = (header.bounds(), header.lattice());
        let geometry = (low.midpoint(high).with_y(low.y), header.metres_from_source() * lattice, bricks);
        // Backwards, it starts from its end.
        let seconds = if volume.speed < 0.0 && !volume.looping { volume.duration() } else { 0.0 };
        Self { volume, geometry, seconds, is_moving: false, stream: None, shown: None, fault: None }
    }

    /// The first cell of the whole sequence, and how many there are. A cell is named for the brick that it starts in.
    pub fn cells(&self) -> (IVec3, IVec3) {
        let [first, last] = self.geometry.2;
        (first - 1, last - first + 2)
    }

    pub fn world_from_cell(&self) -> DAffine3 {
        let pivot = DAffine3::from_translation(if self.volume.keep_origin { DVec3::ZERO } else { -self.geometry.0 });
        self.volume.world_from_volume * pivot * self.geometry.1 * DAffine3::from_scale(DVec3::splat(SIDE.into()))
    }

    /// From the unit cube round the whole sequence.
    pub fn world_from_unit(&self) -> DAffine3 {
        let (first, count) = self.cells();
        self.world_from_cell() * DAffine3::from_translation(first.as_dvec3()) * DAffine3::from_scale(count.as_dvec3())
    }

    /// The extinction per metre of typical smoke, and the radiance per metre of typical flame.
    pub fn strengths(&self) -> (f32, glam::Vec3) {
        /// Flame fills about this share of the way across.
        const FILL: f32 = 0.25;
        let (material, grid) = (&self.volume.material, &self.volume.file.header().grids[0]);
        let size = (self.world_from_cell().matrix3.determinant().abs()
            * (self.cells().1 - 1).as_dvec3().element_product())
        .cbrt() as f32;
        let absolute = material.extinction * grid.as_ref().map_or(1.0, |grid| grid.typical);
        (
            if material.extinction > 0.0 { absolute } else { material.density / size },
            material.fire_tint * material.fire / (FILL * size),
        )
    }

    /// What makes each grid's typical value one, and the hottest temperature one. It is zero for a grid that is not used.
    pub fn scales(&self) -> glam::Vec3 {
        let (grids, hottest) = (&self.volume.file.header().grids, self.volume.material.hottest);
        let [density, flame] = [0, 1].map(|role| grids[role].as_ref().map_or(0.0, |grid| grid.typical));
        let peak = grids[2].as_ref().filter(|grid| flame > 0.0 && grid.peak > 0.0).map(|grid| grid.peak);
        let hottest = peak.map_or(0.0, |peak| if hottest == 0.0 { peak } else { hottest });
        [density, flame, hottest].map(|value| if value > 0.0 { value.recip() } else { 0.0 }).into()
    }

    /// Moves the playhead. Returns whether it loops and how fast it goes, or `None` if the volume is inactive now.
    fn wind(&mut self, timeline: f64, step: f64) -> Option<(bool, f64)> {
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

    fn advance(&mut self, timeline: f64, pace: Pace) -> Result<()> {
        let Some((looping, speed)) =
            (pace.enabled && self.volume.active).then(|| self.wind(timeline, pace.seconds)).flatten()
        else {
            (self.stream, self.shown, self.fault, self.is_moving) = Default::default();
            return Ok(());
        };
        let stream = match &mut self.stream {
            Some(stream) => stream,
            none => none.insert(Stream::new(self.volume.file.clone(), pace.threaded)?),
        };
        // A time that names a frame must find it, however it was rounded.
        let (count, place) = (i64::from(self.volume.file.frames()), self.seconds * self.volume.rate() + 1e-6);
        let frame = |offset: i64| {
            let index = place as i64 + offset;
            (if looping { index.rem_euclid(count) } else { index.clamp(0, count - 1) }) as u32
        };
        let (way, share) =
            (if speed < 0.0 { -1 } else { 1 }, if place.fract() < 1e-4 { 0.0 } else { place.fract() as f32 });
        let ahead = (1..).map(|offset| frame(way * offset)).take(LOOKAHEAD[usize::from(way < 0)]);
        stream.want([frame(0), frame(1)].into_iter().chain(ahead), self.volume.ram_budget);
        if pace.waits {
            [frame(0), frame(1)].into_iter().for_each(|index| stream.wait(index));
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
                self.shown = None;
            }
            // The disk is behind. What is on show stays, unless a frame between that and the playhead has come.
            None => {
                let on_show = self.shown.as_ref().map(|shown| shown.index);
                let behind =
                    (1..count.min(256)).map(|offset| frame(-way * offset)).take_while(|&index| Some(index) != on_show);
                if let Some((index, frame)) = behind.filter(|_| self.is_moving).find_map(arrived) {
                    self.shown = Some(Shown { index, frames: [frame.clone(), frame], share: 0.0 });
                }
            }
        }
        Ok(())
    }
}
