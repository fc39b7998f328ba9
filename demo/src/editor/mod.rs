//! The editor: docked panels round a view of the level. `docs/editor.md` is its manual.
//!
//! The scene file's text is the whole state. A panel changes that through [`Workspace::change`], and the workspace makes
//! the engine follow. What the panels do to a scene is in `pluvia_authoring`, which the `pluvia` command shares.

mod bakes;
mod bars;
mod camera;
mod derived;
mod panels;
mod properties;
mod selection;
#[cfg(test)]
mod tests;
mod things;
mod view;
mod workspace;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use egui::{Rect, Ui};
use egui_dock::{DockArea, DockState, NodeIndex, Style, TabViewer};
use pluvia::Step;
use pluvia_assets::Scene;
use pluvia_authoring::document::Document;
use pluvia_authoring::edit::SceneEdit;
use pluvia_demo_renderer::{CameraPose, Level};

use self::bars::Closing;
use self::camera::Camera;
use self::panels::{Panel, Panels};
use self::view::View;
use self::workspace::Workspace;
use crate::arguments::Arguments;
use crate::engine::Engine;
use crate::framing;
use crate::gui::files::FileChooser;
use crate::job::Job;

pub struct Editor<'a> {
    work: Workspace<'a>,
    camera: Camera,
    chooser: FileChooser,
    dock: DockState<Panel>,
    panels: Panels,
    view: View,
    /// The panels that were on the screen in the last frame. They decide what a click in the view does.
    shown: HashSet<Panel>,
    /// Another file, which will replace the document.
    opening: Option<Job<(Document, Level)>>,
    closing: Closing,
    /// Whether the user is walking through the level instead.
    pub is_hidden: bool,
}

/// What every panel works on.
pub struct Context<'a, 'arguments> {
    work: &'a mut Workspace<'arguments>,
    engine: &'a mut Engine,
    camera: &'a mut Camera,
    chooser: &'a mut FileChooser,
}

/// Unsaved work that no longer loads does not keep the user out: they get the saved scene, and are told of the fault.
pub fn level_of(document: &Document) -> Result<Level> {
    let load = |edit: Result<SceneEdit>| {
        let scene = Scene::of(edit?.file()?)?;
        pluvia::SceneSources::check(&scene)?;
        pluvia::Settings::default().merge_scene(&scene)?;
        anyhow::Ok(Level::staged(scene))
    };
    load(document.edit()).or_else(|error| if document.is_recovered { load(document.saved()) } else { Err(error) })
}

/// Starts to open a scene file or a model.
pub fn open(file: PathBuf) -> Job<(Document, Level)> {
    Job::start(format!("Loading {}", file.file_name().unwrap_or_default().display()), move |_| {
        let document = Document::open(&file, None)?;
        level_of(&document).map(|level| (document, level))
    })
}

impl<'a> Editor<'a> {
    /// The engine has the document's level.
    pub fn new(arguments: &'a Arguments, document: Document, engine: &Engine, eye: CameraPose) -> Result<Self> {
        let (work, camera) = (Workspace::new(arguments, document, engine)?, Camera::new(eye, &engine.level));
        let (chooser, panels, view, shown, opening, closing, is_hidden) = Default::default();
        Ok(Self { work, camera, chooser, dock: first_layout(), panels, view, shown, opening, closing, is_hidden })
    }

    /// Starts to open another file. Unsaved work on this one is kept for when it is next opened.
    pub fn open(&mut self, file: PathBuf) {
        (self.opening, self.is_hidden) = (Some(open(file)), false);
    }

    pub fn title(&self) -> String {
        let document = &self.work.document;
        format!(
            "{}{}",
            document.path().file_name().unwrap_or_default().display(),
            if document.is_unsaved() { " *" } else { "" }
        )
    }

    pub fn is_unsaved(&self) -> bool {
        self.work.document.is_unsaved()
    }

    pub fn eye(&self) -> CameraPose {
        self.camera.eye
    }

    /// Comes back after a walk.
    pub fn show_from(&mut self, eye: CameraPose) {
        (self.camera.eye, self.is_hidden) = (eye, false);
    }

    /// Whether the user is now asked about unsaved work. A second request is not held up: the work is kept anyway.
    pub fn ask_to_close(&mut self) -> bool {
        let asks = self.work.document.is_unsaved() && self.closing == Closing::No;
        (self.closing, self.is_hidden) = (if asks { Closing::Asked } else { Closing::Yes }, false);
        asks
    }

