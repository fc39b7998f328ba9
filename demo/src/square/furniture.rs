//! What stands in the square.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::palette::{Paint, Stuff};
use super::shapes::Shapes;

pub const IRON: Paint = Stuff::Enamel.tinted(0.018, 0.022, 0.022);
const TIMBER: Paint = Stuff::Planks.tinted(0.75, 0.7, 0.7);
const POND_RADIUS: f32 = 2.9;

/// Two slopes over a rectangle about the origin, with the ridge along Z.
pub fn pitched_roof(shapes: &mut Shapes, paint: Paint, eaves: f32, [span, rise, length]: [f32; 3], overhang: f32) {
    let (ridge, sweep) = (vec3(0.0, eaves + rise, -length / 2.0 - overhang), Vec3::Z * (length + 2.0 * overhang));
    for side in [-1.0, 1.0] {
        let edge = ridge + vec3(side * span / 2.0, -rise, 0.0) * (1.0 + 2.0 * overhang / span);
        let thickness = Vec3::Y * 0.18;
        shapes.prism(paint, &[ridge, edge, edge + thickness, ridge + thickness], sweep);
    }
    shapes.beam(paint, ridge + Vec3::Y * 0.14, ridge + Vec3::Y * 0.14 + sweep, 0.2);
}

/// A timber market hall, open on every side, up two steps.
pub fn shelter() -> Shapes {
    let mut shapes = Shapes::default();
    let (floor, eaves, rise) = (0.3, 3.1, 1.5);
    shapes.block(Stuff::Ashlar, [0.0, -0.1, 0.0], [5.4, 0.25, 7.4]);
    shapes.block(Stuff::Ashlar, [0.0, 0.0, 0.0], [4.7, floor, 6.7]);
    pitched_roof(&mut shapes, Stuff::Slates.tinted(0.9, 0.36, 0.22), eaves + 0.1, [4.0, rise, 6.0], 0.65);
    for side in [-1.0, 1.0] {
        let (ridge, edge) = (vec3(0.0, eaves + rise + 0.08, 0.0), vec3(2.6 * side, eaves - 0.37, 0.0));
        let end = Vec3::Z * 3.6;
        shapes.polygon(Stuff::Planks, &[ridge - end, edge - end, edge + end, ridge + end]);
    }
    for z in [-3.0f32, 0.0, 3.0] {
        shapes.beam(TIMBER, vec3(-2.2, eaves - 0.1, z), vec3(2.2, eaves - 0.1, z), 0.19);
        shapes.beam(TIMBER, vec3(0.0, eaves, z), vec3(0.0, eaves + rise, z), 0.15);
        for x in [-2.0, 2.0] {
            shapes.block(Stuff::Ashlar, [x, floor, z], [0.36, 0.35, 0.36]);
            shapes.beam(TIMBER, vec3(x, floor, z), vec3(x, eaves, z), 0.21);
            shapes.beam(TIMBER, vec3(x, eaves, z), vec3(0.0, eaves + rise, z), 0.17);
            let braces = [vec3(0.6 * x, eaves - 0.1, z), vec3(x, eaves, z - 0.8), vec3(x, eaves, z + 0.8)];
            for top in braces.into_iter().filter(|top| top.z.abs() < 3.1) {
                shapes.beam(TIMBER, vec3(x, eaves - 0.9, z), top, 0.11);
            }
        }
    }
    for x in [-2.0, 2.0] {
        shapes.beam(TIMBER, vec3(x, eaves, -3.4), vec3(x, eaves, 3.4), 0.18);
    }
    for z in [-1.5, 1.5] {
        shapes.block(Stuff::Planks, [-1.5, floor + 0.42, z], [0.5, 0.06, 2.0]);
        shapes.block(Stuff::Planks, [-1.76, floor + 0.6, z], [0.05, 0.34, 2.0]);
        for end in [-0.85, 0.85] {
            shapes.block(IRON, [-1.52, floor, z + end], [0.46, 0.42, 0.05]);
            shapes.block(IRON, [-1.8, floor, z + end], [0.04, 0.9, 0.05]);
        }
    }
    let barrel = [[0.0, 0.0], [0.27, 0.0], [0.34, 0.3], [0.34, 0.55], [0.27, 0.85], [0.0, 0.85]];
    for (x, z) in [(1.3, -2.3), (0.65, -2.5)] {
        shapes.lathe(Stuff::Planks, vec3(x, floor, z), 14, &barrel);
    }
    shapes.beam(IRON, vec3(0.0, 3.1, 1.5), vec3(0.0, eaves + rise, 1.5), 0.02);
    lantern(&mut shapes, vec3(0.0, 2.5, 1.5), 5.0);
    shapes
}

fn lantern(shapes: &mut Shapes, foot: Vec3, strength: f32) {
    shapes.lathe(Stuff::Bulb, foot, 4, &[[0.0, 0.0], [0.11, 0.0], [0.2, 0.38], [0.0, 0.38]]);
    shapes.lathe(IRON, foot, 4, &[[0.0, 0.385], [0.3, 0.385], [0.08, 0.56], [0.0, 0.72]]);
    shapes.lathe(IRON, foot, 4, &[[0.0, -0.1], [0.15, -0.005], [0.0, -0.005]]);
    for corner in [vec3(1.0, 0.0, 1.0), vec3(1.0, 0.0, -1.0), vec3(-1.0, 0.0, 1.0), vec3(-1.0, 0.0, -1.0)] {
        shapes.beam(IRON, foot + corner * 0.085, foot + corner * 0.15 + Vec3::Y * 0.39, 0.025);
    }
    shapes.lamp(foot + Vec3::Y * 0.2, strength, 0.16, Some((Vec3::NEG_Y, 2.7)));
}

