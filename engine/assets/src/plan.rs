//! What stops rain in a scene: its nodes, turned into sources.

use std::sync::Arc;

use glam::DAffine3;

use crate::deform::Posed;
use crate::proxy::{self, Corner, Proxies};
use crate::{Error, Mesh, Result, Scene, Surface};

/// One rigid mesh that stops rain, and how it follows its scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourcePlan {
    /// For messages; not necessarily unique.
    pub name: String,
    /// Its triangles. Equal meshes are shared.
    pub mesh: Arc<Mesh>,
    /// What the weather takes it for.
    pub surface: Surface,
    /// How its distance fields are laid out.
    pub fields: Fields,
    /// For a proxy of a mesh that bends, the metres by which it may stray from that mesh.
    pub tolerance: Option<f32>,
    anchor: Anchor,
}

/// How a source's distance fields are laid out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fields {
    /// As [`Layout::automatic`](crate::Layout::automatic).
    Automatic,
    /// It has none: its triangles stop drops, but splashes do not slide over it.
    None,
}

#[derive(Clone, Debug)]
enum Anchor {
    Node(usize),
    Bone(usize, u16),
    Gusset(usize, [Corner; 3]),
}

impl Scene {
    /// The sources that stop rain, in the order of the nodes. A rigid node gives one. A node that
    /// [deforms](Self::deforms) gives a rigid proxy for each bone, and single triangles that join the proxies.
    ///
    /// # Errors
    ///
    /// As [`Self::meshes`], or if a node names no model.
    pub fn plan_sources(&self) -> Result<Vec<SourcePlan>> {
        let (meshes, gusset) = (self.meshes()?, Arc::new(proxy::unit_gusset()?));
        let (mut plans, mut poses) = (Vec::new(), None);
        for (index, node) in self.nodes.iter().enumerate() {
            let named = |cause: &dyn ToString| Error::Invalid(format!("node {:?}: {}", node.name, cause.to_string()));
            let whole = SourcePlan {
                name: node.name.clone(),
                mesh: meshes.get(node.model).ok_or_else(|| named(&"it names no model"))?.clone(),
                surface: node.surface,
                fields: Fields::Automatic,
                tolerance: None,
                anchor: Anchor::Node(index),
            };
            if !self.deforms(node) {
                plans.push(whole);
                continue;
            }
            let poses = poses.get_or_insert_with(|| proxy::sample_poses(self));
            let Proxies { pieces, gussets, tolerance } =
                Proxies::fit(self, node, poses, |_| true).map_err(|cause| named(&cause))?;
            let part =
                |mesh, fields, anchor| SourcePlan { mesh, fields, anchor, tolerance: Some(tolerance), ..whole.clone() };
            plans.extend(
                pieces.into_iter().map(|(bone, mesh)| part(mesh.into(), whole.fields, Anchor::Bone(index, bone))),
            );
            plans.extend(
                gussets.into_iter().map(|ends| part(gusset.clone(), Fields::None, Anchor::Gusset(index, ends))),
            );
        }
        Ok(plans)
    }
}

impl SourcePlan {
    /// Where it is in the present pose of the scene that planned it. `None` if the scene has lost its node.
    pub fn world_from_mesh(&self, scene: &Scene) -> Option<DAffine3> {
        let posed = |node: usize| Posed::new(scene, &scene.tree, scene.nodes.get(node)?);
        Some(match self.anchor {
            Anchor::Node(node) => scene.nodes.get(node)?.world_from_model,
            Anchor::Bone(node, bone) => posed(node)?.bone(bone),
            Anchor::Gusset(node, corners) => {
                let posed = posed(node)?;
                proxy::stretch_gusset(corners.map(|corner| corner.position(&posed)))
            }
        })
    }
}
