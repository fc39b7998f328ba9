//! The land: streets, quays, the canal and the hills behind.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};

use crate::drainage::cross_fall;
use crate::house::pitched_roof;
use crate::materials::{Material, Paint};
use crate::mesh_builder::MeshBuilder;
use crate::noise::{fractal, smoothstep};
use crate::{CANAL, FAR_QUAY, FRONTS, KERB, LANE, PAVEMENT, QUAY, QUAY_ENDS};

const SEABED: f32 = -5.0;

/// A cobbled rectangle with shallow hollows for puddles. `fall` is how far it drops at a point to shed its water, and
/// how far that smooths the hollows there.
fn cobbles(mesh: &mut MeshBuilder, x: [f32; 2], z: [f32; 2], level: f32, fall: impl Fn(Vec2) -> (f32, f32)) {
    let cells = [((x[1] - x[0]) / 0.45) as u32, ((z[1] - z[0]) / 0.9) as u32];
    mesh.sheet(Material::Cobbles, cells, |u, v| {
        let point = vec2(x[0] + (x[1] - x[0]) * u, z[1] + (z[0] - z[1]) * v);
        let (hollow, (drop, smoothing)) = (0.05 * smoothstep(0.45, 0.8, fractal(point / 128.0, 32, 2)), fall(point));
        vec3(point.x, level - hollow * (1.0 - smoothing) - drop, point.y)
    });
}

/// The road falls from beside the tram's line to the kerb, most steeply at the last.
pub fn road_fall(point: Vec2) -> (f32, f32) {
    let across = (point.x / (KERB - 0.3)).clamp(0.0, 1.0);
    (cross_fall(point.y) * across * (0.5 + 0.5 * across.powi(3)), smoothstep(-0.5, 1.2, point.x))
}

/// A mass of land whose top is at `level`.
fn land(mesh: &mut MeshBuilder, top: Material, x: [f32; 2], z: [f32; 2], level: f32) {
    let corners = [(x[0], z[1]), (x[1], z[1]), (x[1], z[0]), (x[0], z[0])].map(|(x, z)| vec3(x, level, z));
    mesh.polygon(top, &corners);
    for (from, to) in (0..4).map(|side| (corners[side], corners[(side + 1) % 4])) {
        // Weed grows up to the tide line.
        for (paint, low, high) in
            [(Material::Ashlar.into(), -1.0, level), (Material::Ashlar.tinted(0.3, 0.38, 0.22), SEABED, -1.0)]
        {
            mesh.polygon(paint, &[from.with_y(low), to.with_y(low), to.with_y(high), from.with_y(high)]);
        }
    }
}

/// Dressed stones, end to end along Z, each a little out of true.
fn edging(mesh: &mut MeshBuilder, x: f32, z: [f32; 2], width: f32, top: f32) {
    let (count, mut random) = (((z[1] - z[0]) / 1.3) as u16, Rng::with_seed(x.to_bits().into()));
    let length = (z[1] - z[0]) / f32::from(count);
    for stone in 0..count {
        let foot = vec3(x + 0.02 * random.f32(), top + 0.012 * random.f32(), z[0] + length * f32::from(stone));
        let section = [
            (-0.5, 0.0, -0.35),
            (-0.5, 0.0, -0.03),
            (-0.5, 0.03, 0.0),
            (0.5, -0.03, 0.0),
            (0.5, 0.0, -0.03),
            (0.5, 0.0, -0.35),
        ];
        let outline = section.map(|(side, inset, y)| foot + vec3(side * width + inset, y, 0.0));
        let granite = Material::Plaster.tinted(0.4, 0.39, 0.38).shaded(0.7 + 0.4 * random.f32());
        mesh.prism(granite, &outline, Vec3::Z * (length - 0.015));
    }
}

