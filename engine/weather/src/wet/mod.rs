//! What rain leaves behind: the cover map, the water on surfaces, puddles' rings and the places that drip.
//!
//! The state has two copies. A step writes one while the main queue may be shading from the other, and first repeats in
//! it the tiles that the step before drew.

mod api;
mod baked;
mod bodies;
mod cover;
mod gbuffer;
mod loads;
mod looks;
mod patterns;
mod queries;
mod volumes;
mod window;

use glam::{DVec3, I64Vec2, UVec4, Vec3Swizzles, Vec4Swizzles};
use pluvia_gpu::{Buffer, Commands, Image};
use pluvia_shaders::include::wet_inputs::{self, PLUVIA_FLOORS, PLUVIA_KNOTS, PLUVIA_RING_CELLS, PluviaWet};
use pluvia_shaders::rain::drips::{DRIP_SIDE, DripSite};
use pluvia_shaders::rain::particle::IMPACTS;
use pluvia_shaders::wet::expose::HOLLOW_LINES;
use pluvia_shaders::wet::{carry, commit, drain, expose, fade_rings, replay, shower, strike, survey, tiles};

pub use api::WetInputs;
pub use baked::BakedCover;
pub(crate) use baked::Playback;
use bodies::Bodies;
use cover::Cover;
pub use gbuffer::{GBuffer, NormalEncoding};
pub(crate) use loads::Loads;
pub(crate) use queries::Queries;
pub use queries::{WetAnswer, WetQuery};
pub(crate) use volumes::Volumes;
pub use volumes::{CoverVolume, CoverVolumeId};

use crate::Result;
use crate::rain::{Snapshot, Surroundings};
use crate::sources::Placement;
use crate::stats::WetStats;
use crate::view::{Moment, Stance};

/// While the map keeps changing, the places that drip are found again after this many steps.
const STEPS_BETWEEN_DRAININGS: u64 = 15;
/// After this many time constants of drying, a body has forgotten where it was.
const BODY_MEMORY: f64 = 8.0;

pub(crate) struct Wet {
    cover: Cover,
    bodies: Bodies,
    /// Steps so far.
    step: u64,
    origin: DVec3,
    weather: [Buffer<PluviaWet>; 2],
    latest: Box<PluviaWet>,
    state: [Buffer<UVec4>; 2],
    patterns: Image,
    jobs: Buffer<tiles::Job>,
    repeats: Buffer<u32>,
    /// The tiles of the step before, which `repeats` holds.
    drawn: Vec<u32>,
    passengers: Buffer<carry::Passenger>,
    /// The step in which the places that drip were last found, and where; and whether the map has changed since.
    drained: Option<(u64, DVec3, I64Vec2)>,
    changed_since_draining: bool,
    shading: gbuffer::Shading,
}

impl Wet {
    /// Makes, keeps or drops a view's wetness, as the settings ask.
    pub fn keep(
        slot: &mut Option<Self>,
        wanted: bool,
        commands: &mut Commands<'_>,
        moment: &Moment<'_>,
        stance: &Stance,
    ) -> Result<()> {
        let wanted = wanted && moment.settings.wet.enabled;
        slot.take_if(|wet| !wanted || !wet.cover.is_made_for(&moment.settings.cover, moment.baked_cover, stance));
        if slot.is_some() || !wanted {
            return Ok(());
        }
        let (device, cover) = (commands.device(), Cover::new(moment.settings, moment.baked_cover.cloned(), stance));
        let (weather, state) =
            (|| Buffer::new(device, "wet/weather", 1), || Buffer::new(device, "wet/state", cover.entries()));
        let state = [state()?, state()?];
        for copy in &state {
            commands.fill(copy, 0);
            if let Some(file) = &cover.baked {
                commands.write(copy, cover.entries() - file.entries.len(), &file.entries);
            }
        }
        *slot = Some(Self {
            weather: [weather()?, weather()?],
            latest: Box::default(),
            patterns: patterns::upload(commands)?,
            jobs: Buffer::new(device, "wet/jobs", 0)?,
            repeats: Buffer::new(device, "wet/repeats", 0)?,
            passengers: Buffer::new(device, "wet/passengers", wet_inputs::PLUVIA_BODIES as usize)?,
            cover,
            state,
            bodies: Bodies::default(),
            step: 0,
            origin: stance.origin,
            drawn: vec![],
            drained: None,
            changed_since_draining: true,
            shading: gbuffer::Shading::default(),
        });
        Ok(())
    }

    /// Plans a step, and uploads it.
    pub fn prepare(
        &mut self,
        commands: &mut Commands<'_>,
        moment: &Moment<'_>,
        stance: &Stance,
        placement: &Placement,
    ) -> Result<()> {
        (self.step, self.origin) = (self.step + 1, stance.origin);
        self.drawn.clear();
        self.drawn.extend(self.cover.jobs.iter().map(|job| job.first));
        self.cover.plan(stance, placement, moment.seconds, moment.settings);
        self.changed_since_draining |= !self.cover.jobs.is_empty();
        let (mut weather, memory) =
            (looks::weather(moment, stance, &self.cover), BODY_MEMORY * f64::from(moment.settings.wet.drying_time));
        self.bodies.update(placement, moment.loads.clock, memory, &mut weather);

        commands.mirror(&mut self.repeats, &self.drawn, 0)?;
        commands.mirror(&mut self.jobs, &self.cover.jobs, 0)?;
        commands.write(&self.passengers, 0, &self.bodies.passengers);
        commands.write(&self.weather[self.half()], 0, &[weather]);
        *self.latest = weather;
        Ok(())
    }

