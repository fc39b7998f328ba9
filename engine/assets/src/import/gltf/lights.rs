//! `KHR_lights_punctual`.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;
use serde_json::{Value, from_value};

use super::schema::{Node, Root, Whole};
use crate::import::Fault;
use crate::{Light, LightShape};

pub(super) const EXTENSION: &str = "KHR_lights_punctual";

/// The light that a node carries, if any.
pub(super) fn read(root: &Root, node: &Node, name: &str, branch: usize) -> Result<Option<Light>, Fault> {
    let Some(index) = Whole::of(&node.extensions[EXTENSION]["light"]) else { return Ok(None) };
    let light = root.extensions[EXTENSION]["lights"].get(index.index());
    let light = light.ok_or_else(|| format!("light {index} does not exist"))?;
    let amount = |value: &Value| value.as_f64().map(|number| number as f32).filter(|n| n.is_finite() && *n >= 0.0);
    let shape = match light["type"].as_str() {
        Some("point") => LightShape::Point,
        Some("directional") => LightShape::Directional,
        Some("spot") => LightShape::Spot {
            inner: amount(&light["spot"]["innerConeAngle"]).unwrap_or(0.0),
            outer: amount(&light["spot"]["outerConeAngle"]).unwrap_or(FRAC_PI_4),
        },
        _ => return Err("its type is not one that glTF defines".into()),
    };
    Ok(Some(Light {
        name: light["name"].as_str().unwrap_or(name).into(),
        shape,
        colour: from_value(light["color"].clone()).map_or(Vec3::ONE, Vec3::from_array).clamp(Vec3::ZERO, Vec3::ONE),
        intensity: amount(&light["intensity"]).unwrap_or(1.0),
        range: amount(&light["range"]).filter(|&range| range > 0.0),
        branch,
    }))
}
