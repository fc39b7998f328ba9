//! The 1080p colour and depth images that the benchmarks draw on.

use anyhow::Result;
use glam::Vec3;
use pluvia::{Camera, Light, Lighting, Target, World};
use pluvia_gpu::{Device, Image, ImageDesc, QueueRole, Region, Stream, vk};

use crate::camera::SIZE;
use crate::scenario::Scenario;

pub struct Framebuffer {
    pub colour: Image,
    pub depth: Image,
    pub camera: Camera,
    pub lights: Vec<Light>,
}

impl Framebuffer {
    /// The depth is that of the scenario's camera, and does not follow the view afterwards.
    pub fn new(device: &Device, scenario: &Scenario) -> Result<Self> {
        let image = |name, format| Image::new(device, ImageDesc::flat(name, format, SIZE));
        let colour = image("screen/colour", vk::Format::R16G16B16A16_SFLOAT)?;
        let depth = image("screen/depth", vk::Format::R32_SFLOAT)?;
        Stream::new(device, QueueRole::Main, "screen")?.submit([], |commands| {
            commands.write_image(&depth, Region::whole(&depth), scenario.depths());
            commands.clear_image(&colour, [0.0; 4]);
            commands.status()
        })?;
        Ok(Self { colour, depth, camera: scenario.camera(), lights: vec![] })
    }

    pub fn target(&self, world: &World) -> Target<'_> {
        let lighting = Lighting::new(world.sun_direction(), Vec3::ONE, Vec3::ONE, Vec3::splat(0.2));
        let mut target = Target::new(&self.colour, &self.depth, self.camera, lighting);
        target.lights = &self.lights;
        target
    }
}