    pub fn is_closed(&self) -> bool {
        self.closing == Closing::Yes
    }

    /// Shows the panels and acts on their input. Returns the view's place on the screen.
    pub fn show(&mut self, ui: &mut Ui, engine: &mut Engine) -> Rect {
        if let Some(opened) = Job::poll(&mut self.opening) {
            let outcome = opened.and_then(|(document, level)| self.switch_to(document, level, engine));
            self.work.report(outcome);
        }
        self.work.begin_frame(engine, ui.input(|input| input.pointer.any_down()));
        self.show_bars(ui, engine);
        let Self { work, camera, chooser, dock, panels, view, shown, .. } = self;
        let cx = Context { work, engine, camera, chooser };
        let mut tabs = Tabs { cx, panels, view, before: std::mem::take(shown), shown };
        let style = Style::from_egui(ui.style());
        let area = DockArea::new(dock).style(style).show_close_buttons(false).show_leaf_close_all_buttons(false);
        area.show_leaf_collapse_buttons(false).show_inside(ui, &mut tabs);
        if !self.shown.contains(&Panel::Preview) {
            self.panels.preview.put_away(&mut self.work, engine);
        }
        self.work.end_frame(engine);
        self.view.rect.unwrap_or(ui.content_rect())
    }

    /// Moves the camera and the timeline, and submits the weather's step. Returns the camera.
    pub fn advance(&mut self, engine: &mut Engine, step: Step) -> Result<CameraPose> {
        let (eye, seconds) = (self.camera.advance(step.seconds), f64::from(step.seconds));
        let (time, has_jumped) = self.panels.timeline.advance(seconds);
        if has_jumped {
            engine.world.restart_snow();
        }
        // The step adds its own length to both.
        engine.time = time - seconds;
        engine.world.set_timeline(engine.time)?;
        engine.advance(eye, eye.position, step).map(|()| eye)
    }

    fn switch_to(&mut self, document: Document, level: Level, engine: &mut Engine) -> Result<()> {
        if pluvia_assets::destination(document.path()) != pluvia_assets::destination(self.work.document.path()) {
            engine.change_level(self.work.arguments, level)?;
            let editor = Self::new(self.work.arguments, document, engine, framing::first_view(engine, None, None))?;
            let old = std::mem::replace(self, editor);
            if old.work.document.is_unsaved() {
                self.work.notify(format!(
                    "The unsaved work on {} is kept for when it is next opened.",
                    old.title().trim_end_matches(" *")
                ));
            }
            self.dock = old.dock;
        }
        Ok(())
    }
}

fn first_layout() -> DockState<Panel> {
    let mut dock = DockState::new(vec![Panel::View]);
    let tree = dock.main_surface_mut();
    let [rest, _] = tree.split_left(NodeIndex::root(), 0.22, vec![Panel::Marker, Panel::Place, Panel::Weather]);
    let [rest, _] = tree.split_below(rest, 0.73, vec![Panel::Timeline, Panel::Overview, Panel::Cleaner]);
    tree.split_right(rest, 0.73, vec![Panel::Assistant, Panel::Baker, Panel::Preview]);
    dock
}

struct Tabs<'a, 'arguments> {
    cx: Context<'a, 'arguments>,
    panels: &'a mut Panels,
    view: &'a mut View,
    /// The panels of the last frame, and those so far in this one.
    before: HashSet<Panel>,
    shown: &'a mut HashSet<Panel>,
}

impl TabViewer for Tabs<'_, '_> {
    type Tab = Panel;

    fn title(&mut self, panel: &mut Panel) -> egui::WidgetText {
        format!("{panel:?}").into()
    }

    fn ui(&mut self, ui: &mut Ui, panel: &mut Panel) {
        self.shown.insert(*panel);
        match panel {
            Panel::View => self.view.show(ui, &mut self.cx, self.panels, &self.before),
            _ => _ = ui.add_enabled_ui(self.cx.work.is_editable(), |ui| self.panels.show(*panel, ui, &mut self.cx)),
        }
    }

    fn is_closeable(&self, _: &Panel) -> bool {
        false
    }

    fn allowed_in_windows(&self, panel: &mut Panel) -> bool {
        *panel != Panel::View
    }

    fn clear_background(&self, panel: &Panel) -> bool {
        *panel != Panel::View
    }

    fn scroll_bars(&self, panel: &Panel) -> [bool; 2] {
        [false, ![Panel::View, Panel::Marker, Panel::Overview, Panel::Timeline].contains(panel)]
    }
}
