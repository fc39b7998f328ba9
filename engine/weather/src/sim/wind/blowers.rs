//! Fans and blasts, which a host adds to the wind. No Vulkan call is made here.

use glam::{DVec3, Vec3};
use pluvia_assets::{Scene, Table};
use pluvia_shaders::include::wind::{PLUVIA_BLOWERS, PluviaBlower};
use slotmap::{DefaultKey, SlotMap};

use crate::frame::{Error, FanId, Fault, Result, Viewpoint, check_key, is_in_world, nearest, require};

/// A fan's jet has died away after this many of its radii.
const REACH_IN_RADII: f32 = 40.0;
/// The limits of a radius in metres, and of a speed in metres a second.
const WIDEST: f32 = 100.0;
const FASTEST: f32 = 100.0;

/// A steady jet of air: a vent, a propeller or a rotor's downwash. It widens and slows over forty times its radius, and
/// what stands in its way shelters from it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fan {
    /// The middle of its mouth, which may lie on a mesh but not inside one.
    pub position: DVec3,
    /// The air's velocity there, up to 100 m/s.
    pub velocity: Vec3,
    /// The radius of its mouth, up to 100 m.
    pub radius: f32,
}

impl Fan {
    /// A view feels this many fans and blasts at once, the nearest.
    pub const MOST_FELT: usize = PLUVIA_BLOWERS as usize;

    /// A fan with the given mouth.
    pub fn new(position: DVec3, velocity: Vec3, radius: f32) -> Self {
        Self { position, velocity, radius }
    }

    /// The `[[fan]]` tables of a scene's file.
    pub fn all_of(scene: &Scene) -> Result<Vec<Self>> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            position: [f64; 3],
            velocity: Option<[f32; 3]>,
            radius: Option<f32>,
        }
        let read = |table: &Table| {
            let Keys { position, velocity, radius } = table.read(&[])?;
            let fan = Self::new(position.into(), velocity.unwrap_or([0.0, 8.0, 0.0]).into(), radius.unwrap_or(0.5));
            fan.check().map_err(|(key, cause)| table.fault(key, cause))?;
            Ok(fan)
        };
        scene.tables("fan")?.into_iter().map(read).collect()
    }

    fn check(&self) -> std::result::Result<(), Fault> {
        check_key("position", is_in_world(self.position), "a fan", "is not finite, or too far out")?;
        check_key("velocity", self.velocity.length() <= FASTEST, "a fan's velocity", "is over 100 m/s, or not finite")?;
        let is_sized = self.radius > 0.0 && self.radius <= WIDEST;
        check_key("radius", is_sized, "a fan's radius", "is not over 0 and at most 100 m")
    }
}

/// A burst of air outwards from a point, as from an explosion or a heavy landing. What stands in its way shelters from it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast {
    /// Its centre, which must be outside any mesh.
    pub position: DVec3,
    /// The air's greatest speed, up to 100 m/s. A negative one sucks air in.
    pub speed: f32,
    /// The distance at which it has died away, up to 100 m.
    pub radius: f32,
    /// How long it lasts, up to 60 s.
    pub seconds: f32,
}

impl Blast {
    /// The most that are under way at once.
    pub const MOST: usize = 256;

    /// A blast that lasts for a second.
    pub fn new(position: DVec3, speed: f32, radius: f32) -> Self {
        Self { position, speed, radius, seconds: 1.0 }
    }
}

#[derive(Default)]
pub struct Blowers {
    fans: SlotMap<DefaultKey, Fan>,
    /// Each with its age.
    blasts: Vec<(Blast, f32)>,
    /// The seconds for which a field is kept after the last blast, so that a run of them does not make it anew for each.
    lingering: f32,
}

impl Blowers {
    pub fn add_fan(&mut self, fan: Fan) -> Result<FanId> {
        fan.check().map(|()| FanId(self.fans.insert(fan))).map_err(|(_, error)| error)
    }

    pub fn set_fan(&mut self, id: FanId, fan: Fan) -> Result<()> {
        fan.check().map_err(|(_, error)| error)?;
        self.fans.get_mut(id.0).map(|old| *old = fan).ok_or(Error::UnknownFan(id))
    }

    pub fn remove_fan(&mut self, id: FanId) -> Result<()> {
        self.fans.remove(id.0).map(drop).ok_or(Error::UnknownFan(id))
    }

    pub fn add_blast(&mut self, blast: Blast) -> Result<()> {
        const LONGEST: f32 = 60.0;
        let Blast { position, speed, radius, seconds } = blast;
        require(is_in_world(position), "a blast", "is not finite, or too far out")?;
        require(speed.abs() <= FASTEST, "a blast's speed", "is over 100 m/s, or not finite")?;
        require(radius > 0.0 && radius <= WIDEST, "a blast's radius", "is not over 0 and at most 100 m")?;
        require(seconds > 0.0 && seconds <= LONGEST, "a blast's duration", "is not over 0 and at most 60 s")?;
        require(self.blasts.len() < Blast::MOST, "the blasts", "are over 256 at once")?;
        self.blasts.push((blast, 0.0));
        self.lingering = 2.0 * LONGEST;
        Ok(())
    }

    pub fn advance(&mut self, seconds: f32) {
        self.blasts.iter_mut().for_each(|(_, age)| *age += seconds);
        self.blasts.retain(|(blast, age)| *age < blast.seconds);
        self.lingering = (self.lingering - seconds).max(0.0);
    }

    pub fn is_at_rest(&self) -> bool {
        self.fans.is_empty() && self.lingering == 0.0
    }

    /// Those that are nearest to a view, and how many they are.
    pub fn near(&self, viewpoint: &Viewpoint) -> ([PluviaBlower; PLUVIA_BLOWERS as usize], u32) {
        let blower = |position, radius, velocity, progress, reach| {
            let position = viewpoint.in_scene(position);
            PluviaBlower { position, radius, velocity, progress, reach, ..PluviaBlower::default() }
        };
        let fans =
            self.fans.values().map(|it| blower(it.position, it.radius, it.velocity, -1.0, REACH_IN_RADII * it.radius));
        let blasts = (self.blasts.iter())
            .map(|(it, age)| blower(it.position, it.radius, Vec3::X * it.speed, age / it.seconds, it.radius));
        let eye = viewpoint.in_scene(viewpoint.eye);
        nearest(fans.chain(blasts), |blower| blower.position.distance(eye) - blower.reach / 2.0)
    }
}
