//! The aquarium's baseline: 256³ voxels, each of which tests every instance.

use std::sync::Arc;

use anyhow::Result;
use glam::{DAffine3, Vec3};
use pluvia_assets::Field;
use pluvia_gpu::{Buffer, Device, Image, ImageDesc, QueueRole, Region, Sampling, Stream, vk};
use pluvia_shaders::profiling::dense_composite::{self, DenseInstance};

use crate::instances::{FIELD_RESOLUTION, RandomInstances};
use crate::samples::Samples;

pub fn rebuild(device: &Device, scene: &RandomInstances) -> Result<Samples> {
    let slots = scene.shapes.len() as u32;
    let atlas =
        ImageDesc::volume("baseline/atlas", vk::Format::R16_SFLOAT, [1, 1, slots].map(|side| side * FIELD_RESOLUTION));
    let atlas = &Image::new(device, atlas.sampling(Sampling::Linear))?;
    let field = &Image::new(device, ImageDesc::volume("baseline/field", vk::Format::R16_SFLOAT, [256; 3]))?;
    let instance = |(pose, (slot, (_, field))): (&DAffine3, (usize, &(_, Arc<Field>)))| {
        let cube =
            DAffine3::from_translation(field.bounds().min.into()) * DAffine3::from_scale(field.bounds().size().into());
        let rows = glam::DMat4::from((*pose * cube).inverse()).as_mat4().transpose();
        let scale = pose.matrix3.x_axis.length() as f32;
        let unit_from_scene = [rows.x_axis, rows.y_axis, rows.z_axis];
        DenseInstance { unit_from_scene, slot: slot as f32, scale, ..Default::default() }
    };
    let table: Vec<_> = scene.poses.iter().zip(scene.shapes.iter().enumerate().cycle()).map(instance).collect();
    let texels: Vec<_> = scene.shapes.iter().flat_map(|(_, field)| field.values()).copied().collect();
    let instances = &Buffer::new(device, "baseline/instances", table.len())?;
    let (low, count) = (Vec3::splat(-12.8), table.len() as u32);
    let constants = dense_composite::Constants { low, voxel: 0.1, count, slots: slots as f32 };

    let (mut stream, mut samples) = (Stream::new(device, QueueRole::Compute, "baseline")?, Samples::default());
    for _ in 0..if device.capabilities().software { 1 } else { 25 } {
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
