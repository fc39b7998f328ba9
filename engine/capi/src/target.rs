//! The host's picture, which the weather is drawn over.

use pluvia::{Eye, Glass, HostWater, Output, Pane, Part, Shadows, Target, WaterHeights};
use pluvia_gpu::Commands;

use crate::boundary::{Result, invalid};
use crate::camera::{PluviaCamera, camera, viewport};
use crate::image::{PluviaImage, borrow, borrow_optional};
use crate::light::{PluviaLighting, lighting, local_light, shadow_view, span};
use crate::pointers::{extensible, read, read_list};
use crate::vulkan::VkRect2D;

/// The host's waves, as a height map that displaces every water source upwards from its triangles.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWaterHeights {
    pub struct_size: u32,
    /// Whether the map tiles. Otherwise it is clamped to its edge.
    pub repeats: bool,
    /// The displacement is in its first channel.
    pub image: *const PluviaImage,
    /// The world position of the outer corner of the first texel.
    pub corner: [f64; 3],
    /// The vectors from that corner to the end of the first row, and to the end of the first column.
    pub sides: [[f64; 3]; 2],
}

/// Which part of the weather to draw. A host that draws it in parts runs its own water, transparent surfaces and temporal
/// anti-aliasing between them, and gives every part the same camera, lights and glass. Their order is BEYOND_WATER, MEDIA,
/// BEHIND_GLASS, BETWEEN_PANES, IN_FRONT. After an upscaler, the last three may have a larger `colour`.
pub type PluviaPart = u32;
/// The whole of the weather.
pub const PLUVIA_PART_ALL: PluviaPart = 0;
/// MEDIA and BEHIND_GLASS at once; and BETWEEN_PANES too, if the glass comes as layers.
pub const PLUVIA_PART_BEHIND: PluviaPart = 1;
/// The particles in front of the glass.
pub const PLUVIA_PART_IN_FRONT: PluviaPart = 2;
/// The smoke and fire beyond `water_depth`, for the host's water to refract. If it is left out, MEDIA draws them.
pub const PLUVIA_PART_BEYOND_WATER: PluviaPart = 3;
/// Sky, clouds, fog, smoke and water.
pub const PLUVIA_PART_MEDIA: PluviaPart = 4;
/// The particles behind all of the glass.
pub const PLUVIA_PART_BEHIND_GLASS: PluviaPart = 5;
/// The particles between `glass_depth` and `second_glass_depth`.
pub const PLUVIA_PART_BETWEEN_PANES: PluviaPart = 6;

/// The host's picture that a view is drawn over, with its camera and lighting.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaTarget {
    pub struct_size: u32,
    /// If true, `colour` is overwritten with the weather alone, for the host to composite as `rgb + (1 - a) * picture`.
    pub layer: bool,
    /// Linear colour, in a STORAGE image of any float or normalised format. Without `layer`, it is SAMPLED too;
    /// or it may be sRGB or lack STORAGE usage, if it has TRANSFER_DST, and SAMPLED or TRANSFER_SRC.
    pub colour: *const PluviaImage,
    /// The depth buffer. It must be SAMPLED, and may be multisampled. It may be smaller than an upscaled `colour`; the
    /// camera's jitter is then in its pixels, and `colour` has none.
    pub depth: *const PluviaImage,
    pub camera: *const PluviaCamera,
    pub lighting: *const PluviaLighting,
    /// Optional. A STORAGE image that receives each pixel's coverage by particles: a reactive mask for TAA.
    pub reactive: *const PluviaImage,
    /// Optional. Drops collide with these waves from two steps later.
    pub water_heights: *const PluviaWaterHeights,
    /// The part of the images that the camera fills. Zeros mean the whole image.
    pub viewport: VkRect2D,
    /// Optional. The depth of the nearest transparent surface in each pixel, in the same convention as `depth`. A value
    /// of zero or one means that there is none.
    pub glass_depth: *const PluviaImage,
    /// Optional. The premultiplied colour of the transparent surfaces, without fog. Pluvia composites it at
    /// `glass_depth`, and refracts it through water. Without it, the host draws them itself after `PLUVIA_PART_BEHIND`.
    pub glass_layer: *const PluviaImage,
    pub part: PluviaPart,
    pub _padding: u32,
    /// The part of the depth images that the camera fills, if they are smaller than `colour`. Zeros mean `viewport`.
    pub depth_viewport: VkRect2D,
    /// In stereo, true for the second picture of the view's step. Each eye keeps its own history.
    pub right_eye: bool,
    /// Optional. The next transparent surface behind the nearest, so that rain and smoke sort between the two. It has a
    /// layer if the nearest has.
    pub second_glass_depth: *const PluviaImage,
    pub second_glass_layer: *const PluviaImage,
    /// Optional. The depth of water that the host draws itself, at which smoke and fire are split. Until
    /// `PLUVIA_PART_BEYOND_WATER` is drawn, `depth` must not include it.
    pub water_depth: *const PluviaImage,
    /// Whether the camera is under that water.
    pub submerged: bool,
}

