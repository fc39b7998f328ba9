//! Bevy's lights, as the library takes them.
//!
//! Each is multiplied by the camera's exposure here. So fire and lightning, like Bevy's emissive materials, are as
//! bright at any exposure.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::pbr::{
    ExtractedDirectionalLight, ExtractedPointLight, ExtractedRectLight, GlobalClusterableObjectMeta, LightEntity,
    PointAndSpotLightViewEntities, ViewLightEntities, ViewShadowBindings,
};
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::RenderContext;
use bevy::render::texture::GpuImage;
use bevy::render::view::ExtractedView;
use pluvia::{Light, Lighting, glam};

use super::ambient::{AmbientKernel, AmbientMeter};
use super::shadows::{GatherKernel, Layer, ShadowMaps};
use crate::camera::Chosen;
use crate::convert::{light_in, point_in, vector_in};

/// The share of the sun's light that the ground sends back up, which Bevy's ambient light does not follow.
const GROUND_ALBEDO: f32 = 0.15;

#[derive(QueryData)]
pub struct LitView {
    camera: &'static ExtractedCamera,
    layers: Option<&'static RenderLayers>,
    ambient: Option<&'static AmbientLight>,
    cascades: &'static ViewLightEntities,
    shadows: &'static ViewShadowBindings,
}

type Lamp<'a> = (Entity, &'a ExtractedPointLight, &'a RenderLayers, &'a PointAndSpotLightViewEntities);

#[derive(SystemParam)]
pub struct SceneLights<'w, 's> {
    suns: Query<'w, 's, (Entity, &'static ExtractedDirectionalLight, &'static RenderLayers)>,
    lamps: Query<'w, 's, Lamp<'static>>,
    panels: Query<'w, 's, (&'static ExtractedRectLight, &'static RenderLayers)>,
    shadow_views: Query<'w, 's, (&'static ExtractedView, &'static LightEntity)>,
    indices: Res<'w, GlobalClusterableObjectMeta>,
    ambient: Res<'w, GlobalAmbientLight>,
    images: Res<'w, RenderAssets<GpuImage>>,
    kernels: (Res<'w, GatherKernel>, Res<'w, AmbientKernel>),
}

/// Pluvia's sky takes the sun's light above the air and the clouds, where Bevy's lights say what reaches the ground. So
/// the sun gets the strength under which a sky that gives `rain` mm/h is about as bright as those lights.
pub fn above_the_weather(mut lighting: Lighting, rain: f32) -> Lighting {
    /// Rain clouds let about a third of the light through.
    const DIMMING: f32 = 2.0;
    let gathered = lighting.sun + PI * glam::Vec3::splat(lighting.sky.element_sum() / 3.0);
    lighting.sun = gathered * (1.0 + DIMMING * rain / (rain + 1.0));
    lighting
}

/// One camera's light in this frame.
#[derive(Default)]
pub struct ViewLights {
    pub lamps: Vec<Light>,
    pub shadows: ShadowMaps,
    pub sun_shadows: Range<u32>,
    meter: AmbientMeter,
}

impl SceneLights<'_, '_> {
    pub fn gather(
        &self,
        context: &mut RenderContext,
        (view, chosen): (&LitViewItem, &Chosen),
        own: &mut ViewLights,
    ) -> Lighting {
        own.shadows.views.clear();
        let mut lighting = self.daylight(view, own);
        if let Some((map, intensity)) = chosen.environment.and_then(|(map, it)| Some((self.images.get(map)?, it))) {
            let [up, down] =
                own.meter.read(context, &self.kernels.1, map).map(|it| light_in(it, intensity * view.camera.exposure));
            (lighting.sky, lighting.ground) = (lighting.sky + up, lighting.ground + down);
        }
        self.lamps(view, chosen.focus, own);
        own.shadows.finish(context, &self.kernels.0, view.shadows);
        lighting
    }

