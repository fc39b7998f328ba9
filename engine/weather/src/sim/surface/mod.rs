//! What rain leaves behind: the cover map, the water on surfaces, the rings on puddles, and running water.
//!
//! The cover map divides the world round a view into vertical columns. Each lists its *floors*, the upward surfaces in
//! it, with the share of the rain that reaches them. The map is double-buffered: a step writes one copy while the main
//! queue may be shading from the other, and first copies over the tiles that the previous step drew.

mod baked;
mod constants;
mod cover;
mod drains;
mod flow;
mod lens;
mod movers;
mod passes;
mod patterns;
mod queries;
mod saved;
mod state;
mod touches;
mod water_maps;
mod window;

use glam::{DVec3, Vec2, Vec4Swizzles};
use pluvia_gpu::{Buffer, Commands, Uniform};
use pluvia_shaders::include::wet_inputs::{self, PluviaWet};
use pluvia_shaders::sim::surface::{tiles, wet_movers};

pub use baked::{BakedCover, CoverPlayback};
pub use cover::{median_slant, shower};
pub use drains::{Drain, Drains};
pub use queries::{WetAnswer, WetQueries, WetQuery};
pub use saved::{CapturedSurfaces, RestoredSurfaces, SavedSurfaces};
pub use touches::{Disturbance, SavedTouches, Touches, Wipe};
pub use water_maps::WaterMaps;

use cover::Cover;
use flow::Flow;
use lens::Lens;
use movers::Movers;
use patterns::Patterns;
use state::{BODY_ENTRIES, State};

use crate::collision::Collision;
use crate::frame::stats::WetStats;
use crate::frame::{PingPong, Result, StepContext};
use crate::sim::open_ground::OpenGround;
use crate::sim::precipitation::DripList;
use crate::sim::zones::Zones;

/// A body that has been still for this many time constants of drying is as wet as the cover map says.
const BODY_MEMORY: f64 = 8.0;

/// The part of the surfaces that all of a world's views share, and that lives on the CPU.
#[derive(Default)]
pub struct SharedSurfaces {
    pub open_ground: OpenGround,
    /// The baked cover map that `cover.file` names.
    pub baked_cover: Option<CoverPlayback>,
    pub water_maps: WaterMaps,
    pub drains: Drains,
    pub touches: Touches,
}

/// The wetness that the latest step left, as `include/wet.glsl` reads it.
#[derive(Clone, Copy)]
pub struct SurfaceSnapshot<'a> {
    pub inputs: wet_inputs::Resources<'a>,
    /// The buffer of `inputs.pluvia_wet`.
    pub constants: &'a Buffer<PluviaWet>,
    /// Whether wetness is on. Otherwise there is only the cover map, which keeps fog out of doors.
    pub is_wet: bool,
    /// What `wet_lens.comp` wrote, if the lens gets wet.
    pub lens_water: Option<&'a Buffer<Vec2>>,
}

pub struct Surfaces {
    is_wet: bool,
    is_raining: bool,
    cover: Cover,
    movers: Movers,
    /// Steps so far.
    step: u64,
    origin: DVec3,
    constants: Box<PluviaWet>,
    constant_blocks: PingPong<(Buffer<PluviaWet>, Uniform<'static, PluviaWet>)>,
    state: State,
    patterns: Patterns,
    jobs: Buffer<tiles::Job>,
    /// The first entry of each tile that a step draws.
    drawn: PingPong<(Vec<u32>, Buffer<u32>)>,
    mover_table: Buffer<wet_movers::Mover>,
    /// The bodies' part of the state, as a step computes it.
    bodies: Buffer<glam::UVec4>,
    /// For film and soak: the share that outlasts the step, and what the step adds on open ground for each mm/h.
    kept_and_gained: [Vec2; 2],
    seconds: f32,
    flow: Option<Flow>,
    lens: Option<Lens>,
}

impl Surfaces {
    /// Creates, keeps, recreates or drops the surfaces in `slot`, as `wanted` and the settings require. New ones
    /// start from what is `restored`, which is kept for one more step, in case this one is discarded.
    pub fn keep(
        slot: &mut Option<Self>,
        wanted: bool,
        commands: &mut Commands<'_>,
        StepContext { settings, viewpoint, .. }: &StepContext<'_>,
        shared: &SharedSurfaces,
        restored: &mut Option<RestoredSurfaces>,
    ) -> Result<()> {
        let baked = shared.baked_cover.as_ref().map(|playback| &playback.cover.0);
        slot.take_if(|surfaces| !wanted || !surfaces.cover.is_made_for(&settings.cover, baked, viewpoint));
        restored.take_if(|_| slot.is_some());
        if slot.is_some() || !wanted {
            return Ok(());
        }
        let (device, cover) = (commands.device(), Cover::new(settings, baked.cloned(), viewpoint));
        let floors = cover.expected_floors(restored.as_ref().map_or(0, RestoredSurfaces::lower_floors));
        let mut flow = None;
        Flow::keep(&mut flow, commands, settings, &cover)?;
        let surfaces = slot.insert(Self {
            is_wet: false,
            is_raining: false,
            state: State::new(
                commands,
                cover.end(),
                floors,
                flow.as_ref().map_or(0, Flow::entries),
                cover.baked.as_deref(),
            )?,
            constants: Box::default(),
            constant_blocks: PingPong::new(|| {
                Buffer::new(device, "surface/weather", 1).map(|block| (block.clone(), block.as_uniform()))
            })?,
            patterns: Patterns::upload(commands, &shared.water_maps)?,
            jobs: Buffer::new(device, "surface/jobs", 0)?,
            mover_table: Buffer::new(device, "surface/movers", wet_inputs::PLUVIA_BODIES as usize)?,
            bodies: Buffer::new(device, "surface/bodies", BODY_ENTRIES as usize)?,
            cover,
            movers: Movers::default(),
            step: 0,
            origin: viewpoint.origin,
            drawn: PingPong::new(|| Buffer::new(device, "surface/tiles", 0).map(|tiles| (vec![], tiles)))?,
            kept_and_gained: Default::default(),
            seconds: 0.0,
            flow,
            lens: None,
        });
        restored.iter().for_each(|restored| surfaces.restore(commands, restored, viewpoint.eye.y));
        Ok(())
    }

