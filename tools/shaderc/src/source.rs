//! The GLSL files, and what reflection cannot tell: which file declares a thing, and the comment on it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use regex_lite::Regex;
use shaderc::ShaderKind;

use crate::fingerprint;

/// A constant or struct marked with `///`.
pub struct Export {
    pub doc: String,
    pub name: String,
    /// The GLSL type and value of a constant.
    pub constant: Option<(String, String)>,
}

/// A descriptor's declaration.
pub struct Declaration {
    pub binding: u32,
    pub read_only: bool,
}

pub struct File {
    /// From `shaders/`, as includes name it.
    pub path: String,
    pub text: String,
    pub exports: Vec<Export>,
    pub declarations: Vec<Declaration>,
    pub includes: Vec<String>,
}

impl File {
    pub fn parse(path: String, text: String) -> Result<Self> {
        let export = Regex::new(r"(?m)((?:^///.*\n)+)(?:struct (\w+)|const (\w+) (\w+) = ([^;]+);)")?;
        let exports = export.captures_iter(&text).map(|found| Export {
            doc: found[1].to_owned(),
            name: found.get(2).map_or_else(|| found[4].to_owned(), |name| name.as_str().to_owned()),
            constant: found.get(3).map(|kind| (kind.as_str().to_owned(), found[5].to_owned())),
        });
        let declaration = Regex::new(r"(?m)^layout\([^)]*binding = (\d+)[^)]*\)([^{;]*)")?;
        let declarations = declaration
            .captures_iter(&text)
            .map(|found| Ok(Declaration { binding: found[1].parse()?, read_only: found[2].contains("readonly ") }));
        let include = Regex::new(r#"(?m)^#include "(.+)""#)?;
        Ok(Self {
            exports: exports.collect(),
            declarations: declarations.collect::<Result<_>>()?,
            includes: include.captures_iter(&text).map(|found| found[1].to_owned()).collect(),
            path,
            text,
        })
    }

    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// Whether Rust binds all that this include brings in as one argument.
    pub fn is_bundle(&self) -> bool {
        self.text.contains("\n#pragma bundle")
    }

    /// The name of the file's Rust module.
    pub fn module(&self) -> String {
        let name = &self.path[self.folder().len() + 1..];
        name.trim_end_matches(".comp").trim_end_matches(".glsl").replace('.', "_")
    }

    /// `None` for an include.
    pub fn stage(&self) -> Option<ShaderKind> {
        match self.path.rsplit_once('.')?.1 {
            "comp" => Some(ShaderKind::Compute),
            "vert" => Some(ShaderKind::Vertex),
            "frag" => Some(ShaderKind::Fragment),
            "rgen" => Some(ShaderKind::RayGeneration),
            "rchit" => Some(ShaderKind::ClosestHit),
            "rmiss" => Some(ShaderKind::Miss),
            _ => None,
        }
    }

    /// Whether it is a stage of a ray-tracing pipeline. Those cannot be compiled to the SPIR-V 1.0 that is reflected.
    pub fn traces_rays(&self) -> bool {
        matches!(self.stage(), Some(ShaderKind::RayGeneration | ShaderKind::ClosestHit | ShaderKind::Miss))
    }
}

pub struct Tree(BTreeMap<String, File>);

impl Tree {
    pub fn read(root: &Path) -> Result<Self> {
        let mut files = vec![];
        for folder in fingerprint::folders(root) {
            for path in fingerprint::glsl_files(root, &folder) {
                let text = fs::read_to_string(root.join(&path)).with_context(|| path.clone())?;
                files.push(File::parse(path, text.replace("\r\n", "\n"))?);
            }
        }
        Ok(Self::new(files))
    }

    pub fn new(files: Vec<File>) -> Self {
        Self(files.into_iter().map(|file| (file.path.clone(), file)).collect())
    }

    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.0.values()
    }

    pub fn get(&self, path: &str) -> Result<&File> {
        self.0.get(path).with_context(|| format!("there is no {path} under shaders/"))
    }

    /// The file, then all that it includes at any depth, once each.
    pub fn with_includes<'a>(&'a self, file: &'a File) -> Result<Vec<&'a File>> {
        let mut files = vec![file];
        let mut next = 0;
        while let Some(&file) = files.get(next) {
            for path in &file.includes {
                if files.iter().all(|listed| listed.path != *path) {
                    files.push(self.get(path).with_context(|| file.path.clone())?);
                }
            }
            next += 1;
        }
        Ok(files)
    }
}
