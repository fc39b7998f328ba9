//! A scene file that is open in the editor. Its text is the whole of its state, so a step of undo is an earlier text.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pluvia_assets::{DraftFile, SceneFile, destination};
use pluvia_frontend::{EditLock, Outputs};

use crate::cleaning::delete;
use crate::edit::{SceneEdit, TableAt};
use crate::recovery::Recovery;

pub struct Document {
    path: PathBuf,
    text: String,
    /// The file as it was last read or written; `None` if there is none.
    base: Option<String>,
    /// For a model that has no scene file yet, the text that only places it. That is no work to keep.
    bare: Option<String>,
    /// The file as another program has left it, if that could not be merged with the text.
    theirs: Option<String>,
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// Whether the last step is a drag that is still under way.
    is_dragging: bool,
    recovery: Recovery,
    recovery_folder: PathBuf,
    /// Whether it opened with unsaved work from an earlier run.
    pub is_recovered: bool,
}

struct Step {
    label: String,
    /// The text on the other side of the step.
    text: String,
    /// The files that the step deletes. Until the document is closed, they are only renamed.
    deleted: Vec<PathBuf>,
}

impl Document {
    /// Opens a scene file, or for a model the scene file of the same name, which is made when it is first saved. Unsaved
    /// work is kept in a folder: by default, one in the user's data folder.
    pub fn open(file: &Path, recovery_folder: Option<&Path>) -> Result<Self> {
        let (path, bare) = if SceneFile::is_named(file) { (file.into(), None) } else { scene_file_for(file)? };
        let recovery_folder = recovery_folder.map(PathBuf::from).or_else(Recovery::default_folder);
        let recovery_folder = recovery_folder.context("there is no data folder to keep unsaved work in")?;
        let (base, recovery) = (read(&path)?, Recovery::take(&recovery_folder, &path)?);
        let unsaved = recovery.read()?;
        let text = base.clone().or(bare.clone()).or(unsaved.as_ref().map(|unsaved| unsaved.text.clone()));
        let text = text.with_context(|| format!("cannot read {}: there is no such file", path.display()))?;
        let (theirs, undo, redo, is_dragging, is_recovered) = Default::default();
        let mut document =
            Self { path, text, base, bare, theirs, undo, redo, is_dragging, recovery, recovery_folder, is_recovered };
        if let Some(unsaved) = unsaved.filter(|unsaved| Some(&unsaved.text) != document.base.as_ref()) {
            document.push("restore the unsaved work", unsaved.text, Vec::new());
            (document.base, document.is_recovered) = (unsaved.base, true);
            document.follow_disk()?;
        }
        document.keep().map(|()| document)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn edit(&self) -> Result<SceneEdit> {
        SceneEdit::of_text(&self.path, self.text.clone())
    }

    /// The file as it is on disk, or for a new one as it began.
    pub fn saved(&self) -> Result<SceneEdit> {
        let text = self.theirs.as_ref().or(self.unedited());
        SceneEdit::of_text(&self.path, text.context("the scene has no file")?.clone())
    }

    /// The text that the user's changes were made to.
    fn unedited(&self) -> Option<&String> {
        self.base.as_ref().or(self.bare.as_ref())
    }

    /// Whether closing it now would leave work out of its file.
    pub fn is_unsaved(&self) -> bool {
        self.unedited() != Some(&self.text) || self.theirs.is_some()
    }

    /// Takes a step to a new text. While `is_drag` holds, steps of one label are one step, until [`end_drag`](Self::end_drag).
    pub fn change(&mut self, label: &str, text: String, is_drag: bool) -> Result<()> {
        if self.is_dragging && is_drag && self.undo_label() == Some(label) {
            self.text = text;
        } else if text != self.text {
            self.push(label, text, Vec::new());
            self.is_dragging = is_drag;
            self.keep()?;
        }
        Ok(())
    }

    pub fn end_drag(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_dragging) { self.keep() } else { Ok(()) }
    }

