//! The commands' advice and reports agree with what a `World` does.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::yard::{SCENE, Yard};

/// An OBJ object: a box from the origin to a corner, moved as far along x as along y.
fn block(name: &str, shift: f64, [width, height, depth]: [f64; 3]) -> String {
    let mut text = format!("o {name}\n");
    for bits in 0..8 {
        let [i, j, k] = [1, 2, 4].map(|bit| f64::from(bits & bit != 0));
        writeln!(text, "v {} {} {}", shift + i * width, shift + j * height, k * depth).unwrap();
    }
    let faces = [[0, 1, 5, 4], [3, 2, 6, 7], [0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]];
    for [a, b, c, d] in faces.map(|face| face.map(|corner| corner - 8)) {
        writeln!(text, "f {a} {b} {c} {d}").unwrap();
    }
    text
}

#[test]
fn a_new_scene_takes_a_unit_and_an_axis_and_says_when_it_needs_them() {
    let yard = Yard::new();
    let upright = block("House", -800.0, [1200.0, 1600.0, 300.0]);
    for (model, words) in [
        (block("House", 0.0, [12.0, 3.0, 8.0]), &[][..]),
        (block("House", 0.0, [1200.0, 300.0, 800.0]), &["--units cm"]),
        (block("House", 0.0, [12_000.0, 3000.0, 8000.0]), &["--units mm"]),
        (block("House", 0.0, [0.12, 0.03, 0.08]), &["--units 100"]),
        (block("Street", 0.0, [60.0, 40.0, 6.0]), &["--up z"]),
        (upright, &["--units cm", "--up z"]),
    ] {
        yard.write("house.obj", model);
        let warnings = yard.run("new a.toml yard.obj house.obj --dry-run")["warnings"].take();
        let warnings: Vec<_> = warnings.as_array().unwrap().iter().map(Value::to_string).collect();
        let says = |(warning, word): (&String, &&str)| warning.contains(word) && warning.contains("house.obj");
        assert!(warnings.len() == words.len() && warnings.iter().zip(words).all(says), "{warnings:?}");
    }
    let made = yard.run("new a.toml house.obj --units CM --up Z");
    assert_eq!(made["warnings"], json!([]));
    assert!((0..3).all(|axis| (made["size"][axis].as_f64().unwrap() - [12.0, 3.0, 16.0][axis]).abs() < 1e-4));
    let roof = yard.run("doctor a.toml --at -2,1,0")["shelter"]["point"][1].as_f64().unwrap();
    assert!((roof - 3.0).abs() < 1e-4, "its top is {roof} m up");
    for unit in ["0", "-1", "nan", "furlong"] {
        yard.refuses(&format!("new b.toml house.obj --units {unit}"), "--units");
    }
}

#[test]
fn the_doctor_sees_cover_volumes_that_block_rain() {
    let yard = Yard::new();
    let volumes = "[[cover_volume]]\nposition = [-3, 1, -4]\nscale = 2\nblocks_rain = false\n\
        [[cover_volume]]\nposition = [0, 1, 4]\nscale = [5, 2, 2]";
    yard.write("yard.toml", format!("{SCENE}{volumes}"));
    assert!(yard.run("doctor yard.toml --at -3,1,-4")["shelter"].is_null());
    let report = yard.run("doctor yard.toml --at 0,1,4 --map map.png --dry-run");
    assert_eq!(report["shelter"]["path"], "cover_volume 2");
    assert_eq!(report["map"]["blockers"][1]["path"], "cover_volume 2");
    assert!((report["map"]["wet_share"].as_f64().unwrap() - 0.7).abs() < 0.01);
}

#[test]
fn a_suggested_tier_never_costs_memory() {
    let yard = Yard::new();
    let bytes = || {
        let tiers = yard.run("overview yard.toml")["tiers"].take();
        tiers.as_array().unwrap().iter().map(|tier| tier["bytes"].as_u64().unwrap()).sum::<u64>()
    };
    let parts =
        [("Cottage", 0.0, [5.0, 4.0, 4.0]), ("Terrace", 9.0, [14.0, 4.0, 4.0]), ("Post", 30.0, [0.2, 9.0, 0.2])];
    yard.write("yard.obj", parts.map(|(name, shift, size)| block(name, shift, size)).concat());
    // Its nodes share their fields with the first model's, so marking only one of a pair would add a field.
    let twice = SCENE.replace("# Keep it light", "[[model]]\nfile = 'yard.obj'\nname = 'copy'\nposition = [0, 0, 20]");
    for (scene, nodes, marked) in
        [(SCENE, "*", 1), (SCENE, "Terrace", 0), (&twice, "Cottage", 2), (&twice, "copy/Cottage", 0)]
    {
        yard.write("yard.toml", scene);
        let unmarked = bytes();
        let changes = yard.run(&format!("mark yard.toml {nodes} --tier auto"))["changes"].take();
        assert!(changes.as_array().unwrap().len() == marked && bytes() <= unmarked, "{nodes}: {changes}");
    }
    yard.run("mark yard.toml Terrace --tier 256");
    let changes = yard.run("mark yard.toml Terrace --tier auto --stationary")["changes"].take();
    assert_eq!(changes[0]["after"], json!({ "stationary": true }));
}

#[test]
fn names_match_in_any_unicode_form() {
    for (stored, typed) in [("Cafe\u{301}", "CAF\u{c9}"), ("Caf\u{e9}", "cafe\u{301}")] {
        let yard = Yard::new();
        yard.write(&format!("{stored}.obj"), yard.read("yard.obj").replace("Roof", stored));
        yard.write("yard.toml", SCENE.replace("yard.obj", &format!("{typed}.obj")));
        yard.run(&format!("mark yard.toml /{typed}/{typed} --role water"));
        assert_eq!(yard.source(&format!("/{typed}"))["surface"], "water");
        assert_eq!(
            yard.run(&format!("mark yard.toml caf?/caf? --search {typed}"))["nodes"][1]["marks"]["role"],
            "water"
        );
    }
}

/// It runs under a memory limit of 800 bytes for each instance.
#[test]
#[cfg(target_os = "linux")]
fn an_overview_of_instances_at_one_place_is_lean() {
    const INSTANCES: usize = 300_000;
    let yard = Yard::new();
    let corners = [0f32, 0., 0., 0., 0., 9., 9., 0., 0.].map(f32::to_le_bytes).concat();
    yard.write("crowd.bin", [corners, vec![0; 12 * INSTANCES]].concat());
    let accessor = |offset, count| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": "VEC3" });
    let document = json!({
        "asset": { "version": "2.0" }, "accessors": [accessor(0, 3), accessor(36, INSTANCES)],
        "nodes": [{ "name": "Tile", "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 1 } } } }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 + 12 * INSTANCES }],
        "buffers": [{ "uri": "crowd.bin", "byteLength": 36 + 12 * INSTANCES }],
    });
    yard.write("crowd.gltf", document.to_string());
    yard.write("yard.toml", SCENE.replace("yard.obj", "crowd.gltf"));
    let output = std::process::Command::new("prlimit")
        .args([&format!("--data={}", 800 * INSTANCES), env!("CARGO_BIN_EXE_pluvia"), "overview", "yard.toml"])
        .env("RAYON_NUM_THREADS", "2")
        .current_dir(&yard.0)
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("crowd/Tile ×300000  ground"), "{text}{}", String::from_utf8_lossy(&output.stderr));
}
