//! The window, and the loop that draws to it.

mod blit;
mod controls;
mod loader;
mod session;
mod swapchain;

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use pluvia_authoring::document::Document;
use pluvia_demo_renderer::Level;
use pluvia_gpu::Instance;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use self::session::Session;
use crate::arguments::Arguments;
use crate::output_files::OutputFiles;

/// How often a hidden window checks whether it is visible again, since not every platform sends an event.
const HIDDEN_POLL: Duration = Duration::from_millis(200);

pub fn run(arguments: &Arguments, level: (Level, Option<Document>), output_files: OutputFiles) -> Result<Instance> {
    let events = EventLoop::new().map_err(|_| {
        anyhow!("there is no display to open a window on; to save a picture instead, use --headless --screenshot F.png")
    })?;
    let mut app = App { arguments, opening: Some((level, output_files)), session: None, failure: None };
    events.run_app(&mut app).context("the window system failed")?;
    app.failure.map_or(Ok(()), Err)?;
    app.session.context("the window never opened; use --headless to do without one")?.finish()
}

struct App<'a> {
    arguments: &'a Arguments,
    /// What the session starts with, once the platform lets a window be made.
    opening: Option<((Level, Option<Document>), OutputFiles)>,
    session: Option<Session<'a>>,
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
        if let Some((level, output_files)) = self.opening.take() {
            let opened =
                Session::open(events, self.arguments, level, &output_files).map(|session| self.session = Some(session));
            self.stop_on_failure(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(session) = self.session.as_mut().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested if session.asks_before_closing() => {}
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::Occluded(occluded) => session.occluded = occluded,
            WindowEvent::RedrawRequested if !session.is_hidden() => {
                let drawn = session.frame();
                if session.is_closing() {
                    events.exit();
                }
                self.stop_on_failure(events, drawn);
            }
            event => session.handle(event),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(session), DeviceEvent::MouseMotion { delta }) = (&mut self.session, event) {
            session.mouse_moved(delta);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if let Some(session) = self.session.as_ref().filter(|session| !session.is_hidden()) {
            session.window.request_redraw();
        }
        events.set_control_flow(ControlFlow::wait_duration(HIDDEN_POLL));
    }
}
