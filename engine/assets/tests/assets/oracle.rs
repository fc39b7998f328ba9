//! Slow, plain answers that share no code with the crate.

use std::f64::consts::PI;

use glam::{DVec3, Vec3};

pub type Wide = [DVec3; 3];

pub fn widen(soup: &[[Vec3; 3]]) -> Vec<Wide> {
    soup.iter().map(|corners| corners.map(|corner| corner.as_dvec3())).collect()
}

pub fn distance(triangles: &[Wide], p: DVec3) -> f64 {
    let to_edge = |a: DVec3, b: DVec3| {
        let share = if a == b { 0.0 } else { (p - a).dot(b - a) / a.distance_squared(b) };
        p.distance(a.lerp(b, share.clamp(0.0, 1.0)))
    };
    let to_triangle = |&[a, b, c]: &Wide| {
        let to_face = line_hit([a, b, c], p, (b - a).cross(c - a).normalize()).map_or(f64::INFINITY, f64::abs);
        to_face.min(to_edge(a, b)).min(to_edge(b, c)).min(to_edge(c, a))
    };
    triangles.iter().map(to_triangle).fold(f64::INFINITY, f64::min)
}

/// Where a line passes through a triangle, in multiples of its direction.
pub fn line_hit([a, b, c]: Wide, origin: DVec3, direction: DVec3) -> Option<f64> {
    let normal = (b - a).cross(c - a);
    let t = (a - origin).dot(normal) / direction.dot(normal);
    let p = origin + direction * t;
    [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(p - from).dot(normal) > 0.0).then_some(t)
}

pub fn winding_number(triangles: &[Wide], p: DVec3) -> f64 {
    let half_angle = |corners: &Wide| {
        let [a, b, c] = corners.map(|corner| (corner - p).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(half_angle).sum::<f64>() / (2.0 * PI)
}
