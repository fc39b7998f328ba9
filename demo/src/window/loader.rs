//! Reads scenes on another thread, so that the window stays alive: one that is dropped, and one that changes on disk.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, anyhow};

use crate::renderer::Quality;
use crate::stage::Stage;

/// Files are looked at this often, and read once they have stopped changing.
const INTERVAL: Duration = Duration::from_millis(500);

pub struct Loader {
    quality: Quality,
    /// The scene that shows, and then each file that it names.
    files: Vec<PathBuf>,
    /// When each was changed, as of the last reading and the last look.
    read: Vec<Option<SystemTime>>,
    seen: Vec<Option<SystemTime>>,
    looked: Instant,
    reading: Option<(PathBuf, JoinHandle<Result<Stage>>)>,
}

impl Loader {
    pub fn new(file: Option<PathBuf>, stage: &Stage, quality: Quality) -> Self {
        let files: Vec<_> = file.into_iter().chain(stage.scene.files.iter().cloned()).collect();
        Self { quality, read: stamps(&files), seen: stamps(&files), files, looked: Instant::now(), reading: None }
    }

    /// If the files are those already watched, a change during their reading still counts.
    pub fn watch(&mut self, file: PathBuf, stage: &Stage) {
        let fresh = Self::new(Some(file), stage, self.quality);
        if fresh.files != self.files {
            *self = fresh;
        }
    }

    pub fn start(&mut self, path: PathBuf) {
        let (file, quality) = (path.clone(), self.quality);
        self.reading = Some((path, thread::spawn(move || Stage::open(Some(&file), quality))));
    }

    /// A scene that has been read, and whether it is the one that shows.
    pub fn poll(&mut self) -> Option<(PathBuf, Result<Stage>, bool)> {
        if self.reading.is_none() && self.looked.elapsed() > INTERVAL {
            let earlier = std::mem::replace(&mut self.seen, stamps(&self.files));
            self.looked = Instant::now();
            if self.seen == earlier && self.seen != self.read {
                self.read = earlier;
                self.start(self.files[0].clone());
            }
        }
        let (path, reader) = self.reading.take_if(|(_, reader)| reader.is_finished())?;
        let stage = reader.join().unwrap_or_else(|_| Err(anyhow!("{} could not be read", path.display())));
        let is_shown = self.files.first() == Some(&path);
        Some((path, stage, is_shown))
    }
}

fn stamps(files: &[PathBuf]) -> Vec<Option<SystemTime>> {
    files.iter().map(|file| file.metadata().and_then(|found| found.modified()).ok()).collect()
}
