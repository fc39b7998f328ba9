//! What the library works out from a whole scene, asked of one mesh: whether it is a sky dome, and where it drains.

use bevy::ecs::name::NameOrEntityItem;
use bevy::log::{info, warn};
use pluvia::Drain;
use pluvia::assets::{self, Marks, Model, Node, Primitive, Scene};
use pluvia::glam::{self, DAffine3, Vec3Swizzles, vec3};

use super::geometry::Geometry;

/// A sky spans at least this many metres along x and z, and has at most this many triangles.
const SKY_WIDTH: f32 = 50.0;
const SKY_TRIANGLES: usize = 100_000;
/// From this width, a shader that cannot be seen into is taken to be unlit.
const VAST_WIDTH: f32 = 200.0;

fn scene_of(geometry: &Geometry, name: String, place: DAffine3) -> Scene {
    let (mut scene, Primitive { positions, indices, .. }) = (Scene::default(), &geometry.primitive);
    scene.models.push(Model::new("", vec![Primitive::new(positions.clone(), indices.clone(), 0)]));
    scene.materials.push(assets::Material::default());
    scene.nodes.push(Node::new(name, 0, place));
    scene
}

/// What an entity's material says of it.
#[derive(Clone, Copy, PartialEq)]
pub struct Evidence {
    /// It is unlit, glows, or casts no shadow.
    pub is_self_lit: bool,
    pub has_own_shader: bool,
}

/// Whether a mesh is a sky round the level, which would keep all rain off it.
#[derive(Default)]
pub struct Backdrop {
    pub is_one: bool,
    /// What that was decided from: the mesh's triangle count, its width in metres, and its material.
    judged: Option<(usize, f32, Evidence)>,
}

fn size_of(geometry: &Geometry, place: DAffine3) -> glam::Vec3 {
    geometry.bounds.transformed(place.as_affine3a()).size()
}

impl Backdrop {
    /// Whether it has been scaled so far that it must be judged again.
    pub fn is_outgrown(&self, geometry: &Geometry, place: DAffine3) -> bool {
        self.judged.is_some_and(|(_, old, _)| {
            let new = size_of(geometry, place).xz().min_element();
            old.max(new) >= SKY_WIDTH && (old.min(new) < SKY_WIDTH || old.max(new) > 1.5 * old.min(new))
        })
    }

    /// `eye` stands for the level.
    pub fn judge(
        &mut self,
        geometry: &Geometry,
        (name, place): (&NameOrEntityItem, DAffine3),
        evidence: Evidence,
        eye: glam::DVec3,
    ) {
        let (size, Primitive { positions, indices, .. }) = (size_of(geometry, place), &geometry.primitive);
        let is_known = self.judged.is_some_and(|(count, _, old)| (count, old) == (indices.len(), evidence));
        if is_known && !self.is_outgrown(geometry, place) {
            return;
        }
        let (width, was_one) = (size.xz().min_element(), self.is_one);
        *self = Self { is_one: false, judged: Some((indices.len(), width, evidence)) };
        let is_sized = width >= SKY_WIDTH && size.y >= 0.1 * SKY_WIDTH && indices.len() <= SKY_TRIANGLES;
        if !is_sized || indices.as_flattened().iter().any(|&index| index as usize >= positions.len()) {
            return;
        }

        let mut scene = scene_of(geometry, name.to_string(), place);
        scene.materials[0].unlit = evidence.is_self_lit || evidence.has_own_shader && width >= VAST_WIDTH;
        scene.materials.push(assets::Material::default());
        let person = vec![vec3(0.0, 0.0, 0.0), vec3(-0.5, -2.0, -0.5), vec3(0.5, -2.0, 0.5)];
        scene.models.push(Model::new("", vec![Primitive::new(person, vec![[0, 1, 2]], 1)]));
        scene.nodes.push(Node::new("", 1, DAffine3::from_translation(eye)));
        scene.find_backdrops();
        self.is_one = scene.nodes[0].marks.is_backdrop();
        let mesh = format!("the mesh of {name}, which is {width:.0} m wide");
        if self.is_one && !was_one {
            info!("Rain passes through {mesh} and looks like a sky; if it is a building, give it `WeatherRole::Solid`");
        } else if !self.is_one && !scene.warnings.is_empty() {
            warn!("No rain comes through {mesh}; give it `WeatherRole::Ignored` if it is a sky, or else `Solid`");
        }
    }
}

/// The drain or the spout that a `drainage` mark makes of a mesh.
pub fn drain(geometry: &Geometry, place: DAffine3, marks: Marks) -> Option<Drain> {
    marks.drainage?;
    let mut scene = scene_of(geometry, String::new(), place);
    scene.nodes[0].marks = marks;
    Drain::all_of(&scene).ok()?.pop()
}
