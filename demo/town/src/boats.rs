//! Boats, with their bows towards −Z and their waterlines at y = 0.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{DAffine3, DQuat, DVec3, EulerRot, Vec3, vec3};

use crate::furniture::{barrel, chest, lantern};
use crate::joinery::glazing;
use crate::materials::{IRON, Material, Paint, ROPE, TIMBER, WHITE};
use crate::mesh_builder::MeshBuilder;

/// Seconds after which the swell repeats.
pub const PERIOD: f64 = 15.0;

/// A moored boat's transform at a time in seconds.
pub fn swell(time: f64) -> DAffine3 {
    let wave = |cycles: f64| (std::f64::consts::TAU * cycles * time / PERIOD).sin();
    let rock = DQuat::from_euler(EulerRot::ZXY, 0.022 * wave(3.0), 0.008 * wave(4.0), 0.006 * wave(1.0));
    DAffine3::from_rotation_translation(rock, DVec3::Y * 0.04 * wave(5.0))
}

/// A planked hull with a deck. Returns its rail, as a function of the fraction of the way to the bow and the side.
fn hull(
    mesh: &mut MeshBuilder,
    colour: Vec3,
    [length, beam, freeboard]: [f32; 3],
) -> impl Fn(f32, f32) -> Vec3 + use<> {
    let skin = move |along: f32, up: f32, side: f32| {
        let breadth = 0.5 * beam * (PI * (0.2 + 0.8 * along)).sin().max(0.0).powf(0.6);
        let sheer = freeboard * (1.0 + 1.5 * (along - 0.38).powi(2));
        let rake = length * (0.5 - along) * (0.86 + 0.14 * up);
        vec3(side * breadth * (FRAC_PI_2 * up).sin().max(0.0).powf(0.55), (sheer + 0.6) * up - 0.6, rake)
    };
    for side in [-1.0, 1.0] {
        mesh.sheet(Paint(Material::Boards, colour), [16, 5], |along, up| skin(along, 0.86 * up, side));
        mesh.sheet(Material::Enamel.tinted(0.7, 0.68, 0.6), [16, 1], |along, up| skin(along, 0.86 + 0.14 * up, side));
        for up in [0.86, 1.0] {
            mesh.tube(TIMBER, 16, [0.02 + 0.01 * beam; 2], |along| skin(along, up, side));
        }
    }
    mesh.sheet(Paint(Material::Boards, colour), [1, 6], |across, up| skin(0.0, up, 2.0 * across - 1.0));
    mesh.sheet(Material::Planks, [16, 1], |along, across| skin(along, 0.78, 1.0 - 2.0 * across));
    move |along, side| skin(along, 1.0, side)
}

/// A mast with its shrouds, and a furled sail on its boom. Returns the top of the mast.
fn mast(mesh: &mut MeshBuilder, rail: &impl Fn(f32, f32) -> Vec3, along: f32, height: f32, boom: f32) -> Vec3 {
    let foot = rail(along, 0.0) - Vec3::Y * 0.5;
    let (head, hounds) = (foot + vec3(0.0, height, 0.03 * height), foot + vec3(0.0, 0.72 * height, 0.02 * height));
    mesh.tube(Material::Planks, 2, [0.011 * height, 0.035], |t| foot.lerp(head, t));
    mesh.rod(TIMBER, hounds - Vec3::X * 0.07 * height, hounds + Vec3::X * 0.07 * height, 0.03);
    for side in [-1.0, 1.0] {
        let chains = [-0.07, -0.035, 0.0].map(|aft| rail(along + aft, side));
        chains.iter().for_each(|&chain| mesh.rod(ROPE, chain, hounds, 0.012));
        mesh.rod(ROPE, hounds + Vec3::X * side * 0.07 * height, head, 0.008);
        for share in (1..(1.3 * height) as u8).map(|rung| f32::from(rung) / (1.7 * height)) {
            mesh.rod(ROPE, chains[0].lerp(hounds, share), chains[2].lerp(hounds, share), 0.007);
        }
    }
    let (neck, end) = (foot + Vec3::Y * 2.0, foot + vec3(0.0, 2.4, boom));
    mesh.rod(TIMBER, neck, end, 0.06);
    mesh.sheet(Material::Canvas.tinted(0.55, 0.3, 0.18), [24, 7], |t, round| {
        let girth = (0.2 - 0.1 * t) * (0.7 + 0.3 * (6.0 * PI * t).sin().abs());
        neck.lerp(end, t) + Vec3::Y * 0.17 + Vec3::X.rotate_z(-TAU * round) * girth
    });
    _ = mesh.rope(ROPE, [end, head], 0.15, 0.008);
    head
}

