//! An open window, with its input and its engine. The user either walks through the level or edits it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use pluvia::Step;
use pluvia_authoring::document::Document;
use pluvia_demo_renderer::Level;
use pluvia_gpu::Instance;
use winit::dpi::PhysicalSize;
use winit::event::{ElementState, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::KeyCode;
use winit::window::Window;

use super::controls::{Action, Controls};
use super::loader::{self, Loader};
use super::swapchain::Swapchain;
use crate::arguments::Arguments;
use crate::editor::{self, Editor};
use crate::engine::Engine;
use crate::game::Game;
use crate::gui::files::{FileChooser, Purpose};
use crate::gui::{Gui, Inspector, hud};
use crate::job::{Activity, Job};
use crate::output_files::OutputFiles;
use crate::sound::{RainSound, Sound, audible_intensity};
use crate::tour::Tour;
use crate::{framing, season};

/// The first frames show only a notice, since the first picture has to wait for its pipelines.
const NOTICE_FRAMES: u32 = 3;

pub struct Session<'a> {
    arguments: &'a Arguments,
    engine: Engine,
    gui: Gui,
    swapchain: Swapchain,
    input: egui_winit::State,
    pub window: Arc<Window>,
    title: String,
    game: Game,
    tour: Option<Tour>,
    inspector: Inspector,
    shows_controls: bool,
    controls: Controls,
    chooser: FileChooser,
    loader: Loader,
    /// Why the last file did not open.
    fault: Option<String>,
    /// While there is one, it has the level in its charge, even when the user walks through that.
    editor: Option<Editor<'a>>,
    opening_editor: Option<Job<(Document, Level)>>,
    sound: Option<Sound>,
    frames: u32,
    last_frame: Instant,
    pub occluded: bool,
}

impl<'a> Session<'a> {
    pub fn open(
        events: &ActiveEventLoop,
        arguments: &'a Arguments,
        (level, document): (Level, Option<Document>),
        output_files: &OutputFiles,
    ) -> Result<Self> {
        let attributes = Window::default_attributes().with_inner_size(PhysicalSize::<u32>::from(arguments.size()));
        let window = events.create_window(attributes.with_title("Pluvia"));
        let window = Arc::new(window.context("cannot open a window; use --headless to do without one")?);
        let swapchain = Swapchain::new(&window, arguments.instance_options(), arguments.device_options())?;
        let device = swapchain.device.clone();
        let (file, named) =
            if document.is_some() { (None, &[][..]) } else { (arguments.scene.clone(), &level.scene.files[..]) };
        let (gui, loader) = (Gui::new(&device)?, Loader::new(file, named, arguments.quality(&device)));
        let engine = Engine::new(&device, arguments, level, output_files)?;
        let input = egui_winit::State::new(gui.context.clone(), egui::ViewportId::ROOT, &*window, None, None, None);
        let (eye, mut chooser) =
            (framing::first_view(&engine, arguments.camera, arguments.look_at), FileChooser::default());
        if arguments.edit && document.is_none() {
            chooser.ask(Purpose::Open, None);
        }
        Ok(Self {
            arguments,
            game: Game::new(&engine.colliders, eye),
            editor: document.map(|document| Editor::new(arguments, document, &engine, eye)).transpose()?,
            opening_editor: None,
            loader,
            engine,
            input,
            gui,
            swapchain,
            window,
            title: String::new(),
            tour: arguments.tour(),
            inspector: Inspector::new(arguments),
            shows_controls: true,
            controls: Controls::new(),
            chooser,
            fault: None,
            sound: (!arguments.mute).then(Sound::open).flatten(),
            frames: 0,
            last_frame: Instant::now(),
            occluded: false,
        })
    }

    pub fn finish(&mut self) -> Result<Instance> {
        self.engine.finish().map(|()| self.engine.device.instance().clone())
    }

    pub fn is_hidden(&self) -> bool {
        let size = self.window.inner_size();
        self.occluded || size.width == 0 || size.height == 0 || self.window.is_minimized() == Some(true)
    }

    /// Whether a request to close waits for the user's answer about unsaved work.
    pub fn asks_before_closing(&mut self) -> bool {
        self.controls.capture_pointer(&self.window, false);
        !self.is_hidden() && self.editor.as_mut().is_some_and(Editor::ask_to_close)
    }

