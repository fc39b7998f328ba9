//! The Overview: a table of every source.

use egui::{Sense, TextEdit, Ui};
use egui_extras::{Column, TableBuilder};
use pluvia_assets::folded;
use pluvia_authoring::overview::Row;
use pluvia_authoring::words::{count, size};

use crate::editor::Context;
use crate::editor::derived::Derived;
use crate::editor::properties::menu;

const COLUMNS: [&str; 7] = ["source", "state", "tier", "memory", "voxel", "triangles", "surface"];
const STATES: [&str; 8] = ["baked", "partial", "not-baked", "stale", "damaged", "trial", "no-field", "no-geometry"];

#[derive(Default)]
pub struct Overview {
    rows: Derived<[u64; 2], Vec<Row>>,
    filter: Filter,
    /// The rows that pass that filter, in its order.
    listed: (Filter, Vec<usize>),
}

#[derive(Clone, Default, PartialEq)]
struct Filter {
    search: String,
    state: Option<&'static str>,
    tier: Option<&'static str>,
    least_mib: f64,
    /// The column that the rows are sorted by, and whether that is downwards.
    order: (usize, bool),
}

impl Overview {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let is_new = self.rows.update(cx, [cx.work.revision, cx.work.bakes.revision], |project| {
            let cache_use = project.cache_use();
            Ok(project.rows(&cache_use, &project.states(&cache_use)?).collect())
        });
        ui.horizontal(|ui| self.show_filter(ui));
        let rows = self.rows.value.as_deref().unwrap_or_default();
        if is_new || self.listed.0 != self.filter {
            self.listed = (self.filter.clone(), self.filter.list(rows));
        }
        ui.style_mut().interaction.selectable_labels = false;
        let table =
            TableBuilder::new(ui).striped(true).sense(Sense::click()).min_scrolled_height(0.0).auto_shrink(false);
        let table =
            table.column(Column::remainder().clip(true)).columns(Column::exact(80.0).clip(true), COLUMNS.len() - 1);
        let table = table.header(18.0, |mut header| {
            for (index, name) in COLUMNS.into_iter().enumerate() {
                let order = &mut self.filter.order;
                let arrow = if order.0 != index {
                    ""
                } else if order.1 {
                    " ⏷"
                } else {
                    " ⏶"
                };
                if header.col(|ui| drop(ui.strong(format!("{name}{arrow}")))).1.clicked() {
                    *order = (index, *order == (index, false));
                }
            }
        });
        table.body(|body| {
            body.rows(18.0, self.listed.1.len(), |mut line| {
                let row = &rows[self.listed.1[line.index()]];
                // A row may be older than the tree.
                let branch = row.branch.filter(|&branch| branch < cx.engine.level.scene.tree.len());
                line.set_selected(branch.is_some_and(|branch| cx.work.selection.branches.contains(&branch)));
                cells(row).into_iter().for_each(|cell| drop(line.col(|ui| drop(ui.label(cell)))));
                if line.response().clicked() {
                    cx.work.selection.choose_branch(branch, line.response().ctx.input(|input| input.modifiers.command));
                    cx.work.selection.bounds(&cx.engine.level).inspect(|bounds| cx.camera.fly_to(*bounds));
                }
            });
        });
    }

    fn show_filter(&mut self, ui: &mut Ui) {
        let filter = &mut self.filter;
        ui.add(TextEdit::singleline(&mut filter.search).hint_text("Filter by path").desired_width(140.0));
        filter.state =
            menu(ui, "state", filter.state.unwrap_or("any state"), "any state", &STATES).unwrap_or(filter.state);
        filter.tier =
            menu(ui, "tier", filter.tier.unwrap_or("any tier"), "any tier", &["16", "32", "64", "128", "256"])
                .unwrap_or(filter.tier);
        ui.add(
            egui::DragValue::new(&mut filter.least_mib).range(0.0..=4096.0).speed(0.05).prefix("from ").suffix(" MiB"),
        );
        if ui.button("Refresh").clicked() {
            self.rows.expire();
        }
        let rows = self.rows.value.as_deref().unwrap_or_default();
        let shared =
            rows.iter().filter_map(|row| row.field.as_ref()).map(|(field, _)| (field.fingerprint, field.bytes()));
        let bytes = std::collections::HashMap::<_, _>::from_iter(shared).into_values().sum();
        ui.weak(format!("{} of {}; all fields take {}", self.listed.1.len(), count(rows.len(), "row"), size(bytes)));
        self.rows.show_state(ui);
    }
}

impl Filter {
    fn list(&self, rows: &[Row]) -> Vec<usize> {
        let wanted = folded(&self.search);
        let passes = |row: &Row| {
            self.state.is_none_or(|state| row.state.name() == state)
                && self.tier.is_none_or(|wanted| tier(row).to_string() == wanted)
                && bytes(row) as f64 >= self.least_mib * f64::from(1 << 20)
                && folded(&row.path).contains(&wanted)
        };
        let mut listed: Vec<_> = (0..rows.len()).filter(|&index| passes(&rows[index])).collect();
        listed.sort_by_key(|&index| {
            let row = &rows[index];
            let figures =
                [0, row.state as u64, tier(row).into(), bytes(row), (1e6 * voxel(row)) as u64, row.triangles as u64, 0];
            (figures[self.order.0], if self.order.0 == COLUMNS.len() - 1 { row.surface() } else { "" }, &row.path)
        });
        if self.order.1 {
            listed.reverse();
        }
        listed
    }
}

fn tier(row: &Row) -> u32 {
    row.field.as_ref().map_or(0, |(field, _)| field.layout.resolution())
}

fn bytes(row: &Row) -> u64 {
    row.field.as_ref().map_or(0, |(field, _)| field.bytes())
}

fn voxel(row: &Row) -> f32 {
    row.field.as_ref().map_or(0.0, |(field, _)| field.layout.voxel())
}

fn cells(row: &Row) -> [String; COLUMNS.len()] {
    let source = if row.instances > 1 { format!("{} ×{}", row.path, row.instances) } else { row.path.clone() };
    let of_field = [
        format!("{}{}", tier(row), if row.is_marked { "" } else { " auto" }),
        size(bytes(row)),
        format!("{:.1} cm", 100.0 * voxel(row)),
    ];
    let [tier, memory, voxel] = of_field.map(|cell| if row.field.is_some() { cell } else { "-".into() });
    [source, row.state.name(), tier, memory, voxel, row.triangles.to_string(), row.surface().into()]
}
