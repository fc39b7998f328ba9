//! The passes of the cover map and of what lies on it, in the order in which a step records them. Those that write
//! the state wait for one another.

use pluvia_gpu::{Buffer, Commands, Uniform};
use pluvia_shaders::collision::trace;
use pluvia_shaders::frame::copy;
use pluvia_shaders::include::wet_inputs::{self, PLUVIA_RING_CELLS, PLUVIA_TILE, PLUVIA_WALL_SAMPLES};
use pluvia_shaders::sim::precipitation::particle::{CROWNS, IMPACTS, SPLASHES};
use pluvia_shaders::sim::surface::expose::{self, ESCAPE_LINES, HOLLOW_LINES};
use pluvia_shaders::sim::surface::shower::{self, Shower};
use pluvia_shaders::sim::surface::{
    commit, find_floors, floor_pool, gauge_impacts, release, replay, start_rings, tiles, walls, wet_movers,
};

use super::Surfaces;
use super::flow::FlowPasses;
use super::state::{BODY_ENTRIES, FIRST_BODY_ENTRY};
use crate::collision::CollisionScene;
use crate::collision::enclosures::Enclosures;
use crate::frame::{Settings, in_rows};
use crate::sim::precipitation::{NewImpacts, ParticleSnapshot};
use crate::sim::wind::WindSnapshot;

const TILE_COLUMNS: u32 = PLUVIA_TILE * PLUVIA_TILE;
/// Floors of a column that have threads of their own. Any more take turns.
const FLOORS_AT_ONCE: u32 = 12;

#[derive(Clone)]
pub struct SurfacePasses<'a> {
    surfaces: &'a Surfaces,
    settings: &'a Settings,
    trace: trace::Resources<'a>,
    shower: Uniform<'a, Shower>,
    /// The copy of the state that this step writes. `wet_inputs` has the other.
    state: &'a Buffer<glam::UVec4>,
    wet_inputs: wet_inputs::Resources<'a>,
    /// The batch of tiles that is being drawn.
    first_job: u32,
    job_count: u32,
}

impl Surfaces {
    pub fn passes<'a, 'frame: 'a>(
        &'a self,
        commands: &mut Commands<'frame>,
        settings: &'a Settings,
        scene: CollisionScene<'a>,
    ) -> SurfacePasses<'a> {
        let jobs = self.cover.jobs.len() as u32;
        let first_job = jobs.saturating_sub(1) / self.cover.batch * self.cover.batch;
        SurfacePasses {
            surfaces: self,
            settings,
            trace: scene.trace,
            shower: commands.uniform(&self.cover.shower),
            state: self.state.copies.current(),
            wet_inputs: self.inputs(self.state.copies.previous()),
            first_job,
            job_count: jobs - first_job,
        }
    }
}

