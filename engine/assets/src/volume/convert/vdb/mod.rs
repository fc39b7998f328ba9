//! Reads OpenVDB files of versions 222 to 225. Listing a file's grids reads only their headers.

mod blosc;
mod tree;

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{DAffine3, DMat4, DVec3, IVec3};

use crate::Result;
use crate::io::files;
use crate::limits::{MODEL_FILE_BYTES, VDB_GRIDS};
use crate::volume::{Voxels, invalid, read_le, with_path};
use tree::Encoding;

const MAGIC: u64 = 0x5644_4220;
const VERSIONS: std::ops::RangeInclusive<u32> = 222..=225;
/// Longer metadata is passed over, and a longer name is refused.
const LONGEST_TEXT: u32 = 4096;

/// Each entry's type and bytes.
#[derive(Clone, Default)]
pub struct Metadata(HashMap<String, (String, Vec<u8>)>);

impl Metadata {
    pub fn text(&self, key: &str) -> Option<String> {
        self.0.get(key).filter(|entry| entry.0 == "string").map(|entry| String::from_utf8_lossy(&entry.1).into())
    }

    pub fn value<T: bytemuck::Pod>(&self, key: &str, kind: &str) -> Option<T> {
        bytemuck::try_pod_read_unaligned(&self.0.get(key).filter(|entry| entry.0 == kind)?.1).ok()
    }
}

#[derive(Clone)]
pub struct VdbGrid {
    /// Its name, without the suffix that OpenVDB adds to make it unique.
    pub name: String,
    /// The type of its values, such as `float` or `vec3s`.
    pub kind: String,
    pub metadata: Metadata,
    /// None if it is not affine, as a frustum is not.
    pub source_from_index: Option<DAffine3>,
    encoding: Option<Encoding>,
    tree: Range<u64>,
}

impl VdbGrid {
    pub fn is_usable(&self) -> bool {
        self.encoding.is_some_and(|encoding| encoding.is_scalar) && self.source_from_index.is_some()
    }

    /// The voxels of its solver's whole grid, which only Blender's caches give.
    pub fn base_resolution(&self) -> Option<IVec3> {
        self.metadata.value("file_base_resolution", "vec3i")
    }

    pub fn is_empty(&self) -> bool {
        self.metadata.value::<i64>("file_voxel_count", "int64") == Some(0)
    }
}

pub struct VdbFile {
    pub path: PathBuf,
    pub metadata: Metadata,
    pub grids: Vec<VdbGrid>,
}

impl VdbFile {
    pub fn open(path: &Path) -> Result<Self> {
        let (metadata, grids) =
            list(&mut BufReader::new(files::open(path)?)).map_err(|cause| with_path(path, cause))?;
        Ok(Self { path: path.into(), metadata, grids })
    }

    /// A grid's bytes, from the disk.
    pub fn fetch(&self, grid: &VdbGrid) -> Result<Vec<u8>> {
        read_range(&mut files::open(&self.path)?, grid.tree.clone()).map_err(|cause| with_path(&self.path, cause))
    }

    /// Decodes a grid. A level set becomes fog, which thickens from its surface to the inner edge of its narrow band.
    pub fn decode(&self, grid: &VdbGrid, bytes: &[u8]) -> Result<Voxels> {
        let is_level_set = grid.metadata.text("class").is_some_and(|class| class == "level set");
        let encoding = grid.encoding.ok_or_else(|| invalid("its values cannot be read"));
        let voxels = encoding.and_then(|encoding| tree::read(&mut &*bytes, encoding, is_level_set));
        voxels.map_err(|cause| {
            with_path(&self.path, invalid(format!("the grid {:?} cannot be read: {cause}", grid.name)))
        })
    }
}

fn read_range(file: &mut (impl Read + Seek), range: Range<u64>) -> io::Result<Vec<u8>> {
    if range.end - range.start > MODEL_FILE_BYTES {
        return Err(invalid(format!("a grid is over the limit of {} MiB", MODEL_FILE_BYTES >> 20)));
    }
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.seek(SeekFrom::Start(range.start))?;
    file.read_exact(&mut bytes).map(|()| bytes)
}

fn text(file: &mut impl Read) -> io::Result<String> {
    let length = read_le::<u32>(file).ok().filter(|&length| length <= LONGEST_TEXT);
    let mut bytes = vec![0; length.ok_or_else(|| invalid("it is damaged or cut short"))? as usize];
    file.read_exact(&mut bytes).map(|()| String::from_utf8_lossy(&bytes).into())
}

