//! `pluvia bake`

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec3, IVec3};
use pluvia_assets::{Layout, Marks, NodePaths, Scene};
use pluvia_frontend::{EditLock, Output, Outputs};
use rayon::prelude::*;
use serde_json::json;

use crate::edit::Editor;
use crate::ledger::Ledger;
use crate::options::{ProjectOptions, load_scene, metres, point};
use crate::project::{Project, SharedLayout, Source};
use crate::report::{Reporter, count, progress, size, wrote};
use crate::tree::select;
use crate::trial::Trial;

/// Bakes the signed distance fields that a scene lacks
///
/// Each field is stored as soon as it is finished, so an interrupted bake resumes where it stopped. With --out, it
/// bakes the whole file into one field instead.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  pluvia bake town.toml\n  pluvia bake town.toml Church --trial --tier 128\n  \
    pluvia preview town.toml --trial\n  pluvia bake town.toml --apply\n  pluvia bake statue.glb --resolution 128 --out statue.ktx2")]
pub struct Bake {
    /// A scene file, or a .gltf, .glb or .obj model
    scene: PathBuf,
    /// Bakes only the sources at or under these nodes
    #[arg(conflicts_with_all = ["out", "apply", "discard"])]
    nodes: Vec<String>,
    /// Writes the whole file as this one field
    #[arg(long, value_name = "F.ktx2", group = "mode")]
    out: Option<PathBuf>,
    /// With --out, voxels along each side: 16, 32, 64, 128 or 256 [default: 64]
    #[arg(long, value_name = "N", requires = "out")]
    resolution: Option<u32>,
    /// Bakes into a separate trial folder, replacing any earlier trial, to be previewed and then applied or discarded
    #[arg(long, group = "mode")]
    trial: bool,
    /// Tries the nodes as sources of this tier
    #[arg(long, value_name = "N", requires_all = ["trial", "nodes"])]
    tier: Option<String>,
    /// Tries the nodes as sources with this padding, in metres
    #[arg(long, value_name = "M", requires_all = ["trial", "nodes"], allow_negative_numbers = true)]
    padding: Option<String>,
    /// Keeps the trial's fields, and writes its marks to the scene file
    #[arg(long, group = "mode")]
    apply: bool,
    /// Deletes the trial
    #[arg(long, group = "mode")]
    discard: bool,
    /// Bakes only within --radius of this point
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, conflicts_with = "out")]
    near: Option<DVec3>,
    /// The radius for --near, in metres
    #[arg(long, value_name = "M", value_parser = metres, default_value = "50", requires = "near")]
    radius: f32,
    /// Refuses a batch that is larger than this before compression
    #[arg(long, value_name = "MIB", default_value_t = 1024)]
    limit_mib: u32,
    /// Says what would be done, and does nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reporter: Reporter,
    #[command(flatten)]
    project: ProjectOptions,
}

impl Bake {
    pub fn run(self) -> Result<()> {
        let ends_trial = self.apply || self.discard;
        let _turn = ends_trial.then(|| EditLock::on(&self.scene));
        let mut scene = load_scene(&self.scene)?;
        let mut outputs = Outputs::sparing(&scene, &self.project.settings)?;
        if let Some(out) = &self.out {
            return self.bake_whole(&scene, &outputs.claim(out, "ktx2")?.tried()?);
        }
        let folder = self.project.cache.required_folder(&scene)?;
        if ends_trial {
            return self.end_trial(scene, Trial::open(&folder, &self.scene)?, &mut outputs);
        }
        select(&NodePaths::new(&scene.tree), &self.nodes)?;
        let mut marks = Marks::default();
        for (key, value) in [("tier", &self.tier), ("padding", &self.padding)] {
            value.as_ref().map_or(Ok(()), |value| marks.set(key, value))?;
        }
        let mut trial = Trial::new(&folder, &self.scene, &self.nodes, marks);
        trial.mark(&mut scene)?;
        let project = Project::open(&self.scene, scene, &self.project)?;
        let is_vast = |source: &&Source| self.near.is_none() && source.is_vast();
        let (vast, sources): (Vec<_>, Vec<_>) = project.chosen(&self.nodes)?.into_iter().partition(is_vast);
        for source in vast {
            let path = project.path_of(source);
            tracing::warn!("{path:?} is too vast to bake whole; bake it --near a point, or leave it to run time");
        }
        let (wanted, kept) = self.wanted(&project, &sources)?;
        let bytes = wanted.iter().map(|(field, _)| field.cell_bytes()).sum();

        let cache = if self.trial { &trial.cache } else { &project.cache };
        if !self.dry_run {
            // A ledger of another version is refused before the work, and not after it.
            Ledger::read(cache.dir(), &self.scene)?;
            outputs.claim_folder(cache.dir())?.make_folder()?;
            let bar = progress(wanted.len(), "baking");
            // Another run that shares the cache may have baked a cell since it was listed.
            wanted.par_iter().try_for_each(|&(SharedLayout { layout, .. }, cell)| {
                let done =
                    cache.load(layout, cell).map_or_else(|| cache.store(layout, cell, &layout.bake(cell)), |_| Ok(()));
                bar.inc(1);
                done
            })?;
            bar.finish_and_clear();
            let _turn = EditLock::on(&self.scene);
            if self.trial {
                trial.ledger.note(&project, &sources);
                trial.save(&mut outputs)?;
            } else {
                let mut ledger = Ledger::read(cache.dir(), &self.scene)?;
                ledger.note(&project, &sources);
                ledger.write(cache.dir(), &self.scene, &mut outputs)?;
            }
        }
        let (verb, folder) = (if self.dry_run { "would bake" } else { "baked" }, cache.dir().display().to_string());
        let (fields, size) = (count(wanted.len(), "field"), size(bytes));
        let mut lines = vec![format!("{verb} {fields} ({size} before compression) into {folder}; {kept} up to date")];
        if self.trial && !self.dry_run {
            lines.push("see it with `pluvia preview --trial`; keep it with `pluvia bake --apply`".into());
        }
        let facts = json!({
            "dry_run": self.dry_run, "baked": wanted.len(), "up_to_date": kept, "bytes": bytes, "folder": folder,
        });
        self.reporter.print(facts, lines)
    }

