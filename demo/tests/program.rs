//! Runs the demo as a user would.

use std::fs;
use std::process::{Command, Output};

use image::RgbImage;
use tempfile::TempDir;

/// A tetrahedron, 2 m a side, on a floor.
const CORNERS: [[f32; 3]; 7] =
    [[-1., 0., 1.], [1., 0., 1.], [0., 0., -1.], [0., 2., 0.], [-6., 0., 4.], [6., 0., 4.], [0., 0., -8.]];
const FACES: [[u32; 3]; 5] = [[0, 1, 3], [1, 2, 3], [2, 0, 3], [0, 2, 1], [4, 5, 6]];

const DRY: &str = "--set rain.intensity=0 --set drops.density=0";

/// A folder with the tetrahedron in `near.gltf`, and 1,024 km along X in `far.gltf`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let bytes: [&[u8]; 2] = [bytemuck::cast_slice(&CORNERS), bytemuck::cast_slice(&FACES)];
        fs::write(folder.path().join("shape.bin"), bytes.concat()).unwrap();
        for (name, x) in [("near.gltf", 0), ("far.gltf", 1_024_000)] {
            let document = format!(
                r#"{{ "asset": {{ "version": "2.0" }}, "scenes": [{{ "nodes": [0] }}],
                "nodes": [{{ "mesh": 0, "translation": [{x}, 0, 0] }}],
                "meshes": [{{ "primitives": [{{ "attributes": {{ "POSITION": 0 }}, "indices": 1 }}] }}],
                "accessors": [{{ "bufferView": 0, "componentType": 5126, "count": 7, "type": "VEC3" }},
                    {{ "bufferView": 0, "byteOffset": 84, "componentType": 5125, "count": 15, "type": "SCALAR" }}],
                "bufferViews": [{{ "buffer": 0, "byteLength": 144 }}],
                "buffers": [{{ "uri": "shape.bin", "byteLength": 144 }}] }}"#
            );
            fs::write(folder.path().join(name), document).unwrap();
        }
        Self(folder)
    }

    /// Runs in the folder, with no display.
    fn run(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pluvia-demo"));
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            command.env_remove(variable);
        }
        command.current_dir(&self.0).args(["--cache", "cache"]).args(arguments.split(' ')).output().unwrap()
    }

    fn picture(&self, arguments: &str) -> RgbImage {
        let output = self.run(&format!("--headless --frames 2 --size 161x91 --screenshot out.png {arguments}"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert!(String::from_utf8_lossy(&output.stdout).contains("demo/tonemap"));
        let picture = image::open(self.0.path().join("out.png")).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (161, 91));
        picture
    }

    fn assert_refuses(&self, arguments: &str, words: &[&str]) {
        let output = self.run(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}: {}: {message}", output.status);
        assert!(words.iter().all(|word| message.contains(word)), "{arguments}: {message}");
    }
}

/// The share of bytes that differ by more than dither and rounding would explain.
fn difference(a: &RgbImage, b: &RgbImage) -> f32 {
    a.iter().zip(b.iter()).filter(|(a, b)| a.abs_diff(**b) > 4).count() as f32 / a.len() as f32
}

#[test]
fn the_town_has_grey_sky_dark_ground_and_warm_lamps() {
    let folder = Folder::new();
    let picture =
        folder.picture("--quality low --validate --tour --save-frames tour --every 2 --set tiers.budget_mib=2");
    assert_eq!(image::open(folder.0.path().join("tour/00002.png")).unwrap().into_rgb8(), picture);
    let count = |test: fn([u8; 3]) -> bool| picture.pixels().filter(|pixel| test(pixel.0)).count();
    assert!(count(|[red, _, blue]| blue > red && (40..190).contains(&blue)) > 1000);
    assert!(count(|colour| colour.iter().all(|channel| (3..60).contains(channel))) > 1000);
    assert!(count(|[red, _, blue]| red > 170 && red - 30 > blue) > 20);
}

#[test]
fn a_scene_looks_the_same_a_thousand_kilometres_out() {
    let folder = Folder::new();
    // Other clouds are overhead there, and the sun's shadows would snap to other texels.
    let dusk = "--set clouds.enabled=false --set sky.time_of_day=18.1";
    let view =
        |scene: &str, x: f64| folder.picture(&format!("{scene} --camera {x},1.5,5 --look-at {x},1,0 {DRY} {dusk}"));
    let near = view("near.gltf", -1.03);
    assert!(difference(&near, &view("far.gltf", 1_024_000.0 - 1.03)) < 0.005);
    assert!(difference(&near, &view("near.gltf", -2.0)) > 0.02);
}

