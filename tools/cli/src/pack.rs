//! `pluvia pack`

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pluvia::Volume;
use pluvia::assets::Scene;
use serde_json::json;

use crate::options::{CacheOptions, SettingsOptions};
use crate::project::Project;
use crate::report::{Reporter, count, size};

/// Copies a scene, and just the files that it uses, into a new folder
///
/// They keep their places relative to one another. That takes in models, textures, volumes, and the scene's own bakes.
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
        let (scene, out) = (plain(&self.scene)?, plain(&self.out)?);
        ensure!(!out.exists(), "{} exists already", self.out.display());
        let files = used(&scene, true)?;
        let root = scene.ancestors().skip(1).find(|root| files.iter().all(|file| file.starts_with(root)));
        let root = root.with_context(|| format!("the files of {} lie on several drives", self.scene.display()))?;
        let names: Vec<_> = files.iter().flat_map(|file| file.strip_prefix(root)).collect();
        let (inner, failure) = (scene.strip_prefix(root)?, || format!("cannot write {}", self.out.display()));
        let bytes: u64 = files.iter().flat_map(fs::metadata).map(|found| found.len()).sum();
        if !self.dry_run {
            let parent = out.parent().unwrap_or(&out);
            fs::create_dir_all(parent).with_context(failure)?;
            let draft = tempfile::Builder::new().prefix(".pluvia").tempdir_in(parent).with_context(failure)?;
            let pack = draft.path().join("pack");
            for name in &names {
                fs::create_dir_all(pack.join(name).with_file_name("")).with_context(failure)?;
                fs::copy(root.join(name), pack.join(name))
                    .with_context(|| format!("cannot copy {}", root.join(name).display()))?;
            }
            let outside = used(&pack.join(inner), false)?.into_iter().find(|file| !file.starts_with(&pack));
            outside.map_or(Ok(()), |file| {
                Err(anyhow::anyhow!("{} is named by its full path; name it relative to the scene", file.display()))
            })?;
            fs::rename(pack, &out).with_context(failure)?;
        }
        let (names, scene): (Vec<_>, _) =
            (names.iter().map(|name| name.display().to_string()).collect(), self.out.join(inner));
        let verb = if self.dry_run { "would write" } else { "wrote" };
        let summary = format!("{verb} {}, with {} of {}", scene.display(), count(names.len(), "file"), size(bytes));
        let facts =
            json!({ "dry_run": self.dry_run, "scene": scene.display().to_string(), "files": names, "bytes": bytes });
        self.reporter.print(facts, names.into_iter().filter(|_| self.dry_run).chain([summary]))
    }
}

/// In full, with no `..` in it. Links are not followed, since the scene names them and not what they lead to.
fn plain(path: &Path) -> Result<PathBuf> {
    Ok(std::path::absolute(path)?.components().fold(PathBuf::new(), |mut plain, part| {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
        plain
    }))
}

/// With `checks`, it also gives the scene's warnings and refuses a damaged volume.
fn used(path: &Path, checks: bool) -> Result<BTreeSet<PathBuf>> {
    let scene = Scene::load(path)?;
    scene.warnings.iter().filter(|_| checks).for_each(|warning| tracing::warn!("{}: {warning}", path.display()));
    let (settings, mut files) = (SettingsOptions::default().read_over(&scene)?, vec![path.to_owned()]);
    let textures = [settings.drops.texture, settings.splashes.texture, settings.ripples.texture, settings.mist.texture];
    files.extend(textures.into_iter().chain([settings.cover.file]).flatten().chain(scene.files.clone()));
    for Volume { file, .. } in Volume::all_of(&scene)? {
        if checks && !files.iter().any(|known| known == file.path()) {
            file.each_frame().try_for_each(|frame| frame.map(drop))?;
        }
        files.push(file.path().to_owned());
    }
    if scene.file.as_ref().is_some_and(|file| file.bakes.is_some()) {
        let project = Project::open(path, scene, &SettingsOptions::default(), &CacheOptions::default())?;
        let layouts: BTreeSet<_> =
            project.sources.iter().filter_map(|source| Some(source.field.as_ref()?.fingerprint)).collect();
        files.extend(
            project.cache.entries().into_iter().filter(|entry| layouts.contains(&entry.layout)).map(|entry| entry.path),
        );
    }
    files.iter().filter(|file| file.is_file()).map(|file| plain(file)).collect()
}
