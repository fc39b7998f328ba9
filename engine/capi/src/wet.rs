//! Wet surfaces, in a deferred host's G-buffer or a forward host's shaders.

use pluvia::glam::{DMat4, Mat3};
use pluvia::{GBuffer, NormalEncoding};

use crate::boundary::{PluviaResult, Result, invalid};
use crate::camera::{PluviaCamera, camera, viewport};
use crate::image::{PluviaImage, borrow, borrow_optional};
use crate::pointers::{Extensible, extensible, read, write};
use crate::submitter::Submitter;
use crate::vulkan::{VkBuffer, VkCommandBuffer, VkImageView, VkRect2D, VkSampler};
use crate::world::{PluviaView, PluviaWorld, State, with_world};

/// The channel of the material image that holds a value.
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

/// A deferred host's G-buffer. Images that Pluvia modifies must be SAMPLED and STORAGE. If one image serves two fields,
/// give the same pointer in both.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaGBuffer {
    pub struct_size: u32,
    /// If true, normals are stored from 0 to 1, rather than from -1 to 1.
    pub unsigned_normals: bool,
    /// If true, normals are octahedron-encoded in two channels.
    pub octahedral_normals: bool,
    /// If true, `albedo` holds sRGB values in a format that does not decode them.
    pub srgb_albedo: bool,
    /// If true, the roughness channel holds 1 - roughness.
    pub smoothness: bool,
    pub depth: *const PluviaImage,
    pub albedo: *const PluviaImage,
    /// Shading normals.
    pub normal: *const PluviaImage,
    /// Holds the channels named below. It may be the albedo or the normal image, if they are spare channels there.
    pub material: *const PluviaImage,
    /// Optional. Geometric normals, encoded as `normal` is. Without them, they are reconstructed from the depth.
    pub facets: *const PluviaImage,
    /// Optional. A STORAGE image that receives each pixel's soak, film, puddle and exposure.
    pub water: *const PluviaImage,
    pub camera: *const PluviaCamera,
    pub roughness: PluviaChannel,
    pub metallic: PluviaChannel,
    /// Without a porosity channel, rough dielectrics are taken to be porous.
    pub porosity: PluviaChannel,
    /// The material's height map, from 0 in a crack to 1 on top.
    pub height: PluviaChannel,
    /// The part of the images that the camera fills. Zeros mean the whole image.
    pub viewport: VkRect2D,
    /// If true, the fourth channel of `facets` is -1 where a pixel stays dry and 1 on open water, or 0 and 1 with
    /// `unsigned_normals`.
    pub facet_kinds: bool,
    pub _padding: [u8; 7],
    /// The 3 by 3 rotation or reflection from the normals' axes to the world's. All zeros means the identity. For normals
    /// in view space, give the inverse of the view matrix's rotation.
    pub world_from_normals: [f32; 9],
    /// Optional. Each material's own standing water: its linear colour, or black for `puddles.colour`; and in alpha the
    /// height in the relief up to which it is flooded wherever it is level, whatever the weather.
    pub puddles: *const PluviaImage,
}

/// The three resources that `include/wet.glsl` and `include/wet.hlsl` bind. They are valid for one frame.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWetInputs {
    pub struct_size: u32,
    /// Whether the view has a cover map yet: its map of where rain reaches. If not, all that follows is zero.
    pub ready: bool,
    /// Storage buffers.
    pub weather: VkBuffer,
    pub state: VkBuffer,
    /// A combined image sampler, in the GENERAL layout.
    pub patterns: VkImageView,
    pub sampler: VkSampler,
    /// Transforms the host's world positions to those that the include's functions take.
    pub scene_from_world: [f64; 16],
}

extensible!(PluviaGBuffer, PluviaWetInputs);

/// Applies wetness to a G-buffer, before the host lights it. `commands` is as for `pluvia_draw`. If the latest
/// step of the view had no wetness, this writes no image, not even `water`.
/// `wetted` is optional, and receives whether the images were written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_wet_gbuffer(
    world: PluviaWorld,
    commands: VkCommandBuffer,
    view: PluviaView,
    gbuffer: *const PluviaGBuffer,
    wetted: *mut bool,
) -> PluviaResult {
    with_world(world, |State { submitter, world, tag, .. }| {
        let given = read(gbuffer)?;
        let roughness = channel(given.roughness)?.ok_or_else(|| invalid("PluviaGBuffer.roughness names no channel"))?;
        let done = submitter.on_main_queue(commands, |commands| {
            let (depth, albedo) = (borrow(commands, given.depth, "depth")?, borrow(commands, given.albedo, "albedo")?);
            let normal = borrow(commands, given.normal, "normal")?;
            let shared =
                [(given.albedo, &albedo), (given.normal, &normal)].into_iter().find(|found| found.0 == given.material);
            let material =
                shared.map_or_else(|| borrow(commands, given.material, "material"), |found| Ok(found.1.clone()))?;
            let (facets, water) =
                (borrow_optional(commands, given.facets, "facets")?, borrow_optional(commands, given.water, "water")?);
            let puddles = borrow_optional(commands, given.puddles, "puddles")?;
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
            if given.world_from_normals != [0.0; 9] {
                host.world_from_normals = Mat3::from_cols_array(&given.world_from_normals);
            }
            (host.puddles, host.viewport) = (puddles.as_ref(), viewport(given.viewport));
            Ok(world.wet_gbuffer(commands, tag.id(view), &host)?)
        })?;
        if let Some(wetted) = wetted.as_mut() {
            *wetted = done;
        }
        Ok(())
    })
}

/// Gets the resources that the host's own shaders bind for wetness, in commands that are recorded where `pluvia_draw`
/// could be. It needs a world with `host_submits`. They are not `ready` unless the latest step of the view had
/// wetness.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_wet_inputs(
    world: PluviaWorld,
    view: PluviaView,
    inputs: *mut PluviaWetInputs,
) -> PluviaResult {
    with_world(world, |state| {
        write(inputs, || match state.world.wet_inputs(state.tag.id(view))? {
            None => Ok(Extensible::zeroed()),
            Some(_) if matches!(state.submitter, Submitter::Pluvia(_)) => {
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
