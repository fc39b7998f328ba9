//! `pluvia clean`

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pluvia::assets::internal::{FieldCache, NodePaths, Table};
use pluvia::assets::{Field, Scene, SceneFile};
use pluvia::{SceneSources, Settings};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::edit::Editor;
use crate::mark::{all_marks, finish};
use crate::options::{SettingsOptions, load_scene};
use crate::project::Fingerprint;
use crate::report::{Reporter, count, progress, size};
use crate::tree::under;

/// Unmarks sources, or deletes bakes that nothing uses
#[derive(clap::Subcommand)]
pub enum Clean {
    Sources(Sources),
    Bakes(Bakes),
}

/// Unmarks sources, so that their geometry is laid out automatically. Their bakes stay
#[derive(clap::Args)]
pub struct Sources {
    /// A scene file
    scene: PathBuf,
    /// Unmarks only the sources at or under these nodes
    nodes: Vec<String>,
    /// Says what would change, and changes nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reporter: Reporter,
}

/// Lists the bakes that no scene of a project uses, and with --delete deletes them
///
/// Every scene file under the folder counts, and so does every model that none of them places. If one cannot be read,
/// nothing is deleted. Only fields that Pluvia wrote are ever deleted.
#[derive(clap::Args)]
pub struct Bakes {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Cleans this folder [default: each scene file's `bakes`, if it is within the project]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Deletes them
    #[arg(long)]
    delete: bool,
    /// Only lists them, even with --delete
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reporter: Reporter,
    /// Bakes for these settings are kept too, beside those for each scene's own
    #[command(flatten)]
    settings: SettingsOptions,
}

impl Clean {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Sources(command) => command.run(),
            Self::Bakes(command) => command.run(),
        }
    }
}

impl Sources {
    fn run(self) -> Result<()> {
        let mut scene = load_scene(&self.scene)?;
        let (before, within) = (all_marks(&scene), under(&scene, &NodePaths::new(&scene.tree), &self.nodes)?);
        let sources: Vec<_> =
            (0..before.len()).filter(|&branch| within[branch] && before[branch].is_source()).collect();
        let mut editor = Editor::open(&scene, &self.scene)?;
        editor.unmark(&mut scene, &sources, &["source", "tier", "padding"])?;
        finish(&editor, &scene, &before, self.dry_run, &self.reporter)
    }
}

impl Bakes {
    fn run(self) -> Result<()> {
        let shown = self.project.display();
        let root = self.project.canonicalize().with_context(|| format!("cannot read {shown}"))?;
        ensure!(root.is_dir(), "{shown} is not a folder; name the one that holds all of the project's scenes");
        let scenes = find_scenes(&self.project)?;
        ensure!(!scenes.is_empty(), "there is no scene or model under {shown}, so nothing was deleted");

        let (mut used, mut placed, mut folders) = (HashSet::new(), HashSet::new(), BTreeSet::new());
        let (bar, mut read) = (progress(scenes.len(), "reading scenes"), 0);
        for path in bar.wrap_iter(scenes.iter()) {
            if path.canonicalize().is_ok_and(|path| placed.contains(&path)) {
                continue;
            }
            let refusal = || format!("nothing was deleted, because what {} uses is not known", path.display());
            let scene = Scene::load_geometry(path).with_context(refusal)?;
            used.extend(self.fingerprints(&scene).with_context(refusal)?);
            placed.extend(scene.files.iter().flat_map(|file| file.canonicalize()));
            let bakes = scene.file.as_ref().and_then(|file| file.bakes.clone());
            folders.extend(bakes.and_then(|bakes| bakes.canonicalize().ok()).filter(|bakes| bakes.starts_with(&root)));
            read += 1;
        }
        bar.finish_and_clear();

        let folders = self.cache.clone().map_or(folders, |cache| BTreeSet::from([cache]));
        let entries = folders.iter().flat_map(|folder| FieldCache::new(folder).entries());
        let unused: Vec<_> =
            entries.filter(|entry| !used.contains(&entry.layout) && Field::is_own_file(&entry.path)).collect();
        let deleted = self.delete && !self.dry_run;
        for entry in unused.iter().filter(|_| deleted) {
            fs::remove_file(&entry.path).with_context(|| format!("cannot delete {}", entry.path.display()))?;
        }

        let bytes = unused.iter().map(|entry| entry.bytes).sum();
        let files: Vec<_> = unused.iter().map(|entry| entry.path.display().to_string()).collect();
        let total =
            format!("{} ({}), after reading {}", count(unused.len(), "unused bake"), size(bytes), count(read, "scene"));
        let total = match (deleted, unused.len()) {
            (true, _) => format!("deleted {total}"),
            (false, 0) => total,
            (false, _) => format!("{total}; --delete deletes them"),
        };
        let facts = json!({ "deleted": deleted, "scenes": read, "bytes": bytes, "unused": Value::from(files.clone()) });
        self.reporter.print(facts, files.into_iter().chain([total]))
    }

    fn fingerprints(&self, scene: &Scene) -> Result<Vec<Fingerprint>> {
        let (plans, mut own, mut found) = (scene.plan_sources()?, Settings::default(), Vec::new());
        own.merge_scene(scene)?;
        let asked = Some(self.settings.read_over(scene)?).filter(|asked| *asked != own);
        for settings in asked.into_iter().chain([own]) {
            let layouts = SceneSources::layouts(scene, &plans, &settings)?;
            found.extend(layouts.iter().flatten().map(|(layout, _)| layout.fingerprint()));
        }
        Ok(found)
    }
}

/// The scene files under a folder, then the models.
fn find_scenes(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut scenes, mut models) = (Vec::new(), Vec::new());
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for found in walk.filter_entry(|found| found.file_name() != ".git") {
        let path = match found {
            Ok(found) if found.file_type().is_file() => found.into_path(),
            // A link that goes round or nowhere hides no scene.
            Err(error) if error.path().is_none_or(|path| !path.is_symlink()) => {
                Err(error).context("nothing was deleted")?
            }
            _ => continue,
        };
        let is = |extension: &&str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension));
        if ["gltf", "glb", "obj"].iter().any(is) {
            models.push(path);
        } else if SceneFile::is_named(&path) && places_models(&path)? {
            scenes.push(path);
        }
    }
    scenes.append(&mut models);
    Ok(scenes)
}

/// Tells a scene file, even one that will not load, from other TOML files.
fn places_models(path: &Path) -> Result<bool> {
    let bytes = fs::read(path).with_context(|| format!("nothing was deleted: cannot read {}", path.display()))?;
    let Ok(table) = Table::load(path) else {
        return Ok(String::from_utf8_lossy(&bytes).to_lowercase().replace('\0', "").contains("model"));
    };
    Ok(table.keys().any(|key| ["model", "bakes"].contains(&key)))
}
