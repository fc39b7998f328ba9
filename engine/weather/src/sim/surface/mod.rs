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
mod patterns;
mod queries;
mod state;
mod window;

use glam::{DVec3, I64Vec2, Vec2, Vec3Swizzles, Vec4Swizzles};
use pluvia_gpu::{Buffer, Commands, Image};
use pluvia_shaders::include::wet_inputs::{self, PLUVIA_RING_CELLS, PLUVIA_WALL_SAMPLES, PluviaWet};
use pluvia_shaders::sim::precipitation::drips::{DRIP_SIDE, DripSite};
use pluvia_shaders::sim::precipitation::particle::IMPACTS;
use pluvia_shaders::sim::surface::expose::{self, ESCAPE_LINES, HOLLOW_LINES};
use pluvia_shaders::sim::surface::{
    commit, fade_rings, find_drips, find_floors, floor_pool, release, replay, shower, start_rings, tiles, walls,
    wet_movers,
};

pub use baked::{BakedCover, CoverPlayback};
pub use cover::{median_slant, shower};
pub use open_ground::OpenGround;
pub use queries::{WetAnswer, WetQueries, WetQuery};

use cover::Cover;
use movers::Movers;
use state::State;

use super::precipitation::ParticleSnapshot;
use crate::collision::enclosures::Enclosures;
use crate::collision::{Collision, CollisionScene};
use crate::frame::stats::WetStats;
use crate::frame::{PingPong, Result, StepContext};

/// While the map keeps changing, drip sites are searched for again at this interval, in steps.
const STEPS_BETWEEN_DRIP_SEARCHES: u64 = 15;
/// A body that has been still for this many time constants of drying is as wet as the cover map says.
const BODY_MEMORY: f64 = 8.0;
/// How many of a column's floors have their rays cast in parallel.
const FLOORS_AT_ONCE: u32 = 3;
/// A tile holds even its hidden floors until it is committed, so tiles are drawn in batches of this many.
const TILES_AT_ONCE: u32 = 512;

/// The wetness that the latest step left, as `include/wet.glsl` reads it.
#[derive(Clone, Copy)]
pub struct SurfaceSnapshot<'a> {
    pub inputs: wet_inputs::Resources<'a>,
    /// A copy on the CPU of what `inputs.pluvia_wet` holds.
    pub constants: &'a PluviaWet,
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
    constant_blocks: PingPong<Buffer<PluviaWet>>,
    state: State,
    patterns: Image,
    jobs: Buffer<tiles::Job>,
    /// The first entry of each tile that a step draws.
    drawn: PingPong<(Vec<u32>, Buffer<u32>)>,
    mover_table: Buffer<wet_movers::Mover>,
    /// For film and soak: the share that outlasts the step, and what the step adds on open ground.
    kept_and_gained: [Vec2; 2],
    drip_sites: Buffer<DripSite>,
    drips_per_site: f32,
    /// The step, the origin and the first site of the latest search for drip sites.
    last_drip_search: Option<(u64, DVec3, I64Vec2)>,
    changed_since_drip_search: bool,
}