fn deckhouse(mesh: &mut MeshBuilder, foot: Vec3, [width, height]: [f32; 2]) {
    mesh.block(Material::Boards, foot.into(), [width, height, width]);
    let roof = [width + 0.3, 0.08, width + 0.4];
    mesh.block(Material::Enamel.tinted(0.1, 0.1, 0.1), (foot + Vec3::Y * height).into(), roof);
    for quarter in 0..4u8 {
        mesh.at(foot, FRAC_PI_2 * f32::from(quarter), |mesh| {
            let (half, face) = (0.36 * width, width / 2.0 + 0.01);
            mesh.card(Material::Room, vec3(0.0, height - 0.45, face), [Vec3::X * half, Vec3::Y * 0.25], 5, 4);
            mesh.at(Vec3::Z * (face + 0.15), 0.0, |mesh| {
                glazing(mesh, TIMBER, [[-half, height - 0.72], [half, height - 0.18]], [2, 1], None);
            });
        });
    }
}

/// A two-masted trader, dressed with lights.
pub fn ketch(mesh: &mut MeshBuilder) {
    let rail = hull(mesh, vec3(0.03, 0.05, 0.09), [17.0, 4.6, 1.75]);
    let (main, mizzen) = (mast(mesh, &rail, 0.64, 16.0, 5.6), mast(mesh, &rail, 0.25, 11.5, 4.2));
    let sprit = rail(1.0, 0.0) + vec3(0.0, 0.9, -3.6);
    mesh.rod(TIMBER, rail(0.9, 0.0), sprit, 0.09);
    _ = mesh.rope(ROPE, [rail(1.0, 0.0), main - Vec3::Y * 4.4], 0.15, 0.012);
    for (from, to) in [(sprit, main), (main, mizzen), (mizzen, rail(0.0, 0.0))] {
        crate::furniture::festoon(mesh, from, to);
    }
    deckhouse(mesh, rail(0.42, 0.0) - Vec3::Y * 0.5, [2.2, 1.35]);
    barrel(mesh, rail(0.76, 0.3) - Vec3::Y * 0.55);
    mesh.rod(IRON, rail(0.0, 0.6), rail(0.0, 0.6) + Vec3::Y * 0.8, 0.025);
    lantern(mesh, rail(0.0, 0.6) + Vec3::Y * 0.85, 4.0);
}

/// A fishing boat with a wheelhouse.
pub fn smack(mesh: &mut MeshBuilder, colour: Vec3) {
    let rail = hull(mesh, colour, [9.0, 3.1, 1.05]);
    let head = mast(mesh, &rail, 0.68, 7.5, 2.6);
    _ = mesh.rope(ROPE, [rail(1.0, 0.0), head], 0.1, 0.01);
    mesh.ball(Material::Bulb, head, 0.05);
    deckhouse(mesh, rail(0.24, 0.0) - Vec3::Y * 0.4, [1.6, 2.0]);
    chest(mesh, rail(0.52, 0.3) - Vec3::Y * 0.36, 0.3, 0.6);
    for (along, side) in [0.2, 0.42, 0.62].into_iter().flat_map(|along| [(along, -1.1), (along, 1.1)]) {
        mesh.ball(Material::Enamel.tinted(0.8, 0.2, 0.04), rail(along, side) - Vec3::Y * 0.45, 0.17);
    }
    mesh.lamp(rail(0.45, 0.0) + Vec3::Y * 1.5, crate::materials::LAMPLIGHT * 1.5, 0.3);
}

pub fn dinghy(mesh: &mut MeshBuilder) {
    let rail = hull(mesh, vec3(0.6, 0.6, 0.55), [3.8, 1.5, 0.5]);
    for along in [0.3, 0.6] {
        mesh.beam(WHITE, rail(along, -0.95) - Vec3::Y * 0.14, rail(along, 0.95) - Vec3::Y * 0.14, 0.16);
    }
    mesh.rod(TIMBER, rail(0.05, 0.3), rail(0.8, -0.4), 0.025);
}
