//! Keeps a program from overwriting its own inputs. It *spares* each file that it reads, and *claims* each file before
//! it writes it. A claim fails if the file is spared or claimed already, under any name.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pluvia::Settings;
use pluvia_assets::{DraftFile, DraftFolder, Scene, destination, has_extension, write_atomically};

use crate::SettingsOptions;
use crate::identity::Identity;

/// The files that one run reads and those that it will write, each with the path that it was first given by.
#[derive(Clone, Default)]
pub struct Outputs {
    read: HashMap<Identity, PathBuf>,
    claimed: HashMap<Identity, PathBuf>,
}

impl Outputs {
    /// Starts with the files of a scene and its settings spared.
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

    /// Claims a file for a result. It may replace an existing file with this `extension`, unless that is an input.
    pub fn claim(&mut self, path: &Path, extension: &str) -> Result<Output> {
        self.admit(path, |_| false)?;
        Output::of_kind(path, extension)
    }

    /// As [`Self::claim`], but it may replace an input with this `extension`, which the command regenerates.
    pub fn claim_again(&mut self, path: &Path, extension: &str) -> Result<Output> {
        self.admit(path, |input| has_extension(input, extension))?;
        Output::of_kind(path, extension)
    }

    /// Claims the input that the command was asked to edit.
    pub fn claim_edited(&mut self, path: &Path) -> Result<Output> {
        self.admit(path, |input| destination(input) == destination(path))?;
        DraftFile::check(path)?;
        Ok(Output(path.into()))
    }

    /// Claims a file or a folder that does not exist yet.
    pub fn claim_new(&mut self, path: &Path) -> Result<Output> {
        ensure!(!destination(path).exists(), "{} exists already", path.display());
        self.admit(path, |_| false)?;
        Ok(Output(path.into()))
    }

    /// Claims a folder, whose files are then claimed one by one.
    pub fn claim_folder(&mut self, path: &Path) -> Result<Output> {
        self.admit(path, |_| false)?;
        // One look, since another run that shares the folder may create it between two.
        let is_file = path.metadata().is_ok_and(|found| !found.is_dir());
        ensure!(!is_file, "cannot write {}: it is not a folder", path.display());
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

    /// Checks that a file can be created in its folder, so that long work does not fail at the end.
    pub fn tried(self) -> Result<Self> {
        self.draft().map(|_| self)
    }

    /// Writes it atomically.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        Ok(write_atomically(&self.0, write)?)
    }

    /// Opens it for an atomic write in several parts.
    pub fn draft(&self) -> Result<DraftFile> {
        Ok(DraftFile::create(&self.0)?)
    }

    /// Opens it as a folder that is written atomically.
    pub fn draft_folder(&self) -> Result<DraftFolder> {
        Ok(DraftFolder::create(&self.0)?)
    }

    /// Creates it as a folder, unless that exists.
    pub fn make_folder(&self) -> Result<()> {
        std::fs::create_dir_all(&self.0).with_context(|| format!("cannot write {}", self.0.display()))
    }
}
