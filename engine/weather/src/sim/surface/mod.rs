//! What rain leaves behind: the cover map, the water on surfaces, the rings on puddles, running water and snow.
//!
//! The cover map divides the world round a view into vertical columns. Each lists its *floors*, the upward surfaces in
//! it, with the share of the rain that reaches them. The map is double-buffered: a step writes one copy while the main
//! queue may be shading from the other, and first copies over the tiles that the previous step drew.

mod baked;
mod constants;
mod cover;
mod drains;
mod flow;
mod heaters;
mod lens;
mod movers;
mod passes;
mod patterns;
mod queries;
mod saved;
mod snow;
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
pub use heaters::{Heater, Heaters};
pub use queries::{WetAnswer, WetQueries, WetQuery};
pub use saved::{CapturedSurfaces, RestoredSurfaces, SavedSurfaces};
pub use touches::{Disturbance, SavedTouches, Touches, Wipe};
pub use water_maps::WaterMaps;

use cover::Cover;
use flow::Flow;
use lens::Lens;
use movers::Movers;
use patterns::Patterns;
use snow::Snow;
use state::{BODY_ENTRIES, State};

use crate::collision::Collision;
use crate::frame::stats::WetStats;
use crate::frame::{PingPong, Result, StepContext};
use crate::sim::open_ground::OpenGround;
use crate::sim::precipitation::DripList;
use crate::sim::snowpack::Snowpack;
use crate::sim::zones::Zones;

/// A body that has been still for this many time constants of drying is as wet as the cover map says. Its snow
/// is its own for as long as any lies.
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
    pub heaters: Heaters,
    /// How many times the host has had the snow start anew.
    pub snow_restarts: u64,
}

/// The wetness that the latest step left, as `include/wet.glsl` reads it.
#[derive(Clone, Copy)]
pub struct SurfaceSnapshot<'a> {
    pub inputs: wet_inputs::Resources<'a>,
    /// The buffer of `inputs.pluvia_wet`.
    pub constants: &'a Buffer<PluviaWet>,
    /// Whether wetness is on. Otherwise there is only the cover map, which keeps fog out of doors.
    pub is_wet: bool,
    /// Whether there is snow or ice to draw.
    pub is_wintry: bool,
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
    snow: Option<Snow>,
    /// `SharedSurfaces::snow_restarts` as of the last step, and whether this one is another.
    snow_restarts: u64,
    restarts_snow: bool,
    /// `SnowTick::drifting`.
    drifting: f32,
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
        (shared, zones): (&SharedSurfaces, &Zones),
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
        let (mut flow, mut snow) = (None, None);
        Flow::keep(&mut flow, commands, settings, &cover)?;
        let has_snow = zones.snowpacks_near(viewpoint.eye, &shared.open_ground).any(Snowpack::has_snow);
        Snow::keep(&mut snow, has_snow, device, settings, &cover)?;
        let surfaces = slot.insert(Self {
            is_wet: false,
            is_raining: false,
            state: State::new(
                commands,
                cover.end(),
                floors,
                flow.as_ref().map_or(0, Flow::entries) + snow.as_ref().map_or(0, Snow::entries),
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
            snow,
            snow_restarts: shared.snow_restarts,
            restarts_snow: false,
            drifting: 0.0,
            lens: None,
        });
        restored.iter().for_each(|restored| surfaces.restore(commands, restored, viewpoint.eye.y));
        Ok(())
    }

    /// Plans a step, and uploads it. `has_wind` says that the wind round the scene has reached its steady state.
    pub fn upload(
        &mut self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        (shared, zones): (&SharedSurfaces, &Zones),
        Collision { placement, enclosures, .. }: &Collision,
        has_wind: bool,
    ) -> Result<()> {
        let &StepContext { settings, ref viewpoint, .. } = context;
        (self.step, self.origin, self.is_wet) = (self.step + 1, viewpoint.origin, settings.wet.enabled);
        let SharedSurfaces { open_ground, water_maps, drains, touches, .. } = shared;
        let (ground, unzoned_runoff, near) = zones.grounds_near(context, open_ground);
        self.is_raining = context.is_raining;
        self.patterns.follow(commands, water_maps)?;
        self.restarts_snow = std::mem::replace(&mut self.snow_restarts, shared.snow_restarts) != shared.snow_restarts;
        self.snow.take_if(|_| self.restarts_snow);
        self.flow.take_if(|_| self.restarts_snow && ground.snow.is_wintry());
        Flow::keep(&mut self.flow, commands, settings, &self.cover)?;
        let packs = || zones.snowpacks_near(viewpoint.eye, open_ground);
        let snowiest = packs().max_by(|a, b| a.water.total_cmp(&b.water)).unwrap_or(&open_ground.snow);
        Snow::keep(&mut self.snow, packs().any(Snowpack::has_snow), commands.device(), settings, &self.cover)?;
        Lens::keep(&mut self.lens, commands.device(), context)?;
        self.state.copies.swap();
        let flow_entries = self.flow.as_ref().map_or(0, Flow::entries);
        let cell_entries = flow_entries + self.snow.as_ref().map_or(0, Snow::entries);
        if self.state.reserve(commands, cell_entries, if enclosures.has_hulls() { enclosures.len() } else { 0 })? {
            self.cover.redraw_all();
        }
        self.cover.plan(context, placement);
        *self.constants = PluviaWet {
            rain: zones.unzoned.liquid,
            is_wintry: (self.is_wet && packs().any(Snowpack::is_wintry)).into(),
            unzoned_runoff,
            zones: near.list,
            zone_count: near.count,
            ..constants::for_includes(context, (shared, ground, snowiest), &self.cover)
        };
        touches.describe(context, placement, &mut self.constants);
        if let Some(flow) = &mut self.flow {
            flow.upload(commands, context, (&self.cover, placement), (ground, drains, touches))?;
            self.constants.flow_window = flow.window(viewpoint, self.state.first_cell());
        }
        if let Some(snow) = &mut self.snow {
            snow.upload(commands, context, (shared, snowiest), &self.cover, has_wind)?;
            self.constants.snow_window = snow.window(viewpoint, self.state.first_cell() + flow_entries);
            (self.constants.snow_hours, self.drifting) = (snow.hours(), snowiest.drifting(settings) as f32);
        }
        self.constants.hulls = if enclosures.has_hulls() { self.state.first_hull() as u32 } else { 0 };
        if self.is_wet {
            let memory =
                if self.snow.is_some() { f64::INFINITY } else { BODY_MEMORY * f64::from(settings.wet.drying_time) };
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
            is_wintry: self.constants.is_wintry != 0,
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
