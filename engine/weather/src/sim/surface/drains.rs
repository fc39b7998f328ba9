//! Drains and spouts that a host places, or that a scene's file or marks name.

use glam::{DVec3, Vec3, Vec3Swizzles};
use pluvia_assets::{Aabb, Drainage, Node, Scene, Table};
use slotmap::{DefaultKey, SlotMap};

use crate::frame::{DrainId, Error, Fault, Result, check_key, is_in_world};

/// A place where running water leaves a floor: a grate in a street, or the outlet of a gutter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drain {
    /// The middle of its mouth. It takes water from floors within [`REACH`](Self::REACH) of this height.
    pub position: DVec3,
    /// The radius of its mouth, up to 10 m. The nearest column of the cover map always counts as within it.
    pub radius: f32,
    /// Where the water pours out again, as from the foot of a downpipe. With none, it is gone.
    pub spout: Option<DVec3>,
    /// The velocity with which it pours out.
    pub velocity: Vec3,
}

impl Drain {
    /// It takes water from floors within this many metres of its height.
    pub const REACH: f32 = pluvia_shaders::sim::flow::cells::DRAIN_REACH;

    /// One with no spout.
    pub fn new(position: DVec3, radius: f32) -> Self {
        Self { position, radius, spout: None, velocity: Vec3::ZERO }
    }

    /// The `[[drain]]` tables of a scene's file, and then the nodes that have a `drainage` mark.
    pub fn all_of(scene: &Scene) -> Result<Vec<Self>> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            position: [f64; 3],
            radius: Option<f32>,
            spout: Option<[f64; 3]>,
            velocity: Option<[f32; 3]>,
        }
        let read = |table: &Table| {
            let Keys { position, radius, spout, velocity } = table.read(&[])?;
            if spout.is_none() && velocity.is_some() {
                return Err(table.fault("velocity", "a drain with no spout has no velocity").into());
            }
            let (spout, velocity) = (spout.map(DVec3::from), velocity.unwrap_or_default().into());
            let drain = Self { position: position.into(), radius: radius.unwrap_or(0.15), spout, velocity };
            drain.check().map_err(|(key, cause)| table.fault(key, cause))?;
            Ok(drain)
        };
        let marked = scene.nodes.iter().filter_map(|node| Self::marked(scene, node)).map(Ok);
        scene.tables("drain")?.into_iter().map(read).chain(marked).collect()
    }

    /// A marked node's mouth is its highest part. A spout pours from under its lowest, the way that its shoe points.
    fn marked(scene: &Scene, node: &Node) -> Option<Self> {
        /// The metres of its height that count as a node's top or bottom.
        const END: f32 = 0.03;
        /// The metres by which a spout clears that bottom.
        const CLEARANCE: f32 = 0.005;
        /// The metres of its height within which a downpipe turns outwards.
        const SHOE: f32 = 0.25;
        /// The metres a second at which water leaves a spout that leans.
        const POURING_SPEED: f32 = 0.5;
        let drainage = node.marks.drainage.filter(|&drainage| drainage != Drainage::None)?;
        let positions = scene.models.get(node.model)?.primitives.iter().flat_map(|primitive| &primitive.positions);
        let points = positions.map(|&point| node.world_from_model.transform_vector3(point.into()).as_vec3());
        let all = Some(Aabb::from_points(points.clone())).filter(|all| !all.is_empty())?;
        let end = |height: f32| Aabb::from_points(points.clone().filter(|point| (point.y - height).abs() <= END));
        let (top, bottom, origin) = (end(all.max.y), end(all.min.y), node.world_from_model.translation);
        let shoe = Aabb::from_points(points.filter(|point| point.y < all.min.y + SHOE));
        let lean = (bottom.centre() - shoe.centre()).with_y(0.0);
        let outward = if lean.length() > END { lean.normalize() } else { Vec3::ZERO };
        let spout = bottom.centre().with_y(all.min.y - CLEARANCE) + outward * CLEARANCE;
        Some(Self {
            position: origin + top.centre().as_dvec3(),
            radius: (top.size().xz().max_element() / 2.0).clamp(END, 10.0),
            spout: (drainage == Drainage::Spout).then(|| origin + spout.as_dvec3()),
            velocity: POURING_SPEED * outward,
        })
    }

    fn check(&self) -> std::result::Result<(), Fault> {
        let is_sized = self.radius > 0.0 && self.radius <= 10.0;
        check_key("position", is_in_world(self.position), "a drain", "is not finite, or too far out")?;
        check_key("spout", self.spout.is_none_or(is_in_world), "a spout", "is not finite, or too far out")?;
        check_key("radius", is_sized, "a drain's radius", "is not over 0 and at most 10 m")?;
        check_key("velocity", self.velocity.length() <= 20.0, "a spout's velocity", "is over 20 m/s, or not finite")
    }
}

#[derive(Default)]
pub struct Drains(SlotMap<DefaultKey, Drain>);

impl Drains {
    pub fn add(&mut self, drain: Drain) -> Result<DrainId> {
        drain.check().map(|()| DrainId(self.0.insert(drain))).map_err(|(_, error)| error)
    }

    pub fn remove(&mut self, id: DrainId) -> Result<()> {
        self.0.remove(id.0).map(drop).ok_or(Error::UnknownDrain(id))
    }

    pub fn contains(&self, id: DrainId) -> bool {
        self.0.contains_key(id.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (DrainId, Drain)> {
        self.0.iter().map(|(key, &drain)| (DrainId(key), drain))
    }
}
