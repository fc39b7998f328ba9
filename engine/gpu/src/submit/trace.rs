//! A timeline of the CPU and the queues, in the Trace Event format that Perfetto opens.

use std::io::Write;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::json;

use crate::commands::PassTime;
use crate::lock::lock;

/// Later events are left out: this is some ten minutes of frames, in 64 MiB.
const MAX_EVENTS: usize = 1 << 21;
const CPU: &str = "CPU";

/// Collects spans of time. Clones share it.
#[derive(Clone)]
pub struct Trace(Arc<Mutex<Events>>);

struct Events {
    began: Instant,
    tracks: Vec<&'static str>,
    spans: Vec<Span>,
    /// Nanoseconds from the device's clock to ours. No pass starts before it is submitted, so the submission that
    /// waited least gives the best estimate.
    device_offset: Option<i64>,
}

struct Span {
    name: &'static str,
    start_ns: i64,
    microseconds: f32,
    track: u32,
}

impl Default for Trace {
    fn default() -> Self {
        let events = Events { began: Instant::now(), tracks: vec![CPU], spans: vec![], device_offset: None };
        Self(Arc::new(Mutex::new(events)))
    }
}

impl Trace {
    /// Adds work on the CPU that ran from `began` until now.
    pub fn add_cpu(&self, name: &'static str, began: Instant) {
        let mut events = lock(&self.0);
        let start_ns = events.since_start(began);
        events.push(Span { name, start_ns, microseconds: began.elapsed().as_secs_f32() * 1e6, track: 0 });
    }

    /// Adds the passes of commands that were handed to `queue` at `submitted`.
    pub(super) fn add_passes(&self, queue: &'static str, submitted: Instant, passes: &[PassTime]) {
        let (mut events, Some(first)) = (lock(&self.0), passes.first()) else { return };
        events.device_offset = events.device_offset.max(Some(events.since_start(submitted) - first.start_ns as i64));
        let track = events.tracks[1..].iter().take_while(|&&known| known != queue).count() + 1;
        if track == events.tracks.len() {
            events.tracks.push(queue);
        }
        for pass in passes {
            let (start_ns, microseconds) = (pass.start_ns as i64, pass.milliseconds as f32 * 1e3);
            events.push(Span { name: pass.name, start_ns, microseconds, track: track as u32 });
        }
    }

    /// Writes everything so far as JSON.
    pub fn write(&self, mut out: impl Write) -> std::io::Result<()> {
        let events = lock(&self.0);
        let tracks = events.tracks.iter().enumerate().map(
            |(track, name)| json!({"ph": "M", "pid": 1, "tid": track + 1, "name": "thread_name", "args": {"name": name}}),
        );
        let spans = events.spans.iter().map(|span| {
            let offset = events.device_offset.filter(|_| span.track > 0).unwrap_or(0);
            let start = (span.start_ns + offset) as f64 / 1e3;
            // Whole nanoseconds, rounded down, keep neighbours from overlapping.
            let length = (f64::from(span.microseconds) * 1e3 - 1.0).max(0.0).floor() / 1e3;
            json!({"ph": "X", "pid": 1, "tid": span.track + 1, "name": span.name, "ts": start, "dur": length})
        });
        out.write_all(br#"{"displayTimeUnit":"ms","traceEvents":["#)?;
        for (index, event) in tracks.chain(spans).enumerate() {
            write!(out, "{}\n{event}", if index > 0 { "," } else { "" })?;
        }
        out.write_all(b"\n]}\n")
    }
}

impl Events {
    fn since_start(&self, moment: Instant) -> i64 {
        moment.saturating_duration_since(self.began).as_nanos() as i64
    }

    fn push(&mut self, span: Span) {
        if self.spans.len() < MAX_EVENTS {
            self.spans.push(span);
        }
    }
}
