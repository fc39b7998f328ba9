//! The waves: a sum of sines in each of four bands of wavelength, with the dispersion of deep water.
//!
//! They depend only on the time and the settings, so simulation and drawing each compute their own, and agree.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles, Vec4};
use pluvia_gpu::{Commands, Device, Image, Sampling, vk};
use pluvia_shaders::sim::waves::synthesise::{self, WAVES};
use pluvia_shaders::sim::waves::wave_bands::{BANDS, RAISED_BANDS, WaveBands};

use crate::frame::{Result, Settings, filtered, random4, sea_state};

const TEXELS: u32 = 192;
/// The fewest wavelengths across a band's tile. The most is this times `RATIO`.
const FEWEST: f32 = 6.0;
/// Each band's waves are this many times shorter than those of the one before.
const RATIO: f32 = 3.3;
/// The width of the first band's tile, in multiples of `water.wave_length`.
const MAIN_WAVES: f32 = 8.5;
const GRAVITY: f64 = 9.81;
/// Surface tension over density, in m³/s².
const TENSION: f64 = 7.4e-5;

pub fn band_maps(device: &Device, bands: u32) -> Result<Image> {
    let mut desc = filtered("waves/bands", [TEXELS; 2]).sampling(Sampling::Repeat);
    (desc.size[2], desc.view) = (bands, vk::ImageViewType::TYPE_2D_ARRAY);
    Ok(Image::new(device, desc)?)
}

/// Fills as many bands as `maps` has layers, and returns the constants for sampling them in the space of `origin`.
pub fn synthesise(
    commands: &mut Commands<'_>,
    maps: &Image,
    settings: &Settings,
    time: f64,
    origin: DVec3,
) -> WaveBands {
    let (water, wind) = (&settings.water, settings.rain.wind.xz());
    let mut table = [Vec4::ZERO; (BANDS * WAVES) as usize];
    let mut wave_bands =
        WaveBands { highest: sea_state::highest(settings), wavelength: water.wave_length, ..WaveBands::default() };
    let mut constants = synthesise::Constants::default();
    for (band, table) in table.chunks_mut(WAVES as usize).enumerate() {
        let tile = MAIN_WAVES * water.wave_length / RATIO.powi(band as i32);
        let (mut heights, mut slopes) = (0.0, 0.0);
        for (index, wave) in table.iter_mut().enumerate() {
            let chance = random4((band << 8 | index) as u64);
            let count = FEWEST * RATIO.powf((index as f32 + chance.x) / WAVES as f32);
            let cycles = (Vec2::from_angle(2.399_963 * index as f32 + band as f32) * count).round();
            let number = TAU * f64::from(cycles.length() / tile);
            let phase = TAU * f64::from(chance.y) - (GRAVITY * number + TENSION * number.powi(3)).sqrt() * time;
            // All waves are about equally steep, except that those running across the wind or against it are weaker.
            let along = cycles.normalize().dot(wind) / (1.0 + wind.length());
            let amplitude = (0.6 + 0.8 * chance.z) * (if band < 2 { 2.0 } else { 0.8 } * along).exp() / number as f32;
            *wave = (cycles * TAU as f32).extend(phase.rem_euclid(TAU) as f32).extend(amplitude);
            (heights, slopes) = (heights + amplitude.powi(2) / 2.0, slopes + (amplitude * number as f32).powi(2) / 2.0);
        }
        // The second band is as steep as the first, so it has 1 / RATIO² of the first's variance.
        let raised =
            sea_state::deviation(settings) / (1.0 + RATIO.powi(-2)).sqrt() / RATIO.powi(band as i32) / heights.sqrt();
        let scale = if band < RAISED_BANDS as usize {
            raised
        } else {
            water.chop * sea_state::windiness(settings) / slopes.sqrt()
        };
        table.iter_mut().for_each(|wave| wave.w *= scale);
        let start: DVec2 = (origin.xz() / f64::from(tile)).fract_gl();
        wave_bands.bands[band] = start.as_vec2().extend(tile.recip()).extend(slopes * scale * scale);
        (constants.tiles_per_metre[band], constants.wavenumbers[band]) = (tile.recip(), (slopes / heights).sqrt());
        constants.deviations[band] = heights.sqrt() * scale;
    }
    let waves = &commands.uniform(&table);
    commands.pass(synthesise::Bindings { waves, maps }).constants(constants).dispatch(maps.size());
    wave_bands
}
