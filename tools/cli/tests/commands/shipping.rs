//! Converting volumes, and packing a scene.

use std::fs;

use serde_json::json;

use crate::yard::{SCENE, Yard};

#[test]
fn a_volume_is_converted_placed_and_packed() {
    let yard = Yard::stored();
    let converted = yard.run("volume convert ramps.vdb --flame none");
    assert_eq!(converted["unused_grids"], json!(["\"Flames\" (float)", "\"vel\" (vec3s)"]));
    assert_eq!(yard.run("volume convert ramps.vdb")["up"], "z");
    let low = |line: &str| yard.run(line)["bounds"][0][1].as_f64().unwrap();
    let rise = low("volume set ramps.pvol --fps 30 --units cm") - low("volume set ramps.pvol --offset 0,-2,0");
    assert!((rise - 2.0).abs() < 1e-9, "an offset is in metres, with Y up");
    assert_eq!(yard.run("volume info ramps.pvol --check")["fps"], 30.0);
    assert_eq!(yard.run("volume export ramps.pvol --role flame --out flame.csv")["voxels"], 1320);
    assert!(yard.read("flame.csv").starts_with("i,j,k,value\n-5,-3,0,"));

    let scene =
        "version = 1\n[[model]]\nfile = 'yard.obj'\n[[volume]]\nfile = 'ramps.pvol'\nmaterial = { colour = 0.3 }\n";
    yard.write("yard.toml", scene);
    assert_eq!(yard.run("pack yard.toml --out far/shipped")["files"], json!(["ramps.pvol", "yard.obj", "yard.toml"]));
    assert!(yard.has("far/shipped/ramps.pvol") && !yard.has("far/shipped/ramps.vdb"));
    let mut bytes = fs::read(yard.path("ramps.pvol")).unwrap();
    bytes[100] ^= 1;
    yard.write("far/shipped/ramps.pvol", bytes);
    yard.refuses("pack far/shipped/yard.toml --out other", "damaged");
    yard.write("yard.toml", scene.replace("0.3", "3"));
    yard.refuses("pack yard.toml --out other", "colour cannot be 3");
}

#[test]
fn a_pack_keeps_the_way_to_each_file_and_a_dry_run_refuses_what_it_would() {
    let yard = Yard::new();
    yard.write("scenes/up.toml", SCENE.replace("'yard", "'../yard"));
    assert_eq!(yard.run("pack scenes/up.toml --out shipped")["files"], json!(["scenes/up.toml", "yard.obj"]));
    assert_eq!(yard.run("overview shipped/scenes/up.toml")["triangles"], 6);

    let full = SCENE.replace("yard.obj", yard.path("yard.obj").to_str().unwrap());
    for (scene, word) in [(full, "full path"), (SCENE.replace("# The end", "cover.file = 'lost.pcov'"), "lost.pcov")] {
        yard.write("yard.toml", scene);
        yard.refuses("pack yard.toml --out other", word);
        yard.refuses("pack yard.toml --out other --dry-run", word);
    }
}