    /// Takes a step that deletes files.
    pub fn delete_files(&mut self, label: &str, files: Vec<PathBuf>) -> Result<()> {
        self.push(label, self.text.clone(), files.clone());
        set_aside(&files, true)
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.undo.last().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.redo.last().map(|step| step.label.as_str())
    }

    pub fn undo(&mut self) -> Result<()> {
        self.travel(false)
    }

    pub fn redo(&mut self) -> Result<()> {
        self.travel(true)
    }

    /// Takes in what another program has done to the file, as a step. It is merged with any unsaved work; if both changed
    /// the same lines, there [is a conflict](Self::has_conflict). Returns whether the file had changed.
    pub fn follow_disk(&mut self) -> Result<bool> {
        let now = read(&self.path)?;
        if now.as_ref() == self.theirs.as_ref().or(self.base.as_ref()) {
            return Ok(false);
        }
        self.theirs = None;
        match (now, self.unedited()) {
            (None, _) => (self.base, self.bare) = (None, None),
            (Some(theirs), base) => {
                let merged = merge(base.map_or("", String::as_str), &self.text, &theirs);
                // Both may have added the same key on different lines.
                match merged.filter(|merged| *merged == theirs || SceneFile::parse(merged, &self.path).is_ok()) {
                    Some(merged) => {
                        self.base = Some(theirs);
                        self.change("take the file's changes", merged, false)?;
                    }
                    None => self.theirs = Some(theirs),
                }
            }
        }
        self.keep().map(|()| true)
    }

    pub fn has_conflict(&self) -> bool {
        self.theirs.is_some()
    }

    /// What is wrong with the file on disk, if that is why there is a conflict.
    pub fn their_fault(&self) -> Option<String> {
        Some(SceneFile::parse(self.theirs.as_ref()?, &self.path).err()?.to_string())
    }

    /// Ends a conflict. The text that is not chosen is one step of undo away.
    pub fn resolve(&mut self, keeps_own: bool) -> Result<()> {
        let (Some(theirs), own) = (self.theirs.take(), self.text.clone()) else { return Ok(()) };
        self.base = Some(theirs.clone());
        self.push("take the file's changes", theirs, Vec::new());
        if keeps_own {
            self.push("keep the editor's changes", own, Vec::new());
        }
        self.keep()
    }

    pub fn save(&mut self) -> Result<()> {
        let _turn = EditLock::on(&self.path);
        self.follow_disk()?;
        ensure!(!self.has_conflict(), "{} has changed on disk; choose which changes to keep", self.path.display());
        if self.base.as_ref() != Some(&self.text) {
            Outputs::default().claim_edited(&self.path)?.write(|out| out.write_all(self.text.as_bytes()))?;
        }
        (self.base, self.is_recovered) = (Some(self.text.clone()), false);
        self.keep()
    }

