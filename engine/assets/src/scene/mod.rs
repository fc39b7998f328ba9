//! A scene as authored: models, where they stand and what they look like.

pub(crate) mod animation;
mod backdrop;
pub(crate) mod deform;
pub(crate) mod extras;
pub(crate) mod file;
mod inheritance;
mod light;
mod marks;
mod material;
mod material_marks;
mod paths;
mod tree;

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine3, Vec2, Vec3, Vec4};

pub use animation::{Clip, Interpolation, Property, Track};
pub use backdrop::BACKDROP_NOTICE;
pub use file::SceneFile;
pub use inheritance::UNUSED_MARK_NOTICE;
pub use light::{Light, LightShape};
pub use marks::{Drainage, Marks, Passage, Role, Surface};
pub use material::{Material, Sampler, Texture, TextureSlot, Wrap};
pub use paths::NodePaths;
pub use tree::{Branch, Skin, Transform};

use crate::geometry::TriangleSoup;
use crate::{Aabb, Error, Mesh, Result, limits};

/// Models placed in a world.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// The geometry, each piece once however often it is placed.
    pub models: Vec<Model>,
    /// Every placement of a model.
    pub nodes: Vec<Node>,
    /// The transform hierarchy that nodes are attached to, parents first.
    pub tree: Vec<Branch>,
    /// The skins, which [`Node::skin`] indexes.
    pub skins: Vec<Skin>,
    /// The animations of the tree.
    pub clips: Vec<Clip>,
    /// The materials, which [`Primitive::material`] indexes.
    pub materials: Vec<Material>,
    /// The textures, which materials index.
    pub textures: Vec<Texture>,
    /// The lights, each attached to a branch of the tree.
    pub lights: Vec<Light>,
    /// The branches that carry a perspective camera, which looks along its own -Z.
    pub cameras: Vec<usize>,
    /// The scene file that it was loaded from; `None` if it was loaded straight from a model.
    pub file: Option<Arc<SceneFile>>,
    /// The model files that it came from, with the buffers, material libraries and images that those name.
    pub files: Vec<PathBuf>,
    /// What the importer had to leave out, in sentences for the user.
    pub warnings: Vec<String>,
}

/// A piece of geometry.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Model {
    /// For messages; not necessarily unique.
    pub name: String,
    /// The model's triangles, grouped by material.
    pub primitives: Vec<Primitive>,
    /// How much of each morph target the positions already include.
    pub weights: Vec<f32>,
}

/// Triangles that share a material. Each attribute is either empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Primitive {
    /// Metres, in the model's frame.
    pub positions: Vec<Vec3>,
    /// Shading normals. Without them the primitive is faceted.
    pub normals: Vec<Vec3>,
    /// Coordinates in the material's first texture and any that are laid out like it, from their top left corner.
    pub uvs: Vec<Vec2>,
    /// The sets of coordinates after `uvs`, for textures that are laid out otherwise. See [`Self::uv_set`].
    pub other_uvs: Vec<Vec<Vec2>>,
    /// Linear RGBA, which multiplies the base colour.
    pub colours: Vec<Vec4>,
    /// The bones of the node's skin that move each vertex, strongest first, with weights that sum to one.
    pub influences: Vec<[(u16, f32); 4]>,
    /// For each morph target, how far it moves each vertex.
    pub targets: Vec<Vec<Vec3>>,
    /// The vertices of each triangle, anticlockwise from the front.
    pub indices: Vec<[u32; 3]>,
    /// For each triangle, whether alpha takes away over half of it. Empty if the material is opaque.
    pub open: Vec<bool>,
    /// The opaque parts of large alpha-cut triangles that have broad holes. Such a triangle counts as `open`, and these
    /// stop rain in its place.
    pub remnants: Vec<[Vec3; 3]>,
    /// An index into [`Scene::materials`].
    pub material: usize,
}

/// One placement of a model.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Node {
    /// For messages; not necessarily unique.
    pub name: String,
    /// An index into [`Scene::models`].
    pub model: usize,
    /// The whole transform, parents included, in metres. While an animation hides the node, it has a scale of zero.
    pub world_from_model: DAffine3,
    /// Whether it is a solid, ground or water.
    pub surface: Surface,
    /// An index into [`Scene::tree`]. With none, [`Scene::pose`] leaves the node where it is.
    pub branch: Option<usize>,
    /// Its transform relative to that branch.
    pub branch_from_model: DAffine3,
    /// An index into [`Scene::skins`]. A skinned node's transform is that of its first bone.
    pub skin: Option<usize>,
    /// Its own marks and those that it inherits.
    pub marks: Marks,
    /// The nearest branch at or above it that is marked as a source.
    pub source: Option<usize>,
    /// The marks that its mesh has in its model file.
    pub(crate) tags: Marks,
    /// The marks that its materials have in the scene file, which override all others.
    pub(crate) material_marks: Option<Box<Marks>>,
}

