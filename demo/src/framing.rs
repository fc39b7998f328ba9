//! Chooses an opening camera for a scene that has none.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};
use pluvia_demo_renderer::{CameraPose, HALF_HEIGHT, Stage};
use rayon::prelude::*;

use crate::colliders::NearbyColliders;
use crate::engine::Engine;
use crate::player::EYE_HEIGHT;

/// About this many triangles are sampled from the scene.
const SAMPLES: usize = 1024;
/// The views from outside that are tried. The first is a three-quarter view of a glTF model's front.
const BEARINGS: u32 = 8;
/// If none of those shows this share of the samples, the scene is an interior.
const LEAST_SEEN: f64 = 0.08;
const CANDIDATES: usize = 64;
/// The limit on ray-mesh tests. A scene of very many meshes gets fewer candidate positions.
const MAX_TESTS: usize = 16_000_000;
/// A surface nearer than this many metres blocks the view, so it lowers the score: out of doors, and in a room.
const TOO_NEAR: [f64; 2] = [6.0, 1.0];
/// The cosine of the largest angle from the view's centre at which a sample counts as in view.
const IN_VIEW: f64 = 0.75;

/// The opening camera. `camera` and `look_at` are the user's, and override what is chosen here.
pub fn first_view(engine: &Engine, camera: Option<DVec3>, look_at: Option<DVec3>) -> CameraPose {
    let eye = match camera {
        Some(camera) => SceneSample::of(engine).view_from(camera),
        None => engine.level.viewpoint.unwrap_or_else(|| SceneSample::of(engine).best_view()),
    };
    look_at.map_or(eye, |target| CameraPose::looking_at(eye.position, target))
}

/// A sample of the scene's triangles, weighted by count and not by area, so a vast ground plane does not dominate.
struct SceneSample<'a> {
    nearby: NearbyColliders<'a>,
    meshes: usize,
    /// The sampled triangles' centroids.
    samples: Vec<DVec3>,
    /// A box round all but the outliers.
    bulk: Stage,
    /// A box round it all.
    whole: Stage,
}

impl<'a> SceneSample<'a> {
    fn of(engine: &'a Engine) -> Self {
        let own = engine.colliders.placed_of(engine.level.own_nodes());
        let total: usize = own.clone().map(|(mesh, _)| mesh.triangles().len()).sum();
        let placed = own.flat_map(|(mesh, place)| mesh.triangles().iter().map(move |corners| (corners, place)));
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
        let bulk = Stage { low, high };
        Self {
            nearby: engine.colliders.near(low, f32::INFINITY),
            meshes: engine.colliders.placed().len().max(1),
            samples: triangles.iter().map(|[a, b, c]| (a + b + c) / 3.0).collect(),
            bulk,
            whole: engine
                .level
                .stage
                .filter(|whole| whole.size().length() < 2.0 * bulk.size().length())
                .unwrap_or(bulk),
        }
    }

    fn view_from(&self, position: DVec3) -> CameraPose {
        let scored_view = self.bulk.is_environment().then(|| self.scored_view(position, TOO_NEAR[0])).flatten();
        scored_view.map_or_else(|| CameraPose::looking_at(position, self.bulk.centre()), |(_, eye)| eye)
    }

    /// In an environment or an interior, the best-scoring place to stand. For an object, a view of all of it.
    fn best_view(&self) -> CameraPose {
        let outside = (0..BEARINGS).into_par_iter().map(|turns| {
            let eye = self.view_from_outside(0.55 + TAU * f64::from(turns) / f64::from(BEARINGS));
            (self.seen_from(eye.position).len() as f64 * if turns == 0 { 1.5 } else { 1.0 }, eye)
        });
        let (seen, outside) = outside.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are bearings");
        let is_interior = seen < LEAST_SEEN * self.samples.len() as f64;
        let count = if is_interior || self.bulk.is_environment() {
            CANDIDATES.min(MAX_TESTS / (SAMPLES * self.meshes))
        } else {
            0
        };
        let places = (0..count).into_par_iter().flat_map_iter(|index| self.places_to_stand(index, count, is_interior));
        let views = places.filter_map(|place| self.scored_view(place, TOO_NEAR[usize::from(is_interior)]));
        views.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(outside, |(_, eye)| eye)
    }

