//! Froxel fog, and the blur that it gives to what lies behind it.

mod banks;

use glam::{UVec2, Vec4};
use pluvia_gpu::{Buffer, Commands, Device, Image, ImageDesc, vk};
use pluvia_shaders::render::fog::blocks::{FOG_BLOCK_HEIGHT, FOG_BLOCK_WIDTH};
use pluvia_shaders::render::fog::{blur, integrate, light, reach, shrink, spread};
use pluvia_shaders::render::open_air::air_start;

pub use banks::{FogBank, FogBanks};

use super::PassInputs;
use super::air::AirBindings;
use super::canvas::Canvas;
use crate::frame::settings::FogSettings;
use crate::frame::{DrawContext, Result, Settings, filtered, filtered_volume, sized};
use crate::sim::blowing_snow;

/// The blur's radius, in texels of the downsampled picture.
const BLUR_TEXELS: f32 = 4.0;
/// Height fog fades out between these metres below the eye, where the froxel slices are too coarse to resolve it.
const FADE: [f32; 2] = [3000.0, 8000.0];

pub struct Fog {
    /// The farthest surface in each block of columns.
    reaches: Image,
    froxels: Image,
    pub sums: Image,
    banks: Buffer<light::FogBank>,
    /// The share of each pixel that is seen through fog, a downsampled picture, and that picture blurred.
    blurring: [Option<Image>; 3],
}

impl Fog {
    pub fn size(pixels: UVec2, settings: &FogSettings) -> [u32; 3] {
        [pixels.x.div_ceil(settings.cell), pixels.y.div_ceil(settings.cell), settings.slices]
    }

    pub fn new(device: &Device, size: [u32; 3]) -> Result<Self> {
        let blocks = [size[0].div_ceil(FOG_BLOCK_WIDTH), size[1].div_ceil(FOG_BLOCK_HEIGHT)];
        Ok(Self {
            reaches: Image::new(device, ImageDesc::flat("fog/reaches", vk::Format::R32_SFLOAT, blocks))?,
            froxels: Image::new(device, filtered_volume("fog/froxels", size))?,
            sums: Image::new(device, filtered_volume("fog/sums", size))?,
            banks: Buffer::new(device, "fog/banks", banks::MOST_SHOWN)?,
            blurring: Default::default(),
        })
    }

    pub fn find_reaches(&self, commands: &mut Commands<'_>, inputs: &PassInputs<'_>, canvas: &Canvas) {
        let (AirBindings { air, sky, .. }, [width, height, _]) = (inputs.bindings, self.froxels.size());
        commands
            .pass(reach::Bindings { depth: &canvas.depth, reaches: &self.reaches, air, sky })
            .constants(reach::Constants { column_pixels: canvas.size.as_vec2() / UVec2::new(width, height).as_vec2() })
            .dispatch_groups(self.reaches.size());
    }

    pub fn light(
        &self,
        commands: &mut Commands<'_>,
        inputs: &PassInputs<'_>,
        air_start: air_start::Resources<'_>,
        canvas: &Canvas,
    ) {
        let &PassInputs { context, sim, shared, bindings } = inputs;
        let (AirBindings { lights, air, sky, wet_inputs, scene, .. }, Settings { fog, clouds, .. }) =
            (bindings, context.settings);
        let near = banks::nearest(&shared.fog_banks, context.origin + scene.eye.as_dvec3(), context.origin);
        commands.write(&self.banks, 0, &near);
        let (froxels, [width, height, slices]) = (&self.froxels, self.froxels.size());
        commands
            .pass(light::Bindings {
                froxels,
                banks: &self.banks,
                reaches: &self.reaches,
                depth: &canvas.depth,
                lights,
                air_start,
                air,
                sky,
                wet_inputs,
            })
            .constants(light::Constants {
                bank_count: near.len() as u32,
                has_cover: sim.surfaces.is_some().into(),
                forwardness: fog.forwardness,
                lamp_gain: fog.lamps,
                shafts: fog.rain_haze * rain_extinction(clouds.shafts),
            })
            .dispatch([width, height, slices - 1]);
    }

