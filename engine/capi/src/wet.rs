//! Wet surfaces, cover volumes, and game code's questions about them.

use pluvia::glam::DMat4;
use pluvia::{CoverVolume, GBuffer, NormalEncoding, WetQuery};

use crate::boundary::{PluviaResult, invalid};
use crate::frame::Level;
use crate::handles::Kind;
use crate::pointers::{read, read_list, required, required_mut, sized, write, write_list};
use crate::sources::affine;
use crate::target::{PluviaCamera, PluviaImage, borrow, borrow_optional, camera, viewport};
use crate::vulkan::{VkBuffer, VkCommandBuffer, VkImageView, VkRect2D, VkSampler};
use crate::world::{PluviaView, PluviaWorld, State, with_world};

/// An unseen box that shelters, or that muffles the sound of rain.
pub type PluviaCoverVolume = u64;

/// Where in the material image a value is.
pub type PluviaChannel = u32;
/// The G-buffer does not have it.
pub const PLUVIA_CHANNEL_NONE: PluviaChannel = 0;
/// The first channel.
pub const PLUVIA_CHANNEL_R: PluviaChannel = 1;
/// The second.
pub const PLUVIA_CHANNEL_G: PluviaChannel = 2;
/// The third.
pub const PLUVIA_CHANNEL_B: PluviaChannel = 3;
/// The fourth.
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

/// A surface, or a point in the air, to ask about.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWetQuery {
    pub struct_size: u32,
    /// The way that it faces. Zero is up.
    pub normal: [f32; 3],
    pub position: [f64; 3],
    /// From 0 for glass to 1 for brick.
    pub porosity: f32,
    /// How far down its material's relief it lies, from 0 on top to 1 in a crack.
    pub recess: f32,
}

/// What is found there. All but the depth are from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWetAnswer {
    pub struct_size: u32,
    /// The share of drops that would get here in this wind, whether or not it rains.
    pub exposure: f32,
    pub position: [f64; 3],
    /// The water that darkens it.
    pub soak: f32,
    /// The water that makes it shine.
    pub film: f32,
    pub puddle_depth: f32,
    /// How muffled rain should sound.
    pub shelter: f32,
}

/// A cover volume to add.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaCoverVolumeInfo {
    pub struct_size: u32,
    /// The least `shelter` within it, from 0 to 1.
    pub muffling: f32,
    /// From a cube of side one about the origin.
    pub world_from_box: [f64; 16],
    /// Drops vanish at its faces, so that all within it stays dry.
    pub blocks_rain: bool,
}

sized!(PluviaGBuffer, PluviaWetInputs, PluviaWetQuery, PluviaWetAnswer, PluviaCoverVolumeInfo);

/// Wets a G-buffer before the host lights it. `commands` is as for `pluvia_draw`. A view keeps no cover map until the
/// step after it is first asked about wetness, and until then this changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_wet_gbuffer(
    world: PluviaWorld,
    commands: VkCommandBuffer,
    view: PluviaView,
    gbuffer: *const PluviaGBuffer,
) -> PluviaResult {
    with_world(world, |State { level, world, tag, .. }| {
        let given = read(gbuffer)?;
        let roughness = channel(given.roughness)?.ok_or_else(|| invalid("PluviaGBuffer.roughness names no channel"))?;
        level.on_main_queue(commands, |commands| {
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
            Ok(world.wet_gbuffer(commands, tag.view(view), &host).map(drop)?)
        })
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
        write(inputs, || match state.world.wet_inputs(state.tag.view(view))? {
            None => Ok(crate::pointers::Sized::zeroed()),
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

/// Asks how exposed, wet and sheltered some places are after the next step. At most 65,535 may wait for an answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_wetness_ask(
    world: PluviaWorld,
    view: PluviaView,
    queries: *const PluviaWetQuery,
    count: usize,
) -> PluviaResult {
    let query = |given: &PluviaWetQuery| {
        let mut query = WetQuery::new(given.position.into());
        (query.normal, query.porosity, query.height) = (given.normal.into(), given.porosity, 1.0 - given.recess);
        query
    };
    with_world(world, |state| {
        let queries: Vec<_> = read_list(queries, count)?.iter().map(query).collect();
        Ok(state.world.ask_wetness(state.tag.view(view), &queries)?)
    })
}

/// Takes answers that have arrived, in the order of their questions. Those that do not fit wait for the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_wetness_take(
    world: PluviaWorld,
    view: PluviaView,
    answers: *mut PluviaWetAnswer,
    count: *mut usize,
) -> PluviaResult {
    with_world(world, |state| {
        let (view, arrived) = (state.tag.view(view), state.world.take_wetness(state.tag.view(view))?);
        let waiting = state.answers.entry(view).or_default();
        waiting.extend(arrived);
        let taken = std::iter::from_fn(|| waiting.pop_front()).map(|answer| PluviaWetAnswer {
            struct_size: 0,
            exposure: answer.exposure,
            position: answer.position.into(),
            soak: answer.soak,
            film: answer.film,
            puddle_depth: answer.puddle_depth,
            shelter: answer.shelter,
        });
        write_list(answers, count, taken)
    })
}

/// Adds a cover volume.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_cover_volume_add(
    world: PluviaWorld,
    info: *const PluviaCoverVolumeInfo,
    volume: *mut PluviaCoverVolume,
) -> PluviaResult {
    with_world(world, |state| {
        let (given, handle) = (read(info)?, required_mut(volume, "the cover volume")?);
        let mut volume = CoverVolume::new(affine(&given.world_from_box)?);
        (volume.blocks_rain, volume.muffling) = (given.blocks_rain, given.muffling);
        *handle = state.world.add_cover_volume(volume)?.to_bits() ^ state.tag.of(Kind::CoverVolume);
        Ok(())
    })
}

/// Gives a cover volume the matrix that it has at the end of the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_cover_volume_move(
    world: PluviaWorld,
    volume: PluviaCoverVolume,
    world_from_box: *const f64,
) -> PluviaResult {
    with_world(world, |state| {
        let pose = affine(required(world_from_box.cast(), "the matrix")?)?;
        Ok(state.world.move_cover_volume(state.tag.cover_volume(volume), pose)?)
    })
}

/// Removes a cover volume.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_cover_volume_remove(world: PluviaWorld, volume: PluviaCoverVolume) -> PluviaResult {
    with_world(world, |state| Ok(state.world.remove_cover_volume(state.tag.cover_volume(volume))?))
}

/// Fails with `PLUVIA_BAD_FILE`, and the reason, if the file in `cover.file` no longer fits the sources or the wind.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_cover_check(world: PluviaWorld) -> PluviaResult {
    with_world(world, |State { world, .. }| {
        let stale = |reason| format!("cover.file is stale: {reason}");
        world
            .stale_cover()
            .map_or(Ok(()), |reason| Err(crate::boundary::Failure(PluviaResult::PluviaBadFile, stale(reason))))
    })
}

fn channel(given: PluviaChannel) -> crate::boundary::Result<Option<u32>> {
    match given {
        PLUVIA_CHANNEL_NONE => Ok(None),
        PLUVIA_CHANNEL_R | PLUVIA_CHANNEL_G | PLUVIA_CHANNEL_B | PLUVIA_CHANNEL_A => Ok(Some(given - PLUVIA_CHANNEL_R)),
        _ => Err(invalid(format!("a channel of PluviaGBuffer is {given}, which is no PLUVIA_CHANNEL"))),
    }
}
