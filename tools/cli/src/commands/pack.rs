//! `pluvia pack`

use std::collections::BTreeSet;
use std::env;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pluvia::Volume;
use pluvia_assets::Scene;
use pluvia_authoring::project::Project;
use pluvia_frontend::{Outputs, SettingsOptions};
use serde_json::json;

use crate::options::ProjectOptions;
use crate::report::{Reporter, count, size, wrote};

/// Copies a scene, and just the files that it uses, into a new folder
///
/// The files keep their relative paths. They include models, textures, volumes and the scene's own bakes.
#[derive(clap::Args)]
pub struct Pack {
    /// A scene file, or a .gltf, .glb or .obj model
    scene: PathBuf,
    /// The folder to make. It appears whole or not at all
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Lists the files, and does not copy them
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reporter: Reporter,
}

impl Pack {
    pub fn run(self) -> Result<()> {
        let (scene, out) = (std::path::absolute(&self.scene)?, std::path::absolute(&self.out)?);
        let out = Outputs::default().claim_new(&out)?;
        // From the scene's own folder, a file's path is as the scene names it.
        let (folder, name) = scene.parent().zip(scene.file_name()).context("name a scene file or a model")?;
        env::set_current_dir(folder).with_context(|| format!("cannot read {}", self.scene.display()))?;
        let (files, here) = (used(Path::new(name))?, env::current_dir()?);
        if let Some(file) = files.iter().find(|file| file.has_root()) {
            bail!("{} is named by its full path; name it relative to {}", file.display(), self.scene.display());
        }
        // The pack's top is the highest folder that any of those paths passes through.
        let passed = files.iter().flat_map(|file| file.ancestors()).map(|part| joined(&here, part));
        let top = passed.min_by_key(|folder| folder.components().count()).unwrap_or_default();
        let within = |file: &Path| joined(&here, file).strip_prefix(&top).map(Path::to_owned);
        let names = files.iter().map(|file| within(file)).collect::<Result<BTreeSet<_>, _>>()?;
        let bytes: u64 = names.iter().flat_map(|name| top.join(name).metadata()).map(|found| found.len()).sum();
        if !self.dry_run {
            let draft = out.draft_folder()?;
            names.iter().try_for_each(|name| draft.copy(&top.join(name), name))?;
            draft.finish()?;
        }
        let names: Vec<_> = names.iter().map(|name| name.display().to_string().replace(MAIN_SEPARATOR, "/")).collect();
        let scene = self.out.join(within(Path::new(name))?).display().to_string();
        let summary =
            format!("{} {scene}, with {} of {}", wrote(self.dry_run), count(names.len(), "file"), size(bytes));
        let facts = json!({ "dry_run": self.dry_run, "scene": scene, "files": names, "bytes": bytes });
        self.reporter.print(facts, names.into_iter().filter(|_| self.dry_run).chain([summary]))
    }
}

/// Joins two paths and resolves `..` by the text alone. Links are not followed, since the scene names a link and not
/// its target.
fn joined(folder: &Path, relative: &Path) -> PathBuf {
    relative.components().fold(folder.to_owned(), |mut path, part| {
        match part {
            Component::ParentDir => drop(path.pop()),
            Component::CurDir => {}
            part => path.push(part),
        }
        path
    })
}

/// The files that a scene uses. A damaged volume is an error. A missing texture or material is only a warning, as it is
/// on loading.
fn used(path: &Path) -> Result<BTreeSet<PathBuf>> {
    let scene = Scene::load(path)?;
    scene.warnings.iter().for_each(|warning| tracing::warn!("{}: {warning}", path.display()));
    let mut files: BTreeSet<_> = scene.files.iter().filter(|file| file.is_file()).cloned().collect();
    let settings = SettingsOptions::default().read_over(&scene)?;
    for file in settings.files().chain([path]) {
        ensure!(file.is_file(), "{} names {}, which is missing", path.display(), file.display());
        files.insert(file.into());
    }
    for Volume { file, .. } in Volume::all_of(&scene)? {
        if files.insert(file.path().to_owned()) {
            file.each_frame().try_for_each(|frame| frame.map(drop))?;
        }
    }
    if scene.file.as_ref().is_some_and(|file| file.bakes.is_some()) {
        let project = Project::open(path, scene, &ProjectOptions::default())?;
        let layouts: BTreeSet<_> =
            project.sources.iter().filter_map(|source| Some(source.field.as_ref()?.fingerprint)).collect();
        let entries = project.cache.entries().into_iter().filter(|entry| layouts.contains(&entry.layout));
        files.extend(entries.map(|entry| entry.path));
    }
    Ok(files)
}
