//! The component that gives a camera weather.

use bevy::prelude::*;
use pluvia::ViewFeatures;

/// Gives a 3D camera weather of its own, and says which effects it has beside what falls.
///
/// While no camera has one, the main camera has the default: it is the first that is drawn of the active ones, and one
/// on a window comes before one on an image.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
pub struct WeatherCamera {
    /// Wet, puddled and snowy surfaces. On by default.
    pub wetness: bool,
    /// Any [`Volume3d`](crate::Volume3d). On by default.
    pub volumes: bool,
    /// Pluvia's sky, in place of the clear colour or the sky box.
    pub sky: bool,
    /// Its clouds and lightning.
    pub clouds: bool,
    /// Its fog, and the rain's haze.
    pub fog: bool,
    /// Its water, on meshes that are both [`WeatherRole::Water`](crate::WeatherRole::Water) and a
    /// [`RainProxy`](crate::RainProxy).
    pub water: bool,
}

impl WeatherCamera {
    /// Every effect.
    pub const ALL: Self = Self { wetness: true, volumes: true, sky: true, clouds: true, fog: true, water: true };

    pub(crate) fn features(self) -> ViewFeatures {
        let mut it = ViewFeatures::RAIN_ONLY;
        (it.wetness, it.volumes, it.water) = (self.wetness, self.volumes, self.water);
        (it.sky, it.clouds, it.fog) = (self.sky, self.clouds, self.fog);
        it
    }
}

impl Default for WeatherCamera {
    fn default() -> Self {
        Self { sky: false, clouds: false, fog: false, water: false, ..Self::ALL }
    }
}

/// A camera that has weather in this frame.
#[derive(Clone)]
pub(crate) struct Chosen {
    pub entity: Entity,
    pub effects: WeatherCamera,
    pub transform: GlobalTransform,
    /// The diffuse map of its [`EnvironmentMapLight`], and the intensity.
    pub environment: Option<(AssetId<Image>, f32)>,
}
