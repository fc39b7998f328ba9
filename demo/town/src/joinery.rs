//! Windows, doors, awnings, signs and shop interiors, for a wall that faces +Z.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use glam::{Vec2, Vec3, vec3};

use crate::furniture::{foliage, lantern};
use crate::lettering;
use crate::materials::{IRON, LAMPLIGHT, Material, Paint, WHITE};
use crate::mesh_builder::{MeshBuilder, Opening};

/// Metres by which windows and doors are set into a wall.
pub const REVEAL: f32 = 0.16;
/// The width and height of every door.
pub const DOOR: [f32; 2] = [1.2, 2.35];

fn middle_and_size([low, high]: Opening) -> (Vec3, Vec2) {
    (Vec2::from(low).midpoint(high.into()).extend(0.0), Vec2::from(high) - Vec2::from(low))
}

/// A frame with glazing bars, and a pane behind them.
pub fn glazing(mesh: &mut MeshBuilder, frame: Paint, opening: Opening, panes: [u8; 2], pane: Option<Material>) {
    let (middle, size) = middle_and_size(opening);
    let middle = middle - Vec3::Z * (REVEAL - 0.05);
    for (axis, (across, along)) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::X)].into_iter().enumerate() {
        for bar in 0..=panes[axis] {
            let half = if bar % panes[axis] == 0 {
                0.075
            } else if axis == 0 && panes[0] == 2 {
                0.035
            } else {
                0.016
            };
            let centre = middle + across * size[axis] * (f32::from(bar) / f32::from(panes[axis]) - 0.5);
            let (reach, proud) = (along * size[1 - axis] / 2.0, Vec3::Z * 0.004 * axis as f32);
            let section = [(-half, -0.05), (-half, 0.0), (half, 0.0), (half, -0.05)];
            let section = section.map(|(aside, out)| centre + across * aside + Vec3::Z * out - proud);
            for pair in section.windows(2) {
                mesh.polygon(frame, &[pair[0] - reach, pair[1] - reach, pair[1] + reach, pair[0] + reach]);
            }
        }
    }
    if let Some(pane) = pane {
        mesh.card(pane, middle - Vec3::Z * 0.04, [Vec3::X * size.x / 2.0, Vec3::Y * size.y / 2.0], 0, 1);
    }
}

/// A casement with a sill. A lit one looks into a room, past curtains or a blind.
pub fn window(mesh: &mut MeshBuilder, random: &mut Rng, opening: Opening, shutters: Option<Paint>) {
    let ((middle, size), lit) = (middle_and_size(opening), random.f32() < 0.42);
    let ([_, sill], [_, head]) = (opening[0], opening[1]);
    glazing(mesh, WHITE, opening, [2, 3], (!lit).then_some(Material::DarkPane));
    mesh.block(Material::Ashlar, [middle.x, sill - 0.09, 0.0], [size.x + 0.24, 0.1, 0.22]);
    if let Some(paint) = shutters {
        for side in [-1.0, 1.0] {
            mesh.at(vec3(middle.x + side * size.x / 2.0, sill, 0.03), -side * 0.25 * random.f32(), |mesh| {
                mesh.block(paint, [side * 0.2, 0.0, 0.0], [0.38, size.y, 0.04]);
            });
        }
    } else {
        mesh.block(Material::Ashlar, [middle.x, head - 0.005, 0.0], [size.x + 0.3, 0.2, 0.07]);
    }
    if random.f32() < 0.2 {
        mesh.block(Material::Planks, [middle.x, sill - 0.12, 0.22], [size.x, 0.18, 0.2]);
        foliage(mesh, random, vec3(middle.x, sill + 0.12, 0.24), vec3(0.45, 0.1, 0.08), 12, 0.2);
    }
    if lit {
        lit_room(mesh, random, middle - Vec3::Z * REVEAL, size / 2.0);
    }
}

