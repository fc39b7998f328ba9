//! The component that gives a camera weather.

use bevy::prelude::*;
use pluvia::ViewFeatures;

/// Gives a 3D camera weather of its own, and says which effects it has beside what falls.
///
/// While no camera has one, the main camera has the default. Of the active ones, that is on a window if any is, sees
/// render layer 0 if any does, and is the first to be drawn.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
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
    /// How many metres ahead of the camera the weather is centred. It is zero by default, and for a camera that looks
    /// from afar, as an isometric one does, it is the distance to the action.
    pub focus_distance: f32,
}

impl WeatherCamera {
    /// Every effect.
    pub const ALL: Self =
        Self { wetness: true, volumes: true, sky: true, clouds: true, fog: true, water: true, focus_distance: 0.0 };

    pub(crate) fn features(self) -> ViewFeatures {
        let mut it = ViewFeatures::RAIN_ONLY;
        (it.wetness, it.volumes, it.water) = (self.wetness, self.volumes, self.water);
        (it.sky, it.clouds, it.fog) = (self.sky, self.clouds, self.fog);
        it
    }
}

impl Default for WeatherCamera {
    fn default() -> Self {
        Self { wetness: true, volumes: true, sky: false, clouds: false, fog: false, water: false, focus_distance: 0.0 }
    }
}

/// A camera that has weather in this frame.
#[derive(Clone)]
pub(crate) struct Chosen {
    pub entity: Entity,
    pub effects: WeatherCamera,
    /// The centre of its weather, and the way that it looks.
    pub focus: Vec3,
    pub forward: Vec3,
    /// The diffuse map of its [`EnvironmentMapLight`], and the intensity.
    pub environment: Option<(AssetId<Image>, f32)>,
}
