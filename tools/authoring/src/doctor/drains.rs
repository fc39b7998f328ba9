//! Finds the drains that take no water, since no floor is at their mouth.

use glam::{DAffine3, DVec2, DVec3};
use pluvia::Drain;

use super::gaps::level;
use super::{Findings, Fix, Hit, Level, RayCaster};
use crate::edit::{TableAt, numbers};

/// Rays that look for a floor in one mouth.
const RAYS: u32 = 64;

pub fn check(rays: &RayCaster, findings: &mut Findings) {
    let (scene, cover) = (&rays.project.scene, &rays.project.settings.cover);
    let (Ok(drains), Ok(tables)) = (Drain::all_of(scene), scene.tables("drain")) else { return };
    let spacing = f64::from(cover.near_distance) / f64::from(cover.near_resolution);
    for (index, drain) in drains.iter().enumerate().filter(|(_, drain)| !has_floor(rays, drain, spacing)) {
        let (place, reach) = (numbers(drain.position.to_array()), Drain::REACH);
        let message = format!("the drain at {place} takes no water, since no floor is within {reach} m of its height");
        let finding = findings.add(Level::Warning, "drains", message, "move its mouth to the floor that it drains");
        finding.place = Some(DAffine3::from_translation(drain.position));
        let floors = [DVec3::NEG_Y, DVec3::Y].into_iter().filter_map(|way| rays.cast(drain.position, way));
        let distance = |hit: &Hit| hit.point.distance(drain.position);
        // The drains after the tables are marked nodes, which only their model can move.
        if let Some(floor) = floors.min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|_| index < tables.len())
        {
            finding.fix("Put it on the floor", Fix::Move(TableAt::Listed("drain", index), floor.point));
        }
    }
}

/// The nearest of the cover map's columns, which are `spacing` apart, counts as within any mouth.
fn has_floor(rays: &RayCaster, drain: &Drain, spacing: f64) -> bool {
    const GOLDEN_ANGLE: f64 = 2.399_963;
    let (radius, reach) = (f64::from(drain.radius).max(0.71 * spacing), DVec3::Y * f64::from(Drain::REACH));
    (0..RAYS).map(f64::from).any(|ray| {
        let aside = DVec2::from_angle(GOLDEN_ANGLE * ray) * radius * (ray / f64::from(RAYS - 1)).sqrt();
        let at = drain.position + level(aside);
        rays.between(at + reach, at - reach).is_some()
    })
}