    /// The brightest directional light is the sun. The others add to the sky.
    fn daylight(&self, view: &LitViewItem, own: &mut ViewLights) -> Lighting {
        let (layers, exposure) = (view.layers.unwrap_or_default(), view.camera.exposure);
        let (colour, brightness) =
            view.ambient.map_or((self.ambient.color, self.ambient.brightness), |it| (it.color, it.brightness));
        let ambient = light_in(colour.into(), brightness * exposure);
        let light = |sun: &ExtractedDirectionalLight| light_in(sun.color, sun.illuminance * exposure);
        let suns = || self.suns.iter().filter(|(.., own)| own.intersects(layers));
        let Some((entity, sun, _)) =
            suns().max_by(|a, b| light(a.1).element_sum().total_cmp(&light(b.1).element_sum()))
        else {
            own.sun_shadows = 0..0;
            return Lighting::new(glam::Vec3::Y, glam::Vec3::ZERO, ambient, ambient);
        };

        // A camera's cascades fill the first layers, in the order of its list.
        let cascades = view.cascades.lights.iter().enumerate().filter_map(|(layer, &cascade)| {
            match self.shadow_views.get(cascade) {
                Ok((view, &LightEntity::Directional { light_entity, .. })) if light_entity == entity => {
                    Some((view, Layer::Directional(layer)))
                }
                _ => None,
            }
        });
        own.sun_shadows = own.shadows.add(cascades, sun.shadow_depth_bias);
        let towards = vector_in(*sun.transform.back());
        let others = suns().filter(|it| it.0 != entity).map(|it| light(it.1)).sum::<glam::Vec3>() / (2.0 * PI);
        let bounced = light(sun) * towards.y.max(0.0) * GROUND_ALBEDO / PI;
        Lighting::new(towards, light(sun), ambient + others, ambient + bounced)
    }

    /// The nearest come first, so that they get the room for shadows.
    fn lamps(&self, view: &LitViewItem, eye: Vec3, own: &mut ViewLights) {
        let (layers, exposure) = (view.layers.unwrap_or_default(), view.camera.exposure);
        let count =
            |is_counted: fn(&ExtractedPointLight) -> bool| self.lamps.iter().filter(|it| is_counted(it.1)).count();
        // Bevy numbers the point lights and then the spot lights, whose maps are the last layers.
        let points = count(|lamp| lamp.spot_light_angles.is_none());
        let spot_maps = count(|lamp| lamp.spot_light_angles.is_some() && lamp.shadow_maps_enabled);
        let first_spot_map =
            (view.shadows.directional_light_depth_texture.depth_or_array_layers() as usize).saturating_sub(spot_maps);

        let mut lamps: Vec<_> = self.lamps.iter().filter(|(_, _, own, _)| own.intersects(layers)).collect();
        lamps.sort_by_cached_key(|(entity, lamp, ..)| {
            (lamp.transform.translation().distance_squared(eye).to_bits(), *entity)
        });
        own.lamps.clear();
        for (entity, lamp, _, faces) in lamps.into_iter().take(Light::MOST) {
            let intensity = light_in(lamp.color, lamp.intensity * exposure);
            let mut light = Light::new(point_in(lamp.transform.translation()), intensity, lamp.range.max(0.0));
            light.radius = lamp.radius.max(0.0);
            if let Some((inner, outer)) = lamp.spot_light_angles {
                light = light.spot(vector_in(*lamp.transform.forward()), inner.max(0.0), outer.max(0.0));
            }
            let index = self.indices.entity_to_index.get(&entity);
            let views = faces.iter().filter_map(|&face| match self.shadow_views.get(face).ok()? {
                (view, LightEntity::Point { face_index, .. }) => Some((view, Layer::Point(6 * index? + face_index))),
                (view, _) => Some((view, Layer::Directional(first_spot_map + index?.checked_sub(points)?))),
            });
            light.shadows = own.shadows.add(views, 0.0);
            own.lamps.push(light);
        }

        let panels = self.panels.iter().filter(|(_, own)| own.intersects(layers)).take(Light::MOST - own.lamps.len());
        own.lamps.extend(panels.map(|(panel, _)| {
            let (area, transform) = ((panel.width * panel.height).abs(), panel.transform);
            let intensity = light_in(panel.color, panel.intensity * area * exposure);
            let mut light = Light::new(point_in(transform.translation()), intensity, panel.range.max(0.0));
            light.radius = (area / PI).sqrt();
            light.spot(vector_in(*transform.forward()), 0.0, FRAC_PI_2)
        }));
    }
}
