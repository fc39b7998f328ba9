//! Tells whether two paths name one file.

use std::io;
use std::path::{Path, PathBuf};

use pluvia_assets::destination;

/// Equal for two names of one file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Identity {
    /// The numbers of the device and of the file on it, which hard links share too.
    Existing([u64; 2]),
    Future(PathBuf),
}

impl Identity {
    pub fn of(path: &Path) -> Self {
        /// As their file systems do by default.
        const IGNORES_CASE: bool = cfg!(any(windows, target_vendor = "apple"));
        // Resolved first, since `new/../file` names an existing file even if `new` does not exist yet.
        let path = destination(path);
        match numbers(&path) {
            Ok(numbers) => Self::Existing(numbers),
            Err(_) if IGNORES_CASE => Self::Future(path.to_string_lossy().to_lowercase().into()),
            Err(_) => Self::Future(path),
        }
    }
}

#[cfg(unix)]
fn numbers(path: &Path) -> io::Result<[u64; 2]> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().map(|found| [found.dev(), found.ino()])
}

#[cfg(windows)]
fn numbers(path: &Path) -> io::Result<[u64; 2]> {
    let found = winapi_util::file::information(winapi_util::Handle::from_path_any(path)?)?;
    Ok([found.volume_serial_number(), found.file_index()])
}
