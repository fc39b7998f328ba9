//! Finds the numbered files of a sequence in a folder.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// At most this many gaps, repeats or other sequences are named.
const LISTED: usize = 12;

/// Files in the order of their numbers.
pub type Files = Vec<(u64, PathBuf)>;

/// For each run of digits, from the last: the name with `#` for it, and its number. Then the name as it is.
fn patterns(path: &Path) -> Vec<(String, u64)> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let (mut start, mut patterns) = (&*stem, vec![]);
    while let Some(last) = start.rfind(|letter: char| letter.is_ascii_digit()) {
        start = stem[..last].trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = stem[start.len()..=last].parse().ok();
        patterns.extend(number.map(|number| (format!("{start}#{}", &stem[last + 1..]), number)));
    }
    patterns.push((stem.to_string(), 0));
    patterns
}

fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<_> = items.into_iter().take(LISTED + 1).collect();
    items[..items.len().min(LISTED)].join(", ") + if items.len() > LISTED { " and more" } else { "" }
}

fn sequences(folder: &Path) -> Result<BTreeMap<String, Files>> {
    let (mut files, mut sharing) = (vec![], BTreeMap::<_, usize>::new());
    for entry in folder.read_dir().map_err(|cause| Error::read(folder, cause))? {
        let path = entry.map_err(|cause| Error::read(folder, cause))?.path();
        // A Mac leaves a hidden twin beside each file that it copies.
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if !is_hidden
            && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vdb"))
            && !path.is_dir()
        {
            let patterns = patterns(&path);
            patterns.iter().for_each(|(pattern, _)| *sharing.entry(pattern.clone()).or_default() += 1);
            files.push((patterns, path));
        }
    }
    // The frame is the last number that varies, so that a version may follow it.
    let mut sequences = BTreeMap::<_, Files>::new();
    for (patterns, path) in files {
        let (pattern, number) = patterns.iter().find(|(pattern, _)| sharing[pattern] > 1).unwrap_or(&patterns[0]);
        sequences.entry(pattern.clone()).or_default().push((*number, path));
    }
    Ok(sequences)
}

/// The longest sequence whose pattern holds `name`, within `numbers`. What is odd about it is added to `warnings`.
pub fn find(
    input: &Path,
    name: Option<&str>,
    numbers: &RangeInclusive<u64>,
    warnings: &mut Vec<String>,
) -> Result<Files> {
    if !input.is_dir() {
        let number = patterns(input)[0].1;
        let refusal = || Error::content(input, format!("none of the frames asked for is there; it is frame {number}"));
        return numbers.contains(&number).then(|| vec![(number, input.into())]).ok_or_else(refusal);
    }
    let mut all = sequences(input)?;
    // The folder of a whole Blender cache.
    for inner in ["noise", "data"].map(|inner| input.join(inner)).iter().filter(|inner| inner.is_dir()) {
        all = if all.is_empty() { sequences(inner)? } else { all };
    }
    let names = listed(all.iter().map(|(pattern, files)| format!("{pattern} ({})", files.len())));
    let is_several = all.len() > 1;
    let named = all.into_iter().rev().filter(|(pattern, _)| name.is_none_or(|name| pattern.contains(name)));
    let is_exact = |pattern: &str| Some(pattern.trim_end_matches(['#', '_', '.', '-'])) == name;
    let (pattern, mut files) =
        named.max_by_key(|(pattern, files)| (is_exact(pattern), files.len())).ok_or_else(|| match name {
            Some(name) if !names.is_empty() => {
                Error::content(input, format!("no sequence is named {name:?}; there are {names}"))
            }
            _ => Error::content(input, "it holds no .vdb file"),
        })?;
    if is_several && name.is_none() {
        warnings.push(format!("the folder holds {names}; {pattern} is taken"));
    }
    files.sort();
    let whole = format!("{} to {}", files[0].0, files[files.len() - 1].0);
    files.retain(|file| numbers.contains(&file.0));
    if files.is_empty() {
        return Err(Error::content(input, format!("none of the frames asked for is there; it has {whole}")));
    }
    let repeats = files.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let repeats = listed(repeats.map(|pair| pair[1].1.file_name().unwrap_or_default().display().to_string()));
    files.dedup_by_key(|file| file.0);
    let gaps = files.windows(2).map(|pair| (pair[0].0 + 1, pair[1].0 - 1)).filter(|(first, last)| first <= last);
    let gaps =
        listed(gaps.map(|(first, last)| if first == last { first.to_string() } else { format!("{first} to {last}") }));
    for (list, what) in
        [(gaps, "frames are missing, so it will jump there"), (repeats, "files repeat a number, and are left out")]
    {
        warnings.extend((!list.is_empty()).then(|| format!("these {what}: {list}")));
    }
    Ok(files)
}
