//! Fails the build if a compiled shader is older than its GLSL.

mod fingerprint;

use std::fs;
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=compiled");
    for folder in fs::read_dir("compiled").into_iter().flatten().flatten() {
        let name = folder.file_name().to_string_lossy().into_owned();
        let unused =
            (name == "demo" && !cfg!(feature = "demo")) || (name == "profiling" && !cfg!(feature = "profiling"));
        if unused {
            continue;
        }
        println!("cargo::rerun-if-changed={name}");
        let stamps = fs::read_to_string(folder.path().join(fingerprint::STAMPS)).unwrap_or_default();
        let stamped = stamps.lines().filter_map(|line| Some(line.split_once(' ')?.0.to_owned()));
        let stale = stamped.chain(fingerprint::glsl_files(Path::new("."), &name)).find(|path| {
            let stamp = fingerprint::stamp(path, &fs::read_to_string(path).unwrap_or_default());
            !stamps.lines().any(|line| line == stamp)
        });
        if let Some(path) = stale {
            println!("cargo::error=shaders/{path} changed since shaders/{name} was compiled; run `cargo shaders`");
        }
    }
}
