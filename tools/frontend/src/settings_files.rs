//! Saves settings from a running program.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use pluvia::Settings;
use pluvia_assets::destination;

use crate::Outputs;

/// The settings files that this run has opened or saved, with their contents at the time. A save replaces no other
/// existing file, since the user gave only a default or hastily typed name, with no prompt to confirm.
pub struct SettingsFiles(HashMap<PathBuf, Vec<u8>>);

impl SettingsFiles {
    /// `opened` is the file that the run has just read, if any.
    pub fn new(opened: Option<&Path>) -> Self {
        Self(opened.and_then(|path| Some((destination(path), fs::read(path).ok()?))).into_iter().collect())
    }

    /// Writes a new file, or one of these that nothing else has changed.
    pub fn save(&mut self, path: &Path, settings: &Settings, outputs: &Outputs) -> Result<()> {
        // A copy, since one file may be saved again and again.
        let (target, mut outputs) = (destination(path), outputs.clone());
        let output = match self.0.get(&target).filter(|_| target.exists()) {
            Some(known) => {
                let is_untouched = fs::read(path).is_ok_and(|now| now == *known);
                ensure!(is_untouched, "{} has changed since it was opened; save under another name", path.display());
                outputs.claim_edited(path)?
            }
            None => outputs.claim_new(path)?,
        };
        let text = settings.to_toml();
        output.write(|out| out.write_all(text.as_bytes()))?;
        self.0.insert(target, text.into());
        Ok(())
    }
}
