//! Edits of a scene file's marks. Those by node also update the marks of the `Scene` that they are given.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail};
use pluvia::Settings;
use pluvia_assets::{Marks, NodePaths, Scene, folded};
use toml_edit::{Array, Table, TableLike};

use super::SceneEdit;
use super::keys::{self, has_comment, is_key, remove, set, spelling_of, texts};
use crate::tiers;
use crate::tree::{empty_sources, tops, whole_path};

/// The marks that make a node a source.
pub const SOURCE_KEYS: [&str; 3] = ["source", "tier", "padding"];

impl SceneEdit {
    /// Gives `marks` to the nodes that `patterns` select. It edits the last rule with those patterns, or if that is not
    /// enough, appends a rule.
    pub fn mark(&mut self, scene: &mut Scene, patterns: &[String], marks: Marks) -> Result<()> {
        let chosen = NodePaths::new(&scene.tree).select(patterns);
        let holds =
            |scene: &Scene| chosen.iter().map(|&branch| scene.tree[branch].marks).all(|now| marks.over(now) == now);
        let last = self.rules_by_node().rfind(|rule| texts(&**rule, "nodes") == patterns);
        if let Some(rule) = last {
            put(rule, marks)?;
            self.update_scene(scene)?;
        }
        if !holds(scene) {
            self.append_rule("nodes", patterns, marks)?;
            self.update_scene(scene)?;
        }
        Ok(())
    }

    /// Removes the marks with these `keys` from some branches. Marks in a model's own file stay, except that a source
    /// is overridden with `source = false`.
    pub fn unmark(&mut self, scene: &mut Scene, branches: &[usize], keys: &[&str]) -> Result<()> {
        let (paths, chosen) = (NodePaths::new(&scene.tree), branches.iter().copied().collect::<HashSet<_>>());
        for (model, _) in self.tables("model").into_iter().zip(tops(scene)).filter(|(_, top)| chosen.contains(top)) {
            keys.iter().for_each(|key| remove(model, key));
        }
        for rule in self.rules_by_node() {
            let patterns = texts(rule, "nodes");
            let (hit, others): (Vec<_>, Vec<_>) =
                paths.select(&patterns).into_iter().partition(|branch| chosen.contains(branch));
            let only_those =
                rule.iter().all(|(key, _)| is_key(key, "nodes") || keys.iter().any(|gone| is_key(key, gone)));
            if !hit.is_empty() && others.is_empty() {
                keys.iter().for_each(|key| remove(rule, key));
            } else if !hit.is_empty() && only_those {
                let list = spelling_of(rule, "nodes").and_then(|key| rule.get(&key)?.as_array().cloned());
                let mut list = list.unwrap_or_else(|| patterns.iter().collect());
                list.extend(hit.into_iter().map(|branch| format!("!{}", whole_path(&paths, branch))));
                set(rule, "nodes", list.into());
            }
        }
        self.drop_bare_rules();
        self.update_scene(scene)?;

        let left = branches.iter().filter(|&&branch| scene.tree[branch].marks.is_source());
        let left: Vec<_> = left.map(|&branch| whole_path(&paths, branch)).collect();
        if left.is_empty() || !keys.contains(&"source") {
            return Ok(());
        }
        let mut undone = Marks::default();
        undone.source = Some(false);
        self.mark(scene, &left, undone)
    }

    /// Refuses changes that have left a source with no geometry.
    pub fn check(&self, scene: &Scene) -> Result<()> {
        let Some(empty) = empty_sources(scene).into_iter().find(|branch| !self.empty_at_first.contains(branch)) else {
            return Ok(());
        };
        bail!(
            "nothing was changed, because the source {:?} would have no geometry: a source owns the rigid triangles \
             under it that stop rain, down to the next source",
            NodePaths::new(&scene.tree).path(empty)
        )
    }

    /// Takes one mark off some branches and leaves their others, even where one rule gives them all.
    pub fn reset(&mut self, scene: &mut Scene, branches: &[usize], key: &str) -> Result<()> {
        let gone = if SOURCE_KEYS.contains(&key) && key != "padding" { &SOURCE_KEYS[..] } else { &[key] };
        self.unmark(scene, branches, gone)?;
        let paths = NodePaths::new(&scene.tree);
        for &branch in branches.iter().filter(|_| gone == [key]) {
            let (left, others): (Vec<_>, Vec<_>) =
                scene.tree[branch].marks.entries().into_iter().partition(|it| it.0 == key);
            if !left.is_empty() {
                let mut marks = Marks::default();
                others.iter().try_for_each(|(key, value)| marks.set(key, value))?;
                self.unmark(scene, &[branch], &Marks::KEYS)?;
                self.mark(scene, &[whole_path(&paths, branch)], marks)?;
            }
        }
        Ok(())
    }

