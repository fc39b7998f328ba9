//! The things that a scene file places: what each kind is called and has, and how it shows in the view.

use std::path::Path;

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke};
use glam::{DAffine3, DQuat, DVec3};
use pluvia_authoring::edit::{Placement, TableAt, numbers};
use pluvia_authoring::picking::pick;
use pluvia_authoring::tree::tops;
use pluvia_demo_renderer::Stage;

use super::Context;
use super::camera::{Camera, Projection};
use super::properties::Property::{self, Choice, Flag, Number, Vector};
use super::workspace::Workspace;
use crate::engine::Engine;

/// A click within this many points of a thing's dot is on the thing.
const DOT_REACH: f32 = 10.0;
const FAN_VELOCITY: [f64; 3] = [0.0, 8.0, 0.0];
/// A fan's jet is drawn as far as its air would go in this many seconds.
const JET_SECONDS: f64 = 0.25;
/// A new fan is this many metres off the ground, since its mouth must be outside any mesh.
const FAN_CLEARANCE: f64 = 0.1;

pub struct Kind {
    /// The name of its tables.
    pub table: &'static str,
    pub name: &'static str,
    colour: Color32,
    /// The metres that a new one measures.
    size: [f64; 3],
    pub properties: &'static [Property],
}

impl Kind {
    pub fn of(at: TableAt) -> Option<&'static Self> {
        KINDS.iter().find(|kind| matches!(at, TableAt::Listed(table, _) if table == kind.table))
    }

    /// Whether it is a point with a radius, which can be moved but not turned or scaled.
    pub fn is_point(&self) -> bool {
        self.default_radius().is_some()
    }

    fn default_radius(&self) -> Option<f64> {
        self.properties.iter().find_map(|property| match property {
            Number("radius", default, _) => Some(*default),
            _ => None,
        })
    }
}

pub static KINDS: [Kind; 8] = [
    Kind { table: "model", name: "Model", colour: Color32::from_rgb(255, 170, 60), size: [0.0; 3], properties: &[] },
    Kind {
        table: "cover_volume",
        name: "Cover volume",
        colour: Color32::from_rgb(110, 220, 130),
        size: [3.0, 2.5, 3.0],
        properties: &[Flag("blocks_rain", true), Number("muffling", 1.0, 0.0..=1.0), Flag("keeps_water_out", false)],
    },
    Kind {
        table: "fog_bank",
        name: "Fog bank",
        colour: Color32::from_rgb(215, 215, 235),
        size: [8.0, 3.0, 8.0],
        properties: &[
            Number("density", 0.2, 0.0..=100.0),
            Vector("colour", [1.0; 3]),
            Number("softness", 0.5, 0.0..=1.0),
            Flag("ellipsoid", false),
        ],
    },
    Kind {
        table: "zone",
        name: "Weather zone",
        colour: Color32::from_rgb(200, 140, 255),
        size: [12.0, 12.0, 12.0],
        properties: &[Number("fade", 10.0, 0.0..=1e5), Flag("ellipsoid", false)],
    },
    Kind {
        table: "drain",
        name: "Drain",
        colour: Color32::from_rgb(90, 190, 255),
        size: [0.0; 3],
        properties: &[Number("radius", 0.15, 0.01..=10.0)],
    },
    Kind {
        table: "fan",
        name: "Fan",
        colour: Color32::from_rgb(120, 235, 220),
        size: [0.0; 3],
        properties: &[Number("radius", 0.5, 0.01..=100.0), Vector("velocity", FAN_VELOCITY)],
    },
    Kind {
        table: "heater",
        name: "Heater",
        colour: Color32::from_rgb(255, 215, 80),
        size: [0.0; 3],
        properties: &[Number("radius", 1.5, 0.1..=100.0), Number("power", 5000.0, 0.0..=1e8)],
    },
    Kind {
        table: "volume",
        name: "Smoke or fire",
        colour: Color32::from_rgb(255, 120, 90),
        size: [0.0; 3],
        properties: &[
            Flag("active", true),
            Flag("playing", true),
            Flag("loop", true),
            Flag("prewarm", false),
            Number("speed", 1.0, -1000.0..=1000.0),
            Number("flame_lights", 0.0, 0.0..=16.0),
            Choice("proxy", &["full", "preview", "bricks", "bounds"]),
        ],
    },
];

