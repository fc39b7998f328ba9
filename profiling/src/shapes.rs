//! Generated shapes.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::vec3;
use pluvia_assets::{Mesh, Primitive};

/// A closed surface of revolution about y, through rings of (radius, height) from top to bottom.
fn lathe(rings: &[(f32, f32)], segments: u32) -> Primitive {
    let around = |&(radius, y): &(f32, f32)| {
        (0..segments)
            .map(move |segment| (segment as f32 + 0.5) * TAU / segments as f32)
            .map(move |angle| vec3(radius * angle.cos(), y, radius * angle.sin()) + 0.0)
    };
    let corner = |ring: u32, segment: u32| ring * segments + segment % segments;
    let cells = (0..rings.len() as u32 - 1).flat_map(|ring| (0..segments).map(move |segment| (ring, segment)));
    let triangles = cells.flat_map(|(r, s)| {
        [[corner(r, s), corner(r, s + 1), corner(r + 1, s + 1)], [corner(r, s), corner(r + 1, s + 1), corner(r + 1, s)]]
    });
    Primitive::new(rings.iter().flat_map(around).collect(), triangles.collect(), 0)
}

/// This and the next three shapes are one metre across, and centred on the origin.
pub fn cube() -> Primitive {
    lathe(&[(0.0, 0.5), (0.5f32.sqrt(), 0.5), (0.5f32.sqrt(), -0.5), (0.0, -0.5)], 4)
}

pub fn ball() -> Primitive {
    let ring = |ring: u32| {
        let angle = ring as f32 * PI / 24.0;
        (if ring.is_multiple_of(24) { 0.0 } else { 0.5 * angle.sin() }, 0.5 * angle.cos())
    };
    lathe(&(0..=24).map(ring).collect::<Vec<_>>(), 32)
}

pub fn drum() -> Primitive {
    lathe(&[(0.0, 0.5), (0.5, 0.5), (0.5, -0.5), (0.0, -0.5)], 24)
}

/// Walls under a hipped roof with eaves.
pub fn house() -> Primitive {
    lathe(&[(0.0, 0.5), (0.7, 0.12), (0.7, 0.1), (0.6, 0.1), (0.6, -0.5), (0.0, -0.5)], 4)
}

pub fn mesh(shape: &Primitive) -> pluvia_assets::Result<Arc<Mesh>> {
    Mesh::new(&shape.positions, &shape.indices).map(Arc::new)
}

/// A closed, knobbly rock of 100,000 triangles, like a scan.
pub fn rock() -> Primitive {
    let ring = |ring: u32| (ring as f32 * PI / 201.0).sin_cos();
    let mut rock = lathe(&(0..=201).map(ring).map(|(radius, y)| (radius.max(0.0), y)).collect::<Vec<_>>(), 250);
    for point in &mut rock.positions {
        let bumps =
            |waves: f32| (point.x * waves).sin() * (point.y * waves + 1.0).sin() * (point.z * waves + 2.0).sin();
        *point *= 0.5 + 0.12 * bumps(4.0) + 0.03 * bumps(13.0) + 0.006 * bumps(47.0);
    }
    rock
}