    /// Makes a source of each chosen branch where that takes no extra memory, and of no other. All get the rest of the
    /// `marks`. Returns the paths of those that get no tier.
    pub fn mark_suggested(
        &mut self,
        scene: &mut Scene,
        settings: &Settings,
        chosen: &[usize],
        marks: Marks,
    ) -> Result<Vec<String>> {
        let (paths, taken) = (NodePaths::new(&scene.tree), tiers::choose(scene, settings, chosen)?);
        let mut were_sources = chosen.to_vec();
        were_sources.retain(|branch| scene.tree[*branch].marks.is_source() && !taken.contains_key(branch));
        self.unmark(scene, &were_sources, &SOURCE_KEYS)?;
        let mut by_tier = BTreeMap::<_, Vec<_>>::new();
        for &branch in chosen {
            if !paths.lineage(branch).skip(1).any(|above| taken.contains_key(&above)) {
                by_tier.entry(taken.get(&branch).copied()).or_default().push(whole_path(&paths, branch));
            }
        }
        for (&tier, nodes) in &by_tier {
            let mut marks = marks;
            marks.tier = tier;
            if tier.is_none() {
                (marks.source, marks.padding) = (None, None);
            }
            if marks != Marks::default() {
                self.mark(scene, nodes, marks)?;
            }
        }
        Ok(by_tier.remove(&None).unwrap_or_default())
    }

    /// The marks that rules give a material wherever it is, by its exact name.
    pub fn marks_of_material(&mut self, name: &str) -> Marks {
        let mut marks = Marks::default();
        for rule in self.tables("mark").into_iter().filter(|rule| names_material(&**rule, name)) {
            for (key, value) in Marks::KEYS.into_iter().filter_map(|key| Some((key, keys::get(rule, key)?))) {
                marks.set(key, &value.clone().decorated("", "").to_string()).ok();
            }
        }
        marks
    }

    /// Gives marks to a material, wherever it is. It cuts nodes, so the scene may have to be loaded again.
    pub fn mark_material(&mut self, name: &str, marks: Marks) -> Result<()> {
        let rule = self.tables("mark").into_iter().rfind(|rule| names_material(&**rule, name));
        match rule.filter(|rule| texts(&**rule, "materials").len() == 1) {
            Some(rule) => put(rule, marks),
            None => self.append_rule("materials", &[name.into()], marks),
        }
    }

    /// Takes some marks off a material. One that shares a rule leaves it, with the rest of its marks.
    pub fn unmark_material(&mut self, name: &str, gone: &[&str]) -> Result<()> {
        let (mut kept, before) = (Marks::default(), self.marks_of_material(name).entries());
        before.iter().filter(|(key, _)| !gone.contains(key)).try_for_each(|(key, value)| kept.set(key, value))?;
        for rule in self.tables("mark").into_iter().filter(|rule| names_material(&**rule, name)) {
            let mut others = texts(rule, "materials");
            others.retain(|other| folded(other) != folded(name));
            match others.is_empty() {
                true => gone.iter().for_each(|key| remove(rule, key)),
                false => set(rule, "materials", Array::from_iter(others).into()),
            }
        }
        self.drop_bare_rules();
        if kept == self.marks_of_material(name) { Ok(()) } else { self.mark_material(name, kept) }
    }

    /// Removes the patterns that match nothing, and the rules that are left with none.
    pub fn drop_unused_patterns(&mut self, scene: &Scene) {
        let paths = NodePaths::new(&scene.tree);
        let is_used = |key: &str, pattern: &String| match key {
            "nodes" => !paths.find(pattern.trim_start_matches('!')).is_empty(),
            _ => pattern.contains(['*', '?']) || scene.materials.iter().any(|it| folded(&it.name) == folded(pattern)),
        };
        for rule in self.tables("mark") {
            for key in ["nodes", "materials"] {
                let (used, unused): (Vec<_>, Vec<_>) =
                    texts(rule, key).into_iter().partition(|pattern| is_used(key, pattern));
                if !unused.is_empty() {
                    set(rule, key, Array::from_iter(used).into());
                }
            }
        }
        let takes_none = |rule: &dyn TableLike, key| {
            spelling_of(rule, key).is_some() && texts(rule, key).iter().all(|pattern| pattern.starts_with('!'))
        };
        keys::retain(self.document.as_table_mut(), "mark", |rule| {
            !takes_none(rule, "nodes") && !takes_none(rule, "materials")
        });
    }

    fn append_rule(&mut self, key: &str, patterns: &[String], marks: Marks) -> Result<()> {
        let mut rule = Table::new();
        rule[key] = toml_edit::value(patterns.iter().collect::<Array>());
        put(&mut rule, marks)?;
        self.append("mark", rule);
        Ok(())
    }

    /// Removes the rules that give no mark, unless they have a comment.
    fn drop_bare_rules(&mut self) {
        for (_, item) in self.document.iter_mut().filter(|(key, _)| is_key(key, "mark")) {
            item.as_array_of_tables_mut()
                .into_iter()
                .for_each(|rules| rules.retain(|rule| rule.len() > 1 || has_comment(rule)));
        }
    }

    fn rules_by_node(&mut self) -> impl DoubleEndedIterator<Item = &mut dyn TableLike> {
        self.tables("mark").into_iter().filter(|rule| texts(&**rule, "materials").is_empty())
    }

    fn update_scene(&self, scene: &mut Scene) -> Result<()> {
        scene.mark_from(self.file()?);
        Ok(())
    }
}

fn names_material(rule: &dyn TableLike, name: &str) -> bool {
    texts(rule, "nodes").is_empty() && texts(rule, "materials").iter().any(|pattern| folded(pattern) == folded(name))
}

fn put(table: &mut dyn TableLike, marks: Marks) -> Result<()> {
    if marks.is_source() && marks.source.is_none() {
        remove(table, "source");
    }
    for (key, value) in marks.entries() {
        set(table, key, value.parse()?);
    }
    Ok(())
}
