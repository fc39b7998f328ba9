//! `pluvia bake-cover`

use std::path::PathBuf;

use anyhow::{Context, Result};
use pluvia::BakedCover;
use pluvia_frontend::{Outputs, SettingsOptions};
use serde_json::json;

use crate::options::{GpuOptions, load_scene};
use crate::report::{Reporter, wrote};

/// Bakes the map of where rain reaches in a scene, for the scene's wind
///
/// To use the map, name its file in the setting `cover.file`. Animated geometry is left out.
#[derive(clap::Args)]
pub struct BakeCover {
    /// A scene file, or a .gltf, .glb or .obj model
    scene: PathBuf,
    /// The file to write [default: the scene's `cover.file`, else its name with .pcov]
    #[arg(long, value_name = "F.pcov")]
    out: Option<PathBuf>,
    /// Bakes it, and does not write it
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reporter: Reporter,
    #[command(flatten)]
    settings: SettingsOptions,
    #[command(flatten)]
    gpu: GpuOptions,
}

impl BakeCover {
    pub fn run(self) -> Result<()> {
        let scene = load_scene(&self.scene)?;
        let settings = self.settings.read_over(&scene)?;
        let out = self.out.or(settings.cover.file.clone()).unwrap_or_else(|| self.scene.with_extension("pcov"));
        let out = Outputs::sparing(&scene, &self.settings)?.claim_again(&out, "pcov")?.tried()?;
        let bake =
            |device: &_| BakedCover::bake(device, &scene, &settings).with_context(|| self.scene.display().to_string());
        let cover = self.gpu.with_device(bake)?;
        if !self.dry_run {
            cover.save(out.path())?;
        }
        let ((columns, spacing), out) = (cover.grid(), out.path().display().to_string());
        let line = format!("{} {out}: {columns}² columns, {spacing:.2} m apart", wrote(self.dry_run));
        self.reporter
            .print(json!({ "dry_run": self.dry_run, "file": out, "columns": columns, "spacing": spacing }), [line])
    }
}
