//! The view of the level: its camera controls, its clicks and its gizmo.

use std::collections::HashSet;

use egui::{Key, Mesh, Painter, Pos2, Rect, Response, Sense, Ui};
use glam::{DMat4, DQuat, DVec3, DVec4};
use pluvia_authoring::edit::{Placement, TableAt};
use pluvia_authoring::picking::{Pick, pick};
use pluvia_authoring::tree::tops;
use pluvia_demo_renderer::HALF_HEIGHT;
use transform_gizmo::math::Transform;
use transform_gizmo::{Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation};

use super::camera::Projection;
use super::panels::place::{Place, Tool};
use super::panels::{Panel, Panels};
use super::things::Kind;
use super::{Context, selection, things};

#[derive(Default)]
pub struct View {
    pub rect: Option<Rect>,
    gizmo: Gizmo,
    /// Whether the present press of the button began on the gizmo.
    is_on_gizmo: bool,
}

impl View {
    /// `shown` are the panels on the screen.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, panels: &mut Panels, shown: &HashSet<Panel>) {
        let rect = *self.rect.insert(ui.clip_rect());
        let (response, painter) =
            (ui.interact(rect, ui.id().with("view"), Sense::click_and_drag()), ui.painter().clone());
        let (projection, is_placing) = (Projection { eye: cx.camera.eye, rect }, shown.contains(&Panel::Place));
        let pointed = things::draw(&painter, projection, cx, is_placing, response.hover_pos());
        if shown.contains(&Panel::Assistant) {
            panels.assistant.draw(&painter, projection);
        }
        self.is_on_gizmo &= !ui.input(|input| input.pointer.any_pressed());
        if let Some(at) = cx.work.selection.thing.filter(|&at| is_placing && cx.work.draft.exists(at)) {
            self.handle_gizmo((&response, &painter), projection, cx, (at, &panels.place));
        }
        cx.camera.steer(ui, &response, !self.is_on_gizmo);

