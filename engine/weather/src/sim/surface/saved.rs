//! A view's cover map and bodies as a saved state holds them. They are what differs from place to place: the dry patch
//! where a car stood, or the wall that was wet before the wind turned.

use glam::{I64Vec2, UVec4, Vec4};
use pluvia_gpu::{Commands, Readback};
use pluvia_shaders::include::wet_inputs::{PLUVIA_BODIES, PLUVIA_RING_CELLS};
use pluvia_shaders::sim::surface::shower::SLANTS;
use serde::{Deserialize, Serialize};

use super::baked::packed_columns;
use super::window::Window;
use super::{BODY_ENTRIES, Surfaces};
use crate::collision::sources::Sources;
use crate::frame::{Error, Result, SourceId, require};

const FIRST_BODY_ENTRY: usize = (PLUVIA_RING_CELLS * PLUVIA_RING_CELLS) as usize;

/// A view's part of the document. Its arrays are the bodies' entries, and then each window's floors.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedSurfaces {
    datum: f64,
    /// The rain's directions that the map was drawn for.
    slants: [[f32; 4]; SLANTS as usize],
    drawn_dry: bool,
    windows: Vec<SavedWindow>,
    bodies: Vec<SavedBody>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SavedWindow {
    /// Tiles along a side.
    tiles: i64,
    spacing: f64,
    first_tile: [i64; 2],
    /// The slots of the tiles that had not been drawn yet.
    undrawn: Vec<usize>,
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
    state: Readback<UVec4>,
}

impl CapturedSurfaces {
    pub fn has_arrived(&self) -> bool {
        self.state.arrived().next().is_some()
    }

    /// Its part of the document, after adding its arrays to `arrays`.
    pub fn pack(&self, arrays: &mut Vec<Vec<UVec4>>) -> Option<SavedSurfaces> {
        let ((), state) = self.state.arrived().next()?;
        arrays.push(state[FIRST_BODY_ENTRY..][..BODY_ENTRIES as usize].into());
        arrays.extend(self.entries.iter().map(|tops| packed_columns(state, tops.clone())));
        Some(self.saved.clone())
    }
}

/// A view's saved surfaces, checked and waiting for the step that makes its cover map.
pub struct RestoredSurfaces {
    saved: SavedSurfaces,
    bodies: Vec<UVec4>,
    floors: Vec<Vec<UVec4>>,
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
            && saved.windows.iter().zip(&floors).all(|(window, floors)| window.holds(floors));
        require(is_sound, "the saved weather", "has a cover map that is damaged")?;
        let mut slots = [None; _];
        for id in sources.ids().take(if saved.bodies.is_empty() { 0 } else { usize::MAX }) {
            let fingerprint = sources.get(id).ok_or(Error::UnknownSource(id))?.fingerprint().map(u64::cast_signed);
            let body = saved.bodies.iter().find(|body| Some(body.source) == fingerprint);
            if let Some((body, slot)) = body.and_then(|body| Some((body, slots.get_mut(body.slot as usize)?))) {
                *slot = Some((id, body.moved));
            }
        }
        Ok(Self { saved, bodies, floors, slots })
    }

    /// The saved windows that have the same grids as `windows`, each with its floors and its number there.
    fn matching<'a>(&'a self, windows: &[Window]) -> Vec<(usize, &'a SavedWindow, &'a [UVec4])> {
        let find = |(number, window): (usize, &Window)| {
            let mut saved = self.saved.windows.iter().zip(&self.floors);
            let (saved, floors) =
                saved.find(|(it, _)| (it.tiles, it.spacing) == (window.tiles.side, window.spacing))?;
            Some((number, saved, &floors[..]))
        };
        windows.iter().enumerate().filter_map(find).collect()
    }

    /// How many floors it has below the top ones.
    pub(super) fn lower_floors(&self) -> usize {
        self.saved
            .windows
            .iter()
            .zip(&self.floors)
            .map(|(window, floors)| (floors.len() - window.top_entries()) / 2)
            .sum()
    }
}

impl SavedWindow {
    fn top_entries(&self) -> usize {
        self.tiles.pow(2) as usize * pluvia_shaders::include::wet_inputs::PLUVIA_TILE_ENTRIES as usize
    }

    /// Whether `floors` are packed as [`packed_columns`] packs them, so that no list strays, loops or joins another.
    fn holds(&self, floors: &[UVec4]) -> bool {
        let is_near = I64Vec2::from(self.first_tile).as_dvec2().abs().max_element() < 1e15;
        if !(is_near && (1..=4096).contains(&self.tiles) && floors.len() >= self.top_entries()) {
            return false;
        }
        let mut unclaimed = self.top_entries();
        for mut entry in (0..self.top_entries()).step_by(2) {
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
}

impl Surfaces {
    /// Records a readback of the state that this step leaves.
    pub fn capture(&self, commands: &mut Commands<'_>, sources: &Sources) -> CapturedSurfaces {
        let cover = &self.cover;
        let drawn = || cover.windows.iter().filter(|_| cover.baked.is_none());
        let window = |window: &Window| SavedWindow {
            tiles: window.tiles.side,
            spacing: window.spacing,
            first_tile: window.tiles.first,
            undrawn: window.undrawn().collect(),
        };
        let body = |(slot, held): (u32, Option<(SourceId, f64)>)| {
            let (id, moved) = held?;
            Some(SavedBody { slot, source: sources.get(id)?.fingerprint()?.cast_signed(), moved })
        };
        let saved = SavedSurfaces {
            datum: cover.datum,
            slants: cover.shower.slants.map(Into::into),
            drawn_dry: cover.drawn_dry,
            windows: drawn().map(window).collect(),
            bodies: (0..).zip(self.movers.slots).filter_map(body).collect(),
        };
        let mut state = Readback::new("surface/saved state");
        self.request_map(commands, &mut state);
        CapturedSurfaces { saved, entries: drawn().map(Window::entries).collect(), state }
    }

    /// Fills surfaces that were just made. Every tile is then drawn again, which keeps its water, in case the scene is
    /// not quite the one that was saved. A window that the settings now size differently starts with no history.
    pub(super) fn restore(&mut self, commands: &mut Commands<'_>, restored: &RestoredSurfaces, eye_height: f64) {
        let (Self { cover, state, movers, .. }, saved) = (self, &restored.saved);
        movers.slots = restored.slots;
        state.write(commands, FIRST_BODY_ENTRY, &restored.bodies);
        let fits = restored.lower_floors() <= state.pool_capacity;
        if !fits || !cover.take_datum(saved.datum, eye_height) {
            return;
        }
        (cover.shower.slants, cover.drawn_dry) = (saved.slants.map(Vec4::from), saved.drawn_dry);
        let mut pooled = 0;
        for (number, saved, floors) in restored.matching(&cover.windows) {
            let window = &mut cover.windows[number];
            window.restore(saved.first_tile, &saved.undrawn);
            let (tops, lower) = floors.split_at(saved.top_entries());
            let (first_top, first_lower) = (window.entries().start as usize, state.first_pooled + pooled);
            let mut tops = tops.to_vec();
            for top in tops.iter_mut().step_by(2).filter(|top| top.y != 0) {
                top.y += (first_lower - first_top - saved.top_entries()) as u32;
            }
            state.write(commands, first_top, &tops);
            state.write(commands, first_lower, lower);
            pooled += lower.len();
        }
        state.set_taken(commands, pooled / 2);
    }
}
