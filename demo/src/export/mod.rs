//! Writes the town as files that Pluvia and other programs open.

mod glb;
mod scene_file;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use pluvia::assets::internal::write_atomically;

use crate::stage::Stage;

const MODEL: &str = "town.glb";
const SCENE_FILE: &str = "town.toml";

/// Replaces no file. The scene file comes last, so that all it names is there.
pub fn write(stage: &Stage, folder: &Path) -> Result<()> {
    let mut sequences: Vec<_> = stage.volumes.iter().map(|volume| &volume.file).collect();
    sequences.dedup();
    let names = [MODEL, SCENE_FILE].map(Path::new).into_iter().chain(sequences.iter().map(|file| file.path()));
    for file in names.map(|name| folder.join(name)) {
        ensure!(!file.exists(), "{} exists already", file.display());
    }
    let (model, text) = (glb::encode(stage)?, scene_file::describe(MODEL, &stage.volumes)?);
    std::fs::create_dir_all(folder).with_context(|| format!("cannot write {}", folder.display()))?;
    write_atomically(folder.join(MODEL), |out| out.write_all(&model))?;
    sequences.iter().try_for_each(|file| file.save_with(folder.join(file.path()), file.header()))?;
    Ok(write_atomically(folder.join(SCENE_FILE), |out| out.write_all(text.as_bytes()))?)
}
