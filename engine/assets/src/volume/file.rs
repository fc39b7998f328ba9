//! Reads a `.pvol` file.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, ops::Range};

use glam::{DAffine3, IVec3};

use super::directory::{Directory, MAGIC, PREFIX, VERSION};
use super::{Frame, Grid, Header, Quality, Role, codec, cut_short, invalid, read_le, with_path};
use crate::error::unknown_version;
use crate::io::{DraftFile, files};
use crate::{Error, Result};

trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

/// An open `.pvol` file. Only its index of frames is in memory. Clones share the file, and compare equal.
#[derive(Clone)]
pub struct VolumeFile(Arc<Opened>);

struct Opened {
    path: PathBuf,
    directory: Directory,
    /// Where each frame starts, and where the last ends.
    starts: Vec<u64>,
    source: Mutex<Box<dyn Source>>,
}

impl VolumeFile {
    /// Opens a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_reader(&path, files::open(path.as_ref())?)
    }

    /// Opens a sequence that is in memory, or in an archive. `name` stands for it in errors.
    pub fn from_reader(name: impl AsRef<Path>, mut source: impl Read + Seek + Send + 'static) -> Result<Self> {
        let path = name.as_ref().to_owned();
        let (directory, starts) = read_directory(&mut source).map_err(|cause| with_path(&path, cause))?;
        Ok(Self(Arc::new(Opened { path, directory, starts, source: Mutex::new(Box::new(source)) })))
    }

    /// The header of the file that writing to `path` would replace, if there is one and it is not damaged.
    ///
    /// # Errors
    ///
    /// If that file is anything but a `.pvol` of this version, and so must not be written over.
    pub fn replaced_at(path: &Path) -> Result<Option<Header>> {
        if !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
            return Ok(None);
        }
        let mut source = files::open(path)?;
        match read_le::<[[u8; 4]; 3]>(&mut source) {
            Ok([start @ .., version]) if start.as_flattened() == MAGIC => match u32::from_le_bytes(version) {
                VERSION => match Self::open(path) {
                    Err(Error::Content { .. }) => Ok(None),
                    opened => opened.map(|file| Some(file.header().clone())),
                },
                other => Err(Error::content(path, unknown_version(other, VERSION))),
            },
            _ => Err(Error::content(path, "it is not a .pvol file, so it is not written over")),
        }
    }

    /// The path or name that it was opened with.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Its placement, its frame rate and its grids.
    pub fn header(&self) -> &Header {
        &self.0.directory.header
    }

    /// The quality that it was written with.
    pub fn quality(&self) -> Quality {
        self.0.directory.quality
    }

    /// How many frames it has, which is at least one.
    pub fn frames(&self) -> u32 {
        self.0.directory.entries.len() as u32
    }

    /// How many bricks each frame has, in all its grids.
    pub fn brick_counts(&self) -> impl Iterator<Item = u32> {
        self.0.directory.entries.iter().map(|entry| entry.bricks)
    }

    /// Reads one frame, from the key frame before it.
    pub fn frame(&self, index: u32) -> Result<Frame> {
        let last = self.frames() - 1;
        if index > last {
            return Err(Error::content(self.path(), format!("it has no frame {index}; the last is {last}")));
        }
        (self.key_of(index)..=index).try_fold(Frame::default(), |before, index| self.frame_after(&before, index))
    }

    /// Reads every frame in turn. Those after a damaged one fail too, up to the next key frame.
    pub fn each_frame(&self) -> impl Iterator<Item = Result<Frame>> {
        (0..self.frames()).scan(None::<Frame>, |before, index| {
            let frame = before.take().map_or_else(|| self.frame(index), |before| self.frame_after(&before, index));
            *before = frame.as_ref().ok().cloned();
            Some(frame)
        })
    }

    /// Writes it to `path`, with the frame rate and the placement of `header`. No frame is decoded.
    pub fn save_with(&self, path: impl AsRef<Path>, header: &Header) -> Result<()> {
        self.draft_with(path, header)?.finish()
    }

    /// As [`Self::save_with`], but the caller finishes the draft. To replace this file itself, drop it first: on
    /// Windows, only some file systems can replace a file that is open.
    pub fn draft_with(&self, path: impl AsRef<Path>, header: &Header) -> Result<DraftFile> {
        let Directory { header: own, quality, entries } = &self.0.directory;
        let header = Header { grids: own.grids.clone(), ..header.clone() };
        header.check().map_err(|cause| with_path(path.as_ref(), cause))?;
        let mut draft = DraftFile::create(path)?;
        draft.append(|out| {
            let mut source = self.0.source.lock().unwrap_or_else(PoisonError::into_inner);
            let length = self.0.starts[entries.len()];
            source.rewind()?;
            if io::copy(&mut source.by_ref().take(length), out)? < length {
                return Err(invalid("the original is cut short"));
            }
            out.write_all(&Directory { header, quality: *quality, entries: entries.clone() }.encode())
        })?;
        Ok(draft)
    }

    pub(super) fn key_of(&self, index: u32) -> u32 {
        self.0.directory.entries[index as usize].key
    }

    pub(super) fn bytes_in_memory(&self, index: u32) -> usize {
        self.0.directory.entries[index as usize].bricks as usize * Frame::BRICK_BYTES + size_of::<Frame>()
    }

    pub(super) fn frame_after(&self, before: &Frame, index: u32) -> Result<Frame> {
        let (entry, starts) = (self.0.directory.entries[index as usize], &self.0.starts[index as usize..]);
        let damaged = |cause| Error::content(self.path(), format!("frame {index} is damaged: {cause}"));
        let mut source = self.0.source.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = read_checked(&mut *source, starts[0]..starts[1], entry.checksum).map_err(|cause| {
            if cause.kind() == io::ErrorKind::InvalidData { damaged(cause) } else { Error::read(self.path(), cause) }
        })?;
        drop(source);
        let mut decode = || {
            if entry.plain_bytes > 0 {
                // The whole size is allocated at once, so Zstandard's header must confirm what the index says.
                if zstd::zstd_safe::get_frame_content_size(&bytes).ok() != Some(Some(entry.plain_bytes.into())) {
                    return Err(invalid("it is not as listed"));
                }
                bytes = zstd::bulk::decompress(&bytes, entry.plain_bytes as usize)?;
            }
            let (changes, nothing) = (codec::decode(&bytes)?, Frame::default());
            let frame = codec::apply(if entry.key == index { &nothing } else { before }, &changes);
            let is_within = |role: &Role| {
                let bounds = self.header().grid(*role).and_then(Grid::bricks);
                let holds = |at: IVec3| bounds.is_some_and(|[first, last]| at.clamp(first, last) == at);
                frame.bricks(*role).iter().all(|(at, _)| holds(*at))
            };
            let is_whole = frame.brick_count() == entry.bricks as usize;
            if is_whole && Role::ALL.iter().all(is_within) { Ok(frame) } else { Err(invalid("it is not as listed")) }
        };
        decode().map_err(damaged)
    }

    /// Resamples all of a frame's grids onto [`Header::lattice`].
    pub(super) fn aligned(&self, mut frame: Frame) -> Result<Frame> {
        let (lattice, _) = self.header().lattice();
        for (role, grid) in Role::ALL.into_iter().zip(&self.header().grids) {
            let map = grid.as_ref().map_or(DAffine3::IDENTITY, |grid| lattice.inverse() * grid.source_from_index);
            if !map.abs_diff_eq(DAffine3::IDENTITY, 1e-5) {
                frame.resample(role, map).map_err(|cause| Error::content(self.path(), cause))?;
            }
        }
        Ok(frame)
    }
}

