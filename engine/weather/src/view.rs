//! One camera's share of the weather. [`View::simulate`] lists a frame from top to bottom.

use glam::{DVec3, Vec3};
use pluvia_gpu::{Commands, Device, SparseBinds};
use slotmap::DefaultKey;

use crate::aquarium::Aquarium;
use crate::draw::{Looks, Painter};
use crate::masks::Masks;
use crate::probe::Probes;
use crate::rain::{Rain, Surroundings};
use crate::settings::TierSettings;
use crate::sources::{GeometryHeap, Placement, Sources};
use crate::stats::ViewStats;
use crate::tiers::{Instances, Tiers, Want};
use crate::{Progress, Result, Settings, Taps, Target, Tracking};

/// The origin catches up along an axis once the view is this many metres away, where an `f32` resolves 0.03 mm.
const ORIGIN_LEASH: f64 = 256.0;

/// Names a view of a [`World`](crate::World).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewId(pub(crate) DefaultKey);

/// What every view knows of the step.
pub(crate) struct Moment<'a> {
    pub settings: &'a Settings,
    pub seconds: f32,
    /// At the end of the step.
    pub time: f64,
    pub seed: u32,
    pub progress: Progress,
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
    stance: Stance,
    parts: Option<Parts>,
}

struct Parts {
    placement: Placement,
    instances: Instances,
    masks: Masks,
    aquarium: Aquarium,
    rain: Rain,
    /// Made by the first drawing.
    painter: Option<Painter>,
}

impl Parts {
    fn new(device: &Device, settings: &Settings) -> Result<Self> {
        Ok(Self {
            placement: Placement::new(device)?,
            instances: Instances::new(device)?,
            masks: Masks::new(device, &settings.masks)?,
            aquarium: Aquarium::new(device, &settings.aquarium)?,
            rain: Rain::new(device)?,
            painter: None,
        })
    }
}

impl Default for View {
    fn default() -> Self {
        let tracking = Tracking::new(DVec3::ZERO, Vec3::NEG_Z);
        let stance = Stance { origin: DVec3::ZERO, eye: tracking.position, direction: tracking.direction };
        Self { tracking, cut: false, taps: Taps::default(), probes: Probes::default(), stance, parts: None }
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
        if !parts.masks.is_made_for(&settings.masks) {
            parts.masks = Masks::new(device, &settings.masks)?;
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
        let Some(Parts { placement, instances, masks, aquarium, rain, .. }) = &mut self.parts else { return Ok(()) };
        let (stance, geometry) = (&self.stance, placement.geometry(heap));

        // Every upload comes first, so that they all share one barrier.
        instances.upload(commands, tiers, aquarium)?;
        masks.prepare(commands, placement, stance, moment.progress, binds)?;
        aquarium.prepare(commands);
        let step = rain.prepare(
            commands,
            moment,
            stance,
            placement,
            aquarium.bounds(),
            std::mem::take(&mut self.cut),
            self.taps,
        )?;

        masks.draw(commands, geometry);
        let windows = commands.uniform(&masks.windows(stance));
        let heights = masks.heights(&windows);
        aquarium.rebuild(commands, instances.table(tiers), heights, stance, &moment.settings.aquarium);
        let grid = commands.uniform(&aquarium.grid());
        let field = aquarium.field(&grid);
        let trace = placement.trace(heap);
        rain.simulate(commands, &step, Surroundings { field, heights, geometry, trace }, moment.settings);
        self.probes.answer(commands, field, heights, stance.origin)?;

        // And every download last.
        masks.download(commands, moment.progress);
        aquarium.download(commands);
        rain.download(commands, &step);
        Ok(())
    }

    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        target: &Target<'_>,
        settings: &Settings,
        looks: &Looks,
    ) -> Result<()> {
        let Some(Parts { rain, painter, .. }) = &mut self.parts else { return Ok(()) };
        let drawn = (|| {
            if settings.collision.depth {
                rain.keep_depth(commands, target)?;
            }
            let painter = match &mut *painter {
                Some(painter) => painter,
                none => none.insert(Painter::new(commands.device())?),
            };
            painter.draw(commands, &rain.snapshot(), target, settings, looks)?;
            Ok(commands.status()?)
        })();
        if drawn.is_err() {
            *painter = None;
            rain.forget_depth();
        }
        drawn
    }

    pub fn discard_gpu_state(&mut self) {
        self.parts = None;
        self.probes.ask_again();
    }

    pub fn rain(&mut self) -> Option<&mut Rain> {
        self.parts.as_mut().map(|parts| &mut parts.rain)
    }

    pub fn stats(&mut self) -> ViewStats {
        self.parts.as_mut().map_or_else(ViewStats::default, |parts| ViewStats {
            rain: parts.rain.stats().clone(),
            bricks: parts.aquarium.stats(),
            masks: parts.masks.stats(),
            instances: parts.instances.count(),
            sprites: parts.painter.as_mut().map_or(0, |painter| painter.last_counts().sprites),
        })
    }
}
