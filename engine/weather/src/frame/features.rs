//! Which effects a view has.

use super::Settings;

/// The effects that a view has besides rain. An effect runs only if it is on both here and in the settings; otherwise
/// it holds no memory and runs no pass in that view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewFeatures {
    /// Wet surfaces, puddles, drips and rings on water.
    pub wetness: bool,
    /// The atmosphere.
    pub sky: bool,
    /// Clouds and their shadows.
    pub clouds: bool,
    /// Height fog, fog banks and the rain's haze.
    pub fog: bool,
    /// Pluvia's own water surface and waves. Water sources stop drops either way.
    pub water: bool,
    /// Smoke and fire.
    pub volumes: bool,
}

impl ViewFeatures {
    /// Every effect.
    pub const ALL: Self = Self { wetness: true, sky: true, clouds: true, fog: true, water: true, volumes: true };

    /// Drops, splashes, crowns, ripples and mist alone.
    pub const RAIN_ONLY: Self =
        Self { wetness: false, sky: false, clouds: false, fog: false, water: false, volumes: false };

    /// A copy of a world's settings in which every effect that the view lacks is off.
    pub(crate) fn restrict(self, settings: &Settings) -> Settings {
        let mut own = settings.clone();
        own.wet.enabled &= self.wetness;
        own.sky.enabled &= self.sky;
        own.clouds.enabled &= self.clouds;
        own.fog.enabled &= self.fog;
        own.water.enabled &= self.water;
        own.volumes.enabled &= self.volumes;
        own
    }
}
