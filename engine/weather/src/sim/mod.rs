//! The simulation, which runs on the compute queue. [`Simulation::step`] lists a step from top to bottom.
//!
//! Two types cross to the main queue and back, and nothing else does: drawing reads a [`SimSnapshot`], and returns a
//! [`RenderFeedback`].

mod climate;
mod cloud_layer;
mod debug_view;
mod dry_spans;
mod feedback;
mod lightning;
pub mod open_ground;
pub mod precipitation;
mod snapshot;
mod snowpack;
pub mod soundings;
pub mod surface;
pub mod waves;
pub mod wind;
mod zones;

use pluvia_gpu::{Commands, Device};

pub use climate::{Climate, SavedClimate};
pub use cloud_layer::CloudLayer;
pub use feedback::{DepthCopy, RenderFeedback, WaveCopy};
pub use lightning::Flash;
pub use snapshot::SimSnapshot;
pub use snowpack::blowing_snow;
pub use zones::WeatherZone;

use debug_view::DebugOverlay;
use dry_spans::DrySpans;
use feedback::FeedbackQueue;
use open_ground::WAVE_DRIFT;
use precipitation::{Precipitation, Taps};
use snowpack::Snowpack;
use soundings::Soundings;
use surface::{RestoredSurfaces, Surfaces, WetQueries};
use waves::Waves;
use wind::{Wind, WindQueries};

use crate::collision::{Collision, Probes, SharedCollision};
use crate::frame::{Result, Settings, StepContext};

/// What the host has asked a view to send back. It outlives the view's state on the GPU.
pub struct Requests {
    pub taps: Taps,
    pub probes: Probes,
    pub wetness: WetQueries,
    /// Whether the host has declared or used the view's wetness.
    pub uses_wetness: bool,
    pub wind: WindQueries,
    /// Whether the host has used the view's wind.
    pub uses_wind: bool,
    /// What the view's next cover map starts from.
    pub restored: Option<RestoredSurfaces>,
}

/// One view's simulation.
pub struct Simulation {
    pub collision: Collision,
    pub feedback: FeedbackQueue,
    wind: Wind,
    waves: Waves,
    soundings: Soundings,
    dry_spans: DrySpans,
    /// Present while the view has wetness, or needs the cover map to keep fog out of doors.
    pub surfaces: Option<Surfaces>,
    pub precipitation: Precipitation,
    debug_overlay: DebugOverlay,
    /// Steps so far, and the last of them that was a camera cut.
    steps: u64,
    last_cut: u64,
    has_rained: bool,
    surfaces_are_stale: bool,
}

impl Simulation {
    pub fn new(device: &Device, settings: &Settings) -> Result<Self> {
        Ok(Self {
            collision: Collision::new(device, settings)?,
            feedback: FeedbackQueue::default(),
            wind: Wind::new(device)?,
            waves: Waves::new(device)?,
            soundings: Soundings::default(),
            dry_spans: DrySpans::default(),
            surfaces: None,
            precipitation: Precipitation::new(device)?,
            debug_overlay: DebugOverlay::default(),
            steps: 0,
            last_cut: 0,
            has_rained: false,
            surfaces_are_stale: false,
        })
    }

    /// Records one step.
    pub fn step(
        &mut self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        climate: &Climate,
        shared: &mut SharedCollision<'_>,
        requests: &mut Requests,
    ) -> Result<()> {
        self.begin(context);
        self.upload(commands, context, climate, shared, requests)?;
        let Self {
            collision, feedback, wind, waves, soundings, dry_spans, surfaces, precipitation, debug_overlay, ..
        } = self;

        let uniforms = collision.uniforms(commands);
        let scene = collision.scene(shared, &uniforms, waves.heights());
        let rain = precipitation.passes(commands, context.settings, scene, wind.snapshot());
        let wet = surfaces.as_ref().map(|surfaces| surfaces.passes(commands, context.settings, scene));
        let flow = wet.as_ref().and_then(|wet| wet.flow());

        // No pass fills the GPU, so each paragraph has one from each chain, and those run with no barrier between them.
        let bands = waves.synthesise(commands, context);
        collision.draw_masks_and_hulls(commands, scene);
        wet.iter().for_each(|wet| wet.carry_over(commands));
        wind.survey(commands, scene.trace);

        waves.sum_heights(commands, bands);
        wet.iter().for_each(|wet| wet.copy_hulls(commands, &collision.enclosures));
        collision.bin_bricks(commands, context, shared, scene);

        collision.composite_bricks(commands, shared);
        soundings.step(commands, context, scene, &collision.placement)?;

        wind.solve(commands, scene.trace);

        let drips = surfaces.as_ref().and_then(Surfaces::drips);
        rain.admit_drops(commands, drips);
        rain.move_drops(commands);
        wet.iter().for_each(|wet| wet.find_floors(commands));

        rain.collide_drops(commands, drips);
        wet.iter().for_each(|wet| wet.expose_floors(commands));

        wet.iter().for_each(|wet| wet.gauge_impacts(commands, rain.new_impacts()));

        rain.move_offspring(commands);
        dry_spans.step(commands, context, scene, &collision.placement, feedback.diver(context.cut))?;
        wet.iter().for_each(|wet| wet.wet_movers(commands));
        wet.iter().for_each(|wet| wet.find_walls(commands));

        wet.iter().for_each(|wet| wet.commit_tiles(commands));
        rain.publish(commands);

        flow.iter().for_each(|flow| flow.survey(commands));
        wet.iter().for_each(|wet| wet.move_snow(commands, wind.snapshot()));
        flow.iter().for_each(|flow| flow.run(commands));
        wet.iter().for_each(|wet| wet.store_bodies(commands));

        flow.iter().for_each(|flow| flow.publish(commands));
        wet.iter().for_each(|wet| wet.publish_snow(commands));

        let particles = precipitation.snapshot();
        wet.iter().for_each(|wet| wet.start_rings(commands, &particles));
        surfaces.iter().try_for_each(|surfaces| requests.wetness.sample(commands, scene, surfaces))?;
        requests.wind.sample_wind(commands, scene.trace, wind)?;
        debug_overlay.step(commands, context, scene, &collision.aquarium, particles.bounds, feedback.camera())?;
        requests.probes.sample(commands, scene, context.viewpoint.origin)?;

        self.download(commands, context);
        Ok(())
    }

