//! Brute-force ray casts and distances in double precision, to check drops' paths against. It shares no code with the renderer.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pluvia::PathPoint;
use pluvia_assets::Mesh;

pub type Triangle = [DVec3; 3];

pub fn placed(mesh: &Mesh, pose: DAffine3) -> Vec<Triangle> {
    mesh.triangles().iter().map(|corners| corners.map(|corner| pose.transform_point3(corner.as_dvec3()))).collect()
}

/// The triangles of meshes that stand where they were made.
pub fn triangles(meshes: &[Arc<Mesh>]) -> Vec<Triangle> {
    meshes.iter().flat_map(|mesh| placed(mesh, DAffine3::IDENTITY)).collect()
}

/// The share of the way from `from` to `to` at which the segment first crosses a triangle.
pub fn crossing(triangles: &[Triangle], from: DVec3, to: DVec3) -> Option<f64> {
    first_hit(triangles, from, to).map(|(along, _)| along)
}

/// That share, by Cramer's rule, and the triangle.
pub fn first_hit(triangles: &[Triangle], from: DVec3, to: DVec3) -> Option<(f64, Triangle)> {
    let along = |&[a, b, c]: &Triangle| {
        let volume = (from - to).dot((b - a).cross(c - a));
        let [t, u, v] = [(b - a).cross(c - a), (c - a).cross(from - to), (from - to).cross(b - a)]
            .map(|normal| (from - a).dot(normal) / volume);
        ((0.0..=1.0).contains(&t) && u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some((t, [a, b, c]))
    };
    triangles.iter().filter_map(along).min_by(|a, b| a.0.total_cmp(&b.0))
}

pub fn distance(triangles: &[Triangle], point: DVec3) -> f64 {
    let to_triangle = |&[a, b, c]: &Triangle| {
        let (normal, edges) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
        if edges.iter().all(|&(start, end)| (end - start).cross(point - start).dot(normal) > 0.0) {
            return (point - a).dot(normal).abs() / normal.length();
        }
        let nearest = |(start, end): (DVec3, DVec3)| {
            start
                .lerp(end, ((point - start).dot(end - start) / start.distance_squared(end).max(1e-300)).clamp(0.0, 1.0))
        };
        edges.map(|edge| nearest(edge).distance(point)).into_iter().fold(f64::MAX, f64::min)
    };
    triangles.iter().map(to_triangle).fold(f64::MAX, f64::min)
}

/// Pairs each point with the one before it on its drop's path, across steps.
#[derive(Default)]
pub struct Segments(HashMap<u32, PathPoint>);

impl Segments {
    /// The start is `None` at a birth.
    pub fn extend(&mut self, points: Vec<PathPoint>) -> Vec<(Option<PathPoint>, PathPoint)> {
        let segment = |point: PathPoint| {
            let before = self.0.insert(point.drop, point);
            assert!(!before.is_some_and(|before| before.hit), "{point:?} goes on after an impact");
            (before, point)
        };
        points.into_iter().map(segment).collect()
    }

    /// Where each drop was last seen.
    pub fn ends(&self) -> impl Iterator<Item = &PathPoint> {
        self.0.values()
    }
}
