//! Street furniture: lamps, plants, cargo and stalls.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fastrand::Rng;
use glam::{Vec3, vec3};

use crate::emitters::Emitter;
use crate::materials::{IRON, LAMPLIGHT, Material, Paint, ROPE, TIMBER};
use crate::mesh_builder::MeshBuilder;

const CAST_IRON: Paint = Material::Enamel.tinted(0.02, 0.028, 0.026);

/// A glazed lantern with a mantle in it.
pub fn lantern(mesh: &mut MeshBuilder, foot: Vec3, strength: f32) {
    mesh.lathe(Material::Glass, foot, 4, &[[0.12, 0.0], [0.22, 0.4]]);
    mesh.lathe(Material::Bulb, foot, 8, &[[0.0, 0.08], [0.055, 0.13], [0.075, 0.22], [0.04, 0.34]]);
    mesh.lathe(Material::Shade, foot, 4, &[[0.0, 0.395], [0.21, 0.395]]);
    mesh.lathe(IRON, foot, 4, &[[0.0, 0.4], [0.28, 0.4], [0.09, 0.56], [0.06, 0.64], [0.0, 0.74]]);
    mesh.lathe(IRON, foot, 4, &[[0.0, -0.1], [0.14, 0.0], [0.0, 0.0]]);
    for corner in [vec3(1.0, 0.0, 1.0), vec3(1.0, 0.0, -1.0), vec3(-1.0, 0.0, 1.0), vec3(-1.0, 0.0, -1.0)] {
        mesh.rod(IRON, foot + corner * 0.087, foot + corner * 0.158 + Vec3::Y * 0.4, 0.013);
    }
    mesh.spot(foot + Vec3::Y * 0.2, LAMPLIGHT * strength, 0.1, Vec3::NEG_Y, 2.9);
}

pub fn street_lamp(mesh: &mut MeshBuilder) {
    let base =
        [[0.2, -0.1], [0.2, 0.12], [0.14, 0.2], [0.125, 0.8], [0.15, 0.85], [0.08, 1.0], [0.065, 1.2], [0.09, 1.25]];
    let shaft = [[0.09, 1.25], [0.06, 1.3], [0.04, 3.2], [0.075, 3.26], [0.035, 3.34], [0.035, 3.55]];
    mesh.lathe(CAST_IRON, Vec3::ZERO, 12, &base);
    mesh.lathe(IRON, Vec3::ZERO, 10, &shaft);
    mesh.rod(IRON, vec3(-0.32, 3.15, 0.0), vec3(0.32, 3.15, 0.0), 0.016);
    lantern(mesh, Vec3::Y * 3.6, 20.0);
}

/// Bulbs on a wire.
pub fn festoon(mesh: &mut MeshBuilder, from: Vec3, to: Vec3) {
    let (length, wire) = (from.distance(to), mesh.rope(IRON, [from, to], 0.06 * from.distance(to), 0.007));
    let bulbs = (length / 0.7) as u8;
    for bulb in 1..bulbs {
        mesh.ball(Material::Bulb, wire(f32::from(bulb) / f32::from(bulbs)) - Vec3::Y * 0.05, 0.028);
    }
    mesh.lamp(wire(0.5) - Vec3::Y * 0.1, LAMPLIGHT * 0.22 * length, 0.8);
}

/// Cards of leaves, each `size` from its middle to its edge, scattered through an ellipsoid.
pub fn foliage(mesh: &mut MeshBuilder, random: &mut Rng, centre: Vec3, radii: Vec3, cards: u32, size: f32) {
    for _ in 0..cards {
        let (offset, facing) = (direction(random) * random.f32().sqrt(), direction(random) + Vec3::Y * 0.6);
        let (right, up) = facing.normalize_or(Vec3::Y).any_orthonormal_pair();
        let paint = Paint::from(Material::Leaves).shaded(0.55 + 0.45 * random.f32());
        mesh.card(paint, centre + offset * radii, [right * size, up * size], 0, 1);
    }
}

fn direction(random: &mut Rng) -> Vec3 {
    let (up, (sin, cos)) = (2.0 * random.f32() - 1.0, (TAU * random.f32()).sin_cos());
    vec3(cos, 0.0, sin) * (1.0 - up * up).sqrt() + Vec3::Y * up
}

