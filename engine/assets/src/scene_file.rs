//! The scene file, which places models, sets the weather and marks nodes. `docs/authoring.md` describes it.

use std::path::{Path, PathBuf};

use glam::DAffine3;

use crate::error::unknown_version;
use crate::table::Table;
use crate::{Marks, Result, Scene};

/// What may stand at the top of a file. `host` is for the host's own use; each other table has one reader in Pluvia.
const SECTIONS: [&str; 8] = ["version", "bakes", "model", "mark", "weather", "cover_volume", "volume", "host"];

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
    /// Its `[[mark]]` tables. Later ones win.
    pub(crate) rules: Vec<MarkRule>,
}

/// A `[[model]]` table.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "import"), expect(dead_code, reason = "only the importer places models"))]
pub(crate) struct PlacedModel {
    /// The glTF or OBJ file.
    pub file: PathBuf,
    /// The name of the branch that holds its nodes: by default the file's, less the extension.
    pub name: String,
    /// Which of a glTF file's scenes to take, by name or number, in place of its default.
    pub scene: Option<String>,
    /// Where it stands.
    pub world_from_model: DAffine3,
    /// Marks on its top branch.
    pub marks: Marks,
    /// Its line in the scene file.
    pub line: usize,
}

/// A `[[mark]]` table.
#[derive(Clone, Debug)]
pub(crate) struct MarkRule {
    /// Patterns for [`NodePaths::select`](crate::paths::NodePaths::select).
    pub nodes: Vec<String>,
    /// What they get.
    pub marks: Marks,
    /// Its line in the scene file.
    pub line: usize,
}

impl SceneFile {
    /// The version that this release writes, and the newest that it reads.
    pub const VERSION: u32 = 1;

    /// Whether a path is that of a scene file, rather than of a model.
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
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
        let version = root.number("version")?;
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

    /// Where it was read from.
    pub fn path(&self) -> &Path {
        self.root.file()
    }
}

impl PlacedModel {
    fn read(table: &Table) -> Result<Self> {
        table.allow(&[&["file", "name", "scene"][..], &Table::TRANSFORM, &Marks::KEYS].concat())?;
        let file = table.require("file", Table::path)?;
        let stem = || file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self {
            name: table.text("name")?.map_or_else(stem, String::from),
            scene: table.value("scene")?.map(|scene| scene.as_str().map_or_else(|| scene.to_string(), String::from)),
            world_from_model: table.transform()?,
            marks: read_marks(table)?,
            line: table.line("file"),
            file,
        })
    }
}

impl MarkRule {
    fn read(table: &Table) -> Result<Self> {
        table.allow(&[&["nodes"][..], &Marks::KEYS].concat())?;
        let nodes = table.require("nodes", Table::texts)?.into_iter().map(String::from).collect();
        Ok(Self { nodes, marks: read_marks(table)?, line: table.line("nodes") })
    }
}

fn read_marks(table: &Table) -> Result<Marks> {
    let mut marks = Marks::default();
    for key in Marks::KEYS {
        if let Some(value) = table.value(key)? {
            marks.set_value(key, value).map_err(|cause| table.fault(key, cause))?;
        }
    }
    Ok(marks)
}

impl Scene {
    /// The tables under a key of the scene's file: none if it has no such key, or no file.
    pub fn tables(&self, key: &str) -> Result<Vec<&Table>> {
        self.file.as_ref().map_or(Ok(Vec::new()), |file| file.root.tables(key))
    }
}
