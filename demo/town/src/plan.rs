//! The town's layout.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{DVec3, Vec3, vec2, vec3};
use pluvia_assets::Drainage;

use crate::house::{GroundFloor, House, Roof};
use crate::materials::{GREEN_LIGHT, Material, Paint, RED_LIGHT};
use crate::{CANAL, FAR_QUAY, FRONTS, KERB, LANE, PAVEMENT, QUAY, QUAY_ENDS, SEA_LEVEL, Town};
use crate::{boats, drainage, furniture, ground, joinery, landmarks, tram};

/// On the floor of the post office, just inside its door.
pub const START: DVec3 = DVec3::new(8.2, 0.15, 13.4);
/// On the floor of the inn.
pub const GOAL: DVec3 = DVec3::new(9.0, 0.15, -61.5);

const OCHRE: Paint = Material::Plaster.tinted(0.9, 0.56, 0.2);
const CREAM: Paint = Material::Plaster.tinted(0.9, 0.82, 0.66);
const ROSE: Paint = Material::Plaster.tinted(0.75, 0.33, 0.24);
const SLATE_BLUE: Paint = Material::Plaster.tinted(0.27, 0.42, 0.55);
const BRICK: Paint = Material::Brick.tinted(1.0, 1.0, 1.0);
const RED_BOARDS: Paint = Material::Boards.tinted(0.45, 0.07, 0.045);
const PALE_BOARDS: Paint = Material::Boards.tinted(0.8, 0.8, 0.72);
const RED: Vec3 = vec3(0.5, 0.04, 0.03);
const GREEN: Vec3 = vec3(0.03, 0.2, 0.12);
const BLUE: Vec3 = vec3(0.04, 0.12, 0.3);
const AMBER: Vec3 = vec3(0.6, 0.27, 0.03);

const fn house(width: f32, storeys: u8, walls: Paint, colour: Vec3, roof: Roof, ground_floor: GroundFloor) -> House {
    House { width, storeys, walls, colour, roof, ground_floor, lean_to: false }
}

/// From the post office, at z = 19, to the canal.
const WATERFRONT: [House; 6] = [
    house(7.0, 2, BRICK, RED, Roof::Stepped, GroundFloor::Hall("POST OFFICE")),
    house(6.0, 2, OCHRE, GREEN, Roof::Gable, GroundFloor::Shop("BAKERY")),
    house(6.5, 3, SLATE_BLUE, RED, Roof::Eaves, GroundFloor::Shop("CAFE")),
    house(7.2, 2, CREAM, BLUE, Roof::Gable, GroundFloor::Arcade("BOOKS")),
    house(7.2, 3, ROSE, GREEN, Roof::Stepped, GroundFloor::Arcade("CHANDLER")),
    house(7.2, 2, OCHRE, BLUE, Roof::Gable, GroundFloor::Arcade("CLOCKS")),
];
const INN: House = house(8.0, 3, CREAM, GREEN, Roof::Gable, GroundFloor::Hall("THE ANCHOR"));
/// The houses that all the other rows repeat.
const COMMON: [House; 9] = [
    house(6.0, 2, RED_BOARDS, GREEN, Roof::Gable, GroundFloor::Home),
    house(6.4, 3, CREAM, BLUE, Roof::Eaves, GroundFloor::Home),
    house(6.0, 2, SLATE_BLUE, AMBER, Roof::Gable, GroundFloor::Shop("FISH")),
    house(6.2, 3, BRICK, GREEN, Roof::Stepped, GroundFloor::Home),
    house(5.2, 2, OCHRE, RED, Roof::Gable, GroundFloor::Home),
    house(7.0, 1, PALE_BOARDS, BLUE, Roof::Eaves, GroundFloor::Home),
    house(6.0, 3, ROSE, BLUE, Roof::Gable, GroundFloor::Shop("WINES")),
    house(5.0, 3, PALE_BOARDS, RED, Roof::Gable, GroundFloor::Home),
    house(6.6, 2, BRICK, BLUE, Roof::Eaves, GroundFloor::Home),
];

pub fn lay_out(town: &mut Town) {
    town.place_one("streets", Vec3::ZERO, ground::streets);
    town.place_one("shores", Vec3::ZERO, ground::shores);
    town.place_one("hills", Vec3::ZERO, ground::hills);
    houses(town);
    monuments(town);
    street_furniture(town);
    traffic(town);
}