        if let Some(point) = response.interact_pointer_pos().filter(|_| response.clicked() && !self.is_on_gizmo) {
            let picked = pick(&cx.engine.level.scene, projection.ray(point), false, |node| !node.marks.is_hidden());
            picked.inspect(|picked| cx.camera.focus_on(picked.point));
            if is_placing {
                cx.work.selection.thing = pointed.or_else(|| model_of(cx, picked?));
            } else {
                select(cx, picked, ui.input(|input| input.modifiers.command || input.modifiers.shift));
            }
            if shown.contains(&Panel::Assistant) {
                panels.assistant.point = picked.map(|picked| picked.point + 0.003 * picked.normal);
            }
        }
        let is_free = !ui.egui_wants_keyboard_input() && !cx.chooser.is_open() && !cx.work.is_dragging;
        let pressed = |key| is_free && ui.input(|input| input.key_pressed(key) && input.modifiers.is_none());
        if pressed(Key::F) {
            let thing = cx.work.selection.thing.filter(|_| is_placing).and_then(|at| things::bounds(cx, at));
            thing
                .or(cx.work.selection.bounds(&cx.engine.level))
                .or(cx.engine.level.stage)
                .inspect(|bounds| cx.camera.fly_to(*bounds));
        }
        if is_placing {
            panels.place.take_keys(cx, pressed);
        }
    }

    /// The gizmo works relative to the eye, since it is partly in single precision.
    fn handle_gizmo(
        &mut self,
        (view, painter): (&Response, &Painter),
        seen: Projection,
        cx: &mut Context,
        (at, place): (TableAt, &Place),
    ) {
        let (old, is_point) = (cx.work.draft.placement(at), Kind::of(at).is_some_and(Kind::is_point));
        let modes = match place.tool {
            Tool::Turn if !is_point => GizmoMode::RotateX | GizmoMode::RotateY | GizmoMode::RotateZ,
            Tool::Scale if !is_point => {
                GizmoMode::ScaleX | GizmoMode::ScaleY | GizmoMode::ScaleZ | GizmoMode::ScaleUniform
            }
            _ => GizmoMode::all_translate(),
        };
        let (half_height, near) = (f64::from(HALF_HEIGHT), 0.01);
        let (across, up) = (DVec4::X / half_height / f64::from(seen.rect.aspect_ratio()), DVec4::Y / half_height);
        let clip_from_view =
            DMat4::from_cols(across, up, DVec4::new(0.0, 0.0, -1.0 - 1e-6, -1.0), -2.0 * near * DVec4::Z);
        let rows = |matrix: DMat4| matrix.transpose().to_cols_array_2d().into();
        let (pointer, snaps) = view.ctx.input(|input| (input.pointer.clone(), input.modifiers.command));
        self.gizmo.update_config(GizmoConfig {
            view_matrix: rows(DMat4::from_quat(seen.eye.rotation().as_dquat().inverse())),
            projection_matrix: rows(clip_from_view),
            viewport: seen.rect,
            modes,
            orientation: if place.is_local { GizmoOrientation::Local } else { GizmoOrientation::Global },
            snapping: snaps,
            snap_angle: 15_f32.to_radians(),
            pixels_per_point: view.ctx.pixels_per_point(),
            ..GizmoConfig::default()
        });
        // A slow frame may hold both a press and the start of its drag.
        let cursor =
            pointer.press_origin().filter(|_| pointer.primary_pressed()).or(pointer.latest_pos()).unwrap_or_default();
        let (drag_started, dragging) = (pointer.primary_pressed() && view.contains_pointer(), pointer.primary_down());
        let interaction =
            GizmoInteraction { cursor_pos: cursor.into(), hovered: view.contains_pointer(), drag_started, dragging };
        let target = Transform::from_scale_rotation_translation(
            old.scale.to_array(),
            old.turn().to_array(),
            (old.position - seen.eye.position).to_array(),
        );
        if let Some(&Transform { scale, rotation, translation }) =
            self.gizmo.update(interaction, &[target]).as_ref().and_then(|moved| moved.1.first())
        {
            self.is_on_gizmo = true;
            let moved = Placement::new(
                DVec3::from_array(scale.into()),
                DQuat::from_array(rotation.into()),
                DVec3::from_array(translation.into()) + seen.eye.position,
            );
            // Other angles may give the same turn, and the user's own are kept.
            let rotation = if moved.turn().angle_between(old.turn()) < 1e-4 { old.rotation } else { moved.rotation };
            things::place(cx, at, Placement { rotation, ..moved });
        }
        let drawn = self.gizmo.draw();
        let vertices = drawn.vertices.into_iter().zip(drawn.colors).map(|(place, [r, g, b, a])| egui::epaint::Vertex {
            pos: place.into(),
            uv: Pos2::ZERO,
            color: egui::Rgba::from_rgba_premultiplied(r, g, b, a).into(),
        });
        painter.add(Mesh { indices: drawn.indices, vertices: vertices.collect(), ..Mesh::default() });
    }
}

fn model_of(cx: &Context, picked: Pick) -> Option<TableAt> {
    let scene = &cx.engine.level.scene;
    let top = cx.work.paths.lineage(scene.nodes[picked.node].branch?).last()?;
    Some(TableAt::Listed("model", tops(scene).position(|branch| branch == top)?))
}

fn select(cx: &mut Context, picked: Option<Pick>, adds: bool) {
    let (scene, selection) = (&cx.engine.level.scene, &mut cx.work.selection);
    let branch = picked.and_then(|picked| scene.nodes[picked.node].branch);
    if selection.is_by_material {
        let name = picked.filter(|_| branch.is_some()).map(|picked| scene.materials[picked.material].name.clone());
        selection::click(&mut selection.materials, name.filter(|name| !name.is_empty()), adds);
    } else {
        selection.choose_branch(branch, adds);
    }
}
