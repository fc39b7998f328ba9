//! Skinning and morph targets, on the CPU.

use glam::{DAffine3, DMat3, DVec3, Vec3};

use crate::{Branch, Model, Node, Primitive, Scene};

/// A node in one pose of its scene's tree.
pub(crate) struct Posed<'a> {
    scene: &'a Scene,
    tree: &'a [Branch],
    node: &'a Node,
    pub model: &'a Model,
}

impl Scene {
    /// Whether a skin or morph weights change a node's shape, so that no one transform places it.
    pub fn deforms(&self, node: &Node) -> bool {
        let Some(model) = self.models.get(node.model) else { return false };
        let has_weights = |branch: usize| self.tree.get(branch).is_some_and(|branch| !branch.weights.is_empty());
        let morphs = || model.primitives.iter().any(|primitive| !primitive.targets.is_empty());
        node.skin.is_some() || (node.branch.is_some_and(has_weights) && morphs())
    }

    /// Each vertex of one of a node's primitives, in the present pose: its position in the world, and the linear part
    /// of its skinning transform, for its normal.
    pub fn posed_vertices<'a>(
        &'a self,
        node: &'a Node,
        primitive: &'a Primitive,
    ) -> impl Iterator<Item = (DVec3, DMat3)> + 'a {
        Posed::new(self, &self.tree, node).into_iter().flat_map(move |posed| {
            (0..primitive.positions.len()).map(move |vertex| {
                let world_from_model = posed.blend(primitive, vertex);
                (world_from_model.transform_point3(posed.morphed(primitive, vertex).into()), world_from_model.matrix3)
            })
        })
    }
}

impl<'a> Posed<'a> {
    pub fn new(scene: &'a Scene, tree: &'a [Branch], node: &'a Node) -> Option<Self> {
        Some(Self { scene, tree, node, model: scene.models.get(node.model)? })
    }

    /// The `world_from_model` of one bone, or of the node itself if it has no such bone.
    pub fn bone(&self, bone: u16) -> DAffine3 {
        let Self { node, tree, scene, .. } = self;
        node.bone_transform(bone.into(), tree, &scene.skins).unwrap_or_else(|| node.world_in_pose(tree, &scene.skins))
    }

    /// Whether the morph weights differ from those that the model's positions already have.
    pub fn is_morphed(&self) -> bool {
        let mut weights = self.weights().iter().enumerate();
        weights.any(|(index, weight)| weight != self.model.weights.get(index).unwrap_or(&0.0))
    }

    fn weights(&self) -> &[f32] {
        self.node.branch.and_then(|branch| self.tree.get(branch)).map_or(&[], |own| &own.weights)
    }

    /// In the model's frame, before skinning.
    pub fn morphed(&self, primitive: &Primitive, vertex: usize) -> Vec3 {
        let offsets =
            primitive.targets.iter().zip(self.weights()).enumerate().filter_map(|(index, (target, weight))| {
                Some(*target.get(vertex)? * (weight - self.model.weights.get(index).unwrap_or(&0.0)))
            });
        primitive.positions[vertex] + offsets.sum::<Vec3>()
    }

    /// Linear blend skinning. Translations are blended as offsets from the first, so that weights which do not quite
    /// sum to one do no harm far from the origin.
    fn blend(&self, primitive: &Primitive, vertex: usize) -> DAffine3 {
        let Some([(first, _), rest @ ..]) = primitive.influences.get(vertex) else { return self.bone(0) };
        let first = self.bone(*first);
        rest.iter().filter(|(_, weight)| *weight > 0.0).fold(first, |sum, &(bone, weight)| {
            let (bone, weight) = (self.bone(bone), f64::from(weight));
            DAffine3::from_mat3_translation(
                sum.matrix3 + (bone.matrix3 - first.matrix3) * weight,
                sum.translation + (bone.translation - first.translation) * weight,
            )
        })
    }
}
