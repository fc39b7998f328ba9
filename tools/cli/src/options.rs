//! Options that several commands share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use glam::DVec3;
use pluvia::Settings;
use pluvia::assets::Scene;
use pluvia::gpu::{Device, DeviceOptions, Instance, InstanceOptions};

#[derive(clap::Args, Default)]
pub struct SettingsOptions {
    /// Starts from a ready-made weather
    #[arg(long, value_name = "NAME", value_parser = pluvia::settings::PRESETS.to_vec(), ignore_case = true)]
    preset: Option<String>,
    /// Reads settings from a TOML file, over the preset
    #[arg(long, value_name = "F.toml")]
    settings: Option<PathBuf>,
    /// Changes one setting, over the file; `pluvia settings` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl SettingsOptions {
    pub fn read(&self) -> Result<Settings> {
        self.read_over(&Scene::default())
    }

    /// A preset takes the place of the scene's own weather.
    pub fn read_over(&self, scene: &Scene) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.merge_scene(scene)?;
        if let Some(preset) = &self.preset {
            settings = Settings::preset(preset)?;
        }
        if let Some(path) = &self.settings {
            settings.merge_file(path)?;
        }
        self.set.iter().try_for_each(|assignment| settings.assign(assignment))?;
        Ok(settings)
    }
}

#[derive(clap::Args)]
pub struct GpuOptions {
    /// Uses the Vulkan device whose name contains this
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Runs under the Vulkan validation layer, and fails if it finds fault
    #[arg(long)]
    validate: bool,
}

impl GpuOptions {
    /// Runs `work` on the device.
    pub fn with_device<R>(&self, work: impl FnOnce(&Device) -> Result<R>) -> Result<R> {
        let (mut instance, mut device) = (InstanceOptions::default(), DeviceOptions::default());
        (instance.validation, device.name) = (self.validate, self.device.clone());
        let instance = Instance::new(&instance)?;
        let outcome = work(&Device::new(&instance, &device)?)?;
        ensure!(instance.take_validation_messages().is_empty(), "the validation layer found fault");
        Ok(outcome)
    }
}

#[derive(clap::Args, Default)]
pub struct ProjectOptions {
    #[command(flatten)]
    pub settings: SettingsOptions,
    #[command(flatten)]
    pub cache: CacheOptions,
}

#[derive(clap::Args, Default)]
pub struct CacheOptions {
    /// Keeps baked fields here [default: the scene file's `bakes`, else pluvia in your cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

impl CacheOptions {
    pub fn folder(&self, scene: &Scene) -> Option<PathBuf> {
        let own = || scene.file.as_ref()?.bakes.clone();
        self.cache.clone().or_else(own).or_else(|| Some(dirs::cache_dir()?.join("pluvia")))
    }

    pub fn required_folder(&self, scene: &Scene) -> Result<PathBuf> {
        self.folder(scene).context("there is no cache folder; name one with --cache")
    }
}

/// Reads `X,Y,Z`.
pub fn point(text: &str) -> Result<DVec3> {
    match text.split(',').map(|number| number.trim().parse::<f64>()).collect::<Vec<_>>()[..] {
        [Ok(x), Ok(y), Ok(z)] if DVec3::new(x, y, z).is_finite() => Ok(DVec3::new(x, y, z)),
        _ => bail!("expected three numbers, as in 0,1.7,-4"),
    }
}

/// Reads a length.
pub fn metres(text: &str) -> Result<f32> {
    text.trim()
        .parse()
        .ok()
        .filter(|metres| (0.001..=1e7).contains(metres))
        .context("expected metres, from 0.001 to 1e7")
}

/// Refuses to write over a file of another kind, such as a model.
pub fn spare(out: &Path, extension: &str) -> Result<()> {
    let is_alike = out.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension));
    ensure!(is_alike || !out.is_file(), "{} is not a .{extension} file, so it is not written over", out.display());
    Ok(())
}

/// Loads a scene's geometry, and reports what was left out.
pub fn load_scene(path: &Path) -> Result<Scene> {
    let scene = Scene::load_geometry(path)?;
    scene.warnings.iter().for_each(|warning| tracing::warn!("{}: {warning}", path.display()));
    Ok(scene)
}
