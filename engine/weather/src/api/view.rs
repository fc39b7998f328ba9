//! One camera's share of the weather. [`View::simulate`] lists a frame from top to bottom.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use pluvia_assets::CoverFile;
use pluvia_gpu::{Commands, Device, SparseBinds};

use crate::aquarium::Aquarium;
use crate::climate::Climate;
use crate::clouds::Layer;
use crate::composite::Outlook;
use crate::debug::Inspector;
use crate::draw::Looks;
use crate::drawing::{Drawing, Simulated};
use crate::enclosures::Enclosures;
use crate::id::id;
use crate::masks::Masks;
use crate::probe::Probes;
use crate::rain::{Rain, Surroundings};
use crate::settings::TierSettings;
use crate::sources::{GeometryHeap, Placement, Sources};
use crate::stats::ViewStats;
use crate::tiers::{Instances, Tiers, Want};
use crate::volumes::{Plumes, Stock};
use crate::waves::Waves;
use crate::wet::{Loads, Queries, Volumes, Wet};
use crate::{Progress, Result, Settings, Space, Taps, Target, Tracking};

/// The origin catches up along an axis once the view is this many metres away, where an `f32` resolves 0.03 mm.
const ORIGIN_LEASH: f64 = 256.0;

id! {
    /// Names a view of a [`World`](crate::World).
    ViewId
}

/// What every view knows of the step.
pub(crate) struct Moment<'a> {
    pub settings: &'a Settings,
    pub seconds: f32,
    /// At the end of the step.
    pub time: f64,
    pub seed: u32,
    pub progress: Progress,
    pub space: &'a Space,
    pub loads: &'a Loads,
    pub baked_cover: Option<&'a Arc<CoverFile>>,
    pub cover_volumes: &'a Volumes,
    /// Whether the step does the work that it would otherwise leave to another thread.
    pub waits: bool,
}

/// Where a view is during a step. Its shaders work in scene space: metres from `origin`.
#[derive(Clone, Copy)]
pub(crate) struct Stance {
    pub origin: DVec3,
    pub eye: DVec3,
    pub direction: Vec3,
}

impl Stance {
    pub fn in_scene(&self, point: DVec3) -> Vec3 {
        (point - self.origin).as_vec3()
    }
}

pub(crate) struct View {
    pub tracking: Tracking,
    pub cut: bool,
    pub taps: Taps,
    pub probes: Probes,
    pub queries: Queries,
    /// Whether anyone has asked about its wetness.
    wants_wet: bool,
    /// Whether its water shows the rings that come with that.
    water_wants_wet: bool,
    has_rained: bool,
    stance: Stance,
    parts: Option<Parts>,
}

struct Parts {
    placement: Placement,
    instances: Instances,
    masks: Masks,
    aquarium: Aquarium,
    enclosures: Enclosures,
    waves: Waves,
    rain: Rain,
    wet: Option<Wet>,
    inspector: Inspector,
    /// Made by the first drawing.
    drawing: Option<Drawing>,
}

impl Parts {
    fn new(device: &Device, settings: &Settings) -> Result<Self> {
        Ok(Self {
            placement: Placement::new(device)?,
            instances: Instances::new(device)?,
            masks: Masks::new(device, settings)?,
            aquarium: Aquarium::new(device, &settings.aquarium)?,
            enclosures: Enclosures::new(device)?,
            waves: Waves::new(device)?,
            rain: Rain::new(device)?,
            wet: None,
            inspector: Inspector::default(),
            drawing: None,
        })
    }
}

impl Default for View {
    fn default() -> Self {
        let tracking = Tracking::new(DVec3::ZERO, Vec3::NEG_Z);
        let stance = Stance { origin: DVec3::ZERO, eye: tracking.position, direction: tracking.direction };
        Self {
            tracking,
            cut: false,
            taps: Taps::default(),
            probes: Probes::new("probe/questions"),
            queries: Queries::new("wet/questions"),
            wants_wet: false,
            water_wants_wet: false,
            has_rained: false,
            stance,
            parts: None,
        }
    }
}

