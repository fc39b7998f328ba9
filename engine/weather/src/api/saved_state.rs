//! What a save holds. `docs/formats.md` describes the document.

use std::collections::BTreeMap;

use pluvia_assets::StateFile;
use serde::{Deserialize, Serialize};

use crate::frame::{Error, Result, SavedBlend};
use crate::sim::SavedClimate;
use crate::sim::surface::{CapturedSurfaces, SavedSurfaces, SavedTouches};

#[derive(Serialize, Deserialize)]
pub struct Document {
    /// Each value as TOML text.
    pub settings: BTreeMap<String, String>,
    pub climate: SavedClimate,
    #[serde(default)]
    pub touches: SavedTouches,
    pub timeline: f64,
    pub blend: Option<SavedBlend>,
    pub playheads: Vec<f64>,
    pub views: Vec<SavedView>,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        fn is_finite(value: &toml::Value) -> bool {
            match value {
                toml::Value::Float(number) => number.is_finite(),
                toml::Value::Array(items) => items.iter().all(is_finite),
                toml::Value::Table(table) => table.values().all(is_finite),
                _ => true,
            }
        }
        let value = toml::from_str(text).ok().filter(is_finite);
        value
            .and_then(|value| value.try_into().ok())
            .ok_or(Error::Invalid { what: "the saved weather", fault: "is damaged" })
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedView {
    pub surfaces: Option<SavedSurfaces>,
}

/// The weather's state after one step, from [`World::take_state`]. It holds readback memory until it is dropped.
pub struct SavedState {
    pub(super) document: Document,
    pub(super) views: Vec<Option<CapturedSurfaces>>,
}

impl SavedState {
    /// Compresses it, for [`World::restore_state`]. That can take a tenth of a second, so do it on another thread.
    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        let mut arrays = vec![];
        let pack =
            |view: &Option<CapturedSurfaces>| SavedView { surfaces: view.as_ref().and_then(|it| it.pack(&mut arrays)) };
        self.document.views = self.views.iter().map(pack).collect();
        let document = toml::to_string(&self.document).map_err(|cause| Error::Syntax(cause.to_string()))?;
        Ok(StateFile { document, arrays }.to_bytes()?)
    }
}

/// How far a save has come.
#[derive(Default)]
pub enum Saving {
    #[default]
    Idle,
    Requested,
    Recorded(Box<SavedState>),
}
