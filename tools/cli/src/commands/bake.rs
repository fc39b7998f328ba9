//! `pluvia bake`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DVec3, IVec3};
use pluvia_assets::{Layout, Marks, NodePaths, Scene};
use pluvia_authoring::baking::Batch;
use pluvia_authoring::edit::SceneEdit;
use pluvia_authoring::project::Project;
use pluvia_authoring::tree::select;
use pluvia_authoring::trial::Trial;
use pluvia_frontend::{EditLock, Output, Outputs};
use serde_json::json;

use crate::options::{ProjectOptions, load_scene, metres, point};
use crate::report::{Reporter, count, progress, size, wrote};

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
    #[arg(long, value_name = "MIB", default_value_t = Batch::LIMIT_MIB)]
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
        let batch = Batch::plan(&project, &self.nodes, self.near.map(|centre| (centre, self.radius)), self.limit_mib)?;
        for path in &batch.vast {
            tracing::warn!("{path:?} is too vast to bake whole; bake it --near a point, or leave it to run time");
        }
        let (wanted, kept, bytes) = (batch.fields(), batch.up_to_date, batch.bytes());
        if !self.dry_run {
            batch.bake(self.trial.then_some(&mut trial), &mut outputs, &progress(wanted, "baking"))?;
        }
        let cache = if self.trial { &trial.cache } else { &project.cache };
        let (verb, folder) = (if self.dry_run { "would bake" } else { "baked" }, cache.dir().display().to_string());
        let (fields, size) = (count(wanted, "field"), size(bytes));
        let mut lines = vec![format!("{verb} {fields} ({size} before compression) into {folder}; {kept} up to date")];
        if self.trial && !self.dry_run {
            lines.push("see it with `pluvia preview --trial`; keep it with `pluvia bake --apply`".into());
        }
        let facts = json!({
            "dry_run": self.dry_run, "baked": wanted, "up_to_date": kept, "bytes": bytes, "folder": folder,
        });
        self.reporter.print(facts, lines)
    }

    /// Applies or discards the trial.
    fn end_trial(&self, mut scene: Scene, trial: Trial, outputs: &mut Outputs) -> Result<()> {
        let fields = trial.cache.entries();
        if self.apply {
            let editor = trial.mark(&mut scene)?;
            editor.as_ref().map(SceneEdit::claim).transpose()?;
            let project = Project::open(&self.scene, scene, &self.project)?;
            for path in trial.lost_fields(&project)? {
                tracing::warn!("the trial has no field for {path:?}; `pluvia bake` makes it");
            }
            if !self.dry_run {
                trial.apply(&project, outputs, || editor.map_or(Ok(()), |editor| editor.save()))?;
            }
        } else if !self.dry_run {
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
