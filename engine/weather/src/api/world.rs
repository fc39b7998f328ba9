//! The weather, its sources and its views.

use std::path::PathBuf;

use glam::{DAffine3, DVec3};
use pluvia_assets::FieldCache;
use pluvia_gpu::{Commands, Device, Receipt, SparseBinds, WarmUp};
use slotmap::{DefaultKey, SlotMap};

use super::saved_state::Saving;
use super::view::View;
use crate::collision::Colliders;
use crate::collision::sources::Source;
use crate::collision::tiers::BakeQueue;
use crate::frame::{
    Error, Progress, Result, Schedule, Settings, SourceId, Space, Step, StepContext, Tracking, ViewFeatures, ViewId,
    Viewpoint, require,
};
use crate::render::volumes::VolumeCache;
use crate::render::{CanvasCopies, DrawInputs, Drawables, Looks, Renderer, Target};
use crate::sim::surface::{CoverPlayback, WaterMaps};
use crate::sim::{Climate, SimSnapshot};

/// How to make a [`World`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WorldOptions {
    /// A folder in which baked signed distance fields are kept between runs. With none, nothing touches the disk.
    pub cache: Option<PathBuf>,
    /// How many threads bake fields. By default, one fewer than there are cores. With zero, nothing is baked, so
    /// triangles alone stop the rain at any source that brings no field, and each step reads volumes' frames itself.
    pub worker_threads: Option<usize>,
    /// The same seed, inputs and device give the same rain.
    pub seed: u32,
    /// The host's axes and units.
    pub space: Space,
}

/// Weather over a set of sources, seen through any number of views.
pub struct World {
    device: Device,
    /// The settings as the host gave them. `unscheduled` has `weather.severity` and `quality` applied, and
    /// `settings` the schedule too.
    given: Settings,
    pub(super) unscheduled: Settings,
    pub(super) schedule: Schedule,
    pub(super) settings: Settings,
    seed: u32,
    /// Everything inside is in metres with Y up. Public methods convert through this.
    pub(super) space: Space,
    worker_threads: Option<usize>,
    /// What the views share of each layer: collision, simulation and drawing.
    pub(super) colliders: Colliders,
    pub(super) climate: Climate,
    pub(super) drawables: Drawables,
    pub(super) views: SlotMap<DefaultKey, View>,
    /// The receipt of the latest commands for the main queue, which tells whether they were ever submitted.
    drawn: Option<Receipt>,
    pub(super) saving: Saving,
}

impl World {
    /// A world with default settings, no source and no view. It takes no GPU memory until its first step.
    pub fn new(device: &Device, options: WorldOptions) -> Result<Self> {
        options.space.check()?;
        let given = Settings::default();
        let settings = given.in_effect_on(device.capabilities());
        let bake_queue = BakeQueue::new(options.cache.map(FieldCache::new), options.worker_threads)?;
        let (particle_looks, (fog_banks, players)) = (Looks::new(&settings, None)?, Default::default());
        Ok(Self {
            device: device.clone(),
            seed: options.seed,
            space: options.space,
            worker_threads: options.worker_threads,
            colliders: Colliders::new(&settings, bake_queue),
            climate: Climate::default(),
            drawables: Drawables { particle_looks, fog_banks, players, volume_cache: None },
            views: SlotMap::new(),
            drawn: None,
            saving: Saving::Idle,
            given,
            unscheduled: settings.clone(),
            schedule: Schedule::default(),
            settings,
        })
    }

    /// Starts to compile every pipeline that any world on this device can use, on as many threads as bake fields. Once
    /// that is done, no step or picture waits for the driver's compiler.
    ///
    /// `cache` is what [`WarmUp::cache`] gave in an earlier run, or empty. One that is damaged or out of date is ignored.
    pub fn warm_up(&self, cache: &[u8]) -> Result<WarmUp> {
        Ok(pluvia_shaders::warm_up(&self.device, cache, self.worker_threads)?)
    }

    /// The settings, as they were given. [`weather_of`](Self::weather_of) has those that a view runs with.
    #[expect(clippy::misnamed_getters, reason = "the field of that name holds those in effect")]
    pub fn settings(&self) -> &Settings {
        &self.given
    }

