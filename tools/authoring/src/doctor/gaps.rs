//! Finds gaps in roofs, and the box that closes each.
//!
//! The rays that pass through one gap are a connected bundle. A flood fill finds it, and the rays round it hit the gap's
//! rim. A box round those hits stops the whole bundle.

use std::collections::HashSet;
use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec2, DVec3, IVec2, Vec3Swizzles, ivec2};
use rayon::prelude::*;

use super::{Hit, RayCaster};

/// The metres between a flood's rays that are tried, until it has few enough.
const SPACINGS: [f64; 5] = [0.0025, 0.005, 0.01, 0.02, 0.04];
/// With the widest spacing, this is 16 m². A larger opening is taken to be meant.
const MOST_RAYS: usize = 10_000;
/// What is this many metres above a roof is no part of it.
const ABOVE_ROOF: f64 = 3.0;
/// Metres by which a patch laps over the rim, for rain from other directions, and by which it stands out from the roof.
const OVERLAP: [f64; 2] = [0.1, 0.02];
/// A search of a scene has this many rays along a side.
const SEARCH_SIDE: i32 = 768;
/// A wider scene is searched again, this many metres each way from one place.
const CLOSE_SEARCH: f64 = 12.0;
/// A search ends after this many gaps, or this many openings that prove not to be gaps.
const MOST_GAPS: usize = 12;
const MOST_MISSES: usize = 24;

#[derive(Clone)]
pub struct Gap {
    /// The path of a node at its rim.
    pub rim: String,
    /// The square metres of level floor that its rain falls on.
    pub area: f64,
    /// A unit cube that closes it.
    pub world_from_patch: DAffine3,
}

impl Gap {
    pub fn centre(&self) -> DVec3 {
        self.world_from_patch.translation
    }

    /// The gap that rain from the direction `up` comes through to a point, unless that point is simply outdoors.
    pub fn over(rays: &RayCaster, point: DVec3, up: DVec3) -> Option<Self> {
        let start = point + 0.02 * up;
        let rim = (0..9).find_map(|doublings| {
            let ring =
                (0..8).map(|n| level(DVec2::from_angle(TAU * f64::from(n) / 8.0) * 0.01 * f64::from(1 << doublings)));
            let roofs = ring.filter(|&aside| rays.between(start, start + aside).is_none());
            Some(Vec::from_iter(roofs.filter_map(|aside| rays.cast(start + aside, up)))).filter(|hits| hits.len() >= 2)
        })?;
        let normal = -rim.iter().map(|hit| hit.normal.as_dvec3()).sum::<DVec3>().normalize_or_zero();
        let normal = if normal.dot(up) > 0.3 { normal } else { up };
        let mut heights: Vec<_> = rim.iter().map(|hit| (hit.point - start).dot(normal) / up.dot(normal)).collect();
        heights.sort_by(f64::total_cmp);
        let height = heights[heights.len() / 2];
        // The flood is best just under the roof and along it, clear of the furniture. But it may get out through a hole
        // in a roof that bends, and is then tried lower down.
        let planes = [((0.2 * height).min(0.3), normal), (0.5 * height, DVec3::Y), (height, DVec3::Y)];
        planes.into_iter().find_map(|(below, normal)| {
            let flood =
                |spacing| Self::flood(rays, (start + (height - below) * up, normal), (up, below + ABOVE_ROOF), spacing);
            // If the widest spacing has too many rays, so have the rest.
            let [finer @ .., widest] = SPACINGS;
            let coarse = flood(widest)?;
            finer.into_iter().find_map(flood).unwrap_or(coarse)
        })
    }

    /// Floods a plane. `None` if there are too many rays, and `Some(None)` if the bundle has walls round it, as in a
    /// chimney or an alley.
    fn flood(
        rays: &RayCaster,
        (origin, normal): (DVec3, DVec3),
        (up, reach): (DVec3, f64),
        spacing: f64,
    ) -> Option<Option<Self>> {
        let on_plane = |offset: DVec3| origin + offset - up * offset.dot(normal) / up.dot(normal);
        let place = |cell: IVec2| on_plane(level(cell.as_dvec2() * spacing));
        let (mut seen, mut pending, mut open) = (HashSet::from([IVec2::ZERO]), vec![IVec2::ZERO], 0);
        let (mut roof, mut walls) = (Vec::new(), Vec::new());
        while let Some(cell) = pending.pop() {
            open += 1;
            if open > MOST_RAYS {
                return None;
            }
            for next in (0..9).map(|n| cell + ivec2(n % 3 - 1, n / 3 - 1)).filter(|next| seen.insert(*next)) {
                match (rays.between(place(cell), place(next)), rays.between(place(next), place(next) + reach * up)) {
                    (Some(wall), _) if wall.normal.y > -0.3 => walls.push(wall),
                    (Some(hit), _) | (None, Some(hit)) => roof.push(hit),
                    (None, None) => pending.push(next),
                }
            }
        }
        Some((3 * roof.len() > 2 * walls.len()).then(|| Self {
            rim: rays.name(&roof[roof.len() / 2]),
            area: open as f64 * spacing * spacing,
            world_from_patch: patch(&roof, &walls, spacing),
        }))
    }