#[test]
fn rain_shows_and_every_preset_is_valid() {
    let folder = Folder::new();
    for quality in ["medium", "high"] {
        let view = format!("near.gltf --quality {quality} --validate");
        assert!(difference(&folder.picture(&view), &folder.picture(&format!("{view} --set drops.density=0"))) > 0.005);
    }
}

#[test]
fn bad_input_is_refused_by_name() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("damaged.gltf"), "{").unwrap();
    for (arguments, words) in [
        ("lost.glb", &["lost.glb"][..]),
        ("damaged.gltf", &["damaged.gltf", "not valid"]),
        ("shape.bin", &["shape.bin", ".gltf, .glb or .obj"]),
        ("near.gltf --size 0x5", &["--size", "1920x1080"]),
        ("--tour --first-view 13", &["--first-view", "1..=12"]),
        ("near.gltf --frames 0", &["--frames"]),
        ("near.gltf --camera -1,2", &["--camera", "three numbers"]),
        ("near.gltf --look-at 1,nan,2", &["--look-at", "three numbers"]),
        ("near.gltf --screenshot out.jpg", &["out.jpg", ".png"]),
        ("near.gltf --screenshot nowhere/out.png", &["nowhere/out.png", "folder"]),
        ("near.gltf --capture-frame 1", &["RenderDoc"]),
        ("near.gltf --device abacus", &["abacus", "another device"]),
        ("near.gltf --set rain.intensty=4", &["rain.intensty", "rain.intensity"]),
        ("near.gltf --set rain.intensity=-4", &["rain.intensity"]),
    ] {
        folder.assert_refuses(&format!("--headless {arguments}"), words);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_remedy_is_headless() {
    Folder::new().assert_refuses("near.gltf", &["no display", "--headless"]);
}

#[test]
fn a_trace_has_the_cpu_and_both_queues() {
    let folder = Folder::new();
    folder.picture("near.gltf --trace trace.json");
    let trace: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.0.path().join("trace.json")).unwrap()).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    for (track, span) in
        [("CPU", "frame"), ("compute queue", "sim/precipitation/move_drops"), ("main queue", "render/particles/raster")]
    {
        let track = &events.iter().find(|event| event["args"]["name"] == track).unwrap()["tid"];
        assert_eq!(events.iter().filter(|event| event["tid"] == *track && event["name"] == span).count(), 2, "{span}");
    }
}

#[test]
#[cfg(unix)]
fn no_output_replaces_an_input_or_another_output() {
    let folder = Folder::new();
    let path = |name: &str| folder.0.path().join(name);
    RgbImage::new(2, 2).save(path("00002.png")).unwrap();
    fs::write(path("rain.toml"), "drops.texture = '00002.png'").unwrap();
    fs::hard_link(path("shape.bin"), path("twin.json")).unwrap();
    std::os::unix::fs::symlink("out.png", path("link.json")).unwrap();
    let files = || ["near.gltf", "far.gltf", "shape.bin", "00002.png"].map(|name| fs::read(path(name)).unwrap());
    let before = files();
    for (arguments, words) in [
        ("--trace near.gltf", ["near.gltf", "an input"]),
        ("--trace twin.json", ["shape.bin", "an input"]),
        ("--trace far.gltf", ["far.gltf", "not a .json file"]),
        ("--settings rain.toml --screenshot 00002.png", ["00002.png", "an input"]),
        ("--settings rain.toml --save-frames new/..", ["00002.png", "an input"]),
        ("--screenshot out.png --trace link.json", ["link.json", "one file"]),
        ("--save-frames . --screenshot 00001.png", ["00001.png", "one file"]),
    ] {
        folder.assert_refuses(&format!("near.gltf --headless --frames 2 {arguments}"), &words);
    }
    assert!(files() == before && !path("new").exists());
}

