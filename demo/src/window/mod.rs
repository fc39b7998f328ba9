//! The window, and the loop that draws to it.

mod controls;
mod swapchain;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use pluvia::Step;
use pluvia::gpu::Instance;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::KeyCode;
use winit::window::{Window, WindowId};

use self::controls::Controls;
use self::swapchain::Swapchain;
use crate::arguments::Arguments;
use crate::eye::Eye;
use crate::framing;
use crate::player::Player;
use crate::renderer::Quality;
use crate::show::Show;
use crate::stage::Stage;

/// After a longer frame than this, the world runs slow rather than leaping.
const LONGEST_STEP: Duration = Duration::from_millis((1000.0 * Step::LONGEST) as u64);
/// How often a hidden window checks whether it still is, since not every platform says.
const DOZE: Duration = Duration::from_millis(200);
const HINT: &str = "click to look, WASD to move, F to walk or fly";

pub fn run(arguments: &Arguments, stage: Stage, eye: Eye) -> Result<Instance> {
    let events = EventLoop::new().map_err(|_| {
        anyhow!("there is no display to open a window on; to save a picture instead, use --headless --screenshot F.png")
    })?;
    let mut app = App { arguments, opening: Some((stage, eye)), game: None, failure: None };
    events.run_app(&mut app).context("the window system failed")?;
    match app.failure {
        Some(failure) => Err(failure),
        None => {
            let mut game = app.game.context("the window never opened; use --headless to do without one")?;
            game.show.finish().map(|()| game.instance)
        }
    }
}

struct App<'a> {
    arguments: &'a Arguments,
    /// What the game starts with, once the platform lets a window be made.
    opening: Option<(Stage, Eye)>,
    game: Option<Game>,
    failure: Option<anyhow::Error>,
}

impl App<'_> {
    fn stop_on_failure(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if let Err(error) = result {
            self.failure.get_or_insert(error);
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some((stage, eye)) = self.opening.take() {
            let opened = Game::open(events, self.arguments, stage, eye).map(|game| self.game = Some(game));
            self.stop_on_failure(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = self.game.as_mut().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::Occluded(occluded) => game.occluded = occluded,
            WindowEvent::DroppedFile(path) => game.start_loading(path),
            WindowEvent::RedrawRequested if !game.is_hidden() => {
                let drawn = game.frame();
                self.stop_on_failure(events, drawn);
            }
            WindowEvent::KeyboardInput { event, .. }
                if event.physical_key == KeyCode::F10 && event.state.is_pressed() =>
            {
                game.show.profiling.capture_next_frame();
            }
            event => game.controls.handle(&event, &game.window, &mut game.player),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(game), DeviceEvent::MouseMotion { delta }) = (&mut self.game, event) {
            game.controls.mouse_moved(delta, &mut game.player);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if let Some(game) = self.game.as_ref().filter(|game| !game.is_hidden()) {
            game.window.request_redraw();
        }
        events.set_control_flow(ControlFlow::wait_duration(DOZE));
    }
}

struct Game {
    show: Show,
    swapchain: Swapchain,
    instance: Instance,
    window: Arc<Window>,
    quality: Quality,
    player: Player,
    controls: Controls,
    /// A dropped file that is being read.
    loading: Option<(PathBuf, JoinHandle<Result<Stage>>)>,
    last_frame: Instant,
    occluded: bool,
}

impl Game {
    fn open(events: &ActiveEventLoop, arguments: &Arguments, stage: Stage, eye: Eye) -> Result<Self> {
        let attributes = Window::default_attributes().with_inner_size(PhysicalSize::<u32>::from(arguments.size));
        let window = events.create_window(attributes.with_title(title(arguments.scene.as_deref(), HINT)));
        let window = Arc::new(window.context("cannot open a window; use --headless to do without one")?);
        let swapchain = Swapchain::new(&window, arguments.instance_options(), arguments.device_options())?;
        let device = swapchain.device().clone();
        let quality = arguments.quality(&device);
        Ok(Self {
            player: Player::new(&stage, eye),
            show: Show::new(&device, arguments, stage, quality.picture_size(arguments.size))?,
            swapchain,
            instance: device.instance().clone(),
            window,
            quality,
            controls: Controls::default(),
            loading: None,
            last_frame: Instant::now(),
            occluded: false,
        })
    }

    fn is_hidden(&self) -> bool {
        let size = self.window.inner_size();
        self.occluded || size.width == 0 || size.height == 0 || self.window.is_minimized() == Some(true)
    }

    fn frame(&mut self) -> Result<()> {
        self.finish_loading();
        let Some(frame) = self.swapchain.acquire()? else { return Ok(()) };
        let step = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().min(LONGEST_STEP);
        self.controls.steer(&mut self.player, step.as_secs_f32());
        self.player.advance(self.show.stage(), self.controls.intent(), step.as_secs_f64());

        let eye = self.player.eye();
        self.show.resize(self.quality.picture_size(frame.size()))?;
        self.show.advance(eye, Step::new(step.as_secs_f32()))?;
        frame.present(&mut self.show, eye)
    }

    /// Reads the file on another thread, so that the window stays alive.
    fn start_loading(&mut self, path: PathBuf) {
        self.window.set_title(&title(Some(&path), "loading"));
        self.loading = Some((path.clone(), thread::spawn(move || Stage::open(Some(&path)))));
    }

    /// A file that cannot be shown leaves the old scene in place.
    fn finish_loading(&mut self) {
        let Some((path, reader)) = self.loading.take_if(|(_, reader)| reader.is_finished()) else { return };
        let stage = reader.join().unwrap_or_else(|_| Err(anyhow!("{} could not be read", path.display())));
        match stage.and_then(|stage| self.show.change_stage(stage)) {
            Ok(()) => {
                self.player = Player::new(self.show.stage(), framing::first_view(self.show.stage(), None, None));
                self.window.set_title(&title(Some(&path), HINT));
            }
            Err(error) => {
                tracing::error!("{error:#}");
                self.window.set_title(&title(None, &format!("{error:#}")));
            }
        }
    }
}

fn title(scene: Option<&Path>, note: &str) -> String {
    match scene.and_then(Path::file_name) {
        Some(name) => format!("Pluvia: {} ({note})", name.display()),
        None => format!("Pluvia ({note})"),
    }
}
