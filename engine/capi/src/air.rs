//! The sky, lightning, banks of fog, and what a host's shaders bind to be lit by them and sorted with them.

use pluvia::FogBank;
use pluvia::glam::DMat4;

use crate::boundary::{PluviaResult, Result, invalid};
use crate::level::Level;
use crate::pointers::{Sized, read, required, sized, write};
use crate::sources::affine;
use crate::target::{self, PluviaTarget};
use crate::vulkan::{VkBuffer, VkCommandBuffer, VkImageView, VkSampler};
use crate::world::{PluviaView, PluviaWorld, State, with_world};

/// A box or an ellipsoid of fog.
pub type PluviaFogBank = u64;

/// What a bank of fog is like. A picture shows the 64 that are nearest.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaFogBankInfo {
    pub struct_size: u32,
    /// Its extinction per metre, whatever the host's unit of length.
    pub density: f32,
    /// From a cube of side one about the origin.
    pub world_from_box: [f64; 16],
    /// Its albedo.
    pub colour: [f32; 3],
    /// The share of the way to its middle over which it thickens, from 0 to 1.
    pub softness: f32,
    /// It is the ellipsoid that fits in the box.
    pub ellipsoid: bool,
}

/// The bindings of `include/air.glsl`, in order. They last until the view's next picture.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaAirInputs {
    pub struct_size: u32,
    /// The include's `PLUVIA_AIR_IMAGES`; or before the view's first step zero, as the rest then is.
    pub image_count: u32,
    /// A uniform buffer.
    pub air: VkBuffer,
    /// A storage buffer.
    pub skylight: VkBuffer,
    /// Combined image samplers, in the GENERAL layout.
    pub images: [VkImageView; 16],
    pub samplers: [VkSampler; 16],
    /// To the space that the include works in.
    pub scene_from_world: [f64; 16],
}

/// The light from the sky now.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaSkyState {
    pub struct_size: u32,
    /// Towards the sun at `sky.time_of_day`, for `PluviaLighting`.
    pub sun_direction: [f32; 3],
    /// Where lightning is striking.
    pub flash_position: [f64; 3],
    /// Its light as a multiple of the sky's, which is zero if there is none.
    pub flash_brightness: f32,
    /// Seconds since it began.
    pub flash_age: f32,
}

sized!(PluviaFogBankInfo, PluviaAirInputs, PluviaSkyState);

/// Records the sky, the clouds and the fog of a view's next picture, in a world with `host_submits`, so that the host can
/// light its scene by them. It reads the target's shadow map, which must be drawn by then, and no other of its images.
/// A host that binds no inputs need not call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_prepare(
    world: PluviaWorld,
    commands: VkCommandBuffer,
    view: PluviaView,
    target: *const PluviaTarget,
    inputs: *mut PluviaAirInputs,
) -> PluviaResult {
    with_world(world, |State { level, world, tag, .. }| {
        if matches!(level, Level::Upper(_)) {
            return Err(invalid("air inputs need a world with host_submits"));
        }
        let given = read(target)?;
        write(inputs, || {
            let found = level.on_main_queue(commands, |commands| {
                target::with(commands, &given, |commands, target| Ok(world.prepare(commands, tag.id(view), target)?))
            })?;
            Ok(found.map_or_else(PluviaAirInputs::zeroed, |found| PluviaAirInputs {
                struct_size: 0,
                image_count: found.images.len() as u32,
                air: found.air.handle(),
                skylight: found.skylight.handle(),
                images: std::array::from_fn(|index| {
                    found.images.get(index).map(|image| image.view()).unwrap_or_default()
                }),
                samplers: std::array::from_fn(|index| {
                    found.images.get(index).map(|image| image.sampler()).unwrap_or_default()
                }),
                scene_from_world: DMat4::from(found.scene_from_world).to_cols_array(),
            }))
        })
    })
}

/// Finds where the sun is, and any lightning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_sky_state(world: PluviaWorld, state: *mut PluviaSkyState) -> PluviaResult {
    with_world(world, |State { world, .. }| {
        let flash = world.flash().map(|flash| (flash.position.into(), flash.brightness, flash.age));
        let ((flash_position, flash_brightness, flash_age), sun_direction) =
            (flash.unwrap_or_default(), world.sun_direction().into());
        write(state, || {
            Ok(PluviaSkyState { struct_size: 0, sun_direction, flash_position, flash_brightness, flash_age })
        })
    })
}

/// Has lightning strike a point now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_lightning_strike(world: PluviaWorld, position: *const f64) -> PluviaResult {
    with_world(world, |state| {
        Ok(state.world.strike((*required(position.cast::<[f64; 3]>(), "the position")?).into())?)
    })
}

/// Adds a bank of fog.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_fog_bank_add(
    world: PluviaWorld,
    info: *const PluviaFogBankInfo,
    bank: *mut PluviaFogBank,
) -> PluviaResult {
    with_world(world, |State { world, tag, .. }| tag.add(bank, || Ok(world.add_fog_bank(fog_bank(info)?)?)))
}

/// Moves or changes a bank of fog.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_fog_bank_set(
    world: PluviaWorld,
    bank: PluviaFogBank,
    info: *const PluviaFogBankInfo,
) -> PluviaResult {
    with_world(world, |state| Ok(state.world.set_fog_bank(state.tag.id(bank), fog_bank(info)?)?))
}

/// Removes a bank of fog.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_fog_bank_remove(world: PluviaWorld, bank: PluviaFogBank) -> PluviaResult {
    with_world(world, |state| Ok(state.world.remove_fog_bank(state.tag.id(bank))?))
}

unsafe fn fog_bank(info: *const PluviaFogBankInfo) -> Result<FogBank> {
    let given = read(info)?;
    let mut bank = FogBank::new(affine(&given.world_from_box)?, given.density);
    (bank.colour, bank.softness, bank.ellipsoid) = (given.colour.into(), given.softness, given.ellipsoid);
    Ok(bank)
}
