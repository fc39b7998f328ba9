//! The aquarium against a dense rebuild of the same 512 instances.

use std::sync::Arc;

use anyhow::Result;
use glam::{DAffine3, DQuat, DVec3, IVec3, Vec3};
use pluvia::assets::{Field, Layout, Mesh};
use pluvia::gpu::{Buffer, Image, ImageDesc, QueueRole, Region, Sampling, Stream, vk};
use pluvia::{Source, SourceId};
use pluvia_shaders::profiling::dense_composite::{self, DenseInstance};
use serde_json::json;

use crate::report::{Row, Samples};
use crate::stage::{FRAME, Stage};
use crate::{Bench, scenes};

const INSTANCES: usize = 512;
const MOVING: usize = 16;
const FIELD_RESOLUTION: u32 = 32;
const SIDE: f64 = 25.6;
const WALKING_SPEED: f64 = 1.5;
const SETTINGS: [&str; 3] = ["rain.intensity=0", "aquarium.culling_angle=360", "aquarium.ground_culling=false"];

/// Four shapes, and instances of them 1.5 to 6 m wide, all over the aquarium.
pub struct Clutter {
    shapes: Vec<(Arc<Mesh>, Arc<Field>)>,
    poses: Vec<DAffine3>,
}

impl Clutter {
    pub fn new() -> Result<Self> {
        let baked = |shape| {
            let mesh = scenes::mesh(&shape)?;
            Ok((mesh.clone(), Arc::new(Layout::whole(mesh, FIELD_RESOLUTION)?.bake(IVec3::ZERO))))
        };
        let shapes = [scenes::cube(), scenes::ball(), scenes::drum(), scenes::house()]
            .map(baked)
            .into_iter()
            .collect::<Result<_>>()?;
        let mut random = fastrand::Rng::with_seed(1);
        let mut pose = |_| {
            let [turn, at] = [(); 2].map(|()| DVec3::from([(); 3].map(|()| random.f64() - 0.5)));
            DAffine3::from_scale_rotation_translation(
                DVec3::splat(1.5 + 4.5 * random.f64()),
                DQuat::from_scaled_axis(6.0 * turn),
                SIDE * at,
            )
        };
        Ok(Self { shapes, poses: (0..INSTANCES).map(&mut pose).collect() })
    }

    fn add_to(&self, stage: &mut Stage, at: DVec3) -> Result<Vec<SourceId>> {
        let source = |(pose, (mesh, field)): (&DAffine3, &(Arc<Mesh>, Arc<Field>))| {
            Source::new(mesh.clone(), DAffine3::from_translation(at) * *pose).field(field.clone())
        };
        Ok(stage.world.add_sources(self.poses.iter().zip(self.shapes.iter().cycle()).map(source))?)
    }
}

/// Keeps the GPU busy for a moment. One that has idled, as while pipelines are made, stays at a fifth of its clock under
/// light work.
pub fn wake(bench: &Bench) -> Result<()> {
    if bench.device.capabilities().software { Ok(()) } else { dense(bench).map(drop) }
}

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    wake(bench)?;
    let baseline = Some(("dense rebuild", dense(bench)?));
    let row = |name, (samples, mut stage): (Samples, Stage)| {
        let bricks = stage.stats()?.bricks;
        Ok(Row {
            name,
            samples,
            baseline: baseline.clone(),
            facts: json!({ "instances": INSTANCES, "bricks_rebuilt_in_last_frame": bricks.rebuilt }),
        })
    };
    [row("aquarium: full rebuild", full(bench)?), row("aquarium: walking, 16 moving", walking(bench)?)]
        .into_iter()
        .collect()
}

/// Jumps between two copies of the scene, so that no brick is ever up to date.
fn full(bench: &Bench) -> Result<(Samples, Stage)> {
    let (mut stage, mut samples, places) =
        (Stage::new(&bench.device, &SETTINGS)?, Samples::default(), [DVec3::ZERO, DVec3::X * 80.0]);
    places.into_iter().try_for_each(|at| bench.clutter.add_to(&mut stage, at).map(drop))?;
    stage.warm_up(4)?;
    wake(bench)?;
    for &at in places.iter().cycle().skip(1).take(bench.samples) {
        stage.go_to(at)?;
        samples.add(stage.step()?, &["aquarium/"]);
    }
    Ok((samples, stage))
}

fn walking(bench: &Bench) -> Result<(Samples, Stage)> {
    let (mut stage, mut samples) = (Stage::new(&bench.device, &SETTINGS)?, Samples::default());
    let sources = bench.clutter.add_to(&mut stage, DVec3::ZERO)?;
    stage.warm_up(4)?;
    wake(bench)?;
    for frame in 1..=bench.samples {
        // Each goes round a small circle, so that the scene stays as full as it began.
        let time = frame as f64 * f64::from(FRAME);
        let stride = DVec3::new(time.sin(), 0.0, time.cos() - 1.0);
        stage.go_to(WALKING_SPEED * stride)?;
        for (&source, &pose) in sources.iter().zip(&bench.clutter.poses).take(MOVING) {
            stage.world.move_source(
                source,
                DAffine3::from_translation(-2.0 * stride) * pose * DAffine3::from_rotation_y(time),
            )?;
        }
        samples.add(stage.step()?, &["aquarium/"]);
    }
    Ok((samples, stage))
}

fn dense(bench: &Bench) -> Result<Samples> {
    let (device, slots) = (&bench.device, bench.clutter.shapes.len() as u32);
    let atlas =
        ImageDesc::volume("baseline/atlas", vk::Format::R16_SFLOAT, [1, 1, slots].map(|side| side * FIELD_RESOLUTION));
    let atlas = &Image::new(device, atlas.sampling(Sampling::Linear))?;
    let field = &Image::new(device, ImageDesc::volume("baseline/field", vk::Format::R16_SFLOAT, [256; 3]))?;
    let instance = |(pose, (slot, (_, field))): (&DAffine3, (usize, &(_, Arc<Field>)))| {
        let cube =
            DAffine3::from_translation(field.bounds().min.into()) * DAffine3::from_scale(field.bounds().size().into());
        let rows = glam::DMat4::from((*pose * cube).inverse()).as_mat4().transpose();
        let scale = pose.matrix3.x_axis.length() as f32;
        DenseInstance {
            unit_from_scene: [rows.x_axis, rows.y_axis, rows.z_axis],
            slot: slot as f32,
            scale,
            ..Default::default()
        }
    };
    let table: Vec<_> =
        bench.clutter.poses.iter().zip(bench.clutter.shapes.iter().enumerate().cycle()).map(instance).collect();
    let texels: Vec<_> = bench.clutter.shapes.iter().flat_map(|(_, field)| field.values()).copied().collect();
    let instances = &Buffer::new(device, "baseline/instances", table.len())?;
    let constants = dense_composite::Constants {
        low: Vec3::splat(-SIDE as f32 / 2.0),
        voxel: 0.1,
        count: INSTANCES as u32,
        slots: slots as f32,
    };

    let (mut stream, mut samples) = (Stream::new(device, QueueRole::Compute, "baseline")?, Samples::default());
    for _ in 0..if device.capabilities().software { 1 } else { 40 } {
        stream.submit([], |commands| {
            commands.write(instances, 0, &table);
            commands.write_image(atlas, Region::whole(atlas), &texels);
            commands
                .pass(dense_composite::Bindings { instances, atlas, field })
                .constants(constants)
                .dispatch(field.size());
            commands.status()
        })?;
        stream.finish()?;
        samples.add(stream.pass_times(), &["profiling/"]);
    }
    Ok(samples)
}