    /// A view that just holds the scene, from a little above it but no higher than a person would stand.
    fn view_from_outside(&self, bearing: f64) -> CameraPose {
        let (centre, size, away) =
            (self.whole.centre(), self.whole.size(), DVec3::new(bearing.sin(), 0.0, bearing.cos()));
        let [depth, width] = [away.xz(), away.xz().perp()].map(|axis| axis.abs().dot(size.xz()));
        let metres = (0.4 * depth + (0.6 * size.y).max(0.36 * width) / f64::from(HALF_HEIGHT)).max(0.1);
        // Nobody could stand before a giant, or see over a model of a town, so those are seen as a toy would be.
        let is_to_stand_before = (EYE_HEIGHT..40.0).contains(&size.y) && size.y > 0.2 * size.xz().max_element();
        let height = if is_to_stand_before { self.whole.low.y + EYE_HEIGHT } else { centre.y + 0.3 * metres };
        let position = (centre + away * metres).with_y(height);
        let above = position.with_y(self.whole.high.y.max(height));
        let ground =
            self.nearby.raycast(above, DVec3::NEG_Y, above.y - height + EYE_HEIGHT).filter(|_| is_to_stand_before);
        CameraPose::looking_at(
            ground.map_or(position, |ground| above + DVec3::Y * (EYE_HEIGHT - ground.distance)),
            centre,
        )
    }

    /// Eye height above one of `count` points on a spiral: over the highest surface there, or indoors over every floor
    /// under that. The surface must be level, with room to stand.
    fn places_to_stand(&self, index: usize, count: usize, is_indoors: bool) -> Vec<DVec3> {
        const MOST_STOREYS: usize = 8;
        let (size, spiral) =
            (self.bulk.size(), DVec2::from_angle(2.4 * index as f64) * 0.6 * (index as f64 / count as f64).sqrt());
        let mut above = self.bulk.centre() + size * DVec3::new(spiral.x, 0.0, spiral.y) + DVec3::Y * size.length();
        let floors = std::iter::from_fn(|| {
            let floor = self.nearby.raycast(above, DVec3::NEG_Y, 2.0 * size.length())?;
            above.y -= floor.distance + 0.001;
            Some((floor.normal.y > 0.95 && floor.distance > EYE_HEIGHT + 0.2).then_some(above + DVec3::Y * EYE_HEIGHT))
        });
        floors.skip(is_indoors.into()).take(if is_indoors { MOST_STOREYS } else { 1 }).flatten().collect()
    }

    /// The direction and the distance of each sample that can be seen from a point.
    fn seen_from(&self, position: DVec3) -> Vec<(DVec3, f64)> {
        let samples = self.samples.iter().map(|sample| (sample - position).normalize_and_length());
        samples
            .filter(|&(direction, metres)| self.nearby.raycast(position, direction, 0.98 * metres).is_none())
            .collect()
    }

    /// The view from a point that shows the most of the scene, with its score; `None` if nothing can be seen.
    fn scored_view(&self, position: DVec3, too_near: f64) -> Option<(f64, CameraPose)> {
        let seen = self.seen_from(position);
        let views = (0..36).map(|step| {
            let heading = DVec2::from_angle(TAU * f64::from(step) / 36.0);
            let (mut score, mut aim) = (0.0, DVec3::ZERO);
            for &(direction, metres) in &seen {
                let central =
                    (DVec2::new(direction.x, direction.z).normalize_or_zero().dot(heading) - IN_VIEW).max(0.0);
                score += central * if metres < too_near { -4.0 } else { (4.0 * too_near / metres).min(1.0) };
                aim += central * direction;
            }
            (score, aim)
        });
        let (score, aim) = views.filter(|(score, _)| *score > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        // Rain shows best where it lands, so the camera tilts up less readily than down.
        Some((score, CameraPose::looking_at(position, position + aim.with_y(aim.y.min(0.3 * aim.y)))))
    }
}