impl Surfaces {
    /// Creates, keeps, recreates or drops the surfaces in `slot`, as `wanted` and the settings require.
    pub fn keep(
        slot: &mut Option<Self>,
        wanted: bool,
        commands: &mut Commands<'_>,
        StepContext { settings, viewpoint, .. }: &StepContext<'_>,
        baked: Option<&CoverPlayback>,
    ) -> Result<()> {
        let baked = baked.map(|playback| &playback.cover.0);
        slot.take_if(|surfaces| !wanted || !surfaces.cover.is_made_for(&settings.cover, baked, viewpoint));
        if slot.is_some() || !wanted {
            return Ok(());
        }
        let (device, cover) = (commands.device(), Cover::new(settings, baked.cloned(), viewpoint));
        *slot = Some(Self {
            is_wet: false,
            state: State::new(commands, &cover)?,
            constants: Box::default(),
            constant_blocks: PingPong::new(|| Buffer::new(device, "surface/weather", 1))?,
            patterns: patterns::upload(commands)?,
            jobs: Buffer::new(device, "surface/jobs", 0)?,
            mover_table: Buffer::new(device, "surface/movers", wet_inputs::PLUVIA_BODIES as usize)?,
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
        });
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
        let &StepContext { settings, ref viewpoint, seconds, .. } = context;
        (self.step, self.origin, self.is_wet) = (self.step + 1, viewpoint.origin, settings.wet.enabled);
        self.state.copies.swap();
        if self.state.reserve(commands, if enclosures.has_hulls() { enclosures.len() } else { 0 })? {
            self.cover.redraw_all();
        }
        self.cover.plan(viewpoint, placement, seconds, settings);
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
        let flow = if self.is_wet && ground.roof_outflow > 1e-3 { ground.roof_outflow as f32 } else { 0.0 };
        self.drips_per_site = settings.drips.rate * flow * site_spacing(context).powi(2) * seconds;

        let (drawn, tiles) = self.drawn.swap();
        drawn.clear();
        drawn.extend(self.cover.jobs.iter().map(|job| job.first));
        commands.mirror(tiles, drawn, 0)?;
        commands.mirror(&mut self.jobs, &self.cover.jobs, 0)?;
        commands.write(&self.mover_table, 0, &self.movers.movers);
        commands.write(self.constant_blocks.swap(), 0, std::slice::from_ref(&self.constants));
        Ok(())
    }

    /// How many drips each fully exposed site makes in the step.
    pub fn drips_per_site(&self) -> f32 {
        self.drips_per_site
    }

    /// Records the passes that update the cover map, the hulls and the moving bodies. Returns the drip sites.
    pub fn step(
        &mut self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        scene: CollisionScene<'_>,
        enclosures: &Enclosures,
    ) -> &Buffer<DripSite> {
        let shower = shower::Resources { shower: &commands.uniform(&self.cover.shower) };
        self.draw_tiles(commands, context, scene, shower);
        let (state, wet_inputs) = (self.state.copies.current(), self.inputs(self.state.copies.previous()));
        if enclosures.has_hulls() && (enclosures.has_changed() || self.state.is_new()) {
            enclosures.publish(commands, state, self.constants.hulls);
        }
        let ([kept, gained], has_history) = (self.kept_and_gained, (self.step > 1).into());
        commands
            .pass(wet_movers::Bindings { movers: &self.mover_table, state, shower, wet_inputs, scene })
            .constants(wet_movers::Constants { kept, gained, has_history, traces_exposure: self.cover.redraws.into() })
            .dispatch_groups([self.movers.movers.len() as u32, 6, 1]);
        self.find_drips(commands, context, scene);
        &self.drip_sites
    }