    /// The cells that are missing or damaged in the cache, and how many are up to date.
    fn wanted<'a>(&self, project: &Project, sources: &[&'a Source]) -> Result<(Vec<(&'a SharedLayout, IVec3)>, usize)> {
        let (cache, mut cells, mut seen, mut missing) = (&project.cache, Vec::new(), HashSet::new(), 0);
        let (region, mut listed) = (self.near.map(|centre| (centre, self.radius)), HashSet::new());
        for (source, field) in sources.iter().filter_map(|source| Some((source, source.field.as_deref()?))) {
            if region.is_none() && !listed.insert(field.fingerprint) {
                continue;
            }
            for cell in source.cells(region).filter(|&cell| seen.insert((field.fingerprint, cell))) {
                missing += if cache.contains(&field.layout, cell) { 0 } else { field.cell_bytes() };
                if missing > u64::from(self.limit_mib) << 20 {
                    bail!(
                        "nothing was baked: the batch passes {} MiB at {:?}. Raise --limit-mib, name some nodes or \
                         bake --near a point; whatever is left out is baked at run time",
                        self.limit_mib,
                        project.path_of(source)
                    );
                }
                cells.push((field, cell));
            }
        }
        let all = cells.len();
        let wanted: Vec<_> =
            cells.into_par_iter().filter(|&(field, cell)| cache.load(&field.layout, cell).is_none()).collect();
        let kept = all - wanted.len();
        Ok((wanted, kept))
    }

    /// Applies or discards the trial.
    fn end_trial(&self, mut scene: Scene, trial: Trial, outputs: &mut Outputs) -> Result<()> {
        let fields = trial.cache.entries();
        if self.apply {
            let editor = trial.mark(&mut scene)?;
            editor.as_ref().map(Editor::claim).transpose()?;
            let project = Project::open(&self.scene, scene, &self.project)?;
            let (mut sources, mut now) = (project.chosen(&trial.ledger.nodes)?, Ledger::default());
            sources.retain(|source| trial.ledger.sources.contains_key(&project.path_of(source)));
            now.note(&project, &sources);
            ensure!(now.sources == trial.ledger.sources, "the scene has changed since the trial; bake the trial again");
            let held: HashSet<_> = fields.iter().chain(&project.cache.entries()).map(|entry| entry.layout).collect();
            let is_lost =
                |source: &&&Source| source.field.as_ref().is_some_and(|field| !held.contains(&field.fingerprint));
            if let Some(lost) = sources.iter().find(is_lost) {
                tracing::warn!("the trial has no field for {:?}; `pluvia bake` makes it", project.path_of(lost));
            }
            if !self.dry_run {
                let mut ledger = Ledger::read(project.cache.dir(), &self.scene)?;
                // The scene file changes only once its fields are in place.
                for field in &fields {
                    let home = project.cache.dir().join(field.path.file_name().unwrap_or_default());
                    fs::rename(&field.path, &home).with_context(|| format!("cannot write {}", home.display()))?;
                }
                editor.map_or(Ok(()), |editor| editor.save())?;
                ledger.note(&project, &sources);
                ledger.write(project.cache.dir(), &self.scene, outputs)?;
            }
        }
        if !self.dry_run {
            trial.discard()?;
        }
        let (done, planned) = if self.apply { ("applied", "would apply") } else { ("discarded", "would discard") };
        let verb = if self.dry_run { planned } else { done };
        let facts = json!({ "dry_run": self.dry_run, "applied": self.apply, "fields": fields.len() });
        self.reporter.print(facts, [format!("{verb} the trial: {}", count(fields.len(), "field"))])
    }

    fn bake_whole(&self, scene: &Scene, out: &Output) -> Result<()> {
        let resolution = self.resolution.unwrap_or(Marks::DEFAULT_TIER);
        let layout = scene.merged_mesh().and_then(|mesh| Layout::whole(Arc::new(mesh), resolution));
        let layout = layout.with_context(|| format!("cannot bake {}", self.scene.display()))?;
        if !self.dry_run {
            layout.bake(IVec3::ZERO).save(out.path())?;
        }
        let (out, voxel) = (out.path().display().to_string(), layout.voxel());
        let line = format!("{} {out}: {resolution}³ voxels of {voxel:.4} m", wrote(self.dry_run));
        self.reporter
            .print(json!({ "dry_run": self.dry_run, "file": out, "resolution": resolution, "voxel": voxel }), [line])
    }
}
