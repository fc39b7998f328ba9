//! Baked fields kept on disk by content hash.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Once;

use glam::IVec3;

use super::layout::Layout;
use crate::{Error, Field, Result};

/// A folder of baked cells. Any number of threads and processes may share one, and any file in it may be deleted.
#[derive(Debug)]
pub struct FieldCache {
    dir: PathBuf,
    unwritable: Once,
}

/// A file in a cache whose name is that of a baked cell.
#[derive(Clone, Debug)]
pub struct CacheEntry {
    /// The file.
    pub path: PathBuf,
    /// The [`Layout::fingerprint`] that it belongs to.
    pub layout: [u8; 32],
    /// Its cell in that layout.
    pub cell: IVec3,
    /// Its size on disk.
    pub bytes: u64,
}

impl FieldCache {
    /// A cache in `dir`, which is created when the first field is stored.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into(), unwritable: Once::new() }
    }

    /// Its folder.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// A cell's field, unless its entry is missing or damaged.
    pub fn load(&self, layout: &Layout, cell: IVec3) -> Option<Field> {
        let fits =
            |field: &Field| field.resolution() == layout.resolution() && field.bounds() == layout.cell_bounds(cell);
        Field::load(self.entry(layout, cell)).ok().filter(fits)
    }

    /// Stores a cell's field.
    pub fn store(&self, layout: &Layout, cell: IVec3, field: &Field) -> Result<()> {
        fs::create_dir_all(&self.dir).map_err(|cause| Error::write(&self.dir, cause))?;
        field.save(self.entry(layout, cell))
    }

    /// As [`Self::store`], but the first failure is a `tracing` warning and the rest are silent.
    pub fn offer(&self, layout: &Layout, cell: IVec3, field: &Field) {
        if let Err(error) = self.store(layout, cell, field) {
            self.unwritable.call_once(|| tracing::warn!("baked fields are not being cached: {error}"));
        }
    }

    /// Whether a cell has an entry. The entry is not read, so it may yet prove damaged.
    pub fn contains(&self, layout: &Layout, cell: IVec3) -> bool {
        self.entry(layout, cell).is_file()
    }

    /// Every entry, in the order of their names. None is read, and links are not entries.
    pub fn entries(&self) -> Vec<CacheEntry> {
        let entry = |found: fs::DirEntry| {
            let name = found.file_name().into_string().ok()?;
            let (hash, cell) = name.strip_suffix(".ktx2")?.split_once('.')?;
            let cell: Vec<i32> = cell.split('_').map(|number| number.parse().ok()).collect::<Option<_>>()?;
            let (layout, cell) = (blake3::Hash::from_hex(hash).ok()?.into(), IVec3::from_array(cell.try_into().ok()?));
            let file = found.metadata().ok().filter(|file| file.is_file() && name == entry_name(layout, cell))?;
            Some(CacheEntry { path: found.path(), layout, cell, bytes: file.len() })
        };
        let mut entries: Vec<_> = fs::read_dir(&self.dir).into_iter().flatten().flatten().filter_map(entry).collect();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        entries
    }

    fn entry(&self, layout: &Layout, cell: IVec3) -> PathBuf {
        self.dir.join(entry_name(layout.fingerprint(), cell))
    }
}

fn entry_name(layout: [u8; 32], IVec3 { x, y, z }: IVec3) -> String {
    format!("{}.{x}_{y}_{z}.ktx2", blake3::Hash::from(layout))
}
