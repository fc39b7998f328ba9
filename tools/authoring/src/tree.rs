//! Selects and measures the branches of a scene's tree.

use std::collections::HashSet;

use anyhow::{Result, bail};
use glam::DVec3;
use pluvia_assets::{Aabb, Branch, Model, NodePaths, Scene};

/// The branches that some patterns select. A pattern that finds nothing is an error.
pub fn select(paths: &NodePaths, patterns: &[String]) -> Result<Vec<usize>> {
    if let Some(miss) = patterns.iter().find(|pattern| paths.find(pattern.trim_start_matches('!')).is_empty()) {
        bail!("{}", paths.explain_miss(miss));
    }
    Ok(paths.select(patterns))
}

/// For each branch, whether the nearest pattern that matches it or an ancestor includes it. If every pattern starts
/// with `!`, all other branches are included.
pub fn under(scene: &Scene, paths: &NodePaths, patterns: &[String]) -> Result<Vec<bool>> {
    let mut said = vec![None; scene.tree.len()];
    select(paths, patterns)?.into_iter().for_each(|branch| said[branch] = Some(true));
    let left_out =
        patterns.iter().filter_map(|pattern| pattern.strip_prefix('!')).flat_map(|pattern| paths.find(pattern));
    left_out.for_each(|branch| said[branch] = Some(false));
    let (mut within, otherwise) = (Vec::new(), patterns.iter().all(|pattern| pattern.starts_with('!')));
    for (said, branch) in said.into_iter().zip(&scene.tree) {
        within.push(said.unwrap_or_else(|| branch.parent.map_or(otherwise, |parent| within[parent])));
    }
    Ok(within)
}

/// The pattern that names a branch alone.
pub fn whole_path(paths: &NodePaths, branch: usize) -> String {
    format!("/{}", paths.path(branch))
}

/// The root of each of a scene file's models.
pub fn tops(scene: &Scene) -> impl Iterator<Item = usize> {
    (0..scene.tree.len()).filter(|&branch| scene.tree[branch].parent.is_none())
}

/// The branches that are marked as sources but own nothing to bake.
pub fn empty_sources(scene: &Scene) -> Vec<usize> {
    let owners: HashSet<_> = scene.owners().into_iter().flatten().collect();
    (0..scene.tree.len()).filter(|branch| scene.tree[*branch].marks.is_source() && !owners.contains(branch)).collect()
}

/// The box round each model.
pub fn model_bounds(scene: &Scene) -> Vec<Aabb> {
    let corners = |model: &Model| Aabb::from_points(model.primitives.iter().flat_map(|part| &part.positions).copied());
    scene.models.iter().map(corners).collect()
}

/// What a branch would hold as a source.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub triangles: usize,
    /// The longest side of their box.
    pub metres: f64,
    /// What the fields of its nodes take with no mark, if none is shared.
    pub unmarked_bytes: u64,
}

impl Extent {
    /// The extent of every branch. `bytes` gives the size of a node's fields with no mark.
    pub fn of_all(scene: &Scene, bytes: impl Fn(usize) -> u64) -> Vec<Self> {
        type Held = (usize, u64, Aabb);
        let (models, mut held) = (model_bounds(scene), vec![(0, 0, Aabb::EMPTY); scene.tree.len()]);
        let add = |to: &mut Held, more: Held| *to = (to.0 + more.0, to.1 + more.1, to.2.union(more.2));
        for (index, node) in scene.nodes.iter().enumerate().filter(|(_, node)| node.marks.blocks()) {
            let Some(branch) = node.branch else { continue };
            let bounds = models[node.model].transformed(node.branch_from_model.as_affine3a());
            add(&mut held[branch], (scene.models[node.model].triangle_count(), bytes(index), bounds));
        }
        for (index, branch) in scene.tree.iter().enumerate().rev().filter(|(_, branch)| !branch.marks.is_source()) {
            let (Some(parent), (triangles, bytes, bounds)) = (branch.parent, held[index]) else { continue };
            add(&mut held[parent], (triangles, bytes, bounds.transformed(branch.local.affine().as_affine3a())));
        }
        let extent = |((triangles, unmarked_bytes, bounds), branch): (Held, &Branch)| {
            let scale = DVec3::from([0, 1, 2].map(|axis| branch.world_from_branch.matrix3.col(axis).length()));
            Self { triangles, unmarked_bytes, metres: (bounds.size().as_dvec3() * scale).max_element() }
        };
        held.into_iter().zip(&scene.tree).map(extent).collect()
    }
}