    /// The gaps that rain falls straight through into rooms, the largest first.
    pub fn search(rays: &RayCaster, at: DVec3) -> Vec<Self> {
        let bounds = rays.solid_bounds();
        let (centre, radius) =
            (rays.origin + bounds.centre().as_dvec3(), 0.51 * f64::from(bounds.size().xz().max_element()));
        let areas = [(at, CLOSE_SEARCH), (centre, radius)];
        let (mut gaps, mut missed) = (Vec::<Self>::new(), Vec::<DVec3>::new());
        let landings =
            areas.into_iter().skip(usize::from(radius <= CLOSE_SEARCH)).flat_map(|area| landings_indoors(rays, area));
        for landing in landings {
            let is_known = |gap: &Self| {
                let patch_from_world = gap.world_from_patch.inverse();
                let (from, along) =
                    (patch_from_world.transform_point3(landing), patch_from_world.transform_vector3(DVec3::Y));
                let [a, b] = [-0.5, 0.5].map(|side| (side - from) / along);
                a.min(b).max_element() <= a.max(b).min_element()
            };
            if gaps.len() == MOST_GAPS || missed.len() == MOST_MISSES {
                break;
            } else if !gaps.iter().any(is_known) && missed.iter().all(|miss| miss.distance(landing) > 3.0) {
                Self::over(rays, landing, DVec3::Y).map_or_else(|| missed.push(landing), |gap| gaps.push(gap));
            }
        }
        gaps.sort_by(|a, b| b.area.total_cmp(&a.area));
        gaps
    }
}

/// The offset on the level that a point of a map stands for.
pub(super) fn level(offset: DVec2) -> DVec3 {
    DVec3::new(offset.x, 0.0, offset.y)
}

/// A box round a gap's rim, in the plane of the roof and along the gap.
fn patch(roof: &[Hit], walls: &[Hit], spacing: f64) -> DAffine3 {
    let normal = -roof.iter().map(|hit| hit.normal.as_dvec3()).sum::<DVec3>().normalize_or(DVec3::NEG_Y);
    let points: Vec<_> = roof.iter().chain(walls).map(|hit| hit.point - roof[0].point).collect();
    let across = DVec3::X.reject_from(normal).normalize_or(DVec3::Z);
    let boxes = (0..90).map(|degrees| {
        let along = glam::DQuat::from_axis_angle(normal, f64::from(degrees).to_radians()) * across;
        let axes = DMat3::from_cols(along, normal, along.cross(normal));
        let local = || points.iter().map(|point| axes.transpose() * *point);
        (axes, local().fold(DVec3::MAX, DVec3::min), local().fold(DVec3::MIN, DVec3::max))
    });
    let area = |(_, low, high): &(DMat3, DVec3, DVec3)| (high - low).xz().element_product();
    let (axes, low, high) = boxes.min_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or_default();
    let size = high - low + 2.0 * DVec3::new(OVERLAP[0] + spacing, OVERLAP[1], OVERLAP[0] + spacing);
    DAffine3::from_mat3_translation(axes * DMat3::from_diagonal(size), roof[0].point + axes * low.midpoint(high))
}

/// The places in a square where rain lands far below where it does beside them, and that have a room round them.
fn landings_indoors(rays: &RayCaster, (centre, radius): (DVec3, f64)) -> Vec<DVec3> {
    let [bottom, top] = [rays.bounds.min.y, rays.bounds.max.y].map(|y| rays.origin.y + f64::from(y));
    let land = |index: i32| {
        // The rays are staggered, or a crack along an axis could lie between two rows.
        let stagger = (DVec2::new(0.754_877_666, 0.569_840_291) * f64::from(index + index / SEARCH_SIDE)).fract();
        let cell = ivec2(index % SEARCH_SIDE, index / SEARCH_SIDE).as_dvec2() + stagger;
        let above = (centre + level((2.0 * cell / f64::from(SEARCH_SIDE) - 1.0) * radius)).with_y(top + 1.0);
        rays.cast(above, DVec3::NEG_Y).map_or(above.with_y(bottom), |hit| hit.point)
    };
    let landings: Vec<_> = (0..SEARCH_SIDE * SEARCH_SIDE).into_par_iter().map(land).collect();
    let least_drop = (0.25 * (top - bottom)).clamp(0.01, 1.0);
    let is_indoors = |&(index, landing): &(usize, &DVec3)| {
        let beside = [1, -1, SEARCH_SIDE as isize].map(|step| landings.get(index.wrapping_add_signed(step)));
        let drop = beside.into_iter().flatten().map(|other| other.y - landing.y).fold(0.0, f64::max);
        let around =
            (0..16).map(|n| level(DVec2::from_angle(2.4 * f64::from(n))).with_y(0.1 + 0.06 * f64::from(n)).normalize());
        let from = *landing + DVec3::Y * 0.3 * drop;
        // A tree or a bridge in a street has walls round it too, but the sky is over the way to them.
        let is_of_a_room =
            |hit: Hit| hit.point.distance(from) < drop || rays.cast(from.lerp(hit.point, 0.9), DVec3::Y).is_some();
        let mut open = around.filter(|&way| !rays.cast(from, way).is_some_and(is_of_a_room));
        drop >= least_drop && open.nth(3).is_none()
    };
    landings.par_iter().enumerate().filter(is_indoors).map(|(_, landing)| *landing).collect()
}
