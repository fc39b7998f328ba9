//! Changes the marks in a scene file, and keeps its comments, order, line ends and byte-order mark.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pluvia_assets::{Marks, NodePaths, Scene, SceneFile, normal_key};
use pluvia_frontend::{Output, Outputs};
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, RawString, Table, TableLike, Value};

use crate::tree::empty_sources;

/// The marks that make a node a source.
pub const SOURCE_KEYS: [&str; 3] = ["source", "tier", "padding"];

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A scene file that is being edited. Each edit also updates the marks of the `Scene` that it is given.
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
        let document = original.parse().with_context(|| shown.to_string())?;
        Ok(Self { path: path.into(), original, document, empty_at_first: empty_sources(scene).into_iter().collect() })
    }

    /// Gives `marks` to the nodes that `patterns` select. It edits the last rule with those patterns, or if that is not
    /// enough, appends a rule.
    pub fn mark(&mut self, scene: &mut Scene, patterns: &[String], marks: Marks) -> Result<()> {
        let chosen = NodePaths::new(&scene.tree).select(patterns);
        let holds =
            |scene: &Scene| chosen.iter().map(|&branch| scene.tree[branch].marks).all(|now| marks.over(now) == now);
        if let Some(rule) = self.tables("mark").filter(|rule| patterns_of(&**rule) == patterns).last() {
            put(rule, marks)?;
            self.update_scene(scene)?;
        }
        if !holds(scene) {
            self.append(patterns, marks)?;
            self.update_scene(scene)?;
        }
        Ok(())
    }

    /// Removes the marks with these `keys` from some branches. Marks in a model's own file stay, except that a source
    /// is overridden with `source = false`.
    pub fn unmark(&mut self, scene: &mut Scene, branches: &[usize], keys: &[&str]) -> Result<()> {
        let (paths, chosen) = (NodePaths::new(&scene.tree), branches.iter().copied().collect::<HashSet<_>>());
        let whole_path = |branch: usize| format!("/{}", paths.path(branch));
        let tops = (0..scene.tree.len()).filter(|&branch| scene.tree[branch].parent.is_none());
        for (model, _) in self.tables("model").zip(tops).filter(|(_, top)| chosen.contains(top)) {
            keys.iter().for_each(|key| remove(model, key));
        }
        for rule in self.tables("mark") {
            let patterns = patterns_of(rule);
            let (hit, others): (Vec<_>, Vec<_>) =
                paths.select(&patterns).into_iter().partition(|branch| chosen.contains(branch));
            let only_those =
                rule.iter().all(|(key, _)| is_key(key, "nodes") || keys.iter().any(|gone| is_key(key, gone)));
            if !hit.is_empty() && others.is_empty() {
                keys.iter().for_each(|key| remove(rule, key));
            } else if !hit.is_empty() && only_those {
                let list = spelling_of(rule, "nodes").and_then(|key| rule.get(&key)?.as_array().cloned());
                let mut list = list.unwrap_or_else(|| patterns.iter().collect());
                list.extend(hit.into_iter().map(|branch| format!("!{}", whole_path(branch))));
                set(rule, "nodes", list.into());
            }
        }
        for (_, item) in self.document.iter_mut().filter(|(key, _)| is_key(key, "mark")) {
            item.as_array_of_tables_mut()
                .into_iter()
                .for_each(|rules| rules.retain(|rule| rule.len() > 1 || has_comment(rule)));
        }
        self.update_scene(scene)?;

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

    /// Claims the file for writing, if it has changes to save.
    pub fn claim(&self) -> Result<Option<Output>> {
        (self.text() != self.original).then(|| Outputs::default().claim_edited(&self.path)).transpose()
    }

    pub fn save(&self) -> Result<()> {
        let Some(file) = self.claim()? else { return Ok(()) };
        let untouched = fs::read_to_string(&self.path).is_ok_and(|now| now == self.original);
        ensure!(untouched, "{} changed while it was being edited; run the command again", self.path.display());
        file.write(|out| out.write_all(self.text().as_bytes()))
    }

    fn text(&self) -> String {
        let start = if self.original.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let text = format!("{start}{}", self.document.to_string().trim_start_matches(BYTE_ORDER_MARK));
        if self.original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }

    fn update_scene(&self, scene: &mut Scene) -> Result<()> {
        scene.mark_from(SceneFile::parse(&self.text(), &self.path)?);
        Ok(())
    }

    /// The tables under a key, whether they are written inline, as `[name]` or as `[[name]]`.
    fn tables(&mut self, name: &str) -> impl Iterator<Item = &mut dyn TableLike> {
        let mut tables = Vec::<(_, &mut dyn TableLike)>::new();
        for (_, item) in self.document.iter_mut().filter(|(key, _)| is_key(key, name)) {
            match item {
                Item::ArrayOfTables(list) => tables.extend(list.iter_mut().map(|table| (table.position(), table as _))),
                Item::Value(Value::Array(list)) => {
                    tables
                        .extend(list.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| (None, table as _)));
                }
                other => tables.extend(other.as_table_like_mut().map(|table| (None, table))),
            }
        }
        tables.sort_by_key(|table| table.0);
        tables.into_iter().map(|table| table.1)
    }

    fn append(&mut self, patterns: &[String], marks: Marks) -> Result<()> {
        let mut rule = Table::new();
        rule["nodes"] = toml_edit::value(patterns.iter().collect::<Array>());
        put(&mut rule, marks)?;
        let key = spelling_of(self.document.as_table(), "mark").unwrap_or_else(|| "mark".into());
        let mut rules = match self.document.get_mut(&key) {
            Some(Item::Value(inline)) => {
                if !inline.is_array() {
                    let (decor, only) = (inline.decor().clone(), inline.clone());
                    *inline = Value::from_iter([only]);
                    *inline.decor_mut() = decor;
                }
                inline.as_array_mut().into_iter().for_each(|list| list.push(rule.clone().into_inline_table()));
                return Ok(());
            }
            Some(Item::Table(only)) => ArrayOfTables::from_iter([only.clone()]),
            other => other.and_then(|item| item.as_array_of_tables().cloned()).unwrap_or_default(),
        };
        // At the very end, where it wins over every other rule, and below any comment that ends the file.
        rule.set_position(Some(isize::MAX));
        rule.decor_mut().set_prefix(format!("{}\n", raw(Some(self.document.trailing()))));
        self.document.set_trailing("");
        rules.push(rule);
        self.document[&key] = rules.into();
        Ok(())
    }
}