/// Every thing, with its kind.
pub fn all(work: &mut Workspace) -> Vec<(TableAt, &'static Kind)> {
    let of_kind = |kind: &'static Kind| {
        (0..work.draft.count(kind.table)).map(move |index| (TableAt::Listed(kind.table, index), kind))
    };
    KINDS.iter().flat_map(of_kind).collect()
}

pub fn name(work: &mut Workspace, at: TableAt) -> String {
    let TableAt::Listed(table, index) = at else { return String::new() };
    let own = work.draft.name(at);
    // Smoke and fire have no names of their own, and share their files.
    let own = own.map(|own| if table == "volume" { format!("{own} {}", index + 1) } else { own });
    own.unwrap_or_else(|| format!("{} {}", Kind::of(at).map_or(table, |kind| kind.name), index + 1))
}

/// Adds a thing, standing on what is in the middle of the view, and selects it.
pub fn add(work: &mut Workspace, engine: &mut Engine, camera: &Camera, table: &'static str, file: Option<&Path>) {
    let ray = (camera.eye.position, camera.eye.forward().as_dvec3());
    let ground = pick(&engine.level.scene, ray, false, |node| !node.marks.is_backdrop()).map(|picked| picked.point);
    let ground =
        ground.filter(|ground| ground.distance(ray.0) < 4.0 * camera.pivot().distance(ray.0)).unwrap_or(camera.pivot());
    let Some(kind) = KINDS.iter().find(|kind| kind.table == table) else { return };
    let size = DVec3::from(kind.size) * f64::from(engine.level.scale());
    let lift = if table == "fan" { FAN_CLEARANCE } else { size.y / 2.0 };
    let added = work.change(engine, &format!("add a {}", kind.name.to_lowercase()), |edit, _| {
        let at = if let Some(file) = file { edit.add_file(table, file)? } else { edit.add(table) };
        edit.set(
            at,
            "position",
            numbers((ground + DVec3::Y * lift).map(|metres| (metres * 1e3).round() / 1e3).to_array()),
        )?;
        if size != DVec3::ZERO {
            edit.set(at, "scale", numbers(size.to_array()))?;
        }
        if table == "zone" {
            edit.set(at, "preset", "storm")?;
        }
        Ok(at)
    });
    work.selection.thing = added.or(work.selection.thing);
}

/// A drain takes its spout along, and a model the cover volumes that are on it.
pub fn place(cx: &mut Context, at: TableAt, new: Placement) {
    let carried = cx.work.carried.take().unwrap_or_else(|| covers_on(cx, at));
    cx.work.carried = Some(carried.clone());
    let label = format!("place {}", name(cx.work, at));
    cx.work.change(cx.engine, &label, |edit, _| {
        if let Some(spout) = edit.numbers(at, "spout") {
            let moved = DVec3::from_slice(&spout) + new.position - edit.placement(at).position;
            edit.set(at, "spout", numbers(moved.to_array()))?;
        }
        let motion = new.affine() * edit.placement(at).affine().inverse();
        carried.into_iter().try_for_each(|cover| edit.transform(cover, motion))?;
        edit.place(at, new)
    });
}

/// The cover volumes that are within a model's box, or nearly so.
fn covers_on(cx: &mut Context, at: TableAt) -> Vec<TableAt> {
    const SLACK: f64 = 0.5;
    let count = if matches!(at, TableAt::Listed("model", _)) { cx.work.draft.count("cover_volume") } else { 0 };
    let Some(model) = (count > 0).then(|| bounds(cx, at)).flatten() else { return Vec::new() };
    let is_within =
        |cover: Stage| cover.low.cmpge(model.low - SLACK).all() && cover.high.cmple(model.high + SLACK).all();
    (0..count)
        .map(|index| TableAt::Listed("cover_volume", index))
        .filter(|&cover| bounds(cx, cover).is_some_and(is_within))
        .collect()
}

