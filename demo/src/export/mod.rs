//! Writes the town as files that Pluvia and other programs open.

mod glb;
mod scene_file;

use std::path::Path;

use anyhow::Result;
use pluvia_demo_renderer::Level;
use pluvia_frontend::Outputs;

const MODEL: &str = "town.glb";
const SCENE_FILE: &str = "town.toml";

/// Never overwrites a file. The scene file is written last, so that every file that it names exists.
pub fn write(level: &Level, folder: &Path) -> Result<()> {
    let mut sequences: Vec<_> = level.volumes.iter().map(|volume| &volume.file).collect();
    sequences.dedup();
    let mut outputs = Outputs::default();
    let made = outputs.claim_folder(folder)?;
    let mut claim = |name: &Path| outputs.claim_new(&folder.join(name));
    let (model_file, scene_file) = (claim(MODEL.as_ref())?, claim(SCENE_FILE.as_ref())?);
    let volume_files = sequences.iter().map(|sequence| claim(sequence.path())).collect::<Result<Vec<_>>>()?;
    let (model, text) = (glb::encode(level)?, scene_file::describe(MODEL, &level.volumes, &level.heaters)?);
    made.make_folder()?;
    model_file.write(|out| out.write_all(&model))?;
    for (sequence, file) in sequences.iter().zip(volume_files) {
        sequence.save_with(file.path(), sequence.header())?;
    }
    scene_file.write(|out| out.write_all(text.as_bytes()))
}
