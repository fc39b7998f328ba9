//! The CSV file of drops' paths.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pluvia::PathPoint;
use tempfile::NamedTempFile;

/// Takes the place of the file only once it is whole.
pub struct PathFile {
    path: PathBuf,
    writer: BufWriter<NamedTempFile>,
}

impl PathFile {
    pub fn create(path: &Path) -> Result<Self> {
        let start = || {
            let draft =
                tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |draft| File::create_new(draft))?;
            let mut writer = BufWriter::new(draft);
            writeln!(writer, "drop,time,x,y,z,hit").map(|()| writer)
        };
        Ok(Self { path: path.into(), writer: start().with_context(|| failure(path))? })
    }

    pub fn write(&mut self, points: &[PathPoint]) -> Result<()> {
        let row = |&PathPoint { drop, time, position: at, hit, .. }| {
            writeln!(self.writer, "{drop},{:.7},{:.4},{:.4},{:.4},{}", time.max(0.0), at.x, at.y, at.z, u8::from(hit))
        };
        points.iter().try_for_each(row).with_context(|| failure(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        let draft = self.writer.into_inner().map_err(|error| error.into_error());
        draft.and_then(|draft| Ok(draft.persist(&self.path)?)).map(drop).with_context(|| failure(&self.path))
    }
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
