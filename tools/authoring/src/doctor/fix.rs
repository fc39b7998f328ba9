//! The changes that mend the doctor's findings.

use anyhow::Result;
use glam::{DAffine3, DVec3};
use pluvia::Settings;
use pluvia_assets::{Marks, NodePaths, Scene};
use toml_edit::Value;

use crate::edit::{Placement, SOURCE_KEYS, SceneEdit, TableAt, numbers};

/// Nodes are given by patterns.
#[derive(Clone)]
pub enum Fix {
    Mark(Vec<String>, Marks),
    /// Takes the marks with these keys off some nodes.
    Unmark(Vec<String>, &'static [&'static str]),
    SuggestedTiers(Vec<String>),
    DropUnusedPatterns,
    /// Transforms every model, and the cover volumes that fit them.
    Transform(DAffine3),
    /// Changes a setting, or with no value removes it.
    Set(&'static str, Option<Value>),
    /// Gives a table another `position`.
    Move(TableAt, DVec3),
    /// Adds a cover volume.
    Cover(DAffine3),
    Bake,
    BakeCover,
    ApplyTrial,
    DiscardTrial,
}

impl Fix {
    pub(super) fn unmark_sources(nodes: Vec<String>) -> Self {
        Self::Unmark(nodes, &SOURCE_KEYS)
    }

    /// Makes the change, if it is one to the scene file. A bake or a trial is the caller's to run.
    pub fn edit(&self, edit: &mut SceneEdit, scene: &mut Scene, settings: &Settings) -> Result<()> {
        let paths = NodePaths::new(&scene.tree);
        match self {
            Self::Mark(nodes, marks) => edit.mark(scene, nodes, *marks)?,
            Self::Unmark(nodes, keys) => edit.unmark(scene, &paths.select(nodes), keys)?,
            Self::SuggestedTiers(nodes) => {
                _ = edit.mark_suggested(scene, settings, &paths.select(nodes), Marks::default())?
            }
            Self::DropUnusedPatterns => edit.drop_unused_patterns(scene),
            Self::Transform(correction) => {
                for kind in ["model", "cover_volume"] {
                    (0..edit.count(kind))
                        .try_for_each(|index| edit.transform(TableAt::Listed(kind, index), *correction))?;
                }
            }
            Self::Set(key, Some(value)) => edit.set(TableAt::Weather, key, value.clone())?,
            Self::Set(key, None) => edit.unset(TableAt::Weather, key),
            Self::Move(at, position) => edit.set(*at, "position", numbers(position.to_array()))?,
            Self::Cover(place) => {
                let at = edit.add("cover_volume");
                edit.place(at, Placement::of(*place))?;
            }
            Self::Bake | Self::BakeCover | Self::ApplyTrial | Self::DiscardTrial => {}
        }
        Ok(())
    }
}
