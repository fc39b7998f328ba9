//! Finds the numbered files of a cache in a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::vdb::VdbFile;
use super::{numbering, roles};
use crate::names::folded;
use crate::{Error, Result, has_extension};

/// At most this many gaps, repeats or other sequences are named.
const LISTED: usize = 12;

/// One frame's files: a single one, or one for each grid.
pub struct FrameFiles {
    pub number: f64,
    pub paths: Vec<PathBuf>,
}

/// Files whose names differ only in a number, in the order of that.
struct Sequence {
    pattern: String,
    files: Vec<(f64, PathBuf)>,
}

impl Sequence {
    /// The names of its grids, in lower case, from the first file that has any. A damaged file is skipped here, and
    /// reported if it is converted.
    fn grid_names(&self) -> BTreeSet<String> {
        let first =
            self.files.iter().filter_map(|file| VdbFile::open(&file.1).ok()).find(|file| !file.grids.is_empty());
        first.iter().flat_map(|file| &file.grids).map(|grid| grid.name.to_lowercase()).collect()
    }

    /// Its pattern with the grids' names removed, which is then equal for all the sequences of one cache.
    fn cache_name(&self, grids: &BTreeSet<String>) -> String {
        let without_grid = |part: &str| {
            let spellings = grids.iter().flat_map(|grid| {
                let abbreviations = part.split(|letter: char| !letter.is_alphabetic()).rev();
                let abbreviations = abbreviations.filter(|word| grid.starts_with(word));
                [grid.as_str()].into_iter().chain(abbreviations).chain(roles::synonyms(grid))
            });
            let found = spellings.filter(|spelling| !spelling.is_empty()).find_map(|name| part.rsplit_once(name));
            found.map_or(part.into(), |(before, after)| [before, after].concat())
        };
        let mut name: String = self.pattern.to_lowercase().split('/').map(without_grid).collect();
        name.retain(|letter| letter.is_alphanumeric() || letter == '#');
        name
    }
}

fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<_> = items.into_iter().take(LISTED + 1).collect();
    items[..items.len().min(LISTED)].join(", ") + if items.len() > LISTED { " and more" } else { "" }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// A folder's entries, sorted. Hidden ones are left out, since macOS adds a `._` file beside each file that it copies.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(|cause| Error::read(folder, cause))?;
    paths.retain(|path| !stem(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

/// The sequences directly in a folder. Each pattern is given the `prefix`.
fn sequences_in(folder: &Path, prefix: &str) -> Result<Vec<Sequence>> {
    let mut paths = entries(folder)?;
    paths.retain(|path| has_extension(path, "vdb") && !path.is_dir());
    let mut sequences = BTreeMap::<_, Vec<_>>::new();
    for (reading, path) in numbering::read(&paths.iter().map(|path| stem(path)).collect::<Vec<_>>()).iter().zip(paths) {
        sequences.entry(format!("{prefix}{}", reading.pattern)).or_default().push((reading.number, path));
    }
    sequences.values_mut().for_each(|files| files.sort_by(|a, b| a.0.total_cmp(&b.0)));
    Ok(sequences.into_iter().map(|(pattern, files)| Sequence { pattern, files }).collect())
}

/// The sequences in a folder; or else in its `noise` or `data` folder, as in a Blender cache; or else in all its
/// subfolders, as when each grid has one.
fn sequences(input: &Path) -> Result<Vec<Sequence>> {
    for folder in [input.into(), input.join("noise"), input.join("data")].iter().filter(|folder| folder.is_dir()) {
        let found = sequences_in(folder, "")?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    let mut found = vec![];
    for folder in entries(input)?.iter().filter(|path| path.is_dir()) {
        found.extend(sequences_in(folder, &format!("{}/", folder.file_name().unwrap_or_default().display()))?);
    }
    Ok(found)
}

/// Gathers the sequences that hold different grids of one simulation.
fn caches(sequences: Vec<Sequence>) -> Vec<Vec<Sequence>> {
    let (mut caches, mut open) = (Vec::<Vec<_>>::new(), BTreeMap::<_, (usize, BTreeSet<_>)>::new());
    for sequence in sequences {
        let grids = sequence.grid_names();
        let (index, taken) = open.entry(sequence.cache_name(&grids)).or_insert((caches.len(), BTreeSet::new()));
        match caches.get_mut(*index).filter(|_| taken.is_disjoint(&grids)) {
            Some(cache) => cache.push(sequence),
            None => caches.push(vec![sequence]),
        }
        taken.extend(grids);
    }
    caches
}

/// The frames of the longest cache whose patterns hold `name`, within `numbers`. What is odd about it is added to
/// `warnings`.
pub fn find(
    input: &Path,
    name: Option<&str>,
    numbers: &RangeInclusive<f64>,
    warnings: &mut Vec<String>,
) -> Result<Vec<FrameFiles>> {
    let missing = |there: String| Error::content(input, format!("none of the frames asked for is there; it {there}"));
    if !input.is_dir() {
        let number = numbering::read(&[stem(input)])[0].number;
        let frames = numbers.contains(&number).then(|| vec![FrameFiles { number, paths: vec![input.into()] }]);
        return frames.ok_or_else(|| missing(format!("is frame {number}")));
    }
    let (mut files, mut repeats) = (vec![], vec![]);
    for mut sequence in choose(input, name, warnings)? {
        let repeated = sequence.files.windows(2).filter(|pair| pair[0].0 == pair[1].0 && numbers.contains(&pair[0].0));
        repeats.extend(repeated.map(|pair| pair[1].1.file_name().unwrap_or_default().display().to_string()));
        sequence.files.dedup_by_key(|file| file.0);
        files.extend(sequence.files);
    }
    files.sort_by(|a, b| a.0.total_cmp(&b.0));
    let frames = files.chunk_by(|a, b| a.0 == b.0).filter(|frame| numbers.contains(&frame[0].0));
    let frames: Vec<_> = frames
        .map(|frame| FrameFiles { number: frame[0].0, paths: frame.iter().map(|file| file.1.clone()).collect() })
        .collect();
    if frames.is_empty() {
        return Err(missing(format!("has {} to {}", files[0].0, files[files.len() - 1].0)));
    }
    for (list, what) in [
        (listed(gaps(&frames)), "frames are missing, so it will jump there"),
        (listed(repeats), "files repeat a number, and are left out"),
    ] {
        warnings.extend((!list.is_empty()).then(|| format!("these {what}: {list}")));
    }
    Ok(frames)
}

fn choose(input: &Path, name: Option<&str>, warnings: &mut Vec<String>) -> Result<Vec<Sequence>> {
    let mut all = sequences(input)?;
    let names = listed(all.iter().map(|sequence| format!("{} ({})", sequence.pattern, sequence.files.len())));
    all.retain(|sequence| name.is_none_or(|name| folded(&sequence.pattern).contains(&folded(name))));
    let caches = caches(all);
    let is_several = caches.len() > 1;
    let merit = |sequence: &Sequence| {
        (Some(sequence.pattern.trim_end_matches(['#', '_', '.', '-'])) == name, sequence.files.len())
    };
    let cache = caches.into_iter().rev().max_by_key(|cache| cache.iter().map(merit).max());
    let cache = cache.ok_or_else(|| match name {
        Some(name) if !names.is_empty() => {
            Error::content(input, format!("no sequence is named {name:?}; there are {names}"))
        }
        _ => Error::content(input, "it holds no .vdb file"),
    })?;
    if is_several && name.is_none() {
        let patterns: Vec<_> = cache.iter().map(|sequence| &*sequence.pattern).collect();
        warnings.push(format!("the folder holds {names}; {} is taken", patterns.join(" with ")));
    }
    Ok(cache)
}

/// How many of these frames there are for each whole number.
pub fn substeps(frames: &[FrameFiles]) -> f64 {
    numbering::substeps(&frames.iter().map(|frame| frame.number).collect::<Vec<_>>())
}

fn gaps(frames: &[FrameFiles]) -> impl Iterator<Item = String> {
    let step = substeps(frames).recip();
    let gaps = frames.windows(2).filter(move |pair| pair[1].number - pair[0].number > 1.5 * step);
    gaps.map(move |pair| {
        let [first, last] = [pair[0].number + step, pair[1].number - step].map(|end| (100.0 * end).round() / 100.0);
        if last - first < step / 2.0 { first.to_string() } else { format!("{first} to {last}") }
    })
}
