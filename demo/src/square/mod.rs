//! The scene that shows when none is named: a cobbled square with a pond, a shelter and a tram.

mod furniture;
mod house;
mod palette;
mod patterns;
mod shapes;
mod tram;

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DAffine3, DQuat, DVec3, Vec3};
use pluvia::assets::{Model, Node, Scene, Surface};

use self::palette::Stuff;
use self::shapes::Shapes;
use crate::eye::Eye;
use crate::renderer::Lamp;
use crate::stage::{Fixture, Mover, Props};

/// Metres from the middle of the square to the edge of the world, where haze has long hidden it.
const HORIZON: f32 = 600.0;

/// The scene, what moves and shines in it, and where to stand.
pub fn build() -> (Scene, Props, Eye) {
    let mut square = Square { scene: palette::scene(), lamps_of_model: vec![], props: Props::default() };

    let mut ground = Shapes::default();
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    ground.polygon(Stuff::Cobbles, &corners.map(|(x, z)| Vec3::new(x, 0.0, z) * HORIZON));
    square.place_one("ground", ground, 0.0, 0.0);
    square.line_with_houses();
    square.place_one("tower", house::tower(), 1.2, -68.0);

    square.place_one("shelter", furniture::shelter(), -6.8, 1.5);
    square.place_one("basin", furniture::basin(), 4.4, 2.2);
    let pond = square.place_one("pond", furniture::pond(), 4.4, 2.2);
    square.scene.nodes[pond].surface = Surface::Water;
    square.place_one("festoons", furniture::festoons(), 0.0, 0.0);
    let lamp = square.add("street lamp", furniture::street_lamp());
    for (x, z) in [(-2.6, -3.0), (9.6, 1.0), (5.2, -10.5), (-9.5, -10.0), (-2.2, -27.0), (4.2, -40.0), (-4.0, 15.0)] {
        square.place(lamp, x, z, 0.0);
    }
    let tree = square.add("tree", furniture::tree());
    for (x, z, turn) in [(9.0, -6.5, 0.0), (-9.2, 12.0, 2.0), (8.5, 14.0, 4.0)] {
        square.place(tree, x, z, turn);
    }

    square.place_one("rails", tram::rails(), 0.0, tram::LINE);
    let node = square.place_one("tram", tram::car(), 0.0, tram::LINE);
    square.props.movers.push(Mover { node, route: tram::route });

    let eye = Eye::looking_at(DVec3::new(0.6, 1.65, 11.5), DVec3::new(0.0, 2.2, -10.0));
    (square.scene, square.props, eye)
}

struct Square {
    scene: Scene,
    lamps_of_model: Vec<Vec<Lamp>>,
    props: Props,
}

impl Square {
    /// Returns the model's index.
    fn add(&mut self, name: &str, shapes: Shapes) -> usize {
        let (primitives, lamps) = shapes.finish();
        self.scene.models.push(Model::new(name, primitives));
        self.lamps_of_model.push(lamps);
        self.scene.models.len() - 1
    }

    /// Returns the node's index.
    fn place(&mut self, model: usize, x: f64, z: f64, turn: f64) -> usize {
        let node = self.scene.nodes.len();
        let transform = DAffine3::from_rotation_translation(DQuat::from_rotation_y(turn), DVec3::new(x, 0.0, z));
        self.scene.nodes.push(Node::new(&self.scene.models[model].name, model, transform));
        self.props.fixtures.extend(self.lamps_of_model[model].iter().map(|&lamp| Fixture { node, lamp }));
        node
    }

    fn place_one(&mut self, name: &str, shapes: Shapes, x: f64, z: f64) -> usize {
        let model = self.add(name, shapes);
        self.place(model, x, z, 0.0)
    }

    fn line_with_houses(&mut self) {
        let kinds = house::STYLES.each_ref().map(|style| self.add("house", house::house(style)));
        // The middle of each row's first front, the way that it faces, and its houses from left to right.
        let rows: [(f64, f64, f64, &[usize]); 12] = [
            (-25.75, -20.0, 0.0, &[2, 5, 1, 0]),
            (8.25, -20.0, 0.0, &[3, 4, 0, 1]),
            (-13.5, 19.25, FRAC_PI_2, &[1, 3, 0, 2, 4]),
            (13.5, -6.75, -FRAC_PI_2, &[5, 0, 1, 2, 3]),
            (-9.0, -78.0, 0.0, &[0, 5, 1, 3]),
            (-29.0, -10.25, FRAC_PI_2, &[3, 1]),
            (31.0, -16.75, -FRAC_PI_2, &[2, 5]),
            (-24.75, -10.0, PI, &[0]),
            (24.75, -10.0, PI, &[4]),
            (9.75, 22.5, PI, &[4, 2, 5, 3]),
            (-3.0, -31.25, FRAC_PI_2, &[4, 3, 1, 5]),
            (5.0, -50.75, -FRAC_PI_2, &[0, 1, 5, 2]),
        ];
        for (x, z, turn, row) in rows {
            for (index, &kind) in row.iter().enumerate() {
                let along = index as f64 * f64::from(house::WIDTH);
                self.place(kinds[kind], x + along * turn.cos(), z - along * turn.sin(), turn);
            }
        }
    }
}
