//! A picture's lights on the GPU, binned along each axis so that a shader quickly finds those that reach a point.

use std::ops::Range;

use glam::{DMat4, DVec3, UVec2, Vec3, Vec4, uvec2};
use pluvia_gpu::{Buffer, Commands, Device, Image, ImageDesc, vk};
use pluvia_shaders::render::lighting::daylight::Daylight;
use pluvia_shaders::render::lighting::lights::{self, LAMP_BIN_SCALE, LAMP_BINS, LocalLight, ShadowTile};

use super::{Light, ShadowView, Shadows};
use crate::frame::{DrawContext, Result, Space};
use crate::render::DrawInputs;

/// Nearer to a lamp than this many metres, its light grows no stronger.
const SMALLEST_RADIUS: f32 = 0.05;
/// The brightest lamp is at most this many units of the particles' fixed-point sums, which leaves headroom for drops
/// that pass close to it.
const BRIGHTEST_LAMP: f32 = 32.0;

/// The buffers that hold the lights. Only the main queue uses them.
pub struct LightTable {
    daylight: Buffer<Daylight>,
    local_lights: Buffer<LocalLight>,
    lamp_bins: Buffer<u32>,
    shadow_tiles: Buffer<ShadowTile>,
    /// Bound in place of the maps that the host does not have.
    blank_atlas: Image,
    blank_layers: Image,
    /// Scratch, like the two below: kept only to reuse its allocation.
    lamps: Vec<LocalLight>,
    bins: Vec<u32>,
    tiles: Vec<ShadowTile>,
}

impl LightTable {
    pub fn new(device: &Device) -> Result<Self> {
        let (format, (lamps, bins, tiles)) = (vk::Format::R32_SFLOAT, Default::default());
        Ok(Self {
            daylight: Buffer::new(device, "light/daylight", 1)?,
            local_lights: Buffer::new(device, "light/lamps", 0)?,
            lamp_bins: Buffer::new(device, "light/lamp bins", 0)?,
            shadow_tiles: Buffer::new(device, "light/shadow views", 0)?,
            blank_atlas: Image::new(device, ImageDesc::flat("light/no shadows", format, [1; 2]))?,
            blank_layers: Image::new(device, ImageDesc::layers("light/no shadows", format, [1; 3]))?,
            lamps,
            bins,
            tiles,
        })
    }

    /// Uploads a picture's lights, in scene space.
    pub fn upload(&mut self, commands: &mut Commands<'_>, inputs: &DrawInputs<'_>) -> Result<()> {
        let &DrawContext { space, origin, camera, exposure, .. } = inputs.context;
        let (lighting, lights, shadows) =
            (&inputs.target.lighting, inputs.target.lights, inputs.target.shadows.as_ref());
        let eye = (camera.position() - origin).as_vec3();
        self.lamps.clear();
        let shining = lights.iter().filter(|light| light.range > 0.0 && light.intensity != Vec3::ZERO);
        self.lamps.extend(shining.map(|light| local_light(light, space, origin, exposure)));
        bin(&self.lamps, eye, &mut self.bins);
        let host_from_scene = DMat4::from(space.host_from_world()) * DMat4::from_translation(origin);
        self.tiles.clear();
        self.tiles.extend(shadows.iter().flat_map(|shadows| shadows.views).map(|view| tile(view, &host_from_scene)));

        self.lamps.iter_mut().for_each(|lamp| lamp.first_faces = first_faces(lamp, &self.tiles));

        let [sun, sky, ground] = [lighting.sun, lighting.sky, lighting.ground].map(|amount| amount * exposure);
        // The root of the sum of squares lies between the brightest lamp and the sum of all, since some may overlap.
        let brightest_lamp = self.lamps.iter().map(|lamp| lamp.intensity.max_element()).fold(0.0, f32::hypot);
        let lamp_unit = (brightest_lamp / BRIGHTEST_LAMP).max(1e-12);
        let daylight = Daylight {
            sun_direction: space.direction_in(lighting.sun_direction).normalize_or(Vec3::Y),
            unit: (sky + ground + 0.1 * sun).max_element().max(lamp_unit),
            lamp_unit,
            sun,
            exposure,
            sky,
            lamp_count: self.lamps.len() as u32,
            ground,
            shadows_layered: shadows.is_some_and(|shadows| is_layered(shadows.map)).into(),
            eye,
            sun_shadows: shadows.map_or(UVec2::ZERO, |shadows| ends(&shadows.sun)),
            ..Daylight::default()
        };

        commands.write(&self.daylight, 0, &[daylight]);
        commands.mirror(&mut self.local_lights, &self.lamps, 0)?;
        commands.mirror(&mut self.lamp_bins, &self.bins, 0)?;
        Ok(commands.mirror(&mut self.shadow_tiles, &self.tiles, 0)?)
    }

