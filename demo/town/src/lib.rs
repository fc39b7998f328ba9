//! The generated harbour town of Pluvia's demo and benchmarks. The quay runs along Z, with the water towards −X.
//!
//! It serves those two programs, and its interface may change in any release.

#![forbid(unsafe_code)]

mod boats;
mod courier;
mod drainage;
mod emitters;
mod furniture;
mod ground;
mod house;
mod joinery;
mod landmarks;
mod lettering;
mod materials;
mod mesh_builder;
mod noise;
mod plan;
mod plumes;
mod props;
mod textures;
mod tram;
mod weather;

use glam::{DAffine3, DQuat, DVec3, Vec3};
use pluvia::{Heater, Result, Volume};
use pluvia_assets::{Model, Node, Role, Scene, Surface};

use crate::emitters::Emitter;
pub use crate::materials::paving;
use crate::mesh_builder::{Attachments, MeshBuilder};
pub use crate::plan::{GOAL, START};
use crate::props::{Door, Fixture, Mover};
pub use crate::props::{Lamp, PlayerNodes, Props};
pub use crate::weather::{RAIN, styled, weather};

/// The x of the quay's edge, of the one across the basin, of the kerb and of the house fronts.
const QUAY: f32 = -7.5;
const FAR_QUAY: f32 = -38.0;
const KERB: f32 = 3.0;
const FRONTS: f32 = 6.0;
/// The x of the two sides of the lane behind the first row.
const LANE: [f32; 2] = [FRONTS + house::DEPTH, 21.5];
/// The z of the quay's ends, and of the canal's banks.
const QUAY_ENDS: [f32; 2] = [-122.0, 52.0];
const CANAL: [f32; 2] = [-34.0, -26.0];
/// The y of the pavement.
const PAVEMENT: f32 = 0.13;
/// The y of the sea.
pub const SEA_LEVEL: f32 = -1.5;
/// The opening camera's position, and a point that it faces.
pub const VIEWPOINT: [DVec3; 2] = [DVec3::new(-3.0, 1.65, 17.0), DVec3::new(0.4, 2.6, -14.0)];
/// The name of the sea's node.
const SEA: &str = "harbour water";

/// The town, as it is at time zero.
#[derive(Default)]
pub struct Town {
    /// Its geometry and materials.
    pub scene: Scene,
    /// Its moving parts and its lamps.
    pub props: Props,
    /// One for each model.
    attachments: Vec<Attachments>,
    emitters: Vec<(Emitter, DVec3)>,
}

impl Town {
    /// Generates the town, with textures of `texture_side` texels a side, rounded up to a power of two.
    pub fn new(texture_side: usize) -> Self {
        let (library, mut town) = rayon::join(|| materials::scene(texture_side.next_power_of_two()), Self::laid_out);
        (town.scene.materials, town.scene.textures) = (library.materials, library.textures);
        town.props.pose(&mut town.scene, 0.0);
        town
    }

    /// Generates the braziers' fire and some chimneys' smoke. If `is_cheap`, they are coarser and fewer.
    pub fn volumes(&self, is_cheap: bool) -> Result<Vec<Volume>> {
        emitters::volumes(&self.emitters, is_cheap)
    }

    /// The heat of each brazier.
    pub fn heaters(&self) -> Vec<Heater> {
        emitters::heaters(&self.emitters)
    }

    fn laid_out() -> Self {
        let mut town = Self::default();
        town.add("door", |mesh| {
            joinery::door(mesh, materials::Material::Enamel.tinted(0.25, 0.04, 0.03), materials::Material::Glass)
        });
        plan::lay_out(&mut town);
        let leg = town.add("courier leg", courier::leg);
        let hidden = Vec3::NEG_Y * 20.0;
        let sea = town.place_one(SEA, Vec3::Y * SEA_LEVEL, |mesh| {
            let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
            mesh.polygon(materials::Material::Sea, &corners.map(|(x, z)| Vec3::new(x, 0.0, z) * 9000.0));
        });
        town.scene.nodes[sea].surface = Surface::Water;
        let player = PlayerNodes {
            legs: [(); 2].map(|()| town.place(leg, hidden, 0.0)),
            coat: town.place_one("courier", hidden, courier::coat),
            parcel: town.place_one("parcel", hidden, courier::parcel),
            umbrella: town.place_one("umbrella", hidden, courier::umbrella),
        };
        // The parcel and the umbrella stop rain by their triangles, and the figure shelters neither.
        for node in [player.parcel, player.umbrella] {
            town.scene.nodes[node].marks.role = Some(Role::RoofOnly);
        }
        for node in [player.coat, player.legs[0], player.legs[1]] {
            town.scene.nodes[node].marks.blocks_rain = Some(false);
        }
        town.props.player = Some(player);
        town
    }

    /// Builds a model, and returns its index.
    fn add(&mut self, name: &str, build: impl FnOnce(&mut MeshBuilder)) -> usize {
        let mut mesh = MeshBuilder::default();
        build(&mut mesh);
        let (primitives, attachments) = mesh.finish();
        self.scene.models.push(Model::new(name, primitives));
        self.attachments.push(attachments);
        self.scene.models.len() - 1
    }

    /// Places a model, with its lamps, emitters and doors. Returns the node's index.
    fn place(&mut self, model: usize, at: Vec3, turn: f32) -> usize {
        let place = DAffine3::from_rotation_translation(DQuat::from_rotation_y(turn.into()), at.as_dvec3());
        let (node, attachments) = (self.scene.nodes.len(), &self.attachments[model]);
        self.scene.nodes.push(Node::new(&self.scene.models[model].name, model, place));
        self.props.fixtures.extend(attachments.lamps.iter().map(|&lamp| Fixture { node, lamp }));
        self.emitters
            .extend(attachments.emitters.iter().map(|&(kind, at)| (kind, place.transform_point3(at.as_dvec3()))));
        for shut in attachments.hinges.iter().map(|&hinge| place * hinge) {
            self.props.doors.push(Door { node: self.scene.nodes.len(), shut, angle: 0.0 });
            // The door is the first model.
            self.scene.nodes.push(Node::new("door", 0, shut));
        }
        node
    }

    fn place_one(&mut self, name: &str, at: Vec3, build: impl FnOnce(&mut MeshBuilder)) -> usize {
        let model = self.add(name, build);
        self.place(model, at, 0.0)
    }

    /// Has a node follow `route` from where it stands, starting `lead` seconds along it.
    fn set_moving(&mut self, node: usize, route: fn(f64) -> DAffine3, lead: f64) {
        self.props.movers.push(Mover { node, rest: self.scene.nodes[node].world_from_model, route, lead });
    }
}

/// Whether a scene is the town, or an export of it.
pub fn is_town(scene: &Scene) -> bool {
    scene.nodes.iter().any(|node| node.name == SEA)
}
