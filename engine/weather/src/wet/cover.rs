//! Decides which tiles of the cover map a step draws. No Vulkan call is made here.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles, Vec4Swizzles, vec3};
use pluvia_assets::Aabb;
use pluvia_assets::internal::CoverFile;
use pluvia_shaders::include::wet_inputs::{PLUVIA_BODIES, PLUVIA_BODY_ENTRIES, PLUVIA_RING_CELLS, PluviaWindow};
use pluvia_shaders::wet::expose::HOLLOW_REACH;
use pluvia_shaders::wet::shower::{SLANTS, Shower};
use pluvia_shaders::wet::tiles::{JOB_FRESH, JOB_INHERITS, JOB_STILL, Job};

use super::window::{Due, Window};
use crate::Settings;
use crate::flags::flags;
use crate::rain::slants;
use crate::settings::CoverSettings;
use crate::sources::{Placement, Presence};
use crate::view::Stance;

/// The rings and the bodies come first in the state.
const FIRST_TILE_ENTRY: u32 = PLUVIA_RING_CELLS * PLUVIA_RING_CELLS + PLUVIA_BODIES * PLUVIA_BODY_ENTRIES;
/// The map is drawn again once the rain's slant has changed by this much.
const SLANT_TOLERANCE: f32 = 0.03;
/// Heights are measured from where the view first was, until it is this many metres higher or lower.
const DATUM_LEASH: f64 = 1500.0;
/// The rain shadow of something that moves is followed this many metres down.
const LONGEST_MOVING_SHADOW: f32 = 15.0;

/// Wetness lags its cause by seconds, so changes are looked at no more often than this many seconds apart.
const REDRAW_INTERVAL: f32 = 0.06;

pub struct Cover {
    settings: CoverSettings,
    pub baked: Option<Arc<CoverFile>>,
    pub near: Window,
    pub far: Option<Window>,
    /// The world height that stored heights are measured from.
    pub datum: f64,
    /// The rain that the map is drawn for, and that of this step.
    pub shower: Shower,
    pub present: Shower,
    /// Whether a tile was drawn with no rain, when no wall gains any exposure.
    drawn_dry: bool,
    step: u64,
    since_redrawn: f32,
    /// Whether this step looks at what has changed.
    pub redraws: bool,
    pub jobs: Vec<Job>,
    /// Tiles in the order of their turns: why each is due, whether it is far, its distance and its index.
    queue: Vec<(Due, bool, u32, usize)>,
}

impl Cover {
    pub fn new(settings: &Settings, baked: Option<Arc<CoverFile>>, stance: &Stance) -> Self {
        let cover = &settings.cover;
        let near = Window::new(cover.near_distance, cover.near_resolution, FIRST_TILE_ENTRY);
        let far = match &baked {
            Some(file) => Some(Window::fixed(file.spacing, file.resolution, file.first_tile, FIRST_TILE_ENTRY)),
            None => (cover.far_distance > cover.near_distance)
                .then(|| Window::new(cover.far_distance, cover.far_resolution, near.entries().end)),
        };
        let datum = baked.as_ref().map_or(stance.eye.y.round(), |file| file.datum);
        Self {
            settings: cover.clone(),
            baked,
            near,
            far,
            datum,
            shower: shower(settings),
            present: shower(settings),
            drawn_dry: false,
            step: 0,
            since_redrawn: 0.0,
            redraws: true,
            jobs: vec![],
            queue: vec![],
        }
    }

    pub fn is_made_for(&self, settings: &CoverSettings, baked: Option<&Arc<CoverFile>>, stance: &Stance) -> bool {
        let grids = |of: &CoverSettings| (of.near_distance, of.near_resolution, of.far_distance, of.far_resolution);
        grids(&self.settings) == grids(settings)
            && self.baked.as_ref().map(Arc::as_ptr) == baked.map(Arc::as_ptr)
            && (baked.is_some() || (stance.eye.y - self.datum).abs() < DATUM_LEASH)
    }

    /// The length of the state.
    pub fn entries(&self) -> usize {
        self.far.as_ref().unwrap_or(&self.near).entries().end as usize
    }

    pub fn windows(&self, stance: &Stance) -> [PluviaWindow; 2] {
        let (mut near, far) = (self.near.for_shaders(stance), self.far.as_ref().map(|far| far.for_shaders(stance)));
        // Beside a baked map, the near window only says where bodies may be.
        near.reach = if self.baked.is_some() { 0.0 } else { near.reach };
        [near, far.unwrap_or(PluviaWindow { fade: 1.0, ..PluviaWindow::default() })]
    }

    pub fn waiting(&self) -> usize {
        let windows = self.far.iter().chain([&self.near]).filter(|_| self.baked.is_none());
        windows.flat_map(|window| &window.due).filter(|&&due| due != Due::Never).count()
    }

