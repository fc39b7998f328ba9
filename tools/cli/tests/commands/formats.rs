//! Every release must read the files in `tests/stored`. Never regenerate them: a new version of a format adds a file.

use std::fs;

use glam::{DAffine3, DQuat, DVec3, IVec3, Vec3, dvec3, vec2, vec3};
use pluvia::settings::Proxy;
use pluvia::{BakedCover, Clip, CoverVolume, Settings, Volume, WaterMode};
use pluvia_assets::volume::{Quality, Role, VolumeFile};
use pluvia_assets::{Aabb, CoverFile, Field, Scene};
use serde_json::{Value, json};

use crate::yard::Yard;

/// The one entry of the cache, which is the crate's.
fn entry(yard: &Yard) -> String {
    format!("bakes/{}.0_0_0.ktx2", yard.source("Crate")["field"]["name"].as_str().unwrap())
}

#[test]
fn fields_hold_the_distances_to_their_boxes() {
    let yard = Yard::stored();
    for (file, half, reach) in
        [("crate.ktx2".into(), Vec3::splat(0.5), 8.0 / 13.0), (entry(&yard), vec3(1.0, 0.5, 0.5), 1.25)]
    {
        let field = Field::load(yard.path(&file)).unwrap();
        let (Aabb { min, max }, voxel) = (field.bounds(), field.voxel());
        assert!(
            field.resolution() == 16 && [-min, max].iter().all(|end| end.abs_diff_eq(Vec3::splat(reach), 1e-5)),
            "{file}: {max}"
        );
        for (index, value) in (0..).zip(field.values()) {
            let centre = min + (IVec3::new(index % 16, index / 16 % 16, index / 256).as_vec3() + 0.5) * voxel;
            let beyond = centre.abs() - half;
            let truth = beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0);
            let least = if truth.abs() > 4.0 * voxel { 0.5 } else { 1.0 };
            let sound = least * truth.abs() - 0.02 * voxel..truth.abs() + 0.02 * voxel;
            assert!(sound.contains(&(value.to_f32() * truth.signum())), "{file} at {centre}: {value}, not {truth}");
        }
    }
}

#[test]
fn ledgers_tell_what_is_stale_and_what_is_on_trial() {
    let yard = Yard::stored();
    let states = || ["Crate", "Roof"].map(|name| yard.source(name)["state"].take());
    assert_eq!(states(), ["baked", "trial"]);
    yard.run("bake yard.toml --apply");
    assert!(yard.read("yard.toml").ends_with("nodes = [\"Roof\"]\ntier = 16\npadding = 0.5\n"));
    yard.run("mark yard.toml Crate --tier 32");
    assert_eq!(states(), ["stale", "baked"]);
}

/// Each role has two bricks. One is still and spans zero; the other changes, and then is gone.
fn puff(role: Role, frame: u32) -> Vec<(IVec3, f32)> {
    let (lift, gain) = (IVec3::Y * role as i32, 1.0 + role as u8 as f32);
    let still = [(IVec3::new(-3, 1, 2), -0.25), (IVec3::new(-2, 4, 2), 1.0), (IVec3::new(-8, 1, 7), 0.5)];
    let passing = (frame < 2).then_some((IVec3::new(9, 0, 10), 0.5 + frame as f32));
    still.into_iter().chain(passing).map(|(at, value)| (at + lift, value * gain)).collect()
}

fn puff_lattice(role: Role) -> DAffine3 {
    DAffine3::from_cols_array(&[0.5, 0.0, 0.0, 0.0, 0.0, 0.25, 0.0, -0.125, 0.0, 1.0, 2.0, role as u8 as f64])
}

