//! The developer's tools around each frame: RenderDoc captures, the trace, and reloading shaders.

use std::time::Instant;

use anyhow::{Result, ensure};
use pluvia::Runner;
use pluvia_frontend::Output;
use pluvia_gpu::{Device, PassTime, Trace};

use crate::arguments::Arguments;
use crate::capture::RenderDoc;

const NO_RENDERDOC: &str = "a capture needs the demo to be started from RenderDoc, or with `renderdoccmd capture`";

pub struct Profiling {
    renderdoc: Option<RenderDoc>,
    capture_frame: Option<u64>,
    trace: Option<(Output, Trace)>,
    /// The current frame's number, from 1, and when it began.
    frame: (u64, Instant),
    #[cfg(feature = "reload")]
    reloader: pluvia_shaders::Reloader,
}

impl Profiling {
    pub fn new(arguments: &Arguments, trace: Option<Output>, runner: &mut Runner) -> Result<Self> {
        let renderdoc = RenderDoc::attached();
        ensure!(renderdoc.is_some() || arguments.capture_frame.is_none(), NO_RENDERDOC);
        let trace = trace.map(|file| (file, Trace::default()));
        runner.set_trace(trace.as_ref().map(|(_, trace)| trace.clone()));
        Ok(Self {
            renderdoc,
            capture_frame: arguments.capture_frame,
            trace,
            frame: (0, Instant::now()),
            #[cfg(feature = "reload")]
            reloader: pluvia_shaders::Reloader::of_checkout(),
        })
    }

    pub fn capture_next_frame(&mut self) {
        match self.renderdoc {
            Some(_) => self.capture_frame = Some(self.frame.0 + 1),
            None => tracing::warn!("{NO_RENDERDOC}"),
        }
    }

    #[cfg_attr(not(feature = "reload"), expect(unused_variables))]
    pub fn begin_frame(&mut self, device: &Device) {
        self.frame = (self.frame.0 + 1, Instant::now());
        #[cfg(feature = "reload")]
        match self.reloader.poll(device) {
            Some(Ok(names)) => names.iter().for_each(|name| eprintln!("reloaded {name}")),
            Some(Err(error)) => tracing::error!("the old shaders stay: {error}"),
            None => {}
        }
        if let Some(renderdoc) = self.capturing() {
            renderdoc.start_capture();
        }
    }

    pub fn end_frame(&mut self) {
        if let Some((_, trace)) = &self.trace {
            trace.add_cpu("frame", self.frame.1);
        }
        if let Some(renderdoc) = self.capturing() {
            match renderdoc.end_capture() {
                Some(path) => eprintln!("captured {}", path.display()),
                None => tracing::error!("RenderDoc made no capture; is its Vulkan layer registered?"),
            }
        }
    }

    /// Saves the trace, once the queues have finished.
    pub fn finish(&self) -> Result<()> {
        self.trace.iter().try_for_each(|(file, trace)| file.write(|out| trace.write(out)))
    }

    fn capturing(&mut self) -> Option<&mut RenderDoc> {
        self.renderdoc.as_mut().filter(|_| self.capture_frame == Some(self.frame.0))
    }
}

/// Sums the milliseconds of passes that share a name, in order of first appearance.
pub fn totals(times: &[PassTime]) -> Vec<(&'static str, f64)> {
    let mut totals: Vec<(&str, f64)> = vec![];
    for time in times {
        match totals.iter_mut().find(|(name, _)| *name == time.name) {
            Some((_, total)) => *total += time.milliseconds,
            None => totals.push((time.name, time.milliseconds)),
        }
    }
    totals
}
