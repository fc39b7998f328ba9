//! What rain leaves behind: the cover map, the water on surfaces, the rings on puddles, and drips.
//!
//! The cover map divides the world round a view into vertical columns. Each lists its *floors*, the upward surfaces in
//! it, with the share of the rain that reaches them. The map is double-buffered: a step writes one copy while the main
//! queue may be shading from the other, and first copies over the tiles that the previous step drew.

mod baked;
mod constants;
mod cover;
mod movers;
mod open_ground;
mod passes;
mod patterns;
mod queries;
mod saved;
mod state;
mod window;

use glam::{DVec3, I64Vec2, Vec2, Vec3Swizzles, Vec4Swizzles};
use pluvia_gpu::{Buffer, Commands, Image, Uniform};
use pluvia_shaders::include::wet_inputs::{self, PluviaWet};
use pluvia_shaders::sim::precipitation::drips::{DRIP_SIDE, DripSite};
use pluvia_shaders::sim::surface::{find_drips, tiles, wet_movers};

pub use baked::{BakedCover, CoverPlayback};
pub use cover::{median_slant, shower};
pub use open_ground::{OpenGround, SavedGround};
pub use queries::{WetAnswer, WetQueries, WetQuery};
pub use saved::{CapturedSurfaces, RestoredSurfaces, SavedSurfaces};

use cover::Cover;
use movers::Movers;
use state::State;

use crate::collision::Collision;
use crate::frame::stats::WetStats;
use crate::frame::{PingPong, Result, StepContext};

/// While the map keeps changing, drip sites are searched for again at this interval, in steps.
const STEPS_BETWEEN_DRIP_SEARCHES: u64 = 15;
/// A body that has been still for this many time constants of drying is as wet as the cover map says.
const BODY_MEMORY: f64 = 8.0;
const BODY_ENTRIES: u32 = wet_inputs::PLUVIA_BODIES * wet_inputs::PLUVIA_BODY_ENTRIES;

/// The wetness that the latest step left, as `include/wet.glsl` reads it.
#[derive(Clone, Copy)]
pub struct SurfaceSnapshot<'a> {
    pub inputs: wet_inputs::Resources<'a>,
    /// The buffer of `inputs.pluvia_wet`.
    pub constants: &'a Buffer<PluviaWet>,
    /// Whether wetness is on. Otherwise there is only the cover map, which keeps fog out of doors.
    pub is_wet: bool,
}

pub struct Surfaces {
    is_wet: bool,
    cover: Cover,
    movers: Movers,
    /// Steps so far.
    step: u64,
    origin: DVec3,
    constants: Box<PluviaWet>,
    constant_blocks: PingPong<(Buffer<PluviaWet>, Uniform<'static, PluviaWet>)>,
    state: State,
    patterns: Image,
    jobs: Buffer<tiles::Job>,
    /// The first entry of each tile that a step draws.
    drawn: PingPong<(Vec<u32>, Buffer<u32>)>,
    mover_table: Buffer<wet_movers::Mover>,
    /// The bodies' part of the state, as a step computes it.
    bodies: Buffer<glam::UVec4>,
    /// For film and soak: the share that outlasts the step, and what the step adds on open ground.
    kept_and_gained: [Vec2; 2],
    drip_sites: Buffer<DripSite>,
    drips_per_site: f32,
    /// The step, the origin and the first site of the latest search for drip sites.
    last_drip_search: Option<(u64, DVec3, I64Vec2)>,
    changed_since_drip_search: bool,
    /// The search that this step makes.
    drip_search: Option<find_drips::Constants>,
}

impl Surfaces {
    /// Creates, keeps, recreates or drops the surfaces in `slot`, as `wanted` and the settings require. New ones
    /// start from what is `restored`, which is kept for one more step, in case this one is discarded.
    pub fn keep(
        slot: &mut Option<Self>,
        wanted: bool,
        commands: &mut Commands<'_>,
        StepContext { settings, viewpoint, .. }: &StepContext<'_>,
        baked: Option<&CoverPlayback>,
        restored: &mut Option<RestoredSurfaces>,
    ) -> Result<()> {
        let baked = baked.map(|playback| &playback.cover.0);
        slot.take_if(|surfaces| !wanted || !surfaces.cover.is_made_for(&settings.cover, baked, viewpoint));
        restored.take_if(|_| slot.is_some());
        if slot.is_some() || !wanted {
            return Ok(());
        }
        let (device, cover) = (commands.device(), Cover::new(settings, baked.cloned(), viewpoint));
        let surfaces = slot.insert(Self {
            is_wet: false,
            state: State::new(commands, &cover, restored.as_ref().map_or(0, RestoredSurfaces::lower_floors))?,
            constants: Box::default(),
            constant_blocks: PingPong::new(|| {
                Buffer::new(device, "surface/weather", 1).map(|block| (block.clone(), block.as_uniform()))
            })?,
            patterns: patterns::upload(commands)?,
            jobs: Buffer::new(device, "surface/jobs", 0)?,
            mover_table: Buffer::new(device, "surface/movers", wet_inputs::PLUVIA_BODIES as usize)?,
            bodies: Buffer::new(device, "surface/bodies", BODY_ENTRIES as usize)?,
            cover,
            movers: Movers::default(),
            step: 0,
            origin: viewpoint.origin,
            drawn: PingPong::new(|| Buffer::new(device, "surface/tiles", 0).map(|tiles| (vec![], tiles)))?,
            kept_and_gained: Default::default(),
            drip_sites: Buffer::new(device, "surface/drip sites", DRIP_SIDE.pow(2) as usize)?,
            drips_per_site: 0.0,
            last_drip_search: None,
            changed_since_drip_search: true,
            drip_search: None,
        });
        restored.iter().for_each(|restored| surfaces.restore(commands, restored, viewpoint.eye.y));
        Ok(())
    }

