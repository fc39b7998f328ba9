//! Two commands at once give what they would one after the other.

use std::process::Stdio;

use serde_json::json;

use crate::yard::{SCENE, Yard};

const ROUNDS: usize = 5;

/// How many of them succeed.
fn both(yard: &Yard, lines: [&str; 2]) -> usize {
    let runs = lines.map(|line| yard.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    runs.map(|mut run| usize::from(run.wait().unwrap().success())).iter().sum()
}

#[test]
fn neither_loses_the_others_mark() {
    for _ in 0..ROUNDS {
        let yard = Yard::new();
        let has_both = || ["tier = 16", "tier = 32"].iter().all(|mark| yard.read("yard.toml").contains(mark));
        assert_eq!(both(&yard, ["mark yard.toml Roof --tier 16", "mark yard.toml Awning --tier 32"]), 2);
        assert!(has_both());

        yard.write("yard.toml", SCENE);
        yard.run("bake yard.toml Roof --trial --tier 16");
        assert_eq!(both(&yard, ["bake yard.toml --apply", "mark yard.toml Awning --tier 32"]), 2);
        assert!(has_both());
    }
}

#[test]
fn the_ledger_has_both_bakes() {
    for _ in 0..ROUNDS {
        let yard = Yard::new();
        yard.run("mark yard.toml Roof Awning --tier 16");
        assert_eq!(both(&yard, ["bake yard.toml Roof", "bake yard.toml Awning"]), 2);
        yard.run("mark yard.toml Roof Awning --tier 32");
        assert_eq!(yard.run("overview yard.toml")["states"]["stale"], json!(2));
    }
}

#[test]
fn only_one_makes_a_new_scene() {
    for _ in 0..ROUNDS {
        assert_eq!(both(&Yard::new(), ["new other.toml yard.obj", "new other.toml yard.obj --units cm"]), 1);
    }
}
