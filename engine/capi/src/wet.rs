//! Wet surfaces, in a deferred host's G-buffer or a forward host's shaders.

use pluvia::glam::DMat4;
use pluvia::{GBuffer, NormalEncoding};

use crate::boundary::{PluviaResult, Result, invalid};
use crate::camera::{PluviaCamera, camera, viewport};
use crate::image::{PluviaImage, borrow, borrow_optional};
use crate::level::Level;
use crate::pointers::{Sized, read, sized, write};
use crate::vulkan::{VkBuffer, VkCommandBuffer, VkImageView, VkRect2D, VkSampler};
use crate::world::{PluviaView, PluviaWorld, State, with_world};

/// Where in the material image a value is.
pub type PluviaChannel = u32;
/// For a value that the G-buffer does not have.
pub const PLUVIA_CHANNEL_NONE: PluviaChannel = 0;
/// The first channel.
pub const PLUVIA_CHANNEL_R: PluviaChannel = 1;
/// The second channel.
pub const PLUVIA_CHANNEL_G: PluviaChannel = 2;
/// The third channel.
pub const PLUVIA_CHANNEL_B: PluviaChannel = 3;
/// The fourth channel.
pub const PLUVIA_CHANNEL_A: PluviaChannel = 4;

/// A deferred host's surfaces. Images that are changed are SAMPLED and STORAGE. Give an image that serves twice by the
/// same pointer.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaGBuffer {
    pub struct_size: u32,
    /// Normals are stored from 0 to 1, not from -1.
    pub unsigned_normals: bool,
    /// Normals are octahedral, in two channels.
    pub octahedral_normals: bool,
    /// `albedo` holds sRGB values in a format that does not decode them.
    pub srgb_albedo: bool,
    /// The roughness channel holds one less the roughness.
    pub smoothness: bool,
    pub depth: *const PluviaImage,
    pub albedo: *const PluviaImage,
    /// Shading normals, on the world's axes.
    pub normal: *const PluviaImage,
    /// It may be the albedo or the normal image, if it uses their spare channels.
    pub material: *const PluviaImage,
    /// Optional. Geometric normals, encoded as `normal` is. Without them, they come from the depth.
    pub facets: *const PluviaImage,
    /// Optional. A STORAGE image that gets each pixel's soak, film, puddle and exposure.
    pub water: *const PluviaImage,
    pub camera: *const PluviaCamera,
    pub roughness: PluviaChannel,
    pub metallic: PluviaChannel,
    /// With none, rough dielectrics are taken to be porous.
    pub porosity: PluviaChannel,
    /// The relief, from 0 in a crack to 1 on top.
    pub height: PluviaChannel,
    /// The part of the images that the camera fills. Zeros mean all.
    pub viewport: VkRect2D,
    /// The fourth channel of `facets` is -1 where a pixel stays dry and 1 on open water; if unsigned, 0 and 1.
    pub facet_kinds: bool,
}

/// The three bindings of `include/wet.glsl` and `include/wet.hlsl`. They last for one frame.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWetInputs {
    pub struct_size: u32,
    /// Whether there is a cover map yet. If not, the rest is zero.
    pub ready: bool,
    /// Storage buffers.
    pub weather: VkBuffer,
    pub state: VkBuffer,
    /// A combined image sampler, in the GENERAL layout.
    pub patterns: VkImageView,
    pub sampler: VkSampler,
    /// To the space that the include works in.
    pub scene_from_world: [f64; 16],
}

sized!(PluviaGBuffer, PluviaWetInputs);

/// Wets a G-buffer before the host lights it. `commands` is as for `pluvia_draw`. A view keeps no cover map until the
/// step after it is first asked about wetness, and until then this writes no image, not even `water`. `wetted` is
/// optional, and says whether it did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_wet_gbuffer(
    world: PluviaWorld,
    commands: VkCommandBuffer,
    view: PluviaView,
    gbuffer: *const PluviaGBuffer,
    wetted: *mut bool,
) -> PluviaResult {
    with_world(world, |State { level, world, tag, .. }| {
        let given = read(gbuffer)?;
        let roughness = channel(given.roughness)?.ok_or_else(|| invalid("PluviaGBuffer.roughness names no channel"))?;
        let done = level.on_main_queue(commands, |commands| {
            let (depth, albedo) = (borrow(commands, given.depth, "depth")?, borrow(commands, given.albedo, "albedo")?);
            let normal = borrow(commands, given.normal, "normal")?;
            let shared =
                [(given.albedo, &albedo), (given.normal, &normal)].into_iter().find(|found| found.0 == given.material);
            let material =
                shared.map_or_else(|| borrow(commands, given.material, "material"), |found| Ok(found.1.clone()))?;
            let (facets, water) =
                (borrow_optional(commands, given.facets, "facets")?, borrow_optional(commands, given.water, "water")?);
            let mut host = GBuffer::new(&depth, &albedo, &normal, &material, camera(&read(given.camera)?));
            host.normals = match (given.unsigned_normals, given.octahedral_normals) {
                (false, false) => NormalEncoding::Signed,
                (true, false) => NormalEncoding::Unsigned,
                (false, true) => NormalEncoding::SignedOctahedral,
                (true, true) => NormalEncoding::UnsignedOctahedral,
            };
            (host.srgb_albedo, host.smoothness, host.roughness) = (given.srgb_albedo, given.smoothness, roughness);
            [host.metallic, host.porosity, host.height] =
                [channel(given.metallic)?, channel(given.porosity)?, channel(given.height)?];
            (host.facets, host.facet_kinds, host.water) = (facets.as_ref(), given.facet_kinds, water.as_ref());
            host.viewport = viewport(given.viewport);
            Ok(world.wet_gbuffer(commands, tag.id(view), &host)?)
        })?;
        if let Some(wetted) = wetted.as_mut() {
            *wetted = done;
        }
        Ok(())
    })
}

/// Finds what the host's own shaders bind, in a world with `host_submits`, for commands that are recorded where
/// `pluvia_draw` could be. In any world, a call before the first step makes the view wet from that step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_wet_inputs(
    world: PluviaWorld,
    view: PluviaView,
    inputs: *mut PluviaWetInputs,
) -> PluviaResult {
    with_world(world, |state| {
        write(inputs, || match state.world.wet_inputs(state.tag.id(view))? {
            None => Ok(Sized::zeroed()),
            Some(_) if matches!(state.level, Level::Upper(_)) => {
                Err(invalid("wet inputs need a world with host_submits"))
            }
            Some(found) => Ok(PluviaWetInputs {
                struct_size: 0,
                ready: true,
                weather: found.weather.handle(),
                state: found.state.handle(),
                patterns: found.patterns.view(),
                sampler: found.patterns.sampler(),
                scene_from_world: DMat4::from(found.scene_from_world).to_cols_array(),
            }),
        })
    })
}

fn channel(given: PluviaChannel) -> Result<Option<u32>> {
    match given {
        PLUVIA_CHANNEL_NONE => Ok(None),
        PLUVIA_CHANNEL_R | PLUVIA_CHANNEL_G | PLUVIA_CHANNEL_B | PLUVIA_CHANNEL_A => Ok(Some(given - PLUVIA_CHANNEL_R)),
        _ => Err(invalid(format!("a channel of PluviaGBuffer is {given}, which is no PLUVIA_CHANNEL"))),
    }
}