    /// Plans a step, and uploads it.
    pub fn upload(
        &mut self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        ground: &OpenGround,
        Collision { placement, enclosures, .. }: &Collision,
    ) -> Result<()> {
        let &StepContext { settings, ref viewpoint, .. } = context;
        (self.step, self.origin, self.is_wet) = (self.step + 1, viewpoint.origin, settings.wet.enabled);
        self.state.copies.swap();
        if self.state.reserve(commands, if enclosures.has_hulls() { enclosures.len() } else { 0 })? {
            self.cover.redraw_all();
        }
        self.cover.plan(context, placement);
        self.changed_since_drip_search |= !self.cover.jobs.is_empty();
        *self.constants = constants::for_includes(context, ground, &self.cover);
        self.constants.hulls = if enclosures.has_hulls() { self.state.first_hull() as u32 } else { 0 };
        if self.is_wet {
            let memory = BODY_MEMORY * f64::from(settings.wet.drying_time);
            self.movers.update(placement, ground.clock, memory, &mut self.constants);
        } else {
            self.movers = Movers::default();
        }
        self.kept_and_gained = [ground.kept, ground.gained].map(|load| load.xy().as_vec2());
        self.plan_drips(context, ground);

        let (drawn, tiles) = self.drawn.swap();
        drawn.clear();
        drawn.extend(self.cover.jobs.iter().map(|job| job.first));
        commands.mirror(tiles, drawn, 0)?;
        commands.mirror(&mut self.jobs, &self.cover.jobs, 0)?;
        commands.write(&self.mover_table, 0, &self.movers.movers);
        commands.write(&self.constant_blocks.swap().0, 0, std::slice::from_ref(&self.constants));
        Ok(())
    }

    /// How many drips each fully exposed site makes in the step. The sites are those of an earlier step's search.
    pub fn drips_per_site(&self) -> f32 {
        self.drips_per_site
    }

    pub fn drip_sites(&self) -> &Buffer<DripSite> {
        &self.drip_sites
    }

    pub fn download(&mut self, commands: &mut Commands<'_>) {
        if !self.cover.jobs.is_empty() || self.state.is_new() {
            self.state.download(commands);
        }
    }

    pub fn stats(&self) -> WetStats {
        WetStats {
            tiles_drawn: self.cover.jobs.len() as u32,
            tiles_waiting: self.cover.waiting() as u32,
            bodies: self.movers.movers.len() as u32,
        }
    }

    pub fn snapshot(&self) -> SurfaceSnapshot<'_> {
        SurfaceSnapshot {
            inputs: self.inputs(self.state.copies.current()),
            constants: &self.constant_blocks.current().0,
            is_wet: self.is_wet,
        }
    }

    /// Plans a search for the edges that the roofs round the view drain to, if they may have changed.
    fn plan_drips(&mut self, context: &StepContext<'_>, ground: &OpenGround) {
        let &StepContext { settings, ref viewpoint, seconds, .. } = context;
        let spacing = 2.0 * settings.drips.range / DRIP_SIDE as f32;
        let flow = if self.is_wet && ground.roof_outflow > 1e-3 { ground.roof_outflow as f32 } else { 0.0 };
        let drips = settings.drips.rate * flow * spacing.powi(2) * seconds;
        let first = (viewpoint.eye.xz() / f64::from(spacing)).round().as_i64vec2() - i64::from(DRIP_SIDE / 2);
        let last = self.last_drip_search.filter(|&(_, origin, _)| origin == viewpoint.origin);
        let is_due = last.is_none_or(|(step, _, place)| {
            // It waits for a step that draws no tiles, if one comes soon.
            let interval = STEPS_BETWEEN_DRIP_SEARCHES * if self.cover.jobs.is_empty() { 1 } else { 2 };
            self.step - step >= interval && (self.changed_since_drip_search || place != first)
        });
        self.drips_per_site = if last.is_some() { drips } else { 0.0 };
        self.drip_search = (is_due && drips > 0.0).then(|| {
            (self.last_drip_search, self.changed_since_drip_search) =
                (Some((self.step, viewpoint.origin, first)), false);
            let corner = (first.as_dvec2() * f64::from(spacing) - viewpoint.origin.xz()).as_vec2();
            find_drips::Constants { corner, place: first.as_uvec2(), spacing, map: self.cover.baked.is_some().into() }
        });
    }

    /// The includes' bindings: this step's constants, and the given copy of the state.
    fn inputs<'a>(&'a self, pluvia_state: &'a Buffer<glam::UVec4>) -> wet_inputs::Resources<'a> {
        wet_inputs::Resources {
            pluvia_wet: &self.constant_blocks.current().1,
            pluvia_state,
            pluvia_patterns: &self.patterns,
        }
    }
}
