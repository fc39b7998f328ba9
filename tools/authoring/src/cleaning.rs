//! Finds the bakes that no scene of a project uses, and the drafts that killed commands left.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use pluvia::Settings;
use pluvia_assets::{DraftFile, Error, Field, FieldCache, Scene, SceneFile, Table, has_extension};
use pluvia_frontend::SettingsOptions;
use walkdir::{DirEntry, WalkDir};

use crate::project::{Fingerprint, Source};

/// No program is still writing a draft that has not changed for this long.
const ABANDONED_AFTER: Duration = Duration::from_hours(24);

pub struct Search<'a> {
    /// The folder that holds all of the scenes.
    pub project: &'a Path,
    /// The folder to clean, in place of each scene file's `bakes` that is within the project.
    pub cache: Option<&'a Path>,
    /// Bakes for these settings are kept too.
    pub settings: &'a SettingsOptions,
    /// A scene with unsaved changes, whose bakes are kept too.
    pub open: Option<&'a Scene>,
}

#[derive(Clone)]
pub struct Unused {
    pub bakes: Vec<PathBuf>,
    /// The bakes' size on disk.
    pub bytes: u64,
    pub drafts: Vec<PathBuf>,
    /// How many scenes were read.
    pub scenes: usize,
}

impl Unused {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.bakes.iter().chain(&self.drafts)
    }
}

pub fn delete(path: &Path) -> Result<()> {
    let removal = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    removal.with_context(|| format!("cannot delete {}", path.display()))
}

impl Search<'_> {
    /// It fails if any scene file will not load, since what that uses is not known.
    pub fn run(&self, bar: &ProgressBar) -> Result<Unused> {
        let shown = self.project.display();
        let root = self.project.canonicalize().with_context(|| format!("cannot read {shown}"))?;
        ensure!(root.is_dir(), "{shown} is not a folder; name the one that holds all of the project's scenes");
        let (paths, mut scenes) = (find_scenes(self.project)?, 0);
        let (mut used, mut placed, mut folders) = (HashSet::new(), HashSet::new(), BTreeSet::new());
        let mut note = |scene: &Scene, placed: &mut HashSet<_>| {
            used.extend(self.fingerprints(scene)?);
            placed.extend(scene.files.iter().flat_map(|file| file.canonicalize()));
            let bakes = scene.file.as_ref().and_then(|file| file.bakes.clone());
            folders.extend(bakes.and_then(|bakes| bakes.canonicalize().ok()).filter(|bakes| bakes.starts_with(&root)));
            scenes += 1;
            anyhow::Ok(())
        };
        self.open.map_or(Ok(()), |scene| note(scene, &mut placed))?;
        bar.set_length(paths.len() as u64);
        for path in &paths {
            ensure!(!bar.is_finished(), "the search was cancelled");
            bar.inc(1);
            if path.canonicalize().is_ok_and(|path| placed.contains(&path)) {
                continue;
            }
            let refusal = || format!("nothing was deleted, because what {} uses is not known", path.display());
            match Scene::load_geometry(path) {
                // A compiler's `.obj` files, for example, are not models.
                Err(error @ Error::Content { .. }) if !SceneFile::is_named(path) => {
                    bar.suspend(|| tracing::warn!("{error}; no scene places it, so it is passed over"));
                }
                loaded => note(&loaded.with_context(refusal)?, &mut placed).with_context(refusal)?,
            }
        }
        bar.finish_and_clear();
        ensure!(scenes > 0, "there is no scene or model under {shown}, so nothing was deleted");

        let folders = self.cache.map_or(folders, |cache| BTreeSet::from([cache.into()]));
        let entries = folders.iter().flat_map(|folder| FieldCache::new(folder).entries());
        let unused: Vec<_> =
            entries.filter(|entry| !used.contains(&entry.layout) && Field::is_own_file(&entry.path)).collect();
        let drafts: BTreeSet<_> = self.cache.into_iter().chain([self.project]).flat_map(abandoned_drafts).collect();
        let bytes = unused.iter().map(|entry| entry.bytes).sum();
        Ok(Unused {
            bakes: unused.into_iter().map(|entry| entry.path).collect(),
            bytes,
            drafts: drafts.into_iter().collect(),
            scenes,
        })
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
