//! The compact form of a source, for scenes that have millions.

use std::sync::Arc;

use glam::DAffine3;

use crate::scene::deform::Posed;
use crate::{DeformingMesh, Mesh, Scene, Surface};

/// How a source's distance fields are laid out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fields {
    /// As [`Layout::automatic`](crate::Layout::automatic).
    Automatic,
    /// As [`Layout::padded`](crate::Layout::padded), for a marked source.
    Whole {
        /// Voxels along a side.
        tier: u32,
        /// Metres.
        padding: f32,
    },
    /// It has none: its triangles stop drops, but splashes do not slide over it.
    None,
}

/// A [`SourcePlan`](crate::SourcePlan) without the fields that can be looked up in its scene.
#[derive(Clone, Debug)]
pub struct SourceOutline {
    /// Its triangles. Equal meshes are shared.
    pub mesh: Arc<Mesh>,
    /// Whether it is a solid, ground or water.
    pub surface: Surface,
    /// How its distance fields are laid out.
    pub fields: Fields,
    pub(crate) anchor: Anchor,
}

/// Where a source gets its transform. Only a marked one stands for more than one node.
#[derive(Clone, Debug)]
pub(crate) enum Anchor {
    Node(usize),
    Marked(Box<Marked>),
    Deformed(usize, Arc<DeformingMesh>),
}

#[derive(Clone, Debug)]
pub(crate) struct Marked {
    pub branch: usize,
    pub branch_from_mesh: DAffine3,
    pub nodes: Vec<usize>,
}

impl SourceOutline {
    /// The nodes that it stands for, of which there is at least one.
    pub fn nodes(&self) -> &[usize] {
        match &self.anchor {
            Anchor::Marked(marked) => &marked.nodes,
            Anchor::Node(node) | Anchor::Deformed(node, _) => std::slice::from_ref(node),
        }
    }

    /// The branch that is marked as this source, or else that of its node.
    pub fn branch(&self, scene: &Scene) -> Option<usize> {
        match &self.anchor {
            Anchor::Marked(marked) => Some(marked.branch),
            _ => scene.nodes[self.nodes()[0]].branch,
        }
    }

    /// The name of that branch or node.
    pub fn name<'a>(&self, scene: &'a Scene) -> &'a str {
        match &self.anchor {
            Anchor::Marked(marked) => &scene.tree[marked.branch].name,
            _ => &scene.nodes[self.nodes()[0]].name,
        }
    }

    /// Where it is in the present pose of its scene. `None` if the scene has lost its node.
    pub fn world_from_mesh(&self, scene: &Scene) -> Option<DAffine3> {
        self.anchor.world_from_mesh(scene)
    }
}

impl Anchor {
    pub fn world_from_mesh(&self, scene: &Scene) -> Option<DAffine3> {
        Some(match self {
            Self::Node(node) => scene.nodes.get(*node)?.world_from_model,
            Self::Marked(marked) => scene.tree.get(marked.branch)?.world_from_shown() * marked.branch_from_mesh,
            Self::Deformed(node, _) => Posed::new(scene, &scene.tree, scene.nodes.get(*node)?)?.world_from_mesh(),
        })
    }
}
