//! Writes the town as files that Pluvia and other programs open.

mod glb;
mod scene_file;

use std::path::Path;

use anyhow::Result;
use pluvia_frontend::Outputs;

use crate::stage::Stage;

const MODEL: &str = "town.glb";
const SCENE_FILE: &str = "town.toml";

/// Replaces no file. The scene file comes last, so that all it names is there.
pub fn write(stage: &Stage, folder: &Path) -> Result<()> {
    let mut sequences: Vec<_> = stage.volumes.iter().map(|volume| &volume.file).collect();
    sequences.dedup();
    let mut outputs = Outputs::default();
    let made = outputs.claim_folder(folder)?;
    let mut claim = |name: &Path| outputs.claim_new(&folder.join(name));
    let (model_file, scene_file) = (claim(MODEL.as_ref())?, claim(SCENE_FILE.as_ref())?);
    let volume_files = sequences.iter().map(|sequence| claim(sequence.path())).collect::<Result<Vec<_>>>()?;
    let (model, text) = (glb::encode(stage)?, scene_file::describe(MODEL, &stage.volumes)?);
    made.make_folder()?;
    model_file.write(|out| out.write_all(&model))?;
    for (sequence, file) in sequences.iter().zip(volume_files) {
        sequence.save_with(file.path(), sequence.header())?;
    }
    scene_file.write(|out| out.write_all(text.as_bytes()))
}
