//! Generated shapes, and a town of them.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3, dvec3, vec3};
use pluvia::assets::{Material, Mesh, Model, Node, Primitive, Scene};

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

/// Each of these is one metre across, about the origin.
pub fn cube() -> Primitive {
    lathe(&[(0.0, 0.5), (0.5f32.sqrt(), 0.5), (0.5f32.sqrt(), -0.5), (0.0, -0.5)], 4)
}

pub fn ball() -> Primitive {
    let ring = |ring: u32| {
        (
            if ring.is_multiple_of(24) { 0.0 } else { 0.5 * (ring as f32 * PI / 24.0).sin() },
            0.5 * (ring as f32 * PI / 24.0).cos(),
        )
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

pub fn mesh(shape: &Primitive) -> pluvia::assets::Result<Arc<Mesh>> {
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

/// Streets that cross at the origin, with houses, awnings, trees and parked boxes, on two kilometres of ground.
pub fn town() -> Scene {
    let mut scene = Scene::default();
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(x, z)| Vec3::new(x, 0.0, z) * 1000.0);
    let ground = Primitive::new(corners.into(), vec![[0, 1, 2], [0, 2, 3]], 0);
    let shapes = [("ground", ground), ("house", house()), ("box", cube()), ("crown", ball()), ("trunk", drum())];
    scene.models = shapes.map(|(name, shape)| Model::new(name, vec![shape])).into();
    scene.materials = vec![Material::default()];
    scene.nodes.push(Node::new("ground", 0, DAffine3::IDENTITY));
    let mut random = fastrand::Rng::with_seed(1);
    for plot in 0..144 {
        let centre = (dvec3((plot % 12).into(), 0.0, (plot / 12).into()) - dvec3(5.5, 0.0, 5.5)) * 15.0;
        let (turn, height) = (DQuat::from_rotation_y(0.3 * random.f64()), 6.0 + 3.0 * f64::from(random.u8(..3)));
        let parts = [
            (1, dvec3(9.0, height, 9.0), DVec3::Y * height / 2.0),
            (2, dvec3(4.0, 0.05, 1.8), dvec3(0.0, 2.6, 4.6)),
            (2, dvec3(1.8, 1.4, 4.2), dvec3(-5.6, 0.8, 0.0)),
            (3, DVec3::splat(3.0), dvec3(5.8, 4.2, 5.8)),
            (4, dvec3(0.3, 3.0, 0.3), dvec3(5.8, 1.5, 5.8)),
        ];
        let node = |(model, size, at)| {
            Node::new("part", model, DAffine3::from_scale_rotation_translation(size, turn, centre + turn * at))
        };
        scene.nodes.extend(parts.map(node));
    }
    scene
}