pub fn tree(mesh: &mut MeshBuilder) {
    fn bough(mesh: &mut MeshBuilder, random: &mut Rng, from: Vec3, growth: Vec3, radius: f32, forks: u8) {
        let (to, bend) = (from + growth, direction(random) * 0.07 * growth.length());
        let bark = Material::Planks.tinted(0.35, 0.4, 0.42);
        mesh.tube(bark, 3, [radius, 0.68 * radius], |t| from.lerp(to, t) + bend * (PI * t).sin());
        if forks < 2 {
            foliage(mesh, random, to, Vec3::splat(0.6), 7, 0.42);
        }
        for _ in 0..3 * u8::from(forks > 0) {
            let heading = (growth.normalize() + 0.85 * direction(random) + Vec3::Y * 0.12).normalize();
            bough(mesh, random, to, heading * 0.68 * growth.length().min(2.3), 0.6 * radius, forks - 1);
        }
    }
    bough(mesh, &mut Rng::with_seed(5), Vec3::NEG_Y * 0.1, Vec3::Y * 3.0, 0.19, 3);
    mesh.lathe(Material::Ashlar, Vec3::ZERO, 12, &[[0.75, -0.1], [0.75, 0.14], [0.6, 0.14], [0.6, 0.06], [0.0, 0.08]]);
}

pub fn bollard(mesh: &mut MeshBuilder) {
    let profile =
        [[0.24, 0.0], [0.24, 0.04], [0.15, 0.08], [0.125, 0.36], [0.2, 0.44], [0.21, 0.5], [0.14, 0.57], [0.0, 0.59]];
    mesh.lathe(CAST_IRON, Vec3::ZERO, 16, &profile);
    mesh.tube(ROPE, 36, [0.022; 2], |t| {
        vec3(0.16 * (3.0 * TAU * t).cos(), 0.12 + 0.14 * t, 0.16 * (3.0 * TAU * t).sin())
    });
    _ = mesh.rope(ROPE, [vec3(-0.15, 0.25, 0.0), vec3(-1.6, -0.7, -2.2)], 0.2, 0.022);
}

pub fn bench(mesh: &mut MeshBuilder) {
    for (y, z) in [(0.45, 0.18), (0.44, 0.06), (0.44, -0.06), (0.58, -0.2), (0.7, -0.23), (0.82, -0.26)] {
        let size = if y < 0.5 { [1.8, 0.035, 0.1] } else { [1.8, 0.09, 0.035] };
        mesh.block(Material::Enamel.tinted(0.04, 0.13, 0.09), [0.0, y, z], size);
    }
    for x in [-0.78, 0.78] {
        let corners = [(0.0, 0.24), (0.42, 0.2), (0.42, -0.19), (0.92, -0.31), (0.42, -0.19), (0.0, -0.3)];
        for pair in corners.map(|(y, z)| vec3(x, y, z)).windows(2) {
            mesh.beam(IRON, pair[0], pair[1], 0.04);
        }
    }
}

pub fn barrel(mesh: &mut MeshBuilder, foot: Vec3) {
    let girth = |y: f32| 0.27 + 0.07 * (PI * y / 0.88).sin();
    mesh.sheet(TIMBER, [5, 14], |up, round| {
        foot + vec3((TAU * round).cos(), 0.0, (TAU * round).sin()) * girth(0.88 * up) + Vec3::Y * 0.88 * up
    });
    mesh.lathe(TIMBER, foot, 14, &[[0.28, 0.84], [0.0, 0.84]]);
    for y in [0.05, 0.24, 0.59, 0.78] {
        mesh.lathe(IRON, foot, 14, &[[girth(y) + 0.012, y], [girth(y + 0.05) + 0.012, y + 0.05]]);
    }
}

pub fn chest(mesh: &mut MeshBuilder, foot: Vec3, turn: f32, side: f32) {
    mesh.at(foot, turn, |mesh| {
        mesh.block(Material::Planks, [0.0; 3], [side; 3]);
        for quarter in 0..4u8 {
            mesh.at(Vec3::ZERO, FRAC_PI_2 * f32::from(quarter), |mesh| {
                let (edge, slip) = (side / 2.0 - 0.02, 0.001 * f32::from(quarter));
                let corners = [(-edge, 0.03), (edge, 0.03), (edge, side - 0.02), (-edge, side - 0.02), (edge, 0.03)];
                for (index, pair) in (0u8..).zip(corners.map(|(x, y)| vec3(x, y, edge)).windows(2)) {
                    mesh.beam(TIMBER, pair[0], pair[1], 0.08 - slip - 0.003 * f32::from(index));
                }
            });
        }
    });
}

