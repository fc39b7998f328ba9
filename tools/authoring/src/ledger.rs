//! The ledger: a JSON file beside a scene's bakes that records what each source was baked from. It only tells a stale
//! bake from a missing one and holds a trial's marks, so a lost or damaged ledger reads as empty.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use pluvia_assets::{destination, unknown_version};
use pluvia_frontend::Outputs;
use serde_json::{Value, from_value, json};

use crate::project::{Fingerprint, Project, Source};

const VERSION: u32 = 1;

#[derive(Default, serde::Deserialize)]
pub struct Ledger {
    /// The fingerprints of the layouts at each path.
    pub sources: BTreeMap<String, BTreeSet<String>>,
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
        let place = blake3::hash(destination(scene).as_os_str().as_encoded_bytes());
        format!("{}-{}", scene.file_name().unwrap_or_default().display(), &place.to_hex()[..8])
    }

    /// Reads a scene's ledger. One of another version is refused, so that it is not overwritten.
    pub fn read(folder: &Path, scene: &Path) -> Result<Self> {
        let file = Self::file(folder, scene);
        let saved: Value = serde_json::from_slice(&fs::read(&file).unwrap_or_default()).unwrap_or_default();
        if let Some(version) = saved.get("version").filter(|&version| version != VERSION) {
            bail!("{}: {}", file.display(), unknown_version(version, VERSION));
        }
        Ok(from_value(saved).unwrap_or_default())
    }

    /// Records the present layouts of some sources.
    pub fn note(&mut self, project: &Project, sources: &[&Source]) {
        let mut present = BTreeMap::<_, BTreeSet<_>>::new();
        for source in sources {
            let fingerprint = source.field.as_ref().map(|field| field.fingerprint);
            present.entry(project.path_of(source)).or_default().extend(fingerprint);
        }
        for (path, fingerprints) in present {
            if fingerprints.is_empty() {
                self.sources.remove(&path);
            } else {
                self.sources.insert(path, fingerprints.into_iter().map(Self::name).collect());
            }
        }
    }

    /// Records them in the ledger of the project's cache.
    pub fn update(project: &Project, sources: &[&Source], outputs: &mut Outputs) -> Result<()> {
        let mut ledger = Self::read(project.cache.dir(), &project.path)?;
        ledger.note(project, sources);
        ledger.write(project.cache.dir(), &project.path, outputs)
    }

    pub fn write(&self, folder: &Path, scene: &Path, outputs: &mut Outputs) -> Result<()> {
        let saved = json!({ "version": VERSION, "sources": self.sources, "nodes": self.nodes, "marks": self.marks });
        outputs.claim(&Self::file(folder, scene), "json")?.write(|out| writeln!(out, "{saved:#}"))
    }
}
