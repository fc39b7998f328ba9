//! Notices that files have changed on disk.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

/// Files are polled this often, and count as changed once they have stopped changing.
const INTERVAL: Duration = Duration::from_millis(500);

pub struct Watcher {
    files: Vec<PathBuf>,
    /// Each file's modification time, as of the last change and as of the last poll.
    read: Vec<Option<SystemTime>>,
    seen: Vec<Option<SystemTime>>,
    looked: Instant,
}

impl Watcher {
    pub fn new(files: Vec<PathBuf>) -> Self {
        Self { read: stamps(&files), seen: stamps(&files), files, looked: Instant::now() }
    }

    /// If the files are the same as before, the old times are kept, so that an edit made during a load is still noticed.
    pub fn watch(&mut self, files: Vec<PathBuf>) {
        if files != self.files {
            *self = Self::new(files);
        }
    }

    /// Watches more files, beside those that it has.
    pub fn add(&mut self, mut files: Vec<PathBuf>) {
        files.retain(|file| !self.files.contains(file));
        [&mut self.read, &mut self.seen].into_iter().for_each(|known| known.extend(stamps(&files)));
        self.files.extend(files);
    }

    /// It says so once for each change.
    pub fn has_changed(&mut self) -> bool {
        if self.looked.elapsed() < INTERVAL {
            return false;
        }
        let earlier = std::mem::replace(&mut self.seen, stamps(&self.files));
        self.looked = Instant::now();
        self.seen == earlier && std::mem::replace(&mut self.read, earlier) != self.seen
    }
}

fn stamps(files: &[PathBuf]) -> Vec<Option<SystemTime>> {
    files.iter().map(|file| file.metadata().and_then(|found| found.modified()).ok()).collect()
}
