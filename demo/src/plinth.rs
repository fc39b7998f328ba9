//! A stage for one `.pvol` file: the volume, at a handy size, on a plain floor.

use std::path::Path;

use anyhow::Result;
use glam::{DAffine3, DVec3, Vec3, Vec4};
use pluvia::Volume;
use pluvia_assets::volume::VolumeFile;
use pluvia_assets::{Material, Model, Node, Primitive, Scene};

use crate::eye::Eye;
use crate::stage::Stage;

/// Metres along the volume's longest side.
const SIZE: f64 = 4.0;

pub fn stage(path: &Path) -> Result<Stage> {
    let file = VolumeFile::open(path)?;
    let [low, high] = file.header().bounds();
    let scale = SIZE / (high - low).max_element();
    let mut volume = Volume::new(file, DAffine3::from_scale(DVec3::splat(scale)));
    volume.flame_lights = 3;

    let (mut scene, mut floor) = (Scene::default(), Material::default());
    (floor.base_colour, floor.metallic, floor.roughness) = (Vec4::new(0.2, 0.19, 0.18, 1.0), 0.0, 0.8);
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(x, z)| Vec3::new(x, 0.0, z) * 100.0);
    scene.models = vec![Model::new("floor", vec![Primitive::new(corners.into(), vec![[0, 1, 2], [0, 2, 3]], 0)])];
    (scene.materials, scene.nodes) = (vec![floor], vec![Node::new("floor", 0, DAffine3::IDENTITY)]);
    let viewpoint = Eye::looking_at(DVec3::new(-3.9, 1.65, 2.6), DVec3::Y * (high.y - low.y) * scale * 0.45);
    let mut stage = Stage::new(scene);
    (stage.viewpoint, stage.volumes) = (Some(viewpoint), vec![volume]);
    Ok(stage)
}