fn lit_room(mesh: &mut MeshBuilder, random: &mut Rng, middle: Vec3, half: Vec2) {
    let (kind, [wide, tall, deep]) = (random.u32(..4), [half.x + 0.25, half.y + 0.3, 0.9]);
    let [x, y, z] = [Vec3::X * wide, Vec3::Y * tall, Vec3::Z * deep];
    let centre = middle - z - Vec3::Z * 0.01;
    mesh.card(Material::Room, centre - z, [x, y], kind, 4);
    for (offset, axes) in [(x, [z, y]), (-x, [-z, y]), (y, [x, z]), (-y, [x, -z])] {
        mesh.card(Material::Room, centre + offset, axes, 4 + kind, 4);
    }
    let (hung, drawn) = (middle - Vec3::Z * 0.05, 0.2 + 0.22 * random.f32());
    if random.f32() < 0.3 {
        let drop = Vec3::Y * half.y * 2.0 * drawn;
        mesh.card(Material::Room, hung + Vec3::Y * half.y - drop, [Vec3::X * half.x, drop], 12 + kind, 4);
    } else {
        for side in [-half.x, half.x] {
            let centre = hung + Vec3::X * side * (1.0 - drawn);
            mesh.card(Material::Room, centre, [Vec3::X * side * drawn, Vec3::Y * half.y], 8 + random.u32(..4), 4);
        }
    }
    if random.bool() {
        mesh.lathe(Material::Shade, centre + Vec3::Y * 0.45, 8, &[[0.0, 0.0], [0.2, 0.0], [0.08, 0.2]]);
    }
}

/// A panelled leaf with a glazed top, from its hinge along +X.
pub fn door(mesh: &mut MeshBuilder, paint: Paint, pane: Material) {
    let [width, height] = DOOR;
    mesh.block(paint.shaded(0.7), [width / 2.0, 0.0, 0.0], [width, 1.05, 0.03]);
    for x in [0.07, width / 2.0, width - 0.07] {
        mesh.block(paint, [x, 0.0, 0.0], [if x == width / 2.0 { 0.05 } else { 0.14 }, height, 0.06]);
    }
    for (y, rail) in [(0.0, 0.22), (0.95, 0.16), (1.65, 0.04), (height - 0.14, 0.14)] {
        mesh.block(paint, [width / 2.0, y, 0.0], [width, rail, 0.055]);
    }
    mesh.card(pane, vec3(width / 2.0, 1.65, 0.0), [Vec3::X * 0.5, Vec3::Y * 0.6], 13, 4);
    let brass = Material::Steel.tinted(0.8, 0.55, 0.2);
    mesh.rod(brass, vec3(width - 0.08, 1.0, -0.09), vec3(width - 0.08, 1.0, 0.09), 0.025);
}

/// Striped canvas that sags between its arms, with a scalloped valance.
pub fn awning(mesh: &mut MeshBuilder, colour: Vec3, width: f32, top: f32, reach: f32) {
    let stripes = (width / 0.26) as u32 | 1;
    let cloth = |x: f32, out: f32| {
        let slack = (PI * out).sin() * (0.05 + 0.05 * (2.0 * PI * x / width).sin().abs());
        vec3(x, top - 0.3 * reach * out - slack, reach * out)
    };
    for stripe in 0..stripes {
        let paint = Paint(Material::Canvas, if stripe % 2 == 0 { colour } else { vec3(0.8, 0.74, 0.62) });
        let x = |share: f32| width * ((stripe as f32 + share) / stripes as f32 - 0.5);
        mesh.sheet(paint, [1, 4], |u, v| cloth(x(u), 1.0 - v));
        mesh.sheet(paint, [4, 1], |u, v| cloth(x(u), 1.0) - Vec3::Y * (1.0 - v) * (0.15 + 0.07 * (PI * u).sin()));
    }
    let below = Vec3::Y * 0.03;
    mesh.rod(IRON, cloth(-width / 2.0, 0.99) - below, cloth(width / 2.0, 0.99) - below, 0.02);
    for x in [-width / 2.0, width / 2.0] {
        mesh.rod(IRON, vec3(x, top - 0.9, 0.0), cloth(x, 0.99) - below, 0.018);
    }
}

