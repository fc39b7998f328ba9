//! Draws a rig's view over a plain backdrop, and reads the result back.

use glam::camera::rh::proj::vulkan;
use glam::{DVec3, UVec2, Vec2, Vec3, Vec4, dvec2};
use half::f16;
use pluvia::{Camera, GBuffer, Light, Lighting, Target};
use pluvia_gpu::{Image, ImageDesc, Readback, Region, vk};

use crate::oracle::{self, Triangle};
use crate::rig::Rig;

/// Not a whole number of tiles either way.
pub const SIZE: [u32; 2] = [150, 100];

#[derive(Clone)]
pub struct Shot {
    pub camera: Camera,
    pub lighting: Lighting,
    pub lights: Vec<Light>,
    pub backdrop: f32,
    /// In place of that, a colour for each pixel.
    pub colours: Option<Vec<Vec3>>,
    /// A value for each pixel.
    pub depth: Vec<f32>,
}

impl Shot {
    /// Over black, with nothing in the depth buffer, under a white sky and a low sun ahead.
    pub fn new(eye: DVec3, towards: DVec3) -> Self {
        let view_from_world = glam::dcamera::rh::view::look_at_mat4(eye, towards, DVec3::Y);
        let camera = Camera::new(view_from_world, vulkan::perspective_infinite_reverse(0.9, 1.5, 0.1));
        let lighting = Lighting::new(Vec3::new(0.0, 0.2, -1.0), Vec3::ONE, Vec3::ONE, Vec3::splat(0.2));
        Self {
            camera,
            lighting,
            lights: vec![],
            backdrop: 0.0,
            colours: None,
            depth: vec![0.0; (SIZE[0] * SIZE[1]) as usize],
        }
    }

    /// It sees `width` metres across, from its own place out to 10 km.
    pub fn orthographic(mut self, width: f32) -> Self {
        let [x, y] = [width / 2.0, width / 3.0];
        self.camera.clip_from_view = vulkan::orthographic(-x, x, -y, y, 0.0, 1e4);
        self
    }

    /// Fills the depth buffer with a wall that is `metres` ahead.
    pub fn facing_a_wall(mut self, metres: f64) -> Self {
        self.depth.fill(self.camera.clip_from_view.project_point3(Vec3::NEG_Z * metres as f32).z);
        self
    }

    pub fn paint(&mut self, colour: impl Fn(&Self, [u32; 2]) -> Vec3) {
        self.colours = Some(Picture::pixels().map(|pixel| colour(self, pixel)).collect());
    }

    pub fn eye(&self) -> DVec3 {
        self.camera.view_from_world.inverse().w_axis.truncate()
    }

    pub fn forward(&self) -> DVec3 {
        -self.camera.view_from_world.row(2).truncate()
    }

    /// The direction in which a perspective camera's pixel looks.
    pub fn sight(&self, pixel: [u32; 2]) -> DVec3 {
        let at = (UVec2::from(pixel).as_vec2() + 0.5) / UVec2::from(SIZE).as_vec2() * 2.0 - 1.0;
        let in_view = self.camera.clip_from_view.inverse().project_point3(at.extend(0.5));
        self.camera.view_from_world.inverse().transform_vector3(in_view.into()).normalize()
    }

    /// The light that the weather adds to the picture, and the share of the picture that it lets through.
    pub fn veil(&self, rig: &mut Rig) -> [Picture; 2] {
        const WHITE: f32 = 8.0;
        let [light, both] = [0.0, WHITE].map(|backdrop| Self { backdrop, ..self.clone() }.take(rig));
        let through = both.0.iter().zip(&light.0).map(|(both, light)| (both - light) / WHITE).collect();
        [light, Picture(through)]
    }

    /// Its colour and its depth.
    pub fn upload(&self, rig: &mut Rig) -> [Image; 2] {
        let image = |name, format| Image::new(&rig.device, ImageDesc::flat(name, format, SIZE)).unwrap();
        let (colour, depth) =
            (image("test/colour", vk::Format::R16G16B16A16_SFLOAT), image("test/depth", vk::Format::R32_SFLOAT));
        let colours = self.colours.clone().unwrap_or_else(|| vec![Vec3::splat(self.backdrop); self.depth.len()]);
        let colours: Vec<_> = colours.iter().map(|colour| colour.extend(1.0).to_array().map(f16::from_f32)).collect();
        rig.submit(|commands| {
            commands.write_image(&colour, Region::whole(&colour), &colours);
            commands.write_image(&depth, Region::whole(&depth), &self.depth);
        });
        [colour, depth]
    }

