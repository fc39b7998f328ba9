//! Work on other threads, which the window does not wait for.

use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;

/// Dropping it cancels the work, if that looks at its bar.
pub struct Job<T> {
    pub label: String,
    pub bar: ProgressBar,
    thread: Option<JoinHandle<Result<T>>>,
}

impl<T: Send + 'static> Job<T> {
    /// Each job has a pool of its own, so that the frame's parallel work never queues behind a bake.
    pub fn start(label: impl Into<String>, work: impl FnOnce(&ProgressBar) -> Result<T> + Send + 'static) -> Self {
        let bar = ProgressBar::hidden();
        let shared = bar.clone();
        let thread = thread::spawn(move || rayon::ThreadPoolBuilder::new().build()?.install(|| work(&shared)));
        Self { label: label.into(), bar, thread: Some(thread) }
    }

    /// The result of the job in a slot, if it has finished. That empties the slot.
    pub fn poll(slot: &mut Option<Self>) -> Option<Result<T>> {
        let mut job = slot.take_if(|job| job.thread.as_ref().is_some_and(JoinHandle::is_finished))?;
        Some(job.thread.take()?.join().unwrap_or_else(|_| Err(anyhow!("{} failed", job.label))))
    }

    pub fn activity(&self) -> Activity {
        let count = self.bar.length().filter(|&all| all > 0).map(|all| (self.bar.position() as usize, all as usize));
        Activity { label: format!("{}, {} s", self.label, self.bar.elapsed().as_secs()), count }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.bar.abandon();
    }
}

/// Work that is under way, as the user is told of it.
pub struct Activity {
    pub label: String,
    /// The parts that are done, and all of them.
    pub count: Option<(usize, usize)>,
}

impl Activity {
    pub fn show(&self, ui: &mut egui::Ui) {
        match self.count {
            Some((done, all)) => ui.add(
                egui::ProgressBar::new(done as f32 / all as f32).desired_width(110.0).text(format!("{done}/{all}")),
            ),
            None => ui.spinner(),
        };
        ui.label(&self.label);
    }
}
