//! The Marker: finds nodes and materials, and marks them.

use egui::{Grid, Panel, ScrollArea, TextEdit, Ui};
use pluvia_assets::{Drainage, Marks, Passage, Role};
use pluvia_authoring::words::count;

use super::tree::{self, Tree};
use crate::editor::Context;
use crate::editor::properties::{drag, menu};
use crate::editor::workspace::Workspace;
use crate::engine::Engine;

const SWITCH: &[&str] = &["true", "false"];
/// The tier that stands for each node's suggested one.
const AUTO: &str = "auto";
const UNSET: &str = "not set";

/// Each mark, its values unless it is a number, and its help.
const MARKS: [(&str, &[&str], &str); 13] = [
    (
        "tier",
        &[AUTO, "16", "32", "64", "128", "256"],
        "Bakes it as one field of this many voxels a side. The keys 1 to 5 set it too",
    ),
    ("role", &Role::NAMES, "How the weather treats it"),
    ("blocks_rain", SWITCH, "Whether it stops rain"),
    ("gets_wet", SWITCH, "Whether rain wets it"),
    ("cutouts", &Passage::NAMES, "What alpha-tested materials, such as leaves, do to rain"),
    ("glass", &Passage::NAMES, "What blended and transmissive materials do to rain"),
    ("stationary", SWITCH, "It never moves, except by teleporting"),
    ("hidden", SWITCH, "A collision proxy, which stops rain and is not drawn"),
    ("floods", SWITCH, "Water passes through it"),
    ("drainage", &Drainage::NAMES, "It is a grate or a downpipe"),
    ("porosity", &[], "How much of the running water on it soaks in, from 0 to 1"),
    ("padding", &[], "Metres between a source and the faces of its field"),
    ("source", SWITCH, "Bakes it and all under it as one field"),
];

#[derive(Default)]
pub struct Marker {
    search: String,
    tree: Tree,
}

impl Marker {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        ui.horizontal_wrapped(|ui| {
            let selection = &mut cx.work.selection;
            ui.selectable_value(&mut selection.is_by_material, false, "Nodes");
            ui.selectable_value(&mut selection.is_by_material, true, "Materials");
            if ui.add_enabled(!self.search.is_empty(), egui::Button::new("Select matches")).clicked() {
                match selection.is_by_material {
                    true => selection.materials = tree::materials(&cx.engine.level.scene, &self.search),
                    false => selection.branches = self.tree.matches(),
                }
            }
        });
        ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY));
        let height = (0.55 * ui.available_height()).min(330.0);
        Panel::bottom("marks").exact_size(height).frame(egui::Frame::NONE).show_inside(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| show_marks(ui, cx));
        });
        match cx.work.selection.is_by_material {
            true => tree::show_materials(ui, cx, &self.search),
            false => self.tree.show(ui, cx, &self.search),
        }
    }
}

fn show_marks(ui: &mut Ui, cx: &mut Context) {
    let (work, scene) = (&mut *cx.work, &cx.engine.level.scene);
    let (own, noun): (Vec<_>, _) = match work.selection.is_by_material {
        true => (work.selection.materials.iter().map(|name| work.draft.marks_of_material(name)).collect(), "material"),
        false => (work.selection.branches.iter().map(|&branch| scene.tree[branch].marks).collect(), "node"),
    };
    ui.add_space(4.0);
    let Some(first) = own.first() else { return drop(ui.weak("Select something, here or in the view, to mark it.")) };
    ui.strong(format!("Marks of {}", count(own.len(), noun)));
    let value = |marks: &Marks, key| {
        marks.entries().into_iter().find(|entry| entry.0 == key).map(|entry| entry.1.replace('"', ""))
    };
    let first = *first;
    let distinct: Vec<_> = own.into_iter().filter(|marks| *marks != first).collect();
    Grid::new("marks").show(ui, |ui| {
        for (key, choices, help) in MARKS {
            ui.label(key).on_hover_text(help);
            let now = value(&first, key);
            let shown = if distinct.iter().any(|marks| value(marks, key) != now) {
                "mixed"
            } else {
                now.as_deref().unwrap_or(UNSET)
            };
            let choices = if cx.work.selection.is_by_material && key == "tier" { &choices[1..] } else { choices };
            let chosen = match choices {
                [] => number_menu(ui, now.as_deref().and_then(|now| now.parse().ok())),
                _ => menu(ui, key, shown, UNSET, choices).map(|choice| choice.map(String::from)),
            };
            chosen.into_iter().for_each(|value| set(cx.work, cx.engine, key, value.as_deref()));
            ui.end_row();
        }
    });
}

/// A number that may be left unset. Returns what the user has made it.
fn number_menu(ui: &mut Ui, now: Option<f64>) -> Option<Option<String>> {
    let row = ui.horizontal(|ui| {
        let (mut is_set, mut number) = (now.is_some(), now.unwrap_or(0.1));
        let changed = ui.checkbox(&mut is_set, "").changed()
            | ui.add_enabled(is_set, drag(&mut number, 0.01).range(0.0..=100.0)).changed();
        changed.then(|| is_set.then(|| format!("{number:.3}")))
    });
    row.inner
}

fn set(work: &mut Workspace, engine: &mut Engine, key: &'static str, value: Option<&str>) {
    let mut marks = Marks::default();
    if value == Some(AUTO) {
        let (branches, settings) = (Vec::from_iter(work.selection.branches.iter().copied()), work.weather.clone());
        let left =
            work.change(engine, "mark tier", |edit, scene| edit.mark_suggested(scene, &settings, &branches, marks));
        if let Some(left) = left.filter(|left| !left.is_empty()) {
            work.notify(format!(
                "No tier is set on {}: the automatic fields take less memory.",
                count(left.len(), "node")
            ));
        }
    } else if work.report(value.map_or(Ok(()), |value| marks.set(key, value)).map_err(Into::into)).is_some() {
        mark(work, engine, key, value.map(|_| marks));
    }
}

/// Gives the selection one mark, or takes that off it.
pub fn mark(work: &mut Workspace, engine: &mut Engine, key: &'static str, marks: Option<Marks>) {
    let (selection, label) = (&work.selection, format!("{} {key}", if marks.is_some() { "mark" } else { "unmark" }));
    let (branches, patterns) =
        (Vec::from_iter(selection.branches.iter().copied()), selection.patterns(&engine.level.scene, &work.paths));
    let materials = selection.is_by_material.then(|| selection.materials.clone());
    work.change(engine, &label, |edit, scene| match (materials, marks) {
        (Some(names), Some(marks)) => names.iter().try_for_each(|name| edit.mark_material(name, marks)),
        (Some(names), None) => names.iter().try_for_each(|name| edit.unmark_material(name, &[key])),
        (None, Some(marks)) => edit.mark(scene, &patterns, marks),
        (None, None) => edit.reset(scene, &branches, key),
    });
}
