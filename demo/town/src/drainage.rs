//! Where the rain goes: gutters, downpipes, the grates along the kerb, and a tram shelter with a spout.

use glam::{Vec3, vec3};

use crate::materials::{IRON, LAMPLIGHT, Material, Paint, TIMBER};
use crate::mesh_builder::MeshBuilder;

/// Metres between the grates along the kerb, and the z of one of them.
const GRATE_SPACING: f32 = 14.4;
const A_GRATE: f32 = 8.6;
/// How far the road falls to the kerb: halfway between two grates, and at one.
const CROSS_FALLS: [f32; 2] = [0.035, 0.11];
/// A gutter's width, its depth, and its fall for each metre. Water needs two columns of the cover map to run in.
const GUTTER: Vec3 = vec3(0.28, 0.09, 0.012);
const COPPER: Paint = Material::Enamel.tinted(0.1, 0.2, 0.16);

/// How far the road at the kerb is below its crown.
pub fn cross_fall(z: f32) -> f32 {
    let from_summit = (2.0 * ((z - A_GRATE) / GRATE_SPACING).rem_euclid(1.0) - 1.0).abs();
    CROSS_FALLS[0] + (CROSS_FALLS[1] - CROSS_FALLS[0]) * from_summit
}

/// The z of each grate.
pub fn grates([from, to]: [f32; 2]) -> impl Iterator<Item = f32> {
    (-20..20i8).map(|number| A_GRATE + GRATE_SPACING * f32::from(number)).filter(move |z| (from..to).contains(z))
}

pub fn grate(mesh: &mut MeshBuilder) {
    mesh.block(Material::Goods.tinted(0.002, 0.002, 0.002), [0.0, -0.02, 0.0], [0.36, 0.022, 0.44]);
    for bar in -4..=4i8 {
        mesh.block(IRON, [0.0, -0.02, 0.055 * f32::from(bar)], [0.38, 0.03, 0.025]);
    }
    [-0.19, 0.19].into_iter().for_each(|x| mesh.block(IRON, [x, -0.02, 0.0], [0.03, 0.031, 0.47]));
}

/// A trough that falls along +X from `head`, the middle of its floor. Returns its foot, which is open unless `is_stopped`.
pub fn gutter(mesh: &mut MeshBuilder, paint: Paint, head: Vec3, length: f32, is_stopped: bool) -> Vec3 {
    let (run, Vec3 { x: width, y: depth, .. }) = (vec3(length, -GUTTER.z * length, 0.0), GUTTER);
    let section = [(-0.5, 1.0), (-0.42, 0.3), (-0.15, 0.0), (0.15, 0.0), (0.42, 0.3), (0.5, 1.0)];
    let section = section.map(|(across, up)| head + vec3(0.0, up * depth, across * width));
    for side in section.windows(2) {
        mesh.polygon(paint, &[side[0], side[1], side[1] + run, side[0] + run]);
    }
    [section[0], section[5]].into_iter().for_each(|lip| mesh.rod(paint, lip, lip + run, 0.007));
    mesh.polygon(paint, &section);
    if is_stopped {
        mesh.polygon(paint, &section.map(|corner| corner + run));
    }
    head + run
}

/// A pipe from a gutter's outlet at `mouth`, back to the wall in z = 0 and down it, with a shoe that turns outwards.
pub fn downpipe(mesh: &mut MeshBuilder, mouth: Vec3) {
    let on_wall = |y: f32, z: f32| vec3(mouth.x, y, z);
    let bends = [mouth, mouth - Vec3::Y * 0.15, on_wall(mouth.y - 0.6, 0.09), on_wall(0.36, 0.09), on_wall(0.26, 0.24)];
    bends.windows(2).for_each(|pipe| mesh.rod(IRON, pipe[0], pipe[1], 0.045));
}

/// A slate roof on posts, which falls towards +Z to a gutter that pours from its open end.
pub fn shelter(mesh: &mut MeshBuilder) {
    let (half, [back, front]) = (1.9, [vec3(0.0, 2.95, -1.3), vec3(0.0, 2.3, 0.8)]);
    let slope = [back, front, front + Vec3::Y * 0.04, back + Vec3::Y * 0.04].map(|corner| corner.with_x(-half));
    mesh.prism(Material::Slates, &slope, Vec3::X * 2.0 * half);
    gutter(mesh, COPPER, vec3(-half - 0.05, 2.2, front.z + 0.09), 2.0 * half + 0.45, false);
    for x in [0.2 - half, half - 0.2] {
        mesh.beam(TIMBER, back + vec3(x, -0.07, 0.05), front + vec3(x, -0.05, -0.05), 0.08);
        [(-1.1, 2.8), (0.5, 2.3)]
            .into_iter()
            .for_each(|(z, top)| mesh.beam(TIMBER, vec3(x, -0.05, z), vec3(x, top, z), 0.1));
    }
    mesh.ball(Material::Bulb, vec3(1.2, 2.38, 0.0), 0.04);
    mesh.lamp(vec3(1.2, 2.2, 0.0), LAMPLIGHT * 2.0, 0.1);
}
