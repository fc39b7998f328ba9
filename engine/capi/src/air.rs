//! The sun, lightning, fog banks, and the resources that a host's shaders bind for sky light and fog.

use pluvia::FogBank;
use pluvia::glam::DMat4;

use crate::boundary::{PluviaResult, Result, invalid};
use crate::pointers::{Extensible, extensible, fixed_array, read, required, write};
use crate::sources::affine;
use crate::submitter::Submitter;
use crate::target::{self, PluviaTarget};
use crate::vulkan::{VkBuffer, VkCommandBuffer, VkImageView, VkSampler};
use crate::world::{PluviaView, PluviaWorld, State, with_reports, with_world};

/// A box or an ellipsoid of fog.
pub type PluviaFogBank = u64;

/// Describes a fog bank. A picture shows the nearest 64.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaFogBankInfo {
    pub struct_size: u32,
    /// Extinction per metre, whatever the host's unit of length.
    pub density: f32,
    /// Places the box: it transforms a cube of side 1, centred on the origin.
    pub world_from_box: [f64; 16],
    /// The scattering albedo.
    pub colour: [f32; 3],
    /// How gradually the density rises from the edge, from 0 (at once) to 1 (all the way to the centre).
    pub softness: f32,
    /// If true, the bank is the ellipsoid inscribed in the box.
    pub ellipsoid: bool,
}

/// The resources that `include/air.glsl` binds, in order. They are valid until the view's next picture.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaAirInputs {
    pub struct_size: u32,
    /// Equals the include's `PLUVIA_AIR_IMAGES`. Before the view's first step, this and all that follows are zero.
    pub image_count: u32,
    /// A uniform buffer.
    pub air: VkBuffer,
    /// A storage buffer.
    pub skylight: VkBuffer,
    /// Combined image samplers, in the GENERAL layout.
    pub images: [VkImageView; 16],
    pub samplers: [VkSampler; 16],
    /// Transforms the host's world positions to those that the include's functions take.
    pub scene_from_world: [f64; 16],
}

/// The current sun and lightning.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaSkyState {
    pub struct_size: u32,
    /// The direction towards the sun at `sky.time_of_day`, to pass on in `PluviaLighting`.
    pub sun_direction: [f32; 3],
    /// Where lightning is striking.
    pub flash_position: [f64; 3],
    /// The flash's light as a multiple of the sky's, or zero if there is no flash.
    pub flash_brightness: f32,
    /// Seconds since the flash began.
    pub flash_age: f32,
}

extensible!(PluviaFogBankInfo, PluviaAirInputs, PluviaSkyState);

/// Records the passes of the sky's light for a view's next picture, and fills `inputs`, so that the host can light its
/// scene with them. It needs a world with `host_submits`. Of the target's images it reads only the shadow map, which
/// must be drawn by then. A host that does not bind `inputs` need not call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_prepare(
    world: PluviaWorld,
    commands: VkCommandBuffer,
    view: PluviaView,
    target: *const PluviaTarget,
    inputs: *mut PluviaAirInputs,
) -> PluviaResult {
    with_world(world, |State { submitter, world, tag, .. }| {
        if matches!(submitter, Submitter::Pluvia(_)) {
            return Err(invalid("air inputs need a world with host_submits"));
        }
        let given = read(target)?;
        write(inputs, || {
            let found = submitter.on_main_queue(commands, |commands| {
                target::with(commands, &given, |commands, target| Ok(world.prepare(commands, tag.id(view), target)?))
            })?;
            let Some(found) = found else { return Ok(PluviaAirInputs::zeroed()) };
            Ok(PluviaAirInputs {
                struct_size: 0,
                image_count: found.images.len() as u32,
                air: found.air.handle(),
                skylight: found.skylight.handle(),
                images: fixed_array(found.images.iter().map(|image| image.view())),
                samplers: fixed_array(found.images.iter().map(|image| image.sampler())),
                scene_from_world: DMat4::from(found.scene_from_world).to_cols_array(),
            })
        })
    })
}

/// Gets the sun's direction, and the lightning flash if there is one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_sky_state(world: PluviaWorld, state: *mut PluviaSkyState) -> PluviaResult {
    with_reports(world, |reports, _| {
        let flash = reports.flash.map(|flash| (flash.position.into(), flash.brightness, flash.age));
        let ((flash_position, flash_brightness, flash_age), sun_direction) =
            (flash.unwrap_or_default(), reports.sun_direction.into());
        write(state, || {
            Ok(PluviaSkyState { struct_size: 0, sun_direction, flash_position, flash_brightness, flash_age })
        })
    })
}

/// Makes lightning strike now at `position`, which is three numbers.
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