    pub fn is_closing(&self) -> bool {
        self.editor.as_ref().is_some_and(Editor::is_closed)
    }

    pub fn handle(&mut self, event: WindowEvent) {
        let is_editing = self.is_editing();
        let key = if let WindowEvent::KeyboardInput { event, .. } = &event { Some(event.physical_key) } else { None };
        let is_key = |code: KeyCode| key.is_some_and(|key| key == code);
        let is_release = matches!(event, WindowEvent::MouseInput { state: ElementState::Released, .. });
        // Tab opens and shuts the inspector, and does not move between its fields.
        let consumed = (is_editing || !is_key(KeyCode::Tab))
            && (is_release || !self.controls.pointer_captured)
            && self.input.on_window_event(&self.window, &event).consumed;
        let is_for_either = [KeyCode::F2, KeyCode::F10, KeyCode::F11].into_iter().any(is_key);
        self.controls.handle(
            &event,
            (consumed || is_editing || self.chooser.is_open()) && !is_for_either,
            &self.window,
        );
        if let WindowEvent::DroppedFile(file) = event {
            self.load(Some(file));
        }
    }

    pub fn mouse_moved(&mut self, delta: (f64, f64)) {
        self.controls.mouse_moved(delta, &mut self.game.player);
    }

    pub fn frame(&mut self) -> Result<()> {
        if let Some(outcome) = self.finish_loading().transpose() {
            self.fault = outcome.err().map(|error| format!("{error:#}")).inspect(|error| tracing::error!("{error}"));
        }
        self.controls.take_actions().into_iter().try_for_each(|action| self.act(action))?;
        // After a frame longer than the longest step, the world falls behind instead of jumping.
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let step = Step::new(elapsed.as_secs_f32().min(Step::LONGEST));
        self.show_interface();
        let is_editing = self.is_editing();
        let Some(frame) = self.swapchain.acquire()? else { return Ok(()) };
        self.frames = self.frames.saturating_add(1);
        if self.frames <= NOTICE_FRAMES {
            return frame.present(&mut self.engine, None, &mut self.gui);
        }

        self.engine.resize(self.engine.quality.picture_size(self.gui.view_size()))?;
        let eye = match (&mut self.tour, self.editor.as_mut().filter(|_| is_editing)) {
            (Some(tour), _) => self.engine.advance_tour(tour, step)?,
            (_, Some(editor)) => editor.advance(&mut self.engine, step)?,
            _ => {
                self.controls.steer(&mut self.game.player, step.seconds);
                self.game.advance(&mut self.engine, self.controls.movement(), step)?
            }
        };
        let intensity = audible_intensity(self.engine.world.weather_of(self.engine.view)?);
        let shelter = self.game.senses.shelter;
        let drumming = self.game.courier.umbrella_open && shelter < 0.6;
        self.sound.iter().for_each(|sound| sound.play(RainSound { intensity, shelter, drumming }));
        frame.present(&mut self.engine, Some(eye), &mut self.gui)
    }

    fn is_editing(&self) -> bool {
        self.editor.as_ref().is_some_and(|editor| !editor.is_hidden)
    }

    fn show_interface(&mut self) {
        let (input, was_editing, mut chosen) = (self.input.take_egui_input(&self.window), self.is_editing(), None);
        let Self { engine, editor, .. } = self;
        let output = self.gui.update(input, |ui| {
            if self.frames < NOTICE_FRAMES {
                hud::show_status(ui, Some(&Activity { label: "Compiling pipelines".into(), count: None }), None);
            } else if let Some(editor) = editor.as_mut().filter(|_| was_editing) {
                return editor.show(ui, engine);
            } else {
                if self.tour.is_none() {
                    hud::show(ui, &self.game, engine.level.player_nodes().is_some(), self.shows_controls);
                }
                let activity =
                    self.loader.activity().or(self.opening_editor.as_ref().map(Job::activity)).or(engine.activity());
                hud::show_status(ui, activity.as_ref(), self.fault.as_deref());
                self.inspector.show(ui, engine);
                chosen = chosen.take().or(self.chooser.show(ui));
            }
            ui.content_rect()
        });
        if !self.controls.pointer_captured {
            self.input.handle_platform_output(&self.window, output);
        }
        chosen.into_iter().for_each(|(_, file)| self.load(Some(file)));
        if was_editing && !self.is_editing() {
            self.walk_from_editor();
        }
        let name = self.editor.as_ref().map_or_else(|| loader::name(self.loader.file.as_deref()), Editor::title);
        if std::mem::replace(&mut self.title, name) != self.title {
            self.window.set_title(&format!("Pluvia: {}", self.title));
        }
    }

