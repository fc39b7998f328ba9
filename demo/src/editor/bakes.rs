//! Bakes and trials, as jobs.

use std::sync::Arc;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use pluvia::BakedCover;
use pluvia_assets::Marks;
use pluvia_authoring::baking::Batch;
use pluvia_authoring::project::Project;
use pluvia_authoring::trial::Trial;
use pluvia_authoring::words::{count, size};
use pluvia_frontend::Outputs;

use super::workspace::{Workspace, geometry, project_options};
use crate::engine::Engine;
use crate::job::Job;

/// A scene's trial, and the scene as it would be with the trial's marks.
pub type Tried = Arc<(Trial, Project)>;

impl Workspace<'_> {
    /// Bakes what the sources at or under some nodes lack, or with none what any does.
    pub fn bake(&mut self, engine: &mut Engine, nodes: Vec<String>) {
        let snapshot = self.snapshot(engine);
        self.start("Baking", move |bar| {
            let batch = Batch::plan(snapshot.project()?, &nodes, None, Batch::LIMIT_MIB)?;
            batch.bake(None, &mut Outputs::default(), bar)?;
            let vast = batch.vast.first().map(|path| format!(" {path:?} is too vast, and is left to run time."));
            let (fields, bytes) = (count(batch.fields(), "field"), size(batch.bytes()));
            Ok(format!("Baked {fields} ({bytes}); {} were up to date.{}", batch.up_to_date, vast.unwrap_or_default()))
        });
    }

    /// Bakes some nodes with other marks, and leaves the scene as it is.
    pub fn try_marks(&mut self, engine: &mut Engine, nodes: Vec<String>, marks: Marks) {
        let (mut scene, edit, path) =
            (geometry(&mut engine.level), self.document.edit(), self.document.path().to_owned());
        let options = project_options(self.arguments);
        self.start("Baking the trial", move |bar| {
            let mut trial = Trial::new(&options.cache.required_folder(&scene)?, &path, &nodes, marks);
            trial.mark_in(&mut edit?.of_scene(&scene), &mut scene)?;
            let project = Project::open(&path, scene, &options)?;
            Batch::plan(&project, &nodes, None, Batch::LIMIT_MIB)?.bake(
                Some(&mut trial),
                &mut Outputs::default(),
                bar,
            )?;
            Ok("The trial is baked. Compare it in the Baker, and then apply or discard it.".into())
        });
    }

    /// Returns work that gives the trial of a project of this revision, if it has one.
    pub fn trial_finder(&self) -> impl FnOnce(&Project) -> Result<Option<Tried>> + Send + use<> {
        let (edit, options) = (self.document.edit(), project_options(self.arguments));
        move |project| {
            let Ok(trial) = Trial::open(project.cache.dir(), &project.path) else { return Ok(None) };
            let mut scene = project.scene.clone();
            trial.mark_in(&mut edit?.of_scene(&scene), &mut scene)?;
            Ok(Some(Arc::new((trial, Project::open(&project.path, scene, &options)?))))
        }
    }

    pub fn apply_trial(&mut self, engine: &mut Engine) {
        let trial = self.trial(engine);
        let Some(trial) = self.report(trial) else { return };
        if self.change(engine, "apply the trial", |edit, scene| trial.mark_in(edit, scene)).is_some() {
            let snapshot = self.snapshot(engine);
            self.start("Applying the trial", move |_| {
                trial
                    .apply(snapshot.project()?, &mut Outputs::default(), || Ok(()))
                    .map(|()| "The trial is applied.".into())
            });
        }
    }

    pub fn discard_trial(&mut self, engine: &Engine) {
        let trial = self.trial(engine);
        self.start("Discarding the trial", move |_| trial?.discard().map(|()| "The trial is discarded.".into()));
    }

    /// Bakes the file that `cover.file` names.
    pub fn bake_cover(&mut self, engine: &mut Engine) {
        let (snapshot, device, settings) =
            (self.snapshot(engine), engine.device.clone(), self.arguments.settings.clone());
        self.start("Baking the cover map", move |_| {
            let project = snapshot.project()?;
            let file = project.settings.cover.file.as_ref().context("the scene names no cover.file")?;
            let out = Outputs::sparing(&project.scene, &settings)?.claim_again(file, "pcov")?;
            BakedCover::bake(&device, &project.scene, &project.settings)?.save(out.path())?;
            Ok(format!("Baked {}. It is used when the scene is next opened.", file.display()))
        });
    }

    pub fn cancel_bake(&mut self) {
        (self.bakes.job, self.bakes.revision) = (None, self.bakes.revision + 1);
        self.notify("Cancelled. The fields that were finished are kept.");
    }

    pub(super) fn finish_bake(&mut self) {
        if let Some(outcome) = Job::poll(&mut self.bakes.job) {
            self.bakes.revision += 1;
            self.report(outcome).into_iter().for_each(|notice| self.notify(notice));
        }
    }

    fn trial(&self, engine: &Engine) -> Result<Trial> {
        Trial::open(&self.arguments.cache.required_folder(&engine.level.scene)?, self.document.path())
    }

    fn start(&mut self, label: &str, work: impl FnOnce(&ProgressBar) -> Result<String> + Send + 'static) {
        self.notify(if self.bakes.job.is_some() { "Another bake is under way." } else { "" });
        self.bakes.job.get_or_insert_with(|| Job::start(label, work));
    }
}
