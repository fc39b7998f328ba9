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
        if let Some(path) = fingerprint::stale_file(Path::new("."), &name) {
            println!("cargo::error=shaders/{path} changed since shaders/{name} was compiled; run `cargo shaders`");
        }
    }
}