/// A lantern on a scrolled bracket.
pub fn wall_lantern(mesh: &mut MeshBuilder, at: Vec3) {
    mesh.beam(IRON, at, at + Vec3::Z * 0.75, 0.035);
    mesh.tube(IRON, 6, [0.014; 2], |t| at + 0.55 * vec3(0.0, (FRAC_PI_2 * t).sin() - 1.0, 1.0 - (FRAC_PI_2 * t).cos()));
    lantern(mesh, at + vec3(0.0, 0.1, 0.7), 7.0);
}

/// A blade that stands out from the wall, with a word down both its faces in neon.
pub fn neon(mesh: &mut MeshBuilder, word: &str, foot: Vec3, tube: Material, light: Vec3) {
    let height = 0.62 * word.len() as f32 + 0.3;
    mesh.block(IRON, (foot + Vec3::Z * 0.7).into(), [0.14, height, 0.75]);
    for y in [0.3, height - 0.3] {
        mesh.beam(IRON, foot + Vec3::Y * y, foot + vec3(0.0, y, 0.4), 0.05);
    }
    for turn in [-FRAC_PI_2, FRAC_PI_2] {
        mesh.at(foot + Vec3::Z * 0.7, turn, |mesh| {
            for index in 0..word.len() {
                let centre = vec3(0.0, height - 0.46 - 0.62 * index as f32, 0.09);
                lettering::write(mesh, tube, &word[index..=index], centre, 0.44);
            }
            mesh.lamp(vec3(0.0, height / 2.0, 0.7), light * 3.0, 0.7).range = 22.0;
        });
    }
}

/// The inside of a shop: `depth` metres of boards, with full shelves and a lamp.
pub fn shop_interior(mesh: &mut MeshBuilder, random: &mut Rng, width: f32, depth: f32, height: f32) {
    let (half, wall) = (width / 2.0 - 0.2, Material::Plaster.tinted(0.85, 0.7, 0.5));
    mesh.block(Material::Planks, [0.0, -0.05, -depth / 2.0], [2.0 * half, 0.07, depth - 0.02]);
    mesh.block(wall, [0.0, height - 0.3, -depth / 2.0], [2.0 * half, 0.1, depth - 0.1]);
    for turn in [-FRAC_PI_2, FRAC_PI_2] {
        mesh.at(vec3(-half * turn.signum(), 0.0, -depth / 2.0), turn, |mesh| {
            mesh.wall(wall, [[0.02 - depth / 2.0, 0.0], [depth / 2.0 - 0.02, height]], &[], 0.0);
            shelves(mesh, random, depth - 1.4);
        });
    }
    for lamp in 0..(depth / 4.0) as u8 {
        let at = vec3(0.5, height - 1.05, -1.7 - f32::from(lamp) * (depth - 3.4));
        mesh.rod(IRON, at, at + Vec3::Y * 0.8, 0.01);
        mesh.ball(Material::Bulb, at, 0.11);
        mesh.lamp(at, LAMPLIGHT.lerp(Vec3::ONE, 0.2 * random.f32()) * 9.0, 0.12);
    }
}

/// Shelves of boxes and jars against a wall.
pub fn shelves(mesh: &mut MeshBuilder, random: &mut Rng, width: f32) {
    for y in [0.5, 1.0, 1.5, 2.0] {
        mesh.block(Material::Planks, [0.0, y - 0.04, 0.17], [width, 0.04, 0.32]);
        let mut x = 0.2 - width / 2.0;
        while x < width / 2.0 - 0.2 {
            let colours = [[0.5, 0.3, 0.12], [0.5, 0.08, 0.05], [0.1, 0.22, 0.14], [0.7, 0.62, 0.45], [0.1, 0.16, 0.3]];
            let paint = Paint(Material::Goods, colours[random.usize(..5)].into());
            let (wide, tall) = (0.1 + 0.16 * random.f32(), 0.14 + 0.2 * random.f32());
            match random.bool() {
                true => mesh.block(paint, [x, y, 0.17], [wide, tall, 0.2]),
                false => mesh.lathe(paint, vec3(x, y, 0.2), 7, &[[0.07, 0.0], [0.07, 0.7 * tall], [0.02, tall]]),
            }
            x += 0.24 + 0.2 * random.f32();
        }
    }
}
