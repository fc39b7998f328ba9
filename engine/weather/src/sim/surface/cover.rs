//! Decides which tiles of the cover map a step draws. No Vulkan call is made here.

use std::sync::Arc;

use glam::{I64Vec2, Vec2, Vec3Swizzles, Vec4Swizzles, vec3};
use pluvia_assets::{Aabb, CoverFile};
use pluvia_shaders::include::wet_inputs::{PLUVIA_TILE, PLUVIA_TILE_ENTRIES, PLUVIA_WINDOWS, PluviaWindow};
use pluvia_shaders::sim::surface::expose::HOLLOW_REACH;
use pluvia_shaders::sim::surface::shower::{SLANTS, Shower};
use pluvia_shaders::sim::surface::tiles::{JOB_FRESH, JOB_INHERITS, JOB_PROVISIONAL, JOB_STILL, Job};

use super::state::FIRST_TILE_ENTRY;
use super::window::{Due, Window};
use crate::collision::sources::{Placement, Presence};
use crate::frame::settings::CoverSettings;
use crate::frame::{Settings, StepContext, Viewpoint, flags};
use crate::sim::precipitation::slants;

/// The map is drawn again once the rain's slant has changed by this much.
const SLANT_TOLERANCE: f32 = 0.03;
/// Heights are measured from where the view first was, until it is this many metres higher or lower.
const DATUM_LEASH: f64 = 1500.0;
/// A moving source's rain shadow is redrawn for at most this many metres of fall below it.
const LONGEST_MOVING_SHADOW: f32 = 15.0;
/// Limits for the windows beyond the far one: columns along a side, and rays for each floor.
const DISTANT_RESOLUTION: u32 = 512;
const DISTANT_RAYS: u32 = 3;
/// If the most distant window is over this many times as wide as the far one, there is another between them.
const WIDEST_STEP: f32 = 4.0;

/// Tiles that are urgent may take this many times `cover.tiles_per_step`, and at least this many: a square of
/// 16 m in the near window.
const BURST: usize = 8;
const LEAST_BURST: usize = 256;
/// Tiles that scroll in are spread over about this many draws.
const DRAWS_TO_SCROLL: usize = 3;
/// The budget is `cover.tiles_per_step` for each this many seconds since the last draw.
const NOMINAL_STEP: f32 = 1.0 / 60.0;
/// A few tiles take nearly as long as many. So those that are not urgent wait until the budget has grown to this many,
/// but for no more seconds than this.
const WORTH_DRAWING: f32 = 60.0;
const LONGEST_PAUSE: f32 = 0.12;
/// The map counts as complete once its last window is drawn out to this share of its reach.
const COMPLETE: f32 = 0.8;

pub struct Cover {
    settings: CoverSettings,
    pub baked: Option<Arc<CoverFile>>,
    /// The finest comes first, and only that one includes moving sources.
    pub windows: Vec<Window>,
    /// The world height that stored heights are measured from.
    pub datum: f64,
    /// The rain's directions that the map was drawn for. `present` has those of this step.
    pub shower: Shower,
    pub present: Shower,
    /// Whether a tile was drawn while it was not raining. Its walls then gained no exposure, so rain must redraw it.
    pub drawn_dry: bool,
    /// Whether this step draws a tile over which a source has appeared.
    pub has_arrivals: bool,
    step: u64,
    /// Seconds since tiles were last drawn.
    paused: f32,
    /// A tile holds even its hidden floors until it is committed, so tiles are drawn in batches of this many.
    pub batch: u32,
    pub jobs: Vec<Job>,
    /// The tiles that are due: why, in which window, how many tiles from the eye, and at which index.
    queue: Vec<(Due, usize, u32, usize)>,
}

impl Cover {
    pub fn new(settings: &Settings, baked: Option<Arc<CoverFile>>, viewpoint: &Viewpoint) -> Self {
        let cover = &settings.cover;
        let mut windows = vec![Window::new(cover.near_distance, cover.near_resolution, FIRST_TILE_ENTRY)];
        match &baked {
            Some(file) => windows.push(Window::fixed(file.spacing, file.resolution, file.first_tile, FIRST_TILE_ENTRY)),
            None => {
                for (distance, resolution) in coarse_windows(cover) {
                    windows.push(Window::new(distance, resolution, windows[windows.len() - 1].entries().end));
                }
            }
        }
        let datum = baked.as_ref().map_or(viewpoint.eye.y.round(), |file| file.datum);
        Self {
            settings: cover.clone(),
            baked,
            windows,
            datum,
            shower: shower(settings),
            present: shower(settings),
            drawn_dry: false,
            has_arrivals: false,
            step: 0,
            paused: LONGEST_PAUSE,
            batch: (BURST * cover.tiles_per_step as usize).clamp(LEAST_BURST, 512) as u32,
            jobs: vec![],
            queue: vec![],
        }
    }

