//! Atomic writes. A file or folder is written under a hidden temporary name, as a *draft*, and then renamed into place.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::files;
use crate::{Error, Result};

/// The drafts that this process has open. A thread holds the lock while it creates, extends or renames one, so that
/// [`abandon_drafts`] misses none.
static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn drafts() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes every draft of this process, and calls `exit` before any thread can start or finish another.
pub fn abandon_drafts(exit: impl FnOnce()) {
    let drafts = drafts();
    drafts.iter().for_each(|draft| delete(draft));
    exit();
}

fn delete(draft: &Path) {
    fs::remove_file(draft).or_else(|_| fs::remove_dir_all(draft)).ok();
}

/// The path of a draft in [`DRAFTS`]. Dropping it deletes the draft.
#[derive(Debug)]
struct DraftPath(PathBuf);

impl DraftPath {
    /// Calls `make` with an unused name beside `target`. The result has ordinary permissions, not a temporary file's.
    fn beside<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, Self)> {
        let (folder, mut drafts) = (target.parent().unwrap_or(target), drafts());
        if !folder.is_dir() {
            return Err(io::Error::new(io::ErrorKind::NotFound, "its folder does not exist"));
        }
        let made = tempfile::Builder::new().prefix(DraftFile::PREFIX).disable_cleanup(true).make_in(folder, make)?;
        let (made, path) = made.into_parts();
        drafts.insert(path.to_path_buf());
        Ok((made, Self(path.to_path_buf())))
    }
}

impl Drop for DraftPath {
    fn drop(&mut self) {
        let mut drafts = drafts();
        if drafts.remove(&self.0) {
            delete(&self.0);
        }
    }
}

/// A temporary file that replaces its target when it is finished. If it is dropped before then, it is deleted.
#[derive(Debug)]
pub struct DraftFile {
    /// The target as the caller named it, for errors.
    path: PathBuf,
    /// The target with symbolic links resolved.
    target: PathBuf,
    out: BufWriter<File>,
    draft: DraftPath,
}

impl DraftFile {
    /// The prefix of every draft's name, by which those that a killed program left can be found.
    pub const PREFIX: &str = ".pluvia-draft-";

    /// Fails if `path` exists and is not a writable file.
    pub fn check(path: &Path) -> Result<()> {
        replaceable(path).map(drop).map_err(|cause| Error::write(path, cause))
    }

    /// Creates a draft beside `path`, whose folder must exist.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let (path, target) = (path.as_ref(), files::destination(path.as_ref()));
        let start = || {
            let old = replaceable(&target)?;
            let (file, draft) = DraftPath::beside(&target, |draft| File::create_new(draft))?;
            // A private file's contents stay private while they are written.
            old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            Ok((file, draft))
        };
        let (file, draft) = start().map_err(|cause| Error::write(path, cause))?;
        Ok(Self { path: path.into(), target, out: BufWriter::new(file), draft })
    }

    /// Appends what `write` writes.
    pub fn append(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write(&mut self.out).map_err(|cause| Error::write(&self.path, cause))
    }

    /// Renames it over the target, keeping the old file's owner and permissions.
    pub fn finish(self) -> Result<()> {
        let Self { path, target, out, draft } = self;
        let replace = || {
            let mut file = out.into_inner()?;
            file.sync_all()?;
            if let Some(old) = replaceable(&target)? {
                if take_owner(&file, &old).is_err() {
                    return overwrite(&target, &mut file, &draft);
                }
                // A change of owner may clear some permission bits.
                file.set_permissions(old.permissions())?;
            }
            // Some of Windows' file systems cannot rename an open file.
            drop(file);
            let _drafts = drafts();
            fs::rename(&draft.0, &target)
        };
        replace().map_err(|cause| Error::write(&path, cause))
    }
}

/// The metadata of the file at `path`, if there is one. A rename needs only a writable folder, so this checks that the
/// file is writable too.
fn replaceable(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(cause),
        Ok(old) if !old.is_file() => Err(io::Error::other("it is a folder or a device")),
        // The system would let root write a read-only file.
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        }
        Ok(old) => File::options().write(true).open(path).map(|_| Some(old)),
    }
}

#[cfg(unix)]
fn take_owner(file: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let owner = |of: &Metadata| (of.uid(), of.gid());
    if owner(&file.metadata()?) == owner(old) { Ok(()) } else { fchown(file, Some(old.uid()), Some(old.gid())) }
}

/// On other systems a file inherits its access rights from its folder.
#[cfg(not(unix))]
fn take_owner(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}

/// Copies the draft over the target. Only root can change a file's owner, so this is how another user's file keeps its
/// own. The copy can fail midway; the draft is then kept, as the only complete version.
fn overwrite(target: &Path, file: &mut File, draft: &DraftPath) -> io::Result<()> {
    let (mut old, mut drafts) = (File::options().write(true).open(target)?, drafts());
    let copied = file.rewind().and_then(|()| io::copy(file, &mut old));
    copied.and_then(|length| old.set_len(length)).and_then(|()| old.sync_all()).map_err(|cause| {
        drafts.remove(&draft.0);
        io::Error::new(cause.kind(), format!("{cause}; all that it should hold is in {}", draft.0.display()))
    })
}

/// Writes a file atomically, through a [`DraftFile`].
///
/// # Errors
///
/// If the file is read-only or cannot be written; any old one is then left as it was. Its folder must exist.
pub fn write_atomically(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut draft = DraftFile::create(path)?;
    draft.append(write)?;
    draft.finish()
}

/// A temporary folder that is renamed when it is finished. If it is dropped before then, it is deleted.
#[derive(Debug)]
pub struct DraftFolder {
    path: PathBuf,
    draft: DraftPath,
}

impl DraftFolder {
    /// Creates a draft beside `path`, and any missing parent folders.
    pub fn create(path: &Path) -> Result<Self> {
        let target = files::destination(path);
        let made = fs::create_dir_all(target.parent().unwrap_or(&target))
            .and_then(|()| DraftPath::beside(&target, |draft| fs::create_dir(draft)));
        Ok(Self { path: path.into(), draft: made.map_err(|cause| Error::write(path, cause))?.1 })
    }

    /// Copies a file to `name`, a relative path within it.
    pub fn copy(&self, original: &Path, name: &Path) -> Result<()> {
        let (mut original, copy) = (files::open(original)?, self.draft.0.join(name));
        let made = {
            let _drafts = drafts();
            fs::create_dir_all(copy.with_file_name("")).and_then(|()| File::create_new(copy))
        };
        made.and_then(|mut copy| io::copy(&mut original, &mut copy).and_then(|_| copy.sync_all()))
            .map_err(|cause| Error::write(&self.path.join(name), cause))
    }

    /// Renames it into place.
    pub fn finish(self) -> Result<()> {
        let _drafts = drafts();
        fs::rename(&self.draft.0, files::destination(&self.path)).map_err(|cause| Error::write(&self.path, cause))
    }
}