pub fn street_lamp() -> Shapes {
    let mut shapes = Shapes::default();
    #[rustfmt::skip]
    let post = [
        [0.0, 0.0], [0.19, 0.0], [0.19, 0.12], [0.12, 0.2], [0.1, 0.85], [0.13, 0.9], [0.06, 1.02], [0.04, 3.1],
        [0.08, 3.16], [0.03, 3.24], [0.03, 3.45], [0.0, 3.45],
    ];
    shapes.lathe(IRON, Vec3::ZERO, 12, &post);
    shapes.beam(IRON, vec3(-0.32, 3.0, 0.0), vec3(0.32, 3.0, 0.0), 0.03);
    lantern(&mut shapes, Vec3::Y * 3.5, 13.0);
    shapes
}

/// Strings of bulbs, slung across the square.
pub fn festoons() -> Shapes {
    const BULBS: u8 = 22;
    let mut shapes = Shapes::default();
    for (from, to) in [(vec3(-13.5, 6.2, -7.5), vec3(13.5, 6.2, -1.0)), (vec3(-13.5, 6.2, -4.0), vec3(13.5, 6.2, -9.0))]
    {
        let point = |step: u8| {
            let along = f32::from(step) / f32::from(BULBS);
            from.lerp(to, along) - Vec3::Y * 4.5 * along * (1.0 - along)
        };
        for step in 0..BULBS {
            shapes.beam(IRON, point(step), point(step + 1), 0.016);
        }
        for step in 1..BULBS {
            shapes.lathe(Stuff::Bulb, point(step), 6, &[[0.0, -0.13], [0.04, -0.1], [0.04, -0.06], [0.0, 0.0]]);
            shapes.lamp(point(step) - Vec3::Y * 0.08, 0.2, 0.05, None);
        }
    }
    shapes
}

/// The pond's wall, and the dry fountain in its middle.
pub fn basin() -> Shapes {
    let mut shapes = Shapes::default();
    let wall = [
        [0.0, 0.0],
        [0.36, 0.0],
        [0.36, 0.24],
        [0.42, 0.26],
        [0.42, 0.35],
        [0.38, 0.38],
        [0.0, 0.38],
        [-0.03, 0.3],
        [0.0, 0.0],
    ];
    shapes.lathe(Stuff::Ashlar, Vec3::ZERO, 48, &wall.map(|[out, up]| [POND_RADIUS + out, up]));
    #[rustfmt::skip]
    let fountain = [
        [0.0, 0.0], [0.5, 0.0], [0.5, 0.42], [0.3, 0.52], [0.18, 0.7], [0.25, 0.95], [0.16, 1.2], [0.55, 1.32],
        [0.85, 1.5], [0.9, 1.6], [0.8, 1.6], [0.14, 1.5], [0.08, 1.9], [0.17, 2.05], [0.13, 2.2], [0.0, 2.4],
    ];
    shapes.lathe(Stuff::Plaster.tinted(0.42, 0.44, 0.4), Vec3::ZERO, 24, &fountain);
    shapes
}

pub fn pond() -> Shapes {
    let mut shapes = Shapes::default();
    let water = Stuff::Enamel.tinted(0.012, 0.024, 0.022);
    shapes.lathe(water, Vec3::Y * 0.27, 48, &[[POND_RADIUS + 0.05, 0.0], [0.0, 0.0]]);
    shapes
}

pub fn tree() -> Shapes {
    let mut shapes = Shapes::default();
    let mut random = fastrand::Rng::with_seed(7);
    let mut scatter = || vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    let bark = Stuff::Plaster.tinted(0.16, 0.13, 0.1);
    shapes.lathe(Stuff::Ashlar, Vec3::ZERO, 16, &[[0.0, 0.0], [0.95, 0.0], [0.95, 0.18], [0.0, 0.18]]);
    shapes.lathe(bark, Vec3::ZERO, 10, &[[0.0, 0.0], [0.3, 0.1], [0.2, 0.6], [0.16, 3.0], [0.0, 6.5]]);
    for bough in 0..14u8 {
        let (height, (sin, cos)) = (f32::from(bough) / 13.0, (0.382 * TAU * f32::from(bough)).sin_cos());
        let tip = vec3(cos, 0.0, sin) * 1.9 * (1.05 - height * height).sqrt() + Vec3::Y * (3.9 + 3.2 * height);
        shapes.beam(bark, Vec3::Y * (2.5 + 2.5 * height), tip, 0.07);
        for _ in 0..18 {
            let (right, up) = (scatter() + Vec3::Y * 0.4).normalize().any_orthonormal_pair();
            let centre = tip + scatter() * vec3(0.75, 0.55, 0.75);
            shapes.card(Stuff::Leaves, centre, [right * 0.6, up * 0.6], 0, 1);
        }
    }
    shapes
}
