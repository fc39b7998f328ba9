//! The arguments of an MTL statement that names an image.

use glam::{Affine2, Vec2, Vec4};

use super::statements::{first_word, number};
use crate::Wrap;
use crate::import::Mapping;
use crate::import::derived::Levels;

/// An image, with its options.
#[derive(Clone, Copy)]
pub(super) struct Map {
    /// `-s` and `-o`, with v upwards.
    scale: Vec2,
    offset: Vec2,
    pub wrap: Wrap,
    /// `-bm`.
    pub bump: f32,
    /// The image, with `-imfchan` and `-mm`.
    pub levels: Levels,
}

impl Map {
    /// Parses the options, which Maya also writes after the name, and the file's name, which may hold spaces. The
    /// caller then fills in the image.
    pub fn read(mut rest: &[u8]) -> (Self, &[u8]) {
        let levels = Levels { image: 0, channel: None, base: 0.0, gain: 1.0 };
        let mut map = Self { scale: Vec2::ONE, offset: Vec2::ZERO, wrap: Wrap::Repeat, bump: 1.0, levels };
        while let Some(after) = map.take(rest) {
            rest = after;
        }
        let (start, mut length) = (rest, 0);
        while !rest.is_empty() && first_word(rest).0 != b"#" && map.take(rest).is_none() {
            let (word, after) = first_word(rest);
            (length, rest) = (start.len() - rest.len() + word.len(), after);
        }
        while let Some(after) = map.take(rest) {
            rest = after;
        }
        (map, unquoted(&start[..length]))
    }

    /// Applies the option that some text starts with, if it does, and returns what follows it.
    fn take<'a>(&mut self, text: &'a [u8]) -> Option<&'a [u8]> {
        let (option, mut rest) = first_word(text);
        let mut numbers = |mut values: [f32; 3], most: usize| {
            for value in &mut values[..most] {
                let (word, after) = first_word(rest);
                let Some(number) = number(word).filter(|number: &f32| number.is_finite()) else { break };
                (*value, rest) = (number, after);
            }
            values
        };
        match &option.to_ascii_lowercase()[..] {
            b"-s" => self.scale = Vec2::from_slice(&numbers([1.0; 3], 3)),
            b"-o" => self.offset = Vec2::from_slice(&numbers([0.0; 3], 3)),
            b"-bm" => [self.bump, ..] = numbers([1.0; 3], 1),
            b"-mm" => [self.levels.base, self.levels.gain, _] = numbers([0.0, 1.0, 0.0], 2),
            b"-t" | b"-boost" | b"-texres" => _ = numbers([0.0; 3], if option.len() == 2 { 3 } else { 1 }),
            switch @ (b"-clamp" | b"-imfchan" | b"-blendu" | b"-blendv" | b"-cc" | b"-type" | b"-colorspace") => {
                let (value, after) = first_word(rest);
                rest = after;
                match (switch, &value.to_ascii_lowercase()[..]) {
                    (b"-clamp", b"on") => self.wrap = Wrap::Clamp,
                    (b"-imfchan", b"r") => self.levels.channel = Some(Vec4::X),
                    (b"-imfchan", b"g") => self.levels.channel = Some(Vec4::Y),
                    (b"-imfchan", b"b") => self.levels.channel = Some(Vec4::Z),
                    (b"-imfchan", b"m") => self.levels.channel = Some(Vec4::W),
                    (b"-imfchan", b"l") => self.levels.channel = Some(Levels::LUMINANCE),
                    _ => {}
                }
            }
            _ => return None,
        }
        Some(rest)
    }

    /// The UV transform, for coordinates whose v is already flipped to run downwards.
    pub fn mapping(&self) -> Mapping {
        let offset = Vec2::new(self.offset.x, 1.0 - self.scale.y - self.offset.y);
        Mapping { set: 0, transform: Affine2::from_scale_angle_translation(self.scale, 0.0, offset) }
    }
}

pub(super) fn unquoted(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\"")).unwrap_or(name)
}
