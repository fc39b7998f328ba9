//! Finds the heaters that melt nothing, since no floor is within their sphere.

use glam::{DAffine3, DVec2, DVec3};
use pluvia::Heater;

use super::gaps::level;
use super::{Findings, Fix, Level, RayCaster};
use crate::edit::{TableAt, numbers};

/// Rays that look for a floor in one sphere.
const RAYS: u32 = 64;

pub fn check(rays: &RayCaster, findings: &mut Findings) {
    let heaters = Heater::all_of(&rays.project.scene).into_iter().flatten().enumerate();
    for (index, Heater { position, radius, .. }) in heaters.filter(|(_, heater)| !has_floor(rays, heater)) {
        let place = numbers(position.to_array());
        let message = format!("the heater at {place} melts nothing, since no floor is within {radius} m of it");
        let finding = findings.add(Level::Warning, "heaters", message, "move it nearer a floor, or widen its radius");
        finding.place = Some(DAffine3::from_translation(position));
        if let Some(floor) = rays.cast(position, DVec3::NEG_Y).or_else(|| rays.cast(position, DVec3::Y)) {
            finding.fix("Put it on the floor", Fix::Move(TableAt::Listed("heater", index), floor.point));
        }
    }
}

/// Each ray is an upright chord of the sphere.
fn has_floor(rays: &RayCaster, heater: &Heater) -> bool {
    const GOLDEN_ANGLE: f64 = 2.399_963;
    let radius = f64::from(heater.radius);
    (0..RAYS).map(f64::from).any(|ray| {
        let share = ray / f64::from(RAYS);
        let at = heater.position + level(DVec2::from_angle(GOLDEN_ANGLE * ray) * radius * share.sqrt());
        let reach = DVec3::Y * radius * (1.0 - share).sqrt();
        rays.between(at + reach, at - reach).is_some()
    })
}
