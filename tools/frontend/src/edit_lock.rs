//! Makes the programs that read, change and write back one file take turns, so that neither loses the other's change.

use std::fs::File;
use std::path::Path;

use pluvia_assets::destination;

/// The turn to edit a file, until it is dropped or the process ends. A process may hold only one at a time.
///
/// A write replaces the file with another, so the lock is on its folder. Where the system cannot lock that, edits do
/// not wait.
pub struct EditLock {
    _folder: Option<File>,
}

impl EditLock {
    /// Waits for the turn. Take it before reading the file.
    #[must_use]
    pub fn on(file: &Path) -> Self {
        let folder = destination(file).parent().and_then(|folder| File::open(folder).ok());
        Self { _folder: folder.filter(|folder| folder.lock().is_ok()) }
    }
}
