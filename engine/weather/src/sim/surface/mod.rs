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
mod state;
mod volumes;
mod window;

use glam::{DVec3, I64Vec2, Vec3Swizzles, Vec4Swizzles};
use pluvia_gpu::{Buffer, Commands, Image};
use pluvia_shaders::include::wet_inputs::{self, PLUVIA_KNOTS, PLUVIA_RING_CELLS, PluviaWet};
use pluvia_shaders::rain::drips::{DRIP_SIDE, DripSite};
use pluvia_shaders::rain::particle::IMPACTS;
use pluvia_shaders::wet::expose::{ESCAPE_LINES, HOLLOW_LINES};
use pluvia_shaders::wet::{
    carry, commit, drain, expose, fade_rings, floor_pool, release, replay, shower, strike, survey, tiles, walls,
};

pub use api::WetInputs;
pub use baked::BakedCover;
pub(crate) use baked::Playback;
use bodies::Bodies;
use cover::Cover;
pub use gbuffer::{GBuffer, NormalEncoding};
pub(crate) use loads::Loads;
pub(crate) use queries::Queries;
pub use queries::{WetAnswer, WetQuery};
use state::State;
pub(crate) use volumes::Volumes;
pub use volumes::{CoverVolume, CoverVolumeId};

use crate::Result;
use crate::enclosures::Enclosures;
use crate::rain::{Snapshot, Surroundings};
use crate::sources::Placement;
use crate::stats::WetStats;
use crate::view::{Moment, Stance};

/// While the map keeps changing, the places that drip are found again after this many steps.
const STEPS_BETWEEN_DRAININGS: u64 = 15;
/// After this many time constants of drying, a body has forgotten where it was.
const BODY_MEMORY: f64 = 8.0;
/// Floors of a column whose rays are cast side by side.
const STOREYS_AT_ONCE: u32 = 3;
/// Tiles hold all their floors until they are committed, so a whole map is drawn in batches of this many.
const TILES_AT_ONCE: u32 = 512;

