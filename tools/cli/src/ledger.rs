//! A note, beside a scene's bakes, of what each source was baked from. It only tells a stale bake from a missing one,
//! so a lost or damaged ledger reads as empty.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use pluvia::assets::internal::write_atomically;
use serde_json::{Value, from_value, json};

use crate::project::{Fingerprint, Source};

const VERSION: u32 = 1;

#[derive(Default)]
pub struct Ledger {
    /// The fingerprints of the layouts at each path.
    pub sources: BTreeMap<String, HashSet<String>>,
    /// For a trial, the patterns that it was made with.
    pub nodes: Vec<String>,
    /// For a trial, the marks that it gives them, with their values as TOML.
    pub marks: BTreeMap<String, String>,
}

impl Ledger {
    pub fn name(fingerprint: Fingerprint) -> String {
        blake3::Hash::from(fingerprint).to_string()
    }

    pub fn file(folder: &Path, scene: &Path) -> PathBuf {
        folder.join(format!("{}.baked.json", Self::label(scene)))
    }

    /// Scenes of one name may share a cache, so the name has a hash of where the scene is.
    pub fn label(scene: &Path) -> String {
        let place = blake3::hash(scene.canonicalize().unwrap_or_default().as_os_str().as_encoded_bytes());
        format!("{}-{}", scene.file_name().unwrap_or_default().display(), &place.to_hex()[..8])
    }

    pub fn read(folder: &Path, scene: &Path) -> Self {
        let read = || {
            let mut saved: Value = serde_json::from_slice(&fs::read(Self::file(folder, scene)).ok()?).ok()?;
            let mut part = |key: &str| saved.get_mut(key).map(Value::take);
            part("version").filter(|version| version == VERSION)?;
            Some(Self {
                sources: from_value(part("sources")?).ok()?,
                nodes: from_value(part("nodes")?).ok()?,
                marks: from_value(part("marks")?).ok()?,
            })
        };
        read().unwrap_or_default()
    }

    /// Notes the present layouts of some sources.
    pub fn note(&mut self, sources: &[&Source]) {
        sources.iter().for_each(|source| drop(self.sources.remove(&source.path)));
        for (source, laid) in sources.iter().filter_map(|source| Some((source, source.field.as_ref()?))) {
            self.sources.entry(source.path.clone()).or_default().insert(Self::name(laid.fingerprint));
        }
    }

    pub fn write(&self, folder: &Path, scene: &Path) -> Result<()> {
        let sources: BTreeMap<_, BTreeSet<_>> =
            self.sources.iter().map(|(path, names)| (path, names.iter().collect())).collect();
        let saved = json!({ "version": VERSION, "sources": sources, "nodes": self.nodes, "marks": self.marks });
        Ok(write_atomically(Self::file(folder, scene), |out| writeln!(out, "{saved:#}"))?)
    }
}