impl View {
    /// The first half of a step: catches up with the camera and the sources. Returns whether it now wants other fields.
    pub fn follow(
        &mut self,
        commands: &mut Commands<'_>,
        sources: &Sources,
        heap: &GeometryHeap,
        moment: &Moment<'_>,
    ) -> Result<bool> {
        let (device, settings) = (commands.device(), moment.settings);
        let eye = self.tracking.position + DVec3::Y * f64::from(settings.follow.height_offset);
        let strayed = (eye - self.stance.origin).abs().cmpgt(DVec3::splat(ORIGIN_LEASH));
        self.stance = Stance {
            origin: DVec3::select(strayed, eye.round(), self.stance.origin),
            eye,
            direction: self.tracking.direction,
        };

        let parts = match &mut self.parts {
            Some(parts) => parts,
            none => none.insert(Parts::new(device, settings)?),
        };
        if !parts.masks.is_made_for(settings) {
            parts.masks = Masks::new(device, settings)?;
        }
        if !parts.aquarium.is_made_for(&settings.aquarium) {
            parts.aquarium = Aquarium::new(device, &settings.aquarium)?;
        }
        parts.placement.update(commands, sources, heap, self.stance.origin)?;
        parts.aquarium.follow(&self.stance);
        Ok(parts.instances.gather(&parts.placement, &mut parts.aquarium))
    }

    /// Adds the fields that the view is near.
    pub fn list_wants(&mut self, settings: &TierSettings, wants: &mut Vec<Want>) {
        if let Some(parts) = &mut self.parts {
            parts.instances.list_wants(self.stance.in_scene(self.stance.eye), settings.max_instances, wants);
        }
    }

    /// The second half of a step.
    pub fn simulate(
        &mut self,
        commands: &mut Commands<'_>,
        heap: &GeometryHeap,
        tiers: &Tiers,
        moment: &Moment<'_>,
        binds: &mut SparseBinds,
    ) -> Result<()> {
        self.has_rained |= moment.settings.rain.intensity > 0.0;
        let needs_cover = self.needs_cover(moment.settings);
        let Some(Parts { placement, instances, masks, aquarium, enclosures, waves, rain, wet, inspector, drawing }) =
            &mut self.parts
        else {
            return Ok(());
        };
        let (stance, geometry, walk) = (&self.stance, placement.geometry(heap), placement.walk(heap));

        // Every upload comes first, so that they all share one barrier.
        instances.upload(commands, tiers, aquarium)?;
        masks.prepare(commands, placement, stance, moment, self.probes.waiting() > 0, binds)?;
        aquarium.prepare(commands);
        waves.prepare(commands, stance, moment)?;
        drawing.iter_mut().for_each(|drawing| drawing.step(self.cut));
        enclosures.prepare(commands, placement, stance, moment, needs_cover)?;
        Wet::keep(wet, needs_cover, commands, moment, stance)?;
        wet.as_mut().map_or(Ok(()), |wet| wet.prepare(commands, moment, stance, placement, enclosures))?;
        let step = rain.prepare(
            commands,
            moment,
            stance,
            placement,
            aquarium.bounds(),
            std::mem::take(&mut self.cut),
            self.taps,
            wet.as_ref().map_or(0.0, |wet| wet.drips(moment)),
        )?;

        masks.draw(commands, geometry);
        enclosures.draw(commands, geometry, walk)?;
        let windows = commands.uniform(&masks.windows(stance));
        let heights = masks.heights(&windows);
        aquarium.rebuild(commands, instances.table(tiers), heights, stance, &moment.settings.aquarium);
        let grid = commands.uniform(&aquarium.grid());
        let field = aquarium.field(&grid);
        let surroundings = Surroundings { field, heights, geometry, walk, rise: waves.rise(), dry: enclosures.dry() };
        if let Some(wet) = wet {
            wet.survey(commands, surroundings, enclosures, moment);
            wet.drain(commands, &rain.drip_sites, surroundings, moment, stance);
        }
        rain.simulate(commands, &step, surroundings, moment.settings);
        if let Some(wet) = wet.as_ref().filter(|wet| wet.wets_surfaces) {
            wet.strike(commands, &rain.snapshot());
            self.queries.survey(commands, wet, surroundings)?;
        }
        inspector.inspect(commands, aquarium, surroundings, rain.snapshot().bounds, stance, moment.settings)?;
        self.probes.sample(commands, field, heights, stance.origin)?;

        // And every download last.
        masks.download(commands, moment.progress);
        aquarium.download(commands);
        rain.download(commands, &step);
        wet.iter_mut().for_each(|wet| wet.download(commands));
        Ok(())
    }