#[test]
fn volumes_hold_their_headers_and_every_voxel() {
    let yard = Yard::stored();
    for (name, quality) in [("puff.pvol", Quality::Standard), ("draft.pvol", Quality::Draft)] {
        let file = VolumeFile::open(yard.path(name)).unwrap();
        let header = file.header();
        assert_eq!((file.frames(), file.quality(), &*header.creator), (3, quality, "Pluvia's tests"));
        assert_eq!(
            (header.frame_rate, header.z_up, header.scale, header.offset),
            (30.0, true, 0.5, dvec3(1.0, 2.0, 3.0))
        );
        for (role, name) in Role::ALL.into_iter().zip(["smoke", "fire", "heat"]) {
            let (grid, lift, gain) = (header.grid(role).unwrap(), IVec3::Y * role as i32, 1.0 + role as u8 as f32);
            assert_eq!((&*grid.name, grid.source_from_index), (name, puff_lattice(role)));
            assert_eq!(grid.voxels, Some([IVec3::new(-8, 0, 2) + lift, IVec3::new(9, 4, 10) + lift]));
            assert!((vec2(grid.peak, grid.typical) / gain).abs_diff_eq(vec2(1.5, 6.4375 / 5.75), 0.01), "{grid:?}");
            for frame in 0..3 {
                let (read, expected) = (Vec::from_iter(file.frame(frame).unwrap().voxels(role)), puff(role, frame));
                let is_near = |(a, b): (&(IVec3, f32), &(IVec3, f32))| a.0 == b.0 && (a.1 - b.1).abs() < gain / 400.0;
                assert!(read.len() == expected.len() && read.iter().zip(&expected).all(is_near), "{read:?}");
            }
        }
    }
}

#[test]
fn a_cover_holds_its_floors_and_still_fits_its_scene() {
    let yard = Yard::stored();
    let cover = CoverFile::load(yard.path("yard.pcov")).unwrap();
    let CoverFile { resolution, spacing, first_tile, datum, wind, edge, .. } = cover;
    assert_eq!((resolution, spacing, first_tile.to_array(), datum), (112, 0.25, [-7, -8], 2.0));
    assert_eq!((wind.to_array(), edge, cover.sources.len(), cover.left_out.len()), ([0.0; 2], 0.125, 4, 0));
    // The entries start with two for each column's top floor.
    let (top_floors, lower_floors) = cover.entries.split_at(2 * 112 * 112);
    let tops = top_floors.iter().step_by(2).map(|head| f32::from_bits(head.x));
    let columns_at = |height: f64| tops.clone().filter(|&top| (f64::from(top) + datum - height).abs() < 0.01).count();
    assert_eq!([0.0, 1.0, 2.0, 3.0].map(columns_at), [1600 - 160, 32, 64, 64], "ground, crate, awning and roof");
    // Put back as version 1 stored them, the floors lack only a flag that nothing read.
    let mut stored = vec![[0; 4]; 4 * 112 * 112];
    for column in 0..112 * 112 {
        let (first, mut entry) = (column / 64 * 256 + column % 64, 2 * column);
        stored[first] = [1e30f32.to_bits(), 1e30f32.to_bits(), 1e30f32.to_bits(), cover.entries[entry].w];
        for storey in 0..3 {
            stored[first][storey] = cover.entries[entry].x;
            stored[first + 64 * (storey + 1)] = cover.entries[entry + 1].to_array();
            match cover.entries[entry].y {
                0 => break,
                link => entry += link as usize,
            }
        }
    }
    let original = zstd::decode_all(&std::fs::read(yard.path("yard.pcov")).unwrap()[12..]).unwrap();
    let words = original[56 + 4 * 8..].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect::<Vec<_>>();
    for (index, (&was, is)) in
        words.as_chunks::<4>().0.iter().zip(stored).enumerate().filter(|(_, (_, is))| *is != [0; 4])
    {
        assert_eq!(if index % 256 < 64 { was } else { [was[0], was[1], was[2], was[3] & !256] }, is);
    }
    assert_eq!(lower_floors.len(), 2 * 160, "the ground is under the crate, the awning and the roof");

    // Saved again, it is of the present version.
    cover.save(yard.path("again.pcov")).unwrap();
    assert_eq!(CoverFile::load(yard.path("again.pcov")).unwrap(), cover);

    let (scene, mut settings) = (Scene::load(yard.path("yard.toml")).unwrap(), Settings::default());
    settings.merge_scene(&scene).unwrap();
    assert_eq!(BakedCover::load(yard.path("yard.pcov")).unwrap().staleness(&scene, &settings).unwrap(), None);
}