    pub fn is_made_for(&self, settings: &CoverSettings, baked: Option<&Arc<CoverFile>>, viewpoint: &Viewpoint) -> bool {
        let grids = |of: &CoverSettings| {
            (of.near_distance, of.near_resolution, of.far_distance, of.far_resolution, of.distant_distance)
        };
        grids(&self.settings) == grids(settings)
            && self.baked.as_ref().map(Arc::as_ptr) == baked.map(Arc::as_ptr)
            && (baked.is_some() || (viewpoint.eye.y - self.datum).abs() < DATUM_LEASH)
    }

    /// Measures heights from a saved map's datum, unless the eye is too far from that height. A baked map has its own.
    pub fn take_datum(&mut self, datum: f64, eye_height: f64) -> bool {
        let suits = if self.baked.is_some() { datum == self.datum } else { (eye_height - datum).abs() < DATUM_LEASH };
        self.datum = if suits { datum } else { self.datum };
        suits
    }

    /// The end, in the state buffer, of the columns' top floors; or for a baked map, of all its floors.
    pub fn end(&self) -> usize {
        let drawn = || self.windows[self.windows.len() - 1].entries().end as usize;
        self.baked.as_ref().map_or_else(drawn, |file| FIRST_TILE_ENTRY as usize + file.entries.len())
    }

    /// A first guess at how many floors lie under others: one for each fine column, fewer in coarser windows, and
    /// several for each column of a batch, whose hidden floors have not been pruned yet. `known` is a saved map's count.
    pub fn expected_floors(&self, known: usize) -> usize {
        let drawn = (self.batch * PLUVIA_TILE * PLUVIA_TILE) as usize;
        let columns = self.windows.iter().map(|window| window.entries().len() / 2).filter(|_| self.baked.is_none());
        let kept: usize = columns.clone().enumerate().map(|(number, columns)| columns >> number).sum();
        kept.max(known * 4 / 3) + 5 * drawn.min(columns.sum())
    }

    pub fn for_shaders(&self, viewpoint: &Viewpoint) -> [PluviaWindow; PLUVIA_WINDOWS as usize] {
        let mut windows = [PluviaWindow { fade: 1.0, ..PluviaWindow::default() }; _];
        for (number, window) in self.windows.iter().enumerate() {
            windows[number] = window.for_shaders(viewpoint, number + 1 == self.windows.len());
        }
        // With a baked map, the near window serves only to locate moving bodies.
        windows[0].reach = if self.baked.is_some() { 0.0 } else { windows[0].reach };
        windows
    }

    /// The index of the finest window that has floors.
    pub fn finest(&self) -> usize {
        self.baked.is_some().into()
    }

    /// The columns along the side of a window that lies on the finest, and is about `metres` wide.
    pub fn columns_across(&self, metres: f32) -> u32 {
        const SIDES: [u32; 2] = [32, 1024];
        let map = &self.windows[self.finest()];
        let tiles = (f64::from(metres) / map.tiles.cell_size / 2.0).round() as u32 * 2;
        (tiles.min(map.tiles.side as u32) * PLUVIA_TILE).clamp(SIDES[0], SIDES[1])
    }

    /// The tiles of the near window that this step draws, and whether each has just scrolled in.
    pub fn drawn_tiles(&self) -> impl Iterator<Item = (I64Vec2, bool)> {
        let place =
            |job: &Job| self.windows[0].tiles.cell_in(((job.first - FIRST_TILE_ENTRY) / PLUVIA_TILE_ENTRIES) as usize);
        self.jobs.iter().filter(|job| job.window == 0).map(move |job| (place(job), job.flags & JOB_FRESH != 0))
    }

    /// Whether a source has appeared near the view, over tiles that are left for a later step.
    pub fn awaits_arrivals(&self) -> bool {
        self.windows[0].due().any(|(_, due)| due == Due::Arrived)
    }

    pub fn waiting(&self) -> usize {
        self.windows.iter().filter(|_| self.baked.is_none()).flat_map(Window::due).count()
    }

    /// Whether the map reaches about as far as it should. After a teleport it grows outwards from the eye.
    pub fn is_complete(&self, viewpoint: &Viewpoint) -> bool {
        self.windows.last().is_some_and(|last| last.drawn_reach(viewpoint.eye.xz()) >= COMPLETE * last.reach())
    }

