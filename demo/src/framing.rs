//! Chooses a first view of a scene that nobody has framed.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use crate::eye::Eye;
use crate::player::EYE_HEIGHT;
use crate::show::Show;
use crate::solids::{Obstacles, Solids};

/// About this many triangles stand for the scene.
const SAMPLES: usize = 1024;
/// A scene that is this many metres wide, and much wider than tall, is a place to stand in. Any other is a thing to
/// look at.
const PLACE: f64 = 30.0;
const STANDPOINTS: usize = 64;
/// A scene of very many meshes gets fewer standpoints, so that no more than this many rays meet a mesh's box.
const MOST_TESTS: usize = 16_000_000;
/// Metres within which a thing is in the way, rather than in view.
const TOO_NEAR: f64 = 6.0;
/// The cosine of the angle from the middle of the picture to where things stop counting as in it.
const IN_VIEW: f64 = 0.75;

/// The first view, keeping whatever the user gave.
pub fn first_view(show: &Show, camera: Option<DVec3>, look_at: Option<DVec3>) -> Eye {
    let eye = match camera {
        Some(camera) => Bulk::of(show.solids()).view_from(camera),
        None => show.stage().viewpoint.unwrap_or_else(|| Bulk::of(show.solids()).best_view()),
    };
    look_at.map_or(eye, |target| Eye::looking_at(eye.position, target))
}

/// Where a scene's triangles are. Counting them, rather than measuring, ignores a vast plain of a few.
struct Bulk<'a> {
    obstacles: Obstacles<'a>,
    meshes: usize,
    /// The middles of triangles from all over the scene.
    samples: Vec<DVec3>,
    /// Of a box round nearly all of them.
    centre: DVec3,
    size: DVec3,
}

impl<'a> Bulk<'a> {
    fn of(solids: &'a Solids) -> Self {
        let total: usize = solids.placed().map(|(mesh, _)| mesh.triangles().len()).sum();
        let placed =
            solids.placed().flat_map(|(mesh, place)| mesh.triangles().iter().map(move |corners| (corners, place)));
        let triangles: Vec<_> = (placed.step_by(total / SAMPLES + 1))
            .map(|(corners, place)| corners.map(|corner| place.transform_point3(corner.as_dvec3())))
            .collect();
        let mut corners = triangles.concat();
        let [low, high] = [0.02, 0.98].map(|share| {
            DVec3::from_array([0, 1, 2].map(|axis| {
                corners.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
                corners.get((share * corners.len() as f64) as usize).map_or(0.0, |corner| corner[axis])
            }))
        });
        Self {
            obstacles: solids.near(low, f32::INFINITY),
            meshes: solids.placed().len(),
            samples: triangles.iter().map(|[a, b, c]| (a + b + c) / 3.0).collect(),
            centre: low.midpoint(high),
            size: high - low,
        }
    }

    fn is_place(&self) -> bool {
        self.size.x.min(self.size.z) >= PLACE.max(2.0 * self.size.y)
    }

    fn view_from(&self, position: DVec3) -> Eye {
        let prospect = self.is_place().then(|| self.prospect(position)).flatten();
        prospect.map_or_else(|| Eye::looking_at(position, self.centre), |(_, eye)| eye)
    }

    /// In a place, from the standpoint with the best prospect. Otherwise three quarters on, with the whole in view.
    fn best_view(&self) -> Eye {
        let count = if self.is_place() { STANDPOINTS.min(MOST_TESTS / (SAMPLES * self.meshes)) } else { 0 };
        let prospects = (0..count).into_par_iter().filter_map(|index| self.prospect(self.standpoint(index, count)?));
        let outside = DVec3::new(0.5, 0.3, 0.8).normalize() * (1.25 * self.size.length()).max(0.3);
        let best = prospects.max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or_else(|| Eye::looking_at(self.centre + outside, self.centre), |(_, eye)| eye)
    }

    /// Where an eye would be at one of `count` spots on a spiral, if the highest surface there is level.
    fn standpoint(&self, index: usize, count: usize) -> Option<DVec3> {
        let spiral = DVec2::from_angle(2.4 * index as f64) * 0.6 * (index as f64 / count as f64).sqrt();
        let above = self.centre + self.size * DVec3::new(spiral.x, 0.0, spiral.y) + DVec3::Y * self.size.length();
        let floor = self.obstacles.raycast(above, DVec3::NEG_Y, 2.0 * self.size.length())?;
        (floor.normal.y > 0.95).then(|| above + DVec3::Y * (EYE_HEIGHT - floor.distance))
    }

    /// The view from a point that shows the most of the scene, with its score; `None` if nothing can be seen.
    fn prospect(&self, position: DVec3) -> Option<(f64, Eye)> {
        let seen: Vec<_> = (self.samples.iter().map(|sample| (sample - position).normalize_and_length()))
            .filter(|&(direction, metres)| self.obstacles.raycast(position, direction, 0.98 * metres).is_none())
            .collect();
        let views = (0..36).map(|step| {
            let heading = DVec2::from_angle(TAU * f64::from(step) / 36.0);
            let (mut score, mut aim) = (0.0, DVec3::ZERO);
            for &(direction, metres) in &seen {
                let central =
                    (DVec2::new(direction.x, direction.z).normalize_or_zero().dot(heading) - IN_VIEW).max(0.0);
                score += central * if metres < TOO_NEAR { -4.0 } else { (4.0 * TOO_NEAR / metres).min(1.0) };
                aim += central * direction;
            }
            (score, aim)
        });
        let (score, aim) = views.filter(|(score, _)| *score > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        // Ground belongs in a picture of rain, so the camera is slower to look up than down.
        Some((score, Eye::looking_at(position, position + aim.with_y(aim.y.min(0.3 * aim.y)))))
    }
}