fn houses(town: &mut Town) {
    let mut z = 19.0;
    for (seed, house) in (20..).zip(WATERFRONT) {
        let model = town.add("waterfront house", |mesh| {
            House { lean_to: true, ..house }.build(mesh, seed);
            if house.ground_floor == GroundFloor::Shop("CAFE") {
                joinery::neon(mesh, "HOTEL", vec3(-3.05, 4.6, 0.0), Material::RedNeon, RED_LIGHT);
                mesh.at(Vec3::NEG_Z * crate::house::DEPTH, PI, |mesh| {
                    joinery::neon(mesh, "BAR", vec3(3.05, 3.9, 0.0), Material::GreenNeon, GREEN_LIGHT * 0.6);
                });
            }
        });
        let place = vec3(FRONTS, PAVEMENT, z - house.width / 2.0);
        town.place(model, place, -FRAC_PI_2);
        let pipe = add_downpipe(town, house);
        place_downpipes(town, pipe, place, -FRAC_PI_2);
        z -= house.width;
    }
    let inn = town.add("inn", |mesh| INN.build(mesh, 7));
    town.place(inn, vec3(FRONTS, PAVEMENT, -61.0), -FRAC_PI_2);

    let models: Vec<_> =
        (0..).zip(COMMON).map(|(seed, house)| town.add("house", |mesh| house.build(mesh, seed))).collect();
    let pipes = COMMON.map(|house| add_downpipe(town, house));
    // The left end of each row as seen from its street, the way that it faces, its length and its first house.
    for (x, z, turn, length, first) in [
        (FRONTS, 22.0, -FRAC_PI_2, 30.0, 0),
        (FRONTS, -108.6, -FRAC_PI_2, 44.0, 2),
        (LANE[1], -24.0, -FRAC_PI_2, 76.0, 3),
        (LANE[1], -105.0, -FRAC_PI_2, 69.0, 5),
        (-4.0, -110.0, 0.0, 34.0, 6),
        (FAR_QUAY - 6.0, 50.0, FRAC_PI_2, 126.0, 1),
        (26.0, QUAY_ENDS[1] + 5.0, PI, 72.0, 4),
    ] {
        let mut along = 0.0;
        for kind in (0..).map(|index| (first + index + index / COMMON.len() * 3) % COMMON.len()) {
            let width = COMMON[kind].width;
            if along + width > length {
                break;
            }
            let place = vec3(x, PAVEMENT, z) + Vec3::X.rotate_y(turn) * (along + width / 2.0);
            town.place(models[kind], place, turn);
            place_downpipes(town, pipes[kind], place, turn);
            along += width;
        }
    }
}

/// The model of a house's downpipes, if it has gutters.
fn add_downpipe(town: &mut Town, house: House) -> Option<usize> {
    (house.roof == Roof::Eaves).then(|| town.add("downpipe", |mesh| house.downpipe(mesh)))
}

/// Places that model at the front of a house and at its back.
fn place_downpipes(town: &mut Town, model: Option<usize>, front: Vec3, turn: f32) {
    let back = front + Vec3::NEG_Z.rotate_y(turn) * crate::house::DEPTH;
    for (model, (place, turn)) in model.into_iter().flat_map(|model| [model; 2]).zip([(front, turn), (back, turn + PI)])
    {
        let node = town.place(model, place, turn);
        town.scene.nodes[node].marks.drainage = Some(Drainage::Spout);
    }
}

fn monuments(town: &mut Town) {
    let (canal, span) = ((CANAL[0] + CANAL[1]) / 2.0, CANAL[1] - CANAL[0]);
    let width = FRONTS + 2.5 - QUAY;
    town.place_one("stone bridge", vec3(QUAY + width / 2.0, 0.0, canal), |mesh| {
        landmarks::stone_bridge(mesh, [width, span])
    });
    town.place_one("covered bridge", vec3(17.9, 0.05, canal), |mesh| landmarks::covered_bridge(mesh, 13.0));
    town.place_one("market", vec3(11.2, PAVEMENT, -47.0), |mesh| landmarks::market(mesh, [15.6, 19.6]));
    town.place_one("tower", vec3(1.0, 0.0, -117.0), landmarks::tower);
    town.place_one("lighthouse", vec3(FAR_QUAY - 2.5, 0.0, -130.0), landmarks::lighthouse);
}