    /// Has every tile redrawn soon, since some lost floors when the pool was full.
    pub fn redraw_all(&mut self) {
        self.windows.iter_mut().for_each(|window| window.mark_all(Due::Short));
    }

    /// Follows the view, the sources and the wind, and lists this step's jobs.
    pub fn plan(&mut self, context: &StepContext<'_>, placement: &Placement) {
        let StepContext { settings, viewpoint, .. } = context;
        self.step += 1;
        self.jobs.clear();
        self.windows[0].follow(viewpoint.eye.xz(), settings.cover.update_step);
        let raining = context.is_raining;
        self.present = shower(settings);
        let [drawn, now] = [&self.shower, &self.present].map(|shower| shower.slants[SLANTS as usize / 2]);
        let turned =
            raining && drawn.distance(now) + (self.shower.spread - self.present.spread).abs() > SLANT_TOLERANCE;
        let method = |of: &CoverSettings| (of.rays, of.edge, of.moving_objects);
        let refined = method(&self.settings) != method(&settings.cover);
        let outdated = turned || refined || (raining && std::mem::take(&mut self.drawn_dry));
        if outdated {
            (self.shower, self.settings) = (self.present, settings.cover.clone());
        }
        if self.baked.is_some() {
            return;
        }

        self.windows[1..].iter_mut().for_each(|window| window.follow(viewpoint.eye.xz(), settings.cover.update_step));
        if outdated {
            self.windows.iter_mut().for_each(|window| window.mark_all(Due::Wind(self.step)));
        }
        for change in placement.changes() {
            for (windows, with_moving) in [(0..1, self.settings.moving_objects), (1..self.windows.len(), false)] {
                let [before, after] =
                    [change.before, change.after].map(|found| found.filter(|found| with_moving || !found.moving));
                if !change.displaced && before.is_some() == after.is_some() {
                    continue;
                }
                let due = if windows.start == 0 && change.is_arrival() { Due::Arrived } else { Due::Moved(self.step) };
                for presence in before.into_iter().chain(after) {
                    let [low, high] =
                        self.shadow(&presence, placement).map(|corner| corner.as_dvec2() + viewpoint.origin.xz());
                    self.windows[windows.clone()].iter_mut().for_each(|it| it.mark(low, high, due));
                }
            }
        }
        self.list_jobs(context);
        self.flag_provisional_jobs(placement);
        self.drawn_dry |= !raining && self.step > 1 && !self.jobs.is_empty();
    }

    /// Leaves this step's tiles in the queue: those that have waited longest, finest and nearest first, within the budget.
    fn choose_tiles(&mut self, &StepContext { settings, viewpoint, seconds, is_offline, .. }: &StepContext<'_>) {
        let queue = &mut self.queue;
        queue.clear();
        // A change of wind makes every tile due, so only the window that has waited longest for one is listed.
        let wind_stamp = |window: &Window| window.due().map(|tile| tile.1).filter(|&due| due >= Due::Wind(0)).min();
        let windiest =
            (0..).zip(&self.windows).filter_map(|(number, window)| Some((wind_stamp(window)?, number))).min();
        for (number, window) in self.windows.iter().enumerate() {
            let tiles = window.due().filter(|&(_, due)| due < Due::Wind(0) || windiest == Some((due, number)));
            queue.extend(tiles.map(|(index, due)| (due, number, window.ring(index, viewpoint.eye.xz()), index)));
        }
        let count = |last: Due| queue.iter().filter(|tile| tile.0 <= last).count();
        let (fresh, unmapped, urgent) = (count(Due::Fresh), count(Due::Short), count(Due::Arrived));
        let for_wind = queue.len() - count(Due::Moved(u64::MAX));

        let tiles_per_step = settings.cover.tiles_per_step as usize;
        let pause = (WORTH_DRAWING / tiles_per_step as f32 * NOMINAL_STEP).min(LONGEST_PAUSE);
        // A step of no time never ends a pause, so it does not wait for one.
        self.paused += if seconds > 0.0 || is_offline { seconds } else { pause };
        let waited = if is_offline { seconds } else { self.paused.min(pause) };
        let steps = (waited / NOMINAL_STEP).round().max(1.0) as usize;
        let (usual, burst) = (steps * tiles_per_step, (BURST * tiles_per_step).max(LEAST_BURST));
        // A room that appears must be dry from its first frame, so its tiles do not wait for those that scroll in.
        let arrived = (urgent - unmapped).min(burst);
        if !is_offline && self.paused < pause && arrived == 0 && unmapped < BURST * tiles_per_step {
            return queue.clear();
        }
        self.paused = if queue.is_empty() { self.paused } else { 0.0 };
        let scrolled = if is_offline {
            unmapped
        } else {
            (fresh.div_ceil(DRAWS_TO_SCROLL) + unmapped - fresh).clamp(usual / 2, burst * 3 / 4).min(unmapped)
        };
        // Whatever else is due, moved sources and the wind each get a quarter of the usual budget.
        let spare = usual.saturating_sub(if is_offline { 0 } else { scrolled + arrived }).max(usual.div_ceil(2));
        let moved = (queue.len() - urgent - for_wind).min(spare - for_wind.min(usual / 4));
        let classes = [
            (unmapped, scrolled),
            (urgent - unmapped, arrived),
            (queue.len() - urgent - for_wind, moved),
            (for_wind, for_wind.min(spare - moved)),
        ];

        let (mut start, mut kept) = (0, 0);
        for (listed, chosen) in classes {
            for (end, split) in [(queue.len(), listed), (start + listed, chosen)] {
                if start + split < end {
                    queue[start..end].select_nth_unstable(split);
                }
            }
            queue.copy_within(start..start + chosen, kept);
            (start, kept) = (start + listed, kept + chosen);
        }
        queue.truncate(kept);
    }

