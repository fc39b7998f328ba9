//! Chooses the cameras that have weather.

use bevy::camera::RenderTarget;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

use crate::camera::{Chosen, WeatherCamera};
use crate::weather::Weather;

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
    let rank = |(entity, (camera, target, _), (_, layers, _)): &Candidate| {
        let sees_world = layers.unwrap_or_default().intersects(&default());
        (!matches!(target, RenderTarget::Window(_)), !sees_world, camera.order, entity.index())
    };
    let main = active().min_by_key(rank).filter(|_| !is_any_marked).map(|(entity, ..)| entity);
    if let Some(main) = main.filter(|&main| active().count() > 1 && cameras.chosen.iter().all(|it| it.entity != main)) {
        info!("Of several cameras, {main} has the weather; give a `WeatherCamera` to those that should");
    }

    let mut seen = None::<RenderLayers>;
    cameras.chosen.clear();
    for (entity, (.., effects), (&transform, layers, light)) in active() {
        let Some(effects) = effects.copied().or((main == Some(entity)).then(default)) else { continue };
        let environment = light.map(|light| (light.diffuse_map.id(), light.intensity));
        let forward = transform.affine().transform_vector3(Vec3::NEG_Z).normalize_or_zero();
        let focus = transform.translation() + effects.focus_distance * forward;
        cameras.chosen.push(Chosen { entity, effects, focus, forward, environment });
        seen = Some(seen.unwrap_or(RenderLayers::none()).union(layers.unwrap_or_default()));
    }
    cameras.layers = seen.unwrap_or_else(|| cameras.layers.clone());
}