/// Barrels, chests and a coil of rope.
pub fn cargo(mesh: &mut MeshBuilder) {
    for foot in [vec3(0.0, 0.0, 0.0), vec3(0.35, 0.0, 0.65)] {
        barrel(mesh, foot);
    }
    chest(mesh, vec3(0.0, 0.0, -1.0), 0.15, 0.85);
    chest(mesh, vec3(0.1, 0.0, -1.95), -0.1, 0.7);
    chest(mesh, vec3(0.0, 0.85, -1.1), 0.6, 0.55);
    mesh.tube(ROPE, 70, [0.025; 2], |t| {
        let (sin, cos) = (5.0 * TAU * t).sin_cos();
        vec3(0.95 + 0.3 * cos, 0.03 + 0.16 * t, -0.4 + (0.3 - 0.05 * t) * sin)
    });
}

/// An iron basket of embers on three legs. The fire in it is a volume.
pub fn brazier(mesh: &mut MeshBuilder) {
    for bar in 0..12u8 {
        let outward = Vec3::X.rotate_y(TAU * f32::from(bar) / 12.0);
        mesh.rod(IRON, outward * 0.2 + Vec3::Y * 0.55, outward * 0.34 + Vec3::Y * 0.98, 0.014);
        mesh.ball(IRON, outward * 0.15 + Vec3::Y * 0.68, 0.075);
        if bar % 4 == 0 {
            mesh.rod(IRON, outward * 0.38, outward * 0.18 + Vec3::Y * 0.56, 0.02);
        }
    }
    mesh.lathe(IRON, Vec3::ZERO, 12, &[[0.0, 0.52], [0.21, 0.54], [0.24, 0.62]]);
    mesh.lathe(IRON, Vec3::ZERO, 12, &[[0.325, 0.9], [0.34, 0.94]]);
    mesh.emitter(Emitter::Brazier, Vec3::Y * 0.64);
}

/// A round table between two chairs.
pub fn cafe_table(mesh: &mut MeshBuilder) {
    let top = [[0.22, 0.0], [0.025, 0.06], [0.025, 0.7], [0.36, 0.71], [0.36, 0.74], [0.0, 0.74]];
    mesh.lathe(CAST_IRON, Vec3::ZERO, 14, &top);
    mesh.lathe(Material::Shade, Vec3::Y * 0.74, 7, &[[0.035, 0.0], [0.04, 0.09]]);
    for turn in [0.2, PI - 0.3] {
        mesh.at(Vec3::NEG_Z.rotate_y(turn) * 0.62, turn, |mesh| {
            mesh.lathe(Material::Planks, Vec3::ZERO, 10, &[[0.0, 0.43], [0.2, 0.43], [0.2, 0.46], [0.0, 0.46]]);
            mesh.tube(IRON, 10, [0.013; 2], |t| {
                vec3(0.18 * (PI * t).cos(), 0.9 * (PI * t).sin().abs().powf(0.4), -0.18)
            });
            for x in [-0.15, 0.15] {
                mesh.rod(IRON, vec3(1.2 * x, 0.0, 0.18), vec3(x, 0.44, 0.12), 0.013);
            }
        });
    }
}

/// A trestle with trays of fruit.
pub fn stall(mesh: &mut MeshBuilder) {
    mesh.block(Material::Planks, [0.0, 0.0, 0.0], [2.6, 0.8, 0.9]);
    let fruit = [[0.6, 0.05, 0.03], [0.8, 0.35, 0.03], [0.25, 0.4, 0.06], [0.75, 0.6, 0.1]];
    for (tray, colour) in (0u8..).zip(fruit) {
        let x = 0.62 * (f32::from(tray) - 1.5);
        mesh.block(TIMBER, [x, 0.8, 0.0], [0.56, 0.1, 0.7]);
        for piece in 0..20u8 {
            let offset = vec3(f32::from(piece % 4) - 1.5, 0.2 * f32::from(piece % 3), f32::from(piece / 4) - 2.0);
            mesh.ball(Paint(Material::Joinery, colour.into()), vec3(x, 0.92, 0.0) + 0.12 * offset, 0.06);
        }
    }
}
