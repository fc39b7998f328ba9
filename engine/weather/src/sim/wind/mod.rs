//! The wind: the far wind with its gusts, its flow round the scene near a view, and fans and blasts.
//!
//! Flow round a building has the same shape at any speed. So the [`field`] is solved for a wind of one metre a second,
//! and rests until the wind turns, the view moves or the scene changes. `include/wind.glsl` scales it and adds the rest.

mod blowers;
mod bricks;
mod field;
mod gusts;
mod queries;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::collision::trace;
use pluvia_shaders::include::wind::{self, PLUVIA_WIND_VERSION, PluviaWind};

pub use blowers::{Blast, Blowers, Fan};
pub use queries::{WindAnswer, WindQueries};

use field::{Field, Published};

use crate::collision::sources::Placement;
use crate::frame::{PingPong, Result, StepContext, rows};

/// What `include/wind.glsl` reads.
pub type WindSnapshot<'a> = wind::Resources<'a>;

/// The part of the wind that all of a world's views share, and that lives on the CPU.
#[derive(Default)]
pub struct SharedWind {
    /// Metres that the mean wind has carried its gusts.
    pub drift: DVec3,
    pub blowers: Blowers,
}

/// One view's wind.
pub struct Wind {
    /// In this step: the wind far from everything, and whether it is the same everywhere.
    pub far_wind: Vec3,
    pub is_uniform: bool,
    constants: PingPong<Buffer<PluviaWind>>,
    field: Option<Field>,
    /// Bound when there is no field.
    blank: Published,
    origin: DVec3,
    is_local: bool,
}

impl Wind {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            far_wind: Vec3::ZERO,
            is_uniform: true,
            constants: PingPong::new(|| Buffer::new(device, "wind/constants", 1))?,
            field: None,
            blank: Published::new(device, [1; 3])?,
            origin: DVec3::ZERO,
            is_local: false,
        })
    }

    /// Plans a step, and uploads it. There is a field only while the wind `is_felt`, blows, and has something in its way.
    pub fn upload(
        &mut self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        shared: &SharedWind,
        placement: &Placement,
        is_felt: bool,
    ) -> Result<()> {
        let &StepContext { settings, space, viewpoint, .. } = context;
        (self.origin, self.is_local) = (viewpoint.origin, settings.wind.local);
        let (mean, far_wind) = (settings.rain.wind.xz(), gusts::far_wind(context));
        let (blowers, blower_count) = shared.blowers.near(&viewpoint);
        let is_moving = settings.rain.wind != Vec3::ZERO || !shared.blowers.is_at_rest();
        let is_wanted = self.is_local && is_felt && is_moving && placement.has_solids();
        self.field.take_if(|field| !is_wanted || !field.is_made_for(&settings.wind));
        if is_wanted && self.field.is_none() {
            self.field = Some(Field::new(commands.device(), &settings.wind)?);
        }
        let heading = mean.normalize_or(self.field.as_ref().map_or(Vec2::X, Field::heading));
        let scene_from_world = space.scene_from_host(viewpoint.origin);
        let mut constants = PluviaWind {
            scene_from_world: rows(scene_from_world.as_affine3a()),
            world_from_scene: rows(scene_from_world.inverse().as_affine3a()),
            gusts: gusts::waves(settings, viewpoint.origin - shared.drift),
            far_wind,
            version: PLUVIA_WIND_VERSION,
            blower_count,
            mean_speed: mean.length(),
            gain: far_wind.xz().rotate(heading * Vec2::new(1.0, -1.0)),
            heading,
            blowers,
            ..PluviaWind::default()
        };
        if let Some(field) = &mut self.field {
            field.upload(commands, context, placement, &mut constants)?;
        }
        self.far_wind = far_wind;
        self.is_uniform = self.field.is_none() && blower_count == 0 && constants.gusts.iter().all(|wave| wave.w == 0.0);
        commands.write(self.constants.swap(), 0, &[constants]);
        Ok(())
    }

    /// Finds what stands in the air's way where the scene has changed or scrolled in.
    pub fn survey(&self, commands: &mut Commands<'_>, trace: trace::Resources<'_>) {
        self.field.iter().for_each(|field| field.survey(commands, trace));
    }

    /// Takes the field towards its steady state.
    pub fn solve(&self, commands: &mut Commands<'_>, trace: trace::Resources<'_>) {
        self.field.iter().for_each(|field| field.solve(commands, trace, self.snapshot()));
    }

    /// Whether the field is new, and has yet to reach its steady state.
    pub fn is_starting(&self) -> bool {
        self.field.as_ref().is_some_and(Field::is_starting)
    }

    pub fn snapshot(&self) -> WindSnapshot<'_> {
        let Published { words, velocities } = self.field.as_ref().map_or(&self.blank, Field::published);
        WindSnapshot { pluvia_wind: self.constants.current(), pluvia_wind_cells: words, pluvia_wind_field: velocities }
    }
}
