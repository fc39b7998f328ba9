//! The host's images, camera and light.

use pluvia::glam::{DMat4, Mat4, UVec2};
use pluvia::gpu::{Commands, HostImage, Image, ImageState, vk};
use pluvia::{Camera, Glass, Light, Lighting, Output, Part, ShadowView, Shadows, Target, Viewport, WaterHeights};

use crate::boundary::{Failure, Result, invalid};
use crate::pointers::{read, read_list, read_optional, sized};
use crate::vulkan::*;

/// An image's layout, with the stages and accesses that use it there. No stages means any use.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaImageState {
    pub layout: VkImageLayout,
    pub stages: VkPipelineStageFlags2,
    pub access: VkAccessFlags2,
}

/// The first level of a host's 2D image. Pluvia reads it if it is SAMPLED, and writes it if it is STORAGE. It keeps no
/// view of it beyond the call's commands.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaImage {
    pub struct_size: u32,
    pub format: VkFormat,
    pub image: VkImage,
    pub width: u32,
    pub height: u32,
    /// The uses that it was made for.
    pub usage: VkImageUsageFlags,
    /// Samples per pixel. Zero means one.
    pub samples: u32,
    pub first_layer: u32,
    /// Zero means one. Only a shadow map may have more.
    pub layers: u32,
    /// How the host's earlier commands leave it.
    pub before: PluviaImageState,
    /// How the host's later commands expect it. With no layout, it is left as it came.
    pub after: PluviaImageState,
}

/// The camera of a picture. Depth may be standard, reversed or infinite.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaCamera {
    pub struct_size: u32,
    /// Whether the viewport has a negative height.
    pub flipped_viewport: bool,
    /// A rotation and a translation.
    pub view_from_world: [f64; 16],
    /// The projection, with no jitter. An orthographic one looks along -Z.
    pub clip_from_view: [f32; 16],
    /// How many pixels right and down the depth buffer's content is shifted.
    pub jitter: [f32; 2],
}

/// A point or spot light. It falls off as glTF's punctual lights do.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaLight {
    pub struct_size: u32,
    /// The distance at which it has faded out. Zero means never, which is slower.
    pub range: f32,
    pub position: [f64; 3],
    /// The irradiance one metre from it, whatever the host's unit of length.
    pub intensity: [f32; 3],
    /// Its size. The light grows no stronger inside this.
    pub radius: f32,
    /// The axis of its cone. Zero for a point light.
    pub direction: [f32; 3],
    /// The angles from that axis, in radians, at which it starts to fade and has faded out.
    pub cone: [f32; 2],
    /// Its views among `shadow_views`: none, one for a cone, or six for a cube.
    pub first_shadow_view: u32,
    pub shadow_view_count: u32,
    /// Smoke is not lit by it, as it is not by a flame light.
    pub spares_volumes: bool,
}

/// One view from a light. The first of a light's views to hold a point decides whether that is lit.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaShadowView {
    pub struct_size: u32,
    /// Its layer of the shadow map.
    pub layer: u32,
    /// The matrix that it was drawn with.
    pub clip_from_world: [f64; 16],
    /// Its viewport as x, y, width and height, in shares of the map. A negative height flips it. Zeros mean all.
    pub area: [f32; 4],
    /// How much depth a point may lie behind the map and still be lit.
    pub bias: f32,
    /// Whether depth is one at the light, rather than zero.
    pub reversed: bool,
}

/// The host's light. Times `exposure`, it is in the units of the picture's pixels.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaLighting {
    pub struct_size: u32,
    /// The host's pre-exposure. Zero means one.
    pub exposure: f32,
    /// Towards the sun.
    pub sun_direction: [f32; 3],
    /// The irradiance on a surface that faces the sun: above the air and the clouds, if Pluvia draws them.
    pub sun: [f32; 3],
    /// The mean radiance of the sky. With `sky.enabled` it is not used, and nor is `ground`.
    pub sky: [f32; 3],
    /// The mean radiance from below.
    pub ground: [f32; 3],
    pub lights: *const PluviaLight,
    /// At most 1,024.
    pub light_count: u32,
    pub shadow_view_count: u32,
    pub shadow_views: *const PluviaShadowView,
    /// Depth, as an atlas or as layers. Optional.
    pub shadow_map: *const PluviaImage,
    /// The sun's views among `shadow_views`, the finest cascade first.
    pub first_sun_view: u32,
    pub sun_view_count: u32,
}

