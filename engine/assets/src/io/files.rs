//! Finding and reading files.

use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::names::folded;
use crate::{Error, Result};

/// Finds a file that another names, as Windows would, where many are made: with either slash, in any letter case or
/// Unicode form. If a path with a drive letter does not exist, its file name is looked for in `folder`.
pub(crate) fn locate(folder: &Path, name: &str) -> PathBuf {
    let name = if folder.join(name).exists() { name } else { name.trim() }.replace('\\', "/");
    let exact = folder.join(&name);
    if exact.exists() {
        return exact;
    }
    let name = if name.get(1..3) == Some(":/") { name.rsplit('/').next().unwrap_or_default() } else { &name };
    Path::new(name).components().fold(folder.to_owned(), |path, part| {
        let wanted = folded(&part.as_os_str().to_string_lossy());
        let other_case = || {
            let names = fs::read_dir(Path::new(".").join(&path)).ok()?.flatten().map(|entry| entry.file_name());
            names.filter(|name| folded(&name.to_string_lossy()) == wanted).min()
        };
        let found = if path.join(part).exists() { None } else { other_case() };
        path.join(found.as_deref().unwrap_or(part.as_os_str()))
    })
}

/// The absolute path that a write to `path` would reach, with every symbolic link resolved. The file need not exist.
pub fn destination(path: &Path) -> PathBuf {
    /// Linux follows no more than this.
    const MOST_LINKS: u32 = 40;
    fn follow(path: &Path, links: &mut u32) -> PathBuf {
        if let Ok(found) = path.canonicalize() {
            return found;
        }
        let (Some(folder), Some(last)) = (path.parent(), path.components().next_back()) else { return path.into() };
        let folder = follow(folder, links);
        match (last, folder.join(last).read_link()) {
            (Component::ParentDir, _) => folder.parent().unwrap_or(&folder).into(),
            (_, Ok(target)) if *links < MOST_LINKS => {
                *links += 1;
                follow(&folder.join(target), links)
            }
            _ => folder.join(last),
        }
    }
    follow(&std::path::absolute(path).unwrap_or_else(|_| path.into()), &mut 0)
}

/// Whether a path has an extension, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Opens a file, but not a pipe or a device, which might never end.
pub(crate) fn open(path: &Path) -> Result<fs::File> {
    let open =
        |found: fs::Metadata| if found.is_file() { fs::File::open(path) } else { Err(io::Error::other("not a file")) };
    fs::metadata(path).and_then(open).map_err(|cause| Error::read(path, cause))
}

/// Reads a file of up to `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (mut file, mut bytes) = (open(path)?, Vec::new());
    if file.metadata().is_ok_and(|found| found.len() > limit) {
        return Err(Error::content(path, format!("it is over the limit of {} MiB", limit >> 20)));
    }
    file.read_to_end(&mut bytes).map_err(|cause| Error::read(path, cause))?;
    Ok(bytes)
}
