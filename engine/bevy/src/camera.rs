//! Which cameras have weather.

use bevy::camera::RenderTarget;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use pluvia::ViewFeatures;

use crate::weather::Weather;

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

#[derive(Resource, Default)]
pub(crate) struct Cameras {
    pub chosen: Vec<Chosen>,
    /// All that they see. It stays as it is while there is no camera.
    pub layers: RenderLayers,
}

type Candidate<'a> = (
    Entity,
    (&'a Camera, &'a RenderTarget, Option<&'a WeatherCamera>),
    (&'a GlobalTransform, Option<&'a RenderLayers>, Option<&'a EnvironmentMapLight>),
);

pub(crate) fn choose(weather: Res<Weather>, all: Query<Candidate, With<Camera3d>>, mut cameras: ResMut<Cameras>) {
    let active = || all.iter().filter(|(_, (camera, ..), _)| camera.is_active && weather.enabled);
    let is_any_marked = all.iter().any(|(_, (.., effects), _)| effects.is_some());
    let rank = |(entity, (camera, target, _), _): &Candidate| {
        (!matches!(target, RenderTarget::Window(_)), camera.order, entity.index())
    };
    let main = active().min_by_key(rank).filter(|_| !is_any_marked).map(|(entity, ..)| entity);

    let mut seen = None::<RenderLayers>;
    cameras.chosen.clear();
    for (entity, (.., effects), (&transform, layers, light)) in active() {
        let Some(effects) = effects.copied().or((main == Some(entity)).then(default)) else { continue };
        let environment = light.map(|light| (light.diffuse_map.id(), light.intensity));
        cameras.chosen.push(Chosen { entity, effects, transform, environment });
        seen = Some(seen.unwrap_or(RenderLayers::none()).union(layers.unwrap_or_default()));
    }
    cameras.layers = seen.unwrap_or_else(|| cameras.layers.clone());
}