    fn act(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Edit => self.toggle_editor(),
            Action::Capture => self.engine.profiling.capture_next_frame(),
            _ if self.is_editing() => {}
            Action::Umbrella if self.engine.level.player_nodes().is_some() => self.game.courier.toggle_umbrella(),
            Action::Umbrella => {}
            Action::Camera => self.game.orbiting ^= true,
            Action::Fly => self.game.player.flying ^= true,
            Action::Restart(parcel) => {
                if self.tour.take().is_some() {
                    let weather = self.arguments.settings(&self.engine.device, &self.engine.level)?;
                    season::set_weather(&mut self.engine.world, weather)?;
                }
                self.game.restart(&mut self.engine, parcel)?;
            }
            Action::Inspector => {
                self.inspector.open ^= true;
                self.controls.capture_pointer(&self.window, false);
            }
            Action::Controls => self.shows_controls ^= true,
            Action::Open => {
                // The key that opens it would be typed into its search.
                self.input.egui_input_mut().events.clear();
                self.chooser.ask(Purpose::Open, self.loader.file.as_deref());
                self.controls.capture_pointer(&self.window, false);
            }
            Action::Town if self.editor.as_ref().is_some_and(Editor::is_unsaved) => {
                self.fault = Some("The scene has unsaved changes. Press F2, and save or undo them first.".into());
            }
            Action::Town => self.load(None),
        }
        Ok(())
    }

    fn toggle_editor(&mut self) {
        self.controls.capture_pointer(&self.window, false);
        match (&mut self.editor, self.loader.file.clone()) {
            (Some(editor), _) if editor.is_hidden => {
                editor.show_from(self.game.player.eye());
                self.fault = None;
            }
            (Some(editor), _) => {
                editor.is_hidden = true;
                self.walk_from_editor();
            }
            (None, Some(file)) => self.opening_editor = Some(editor::open(file)),
            (None, None) => {
                self.fault =
                    Some("The town has no file to edit. Press O to open one; --export-scene writes the town's.".into())
            }
        }
    }

    fn walk_from_editor(&mut self) {
        self.editor.iter().for_each(|editor| self.game = Game::new(&self.engine.colliders, editor.eye()));
        self.engine.overlays = Default::default();
    }

    /// Starts to load a file, or with none the town.
    fn load(&mut self, file: Option<PathBuf>) {
        self.fault = None;
        match (&mut self.editor, file) {
            (Some(editor), Some(file)) => editor.open(file),
            (None, Some(file)) if self.arguments.edit => self.opening_editor = Some(editor::open(file)),
            (_, file) => self.loader.start(file),
        }
    }

    /// Switches to a level that has loaded, if one has. A failure keeps the old level, and a reload the player's position.
    fn finish_loading(&mut self) -> Result<Option<()>> {
        let Self { arguments, engine, .. } = self;
        if let Some((document, level)) = Job::poll(&mut self.opening_editor).transpose()? {
            let is_shown = engine.level.scene.files.first() == level.scene.files.first();
            engine.change_level(arguments, level)?;
            let eye = if is_shown { self.game.player.eye() } else { framing::first_view(engine, None, None) };
            (self.editor, self.tour) = (Some(Editor::new(arguments, document, engine, eye)?), None);
            // The editor watches its own files.
            self.loader = Loader::new(None, &[], engine.quality);
            return Ok(Some(()));
        }
        let Some((level, is_reload)) = self.loader.poll() else { return Ok(None) };
        let (level, is_reload, before) = (level?, is_reload && self.editor.is_none(), engine.world.settings().clone());
        // Settings changed in the inspector survive a reload, unless the file's own weather has changed.
        let keeps = is_reload
            && arguments.settings(&engine.device, &level)? == arguments.settings(&engine.device, &engine.level)?;
        engine.change_level(arguments, level)?;
        self.loader.accept(&engine.level);
        if keeps {
            engine.world.set_settings(before)?;
        }
        if !is_reload {
            (self.game, self.tour, self.editor) =
                (Game::new(&engine.colliders, framing::first_view(engine, None, None)), None, None);
        }
        Ok(Some(()))
    }
}
