//! Marks that a scene file gives by material. A node whose materials are marked differently is cut into one for each.

use std::collections::{BTreeMap, HashMap};

use wildmatch::WildMatch;

use super::inheritance::UNUSED_MARK_NOTICE;
use crate::names::{folded, unknown};
use crate::{Marks, Model, Node, NodePaths, Scene};

impl Scene {
    /// Sets each node's `material_marks`.
    pub(super) fn mark_materials(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.material_marks = None);
        let Some(file) = self.file.clone() else { return };
        let rules: Vec<_> = file.rules.iter().filter(|rule| !rule.materials.is_empty()).collect();
        if rules.is_empty() {
            return;
        }
        // For each material, the rules that name it.
        let mut named = vec![Vec::new(); self.materials.len()];
        for (number, rule) in rules.iter().enumerate() {
            for pattern in &rule.materials {
                let wild = WildMatch::new(&folded(pattern));
                let matching =
                    self.materials.iter().zip(&mut named).filter(|(material, _)| wild.matches(&folded(&material.name)));
                if matching.map(|(_, rules)| rules.push(number)).count() == 0 {
                    let names: Vec<_> =
                        self.materials.iter().take(2000).map(|material| material.name.as_str()).collect();
                    self.warnings.push(format!(
                        "{UNUSED_MARK_NOTICE} on line {}: {}",
                        rule.line,
                        unknown("material", pattern, &names)
                    ));
                }
            }
        }
        self.cut_nodes(&named);

        let paths = NodePaths::new(&self.tree);
        let chosen: Vec<_> = rules.iter().map(|rule| paths.select(&rule.nodes)).collect();
        for node in &mut self.nodes {
            let first = self.models[node.model].primitives.first();
            for &number in first.into_iter().flat_map(|primitive| &named[primitive.material]) {
                let mut lineage = node.branch.into_iter().flat_map(|branch| paths.lineage(branch));
                if rules[number].nodes.is_empty() || lineage.any(|branch| chosen[number].binary_search(&branch).is_ok())
                {
                    node.material_marks =
                        Some(rules[number].marks.over(node.with_material_marks(Marks::default())).into());
                }
            }
        }
    }

    /// Cuts each model, and so its nodes, until the same rules name all of its materials.
    fn cut_nodes(&mut self, named: &[Vec<usize>]) {
        let mut offcuts = HashMap::new();
        for index in 0..self.models.len() {
            let (Model { name, primitives, weights }, mut pieces) =
                (&mut self.models[index], BTreeMap::<_, Vec<_>>::new());
            primitives
                .drain(..)
                .for_each(|primitive| pieces.entry(&named[primitive.material]).or_default().push(primitive));
            let mut pieces = pieces.into_values();
            *primitives = pieces.next().unwrap_or_default();
            let others: Vec<_> =
                pieces.map(|primitives| Model { name: name.clone(), primitives, weights: weights.clone() }).collect();
            offcuts.insert(index, self.models.len()..self.models.len() + others.len());
            self.models.extend(others);
        }
        let of_node =
            |node: &Node| Vec::from_iter(offcuts[&node.model].clone().map(|model| Node { model, ..node.clone() }));
        let more: Vec<_> = self.nodes.iter().flat_map(of_node).collect();
        self.nodes.extend(more);
    }
}
