//! The Baker: bakes what is missing or stale, and tries a tier before it is marked.

use std::collections::HashSet;

use anyhow::Result;
use egui::{Button, ComboBox, Grid, Ui};
use pluvia_assets::{Marks, TIERS};
use pluvia_authoring::edit::TableAt;
use pluvia_authoring::field_view::FieldView;
use pluvia_authoring::project::Project;
use pluvia_authoring::trial::Trial;
use pluvia_authoring::words::size;

use super::preview::WIDEST;
use crate::editor::derived::Derived;
use crate::editor::{Context, properties};

/// The error is measured on this many of the fields.
const MEASURED: usize = 8;

pub struct Baker {
    tier: u32,
    /// The trial's nodes, and their figures now and with the trial.
    trial: Derived<[u64; 2], Option<(String, [Figures; 2])>>,
}

struct Figures {
    fields: usize,
    bytes: u64,
    /// The coarsest voxel, and the largest error of the surface, in metres.
    voxel: f32,
    error: f32,
}

impl Default for Baker {
    fn default() -> Self {
        Self { tier: Marks::DEFAULT_TIER, trial: Derived::default() }
    }
}

impl Baker {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (is_idle, has_selection) = (cx.work.bakes.job.is_none(), !cx.work.selection.is_empty());
        let selected = |cx: &Context| cx.work.selection.patterns(&cx.engine.level.scene, &cx.work.paths);
        ui.horizontal_wrapped(|ui| {
            if ui.add_enabled(is_idle && has_selection, Button::new("Bake the selection")).clicked() {
                let nodes = selected(cx);
                cx.work.bake(cx.engine, nodes);
            }
            if ui.add_enabled(is_idle, Button::new("Bake all that is stale")).clicked() {
                cx.work.bake(cx.engine, Vec::new());
            }
        });
        cx.work.bakes.job.iter().for_each(|job| drop(ui.horizontal_wrapped(|ui| job.activity().show(ui))));
        let mut is_beside = cx.work.draft.get(TableAt::Top, "bakes").is_some();
        let folder = cx.work.arguments.cache.folder(&cx.engine.level.scene).unwrap_or_default();
        if ui
            .checkbox(&mut is_beside, "Keep the bakes with the scene")
            .on_hover_text(format!("They are in {}", folder.display()))
            .changed()
        {
            properties::set(cx, TableAt::Top, "bakes", is_beside.then(|| "bakes".into()));
        }
        ui.separator();
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("tier").width(70.0).selected_text(format!("tier {}", self.tier)).show_ui(ui, |ui| {
                TIERS.into_iter().for_each(|tier| drop(ui.selectable_value(&mut self.tier, tier, tier.to_string())));
            });
            if ui.add_enabled(is_idle && has_selection, Button::new("Try it on the selection")).clicked() {
                let mut marks = Marks::default();
                marks.tier = Some(self.tier);
                let nodes = selected(cx);
                cx.work.try_marks(cx.engine, nodes, marks);
            }
        });
        self.show_trial(ui, cx, is_idle);
    }

    fn show_trial(&mut self, ui: &mut Ui, cx: &mut Context, is_idle: bool) {
        let find = cx.work.trial_finder();
        self.trial.update(cx, [cx.work.revision, cx.work.bakes.revision], move |project| {
            let Some(tried) = find(project)? else { return Ok(None) };
            let ((trial, after), nodes) = (&*tried, &tried.0.ledger.nodes);
            let figures = [Figures::of(project, nodes, None)?, Figures::of(after, nodes, Some(trial))?];
            Ok(Some((nodes.iter().take(3).cloned().collect::<Vec<_>>().join(", "), figures)))
        });
        self.trial.show_state(ui);
        let Some(Some((nodes, figures))) = &self.trial.value else { return };
        ui.strong(format!("Trial of {nodes}"));
        let centimetres = |metres: f32| format!("{:.1} cm", 100.0 * metres);
        let rows = [
            ("", ["now", "trial"].map(String::from)),
            ("fields", figures.each_ref().map(|side| side.fields.to_string())),
            ("memory", figures.each_ref().map(|side| size(side.bytes))),
            ("voxel", figures.each_ref().map(|side| centimetres(side.voxel))),
            ("largest error", figures.each_ref().map(|side| centimetres(side.error))),
        ];
        Grid::new("trial").striped(true).show(ui, |ui| {
            for (name, cells) in rows {
                [name, &cells[0], &cells[1]].into_iter().for_each(|cell| drop(ui.label(cell)));
                ui.end_row();
            }
        });
        ui.weak("The Preview shows either field over the mesh.");
        ui.horizontal(|ui| {
            if ui.add_enabled(is_idle, Button::new("Apply")).clicked() {
                cx.work.apply_trial(cx.engine);
            }
            if ui.add_enabled(is_idle, Button::new("Discard")).clicked() {
                cx.work.discard_trial(cx.engine);
            }
        });
    }
}

impl Figures {
    fn of(project: &Project, nodes: &[String], trial: Option<&Trial>) -> Result<Self> {
        let (mut figures, mut seen) = (Self { fields: 0, bytes: 0, voxel: 0.0, error: 0.0 }, HashSet::new());
        for (source, field) in
            project.chosen(nodes)?.into_iter().filter_map(|source| Some((source, source.field.as_deref()?)))
        {
            if !seen.insert(field.fingerprint) {
                continue;
            }
            (figures.fields, figures.bytes) = (figures.fields + field.cells, figures.bytes + field.bytes());
            figures.voxel = figures.voxel.max(field.layout.voxel());
            if seen.len() <= MEASURED {
                let view = FieldView::of(source, &field.layout, (&project.cache, trial), None, WIDEST)?;
                figures.error =
                    view.mesh.iter().map(|mesh| view.measure(mesh).surface_largest).fold(figures.error, f32::max);
            }
        }
        Ok(figures)
    }
}