/// The near bank, north and south of the canal, with the road that crosses it.
pub fn streets(mesh: &mut MeshBuilder) {
    for z in [[QUAY_ENDS[0], CANAL[0]], [CANAL[1], QUAY_ENDS[1]]] {
        land(mesh, Material::Flags, [QUAY, 60.0], z, -0.12);
        land(mesh, Material::Flags, [KERB, LANE[0] + 0.9], [z[0] + 0.01, z[1] - 0.01], PAVEMENT);
        land(mesh, Material::Flags, [LANE[1] - 0.7, 59.9], [z[0] + 0.01, z[1] - 0.01], PAVEMENT);
        let gutter = |point: Vec2| (0.03 * smoothstep(0.6, 0.0, (point.x - (LANE[0] + LANE[1]) / 2.0).abs()), 0.0);
        cobbles(mesh, [LANE[0] + 0.9, LANE[1] - 0.7], z, 0.04, gutter);
        edging(mesh, QUAY + 0.25, z, 0.7, 0.07);
        [LANE[0] + 0.9, LANE[1] - 0.7].into_iter().for_each(|x| edging(mesh, x, z, 0.2, PAVEMENT + 0.005));
        for pile in 0..((z[1] - z[0]) / 4.0) as u8 {
            let foot = vec3(QUAY - 0.22, SEABED, z[0] + 2.0 + 4.0 * f32::from(pile));
            mesh.lathe(Material::Planks.tinted(0.3, 0.3, 0.28), foot, 8, &[[0.15, 0.0], [0.14, 5.25], [0.0, 5.3]]);
        }
    }
    cobbles(mesh, [QUAY + 0.3, KERB], QUAY_ENDS, 0.0, road_fall);
    // The kerb is a little below the pavement, so as not to dam it.
    edging(mesh, KERB - 0.14, QUAY_ENDS, 0.28, PAVEMENT - 0.012);
    let middle = [(KERB + FRONTS + 2.5) / 2.0, -0.1, (CANAL[0] + CANAL[1]) / 2.0];
    mesh.block(Material::Flags, middle, [FRONTS + 2.5 - KERB, PAVEMENT + 0.1, CANAL[1] - CANAL[0] + 0.02]);
    // Steps down the face of the quay, for whoever falls in.
    for tread in 0..26u8 {
        let top = -0.19 * f32::from(tread);
        mesh.block(Material::Ashlar, [QUAY - 0.6, SEABED, 24.0 + 0.32 * f32::from(tread)], [1.2, top - SEABED, 0.32]);
    }
}

/// The far bank, the head of the basin, the mole and the bed of the sea.
pub fn shores(mesh: &mut MeshBuilder) {
    land(mesh, Material::Cobbles, [-90.0, FAR_QUAY], [-78.0, QUAY_ENDS[1]], 0.0);
    land(mesh, Material::Cobbles, [-90.0, 60.0], [QUAY_ENDS[1], 90.0], 0.0);
    land(mesh, Material::Flags, [FAR_QUAY - 5.0, FAR_QUAY - 0.5], [-128.0, -78.0], 0.2);
    edging(mesh, FAR_QUAY - 0.25, [-78.0, QUAY_ENDS[1]], 0.7, 0.07);
    let bed = [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(|(x, z)| vec3(400.0 * x, SEABED, 400.0 * z));
    mesh.polygon(Material::Turf.tinted(0.12, 0.11, 0.07), &bed);
}

/// The height of the hills, which stand back from the town and leave the way to the sea open.
fn hill(x: f32, z: f32) -> f32 {
    let inland = (x - 42.0).max(-66.0 - x + 0.55 * (z + 60.0).min(0.0)).max(z - 70.0);
    let coast = smoothstep(-520.0, -260.0, z);
    -6.0 + coast
        * (6.0 * smoothstep(-14.0, 0.0, inland)
            + smoothstep(0.0, 170.0, inland) * 120.0 * fractal(vec2(x, z) / 1024.0, 4, 4))
}

/// The hills, and the plain houses that climb them.
pub fn hills(mesh: &mut MeshBuilder) {
    mesh.sheet(Material::Turf.tinted(0.035, 0.055, 0.03), [72, 64], |u, v| {
        let (x, z) = (900.0 * (u - 0.5), 280.0 - 800.0 * v);
        vec3(x, hill(x, z), z)
    });
    let mut random = Rng::with_seed(3);
    for _ in 0..1500 {
        let (x, z) = (440.0 * (random.f32() - 0.5), 140.0 - 460.0 * random.f32());
        let height = hill(x, z);
        if height < 0.3 || height > 50.0 * random.f32() {
            continue;
        }
        let walls = Paint(Material::Plaster, vec3(0.5, 0.4 + 0.1 * random.f32(), 0.25 + 0.2 * random.f32()));
        mesh.at(vec3(x, height, z), 0.5 * random.f32() + FRAC_PI_2 * f32::from(random.bool()), |mesh| {
            mesh.block(walls, [0.0, -5.0, 0.0], [7.0, 11.0, 9.0]);
            mesh.at(Vec3::Y * 6.0, 0.0, |mesh| {
                pitched_roof(mesh, Material::Slates, walls, [7.0, 3.4, 9.0], [0.4, 0.1])
            });
            for index in (0..24u8).filter(|_| random.f32() < 0.24) {
                let (side, x, y) = (index / 6, 2.1 * f32::from(index % 3) - 2.1, 1.7 + 2.7 * f32::from(index / 3 % 2));
                mesh.at(Vec3::ZERO, FRAC_PI_2 * f32::from(side), |mesh| {
                    let centre = vec3(x, y, if side % 2 == 0 { 4.55 } else { 3.55 });
                    mesh.card(Material::Shade, centre, [Vec3::X * 0.4, Vec3::Y * 0.55], 0, 1);
                });
            }
        });
    }
}
