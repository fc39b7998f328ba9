//! One camera's share of the weather. [`View::simulate`] lists a frame from top to bottom.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use pluvia_assets::CoverFile;
use pluvia_gpu::{Commands, Device, SparseBinds};
use slotmap::{DefaultKey, Key, KeyData};

use crate::aquarium::Aquarium;
use crate::debug::Inspector;
use crate::draw::{Looks, Painter};
use crate::light::LightTable;
use crate::masks::Masks;
use crate::probe::Probes;
use crate::rain::{Rain, Surroundings};
use crate::settings::TierSettings;
use crate::sources::{GeometryHeap, Placement, Sources};
use crate::stats::ViewStats;
use crate::target::Easel;
use crate::tiers::{Instances, Tiers, Want};
use crate::waves::Waves;
use crate::wet::{Loads, Queries, Wet};
use crate::{Progress, Result, Settings, Space, Taps, Target, Tracking};

/// The origin catches up along an axis once the view is this many metres away, where an `f32` resolves 0.03 mm.
const ORIGIN_LEASH: f64 = 256.0;

/// Names a view of a [`World`](crate::World).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewId(pub(crate) DefaultKey);

impl ViewId {
    /// The id as a number that is never zero.
    pub fn to_bits(self) -> u64 {
        self.0.data().as_ffi()
    }

    /// The id whose [`to_bits`](Self::to_bits) is `bits`.
    pub fn from_bits(bits: u64) -> Self {
        Self(KeyData::from_ffi(bits).into())
    }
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
    stance: Stance,
    parts: Option<Parts>,
}

struct Parts {
    placement: Placement,
    instances: Instances,
    masks: Masks,
    aquarium: Aquarium,
    waves: Waves,
    rain: Rain,
    wet: Option<Wet>,
    inspector: Inspector,
    /// Made by the first drawing.
    drawing: Option<Drawing>,
}

/// What belongs to the main queue.
struct Drawing {
    easel: Easel,
    lights: LightTable,
    painter: Painter,
}

impl Drawing {
    fn new(device: &Device) -> Result<Self> {
        Ok(Self { easel: Easel::default(), lights: LightTable::new(device)?, painter: Painter::new(device)? })
    }
}

impl Parts {
    fn new(device: &Device, settings: &Settings) -> Result<Self> {
        Ok(Self {
            placement: Placement::new(device)?,
            instances: Instances::new(device)?,
            masks: Masks::new(device, settings)?,
            aquarium: Aquarium::new(device, &settings.aquarium)?,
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
            probes: Probes::default(),
            queries: Queries::default(),
            wants_wet: false,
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
        let Some(Parts { placement, instances, masks, aquarium, waves, rain, wet, inspector, .. }) = &mut self.parts
        else {
            return Ok(());
        };
        let (stance, geometry) = (&self.stance, placement.geometry(heap));

        // Every upload comes first, so that they all share one barrier.
        instances.upload(commands, tiers, aquarium)?;
        masks.prepare(commands, placement, stance, moment.progress, binds)?;
        aquarium.prepare(commands);
        waves.prepare(commands, stance.origin);
        Wet::keep(wet, self.wants_wet, commands, moment, stance)?;
        wet.as_mut().map_or(Ok(()), |wet| wet.prepare(commands, moment, stance, placement))?;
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
        let windows = commands.uniform(&masks.windows(stance));
        let heights = masks.heights(&windows);
        aquarium.rebuild(commands, instances.table(tiers), heights, stance, &moment.settings.aquarium);
        let grid = commands.uniform(&aquarium.grid());
        let field = aquarium.field(&grid);
        let surroundings = Surroundings { field, heights, geometry, trace: placement.trace(heap), rise: waves.rise() };
        if let Some(wet) = wet {
            wet.survey(commands, surroundings, moment);
            wet.drain(commands, &rain.drip_sites, surroundings, moment, stance);
        }
        rain.simulate(commands, &step, surroundings, moment.settings);
        if let Some(wet) = wet {
            wet.strike(commands, &rain.snapshot());
            self.queries.answer(commands, wet, surroundings)?;
        }
        inspector.inspect(commands, aquarium, surroundings, rain.snapshot().bounds, stance, moment.settings)?;
        self.probes.answer(commands, field, heights, stance.origin)?;

        // And every download last.
        masks.download(commands, moment.progress);
        aquarium.download(commands);
        rain.download(commands, &step);
        Ok(())
    }

    /// Lists the main queue's part of a frame.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        target: &Target<'_>,
        space: &Space,
        settings: &Settings,
        looks: &Looks,
    ) -> Result<()> {
        let Some(Parts { waves, rain, inspector, drawing, .. }) = &mut self.parts else {
            return Easel::default().pass_through(commands, target, space);
        };
        let drawn = (|| {
            let Drawing { easel, lights, painter } = match &mut *drawing {
                Some(drawing) => drawing,
                none => none.insert(Drawing::new(commands.device())?),
            };
            let lights = lights.upload(commands, target, space, self.stance.origin)?;
            let canvas = &easel.open(commands, target, space)?;
            if settings.collision.depth {
                rain.keep_depth(commands, canvas)?;
            }
            if let Some(heights) = &target.water_heights {
                waves.keep(commands, heights, space, self.stance.eye, settings.masks.area)?;
            }
            painter.draw(commands, &rain.snapshot(), canvas, lights, settings, looks)?;
            inspector.show(commands, canvas, lights);
            easel.close(commands, target);
            Ok(commands.status()?)
        })();
        if drawn.is_err() {
            *drawing = None;
            rain.forget_depth();
            waves.forget();
        }
        drawn
    }

    pub fn discard_gpu_state(&mut self) {
        self.parts = None;
        self.probes.ask_again();
        self.queries.ask_again();
    }

    /// Its wetness, which it keeps from the next step on.
    pub fn wet(&mut self) -> Option<&mut Wet> {
        self.wants_wet = true;
        self.parts.as_mut()?.wet.as_mut()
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
