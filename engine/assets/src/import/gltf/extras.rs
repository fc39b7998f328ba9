//! Marks in the extras of a node or a mesh, where Blender puts custom properties.

use serde_json::{Value, from_str, from_value};

use super::schema::Extras;
use crate::Marks;
use crate::import::Draft;

/// Reads the marks of a node or a mesh.
pub(super) fn marks(extras: &Extras, name: &str, draft: &mut Draft) -> Marks {
    let mut marks = Marks::default();
    let Some(Ok(extras)) = extras.as_ref().map(|extras| from_str(extras.get())) else { return marks };
    for (key, value) in entries(&extras) {
        let value = from_value(value.clone()).unwrap_or_else(|_| toml::Value::String(value.to_string()));
        if crate::names::normal_key(&key).starts_with("water_") {
            draft.warn(format!("pluvia_{key} on {name:?} is left out: it belongs on a material"));
        } else if let Err(cause) = marks.set_value(&key, &value) {
            draft.warn(format!("a mark on {name:?} is left out: {cause}"));
        }
    }
    marks
}

/// Reads `"pluvia": "water"`, `"pluvia": { "tier": 64 }`, `"pluvia.tier": 64` and `"pluvia_tier": 64`.
pub(super) fn entries(extras: &Value) -> impl Iterator<Item = (String, Value)> {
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
