//! Finding and reading files.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// The file that a name in another file refers to, as it would on Windows, where many such files are made: with either
/// slash, in any letter case. A name with a drive letter that leads nowhere is looked for in `folder`.
pub(crate) fn locate(folder: &Path, name: &str) -> PathBuf {
    let name = if folder.join(name).exists() { name } else { name.trim() }.replace('\\', "/");
    let exact = folder.join(&name);
    if exact.exists() {
        return exact;
    }
    let name = if name.get(1..3) == Some(":/") { name.rsplit('/').next().unwrap_or_default() } else { &name };
    Path::new(name).components().fold(folder.to_owned(), |path, part| {
        let wanted = part.as_os_str().to_string_lossy().to_lowercase();
        let other_case = || {
            let names = fs::read_dir(Path::new(".").join(&path)).ok()?.flatten().map(|entry| entry.file_name());
            names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min()
        };
        let found = if path.join(part).exists() { None } else { other_case() };
        path.join(found.as_deref().unwrap_or(part.as_os_str()))
    })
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
