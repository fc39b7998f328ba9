//! `pluvia volume info`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pluvia_assets::volume::VolumeFile;
use serde_json::{Value, json};

use crate::report::{Reporter, count, size, table};

/// Describes a .pvol file
#[derive(clap::Args)]
pub struct Info {
    #[arg(value_name = "F.pvol")]
    file: PathBuf,
    /// Reads every frame too, and fails at one that is damaged
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    reporter: Reporter,
}

impl Info {
    pub fn run(self) -> Result<()> {
        let file = VolumeFile::open(&self.file)?;
        file.each_frame().take(if self.check { usize::MAX } else { 0 }).try_for_each(|frame| frame.map(drop))?;
        let (facts, lines) = describe(&file)?;
        self.reporter.print(facts, lines)
    }
}

/// A file's report, as JSON and as lines of text.
pub fn describe(file: &VolumeFile) -> Result<(Value, Vec<String>)> {
    let (header, frames, path): (_, _, &Path) = (file.header(), file.frames(), file.path());
    let (bytes, [low, high]) = (path.metadata().with_context(|| path.display().to_string())?.len(), header.bounds());
    let (bricks, most) = (file.brick_counts().map(u64::from).sum::<u64>(), file.brick_counts().max().unwrap_or(0));
    let (duration, extent, up) =
        (f64::from(frames) / header.frame_rate, high - low, if header.z_up { "z" } else { "y" });
    let grids = header.grids().map(|(role, grid)| {
        let voxels = grid.voxels.map_or([0; 3], |[first, last]| (last - first + 1).into());
        (role.name(), grid, voxels, grid.source_from_index.matrix3.determinant().abs().cbrt() * header.scale)
    });
    let facts = json!({
        "file": path.display().to_string(), "bytes": bytes, "quality": file.quality().name(), "creator": header.creator,
        "frames": frames, "fps": header.frame_rate, "duration": duration, "bricks": bricks, "most_bricks": most,
        "up": up, "units": header.scale, "offset": header.offset.to_array(), "bounds": [low.to_array(), high.to_array()],
        "grids": grids.clone().map(|(role, grid, voxels, metres)| json!({
            "role": role, "name": grid.name, "voxels": voxels, "voxel_size": metres, "peak": grid.peak, "typical": grid.typical,
        })).collect::<Value>(),
    });
    let creator = if header.creator.is_empty() { "an unknown program" } else { &header.creator };
    let (length, rate, quality) = (count(frames as usize, "frame"), header.frame_rate, file.quality().name());
    let ([x, y, z], unit) = (extent.to_array(), header.scale);
    let mut lines = vec![
        format!("{}: {length} at {rate} a second, {duration:.2} s", path.display()),
        format!(
            "{} at {quality} quality, from {} of bricks; at most {most} in a frame",
            size(bytes),
            size(512 * bricks)
        ),
        format!("{x:.2} × {y:.2} × {z:.2} m, from {low:.2}; made by {creator}, with {up} up and units of {unit} m"),
    ];
    let rows = grids.map(|(role, grid, [x, y, z], metres)| {
        let (voxels, peak) = (format!("{x} × {y} × {z}"), format!("{:.4}", grid.peak));
        [role.into(), grid.name.clone(), voxels, format!("{metres:.4} m"), peak]
    });
    lines.extend(table(["Role", "Grid", "Voxels", "Voxel", "Peak"], rows));
    Ok((facts, lines))
}