fn metadata(file: &mut BufReader<File>) -> io::Result<Metadata> {
    let mut entries = HashMap::new();
    for _ in 0..read_le::<u32>(file)? {
        let (key, kind, length) = (text(file)?, text(file)?, read_le::<u32>(file)?);
        if length > LONGEST_TEXT {
            file.seek_relative(length.into())?;
        } else {
            let mut bytes = vec![0; length as usize];
            file.read_exact(&mut bytes)?;
            entries.insert(key, (kind, bytes));
        }
    }
    Ok(Metadata(entries))
}

fn transform(file: &mut impl Read) -> io::Result<Option<DAffine3>> {
    // A scale is followed by four vectors that are worked out from it.
    let scale = |file: &mut _| read_le::<[DVec3; 5]>(file).map(|vectors| DAffine3::from_scale(vectors[0]));
    let map = match text(file)?.as_str() {
        "ScaleMap" | "UniformScaleMap" => scale(file)?,
        "ScaleTranslateMap" | "UniformScaleTranslateMap" => DAffine3::from_translation(read_le(file)?) * scale(file)?,
        "TranslationMap" => DAffine3::from_translation(read_le(file)?),
        "AffineMap" | "UnitaryMap" => DAffine3::from_mat4(DMat4::from_cols_array(&read_le(file)?)),
        _ => return Ok(None),
    };
    Ok(Some(map).filter(|map| map.is_finite() && map.matrix3.determinant().is_normal()))
}

fn list(file: &mut BufReader<File>) -> io::Result<(Metadata, Vec<VdbGrid>)> {
    let length = file.get_ref().metadata()?.len();
    if read_le::<u64>(file).ok() != Some(MAGIC) {
        return Err(invalid("not an OpenVDB file"));
    }
    let ([version, _, _], has_offsets, _uuid) =
        (read_le::<[u32; 3]>(file)?, read_le::<u8>(file)? != 0, read_le::<[u8; 36]>(file)?);
    if !VERSIONS.contains(&version) {
        return Err(invalid(format!("it has OpenVDB's file version {version}, and only 222 to 225 are read")));
    }
    let (about, count) = (metadata(file)?, read_le::<u32>(file)?);
    if count as usize > VDB_GRIDS {
        return Err(invalid(format!("it has {count} grids, which is over the limit of {VDB_GRIDS}")));
    }
    let (mut grids, mut unique_names) = (Vec::<VdbGrid>::new(), vec![]);
    for _ in 0..count {
        let (name, tree_type, parent, [_, _, end]) =
            (text(file)?, text(file)?, text(file)?, read_le::<[u64; 3]>(file)?);
        let (compression, metadata, source_from_index) = (read_le::<u32>(file)?, metadata(file)?, transform(file)?);
        let kind = tree_type.trim_start_matches("Tree_").split("_5_4_3").next().unwrap_or_default().to_owned();
        let (encoding, start) = (Encoding::of(&tree_type, compression), file.stream_position()?);
        let end = match encoding.filter(|_| source_from_index.is_some()) {
            _ if has_offsets => end,
            _ if !parent.is_empty() => start,
            // A file that was written as a stream does not say where a grid ends.
            Some(encoding) => {
                let mut rest = &read_range(file, start..length.max(start))?[..];
                tree::read(&mut rest, encoding.passed_over(), false)?;
                length - rest.len() as u64
            }
            None => length,
        };
        if !(start..=length).contains(&end) {
            return Err(invalid("it is cut short, or damaged"));
        }
        // An instance has a transform of its own, and the tree of an earlier grid.
        let original = unique_names.iter().position(|name| *name == parent).filter(|_| !parent.is_empty());
        let (encoding, tree) =
            original.map_or((encoding, start..end), |index| (grids[index].encoding, grids[index].tree.clone()));
        let plain = name.split('\u{1e}').next().unwrap_or_default().to_owned();
        grids.push(VdbGrid { name: plain, kind, metadata, source_from_index, encoding, tree });
        unique_names.push(name);
        if !has_offsets && end == length {
            break;
        }
        file.seek(SeekFrom::Start(end))?;
    }
    Ok((about, grids))
}
