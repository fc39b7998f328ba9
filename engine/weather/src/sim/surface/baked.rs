//! A cover map that is drawn once, saved, and played back.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use glam::{UVec4, Vec3Swizzles};
use pluvia_assets::CoverFile;
use pluvia_gpu::{Commands, Readback};

use super::Surfaces;
use crate::collision::sources::Sources;
use crate::frame::{Result, Settings};

/// A baked map is valid for winds within this many metres a second of the one that it was baked for.
const WIND_TOLERANCE: f32 = 0.5;

/// A baked cover map: where rain reaches among a scene's still sources, in one wind. To use it, save it and name the
/// file in `cover.file`.
#[derive(Clone, Debug)]
pub struct BakedCover(pub(crate) Arc<CoverFile>);

impl BakedCover {
    /// Reads a `.pcov` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(CoverFile::load(path)?.into()))
    }

    /// Writes a `.pcov` file atomically: it appears whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(self.0.save(path)?)
    }

    /// The number of columns along the map's side, and the metres between them.
    pub fn grid(&self) -> (u32, f64) {
        (self.0.resolution, self.0.spacing)
    }

    pub(crate) fn mismatch(&self, sources: &Sources, settings: &Settings) -> Option<&'static str> {
        let present: HashSet<_> = sources.fingerprints().map(|found| found.0).collect();
        let known: HashSet<_> = self.0.sources.iter().chain(&self.0.left_out).collect();
        if !self.0.sources.iter().all(|source| present.contains(source)) {
            Some("something that it was baked from has moved, changed or gone")
        } else if sources.fingerprints().any(|(source, has_moved)| !has_moved && !known.contains(&source)) {
            Some("something has been added since it was baked")
        } else if settings.rain.wind.xz().distance(self.0.wind) > WIND_TOLERANCE {
            Some("it was baked for another wind")
        } else if settings.cover.edge != self.0.edge {
            Some("it was baked with another cover.edge")
        } else {
            None
        }
    }
}

impl Surfaces {
    /// Requests a readback of the state buffer, for [`cover_file`](Self::cover_file).
    pub fn request_map(&self, commands: &mut Commands<'_>, readback: &mut Readback<UVec4>) {
        readback.request(commands, self.state.copies.current(), self.state.first_cell(), ());
    }

    /// Converts the near window of a state that was read back into a file. The caller fills in its lists of sources.
    pub fn cover_file(&self, state: &[UVec4], settings: &Settings) -> CoverFile {
        let (near, mut file) = (&self.cover.windows[0], CoverFile::default());
        file.entries = packed_columns(state, near.entries());
        (file.resolution, file.spacing, file.first_tile) =
            ((near.entries().len() as u32 / 2).isqrt(), near.spacing, near.tiles.first_cell());
        (file.datum, file.wind, file.edge) = (self.cover.datum, settings.rain.wind.xz(), settings.cover.edge);
        file
    }
}

/// Compacts a window: the top floors at `tops` in the state, then their lower floors without the pool's gaps.
pub(super) fn packed_columns(state: &[UVec4], tops: Range<u32>) -> Vec<UVec4> {
    let mut packed = state[tops.start as usize..tops.end as usize].to_vec();
    for top in tops.clone().step_by(2) {
        let (mut entry, mut upper) = (top, (top - tops.start) as usize);
        while state[entry as usize].y != 0 {
            entry = entry.wrapping_add(state[entry as usize].y);
            packed[upper].y = (packed.len() - upper) as u32;
            upper = packed.len();
            packed.extend(&state[entry as usize..][..2]);
        }
    }
    packed
}

/// The baked cover map that a world is using, and the file that it came from.
pub struct CoverPlayback {
    path: PathBuf,
    modified: Option<SystemTime>,
    pub cover: BakedCover,
    /// Whether a step has compared it with the sources.
    pub checked: bool,
}

impl CoverPlayback {
    /// Loads the file at `path`, unless `open` is the same file and that has not been modified since.
    pub fn open(path: Option<&Path>, open: Option<&Self>) -> Result<Option<Self>> {
        let Some(path) = path else { return Ok(None) };
        let modified = path.metadata().and_then(|file| file.modified()).ok();
        let open = open
            .filter(|open| open.path == path && (modified.is_none() || open.modified == modified))
            .map(|open| Ok((open.cover.clone(), open.checked)));
        let (cover, checked) = open.unwrap_or_else(|| BakedCover::load(path).map(|cover| (cover, false)))?;
        Ok(Some(Self { path: path.into(), modified, cover, checked }))
    }
}
