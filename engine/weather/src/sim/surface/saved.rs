//! A view's cover map, bodies, running water and snow as a saved state holds them. They are what differs from place to place: the dry patch
//! where a car stood, or the wall that was wet before the wind turned.

use glam::{UVec4, Vec4};
use pluvia_gpu::{Commands, Readback};
use pluvia_shaders::include::wet_inputs::PLUVIA_BODIES;
use pluvia_shaders::sim::surface::shower::SLANTS;
use serde::{Deserialize, Serialize};

use super::Surfaces;
use super::baked::packed_columns;
use super::flow::{CapturedFlow, RestoredFlow, SavedFlow};
use super::snow::{CapturedSnow, RestoredSnow, SavedSnow};
use super::state::{BODY_ENTRIES, FIRST_BODY_ENTRY};
use super::window::{SavedWindow, Window};
use crate::collision::sources::Sources;
use crate::frame::{Error, Result, SourceId, require};

/// A view's part of the document. Its arrays are the bodies' entries, each window's floors, the running water's and the snow's.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedSurfaces {
    datum: f64,
    /// The rain's directions that the map was drawn for.
    slants: [[f32; 4]; SLANTS as usize],
    drawn_dry: bool,
    windows: Vec<SavedWindow>,
    bodies: Vec<SavedBody>,
    flow: Option<SavedFlow>,
    snow: Option<SavedSnow>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SavedBody {
    slot: u32,
    /// Its source's fingerprint, as a signed number.
    source: i64,
    /// The drying clock at its last move.
    moved: f64,
}

/// A view's surfaces on their way from the GPU.
pub struct CapturedSurfaces {
    saved: SavedSurfaces,
    entries: Vec<std::ops::Range<u32>>,
    flow: Option<CapturedFlow>,
    snow: Option<CapturedSnow>,
    state: Readback<UVec4>,
}

impl CapturedSurfaces {
    pub fn has_arrived(&self) -> bool {
        self.state.arrived().next().is_some()
    }

    /// Its part of the document, after adding its arrays to `arrays`.
    pub fn pack(&self, arrays: &mut Vec<Vec<UVec4>>) -> Option<SavedSurfaces> {
        let ((), state) = self.state.arrived().next()?;
        arrays.push(state[FIRST_BODY_ENTRY as usize..][..BODY_ENTRIES as usize].into());
        arrays.extend(self.entries.iter().map(|tops| packed_columns(state, tops.clone())));
        let flow = self.flow.as_ref().map(|flow| flow.pack(arrays));
        Some(SavedSurfaces { flow, snow: self.snow.as_ref().map(|snow| snow.pack(arrays)), ..self.saved.clone() })
    }
}

/// A view's saved surfaces, checked and waiting for the step that makes its cover map.
pub struct RestoredSurfaces {
    saved: SavedSurfaces,
    bodies: Vec<UVec4>,
    floors: Vec<Vec<UVec4>>,
    flow: Option<RestoredFlow>,
    snow: Option<RestoredSnow>,
    slots: [Option<(SourceId, f64)>; PLUVIA_BODIES as usize],
}

impl RestoredSurfaces {
    /// Takes its arrays from the front of `arrays`. A body is restored if one of `sources` has its mesh and its pose.
    pub fn new(saved: SavedSurfaces, arrays: &mut impl Iterator<Item = Vec<UVec4>>, sources: &Sources) -> Result<Self> {
        let (bodies, floors): (_, Vec<_>) =
            (arrays.next().unwrap_or_default(), arrays.take(saved.windows.len()).collect());
        let is_sound = bodies.len() == BODY_ENTRIES as usize
            && floors.len() == saved.windows.len()
            && saved.datum.is_finite()
            && saved.slants.as_flattened().iter().all(|slant| slant.is_finite())
            && saved.windows.iter().zip(&floors).all(|(window, floors)| are_packed(floors, window));
        require(is_sound, "the saved weather", "has a cover map that is damaged")?;
        let flow = saved.flow.clone().map(|flow| RestoredFlow::new(flow, arrays)).transpose()?;
        let snow = saved.snow.clone().map(|snow| RestoredSnow::new(snow, arrays)).transpose()?;
        let mut slots = [None; _];
        for id in sources.ids().take(if saved.bodies.is_empty() { 0 } else { usize::MAX }) {
            let fingerprint = sources.get(id).ok_or(Error::UnknownSource(id))?.fingerprint().map(u64::cast_signed);
            let body = saved.bodies.iter().find(|body| Some(body.source) == fingerprint);
            if let Some((body, slot)) = body.and_then(|body| Some((body, slots.get_mut(body.slot as usize)?))) {
                *slot = Some((id, body.moved));
            }
        }
        Ok(Self { saved, bodies, floors, flow, snow, slots })
    }

