//! The Marker's lists: the tree of nodes, and the materials.

use std::collections::{BTreeSet, HashSet};

use egui::{Button, ScrollArea, Ui};
use pluvia_assets::{NodePaths, Scene, folded};
use pluvia_authoring::words::marks_text;

use crate::editor::{Context, selection};

const INDENT: f32 = 12.0;

#[derive(Default)]
pub struct Tree {
    /// The branches that are not as they start: a model's root is open, and any other is shut.
    toggled: HashSet<usize>,
    rows: Vec<Row>,
    /// The search and the revision that the rows were listed for.
    listed: Option<(String, u64)>,
    /// The branch that a click with Shift selects from.
    anchor: Option<usize>,
}

#[derive(Clone, Copy)]
struct Row {
    branch: usize,
    depth: usize,
    has_children: bool,
    is_match: bool,
}

impl Tree {
    /// The branches that the search has found.
    pub fn matches(&self) -> BTreeSet<usize> {
        self.rows.iter().filter(|row| row.is_match).map(|row| row.branch).collect()
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, search: &str) {
        let (scene, work) = (&cx.engine.level.scene, &mut *cx.work);
        let revealed = work.selection.to_reveal.take();
        for above in revealed.into_iter().flat_map(|branch| work.paths.lineage(branch).skip(1)) {
            if !self.is_open(scene, above) {
                self.toggle(above);
            }
        }
        let wanted = Some((search.to_owned(), work.revision));
        if self.listed != wanted {
            (self.rows, self.listed) = (self.list(scene, &work.paths, search), wanted);
        }
        let (height, mut area) = (ui.spacing().interact_size.y, ScrollArea::both().auto_shrink(false));
        if let Some(row) = revealed.and_then(|branch| self.rows.iter().position(|row| row.branch == branch)) {
            area = area.vertical_scroll_offset(
                (row as f32 * (height + ui.spacing().item_spacing.y) - ui.available_height() / 2.0).max(0.0),
            );
        }
        let mut framed = false;
        area.show_rows(ui, height, self.rows.len(), |ui, range| {
            for index in range {
                let Row { branch, depth, has_children, .. } = self.rows[index];
                ui.horizontal(|ui| {
                    ui.add_space(depth as f32 * INDENT);
                    let arrow = Button::new(if self.is_open(scene, branch) { "⏷" } else { "⏵" }).frame(false);
                    if ui.add_visible(has_children && search.is_empty(), arrow).clicked() {
                        self.toggle(branch);
                    }
                    let label =
                        ui.selectable_label(work.selection.branches.contains(&branch), work.paths.label(branch));
                    if label.clicked() {
                        self.click(&mut work.selection.branches, branch, ui.input(|input| input.modifiers));
                    }
                    framed |= label.double_clicked();
                    ui.weak(marks_text(scene.tree[branch].marks).replace('"', ""));
                });
            }
        });
        framed.then(|| work.selection.bounds(&cx.engine.level)).flatten().inspect(|bounds| cx.camera.fly_to(*bounds));
    }

    fn is_open(&self, scene: &Scene, branch: usize) -> bool {
        scene.tree[branch].parent.is_none() != self.toggled.contains(&branch)
    }

    fn toggle(&mut self, branch: usize) {
        if !self.toggled.remove(&branch) {
            self.toggled.insert(branch);
        }
        self.listed = None;
    }

    fn click(&mut self, chosen: &mut BTreeSet<usize>, branch: usize, keys: egui::Modifiers) {
        let row = |branch| self.rows.iter().position(|row| row.branch == branch);
        match self.anchor.filter(|_| keys.shift).and_then(row).zip(row(branch)) {
            Some((from, to)) => chosen.extend(self.rows[from.min(to)..=from.max(to)].iter().map(|row| row.branch)),
            None => {
                selection::click(chosen, Some(branch), keys.command);
                self.anchor = Some(branch);
            }
        }
    }

    /// A search shows its matches, and all that is above them.
    fn list(&self, scene: &Scene, paths: &NodePaths, search: &str) -> Vec<Row> {
        let (wanted, count) = (folded(search), scene.tree.len());
        let is_match: Vec<_> =
            (0..count).map(|branch| !search.is_empty() && folded(paths.label(branch)).contains(&wanted)).collect();
        let mut children = vec![Vec::new(); count + 1];
        for (index, branch) in scene.tree.iter().enumerate().rev() {
            if search.is_empty() || is_match[index] || !children[index].is_empty() {
                children[branch.parent.unwrap_or(count)].push(index);
            }
        }
        let (mut pending, mut rows) = (Vec::from_iter(children[count].iter().map(|&top| (top, 0))), Vec::new());
        while let Some((branch, depth)) = pending.pop() {
            rows.push(Row { branch, depth, has_children: !children[branch].is_empty(), is_match: is_match[branch] });
            if !search.is_empty() || self.is_open(scene, branch) {
                pending.extend(children[branch].iter().map(|&child| (child, depth + 1)));
            }
        }
        rows
    }
}

/// The names of the materials that a search finds.
pub fn materials(scene: &Scene, search: &str) -> BTreeSet<String> {
    let (names, wanted) = (scene.materials.iter().map(|material| &material.name), folded(search));
    names.filter(|name| !name.is_empty() && folded(name).contains(&wanted)).cloned().collect()
}

pub fn show_materials(ui: &mut Ui, cx: &mut Context, search: &str) {
    let names = Vec::from_iter(materials(&cx.engine.level.scene, search));
    ScrollArea::both().auto_shrink(false).show_rows(ui, ui.spacing().interact_size.y, names.len(), |ui, range| {
        for name in &names[range] {
            ui.horizontal(|ui| {
                let chosen = &mut cx.work.selection.materials;
                if ui.selectable_label(chosen.contains(name), name).clicked() {
                    selection::click(
                        chosen,
                        Some(name.clone()),
                        ui.input(|input| input.modifiers.command || input.modifiers.shift),
                    );
                }
                ui.weak(marks_text(cx.work.draft.marks_of_material(name)).replace('"', ""));
            });
        }
    });
}
