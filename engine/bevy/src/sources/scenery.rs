//! What the library works out from a whole scene, asked of one mesh: whether it is a sky dome, and where it drains.

use bevy::ecs::name::NameOrEntityItem;
use pluvia::Drain;
use pluvia::assets::{self, Marks, Model, Node, Primitive, Scene};
use pluvia::glam::{self, DAffine3, Vec3Swizzles, vec3};

use super::geometry::Geometry;

/// A sky spans at least this many metres along x and z, and has at most this many triangles.
const SKY_WIDTH: f32 = 50.0;
const SKY_TRIANGLES: usize = 100_000;

fn scene_of(geometry: &Geometry, name: String, place: DAffine3) -> Scene {
    let (mut scene, Primitive { positions, indices, .. }) = (Scene::default(), &geometry.primitive);
    scene.models.push(Model::new("", vec![Primitive::new(positions.clone(), indices.clone(), 0)]));
    scene.materials.push(assets::Material::default());
    scene.nodes.push(Node::new(name, 0, place));
    scene
}

/// Whether a mesh is a sky round the level, which would keep all rain off it. `eye` stands for the level. Casting no
/// shadow is as good a sign as being unlit.
pub fn is_backdrop(
    geometry: &Geometry,
    (name, place): (&NameOrEntityItem, DAffine3),
    is_self_lit: bool,
    eye: glam::DVec3,
) -> bool {
    let (size, Primitive { positions, indices, .. }) =
        (geometry.bounds.transformed(place.as_affine3a()).size(), &geometry.primitive);
    let is_sized = size.xz().min_element() >= SKY_WIDTH && size.y >= 0.1 * SKY_WIDTH && indices.len() <= SKY_TRIANGLES;
    if !is_sized || indices.as_flattened().iter().any(|&index| index as usize >= positions.len()) {
        return false;
    }
    let mut scene = scene_of(geometry, name.to_string(), place);
    scene.materials[0].unlit = is_self_lit;
    scene.materials.push(assets::Material::default());
    let person = vec![vec3(0.0, 0.0, 0.0), vec3(-0.5, -2.0, -0.5), vec3(0.5, -2.0, 0.5)];
    scene.models.push(Model::new("", vec![Primitive::new(person, vec![[0, 1, 2]], 1)]));
    scene.nodes.push(Node::new("", 1, DAffine3::from_translation(eye)));
    scene.find_backdrops();
    scene.nodes[0].marks.is_backdrop()
}

/// The drain or the spout that a `drainage` mark makes of a mesh.
pub fn drain(geometry: &Geometry, place: DAffine3, marks: Marks) -> Option<Drain> {
    marks.drainage?;
    let mut scene = scene_of(geometry, String::new(), place);
    scene.nodes[0].marks = marks;
    Drain::all_of(&scene).ok()?.pop()
}
