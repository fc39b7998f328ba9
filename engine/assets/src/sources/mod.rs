//! Turns a scene's nodes into *sources*: the meshes that rain collides with.

mod alpha_test;
mod blocking;
mod deformed;
mod ground;
mod outline;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

pub(crate) use alpha_test::AlphaTest;
use blocking::Rules;
pub use deformed::MeshPose;
use outline::{Anchor, Marked};
pub use outline::{Fields, SourceOutline};

use crate::geometry::TriangleSoup;
use crate::scene::deform::Posed;
use crate::{DeformingMesh, Error, Marks, Mesh, Node, Passage, Primitive, Result, Role, Scene, Surface, limits};

/// One mesh that stops rain, and how it follows its scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourcePlan {
    /// For messages; not necessarily unique.
    pub name: String,
    /// Its triangles; if it [deforms](Self::deforming), in the pose in which it was planned. Equal meshes are shared.
    pub mesh: Arc<Mesh>,
    /// Whether it is a solid, ground or water.
    pub surface: Surface,
    /// How its distance fields are laid out.
    pub fields: Fields,
    /// The marks of its nodes.
    pub marks: Marks,
    /// The nodes that it stands for, as indices into [`Scene::nodes`].
    pub nodes: Vec<usize>,
    /// The branch that is marked as this source, or else that of its node.
    pub branch: Option<usize>,
    anchor: Anchor,
}

/// The inputs of one mesh: for each part its model, its rules and the bits of its transform. Sources with equal keys
/// share a mesh.
#[derive(Clone, PartialEq, Eq, Hash)]
struct MeshKey(Vec<(usize, Rules, [u32; 12])>);

impl Scene {
    /// The sources that stop rain, in the order of the nodes. A branch that is marked as a source gives one for all the
    /// nodes that it owns, and any other node gives one of its own. Unmarked ground is detected.
    pub fn plan_sources(&self) -> Result<Vec<SourcePlan>> {
        let plan = |outline: SourceOutline| {
            let (name, branch, nodes) = (outline.name(self).into(), outline.branch(self), outline.nodes().to_vec());
            let (SourceOutline { mesh, surface, fields, anchor }, marks) = (outline, self.nodes[nodes[0]].marks);
            SourcePlan { name, mesh, surface, fields, marks, nodes, branch, anchor }
        };
        Ok(self.outline_sources()?.into_iter().map(plan).collect())
    }

    /// As [`Self::plan_sources`], in a fifth of the memory.
    pub fn outline_sources(&self) -> Result<Vec<SourceOutline>> {
        let named = |node: &Node, cause: &str| Error::Invalid(format!("node {:?}: {cause}", node.name));
        if let Some(node) = self.nodes.iter().find(|node| node.model >= self.models.len()) {
            return Err(named(node, "it names no model"));
        }
        let mut anchors = self.group_nodes();
        let meshes = self.build_meshes(anchors.iter_mut().map(|(first, anchor)| self.mesh_key(*first, anchor)))?;

        let mut outlines = Vec::with_capacity(anchors.len());
        for ((index, anchor), mesh) in anchors.into_iter().zip(meshes) {
            let node = &self.nodes[index];
            let fields = match &anchor {
                Anchor::Marked(marked) => Fields::Whole {
                    tier: self.tree[marked.branch].marks.tier.unwrap_or(Marks::DEFAULT_TIER),
                    padding: self.tree[marked.branch].marks.padding.unwrap_or(Marks::DEFAULT_PADDING),
                },
                _ if node.marks.role == Some(Role::RoofOnly) => Fields::None,
                _ => Fields::Automatic,
            };
            let whole = SourceOutline { mesh, surface: node.surface, fields, anchor };
            if !self.deforms(node) {
                outlines.extend((!whole.mesh.triangles().is_empty()).then_some(whole));
                continue;
            }
            // The pieces that a cut-out's holes leave of its triangles follow no bone, so those triangles count whole.
            let blocking = |primitive: &Primitive| match self.passage(primitive, Rules::of(&node.marks)) {
                Passage::Alpha if !primitive.remnants.is_empty() => primitive.indices.clone(),
                _ => self.blocking(primitive, Rules::of(&node.marks)).collect(),
            };
            let meshes = Posed::new(self, &self.tree, node).map_or(Ok(None), |posed| posed.meshes(blocking));
            outlines.extend(meshes.map_err(|cause| named(node, &cause.to_string()))?.map(|(deforming, mesh)| {
                let anchor = Anchor::Deformed(index, deforming.into());
                SourceOutline { mesh: mesh.into(), fields: Fields::None, anchor, ..whole }
            }));
        }
        self.find_ground(&mut outlines);
        Ok(outlines)
    }