    /// Plans a step, and uploads it.
    pub fn upload(
        &mut self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        (shared, zones): (&SharedSurfaces, &Zones),
        Collision { placement, enclosures, .. }: &Collision,
    ) -> Result<()> {
        let &StepContext { settings, ref viewpoint, .. } = context;
        (self.step, self.origin, self.is_wet) = (self.step + 1, viewpoint.origin, settings.wet.enabled);
        let SharedSurfaces { open_ground, water_maps, drains, touches, .. } = shared;
        let (ground, unzoned_runoff, near) = zones.grounds_near(context, open_ground);
        self.is_raining = context.is_raining;
        self.patterns.follow(commands, water_maps)?;
        Flow::keep(&mut self.flow, commands, settings, &self.cover)?;
        Lens::keep(&mut self.lens, commands.device(), context)?;
        self.state.copies.swap();
        let flow_entries = self.flow.as_ref().map_or(0, Flow::entries);
        if self.state.reserve(commands, flow_entries, if enclosures.has_hulls() { enclosures.len() } else { 0 })? {
            self.cover.redraw_all();
        }
        self.cover.plan(context, placement);
        *self.constants = PluviaWet {
            rain: zones.unzoned.intensity,
            unzoned_runoff,
            zones: near.list,
            zone_count: near.count,
            ..constants::for_includes(context, (shared, ground), &self.cover)
        };
        touches.describe(context, placement, &mut self.constants);
        if let Some(flow) = &mut self.flow {
            flow.upload(commands, context, (&self.cover, placement), (ground, drains, touches))?;
            self.constants.flow_window = flow.window(viewpoint, self.state.first_flow());
        }
        self.constants.hulls = if enclosures.has_hulls() { self.state.first_hull() as u32 } else { 0 };
        if self.is_wet {
            let memory = BODY_MEMORY * f64::from(settings.wet.drying_time);
            self.movers.update(placement, ground.clock, memory, &mut self.constants);
        } else {
            self.movers = Movers::default();
        }
        self.seconds = context.seconds;
        self.kept_and_gained = [ground.kept, ground.gained].map(|load| load.xy().as_vec2());

        let (drawn, tiles) = self.drawn.swap();
        drawn.clear();
        drawn.extend(self.cover.jobs.iter().map(|job| job.first));
        commands.mirror(tiles, drawn, 0)?;
        commands.mirror(&mut self.jobs, &self.cover.jobs, 0)?;
        commands.write(&self.mover_table, 0, &self.movers.movers);
        commands.write(&self.constant_blocks.swap().0, 0, std::slice::from_ref(&self.constants));
        Ok(())
    }

    /// The drips that this step spawns.
    pub fn drips(&self) -> Option<&DripList> {
        self.flow.as_ref().map(Flow::drips)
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
            lens_water: self.lens.as_ref().map(|lens| lens.water.current()),
        }
    }

    /// The includes' bindings: this step's constants, and the given copy of the state.
    fn inputs<'a>(&'a self, pluvia_state: &'a Buffer<glam::UVec4>) -> wet_inputs::Resources<'a> {
        wet_inputs::Resources {
            pluvia_wet: &self.constant_blocks.current().1,
            pluvia_state,
            pluvia_patterns: &self.patterns.image,
        }
    }
}
