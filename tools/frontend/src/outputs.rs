//! The one way to a file that a program writes. It knows what the run reads, under any name, and refuses to replace that.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pluvia::Settings;
use pluvia_assets::{DraftFile, DraftFolder, Scene, destination, write_atomically};

use crate::SettingsOptions;

/// What one run reads and what it will write, each with the name that it was first given.
#[derive(Clone, Default)]
pub struct Outputs {
    read: HashMap<Identity, PathBuf>,
    claimed: HashMap<Identity, PathBuf>,
}

/// Equal for two names of one file.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    /// The device and the inode, which hard links share too.
    #[cfg(unix)]
    Inode(u64, u64),
    Path(PathBuf),
}

impl Identity {
    fn of(path: &Path) -> Self {
        // A way through a folder that is yet to be made, and back by `..`, may end at a file that exists.
        let path = destination(path);
        #[cfg(unix)]
        if let Ok(found) = path.metadata() {
            use std::os::unix::fs::MetadataExt;
            return Self::Inode(found.dev(), found.ino());
        }
        Self::Path(path)
    }
}

impl Outputs {
    /// For a run that reads a scene with these settings.
    pub fn sparing(scene: &Scene, options: &SettingsOptions) -> Result<Self> {
        let mut outputs = Self::default();
        outputs.spare_scene(scene, options)?;
        Ok(outputs)
    }

    /// Spares every file that a scene or its settings name, even one that is missing or that another setting overrides.
    pub fn spare_scene(&mut self, scene: &Scene, options: &SettingsOptions) -> Result<()> {
        scene.file.iter().try_for_each(|file| self.spare(file.path()))?;
        scene.files.iter().try_for_each(|file| self.spare(file))?;
        for volume in scene.tables("volume")? {
            volume.path("file")?.iter().try_for_each(|file| self.spare(file))?;
        }
        let (mut own, mut filed) = (Settings::default(), Settings::default());
        own.merge_scene(scene)?;
        if let Some(file) = options.file() {
            self.spare(file)?;
            filed.merge_file(file)?;
        }
        [own, filed, options.read_over(scene)?].iter().flat_map(Settings::files).try_for_each(|file| self.spare(file))
    }

    /// Spares one file that the run reads.
    pub fn spare(&mut self, input: &Path) -> Result<()> {
        let identity = Identity::of(input);
        if let Some(output) = self.claimed.get(&identity) {
            return Err(is_input(output, input));
        }
        self.read.entry(identity).or_insert_with(|| input.into());
        Ok(())
    }

    /// A file for a result. It may replace one with the same `extension` that the run does not read.
    pub fn claim(&mut self, path: &Path, extension: &str) -> Result<Output> {
        self.admit(path, |_| false)?;
        Output::of_kind(path, extension)
    }

    /// As [`Self::claim`], for a command whose purpose is to make anew a file of that kind which the scene may name.
    pub fn claim_again(&mut self, path: &Path, extension: &str) -> Result<Output> {
        self.admit(path, |input| has_extension(input, extension))?;
        Output::of_kind(path, extension)
    }

    /// The very file that the command was asked to change.
    pub fn claim_edited(&mut self, path: &Path) -> Result<Output> {
        self.admit(path, |input| destination(input) == destination(path))?;
        DraftFile::check(path)?;
        Ok(Output(path.into()))
    }

    /// A file or a folder where there is none.
    pub fn claim_new(&mut self, path: &Path) -> Result<Output> {
        ensure!(!destination(path).exists(), "{} exists already", path.display());
        self.admit(path, |_| false)?;
        Ok(Output(path.into()))
    }

    /// A folder for files that are then claimed one by one.
    pub fn claim_folder(&mut self, path: &Path) -> Result<Output> {
        self.admit(path, |_| false)?;
        ensure!(path.is_dir() || !path.exists(), "cannot write {}: it is not a folder", path.display());
        Ok(Output(path.into()))
    }

    fn admit(&mut self, path: &Path, may_replace: impl Fn(&Path) -> bool) -> Result<()> {
        let identity = Identity::of(path);
        // An input that has been replaced since may have left its inode to another file.
        let input = self.read.get(&identity).filter(|input| Identity::of(input) == identity);
        if let Some(input) = input.filter(|input| !may_replace(input)) {
            return Err(is_input(path, input));
        }
        if let Some(other) = self.claimed.insert(identity, path.into()) {
            bail!("{} and {} are one file, so one result would replace the other", other.display(), path.display());
        }
        Ok(())
    }
}

fn is_input(output: &Path, input: &Path) -> anyhow::Error {
    let alias = if output == input { String::new() } else { format!(" {},", input.display()) };
    anyhow::anyhow!("{} is{alias} an input, so it is not written over; name another file", output.display())
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// A path that [`Outputs`] has found safe to write.
#[derive(Clone)]
pub struct Output(PathBuf);

impl Output {
    fn of_kind(path: &Path, extension: &str) -> Result<Self> {
        let target = destination(path);
        ensure!(
            has_extension(&target, extension) || !target.is_file(),
            "{} is not a .{extension} file, so it is not written over",
            path.display()
        );
        DraftFile::check(path)?;
        Ok(Self(path.into()))
    }

    /// For messages, and for the library's own `save` functions, which write as [`Self::write`] does.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Finds out now, rather than after long work, whether its folder takes a file.
    pub fn tried(self) -> Result<Self> {
        self.draft().map(|_| self)
    }

    /// Writes it whole or not at all.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        Ok(write_atomically(&self.0, write)?)
    }

    /// Starts it, to be written little by little.
    pub fn draft(&self) -> Result<DraftFile> {
        Ok(DraftFile::create(&self.0)?)
    }

    /// Starts it as a folder that appears whole or not at all.
    pub fn draft_folder(&self) -> Result<DraftFolder> {
        Ok(DraftFolder::create(&self.0)?)
    }

    /// Makes it a folder, unless it is one.
    pub fn make_folder(&self) -> Result<()> {
        std::fs::create_dir_all(&self.0).with_context(|| format!("cannot write {}", self.0.display()))
    }
}
