//! A scene's moving parts and lamps.

use glam::{DAffine3, DVec3, Vec3};
use pluvia::Disturbance;
use pluvia_assets::Scene;

/// A scene's movers, doors and lamps. They refer to its nodes by index.
#[derive(Default)]
pub struct Props {
    /// The player's figure and what it carries.
    pub player: Option<PlayerNodes>,
    /// The tram and the boats.
    pub(crate) movers: Vec<Mover>,
    /// The tram's wheels at a time in seconds.
    pub(crate) wheels: Option<fn(f64) -> [Disturbance; 2]>,
    pub(crate) fixtures: Vec<Fixture>,
    pub(crate) doors: Vec<Door>,
}

impl Props {
    /// Poses the movers for a time in seconds.
    pub fn pose(&self, scene: &mut Scene, seconds: f64) {
        for &Mover { node, rest, route, lead } in &self.movers {
            scene.nodes[node].world_from_model = rest * route(seconds + lead);
        }
    }

    /// The wheels that touch the ground at a time in seconds.
    pub fn wheels(&self, seconds: f64) -> impl Iterator<Item = Disturbance> + use<> {
        self.wheels.map(|wheels| wheels(seconds)).into_iter().flatten()
    }

    /// Advances the doors by `seconds`: those near `visitor` open, and the others close.
    pub fn swing_doors(&mut self, scene: &mut Scene, visitor: DVec3, seconds: f64) {
        for Door { node, shut, angle } in &mut self.doors {
            let wanted = if shut.translation.distance(visitor) < 4.0 { 1.6 } else { 0.0 };
            *angle += (wanted - *angle).clamp(-2.0 * seconds, 5.0 * seconds);
            scene.nodes[*node].world_from_model = *shut * DAffine3::from_rotation_y(*angle);
        }
    }

    /// Every lamp, in world space and in the current pose.
    pub fn lamps(&self, scene: &Scene) -> impl Iterator<Item = Lamp> {
        self.fixtures.iter().map(|fixture| fixture.lamp.moved(scene.nodes[fixture.node].world_from_model))
    }
}

/// A node that is animated along a route.
pub(crate) struct Mover {
    pub node: usize,
    pub rest: DAffine3,
    /// Its transform at a time in seconds, relative to `rest`.
    pub route: fn(f64) -> DAffine3,
    /// Its head start along the route, in seconds.
    pub lead: f64,
}

/// The nodes that move with the player. Each faces −Z, and starts hidden under the ground.
#[derive(Clone, Copy)]
pub struct PlayerNodes {
    /// The legs, each with its origin at the hip.
    pub legs: [usize; 2],
    /// The rest of the figure, with its origin at the feet.
    pub coat: usize,
    /// The parcel, with its origin at its centre.
    pub parcel: usize,
    /// The umbrella, with its origin at the handle.
    pub umbrella: usize,
}

impl PlayerNodes {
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

/// A point or spot light.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    /// Its centre.
    pub position: DVec3,
    /// Irradiance at one metre.
    pub intensity: Vec3,
    /// The emitter's radius, in metres.
    pub radius: f32,
    /// Metres at which it has faded out.
    pub range: f32,
    /// A spot light's axis, and its half angle in radians.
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
