//! Draws a rig's view over a plain backdrop, and reads the result back.

use glam::camera::rh::proj::vulkan;
use glam::{DMat4, DVec2, DVec3, UVec2, Vec2, Vec3, Vec4};
use half::f16;
use pluvia::{Camera, GBuffer, Glass, Light, Lighting, Target, Viewport};
use pluvia_gpu::{Device, Image, ImageDesc, Readback, Region, vk};

use crate::oracle::{self, Triangle};
use crate::rig::Rig;

/// Neither side is a multiple of the tile size, so partial tiles are tested too.
pub const SIZE: [u32; 2] = [150, 100];
pub const PIXELS: usize = (SIZE[0] * SIZE[1]) as usize;

/// A G-buffer's albedo, normal and material, and the soak, film, puddle and exposure that the wetting pass reports.
pub type Layers = [Vec<Vec4>; 4];

/// What a host gives to one draw: a camera, lights, and the colour and depth of its scene.
#[derive(Clone)]
pub struct Shot {
    pub camera: Camera,
    pub lighting: Lighting,
    pub lights: Vec<Light>,
    pub backdrop: f32,
    /// A colour for each pixel, in place of `backdrop`.
    pub colours: Option<Vec<Vec3>>,
    /// The depth buffer, which is reversed: zero is the sky.
    pub depth: Vec<f32>,
    pub glass: Option<Pane>,
}

impl Shot {
    /// Over black, with nothing in the depth buffer, under a white sky and a low sun ahead.
    pub fn new(eye: DVec3, towards: DVec3) -> Self {
        let view_from_world = glam::dcamera::rh::view::look_at_mat4(eye, towards, DVec3::Y);
        let camera = Camera::new(view_from_world, vulkan::perspective_infinite_reverse(0.9, 1.5, 0.1));
        let lighting = Lighting::new(Vec3::new(0.0, 0.2, -1.0), Vec3::ONE, Vec3::ONE, Vec3::splat(0.2));
        Self { camera, lighting, lights: vec![], backdrop: 0.0, colours: None, depth: vec![0.0; PIXELS], glass: None }
    }

    /// Under a radiance of one from all directions, and no sun.
    pub fn evenly_lit(eye: DVec3, towards: DVec3) -> Self {
        let mut shot = Self::new(eye, towards);
        (shot.lighting.sun, shot.lighting.ground) = (Vec3::ZERO, Vec3::ONE);
        shot
    }

    /// With no light from the sun, the sky or the ground.
    pub fn unlit(mut self) -> Self {
        (self.lighting.sun, self.lighting.sky, self.lighting.ground) = Default::default();
        self
    }

    /// Makes the camera orthographic, `width` metres across and 10 km deep.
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

