//! A picture at 1080p to draw on. The benchmark has no renderer, so its depth is raycast.

use anyhow::Result;
use glam::camera::rh::proj::vulkan::perspective_infinite_reverse;
use glam::{DMat4, DVec3, UVec2, Vec3, uvec2};
use pluvia::assets::Scene;
use pluvia::gpu::{Device, Image, ImageDesc, PassTime, Region, vk};
use pluvia::{Camera, Light, Lighting, Target};
use rayon::prelude::*;

use crate::stage::Stage;

pub const SIZE: [u32; 2] = [1920, 1080];
const NEAR: f32 = 0.1;

pub struct Screen {
    colour: Image,
    pub depth: Image,
    pub lights: Vec<Light>,
    /// The share of it that is not sky.
    pub covered: f64,
}

/// Looking along -Z.
pub fn camera(eye: DVec3, field_of_view: f32) -> Camera {
    Camera::new(DMat4::from_translation(-eye), perspective_infinite_reverse(field_of_view, 16.0 / 9.0, NEAR))
}

impl Screen {
    /// It holds the depth of `scene` from `eye`, through a lens of one radian, wherever it is later drawn from.
    pub fn new(device: &Device, stage: &mut Stage, scene: &Scene, eye: DVec3) -> Result<Self> {
        let mesh = (!scene.nodes.is_empty()).then(|| scene.merged_mesh()).transpose()?;
        let view_from_clip = camera(eye, 1.0).clip_from_view.inverse();
        let depth_at = |index: u32| {
            let at = (uvec2(index % SIZE[0], index / SIZE[0]).as_vec2() + 0.5) / UVec2::from(SIZE).as_vec2();
            let ray = view_from_clip.project_point3((2.0 * at - 1.0).extend(NEAR));
            mesh.as_ref()
                .and_then(|mesh| mesh.raycast(eye.as_vec3(), ray, 2000.0))
                .map_or(0.0, |hit| NEAR / hit.distance)
        };
        let depths: Vec<_> = (0..SIZE[0] * SIZE[1]).into_par_iter().map(depth_at).collect();
        let image = |name, format| Image::new(device, ImageDesc::flat(name, format, SIZE));
        let depth = image("screen/depth", vk::Format::R32_SFLOAT)?;
        stage.runner.draw(|commands| {
            commands.write_image(&depth, Region::whole(&depth), &depths);
            commands.status()
        })?;
        let covered = depths.iter().filter(|&&depth| depth > 0.0).count() as f64 / depths.len() as f64;
        Ok(Self { colour: image("screen/colour", vk::Format::R16G16B16A16_SFLOAT)?, depth, lights: vec![], covered })
    }

    /// Draws the latest step, and returns the passes' times.
    pub fn draw(&self, stage: &mut Stage, camera: Camera) -> Result<Vec<PassTime>> {
        let lighting = Lighting::new(stage.world.sun_direction(), Vec3::ONE, Vec3::ONE, Vec3::splat(0.2));
        let mut target = Target::new(&self.colour, &self.depth, camera, lighting);
        target.lights = &self.lights;
        stage.runner.draw(|commands| {
            commands.clear_image(&self.colour, [0.0; 4]);
            commands.status()
        })?;
        stage.runner.finish()?;
        stage.runner.draw(|commands| stage.world.draw(commands, stage.view, &target))?;
        stage.runner.finish()?;
        Ok(stage.runner.main_stream().pass_times().to_vec())
    }
}
