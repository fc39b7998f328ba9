//! The open document, and how the engine is made to follow it.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow};
use glam::DAffine3;
use pluvia::settings::DebugSettings;
use pluvia::{SceneSources, Settings};
use pluvia_assets::{NodePaths, Scene, SceneFile};
use pluvia_authoring::document::Document;
use pluvia_authoring::edit::{SceneEdit, TableAt};
use pluvia_authoring::project::{Project, ProjectOptions};
use pluvia_authoring::tree::tops;
use pluvia_demo_renderer::Level;

use super::selection::Selection;
use crate::arguments::Arguments;
use crate::engine::Engine;
use crate::job::Job;
use crate::watcher::Watcher;

#[derive(Default)]
pub struct Bakes {
    /// It ends with a notice for the user.
    pub job: Option<Job<String>>,
    /// It counts the changes to the cache.
    pub revision: u64,
}

pub struct Workspace<'a> {
    pub arguments: &'a Arguments,
    pub document: Document,
    /// The text that the engine shows, parsed for the panels to read.
    pub draft: SceneEdit,
    /// That text, or the last that was tried. `None` makes the engine follow again.
    followed: Option<String>,
    /// The file and the models' places that the engine's sources were last planned from.
    planned: (Option<Arc<SceneFile>>, Vec<DAffine3>),
    pub paths: NodePaths,
    pub selection: Selection,
    pub bakes: Bakes,
    /// The scene's weather, before keys and zones.
    pub weather: Settings,
    /// Overrides the scene's debug view.
    pub debug: Option<DebugSettings>,
    /// It counts the changes that have settled, so that what is worked out from the scene knows when it is stale.
    pub revision: u64,
    snapshot: Option<Snapshot>,
    pub is_dragging: bool,
    /// Whether a drag has changed the scene, and the slower half of following it is yet to be done.
    is_unsettled: bool,
    /// The level for a text whose models differ from the engine's.
    pub loading: Option<Job<Level>>,
    /// Whether that is for the user's last change, which is then taken back if it will not load.
    is_load_a_change: bool,
    /// The cover volumes that go along with the model that is being dragged.
    pub carried: Option<Vec<TableAt>>,
    /// Of the scene file, and of the files that it names.
    watchers: [Watcher; 2],
    /// Why the engine cannot show the text.
    pub fault: Option<String>,
    /// The outcome of the last action, and whether it is an error.
    pub notice: (String, bool),
}

/// The scene as it was at one revision. The first job that needs it lays it out.
#[derive(Clone)]
pub struct Snapshot(Arc<LazyLock<Result<Project>, LayOut>>);
type LayOut = Box<dyn FnOnce() -> Result<Project> + Send>;

impl Snapshot {
    pub fn project(&self) -> Result<&Project> {
        self.0.as_ref().as_ref().map_err(|error| anyhow!("{error:#}"))
    }
}

impl<'a> Workspace<'a> {
    pub fn new(arguments: &'a Arguments, document: Document, engine: &Engine) -> Result<Self> {
        let scene = &engine.level.scene;
        Ok(Self {
            arguments,
            draft: document.edit().or_else(|_| document.saved())?,
            followed: (!document.is_recovered).then(|| document.text().into()),
            is_load_a_change: false,
            carried: None,
            planned: planned(scene),
            paths: NodePaths::new(&scene.tree),
            selection: Selection::default(),
            bakes: Bakes::default(),
            weather: engine.world.settings().clone(),
            debug: None,
            revision: 0,
            snapshot: None,
            is_dragging: false,
            is_unsettled: false,
            loading: None,
            watchers: [vec![document.path().into()], scene.files.clone()].map(Watcher::new),
            fault: None,
            notice: (
                if document.is_recovered {
                    "Your unsaved work is back. Undo goes to the file as it was saved."
                } else {
                    ""
                }
                .into(),
                false,
            ),
            document,
        })
    }

    /// Whether the engine's scene is the document's.
    pub fn is_editable(&self) -> bool {
        self.loading.is_none() && self.fault.is_none()
    }

    pub fn notify(&mut self, notice: impl Into<String>) {
        self.notice = (notice.into(), false);
    }