    /// Clears the rings on puddles that have faded, and starts new ones at this step's impacts.
    pub fn start_rings(
        &self,
        commands: &mut Commands<'_>,
        &ParticleSnapshot { impacts, living, .. }: &ParticleSnapshot<'_>,
    ) {
        if self.is_wet {
            let (state, wet_inputs) = (self.state.copies.current(), self.inputs(self.state.copies.previous()));
            commands.pass(fade_rings::Bindings { state, wet_inputs }).dispatch([PLUVIA_RING_CELLS.pow(2), 1, 1]);
            let pass = commands.pass(start_rings::Bindings { state, impacts, living, wet_inputs });
            pass.dispatch_indirect(living, IMPACTS as usize);
        }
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
            constants: &self.constants,
            is_wet: self.is_wet,
        }
    }

    /// Finds the floors of the tiles that are due, and casts the rays that say how exposed each is.
    fn draw_tiles(
        &self,
        commands: &mut Commands<'_>,
        &StepContext { settings, .. }: &StepContext<'_>,
        scene: CollisionScene<'_>,
        shower: shower::Resources<'_>,
    ) {
        let (state, wet_inputs) = (self.state.copies.current(), self.inputs(self.state.copies.previous()));
        let tiles = tiles::Resources { jobs: &self.jobs, state };
        let floor_pool = floor_pool::Resources { floor_pool: &self.state.pool };
        let (first_pooled, pool_capacity) = (self.state.first_pooled as u32, self.state.pool_capacity as u32);
        let rays = HOLLOW_LINES + ESCAPE_LINES + PLUVIA_WALL_SAMPLES + settings.cover.rays;
        let (count, raining) = (self.cover.jobs.len() as u32, (settings.rain.intensity > 0.0).into());

        let ((repeats, repeated), (_, drawn)) = (self.drawn.previous(), self.drawn.current());
        let pass = commands.pass(replay::Bindings { tiles: repeated, state, wet_inputs });
        pass.dispatch_groups([repeats.len() as u32, 1, 1]);
        commands.pass(release::Bindings { tiles: drawn, floor_pool, wet_inputs }).dispatch_groups([count, 1, 1]);
        for first_job in (0..count).step_by(TILES_AT_ONCE as usize) {
            let count = TILES_AT_ONCE.min(count - first_job);
            commands
                .pass(find_floors::Bindings { floor_pool, tiles, scene, wet_inputs })
                .constants(find_floors::Constants { first_pooled, pool_capacity, first_job })
                .dispatch_groups([count, 1, 1]);
            commands
                .pass(expose::Bindings { shower, tiles, scene, wet_inputs })
                .constants(expose::Constants { first_job })
                .dispatch_groups([count, rays, FLOORS_AT_ONCE]);
            commands
                .pass(walls::Bindings { tiles, scene, wet_inputs })
                .constants(walls::Constants { first_job })
                .dispatch_groups([count, walls::WALL_RAYS, FLOORS_AT_ONCE]);
            commands
                .pass(commit::Bindings { floor_pool, tiles, scene, wet_inputs })
                .constants(commit::Constants { hollow_lines: HOLLOW_LINES, raining, first_job })
                .dispatch_groups([count, 1, 1]);
        }
    }

    /// Finds the edges that the roofs round the view drain to, if they may have changed.
    fn find_drips(&mut self, commands: &mut Commands<'_>, context: &StepContext<'_>, scene: CollisionScene<'_>) {
        let (spacing, viewpoint) = (f64::from(site_spacing(context)), &context.viewpoint);
        let first = (viewpoint.eye.xz() / spacing).round().as_i64vec2() - i64::from(DRIP_SIDE / 2);
        let is_due = self.last_drip_search.is_none_or(|(step, origin, place)| {
            origin != viewpoint.origin
                || (self.step - step >= STEPS_BETWEEN_DRIP_SEARCHES
                    && (self.changed_since_drip_search || place != first))
        });
        if !is_due || self.drips_per_site == 0.0 {
            return;
        }
        (self.last_drip_search, self.changed_since_drip_search) = (Some((self.step, viewpoint.origin, first)), false);
        let corner = (first.as_dvec2() * spacing - viewpoint.origin.xz()).as_vec2();
        let (place, map) = (first.as_uvec2(), self.cover.baked.is_some().into());
        commands
            .pass(find_drips::Bindings { sites: &self.drip_sites, wet_inputs: self.snapshot().inputs, scene })
            .constants(find_drips::Constants { corner, place, spacing: spacing as f32, map })
            .dispatch([DRIP_SIDE, DRIP_SIDE, 1]);
    }

    /// The includes' bindings: this step's constants, and the given copy of the state.
    fn inputs<'a>(&'a self, pluvia_state: &'a Buffer<glam::UVec4>) -> wet_inputs::Resources<'a> {
        wet_inputs::Resources {
            pluvia_wet: self.constant_blocks.current(),
            pluvia_state,
            pluvia_patterns: &self.patterns,
        }
    }
}

fn site_spacing(context: &StepContext<'_>) -> f32 {
    2.0 * context.settings.drips.range / DRIP_SIDE as f32
}
