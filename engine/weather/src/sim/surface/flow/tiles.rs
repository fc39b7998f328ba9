//! The window of the running water, its drains, and which of its tiles a step surveys. No Vulkan call is made here.

use glam::{DVec2, I64Vec2, UVec2, Vec3Swizzles};
use pluvia_shaders::include::wet_inputs::PLUVIA_TILE;
use pluvia_shaders::sim::flow::cells::{self, MOST_DRAINS};
use pluvia_shaders::sim::flow::survey::{SURVEY_BLANK, SURVEY_FRESH, SURVEY_RELINKS};

use crate::collision::sources::Placement;
use crate::frame::{DrainId, Settings, StepContext, Viewpoint, flags};
use crate::sim::surface::cover::Cover;
use crate::sim::surface::window::{Due, Window};
use crate::sim::surface::{Drain, Drains};

/// More new tiles than this many rows mean a start or a teleport.
const WIDEST_SCROLL: usize = 3;
/// A tile whose pipes must be found again; and one that needs only its share of the rain, unless its floors changed.
const RESHAPED: Due = Due::Short;
const REDRAWN: Due = Due::Arrived;

pub struct Tiles {
    pub window: Window,
    /// The drains that reach into the window. Pipes name them by their slots here.
    drains: Vec<Option<(DrainId, Drain)>>,
    deepest: f32,
    /// This step's tiles: those to survey, with their flags; and those and their neighbours, to link.
    pub surveyed: Vec<UVec2>,
    pub linked: Vec<u32>,
    pub is_starting: bool,
}

impl Tiles {
    pub fn new(settings: &Settings, cover: &Cover) -> Self {
        let window =
            Window::unplaced(cover.windows[cover.finest()].spacing, cover.columns_across(settings.flow.distance), 0);
        Self { window, drains: vec![], deepest: 0.0, surveyed: vec![], linked: vec![], is_starting: false }
    }

    /// Columns along a side.
    pub fn side(&self) -> u32 {
        self.window.tiles.side as u32 * PLUVIA_TILE
    }

    pub fn count(&self) -> u32 {
        self.window.tiles.side.pow(2) as u32
    }

    pub fn plan(&mut self, context: &StepContext<'_>, cover: &Cover, placement: &Placement, drains: &Drains) {
        let StepContext { settings, viewpoint, .. } = context;
        self.window.follow(viewpoint.eye.xz(), settings.cover.update_step);
        if std::mem::replace(&mut self.deepest, settings.flow.deepest) != settings.flow.deepest {
            self.window.mark_all(RESHAPED);
        }
        for (place, is_fresh) in cover.drawn_tiles() {
            let centre = (place.as_dvec2() + 0.5) * self.window.tiles.cell_size;
            self.window.mark(centre, centre, if is_fresh { Due::Fresh } else { REDRAWN });
        }
        for change in placement.changes() {
            let still = [change.before, change.after].map(|found| found.filter(|found| !found.moving));
            for presence in still.into_iter().flatten() {
                let [low, high] = [presence.bounds.min, presence.bounds.max].map(|it| it.xz().as_dvec2());
                self.window.mark(low + viewpoint.origin.xz(), high + viewpoint.origin.xz(), RESHAPED);
            }
        }
        self.follow_drains(drains);
        self.list(&cover.windows[cover.finest()]);
    }

    pub fn drain_count(&self) -> u32 {
        self.drains.len() as u32
    }

    pub fn drains_for_shaders(&self, viewpoint: &Viewpoint) -> Vec<cells::Drain> {
        let describe = |(_, drain): (DrainId, Drain)| cells::Drain {
            position: viewpoint.in_scene(drain.position),
            radius: drain.radius,
            spout: viewpoint.in_scene(drain.spout.unwrap_or(drain.position)),
            has_spout: drain.spout.is_some().into(),
            velocity: drain.velocity,
            ..Default::default()
        };
        self.drains.iter().map(|slot| slot.map(describe).unwrap_or_default()).collect()
    }

    /// Gives slots to the drains that have come into the window, and frees those of the ones that have gone.
    fn follow_drains(&mut self, drains: &Drains) {
        let Self { window, drains: slots, .. } = self;
        let (tiles, spacing) = (window.tiles, window.spacing);
        let is_near = |drain: &Drain| {
            let [low, high] = corners(drain, spacing);
            tiles.cells_under(low, high).next().is_some()
        };
        let mut mark = |drain: &Drain| {
            let [low, high] = corners(drain, spacing);
            window.mark(low, high, RESHAPED);
        };
        for slot in slots.iter_mut() {
            slot.take_if(|(id, drain)| !drains.contains(*id) || !is_near(drain)).inspect(|(_, drain)| mark(drain));
        }
        for (id, drain) in drains.iter().filter(|(_, drain)| is_near(drain)) {
            if slots.iter().flatten().any(|slot| slot.0 == id) {
                continue;
            }
            let free = slots.iter().position(Option::is_none).unwrap_or(slots.len());
            if free < MOST_DRAINS as usize {
                slots.resize(slots.len().max(free + 1), None);
                slots[free] = Some((id, drain));
                mark(&drain);
            }
        }
    }

    /// Lists the tiles that are due. One that the cover map has yet to draw is emptied, and stays due.
    fn list(&mut self, map: &Window) {
        let (tiles, mut done, mut born) = (self.window.tiles, vec![], 0);
        self.surveyed.clear();
        self.linked.clear();
        for (slot, due) in self.window.due() {
            let place = tiles.cell_in(slot);
            let (is_fresh, is_mapped) = (due == Due::Fresh, map.has_drawn(place));
            let flags =
                flags([(is_fresh, SURVEY_FRESH), (!is_mapped, SURVEY_BLANK), (due == RESHAPED, SURVEY_RELINKS)]);
            self.surveyed.push(UVec2::new(slot as u32, flags));
            // Across the window's edge this wraps, to the tiles that have just become that edge.
            let around = [I64Vec2::ZERO, I64Vec2::X, I64Vec2::Y, I64Vec2::NEG_X, I64Vec2::NEG_Y];
            self.linked.extend(around.map(|step| tiles.slot_of(place + step) as u32));
            born += usize::from(is_fresh && is_mapped);
            done.extend((is_mapped || !map.tiles.contains(place)).then_some(slot));
        }
        // Any of those may lie under a spout, whose drain must then find where its water lands.
        for (_, drain) in
            self.drains.iter().flatten().filter(|slot| slot.1.spout.is_some() && !self.surveyed.is_empty())
        {
            let [low, high] = corners(drain, self.window.spacing);
            self.linked.extend(tiles.cells_under(low, high).map(|place| tiles.slot_of(place) as u32));
        }
        self.linked.sort_unstable();
        self.linked.dedup();
        self.is_starting = born > WIDEST_SCROLL * tiles.side as usize;
        self.window.mark_drawn(done.into_iter());
    }
}

/// The corners of the square whose columns a drain may take water from.
fn corners(drain: &Drain, spacing: f64) -> [DVec2; 2] {
    [-1.0, 1.0].map(|side| drain.position.xz() + DVec2::splat(side * (f64::from(drain.radius) + spacing)))
}