    /// Follows the view, the sources and the wind, and lists this step's jobs.
    pub fn plan(&mut self, stance: &Stance, placement: &Placement, seconds: f32, settings: &Settings) {
        self.step += 1;
        self.redraws = seconds == 0.0 || self.since_redrawn + seconds >= REDRAW_INTERVAL;
        self.since_redrawn = if self.redraws { 0.0 } else { self.since_redrawn + seconds };
        self.jobs.clear();
        self.near.follow(stance.eye.xz(), settings.cover.update_step);
        let raining = settings.rain.intensity > 0.0;
        self.present = shower(settings);
        let [drawn, now] = [&self.shower, &self.present].map(|shower| shower.slants[SLANTS as usize / 2]);
        let turned = raining && drawn.distance(now) > SLANT_TOLERANCE;
        let method = |of: &CoverSettings| (of.rays, of.edge, of.moving_objects);
        let refined = method(&self.settings) != method(&settings.cover);
        let outdated = turned || refined || (raining && std::mem::take(&mut self.drawn_dry));
        if outdated {
            (self.shower, self.settings) = (self.present, settings.cover.clone());
        }
        if self.baked.is_some() {
            return;
        }

        self.far.iter_mut().for_each(|far| far.follow(stance.eye.xz(), settings.cover.update_step));
        if outdated {
            self.far.iter_mut().chain([&mut self.near]).for_each(|window| window.mark_all(Due::Wind(self.step)));
        }
        for change in placement.changes() {
            for (is_near, with_moving) in [(true, self.settings.moving_objects), (false, false)] {
                let [before, after] =
                    [change.before, change.after].map(|found| found.filter(|found| with_moving || !found.moving));
                if !change.displaced && before.is_some() == after.is_some() {
                    continue;
                }
                for presence in before.into_iter().chain(after) {
                    let [low, high] =
                        self.shadow(&presence, placement).map(|corner| corner.as_dvec2() + stance.origin.xz());
                    let window = if is_near { Some(&mut self.near) } else { self.far.as_mut() };
                    window.into_iter().for_each(|window| window.mark(low, high, Due::Moved(self.step)));
                }
            }
        }
        self.list_jobs(stance, if self.redraws { settings.cover.tiles_per_step as usize } else { 0 });
        self.drawn_dry |= !raining && self.step > 1 && !self.jobs.is_empty();
    }

    /// Every fresh tile, and those others that have waited longest, nearest first.
    fn list_jobs(&mut self, stance: &Stance, budget: usize) {
        let due = &mut self.queue;
        due.clear();
        for (is_far, window) in [(false, Some(&self.near)), (true, self.far.as_ref())] {
            let Some(window) = window else { continue };
            let tiles = window
                .due
                .iter()
                .enumerate()
                .filter(|(_, due)| **due == Due::Fresh || (budget > 0 && **due != Due::Never));
            due.extend(tiles.map(|(index, &due)| (due, is_far, window.distance(index, stance.eye.xz()) as u32, index)));
        }
        due.sort_unstable();
        let fresh = due.partition_point(|tile| tile.0 == Due::Fresh);
        // What moves all the time must not keep the wind waiting for ever.
        let blown = due.partition_point(|tile| tile.0 < Due::Wind(0));
        let moved = (blown - fresh).min(budget - (due.len() - blown).min(budget / 4));
        let chosen = due[..fresh + moved].iter().chain(due[blown..].iter().take(budget - moved));
        for &(due, is_far, _, index) in chosen.clone() {
            let window = self.far.as_ref().filter(|_| is_far).unwrap_or(&self.near);
            let inherits =
                due == Due::Fresh && !is_far && self.far.as_ref().is_some_and(|far| far.remembers(window, index));
            let flags = flags([
                (due == Due::Fresh, JOB_FRESH),
                (inherits, JOB_INHERITS),
                (is_far || !self.settings.moving_objects, JOB_STILL),
            ]);
            self.jobs.push(window.job(index, stance, flags));
        }
        for &(_, is_far, _, index) in chosen {
            self.far.as_mut().filter(|_| is_far).unwrap_or(&mut self.near).due[index] = Due::Never;
        }
    }

    /// The corners, seen from above, of all whose rain or hollowness a source may change.
    fn shadow(&self, presence: &Presence, placement: &Placement) -> [Vec2; 2] {
        let Aabb { min, max } = presence.bounds;
        let beneath = placement.near(Aabb::new(vec3(min.x, f32::MIN, min.z), max).grown(2.0));
        let fall = max.y - beneath.map(|placed| placed.presence.bounds.min.y).fold(min.y, f32::min);
        let (fall, margin) =
            if presence.moving { (fall.min(LONGEST_MOVING_SHADOW), 0.0) } else { (fall, HOLLOW_REACH) };
        let slants =
            self.shower.slants.iter().flat_map(|slant| [slant.xy() + slant.zw() / 2.0, slant.xy() - slant.zw() / 2.0]);
        let (least, most) =
            slants.fold((Vec2::ZERO, Vec2::ZERO), |(least, most), slant| (least.min(slant), most.max(slant)));
        [
            min.xz() - (most + self.shower.spread) * fall - margin,
            max.xz() - (least - self.shower.spread) * fall + margin,
        ]
    }
}

pub fn median_slant(shower: &Shower) -> Vec2 {
    shower.slants[SLANTS as usize / 2].xy()
}

pub fn shower(settings: &Settings) -> Shower {
    /// The range that gusts mostly keep to, for each unit of `rain.gustiness`.
    const GUST_RANGE: f32 = 1.4;
    let gusts = GUST_RANGE * settings.rain.gustiness;
    let slants = slants(settings).map(|slant| (slant, slant * gusts).into());
    Shower { slants, spread: settings.cover.edge, ..Shower::default() }
}
