//! Loads levels on another thread, so that the window stays responsive: one that is asked for, or the current one when its
//! files change on disk.

use std::path::{Path, PathBuf};

use anyhow::Result;
use pluvia_demo_renderer::{Level, Quality};

use crate::job::{Activity, Job};
use crate::watcher::Watcher;

pub struct Loader {
    quality: Quality,
    /// The current level's file; `None` for the town.
    pub file: Option<PathBuf>,
    watcher: Watcher,
    reading: Option<Job<Level>>,
    /// The file that is being read, or that last was.
    wanted: Option<PathBuf>,
}

impl Loader {
    /// `named` are the files that `file` names.
    pub fn new(file: Option<PathBuf>, named: &[PathBuf], quality: Quality) -> Self {
        let watcher = Watcher::new(file.iter().chain(named).cloned().collect());
        Self { quality, wanted: file.clone(), file, watcher, reading: None }
    }

    /// Takes the level that has loaded for the current one.
    pub fn accept(&mut self, level: &Level) {
        self.file.clone_from(&self.wanted);
        self.watcher.watch(self.file.iter().chain(&level.scene.files).cloned().collect());
    }

    /// Starts on a file, or with none on the town.
    pub fn start(&mut self, file: Option<PathBuf>) {
        let (label, quality) = (format!("Loading {}", name(file.as_deref())), self.quality);
        self.wanted.clone_from(&file);
        self.reading = Some(Job::start(label, move |_| Level::open(file.as_deref(), quality)));
    }

    pub fn activity(&self) -> Option<Activity> {
        self.reading.as_ref().map(Job::activity)
    }

    /// A load that has finished, and whether it is a reload of the current level.
    pub fn poll(&mut self) -> Option<(Result<Level>, bool)> {
        if self.reading.is_none() && self.watcher.has_changed() {
            self.start(self.file.clone());
        }
        Some((Job::poll(&mut self.reading)?, self.wanted == self.file))
    }
}

pub fn name(file: Option<&Path>) -> String {
    file.and_then(Path::file_name).map_or("the town".into(), |name| name.display().to_string())
}
