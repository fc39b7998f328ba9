//! Converting OpenVDB files. Those in `vdb/` were written by OpenVDB 13 itself, with Blosc.
//!
//! A ramp is `1 + i / 8 + j / 32 + k / 4` from (−5, −3, 0) to (5, 8, 9).

use std::fs;
use std::path::{Path, PathBuf};

use glam::{DVec3, IVec3, Vec3};
use pluvia_assets::volume::{Role, VolumeFile};
use pluvia_assets::{Conversion, ConversionOptions, Result};

use super::cache_files::{Config, folder_of};
use crate::assert_refused;

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/assets/vdb").join(name)
}

/// A folder with copies of samples, each after its new name.
fn folder_of_samples<const N: usize>(names: [(&str, &str); N]) -> tempfile::TempDir {
    folder_of(names.map(|(name, from)| (name, fs::read(sample(&format!("{from}.vdb"))).unwrap())))
}

pub fn convert(input: &Path, options: ConversionOptions) -> Result<(VolumeFile, Vec<String>)> {
    let (folder, conversion) = (tempfile::tempdir().unwrap(), Conversion::plan(input, options)?);
    let out = folder.path().join("out.pvol");
    let report =
        conversion.write(&out, || {}).inspect_err(|_| assert_eq!(folder.path().read_dir().unwrap().count(), 0))?;
    let file = VolumeFile::from_reader(&out, std::io::Cursor::new(fs::read(&out).unwrap()))?;
    Ok((file, [conversion.warnings, report.warnings].concat()))
}

pub fn voxels(file: &VolumeFile, frame: u32, role: Role) -> Vec<(IVec3, f32)> {
    file.frame(frame).unwrap().voxels(role).collect()
}

fn is_ramp(&(at, value): &(IVec3, f32)) -> bool {
    (value - 1.0 - at.as_vec3().dot(Vec3::new(0.125, 0.03125, 0.25))).abs() < 4.2 / 510.0
}

#[test]
fn floats_halves_tiles_and_turned_grids_keep_their_values() {
    let (file, _) = convert(&sample("ramps.vdb"), Default::default()).unwrap();
    let (tiles, ramp): (Vec<_>, Vec<_>) =
        voxels(&file, 0, Role::Density).into_iter().partition(|voxel| voxel.0.x >= 16);
    assert!(tiles.len() == 4096 && tiles.iter().all(|voxel| voxel.1 == 0.75 && voxel.0.z < 0));
    for ramp in [ramp, voxels(&file, 0, Role::Flame)] {
        assert!(ramp.len() == 1320 && ramp.iter().all(is_ramp));
    }
    let (header, turned) = (file.header(), 0.1 * DVec3::new(0.5f64.cos(), 0.0, -(0.5f64.sin())));
    assert!(header.z_up && header.grid(Role::Density).unwrap().source_from_index.x_axis.abs_diff_eq(turned, 1e-9));
}

#[test]
fn a_level_set_becomes_fog() {
    let (file, _) = convert(&sample("ball.vdb"), Default::default()).unwrap();
    let fog = voxels(&file, 0, Role::Density);
    assert!(
        fog.len() > 2000
            && fog.iter().all(|(at, value)| (value - ((8.0 - at.as_vec3().length()) / 3.0).min(1.0)).abs() < 0.01)
    );
}

#[test]
fn grids_of_one_name_are_united_or_chosen() {
    let count = |grid: Option<&str>| {
        let options = ConversionOptions { grids: [grid.map(String::from), None, None], ..Default::default() };
        convert(&sample("twins.vdb"), options).map(|(file, _)| voxels(&file, 0, Role::Density))
    };
    let (both, shift) = (count(None).unwrap(), |&(at, value): &(IVec3, f32)| (at.with_x((at.x + 5) % 20 - 5), value));
    assert!(both.len() == 2640 && both.iter().map(shift).all(|voxel| is_ramp(&voxel)));
    assert_eq!(count(Some("density[1]")).unwrap().len(), 1320);
    assert_refused(count(Some("soot")), &["twins.vdb", "\"soot\"", "\"density\" (float)"]);
    assert_refused(convert(&sample("velocity.vdb"), Default::default()), &["velocity.vdb", "\"vel\" (vec3s)"]);
    assert_refused(convert(&sample("parts.vdb"), Default::default()), &["parts.vdb", "\"vel.y\" (float)"]);
    assert_refused(convert(&sample("empty.vdb"), Default::default()), &["empty.vdb", "every frame is empty"]);
}