    pub fn integrate(&self, commands: &mut Commands<'_>) {
        let (Self { froxels, sums, .. }, [width, height, _]) = (self, self.sums.size());
        commands.pass(integrate::Bindings { froxels, sums }).dispatch([width, height, 1]);
    }

    /// The image that receives the share of each pixel seen through fog. `None` if the picture is not to be blurred.
    pub fn fogged(&mut self, device: &Device, context: &DrawContext<'_>, canvas: &Canvas) -> Result<Option<Image>> {
        if context.settings.fog.blur == 0.0 || canvas.layered {
            self.blurring = Default::default();
            return Ok(None);
        }
        let desc = ImageDesc::flat("fog/fogged", vk::Format::R8_UNORM, canvas.size.into());
        sized(&mut self.blurring[0], device, desc).map(Some)
    }

    pub fn blur(&mut self, commands: &mut Commands<'_>, inputs: &PassInputs<'_>, canvas: &Canvas) -> Result<()> {
        let &PassInputs { context, bindings, .. } = inputs;
        let settings = &context.settings.fog;
        let [Some(fogged), small, wide] = &mut self.blurring else { return Ok(()) };
        // An orthographic view is blurred as if its field of view were about 50°.
        let focal = if bindings.scene.perspective > 0.0 { bindings.scene.projection.y.abs().min(4.0) } else { 1.0 };
        let radius = settings.blur_angle.to_radians() * focal * bindings.scene.size.y;
        let factor = (radius / BLUR_TEXELS).ceil().clamp(2.0, 16.0) as u32;
        let size = canvas.size.to_array().map(|side| side.div_ceil(factor));
        let small = &sized(small, commands.device(), filtered("fog/small", size))?;
        let wide = &sized(wide, commands.device(), filtered("fog/spread", size))?;
        let (colour, factor) = (&canvas.colour, factor as i32);
        let pass = commands.pass(shrink::Bindings { colour, fogged, small });
        pass.constants(shrink::Constants { factor }).dispatch(small.size());
        let pass = commands.pass(spread::Bindings { small, spread: wide });
        pass.constants(spread::Constants { radius: radius / factor as f32 }).dispatch(wide.size());
        let pass = commands.pass(blur::Bindings { spread: wide, fogged, colour });
        pass.constants(blur::Constants { factor, strength: settings.blur }).dispatch(canvas.size.extend(1).into());
        Ok(())
    }
}

/// `PluviaAir::fog`, for shaders whose heights are measured from `origin_height`.
pub fn profile(settings @ Settings { fog, rain, .. }: &Settings, origin_height: f64, eye_height: f32) -> Vec4 {
    let base = (f64::from(fog.base) - origin_height) as f32;
    let fading = (eye_height - base - 3.0 * fog.falloff - FADE[0]) / (FADE[1] - FADE[0]);
    let snowfall = rain.intensity * settings.flake_share();
    Vec4::new(
        fog.density * (1.0 - fading.clamp(0.0, 1.0)),
        base,
        fog.falloff,
        fog.rain_haze
            * (rain_extinction(rain.intensity - snowfall) + snow_extinction(snowfall, blowing_snow(settings))),
    )
}

/// Snow's extinction per metre. It leaves about a kilometre's visibility in 1.5 mm/h (Rasmussen et al., "The Estimation of
/// Snowfall Rate Using Visibility", 1999), and a third of that when the wind whirls it all up again.
fn snow_extinction(millimetres_an_hour: f32, blowing: f32) -> f32 {
    2.2e-3 * millimetres_an_hour.powf(0.9) * (1.0 + 2.0 * blowing)
}

/// Rain's extinction per metre, which grows as about the 0.63 power of the rate (Atlas, "Optical Extinction by
/// Rainfall", 1953). Half of that is diffraction, which turns light too little to hide anything.
fn rain_extinction(millimetres_an_hour: f32) -> f32 {
    1.65e-4 * millimetres_an_hour.powf(0.63)
}
