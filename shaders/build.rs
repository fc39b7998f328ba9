//! Fails the build if a compiled shader is older than its GLSL.

mod fingerprint;

use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=compiled");
    for name in fingerprint::folders(Path::new(".")) {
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
