//! Shadow maps: cascades for the sun, a cube for each lamp, and one map for each of sixteen parts of the sky.
//!
//! Only a few are redrawn in a frame. Each keeps the world-space view that it was drawn with, so an old one is still
//! correct for all that has not moved.

mod cubes;
mod orthographic;

use glam::{DMat4, Mat4, UVec2, Vec4, uvec2};
use pluvia::ShadowView;
use pluvia_gpu::{Commands, Device, Image, ImageDesc, RenderTarget, Result, Sampling, Uniform};
use pluvia_shaders::demo::shadow_maps::{self, Resources, Tiles};
use pluvia_shaders::demo::{cutout_shadow_frag, cutout_vert, solid_vert};

pub use self::cubes::ShadowedLamp;
use self::cubes::{Cubes, FACES};
use self::orthographic::{Orthographic, sky_direction};
use super::gpu_scene::Viewer;
use super::quality::Budget;
use super::{FrameInputs, GpuScene};
use crate::camera::CameraPose;

const CASCADES: usize = shadow_maps::CASCADES as usize;
const SKY_DIRECTIONS: usize = shadow_maps::SKY_DIRECTIONS as usize;
/// Metres from the middle of each cascade to its sides, in a level of human scale.
const CASCADE_REACH: [f32; CASCADES] = [8.0, 24.0, 72.0, 216.0];
/// The same for each map of the sky.
pub const SKY_REACH: f32 = 44.0;

pub struct ShadowMaps {
    /// The sun's cascades in a row, and under them the lamps' cubes. Pluvia takes all shadows in one image.
    lights: Image,
    sky_atlas: Image,
    sun: [Orthographic; CASCADES],
    sky: [Orthographic; SKY_DIRECTIONS],
    cubes: Cubes,
}

/// A square of texels in an atlas.
#[derive(Clone, Copy)]
struct Square {
    corner: UVec2,
    side: u32,
}

impl ShadowMaps {
    /// Maps with room for some lamps.
    pub fn new(device: &Device, budget: &Budget, lamps: usize) -> Result<Self> {
        let tile = |index: usize, columns: u32, side: u32| {
            Orthographic::new(Square { corner: uvec2(index as u32 % columns, index as u32 / columns) * side, side })
        };
        let (sun_side, sky_side, sky_columns) =
            (budget.sun_tile_side, budget.sky_tile_side, SKY_DIRECTIONS.isqrt() as u32);
        let (cubes, size) = Cubes::new(lamps, budget.lamp_texels, uvec2(CASCADES as u32, 1) * sun_side);
        let atlas = |name, size| Image::new(device, ImageDesc::depth(name, size).sampling(Sampling::Shadow));
        Ok(Self {
            lights: atlas("demo/shadows/lights", size.into())?,
            sky_atlas: atlas("demo/shadows/sky", [sky_columns * sky_side; 2])?,
            sun: std::array::from_fn(|index| tile(index, CASCADES as u32, sun_side)),
            sky: std::array::from_fn(|index| tile(index, sky_columns, sky_side)),
            cubes,
        })
    }

    /// Has the lamps' maps drawn afresh, after a change to the scene that is not a movement.
    pub fn forget_lamps(&mut self) {
        self.cubes.forget();
    }

