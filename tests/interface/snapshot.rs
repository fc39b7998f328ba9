//! Compares a listing of an interface with the stored one in `promised/`, which earlier releases had.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

pub const RECORD: &str = "PLUVIA_BLESS=1 cargo test --test interface";

pub type Lines = BTreeSet<String>;

/// A path from the top of the repository.
pub fn rooted(path: &str) -> PathBuf {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.find(|folder| folder.join("Cargo.lock").exists()).unwrap().join(path)
}

pub fn is_recording() -> bool {
    std::env::var_os("PLUVIA_BLESS").is_some()
}

/// Fails if a stored line is missing from `lines`. New lines fail too, unless `PLUVIA_BLESS` is set, which stores them.
pub fn hold(name: &str, lines: &Lines) {
    let path = rooted(&format!("tests/interface/promised/{name}.txt"));
    let stored: Lines = fs::read_to_string(&path).unwrap_or_default().lines().map(String::from).collect();
    let listed = |from: &Lines, without| from.difference(without).map(|line| format!("{line}\n")).collect::<String>();
    let (gone, added) = (listed(&stored, lines), listed(lines, &stored));
    assert!(!lines.is_empty(), "nothing was found of {name}");
    assert!(
        gone.is_empty(),
        "This change would break hosts. {name} no longer has these lines of {}:\n{gone}\nIts new lines are:\n{added}\n\
         Keep the old form, and add the new one beside it. A line that no release has had may be deleted from that file.",
        path.display()
    );
    if is_recording() {
        fs::write(path, listed(lines, &Lines::new())).unwrap();
    } else {
        assert!(added.is_empty(), "{name} has grown:\n{added}\nTo promise that, run `{RECORD}`");
    }
}
