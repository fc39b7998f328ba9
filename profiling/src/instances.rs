//! Instances of four baked shapes, 1.5 to 6 m wide, placed at random in a box.

use std::sync::Arc;

use anyhow::Result;
use glam::{DAffine3, DQuat, DVec3};
use pluvia::{Source, SourceId, World};
use pluvia_assets::{Field, Mesh};

use crate::scenario::walk_offset;
use crate::shapes;

pub const FIELD_RESOLUTION: u32 = 32;
pub const MOVING: usize = 16;

pub struct RandomInstances {
    pub shapes: Vec<(Arc<Mesh>, Arc<Field>)>,
    /// One for each instance. The instances cycle through `shapes`.
    pub poses: Vec<DAffine3>,
}

impl RandomInstances {
    /// The box is `size` metres, centred on the origin.
    pub fn new(count: usize, size: DVec3) -> Result<Self> {
        let baked = |shape| {
            let mesh = shapes::mesh(shape)?;
            Ok((mesh.clone(), Arc::new(Field::bake(mesh, FIELD_RESOLUTION)?)))
        };
        let shapes = [shapes::cube(), shapes::ball(), shapes::drum(), shapes::house()];
        let mut random = fastrand::Rng::with_seed(1);
        let pose = |_| {
            let [turn, at] = [(); 2].map(|()| DVec3::from([(); 3].map(|()| random.f64() - 0.5)));
            let scale = DVec3::splat(1.5 + 4.5 * random.f64());
            DAffine3::from_scale_rotation_translation(scale, DQuat::from_scaled_axis(6.0 * turn), size * at)
        };
        Ok(Self { shapes: shapes.iter().map(baked).collect::<Result<_>>()?, poses: (0..count).map(pose).collect() })
    }

    pub fn add_to(&self, world: &mut World, at: DVec3) -> Result<Vec<SourceId>> {
        let source = |(pose, (mesh, field)): (&DAffine3, &(Arc<Mesh>, Arc<Field>))| {
            Source::new(mesh.clone(), DAffine3::from_translation(at) * *pose).field(field.clone())
        };
        Ok(world.add_sources(self.poses.iter().zip(self.shapes.iter().cycle()).map(source))?)
    }

    /// Moves and spins the first `MOVING` instances in small circles, so that the box stays as full as it began.
    pub fn animate(&self, world: &mut World, sources: &[SourceId], seconds: f64) -> Result<()> {
        let (shift, turn) =
            (DAffine3::from_translation(-1.3 * walk_offset(seconds)), DAffine3::from_rotation_y(seconds));
        let mut moving = sources.iter().zip(&self.poses).take(MOVING);
        Ok(moving.try_for_each(|(&source, &pose)| world.move_source(source, shift * pose * turn))?)
    }
}
