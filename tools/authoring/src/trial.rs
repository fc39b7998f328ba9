//! A trial bake: fields, and the marks that they were made with, kept aside until they are applied.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pluvia_assets::{Field, FieldCache, Marks, Scene};
use pluvia_frontend::Outputs;

use crate::edit::SceneEdit;
use crate::ledger::Ledger;
use crate::project::{Project, Source};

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

    /// Gives the trial's marks, if it has any, to a scene as it is on disk. The edit can then be saved.
    pub fn mark(&self, scene: &mut Scene) -> Result<Option<SceneEdit>> {
        if self.ledger.marks.is_empty() {
            return Ok(None);
        }
        let mut edit = SceneEdit::open(scene, &self.scene)?;
        self.mark_in(&mut edit, scene).map(|()| Some(edit))
    }

    /// The same, in an edit that is under way.
    pub fn mark_in(&self, edit: &mut SceneEdit, scene: &mut Scene) -> Result<()> {
        let mut marks = Marks::default();
        self.ledger.marks.iter().try_for_each(|(key, value)| marks.set(key, value))?;
        edit.mark(scene, &self.ledger.nodes, marks)?;
        edit.check(scene)
    }

    /// The paths of the sources for which neither the trial nor a project that has its marks has a field.
    pub fn lost_fields(&self, project: &Project) -> Result<Vec<String>> {
        let held: HashSet<_> =
            self.cache.entries().iter().chain(&project.cache.entries()).map(|entry| entry.layout).collect();
        let is_lost = |source: &&Source| source.field.as_ref().is_some_and(|field| !held.contains(&field.fingerprint));
        Ok(self.sources(project)?.into_iter().filter(is_lost).map(|source| project.path_of(source)).collect())
    }

    /// Moves its fields to the cache of a project that has its marks, and ends the trial. The scene file should change
    /// only once they are in place, so that is when `save` is called.
    pub fn apply(&self, project: &Project, outputs: &mut Outputs, save: impl FnOnce() -> Result<()>) -> Result<()> {
        let sources = self.sources(project)?;
        Ledger::read(project.cache.dir(), &self.scene)?;
        for field in self.cache.entries() {
            let home = project.cache.dir().join(field.path.file_name().unwrap_or_default());
            fs::rename(&field.path, &home).with_context(|| format!("cannot write {}", home.display()))?;
        }
        save()?;
        Ledger::update(project, &sources, outputs)?;
        self.discard()
    }

    fn sources<'a>(&self, project: &'a Project) -> Result<Vec<&'a Source>> {
        let (mut sources, mut now) = (project.chosen(&self.ledger.nodes)?, Ledger::default());
        sources.retain(|source| self.ledger.sources.contains_key(&project.path_of(source)));
        now.note(project, &sources);
        ensure!(now.sources == self.ledger.sources, "the scene has changed since the trial; bake the trial again");
        Ok(sources)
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