#[test]
fn a_sequence_is_in_numeric_order_and_its_oddities_are_told() {
    let folder = folder_of_samples([
        ("a_8.vdb", "empty"),
        ("a_9.VDB", "twins"),
        ("a_10.vdb", "empty"),
        ("a_010.vdb", "empty"),
        ("a_13.vdb", "twins"),
        ("b.vdb", "ball"),
    ]);
    fs::write(folder.path().join("._a_8.vdb"), "junk").unwrap();
    let (file, warnings) = convert(folder.path(), Default::default()).unwrap();
    assert_eq!(file.brick_counts().map(|bricks| bricks > 0).collect::<Vec<_>>(), [false, true, false, true]);
    assert!(
        ["a_# is taken", "11 to 12", "a_10.vdb"].iter().all(|words| warnings.concat().contains(words)),
        "{warnings:?}"
    );
}

#[test]
fn a_versioned_sequence_keeps_its_frames_its_smoke_and_its_finest_voxels() {
    let folder = folder_of_samples([("a_01_v2.vdb", "speck"), ("a_02_v2.vdb", "fine")]);
    let (file, warnings) = convert(folder.path(), Default::default()).unwrap();
    let smoke = file.header().grid(Role::Density).unwrap();
    assert_eq!((&*smoke.name, smoke.source_from_index.x_axis.x, warnings), ("smoke_density", 0.25, vec![]));
    assert_eq!(voxels(&file, 1, Role::Density), [(IVec3::ZERO, 1.0)]);
}

#[test]
fn values_that_cannot_be_drawn_are_told() {
    let (folder, speck) = (tempfile::tempdir().unwrap(), fs::read(sample("speck.vdb")).unwrap());
    // Each of its two grids ends with its one voxel, as the file does.
    let ends: Vec<_> = (12..=speck.len()).filter(|&end| speck[..end].ends_with(&speck[speck.len() - 12..])).collect();
    let in_grids = |ends: &[usize], values: [f32; 2]| {
        for (number, value) in values.into_iter().enumerate() {
            let mut bytes = speck.clone();
            ends.iter().for_each(|&end| bytes[end - 4..end].copy_from_slice(&value.to_le_bytes()));
            fs::write(folder.path().join(format!("{number}.vdb")), bytes).unwrap();
        }
        convert(folder.path(), Default::default())
    };
    let with = |values| in_grids(&ends[1..], values);
    assert_eq!(with([1.0, -0.001]).unwrap().1, [""; 0]);
    for (values, words) in [
        ([1.0, f32::NAN], "NaN, infinite or over 1e15 in 1 of its voxels"),
        ([1.0, -0.5], "from -0.5 to 1, so what is below zero is not drawn"),
    ] {
        let warnings = with(values).unwrap().1;
        assert!(warnings.len() == 1 && warnings[0].contains(words), "{warnings:?}");
    }
    assert_refused(in_grids(&ends, [-1.0, -2.0]), &["every frame is empty", "from -2 to 0"]);
    assert_refused(in_grids(&ends, [f32::NAN, f32::INFINITY]), &["every frame is empty", "NaN", "in 2 of"]);
}

#[test]
fn a_coarser_voxel_is_the_mean_of_those_in_it() {
    for coarsen in 2..=5 {
        let (file, _) = convert(&sample("speck.vdb"), ConversionOptions { coarsen, ..Default::default() }).unwrap();
        let sum: f32 = voxels(&file, 0, Role::Density).iter().map(|voxel| voxel.1).sum();
        assert!((sum * (coarsen as f32).powi(3) - 1.0).abs() < 0.01, "{coarsen}: {sum}");
    }
}

#[test]
fn an_adaptive_blender_cache_sits_in_one_lattice_at_its_place_in_the_world() {
    let cache = folder_of_samples([("data/fluid_data_0001.vdb", "ball"), ("data/fluid_data_0002.vdb", "ball")]);
    fs::create_dir(cache.path().join("config")).unwrap();
    for (number, first_cell) in [(1, 0), (2, 8)] {
        let config = Config { cells: [9; 3], base_cells: [20; 3], first_cell: [first_cell, 0, 0], ..Config::default() };
        fs::write(cache.path().join(format!("config/config_000{number}.uni")), config.bytes()).unwrap();
    }
    let (file, _) = convert(cache.path(), Default::default()).unwrap();
    let place = file.header().grid(Role::Density).unwrap().source_from_index;
    assert!(place.transform_point3(DVec3::ONE).abs_diff_eq(DVec3::new(4.15, -0.85, -0.85), 1e-6));
    let moved: Vec<_> =
        voxels(&file, 0, Role::Density).into_iter().map(|(at, value)| (at + IVec3::X * 8, value)).collect();
    assert_eq!(voxels(&file, 1, Role::Density), moved);
}