    /// Fills the depth buffer by casting a ray through each pixel.
    pub fn hidden_by(mut self, triangles: &[Triangle]) -> Self {
        let clip_from_world = self.camera.clip_from_view.as_dmat4() * self.camera.view_from_world;
        let (world_from_clip, half) =
            (clip_from_world.inverse(), Vec2::from(SIZE.map(|side| side as f32 / 2.0)).as_dvec2());
        for (index, depth) in (0..).zip(&mut self.depth) {
            let at = (dvec2((index % SIZE[0]).into(), (index / SIZE[0]).into()) + 0.5) / half - 1.0;
            let [near, far] = [1.0, 1e-4].map(|depth| world_from_clip.project_point3(at.extend(depth)));
            *depth = oracle::crossing(triangles, near, far)
                .map_or(0.0, |along| clip_from_world.project_point3(near.lerp(far, along)).z as f32);
        }
        self
    }

    /// Each pixel's soak, film, puddle and exposure, from the wetting of a G-buffer of level brick.
    pub fn wetness(&self, rig: &mut Rig) -> Vec<Vec4> {
        let image = |_| Image::new(&rig.device, ImageDesc::flat("test/gbuffer", vk::Format::R32G32B32A32_SFLOAT, SIZE));
        let [albedo, normal, material, water] = [(); 4].map(image).map(Result::unwrap);
        let ([_, depth], mut readback) = (self.upload(rig), Readback::new("test/wetness"));
        let wetted = rig.runner.draw(|commands| {
            [&albedo, &material].into_iter().for_each(|image| commands.clear_image(image, [0.9; 4]));
            commands.clear_image(&normal, [0.0, 1.0, 0.0, 0.0]);
            let mut gbuffer = GBuffer::new(&depth, &albedo, &normal, &material, self.camera);
            gbuffer.water = Some(&water);
            let wetted = rig.world.wet_gbuffer(commands, rig.view, &gbuffer);
            readback.request_image(commands, &water, Region::whole(&water), ());
            wetted
        });
        assert!(wetted.unwrap());
        rig.runner.finish().unwrap();
        readback.take().unwrap()
    }

    pub fn take(&self, rig: &mut Rig) -> Picture {
        self.take_with(rig, &(), |_, ()| {})
    }

    /// Lets `adjust` put `extras` in the target.
    pub fn take_with<T>(
        &self,
        rig: &mut Rig,
        extras: &T,
        adjust: impl for<'a> FnOnce(&mut Target<'a>, &'a T),
    ) -> Picture {
        let exposure = self.expose(rig, extras, adjust);
        rig.runner.finish().unwrap();
        exposure.develop()
    }

    /// Submits the drawing, and does not wait for it.
    pub fn expose<T>(
        &self,
        rig: &mut Rig,
        extras: &T,
        adjust: impl for<'a> FnOnce(&mut Target<'a>, &'a T),
    ) -> Exposure {
        let [colour, depth] = self.upload(rig);
        let mut readback = Readback::<[f16; 4]>::new("test/picture");
        let drawn = rig.runner.draw(|commands| {
            let mut target = Target::new(&colour, &depth, self.camera, self.lighting);
            target.lights = &self.lights;
            adjust(&mut target, extras);
            rig.world.draw(commands, rig.view, &target)?;
            readback.request_image(commands, &colour, Region::whole(&colour), ());
            pluvia::Result::Ok(())
        });
        drawn.unwrap();
        Exposure(readback)
    }
}

pub struct Exposure(Readback<[f16; 4]>);

impl Exposure {
    /// Once the runner has finished.
    pub fn develop(mut self) -> Picture {
        let pixels: Vec<_> =
            self.0.take().unwrap().into_iter().map(|pixel| Vec4::from(pixel.map(f32::from)).truncate()).collect();
        assert!(pixels.iter().all(|pixel| pixel.is_finite()));
        Picture(pixels)
    }
}

/// Rows from the top.
#[derive(Clone, PartialEq)]
pub struct Picture(pub Vec<Vec3>);

impl Picture {
    pub fn pixels() -> impl Iterator<Item = [u32; 2]> {
        (0..SIZE[0] * SIZE[1]).map(|index| [index % SIZE[0], index / SIZE[0]])
    }

    pub fn at(&self, [x, y]: [u32; 2]) -> Vec3 {
        self.0[(y * SIZE[0] + x) as usize]
    }

    /// The mean of all channels.
    pub fn brightness(&self) -> f64 {
        self.0.iter().map(|pixel| f64::from(pixel.element_sum())).sum::<f64>() / (3 * self.0.len()) as f64
    }

    /// The mean place of the light, in pixels right and down.
    pub fn centroid(&self) -> Vec2 {
        let weighted = (0..).zip(&self.0).map(|(index, pixel)| {
            Vec3::new((index % SIZE[0]) as f32, (index / SIZE[0]) as f32, 1.0).as_dvec3()
                * f64::from(pixel.element_sum())
        });
        let sum: DVec3 = weighted.sum();
        (sum.truncate() / sum.z).as_vec2()
    }

    /// The mean difference from another picture, as a share of this one's brightness.
    pub fn difference(&self, other: &Self) -> f64 {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| (a - b).abs()).collect()).brightness() / self.brightness()
    }
}
