//! Finds the fans that blow nothing, since their mouth is inside a wall or a floor.

use glam::{DAffine3, DVec3};
use pluvia::Fan;

use super::{Findings, Fix, Hit, Level, RayCaster};
use crate::edit::{TableAt, numbers};

/// Two faces that look away from a point, within this many metres on each side, are a wall round it and not a room.
const THICKEST: f64 = 0.5;
/// A mended mouth is this many metres off the wall.
const CLEARANCE: f64 = 0.05;

pub fn check(rays: &RayCaster, findings: &mut Findings) {
    for (index, Fan { position, velocity, .. }) in Fan::all_of(&rays.project.scene).into_iter().flatten().enumerate() {
        let back_face = |way: DVec3| rays.between(position, position + THICKEST * way).filter(|hit| !hit.front);
        let faces = DVec3::AXES.into_iter().filter_map(|axis| Some([back_face(axis)?, back_face(-axis)?])).flatten();
        // A face's normal looks at the mouth, so the one that the jet leaves by is the most opposed to it.
        let Some(Hit { point, normal, source, .. }) =
            faces.min_by(|a, b| a.normal.dot(velocity).total_cmp(&b.normal.dot(velocity)))
        else {
            continue;
        };
        let (place, path) = (numbers(position.to_array()), rays.path(source));
        let message = format!("the fan at {place} blows nothing, since its mouth is inside {path:?}");
        let finding = findings.add(Level::Warning, "fans", message, "move its mouth into the open");
        finding.place = Some(DAffine3::from_translation(position));
        finding.fix("Bring it out", Fix::Move(TableAt::Listed("fan", index), point - CLEARANCE * normal.as_dvec3()));
    }
}
