//! A map from above of where rain reaches the floor, and of what keeps it off the rest.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use pluvia_assets::Surface;
use pluvia_authoring::doctor::{Hit, RayCaster};
use rayon::prelude::*;

use crate::canvas::{Canvas, INK, PAPER, tail};

const SIDE: u32 = 768;
const MARGIN: u32 = 16;
const RAINED_ON: Vec3 = Vec3::new(0.3, 0.5, 0.78);
const WATER: Vec3 = Vec3::new(0.13, 0.55, 0.6);
const LEE: Vec3 = Vec3::new(0.86, 0.8, 0.64);
const OTHER_ROOF: Vec3 = Vec3::new(0.62, 0.58, 0.56);
/// The colours of the sources that block the most rain.
const ROOFS: [[f32; 3]; 8] = [
    [0.9, 0.42, 0.25],
    [0.95, 0.72, 0.2],
    [0.5, 0.74, 0.3],
    [0.78, 0.45, 0.8],
    [0.95, 0.55, 0.62],
    [0.62, 0.42, 0.24],
    [0.78, 0.22, 0.28],
    [0.25, 0.56, 0.33],
];

/// What a vertical ray through one pixel hits.
struct Column {
    top: Hit,
    floor: Hit,
    /// The source that keeps rain off the floor.
    blocker: Option<usize>,
}

pub struct Map<'a> {
    rays: &'a RayCaster<'a>,
    corner: DVec2,
    width: f64,
    columns: Vec<Option<Column>>,
}

impl<'a> Map<'a> {
    pub fn trace(rays: &'a RayCaster<'a>, round: Option<(DVec3, f32)>) -> Self {
        let solid = rays.solid_bounds();
        let whole = (rays.origin + solid.centre().as_dvec3(), solid.size().xz().max_element() * 0.52);
        let (centre, radius) = round.unwrap_or(whole);
        let width = 2.0 * f64::from(radius.max(0.001));
        let (corner, height) = (centre.xz() - width / 2.0, rays.origin.y + f64::from(rays.bounds.max.y) + 1.0);
        let column = |index: u32| {
            let at =
                corner + (DVec2::new((index % SIDE).into(), (index / SIDE).into()) + 0.5) * width / f64::from(SIDE);
            let top = rays.cast(DVec3::new(at.x, height, at.y), DVec3::NEG_Y)?;
            let floor = floor_under(rays, top);
            // From just above the floor, so that a slope does not shelter itself by rounding.
            let blocker = rays.cast(floor.point + floor.normal.as_dvec3() * 0.002, rays.upwind).map(|hit| hit.source);
            Some(Column { top, floor, blocker })
        };
        Self { rays, corner, width, columns: (0..SIDE * SIDE).into_par_iter().map(column).collect() }
    }

    pub fn wet_share(&self) -> f64 {
        let floors = || self.columns.iter().flatten();
        floors().filter(|column| column.blocker.is_none()).count() as f64 / floors().count().max(1) as f64
    }

    /// The sources that keep the most floor dry, each with those square metres.
    pub fn blockers(&self) -> Vec<(usize, f64)> {
        let mut areas = BTreeMap::<_, f64>::new();
        for source in self.columns.iter().flatten().filter_map(|column| column.blocker) {
            *areas.entry(source).or_default() += (self.width / f64::from(SIDE)).powi(2);
        }
        let mut areas = Vec::from_iter(areas);
        areas.sort_by(|a, b| b.1.total_cmp(&a.1));
        areas.truncate(ROOFS.len());
        areas
    }

    pub fn draw(&self, at: Option<DVec3>) -> Canvas {
        let blockers = self.blockers();
        let mut canvas = Canvas::new(SIDE + 3 * MARGIN + 360, SIDE + 2 * MARGIN);
        let roof =
            |source| blockers.iter().position(|found| found.0 == source).map_or(OTHER_ROOF, |rank| ROOFS[rank].into());
        let marked = at.map(|at| (at.xz() - self.corner) / self.width * f64::from(SIDE));
        for (index, column) in (0..).zip(&self.columns) {
            let (x, y) = (index % SIDE, index / SIDE);
            let colour = column.as_ref().map_or(PAPER * 1.5, |Column { top, floor, blocker }| {
                let colour = match (top.point.y > floor.point.y, blocker) {
                    (true, None) if (x + y) % 6 < 3 => RAINED_ON,
                    (true, _) => roof(top.source),
                    (false, Some(_)) => LEE,
                    (false, None) if self.rays.surface(floor.source) == Some(Surface::Water) => WATER,
                    (false, None) => RAINED_ON,
                };
                colour * (0.55 + 0.55 * top.normal.dot(Vec3::new(-0.45, 0.77, -0.45)).max(0.0))
            });
            let is_ring = marked.is_some_and(|at| (4.0..6.5).contains(&at.distance(DVec2::new(x.into(), y.into()))));
            canvas.set(MARGIN + x, MARGIN + y, if is_ring { INK } else { colour });
        }

        let (far, wind) = (self.corner + self.width, self.rays.project.settings.rain.wind);
        let mut legend = vec![
            (None, format!("x {:.1} to {:.1} m, rightwards", self.corner.x, far.x)),
            (None, format!("z {:.1} to {:.1} m, downwards", self.corner.y, far.y)),
            (None, format!("wind {:.1}, {:.1}, {:.1} m/s", wind.x, wind.y, wind.z)),
            (None, String::new()),
            (Some(RAINED_ON), "rain lands (striped: blown under)".into()),
            (Some(WATER), "rain lands on water".into()),
            (Some(LEE), "open above, but dry in the lee".into()),
            (None, String::new()),
            (None, "floor kept dry by".into()),
        ];
        legend.extend(blockers.iter().map(|&(source, area)| {
            (Some(roof(source)), format!("{} {area:.1} m²", tail(&self.rays.path(source), 28)))
        }));
        legend.push((Some(OTHER_ROOF), "anything else".into()));
        for (line, (swatch, text)) in (0..).zip(legend) {
            let [left, top] = [SIDE + 2 * MARGIN, MARGIN + 24 * line];
            swatch.into_iter().for_each(|colour| canvas.paint([left, top], [16, 16], |_| colour));
            canvas.write([left + if swatch.is_some() { 24 } else { 0 }, top], &text);
        }
        canvas
    }
}

/// The first ground or water at or under a hit, or else the lowest surface that faces up.
fn floor_under(rays: &RayCaster, top: Hit) -> Hit {
    const MOST_STOREYS: usize = 64;
    let mut floor = top;
    for hit in std::iter::successors(Some(top), |hit| rays.cast(hit.point, DVec3::NEG_Y)).take(MOST_STOREYS) {
        match rays.surface(hit.source) {
            Some(Surface::Solid) if hit.front => floor = hit,
            Some(Surface::Solid) | None => {}
            Some(_) => return hit,
        }
    }
    floor
}
