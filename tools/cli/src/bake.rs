//! `pluvia bake`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::IVec3;
use pluvia::assets::Layout;

use crate::options::load_scene;

/// Bakes a whole file into one distance field
#[derive(clap::Args)]
pub struct Bake {
    /// A .gltf, .glb or .obj file
    mesh: PathBuf,
    /// Voxels along each side: 16, 32, 64, 128 or 256
    #[arg(long, value_name = "N", default_value_t = 64)]
    resolution: u32,
    /// The field to write
    #[arg(long, value_name = "F.ktx2")]
    out: PathBuf,
}

impl Bake {
    pub fn run(self) -> Result<()> {
        let mesh = load_scene(&self.mesh)?.merged_mesh();
        let layout = mesh.and_then(|mesh| Layout::whole(Arc::new(mesh), self.resolution));
        let field = layout.with_context(|| format!("cannot bake {}", self.mesh.display()))?.bake(IVec3::ZERO);
        field.save(&self.out)?;
        eprintln!("wrote {}: {}³ voxels of {:.4} m", self.out.display(), field.resolution(), field.voxel());
        Ok(())
    }
}