impl Scene {
    /// The triangles of every node, before any clean-up.
    pub fn triangle_count(&self) -> usize {
        let counts: Vec<_> = self.models.iter().map(Model::triangle_count).collect();
        self.nodes.iter().filter_map(|node| counts.get(node.model)).sum()
    }

    /// The box round every node's triangles, in world space.
    pub fn bounds(&self) -> Aabb {
        Aabb::from_points(self.placed_primitives().flat_map(|(node, primitive)| {
            let (used, positions) = (primitive.indices.as_flattened().iter(), self.world_positions(node, primitive));
            used.filter_map(move |&vertex| positions.get(vertex as usize).copied())
        }))
    }

    /// Every node's triangles as one mesh in world space. It fails as [`Mesh::new`] does.
    pub fn merged_mesh(&self) -> Result<Mesh> {
        limits::check(self.triangle_count(), limits::TRIANGLES, "triangles in one mesh")?;
        let mut soup = TriangleSoup::default();
        for (node, primitive) in self.placed_primitives() {
            let mirrored = node.world_from_model.matrix3.determinant() < 0.0;
            soup.add(&self.world_positions(node, primitive), &primitive.indices, mirrored)
                .map_err(|cause| Error::Invalid(format!("node {:?}: {cause}", node.name)))?;
        }
        soup.mesh()
    }

    fn world_positions(&self, node: &Node, primitive: &Primitive) -> Vec<Vec3> {
        if self.deforms(node) {
            return self.posed_vertices(node, primitive).map(|(position, _)| position.as_vec3()).collect();
        }
        let place = |&position: &Vec3| node.world_from_model.transform_point3(position.into()).as_vec3();
        primitive.positions.iter().map(place).collect()
    }

    fn placed_primitives(&self) -> impl Iterator<Item = (&Node, &Primitive)> {
        let placed = self.nodes.iter().filter_map(|node| Some((node, self.models.get(node.model)?)));
        placed.flat_map(|(node, model)| model.primitives.iter().map(move |primitive| (node, primitive)))
    }
}

impl Model {
    /// A model made of some primitives.
    pub fn new(name: impl Into<String>, primitives: Vec<Primitive>) -> Self {
        Self { name: name.into(), primitives, weights: Vec::new() }
    }

    /// Its triangles, before any clean-up.
    pub fn triangle_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.indices.len()).sum()
    }
}

impl Primitive {
    /// Bare triangles, with no other attributes.
    pub fn new(positions: Vec<Vec3>, indices: Vec<[u32; 3]>, material: usize) -> Self {
        Self { positions, indices, material, ..Self::default() }
    }

    /// The coordinates that a [`Sampler::uv_set`](crate::Sampler::uv_set) names. If there are none, all count as zero.
    pub fn uv_set(&self, set: usize) -> &[Vec2] {
        set.checked_sub(1).map_or(Some(&self.uvs), |other| self.other_uvs.get(other)).map_or(&[], Vec::as_slice)
    }
}

impl Node {
    /// A [`Surface::Solid`] placement of a model.
    pub fn new(name: impl Into<String>, model: usize, world_from_model: DAffine3) -> Self {
        Self { name: name.into(), model, world_from_model, ..Self::default() }
    }

    /// Some marks, under those that its materials have.
    pub(crate) fn with_material_marks(&self, marks: Marks) -> Marks {
        self.material_marks.as_ref().map_or(marks, |own| own.over(marks))
    }

    /// Its `world_from_model` in some pose of the tree.
    pub(crate) fn world_in_pose(&self, tree: &[Branch], skins: &[Skin]) -> DAffine3 {
        let hung = || Some(tree.get(self.branch?)?.world_from_shown() * self.branch_from_model);
        self.bone_transform(0, tree, skins).or_else(hung).unwrap_or(self.world_from_model)
    }

    /// The `world_from_model` of one bone of its skin. `None` if there is no such bone, or while the node is hidden.
    pub(crate) fn bone_transform(&self, bone: usize, tree: &[Branch], skins: &[Skin]) -> Option<DAffine3> {
        let concealed = self.branch.and_then(|branch| tree.get(branch)).is_some_and(|branch| branch.concealed);
        let &(branch, bone_from_model) = skins.get(self.skin.filter(|_| !concealed)?)?.bones.get(bone)?;
        Some(tree.get(branch)?.world_from_branch * bone_from_model)
    }
}