extensible!(PluviaWaterHeights, PluviaTarget);

/// Borrows a target's images, and lets `passes` use it.
pub unsafe fn with<R>(
    commands: &mut Commands<'_>,
    given: &PluviaTarget,
    passes: impl FnOnce(&mut Commands<'_>, &Target<'_>) -> Result<R>,
) -> Result<R> {
    let light = read(given.lighting)?;
    let waves = (!given.water_heights.is_null()).then(|| read(given.water_heights)).transpose()?;
    let lights: Vec<_> = read_list(light.lights, light.light_count as usize)?.iter().map(local_light).collect();
    let views: Vec<_> =
        read_list(light.shadow_views, light.shadow_view_count as usize)?.iter().map(shadow_view).collect();

    let (colour, depth) = (borrow(commands, given.colour, "colour")?, borrow(commands, given.depth, "depth")?);
    let reactive = borrow_optional(commands, given.reactive, "reactive")?;
    let shadow_map = borrow_optional(commands, light.shadow_map, "shadow_map")?;
    let wave_map = waves.map(|waves| borrow(commands, waves.image, "water_heights")).transpose()?;
    let glass_depth = borrow_optional(commands, given.glass_depth, "glass_depth")?;
    let glass_layer = borrow_optional(commands, given.glass_layer, "glass_layer")?;

    let second_depth = borrow_optional(commands, given.second_glass_depth, "second_glass_depth")?;
    let second_layer = borrow_optional(commands, given.second_glass_layer, "second_glass_layer")?;
    let water_depth = borrow_optional(commands, given.water_depth, "water_depth")?;
    let mut target = Target::new(&colour, &depth, camera(&read(given.camera)?), lighting(&light));
    (target.lights, target.reactive, target.viewport) = (&lights, reactive.as_ref(), viewport(given.viewport));
    target.depth_viewport = viewport(given.depth_viewport);
    target.eye = if given.right_eye { Eye::Right } else { Eye::Left };
    target.output = if given.layer { Output::Layer } else { Output::Blend };
    target.shadows =
        shadow_map.as_ref().map(|map| Shadows::new(map, &views, span(light.first_sun_view, light.sun_view_count)));
    target.water_heights = waves.zip(wave_map.as_ref()).map(|(waves, image)| {
        let mut heights = WaterHeights::new(image, waves.corner.into(), waves.sides.map(Into::into));
        heights.repeats = waves.repeats;
        heights
    });
    target.water = water_depth.as_ref().map(HostWater::new);
    target.water.iter_mut().for_each(|water| water.is_submerged = given.submerged);
    let mut second = second_depth.as_ref().map(Pane::new);
    match &mut second {
        Some(pane) => pane.layer = second_layer.as_ref(),
        None if second_layer.is_some() => {
            return Err(invalid("PluviaTarget.second_glass_layer needs second_glass_depth"));
        }
        None => {}
    }
    target.glass = glass_depth.as_ref().map(Glass::new);
    match &mut target.glass {
        Some(glass) => (glass.layer, glass.second) = (glass_layer.as_ref(), second),
        None if glass_layer.is_some() => return Err(invalid("PluviaTarget.glass_layer needs glass_depth")),
        None if second.is_some() => return Err(invalid("PluviaTarget.second_glass_depth needs glass_depth")),
        None => {}
    }
    target.part = match given.part {
        PLUVIA_PART_ALL => Part::All,
        PLUVIA_PART_BEHIND => Part::Behind,
        PLUVIA_PART_IN_FRONT => Part::InFront,
        PLUVIA_PART_BEYOND_WATER => Part::BeyondWater,
        PLUVIA_PART_MEDIA => Part::Media,
        PLUVIA_PART_BEHIND_GLASS => Part::BehindGlass,
        PLUVIA_PART_BETWEEN_PANES => Part::BetweenPanes,
        other => return Err(invalid(format!("PluviaTarget.part is {other}, which is no PLUVIA_PART"))),
    };
    passes(commands, &target)
}
