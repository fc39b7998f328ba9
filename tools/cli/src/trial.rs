//! A trial bake: fields, and the marks that they were made with, kept aside until they are applied.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pluvia::assets::internal::FieldCache;
use pluvia::assets::{Field, Marks, Scene};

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
        let ledger = Ledger::read(&folder(cache, scene), scene);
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

    /// Deletes its files, and their folder if that holds nothing else.
    pub fn discard(&self) -> Result<()> {
        let fields = self.cache.entries().into_iter().map(|entry| entry.path).filter(|path| Field::is_own_file(path));
        for path in fields.chain([Ledger::file(self.cache.dir(), &self.scene)]).filter(|path| path.exists()) {
            fs::remove_file(&path).with_context(|| format!("cannot delete {}", path.display()))?;
        }
        fs::remove_dir(self.cache.dir()).ok();
        Ok(())
    }
}
