//! Says on the terminal what long work is doing: as a bar, or in a log as a line every few seconds.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const LOG_INTERVAL: Duration = Duration::from_secs(5);

/// The bar is cleared when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    _stops_log: Sender<()>,
}

impl Progress {
    pub fn new(doing: impl Into<String>) -> Self {
        let (bar, (stops_log, stopped)) = (ProgressBar::no_length(), mpsc::channel());
        let progress = Self { bar: bar.clone(), _stops_log: stops_log };
        progress.wait(doing);
        if bar.is_hidden() {
            std::thread::spawn(move || {
                while stopped.recv_timeout(LOG_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    let count = bar.length().map(|all| format!(" {}/{all}", bar.position())).unwrap_or_default();
                    eprintln!("{}{count}, after {} s", bar.message(), bar.elapsed().as_secs());
                }
            });
        } else {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        progress
    }

    /// Work of no known length.
    pub fn wait(&self, doing: impl Into<String>) {
        self.bar.unset_length();
        self.show("{spinner} {msg}, {elapsed}", doing.into());
    }

    pub fn count(&self, doing: &str, done: u32, all: u32) {
        self.bar.set_length(all.into());
        self.bar.set_position(done.into());
        self.show("{msg} {wide_bar} {pos}/{len}, {elapsed}", doing.into());
    }

    fn show(&self, template: &str, doing: String) {
        self.bar.set_style(ProgressStyle::with_template(template).expect("the template is sound"));
        self.bar.set_message(doing);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