    /// Saves it under another name, with paths that still lead to its models, and goes on editing that file.
    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        ensure!(SceneFile::is_named(path), "a scene file's name ends in .toml, and {} does not", path.display());
        if destination(path) == destination(&self.path) {
            return self.save();
        }
        let old = self.path.clone();
        let moved = |text: &str| {
            let mut edit = SceneEdit::of_text(&old, text.into())?;
            edit.move_to(path).map(|()| edit.text())
        };
        let (text, recovery) = (moved(&self.text)?, Recovery::take(&self.recovery_folder, path)?);
        ensure!(recovery.read()?.is_none(), "{} has unsaved work of its own; open it first", path.display());
        Outputs::default().claim(path, "toml")?.write(|out| out.write_all(text.as_bytes()))?;
        for step in self.undo.iter_mut().chain(&mut self.redo) {
            step.text = moved(&step.text).unwrap_or_else(|_| step.text.clone());
        }
        std::mem::replace(&mut self.recovery, recovery).clear();
        (self.path, self.base, self.text) = (path.into(), Some(text.clone()), text);
        (self.bare, self.theirs, self.is_recovered) = (None, None, false);
        Ok(())
    }

    /// Forgets the unsaved work, so that the file next opens as it is on disk.
    pub fn discard(&self) {
        self.recovery.clear();
    }

    fn push(&mut self, label: &str, text: String, deleted: Vec<PathBuf>) {
        self.undo.push(Step { label: label.into(), text: std::mem::replace(&mut self.text, text), deleted });
        self.redo.clear();
        self.is_dragging = false;
    }

    fn travel(&mut self, forwards: bool) -> Result<()> {
        let (from, to) = if forwards { (&mut self.redo, &mut self.undo) } else { (&mut self.undo, &mut self.redo) };
        let Some(mut step) = from.pop() else { return Ok(()) };
        std::mem::swap(&mut step.text, &mut self.text);
        self.is_dragging = false;
        set_aside(&to.push_mut(step).deleted, forwards).and(self.keep())
    }

    fn keep(&self) -> Result<()> {
        if self.is_unsaved() {
            return self.recovery.write(&self.path, self.base.as_deref(), &self.text);
        }
        self.recovery.clear();
        Ok(())
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.end_drag().ok();
        self.undo.iter().flat_map(|step| &step.deleted).for_each(|file| drop(delete(&aside(file))));
    }
}

/// Every program adds its tables at the end, which a merge by lines takes for a conflict. They go one after the other.
fn merge(base: &str, own: &str, theirs: &str) -> Option<String> {
    let appended = |first: &str, second: &str| {
        Some(format!("{first}{}", second.strip_prefix(base).filter(|_| base.ends_with('\n'))?))
    };
    diffy::merge(base, own, theirs).ok().or_else(|| appended(own, theirs)).or_else(|| appended(theirs, own))
}

fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// The first of `model.toml`, `model-2.toml` and so on that places a model or does not exist, and the text to start that with.
fn scene_file_for(model: &Path) -> Result<(PathBuf, Option<String>)> {
    for number in 1.. {
        let mut name = model.file_stem().unwrap_or_default().to_owned();
        name.push(if number == 1 { ".toml".into() } else { format!("-{number}.toml") });
        let path = model.with_file_name(name);
        let mut bare = SceneEdit::new(&path)?;
        let at = bare.add_file(if pluvia_assets::has_extension(model, "pvol") { "volume" } else { "model" }, model)?;
        if !path.exists() {
            return Ok((path, Some(bare.text())));
        }
        let (wanted, TableAt::Listed(kind, _)) = (bare.get(at, "file"), at) else { continue };
        let found = String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
        let Ok(mut old) = SceneEdit::of_text(&path, found.clone()) else {
            // One with a typo in it is still the model's, and the user must be told of that.
            if found.contains(&*model.file_name().unwrap_or_default().to_string_lossy()) {
                return Ok((path, None));
            }
            continue;
        };
        let text = |value: &toml_edit::Value| value.as_str().map(|name| name.trim_start_matches("./").to_owned());
        if (0..old.count(kind)).any(|index| {
            old.get(TableAt::Listed(kind, index), "file").as_ref().and_then(text) == wanted.as_ref().and_then(text)
        }) {
            return Ok((path, None));
        }
    }
    unreachable!("the numbers do not end")
}

/// Where a deleted file waits. If the editor crashes, `pluvia clean bakes` takes it for an abandoned draft.
fn aside(file: &Path) -> PathBuf {
    file.with_file_name(format!("{}deleted-{}", DraftFile::PREFIX, file.file_name().unwrap_or_default().display()))
}

/// Sets files aside, or brings them back. One that has gone meanwhile is passed over.
fn set_aside(files: &[PathBuf], is_deleted: bool) -> Result<()> {
    for (file, aside) in files.iter().map(|file| (file, aside(file))) {
        let (from, to) = if is_deleted { (file, &aside) } else { (&aside, file) };
        from.exists()
            .then(|| fs::rename(from, to))
            .transpose()
            .with_context(|| format!("cannot move {}", from.display()))?;
    }
    Ok(())
}