/// The host's waves, as a map of how far they raise every water source from where its triangles lie.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWaterHeights {
    pub struct_size: u32,
    /// Whether it tiles. Otherwise its edge texels go on for ever.
    pub repeats: bool,
    /// With the rise in its first channel.
    pub image: *const PluviaImage,
    /// Where the outer corner of its first texel is.
    pub corner: [f64; 3],
    /// The ways from there along its first row and its first column, to their ends.
    pub sides: [[f64; 3]; 2],
}

/// Which part of the weather to draw. A host that draws it in two does its own transparent surfaces and its temporal
/// anti-aliasing between them, and gives both the same camera, lights and glass.
pub type PluviaPart = u32;
/// Both of the others.
pub const PLUVIA_PART_ALL: PluviaPart = 0;
/// Sky, clouds, fog and water, and the particles behind the glass.
pub const PLUVIA_PART_BEHIND: PluviaPart = 1;
/// The rest of the particles.
pub const PLUVIA_PART_IN_FRONT: PluviaPart = 2;

/// What a view is drawn over.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaTarget {
    pub struct_size: u32,
    /// Overwrites `colour` with the weather alone, for the host to composite as `rgb + (1 - a) * picture`.
    pub layer: bool,
    /// Linear light, in a STORAGE image of any float or normalised format. To be blended into, it is SAMPLED too.
    pub colour: *const PluviaImage,
    /// SAMPLED, and perhaps multisampled.
    pub depth: *const PluviaImage,
    pub camera: *const PluviaCamera,
    pub lighting: *const PluviaLighting,
    /// Optional. A STORAGE image that gets each pixel's cover by particles, for temporal anti-aliasing.
    pub reactive: *const PluviaImage,
    /// Optional. Drops land on the waves two steps later.
    pub water_heights: *const PluviaWaterHeights,
    /// The part of the images that the camera fills. Zeros mean all.
    pub viewport: VkRect2D,
    /// Optional. The depth of the nearest transparent surface in each pixel, made as `depth` is. Zero and one mean none.
    pub glass_depth: *const PluviaImage,
    /// Optional. Their premultiplied colour, with no fog on it, to be sorted in at that depth and refracted by water.
    /// Without it, the host draws them itself after `PLUVIA_PART_BEHIND`.
    pub glass_layer: *const PluviaImage,
    pub part: PluviaPart,
}

sized!(PluviaImage, PluviaCamera, PluviaLight, PluviaShadowView, PluviaLighting, PluviaWaterHeights, PluviaTarget);