    /// How many drips each fully exposed site makes in the step.
    pub fn drips(&self, moment: &Moment<'_>) -> f32 {
        let (drips, flow) =
            (&moment.settings.drips, if moment.loads.drained > 1e-3 { moment.loads.drained } else { 0.0 });
        drips.rate * flow as f32 * site_spacing(moment).powi(2) * moment.seconds
    }

    /// Brings the map and the bodies up to date.
    pub fn survey(&self, commands: &mut Commands<'_>, surroundings: Surroundings<'_>, moment: &Moment<'_>) {
        let (Surroundings { geometry, walk, rise, .. }, rays) = (surroundings, moment.settings.cover.rays);
        let (state, wet_inputs, count) =
            (&self.state[self.half()], self.inputs(1 - self.half()), self.cover.jobs.len() as u32);
        let (tiles, shower) = (
            tiles::Resources { jobs: &self.jobs, state },
            shower::Resources { shower: &commands.uniform(&self.cover.shower) },
        );
        commands.pass(replay::Bindings { tiles: &self.repeats, state, wet_inputs }).dispatch_groups([
            self.drawn.len() as u32,
            1,
            1,
        ]);
        commands.pass(survey::Bindings { tiles, walk, geometry, rise, wet_inputs }).dispatch_groups([count, 1, 1]);
        commands
            .pass(expose::Bindings { shower, tiles, walk, geometry, rise, wet_inputs })
            .constants(expose::Constants { rays })
            .dispatch_groups([count, rays + PLUVIA_KNOTS + HOLLOW_LINES, PLUVIA_FLOORS]);
        let raining = (moment.settings.rain.intensity > 0.0).into();
        commands
            .pass(commit::Bindings { shower, tiles, walk, geometry, rise, wet_inputs })
            .constants(commit::Constants { rays, hollow_lines: HOLLOW_LINES, raining })
            .dispatch_groups([count, 1, 1]);
        let [kept, gained] = [moment.loads.kept, moment.loads.gained].map(|load| load.xy().as_vec2());
        commands
            .pass(carry::Bindings { passengers: &self.passengers, state, shower, wet_inputs, walk, geometry, rise })
            .constants(carry::Constants {
                kept,
                gained,
                has_history: (self.step > 1).into(),
                surveys: self.cover.redraws.into(),
            })
            .dispatch_groups([self.bodies.passengers.len() as u32, 6, 1]);
    }

    /// Finds where the roofs round the view drain to, if that may have changed.
    pub fn drain(
        &mut self,
        commands: &mut Commands<'_>,
        sites: &Buffer<DripSite>,
        surroundings: Surroundings<'_>,
        moment: &Moment<'_>,
        stance: &Stance,
    ) {
        let spacing = f64::from(site_spacing(moment));
        let first = (stance.eye.xz() / spacing).round().as_i64vec2() - i64::from(DRIP_SIDE / 2);
        let is_due = self.drained.is_none_or(|(step, origin, place)| {
            origin != stance.origin
                || (self.step - step >= STEPS_BETWEEN_DRAININGS && (self.changed_since_draining || place != first))
        });
        if !is_due || self.drips(moment) == 0.0 {
            return;
        }
        (self.drained, self.changed_since_draining) = (Some((self.step, stance.origin, first)), false);
        let (Surroundings { geometry, walk, rise, .. }, corner) =
            (surroundings, (first.as_dvec2() * spacing - stance.origin.xz()).as_vec2());
        let (place, map) = (first.as_uvec2(), self.cover.baked.is_some().into());
        commands
            .pass(drain::Bindings { sites, wet_inputs: self.inputs(self.half()), walk, geometry, rise })
            .constants(drain::Constants { corner, place, spacing: spacing as f32, map })
            .dispatch([DRIP_SIDE, DRIP_SIDE, 1]);
    }

    /// Spreads the rings, and starts those of this step's impacts.
    pub fn strike(&self, commands: &mut Commands<'_>, rain: &Snapshot<'_>) {
        let (state, wet_inputs) = (&self.state[self.half()], self.inputs(1 - self.half()));
        commands.pass(fade_rings::Bindings { state, wet_inputs }).dispatch([PLUVIA_RING_CELLS.pow(2), 1, 1]);
        commands
            .pass(strike::Bindings { state, impacts: rain.impacts, living: rain.living, wet_inputs })
            .dispatch_indirect(rain.living, IMPACTS as usize);
    }

    pub fn stats(&self) -> WetStats {
        WetStats {
            tiles_drawn: self.cover.jobs.len() as u32,
            tiles_waiting: self.cover.waiting() as u32,
            bodies: self.bodies.passengers.len() as u32,
        }
    }

    /// What the main queue reads.
    pub fn latest(&self) -> wet_inputs::Resources<'_> {
        self.inputs(self.half())
    }

    /// This step's weather, with one copy of the state.
    fn inputs(&self, copy: usize) -> wet_inputs::Resources<'_> {
        wet_inputs::Resources {
            pluvia_wet: &self.weather[self.half()],
            pluvia_state: &self.state[copy],
            pluvia_patterns: &self.patterns,
        }
    }

    fn half(&self) -> usize {
        self.step as usize % 2
    }
}

fn site_spacing(moment: &Moment<'_>) -> f32 {
    2.0 * moment.settings.drips.range / DRIP_SIDE as f32
}