#[test]
fn a_scene_file_means_what_it_did() {
    let yard = Yard::stored();
    let scene = Scene::load(yard.path("yard.toml")).unwrap();
    assert_eq!((&scene.file.as_ref().unwrap().bakes, scene.warnings.len()), (&Some(yard.path("bakes")), 0));
    let place = scene.nodes[3].world_from_model;
    let turn = DQuat::from_rotation_y(90f64.to_radians());
    let expected = DAffine3::from_scale_rotation_translation(dvec3(2.0, 1.0, 1.0), turn, dvec3(0.0, 0.5, -3.0));
    assert!(place.abs_diff_eq(expected, 1e-12));
    let nodes = yard.run("mark yard.toml")["nodes"].take();
    let marks = nodes.as_array().unwrap().iter().map(|node| (node["path"].as_str().unwrap(), node["marks"].clone()));
    let expected = json!({
        "yard": {},
        "yard/Ground": { "role": "ground", "source": false },
        "yard/Roof": { "stationary": true, "gets_wet": false, "cutouts": "block", "glass": "pass" },
        "yard/Awning": {
            "stationary": true, "gets_wet": false, "cutouts": "block", "glass": "pass",
            "role": "roof-only", "hidden": true, "blocks_rain": true,
        },
        "Crate": { "tier": 16, "padding": 0.25 },
        "Crate/Box": {},
    });
    assert_eq!(marks.collect::<Value>(), expected);

    let (mut read, mut expected) = (Settings::default(), Settings::preset("drizzle").unwrap());
    read.merge_scene(&scene).unwrap();
    (expected.rain.wind, expected.cover.file, expected.cover.edge) = (Vec3::ZERO, Some(yard.path("yard.pcov")), 0.125);
    assert_eq!(read, expected);

    let placed = |at, scale| DAffine3::from_translation(at) * DAffine3::from_scale(DVec3::splat(scale));
    let mut shelter = CoverVolume::new(placed(dvec3(0.0, 1.0, 4.0), 2.0));
    (shelter.blocks_rain, shelter.muffling) = (false, 0.5);
    assert_eq!(CoverVolume::all_of(&scene).unwrap(), [shelter]);

    let volumes = Volume::all_of(&scene).unwrap();
    let (mut fire, mut clip) =
        (Volume::new(volumes[0].file.clone(), placed(dvec3(4.0, 0.0, -2.0), 0.5)), Clip::new(12.0, 4.0));
    (clip.clip_in, clip.speed, clip.looping) = (0.125, 0.5, true);
    (fire.keep_origin, fire.active, fire.playing, fire.looping, fire.holds) = (true, false, false, false, true);
    (fire.speed, fire.frame_rate, fire.clips, fire.priority, fire.pinned) = (-2.0, Some(12.0), vec![clip], 3, true);
    (fire.water, fire.proxy, fire.ram_budget, fire.flame_lights) = (WaterMode::Above, Some(Proxy::Bricks), 16 << 20, 2);
    (fire.material.density, fire.material.colour) = (20.0, Vec3::splat(0.25));
    (fire.material.fire_tint, fire.material.kelvins) = (vec3(1.0, 0.5, 2.0), vec2(900.0, 2000.0));
    assert_eq!(fire.file.path(), yard.path("puff.pvol"));
    assert_eq!(volumes, [fire]);
}

