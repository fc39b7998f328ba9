//! The Place panel: adds things, and moves, turns and scales them.

use egui::{Grid, Key, Ui};
use glam::DVec3;
use pluvia_authoring::edit::{Placement, TableAt, numbers};

use crate::editor::Context;
use crate::editor::properties::{self, Property, drag_all};
use crate::editor::things::{self, KINDS, Kind};
use crate::gui::files::Purpose;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Turn,
    Scale,
}

const TOOLS: [(Tool, &str, Key); 3] =
    [(Tool::Move, "Move", Key::W), (Tool::Turn, "Turn", Key::E), (Tool::Scale, "Scale", Key::R)];

#[derive(Default)]
pub struct Place {
    pub tool: Tool,
    /// Whether the gizmo has the thing's own axes.
    pub is_local: bool,
}

impl Place {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        ui.horizontal_wrapped(|ui| {
            ui.menu_button("Add", |ui| {
                KINDS.iter().filter(|kind| ui.button(kind.name).clicked()).for_each(|kind| add(cx, kind))
            });
            for (tool, name, key) in TOOLS {
                ui.selectable_value(&mut self.tool, tool, name).on_hover_text(format!("{key:?}. Hold Ctrl to snap"));
            }
            ui.checkbox(&mut self.is_local, "own axes");
        });
        ui.separator();
        let all = things::all(cx.work);
        egui::ScrollArea::vertical().max_height(160.0).auto_shrink([false, true]).show(ui, |ui| {
            for &(at, _) in &all {
                let name = things::name(cx.work, at);
                if ui.selectable_value(&mut cx.work.selection.thing, Some(at), name).double_clicked() {
                    things::bounds(cx, at).inspect(|bounds| cx.camera.fly_to(*bounds));
                }
            }
        });
        ui.separator();
        let Some(&(at, kind)) = all.iter().find(|(at, _)| cx.work.selection.thing == Some(*at)) else {
            return drop(ui.weak("Choose a thing, here or in the view."));
        };
        Grid::new("thing").show(ui, |ui| {
            show_placement(ui, cx, at, kind);
            kind.properties.iter().for_each(|property| property.show(ui, cx, at));
            match kind.table {
                "zone" => properties::show_overrides(ui, cx, at),
                "drain" => show_spout(ui, cx, at),
                _ => {}
            }
        });
        ui.horizontal(|ui| {
            if let (true, TableAt::Listed(table, index)) = (ui.button("Duplicate").clicked(), at) {
                cx.work.selection.thing =
                    cx.work.change(cx.engine, "duplicate", |edit, _| edit.duplicate(table, index));
            }
            if ui.button("Delete").clicked() {
                delete(cx);
            }
        });
    }

    pub fn take_keys(&mut self, cx: &mut Context, is_pressed: impl Fn(Key) -> bool) {
        self.tool = TOOLS.into_iter().find(|tool| is_pressed(tool.2)).map_or(self.tool, |tool| tool.0);
        if is_pressed(Key::Delete) {
            delete(cx);
        }
    }
}

fn add(cx: &mut Context, kind: &Kind) {
    match kind.table {
        "model" => cx.chooser.ask(Purpose::AddModel, Some(cx.work.document.path())),
        "volume" => cx.chooser.ask(Purpose::AddVolume, Some(cx.work.document.path())),
        table => things::add(cx.work, cx.engine, cx.camera, table, None),
    }
}

fn delete(cx: &mut Context) {
    if let Some(at) = cx.work.selection.thing.take() {
        let label = format!("delete {}", things::name(cx.work, at));
        cx.work.change(cx.engine, &label, |edit, scene| {
            if let TableAt::Listed("model", model) = at {
                edit.pin_namesakes(scene, model)?;
            }
            edit.delete(at);
            Ok(())
        });
    }
}

fn show_placement(ui: &mut Ui, cx: &mut Context, at: TableAt, kind: &Kind) {
    let Placement { position, rotation, scale } = cx.work.draft.placement(at);
    let mut parts = [position, rotation, scale].map(|part| part.to_array());
    let rows = [
        ("position", 0.02 * f64::from(cx.engine.level.scale())),
        ("rotation", 0.5),
        ("scale", 0.005 * scale.abs().max_element()),
    ];
    let mut changed = false;
    for ((name, speed), part) in rows.into_iter().zip(&mut parts).take(if kind.is_point() { 1 } else { 3 }) {
        ui.label(name);
        changed |= drag_all(ui, part, speed);
        ui.end_row();
    }
    if changed {
        let [position, rotation, scale] = parts.map(DVec3::from);
        things::place(cx, at, Placement { position, rotation, scale });
    }
}

fn show_spout(ui: &mut Ui, cx: &mut Context, at: TableAt) {
    let mut has_spout = cx.work.draft.get(at, "spout").is_some();
    ui.label("has a spout");
    if ui.checkbox(&mut has_spout, "").changed() {
        cx.work.change(cx.engine, "change the spout", |edit, _| {
            ["velocity", "spout"].into_iter().for_each(|key| edit.unset(at, key));
            let below = edit.placement(at).position - 0.5 * DVec3::Y;
            if has_spout { edit.set(at, "spout", numbers(below.to_array())) } else { Ok(()) }
        });
    }
    ui.end_row();
    for key in ["spout", "velocity"].into_iter().filter(|_| has_spout) {
        Property::Vector(key, [0.0; 3]).show(ui, cx, at);
    }
}