    /// For each node, the branch whose field it is baked into: its nearest ancestor that is marked as a source. `None`
    /// if the node deforms, moves relative to that branch, is water or roof-only, or stops no rain.
    pub fn owners(&self) -> Vec<Option<usize>> {
        let animated_ancestors = self.animated_ancestors();
        let owner = |node: &Node| {
            let source = node.source.filter(|&source| source < self.tree.len())?;
            let rigid = !self.deforms(node) && animated_ancestors.get(node.branch?) == animated_ancestors.get(source);
            let baked = node.surface != Surface::Water && node.marks.role != Some(Role::RoofOnly);
            (rigid && baked && self.blocking_triangles(node) > 0).then_some(source)
        };
        self.nodes.iter().map(owner).collect()
    }

    /// A source's porosity: its mark, or else the mean over the level area of those of its materials that have one.
    pub fn porosity(&self, plan: &SourcePlan) -> Option<f32> {
        let nodes = plan.nodes.iter().filter_map(|&node| self.nodes.get(node));
        let primitives = nodes.filter_map(|node| Some((node, self.models.get(node.model)?)));
        let primitives = primitives.flat_map(|(node, model)| model.primitives.iter().map(move |it| (node, it)));
        let (mut sum, mut total) = (0.0, 0.0);
        if plan.marks.porosity.is_some() || self.materials.iter().all(|material| material.porosity.is_none()) {
            return plan.marks.porosity;
        }
        for (node, primitive) in primitives {
            let corner = |vertex: u32| primitive.positions.get(vertex as usize).copied().unwrap_or_default().as_dvec3();
            let level_area = |corners: &[u32; 3]| {
                let [a, b, c] = corners.map(|vertex| node.world_from_model.transform_vector3(corner(vertex)));
                (b - a).cross(c - a).y.abs()
            };
            if let Some(porosity) = self.materials.get(primitive.material).and_then(|material| material.porosity) {
                let area: f64 = primitive.indices.iter().map(level_area).sum();
                (sum, total) = (sum + area * f64::from(porosity), total + area);
            }
        }
        (total > 0.0).then(|| (sum / total) as f32)
    }

    /// How many of a node's triangles stop rain.
    pub fn blocking_triangles(&self, node: &Node) -> usize {
        let primitives = self.models.get(node.model).filter(|_| node.marks.blocks()).map(|model| &model.primitives);
        let count = |primitive: &Primitive| match self.passage(primitive, Rules::of(&node.marks)) {
            Passage::Block => primitive.indices.len(),
            Passage::Pass => 0,
            Passage::Alpha => self.blocking(primitive, Rules::of(&node.marks)).count() + primitive.remnants.len(),
        };
        primitives.into_iter().flatten().map(count).sum()
    }

    fn passage(&self, primitive: &Primitive, rules: Rules) -> Passage {
        self.materials.get(primitive.material).map_or(Passage::Block, |material| rules.passage(material))
    }

