//! A model's unit and its up axis: reading them, and telling from its size that they are not metres and Y.

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::{DAffine3, Vec3, Vec3Swizzles};
use pluvia_assets::{Aabb, Node, Scene};

/// Reads a unit, as metres.
pub fn unit(text: &str) -> Result<f64> {
    let known = [("m", 1.0), ("cm", 0.01), ("mm", 0.001), ("in", 0.0254), ("ft", 0.3048)];
    let named = known.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim())).map(|unit| unit.1);
    let metres = named.or(text.trim().parse().ok()).filter(|metres: &f64| metres.is_finite() && *metres > 0.0);
    metres.context("expected m, cm, mm, in, ft or a number of metres over 0")
}

/// Reads an up axis, as whether it is Z.
pub fn is_z_up() -> impl TypedValueParser<Value = bool> {
    PossibleValuesParser::new(["y", "z"]).map(|up| up.eq_ignore_ascii_case("z"))
}

/// A way in which a model may have been exported, and how to undo it.
pub struct Doubt {
    pub suspicion: &'static str,
    /// For `pluvia new`.
    pub option: &'static str,
    /// For a `[[model]]`.
    pub key: &'static str,
}

/// The size of some nodes, backdrops apart.
pub struct Size {
    pub whole: Vec3,
    /// The corner of their box with the least coordinates.
    low: Vec3,
    /// The median of the nodes' longest sides.
    typical: f32,
}

/// Measures a scene's nodes.
pub struct Ruler(Vec<Aabb>);

impl Ruler {
    pub fn new(scene: &Scene) -> Self {
        Self(crate::tree::model_bounds(scene))
    }

    pub fn measure(&self, nodes: &[&Node]) -> Size {
        // Boxes are single precision, so they are measured from somewhere among the nodes.
        let origin = nodes.first().map(|node| node.world_from_model.translation).unwrap_or_default();
        let (mut whole, mut sides) = (Aabb::EMPTY, Vec::new());
        for node in nodes.iter().filter(|node| !node.marks.is_backdrop()) {
            let place = DAffine3::from_translation(-origin) * node.world_from_model;
            let bounds = self.0[node.model].transformed(place.as_affine3a());
            whole = whole.union(bounds);
            sides.push(bounds.size().max_element());
        }
        sides.sort_unstable_by(f32::total_cmp);
        let typical = sides.get(sides.len() / 2).copied().unwrap_or_default();
        Size { whole: whole.size(), low: whole.min + origin.as_vec3(), typical }
    }
}

impl Size {
    pub fn doubt_of_unit(&self) -> Option<Doubt> {
        let doubt = |suspicion, option, key| Some(Doubt { suspicion, option, key });
        // Few things are 50 m high and stout as well, and a terrain that is has small things on it.
        let bulk = self.whole.min_element().max(self.whole.y.min(5.0 * self.whole.min_element()));
        match (self.whole.max_element(), bulk, self.typical) {
            (f32::MIN_POSITIVE..0.3, _, _) => doubt("may have been shrunk on export", "--units 100", "scale = 100"),
            (_, 2000.0.., 600.0..) => doubt("may be in millimetres", "--units mm", "scale = 0.001"),
            (_, 50.0.., 60.0..) => doubt("may be in centimetres", "--units cm", "scale = 0.01"),
            _ => None,
        }
    }

    /// A level is wider than it is tall, and nearly anything stands on the plane through its origin.
    pub fn doubt_of_axis(&self) -> Option<Doubt> {
        let (size, breadth) = (self.whole, self.whole.xy().min_element());
        let is_on_edge = size.z * 4.0 < breadth && size.y > 20.0;
        let stands_on_z = self.low.z.abs() <= 0.05 * size.z && self.low.y < -0.25 * size.y && size.z < breadth;
        (is_on_edge || stands_on_z).then_some(Doubt {
            suspicion: "may have Z up",
            option: "--up z",
            key: "rotation = [-90, 0, 0]",
        })
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.3} × {:.3} × {:.3} m", self.whole.x, self.whole.y, self.whole.z)
    }
}