impl PartialEq for VolumeFile {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for VolumeFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("VolumeFile").field(&self.0.path).finish()
    }
}

fn read_checked(source: &mut (impl Read + Seek), range: Range<u64>, checksum: u32) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    source.seek(SeekFrom::Start(range.start))?;
    source.read_exact(&mut bytes).map_err(cut_short)?;
    if crc32fast::hash(&bytes) == checksum { Ok(bytes) } else { Err(invalid("its checksum is wrong")) }
}

fn read_directory(source: &mut (impl Read + Seek)) -> io::Result<(Directory, Vec<u64>)> {
    if read_le::<[u8; 8]>(source).ok().as_ref() != Some(MAGIC) {
        return Err(invalid("not a .pvol file; `pluvia volume convert` makes one"));
    }
    let version: u32 = read_le(source)?;
    if version != VERSION {
        return Err(invalid(unknown_version(version, VERSION)));
    }
    let damaged = || invalid("it is damaged or cut short; convert it again");
    let (end, [length, checksum]) = (source.seek(SeekFrom::End(-8))?, read_le::<[u32; 2]>(source)?);
    let start = end.checked_sub(length.into()).filter(|_| length <= Directory::LONGEST).ok_or_else(damaged)?;
    let directory = Directory::decode(&read_checked(source, start..end, checksum).map_err(|_| damaged())?)?;
    let mut starts = vec![PREFIX];
    directory.entries.iter().for_each(|entry| starts.push(starts[starts.len() - 1] + u64::from(entry.stored_bytes)));
    if starts.last() == Some(&start) { Ok((directory, starts)) } else { Err(damaged()) }
}
