//! Houses. Each has its front in the plane z = 0, facing +Z, and its back `DEPTH` behind.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use glam::{Vec3, vec3};

use crate::furniture::lantern;
use crate::hearths::Hearth;
use crate::joinery::{self, DOOR, REVEAL};
use crate::lettering;
use crate::palette::{IRON, Paint, Stuff, TIMBER, WHITE};
use crate::shapes::{Opening, Shapes};

pub const DEPTH: f32 = 10.0;
/// Metres from an arcade's piers to the shops behind them.
pub const ARCADE: f32 = 3.4;
const GROUND_STOREY: f32 = 3.9;
const STOREY: f32 = 2.8;

#[derive(Clone, Copy)]
pub struct House {
    pub width: f32,
    /// Above the ground floor.
    pub storeys: u8,
    pub walls: Paint,
    /// Of the doors, shutters, shopfront and awning.
    pub colour: Vec3,
    pub roof: Roof,
    pub street: Street,
    /// Whether the back has an awning, for the lane.
    pub lean_to: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Roof {
    /// The ridge runs back from the street.
    Gable,
    /// The same, behind a stepped parapet.
    Stepped,
    /// The ridge runs along the street, above dormers.
    Eaves,
}

/// What the ground floor is, with the words over it.
#[derive(Clone, Copy, PartialEq)]
pub enum Street {
    Home,
    Shop(&'static str),
    Arcade(&'static str),
    /// A shop that goes right through, with a door that opens at each end.
    Hall(&'static str),
}

impl House {
    /// Where the middle of the door is, along a front of this width.
    pub fn door_x(width: f32) -> f32 {
        1.4 - width / 2.0
    }

    pub fn build(&self, seed: u64) -> Shapes {
        let (mut shapes, random) = (Shapes::default(), &mut Rng::with_seed(seed));
        let (half, eaves) = (self.width / 2.0, GROUND_STOREY + STOREY * f32::from(self.storeys));
        let shutters = (self.walls.0 == Stuff::Plaster && random.bool()).then_some(Paint(Stuff::Joinery, self.colour));
        for (z, turn) in [(0.0, 0.0), (-DEPTH, PI)] {
            shapes.at(Vec3::Z * z, turn, |shapes| {
                self.upper_floors(shapes, random, self.width, eaves, shutters);
                self.ground_floor(shapes, random, z == 0.0);
                shapes.rod(IRON, vec3(half - 0.14, 0.1, 0.09), vec3(half - 0.14, eaves, 0.09), 0.045);
            });
        }
        let open = if matches!(self.street, Street::Arcade(_)) { ARCADE } else { 0.0 };
        for side in [-1.0, 1.0] {
            shapes.at(vec3(side * (half - 0.002), 0.0, -DEPTH / 2.0), side * FRAC_PI_2, |shapes| {
                let ends = [-DEPTH / 2.0 + open * f32::from(side > 0.0), DEPTH / 2.0 - open * f32::from(side < 0.0)];
                shapes.wall(self.walls, [[ends[0], -0.3], [ends[1], GROUND_STOREY]], &[], 0.0);
                // One column of windows, in the middle, where it is clear of the rooms at the front and back.
                let openings: Vec<_> = (0..self.storeys).map(|storey| casement(0.0, storey)).collect();
                shapes.wall(self.walls, [[-DEPTH / 2.0, GROUND_STOREY], [DEPTH / 2.0, eaves]], &openings, REVEAL);
                openings.iter().for_each(|&opening| joinery::window(shapes, random, opening, shutters));
            });
        }
        self.top(&mut shapes, random, eaves);
        shapes
    }

    fn upper_floors(&self, shapes: &mut Shapes, random: &mut Rng, width: f32, eaves: f32, shutters: Option<Paint>) {
        let bays = (width / 1.95) as u8;
        let x = |bay: u8| width * ((f32::from(bay) + 0.5) / f32::from(bays) - 0.5);
        let openings: Vec<_> =
            (0..self.storeys).flat_map(|storey| (0..bays).map(move |bay| casement(x(bay), storey))).collect();
        shapes.wall(self.walls, [[-width / 2.0, GROUND_STOREY], [width / 2.0, eaves]], &openings, REVEAL);
        openings.iter().for_each(|&opening| joinery::window(shapes, random, opening, shutters));
        shapes.block(Stuff::Ashlar, [0.0, GROUND_STOREY - 0.1, 0.0], [width - 0.01, 0.2, 0.2]);
        if self.walls.0 == Stuff::Boards {
            for x in [0.1 - width / 2.0, width / 2.0 - 0.1] {
                shapes.block(WHITE, [x, GROUND_STOREY, 0.0], [0.21, eaves - GROUND_STOREY, 0.08]);
            }
        } else if shutters.is_none() {
            for storey in 1..=self.storeys {
                let y = GROUND_STOREY + STOREY * f32::from(storey) - 0.1;
                shapes.block(Stuff::Ashlar, [0.0, y, 0.0], [width - 0.01, 0.12, 0.12]);
            }
        }
    }

    fn ground_floor(&self, shapes: &mut Shapes, random: &mut Rng, front: bool) {
        match (self.street, front) {
            (Street::Shop(name), true) | (Street::Hall(name), _) => {
                self.shopfront(shapes, random, name, front);
                joinery::awning(shapes, self.colour, self.width - 0.1, 3.1, 2.3);
            }
            (Street::Arcade(name), true) => {
                self.arches(shapes);
                shapes.at(Vec3::NEG_Z * ARCADE, 0.0, |shapes| self.shopfront(shapes, random, name, true));
            }
            _ => self.doorstep(shapes, random, front),
        }
    }

    fn doorstep(&self, shapes: &mut Shapes, random: &mut Rng, front: bool) {
        let (half, door) = (self.width / 2.0, Self::door_x(self.width));
        let mut openings = vec![[[door - DOOR[0] / 2.0, 0.15], [door + DOOR[0] / 2.0, 0.15 + DOOR[1]]]];
        for x in [door + 1.9, door + 3.7].into_iter().filter(|x| *x < half - 0.9) {
            let opening = openings.push_mut([[x - 0.5, 1.0], [x + 0.5, 2.5]]);
            joinery::window(shapes, random, *opening, Some(Paint(Stuff::Joinery, self.colour)));
        }
        let walls = if self.walls.0 == Stuff::Boards { Stuff::Ashlar.into() } else { self.walls };
        shapes.wall(walls, [[-half, -0.3], [half, GROUND_STOREY]], &openings, REVEAL + 0.04);
        shapes.block(Stuff::Ashlar, [door, -0.2, 0.1], [1.6, 0.36, 0.55]);
        shapes.block(Stuff::Ashlar, [(door + 0.8 + half) / 2.0, -0.2, 0.0], [half - door - 0.8, 0.85, 0.1]);
        let pane = if random.bool() { Stuff::Room } else { Stuff::DarkPane };
        shapes.at(vec3(door - DOOR[0] / 2.0, 0.15, -REVEAL), 0.0, |shapes| {
            joinery::door(shapes, Paint(Stuff::Joinery, self.colour), pane);
        });
        if self.lean_to && !front {
            joinery::awning(shapes, self.colour, self.width - 0.1, 3.1, 1.7);
        } else if random.f32() < 0.55 {
            joinery::wall_lantern(shapes, vec3(door + 1.0, 3.05, 0.0));
        }
    }

    fn shopfront(&self, shapes: &mut Shapes, random: &mut Rng, name: &str, front: bool) {
        let (half, door, paint) =
            (self.width / 2.0, Self::door_x(self.width), Paint(Stuff::Enamel, self.colour * 0.45));
        let display = [[door + 1.0, 0.7], [half - 0.55, 2.75]];
        let openings = [[[door - DOOR[0] / 2.0, 0.0], [door + DOOR[0] / 2.0, DOOR[1]]], display];
        shapes.wall(paint, [[-half, -0.3], [half, GROUND_STOREY]], &openings, REVEAL);
        joinery::glazing(shapes, paint, display, [(self.width / 1.5) as u8, 3], Some(Stuff::Glass));
        let (middle, breadth) = ((display[0][0] + display[1][0]) / 2.0, display[1][0] - display[0][0]);
        shapes.block(paint, [middle, 0.62, -0.2], [breadth + 0.1, 0.085, 0.6]);
        for x in [0.25 - half, door + 0.8, half - 0.3] {
            for (y, size) in [(0.0, [0.3, 0.4, 0.18]), (0.4, [0.22, 2.4, 0.12]), (2.8, [0.3, 0.14, 0.2])] {
                shapes.block(paint, [x, y, 0.0], size);
            }
        }
        shapes.block(paint.shaded(0.5), [0.0, 3.15, 0.0], [self.width - 0.3, 0.6, 0.14]);
        lettering::write(shapes, Stuff::Shade, name, vec3(0.0, 3.46, 0.08), 0.3);

        let hinge = vec3(door - DOOR[0] / 2.0, 0.0, -REVEAL / 2.0);
        if matches!(self.street, Street::Hall(_)) {
            shapes.hinge(hinge);
            if front {
                joinery::shop_interior(shapes, random, self.width, DEPTH, GROUND_STOREY);
                shapes.block(Stuff::Planks, [half - 1.9, 0.0, -3.6], [0.6, 1.0, 3.0]);
            }
        } else {
            shapes.at(hinge, 0.0, |shapes| joinery::door(shapes, paint, Stuff::Glass));
            joinery::shop_interior(shapes, random, self.width, 4.2, GROUND_STOREY);
            shapes.at(Vec3::NEG_Z * 4.15, 0.0, |shapes| {
                shapes.wall(Stuff::Planks.into(), [[-half, 0.0], [half, GROUND_STOREY]], &[], 0.0);
                joinery::shelves(shapes, random, self.width - 1.2);
            });
        }
    }

    /// Two round arches on piers, with a beamed ceiling and a lantern behind them.
    fn arches(&self, shapes: &mut Shapes) {
        let (bay, spring, stone) = (self.width / 2.0, 2.05, Stuff::Ashlar.tinted(1.0, 0.95, 0.85));
        let radius = bay / 2.0 - 0.28;
        for centre in [-bay / 2.0, bay / 2.0] {
            let on_arch = |step: u8, radius: f32| {
                let (sin, cos) = (PI * f32::from(step) / 13.0).sin_cos();
                vec3(centre + radius * cos, spring + radius * sin, 0.0)
            };
            for step in 0..13 {
                let (from, to) = (on_arch(step, radius + 0.02), on_arch(step + 1, radius + 0.02));
                let outline = [from, from.with_y(GROUND_STOREY), to.with_y(GROUND_STOREY), to];
                shapes.prism(self.walls, &outline, Vec3::NEG_Z * 0.5);
                let ring = [(step, radius), (step, radius + 0.27), (step + 1, radius + 0.27), (step + 1, radius)];
                let ring = ring.map(|(step, radius)| on_arch(step, radius) + Vec3::Z * (0.03 + 0.0005 * centre));
                shapes.prism(stone.shaded(0.75 + 0.25 * f32::from(step % 2)), &ring, Vec3::NEG_Z * 0.56);
            }
            for side in [-1.0, 1.0] {
                let x = centre + side * (bay / 2.0 - 0.14);
                shapes.block(stone, [x, -0.2, -0.25], [0.28, spring + 0.2, 0.52]);
                shapes.block(self.walls, [x, spring, -0.25], [0.28, GROUND_STOREY - spring, 0.495]);
                for (y, height) in [(-0.2, 0.55), (spring - 0.16, 0.16)] {
                    shapes.block(stone, [x - side * 0.035, y, -0.25], [0.35, height, 0.66]);
                }
            }
        }
        let ceiling = [0.0, GROUND_STOREY - 0.05, -ARCADE / 2.0 - 0.1];
        shapes.block(Stuff::Plaster.tinted(0.9, 0.82, 0.7), ceiling, [self.width, 0.1, ARCADE]);
        for x in (0..6u8).map(|joist| self.width * (f32::from(joist) - 2.5) / 6.0) {
            shapes.beam(TIMBER, vec3(x, GROUND_STOREY - 0.1, -0.4), vec3(x, GROUND_STOREY - 0.1, -ARCADE), 0.16);
        }
        shapes.rod(IRON, vec3(0.0, 3.2, -1.8), vec3(0.0, GROUND_STOREY, -1.8), 0.012);
        lantern(shapes, vec3(0.0, 2.6, -1.8), 5.0);
    }

    fn top(&self, shapes: &mut Shapes, random: &mut Rng, eaves: f32) {
        let (half, tiles) = (self.width / 2.0, [Stuff::Slates, Stuff::Pantiles][random.usize(..2)]);
        let rise = if self.roof == Roof::Eaves { 4.0 } else { half * (1.05 + 0.3 * random.f32()) };
        shapes.at(vec3(0.0, eaves, -DEPTH / 2.0), if self.roof == Roof::Eaves { FRAC_PI_2 } else { 0.0 }, |shapes| {
            match self.roof {
                Roof::Eaves => pitched_roof(shapes, tiles, self.walls, [DEPTH, rise, self.width], [0.5, 0.06]),
                Roof::Gable => pitched_roof(shapes, tiles, self.walls, [self.width, rise, DEPTH], [0.12, 0.45]),
                Roof::Stepped => pitched_roof(shapes, tiles, self.walls, [self.width, rise, DEPTH - 0.4], [0.0, 0.0]),
            }
        });
        for (z, turn) in [(0.0, 0.0), (-DEPTH, PI)] {
            shapes.at(vec3(0.0, eaves, z), turn, |shapes| match self.roof {
                Roof::Eaves => {
                    shapes.rod(IRON, vec3(-half, -0.36, 0.54), vec3(half, -0.36, 0.54), 0.07);
                    for x in [-0.45 * half, 0.45 * half] {
                        shapes.at(vec3(x, 0.5, -1.5), 0.0, |shapes| {
                            shapes.block(self.walls, [0.0, 0.0, 0.0], [1.3, 1.35, 2.0]);
                            attic_window(shapes, random, vec3(0.0, 0.3, 1.0));
                            shapes.at(Vec3::Y * 1.35, 0.0, |shapes| {
                                pitched_roof(shapes, tiles, self.walls, [1.3, 0.55, 2.0], [0.15, 0.2]);
                            });
                        });
                    }
                }
                Roof::Gable => {
                    attic_window(shapes, random, Vec3::Y * 0.6);
                    shapes.beam(TIMBER, vec3(0.0, rise - 0.8, 0.0), vec3(0.0, rise - 0.8, 1.0), 0.14);
                }
                Roof::Stepped => {
                    for step in 0..6u8 {
                        let (y, width) =
                            ((rise + 0.8) * f32::from(step) / 6.0, self.width * (1.0 - 0.172 * f32::from(step)));
                        shapes.block(self.walls, [0.0, y, -0.18], [width, (rise + 0.8) / 6.0, 0.36]);
                        shapes.block(Stuff::Ashlar, [0.0, y + (rise + 0.8) / 6.0, -0.18], [width + 0.1, 0.07, 0.44]);
                    }
                    attic_window(shapes, random, Vec3::Y * 0.9 + Vec3::Z * 0.04);
                }
            });
        }
        let stack = vec3(half * (0.9 * random.f32() - 0.45), eaves + rise + 0.9, -3.4 - random.f32());
        shapes.block(Stuff::Brick, [stack.x, eaves, stack.z], [0.65, rise + 0.8, 1.0]);
        shapes.block(Stuff::Ashlar, (stack - Vec3::Y * 0.1).into(), [0.8, 0.12, 1.15]);
        shapes.hearth(Hearth::Chimney, stack + vec3(0.0, 0.4, 0.25));
        for z in [-0.25, 0.25] {
            let pot = [[0.14, 0.0], [0.1, 0.45], [0.13, 0.5], [0.0, 0.5]];
            shapes.lathe(Stuff::Plaster.tinted(0.45, 0.2, 0.1), stack + Vec3::Z * z, 8, &pot);
        }
    }
}

fn casement(x: f32, storey: u8) -> Opening {
    let sill = GROUND_STOREY + STOREY * f32::from(storey) + 0.7;
    [[x - 0.5, sill], [x + 0.5, sill + 1.6 - 0.08 * f32::from(storey)]]
}

/// A small window that stands on the face of a wall.
fn attic_window(shapes: &mut Shapes, random: &mut Rng, sill: Vec3) {
    shapes.at(sill + Vec3::Z * (REVEAL + 0.01), 0.0, |shapes| {
        joinery::glazing(shapes, WHITE, [[-0.38, 0.0], [0.38, 0.9]], [2, 2], None);
        let pane = if random.f32() < 0.35 { Stuff::Room } else { Stuff::DarkPane };
        shapes.card(pane, vec3(0.0, 0.45, -REVEAL), [Vec3::X * 0.38, Vec3::Y * 0.45], 12 + random.u32(..4), 4);
    });
}

/// Two slopes and two gables over a rectangle about the origin, with the ridge along Z. The slopes overhang the eaves
/// and the gables by as much as is given.
pub fn pitched_roof(
    shapes: &mut Shapes,
    tiles: Stuff,
    walls: Paint,
    [span, rise, length]: [f32; 3],
    overhang: [f32; 2],
) {
    let (ridge, sweep) = (vec3(0.0, rise, -length / 2.0 - overhang[1]), Vec3::Z * (length + 2.0 * overhang[1]));
    for side in [-1.0, 1.0] {
        let edge = ridge + vec3(side * span / 2.0, -rise, 0.0) * (1.0 + 2.0 * overhang[0] / span);
        let thickness = Vec3::Y * 0.14;
        shapes.prism(tiles, &[ridge, edge, edge + thickness, ridge + thickness], sweep);
        let gable = [(-span / 2.0, 0.0), (span / 2.0, 0.0), (0.0, rise)];
        shapes.polygon(walls, &gable.map(|(x, y)| vec3(side * x, y, side * length / 2.0)));
        for end in [Vec3::ZERO, sweep].into_iter().filter(|_| overhang[1] > 0.1) {
            shapes.beam(WHITE, ridge + end, edge + end, 0.05 + 0.02 * span.min(6.0) + 0.002 * side);
        }
    }
    shapes.rod(tiles, ridge + Vec3::Y * 0.1, ridge + Vec3::Y * 0.1 + sweep, 0.09);
}
