//! Infers the program that made a sequence, and its frame rate, from the metadata.

use super::vdb::{VdbFile, VdbGrid};

/// Whether a program has Z up.
pub fn has_z_up(creator: &str) -> bool {
    ["blender", "embergen", "3ds", "unreal"].iter().any(|name| creator.to_lowercase().contains(name))
}

/// The program's name. Blender's caches and EmberGen's files do not give it, but each has distinctive metadata.
pub fn name(files: &[&VdbFile]) -> String {
    let guess = |grid: &VdbGrid| match grid.base_resolution() {
        Some(_) => Some("Blender".to_owned()),
        None => simulation_time(grid).map(|_| "EmberGen".to_owned()),
    };
    let named = files.iter().find_map(|file| file.metadata.text("creator"));
    named.or_else(|| files.iter().flat_map(|file| &file.grids).find_map(guess)).unwrap_or_default()
}

fn simulation_time(grid: &VdbGrid) -> Option<f64> {
    let metadata = &grid.metadata;
    metadata.value::<f32>("simulation_time", "float").map(f64::from).or(metadata.value("simulation_time", "double"))
}

/// Whole frames in a second, from the times of the first two numbered files that have one.
pub fn frame_rate<'a>(numbered: impl Iterator<Item = (f64, &'a VdbFile)>) -> Option<f64> {
    let mut timed = numbered.filter_map(|(number, file)| Some((simulation_time(file.grids.first()?)?, number)));
    let (first, second) = (timed.next()?, timed.next()?);
    Some((100.0 * (second.1 - first.1) / (second.0 - first.0)).round() / 100.0)
        .filter(|rate| (1.0..=1000.0).contains(rate))
}