    pub fn through(&self, pane: &Pane) -> Self {
        Self { glass: Some(pane.clone()), ..self.clone() }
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
    pub fn ray(&self, pixel: [u32; 2]) -> DVec3 {
        let in_view = self.camera.clip_from_view.inverse().project_point3(clip_position(pixel).as_vec2().extend(0.5));
        self.camera.view_from_world.inverse().transform_vector3(in_view.into()).normalize()
    }

    /// The weather's in-scattered light and its transmittance, from one draw over black and one over white.
    pub fn light_and_transmittance(&self, rig: &mut Rig) -> [Picture; 2] {
        const WHITE: f32 = 8.0;
        let [light, both] = [0.0, WHITE].map(|backdrop| Self { backdrop, ..self.clone() }.take(rig));
        let through = both.0.iter().zip(&light.0).map(|(both, light)| (both - light) / WHITE).collect();
        [light, Picture(through)]
    }

    pub fn transmittance(&self, rig: &mut Rig) -> Picture {
        let [_, through] = self.light_and_transmittance(rig);
        through
    }

    /// Makes its colour and depth images.
    pub fn upload(&self, rig: &mut Rig) -> [Image; 2] {
        let [colour, depth] = colour_and_depth(&rig.device, SIZE).unwrap();
        let colours = self.colours.clone().unwrap_or_else(|| vec![Vec3::splat(self.backdrop); self.depth.len()]);
        let colours: Vec<_> = colours.iter().map(|colour| colour.extend(1.0).to_array().map(f16::from_f32)).collect();
        rig.submit(|commands| {
            commands.write_image(&colour, Region::whole(&colour), &colours);
            commands.write_image(&depth, Region::whole(&depth), &self.depth);
        });
        [colour, depth]
    }

    /// For each pixel, the nearest point of `triangles` and the normal on its visible side.
    pub fn surfaces(&self, triangles: &[Triangle]) -> Vec<Option<(DVec3, Vec3)>> {
        let world_from_clip = self.clip_from_world().inverse();
        let surface = |pixel| {
            let [near, far] =
                [1.0, 1e-4].map(|depth| world_from_clip.project_point3(clip_position(pixel).extend(depth)));
            let (along, [a, b, c]) = oracle::first_hit(triangles, near, far)?;
            let normal = (b - a).cross(c - a).normalize();
            Some((near.lerp(far, along), (normal * normal.dot(near - far).signum()).as_vec3()))
        };
        Picture::pixels().map(surface).collect()
    }

    /// Fills the depth buffer by casting a ray through each pixel.
    pub fn occluded_by(mut self, triangles: &[Triangle]) -> Self {
        let clip_from_world = self.clip_from_world();
        let depth = |(point, _)| clip_from_world.project_point3(point).z as f32;
        self.depth = self.surfaces(triangles).into_iter().map(|surface| surface.map_or(0.0, depth)).collect();
        self
    }

    fn clip_from_world(&self) -> DMat4 {
        self.camera.clip_from_view.as_dmat4() * self.camera.view_from_world
    }

    /// Runs the wetting pass on layers that lie at `corner` of their images. `adjust` is given a copy of the normals too.
    pub fn wet(
        &self,
        rig: &mut Rig,
        dry: &Layers,
        corner: UVec2,
        adjust: impl for<'a> FnOnce(&mut GBuffer<'a>, &'a Image),
    ) -> Layers {
        let (size, region) = (UVec2::from(SIZE), Region::new(corner.extend(0).into(), [SIZE[0], SIZE[1], 1]));
        let image =
            |format| Image::new(&rig.device, ImageDesc::flat("test/gbuffer", format, (corner + size).into())).unwrap();
        let (depth, [facets, images @ ..]) =
            (image(vk::Format::R32_SFLOAT), [vk::Format::R32G32B32A32_SFLOAT; 5].map(image));
        let mut readback = Readback::new("test/gbuffer");
        let wetted = rig.runner.draw(|commands| {
            commands.write_image(&depth, region, &self.depth);
            for (image, texels) in images.iter().zip(dry).chain([(&facets, &dry[1])]) {
                commands.write_image(image, region, texels);
            }
            let mut gbuffer = GBuffer::new(&depth, &images[0], &images[1], &images[2], self.camera);
            gbuffer.water = Some(&images[3]);
            gbuffer.viewport = (corner != UVec2::ZERO).then_some(Viewport { corner, size });
            adjust(&mut gbuffer, &facets);
            let wetted = rig.world.wet_gbuffer(commands, rig.view, &gbuffer);
            images.iter().for_each(|image| readback.request_image(commands, image, region, ()));
            wetted
        });
        assert_eq!(wetted.unwrap(), rig.world.settings().wet.enabled);
        rig.runner.finish().unwrap();
        let mut layers = Vec::new();
        readback.receive(|(), texels: &[Vec4]| layers.push(texels.to_vec()));
        assert!(layers.iter().flatten().all(|texel| texel.is_finite()));
        layers.try_into().unwrap()
    }

    /// Each pixel's soak, film, puddle and exposure, if it shows level brick.
    pub fn wetness(&self, rig: &mut Rig) -> Vec<Vec4> {
        let brick = [Vec4::splat(0.9), Vec4::Y, Vec4::splat(0.9), Vec4::ZERO].map(|texel| vec![texel; PIXELS]);
        let [.., water] = self.wet(rig, &brick, UVec2::ZERO, |_, _| {});
        water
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
        let pending = self.submit(rig, extras, adjust);
        rig.runner.finish().unwrap();
        pending.read()
    }

    /// Submits the drawing, and does not wait for it.
    pub fn submit<T>(
        &self,
        rig: &mut Rig,
        extras: &T,
        adjust: impl for<'a> FnOnce(&mut Target<'a>, &'a T),
    ) -> PendingPicture {
        let [colour, depth] = self.upload(rig);
        let mut readback = Readback::<[f16; 4]>::new("test/picture");
        let drawn = rig.runner.draw(|commands| {
            let mut target = Target::new(&colour, &depth, self.camera, self.lighting);
            target.lights = &self.lights;
            if let Some(Pane([depth, layer])) = &self.glass {
                target.glass.insert(Glass::new(depth)).layer = Some(layer);
            }
            adjust(&mut target, extras);
            rig.world.draw(commands, rig.view, &target)?;
            readback.request_image(commands, &colour, Region::whole(&colour), ());
            pluvia::Result::Ok(())
        });
        drawn.unwrap();
        PendingPicture(readback)
    }
}

pub fn colour_and_depth(device: &Device, size: [u32; 2]) -> pluvia::Result<[Image; 2]> {
    let image = |name, format| Image::new(device, ImageDesc::flat(name, format, size));
    Ok([image("test/colour", vk::Format::R16G16B16A16_SFLOAT)?, image("test/depth", vk::Format::R32_SFLOAT)?])
}

/// The x and y of a pixel's centre, in normalised device coordinates.
pub fn clip_position(pixel: [u32; 2]) -> DVec2 {
    (UVec2::from(pixel).as_dvec2() + 0.5) / UVec2::from(SIZE).as_dvec2() * 2.0 - 1.0
}

/// A host's glass: its depth, and its premultiplied colour.
#[derive(Clone)]
pub struct Pane(pub [Image; 2]);

impl Pane {
    pub fn new(rig: &mut Rig, at: impl Fn([u32; 2]) -> (f32, [f32; 4])) -> Self {
        let (depths, colours): (Vec<_>, Vec<_>) = Picture::pixels().map(at).unzip();
        let colours: Vec<_> = colours.into_iter().map(|colour| colour.map(f16::from_f32)).collect();
        let [layer, depth] = colour_and_depth(&rig.device, SIZE).unwrap();
        rig.submit(|commands| {
            commands.write_image(&depth, Region::whole(&depth), &depths);
            commands.write_image(&layer, Region::whole(&layer), &colours);
        });
        Self([depth, layer])
    }
}

pub struct PendingPicture(Readback<[f16; 4]>);

impl PendingPicture {
    /// The runner must have finished.
    pub fn read(mut self) -> Picture {
        let pixels: Vec<_> =
            self.0.take().unwrap().into_iter().map(|pixel| Vec4::from(pixel.map(f32::from)).truncate()).collect();
        assert!(pixels.iter().all(|pixel| pixel.is_finite()));
        Picture(pixels)
    }
}

/// Linear colours, in rows from the top.
#[derive(Clone, PartialEq)]
pub struct Picture(pub Vec<Vec3>);

impl Picture {
    pub fn pixels() -> impl Iterator<Item = [u32; 2]> {
        (0..SIZE[0] * SIZE[1]).map(|index| [index % SIZE[0], index / SIZE[0]])
    }

    pub fn at(&self, [x, y]: [u32; 2]) -> Vec3 {
        self.0[(y * SIZE[0] + x) as usize]
    }

    pub fn centre(&self) -> Vec3 {
        self.at(SIZE.map(|side| side / 2))
    }

    /// The mean of all channels.
    pub fn brightness(&self) -> f64 {
        self.0.iter().map(|pixel| f64::from(pixel.element_sum())).sum::<f64>() / (3 * self.0.len()) as f64
    }

    /// The centroid of the brightness, in pixels from the top left.
    pub fn centroid(&self) -> Vec2 {
        let weighted = |pixel| UVec2::from(pixel).as_dvec2().extend(1.0) * f64::from(self.at(pixel).element_sum());
        let sum: DVec3 = Self::pixels().map(weighted).sum();
        (sum.truncate() / sum.z).as_vec2()
    }

    /// The mean difference from another picture, as a share of this one's brightness.
    pub fn difference(&self, other: &Self) -> f64 {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| (a - b).abs()).collect()).brightness() / self.brightness()
    }
}
