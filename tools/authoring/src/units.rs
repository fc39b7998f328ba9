//! Parses a model's unit and up axis, and guesses from its size when they are not metres and Y.

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::{DAffine3, DVec3, Vec3, Vec3Swizzles};
use pluvia_assets::{Aabb, Node};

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

/// A guess at how a model was exported, and the fix.
pub struct ExportHint {
    pub suspicion: &'static str,
    /// The fix as an option of `pluvia new`.
    pub option: &'static str,
    /// The fix as a key of a `[[model]]`.
    pub key: &'static str,
    /// The fix as a transform.
    pub correction: DAffine3,
}

/// The size of some nodes, leaving out backdrops.
pub struct Size {
    pub whole: Vec3,
    /// The corner of their box with the least coordinates.
    low: Vec3,
    /// The median of the nodes' longest sides.
    typical: f32,
}

impl Size {
    /// `models` has the bounds of each of the scene's models.
    pub fn of(nodes: &[&Node], models: &[Aabb]) -> Self {
        // Boxes are single precision, so they are measured from somewhere among the nodes.
        let origin = nodes.first().map(|node| node.world_from_model.translation).unwrap_or_default();
        let (mut whole, mut sides) = (Aabb::EMPTY, Vec::new());
        for node in nodes.iter().filter(|node| !node.marks.is_backdrop()) {
            let place = DAffine3::from_translation(-origin) * node.world_from_model;
            let bounds = models[node.model].transformed(place.as_affine3a());
            whole = whole.union(bounds);
            sides.push(bounds.size().max_element());
        }
        sides.sort_unstable_by(f32::total_cmp);
        let typical = sides.get(sides.len() / 2).copied().unwrap_or_default();
        Self { whole: whole.size(), low: whole.min + origin.as_vec3(), typical }
    }

    pub fn unit_hint(&self) -> Option<ExportHint> {
        let hint = |suspicion, option, key, scale| {
            Some(ExportHint { suspicion, option, key, correction: DAffine3::from_scale(DVec3::splat(scale)) })
        };
        // Few real objects are over 50 m tall and bulky too. A terrain may be, but its typical node is small.
        let bulk = self.whole.min_element().max(self.whole.y.min(5.0 * self.whole.min_element()));
        match (self.whole.max_element(), bulk, self.typical) {
            (f32::MIN_POSITIVE..0.3, _, _) => {
                hint("may have been shrunk on export", "--units 100", "scale = 100", 100.0)
            }
            (_, 2000.0.., 600.0..) => hint("may be in millimetres", "--units mm", "scale = 0.001", 0.001),
            (_, 50.0.., 60.0..) => hint("may be in centimetres", "--units cm", "scale = 0.01", 0.01),
            _ => None,
        }
    }

    /// A level is wider than it is tall, and nearly anything stands on the plane through its origin.
    pub fn axis_hint(&self) -> Option<ExportHint> {
        let (size, breadth) = (self.whole, self.whole.xy().min_element());
        let is_on_edge = size.z * 4.0 < breadth && size.y > 20.0;
        let stands_on_z = self.low.z.abs() <= 0.05 * size.z && self.low.y < -0.25 * size.y && size.z < breadth;
        (is_on_edge || stands_on_z).then_some(ExportHint {
            suspicion: "may have Z up",
            option: "--up z",
            key: "rotation = [-90, 0, 0]",
            correction: DAffine3::from_rotation_x(-90_f64.to_radians()),
        })
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.3} × {:.3} × {:.3} m", self.whole.x, self.whole.y, self.whole.z)
    }
}