/// Borrows a target's images, and lets `passes` use it.
pub unsafe fn with<R>(
    commands: &mut Commands<'_>,
    given: &PluviaTarget,
    passes: impl FnOnce(&mut Commands<'_>, &Target<'_>) -> Result<R>,
) -> Result<R> {
    let (light, waves) = (read(given.lighting)?, read_optional(given.water_heights)?);
    let mut lighting =
        Lighting::new(light.sun_direction.into(), light.sun.into(), light.sky.into(), light.ground.into());
    lighting.exposure = if light.exposure == 0.0 { 1.0 } else { light.exposure };
    let lights: Vec<_> = read_list(light.lights, light.light_count as usize)?.iter().map(local_light).collect();
    let views: Vec<_> =
        read_list(light.shadow_views, light.shadow_view_count as usize)?.iter().map(shadow_view).collect();

    let (colour, depth) = (borrow(commands, given.colour, "colour")?, borrow(commands, given.depth, "depth")?);
    let (reactive, shadow_map) = (
        borrow_optional(commands, given.reactive, "reactive")?,
        borrow_optional(commands, light.shadow_map, "shadow_map")?,
    );
    let wave_map = waves.map(|waves| borrow(commands, waves.image, "water_heights")).transpose()?;
    let glass_depth = borrow_optional(commands, given.glass_depth, "glass_depth")?;
    let glass_layer = borrow_optional(commands, given.glass_layer, "glass_layer")?;

    let mut target = Target::new(&colour, &depth, camera(&read(given.camera)?), lighting);
    (target.lights, target.reactive, target.viewport) = (&lights, reactive.as_ref(), viewport(given.viewport));
    target.output = if given.layer { Output::Layer } else { Output::Blend };
    target.shadows =
        shadow_map.as_ref().map(|map| Shadows::new(map, &views, span(light.first_sun_view, light.sun_view_count)));
    target.water_heights = waves.zip(wave_map.as_ref()).map(|(waves, image)| {
        let mut heights = WaterHeights::new(image, waves.corner.into(), waves.sides.map(Into::into));
        heights.repeats = waves.repeats;
        heights
    });
    target.glass = glass_depth.as_ref().map(Glass::new);
    match &mut target.glass {
        Some(glass) => glass.layer = glass_layer.as_ref(),
        None if glass_layer.is_some() => return Err(invalid("PluviaTarget.glass_layer needs glass_depth")),
        None => {}
    }
    target.part = match given.part {
        PLUVIA_PART_ALL => Part::All,
        PLUVIA_PART_BEHIND => Part::Behind,
        PLUVIA_PART_IN_FRONT => Part::InFront,
        other => return Err(invalid(format!("PluviaTarget.part is {other}, which is no PLUVIA_PART"))),
    };
    passes(commands, &target)
}

pub unsafe fn borrow(commands: &mut Commands<'_>, image: *const PluviaImage, name: &str) -> Result<Image> {
    let named = |Failure(code, message)| Failure(code, format!("{name}: {message}"));
    let given = read(image).map_err(named)?;
    let state = |PluviaImageState { layout, stages, access }| match stages.is_empty() {
        true => ImageState::any_use(layout),
        false => ImageState { layout, stages, access },
    };
    let mut host =
        HostImage::new(given.image, given.format, [given.width, given.height], given.usage, state(given.before));
    host.samples = vk::SampleCountFlags::from_raw(given.samples.max(1));
    (host.first_layer, host.layers) = (given.first_layer, given.layers.max(1));
    if given.after.layout != VkImageLayout::UNDEFINED {
        host.after = state(given.after);
    }
    commands.borrow(&host).map_err(|error| named(error.into()))
}

pub unsafe fn borrow_optional(
    commands: &mut Commands<'_>,
    image: *const PluviaImage,
    name: &str,
) -> Result<Option<Image>> {
    (!image.is_null()).then(|| borrow(commands, image, name)).transpose()
}

pub fn camera(given: &PluviaCamera) -> Camera {
    let mut camera =
        Camera::new(DMat4::from_cols_array(&given.view_from_world), Mat4::from_cols_array(&given.clip_from_view));
    (camera.jitter, camera.flipped_viewport) = (given.jitter.into(), given.flipped_viewport);
    camera
}

pub fn viewport(area: VkRect2D) -> Option<Viewport> {
    let corner = UVec2::new(area.offset.x as u32, area.offset.y as u32);
    (area != VkRect2D::default())
        .then_some(Viewport { corner, size: UVec2::new(area.extent.width, area.extent.height) })
}

fn span(first: u32, count: u32) -> std::ops::Range<u32> {
    first..first.saturating_add(count)
}

fn local_light(given: &PluviaLight) -> Light {
    let mut light = Light::new(
        given.position.into(),
        given.intensity.into(),
        if given.range == 0.0 { f32::INFINITY } else { given.range },
    );
    (light.radius, light.shadows) = (given.radius, span(given.first_shadow_view, given.shadow_view_count));
    light.spares_volumes = given.spares_volumes;
    light.spot(given.direction.into(), given.cone[0], given.cone[1])
}

fn shadow_view(given: &PluviaShadowView) -> ShadowView {
    let mut view = ShadowView::new(DMat4::from_cols_array(&given.clip_from_world), given.reversed);
    (view.layer, view.bias) = (given.layer, given.bias);
    if given.area != [0.0; 4] {
        view.area = given.area;
    }
    view
}
