//! One camera's share of the weather: a simulation on the compute queue, and a renderer on the main queue.

use glam::{DVec3, Vec3};
use pluvia_gpu::{Commands, Device};

use crate::collision::{Probes, SharedCollision};
use crate::frame::stats::ViewStats;
use crate::frame::{DrawContext, Result, Settings, Space, StepContext, Tracking, ViewFeatures, Viewpoint};
use crate::render::{DrawInputs, Drawables, Eye, GBufferWetting, Renderer, Target};
use crate::sim::precipitation::Taps;
use crate::sim::surface::WetQueries;
use crate::sim::wind::WindQueries;
use crate::sim::{Climate, Requests, Simulation};

/// The right eye's resources are freed once it has not been drawn for this many steps.
const STEPS_TO_KEEP_AN_EYE: u64 = 120;

pub struct View {
    /// Higher for a view that was added later.
    pub number: u64,
    pub tracking: Tracking,
    pub cut: bool,
    pub features: ViewFeatures,
    /// The world's settings, with the features that this view lacks turned off.
    pub settings: Settings,
    pub requests: Requests,
    viewpoint: Viewpoint,
    /// Made by the first step.
    pub simulation: Option<Simulation>,
    /// For each eye, made by its first drawing.
    pub renderers: [Option<Renderer>; 2],
    pub gbuffer: GBufferWetting,
    /// Whether the host's own passes may be reading the latest step's collision scene.
    pub lends_collision: bool,
}

impl View {
    pub fn new(settings: &Settings, number: u64) -> Self {
        let (probes, wetness) = (Probes::new("probe/questions"), WetQueries::new("surface/questions"));
        Self {
            number,
            tracking: Tracking::new(DVec3::ZERO, Vec3::NEG_Z),
            cut: false,
            features: ViewFeatures::ALL,
            settings: settings.clone(),
            requests: Requests {
                taps: Taps::default(),
                probes,
                wetness,
                uses_wetness: false,
                wind: WindQueries::new("wind/questions"),
                uses_wind: false,
                restored: None,
            },
            viewpoint: Viewpoint::default(),
            simulation: None,
            renderers: Default::default(),
            gbuffer: GBufferWetting::default(),
            lends_collision: false,
        }
    }

    /// Begins a step: moves the viewpoint and the collision structures to the tracked position.
    pub fn follow(&mut self, device: &Device) -> Result<()> {
        self.lends_collision = false;
        self.viewpoint.follow(self.tracking, &self.settings);
        if !self.settings.wet.enabled {
            self.gbuffer = GBufferWetting::default();
        }
        let simulation = match &mut self.simulation {
            Some(simulation) => simulation,
            none => none.insert(Simulation::new(device, &self.settings)?),
        };
        simulation.collision.follow(device, self.viewpoint, &self.settings)
    }

    /// Records this view's step. `common` is the part of the context that all views share.
    pub fn simulate(
        &mut self,
        commands: &mut Commands<'_>,
        common: &StepContext<'_>,
        climate: &Climate,
        shared: &mut SharedCollision<'_>,
    ) -> Result<()> {
        let (settings, viewpoint, cut) = (&self.settings, self.viewpoint, std::mem::take(&mut self.cut));
        let is_raining = climate.zones.is_raining_near(viewpoint.eye);
        let context = StepContext { settings, viewpoint, is_raining, cut, ..*common };
        self.simulation.as_mut().map_or(Ok(()), |it| it.step(commands, &context, climate, shared, &mut self.requests))
    }

    /// Lets `passes` record a picture of the latest step, if there has been one.
    pub fn render<R>(
        &mut self,
        commands: &mut Commands<'_>,
        target: &Target<'_>,
        (space, climate, drawables): (&Space, &Climate, &Drawables),
        passes: impl FnOnce(&mut Renderer, &mut Commands<'_>, &DrawInputs<'_>) -> Result<R>,
    ) -> Result<Option<R>> {
        let Some(sim) = self.simulation.as_ref().map(|simulation| simulation.snapshot(climate)) else {
            return Ok(None);
        };
        self.renderers[Eye::Right as usize].take_if(|right| sim.step > right.last_step() + STEPS_TO_KEEP_AN_EYE);
        let renderer = match &mut self.renderers[target.eye as usize] {
            Some(renderer) => renderer,
            none => none.insert(Renderer::new(commands.device())?),
        };
        let context = DrawContext {
            settings: &self.settings,
            space,
            origin: sim.viewpoint.origin,
            time: sim.time,
            camera: target.colour_camera(space),
            size: target.area().size,
            exposure: target.lighting.exposure,
            cut: renderer.has_cut(&sim),
        };
        let outcome =
            passes(renderer, commands, &DrawInputs { context: &context, sim: &sim, shared: drawables, target })?;
        commands.status()?;
        Ok(Some(outcome))
    }

    /// Discards whatever the main queue's commands should have filled, after they failed or were not submitted.
    pub fn discard_drawing(&mut self) {
        self.renderers = Default::default();
        self.simulation.iter_mut().for_each(|simulation| simulation.feedback.forget());
    }

    pub fn discard_gpu_state(&mut self) {
        (self.simulation, self.renderers, self.gbuffer) = Default::default();
        self.requests.probes.ask_again();
        self.requests.wetness.ask_again();
        self.requests.wind.ask_again();
    }

    pub fn stats(&self) -> ViewStats {
        self.simulation.as_ref().map_or_else(
            ViewStats::default,
            |Simulation { collision, precipitation, surfaces, .. }| ViewStats {
                rain: precipitation.counts.stats(),
                bricks: collision.aquarium.stats(),
                masks: collision.masks.stats(),
                wet: surfaces.as_ref().map(|surfaces| surfaces.stats()).unwrap_or_default(),
                instances: collision.instances.count(),
                sprites: self.renderers[0].as_ref().map_or(0, |renderer| renderer.particles.sprite_count()),
            },
        )
    }
}
