//! Options that several commands share.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use glam::DVec3;
use pluvia_assets::Scene;
pub use pluvia_authoring::project::ProjectOptions;
use pluvia_gpu::{Device, DeviceOptions, Instance, InstanceOptions};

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

/// Reads `X,Y,Z`.
pub fn point(text: &str) -> Result<DVec3> {
    match text.split(',').map(|number| number.trim().parse::<f64>()).collect::<Vec<_>>()[..] {
        [Ok(x), Ok(y), Ok(z)] if DVec3::new(x, y, z).is_finite() => Ok(DVec3::new(x, y, z)),
        _ => bail!("expected three numbers, as in 0,1.7,-4"),
    }
}

/// Reads a length.
pub fn metres(text: &str) -> Result<f32> {
    let metres = text.trim().parse().ok().filter(|metres| (0.001..=1e7).contains(metres));
    metres.context("expected metres, from 0.001 to 1e7")
}

/// Loads a scene's geometry, and reports what was left out.
pub fn load_scene(path: &Path) -> Result<Scene> {
    let scene = Scene::load_geometry(path)?;
    scene.warnings.iter().for_each(|warning| tracing::warn!("{}: {warning}", path.display()));
    Ok(scene)
}
