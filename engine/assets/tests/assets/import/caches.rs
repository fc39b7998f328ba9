//! Caches as simulations lay them out on the disk.

use pluvia_assets::volume::{Role, VolumeFile};
use pluvia_assets::{Conversion, ConversionOptions};

use super::cache_files::{Config, folder_of, vdb};
use super::conversion::{convert, voxels};
use crate::assert_refused;

/// A grid's one value in every frame.
fn values(file: &VolumeFile, role: Role) -> Vec<f32> {
    (0..file.frames()).map(|frame| voxels(file, frame, role).first().map_or(0.0, |voxel| voxel.1.round())).collect()
}

#[test]
fn pre_roll_plays_before_frame_zero_and_finds_its_config() {
    for numbers in [["-0002", "-0001", "0000", "0001"], ["-002", "-001", "0000", "0001"]] {
        let cache = folder_of((1u8..).zip(numbers).flat_map(|(value, number)| {
            [
                (format!("data/fluid_data_{number}.vdb"), vdb(&[("density", value.into())])),
                (format!("config/config_{number}.uni"), Config::default().bytes()),
            ]
        }));
        let (file, warnings) = convert(cache.path(), Default::default()).unwrap();
        assert_eq!((values(&file, Role::Density), warnings), (vec![1.0, 2.0, 3.0, 4.0], vec![]));
        assert_eq!(file.header().bounds()[0].x, 4.0);
    }
}

#[test]
fn substeps_play_in_order_and_take_no_longer() {
    let numbers = ["9", "9.5", "10", "10.5", "11.5"];
    let cache = folder_of((1u8..).zip(numbers).map(|(n, at)| (format!("a.{at}.vdb"), vdb(&[("density", n.into())]))));
    let (file, warnings) = convert(cache.path(), Default::default()).unwrap();
    assert_eq!((values(&file, Role::Density), file.header().frame_rate), (vec![1.0, 2.0, 3.0, 4.0, 5.0], 48.0));
    assert!(warnings[0].ends_with("jump there: 11"), "{warnings:?}");
}

#[test]
fn a_file_for_each_grid_makes_one_frame() {
    for names in [
        ["density_#", "flame_#", "temperature_#"],
        ["fire.#.density", "fire.#.flame", "fire.#.temp"],
        ["torchDensity#", "torchFlame#", "torchTemperature#"],
        ["smoke_#", "fire_#", "temp_#"],
        ["sim_#", "sim_flame_#", "sim_temperature_#"],
        ["density/#", "flame/#", "temperature/#"],
        ["density/density_#", "flame/flame_#", "temperature/temperature_#"],
    ] {
        // The flame is lit a frame late.
        let files = [(0, 1, 1.0), (0, 2, 2.0), (1, 2, 3.0), (2, 1, 4.0), (2, 2, 5.0)].map(|(role, frame, value)| {
            (names[role].replace('#', &frame.to_string()) + ".vdb", vdb(&[(Role::ALL[role].name(), value)]))
        });
        let (file, warnings) = convert(folder_of(files).path(), Default::default()).unwrap();
        assert_eq!(Role::ALL.map(|role| values(&file, role)), [[1.0, 2.0], [0.0, 3.0], [4.0, 5.0]], "{names:?}");
        assert!(!warnings.concat().contains("is taken"), "{warnings:?}");
    }
}

#[test]
fn two_simulations_in_one_folder_are_not_mixed() {
    let cache = folder_of([
        ("chimney_density_1.vdb", vdb(&[("density", 1.0)])),
        ("chimney_density_2.vdb", vdb(&[("density", 2.0)])),
        ("torch_density_1.vdb", vdb(&[("density", 3.0)])),
        ("torch_flame_1.vdb", vdb(&[("flame", 4.0)])),
    ]);
    let (file, warnings) = convert(cache.path(), Default::default()).unwrap();
    assert!(file.header().grid(Role::Flame).is_none() && warnings[0].contains("chimney_density_# is taken"));
    let options = ConversionOptions { sequence: Some("torch".into()), ..Default::default() };
    let (file, _) = convert(cache.path(), options).unwrap();
    assert_eq!([Role::Density, Role::Flame].map(|role| values(&file, role)), [[3.0], [4.0]]);
}

#[test]
fn a_cache_with_nothing_to_draw_is_refused_by_its_cause() {
    let cases: [(&[(&str, f32)], &str); 7] = [
        (&[], "it holds no grid"),
        (&[("phi", -1.0), ("phi_obstacle", 1.0)], "a liquid"),
        (&[("density", f32::NAN)], "NaN"),
        (&[("density", -1.0), ("flame", -2.0)], "\"flame\" runs from -2 to 0"),
        (&[("density", 1e-20)], "\"density\" is zero"),
        (&[("density", 0.0), ("temperature", 900.0)], "\"density\" is zero"),
        (&[("density", 0.0), ("soot", 1.0)], "it also holds \"soot\""),
    ];
    for (grids, cause) in cases {
        assert_refused(convert(folder_of([("a_1.vdb", vdb(grids))]).path(), Default::default()), &[cause]);
    }
}

#[test]
fn a_config_that_disagrees_is_refused_before_any_voxel_is_read() {
    let plan = |folder: &str, first: Config, second: Config| {
        let files = [(1, first), (2, second)].into_iter().flat_map(|(number, config)| {
            [
                (format!("{folder}/fluid_{number}.vdb"), vdb(&[("density", 1.0)])),
                (format!("config/config_000{number}.uni"), config.bytes()),
            ]
        });
        Conversion::plan(folder_of(files).path(), Default::default())
    };
    let (sound, halved) = (Config::default(), Config { cells: [4; 3], base_cells: [4; 3], ..Config::default() });
    for (wrong, cause) in [
        (Config { cells: [8, 8, 7], ..sound }, "has [8, 8, 8] voxels"),
        (Config { cells: [1; 3], ..sound }, "has [8, 8, 8] voxels"),
        (Config { base_cells: [512; 3], ..sound }, "not the first frame's"),
        (Config { half_width: 0.01, ..sound }, "not the first frame's"),
        (Config { first_cell: [9000, 0, 0], ..sound }, "no part of its domain"),
        (Config { half_width: 0.0, ..sound }, "flat"),
    ] {
        assert_refused(plan("data", sound, wrong), &["config_0002.uni", cause, "--no-blender-origin"]);
    }
    let noisy = plan("noise", halved, halved).unwrap();
    assert_eq!(noisy.header.grid(Role::Density).unwrap().source_from_index.x_axis.x, 0.25);
}