#[test]
fn a_cover_that_was_just_baked_fits_even_where_something_moves() {
    use pluvia_gpu::{Device, Instance};

    let folder = Folder::new();
    let path = |name: &str| folder.0.path().join(name);
    let mut model: serde_json::Value = serde_json::from_slice(&fs::read(path("near.gltf")).unwrap()).unwrap();
    // The times, 0 and 1, and the places are among the corners' numbers.
    let numbers = |offset, kind| serde_json::json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 2, "type": kind });
    model["accessors"].as_array_mut().unwrap().extend([numbers(4, "SCALAR"), numbers(0, "VEC3")]);
    model["animations"] = serde_json::json!([{ "samplers": [{ "input": 2, "output": 3 }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }]);
    fs::write(path("moving.gltf"), model.to_string()).unwrap();
    fs::write(path("yard.toml"), "version = 1\nmodel = [{ file = 'near.gltf' }, { file = 'moving.gltf' }]").unwrap();

    let device = Device::new(&Instance::new(&Default::default()).unwrap(), &Default::default()).unwrap();
    let scene = pluvia_assets::Scene::load_geometry(path("yard.toml")).unwrap();
    let settings = pluvia_frontend::SettingsOptions::default().read_over(&scene).unwrap();
    assert!(scene.is_animated());
    pluvia::BakedCover::bake(&device, &scene, &settings).unwrap().save(path("yard.pcov")).unwrap();
    for (wind, is_stale) in [("", false), (" --set rain.wind=[3,0,0]", true)] {
        let output =
            folder.run(&format!("yard.toml --headless --frames 1 --size 16x9 --set cover.file=yard.pcov{wind}"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && message.contains("stale") == is_stale, "{message}");
    }
}

#[test]
fn a_backdrop_changes_neither_the_view_nor_the_light() {
    let folder = Folder::new();
    let corner = |bits: i32| [1, 2, 4].map(|bit| if bits & bit == 0 { -60 } else { 60 });
    let corners: String = (0..8).map(corner).map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect();
    let faces = "f 5 6 2 1\nf 8 7 3 4\nf 3 7 5 1\nf 6 8 4 2\nf 2 4 3 1\nf 7 8 6 5\n";
    fs::write(folder.0.path().join("box.obj"), format!("o Box\n{corners}{faces}")).unwrap();
    let scene = "version = 1\nmodel = [{ file = 'near.gltf' }, { file = 'box.obj' }]";
    fs::write(folder.0.path().join("boxed.toml"), scene).unwrap();
    let [open, boxed] = ["near.gltf", "boxed.toml"].map(|scene| {
        let picture = folder.picture(&format!("{scene} {DRY} --set clouds.enabled=false --set fog.enabled=false"));
        // The tetrahedron and the floor round it, as shares of their mean: the exposure follows the sky.
        let middle = image::imageops::crop_imm(&picture, 72, 44, 16, 10).to_image();
        let mean = middle.iter().map(|&byte| f32::from(byte)).sum::<f32>() / middle.len() as f32;
        middle.iter().map(|&byte| f32::from(byte) / mean).collect::<Vec<_>>()
    });
    assert!(open.iter().zip(&boxed).map(|(a, b)| (a - b).abs()).sum::<f32>() < 0.06 * open.len() as f32);
}

#[test]
fn the_exported_town_opens_with_its_lamps_its_sea_and_its_smoke() {
    let folder = Folder::new();
    assert!(folder.run("--export-scene out --quality low").status.success());
    folder.assert_refuses("--export-scene out --quality low", &["town.glb", "exists"]);
    let scene = pluvia_assets::Scene::load(folder.0.path().join("out/town.toml")).unwrap();
    assert!(scene.warnings.is_empty() && scene.lights.len() > 50 && scene.textures.len() > 20, "{:?}", scene.warnings);
    assert_eq!(scene.nodes.iter().filter(|node| node.surface == pluvia_assets::Surface::Water).count(), 1);
    let (town, heaters) = (pluvia_town::Town::new(1), pluvia::Heater::all_of(&scene).unwrap());
    assert_eq!(heaters.len(), 2);
    for (read, made) in heaters.iter().zip(town.heaters()) {
        assert!(
            read.position.abs_diff_eq(made.position, 1e-4) && (read.radius, read.power) == (made.radius, made.power)
        );
    }
    let (read, made) = (pluvia::Volume::all_of(&scene).unwrap(), town.volumes(true).unwrap());
    assert_eq!((read.len(), made.len()), (3, 3));
    for (mut read, made) in read.into_iter().zip(made) {
        assert!(read.world_from_volume.abs_diff_eq(made.world_from_volume, 1e-4));
        assert_eq!(read.file.frames(), made.file.frames());
        (read.file, read.world_from_volume) = (made.file.clone(), made.world_from_volume);
        assert_eq!(read, made);
    }
}
