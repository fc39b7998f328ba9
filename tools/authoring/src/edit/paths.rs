//! The files that a scene file names, by paths from its own folder.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use pluvia::Settings;
use pluvia_assets::{NodePaths, Scene, destination, folded};

use super::{SceneEdit, TableAt};
use crate::tree::tops;

impl SceneEdit {
    /// Adds a `[[model]]` or a `[[volume]]` for a file.
    pub fn add_file(&mut self, kind: &'static str, file: &Path) -> Result<TableAt> {
        let found = file.canonicalize().with_context(|| format!("cannot read {}", file.display()))?;
        let (name, at) = (self.name_of(&found)?, self.add(kind));
        self.set(at, "file", name)?;
        self.name_apart(at).map(|()| at)
    }

    /// The files of its models and volumes.
    pub fn placed_files(&mut self) -> Vec<PathBuf> {
        let names = Vec::from_iter(self.placed().into_iter().filter_map(|at| self.get(at, "file")));
        names.iter().filter_map(|name| Some(self.path.with_file_name("").join(name.as_str()?))).collect()
    }

    /// The name of a model's root, or of a volume's file.
    pub fn name(&mut self, at: TableAt) -> Option<String> {
        let mut text = |key| Some(self.get(at, key)?.as_str()?.replace('\\', "/"));
        text("name").or_else(|| Some(Path::new(&text("file")?).file_stem()?.display().to_string()))
    }

    /// Gives a new model a name that no other has. Namesakes are numbered by their order, so their marks would pass from one
    /// to another when one is deleted.
    pub(super) fn name_apart(&mut self, at: TableAt) -> Result<()> {
        let (TableAt::Listed("model", index), Some(own)) = (at, self.name(at)) else { return Ok(()) };
        let taken: Vec<_> = (0..index)
            .filter_map(|other| self.name(TableAt::Listed("model", other)))
            .map(|name| folded(&name))
            .collect();
        let free = (2..).map(|number| format!("{own} {number}")).find(|name| !taken.contains(&folded(name)));
        free.filter(|_| taken.contains(&folded(&own))).map_or(Ok(()), |name| self.set(at, "name", name))
    }

    /// Before a model is deleted, gives its namesakes the numbered names that marks know them by.
    pub fn pin_namesakes(&mut self, scene: &Scene, model: usize) -> Result<()> {
        let (paths, name) =
            (NodePaths::new(&scene.tree), self.name(TableAt::Listed("model", model)).map(|name| folded(&name)));
        let namesakes = tops(scene)
            .enumerate()
            .filter(|&(index, top)| index != model && Some(folded(&scene.tree[top].name)) == name);
        // Rules that name them all, with no number, must go on matching, so it is done only if some rule has a number.
        let is_numbered = name.as_ref().is_some_and(|name| folded(&self.text()).contains(&format!("{name}#")));
        namesakes
            .filter(|_| is_numbered)
            .try_for_each(|(index, top)| self.set(TableAt::Listed("model", index), "name", paths.label(top)))
    }

    fn placed(&mut self) -> Vec<TableAt> {
        let counts = ["model", "volume"].map(|kind| (kind, self.count(kind)));
        counts.into_iter().flat_map(|(kind, count)| (0..count).map(move |index| TableAt::Listed(kind, index))).collect()
    }

    /// Makes it the text of a file at another path, which names the same files.
    pub fn move_to(&mut self, path: &Path) -> Result<()> {
        let old = std::mem::replace(&mut self.path, path.into());
        let listed = self.placed().into_iter().map(|at| (at, "file"));
        let settings = Settings::describe().iter().map(|setting| setting.key());
        let settings = settings.filter(|key| ["file", "map", "texture"].iter().any(|end| key.ends_with(end)));
        for (at, key) in listed.chain(settings.map(|key| (TableAt::Weather, key))).chain([(TableAt::Top, "bakes")]) {
            let name = self.get(at, key).and_then(|value| Some(value.as_str()?.replace('\\', "/")));
            if let Some(name) = name.filter(|name| !name.is_empty() && Path::new(name).is_relative()) {
                let name = self.name_of(&destination(&old.with_file_name("").join(name)))?;
                self.set(at, key, name)?;
            }
        }
        Ok(())
    }

    fn name_of(&self, file: &Path) -> Result<String> {
        let folder = Path::new(".").join(&self.path).with_file_name("").canonicalize();
        let folder = folder.with_context(|| format!("cannot write {}", self.path.display()))?;
        relative(file, &folder).with_context(|| format!("{} is not UTF-8", file.display()))
    }
}

/// The relative path from a folder to a file, with forward slashes. A file on another drive has only its full path.
fn relative(file: &Path, folder: &Path) -> Option<String> {
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return dunce::simplified(file).to_str().map(String::from);
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Option<Vec<_>> =
        up.chain(file.components().skip(shared)).map(|part| part.as_os_str().to_str()).collect();
    Some(parts?.join("/"))
}
