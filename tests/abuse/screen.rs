//! A small deferred host's images, and its drawing of a view.

use fastrand::Rng;
use glam::camera::rh::proj::vulkan;
use glam::{DVec3, Vec3};
use half::f16;
use pluvia::{Camera, GBuffer, Light, Lighting, Output, Result, Target, ViewId, World};
use pluvia_gpu::vk::Format;
use pluvia_gpu::{Commands, Device, Image, ImageDesc, Readback, Region};

const NEAR: f32 = 0.1;

/// Pixels on their way back, with the name of their image.
pub type Pictures = Readback<[f16; 4], &'static str>;

pub struct Screen {
    /// Colour, normals and material.
    surfaces: [Image; 3],
    depth: Image,
    /// Columns of sky and of walls at any distance, until they are uploaded.
    depths: Option<Vec<f32>>,
    output: Output,
}

impl Screen {
    pub fn new(device: &Device, size: [u32; 2], random: &mut Rng) -> Self {
        let image = |name, format| Image::new(device, ImageDesc::flat(name, format, size)).unwrap();
        let walls = [(); 4].map(|()| if random.bool() { 0.0 } else { NEAR / (0.2 + 60.0 * random.f32().powi(2)) });
        let depths = (0..size[0] * size[1]).map(|index| walls[(index % size[0] * 4 / size[0]) as usize]);
        Self {
            surfaces: ["test/colour", "test/normals", "test/material"]
                .map(|name| image(name, Format::R16G16B16A16_SFLOAT)),
            depth: image("test/depth", Format::R32_SFLOAT),
            depths: Some(depths.collect()),
            output: if random.u8(..4) == 0 { Output::Layer } else { Output::Blend },
        }
    }

    /// Wets the surfaces, draws the weather over them, and asks for all of them back.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        world: &mut World,
        (view, eye, direction): (ViewId, DVec3, DVec3),
        pictures: &mut Pictures,
    ) -> Result<()> {
        let Self { surfaces: [colour, normals, material], depth, .. } = &*self;
        self.depths.iter().for_each(|depths| commands.write_image(depth, Region::whole(depth), depths));
        commands.clear_image(colour, [0.3, 0.2, 0.1, 1.0]);
        commands.clear_image(normals, [0.0, 1.0, 0.0, 0.0]);
        commands.clear_image(material, [0.8, 0.0, 0.0, 0.0]);

        let [width, height, _] = colour.size();
        let camera = Camera::new(
            glam::dcamera::rh::view::look_to_mat4(eye, direction, direction.any_orthonormal_vector()),
            vulkan::perspective_infinite_reverse(0.9, width as f32 / height as f32, NEAR),
        );
        world.wet_gbuffer(commands, view, &GBuffer::new(depth, colour, normals, material, camera))?;
        let mut lights = world.flame_lights();
        lights.push(Light::new(eye + direction, Vec3::ONE, 6.0));
        let lighting = Lighting::new(world.sun_direction(), Vec3::splat(3.0), Vec3::ONE, Vec3::splat(0.2));
        let mut target = Target::new(colour, depth, camera, lighting);
        (target.lights, target.output) = (&lights, self.output);
        world.draw(commands, view, &target)?;

        for image in &self.surfaces {
            pictures.request_image(commands, image, Region::whole(image), image.desc().name);
        }
        self.depths = None;
        Ok(())
    }
}
