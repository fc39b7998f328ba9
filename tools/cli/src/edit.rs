//! Changes the marks in a scene file, and keeps its comments, order, line ends and byte-order mark.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pluvia::assets::{Marks, NodePaths, Scene, SceneFile, write_atomically};
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, RawString, Table, Value};

use crate::tree::empty_sources;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A scene file being changed. The scene that it is given follows each change.
pub struct Editor {
    path: PathBuf,
    original: String,
    document: DocumentMut,
    empty_at_first: HashSet<usize>,
}

impl Editor {
    pub fn open(scene: &Scene, path: &Path) -> Result<Self> {
        let shown = path.display();
        ensure!(scene.file.is_some(), "{shown} is a model, and marks go in a scene file: `pluvia new` makes one");
        let original = fs::read_to_string(path).with_context(|| format!("cannot read {shown}"))?;
        let mut document: DocumentMut = original.parse().with_context(|| shown.to_string())?;
        // Whether written inline, as `[mark]` or as `[[mark]]`, they become a list that can grow.
        for (_, item) in document.iter_mut().filter(|(key, _)| is(key, "mark")) {
            *item = Item::ArrayOfTables(match std::mem::take(item).into_array_of_tables() {
                Ok(tables) => tables,
                Err(single) => single.into_table().into_iter().collect(),
            });
        }
        Ok(Self { path: path.into(), original, document, empty_at_first: empty_sources(scene).into_iter().collect() })
    }

    /// Gives `marks` to the nodes that `patterns` select, in the rule that has those patterns if that will do.
    pub fn mark(&mut self, scene: &mut Scene, patterns: &[String], marks: Marks) -> Result<()> {
        let chosen = NodePaths::new(&scene.tree).select(patterns);
        let holds =
            |scene: &Scene| chosen.iter().map(|&branch| scene.tree[branch].marks).all(|now| marks.over(now) == now);
        if let Some(rule) = self.tables("mark").filter(|rule| patterns_of(rule) == patterns).last() {
            put(rule, marks)?;
            self.follow(scene)?;
        }
        if !holds(scene) {
            self.append(patterns, marks)?;
            self.follow(scene)?;
        }
        Ok(())
    }

