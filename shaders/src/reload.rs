//! Swaps edited compute shaders into a running program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use pluvia_gpu::Device;
use walkdir::{DirEntry, WalkDir};

const POLL: Duration = Duration::from_millis(100);

/// The files that the compiler wrote, by path from `compiled/`.
type Compiled = BTreeMap<PathBuf, Vec<u8>>;

/// Watches the GLSL, and compiles what is saved on another thread.
pub struct Reloader {
    running: Compiled,
    results: Receiver<Result<Compiled, String>>,
    /// The watcher stops when this is dropped.
    _alive: Sender<()>,
}

impl Reloader {
    /// Watches the checkout that this crate was built from, and compiles with `cargo shaders`.
    pub fn of_checkout() -> Self {
        let mut compiler = Command::new(env!("CARGO"));
        compiler.arg("shaders");
        Self::new(Path::new(env!("CARGO_MANIFEST_DIR")), compiler)
    }

    /// Watches `root`, a copy of this crate's folder as it was built. `compiler` runs the shader compiler.
    pub fn new(root: &Path, mut compiler: Command) -> Self {
        compiler.arg("--stale").current_dir(root);
        let ((alive, stop), (sender, results)) = (mpsc::channel(), mpsc::channel());
        let (root, running, mut saved) = (root.to_owned(), compiled(root), saved_at(root));
        thread::spawn(move || {
            while stop.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                let now = saved_at(&root);
                if std::mem::replace(&mut saved, now) != now {
                    let _ = sender.send(compile(&mut compiler).map(|()| compiled(&root)));
                }
            }
        });
        Self { running, results, _alive: alive }
    }

    /// If a compilation has ended, swaps its shaders in and names them. After an error, which gives the file and the
    /// line, the old shaders stay.
    pub fn poll(&mut self, device: &Device) -> Option<Result<Vec<String>, String>> {
        Some(self.results.try_iter().last()?.and_then(|new| self.swap(new, device)))
    }

    fn swap(&mut self, new: Compiled, device: &Device) -> Result<Vec<String>, String> {
        let changed = || new.iter().filter(|(path, bytes)| self.running.get(*path) != Some(bytes));
        if let Some((path, _)) = changed().find(|(path, _)| path.ends_with("mod.rs")) {
            let folder = path.parent().unwrap_or(path).display();
            return Err(format!("what the shaders in {folder} share with Rust has changed; build and start again"));
        }
        let mut names = vec![];
        for (path, spirv) in changed() {
            if let Some(name) = path.to_string_lossy().replace('\\', "/").strip_suffix(".comp.spv") {
                // SAFETY: the compiler made it, and the bindings generated from it are those that were built in.
                unsafe { device.replace_shader(name, spirv.clone()) };
                names.push(name.to_owned());
            }
        }
        self.running = new;
        Ok(names)
    }
}

fn files(root: &Path) -> impl Iterator<Item = PathBuf> {
    WalkDir::new(root).into_iter().flatten().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
}

/// When a source was last saved.
fn saved_at(root: &Path) -> Option<SystemTime> {
    let sources = files(root).filter(|path| !path.starts_with(root.join("compiled")));
    sources.filter_map(|path| path.metadata().ok()?.modified().ok()).max()
}

fn compiled(root: &Path) -> Compiled {
    let root = root.join("compiled");
    files(&root).filter_map(|path| Some((path.strip_prefix(&root).ok()?.into(), fs::read(&path).ok()?))).collect()
}

fn compile(compiler: &mut Command) -> Result<(), String> {
    let output = compiler.output().map_err(|error| format!("cannot run the shader compiler: {error}"))?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).trim().into()) }
}