    fn blocking<'a>(&self, primitive: &'a Primitive, rules: Rules) -> impl Iterator<Item = [u32; 3]> + 'a {
        let passage = self.passage(primitive, rules);
        let blocks = move |index: usize| match passage {
            Passage::Alpha => primitive.open.get(index) != Some(&true),
            _ => passage == Passage::Block,
        };
        primitive.indices.iter().enumerate().filter(move |(index, _)| blocks(*index)).map(|(_, corners)| *corners)
    }

    /// The first node of each source, and what the source follows. Nodes that the weather treats differently stay apart.
    fn group_nodes(&self) -> Vec<(usize, Anchor)> {
        let (mut groups, mut owned) = (Vec::new(), HashMap::new());
        for ((index, node), owner) in self.nodes.iter().enumerate().zip(self.owners()) {
            let Some(branch) = owner else {
                groups.extend(node.marks.blocks().then_some((index, Anchor::Node(index))));
                continue;
            };
            let group = *owned
                .entry((
                    branch,
                    node.surface,
                    node.marks.wets(),
                    node.marks.floods,
                    node.marks.porosity.map(f32::to_bits),
                ))
                .or_insert_with(|| {
                    let marked = Marked { branch, branch_from_mesh: DAffine3::IDENTITY, nodes: Vec::new() };
                    groups.push((index, Anchor::Marked(marked.into())));
                    groups.len() - 1
                });
            if let (_, Anchor::Marked(marked)) = &mut groups[group] {
                marked.nodes.push(index);
            }
        }
        groups
    }

    /// The key of a group's mesh. It also sets a marked group's `branch_from_mesh`.
    fn mesh_key(&self, first: usize, anchor: &mut Anchor) -> MeshKey {
        // Rounded, so that copies which differ only by where they stand in the world come out equal.
        let bits = |place: DAffine3| place.to_cols_array().map(|entry| (round(entry) as f32 + 0.0).to_bits());
        let first = &self.nodes[first];
        let Anchor::Marked(marked) = anchor else {
            return MeshKey(vec![(first.model, Rules::of(&first.marks), bits(DAffine3::IDENTITY))]);
        };
        let owner = marked.branch;
        let branch_from_model = |node: &Node| {
            let between =
                std::iter::successors(node.branch, |&branch| self.tree[branch].parent.filter(|&up| up < branch));
            let between = between.take_while(|&branch| branch != owner);
            between.fold(node.branch_from_model, |place, branch| self.tree[branch].local.affine() * place)
        };
        // The mesh takes the source's scale, so that its voxels are cubes in the world, and lies round its own origin.
        let linear = self.tree[owner].world_from_branch.matrix3;
        let scale = DVec3::from([0, 1, 2].map(|axis| round(linear.col(axis).length())));
        let scale = DAffine3::from_scale(if scale.min_element() > 0.0 { scale } else { DVec3::ONE });
        let origin = (scale * branch_from_model(first)).translation;
        let mesh_from_branch = DAffine3::from_translation(-origin) * scale;
        let part = |&index: &usize| {
            let node = &self.nodes[index];
            (node.model, Rules::of(&node.marks), bits(mesh_from_branch * branch_from_model(node)))
        };
        marked.branch_from_mesh = mesh_from_branch.inverse();
        MeshKey(marked.nodes.iter().map(part).collect())
    }

    /// The mesh for each key. Each distinct one is built once, in parallel, and equal meshes are shared.
    fn build_meshes(&self, keys: impl Iterator<Item = MeshKey>) -> Result<Vec<Arc<Mesh>>> {
        let (mut distinct, mut numbers) = (Vec::new(), HashMap::new());
        let number = |key| {
            *numbers.entry(key).or_insert_with_key(|key: &MeshKey| {
                distinct.push(key.clone());
                distinct.len() - 1
            })
        };
        let uses: Vec<_> = keys.map(number).collect();
        let parts = distinct.iter().flat_map(|key| &key.0);
        let triangles = parts.map(|part| self.models[part.0].triangle_count()).sum();
        limits::check(triangles, limits::TRIANGLES, "triangles in distinct sources")?;

        let build = |key: &MeshKey| {
            let named = |model: usize, cause| Error::Invalid(format!("model {:?}: {cause}", self.models[model].name));
            let mut soup = TriangleSoup::default();
            for &(model, rules, place) in &key.0 {
                let place = DAffine3::from_cols_array(&place.map(|bits| f32::from_bits(bits).into()));
                for primitive in &self.models[model].primitives {
                    let moved = |&position: &Vec3| place.transform_point3(position.into()).as_vec3();
                    let mut positions: Vec<_> = primitive.positions.iter().map(moved).collect();
                    let mut indices: Vec<_> = self.blocking(primitive, rules).collect();
                    let has_remnants = self.passage(primitive, rules) == Passage::Alpha;
                    for remnant in primitive.remnants.iter().filter(|_| has_remnants) {
                        indices.push([0, 1, 2].map(|corner| positions.len() as u32 + corner));
                        positions.extend(remnant.iter().map(moved));
                    }
                    soup.add(&positions, &indices, place.matrix3.determinant() < 0.0)
                        .map_err(|cause| named(model, cause))?;
                }
            }
            soup.mesh().map_err(|cause| named(key.0[0].0, cause))
        };
        // Collected in order, so that the error is that of the first mesh at fault.
        let (built, mut by_hash): (Vec<_>, _) = (distinct.par_iter().map(build).collect(), HashMap::new());
        let mut share = |mesh: Mesh| Arc::clone(by_hash.entry(mesh.hash()).or_insert_with(|| Arc::new(mesh)));
        let meshes = built.into_iter().map(|mesh| mesh.map(&mut share)).collect::<Result<Vec<_>>>()?;
        Ok(uses.into_iter().map(|number| meshes[number].clone()).collect())
    }
}

/// Rounds to single precision, and to zero below a nanometre.
fn round(number: f64) -> f64 {
    if number.abs() < 1e-9 { 0.0 } else { f64::from(number as f32) }
}

impl SourcePlan {
    /// Where it is in the present pose of the scene that planned it. `None` if the scene has lost its node.
    pub fn world_from_mesh(&self, scene: &Scene) -> Option<DAffine3> {
        self.anchor.world_from_mesh(scene)
    }

    /// Its mesh in the rest pose, if its node has a skin or morph weights.
    pub fn deforming(&self) -> Option<&Arc<DeformingMesh>> {
        if let Anchor::Deformed(_, mesh) = &self.anchor { Some(mesh) } else { None }
    }

    /// The present pose of that mesh. `None` if it has none, or the scene has lost its node.
    pub fn pose(&self, scene: &Scene) -> Option<MeshPose> {
        let Anchor::Deformed(node, mesh) = &self.anchor else { return None };
        Some(Posed::new(scene, &scene.tree, scene.nodes.get(*node)?)?.pose(mesh))
    }
}
