//! The tram that shuttles along the quay, and its line.

use std::f32::consts::PI;

use glam::{DAffine3, DVec3, Vec3, vec3};
use pluvia::Disturbance;

use crate::lettering;
use crate::materials::{IRON, LAMPLIGHT, Material};
use crate::mesh_builder::MeshBuilder;

/// The x of the middle of the track.
pub const LINE: f32 = -0.9;
/// Seconds there and back.
pub const PERIOD: f64 = 90.0;
const HALF_WIDTH: f32 = 1.1;
/// Metres from the middle of the track to each rail.
const HALF_GAUGE: f32 = 0.55;
const WIRE: f32 = 5.6;

/// The tram's transform at a time in seconds. At first it is coming down the quay towards the post office.
pub fn route(time: f64) -> DAffine3 {
    let z = -28.0 + 66.0 * f64::sin(std::f64::consts::TAU * time / PERIOD + 0.36);
    DAffine3::from_translation(DVec3::new(LINE.into(), 0.0, z))
}

/// The leading wheel on each rail, at a time in seconds. The others run in their ruts.
pub fn wheels(time: f64) -> [Disturbance; 2] {
    const MOMENT: f64 = 1e-3;
    const HALF_WHEELBASE: f32 = 2.4;
    let middle = route(time).translation;
    let velocity = ((middle - route(time - MOMENT).translation) / MOMENT).as_vec3();
    [-HALF_GAUGE, HALF_GAUGE].map(|x| {
        Disturbance::new(middle + vec3(x, 0.0, HALF_WHEELBASE.copysign(velocity.z)).as_dvec3(), velocity, 0.09)
    })
}

/// Grooved rails, and the wire on its poles.
pub fn line(mesh: &mut MeshBuilder) {
    for x in [LINE - HALF_GAUGE, LINE + HALF_GAUGE] {
        mesh.block(IRON, [x, -0.05, -28.0], [0.13, 0.062, 146.0]);
        mesh.block(Material::Steel.tinted(0.5, 0.48, 0.45), [x - 0.03, -0.05, -28.0], [0.055, 0.072, 146.0]);
    }
    mesh.rod(IRON, vec3(LINE, WIRE, 45.0), vec3(LINE, WIRE, -101.0), 0.009);
    for z in [36.0, 12.0, -12.0, -37.0, -60.0, -84.0] {
        let (foot, arm) = (vec3(2.85, 0.0, z), vec3(LINE - 0.3, WIRE + 0.12, z));
        mesh.lathe(IRON, foot, 10, &[[0.13, -0.12], [0.12, 1.0], [0.075, 1.1], [0.05, 6.9], [0.08, 6.95], [0.0, 7.2]]);
        mesh.rod(IRON, foot.with_y(arm.y), arm, 0.025);
        mesh.rod(IRON, foot.with_y(6.8), arm + Vec3::X * 0.6, 0.009);
    }
}

/// The floor plan, with rounded ends.
fn plan(height: f32, margin: f32) -> Vec<Vec3> {
    let side = HALF_WIDTH + margin;
    let nose = [(1.0, -2.0), (1.0, -1.0), (1.0, 0.0), (1.0, 1.0), (1.0, 2.0), (1.0, 3.0), (0.88, 3.75), (0.42, 4.15)];
    let half = nose.into_iter().chain([(-0.42, 4.15), (-0.88, 3.75), (-1.0, 3.0)]);
    let half: Vec<_> = half.map(|(x, z): (f32, f32)| vec3(x * side, height, z * (1.0 + margin / 4.0))).collect();
    half.iter().copied().chain(half.iter().map(|point| *point * vec3(-1.0, 1.0, -1.0))).collect()
}

pub fn car(mesh: &mut MeshBuilder) {
    let (red, cream) = (Material::Enamel.tinted(0.5, 0.035, 0.02), Material::Enamel.tinted(0.8, 0.68, 0.45));
    let roof = Material::Enamel.tinted(0.16, 0.16, 0.16);
    for (paint, [low, high], [below, above]) in [
        (IRON, [0.14, 0.5], [-0.2, -0.15]),
        (IRON, [0.44, 0.56], [0.03, 0.03]),
        (red, [0.5, 0.9], [-0.06, 0.0]),
        (red, [0.9, 1.38], [0.0, 0.0]),
        (IRON, [1.34, 1.4], [0.02, 0.02]),
        (cream, [1.38, 1.58], [0.0, 0.0]),
        (Material::Glass.into(), [1.58, 2.5], [-0.02, -0.02]),
        (cream, [2.5, 2.82], [0.0, 0.0]),
        (roof, [2.82, 2.8], [0.0, 0.09]),
        (roof, [2.8, 2.98], [0.09, -0.1]),
        (roof, [2.98, 3.08], [-0.1, -0.45]),
        (Material::Shade.into(), [3.08, 3.16], [-0.5, -0.5]),
        (red, [3.16, 3.28], [-0.42, -0.55]),
    ] {
        let (lower, upper) = (plan(low, below), plan(high, above));
        for (from, to) in (0..lower.len()).map(|index| (index, (index + 1) % lower.len())) {
            mesh.polygon(paint, &[lower[to], lower[from], upper[from], upper[to]]);
        }
    }
    for (paint, height, margin) in [(roof, 3.28, -0.55), (roof, 3.08, -0.45), (cream, 2.78, 0.0), (IRON, 0.55, -0.05)] {
        let mut outline = plan(height, margin);
        outline.rotate_left(5);
        mesh.polygon(paint, &outline);
    }
    plan(1.58, -0.02).into_iter().for_each(|foot| mesh.beam(cream, foot, foot.with_y(2.5), 0.09));
    mesh.rod(IRON, vec3(0.0, 3.25, 0.5), vec3(0.0, WIRE, -2.6), 0.022);
    for turn in [0.0, PI] {
        mesh.at(Vec3::ZERO, turn, |mesh| {
            for z in [-2.0, -1.0, 0.0, 1.0, 2.0] {
                mesh.block(Material::Planks, [0.68, 0.55, z], [0.7, 1.2, 0.08]);
                mesh.rod(Material::Steel.tinted(0.8, 0.6, 0.25), vec3(0.3, 0.55, z), vec3(0.3, 2.78, z), 0.016);
            }
            mesh.ball(Material::Bulb, vec3(0.0, 2.7, 2.2), 0.08);
            mesh.lamp(vec3(0.0, 2.3, 2.2), LAMPLIGHT * 3.0, 0.3).range = 5.0;
            mesh.block(IRON, [0.0, 2.84, 4.0], [1.15, 0.3, 0.3]);
            lettering::write(mesh, Material::Shade, "HARBOUR", vec3(0.0, 2.99, 4.16), 0.14);
            mesh.tube(Material::Steel, 12, [0.025; 2], |t| {
                vec3(0.0, 1.0, 4.19) + 0.14 * Vec3::X.rotate_z(2.0 * PI * t)
            });
            mesh.ball(Material::Bulb, vec3(0.0, 1.0, 4.12), 0.13);
            mesh.spot(vec3(0.0, 1.0, 4.35), vec3(1.0, 0.75, 0.45) * 26.0, 0.12, vec3(0.0, -0.12, 1.0), 0.75).range =
                36.0;
            mesh.block(IRON, [0.0, 0.3, 4.2], [1.3, 0.1, 0.25]);
        });
    }
}
