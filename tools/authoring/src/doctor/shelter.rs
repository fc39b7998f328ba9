//! Says why a point is dry, or why it is not.

use glam::{DVec2, DVec3};
use pluvia_assets::{Marks, Passage, Role};
use rayon::prelude::*;

use super::gaps::level;
use super::{Fix, Gap, Hit, RayCaster};
use crate::picking::pick;
use crate::tree::whole_path;

/// A gap whose rain falls within this many metres of a point is that point's, since nobody can click on a crack's trace.
const BESIDE: f64 = 0.4;
/// The terminal speeds, in metres a second, of drops of 2, 1 and 5 mm. In a wind, each comes from its own direction.
const FALL_SPEEDS: [f32; 3] = [6.49, 4.03, 9.09];

pub enum Shelter {
    /// Something stops the rain.
    Under(Hit),
    Gap(Gap),
    /// The rain passes through a branch at a point, because of its marks or its material.
    Through(usize, DVec3),
    Open,
}

impl Shelter {
    pub fn of(rays: &RayCaster, point: DVec3) -> Self {
        let blocker = rays.cast(point, rays.upwind);
        if blocker.is_none() {
            let scene = &rays.project.scene;
            let passed =
                pick(scene, (point + 0.002 * rays.upwind, rays.upwind), true, |node| !node.marks.is_backdrop());
            if let Some((branch, at)) = passed.and_then(|pick| Some((scene.nodes[pick.node].branch?, pick.point))) {
                return Self::Through(branch, at);
            }
            return Gap::over(rays, point, rays.upwind).map_or(Self::Open, Self::Gap);
        }
        let gap = FALL_SPEEDS.into_iter().map(|speed| rays.upwind_for(speed)).find_map(|up| {
            const RAYS: u32 = 8000;
            let start = point + 0.02 * DVec3::Y;
            let spiral = |n: u32| {
                start + level(DVec2::from_angle(2.4 * f64::from(n)) * BESIDE * (f64::from(n) / f64::from(RAYS)).sqrt())
            };
            let is_wet = |&other: &DVec3| rays.cast(other, up).is_none() && rays.between(start, other).is_none();
            Gap::over(rays, (0..RAYS).into_par_iter().map(spiral).find_first(is_wet)?, up)
        });
        gap.map(Self::Gap).or(blocker.map(Self::Under)).unwrap_or(Self::Open)
    }

    /// A sentence about `point`, without its subject.
    pub fn describe(&self, rays: &RayCaster, point: DVec3) -> String {
        match self {
            Self::Under(hit) => {
                format!("is sheltered by {:?}, {:.2} m upwind", rays.name(hit), hit.point.distance(point))
            }
            Self::Gap(gap) => format!("gets rain through {}", gap.describe()),
            Self::Through(branch, _) => {
                format!("is open to the rain, which passes through {:?}", rays.project.paths.path(*branch))
            }
            Self::Open => "is open to the rain".into(),
        }
    }

    /// What would keep the rain out, with a label for its button.
    pub fn fix(&self, rays: &RayCaster) -> Option<(String, Fix)> {
        match self {
            Self::Gap(gap) => Some(gap.fix()),
            Self::Through(branch, _) => {
                let (project, mut marks) = (rays.project, Marks::default());
                for node in project.scene.nodes.iter().filter(|node| node.branch == Some(*branch)) {
                    marks.role = marks.role.or((node.marks.role == Some(Role::Ignored)).then_some(Role::Solid));
                    marks.blocks_rain = marks.blocks_rain.or(node.marks.blocks_rain.map(|_| true));
                }
                if marks == Marks::default() {
                    (marks.cutouts, marks.glass) = (Some(Passage::Block), Some(Passage::Block));
                }
                Some(("Make it stop rain".into(), Fix::Mark(vec![whole_path(&project.paths, *branch)], marks)))
            }
            Self::Under(_) | Self::Open => None,
        }
    }
}

impl Gap {
    pub(super) fn describe(&self) -> String {
        let (area, [x, y, z]) =
            (self.area, self.centre().to_array().map(|metres| (100.0 * metres).round() / 100.0 + 0.0));
        let area = if area < 0.1 { format!("{:.0} cm²", (area * 1e4).max(1.0)) } else { format!("{area:.1} m²") };
        format!("a gap of {area} in {:?}, at [{x:.2}, {y:.2}, {z:.2}]", self.rim)
    }

    pub(super) fn fix(&self) -> (String, Fix) {
        ("Close the gap".into(), Fix::Cover(self.world_from_patch))
    }
}
