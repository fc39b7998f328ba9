//! `pluvia clean bakes`

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use pluvia::Settings;
use pluvia_assets::{DraftFile, Error, Field, FieldCache, Scene, SceneFile, Table, has_extension};
use pluvia_frontend::SettingsOptions;
use serde_json::json;
use walkdir::{DirEntry, WalkDir};

use crate::project::{Fingerprint, Source};
use crate::report::{Reporter, count, progress, size};

/// No program is still writing a draft that has not changed for this long.
const ABANDONED_AFTER: Duration = Duration::from_hours(24);

/// Lists the bakes that no scene of a project uses, and with --delete deletes them
///
/// It checks every scene file under the folder, and every model that no scene file places. If a scene file will not
/// load, nothing is deleted. It deletes only files that Pluvia wrote: fields, and temporary files (drafts) that killed
/// commands left over a day ago.
#[derive(clap::Args)]
pub struct Bakes {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Cleans this folder [default: each scene file's `bakes`, if it is within the project]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Deletes the unused files
    #[arg(long)]
    delete: bool,
    /// Only lists them, even with --delete
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reporter: Reporter,
    /// Bakes for these settings are kept too, as well as those for each scene's own
    #[command(flatten)]
    settings: SettingsOptions,
}

impl Bakes {
    pub fn run(self) -> Result<()> {
        let shown = self.project.display();
        let root = self.project.canonicalize().with_context(|| format!("cannot read {shown}"))?;
        ensure!(root.is_dir(), "{shown} is not a folder; name the one that holds all of the project's scenes");
        let scenes = find_scenes(&self.project)?;

        let (mut used, mut placed, mut folders) = (HashSet::new(), HashSet::new(), BTreeSet::new());
        let (bar, mut read) = (progress(scenes.len(), "reading scenes"), 0);
        for path in bar.wrap_iter(scenes.iter()) {
            if path.canonicalize().is_ok_and(|path| placed.contains(&path)) {
                continue;
            }
            let refusal = || format!("nothing was deleted, because what {} uses is not known", path.display());
            let scene = match Scene::load_geometry(path) {
                // A compiler's `.obj` files, for example, are not models.
                Err(error @ Error::Content { .. }) if !SceneFile::is_named(path) => {
                    bar.suspend(|| tracing::warn!("{error}; no scene places it, so it is passed over"));
                    continue;
                }
                loaded => loaded.with_context(refusal)?,
            };
            used.extend(self.fingerprints(&scene).with_context(refusal)?);
            placed.extend(scene.files.iter().flat_map(|file| file.canonicalize()));
            let bakes = scene.file.as_ref().and_then(|file| file.bakes.clone());
            folders.extend(bakes.and_then(|bakes| bakes.canonicalize().ok()).filter(|bakes| bakes.starts_with(&root)));
            read += 1;
        }
        bar.finish_and_clear();
        ensure!(read > 0, "there is no scene or model under {shown}, so nothing was deleted");

        let folders = self.cache.clone().map_or(folders, |cache| BTreeSet::from([cache]));
        let entries = folders.iter().flat_map(|folder| FieldCache::new(folder).entries());
        let unused: Vec<_> =
            entries.filter(|entry| !used.contains(&entry.layout) && Field::is_own_file(&entry.path)).collect();
        let bytes = unused.iter().map(|entry| entry.bytes).sum();
        let unused: Vec<_> = unused.into_iter().map(|entry| entry.path).collect();
        let drafts: BTreeSet<_> = self.cache.iter().chain([&self.project]).flat_map(abandoned_drafts).collect();
        let deleted = self.delete && !self.dry_run;
        for path in unused.iter().chain(&drafts).filter(|_| deleted) {
            let removal = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
            removal.with_context(|| format!("cannot delete {}", path.display()))?;
        }

        let names = |paths: Vec<PathBuf>| {
            paths.iter().map(|path| dunce::simplified(path).display().to_string()).collect::<Vec<_>>()
        };
        let (unused, drafts) = (names(unused), names(drafts.into_iter().collect()));
        let total = format!(
            "{}{} ({}) and {}, after reading {}{}",
            if deleted { "deleted " } else { "" },
            count(unused.len(), "unused bake"),
            size(bytes),
            count(drafts.len(), "abandoned draft"),
            count(read, "scene"),
            if deleted || unused.len() + drafts.len() == 0 { "" } else { "; --delete deletes them" },
        );
        let facts = json!({ "deleted": deleted, "scenes": read, "bytes": bytes, "unused": unused, "drafts": drafts });
        self.reporter.print(facts, unused.into_iter().chain(drafts).chain([total]))
    }

    fn fingerprints(&self, scene: &Scene) -> Result<HashSet<Fingerprint>> {
        let (mut own, mut found) = (Settings::default(), HashSet::new());
        own.merge_scene(scene)?;
        let asked = Some(self.settings.read_over(scene)?).filter(|asked| *asked != own);
        for settings in asked.into_iter().chain([own]) {
            let sources = Source::all_of(scene, &settings)?;
            found.extend(sources.iter().filter_map(|source| Some(source.field.as_ref()?.fingerprint)));
        }
        Ok(found)
    }
}

fn is_draft(found: &DirEntry) -> bool {
    found.file_name().as_encoded_bytes().starts_with(DraftFile::PREFIX.as_bytes())
}

/// The old drafts under a folder. Links are not followed.
fn abandoned_drafts(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let age = |found: &DirEntry| found.metadata().ok()?.modified().ok()?.elapsed().ok();
    let entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    let drafts = entries.filter(|found| is_draft(found) && !found.path_is_symlink());
    drafts.filter(move |draft| age(draft) > Some(ABANDONED_AFTER)).flat_map(|draft| draft.path().canonicalize())
}

/// The scene files under a folder, then the models.
fn find_scenes(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut scenes, mut models) = (Vec::new(), Vec::new());
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for found in walk.filter_entry(|found| found.file_name() != ".git" && !is_draft(found)) {
        let path = match found {
            Ok(found) if found.file_type().is_file() => found.into_path(),
            // A looping or dangling link hides no scene, so only other errors count.
            Err(error) if error.path().is_none_or(|path| !path.is_symlink()) => {
                Err(error).context("nothing was deleted")?
            }
            _ => continue,
        };
        if ["gltf", "glb", "obj"].iter().any(|extension| has_extension(&path, extension)) {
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
