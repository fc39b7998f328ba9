//! A trial bake: fields, and the marks that they were made with, kept aside until they are applied.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pluvia_assets::{Field, FieldCache, Marks, Scene};
use pluvia_frontend::Outputs;

use crate::edit::Editor;
use crate::ledger::Ledger;

pub fn folder(cache: &Path, scene: &Path) -> PathBuf {
    cache.join(format!("{}.trial", Ledger::label(scene)))
}

pub struct Trial {
    scene: PathBuf,
    pub cache: FieldCache,
    pub ledger: Ledger,
}

impl Trial {
    pub fn new(cache: &Path, scene: &Path, nodes: &[String], marks: Marks) -> Self {
        let marks = marks.entries().into_iter().map(|(key, value)| (key.into(), value)).collect();
        let ledger = Ledger { nodes: nodes.into(), marks, ..Ledger::default() };
        Self { scene: scene.into(), cache: FieldCache::new(folder(cache, scene)), ledger }
    }

    pub fn open(cache: &Path, scene: &Path) -> Result<Self> {
        let ledger = Ledger::read(&folder(cache, scene), scene)?;
        ensure!(!ledger.sources.is_empty(), "{} has no trial bake; `pluvia bake --trial` makes one", scene.display());
        Ok(Self { scene: scene.into(), cache: FieldCache::new(folder(cache, scene)), ledger })
    }

    /// Gives a scene the trial's marks, if it has any. The editor can then save them.
    pub fn mark(&self, scene: &mut Scene) -> Result<Option<Editor>> {
        if self.ledger.marks.is_empty() {
            return Ok(None);
        }
        let mut marks = Marks::default();
        self.ledger.marks.iter().try_for_each(|(key, value)| marks.set(key, value))?;
        let mut editor = Editor::open(scene, &self.scene)?;
        editor.mark(scene, &self.ledger.nodes, marks)?;
        editor.check(scene)?;
        Ok(Some(editor))
    }

    /// Replaces any earlier trial. The earlier fields are deleted last, so an interrupted save loses nothing.
    pub fn save(&self, outputs: &mut Outputs) -> Result<()> {
        self.ledger.write(self.cache.dir(), &self.scene, outputs)?;
        self.delete_fields_but(&self.ledger.sources.values().flatten().collect())
    }

    /// Deletes its files, and their folder if that holds nothing else.
    pub fn discard(&self) -> Result<()> {
        self.delete_fields_but(&HashSet::new())?;
        delete(&Ledger::file(self.cache.dir(), &self.scene))?;
        fs::remove_dir(self.cache.dir()).ok();
        Ok(())
    }

    fn delete_fields_but(&self, kept: &HashSet<&String>) -> Result<()> {
        let others = self.cache.entries().into_iter().filter(|entry| !kept.contains(&Ledger::name(entry.layout)));
        others.filter(|entry| Field::is_own_file(&entry.path)).try_for_each(|entry| delete(&entry.path))
    }
}

fn delete(file: &Path) -> Result<()> {
    fs::remove_file(file).with_context(|| format!("cannot delete {}", file.display()))
}
