//! The scene file, which places models, sets the weather and marks nodes. `docs/authoring.md` describes it.

use std::path::{Path, PathBuf};

use glam::DAffine3;
use serde::{Deserialize, Deserializer};

use crate::error::unknown_version;
use crate::io::Table;
use crate::io::files::has_extension;
use crate::io::toml_value::checked;
use crate::{Marks, Result, Scene};

/// What may stand at the top of a file. `host` is for the host's own use; each other table has one reader in Pluvia.
const SECTIONS: [&str; 14] = [
    "version",
    "bakes",
    "model",
    "mark",
    "weather",
    "key",
    "zone",
    "cover_volume",
    "drain",
    "fan",
    "heater",
    "fog_bank",
    "volume",
    "host",
];

/// A scene file, read and checked, but with no model opened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneFile {
    /// The whole document, from which each subsystem reads its own tables.
    pub(crate) root: Table,
    /// The folder of its baked fields, if it names one.
    pub bakes: Option<PathBuf>,
    /// Its `[[model]]` tables.
    pub(crate) models: Vec<PlacedModel>,
    /// Its `[[mark]]` tables. Later ones override earlier ones.
    pub(crate) rules: Vec<MarkRule>,
}

/// A `[[model]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(feature = "import"), expect(dead_code, reason = "only the importer places models"))]
pub(crate) struct PlacedModel {
    /// The glTF or OBJ file.
    pub file: PathBuf,
    /// The name of the branch that holds its nodes, if that is not the file's stem.
    pub name: Option<String>,
    /// Which of a glTF file's scenes to take, by name or number, in place of its default.
    #[serde(default, deserialize_with = "name_or_number")]
    pub scene: Option<String>,
    #[serde(skip)]
    pub world_from_model: DAffine3,
    /// Marks on its top branch.
    #[serde(skip)]
    pub marks: Marks,
    #[serde(skip)]
    pub line: usize,
}

/// A `[[mark]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MarkRule {
    /// Patterns for [`NodePaths::select`](crate::NodePaths::select).
    #[serde(default)]
    pub nodes: Vec<String>,
    /// Patterns for the names of materials. If there are any, only those parts of the nodes are marked.
    #[serde(default)]
    pub materials: Vec<String>,
    #[serde(skip)]
    pub marks: Marks,
    #[serde(skip)]
    pub line: usize,
}

impl SceneFile {
    /// The version that this release writes, and the newest that it reads.
    pub const VERSION: u32 = 1;

    /// Whether a path is that of a scene file, rather than of a model.
    pub fn is_named(path: &Path) -> bool {
        has_extension(path, "toml")
    }

    /// Reads a scene file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(Table::load(path)?)
    }

    /// Reads the text of the scene file at `path`.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self> {
        Self::read(Table::parse(text, path)?)
    }

    fn read(root: Table) -> Result<Self> {
        let version = root.get::<f64>("version")?;
        if let Some(version) = version.filter(|&version| version != f64::from(Self::VERSION)) {
            return Err(root.fault("version", unknown_version(version, Self::VERSION)));
        }
        root.allow(&SECTIONS)?;
        if version.is_none() {
            return Err(root.fault("version", format!("a scene file starts with `version = {}`", Self::VERSION)));
        }
        Ok(Self {
            bakes: root.path("bakes")?,
            models: root.tables("model")?.into_iter().map(PlacedModel::read).collect::<Result<_>>()?,
            rules: root.tables("mark")?.into_iter().map(MarkRule::read).collect::<Result<_>>()?,
            root,
        })
    }

    /// Whether it gives the same models, cut into the same nodes, as `other`. If so, [`Scene::mark_from`] takes a scene of
    /// either to the other.
    pub fn has_models_of(&self, other: &Self) -> bool {
        let models = |file: &Self| {
            Vec::from_iter(
                file.models.iter().map(|model| (model.file.clone(), model.name.clone(), model.scene.clone())),
            )
        };
        let cuts = |file: &Self| {
            let rules = file.rules.iter().filter(|rule| !rule.materials.is_empty());
            Vec::from_iter(rules.map(|rule| rule.materials.clone()))
        };
        (models(self), cuts(self)) == (models(other), cuts(other))
    }

    /// Whether it marks and scales its models as `other` does, so that only their places may differ.
    pub fn has_marks_of(&self, other: &Self) -> bool {
        let scale = |model: &PlacedModel| model.world_from_model.to_scale_rotation_translation().0;
        let is_alike =
            |(a, b): (&PlacedModel, &PlacedModel)| a.marks == b.marks && scale(a).abs_diff_eq(scale(b), 1e-9);
        let rules = |file: &Self| Vec::from_iter(file.rules.iter().map(|rule| (rule.nodes.clone(), rule.marks)));
        self.has_models_of(other) && self.models.iter().zip(&other.models).all(is_alike) && rules(self) == rules(other)
    }

    /// Where it was read from.
    pub fn path(&self) -> &Path {
        self.root.file()
    }
}

impl PlacedModel {
    fn read(table: &Table) -> Result<Self> {
        let model: Self = table.read(&[&Table::TRANSFORM[..], &Marks::KEYS].concat())?;
        let (file, line) = (table.locate("file", &model.file.to_string_lossy())?, table.line("file"));
        Ok(Self { file, line, world_from_model: table.transform()?, marks: table.read(&[])?, ..model })
    }
}

fn name_or_number<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    let text = |value: &toml::Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    checked(from, "a value", |value| (!value.is_table()).then(|| text(value))).map(Some)
}

impl MarkRule {
    fn read(table: &Table) -> Result<Self> {
        let Self { nodes, materials, .. } = table.read(&Marks::KEYS)?;
        if !table.keys().any(|key| ["nodes", "materials"].contains(&key)) {
            return Err(table.fault("nodes", "a mark needs `nodes` or `materials`"));
        }
        Ok(Self { nodes, materials, marks: table.read(&[])?, line: table.line("nodes") })
    }
}

impl Scene {
    /// The tables under a key of the scene's file: none if it has no such key, or no file.
    pub fn tables(&self, key: &str) -> Result<Vec<&Table>> {
        self.file.as_ref().map_or(Ok(Vec::new()), |file| file.root.tables(key))
    }
}