impl<'a> SurfacePasses<'a> {
    pub fn flow(&self) -> Option<FlowPasses<'a>> {
        let &Self { surfaces, settings, trace, state, wet_inputs: previous, .. } = self;
        let (map, current) = (surfaces.cover.finest() as u32, surfaces.snapshot().inputs);
        surfaces.flow.as_ref().map(|flow| FlowPasses { flow, settings, trace, map, state, current, previous })
    }

    /// Brings this copy of the state up to date with the other, and frees the floors of the tiles that are due.
    pub fn carry_over(&self, commands: &mut Commands<'_>) {
        let &Self { surfaces, state, wet_inputs, .. } = self;
        let ((repeats, repeated), (due, tiles)) = (surfaces.drawn.previous(), surfaces.drawn.current());
        let (tile_count, ring_cells) =
            (repeats.len() as u32, if surfaces.is_wet { PLUVIA_RING_CELLS.pow(2) } else { 0 });
        let pass = commands.pass(replay::Bindings { tiles: repeated, state, wet_inputs });
        pass.constants(replay::Constants { tile_count })
            .dispatch_groups(in_rows(tile_count + ring_cells / TILE_COLUMNS));
        let pass = commands.pass(release::Bindings { tiles, floor_pool: self.floor_pool(), wet_inputs });
        let tile_count = due.len() as u32;
        pass.constants(release::Constants { tile_count }).dispatch_groups(in_rows(tile_count));
    }

    pub fn copy_hulls(&self, commands: &mut Commands<'_>, enclosures: &Enclosures) {
        if enclosures.has_hulls() && (enclosures.has_changed() || self.surfaces.state.is_new()) {
            enclosures.publish(commands, self.state, self.surfaces.constants.hulls);
        }
    }

    /// Tells the impacts that are near enough to splash what water they have landed in.
    pub fn gauge_impacts(&self, commands: &mut Commands<'_>, (impacts, list_counts, work): NewImpacts<'_>) {
        let Settings { crowns, splashes, .. } = self.settings;
        if self.surfaces.is_wet && (crowns.enabled || splashes.enabled) {
            let pass = commands.pass(gauge_impacts::Bindings { impacts, list_counts, wet_inputs: self.wet_inputs });
            // The dispatch of either species has a thread for every impact.
            pass.dispatch_indirect(work, if crowns.enabled { CROWNS } else { SPLASHES } as usize);
        }
    }

    /// Wets the moving bodies, and the lens.
    pub fn wet_movers(&self, commands: &mut Commands<'_>) {
        let (&Self { surfaces, trace, wet_inputs, .. }, shower) = (self, self.shower());
        let ([kept, gained], has_history) = (surfaces.kept_and_gained, (surfaces.step > 1).into());
        commands
            .pass(wet_movers::Bindings {
                movers: &surfaces.mover_table,
                bodies: &surfaces.bodies,
                shower,
                wet_inputs,
                trace,
            })
            .constants(wet_movers::Constants {
                kept,
                gained,
                has_history,
                seconds: surfaces.seconds,
                drifting: surfaces.drifting,
                restarts_snow: surfaces.restarts_snow.into(),
            })
            .dispatch_groups([surfaces.movers.movers.len() as u32, 6, 1]);
        surfaces.lens.iter().for_each(|lens| lens.wet(commands, shower, trace));
    }

    pub fn store_bodies(&self, commands: &mut Commands<'_>) {
        if !self.surfaces.movers.movers.is_empty() {
            commands
                .pass(copy::Bindings { source: &self.surfaces.bodies, copy: self.state })
                .named("sim/surface/store_bodies")
                .constants(copy::Constants { first: FIRST_BODY_ENTRY, count: BODY_ENTRIES })
                .dispatch([BODY_ENTRIES, 1, 1]);
        }
    }

    /// The first of the four passes that draw tiles. If there is more than one batch, it draws all but the last whole.
    pub fn find_floors(&self, commands: &mut Commands<'_>) {
        for first_job in (0..self.first_job).step_by(self.surfaces.cover.batch as usize) {
            let batch = Self { first_job, job_count: self.surfaces.cover.batch, ..self.clone() };
            batch.find_floors_of_batch(commands);
            batch.expose_floors(commands);
            batch.find_walls(commands);
            batch.commit_tiles(commands);
        }
        self.find_floors_of_batch(commands);
    }

    pub fn expose_floors(&self, commands: &mut Commands<'_>) {
        let &Self { trace, wet_inputs, first_job, job_count, .. } = self;
        let rays = HOLLOW_LINES + ESCAPE_LINES + PLUVIA_WALL_SAMPLES + self.settings.cover.rays;
        commands
            .pass(expose::Bindings { shower: self.shower(), tiles: self.tiles(), trace, wet_inputs })
            .constants(expose::Constants { first_job })
            .dispatch_groups([job_count, rays, FLOORS_AT_ONCE]);
    }

    pub fn find_walls(&self, commands: &mut Commands<'_>) {
        let &Self { trace, wet_inputs, first_job, job_count, .. } = self;
        commands
            .pass(walls::Bindings { tiles: self.tiles(), trace, wet_inputs })
            .constants(walls::Constants { first_job })
            .dispatch_groups([job_count, walls::WALL_RAYS, FLOORS_AT_ONCE]);
    }

    pub fn commit_tiles(&self, commands: &mut Commands<'_>) {
        let &Self { trace, wet_inputs, first_job, job_count, .. } = self;
        let raining = self.surfaces.is_raining.into();
        commands
            .pass(commit::Bindings { floor_pool: self.floor_pool(), tiles: self.tiles(), trace, wet_inputs })
            .constants(commit::Constants { hollow_lines: HOLLOW_LINES, raining, first_job })
            .dispatch_groups([job_count, 1, 1]);
    }

    /// Drifts, settles, melts and treads the snow, once the cover map is drawn.
    pub fn move_snow(&self, commands: &mut Commands<'_>, wind: WindSnapshot<'_>) {
        self.surfaces.snow.iter().for_each(|snow| snow.step(commands, self.surfaces.snapshot().inputs, wind));
    }

    pub fn publish_snow(&self, commands: &mut Commands<'_>) {
        let state = (self.state, self.surfaces.state.is_new());
        self.surfaces.snow.iter().for_each(|snow| snow.publish(commands, state, self.wet_inputs));
    }

    /// Starts rings on puddles at this step's impacts.
    pub fn start_rings(
        &self,
        commands: &mut Commands<'_>,
        &ParticleSnapshot { impacts, living, .. }: &ParticleSnapshot<'_>,
    ) {
        let &Self { surfaces, state, wet_inputs, .. } = self;
        if surfaces.is_wet {
            let pass = commands.pass(start_rings::Bindings { state, impacts, living, wet_inputs });
            pass.dispatch_indirect(living, IMPACTS as usize);
        }
    }

    fn find_floors_of_batch(&self, commands: &mut Commands<'_>) {
        let &Self { surfaces, trace, wet_inputs, first_job, job_count, .. } = self;
        let (first_pooled, pool_capacity) = (surfaces.state.first_pooled as u32, surfaces.state.pool_capacity as u32);
        commands
            .pass(find_floors::Bindings { floor_pool: self.floor_pool(), tiles: self.tiles(), trace, wet_inputs })
            .constants(find_floors::Constants { first_pooled, pool_capacity, first_job })
            .dispatch_groups([job_count, 1, 1]);
    }

    fn shower(&self) -> shower::Resources<'_> {
        shower::Resources { shower: &self.shower }
    }

    fn tiles(&self) -> tiles::Resources<'_> {
        tiles::Resources { jobs: &self.surfaces.jobs, state: self.state }
    }

    fn floor_pool(&self) -> floor_pool::Resources<'_> {
        floor_pool::Resources { floor_pool: &self.surfaces.state.pool }
    }
}
