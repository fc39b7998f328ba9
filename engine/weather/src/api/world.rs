//! The weather, its sources and its views.

use std::path::PathBuf;

use glam::{DAffine3, DVec3};
use pluvia_assets::FieldCache;
use pluvia_gpu::{Buffer, Commands, Device, Receipt, SparseBinds};
use slotmap::{DefaultKey, SlotMap};

use crate::climate::Climate;
use crate::composite::Outlook;
use crate::draw::Looks;
use crate::drawing::{Drawing, Simulated};
use crate::error::require;
use crate::sources::{GeometryHeap, Sources};
use crate::stats::{TierStats, ViewStats};
use crate::target::Easel;
use crate::tiers::{Bakery, Tiers};
use crate::view::{Moment, View};
use crate::volumes::Stock;
use crate::wet::{Loads, Playback, Volumes};
use crate::{
    Error, Impact, PathPoint, Probe, Progress, Result, Settings, Source, SourceId, Space, Step, Taps, Target, Tracking,
    ViewId,
};

/// How to make a [`World`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WorldOptions {
    /// A folder in which baked fields are kept between runs. With none, nothing touches the disk.
    pub cache: Option<PathBuf>,
    /// How many threads bake fields. By default, one fewer than there are cores. With zero, nothing is baked, and
    /// triangles alone stop the rain around any source that brings no field; and a step reads volumes' frames itself.
    pub worker_threads: Option<usize>,
    /// The same seed, inputs and device give the same rain.
    pub seed: u32,
    /// The host's axes and units.
    pub space: Space,
}

/// The impacts of a view's latest step, for passes that are recorded where [`World::draw`] could be.
#[non_exhaustive]
pub struct ImpactBuffers<'a> {
    /// 64 bytes each: `vec3 position; float diameter; vec3 normal; float age; vec3 velocity; uint drop; uvec2 source;
    /// uint water; uint reserved`. The age is in seconds at the end of the step, and the source is zero or the bits of a
    /// [`SourceId`], low word first.
    pub impacts: &'a Buffer<pluvia_shaders::rain::tally::Impact>,
    /// Its last 16 bytes are a `VkDispatchIndirectCommand` with a thread for each in groups of 128, then their count.
    pub work: &'a Buffer<pluvia_shaders::common::work::Work>,
    /// From their positions, which are in metres with Y up, to the host's.
    pub host_from_scene: DAffine3,
}

// Hosts' shaders are written against these.
const _: () = {
    use std::mem::offset_of;

    use pluvia_shaders::common::work::{WORK_GROUP, Work};
    use pluvia_shaders::rain::tally::Impact;
    assert!(WORK_GROUP == 128 && size_of::<Work>() == 16 && offset_of!(Work, count) == 12 && size_of::<Impact>() == 64);
    assert!(offset_of!(Impact, position) == 0 && offset_of!(Impact, diameter) == 12);
    assert!(offset_of!(Impact, normal) == 16 && offset_of!(Impact, age) == 28);
    assert!(offset_of!(Impact, velocity) == 32 && offset_of!(Impact, drop) == 44);
    assert!(offset_of!(Impact, source) == 48 && offset_of!(Impact, water) == 56);
};

/// Weather over a set of sources, seen through any number of views.
pub struct World {
    device: Device,
    /// As the host gave them, and with what `weather.severity` overrides.
    given: Settings,
    pub(crate) settings: Settings,
    looks: Looks,
    seed: u32,
    /// Everything inside is in metres with Y up. Public methods convert through this.
    pub(crate) space: Space,
    pub(crate) climate: Climate,
    pub(crate) sources: Sources,
    pub(crate) cover_volumes: Volumes,
    /// The frames of smoke and fire on the GPU, made by drawing.
    pub(crate) stock: Option<Stock>,
    /// For the latest commands on the main queue, which may yet fail to be submitted.
    drawn: Option<Receipt>,
    has_threads: bool,
    loads: Loads,
    pub(crate) playback: Option<Playback>,
    bakery: Bakery,
    /// What all views share on the GPU, made by the first step.
    shared: Option<(GeometryHeap, Tiers)>,
    pub(crate) views: SlotMap<DefaultKey, View>,
}