    /// What the latest step left for drawing.
    pub fn snapshot<'a>(&'a self, climate: &'a Climate) -> SimSnapshot<'a> {
        SimSnapshot {
            step: self.steps,
            last_cut: self.last_cut,
            viewpoint: self.precipitation.viewpoint,
            time: climate.time,
            cloud_drift: climate.cloud_drift,
            gust_drift: climate.surfaces.open_ground.drift / WAVE_DRIFT,
            lightning: &climate.lightning,
            wind: self.wind.snapshot(),
            snow_cover: climate.zones.snow_cover_at(self.precipitation.viewpoint.eye, &climate.surfaces.open_ground),
            particles: self.precipitation.snapshot(),
            surfaces: self.surfaces.as_ref().map(Surfaces::snapshot),
            placement: &self.collision.placement,
            enclosures: &self.collision.enclosures,
            soundings: self.soundings.latest(),
            dry_spans: self.dry_spans.latest(),
            debug_overlay: self.debug_overlay.latest(),
        }
    }

    /// Has the next step make its cover map anew. Until then, pictures of the latest step keep this one.
    pub fn forget_surfaces(&mut self) {
        self.surfaces_are_stale = true;
    }

    /// The waves that the latest step collided with.
    pub fn wave_heights(&self) -> pluvia_shaders::collision::wave_heights::Resources<'_> {
        self.waves.heights()
    }

    fn begin(&mut self, context: &StepContext<'_>) {
        self.steps += 1;
        self.last_cut = if context.cut { self.steps } else { self.last_cut };
        self.has_rained |= context.is_raining;
        self.feedback.advance();
        if std::mem::take(&mut self.surfaces_are_stale) {
            self.surfaces = None;
        }
    }

    /// Each effect plans its step on the CPU. The uploads all come before the passes, so that they share one barrier.
    fn upload(
        &mut self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        climate: &Climate,
        shared: &mut SharedCollision<'_>,
        requests: &mut Requests,
    ) -> Result<()> {
        let has_cover = self.needs_cover(context, requests);
        let has_snow = has_cover && climate.snowpacks_near(context.viewpoint.eye).any(Snowpack::has_snow);
        let is_wind_felt = self.has_rained || has_snow || requests.uses_wind;
        let Self { collision, feedback, wind, waves, surfaces, precipitation, .. } = self;
        collision.upload(commands, context, shared, has_cover, requests.probes.waiting() > 0)?;
        waves.upload(commands, context, &collision.placement, feedback)?;
        wind.upload(commands, context, &climate.wind, &collision.placement, is_wind_felt)?;
        let outdoors = (&climate.surfaces, &climate.zones);
        Surfaces::keep(surfaces, has_cover, commands, context, outdoors, &mut requests.restored)?;
        surfaces
            .iter_mut()
            .try_for_each(|it| it.upload(commands, context, outdoors, collision, !wind.is_starting()))?;
        let drips = surfaces.as_ref().and_then(Surfaces::drips);
        precipitation.upload(
            commands,
            context,
            (collision, &climate.zones, wind),
            feedback.depth(),
            drips,
            requests.taps,
        )
    }

    /// Records the readbacks, which all come after the passes.
    fn download(&mut self, commands: &mut Commands<'_>, context: &StepContext<'_>) {
        self.collision.download(commands, context);
        self.precipitation.download(commands, context);
        self.surfaces.iter_mut().for_each(|surfaces| surfaces.download(commands));
    }

    /// Whether the view needs a cover map, which wets surfaces and keeps fog and cloud out of doors.
    fn needs_cover(&self, context: &StepContext<'_>, requests: &Requests) -> bool {
        /// An eye within this many metres of the cloud layer may soon be inside it.
        const NEAR_CLOUD: f64 = 200.0;
        let Settings { wet, fog, clouds, sky, water, .. } = context.settings;
        let placement = &self.collision.placement;
        let shows_water = water.enabled && self.feedback.lacks_host_waves() && placement.water().next().is_some();
        let shows_rings = shows_water && water.rings > 0.0 && self.has_rained;
        let is_foggy = fog.enabled && (fog.density > 0.0 || fog.rain_haze > 0.0 && self.has_rained);
        let layer = CloudLayer::of(context.settings).span.as_dvec2();
        let altitude = context.viewpoint.eye.y - f64::from(sky.ground_level);
        let is_cloudy = clouds.enabled && (layer.x - NEAR_CLOUD..layer.y + NEAR_CLOUD).contains(&altitude);
        wet.enabled && (requests.uses_wetness || shows_rings) || placement.has_solids() && (is_foggy || is_cloudy)
    }
}
