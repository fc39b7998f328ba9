//! A scene that is ready to be walked in: its meshes, its lamps and its moving parts.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DAffine3, DVec3, Vec3};
use pluvia::Volume;
use pluvia::assets::{Aabb, LightShape, Mesh, Scene, Surface};
use pluvia_town::{Cast, Lamp, Props, Town, VIEWPOINT};

use crate::eye::Eye;
use crate::renderer::Quality;

/// The candelas of a glTF light that is one unit strong here.
pub const CANDELAS: f32 = 50.0;

pub struct Stage {
    pub scene: Scene,
    /// Where the scene is best seen from, if it says.
    pub viewpoint: Option<Eye>,
    /// Smoke and fire, beside those of a scene file.
    pub volumes: Vec<Volume>,
    /// One for each model.
    meshes: Vec<Arc<Mesh>>,
    props: Props,
}

impl Stage {
    /// Reads a scene, or with no file generates the town.
    pub fn open(file: Option<&Path>, quality: Quality) -> Result<Self> {
        let Some(file) = file else { return Self::town(quality) };
        if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pvol")) {
            return crate::plinth::stage(file);
        }
        let scene = Scene::load(file)?;
        scene.warnings.iter().for_each(|warning| tracing::warn!("{}: {warning}", file.display()));
        Self::new(scene).with_context(|| file.display().to_string())
    }

    pub fn new(mut scene: Scene) -> Result<Self> {
        if scene.is_animated() {
            scene.pose(0.0);
        }
        Ok(Self { meshes: scene.meshes()?, scene, viewpoint: None, volumes: Vec::new(), props: Props::default() })
    }

    fn town(quality: Quality) -> Result<Self> {
        let is_cheap = quality == Quality::Low;
        let town = Town::new(if is_cheap { 128 } else { 1024 });
        let (volumes, viewpoint) = (town.volumes(is_cheap)?, Some(Eye::looking_at(VIEWPOINT[0], VIEWPOINT[1])));
        Ok(Self { viewpoint, volumes, props: town.props, ..Self::new(town.scene)? })
    }

    pub fn cast(&self) -> Option<Cast> {
        self.props.cast
    }

    pub fn is_cast(&self, node: usize) -> bool {
        self.cast().is_some_and(|cast| cast.contains(node))
    }

    /// Puts the moving nodes where they are at `time`, after a step of some `seconds`.
    pub fn advance(&mut self, time: f64, seconds: f64, visitor: DVec3) {
        if self.scene.is_animated() {
            self.scene.pose(time);
        }
        self.props.pose(&mut self.scene, time);
        self.props.swing_doors(&mut self.scene, visitor, seconds);
    }

    /// Every lamp, where it now is.
    pub fn lamps(&self) -> Vec<Lamp> {
        let from_file = self.scene.lights.iter().filter_map(|light| {
            let (place, intensity) = (light.world_from_light(&self.scene), light.colour * light.intensity / CANDELAS);
            let cone = match light.shape {
                LightShape::Point => None,
                LightShape::Spot { outer, .. } => {
                    Some((-place.matrix3.z_axis.as_vec3().try_normalize()?, outer.max(0.01)))
                }
                _ => return None,
            };
            let range = light.range.unwrap_or(Lamp::range_for(intensity));
            (intensity.max_element() > 0.0 && range > 0.0).then_some(Lamp {
                position: place.translation,
                intensity,
                radius: 0.1,
                range,
                cone,
            })
        });
        self.props.lamps(&self.scene).chain(from_file).collect()
    }

    /// Each node's mesh, and where it stands.
    pub fn placed_meshes(&self) -> impl Iterator<Item = (&Arc<Mesh>, DAffine3)> {
        let nodes = self.scene.nodes.iter().enumerate().filter(|(index, _)| !self.is_cast(*index));
        // The town's sea bears nobody.
        let nodes = nodes.map(|(_, node)| node).filter(|node| node.surface != Surface::Water || self.cast().is_none());
        nodes.map(|node| (&self.meshes[node.model], node.world_from_model))
    }

    /// The nodes that come within `reach` metres of a point.
    pub fn near(&self, point: DVec3, reach: f32) -> Obstacles<'_> {
        let near = self.placed_meshes().filter(|(mesh, place)| {
            let from_point = DAffine3::from_translation(-point) * *place;
            mesh.bounds().transformed(from_point.as_affine3a()).distance_to(Vec3::ZERO) <= reach
        });
        Obstacles(
            near.map(|(mesh, place)| (mesh, place.inverse())).filter(|(_, inverse)| inverse.is_finite()).collect(),
        )
    }
}

/// Meshes to cast rays at, each with its `model_from_world`.
pub struct Obstacles<'a>(Vec<(&'a Arc<Mesh>, DAffine3)>);

/// Where a ray met an obstacle.
pub struct Contact {
    /// Metres along the ray.
    pub distance: f64,
    /// The unit normal on the ray's side.
    pub normal: DVec3,
}

impl Obstacles<'_> {
    /// The triangles that may come within `reach` metres of a point, measured from it.
    pub fn triangles(&self, point: DVec3, reach: f32) -> Vec<[Vec3; 3]> {
        let mut found = Vec::new();
        for (mesh, model_from_world) in &self.0 {
            let model_from_point = *model_from_world * DAffine3::from_translation(point);
            let region = Aabb::new(Vec3::ZERO, Vec3::ZERO).grown(reach).transformed(model_from_point.as_affine3a());
            let outward = model_from_point.inverse();
            let place = |corner: Vec3| outward.transform_point3(corner.into()).as_vec3();
            found.extend(mesh.triangles_near(region).map(|corners| corners.map(place)));
        }
        found
    }

    /// The first surface within `reach` metres along a unit direction.
    pub fn raycast(&self, origin: DVec3, direction: DVec3, reach: f64) -> Option<Contact> {
        self.0.iter().fold(None, |nearest: Option<Contact>, (mesh, model_from_world)| {
            let (from, along) =
                (model_from_world.transform_point3(origin), model_from_world.transform_vector3(direction));
            let reach = nearest.as_ref().map_or(reach, |contact| contact.distance);
            let contact = mesh.raycast(from.as_vec3(), along.as_vec3(), reach as f32).map(|hit| Contact {
                distance: hit.distance.into(),
                normal: (model_from_world.matrix3.transpose() * hit.normal.as_dvec3()).normalize_or_zero(),
            });
            contact.or(nearest)
        })
    }
}