    /// The saved windows that have the same grids as `windows`, each with its floors and its number there.
    fn matching<'a>(&'a self, windows: &[Window]) -> Vec<(usize, &'a SavedWindow, &'a [UVec4])> {
        let find = |(number, window): (usize, &Window)| {
            let mut saved = self.saved.windows.iter().zip(&self.floors);
            let (saved, floors) = saved.find(|(it, _)| it.has_grid_of(window))?;
            Some((number, saved, &floors[..]))
        };
        windows.iter().enumerate().filter_map(find).collect()
    }

    /// How many floors it has below the top ones.
    pub(super) fn lower_floors(&self) -> usize {
        self.saved.windows.iter().zip(&self.floors).map(|(window, floors)| floors.len() / 2 - window.columns()).sum()
    }
}

/// Whether `floors` are packed as [`packed_columns`] packs them, so that no list strays, loops or joins another.
fn are_packed(floors: &[UVec4], window: &SavedWindow) -> bool {
    if !window.is_sound() || floors.len() < 2 * window.columns() {
        return false;
    }
    let mut unclaimed = 2 * window.columns();
    for mut entry in (0..unclaimed).step_by(2) {
        while floors[entry].y != 0 {
            entry += floors[entry].y as usize;
            if entry != unclaimed || entry + 2 > floors.len() {
                return false;
            }
            unclaimed += 2;
        }
    }
    unclaimed == floors.len()
}

impl Surfaces {
    /// Records a readback of the state that this step leaves.
    pub fn capture(&self, commands: &mut Commands<'_>, sources: &Sources) -> CapturedSurfaces {
        let cover = &self.cover;
        let drawn = || cover.windows.iter().filter(|_| cover.baked.is_none());
        let body = |(slot, held): (u32, Option<(SourceId, f64)>)| {
            let (id, moved) = held?;
            Some(SavedBody { slot, source: sources.get(id)?.fingerprint()?.cast_signed(), moved })
        };
        let saved = SavedSurfaces {
            datum: cover.datum,
            slants: cover.shower.slants.map(Into::into),
            drawn_dry: cover.drawn_dry,
            windows: drawn().map(Window::saved).collect(),
            flow: None,
            snow: None,
            bodies: (0..).zip(self.movers.slots).filter_map(body).collect(),
        };
        let flow = self.flow.as_ref().map(|flow| flow.capture(commands));
        let snow = self.snow.as_ref().map(|snow| snow.capture(commands));
        let mut state = Readback::new("surface/saved state");
        self.request_map(commands, &mut state);
        CapturedSurfaces { saved, entries: drawn().map(Window::entries).collect(), flow, snow, state }
    }

    /// Fills surfaces that were just made. Every tile is then drawn again, which keeps its water, in case the scene is
    /// not quite the one that was saved. A window that the settings now size differently starts with no history.
    pub(super) fn restore(&mut self, commands: &mut Commands<'_>, restored: &RestoredSurfaces, eye_height: f64) {
        let (Self { cover, state, movers, flow, snow, .. }, saved) = (self, &restored.saved);
        movers.slots = restored.slots;
        state.write(commands, FIRST_BODY_ENTRY as usize, &restored.bodies);
        let fits = restored.lower_floors() <= state.pool_capacity;
        if !fits || !cover.take_datum(saved.datum, eye_height) {
            return;
        }
        flow.iter_mut().zip(&restored.flow).for_each(|(flow, restored)| flow.restore(commands, restored));
        snow.iter_mut().zip(&restored.snow).for_each(|(snow, restored)| snow.restore(commands, restored));
        (cover.shower.slants, cover.drawn_dry) = (saved.slants.map(Vec4::from), saved.drawn_dry);
        let mut pooled = 0;
        for (number, saved, floors) in restored.matching(&cover.windows) {
            let window = &mut cover.windows[number];
            window.restore(saved);
            let (tops, lower) = floors.split_at(2 * saved.columns());
            let (first_top, first_lower) = (window.entries().start as usize, state.first_pooled + pooled);
            let mut tops = tops.to_vec();
            for top in tops.iter_mut().step_by(2).filter(|top| top.y != 0) {
                top.y += (first_lower - first_top - 2 * saved.columns()) as u32;
            }
            state.write(commands, first_top, &tops);
            state.write(commands, first_lower, lower);
            pooled += lower.len();
        }
        state.set_taken(commands, pooled / 2);
    }
}
