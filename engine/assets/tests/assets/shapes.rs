//! Triangle soups to test with. Closed ones face outwards.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{BVec3, Vec3};
use pluvia_assets::{Mesh, Primitive};
use proptest::prelude::*;

pub type Soup = Vec<[Vec3; 3]>;

pub fn primitive(soup: &[[Vec3; 3]]) -> Primitive {
    let indices = (0..soup.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    Primitive::new(soup.as_flattened().to_vec(), indices, 0)
}

pub fn mesh(soup: &[[Vec3; 3]]) -> Arc<Mesh> {
    let primitive = primitive(soup);
    Arc::new(Mesh::new(&primitive.positions, &primitive.indices).unwrap())
}

fn quad([a, b, c, d]: [Vec3; 4]) -> [[Vec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

/// A square about the y axis, divided `steps` times each way, with heights from x and z.
pub fn terrain(half: f32, steps: u32, height: impl Fn(f32, f32) -> f32) -> Soup {
    let point = |i: u32, j: u32| {
        let [x, z] = [i, j].map(|n| (2.0 * n as f32 / steps as f32 - 1.0) * half);
        Vec3::new(x, height(x, z), z)
    };
    let cell = |i, j| quad([point(i, j), point(i, j + 1), point(i + 1, j + 1), point(i + 1, j)]);
    (0..steps * steps).flat_map(|n| cell(n % steps, n / steps)).collect()
}

pub fn sheet(half: f32, y: f32) -> Soup {
    terrain(half, 1, |_, _| y)
}

pub fn block(min: Vec3, max: Vec3) -> Soup {
    let corner = |bits: u8| Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min);
    let faces = [[0, 1, 5, 4], [3, 2, 6, 7], [0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces.into_iter().flat_map(|face| quad(face.map(corner))).collect()
}

/// A block without its floor.
pub fn hut(min: Vec3, max: Vec3) -> Soup {
    block(min, max).split_off(2)
}

/// A unit sphere with a hole `hole` radians in radius at the bottom. Rounding leaves its seam slightly open.
pub fn ball(hole: f32) -> Soup {
    const STEPS: u32 = 12;
    let point = |i: u32, j: u32| {
        let (round, down) = (i as f32 / STEPS as f32 * TAU, j as f32 / STEPS as f32 * (PI - hole));
        Vec3::new(down.sin() * round.cos(), down.cos(), down.sin() * round.sin())
    };
    let cell = |i, j| quad([point(i, j), point(i + 1, j), point(i + 1, j + 1), point(i, j + 1)]);
    (0..STEPS * STEPS).flat_map(|n| cell(n % STEPS, n / STEPS)).collect()
}

pub fn moved(soup: Soup, by: impl Fn(Vec3) -> Vec3) -> Soup {
    soup.into_iter().map(|corners| corners.map(&by)).collect()
}

pub fn flipped(soup: Soup) -> Soup {
    soup.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

pub fn any_point(half: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-half..half).prop_map(Vec3::from)
}

/// Loose triangles within a few metres of the origin: large, small and needle-thin.
pub fn any_soup() -> impl Strategy<Value = Soup> {
    let scale = || prop::sample::select(vec![1.0, 1.0, 0.05, 1e-6]);
    let triangle = (any_point(2.0), any_point(2.0), any_point(2.0), scale(), scale()).prop_map(
        |(a, along, across, length, width)| [a, a + along * length, a + along * length * 0.4 + across * width],
    );
    prop::collection::vec(triangle, 0..24).prop_map(|soup| [soup, sheet(0.3, 0.0)].concat())
}