    /// Takes the marks with these `keys` off some branches. Of those in a model's own file, only a source can be undone.
    pub fn unmark(&mut self, scene: &mut Scene, branches: &[usize], keys: &[&str]) -> Result<()> {
        let (paths, chosen) = (NodePaths::new(&scene.tree), branches.iter().copied().collect::<HashSet<_>>());
        let whole_path = |branch: usize| format!("/{}", paths.path(branch));
        let tops = (0..scene.tree.len()).filter(|&branch| scene.tree[branch].parent.is_none());
        for (model, _) in self.tables("model").zip(tops).filter(|(_, top)| chosen.contains(top)) {
            keys.iter().for_each(|key| remove(model, key));
        }
        for (_, item) in self.document.iter_mut().filter(|(key, _)| is(key, "mark")) {
            let Some(rules) = item.as_array_of_tables_mut() else { continue };
            let mut emptied = Vec::new();
            for (index, rule) in rules.iter_mut().enumerate() {
                let patterns = patterns_of(rule);
                let (hit, others): (Vec<_>, Vec<_>) =
                    paths.select(&patterns).into_iter().partition(|branch| chosen.contains(branch));
                let only_those = rule.iter().all(|(key, _)| is(key, "nodes") || keys.iter().any(|gone| is(key, gone)));
                if !hit.is_empty() && others.is_empty() {
                    keys.iter().for_each(|key| remove(rule, key));
                    emptied.extend((rule.len() == 1 && !has_comment(rule)).then_some(index));
                } else if !hit.is_empty() && only_those {
                    let mut list = spelt(rule, "nodes").and_then(|key| rule[&key].as_array().cloned());
                    let list = list.get_or_insert_with(|| patterns.iter().collect());
                    list.extend(hit.into_iter().map(|branch| format!("!{}", whole_path(branch))));
                    set(rule, "nodes", list.clone().into());
                }
            }
            emptied.into_iter().rev().for_each(|index| drop(rules.remove(index)));
        }
        self.follow(scene)?;

        let left = branches.iter().filter(|&&branch| scene.tree[branch].marks.is_source());
        let left: Vec<_> = left.map(|&branch| whole_path(branch)).collect();
        if left.is_empty() {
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

    pub fn save(&self) -> Result<()> {
        let text = self.text();
        if text != self.original {
            let untouched = fs::read_to_string(&self.path).is_ok_and(|now| now == self.original);
            ensure!(untouched, "{} changed while it was being edited; run the command again", self.path.display());
            write_atomically(&self.path, |out| out.write_all(text.as_bytes()))?;
        }
        Ok(())
    }

    fn text(&self) -> String {
        let start = if self.original.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let text = format!("{start}{}", self.document.to_string().trim_start_matches(BYTE_ORDER_MARK));
        if self.original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }

    fn follow(&self, scene: &mut Scene) -> Result<()> {
        scene.mark_from(SceneFile::parse(&self.text(), &self.path)?);
        Ok(())
    }

    fn tables(&mut self, name: &str) -> impl Iterator<Item = &mut Table> {
        let mut tables = Vec::new();
        for (_, item) in self.document.iter_mut().filter(|(key, _)| is(key, name)) {
            match item {
                Item::ArrayOfTables(list) => tables.extend(list.iter_mut()),
                other => tables.extend(other.as_table_mut()),
            }
        }
        tables.sort_by_key(|table| table.position().unwrap_or(isize::MAX));
        tables.into_iter()
    }

    fn append(&mut self, patterns: &[String], marks: Marks) -> Result<()> {
        let mut rule = Table::new();
        rule["nodes"] = toml_edit::value(patterns.iter().collect::<Array>());
        put(&mut rule, marks)?;
        // At the very end, where it wins over every other rule, and below any comment that ends the file.
        rule.set_position(Some(isize::MAX));
        rule.decor_mut().set_prefix(format!("{}\n", raw(Some(self.document.trailing()))));
        self.document.set_trailing("");
        let key = spelt(&self.document, "mark").unwrap_or_else(|| "mark".into());
        let rules = self.document.entry(&key).or_insert_with(|| ArrayOfTables::new().into());
        rules.as_array_of_tables_mut().context("marks must be [[mark]] tables")?.push(rule);
        Ok(())
    }
}

/// Whether a key as typed is `name`.
fn is(typed: &str, name: &str) -> bool {
    typed.trim().replace(['-', ' '], "_").eq_ignore_ascii_case(name)
}

/// How a table spells a key.
fn spelt(table: &Table, name: &str) -> Option<String> {
    table.iter().map(|(key, _)| key).filter(|key| is(key, name)).last().map(String::from)
}

fn patterns_of(rule: &Table) -> Vec<String> {
    let Some(nodes) = spelt(rule, "nodes").and_then(|key| rule[&key].as_value()) else { return Vec::new() };
    let list = nodes.as_array().map_or(vec![nodes], |list| list.iter().collect());
    list.into_iter().filter_map(Value::as_str).map(String::from).collect()
}

fn put(table: &mut Table, marks: Marks) -> Result<()> {
    if marks.is_source() && marks.source.is_none() {
        remove(table, "source");
    }
    for (key, value) in marks.entries() {
        set(table, key, value.parse()?);
    }
    Ok(())
}

fn set(table: &mut Table, name: &str, mut value: Value) {
    let key = spelt(table, name).unwrap_or_else(|| name.into());
    let slot = &mut table[&key];
    *value.decor_mut() = slot.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *slot = Item::Value(value);
}

/// The key's comments move to above its table.
fn remove(table: &mut Table, name: &str) {
    while let Some((key, item)) = spelt(table, name).and_then(|key| table.remove_entry(&key)) {
        let after = item.as_value().and_then(|value| value.decor().suffix());
        let comments = [raw(key.leaf_decor().prefix()), raw(after)].map(str::trim);
        let comments = comments.iter().filter(|comment| !comment.is_empty());
        let above = comments.fold(raw(table.decor().prefix()).to_owned(), |above, comment| above + comment + "\n");
        table.decor_mut().set_prefix(above);
    }
}

fn has_comment(rule: &Table) -> bool {
    let mut bare = rule.clone();
    // A `#` in a pattern is no comment.
    for value in bare.iter_mut().filter_map(|(_, item)| item.as_value_mut()) {
        let blank = |value: &mut Value| {
            *value = Value::from(0).decorated(raw(value.decor().prefix()), raw(value.decor().suffix()))
        };
        match value.as_array_mut() {
            Some(list) => list.iter_mut().for_each(blank),
            None => blank(value),
        }
    }
    [raw(rule.decor().prefix()), raw(rule.decor().suffix()), &bare.to_string()].iter().any(|text| text.contains('#'))
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}
