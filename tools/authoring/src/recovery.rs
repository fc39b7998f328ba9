//! Keeps a scene's unsaved text in the user's data folder, so that it outlives a close or a crash.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use pluvia_assets::{unknown_version, write_atomically};
use serde_json::{Value, json};

use crate::ledger::Ledger;

const VERSION: u32 = 1;
/// How many editors may have one scene open.
const SLOTS: usize = 16;

/// One editor's file for one scene. A lock beside it keeps other editors from taking it.
pub struct Recovery {
    file: PathBuf,
    _lock: File,
}

#[derive(serde::Deserialize)]
pub struct Unsaved {
    /// The scene file that it was made from, if there was one.
    pub base: Option<String>,
    pub text: String,
}

impl Recovery {
    pub fn default_folder() -> Option<PathBuf> {
        Some(dirs::data_local_dir()?.join("pluvia").join("unsaved"))
    }

    /// Takes a file that no other editor has: if possible, one with work in it.
    pub fn take(folder: &Path, scene: &Path) -> Result<Self> {
        let refusal = || format!("cannot keep unsaved work in {}", folder.display());
        fs::create_dir_all(folder).with_context(refusal)?;
        let mut files: Vec<_> =
            (0..SLOTS).map(|slot| folder.join(format!("{}.{slot}.json", Ledger::label(scene)))).collect();
        files.sort_by_key(|file| !file.exists());
        for file in files {
            let lock = File::options().write(true).create(true).truncate(false).open(file.with_extension("lock"));
            let lock = lock.with_context(refusal)?;
            if !matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
                return Ok(Self { file, _lock: lock });
            }
        }
        bail!("{} is open in {SLOTS} editors already", scene.display())
    }

    /// A file that cannot be read is an error, so that it is not overwritten.
    pub fn read(&self) -> Result<Option<Unsaved>> {
        let read = || {
            let saved: Value = serde_json::from_slice(&fs::read(&self.file)?)?;
            if saved["version"] != VERSION {
                bail!(unknown_version(&saved["version"], VERSION));
            }
            Ok(serde_json::from_value(saved)?)
        };
        let refusal =
            || format!("cannot read the unsaved work in {}; move that file away to go on", self.file.display());
        self.file.exists().then(read).transpose().with_context(refusal)
    }

    pub fn write(&self, scene: &Path, base: Option<&str>, text: &str) -> Result<()> {
        let saved = json!({ "version": VERSION, "scene": scene.to_string_lossy(), "base": base, "text": text });
        Ok(write_atomically(&self.file, |out| writeln!(out, "{saved:#}"))?)
    }

    pub fn clear(&self) {
        fs::remove_file(&self.file).ok();
    }
}
