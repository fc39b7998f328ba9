//! `cargo shaders [--stale] [--with-source] [FOLDER]...`: compiles the GLSL under `shaders/` and generates its Rust
//! bindings. `--stale` skips folders that are up to date. `--with-source` keeps the GLSL in the SPIR-V, for debuggers.
//!
//! Each GLSL file becomes a Rust module with the constants and structs that it marks with `///`, and with its
//! resources: `Bindings` for a shader, `Resources` for an include. A ray-tracing stage has only its `SPIRV`.
//!
//! It also writes the hosts' includes that are derived from others: `include/collide.glsl`, the HLSL and the WGSL.

mod compile;
#[path = "../../../shaders/fingerprint.rs"]
mod fingerprint;
mod generate;
mod hlsl;
mod hosts;
mod reflect;
mod source;
mod tokens;
mod wgsl;

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::compile::Compiler;
use crate::source::Tree;

fn main() -> Result<()> {
    let root = std::env::current_dir()?
        .ancestors()
        .map(|folder| folder.join("shaders"))
        .find(|shaders| shaders.join("fingerprint.rs").is_file())
        .context("run this inside Pluvia's checkout")?;
    let tree = Tree::read(&root)?;
    let all: BTreeSet<_> = tree.files().map(|file| file.folder().to_owned()).collect();
    let mut named: BTreeSet<_> = std::env::args().skip(1).collect();
    let (only_stale, with_source) = (named.remove("--stale"), named.remove("--with-source"));
    ensure!(
        named.is_subset(&all),
        "usage: cargo shaders [--stale] [--with-source] [FOLDER]..., where the folders are {all:?}"
    );

    let mut compiler = Compiler::new(&tree)?;
    compiler.with_source = with_source;
    let folders = if named.is_empty() { &all } else { &named };
    for folder in folders.iter().filter(|folder| !only_stale || fingerprint::stale_file(&root, folder).is_some()) {
        build_folder(&tree, &compiler, folder, &root.join("compiled"))?;
    }
    hosts::includes(&tree)?.iter().try_for_each(|(path, text)| replace(&root.join(path), text.as_bytes()))
}

/// Writes nothing unless the whole folder compiles.
fn build_folder(tree: &Tree, compiler: &Compiler<'_>, folder: &str, out: &Path) -> Result<()> {
    let mut outputs = vec![];
    let mut stamps = BTreeSet::new();
    let mut rust = String::new();
    for file in tree.files().filter(|file| file.folder() == folder) {
        rust += &if file.traces_rays() {
            generate::bare_module(file)
        } else {
            generate::module(tree, file, &reflect::reflect(compiler, file)?).with_context(|| file.path.clone())?
        };
        if file.stage().is_some() {
            outputs.push((out.join(format!("{}.spv", file.path)), compiler.optimised(file)?));
        }
        stamps.extend(tree.with_includes(file)?.into_iter().map(|file| fingerprint::stamp(&file.path, &file.text)));
    }
    rust += &generate::shader_list(tree.files().filter(|file| file.folder() == folder));
    let stamps: String = stamps.into_iter().map(|stamp| stamp + "\n").collect();
    outputs.push((out.join(folder).join("mod.rs"), format!("// Written by `cargo shaders`.\n{rust}").into_bytes()));
    outputs.push((out.join(folder).join(fingerprint::STAMPS), stamps.into_bytes()));

    fs::create_dir_all(out.join(folder))?;
    for entry in fs::read_dir(out.join(folder))? {
        let path = entry?.path();
        if path.is_file() && !outputs.iter().any(|(output, _)| *output == path) {
            fs::remove_file(path)?;
        }
    }
    outputs.iter().try_for_each(|(path, bytes)| replace(path, bytes).with_context(|| path.display().to_string()))
}

/// Leaves an equal file alone, so that cargo rebuilds no more than it must.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    if !fs::read(path).is_ok_and(|old| old == bytes) {
        let folder = path.parent().context("no folder")?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
    }
    Ok(())
}
