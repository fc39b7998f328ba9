//! The inspector's saving of settings.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use pluvia::Settings;
use pluvia::assets::internal::destination;
use pluvia_frontend::Outputs;

/// The settings files that this run has opened or saved, with what each then held. A save replaces no other file, since
/// its name is only a default or a few typed letters.
pub struct SettingsFiles(HashMap<PathBuf, Vec<u8>>);

impl SettingsFiles {
    pub fn new(opened: Option<&Path>) -> Self {
        Self(opened.and_then(|path| Some((destination(path), fs::read(path).ok()?))).into_iter().collect())
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_replaces_only_what_was_opened_or_saved_and_has_not_changed() {
        let folder = tempfile::tempdir().unwrap();
        let [opened, stranger, fresh] = ["opened.toml", "weather.toml", "fresh"].map(|name| folder.path().join(name));
        [&opened, &stranger].iter().for_each(|file| fs::write(file, "# Mine\n").unwrap());
        let (mut files, mut outputs) = (SettingsFiles::new(Some(&opened)), Outputs::default());
        outputs.spare(&opened).unwrap();
        let mut save = |path: &Path| files.save(path, &Settings::default(), &outputs).map_err(|why| why.to_string());

        assert!(save(&stranger).unwrap_err().contains("weather.toml exists"));
        for file in [&opened, &opened, &fresh, &fresh] {
            save(file).unwrap();
            assert_eq!(fs::read_to_string(file).unwrap(), Settings::default().to_toml());
        }
        fs::write(&opened, "# Mine\n").unwrap();
        assert!(save(&opened).unwrap_err().contains("has changed"));
        assert_eq!([opened, stranger].map(|file| fs::read_to_string(file).unwrap()), ["# Mine\n"; 2]);
    }
}
