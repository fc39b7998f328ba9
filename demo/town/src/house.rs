//! Houses. Each has its front in the plane z = 0, facing +Z, and its back `DEPTH` behind.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use glam::{Vec3, vec3};

use crate::drainage;
use crate::emitters::Emitter;
use crate::furniture::lantern;
use crate::joinery::{self, DOOR, REVEAL};
use crate::lettering;
use crate::materials::{IRON, Material, Paint, TIMBER, WHITE};
use crate::mesh_builder::{MeshBuilder, Opening};

pub const DEPTH: f32 = 10.0;
/// Metres from an arcade's piers to the shops behind them.
pub const ARCADE: f32 = 3.4;
const GROUND_STOREY: f32 = 3.9;
const STOREY: f32 = 2.8;
/// The floor of a gutter at its head, from the top of the wall.
const GUTTER: Vec3 = vec3(0.0, -0.48, 0.62);

#[derive(Clone, Copy)]
pub struct House {
    pub width: f32,
    /// The number of storeys above the ground floor.
    pub storeys: u8,
    pub walls: Paint,
    /// The colour of the doors, shutters, shopfront and awning.
    pub colour: Vec3,
    pub roof: Roof,
    pub ground_floor: GroundFloor,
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

/// The kind of ground floor, with the text of its sign.
#[derive(Clone, Copy, PartialEq)]
pub enum GroundFloor {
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

    /// Builds the downpipe of the front gutter, as a model of its own that can be marked as a spout.
    pub fn downpipe(&self, mesh: &mut MeshBuilder) {
        let eaves = GROUND_STOREY + STOREY * f32::from(self.storeys);
        drainage::downpipe(mesh, GUTTER + vec3(self.width / 2.0 - 0.14, eaves - 0.012 * self.width, 0.0));
    }

    pub fn build(&self, mesh: &mut MeshBuilder, seed: u64) {
        let random = &mut Rng::with_seed(seed);
        let (half, eaves) = (self.width / 2.0, GROUND_STOREY + STOREY * f32::from(self.storeys));
        let shutters =
            (self.walls.0 == Material::Plaster && random.bool()).then_some(Paint(Material::Joinery, self.colour));
        for (z, turn) in [(0.0, 0.0), (-DEPTH, PI)] {
            mesh.at(Vec3::Z * z, turn, |mesh| {
                self.upper_floors(mesh, random, self.width, eaves, shutters);
                self.ground_floor(mesh, random, z == 0.0);
                if self.roof != Roof::Eaves {
                    mesh.rod(IRON, vec3(half - 0.14, 0.1, 0.09), vec3(half - 0.14, eaves, 0.09), 0.045);
                }
            });
        }
        let open = if matches!(self.ground_floor, GroundFloor::Arcade(_)) { ARCADE } else { 0.0 };
        for side in [-1.0, 1.0] {
            mesh.at(vec3(side * (half - 0.002), 0.0, -DEPTH / 2.0), side * FRAC_PI_2, |mesh| {
                let ends = [-DEPTH / 2.0 + open * f32::from(side > 0.0), DEPTH / 2.0 - open * f32::from(side < 0.0)];
                mesh.wall(self.walls, [[ends[0], -0.3], [ends[1], GROUND_STOREY]], &[], 0.0);
                // One column of windows, in the middle, where it is clear of the rooms at the front and back.
                let openings: Vec<_> = (0..self.storeys).map(|storey| casement(0.0, storey)).collect();
                mesh.wall(self.walls, [[-DEPTH / 2.0, GROUND_STOREY], [DEPTH / 2.0, eaves]], &openings, REVEAL);
                openings.iter().for_each(|&opening| joinery::window(mesh, random, opening, shutters));
            });
        }
        self.top(mesh, random, eaves);
    }

    fn upper_floors(&self, mesh: &mut MeshBuilder, random: &mut Rng, width: f32, eaves: f32, shutters: Option<Paint>) {
        let bays = (width / 1.95) as u8;
        let x = |bay: u8| width * ((f32::from(bay) + 0.5) / f32::from(bays) - 0.5);
        let openings: Vec<_> =
            (0..self.storeys).flat_map(|storey| (0..bays).map(move |bay| casement(x(bay), storey))).collect();
        mesh.wall(self.walls, [[-width / 2.0, GROUND_STOREY], [width / 2.0, eaves]], &openings, REVEAL);
        openings.iter().for_each(|&opening| joinery::window(mesh, random, opening, shutters));
        mesh.block(Material::Ashlar, [0.0, GROUND_STOREY - 0.1, 0.0], [width - 0.01, 0.2, 0.2]);
        if self.walls.0 == Material::Boards {
            for x in [0.1 - width / 2.0, width / 2.0 - 0.1] {
                mesh.block(WHITE, [x, GROUND_STOREY, 0.0], [0.21, eaves - GROUND_STOREY, 0.08]);
            }
        } else if shutters.is_none() {
            for storey in 1..=self.storeys {
                let y = GROUND_STOREY + STOREY * f32::from(storey) - 0.1;
                mesh.block(Material::Ashlar, [0.0, y, 0.0], [width - 0.01, 0.12, 0.12]);
            }
        }
    }

