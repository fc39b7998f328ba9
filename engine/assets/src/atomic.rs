//! Writing a file so that it appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::{Error, Result};

/// Lets `write` fill a draft beside `path`, which then takes the file's place and keeps its permissions.
///
/// # Errors
///
/// If the file cannot be written; any old one is then left as it was. Its folder must exist.
pub fn write_atomically(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let path = path.as_ref();
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let replace = || {
        let (folder, old) = (target.parent().unwrap_or(&target), fs::metadata(&target).ok());
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is a folder or a device"));
        }
        // Opened here so that it gets a normal file's permissions, not a temporary file's private ones.
        let draft = tempfile::Builder::new().prefix(".pluvia").make_in(folder, |draft| File::create_new(draft))?;
        let mut out = BufWriter::new(draft.as_file());
        write(&mut out)?;
        out.into_inner()?.sync_all()?;
        old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(|cause| Error::Write { path: path.into(), cause })
}
