//! What moves and shines in a scene.

use glam::{DAffine3, DVec3, Vec3};
use pluvia_assets::Scene;

/// What a scene has beside its geometry. Nodes are named by their indices in it.
#[derive(Default)]
pub struct Props {
    /// The player's figure and what it carries.
    pub cast: Option<Cast>,
    /// The tram and the boats.
    pub(crate) movers: Vec<Mover>,
    pub(crate) fixtures: Vec<Fixture>,
    pub(crate) doors: Vec<Door>,
}

impl Props {
    /// Puts the movers where they are after some `seconds`.
    pub fn pose(&self, scene: &mut Scene, seconds: f64) {
        for &Mover { node, rest, route, lead } in &self.movers {
            scene.nodes[node].world_from_model = rest * route(seconds + lead);
        }
    }

    /// For a step of some `seconds`, swings open the doors near the `visitor`, and lets the others close.
    pub fn swing_doors(&mut self, scene: &mut Scene, visitor: DVec3, seconds: f64) {
        for Door { node, shut, angle } in &mut self.doors {
            let wanted = if shut.translation.distance(visitor) < 4.0 { 1.6 } else { 0.0 };
            *angle += (wanted - *angle).clamp(-2.0 * seconds, 5.0 * seconds);
            scene.nodes[*node].world_from_model = *shut * DAffine3::from_rotation_y(*angle);
        }
    }

    /// Every lamp, where its node now has it.
    pub fn lamps(&self, scene: &Scene) -> impl Iterator<Item = Lamp> {
        self.fixtures.iter().map(|fixture| fixture.lamp.moved(scene.nodes[fixture.node].world_from_model))
    }
}

/// A node that follows a timetable.
pub(crate) struct Mover {
    pub node: usize,
    pub rest: DAffine3,
    /// Its place after some seconds, from `rest`.
    pub route: fn(f64) -> DAffine3,
    /// Seconds that it is ahead.
    pub lead: f64,
}

/// The nodes that go with the player. Each faces −Z, and starts under the ground.
#[derive(Clone, Copy)]
pub struct Cast {
    /// Each hangs from its hip.
    pub legs: [usize; 2],
    /// The rest of the figure, from its soles.
    pub coat: usize,
    /// About its middle.
    pub parcel: usize,
    /// About its handle.
    pub umbrella: usize,
}

impl Cast {
    /// Whether a node is one of these.
    pub fn contains(self, node: usize) -> bool {
        [self.legs[0], self.legs[1], self.coat, self.parcel, self.umbrella].contains(&node)
    }
}

/// A door that swings inwards.
pub(crate) struct Door {
    pub node: usize,
    pub shut: DAffine3,
    /// Radians.
    pub angle: f64,
}

/// A lamp, in the frame of the node that carries it.
pub(crate) struct Fixture {
    pub node: usize,
    pub lamp: Lamp,
}

/// A small sphere of light. It casts no shadow, so only its range and its aim keep it out of the next room.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    /// Its middle.
    pub position: DVec3,
    /// Irradiance at one metre.
    pub intensity: Vec3,
    /// Metres.
    pub radius: f32,
    /// Metres at which it has faded out.
    pub range: f32,
    /// The axis and the half angle, in radians, of a lamp that does not shine all round.
    pub cone: Option<(Vec3, f32)>,
}

impl Lamp {
    /// A range that suits a lamp's strength.
    pub fn range_for(intensity: Vec3) -> f32 {
        3.5 + 4.0 * intensity.max_element().sqrt()
    }

    /// The lamp, carried by a rigid transform.
    fn moved(self, transform: DAffine3) -> Self {
        let turn = |(axis, angle): (Vec3, f32)| (transform.transform_vector3(axis.as_dvec3()).as_vec3(), angle);
        Self { position: transform.transform_point3(self.position), cone: self.cone.map(turn), ..self }
    }
}
