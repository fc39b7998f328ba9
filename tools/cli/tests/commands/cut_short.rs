//! Commands that are killed, or that fill the disk, while they write a file. A limit on the size of files simulates
//! both: its signal kills a program, and one that ignores the signal gets a write error.

use std::fs::File;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output};
use std::time::SystemTime;

use crate::yard::{Files, Yard};

/// Commands that write, each with the first file that it writes. Most would replace one.
const WRITERS: [(&str, &str); 10] = [
    ("new new.toml yard.obj", "new.toml"),
    ("mark yard.toml Roof --tier 32", "yard.toml"),
    ("clean sources yard.toml", "yard.toml"),
    ("bake yard.toml Crate", ".baked.json"),
    ("bake yard.toml Roof --trial --tier 32", ".ktx2"),
    ("bake yard.obj --resolution 16 --out crate.ktx2", "crate.ktx2"),
    ("volume convert ramps.vdb --out puff.pvol", "puff.pvol"),
    ("volume set puff.pvol --fps 60", "puff.pvol"),
    ("volume export puff.pvol --out puff.csv", "puff.csv"),
    ("pack yard.toml --out shipped", "shipped/"),
];

/// No file may grow past 40 bytes.
fn cut_short(yard: &Yard, line: &str, is_killed: bool) -> Output {
    let script = format!("trap {} XFSZ; exec prlimit --fsize=40 --core=0 \"$@\"", if is_killed { "-" } else { "''" });
    let mut shell = Command::new("sh");
    shell.current_dir(&yard.0).args(["-c", &script, "sh", env!("CARGO_BIN_EXE_pluvia")]).args(line.split(' '));
    shell.output().unwrap()
}

#[test]
fn a_full_disk_is_told_by_file_and_changes_nothing() {
    let yard = Yard::stored();
    let before = yard.files();
    for (line, file) in WRITERS {
        let Output { status, stderr, .. } = cut_short(&yard, line, false);
        let message = String::from_utf8_lossy(&stderr);
        let is_clear = ["cannot write", file, "too large"].iter().all(|words| message.contains(words));
        assert!(status.code() == Some(1) && is_clear && !message.contains("draft"), "{line}: {message}");
        assert!(yard.files() == before, "{line} changed a file");
    }
}

#[test]
fn a_killed_command_leaves_only_a_draft_which_is_cleaned_once_it_is_old() {
    let yard = Yard::stored();
    let before = yard.files();
    for (killed, (line, _)) in (1..).zip(WRITERS) {
        assert!(cut_short(&yard, line, true).status.signal().is_some(), "{line} was not killed");
        let (drafts, rest): (Files, Files) =
            yard.files().into_iter().partition(|file| file.0.contains(".pluvia-draft-"));
        assert!(rest == before && drafts.len() == killed, "{line} left {:?}", drafts.keys());
    }
    let littered = yard.files();
    yard.run("clean bakes --delete");
    assert!(yard.files() == littered, "a draft was deleted while it might still be written");
    for found in walkdir::WalkDir::new(&yard.0) {
        File::open(found.unwrap().path()).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    yard.run("clean bakes --delete");
    assert!(yard.files() == before);
}

#[test]
fn a_trial_that_was_half_applied_can_be_applied_again() {
    let (yard, whole) = (Yard::stored(), Yard::stored());
    for is_killed in [true, false] {
        assert!(!cut_short(&yard, "bake yard.toml --apply", is_killed).status.success());
    }
    for yard in [&yard, &whole] {
        yard.run("bake yard.toml --apply");
        assert_eq!(yard.source("Roof")["state"], "baked");
    }
    assert_eq!(yard.read("yard.toml"), whole.read("yard.toml"));
}
