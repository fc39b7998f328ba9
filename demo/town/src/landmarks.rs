//! The buildings that are not houses.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec3, vec3};

use crate::furniture::{lantern, stall};
use crate::house::pitched_roof;
use crate::lettering;
use crate::materials::{IRON, LAMPLIGHT, Material, Paint, TIMBER};
use crate::mesh_builder::MeshBuilder;

const GREEN_IRON: Paint = Material::Enamel.tinted(0.03, 0.09, 0.07);

/// A glass vault on iron columns, about the origin and open all round. Its axis is Z.
pub fn market(mesh: &mut MeshBuilder, [width, length]: [f32; 2]) {
    let (spring, rise) = (4.0, 4.2);
    let vault = |round: f32, z: f32| {
        let angle = 1.15 * (2.0 * round - 1.0);
        let height = rise * (angle.cos() - 1.15f32.cos()) / (1.0 - 1.15f32.cos());
        vec3(0.5 * width * angle.sin() / 1.15f32.sin(), spring + height, z)
    };
    mesh.sheet(Material::Glass, [16, 1], |round, along| vault(round, length * (0.5 - along)));
    for round in (0..=16u8).map(|purlin| f32::from(purlin) / 16.0) {
        let thickness = if round.fract() == 0.0 { 0.22 } else { 0.05 };
        mesh.beam(GREEN_IRON, vault(round, -length / 2.0), vault(round, length / 2.0), thickness);
    }
    for rib in 0..=20u8 {
        let (z, main) = (length * (f32::from(rib) / 20.0 - 0.5), rib % 4 == 0);
        mesh.tube(if main { GREEN_IRON } else { IRON }, 16, [if main { 0.09 } else { 0.019 }; 2], |round| {
            vault(round, z)
        });
        if !main {
            continue;
        }
        mesh.beam(GREEN_IRON, vault(0.0, z), vault(1.0, z), 0.09);
        for spoke in 1..8u8 {
            mesh.rod(IRON, vec3(0.0, spring, z), vault(f32::from(spoke) / 8.0, z), 0.025);
        }
        for side in [-1.0, 1.0] {
            let foot = vec3(side * (width / 2.0 - 0.1), 0.0, z);
            let column = [[0.22, -0.2], [0.22, 0.5], [0.12, 0.65], [0.09, 3.6], [0.2, 3.85], [0.2, spring]];
            mesh.lathe(GREEN_IRON, foot, 10, &column);
            let brace = |t: f32| vec3(side * ((FRAC_PI_2 * t).cos() - 1.0), (FRAC_PI_2 * t).sin(), 0.0);
            mesh.tube(GREEN_IRON, 6, [0.035; 2], |t| foot + Vec3::Y * 2.8 + 1.2 * brace(t));
            if rib % 20 != 0 {
                mesh.at(vec3(side * 2.2, 0.0, z), FRAC_PI_2, stall);
            }
            if rib % 8 == 4 || rib == 20 {
                lantern(mesh, vec3(side * 3.6, spring - 0.78, z), 11.0);
            }
        }
    }
    mesh.block(GREEN_IRON, [0.0, spring, length / 2.0 + 0.1], [4.6, 0.85, 0.08]);
    lettering::write(mesh, Material::GreenNeon, "MARKET", vec3(0.0, spring + 0.42, length / 2.0 + 0.16), 0.55);
}

/// One stone arch over a channel that runs along X, under a road that lies at y = 0.
pub fn stone_bridge(mesh: &mut MeshBuilder, [width, span]: [f32; 2]) {
    let soffit = |step: u8, lift: f32| {
        let (sin, cos) = (PI * f32::from(step) / 15.0).sin_cos();
        vec3(-width / 2.0, -1.75 + (1.35 + lift) * sin, (span / 2.0 + lift) * cos)
    };
    for step in 0..15 {
        let (from, to) = (soffit(step, 0.0), soffit(step + 1, 0.0));
        mesh.prism(Material::Ashlar, &[from, from.with_y(-0.1), to.with_y(-0.1), to], Vec3::X * width);
        let ring = [soffit(step, -0.02), soffit(step, 0.3), soffit(step + 1, 0.3), soffit(step + 1, -0.02)];
        let stone = Paint::from(Material::Ashlar).shaded(0.7 + 0.3 * f32::from(step % 2));
        mesh.prism(stone, &ring.map(|point| point - Vec3::X * 0.06), Vec3::X * (width + 0.12));
    }
    for x in [0.2 - width / 2.0, width / 2.0 - 0.2] {
        mesh.block(Material::Ashlar, [x, -0.1, 0.0], [0.42, 0.4, span]);
        mesh.block(Material::Ashlar, [x, 0.9, 0.0], [0.4, 0.14, span]);
        for z in (0..20u8).map(|index| span * (f32::from(index) - 9.5) / 20.0) {
            mesh.lathe(Material::Ashlar, vec3(x, 0.3, z), 7, &[[0.06, 0.0], [0.11, 0.18], [0.05, 0.45], [0.08, 0.6]]);
        }
        for z in [-span / 2.0, span / 2.0] {
            mesh.block(Material::Ashlar, [x, -0.1, z], [0.6, 1.35, 0.6]);
        }
    }
}

