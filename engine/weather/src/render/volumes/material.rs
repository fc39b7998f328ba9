//! How a volume looks.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, vec2};

use crate::frame::{Error, Result};

/// The numbers of one field.
trait Numbers {
    fn numbers(&mut self) -> &mut [f32];
}

impl<T: bytemuck::Pod> Numbers for T {
    fn numbers(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

macro_rules! material {
    ($($(#[doc = $doc:literal])* $name:ident: $type:ty = $default:expr, $low:literal to $high:literal;)*) => {
        /// How a volume looks. Each grid is measured against its own typical value, so the defaults suit any file at any
        /// size. Change fields directly, or by name with [`set`](Self::set).
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct VolumeMaterial {$(
            $(#[doc = $doc])*
            #[doc = concat!("\n\nFrom ", $low, " to ", $high, ".")]
            pub $name: $type,
        )*}

        impl Default for VolumeMaterial {
            fn default() -> Self {
                Self { $($name: $default),* }
            }
        }

        impl VolumeMaterial {
            /// Each field's name, and the range of its numbers.
            pub const FIELDS: &[(&str, RangeInclusive<f32>)] = &[$((stringify!($name), $low as f32..=$high as f32)),*];

            fn field(&mut self, name: &str) -> Option<&mut [f32]> {
                match name {
                    $(stringify!($name) => Some(self.$name.numbers()),)*
                    _ => None,
                }
            }
        }
    };
}

material! {
    /// The optical depth of typical smoke, across the whole volume.
    density: f32 = 40.0, 0 to 10_000;
    /// Above zero, it takes the place of `density`: the extinction per metre for each unit of the density grid.
    extinction: f32 = 0.0, 0 to 100_000;
    /// The smoke's albedo: about 0.3 for soot, and 1 for steam.
    colour: Vec3 = Vec3::splat(0.75), 0 to 1;
    /// How strongly it glows against the light.
    forwardness: f32 = 0.3, -0.9 to 0.9;
    /// Scales the light that is scattered more than once, which brightens thick smoke.
    scattering: f32 = 1.0, 0 to 2;
    /// Darkens thin edges that are lit from the front.
    powder: f32 = 0.3, 0 to 1;
    /// Scales its light from the sky and the ground.
    ambient: f32 = 1.0, 0 to 16;
    /// Scales the optical depth of its shadows, on itself and on all else.
    shadow: f32 = 1.0, 0 to 16;
    /// About the radiance of typical flame, in the host's units.
    fire: f32 = 1.2, 0 to 1e9;
    /// Multiplies its blackbody colour.
    fire_tint: Vec3 = Vec3::ONE, 0 to 16;
    /// The share of a typical flame below which there is none.
    fire_threshold: f32 = 0.1, 0 to 1.9;
    /// The power of the flame that its light follows.
    fire_falloff: f32 = 1.5, 0.1 to 8;
    /// The temperatures of the coolest and the hottest flame.
    kelvins: Vec2 = vec2(1000.0, 2400.0), 800 to 20_000;
    /// The value of the temperature grid that is hottest. At zero it is the grid's peak; below zero, the flame picks its
    /// own colour.
    hottest: f32 = 0.0, -1 to 1e9;
    /// The smoke in a typical flame, against typical smoke.
    soot: f32 = 0.1, 0 to 16;
    /// Multiplies the light that the fire gives to smoke and to the host's flame lights.
    glow: Vec3 = Vec3::ONE, 0 to 1000;
    /// The voxels within which each tongue of flame adds a sharp glow to the smoke beside it.
    glow_radius: f32 = 0.0, 0 to 32;
    /// The metres at which its flame lights have faded out. At zero, it is twelve times the volume's size.
    light_range: f32 = 0.0, 0 to 100_000;
    /// The seconds of the sequence over which its flame lights follow the fire.
    light_smoothing: f32 = 0.0, 0 to 10;
    /// The share by which its flame lights flicker, on top of the fire's own changes.
    light_flicker: f32 = 0.0, 0 to 1;
}

impl VolumeMaterial {
    /// A field's numbers.
    pub fn get(mut self, name: &str) -> Result<Vec<f32>> {
        self.field(name).map(|numbers| numbers.to_vec()).ok_or_else(|| Self::unknown(name))
    }

    /// Changes a field. One number serves for all of a colour. After an error, nothing has changed.
    pub fn set(&mut self, name: &str, numbers: &[f32]) -> Result<()> {
        let mut changed = *self;
        match (changed.field(name).ok_or_else(|| Self::unknown(name))?, numbers) {
            (field, &[number]) => field.fill(number),
            (field, _) if field.len() == numbers.len() => field.copy_from_slice(numbers),
            (field, _) => return Err(Error::Syntax(format!("a material's {name} takes {} numbers", field.len()))),
        }
        changed.check().map(|()| *self = changed)
    }

    pub(super) fn check(mut self) -> Result<()> {
        for (key, range) in Self::FIELDS {
            if let Some(number) = self.field(key).into_iter().flatten().find(|number| !range.contains(number)) {
                let expected = format!("numbers from {} to {}", range.start(), range.end());
                return Err(Error::BadSetting { key, value: number.to_string(), expected });
            }
        }
        Ok(())
    }

    fn unknown(name: &str) -> Error {
        let names: Vec<_> = Self::FIELDS.iter().map(|field| field.0).collect();
        Error::Syntax(format!("a material has no {name:?}; it has {}", names.join(", ")))
    }
}
