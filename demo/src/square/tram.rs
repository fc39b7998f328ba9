//! The tram that shuttles along the far side of the square.

use std::f32::consts::PI;

use glam::{DAffine3, DVec3, Vec3, vec3};

use super::furniture::IRON;
use super::palette::Stuff;
use super::shapes::Shapes;

/// The z of the middle of the track.
pub const LINE: f64 = -14.0;
const HALF_GAUGE: f32 = 0.6;
const HALF_WIDTH: f32 = 1.1;

/// Where the tram is after some seconds.
pub fn route(time: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(20.0 * f64::sin(0.14 * time - 0.3), 0.0, LINE))
}

pub fn rails() -> Shapes {
    let mut shapes = Shapes::default();
    for z in [-HALF_GAUGE, HALF_GAUGE] {
        shapes.block(Stuff::Steel.tinted(0.5, 0.5, 0.5), [0.0, -0.02, z], [58.0, 0.04, 0.08]);
    }
    shapes
}

pub fn car() -> Shapes {
    let mut shapes = Shapes::default();
    let (red, cream) = (Stuff::Enamel.tinted(0.5, 0.03, 0.02), Stuff::Enamel.tinted(0.75, 0.66, 0.48));
    // The floor plan, with its corners cut off.
    let plan = |height: f32, margin: f32| {
        let (side, nose) = (HALF_WIDTH + margin, 4.0 + margin);
        let half = [(3.3, -side), (nose, -0.55), (nose, 0.55), (3.3, side)];
        [1.0, -1.0].map(|end| half.map(|(x, z)| vec3(end * x, height, end * z))).concat()
    };
    shapes.prism(IRON, &plan(0.1, -0.25), Vec3::Y * 0.35);
    shapes.prism(red, &plan(0.45, 0.0), Vec3::Y * 0.95);
    shapes.prism(cream, &plan(1.4, 0.0), Vec3::Y * 1.35);
    shapes.prism(IRON, &plan(1.36, 0.02), Vec3::Y * 0.06);
    shapes.prism(Stuff::Enamel.tinted(0.2, 0.2, 0.2), &plan(2.75, 0.1), Vec3::Y * 0.12);
    shapes.prism(red, &plan(2.87, -0.5), Vec3::Y * 0.25);
    shapes.beam(IRON, vec3(0.5, 3.1, 0.0), vec3(-1.6, 4.5, 0.0), 0.04);
    for turn in [0.0, PI] {
        shapes.at(Vec3::ZERO, turn, |shapes| {
            for pane in 0..6u8 {
                let centre = vec3(-2.65 + 1.06 * f32::from(pane), 2.05, HALF_WIDTH + 0.01);
                shapes.card(Stuff::LitWindow, centre, [Vec3::X * 0.45, Vec3::Y * 0.48], pane.into(), 4);
            }
            shapes.card(Stuff::LitWindow, vec3(4.01, 2.05, 0.0), [Vec3::NEG_Z * 0.48, Vec3::Y * 0.48], 9, 4);
            shapes.block(Stuff::Bulb, [4.02, 0.85, 0.0], [0.1, 0.2, 0.2]);
            shapes.lamp(vec3(4.15, 0.95, 0.0), 14.0, 0.1, Some((vec3(1.0, -0.15, 0.0).normalize(), 0.8)));
            shapes.lamp(vec3(0.0, 2.0, HALF_WIDTH + 0.3), 2.0, 0.8, Some((Vec3::Z, 1.6)));
        });
    }
    shapes
}