/// A roofed timber footbridge along Z, up three steps at each end.
pub fn covered_bridge(mesh: &mut MeshBuilder, length: f32) {
    for step in 0..3u8 {
        let size = [2.6 - 0.01 * f32::from(step), 0.17, length - 0.7 * f32::from(step)];
        mesh.block(Material::Planks, [0.0, 0.17 * f32::from(step), 0.0], size);
    }
    mesh.at(Vec3::Y * 3.1, 0.0, |mesh| pitched_roof(mesh, Material::Pantiles, TIMBER, [2.7, 1.0, length], [0.55, 0.5]));
    for x in [-1.25, 1.25] {
        let post = |index: u8, y: f32| vec3(x, y, (length - 0.2) * (f32::from(index) / 6.0 - 0.5));
        (0..=6).for_each(|index| mesh.beam(TIMBER, post(index, 0.0), post(index, 3.1), 0.17));
        [1.5, 3.05].into_iter().for_each(|y| mesh.beam(TIMBER, post(0, y), post(6, y), 0.13));
        for index in 0..6 {
            mesh.beam(TIMBER, post(index, 0.5), post(index + 1, 1.5), 0.09);
            mesh.beam(TIMBER, post(index, 1.5), post(index + 1, 0.5), 0.08);
        }
    }
    lantern(mesh, Vec3::Y * 2.9, 6.0);
}

/// A clock tower with a copper spire, lit from below.
pub fn tower(mesh: &mut MeshBuilder) {
    mesh.block(Material::Ashlar, [0.0; 3], [6.4, 30.0, 6.4]);
    for y in [12.0, 19.0, 24.6, 30.0] {
        mesh.block(Material::Ashlar, [0.0, y, 0.0], [7.0, 0.45, 7.0]);
    }
    let spire = [[3.7, 0.0], [3.3, 1.4], [1.7, 3.0], [1.4, 5.5], [2.0, 6.0], [0.7, 8.5], [0.0, 17.0]];
    mesh.lathe(Material::Enamel.tinted(0.1, 0.26, 0.21), Vec3::Y * 30.4, 8, &spire);
    for quarter in 0..4u8 {
        mesh.at(Vec3::ZERO, FRAC_PI_2 * f32::from(quarter), |mesh| {
            let centre = vec3(0.0, 27.4, 3.25);
            let rim = |hour: f32| Vec3::Y.rotate_z(-TAU * hour / 12.0);
            let dial: Vec<_> = (0..24u8).rev().map(|half| centre + 1.6 * rim(f32::from(half) / 2.0)).collect();
            mesh.polygon(Material::Shade, &dial);
            let marks = (0..12u8).map(|hour| (f32::from(hour), 1.2, 1.5));
            for (hour, from, to) in marks.chain([(7.8, -0.2, 0.85), (10.0, -0.2, 1.3)]) {
                mesh.beam(IRON, centre + from * rim(hour), centre + to * rim(hour), 0.13);
            }
            [-1.2, 1.2].into_iter().for_each(|x| mesh.block(IRON, [x, 20.2, 3.2], [1.0, 3.4, 0.1]));
            mesh.block(Material::Ashlar, [3.0, 0.0, 3.0], [1.0, 31.5, 1.0]);
            if quarter % 3 == 0 {
                mesh.spot(vec3(0.0, 15.0, 8.5), LAMPLIGHT * 70.0, 0.3, vec3(0.0, 1.0, -0.55), 0.7).range = 26.0;
            }
        });
    }
}

pub fn lighthouse(mesh: &mut MeshBuilder) {
    mesh.lathe(Material::Ashlar, Vec3::ZERO, 16, &[[6.0, -5.0], [5.0, 0.6], [0.0, 0.6]]);
    for band in 0..5u8 {
        let paint = if band % 2 == 0 { Material::Plaster.into() } else { Material::Plaster.tinted(0.7, 0.07, 0.05) };
        let ring = |band: u8| [2.5 - 0.2 * f32::from(band), 3.2 * f32::from(band)];
        mesh.lathe(paint, Vec3::ZERO, 16, &[ring(band), ring(band + 1)]);
    }
    let deck = Vec3::Y * 16.0;
    mesh.lathe(GREEN_IRON, deck, 16, &[[1.5, -0.6], [2.3, 0.0], [2.3, 0.15], [1.2, 0.15], [1.2, 0.9]]);
    mesh.lathe(Material::Shade, deck, 12, &[[1.1, 0.9], [1.1, 2.6]]);
    mesh.lathe(Material::Bulb, deck, 12, &[[1.12, 1.4], [1.12, 2.1]]);
    mesh.lathe(GREEN_IRON, deck, 12, &[[0.0, 2.6], [1.5, 2.6], [0.9, 3.4], [0.1, 3.9], [0.0, 5.0]]);
    mesh.tube(IRON, 16, [0.04; 2], |t| deck + Vec3::Y * 1.1 + 2.2 * Vec3::X.rotate_y(TAU * t));
    mesh.lamp(deck + Vec3::Y * 1.75, vec3(1.0, 0.75, 0.45) * 120.0, 1.0);
}