    pub fn resources<'a>(&'a self, shadows: Option<&Shadows<'a>>) -> lights::Resources<'a> {
        let map = shadows.map(|shadows| shadows.map);
        lights::Resources {
            daylight: &self.daylight,
            local_lights: &self.local_lights,
            lamp_bins: &self.lamp_bins,
            shadow_tiles: &self.shadow_tiles,
            shadow_atlas: map.filter(|map| !is_layered(map)).unwrap_or(&self.blank_atlas),
            shadow_layers: map.filter(|map| is_layered(map)).unwrap_or(&self.blank_layers),
        }
    }
}

fn is_layered(map: &Image) -> bool {
    map.desc().view != vk::ImageViewType::TYPE_2D
}

fn ends(views: &Range<u32>) -> UVec2 {
    uvec2(views.start, views.end)
}

fn local_light(light: &Light, space: &Space, origin: DVec3, exposure: f32) -> LocalLight {
    let [inner, outer] = light.cone.map(|angle| angle.min(std::f32::consts::PI).cos());
    let axis = space.direction_in(light.direction).try_normalize();
    LocalLight {
        position: (space.point_in(light.position) - origin).as_vec3(),
        range: space.length_in(light.range).min(1e9),
        intensity: light.intensity * exposure,
        radius: space.length_in(light.radius).max(SMALLEST_RADIUS),
        cone: axis.map_or(Vec4::W, |axis| axis.extend(-outer) / (inner - outer).max(1e-3)),
        shadows: ends(&light.shadows),
        spares_volumes: light.spares_volumes.into(),
        ..LocalLight::default()
    }
}

fn tile(view: &ShadowView, host_from_scene: &DMat4) -> ShadowTile {
    ShadowTile {
        clip_from_scene: (view.clip_from_world * *host_from_scene).as_mat4(),
        area: view.area.into(),
        layer: view.layer as f32,
        towards_light: if view.reversed { 1.0 } else { -1.0 },
        bias: view.bias,
        ..ShadowTile::default()
    }
}

/// If a lamp has a cube map, the face that lies along each axis. That saves the shader a search.
fn first_faces(lamp: &LocalLight, tiles: &[ShadowTile]) -> u32 {
    let Some(faces) = tiles.get(lamp.shadows.x as usize..lamp.shadows.y as usize).filter(|faces| faces.len() == 6)
    else {
        return 0;
    };
    let first = |direction: Vec3| {
        let clips = faces.iter().map(|face| face.clip_from_scene * (lamp.position + direction).extend(1.0));
        clips.zip(0..).find(|(clip, _)| clip.x.abs().max(clip.y.abs()) < clip.w).map_or(0, |(_, face)| face)
    };
    (0..)
        .zip(Vec3::AXES.into_iter().chain(Vec3::AXES.map(|axis| -axis)))
        .map(|(slot, axis)| first(axis) << (4 * slot))
        .sum()
}

/// The bin of an offset from the eye. It must match `lamps_near` in the shader.
fn bin_of(offset: f32) -> usize {
    (((offset / (offset.abs() + LAMP_BIN_SCALE) + 1.0) * 0.5 * LAMP_BINS as f32) as usize).min(LAMP_BINS as usize - 1)
}

fn bin(lamps: &[LocalLight], eye: Vec3, bins: &mut Vec<u32>) {
    let words = lamps.len().div_ceil(32);
    bins.clear();
    bins.resize(3 * LAMP_BINS as usize * words, 0);
    for (index, lamp) in lamps.iter().enumerate() {
        for (axis, offset) in (lamp.position - eye).to_array().into_iter().enumerate() {
            for bin in bin_of(offset - lamp.range)..=bin_of(offset + lamp.range) {
                bins[(axis * LAMP_BINS as usize + bin) * words + index / 32] |= 1 << (index % 32);
            }
        }
    }
}
