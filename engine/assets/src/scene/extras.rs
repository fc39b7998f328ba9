//! Marks in glTF extras, where Blender puts custom properties.

use serde_json::{Value, from_str, from_value};

use super::Marks;
use crate::names::normal_key;

impl Marks {
    /// Reads the marks in the JSON of some extras. For each that it leaves out, it adds a sentence to `warnings`, in
    /// which `owner` names the node or the mesh.
    pub fn from_extras(json: &str, owner: &str, warnings: &mut Vec<String>) -> Self {
        let mut marks = Self::default();
        for (key, value) in entries(&from_str(json).unwrap_or_default()) {
            let value = from_value(value.clone()).unwrap_or_else(|_| toml::Value::String(value.to_string()));
            if normal_key(&key).starts_with("water_") {
                warnings.push(format!("pluvia_{key} on {owner:?} is left out: it belongs on a material"));
            } else if let Err(cause) = marks.set_value(&key, &value) {
                warnings.push(format!("a mark on {owner:?} is left out: {cause}"));
            }
        }
        marks
    }
}

/// Reads `"pluvia": "water"`, `"pluvia": { "tier": 64 }`, `"pluvia.tier": 64` and `"pluvia_tier": 64`.
pub(crate) fn entries(extras: &Value) -> impl Iterator<Item = (String, Value)> {
    extras.as_object().into_iter().flatten().flat_map(|(key, value)| {
        match (key.to_lowercase().strip_prefix("pluvia"), value.clone()) {
            (Some(""), Value::Object(entries)) => entries.into_iter().collect(),
            (Some(""), Value::String(word)) if word.eq_ignore_ascii_case("source") => vec![(word, true.into())],
            (Some(""), role) => vec![("role".into(), role)],
            (Some(rest), value) if rest.starts_with(['.', '_']) => vec![(rest[1..].into(), value)],
            _ => vec![],
        }
    })
}
