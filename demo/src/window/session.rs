//! An open window, and all that plays in it.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use pluvia::Step;
use pluvia_gpu::Instance;
use winit::dpi::PhysicalSize;
use winit::event::{ElementState, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::KeyCode;
use winit::window::Window;

use super::controls::{Action, Controls};
use super::loader::Loader;
use super::swapchain::Swapchain;
use crate::arguments::Arguments;
use crate::framing;
use crate::game::Game;
use crate::interface::Interface;
use crate::recording::Recording;
use crate::show::Show;
use crate::sound::{Heard, Sound};
use crate::stage::Stage;
use crate::tour::Tour;

pub struct Session<'a> {
    arguments: &'a Arguments,
    show: Show,
    interface: Interface,
    swapchain: Swapchain,
    input: egui_winit::State,
    pub window: Arc<Window>,
    game: Game,
    tour: Option<Tour>,
    controls: Controls,
    loader: Loader,
    sound: Option<Sound>,
    last_frame: Instant,
    pub occluded: bool,
}

impl<'a> Session<'a> {
    pub fn open(
        events: &ActiveEventLoop,
        arguments: &'a Arguments,
        stage: Stage,
        recording: &Recording,
    ) -> Result<Self> {
        let attributes = Window::default_attributes().with_inner_size(PhysicalSize::<u32>::from(arguments.size));
        let window = events.create_window(attributes.with_title(title(arguments.scene.as_deref(), None)));
        let window = Arc::new(window.context("cannot open a window; use --headless to do without one")?);
        let swapchain = Swapchain::new(&window, arguments.instance_options(), arguments.device_options())?;
        let device = swapchain.device().clone();
        let (quality, mut interface) = (arguments.quality(&device), Interface::new(&device, arguments)?);
        interface.inspector.open = arguments.inspector;
        let loader = Loader::new(arguments.scene.clone(), &stage, quality);
        let show = Show::new(&device, arguments, stage, recording, quality.picture_size(arguments.size))?;
        Ok(Self {
            arguments,
            game: Game::new(show.solids(), framing::first_view(&show, arguments.camera, arguments.look_at)),
            loader,
            show,
            input: egui_winit::State::new(
                interface.context.clone(),
                egui::ViewportId::ROOT,
                &*window,
                None,
                None,
                None,
            ),
            interface,
            swapchain,
            window,
            tour: arguments.tour.then(Tour::default),
            controls: Controls::new(),
            sound: (!arguments.mute).then(Sound::open).flatten(),
            last_frame: Instant::now(),
            occluded: false,
        })
    }

    pub fn finish(&mut self) -> Result<Instance> {
        self.show.finish().map(|()| self.show.device.instance().clone())
    }

    pub fn is_hidden(&self) -> bool {
        let size = self.window.inner_size();
        self.occluded || size.width == 0 || size.height == 0 || self.window.is_minimized() == Some(true)
    }

    pub fn handle(&mut self, event: WindowEvent) {
        // Tab opens and shuts the inspector, and does not move between its fields.
        let is_tab = matches!(&event, WindowEvent::KeyboardInput { event, .. } if event.physical_key == KeyCode::Tab);
        let is_release = matches!(event, WindowEvent::MouseInput { state: ElementState::Released, .. });
        let taken = !is_tab
            && (is_release || !self.controls.pointer_captured)
            && self.input.on_window_event(&self.window, &event).consumed;
        self.controls.handle(&event, taken, &self.window);
        if let WindowEvent::DroppedFile(path) = event {
            self.window.set_title(&title(Some(&path), Some("loading")));
            self.loader.start(path);
        }
    }

    pub fn mouse_moved(&mut self, delta: (f64, f64)) {
        self.controls.mouse_moved(delta, &mut self.game.player);
    }

    pub fn frame(&mut self) -> Result<()> {
        self.finish_loading();
        self.controls.take_actions().into_iter().try_for_each(|action| self.act(action))?;
        let Some(frame) = self.swapchain.acquire()? else { return Ok(()) };
        // After a longer frame than one step may be, the world runs slow rather than leaping.
        let step = Step::new(
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32().min(Step::LONGEST),
        );
        let game = self.tour.is_none().then_some(&self.game);
        let output = self.interface.update(self.input.take_egui_input(&self.window), &mut self.show, game);
        if !self.controls.pointer_captured {
            self.input.handle_platform_output(&self.window, output);
        }
        self.show.resize(self.show.quality.picture_size(frame.size()))?;
        self.controls.steer(&mut self.game.player, step.seconds);
        let eye = match &mut self.tour {
            Some(tour) => tour.advance(&mut self.show, step)?,
            None => self.game.advance(&mut self.show, self.controls.intent(), step)?,
        };
        let (intensity, shelter) = (self.show.world.settings().in_effect().rain.intensity, self.game.shelter);
        self.sound.iter().for_each(|sound| {
            sound.play(Heard { intensity, shelter, drumming: self.game.courier.umbrella_open && shelter < 0.6 })
        });
        frame.present(&mut self.show, eye, &mut self.interface)
    }

    fn act(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Umbrella => self.show.stage().cast().into_iter().for_each(|_| self.game.courier.toggle_umbrella()),
            Action::Camera => self.game.orbiting ^= true,
            Action::Fly => self.game.player.flying ^= true,
            Action::Restart => {
                if self.tour.take().is_some() {
                    self.show
                        .world
                        .set_settings(self.arguments.settings(self.show.quality, &self.show.stage().scene)?)?;
                }
                self.game.restart(&mut self.show)?;
            }
            Action::Inspector => {
                self.interface.inspector.open ^= true;
                self.controls.capture_pointer(&self.window, false);
            }
            Action::Controls => self.interface.shows_controls ^= true,
            Action::Capture => self.show.profiling.capture_next_frame(),
        }
        Ok(())
    }

    /// A file that cannot be shown leaves the old scene in place. One that has only changed leaves the player there.
    fn finish_loading(&mut self) {
        let Some((path, stage, is_shown)) = self.loader.poll() else { return };
        let changed = stage.and_then(|stage| {
            let weather = self.arguments.settings(self.show.quality, &stage.scene)?;
            // What the inspector has tuned outlasts a reload, unless the file's own weather has changed.
            let keeps = is_shown && weather == self.arguments.settings(self.show.quality, &self.show.stage().scene)?;
            stage.spare_files(&mut self.show.outputs, &self.arguments.settings)?;
            self.show.change_stage(stage)?;
            self.loader.watch(path.clone(), self.show.stage());
            if !is_shown {
                (self.game, self.tour) =
                    (Game::new(self.show.solids(), framing::first_view(&self.show, None, None)), None);
            }
            Ok(if keeps { Ok(()) } else { self.show.world.set_settings(weather) }?)
        });
        let note = changed.err().map(|error| format!("{error:#}")).inspect(|error| tracing::error!("{error}"));
        self.window.set_title(&title(Some(&path), note.as_deref().or(is_shown.then_some("reloaded"))));
    }
}

fn title(scene: Option<&Path>, note: Option<&str>) -> String {
    let name = scene.and_then(Path::file_name).map(|name| format!(": {}", name.display()));
    format!("Pluvia{}{}", name.unwrap_or_default(), note.map(|note| format!(" ({note})")).unwrap_or_default())
}
