//! Resolves the marks of each node, from its model, its scene file and its ancestors.

use std::sync::Arc;

use super::paths::NodePaths;
use crate::{Marks, Scene, SceneFile};

/// How the warning of a mark that matches nothing starts.
pub const UNUSED_MARK_NOTICE: &str = "a mark is unused";

impl Scene {
    /// Places its models and resolves its marks again, from an edited scene file that [has the same
    /// models](SceneFile::has_models_of).
    pub fn mark_from(&mut self, file: SceneFile) {
        let is_marked = self.file.as_ref().is_some_and(|old| old.has_marks_of(&file));
        let tops = self.tree.iter_mut().filter(|branch| branch.parent.is_none());
        tops.zip(&file.models).for_each(|(top, model)| top.local = model.world_from_model.into());
        super::tree::compose(&mut self.tree);
        self.nodes.iter_mut().for_each(|node| node.world_from_model = node.world_in_pose(&self.tree, &self.skins));
        self.file = Some(Arc::new(file));
        if !is_marked {
            self.resolve_marks();
        }
    }

    /// Works out the marks of every branch and node, and so each node's surface and source, from the models' own marks
    /// and the scene file's.
    pub(crate) fn resolve_marks(&mut self) {
        self.tree.iter_mut().for_each(|branch| branch.marks = branch.tags);
        self.warnings.retain(|warning| !warning.starts_with(UNUSED_MARK_NOTICE));
        if let Some(file) = &self.file {
            let tops = self.tree.iter_mut().filter(|branch| branch.parent.is_none());
            tops.zip(&file.models).for_each(|(top, model)| top.marks = model.marks);
            let paths = NodePaths::new(if file.rules.is_empty() { &[] } else { &self.tree });
            for rule in &file.rules {
                for missed in rule.nodes.iter().filter(|node| paths.find(node.trim_start_matches('!')).is_empty()) {
                    self.warnings.push(format!(
                        "{UNUSED_MARK_NOTICE} on line {}: {}",
                        rule.line,
                        paths.explain_miss(missed)
                    ));
                }
                if rule.materials.is_empty() && rule.nodes.iter().all(|node| node.starts_with('!')) {
                    self.warnings.push(format!(
                        "{UNUSED_MARK_NOTICE} on line {}: it takes no node in; \"*\" is all of them",
                        rule.line
                    ));
                }
                for index in paths.select(&rule.nodes).into_iter().filter(|_| rule.materials.is_empty()) {
                    self.tree[index].marks = rule.marks.over(self.tree[index].marks);
                }
            }
        }
        self.mark_materials();
        // Source marks on a glTF mesh or on a material apply to each node that uses it.
        for node in &self.nodes {
            let Some(branch) = node.branch.and_then(|branch| self.tree.get_mut(branch)) else { continue };
            let Marks { source, tier, padding, .. } = node.with_material_marks(node.tags);
            branch.marks = branch.marks.over(Marks { source, tier, padding, ..Marks::default() });
        }
        self.pass_marks_down();
    }

    /// Updates each node's marks, surface and source, after the marks of branches have changed.
    pub fn pass_marks_down(&mut self) {
        let mut above = Vec::<(Marks, Option<usize>)>::with_capacity(self.tree.len());
        for (index, branch) in self.tree.iter().enumerate() {
            let (marks, source) = branch.parent.and_then(|parent| above.get(parent).copied()).unwrap_or_default();
            above.push((branch.marks.over(marks).inherited(), branch.marks.is_source().then_some(index).or(source)));
        }
        for node in &mut self.nodes {
            let Some(branch) = node.branch.filter(|&branch| branch < above.len()) else { continue };
            node.marks =
                node.with_material_marks(self.tree[branch].marks).over(node.tags).over(above[branch].0).inherited();
            node.surface = node.marks.role.map(crate::Role::surface).unwrap_or_default();
            node.source = above[branch].1;
        }
        self.find_backdrops();
    }
}
