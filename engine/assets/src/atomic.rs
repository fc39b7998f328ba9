//! Writing a file so that it appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, Result};

/// A hidden file that takes another's place once it is whole. One that is dropped before then is deleted.
#[derive(Debug)]
pub struct DraftFile {
    /// As it was given, for errors.
    path: PathBuf,
    /// With links followed.
    target: PathBuf,
    out: BufWriter<File>,
    draft: TempPath,
}

impl DraftFile {
    /// Starts the name of every draft, so that one which a killed program left can be told from any other file.
    pub const PREFIX: &str = ".pluvia-draft-";

    /// Starts one beside `path`, whose folder must exist.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        if target.exists() && !target.is_file() {
            return Err(Error::write(path, io::Error::other("it is a folder or a device")));
        }
        // Opened here so that it gets a normal file's permissions, not a temporary file's private ones.
        let folder = target.parent().unwrap_or(&target);
        let made = tempfile::Builder::new().prefix(Self::PREFIX).make_in(folder, |draft| File::create_new(draft));
        let (file, draft) = made.map_err(|cause| Error::write(path, cause))?.into_parts();
        Ok(Self { path: path.into(), target, out: BufWriter::new(file), draft })
    }

    /// Lets `write` add to it.
    pub fn append(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write(&mut self.out).map_err(|cause| Error::write(&self.path, cause))
    }

    /// Puts it in the file's place, with the old file's permissions.
    pub fn finish(self) -> Result<()> {
        let Self { path, target, out, draft } = self;
        let replace = || {
            let file = out.into_inner()?;
            file.sync_all()?;
            fs::metadata(&target).map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            draft.persist(&target).map_err(|failure| failure.error)
        };
        replace().map_err(|cause| Error::write(&path, cause))
    }
}

/// Lets `write` fill a [`DraftFile`], and finishes it.
///
/// # Errors
///
/// If the file cannot be written; any old one is then left as it was. Its folder must exist.
pub fn write_atomically(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut draft = DraftFile::create(path)?;
    draft.append(write)?;
    draft.finish()
}
