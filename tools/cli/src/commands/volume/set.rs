//! `pluvia volume set`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use glam::DVec3;
use pluvia_assets::volume::VolumeFile;
use pluvia_frontend::{EditLock, Outputs};

use super::Placement;
use super::info::describe;
use crate::options::point;
use crate::report::Reporter;

/// Changes a .pvol file's placement or frame rate, and none of its voxels
#[derive(clap::Args)]
pub struct Set {
    #[arg(value_name = "F.pvol")]
    file: PathBuf,
    #[command(flatten)]
    placement: Placement,
    /// An offset in metres, with Y up, from wherever a scene places it. It replaces any earlier offset
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    offset: Option<DVec3>,
    #[command(flatten)]
    reporter: Reporter,
}

impl Set {
    pub fn run(self) -> Result<()> {
        let _turn = EditLock::on(&self.file);
        let (file, Placement { up, units, fps }) = (VolumeFile::open(&self.file)?, self.placement);
        let mut header = file.header().clone();
        let has_change = up.is_some() || units.or(fps).is_some() || self.offset.is_some();
        ensure!(has_change, "give --up, --units, --fps or --offset");
        (header.z_up, header.scale) = (up.unwrap_or(header.z_up), units.unwrap_or(header.scale));
        (header.frame_rate, header.offset) = (fps.unwrap_or(header.frame_rate), self.offset.unwrap_or(header.offset));
        let draft = file.draft_with(Outputs::default().claim_edited(&self.file)?.path(), &header)?;
        drop(file);
        draft.finish()?;
        let (facts, lines) = describe(&VolumeFile::open(&self.file)?)?;
        self.reporter.print(facts, lines)
    }
}
