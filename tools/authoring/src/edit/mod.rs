//! Changes a scene file, and keeps its comments, order, line ends and byte-order mark.

mod keys;
mod marks;
mod paths;
mod tables;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pluvia_assets::{Scene, SceneFile};
use pluvia_frontend::{Output, Outputs};
use toml_edit::{DocumentMut, Table, TableLike};

pub use self::keys::{number, numbers};
pub use self::marks::SOURCE_KEYS;
pub use self::tables::{Placement, TableAt};
use crate::tree::empty_sources;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A scene file that is being edited.
pub struct SceneEdit {
    path: PathBuf,
    original: String,
    document: DocumentMut,
    empty_at_first: HashSet<usize>,
}

impl SceneEdit {
    /// Edits the file that a scene was loaded from.
    pub fn open(scene: &Scene, path: &Path) -> Result<Self> {
        let shown = path.display();
        ensure!(scene.file.is_some(), "{shown} is a model, and marks go in a scene file: `pluvia new` makes one");
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {shown}"))?;
        Ok(Self::of_text(path, text)?.of_scene(scene))
    }

    /// Edits text that is to be the file at `path`.
    pub fn of_text(path: &Path, original: String) -> Result<Self> {
        let document = original.parse().with_context(|| path.display().to_string())?;
        Ok(Self { path: path.into(), original, document, empty_at_first: HashSet::new() })
    }

    /// Starts a scene file that has nothing in it.
    pub fn new(path: &Path) -> Result<Self> {
        Self::of_text(path, format!("version = {}\n", SceneFile::VERSION))
    }

    /// Notes the faults that its scene has already, which [`check`](Self::check) then allows.
    pub fn of_scene(self, scene: &Scene) -> Self {
        Self { empty_at_first: empty_sources(scene).into_iter().collect(), ..self }
    }

    /// Claims the file for writing, if it has changes to save.
    pub fn claim(&self) -> Result<Option<Output>> {
        (self.text() != self.original).then(|| Outputs::default().claim_edited(&self.path)).transpose()
    }

    pub fn save(&self) -> Result<()> {
        let Some(file) = self.claim()? else { return Ok(()) };
        let untouched = fs::read_to_string(&self.path).is_ok_and(|now| now == self.original);
        ensure!(untouched, "{} changed while it was being edited; run the command again", self.path.display());
        file.write(|out| out.write_all(self.text().as_bytes()))
    }

    pub fn text(&self) -> String {
        let start = if self.original.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let text = format!("{start}{}", self.document.to_string().trim_start_matches(BYTE_ORDER_MARK));
        if self.original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }

    /// The scene file as it now stands.
    pub fn file(&self) -> Result<SceneFile> {
        Ok(SceneFile::parse(&self.text(), &self.path)?)
    }

    fn tables(&mut self, name: &str) -> Vec<&mut dyn TableLike> {
        keys::tables(self.document.as_table_mut(), name)
    }

    /// Adds a table at the very end, where a rule wins over every other, and below any comment that ends the file.
    fn append(&mut self, name: &str, mut table: Table) {
        if keys::get(self.document.as_table(), name).is_none() {
            table.set_position(Some(isize::MAX));
            table.decor_mut().set_prefix(format!("{}\n", keys::raw(Some(self.document.trailing()))));
            self.document.set_trailing("");
        }
        keys::push(self.document.as_table_mut(), name, table);
    }
}
