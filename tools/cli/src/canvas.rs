//! Pictures with labels, for previews and maps.

use anyhow::Result;
use glam::{Vec2, Vec3};
use image::codecs::png::PngEncoder;
use image::{Rgb, RgbImage};
use pluvia_frontend::Output;
use rayon::prelude::*;

/// Colours are sRGB, from 0 to 1.
pub const PAPER: Vec3 = Vec3::new(0.09, 0.10, 0.12);
pub const INK: Vec3 = Vec3::new(0.9, 0.91, 0.93);

pub struct Canvas(RgbImage);

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        Self(RgbImage::from_pixel(width, height, pixel(PAPER)))
    }

    /// Fills a rectangle. `colour` is given points from (0, 0) at its top left to (1, 1), four for each pixel.
    pub fn paint(&mut self, [left, top]: [u32; 2], [width, height]: [u32; 2], colour: impl Fn(Vec2) -> Vec3 + Sync) {
        const SAMPLES: [[f32; 2]; 4] = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];
        let size = Vec2::new(width as f32, height as f32);
        let mean = |index: u32| {
            let corner = Vec2::new((index % width) as f32, (index / width) as f32);
            SAMPLES.into_iter().map(|offset| colour((corner + Vec2::from(offset)) / size)).sum::<Vec3>() / 4.0
        };
        let colours: Vec<_> = (0..width * height).into_par_iter().map(mean).collect();
        for (index, colour) in (0..).zip(colours) {
            self.set(left + index % width, top + index / width, colour);
        }
    }

    /// Writes in letters 8 pixels wide and 16 high.
    pub fn write(&mut self, [left, top]: [u32; 2], text: &str) {
        for (column, letter) in (0..).zip(text.chars()) {
            let glyph = match letter as usize {
                code @ 0x20..0x7f => font8x8::legacy::BASIC_LEGACY[code],
                code @ 0xa0..0x100 => font8x8::legacy::LATIN_LEGACY[code - 0xa0],
                _ => font8x8::legacy::BASIC_LEGACY[usize::from(b'?')],
            };
            for (x, y) in (0..128).map(|at| (at % 8, at / 8)).filter(|(x, y)| glyph[*y as usize / 2] >> x & 1 == 1) {
                self.set(left + 8 * column + x, top + y, INK);
            }
        }
    }

    pub fn set(&mut self, x: u32, y: u32, colour: Vec3) {
        if let Some(found) = self.0.get_pixel_mut_checked(x, y) {
            *found = pixel(colour);
        }
    }

    pub fn save(&self, file: &Output) -> Result<()> {
        file.write(|out| self.0.write_with_encoder(PngEncoder::new(out)).map_err(std::io::Error::other))
    }
}

fn pixel(colour: Vec3) -> Rgb<u8> {
    Rgb((colour * 255.0).round().to_array().map(|channel| channel as u8))
}

/// The end of some text, in at most `letters`.
pub fn tail(text: &str, letters: usize) -> String {
    match text.chars().count() {
        length if length > letters => "...".chars().chain(text.chars().skip(length - letters + 3)).collect(),
        _ => text.into(),
    }
}
