//! Sky, clouds, fog, water and smoke: the participating media.
//!
//! Each resolves into in-scattered light and transmittance by depth, with no regard to the depth buffer. So anything at
//! any distance, whether a surface, a drop or a pane of glass, asks one function what lies in front of it.

use glam::{Vec3, Vec4};
use pluvia_gpu::{Commands, Image};
use pluvia_shaders::include::sky::{
    PLUVIA_HAS_CLOUDS, PLUVIA_HAS_FOG, PLUVIA_HAS_SKY, PLUVIA_HAS_VOLUMES, PLUVIA_HAS_WATER, PluviaAir,
};

use super::DrawInputs;
use super::air::{AirMaps, describe_camera};
use super::clouds::Clouds;
use super::fog::{self, Fog};
use super::open_air::OpenAir;
use super::sky::{self, Sky};
use super::skylight;
use super::target::Target;
use super::volumes::VolumeRenderer;
use super::water::Water;
use crate::frame::{DrawContext, Result, rows, sized};
use crate::sim::CloudLayer;

/// A view's media. One that is off is `None`, and holds nothing.
#[derive(Default)]
pub struct Media {
    pub sky: Option<Sky>,
    pub clouds: Option<Clouds>,
    pub fog: Option<Fog>,
    pub water: Option<Water>,
    pub volumes: Option<VolumeRenderer>,
    pub open_air: Option<OpenAir>,
    dome: Option<Image>,
}

impl Media {
    /// Begins a picture: creates, keeps or drops each medium, as the settings and the picture's size require, and puts
    /// its images in `maps`.
    pub fn allocate(&mut self, commands: &mut Commands<'_>, inputs: &DrawInputs<'_>, maps: &mut AirMaps) -> Result<()> {
        let &DrawInputs { context: &DrawContext { settings, size: pixels, cut, .. }, sim, shared, target } = inputs;
        let device = commands.device();
        let has_water = settings.water.enabled
            && target.water_heights.is_none()
            && target.water.is_none()
            && sim.placement.water().next().is_some();
        let has_volumes = settings.volumes.enabled && shared.volume_cache.is_some();
        let (cloud_size, fog_size) = (Clouds::size(pixels, &settings.clouds), Fog::size(pixels, &settings.fog));
        self.clouds.take_if(|clouds| clouds.picture()[0].size()[..2] != cloud_size);
        self.fog.take_if(|fog| fog.sums.size() != fog_size);
        self.water.take_if(|water| water.shaded.size()[..2] != pixels.to_array());
        if let Some(sky) = kept(&mut self.sky, settings.sky.enabled, || Sky::new(device))? {
            (maps.optical_depths, maps.aerial, maps.scattering_lut) =
                (sky.optical_depths.clone(), sky.aerial.clone(), sky.scattering_lut.clone());
            maps.scene.parts |= PLUVIA_HAS_SKY;
        }
        if let Some(clouds) = kept(&mut self.clouds, settings.clouds.enabled, || Clouds::new(commands, cloud_size))? {
            clouds.begin_frame(cut);
            (maps.cloud_shade, maps.clouds) = (clouds.shade.clone(), clouds.picture().clone());
            maps.scene.parts |= PLUVIA_HAS_CLOUDS;
        }
        if let Some(fog) = kept(&mut self.fog, settings.fog.enabled, || Fog::new(device, fog_size))? {
            maps.fog = fog.sums.clone();
            maps.scene.parts |= PLUVIA_HAS_FOG;
        }
        let open_size = OpenAir::size(pixels, settings.fog.cell.max(2 * settings.clouds.cell));
        self.open_air.take_if(|open_air| open_air.starts.size()[..2] != open_size);
        kept(&mut self.open_air, self.fog.is_some() || self.clouds.is_some(), || OpenAir::new(device, open_size))?;
        if let Some(water) = kept(&mut self.water, has_water, || Water::new(device, pixels))? {
            water.begin_frame(cut);
            maps.water_distances = water.distances.clone();
            maps.scene.parts |= PLUVIA_HAS_WATER;
        }
        let has_two_panes = target.glass.is_some_and(|glass| glass.second.is_some());
        let volume_size =
            VolumeRenderer::size(pixels, settings.volumes.cell, has_water || target.water.is_some(), has_two_panes);
        self.volumes.take_if(|volumes| volumes.spans.size() != volume_size);
        if let Some(volumes) = kept(&mut self.volumes, has_volumes, || VolumeRenderer::new(device, volume_size))? {
            maps.volumes = [volumes.begin_frame(cut).clone(), volumes.spans.clone(), volumes.shade.clone()];
            maps.scene.parts |= PLUVIA_HAS_VOLUMES;
        }
        self.dome.take_if(|_| maps.scene.parts == 0);
        if maps.scene.parts != 0 {
            maps.dome = sized(&mut self.dome, device, skylight::dome_for(pixels))?;
        }
        Ok(())
    }

    /// Fills in the constants of `include/air.glsl`.
    pub fn describe(&mut self, air: &mut PluviaAir, inputs: &DrawInputs<'_>) {
        let &DrawInputs { context, sim, target: Target { lighting, .. }, .. } = inputs;
        let &DrawContext { settings, space, origin, .. } = context;
        describe_camera(air, &context.camera, origin, context.size);
        air.scene_from_world = rows(context.scene_from_host().as_affine3a());
        air.sun_direction = space.direction_in(lighting.sun_direction).normalize_or(Vec3::Y);
        sky::describe(air, &settings.sky, origin.y + f64::from(air.eye.y), lighting.sun * lighting.exposure);
        let layer = CloudLayer::of(settings);
        (air.cloud_layer, air.mean_shade) = (layer.span, 1.0 - layer.coverage);
        let flash = sim.lightning.flash(settings).zip(sim.lightning.top(settings)).filter(|_| air.parts != 0);
        air.flash = flash.map_or(Vec4::ZERO, |(flash, top)| (top - origin).as_vec3().extend(flash.brightness));
        (air.fog, air.fog_colour) = (fog::profile(settings, origin.y, air.eye.y), settings.fog.colour);
        self.volumes.iter_mut().for_each(|volumes| volumes.describe(air, inputs));
        self.water.iter_mut().for_each(|water| water.describe(air, context, sim));
        self.clouds.iter_mut().for_each(|clouds| clouds.describe(air, context, sim));
    }
}

fn kept<T>(slot: &mut Option<T>, wanted: bool, make: impl FnOnce() -> Result<T>) -> Result<Option<&mut T>> {
    *slot = if wanted { Some(slot.take().map_or_else(make, Ok)?) } else { None };
    Ok(slot.as_mut())
}