    fn ground_floor(&self, mesh: &mut MeshBuilder, random: &mut Rng, front: bool) {
        match (self.ground_floor, front) {
            (GroundFloor::Shop(name), true) | (GroundFloor::Hall(name), _) => {
                self.shopfront(mesh, random, name, front);
                joinery::awning(mesh, self.colour, self.width - 0.1, 3.1, 2.3);
            }
            (GroundFloor::Arcade(name), true) => {
                self.arches(mesh);
                mesh.at(Vec3::NEG_Z * ARCADE, 0.0, |mesh| self.shopfront(mesh, random, name, true));
            }
            _ => self.doorstep(mesh, random, front),
        }
    }

    fn doorstep(&self, mesh: &mut MeshBuilder, random: &mut Rng, front: bool) {
        let (half, door) = (self.width / 2.0, Self::door_x(self.width));
        let mut openings = vec![[[door - DOOR[0] / 2.0, 0.15], [door + DOOR[0] / 2.0, 0.15 + DOOR[1]]]];
        for x in [door + 1.9, door + 3.7].into_iter().filter(|x| *x < half - 0.9) {
            let opening = openings.push_mut([[x - 0.5, 1.0], [x + 0.5, 2.5]]);
            joinery::window(mesh, random, *opening, Some(Paint(Material::Joinery, self.colour)));
        }
        let walls = if self.walls.0 == Material::Boards { Material::Ashlar.into() } else { self.walls };
        mesh.wall(walls, [[-half, -0.3], [half, GROUND_STOREY]], &openings, REVEAL + 0.04);
        mesh.block(Material::Ashlar, [door, -0.2, 0.1], [1.6, 0.36, 0.55]);
        mesh.block(Material::Ashlar, [(door + 0.8 + half) / 2.0, -0.2, 0.0], [half - door - 0.8, 0.85, 0.1]);
        let pane = if random.bool() { Material::Room } else { Material::DarkPane };
        mesh.at(vec3(door - DOOR[0] / 2.0, 0.15, -REVEAL), 0.0, |mesh| {
            joinery::door(mesh, Paint(Material::Joinery, self.colour), pane);
        });
        if self.lean_to && !front {
            joinery::awning(mesh, self.colour, self.width - 0.1, 3.1, 1.7);
        } else if random.f32() < 0.55 {
            joinery::wall_lantern(mesh, vec3(door + 1.0, 3.05, 0.0));
        }
    }

    fn shopfront(&self, mesh: &mut MeshBuilder, random: &mut Rng, name: &str, front: bool) {
        let (half, door, paint) =
            (self.width / 2.0, Self::door_x(self.width), Paint(Material::Enamel, self.colour * 0.45));
        let display = [[door + 1.0, 0.7], [half - 0.55, 2.75]];
        let openings = [[[door - DOOR[0] / 2.0, 0.0], [door + DOOR[0] / 2.0, DOOR[1]]], display];
        mesh.wall(paint, [[-half, -0.3], [half, GROUND_STOREY]], &openings, REVEAL);
        joinery::glazing(mesh, paint, display, [(self.width / 1.5) as u8, 3], Some(Material::Glass));
        let (middle, breadth) = ((display[0][0] + display[1][0]) / 2.0, display[1][0] - display[0][0]);
        mesh.block(paint, [middle, 0.62, -0.2], [breadth + 0.1, 0.085, 0.6]);
        for x in [0.25 - half, door + 0.8, half - 0.3] {
            for (y, size) in [(0.0, [0.3, 0.4, 0.18]), (0.4, [0.22, 2.4, 0.12]), (2.8, [0.3, 0.14, 0.2])] {
                mesh.block(paint, [x, y, 0.0], size);
            }
        }
        mesh.block(paint.shaded(0.5), [0.0, 3.15, 0.0], [self.width - 0.3, 0.6, 0.14]);
        lettering::write(mesh, Material::Shade, name, vec3(0.0, 3.46, 0.08), 0.3);

        let hinge = vec3(door - DOOR[0] / 2.0, 0.0, -REVEAL / 2.0);
        if matches!(self.ground_floor, GroundFloor::Hall(_)) {
            mesh.hinge(hinge);
            if front {
                joinery::shop_interior(mesh, random, self.width, DEPTH, GROUND_STOREY);
                mesh.block(Material::Planks, [half - 1.9, 0.0, -3.6], [0.6, 1.0, 3.0]);
            }
        } else {
            mesh.at(hinge, 0.0, |mesh| joinery::door(mesh, paint, Material::Glass));
            joinery::shop_interior(mesh, random, self.width, 4.2, GROUND_STOREY);
            mesh.at(Vec3::NEG_Z * 4.15, 0.0, |mesh| {
                mesh.wall(Material::Planks.into(), [[-half, 0.0], [half, GROUND_STOREY]], &[], 0.0);
                joinery::shelves(mesh, random, self.width - 1.2);
            });
        }
    }

