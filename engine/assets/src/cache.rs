//! Baked fields kept on disk by content hash.

use std::fs;
use std::path::PathBuf;
use std::sync::Once;

use glam::IVec3;

use crate::{Error, Field, Layout, Result};

/// A folder of baked cells. Any number of threads and processes may share one, and any file in it may be deleted.
#[derive(Debug)]
pub struct FieldCache {
    dir: PathBuf,
    unwritable: Once,
}

impl FieldCache {
    /// A cache in `dir`, which is created when the first field is stored.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into(), unwritable: Once::new() }
    }

    /// Loads a cell's field, or bakes and stores it if its entry is missing or damaged.
    ///
    /// A folder that cannot be written costs only time, and is reported once as a `tracing` warning.
    pub fn fetch(&self, layout: &Layout, cell: IVec3) -> Field {
        let entry = self.entry(layout, cell);
        let fits =
            |field: &Field| field.resolution() == layout.resolution() && field.bounds() == layout.cell_bounds(cell);
        Field::load(&entry).ok().filter(fits).unwrap_or_else(|| {
            let field = layout.bake(cell);
            if let Err(error) = self.create_dir().and_then(|()| field.save(&entry)) {
                self.unwritable.call_once(|| tracing::warn!("baked fields are not being cached: {error}"));
            }
            field
        })
    }

    /// Whether a cell has an entry. The entry is not read, so it may yet prove damaged.
    pub fn contains(&self, layout: &Layout, cell: IVec3) -> bool {
        self.entry(layout, cell).is_file()
    }

    fn create_dir(&self) -> Result<()> {
        fs::create_dir_all(&self.dir).map_err(|cause| Error::Write { path: self.dir.clone(), cause })
    }

    fn entry(&self, layout: &Layout, cell: IVec3) -> PathBuf {
        self.dir.join(format!("{}.ktx2", blake3::Hash::from(layout.key(cell))))
    }
}
