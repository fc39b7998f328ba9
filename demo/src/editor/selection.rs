//! What the user has selected.

use std::collections::BTreeSet;

use pluvia_assets::{NodePaths, Scene};
use pluvia_authoring::edit::TableAt;
use pluvia_authoring::tree::whole_path;
use pluvia_demo_renderer::{Level, Stage};

use crate::engine::Engine;

#[derive(Default)]
pub struct Selection {
    pub branches: BTreeSet<usize>,
    /// By name.
    pub materials: BTreeSet<String>,
    /// Whether the materials count, in place of the branches.
    pub is_by_material: bool,
    /// The thing that the Place panel has in hand.
    pub thing: Option<TableAt>,
    /// A branch that the tree should scroll to.
    pub to_reveal: Option<usize>,
    /// What the engine outlines.
    shown: Option<(BTreeSet<usize>, BTreeSet<String>, bool)>,
}

/// A plain click chooses one item, and one that adds toggles it.
pub fn click<T: Ord>(chosen: &mut BTreeSet<T>, item: Option<T>, adds: bool) {
    if !adds {
        chosen.clear();
    }
    if let Some(item) = item.filter(|item| !chosen.remove(item)) {
        chosen.insert(item);
    }
}

impl Selection {
    pub fn is_empty(&self) -> bool {
        if self.is_by_material { self.materials.is_empty() } else { self.branches.is_empty() }
    }

    pub fn choose_branch(&mut self, branch: Option<usize>, adds: bool) {
        click(&mut self.branches, branch, adds);
        (self.is_by_material, self.to_reveal) = (false, branch);
    }

    /// Patterns for the selected branches, or for those that have a selected material.
    pub fn patterns(&self, scene: &Scene, paths: &NodePaths) -> Vec<String> {
        let is_selected = self.test(scene);
        let users = scene.nodes.iter().enumerate().filter(|(index, node)| {
            scene.models[node.model].primitives.iter().any(|primitive| is_selected(*index, primitive.material))
        });
        let branches = if self.is_by_material {
            users.filter_map(|(_, node)| node.branch).collect()
        } else {
            self.branches.clone()
        };
        branches.into_iter().map(|branch| whole_path(paths, branch)).collect()
    }

    pub fn bounds(&self, level: &Level) -> Option<Stage> {
        let (scene, is_selected) = (&level.scene, self.test(&level.scene));
        Stage::round(scene, |node| {
            scene.models[scene.nodes[node].model].primitives.iter().any(|it| is_selected(node, it.material))
        })
    }

    /// Keeps the same paths selected in a scene that was loaded again.
    pub fn carry(&mut self, old: &NodePaths, new: &NodePaths) {
        self.branches = self.branches.iter().flat_map(|&branch| new.find(&whole_path(old, branch))).collect();
        self.to_reveal = None;
        self.touch();
    }

    /// Has the engine told again.
    pub fn touch(&mut self) {
        self.shown = None;
    }

    pub fn show_in(&mut self, engine: &mut Engine) {
        let now = Some((self.branches.clone(), self.materials.clone(), self.is_by_material));
        if self.shown != now {
            engine.gpu_scene.select(self.test(&engine.level.scene));
            self.shown = now;
        }
        engine.overlays.outlines_selection = !self.is_empty();
    }

    /// Whether the part of a node that has a material is selected. So is all that is under a selected branch.
    fn test<'a>(&'a self, scene: &'a Scene) -> impl Fn(usize, usize) -> bool + Sync + 'a {
        let mut within = Vec::with_capacity(scene.tree.len());
        for (index, branch) in scene.tree.iter().enumerate() {
            within.push(self.branches.contains(&index) || branch.parent.is_some_and(|parent| within[parent]));
        }
        move |node, material| match scene.nodes[node].branch {
            Some(_) if self.is_by_material => self.materials.contains(&scene.materials[material].name),
            branch => branch.is_some_and(|branch| within[branch]),
        }
    }
}
