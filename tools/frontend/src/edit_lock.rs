//! Makes the programs that read, change and write back one file take turns, so that neither loses the other's change.

use std::fs::File;
use std::io;
use std::path::Path;

use pluvia_assets::destination;

/// The turn to edit a file, until it is dropped or the process ends. A process may hold only one at a time.
///
/// A write replaces the file with another, so the lock is on its folder. Where the system cannot lock that, edits do
/// not wait.
pub struct EditLock {
    _lock: Option<File>,
}

impl EditLock {
    /// Waits for the turn. Take it before reading the file.
    #[must_use]
    pub fn on(file: &Path) -> Self {
        let lock = destination(file).parent().and_then(|folder| lockable(folder).ok());
        Self { _lock: lock.filter(|lock| lock.lock().is_ok()) }
    }
}

#[cfg(unix)]
fn lockable(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows locks only files, so an empty one among the user's temporary files stands for the folder.
#[cfg(windows)]
fn lockable(folder: &Path) -> io::Result<File> {
    let place = blake3::hash(folder.as_os_str().as_encoded_bytes()).to_hex();
    let path = std::env::temp_dir().join(format!("pluvia-{}.lock", &place[..16]));
    File::options().write(true).create(true).truncate(false).open(path)
}