    fn list_jobs(&mut self, context: &StepContext<'_>) {
        self.choose_tiles(context);
        self.has_arrivals = self.queue.iter().any(|tile| tile.0 == Due::Arrived);
        let (viewpoint, chosen) = (&context.viewpoint, self.queue.iter());
        for &(due, number, _, index) in chosen.clone() {
            let (window, coarser) = (&self.windows[number], self.windows.get(number + 1));
            let flags = flags([
                (due == Due::Fresh, JOB_FRESH),
                (due == Due::Fresh && coarser.is_some_and(|coarser| coarser.remembers(window, index)), JOB_INHERITS),
                (number > 0 || !self.settings.moving_objects, JOB_STILL),
            ]);
            let rays = self.settings.rays.min(if number > 1 { DISTANT_RAYS } else { u32::MAX });
            self.jobs.push(Job { flags, window: number as u32, rays, ..window.job(index, viewpoint) });
        }
        for (number, window) in self.windows.iter_mut().enumerate().filter(|_| !self.jobs.is_empty()) {
            window.mark_drawn(chosen.clone().filter(|tile| tile.1 == number).map(|tile| tile.3));
        }
    }

    /// Flags the tiles that a still source will have redrawn when its mesh replaces its stand-in.
    fn flag_provisional_jobs(&mut self, placement: &Placement) {
        if self.jobs.is_empty() {
            return;
        }
        for placed in placement.uploading().filter(|placed| !placed.presence.moving) {
            let [low, high] = self.shadow(&placed.presence, placement);
            let is_shaded = |job: &&mut Job| {
                job.corner.cmplt(high).all() && (job.corner + job.spacing * PLUVIA_TILE as f32).cmpgt(low).all()
            };
            self.jobs.iter_mut().filter(is_shaded).for_each(|job| job.flags |= JOB_PROVISIONAL);
        }
    }

    /// The corners, in the xz plane, of the area in which a source may change a floor's exposure or hollowness.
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

/// The side and the resolution of each window beyond the near one.
fn coarse_windows(cover: &CoverSettings) -> impl Iterator<Item = (f32, u32)> {
    let &CoverSettings { near_distance: near, far_distance: far, distant_distance: distant, .. } = cover;
    let resolution = cover.far_resolution.min(DISTANT_RESOLUTION);
    let windows = [
        Some((far, cover.far_resolution)),
        (distant > WIDEST_STEP * far).then_some(((far * distant).sqrt(), resolution)),
        (distant > far).then_some((distant, resolution)),
    ];
    windows.into_iter().flatten().filter(move |_| far > near)
}

pub fn median_slant(shower: &Shower) -> Vec2 {
    shower.slants[SLANTS as usize / 2].xy()
}

/// The directions that rain arrives from: its slants by drop size, with their gusts and their spread.
pub fn shower(settings: &Settings) -> Shower {
    /// The range that gusts mostly stay within, for each unit of `rain.gustiness`.
    const GUST_RANGE: f32 = 1.4;
    /// Flakes flutter, and so stray this much farther than rain for each metre that they fall.
    const FLAKE_SPREAD: f32 = 0.15;
    let gusts = GUST_RANGE * settings.rain.gustiness;
    let slants = slants(settings).map(|slant| (slant, slant * gusts).into());
    Shower { slants, spread: settings.cover.edge + FLAKE_SPREAD * settings.flake_share(), ..Shower::default() }
}
