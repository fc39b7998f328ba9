//! The Preview: a source's field over its mesh, and the aquarium and the masks where they are.

use std::collections::BTreeSet;

use egui::{Slider, Ui};
use glam::{DAffine3, UVec3};
use pluvia::settings::{DebugSettings, DebugView};
use pluvia_authoring::field_view::FieldView;
use pluvia_authoring::project::Project;
use pluvia_authoring::trial::Trial;
use pluvia_demo_renderer::FieldOverlay;

use crate::editor::Context;
use crate::editor::derived::Derived;
use crate::editor::workspace::Workspace;
use crate::engine::Engine;

/// The most of a source that is cut into cells that is shown, in voxels along a side.
pub const WIDEST: f32 = 160.0;

const VIEWS: [(DebugView, &str, &str); 7] = [
    (DebugView::Off, "nothing", ""),
    (DebugView::Surface, "the aquarium's surface", "Coloured by its normal."),
    (DebugView::Slice, "a slice of the aquarium", "Orange is outside and blue inside, with a band for each voxel."),
    (
        DebugView::Bricks,
        "bricks and culling",
        "Green is ready, grey empty, blue culled and magenta lacks a field. Red is being rebuilt.",
    ),
    (DebugView::Bounds, "bounds", "The aquarium is green, the rain's box blue and the culling wedge orange."),
    (DebugView::Masks, "the masks", "The heights of roofs, water and ground."),
    (DebugView::Pages, "the masks' pages", "Green has fine texels, and blue only coarse ones."),
];

pub struct Preview {
    surface_opacity: f32,
    slice_axis: Option<usize>,
    slice_place: f32,
    shows_trial: bool,
    debug: DebugSettings,
    field: Derived<([u64; 2], BTreeSet<usize>, bool), Option<Field>>,
}

struct Field {
    facts: String,
    size: UVec3,
    distances: Vec<f32>,
    world_from_grid: DAffine3,
}

impl Default for Preview {
    fn default() -> Self {
        let (shows_trial, debug, field) = Default::default();
        Self { surface_opacity: 0.6, slice_axis: None, slice_place: 0.5, shows_trial, debug, field }
    }
}

impl Preview {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        ui.strong("The selection's field");
        self.show_field(ui, cx);
        ui.add(Slider::new(&mut self.surface_opacity, 0.0..=1.0).text("surface"));
        ui.horizontal(|ui| {
            for (axis, name) in [(None, "no slice"), (Some(0), "x"), (Some(1), "y"), (Some(2), "z")] {
                ui.selectable_value(&mut self.slice_axis, axis, name);
            }
        });
        ui.add_enabled(self.slice_axis.is_some(), Slider::new(&mut self.slice_place, 0.0..=1.0).text("slice"));
        ui.checkbox(&mut self.shows_trial, "as the Baker's trial has it");
        if let Some(overlay) = &mut cx.engine.overlays.field {
            (overlay.surface_opacity, overlay.slice) =
                (self.surface_opacity, self.slice_axis.map(|axis| (axis, self.slice_place)));
        }
        ui.separator();
        ui.strong("Round the camera");
        VIEWS.into_iter().for_each(|(view, name, _)| drop(ui.radio_value(&mut self.debug.view, view, name)));
        if let Some((.., legend)) = VIEWS[1..].iter().find(|view| view.0 == self.debug.view) {
            ui.add(Slider::new(&mut self.debug.slice_height, -20.0..=20.0).text("height").suffix(" m"));
            ui.weak(*legend);
        }
        cx.work.debug = Some(self.debug.clone()).filter(|debug| debug.view != DebugView::Off);
    }

    /// Takes its overlays out of the view, while the panel is hidden.
    pub fn put_away(&mut self, work: &mut Workspace, engine: &mut Engine) {
        (work.debug, engine.overlays.field) = (None, None);
    }

    fn show_field(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (work, near) = (&*cx.work, cx.camera.pivot());
        let key = ([work.revision, work.bakes.revision], work.selection.branches.clone(), self.shows_trial);
        let nodes: Vec<_> =
            key.1.iter().take(1).map(|&branch| pluvia_authoring::tree::whole_path(&work.paths, branch)).collect();
        let find_trial = self.shows_trial.then(|| work.trial_finder());
        let is_new = self.field.update(cx, key, move |project| match find_trial {
            _ if nodes.is_empty() => Ok(None),
            Some(find) => {
                let tried = find(project)?.ok_or_else(|| anyhow::anyhow!("There is no trial. The Baker makes one."))?;
                Field::of(&tried.1, &nodes, Some(&tried.0), near)
            }
            None => Field::of(project, &nodes, None, near),
        });
        self.field.show_state(ui);
        let field = self.field.value.as_ref().and_then(Option::as_ref);
        if is_new || cx.engine.overlays.field.is_none() {
            let overlay =
                field.map(|it| FieldOverlay::new(&cx.engine.device, it.size, &it.distances, it.world_from_grid));
            cx.engine.overlays.field = cx.work.report(overlay.transpose().map_err(Into::into)).flatten();
        }
        ui.label(field.map_or("Select a node that has a field.", |field| &field.facts));
    }
}

impl Field {
    /// The field of the source among some nodes that is nearest to a point.
    fn of(
        project: &Project,
        nodes: &[String],
        trial: Option<&Trial>,
        near: glam::DVec3,
    ) -> anyhow::Result<Option<Self>> {
        let fields = project.chosen(nodes)?.into_iter().filter_map(|source| {
            let (layout, inward) = (&source.field.as_ref()?.layout, source.world_from_layout.inverse());
            Some((layout.bounds().distance_to(inward.transform_point3(near).as_vec3()), source, layout))
        });
        let Some((_, source, layout)) = fields.min_by(|a, b| a.0.total_cmp(&b.0)) else { return Ok(None) };
        let view = FieldView::of(source, layout, (&project.cache, trial), Some(near), WIDEST)?;
        let error = view.mesh.as_ref().map_or(0.0, |mesh| view.measure(mesh).surface_largest);
        let (path, [voxel, error]) = (project.path_of(source), [view.voxel, error].map(|metres| 100.0 * metres));
        let facts = format!(
            "{path} ({}): voxels of {voxel:.1} cm, and a surface that is off by {error:.1} cm at most.",
            view.origin
        );
        let (size, distances, layout_from_grid) = view.grid();
        Ok(Some(Self { facts, size, distances, world_from_grid: source.world_from_layout * layout_from_grid }))
    }
}
