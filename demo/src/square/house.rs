//! Town houses, and the tower behind them. A front stands on z = 0 and faces +Z.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec3, vec3};

use super::furniture::{IRON, pitched_roof};
use super::palette::{Paint, Stuff};
use super::shapes::Shapes;

pub const WIDTH: f32 = 6.5;
const DEPTH: f32 = 8.0;
const GROUND_FLOOR: f32 = 3.5;
const STOREY: f32 = 2.8;
const KERB: f32 = 0.13;
const CREAM: Paint = Stuff::Enamel.tinted(0.62, 0.6, 0.54);
const SLATE: Paint = Stuff::Slates.tinted(0.3, 0.34, 0.42);
const CLAY: Paint = Stuff::Slates.tinted(0.95, 0.36, 0.2);

pub struct Style {
    wall: Paint,
    roof: Paint,
    /// Of the door, the shop front and the awning.
    trim: Vec3,
    /// Above the ground floor.
    storeys: u8,
    /// Whether the gable faces the street, rather than the eaves.
    gabled: bool,
    shop: bool,
    /// Decides which rooms are lit.
    seed: u64,
}

pub const STYLES: [Style; 6] = [
    Style {
        wall: Stuff::Plaster.tinted(0.95, 0.68, 0.33),
        roof: CLAY,
        trim: vec3(0.02, 0.1, 0.07),
        storeys: 2,
        gabled: true,
        shop: true,
        seed: 1,
    },
    Style {
        wall: Stuff::Brick.tinted(1.0, 1.0, 1.0),
        roof: SLATE,
        trim: vec3(0.02, 0.04, 0.1),
        storeys: 2,
        gabled: false,
        shop: false,
        seed: 2,
    },
    Style {
        wall: Stuff::Plaster.tinted(0.42, 0.58, 0.64),
        roof: SLATE,
        trim: vec3(0.3, 0.03, 0.02),
        storeys: 1,
        gabled: true,
        shop: true,
        seed: 3,
    },
    Style {
        wall: Stuff::Plaster.tinted(0.92, 0.87, 0.76),
        roof: CLAY,
        trim: vec3(0.28, 0.03, 0.03),
        storeys: 2,
        gabled: true,
        shop: true,
        seed: 4,
    },
    Style {
        wall: Stuff::Plaster.tinted(0.8, 0.38, 0.28),
        roof: SLATE,
        trim: vec3(0.03, 0.05, 0.05),
        storeys: 1,
        gabled: false,
        shop: false,
        seed: 5,
    },
    Style {
        wall: Stuff::Brick.tinted(0.7, 0.8, 0.9),
        roof: CLAY,
        trim: vec3(0.03, 0.09, 0.14),
        storeys: 3,
        gabled: true,
        shop: false,
        seed: 6,
    },
];

pub fn house(style: &Style) -> Shapes {
    let mut shapes = Shapes::default();
    let mut random = fastrand::Rng::with_seed(style.seed);
    let eaves = GROUND_FLOOR + STOREY * f32::from(style.storeys);
    let (span, length, rise, turn) =
        if style.gabled { (WIDTH, DEPTH, 3.7, 0.0) } else { (DEPTH, WIDTH, 3.0, FRAC_PI_2) };
    shapes.at(vec3(0.0, 0.0, -DEPTH / 2.0), turn, |shapes| {
        let half = span / 2.0;
        let outline = [(-half, 0.0), (half, 0.0), (half, eaves), (0.0, eaves + rise), (-half, eaves)];
        shapes.prism(style.wall, &outline.map(|(x, y)| vec3(x, y, -length / 2.0)), Vec3::Z * length);
        pitched_roof(shapes, style.roof, eaves, [span, rise, length], 0.35);
        shapes.block(Stuff::Brick, [1.1, eaves + rise - 1.6, 1.6], [0.7, 2.6, 1.0]);
        shapes.block(Stuff::Ashlar, [1.1, eaves + rise + 1.0, 1.6], [0.85, 0.12, 1.15]);
        for z in [1.35, 1.85] {
            shapes.lathe(CLAY, vec3(1.1, eaves + rise + 1.1, z), 8, &[[0.14, 0.0], [0.1, 0.5], [0.0, 0.5]]);
        }
    });
    shapes.block(Stuff::Ashlar, [0.0, -0.1, 0.7], [WIDTH, KERB + 0.1, 1.4]);
    shapes.block(Stuff::Ashlar, [0.0, 0.0, -DEPTH / 2.0], [WIDTH + 0.08, 0.7, DEPTH + 0.08]);
    shapes.block(Stuff::Ashlar, [0.0, GROUND_FLOOR - 0.1, -DEPTH / 2.0], [WIDTH + 0.16, 0.18, DEPTH + 0.16]);
    shapes.beam(IRON, vec3(WIDTH / 2.0 - 0.15, 0.0, 0.1), vec3(WIDTH / 2.0 - 0.15, eaves, 0.1), 0.09);

    let mut room = || (random.f32() < 0.38).then(|| random.u32(..));
    for storey in 0..style.storeys {
        let sill = GROUND_FLOOR + STOREY * f32::from(storey) + 0.7;
        for x in [-2.0, 0.0, 2.0] {
            shapes.at(vec3(x, sill, 0.0), 0.0, |shapes| window(shapes, CREAM, [1.0, 1.55], room()));
        }
        for (side, z) in [(-1.0, -2.2), (-1.0, -5.8), (1.0, -2.2), (1.0, -5.8)] {
            let origin = vec3(side * WIDTH / 2.0, sill, z);
            shapes.at(origin, side * FRAC_PI_2, |shapes| window(shapes, CREAM, [1.0, 1.55], room()));
        }
    }
    if style.gabled {
        shapes.at(vec3(0.0, eaves + 0.6, 0.0), 0.0, |shapes| window(shapes, CREAM, [0.8, 1.1], room()));
    }
    street_level(&mut shapes, style);
    shapes
}

