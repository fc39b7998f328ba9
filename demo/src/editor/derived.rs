//! A value that a job works out, and works out again when what it came from has changed.

use anyhow::Result;
use egui::Ui;
use pluvia_authoring::project::Project;

use super::Context;
use crate::job::Job;

/// `K` stands for what the value comes from.
pub struct Derived<K, T> {
    key: Option<K>,
    job: Option<Job<T>>,
    /// It stays while the next is being worked out.
    pub value: Option<T>,
    fault: Option<String>,
}

impl<K, T> Default for Derived<K, T> {
    fn default() -> Self {
        Self { key: None, job: None, value: None, fault: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Derived<K, T> {
    /// Takes a finished job's value, and starts another job if the key has changed. Returns whether the value is new.
    pub fn update(
        &mut self,
        cx: &mut Context,
        key: K,
        work: impl FnOnce(&Project) -> Result<T> + Send + 'static,
    ) -> bool {
        let finished = Job::poll(&mut self.job).map(|outcome| {
            self.fault = outcome.as_ref().err().map(|error| format!("{error:#}"));
            self.value = outcome.ok();
        });
        if self.job.is_none() && self.key.as_ref() != Some(&key) && !cx.work.is_dragging && cx.work.is_editable() {
            let snapshot = cx.work.snapshot(cx.engine);
            (self.key, self.job) =
                (Some(key), Some(Job::start("Looking at the scene", move |_| work(snapshot.project()?))));
        }
        finished.is_some()
    }

    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    /// Has the value worked out again.
    pub fn expire(&mut self) {
        self.key = None;
    }

    /// Shows that work is under way, or why it failed.
    pub fn show_state(&self, ui: &mut Ui) {
        if self.is_working() {
            ui.spinner();
        } else if let Some(fault) = &self.fault {
            ui.colored_label(ui.visuals().error_fg_color, fault);
        }
    }
}
