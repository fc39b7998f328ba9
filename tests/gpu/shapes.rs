//! Meshes, scenes, volumes and seeded random values for tests.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, IVec3, Vec2, Vec3, vec3};
use pluvia_assets::volume::{Header, Quality, Role, Voxels, Writer};
use pluvia_assets::{Mesh, Model, Node, Primitive, Scene};

pub fn from_triangles(triangles: &[[Vec3; 3]]) -> Arc<Mesh> {
    Arc::new(Mesh::new(triangles.as_flattened(), &in_order(triangles)).unwrap())
}

/// The indices of triangles that share no vertices.
fn in_order(triangles: &[[Vec3; 3]]) -> Vec<[u32; 3]> {
    (0..triangles.len() as u32).map(|index| [3 * index, 3 * index + 1, 3 * index + 2]).collect()
}

/// One mesh of them all.
pub fn joined(meshes: &[Arc<Mesh>]) -> Arc<Mesh> {
    from_triangles(&meshes.iter().flat_map(|mesh| mesh.triangles().to_vec()).collect::<Vec<_>>())
}

fn halves([a, b, c, d]: [Vec3; 4]) -> [[Vec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

pub fn quad(corners: [[f32; 3]; 4]) -> Arc<Mesh> {
    from_triangles(&halves(corners.map(Vec3::from)))
}

/// A level rectangle of no thickness.
pub fn sheet([x0, z0]: [f32; 2], [x1, z1]: [f32; 2], y: f32) -> Arc<Mesh> {
    quad([[x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]])
}

/// A level square, 1 km wide, at a height of zero.
pub fn ground() -> Arc<Mesh> {
    sheet([-500.0; 2], [500.0; 2], 0.0)
}

/// The six faces of a box, each a mesh of its own.
pub fn faces(low: [f32; 3], high: [f32; 3]) -> Vec<Arc<Mesh>> {
    let face = |index: usize| {
        let (axis, far) = (index / 2, index % 2 == 1);
        let turn = if far { [(0, 0), (1, 0), (1, 1), (0, 1)] } else { [(0, 0), (0, 1), (1, 1), (1, 0)] };
        quad(
            turn.map(|(u, v)| std::array::from_fn(|to| [low, high][[usize::from(far), u, v][(to + 3 - axis) % 3]][to])),
        )
    };
    (0..6).map(face).collect()
}

pub fn block(low: [f32; 3], high: [f32; 3]) -> Arc<Mesh> {
    joined(&faces(low, high))
}

/// The faces of a convex outline in x and y, extruded along z to `reach` each way. They face outwards if it is anticlockwise.
pub fn prism(outline: &[Vec2], reach: f32) -> Vec<Vec<[Vec3; 3]>> {
    let edges = || outline.iter().zip(outline.iter().cycle().skip(1));
    let side = |(a, b): (&Vec2, &Vec2)| {
        halves([a.extend(-reach), b.extend(-reach), b.extend(reach), a.extend(reach)]).to_vec()
    };
    let end = |z: f32| {
        let fan = edges().skip(1).take(outline.len() - 2);
        fan.map(|(&a, &b)| if z > 0.0 { [outline[0], a, b] } else { [outline[0], b, a] }.map(|at| at.extend(z)))
            .collect()
    };
    edges().map(side).chain([end(-reach), end(reach)]).collect()
}

/// A box with no lid and no thickness.
pub fn tub(low: [f32; 3], high: [f32; 3]) -> Vec<Arc<Mesh>> {
    let mut faces = faces(low, high);
    faces.remove(3);
    faces
}

/// A closed ball about the origin.
pub fn ball(radius: f32) -> Arc<Mesh> {
    const RINGS: u32 = 8;
    let point = |ring: u32, segment: u32| {
        let step = std::f32::consts::PI / RINGS as f32;
        let (down, around) = (ring as f32 * step, (segment % (2 * RINGS)) as f32 * step);
        let width = if ring.is_multiple_of(RINGS) { 0.0 } else { down.sin() };
        radius * vec3(width * around.cos(), down.cos(), width * around.sin()) + 0.0
    };
    let cells = (0..RINGS).flat_map(|ring| (0..2 * RINGS).map(move |segment| (ring, segment)));
    from_triangles(
        &cells
            .flat_map(|(r, s)| halves([point(r, s), point(r, s + 1), point(r + 1, s + 1), point(r + 1, s)]))
            .collect::<Vec<_>>(),
    )
}

/// Loose triangles that cross one another, with slivers, repeats and some of no area.
pub fn soup(random: &mut Rng) -> Arc<Mesh> {
    let mut triangles: Vec<_> = (0..12).map(|_| [(); 3].map(|()| within(random, 1.5).as_vec3())).collect();
    let [a, b, _] = triangles[0];
    triangles.extend([[a, b, a.lerp(b, 0.5) + 1e-5], [a, a, b], triangles[1]]);
    from_triangles(&triangles)
}

/// A scene with a node for each mesh.
pub fn scene_of(meshes: &[Arc<Mesh>]) -> Scene {
    let mut scene = Scene::default();
    for (index, mesh) in meshes.iter().enumerate() {
        let corners = mesh.triangles().as_flattened().to_vec();
        scene.models.push(Model::new("", vec![Primitive::new(corners, in_order(mesh.triangles()), 0)]));
        scene.nodes.push(Node::new("", index, DAffine3::IDENTITY));
    }
    scene
}

/// The bytes of a `.pvol` file at 8 frames a second, whose grids all hold `value` of a voxel and a frame, out to `reach`
/// voxels from the origin.
pub fn volume_file(roles: &[Role], voxel_size: f64, reach: i32, frames: i32, value: fn(Vec3, i32) -> f32) -> Vec<u8> {
    let (placed, side, mut bytes) = (DAffine3::from_scale(DVec3::splat(voxel_size)), 2 * reach, vec![]);
    let header = roles.iter().fold(Header::new(8.0), |header, &role| header.with_grid(role, "ball", placed));
    let mut writer = Writer::new(&mut bytes, header, Quality::Cinematic).unwrap();
    for frame in 0..frames {
        let mut voxels = Voxels::default();
        let places = (0..side.pow(3)).map(|index| IVec3::new(index, index / side, index / side / side) % side - reach);
        places.for_each(|at| voxels.set(at, value(at.as_vec3(), frame)));
        writer.write(vec![[voxels.clone(), voxels.clone(), voxels].into()]).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

pub fn at(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, z))
}

pub fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

/// A point of the cube that reaches `reach` from the origin.
pub fn within(random: &mut Rng, reach: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| between(random, -reach, reach)))
}

pub fn any_turn(random: &mut Rng) -> DQuat {
    DQuat::from_scaled_axis(within(random, 2.0))
}
