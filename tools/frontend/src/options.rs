//! The options that choose the settings and the cache.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pluvia::Settings;
use pluvia_assets::Scene;

/// The command-line options that change settings.
#[derive(clap::Args, Clone, Default)]
pub struct SettingsOptions {
    /// Applies a weather preset over the scene's settings
    #[arg(long, value_name = "NAME", value_parser = pluvia::settings::PRESETS.to_vec(), ignore_case = true)]
    preset: Option<String>,
    /// Reads settings from a TOML file, over the preset
    #[arg(long, value_name = "F.toml")]
    settings: Option<PathBuf>,
    /// Changes one setting, over the file, as in "rain.wind=[4,0,1]"; `pluvia settings` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl SettingsOptions {
    /// The settings for a scene, from the defaults.
    pub fn read_over(&self, scene: &Scene) -> Result<Settings> {
        self.layer(Settings::default(), scene)
    }

    /// Puts the scene's `[weather]` over `settings`; then the preset, the file and each `--set`.
    pub fn layer(&self, mut settings: Settings, scene: &Scene) -> Result<Settings> {
        settings.merge_scene(scene)?;
        self.preset.iter().try_for_each(|preset| settings.apply_preset(preset))?;
        self.settings.iter().try_for_each(|path| settings.merge_file(path))?;
        self.set.iter().try_for_each(|assignment| settings.assign(assignment))?;
        Ok(settings)
    }

    /// The file given with `--settings`.
    pub fn file(&self) -> Option<&Path> {
        self.settings.as_deref()
    }
}

/// The command-line option that chooses the cache of baked fields.
#[derive(clap::Args, Clone, Default)]
pub struct CacheOptions {
    /// Keeps baked fields here [default: the scene file's `bakes`, else pluvia in your cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

impl CacheOptions {
    /// The folder for a scene's baked fields. `None` if none is named and the user has no cache folder.
    pub fn folder(&self, scene: &Scene) -> Option<PathBuf> {
        let own = || scene.file.as_ref()?.bakes.clone();
        self.cache.clone().or_else(own).or_else(|| Some(dirs::cache_dir()?.join("pluvia")))
    }

    /// As [`Self::folder`], for a command that needs one.
    pub fn required_folder(&self, scene: &Scene) -> Result<PathBuf> {
        self.folder(scene).context("there is no cache folder; name one with --cache")
    }
}