impl World {
    /// A world with default settings, no source and no view. It takes no GPU memory until its first step.
    pub fn new(device: &Device, options: WorldOptions) -> Result<Self> {
        options.space.check()?;
        let settings = Settings::default();
        Ok(Self {
            device: device.clone(),
            looks: Looks::new(&settings, None)?,
            seed: options.seed,
            space: options.space,
            climate: Climate::default(),
            sources: Sources::new(settings.aquarium.voxel_size),
            cover_volumes: Volumes::default(),
            stock: None,
            drawn: None,
            has_threads: options.worker_threads != Some(0),
            loads: Loads::default(),
            playback: None,
            bakery: Bakery::new(options.cache.map(FieldCache::new), options.worker_threads)?,
            shared: None,
            views: SlotMap::new(),
            given: settings.clone(),
            settings,
        })
    }

    /// The settings, as they were given. [`Settings::in_effect`] adds what `weather.severity` overrides.
    #[expect(clippy::misnamed_getters, reason = "the field of that name holds those in effect")]
    pub fn settings(&self) -> &Settings {
        &self.given
    }

    /// Puts new settings in force from the next step. If any is out of range, all are left as they were.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.validate()?;
        let playback = Playback::open(settings.cover.file.as_deref(), self.playback.as_ref())?;
        (self.looks, self.playback) = (Looks::new(&settings, Some(&self.looks))?, playback);
        self.sources.set_voxel_size(settings.aquarium.voxel_size);
        (self.settings, self.given) = (settings.in_effect(), settings);
        Ok(())
    }

    /// Adds a source. It stops rain from the next step on, whether or not its field is baked by then.
    pub fn add_source(&mut self, source: Source) -> Result<SourceId> {
        self.sources.add(source.carried_by(self.space.world_from_host()))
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

    /// Gives a source the transform that it has at the end of the next step. It catches the drops in its way there.
    pub fn move_source(&mut self, source: SourceId, world_from_mesh: DAffine3) -> Result<()> {
        self.sources.move_to(source, self.space.world_from_host() * world_from_mesh)
    }

    /// Removes a source.
    pub fn remove_source(&mut self, source: SourceId) -> Result<()> {
        self.sources.remove(source)
    }

    /// Removes those of the sources that are there, and reports the first that is not.
    pub fn remove_sources(&mut self, sources: &[SourceId]) -> Result<()> {
        let mut outcome = Ok(());
        for &source in sources {
            outcome = outcome.and(self.sources.remove(source));
        }
        outcome
    }

    /// Says that the host now measures from what it called `new_origin`. Nothing moves, and nothing is rebuilt.
    pub fn shift_origin(&mut self, new_origin: DVec3) -> Result<()> {
        require(new_origin.is_finite(), "the new origin", "is not finite")?;
        self.space = self.space.shifted(new_origin);
        Ok(())
    }

    /// Adds a view at the origin. Its rain is at full density from its first step.
    pub fn add_view(&mut self) -> ViewId {
        ViewId(self.views.insert(View::default()))
    }

    /// Removes a view.
    pub fn remove_view(&mut self, view: ViewId) -> Result<()> {
        self.views.remove(view.0).map(drop).ok_or(Error::UnknownView(view))
    }

    /// Says where a view is for the next step.
    pub fn track(&mut self, view: ViewId, tracking: Tracking) -> Result<()> {
        let tracking =
            Tracking::new(self.space.point_in(tracking.position), self.space.direction_in(tracking.direction));
        tracking.check()?;
        self.view(view)?.tracking = tracking;
        Ok(())
    }

    /// Marks a camera cut: the next step forgets the view's particles and all history, and fills its rain anew.
    pub fn cut(&mut self, view: ViewId) -> Result<()> {
        self.view(view)?.cut = true;
        Ok(())
    }

    /// Records one step of every view, for a host that submits it. [`Runner`](crate::Runner) does so for other hosts.
    ///
    /// A step must run before the drawing recorded after it, and after all drawing recorded before the step before it.
    /// The binds that it returns go to a sparse queue, in order, and are kept until they have run. If the commands or
    /// the binds are not submitted, call [`discard_gpu_state`](Self::discard_gpu_state).
    pub fn simulate(&mut self, commands: &mut Commands<'_>, step: Step, progress: Progress) -> Result<SparseBinds> {
        step.check()?;
        self.record_step(commands, step, progress).inspect_err(|_| self.discard_gpu_state())
    }

    /// Records the drawing of a view's latest step over the host's picture.
    pub fn draw(&mut self, commands: &mut Commands<'_>, view: ViewId, target: &Target<'_>) -> Result<()> {
        let drawn = self.with_drawing(commands, view, target, |commands, drawing, outlook, simulated| {
            drawing.draw(commands, target, outlook, simulated)
        })?;
        drawn.map_or_else(|| Easel::default().pass_through(commands, target, &self.space), Ok)
    }

    /// Lets go of everything on the GPU. The next step builds it again from the sources, as after a cut.
    pub fn discard_gpu_state(&mut self) {
        (self.shared, self.stock) = (None, None);
        self.bakery.use_gpu(None);
        self.views.values_mut().for_each(View::discard_gpu_state);
    }

    /// A view's counts, as far as they have arrived.
    pub fn stats(&mut self, view: ViewId) -> Result<ViewStats> {
        Ok(self.view(view)?.stats())
    }

    /// The state of each tier, from the smallest.
    pub fn tier_stats(&self) -> Vec<TierStats> {
        self.shared.as_ref().map_or_else(Tiers::empty_stats, |(_, tiers)| tiers.stats()).to_vec()
    }

    /// Chooses what a view sends back to the CPU, from the next step on.
    pub fn set_taps(&mut self, view: ViewId, taps: Taps) -> Result<()> {
        self.view(view)?.taps = taps;
        Ok(())
    }

    /// Takes the impacts that have arrived, a few frames after they happened. It never waits.
    pub fn take_impacts(&mut self, view: ViewId) -> Result<Vec<Impact>> {
        let mut impacts = self.view(view)?.rain().map(|rain| rain.taps.take_impacts()).unwrap_or_default();
        let space = &self.space;
        for impact in &mut impacts {
            (impact.position, impact.normal) = (space.point_out(impact.position), space.direction_out(impact.normal));
            impact.velocity = space.direction_out(impact.velocity) * space.length_out(1.0);
            impact.diameter = space.length_out(impact.diameter);
        }
        Ok(impacts)
    }

    /// Takes the corners of drops' paths that have arrived, step by step. It never waits.
    pub fn take_paths(&mut self, view: ViewId) -> Result<Vec<PathPoint>> {
        let mut paths = self.view(view)?.rain().map(|rain| rain.taps.take_paths()).unwrap_or_default();
        paths.iter_mut().for_each(|point| point.position = self.space.point_out(point.position));
        Ok(paths)
    }

    /// The latest step's impacts on the GPU, once there has been a step.
    pub fn impact_buffers(&mut self, view: ViewId) -> Result<Option<ImpactBuffers<'_>>> {
        let host_from_world = self.space.host_from_world();
        Ok(self.view(view)?.rain().map(|rain| rain.snapshot()).map(|latest| ImpactBuffers {
            impacts: latest.impacts,
            work: latest.living,
            host_from_scene: host_from_world * DAffine3::from_translation(latest.origin),
        }))
    }

    /// Asks what the aquarium and the masks hold at some points, after the next step.
    pub fn probe(&mut self, view: ViewId, points: &[DVec3]) -> Result<()> {
        let points: Vec<_> = points.iter().map(|&point| self.space.point_in(point)).collect();
        self.view(view)?.probes.ask_about(&points)
    }

    /// Takes the answers that have arrived, in the order of their questions. It never waits.
    pub fn take_probes(&mut self, view: ViewId) -> Result<Vec<Probe>> {
        let (mut probes, space) = (self.view(view)?.probes.take_probes(), &self.space);
        for probe in &mut probes {
            probe.position = space.point_out(probe.position);
            probe.distance = probe.distance.map(|metres| space.length_out(metres));
            for height in [&mut probe.roof, &mut probe.far_roof, &mut probe.water, &mut probe.ground] {
                *height = height.map(|y| space.height_out(y));
            }
        }
        Ok(probes)
    }

    pub(crate) fn view(&mut self, view: ViewId) -> Result<&mut View> {
        self.views.get_mut(view.0).ok_or(Error::UnknownView(view))
    }

    pub(crate) fn with_drawing<R>(
        &mut self,
        commands: &mut Commands<'_>,
        view: ViewId,
        target: &Target<'_>,
        passes: impl FnOnce(&mut Commands<'_>, &mut Drawing, &Outlook<'_>, Simulated<'_>) -> Result<R>,
    ) -> Result<Option<R>> {
        target.check(&self.space)?;
        self.forget_void_drawing();
        self.drawn = Some(commands.receipt());
        let state = self.views.get_mut(view.0).ok_or(Error::UnknownView(view))?;
        Stock::keep(&mut self.stock, commands, &self.climate.players, self.settings.volumes.budget_mib)?;
        let shared = (&self.settings, &self.space, &self.looks, &self.climate, self.stock.as_ref());
        state.with_drawing(commands, target, shared, passes).inspect_err(|_| self.stock = None)
    }

    fn forget_void_drawing(&mut self) {
        if self.drawn.take_if(|receipt| receipt.is_void()).is_some() {
            self.stock = None;
            self.views.values_mut().for_each(View::forget_drawing);
        }
    }

    fn record_step(&mut self, commands: &mut Commands<'_>, step: Step, progress: Progress) -> Result<SparseBinds> {
        self.forget_void_drawing();
        if self.playback.as_mut().is_some_and(|playback| !std::mem::replace(&mut playback.checked, true))
            && let Some((reason, file)) = self.stale_cover().zip(self.settings.cover.file.as_ref())
        {
            tracing::warn!("{} is stale: {reason}; `pluvia bake-cover` bakes it again", file.display());
        }
        let (heap, tiers) = match &mut self.shared {
            Some(shared) => shared,
            none => none.insert((GeometryHeap::new(&self.device)?, Tiers::new(&self.device)?)),
        };
        let seconds = step.seconds.min(Step::LONGEST);
        let eye = self.views.values().next().map_or(DVec3::ZERO, |view| view.tracking.position);
        self.climate.advance(seconds, self.seed, eye, &self.settings);
        self.climate.players.advance(seconds, self.settings.volumes.enabled, self.has_threads, step.wait_for_bakes)?;
        self.loads.advance(seconds, &self.settings);
        let moment = Moment {
            settings: &self.settings,
            seconds,
            time: self.climate.time,
            seed: self.seed,
            progress,
            space: &self.space,
            loads: &self.loads,
            baked_cover: self.playback.as_ref().map(|playback| &playback.cover.0),
            cover_volumes: &self.cover_volumes,
            waits: step.wait_for_bakes || !self.has_threads,
        };

        self.sources.begin_step();
        heap.update(commands, &mut self.sources)?;
        let mut wants_changed = tiers.is_out_of_date(&self.settings.tiers, self.views.len());
        for view in self.views.values_mut() {
            wants_changed |= view.follow(commands, &self.sources, heap, &moment)?;
        }
        tiers.bake(commands, &self.bakery, &self.settings.tiers, step.wait_for_bakes)?;
        if wants_changed {
            self.views.values_mut().for_each(|view| view.list_wants(&self.settings.tiers, &mut tiers.wants));
            tiers.rank(commands, &self.settings.tiers, self.views.len(), &self.bakery)?;
        }
        tiers.upload(commands, &self.bakery, step.wait_for_bakes);

        let mut binds = SparseBinds::default();
        for view in self.views.values_mut() {
            view.simulate(commands, heap, tiers, &moment, &mut binds)?;
        }
        self.sources.end_step();
        self.bakery.dispose(&mut self.sources.departed);
        commands.status()?;
        Ok(binds)
    }
}