/// A fan's velocity.
fn jet(cx: &mut Context, at: TableAt) -> Option<DVec3> {
    let own = cx.work.draft.numbers(at, "velocity").and_then(|own| own.try_into().ok());
    matches!(at, TableAt::Listed("fan", _)).then(|| DVec3::from_array(own.unwrap_or(FAN_VELOCITY)))
}

/// A unit cube round a thing, unless it is a model. A fan's has its Y along the jet.
fn cube(cx: &mut Context, at: TableAt) -> Option<DAffine3> {
    let place = cx.work.draft.placement(at).affine();
    if let Some(default) = Kind::of(at)?.default_radius() {
        let radius = cx.work.draft.numbers(at, "radius").map_or(default, |radius| radius[0]);
        let turn = DQuat::from_rotation_arc(DVec3::Y, jet(cx, at).unwrap_or_default().normalize_or(DVec3::Y));
        return Some(place * DAffine3::from_quat(turn) * DAffine3::from_scale(DVec3::splat(2.0 * radius)));
    }
    match at {
        TableAt::Listed("model", _) => None,
        TableAt::Listed("volume", index) => {
            let volume = cx.engine.world.volume(*cx.engine.sources.volumes().get(index)?).ok()?;
            let [low, high] = volume.file.header().bounds();
            let centre = if volume.keep_origin { low.midpoint(high) } else { DVec3::Y * (high.y - low.y) / 2.0 };
            Some(place * DAffine3::from_translation(centre) * DAffine3::from_scale(high - low))
        }
        _ => Some(place),
    }
}

pub fn bounds(cx: &mut Context, at: TableAt) -> Option<Stage> {
    if let TableAt::Listed("model", index) = at {
        let (scene, paths) = (&cx.engine.level.scene, &cx.work.paths);
        let top = tops(scene).nth(index)?;
        return Stage::round(scene, |node| {
            scene.nodes[node].branch.is_some_and(|branch| paths.lineage(branch).last() == Some(top))
        });
    }
    let cube = cube(cx, at).filter(|_| cx.work.draft.exists(at))?;
    let reach = cube.matrix3.abs() * DVec3::splat(0.5);
    Some(Stage { low: cube.translation - reach, high: cube.translation + reach })
}

/// Draws every thing's outline: while the user places them, boldly and with a dot. Returns the one under the pointer.
pub fn draw(
    painter: &Painter,
    seen: Projection,
    cx: &mut Context,
    is_placing: bool,
    pointer: Option<Pos2>,
) -> Option<TableAt> {
    let mut pointed = None;
    for (at, kind) in all(cx.work) {
        let is_chosen = is_placing && cx.work.selection.thing == Some(at);
        let stroke = Stroke::new(
            if is_chosen { 2.0 } else { 1.0 },
            kind.colour.gamma_multiply(if is_placing { 1.0 } else { 0.35 }),
        );
        let (position, is_round) =
            (cx.work.draft.placement(at).position, cx.work.draft.get(at, "ellipsoid").and_then(|it| it.as_bool()));
        match cube(cx, at) {
            Some(cube) if ["drain", "fan"].contains(&kind.table) => seen.ring(painter, cube, 1, stroke),
            Some(cube) if is_round == Some(true) || kind.is_point() => {
                (0..3).for_each(|axis| seen.ring(painter, cube, axis, stroke))
            }
            Some(cube) => seen.cube(painter, cube, stroke),
            None => {}
        }
        if let Some(spout) = cx.work.draft.numbers(at, "spout") {
            seen.line(painter, [position, DVec3::from_slice(&spout)], stroke);
        }
        if let Some(velocity) = jet(cx, at) {
            seen.line(painter, [position, position + JET_SECONDS * velocity], stroke);
        }
        if let Some(dot) = seen.point(position).filter(|_| is_placing) {
            let is_pointed = pointer.is_some_and(|pointer| pointer.distance(dot) < DOT_REACH);
            painter.circle(dot, if is_pointed { 6.0 } else { 4.0 }, kind.colour, (1.0, Color32::BLACK));
            if is_pointed {
                painter.text(
                    dot + egui::vec2(10.0, 0.0),
                    Align2::LEFT_CENTER,
                    name(cx.work, at),
                    FontId::default(),
                    Color32::WHITE,
                );
                pointed = Some(at);
            }
        }
    }
    pointed
}
