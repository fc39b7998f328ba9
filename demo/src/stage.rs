//! A scene that is ready to be walked in: its meshes, its lamps and its moving parts.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DAffine3, DVec3, Vec3};
use pluvia::assets::{Mesh, Scene};

use crate::eye::Eye;
use crate::renderer::Lamp;
use crate::square;

/// What a scene has beside its geometry.
#[derive(Default)]
pub struct Props {
    pub fixtures: Vec<Fixture>,
    pub movers: Vec<Mover>,
}

/// A lamp, in the frame of the node that carries it.
pub struct Fixture {
    pub node: usize,
    pub lamp: Lamp,
}

/// A node that follows a timetable.
pub struct Mover {
    pub node: usize,
    /// Its place after some seconds.
    pub route: fn(f64) -> DAffine3,
}

pub struct Stage {
    pub scene: Scene,
    /// Where the scene is best seen from, if it says.
    pub viewpoint: Option<Eye>,
    /// One for each model.
    meshes: Vec<Arc<Mesh>>,
    props: Props,
}

impl Stage {
    /// Reads a scene, or with no file generates the square.
    pub fn open(file: Option<&Path>) -> Result<Self> {
        let Some(file) = file else {
            let (scene, props, viewpoint) = square::build();
            return Self::new(scene, props, Some(viewpoint));
        };
        let scene = Scene::load(file)?;
        scene.warnings.iter().for_each(|warning| tracing::warn!("{}: {warning}", file.display()));
        Self::new(scene, Props::default(), None).with_context(|| file.display().to_string())
    }

    pub fn new(scene: Scene, props: Props, viewpoint: Option<Eye>) -> Result<Self> {
        let meshes = scene.meshes()?;
        let mut stage = Self { scene, viewpoint, meshes, props };
        stage.advance(0.0);
        Ok(stage)
    }

    /// Puts the moving nodes where they are at `time`.
    pub fn advance(&mut self, time: f64) {
        if self.scene.is_animated() {
            self.scene.pose(time);
        }
        for &Mover { node, route } in &self.props.movers {
            self.scene.nodes[node].world_from_model = route(time);
        }
    }

    /// Every lamp, where it now is.
    pub fn lamps(&self) -> Vec<Lamp> {
        let place = |fixture: &Fixture| fixture.lamp.moved(self.scene.nodes[fixture.node].world_from_model);
        self.props.fixtures.iter().map(place).collect()
    }

    /// Each node's mesh, and where it stands.
    pub fn placed_meshes(&self) -> impl Iterator<Item = (&Arc<Mesh>, DAffine3)> {
        self.scene.nodes.iter().map(|node| (&self.meshes[node.model], node.world_from_model))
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
