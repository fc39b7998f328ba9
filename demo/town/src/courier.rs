//! The player's figure and what it carries. Each faces −Z.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};

use crate::materials::{IRON, Material, ROPE};
use crate::mesh_builder::MeshBuilder;

/// Someone in a yellow oilskin and sou'wester, from the hem up, with arms held forward.
pub fn coat(mesh: &mut MeshBuilder) {
    let oilskin = Material::Enamel.tinted(0.8, 0.5, 0.03);
    mesh.sheet(oilskin, [32, 12], |round, up| {
        let girth =
            (0.29 - 0.08 * up + 0.015 * (9.0 * TAU * round).sin() * (1.0 - up)) * (1.0 - up.powi(12)).max(0.0).sqrt();
        vec3(girth * (TAU * round).sin(), 0.55 + 0.95 * up, 0.75 * girth * (TAU * round).cos())
    });
    mesh.ball(Material::Goods.tinted(0.55, 0.33, 0.24), Vec3::Y * 1.6, 0.105);
    mesh.lathe(oilskin, Vec3::Z * 0.02, 16, &[[0.22, 1.6], [0.12, 1.68], [0.1, 1.75], [0.0, 1.78]]);
    for side in [-1.0, 1.0] {
        mesh.tube(oilskin, 6, [0.07, 0.05], |t| {
            vec3(side * (0.19 + 0.06 * (PI * t).sin()), 1.38 - 0.3 * (2.0 * t).sin(), -0.42 * t * t)
        });
    }
}

/// A leg in a boot, hanging from the hip at the origin.
pub fn leg(mesh: &mut MeshBuilder) {
    let rubber = Material::Enamel.tinted(0.02, 0.03, 0.03);
    mesh.tube(rubber, 1, [0.085, 0.06], |t| Vec3::NEG_Y * 0.85 * t);
    mesh.block(rubber, [0.0, -0.9, -0.05], [0.11, 0.09, 0.27]);
}

/// Brown paper and string, about its middle.
pub fn parcel(mesh: &mut MeshBuilder) {
    mesh.block(Material::Goods.tinted(0.55, 0.36, 0.18), [0.0, -0.07, 0.0], [0.36, 0.14, 0.26]);
    mesh.block(Material::Goods.tinted(0.85, 0.8, 0.7), [0.09, 0.07, -0.06], [0.12, 0.001, 0.08]);
    mesh.block(ROPE, [0.0, -0.073, 0.0], [0.366, 0.146, 0.006]);
    mesh.block(ROPE, [0.0, -0.074, 0.0], [0.006, 0.148, 0.266]);
}

/// Eight panels on ribs, with the handle at the origin.
pub fn umbrella(mesh: &mut MeshBuilder) {
    let rib = |index: u8, out: f32| {
        Vec3::X.rotate_y(TAU * f32::from(index) / 8.0) * 0.68 * (1.15 * out).sin()
            + Vec3::Y * (0.5 + 0.42 * (1.15 * out).cos())
    };
    for panel in 0..8 {
        let cloth = Material::Canvas.tinted(0.55, 0.03, 0.03);
        mesh.sheet(cloth, [1, 6], |across, up| rib(panel, 1.0 - up).lerp(rib(panel + 1, 1.0 - up), across));
        mesh.tube(IRON, 6, [0.004; 2], |out| rib(panel, out) - Vec3::Y * 0.006);
        mesh.rod(IRON, Vec3::Y * 0.68, rib(panel, 0.5) - Vec3::Y * 0.006, 0.003);
    }
    mesh.rod(IRON, Vec3::ZERO, Vec3::Y, 0.007);
}