/// Whether a key as typed is `name`.
fn is_key(typed: &str, name: &str) -> bool {
    normal_key(typed) == name
}

/// How a table spells a key.
fn spelling_of(table: &dyn TableLike, name: &str) -> Option<String> {
    table.iter().map(|(key, _)| key).filter(|key| is_key(key, name)).last().map(String::from)
}

fn patterns_of(rule: &dyn TableLike) -> Vec<String> {
    let Some(nodes) = spelling_of(rule, "nodes").and_then(|key| rule.get(&key)?.as_value()) else { return Vec::new() };
    let list = nodes.as_array().map_or(vec![nodes], |list| list.iter().collect());
    list.into_iter().filter_map(Value::as_str).map(String::from).collect()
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

fn set(table: &mut dyn TableLike, name: &str, mut value: Value) {
    let key = spelling_of(table, name).unwrap_or_else(|| name.into());
    match table.get_mut(&key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(&key, Item::Value(value))),
    }
}

/// Removes a key. Its comments move to above the first key that is left.
fn remove(table: &mut dyn TableLike, name: &str) {
    while let Some(key) = spelling_of(table, name) {
        let above = raw(table.key(&key).and_then(|key| key.leaf_decor().prefix())).to_owned();
        let item = table.remove(&key).unwrap_or_default();
        let comments = [&above, raw(item.as_value().and_then(|value| value.decor().suffix()))].map(str::trim);
        let comments: String =
            comments.iter().filter(|comment| !comment.is_empty()).map(|comment| format!("{comment}\n")).collect();
        if let Some((mut first, _)) = table.iter_mut().next().filter(|_| !comments.is_empty()) {
            let prefix = comments + raw(first.leaf_decor().prefix());
            first.leaf_decor_mut().set_prefix(prefix);
        }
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
