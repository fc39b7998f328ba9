//! The stage for a user's model: its measurements, and ground to the horizon if it brings none.

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec3Swizzles};
use pluvia_assets::{Model, Node, Primitive, Role, Scene, Surface};
use rayon::prelude::*;

/// A model that is this many metres wide, and low, has ground enough of its own.
const WIDE_ENOUGH: f64 = 150.0;
/// A model this many metres across, or up to ten times that, is of human scale.
const HUMAN_SCALE: f64 = 6.0;
/// A model at least this many metres wide, and much wider than it is tall, is an environment to stand in. Any other is
/// an object to look at from outside.
const ENVIRONMENT_WIDTH: f64 = 30.0;
/// The ground reaches two to this power of metres, at human scale.
const RINGS: u32 = 14;
/// At this scale it is within the size that a source may have.
const LARGEST_PAVING: f32 = 100.0;
const TEXTURE_SIDE: usize = 1024;

/// The box round a model, without its backdrops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub low: DVec3,
    pub high: DVec3,
}

impl Stage {
    /// `None` for a scene with nothing in it.
    pub fn of(scene: &Scene) -> Option<Self> {
        Self::round(scene, |index| !scene.nodes[index].marks.is_backdrop())
    }

    /// The box round some of a scene's nodes, by their indices.
    pub fn round(scene: &Scene, is_wanted: impl Fn(usize) -> bool + Sync) -> Option<Self> {
        /// A scene with more triangles than this is measured by its models' boxes.
        const MOST_TRIANGLES: usize = 20_000_000;
        let union = |a: Self, b: Self| Self { low: a.low.min(b.low), high: a.high.max(b.high) };
        let corners = |model: &Model| {
            let points = || model.primitives.iter().flat_map(|primitive| &primitive.positions).copied();
            let (low, high) = (points().fold(Vec3::MAX, Vec3::min), points().fold(Vec3::MIN, Vec3::max));
            [0, 1, 2, 3, 4, 5, 6, 7].map(|bits| Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), high, low))
        };
        let boxes = (scene.triangle_count() > MOST_TRIANGLES).then(|| Vec::from_iter(scene.models.iter().map(corners)));
        let of_node = |(_, node): (usize, &Node)| {
            let (primitives, at) = (&scene.models[node.model].primitives, |point| Self { low: point, high: point });
            let placed = |point: &Vec3| at(node.world_from_model.transform_point3(point.as_dvec3()));
            match &boxes {
                _ if primitives.is_empty() || node.world_from_model.matrix3 == glam::DMat3::ZERO => None,
                Some(boxes) => boxes[node.model].iter().map(placed).reduce(union),
                None => {
                    let used = primitives.iter().flat_map(|primitive| {
                        let posed: Vec<_> = scene.posed_vertices(node, primitive).map(|(point, _)| point).collect();
                        primitive.indices.as_flattened().iter().map(move |&vertex| at(posed[vertex as usize]))
                    });
                    used.reduce(union)
                }
            }
        };
        scene.nodes.par_iter().enumerate().filter(|(index, _)| is_wanted(*index)).filter_map(of_node).reduce_with(union)
    }

    pub fn centre(&self) -> DVec3 {
        self.low.midpoint(self.high)
    }

    pub fn size(&self) -> DVec3 {
        self.high - self.low
    }

    pub fn is_environment(&self) -> bool {
        self.size().xz().min_element() >= ENVIRONMENT_WIDTH.max(2.0 * self.size().y)
    }

    /// How much larger the model is than the things that people stand among. Shadows, paving and rain are scaled by it.
    pub fn scale(&self) -> f32 {
        let across = self.size().length() / HUMAN_SCALE;
        if self.is_environment() { 1.0 } else { (across / across.clamp(1.0, 10.0)).clamp(0.03, 1e4) as f32 }
    }

    pub fn needs_ground(&self) -> bool {
        !self.is_environment() || self.size().xz().min_element() < WIDE_ENOUGH
    }

    /// The ground lies just under the model, so that it does not flicker through the model's own floor.
    pub fn floor(&self) -> f64 {
        self.low.y - 0.004 * f64::from(self.scale().max(0.25))
    }

    /// A node that places the model of [`add_ground`] under this stage.
    pub(crate) fn ground(&self, model: usize) -> Node {
        // A giant is seen from so far that only giant paving shows.
        let scale = DVec3::splat(
            if self.scale() > 1.0 { (10.0 * self.scale()).min(LARGEST_PAVING) } else { self.scale().max(0.15) }.into(),
        );
        let place = DAffine3::from_translation(self.centre().with_y(self.floor())) * DAffine3::from_scale(scale);
        let mut node = Node::new("the stage's ground", model, place);
        // A plane needs no distance field.
        (node.surface, node.marks.role) = (Surface::Ground, Some(Role::RoofOnly));
        node
    }
}

/// Adds a model of paving to a scene, and returns its index. It is rings that double in size, so that the triangles near
/// the middle are small enough for single precision.
pub(crate) fn add_ground(scene: &mut Scene) -> usize {
    let (mut material, textures, tile) = pluvia_town::paving(TEXTURE_SIDE, scene.textures.len());
    let ring =
        |ring: u32| [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|at| Vec2::from(at) * (1 << ring) as f32);
    let corners: Vec<_> = (2..=RINGS).flat_map(ring).collect();
    let sides = (0..corners.len() as u32 - 4).flat_map(|inner| {
        let next = inner / 4 * 4 + (inner + 1) % 4;
        [[inner, inner + 4, next + 4], [inner, next + 4, next]]
    });
    let (positions, triangles) = (corners.iter().map(|at| Vec3::new(at.x, 0.0, at.y)), [[0, 1, 2], [0, 2, 3]]);
    let mut paving =
        Primitive::new(positions.collect(), triangles.into_iter().chain(sides).collect(), scene.materials.len());
    paving.uvs = corners.iter().map(|corner| corner / tile).collect();
    // It is not seen from beneath. With no name, it is not listed among the model's materials.
    (material.double_sided, material.name) = (false, String::new());
    scene.materials.push(material);
    scene.textures.extend(textures);
    scene.models.push(Model::new("the stage's ground", vec![paving]));
    scene.models.len() - 1
}