    /// Two round arches on piers, with a beamed ceiling and a lantern behind them.
    fn arches(&self, mesh: &mut MeshBuilder) {
        let (bay, spring, stone) = (self.width / 2.0, 2.05, Material::Ashlar.tinted(1.0, 0.95, 0.85));
        let radius = bay / 2.0 - 0.28;
        for centre in [-bay / 2.0, bay / 2.0] {
            let on_arch = |step: u8, radius: f32| {
                let (sin, cos) = (PI * f32::from(step) / 13.0).sin_cos();
                vec3(centre + radius * cos, spring + radius * sin, 0.0)
            };
            for step in 0..13 {
                let (from, to) = (on_arch(step, radius + 0.02), on_arch(step + 1, radius + 0.02));
                let outline = [from, from.with_y(GROUND_STOREY), to.with_y(GROUND_STOREY), to];
                mesh.prism(self.walls, &outline, Vec3::NEG_Z * 0.5);
                let ring = [(step, radius), (step, radius + 0.27), (step + 1, radius + 0.27), (step + 1, radius)];
                let ring = ring.map(|(step, radius)| on_arch(step, radius) + Vec3::Z * (0.03 + 0.0005 * centre));
                mesh.prism(stone.shaded(0.75 + 0.25 * f32::from(step % 2)), &ring, Vec3::NEG_Z * 0.56);
            }
            for side in [-1.0, 1.0] {
                let x = centre + side * (bay / 2.0 - 0.14);
                mesh.block(stone, [x, -0.2, -0.25], [0.28, spring + 0.2, 0.52]);
                mesh.block(self.walls, [x, spring, -0.25], [0.28, GROUND_STOREY - spring, 0.495]);
                for (y, height) in [(-0.2, 0.55), (spring - 0.16, 0.16)] {
                    mesh.block(stone, [x - side * 0.035, y, -0.25], [0.35, height, 0.66]);
                }
            }
        }
        let ceiling = [0.0, GROUND_STOREY - 0.05, -ARCADE / 2.0 - 0.1];
        mesh.block(Material::Plaster.tinted(0.9, 0.82, 0.7), ceiling, [self.width, 0.1, ARCADE]);
        for x in (0..6u8).map(|joist| self.width * (f32::from(joist) - 2.5) / 6.0) {
            mesh.beam(TIMBER, vec3(x, GROUND_STOREY - 0.1, -0.4), vec3(x, GROUND_STOREY - 0.1, -ARCADE), 0.16);
        }
        mesh.rod(IRON, vec3(0.0, 3.2, -1.8), vec3(0.0, GROUND_STOREY, -1.8), 0.012);
        lantern(mesh, vec3(0.0, 2.6, -1.8), 5.0);
    }