    /// The cover map wets surfaces, and keeps fog and cloud out of doors.
    fn needs_cover(&self, settings: &Settings) -> bool {
        /// Metres from the layer of cloud within which an eye may soon be in it.
        const NEAR_CLOUD: f64 = 200.0;
        let Settings { wet, fog, clouds, sky, .. } = settings;
        let is_foggy = fog.enabled && (fog.density > 0.0 || fog.rain_haze > 0.0 && self.has_rained);
        let (layer, altitude) = (Layer::of(settings).span.as_dvec2(), self.stance.eye.y - f64::from(sky.ground_level));
        let is_cloudy = clouds.enabled && (layer.x - NEAR_CLOUD..layer.y + NEAR_CLOUD).contains(&altitude);
        let has_solids = self.parts.as_ref().is_some_and(|parts| parts.placement.has_solids());
        wet.enabled && (self.wants_wet || self.water_wants_wet) || has_solids && (is_foggy || is_cloudy)
    }

    /// Lets `passes` record on the main queue, once there has been a step. After an error, drawing starts afresh.
    pub fn with_drawing<R>(
        &mut self,
        commands: &mut Commands<'_>,
        target: &Target<'_>,
        (settings, space, looks, climate, stock): (&Settings, &Space, &Looks, &Climate, Option<&Stock>),
        passes: impl FnOnce(&mut Commands<'_>, &mut Drawing, &Outlook<'_>, Simulated<'_>) -> Result<R>,
    ) -> Result<Option<R>> {
        let Some(Parts { placement, enclosures, waves, rain, wet, inspector, drawing, .. }) = &mut self.parts else {
            return Ok(None);
        };
        let (origin, wet) = (self.stance.origin, wet.as_ref().map(Wet::latest));
        let outlook = Outlook { settings, space, looks, climate, stock, origin, placement, enclosures, wet };
        waves.drawn = outlook.draws_water(target);
        self.water_wants_wet = self.has_rained && waves.drawn && settings.water.rings > 0.0;
        let drawn = (|| {
            let drawing = match &mut *drawing {
                Some(drawing) => drawing,
                none => none.insert(Drawing::new(commands.device())?),
            };
            let outcome = passes(commands, drawing, &outlook, Simulated { rain, waves, inspector })?;
            commands.status()?;
            Ok(Some(outcome))
        })();
        drawn.inspect_err(|_| self.forget_drawing())
    }

    /// Lets go of all that commands on the main queue should have filled.
    pub fn forget_drawing(&mut self) {
        if let Some(Parts { waves, rain, drawing, .. }) = &mut self.parts {
            *drawing = None;
            rain.forget_depth();
            waves.forget();
        }
    }

    pub fn discard_gpu_state(&mut self) {
        self.parts = None;
        self.probes.ask_again();
        self.queries.ask_again();
    }

    /// Its wetness, which it keeps from the next step on.
    pub fn wet(&mut self) -> Option<&mut Wet> {
        self.wants_wet = true;
        self.parts.as_mut()?.wet.as_mut().filter(|wet| wet.wets_surfaces)
    }

    pub fn plumes(&self) -> Option<&Plumes> {
        self.parts.as_ref()?.drawing.as_ref()?.air.plumes.as_ref()
    }

    pub fn rain(&mut self) -> Option<&mut Rain> {
        self.parts.as_mut().map(|parts| &mut parts.rain)
    }

    pub fn stats(&mut self) -> ViewStats {
        self.parts.as_mut().map_or_else(ViewStats::default, |parts| ViewStats {
            rain: parts.rain.stats().clone(),
            bricks: parts.aquarium.stats(),
            masks: parts.masks.stats(),
            wet: parts.wet.as_ref().map(Wet::stats).unwrap_or_default(),
            instances: parts.instances.count(),
            sprites: parts.drawing.as_mut().map_or(0, |drawing| drawing.painter.last_counts().sprites),
        })
    }
}