pub(crate) struct Wet {
    /// Otherwise it is only the cover map, which keeps fog out of doors.
    pub wets_surfaces: bool,
    cover: Cover,
    bodies: Bodies,
    /// Steps so far.
    step: u64,
    origin: DVec3,
    weather: [Buffer<PluviaWet>; 2],
    latest: Box<PluviaWet>,
    state: State,
    patterns: Image,
    jobs: Buffer<tiles::Job>,
    /// The first entry of each tile that is drawn, in this step and in the one before.
    drawn: [(Vec<u32>, Buffer<u32>); 2],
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
        slot.take_if(|wet| !wanted || !wet.cover.is_made_for(&moment.settings.cover, moment.baked_cover, stance));
        if slot.is_some() || !wanted {
            return Ok(());
        }
        let (device, cover) = (commands.device(), Cover::new(moment.settings, moment.baked_cover.cloned(), stance));
        let weather = || Buffer::new(device, "wet/weather", 1);
        let drawn = || Buffer::new(device, "wet/tiles", 0).map(|tiles| (vec![], tiles));
        *slot = Some(Self {
            wets_surfaces: false,
            state: State::new(commands, &cover)?,
            weather: [weather()?, weather()?],
            latest: Box::default(),
            patterns: patterns::upload(commands)?,
            jobs: Buffer::new(device, "wet/jobs", 0)?,
            passengers: Buffer::new(device, "wet/passengers", wet_inputs::PLUVIA_BODIES as usize)?,
            cover,
            bodies: Bodies::default(),
            step: 0,
            origin: stance.origin,
            drawn: [drawn()?, drawn()?],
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
        enclosures: &Enclosures,
    ) -> Result<()> {
        (self.step, self.origin, self.wets_surfaces) = (self.step + 1, stance.origin, moment.settings.wet.enabled);
        if self.state.reserve(commands, if enclosures.has_hulls() { enclosures.len() } else { 0 })? {
            self.cover.redraw_all();
        }
        self.cover.plan(stance, placement, moment.seconds, moment.settings);
        self.changed_since_draining |= !self.cover.jobs.is_empty();
        let (mut weather, memory) =
            (looks::weather(moment, stance, &self.cover), BODY_MEMORY * f64::from(moment.settings.wet.drying_time));
        weather.hulls = if enclosures.has_hulls() { self.state.first_hull() as u32 } else { 0 };
        if self.wets_surfaces {
            self.bodies.update(placement, moment.loads.clock, memory, &mut weather);
        } else {
            self.bodies = Bodies::default();
        }

        let (drawn, tiles) = &mut self.drawn[self.step as usize % 2];
        drawn.clear();
        drawn.extend(self.cover.jobs.iter().map(|job| job.first));
        commands.mirror(tiles, drawn, 0)?;
        commands.mirror(&mut self.jobs, &self.cover.jobs, 0)?;
        commands.write(&self.passengers, 0, &self.bodies.passengers);
        commands.write(&self.weather[self.half()], 0, &[weather]);
        *self.latest = weather;
        Ok(())
    }

    /// How many drips each fully exposed site makes in the step.
    pub fn drips(&self, moment: &Moment<'_>) -> f32 {
        let (drips, flow) = (
            &moment.settings.drips,
            if self.wets_surfaces && moment.loads.drained > 1e-3 { moment.loads.drained } else { 0.0 },
        );
        drips.rate * flow as f32 * site_spacing(moment).powi(2) * moment.seconds
    }

    /// Brings the map, the hulls and the bodies up to date.
    pub fn survey(
        &self,
        commands: &mut Commands<'_>,
        surroundings: Surroundings<'_>,
        enclosures: &Enclosures,
        moment: &Moment<'_>,
    ) {
        let (Surroundings { geometry, walk, rise, dry, .. }, half) = (surroundings, self.half());
        let (state, wet_inputs, count) =
            (&self.state.copies[half], self.inputs(1 - half), self.cover.jobs.len() as u32);
        let (tiles, floor_pool) =
            (tiles::Resources { jobs: &self.jobs, state }, floor_pool::Resources { floor_pool: &self.state.pool });
        let shower = shower::Resources { shower: &commands.uniform(&self.cover.shower) };
        let (repeats, repeated) = &self.drawn[1 - half];
        let (first_pooled, pool_capacity) = (self.state.first_pooled as u32, self.state.pool_capacity as u32);
        let rays = HOLLOW_LINES + ESCAPE_LINES + PLUVIA_KNOTS + moment.settings.cover.rays;

        commands.pass(replay::Bindings { tiles: repeated, state, wet_inputs }).dispatch_groups([
            repeats.len() as u32,
            1,
            1,
        ]);
        commands
            .pass(release::Bindings { tiles: &self.drawn[half].1, floor_pool, wet_inputs })
            .dispatch_groups([count, 1, 1]);
        let raining = (moment.settings.rain.intensity > 0.0).into();
        for first_job in (0..count).step_by(TILES_AT_ONCE as usize) {
            let count = TILES_AT_ONCE.min(count - first_job);
            commands
                .pass(survey::Bindings { floor_pool, tiles, walk, geometry, rise, dry, wet_inputs })
                .constants(survey::Constants { first_pooled, pool_capacity, first_job })
                .dispatch_groups([count, 1, 1]);
            commands
                .pass(expose::Bindings { shower, tiles, walk, geometry, rise, dry, wet_inputs })
                .constants(expose::Constants { first_job })
                .dispatch_groups([count, rays, STOREYS_AT_ONCE]);
            commands
                .pass(walls::Bindings { tiles, walk, geometry, rise, dry, wet_inputs })
                .constants(walls::Constants { first_job })
                .dispatch_groups([count, walls::WALL_RAYS, STOREYS_AT_ONCE]);
            commands
                .pass(commit::Bindings { floor_pool, tiles, walk, geometry, rise, dry, wet_inputs })
                .constants(commit::Constants { hollow_lines: HOLLOW_LINES, raining, first_job })
                .dispatch_groups([count, 1, 1]);
        }
        if enclosures.has_hulls() && (enclosures.has_changed() || self.state.is_new()) {
            enclosures.publish(commands, state, self.latest.hulls);
        }
        let [kept, gained] = [moment.loads.kept, moment.loads.gained].map(|load| load.xy().as_vec2());
        commands
            .pass(carry::Bindings {
                passengers: &self.passengers,
                state,
                shower,
                wet_inputs,
                walk,
                geometry,
                rise,
                dry,
            })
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
        let (Surroundings { geometry, walk, rise, dry, .. }, corner) =
            (surroundings, (first.as_dvec2() * spacing - stance.origin.xz()).as_vec2());
        let (place, map) = (first.as_uvec2(), self.cover.baked.is_some().into());
        commands
            .pass(drain::Bindings { sites, wet_inputs: self.inputs(self.half()), walk, geometry, rise, dry })
            .constants(drain::Constants { corner, place, spacing: spacing as f32, map })
            .dispatch([DRIP_SIDE, DRIP_SIDE, 1]);
    }

    /// Spreads the rings, and starts those of this step's impacts.
    pub fn strike(&self, commands: &mut Commands<'_>, rain: &Snapshot<'_>) {
        let (state, wet_inputs) = (&self.state.copies[self.half()], self.inputs(1 - self.half()));
        commands.pass(fade_rings::Bindings { state, wet_inputs }).dispatch([PLUVIA_RING_CELLS.pow(2), 1, 1]);
        commands
            .pass(strike::Bindings { state, impacts: rain.impacts, living: rain.living, wet_inputs })
            .dispatch_indirect(rain.living, IMPACTS as usize);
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
            pluvia_state: &self.state.copies[copy],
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