    fn top(&self, mesh: &mut MeshBuilder, random: &mut Rng, eaves: f32) {
        let (half, tiles) = (self.width / 2.0, [Material::Slates, Material::Pantiles][random.usize(..2)]);
        let rise = if self.roof == Roof::Eaves { 4.0 } else { half * (1.05 + 0.3 * random.f32()) };
        mesh.at(vec3(0.0, eaves, -DEPTH / 2.0), if self.roof == Roof::Eaves { FRAC_PI_2 } else { 0.0 }, |mesh| {
            match self.roof {
                Roof::Eaves => pitched_roof(mesh, tiles, self.walls, [DEPTH, rise, self.width], [0.5, 0.06]),
                Roof::Gable => pitched_roof(mesh, tiles, self.walls, [self.width, rise, DEPTH], [0.12, 0.45]),
                Roof::Stepped => pitched_roof(mesh, tiles, self.walls, [self.width, rise, DEPTH - 0.4], [0.0, 0.0]),
            }
        });
        for (z, turn) in [(0.0, 0.0), (-DEPTH, PI)] {
            mesh.at(vec3(0.0, eaves, z), turn, |mesh| match self.roof {
                Roof::Eaves => {
                    drainage::gutter(mesh, IRON, GUTTER.with_x(-half), self.width, true);
                    for x in [-0.45 * half, 0.45 * half] {
                        mesh.at(vec3(x, 0.5, -1.5), 0.0, |mesh| {
                            mesh.block(self.walls, [0.0, 0.0, 0.0], [1.3, 1.35, 2.0]);
                            attic_window(mesh, random, vec3(0.0, 0.3, 1.0));
                            mesh.at(Vec3::Y * 1.35, 0.0, |mesh| {
                                pitched_roof(mesh, tiles, self.walls, [1.3, 0.55, 2.0], [0.15, 0.2]);
                            });
                        });
                    }
                }
                Roof::Gable => {
                    attic_window(mesh, random, Vec3::Y * 0.6);
                    mesh.beam(TIMBER, vec3(0.0, rise - 0.8, 0.0), vec3(0.0, rise - 0.8, 1.0), 0.14);
                }
                Roof::Stepped => {
                    for step in 0..6u8 {
                        let (y, width) =
                            ((rise + 0.8) * f32::from(step) / 6.0, self.width * (1.0 - 0.172 * f32::from(step)));
                        mesh.block(self.walls, [0.0, y, -0.18], [width, (rise + 0.8) / 6.0, 0.36]);
                        mesh.block(Material::Ashlar, [0.0, y + (rise + 0.8) / 6.0, -0.18], [width + 0.1, 0.07, 0.44]);
                    }
                    attic_window(mesh, random, Vec3::Y * 0.9 + Vec3::Z * 0.04);
                }
            });
        }
        let stack = vec3(half * (0.9 * random.f32() - 0.45), eaves + rise + 0.9, -3.4 - random.f32());
        mesh.block(Material::Brick, [stack.x, eaves, stack.z], [0.65, rise + 0.8, 1.0]);
        mesh.block(Material::Ashlar, (stack - Vec3::Y * 0.1).into(), [0.8, 0.12, 1.15]);
        mesh.emitter(Emitter::Chimney, stack + vec3(0.0, 0.4, 0.25));
        for z in [-0.25, 0.25] {
            let pot = [[0.14, 0.0], [0.1, 0.45], [0.13, 0.5], [0.0, 0.5]];
            mesh.lathe(Material::Plaster.tinted(0.45, 0.2, 0.1), stack + Vec3::Z * z, 8, &pot);
        }
    }
}

fn casement(x: f32, storey: u8) -> Opening {
    let sill = GROUND_STOREY + STOREY * f32::from(storey) + 0.7;
    [[x - 0.5, sill], [x + 0.5, sill + 1.6 - 0.08 * f32::from(storey)]]
}

/// A small window that stands on the face of a wall.
fn attic_window(mesh: &mut MeshBuilder, random: &mut Rng, sill: Vec3) {
    mesh.at(sill + Vec3::Z * (REVEAL + 0.01), 0.0, |mesh| {
        joinery::glazing(mesh, WHITE, [[-0.38, 0.0], [0.38, 0.9]], [2, 2], None);
        let pane = if random.f32() < 0.35 { Material::Room } else { Material::DarkPane };
        mesh.card(pane, vec3(0.0, 0.45, -REVEAL), [Vec3::X * 0.38, Vec3::Y * 0.45], 12 + random.u32(..4), 4);
    });
}

/// Two slopes and two gables over a rectangle about the origin, with the ridge along Z. The slopes overhang the eaves
/// and the gables by as much as is given.
pub fn pitched_roof(
    mesh: &mut MeshBuilder,
    tiles: Material,
    walls: Paint,
    [span, rise, length]: [f32; 3],
    overhang: [f32; 2],
) {
    let (ridge, sweep) = (vec3(0.0, rise, -length / 2.0 - overhang[1]), Vec3::Z * (length + 2.0 * overhang[1]));
    for side in [-1.0, 1.0] {
        let edge = ridge + vec3(side * span / 2.0, -rise, 0.0) * (1.0 + 2.0 * overhang[0] / span);
        let thickness = Vec3::Y * 0.14;
        mesh.prism(tiles, &[ridge, edge, edge + thickness, ridge + thickness], sweep);
        let gable = [(-span / 2.0, 0.0), (span / 2.0, 0.0), (0.0, rise)];
        mesh.polygon(walls, &gable.map(|(x, y)| vec3(side * x, y, side * length / 2.0)));
        for end in [Vec3::ZERO, sweep].into_iter().filter(|_| overhang[1] > 0.1) {
            mesh.beam(WHITE, ridge + end, edge + end, 0.05 + 0.02 * span.min(6.0) + 0.002 * side);
        }
    }
    mesh.rod(tiles, ridge + Vec3::Y * 0.1, ridge + Vec3::Y * 0.1 + sweep, 0.09);
}
