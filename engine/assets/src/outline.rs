//! A source in as few bytes as will say it, for scenes that have millions.

use std::sync::Arc;

use glam::DAffine3;

use crate::deform::Posed;
use crate::plan::Fields;
use crate::proxy::{self, Corner};
use crate::{Mesh, Scene, Surface};

/// A [`SourcePlan`](crate::SourcePlan), less what can be looked up in its scene.
#[derive(Clone, Debug)]
pub struct SourceOutline {
    /// Its triangles. Equal meshes are shared.
    pub mesh: Arc<Mesh>,
    /// What the weather takes it for.
    pub surface: Surface,
    /// How its distance fields are laid out.
    pub fields: Fields,
    pub(crate) tolerance: Option<f32>,
    pub(crate) anchor: Anchor,
}

/// What a source follows. All but a marked one stand for one node.
#[derive(Clone, Debug)]
pub(crate) enum Anchor {
    Node(usize),
    Marked(Box<Marked>),
    Bone(usize, u16),
    Gusset(usize, Box<[Corner; 3]>),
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
            Anchor::Node(node) | Anchor::Bone(node, _) | Anchor::Gusset(node, _) => std::slice::from_ref(node),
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
        let posed = |node: usize| Posed::new(scene, &scene.tree, scene.nodes.get(node)?);
        Some(match self {
            Self::Node(node) => scene.nodes.get(*node)?.world_from_model,
            Self::Marked(marked) => scene.tree.get(marked.branch)?.world_from_shown() * marked.branch_from_mesh,
            Self::Bone(node, bone) => posed(*node)?.bone(*bone),
            Self::Gusset(node, corners) => {
                let posed = posed(*node)?;
                proxy::stretch_gusset(corners.map(|corner| corner.position(&posed)))
            }
        })
    }
}