    /// Puts new settings in force from the next step. If any is out of range, all are left as they were.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.validate()?;
        let baked_cover =
            CoverPlayback::open(settings.cover.file.as_deref(), self.climate.surfaces.baked_cover.as_ref())?;
        let water_maps = WaterMaps::load(&settings, &self.climate.surfaces.water_maps)?;
        self.drawables.particle_looks = Looks::new(&settings, Some(&self.drawables.particle_looks))?;
        (self.climate.surfaces.baked_cover, self.climate.surfaces.water_maps) = (baked_cover, water_maps);
        self.colliders.sources.set_voxel_size(settings.aquarium.voxel_size);
        (self.unscheduled, self.given) = (settings.in_effect_on(self.device.capabilities()), settings);
        self.update_weather();
        Ok(())
    }

    /// Adds a source. It stops rain from the next step on, whether or not its field is baked by then.
    pub fn add_source(&mut self, source: Source) -> Result<SourceId> {
        self.colliders.sources.add(source.carried_by(self.space.world_from_host()))
    }

    /// Adds all of the sources, or after an error none.
    pub fn add_sources(&mut self, sources: impl IntoIterator<Item = Source>) -> Result<Vec<SourceId>> {
        let mut added = vec![];
        for source in sources {
            match self.add_source(source) {
                Ok(id) => added.push(id),
                Err(error) => return self.remove_sources(&added).and(Err(error)),
            }
        }
        Ok(added)
    }

    /// Gives a source the transform that it has at the end of the next step. Drops in the way of the move hit it.
    pub fn move_source(&mut self, source: SourceId, world_from_mesh: DAffine3) -> Result<()> {
        self.colliders.sources.move_to(source, self.space.world_from_host() * world_from_mesh)
    }

    /// Removes a source.
    pub fn remove_source(&mut self, source: SourceId) -> Result<()> {
        self.colliders.sources.remove(source)
    }

    /// Removes every listed source that exists, and returns an error for the first that does not.
    pub fn remove_sources(&mut self, sources: &[SourceId]) -> Result<()> {
        let mut outcome = Ok(());
        for &source in sources {
            outcome = outcome.and(self.colliders.sources.remove(source));
        }
        outcome
    }

    /// Rebases the host's coordinates: what it called `new_origin` is now its origin. Nothing moves or is rebuilt.
    pub fn shift_origin(&mut self, new_origin: DVec3) -> Result<()> {
        require(new_origin.is_finite(), "the new origin", "is not finite")?;
        self.space = self.space.shifted(new_origin);
        Ok(())
    }

    /// Adds a view at the origin. Its rain is at full density from its first step.
    ///
    /// Until [`set_features`](Self::set_features) says otherwise, it has every effect that the settings turn on; but its
    /// wetness starts only once the host, the fog or the water uses it.
    pub fn add_view(&mut self) -> ViewId {
        let number = self.views.values().map(|view| view.number + 1).max().unwrap_or(0);
        ViewId(self.views.insert(View::new(&self.settings, number)))
    }

    /// The id of every view.
    pub fn views(&self) -> impl Iterator<Item = ViewId> {
        self.views.keys().map(ViewId)
    }

    /// Removes a view.
    pub fn remove_view(&mut self, view: ViewId) -> Result<()> {
        self.views.remove(view.0).map(drop).ok_or(Error::UnknownView(view))
    }

    /// Says which effects a view has.
    pub fn set_features(&mut self, view: ViewId, features: ViewFeatures) -> Result<()> {
        let view = self.view_mut(view)?;
        (view.features, view.requests.uses_wetness) = (features, features.wetness);
        self.update_weather();
        Ok(())
    }

    /// Says where a view is for the next step.
    pub fn track(&mut self, view: ViewId, tracking: Tracking) -> Result<()> {
        let tracking =
            Tracking::new(self.space.point_in(tracking.position), self.space.direction_in(tracking.direction));
        tracking.check()?;
        self.view_mut(view)?.tracking = tracking;
        Ok(())
    }

    /// Marks a camera cut: the next step discards the view's particles and temporal history, and refills its rain box.
    pub fn cut(&mut self, view: ViewId) -> Result<()> {
        self.view_mut(view)?.cut = true;
        Ok(())
    }

    /// Records one step of every view, for a host that submits commands itself. Others use [`Runner`](crate::Runner).
    ///
    /// Step N must run before any drawing recorded after it, and after all drawing recorded before step N − 1. Submit
    /// the returned binds to a sparse queue, in order, and keep them until they have run. If the commands or the binds
    /// are not submitted, call [`discard_gpu_state`](Self::discard_gpu_state).
    pub fn simulate(&mut self, commands: &mut Commands<'_>, step: Step, progress: Progress) -> Result<SparseBinds> {
        step.check()?;
        self.record_step(commands, step, progress).inspect_err(|_| self.discard_gpu_state())
    }

    /// Records the drawing of a view's latest step over the host's picture.
    pub fn draw(&mut self, commands: &mut Commands<'_>, view: ViewId, target: &Target<'_>) -> Result<()> {
        let drawn = self.render(commands, view, target, Renderer::draw)?;
        match drawn.zip(self.view_mut(view)?.simulation.as_mut()) {
            Some((feedback, simulation)) => feedback.into_iter().for_each(|it| simulation.feedback.push(it)),
            None => CanvasCopies::default().pass_through(commands, target, &self.space)?,
        }
        Ok(())
    }

    /// Releases everything on the GPU. The next step rebuilds it from the sources, as after a cut.
    pub fn discard_gpu_state(&mut self) {
        self.colliders.discard_gpu_state();
        if !matches!(self.saving, Saving::Idle) {
            self.request_state();
        }
        self.drawables.volume_cache = None;
        self.views.values_mut().for_each(View::discard_gpu_state);
    }

    pub(super) fn view(&self, view: ViewId) -> Result<&View> {
        self.views.get(view.0).ok_or(Error::UnknownView(view))
    }

    pub(super) fn view_mut(&mut self, view: ViewId) -> Result<&mut View> {
        self.views.get_mut(view.0).ok_or(Error::UnknownView(view))
    }

    /// The snapshot of a view's latest step, or `None` before its first.
    pub(super) fn snapshot(&self, view: ViewId) -> Result<Option<SimSnapshot<'_>>> {
        Ok(self.view(view)?.simulation.as_ref().map(|simulation| simulation.snapshot(&self.climate)))
    }

    /// Lets `passes` record a picture of a view, once it has taken a step. An error discards the view's renderer.
    pub(super) fn render<R>(
        &mut self,
        commands: &mut Commands<'_>,
        view: ViewId,
        target: &Target<'_>,
        passes: impl FnOnce(&mut Renderer, &mut Commands<'_>, &DrawInputs<'_>) -> Result<R>,
    ) -> Result<Option<R>> {
        target.check(&self.space)?;
        self.discard_unsubmitted_drawing();
        self.drawn = Some(commands.receipt());
        let (view, drawables) = (self.views.get_mut(view.0).ok_or(Error::UnknownView(view))?, &mut self.drawables);
        VolumeCache::keep(&mut drawables.volume_cache, commands, &drawables.players, self.settings.volumes.budget_mib)?;
        view.render(commands, target, (&self.space, &self.climate, drawables), passes).inspect_err(|_| {
            view.discard_drawing();
            drawables.volume_cache = None;
        })
    }

    fn discard_unsubmitted_drawing(&mut self) {
        if self.drawn.take_if(|receipt| receipt.was_discarded()).is_some() {
            self.drawables.volume_cache = None;
            self.views.values_mut().for_each(View::discard_drawing);
        }
    }

    /// Updates what the views share, and then records each view's own step.
    fn record_step(&mut self, commands: &mut Commands<'_>, step: Step, progress: Progress) -> Result<SparseBinds> {
        self.discard_unsubmitted_drawing();
        self.warn_of_stale_cover();
        let (seconds, was_changing) = (step.seconds.min(Step::LONGEST), self.schedule.is_changing());
        self.schedule.advance(seconds.into());
        if was_changing || !self.climate.zones.is_empty() {
            self.update_weather();
        }
        let (settings, space, seed) = (&self.settings, &self.space, self.seed);
        let has_threads = self.worker_threads != Some(0);
        let waits = step.wait_for_bakes || !has_threads;
        let eye =
            self.views.values().next().map_or((DVec3::ZERO, settings), |view| (view.tracking.position, &view.settings));
        let shows_volumes = settings.volumes.enabled
            && (self.views.is_empty() || self.views.values().any(|view| view.features.volumes));

        self.climate.advance(seconds, seed, eye, settings);
        self.drawables.players.advance(
            (self.schedule.timeline, seconds),
            shows_volumes,
            has_threads,
            step.wait_for_bakes,
        )?;
        self.views.values_mut().try_for_each(|view| view.follow(&self.device))?;
        let collisions = self.views.values_mut().filter_map(|view| Some(&mut view.simulation.as_mut()?.collision));
        let mut shared = self.colliders.begin_step(commands, collisions, settings, step.wait_for_bakes)?;
        let (time, viewpoint) = (self.climate.time, Viewpoint::default());
        let common = StepContext {
            settings,
            space,
            viewpoint,
            seconds,
            time,
            seed,
            progress,
            is_raining: false,
            cut: false,
            waits,
            is_offline: step.wait_for_bakes,
        };
        self.views.values_mut().try_for_each(|view| view.simulate(commands, &common, &self.climate, &mut shared))?;
        let binds = shared.binds;
        self.colliders.end_step();
        self.record_state(commands)?;
        commands.status()?;
        Ok(binds)
    }

    /// Warns at most once for each baked cover that is loaded.
    fn warn_of_stale_cover(&mut self) {
        if self
            .climate
            .surfaces
            .baked_cover
            .as_mut()
            .is_some_and(|playback| !std::mem::replace(&mut playback.checked, true))
            && let Some((reason, file)) = self.stale_cover().zip(self.settings.cover.file.as_ref())
        {
            tracing::warn!("{} is stale: {reason}; `pluvia bake-cover` bakes it again", file.display());
        }
    }
}