    /// Redraws the maps whose turn it is, or all that need it after a cut.
    pub fn update(
        &mut self,
        commands: &mut Commands<'_>,
        (gpu_scene, inputs): (&GpuScene, &FrameInputs<'_>),
        budget: &Budget,
        frame: u32,
    ) -> Result<()> {
        let lamps = inputs.lamps.len().min(budget.lamps);
        let must_grow = lamps > self.cubes.capacity();
        if must_grow {
            *self = Self::new(commands.device(), budget, lamps.next_multiple_of(4))?;
        }
        let (eye, is_fresh) = (inputs.eye, frame == 0 || must_grow);
        let mut draw = |name, atlas: &Image, square, clip_from_eye, viewer| {
            draw(commands, gpu_scene, (name, atlas, square), clip_from_eye, viewer);
        };
        // Each cascade is drawn half as often as the one before, and no two in the same frame.
        let cascade_due = (frame.trailing_zeros() as usize).min(CASCADES - 1);
        for (index, map) in self.sun.iter_mut().enumerate().filter(|(index, _)| is_fresh || *index == cascade_due) {
            map.aim(eye, inputs.lighting.sun_direction, inputs.scale * CASCADE_REACH[index]);
            draw("demo/shadows/sun", &self.lights, map.square, map.clip_from_eye(eye), Viewer::Light);
        }
        let sky_due = frame as usize % SKY_DIRECTIONS;
        for (index, map) in self.sky.iter_mut().enumerate().filter(|(index, _)| is_fresh || *index == sky_due) {
            map.aim(eye, sky_direction(index, SKY_DIRECTIONS), inputs.scale * SKY_REACH);
            draw("demo/shadows/sky", &self.sky_atlas, map.square, map.clip_from_eye(eye), Viewer::Light);
        }
        self.cubes.assign(inputs.lamps, lamps, eye.position, &gpu_scene.moved);
        for face in self.cubes.take_due(if is_fresh { usize::MAX } else { budget.lamp_faces }, eye.position) {
            draw("demo/shadows/lamps", &self.lights, face.square, face.clip_from_eye, Viewer::Lamp(face.lamp));
        }
        Ok(())
    }

    /// The lamps that shine in this frame, the brightest first. A lamp does not shine until it has a shadow map.
    pub fn lamps(&self) -> impl Iterator<Item = ShadowedLamp> {
        self.cubes.shining()
    }

    /// Where the first face of a lamp's cube is in the atlas.
    pub fn area_of(&self, lamp: &ShadowedLamp) -> Vec4 {
        lamp.square(0).area_in(&self.lights)
    }

    pub fn tiles(&self, eye: CameraPose) -> Tiles {
        Tiles {
            sun: self.sun.map(|map| map.tile(eye, &self.lights)),
            sky: self.sky.map(|map| map.tile(eye, &self.sky_atlas)),
        }
    }

    /// The atlas, and the views of the sun's cascades, for the weather.
    pub fn of_sun(&self, eye: CameraPose) -> Result<(Image, Vec<ShadowView>)> {
        let view = |map: &Orthographic| {
            self.view(map.square, map.clip_from_eye(eye).as_dmat4() * DMat4::from_translation(-eye.position))
        };
        Ok((self.lights.sampled(Sampling::Nearest)?, self.sun.iter().map(view).collect()))
    }

    /// The views of a lamp's cube, in the same atlas.
    pub fn of_lamp(&self, lamp: &ShadowedLamp) -> [ShadowView; FACES] {
        std::array::from_fn(|face| self.view(lamp.square(face), lamp.clip_from(face, glam::DVec3::ZERO)))
    }

    pub fn resources<'a>(&'a self, tiles: &'a Uniform<'a, Tiles>) -> Resources<'a> {
        Resources { tiles, light_atlas: &self.lights, sky_atlas: &self.sky_atlas }
    }

    fn view(&self, square: Square, clip_from_world: DMat4) -> ShadowView {
        let mut view = ShadowView::new(clip_from_world, true);
        view.area = square.area_in(&self.lights).into();
        view
    }
}

impl Square {
    /// Its corner and its size, as shares of an atlas.
    fn area_in(self, atlas: &Image) -> Vec4 {
        let size = glam::UVec3::from(atlas.size()).truncate().as_vec2();
        Vec4::from((self.corner.as_vec2() / size, self.side as f32 / size))
    }
}

fn draw(
    commands: &mut Commands<'_>,
    gpu_scene: &GpuScene,
    (name, depth, square): (&'static str, &Image, Square),
    clip_from_eye: Mat4,
    viewer: Viewer,
) {
    let target = RenderTarget { depth, ids: None, offset: square.corner.into(), size: [square.side; 2] };
    let (draws, geometry, materials) =
        (gpu_scene.cull(clip_from_eye, viewer), gpu_scene.geometry(), gpu_scene.materials());
    let cutout = (cutout_vert::Bindings { geometry, materials }, cutout_shadow_frag::Bindings { geometry, materials });
    commands
        .raster(name, target, &gpu_scene.corners)
        .depth_only(solid_vert::Bindings { geometry }, solid_vert::Constants { clip_from_eye }, &draws.solid)
        .shaded(cutout, cutout_vert::Constants { clip_from_eye }, &draws.cutout)
        .finish();
}
