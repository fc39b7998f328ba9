//! `pluvia volume export`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use pluvia_assets::volume::{Role, VolumeFile};
use pluvia_frontend::Outputs;
use serde_json::json;

use super::named;
use crate::report::{Reporter, count};

/// Writes one grid of one frame as i,j,k,value, for each voxel that is not zero
#[derive(clap::Args)]
pub struct Export {
    #[arg(value_name = "F.pvol")]
    file: PathBuf,
    /// The frame, counted from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u32,
    /// The grid to write
    #[arg(long, default_value = "density", ignore_case = true, value_parser = named(Role::ALL, Role::name))]
    role: Role,
    /// The file to write
    #[arg(long, value_name = "F.csv")]
    out: PathBuf,
    #[command(flatten)]
    reporter: Reporter,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let mut outputs = Outputs::default();
        outputs.spare(&self.file)?;
        let out = outputs.claim(&self.out, "csv")?;
        let file = VolumeFile::open(&self.file)?;
        let has: Vec<_> = file.header().grids().map(|(role, _)| role.name()).collect();
        let role = self.role.name();
        ensure!(has.contains(&role), "{} has no {role}; it has {}", self.file.display(), has.join(" and "));
        let (frame, mut voxels) = (file.frame(self.frame)?, 0);
        out.write(|out| {
            writeln!(out, "i,j,k,value")?;
            let mut counted = frame.voxels(self.role).inspect(|_| voxels += 1);
            counted.try_for_each(|(at, value)| writeln!(out, "{},{},{},{value}", at.x, at.y, at.z))
        })?;
        let out = self.out.display().to_string();
        self.reporter
            .print(json!({ "file": out, "voxels": voxels }), [format!("wrote {out}: {}", count(voxels, "voxel"))])
    }
}