fn street_level(shapes: &mut Shapes, style: &Style) {
    let trim = Paint(Stuff::Enamel, style.trim);
    shapes.block(CREAM, [2.0, KERB, 0.03], [1.35, 2.75, 0.1]);
    shapes.block(trim, [2.0, KERB, 0.06], [1.05, 2.15, 0.1]);
    for (x, (y, height)) in [1.76, 2.24].into_iter().flat_map(|x| [(x, (0.45, 0.6)), (x, (1.2, 0.92))]) {
        shapes.block(Paint(Stuff::Enamel, style.trim * 0.6), [x, y, 0.11], [0.34, height, 0.04]);
    }
    shapes.block(Stuff::Steel.tinted(0.8, 0.6, 0.25), [1.55, 1.1, 0.14], [0.05, 0.05, 0.08]);
    shapes.block(Stuff::Ashlar, [2.0, KERB, 0.25], [1.5, 0.14, 0.5]);
    shapes.card(Stuff::LitWindow, vec3(2.0, 2.56, 0.09), [Vec3::X * 0.52, Vec3::Y * 0.2], 5, 4);
    for (index, x) in (0..).zip([-2.0, -0.1]) {
        let room = style.seed as u32 * 2 + index;
        shapes.at(vec3(x, 0.95, 0.0), 0.0, |shapes| match style.shop {
            true => window(shapes, trim, [1.7, 1.8], Some(room)),
            false => window(shapes, CREAM, [1.0, 1.7], (index == 1).then_some(room)),
        });
    }
    if style.shop {
        shapes.lamp(vec3(-1.05, 2.0, 0.25), 3.5, 0.6, Some((vec3(0.0, -0.3, 1.0).normalize(), 1.6)));
        for stripe in 0..13 {
            let colour = if stripe % 2 == 0 { style.trim * 1.5 } else { vec3(0.6, 0.57, 0.5) };
            let x = -3.0 + 0.3 * stripe as f32;
            let (paint, front) = (Paint(Stuff::Canvas, colour), vec3(x, 2.7, 1.5));
            for back in [vec3(x, 3.35, 0.0), front - Vec3::Y * 0.2] {
                shapes.polygon(paint, &[back, front, front + Vec3::X * 0.3, back + Vec3::X * 0.3]);
            }
        }
    }
}

/// A window on the plane z = 0, above the origin, that is dark or shows one of the lit rooms.
fn window(shapes: &mut Shapes, frame: Paint, [width, height]: [f32; 2], room: Option<u32>) {
    let pane = if room.is_some() { Stuff::LitWindow } else { Stuff::Glass };
    let axes = [Vec3::X * width / 2.0, Vec3::Y * height / 2.0];
    shapes.card(pane, vec3(0.0, height / 2.0, 0.02), axes, room.unwrap_or(0), 4);
    shapes.block(Stuff::Ashlar, [0.0, -0.1, 0.08], [width + 0.3, 0.1, 0.2]);
    shapes.block(frame, [0.0, height, 0.06], [width + 0.24, 0.13, 0.16]);
    shapes.block(frame, [0.0, 0.66 * height, 0.03], [width, 0.05, 0.05]);
    for (x, thickness) in [(-width / 2.0, 0.1), (0.0, 0.045), (width / 2.0, 0.1)] {
        shapes.block(frame, [x, 0.0, 0.04], [thickness, height, thickness]);
    }
}

pub fn tower() -> Shapes {
    let mut shapes = Shapes::default();
    shapes.block(Stuff::Ashlar, [0.0; 3], [6.0, 24.0, 6.0]);
    for height in [9.0, 17.0, 23.6] {
        shapes.block(Stuff::Ashlar, [0.0, height, 0.0], [6.7, 0.5, 6.7]);
    }
    let copper = Stuff::Slates.tinted(0.3, 0.6, 0.5);
    shapes.lathe(copper, Vec3::Y * 24.1, 4, &[[0.0, 0.0], [4.9, 0.0], [2.4, 2.2], [0.15, 11.0], [0.0, 13.5]]);
    for side in 0..4 {
        shapes.at(Vec3::ZERO, side as f32 * FRAC_PI_2, |shapes| {
            let centre = vec3(0.0, 20.4, 3.05);
            let on_dial = |hour: f32, radius: f32| {
                centre + Vec3::from((glam::Vec2::from_angle((3.0 - hour) * FRAC_PI_2 / 3.0) * radius, 0.0))
            };
            let dial: Vec<_> = (0..24).map(|step| on_dial(-0.5 * step as f32, 1.5)).collect();
            shapes.polygon(Stuff::Dial, &dial);
            shapes.beam(IRON, centre, on_dial(5.17, 0.85), 0.2);
            shapes.beam(IRON, centre, on_dial(2.0, 1.3), 0.15);
            for x in [-1.1, 1.1] {
                shapes.block(Stuff::Glass, [x, 11.5, 3.0], [0.9, 3.6, 0.1]);
            }
        });
    }
    shapes
}
