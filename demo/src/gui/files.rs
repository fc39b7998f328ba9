//! The file dialog.

use std::path::{Path, PathBuf};

use egui_file_dialog::{DialogState, FileDialog};

/// What a file is chosen for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    AddModel,
    AddVolume,
    SaveAs,
}

#[derive(Default)]
pub struct FileChooser(Option<(FileDialog, Purpose)>);

impl FileChooser {
    /// Opens the dialog, in the folder of a file.
    pub fn ask(&mut self, purpose: Purpose, beside: Option<&Path>) {
        let (title, kind, extensions) = match purpose {
            Purpose::Open => ("Open", "Scenes, models and volumes", vec!["toml", "gltf", "glb", "obj", "pvol"]),
            Purpose::AddModel => ("Add a model", "Models", vec!["gltf", "glb", "obj"]),
            Purpose::AddVolume => ("Add smoke or fire", "Volumes", vec!["pvol"]),
            Purpose::SaveAs => ("Save as", "Scene files", vec!["toml"]),
        };
        let mut dialog = FileDialog::new().title(title).anchor(egui::Align2::CENTER_CENTER, [0.0; 2]);
        if let Some(file) = beside.map(pluvia_assets::destination) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            dialog = dialog.initial_directory(file.with_file_name("")).default_file_name(&name);
        }
        if purpose == Purpose::SaveAs {
            dialog = dialog.add_save_extension(kind, extensions[0]).default_save_extension(kind);
            dialog.save_file();
        } else {
            dialog = dialog.add_file_filter_extensions(kind, extensions).default_file_filter(kind);
            dialog.pick_file();
        }
        self.0 = Some((dialog, purpose));
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    /// Returns the file, once it is chosen.
    pub fn show(&mut self, context: &egui::Context) -> Option<(Purpose, PathBuf)> {
        let (dialog, purpose) = self.0.as_mut()?;
        dialog.update(context);
        let is_bare = |file: &Path| *purpose == Purpose::SaveAs && !pluvia_assets::has_extension(file, "toml");
        // The dialog has not asked about replacing the longer name.
        let named = |file: PathBuf| {
            Some(file.with_added_extension("toml")).filter(|named| is_bare(&file) && !named.exists()).unwrap_or(file)
        };
        let chosen = dialog.take_picked().map(|file| (*purpose, named(file)));
        self.0.take_if(|(dialog, _)| *dialog.state() != DialogState::Open);
        chosen
    }
}