#[test]
fn a_settings_file_means_what_it_did() {
    let (yard, mut read, mut expected) = (Yard::stored(), Settings::default(), Settings::preset("storm").unwrap());
    read.merge_file(yard.path("settings.toml")).unwrap();
    (expected.rain.intensity, expected.rain.wind, expected.drops.max_count) = (25.0, vec3(4.0, 0.0, -1.5), 5000);
    (expected.splashes.enabled, expected.cover.file) = (false, Some(yard.path("yard.pcov")));
    for assignment in [
        "drops.motion = stylised",
        "drops.colour_over_life = [[0, [1, 0.5, 0.25, 1]], [1, [1, 1, 1, 0]]]",
        "splashes.count = [2, 3]",
        "splashes.size_over_life = [[0, 1], [0.5, 2]]",
    ] {
        expected.assign(assignment).unwrap();
    }
    assert_eq!(read, expected);
}

#[test]
fn a_later_version_of_each_format_is_refused_by_name() {
    let yard = Yard::stored();
    let ledger = format!("yard.toml-{}.baked.json", yard.place());
    let (baked, tried) = (format!("bakes/{ledger}"), format!("bakes/yard.toml-{}.trial/{ledger}", yard.place()));
    for (file, before_version, line) in [
        ("crate.ktx2", "pluvia.version\0", "preview crate.ktx2"),
        ("puff.pvol", "PLUVVOLM", "volume set puff.pvol --fps 1"),
        ("yard.pcov", "PLUVCOVR", "simulate yard.toml"),
        ("yard.toml", "version = ", "mark yard.toml Roof --source"),
        ("settings.toml", "version = ", "overview yard.toml --settings settings.toml"),
        (&baked, "\"version\": ", "bake yard.toml Roof"),
        (&tried, "\"version\": ", "bake yard.toml --discard"),
    ] {
        let (old, key) = (fs::read(yard.path(file)).unwrap(), before_version.as_bytes());
        let mut later = old.clone();
        later[old.windows(key.len()).position(|window| window == key).unwrap() + key.len()] += 2;
        yard.write(file, later);
        let message = yard.refuses(line, &file.replace('/', std::path::MAIN_SEPARATOR_STR));
        assert!(message.contains("version 3, and this release reads"), "{message}");
        yard.write(file, old);
    }
}

/// Keys whose values depend on the machine, on tuning or on wording. Only their types are compared.
const VARYING: &str = "bytes disk_bytes seconds findings text masks columns device impacts steps traced_steps \
    drops splashes ripples mist map";

/// A report may gain keys. It keeps the others, with their values if it `is_exact`.
fn assert_holds(stored: &Value, now: &Value, is_exact: bool, at: &str) {
    match (stored, now) {
        (Value::Object(stored), Value::Object(now)) => {
            for (key, stored) in stored {
                let (at, is_exact) =
                    (format!("{at} / {key}"), is_exact && !VARYING.split(' ').any(|varying| varying == key));
                assert_holds(stored, now.get(key).unwrap_or_else(|| panic!("{at} is gone")), is_exact, &at);
            }
        }
        (Value::Array(stored), Value::Array(now)) => {
            assert!(!is_exact || stored.len() == now.len(), "{at} has {} items", now.len());
            stored.iter().zip(now).for_each(|(stored, now)| assert_holds(stored, now, is_exact, at));
        }
        (Value::Number(a), Value::Number(b)) => {
            assert!(!is_exact || (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-5, "{at} is {b}, not {a}");
        }
        (Value::String(_) | Value::Null, Value::String(_) | Value::Null) if !is_exact => {}
        (Value::String(stored), Value::String(now)) => assert_eq!(*stored, now.replace('\\', "/"), "{at}"),
        _ => assert_eq!(stored, now, "{at}"),
    }
}

#[test]
fn reports_keep_their_keys_and_values() {
    let yard = Yard::stored();
    let reports: Value = serde_json::from_str(&yard.read("reports.json")).unwrap();
    for (line, stored) in reports.as_object().unwrap() {
        assert_eq!(stored["version"], 1);
        assert_holds(stored, &yard.run(line), true, line);
    }
}
