//! A scene's transform hierarchy. What glTF calls a node is a [`Branch`] here.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::Marks;

/// A frame in a scene's hierarchy: a group, a bone, or the place of a model.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Branch {
    /// Not necessarily unique.
    pub name: String,
    /// An earlier index into [`Scene::tree`](crate::Scene::tree).
    pub parent: Option<usize>,
    /// Its transform relative to its parent.
    pub local: Transform,
    /// The weight of each morph target of its models. With none, the models keep their own.
    pub weights: Vec<f32>,
    /// The whole transform, which [`Scene::pose`](crate::Scene::pose) keeps up to date.
    pub world_from_branch: DAffine3,
    /// The marks on it, from its model file and then from the scene file.
    pub marks: Marks,
    /// The marks from its model file alone.
    pub(crate) tags: Marks,
    /// Whether its model file or an animation has switched it off.
    pub(crate) invisible: bool,
    /// Whether it or any branch above it is switched off.
    pub(crate) concealed: bool,
}

/// A transform, split into the parts that animation changes. They are applied from the last field to the first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// Metres.
    pub translation: DVec3,
    /// Of unit length.
    pub rotation: DQuat,
    /// Along each axis.
    pub scale: DVec3,
    /// Whatever the other three cannot express, such as shear.
    pub matrix: DAffine3,
}

/// The bones that bend a model.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Skin {
    /// For each bone, its index in [`Scene::tree`](crate::Scene::tree) and its `bone_from_model` when it was bound.
    pub bones: Vec<(usize, DAffine3)>,
}

impl Branch {
    /// A branch whose world transform is yet to be worked out.
    pub fn new(name: impl Into<String>, parent: Option<usize>, local: Transform) -> Self {
        Self { name: name.into(), parent, local, ..Self::default() }
    }

    /// The world transform of the nodes attached to it. While it is concealed the scale is zero, so code that only
    /// follows transforms neither draws those nodes nor stops rain with them.
    pub(crate) fn world_from_shown(&self) -> DAffine3 {
        let place = self.world_from_branch;
        if self.concealed { DAffine3 { matrix3: DMat3::ZERO, ..place } } else { place }
    }
}

impl Transform {
    /// A scale, then a rotation, then a translation. The rotation is normalised, since a rounded or quantised one
    /// would add a scale.
    pub fn new(translation: DVec3, rotation: DQuat, scale: DVec3) -> Self {
        let rotation = DQuat::from_vec4(glam::DVec4::from(rotation).normalize_or(glam::DVec4::W));
        Self { translation, rotation, scale, matrix: DAffine3::IDENTITY }
    }

    /// All of it as one matrix.
    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation) * self.matrix
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::new(DVec3::ZERO, DQuat::IDENTITY, DVec3::ONE)
    }
}

impl From<DAffine3> for Transform {
    fn from(matrix: DAffine3) -> Self {
        Self { matrix, ..Self::default() }
    }
}

impl Skin {
    /// A skin with these [`bones`](Self::bones).
    pub fn new(bones: Vec<(usize, DAffine3)>) -> Self {
        Self { bones }
    }
}

/// Works out every world transform from the local ones, and which branches are concealed.
pub(crate) fn compose(tree: &mut [Branch]) {
    for index in 0..tree.len() {
        let parent = tree[index].parent.and_then(|parent| tree[..index].get(parent));
        let world_from_parent = parent.map_or(DAffine3::IDENTITY, |parent| parent.world_from_branch);
        tree[index].concealed = tree[index].invisible || parent.is_some_and(|parent| parent.concealed);
        tree[index].world_from_branch = world_from_parent * tree[index].local.affine();
    }
}