fn street_furniture(town: &mut Town) {
    let lamps = [40.0, 23.0, 7.0, -9.0, -24.5, -35.5, -52.0, -68.0, -84.0, -100.0];
    let (lamp, bollard) = (town.add("street lamp", furniture::street_lamp), town.add("bollard", furniture::bollard));
    for z in lamps {
        town.place(lamp, vec3(QUAY + 1.3, 0.0, z), 0.0);
        town.place(lamp, vec3(FAR_QUAY - 1.0, 0.0, 0.8 * z + 6.0), 0.0);
    }
    for z in [27.0, -3.0, -24.0, -70.0, -92.0] {
        town.place(lamp, vec3(3.5, PAVEMENT, z), 0.0);
    }
    for z in [19.0, 12.2, 3.0, -4.0, -13.0, -20.0, -42.0, -48.0, -60.0, -74.0] {
        town.place(bollard, vec3(QUAY + 0.3, 0.07, z), 0.0);
    }
    let grate = town.add("grate", drainage::grate);
    for z in drainage::grates(QUAY_ENDS) {
        let node = town.place(grate, vec3(KERB - 0.5, 0.004 - ground::road_fall(vec2(KERB - 0.5, z)).0, z), 0.0);
        town.scene.nodes[node].marks.drainage = Some(Drainage::Drain);
    }
    let mut scatter = |name, build: fn(&mut crate::MeshBuilder), places: &[(f32, f32, f32, f32)]| {
        let model = town.add(name, build);
        for &(x, y, z, turn) in places {
            town.place(model, vec3(x, y, z), turn);
        }
    };
    let trees =
        [(-5.2, 0.0, -17.0, 0.0), (-5.2, 0.0, -44.0, 2.0), (-5.2, 0.0, 31.0, 4.0), (12.0, PAVEMENT, -24.4, 1.0)];
    scatter("tree", furniture::tree, &trees);
    let benches = [(-5.6, 0.0, -5.5, -FRAC_PI_2), (-5.6, 0.0, 27.0, -FRAC_PI_2), (8.9, PAVEMENT, -12.0, -FRAC_PI_2)];
    scatter("bench", furniture::bench, &benches);
    let cargo = [(-6.3, 0.0, 1.2, 0.1), (-6.2, 0.0, -57.0, 0.0), (20.9, PAVEMENT, 3.0, PI), (-40.0, 0.0, -30.0, 0.0)];
    scatter("cargo", furniture::cargo, &cargo);
    scatter("cafe table", furniture::cafe_table, &[(3.9, PAVEMENT, 4.2, 0.1), (3.9, PAVEMENT, 1.4, -0.2)]);
    scatter("shelter", drainage::shelter, &[(-4.4, 0.0, 23.0, FRAC_PI_2)]);
    scatter("brazier", furniture::brazier, &[(-4.7, 0.0, 4.2, 0.0), (-4.7, 0.0, -38.5, 1.0)]);
    town.place_one("festoons", Vec3::ZERO, |mesh| {
        for pair in lamps[1..5].windows(2) {
            furniture::festoon(mesh, vec3(QUAY + 1.3, 3.3, pair[0]), vec3(QUAY + 1.3, 3.3, pair[1]));
        }
        for (index, z) in (0u8..).zip([16.0, 10.0, 4.0, -2.0, -8.0, -14.0]) {
            let [from, to] = [index % 2, 1 - index % 2].map(|side| LANE[usize::from(side)]);
            furniture::festoon(mesh, vec3(from, 5.2, z), vec3(to, 5.2, z - 6.0));
        }
    });
}

fn traffic(town: &mut Town) {
    town.place_one("tram line", Vec3::ZERO, tram::line);
    let car = town.place_one("tram", Vec3::ZERO, tram::car);
    town.set_moving(car, tram::route, 0.0);
    town.props.wheels = Some(tram::wheels);

    let (ketch, dinghy) = (town.add("ketch", boats::ketch), town.add("dinghy", boats::dinghy));
    let [red, green] = [RED, GREEN].map(|colour| town.add("smack", |mesh| boats::smack(mesh, colour)));
    for (model, x, z, turn) in [
        (ketch, -10.8, -13.0, 0.0),
        (red, -14.5, 1.5, 0.25),
        (dinghy, -9.0, 5.0, 0.1),
        (green, -9.8, -46.0, PI),
        (red, -35.5, -22.0, PI),
        (green, -28.0, -8.0, 0.5),
        (ketch, -34.5, -52.0, PI),
        (dinghy, 13.0, -28.0, FRAC_PI_2),
        (green, -9.8, 40.0, 0.0),
    ] {
        let node = town.place(model, vec3(x, SEA_LEVEL, z), turn);
        town.set_moving(node, boats::swell, z.into());
    }
}
