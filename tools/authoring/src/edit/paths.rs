//! The files that a scene file names, by paths from its own folder.

use std::path::{Component, Path};

use anyhow::{Context, Result};
use pluvia::Settings;
use pluvia_assets::destination;

use super::{SceneEdit, TableAt};

impl SceneEdit {
    /// Adds a `[[model]]` or a `[[volume]]` for a file.
    pub fn add_file(&mut self, kind: &'static str, file: &Path) -> Result<TableAt> {
        let found = file.canonicalize().with_context(|| format!("cannot read {}", file.display()))?;
        let (name, at) = (self.name_of(&found)?, self.add(kind));
        self.set(at, "file", name).map(|()| at)
    }

    /// Makes it the text of a file at another path, which names the same files.
    pub fn move_to(&mut self, path: &Path) -> Result<()> {
        let old = std::mem::replace(&mut self.path, path.into());
        let listed = ["model", "volume"].map(|kind| (kind, self.count(kind)));
        let listed = listed
            .into_iter()
            .flat_map(|(kind, count)| (0..count).map(move |index| (TableAt::Listed(kind, index), "file")));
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
