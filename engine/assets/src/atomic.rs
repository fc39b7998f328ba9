//! Writing a file or a folder so that it appears whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Error, Result, files};

/// The drafts of this process. Whatever makes one, adds to one or puts one in its place holds the lock meanwhile.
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

/// The path of a listed draft, which is deleted with it.
#[derive(Debug)]
struct Listed(PathBuf);

impl Listed {
    /// `make` is given a free name beside `target`. What it makes has ordinary permissions, not a temporary file's.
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

impl Drop for Listed {
    fn drop(&mut self) {
        let mut drafts = drafts();
        if drafts.remove(&self.0) {
            delete(&self.0);
        }
    }
}

/// A hidden file that takes another's place once it is whole. One that is dropped before then is deleted.
#[derive(Debug)]
pub struct DraftFile {
    /// As it was given, for errors.
    path: PathBuf,
    /// With links followed.
    target: PathBuf,
    out: BufWriter<File>,
    draft: Listed,
}

impl DraftFile {
    /// Starts the name of every draft, so that one which a killed program left can be told from any other file.
    pub const PREFIX: &str = ".pluvia-draft-";

    /// Refuses a path at which there is something other than a file that may be written.
    pub fn check(path: &Path) -> Result<()> {
        replaceable(path).map(drop).map_err(|cause| Error::write(path, cause))
    }

    /// Starts one beside `path`, whose folder must exist.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let (path, target) = (path.as_ref(), files::destination(path.as_ref()));
        let start = || {
            let old = replaceable(&target)?;
            let (file, draft) = Listed::beside(&target, |draft| File::create_new(draft))?;
            // What was private stays so while it is written.
            old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            Ok((file, draft))
        };
        let (file, draft) = start().map_err(|cause| Error::write(path, cause))?;
        Ok(Self { path: path.into(), target, out: BufWriter::new(file), draft })
    }

    /// Lets `write` add to it.
    pub fn append(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write(&mut self.out).map_err(|cause| Error::write(&self.path, cause))
    }

    /// Puts it in the file's place, with the old file's owner and permissions.
    pub fn finish(self) -> Result<()> {
        let Self { path, target, out, draft } = self;
        let replace = || {
            let mut file = out.into_inner()?;
            file.sync_all()?;
            if let Some(old) = replaceable(&target)? {
                if take_owner(&file, &old).is_err() {
                    return overwrite(&target, &mut file, &draft);
                }
                // A change of owner may clear some of them.
                file.set_permissions(old.permissions())?;
            }
            let _drafts = drafts();
            fs::rename(&draft.0, &target)
        };
        replace().map_err(|cause| Error::write(&path, cause))
    }
}

/// The file that is at a path, if any. A rename asks only whether the folder may be written, so the file is asked here.
fn replaceable(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(cause),
        Ok(old) if !old.is_file() => Err(io::Error::other("it is a folder or a device")),
        // The system would let an administrator write it all the same.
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

/// Elsewhere, who may use a file follows from its folder.
#[cfg(not(unix))]
fn take_owner(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}

/// Only an administrator can give a file away, so a colleague's file keeps its owner by taking the draft's bytes. That can
/// fail midway, and the draft is then the only whole copy.
fn overwrite(target: &Path, file: &mut File, draft: &Listed) -> io::Result<()> {
    let (mut old, mut drafts) = (File::options().write(true).open(target)?, drafts());
    let copied = file.rewind().and_then(|()| io::copy(file, &mut old));
    copied.and_then(|length| old.set_len(length)).and_then(|()| old.sync_all()).map_err(|cause| {
        drafts.remove(&draft.0);
        io::Error::new(cause.kind(), format!("{cause}; all that it should hold is in {}", draft.0.display()))
    })
}

/// Lets `write` fill a [`DraftFile`], and finishes it.
///
/// # Errors
///
/// If the file is read-only or cannot be written; any old one is then left as it was. Its folder must exist.
pub fn write_atomically(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut draft = DraftFile::create(path)?;
    draft.append(write)?;
    draft.finish()
}

/// A hidden folder that takes its name once it is whole. One that is dropped before then is deleted.
#[derive(Debug)]
pub struct DraftFolder {
    path: PathBuf,
    draft: Listed,
}

impl DraftFolder {
    /// Starts one beside `path`, and makes the folders above it.
    pub fn create(path: &Path) -> Result<Self> {
        let target = files::destination(path);
        let made = fs::create_dir_all(target.parent().unwrap_or(&target))
            .and_then(|()| Listed::beside(&target, |draft| fs::create_dir(draft)));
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

    /// Gives it its name.
    pub fn finish(self) -> Result<()> {
        let _drafts = drafts();
        fs::rename(&self.draft.0, files::destination(&self.path)).map_err(|cause| Error::write(&self.path, cause))
    }
}