    pub fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.notice = (format!("{error:#}"), true)).ok()
    }

    /// Makes one step of undo, or goes on with the drag that is making it. A change that the library would refuse is not
    /// made, and the user is told why.
    pub fn change<T>(
        &mut self,
        engine: &mut Engine,
        label: &str,
        change: impl FnOnce(&mut SceneEdit, &mut Scene) -> Result<T>,
    ) -> Option<T> {
        if !self.is_editable() {
            return None;
        }
        let outcome = engine.level.with_own_scene(|scene| {
            let mut edit = self.document.edit()?.of_scene(scene);
            let result = change(&mut edit, scene)?;
            let file = edit.file()?;
            if scene.file.as_ref().is_some_and(|old| old.has_models_of(&file)) {
                scene.mark_from(file);
                edit.check(scene)?;
                SceneSources::check(scene)?;
                self.arguments.settings.read_over(scene)?.validate()?;
            }
            self.notify("");
            self.document.change(label, edit.text(), self.is_dragging).map(|()| result)
        });
        // Even a change that failed may have marked the scene.
        self.followed = None;
        self.follow(engine);
        self.is_load_a_change = self.loading.is_some();
        self.report(outcome)
    }

    pub fn begin_frame(&mut self, engine: &mut Engine, is_pointer_down: bool) {
        self.is_dragging = is_pointer_down;
        if !is_pointer_down {
            self.carried = None;
            let ended = self.document.end_drag();
            self.report(ended);
        }
        if self.watchers[0].has_changed() {
            let followed = self.document.follow_disk();
            if self.report(followed) == Some(true) && !self.document.has_conflict() {
                self.notify("The scene file has changed on disk. Undo goes back.");
            }
        }
        if self.loading.is_none() && self.watchers[1].has_changed() {
            let started = self.document.edit().and_then(|edit| edit.file()).map(|file| self.load(file));
            self.report(started);
        }
        if let Some(level) = Job::poll(&mut self.loading) {
            match level.and_then(|level| self.take_level(engine, level)) {
                Err(error) if self.is_load_a_change => {
                    let undone = self.document.undo();
                    self.report::<()>(undone.and(Err(error)));
                }
                outcome => self.set_fault(outcome),
            }
            self.is_load_a_change = false;
        }
        self.finish_bake();
    }

    pub fn end_frame(&mut self, engine: &mut Engine) {
        self.follow(engine);
        self.selection.show_in(engine);
        let mut weather = self.weather.clone();
        weather.debug = self.debug.clone().unwrap_or(weather.debug);
        if weather != *engine.world.settings() {
            let outcome = engine.world.set_settings(weather);
            if self.report(outcome.map_err(Into::into)).is_none() {
                self.weather = engine.world.settings().clone();
            }
        }
    }

    /// Goes on under the document's new name.
    pub fn rename(&mut self) {
        (self.watchers[0], self.followed) = (Watcher::new(vec![self.document.path().into()]), None);
    }

    pub fn snapshot(&mut self, engine: &mut Engine) -> Snapshot {
        let make = || {
            let (path, options, scene) =
                (self.document.path().to_owned(), project_options(self.arguments), geometry(&mut engine.level));
            Snapshot(Arc::new(LazyLock::new(Box::new(move || Project::open(&path, scene, &options)))))
        };
        self.snapshot.get_or_insert_with(make).clone()
    }

    fn follow(&mut self, engine: &mut Engine) {
        if self.followed.as_deref() != Some(self.document.text()) {
            (self.followed, self.loading) = (Some(self.document.text().into()), None);
            self.is_load_a_change = false;
            let outcome = self.follow_quickly(engine);
            self.set_fault(outcome);
        }
        if self.is_unsettled && (!self.is_dragging || !engine.gpu_scene.fits(&engine.level.scene)) {
            self.is_unsettled = false;
            self.fault = self.fault.take().or(self.settle(engine).err().map(|error| format!("{error:#}")));
        }
    }

    /// A file that the text names may be what is at fault, so those are watched from then on.
    fn set_fault(&mut self, outcome: Result<()>) {
        self.fault = outcome.err().map(|error| format!("{error:#}"));
        if let (Some(_), Ok(mut edit)) = (&self.fault, self.document.edit()) {
            self.watchers[1].add(edit.placed_files());
        }
    }

    /// The part of following that is quick enough for every frame of a drag.
    fn follow_quickly(&mut self, engine: &mut Engine) -> Result<()> {
        let draft = self.document.edit()?;
        let file = draft.file()?;
        if !self.planned.0.as_ref().is_some_and(|old| old.has_models_of(&file) && old.bakes == file.bakes) {
            self.load(file);
            return Ok(());
        }
        engine.level.with_own_scene(|scene| scene.mark_from(file));
        (self.draft, self.is_unsettled) = (draft, true);
        self.weather = self.arguments.settings(&engine.device, &engine.level)?;
        // The view shows the snow that the scene would open with. Its weather, zones, heaters and models all shape that.
        engine.world.restart_snow();
        Ok(engine.sources.update_tables(&mut engine.world, &engine.level.scene)?)
    }

    fn settle(&mut self, engine: &mut Engine) -> Result<()> {
        let now = planned(&engine.level.scene);
        let has_same_marks =
            now.0.as_ref().zip(self.planned.0.as_ref()).is_some_and(|(new, old)| new.has_marks_of(old));
        if !has_same_marks || now.1 != self.planned.1 || !engine.gpu_scene.fits(&engine.level.scene) {
            engine.take_marks(&self.weather)?;
            self.weather = self.arguments.settings(&engine.device, &engine.level)?;
            self.selection.touch();
        }
        (self.planned, self.revision, self.snapshot) = (now, self.revision + 1, None);
        Ok(())
    }

    fn load(&mut self, file: SceneFile) {
        self.loading = Some(Job::start("Loading the models", move |_| Ok(Level::staged(Scene::of(file)?))));
    }

    fn take_level(&mut self, engine: &mut Engine, level: Level) -> Result<()> {
        engine.change_level(self.arguments, level)?;
        let scene = &engine.level.scene;
        let old = std::mem::replace(&mut self.paths, NodePaths::new(&scene.tree));
        self.selection.carry(&old, &self.paths);
        self.watchers[1].add(scene.files.clone());
        (self.draft, self.weather) = (self.document.edit()?, engine.world.settings().clone());
        (self.planned, self.revision, self.snapshot) = (planned(scene), self.revision + 1, None);
        Ok(())
    }
}

fn planned(scene: &Scene) -> (Option<Arc<SceneFile>>, Vec<DAffine3>) {
    (scene.file.clone(), tops(scene).map(|top| scene.tree[top].world_from_branch).collect())
}

pub fn project_options(arguments: &Arguments) -> ProjectOptions {
    ProjectOptions { settings: arguments.settings.clone(), cache: arguments.cache.clone() }
}

/// A copy of a level's own scene at time zero, as the `pluvia` command loads it: with no textures.
pub fn geometry(level: &mut Level) -> Scene {
    level.with_own_scene(|scene| {
        let textures = std::mem::take(&mut scene.textures);
        let mut copy = scene.clone();
        scene.textures = textures;
        copy.pose(0.0);
        copy
    })
}
