//! OBJ import.

use std::fs;

use glam::{Vec2, Vec4};
use pluvia_assets::{Result, Scene};

use crate::assert_refused;

const SHED: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0.25\nmtllib shed paint.mtl\no shed\n\
                    usemtl red\nf 1/1 2/1 3/1 4/1\nusemtl unknown\nf -1 -2 -3\nl 1 2\n";
const PAINT: &str = "newmtl red\nKd 1 0 0\nd 0.5\nmap_Kd -s 1 1 1 maps\\red.png\n";

fn load(name: &str, obj: &str, mtl: Option<&str>) -> Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    image::RgbaImage::new(2, 1).save(folder.path().join("maps/red.png")).unwrap();
    if let Some(mtl) = mtl {
        fs::write(folder.path().join("shed paint.mtl"), mtl).unwrap();
    }
    fs::write(folder.path().join(name), obj).unwrap();
    Scene::load(folder.path().join(name))
}

#[test]
fn polygons_and_materials_load_as_windows_saves_them() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let scene = load("Shed.OBJ", &windows(SHED), Some(&windows(PAINT))).unwrap();
    assert_eq!((scene.triangle_count(), scene.models.len()), (3, 1));
    let [painted, bare] = &scene.models[0].primitives[..] else { panic!("one primitive for each material") };
    let red = &scene.materials[painted.material];
    assert_eq!((red.base_colour, painted.uvs[0]), (Vec4::new(1.0, 0.0, 0.0, 0.5), Vec2::new(0.0, 0.75)));
    assert_eq!(scene.textures[red.base_colour_texture.unwrap()].width, 2);
    assert_eq!(scene.materials[bare.material].base_colour, Vec4::ONE);
    assert!(matches!(&scene.warnings[..], [warning] if warning.contains("lines")));
}

#[test]
fn rarer_legal_forms_load() {
    let text = "v 0 0 0 1\nv 1 0 0 # a corner\nv 0 1 0\nvt 0.5\nusemtl\no Box #1\nf 1/1 2/1 \\\n3/1 # a face\n";
    let scene = load("shed.obj", text, None).unwrap();
    assert_eq!((scene.triangle_count(), scene.models[0].name.as_str()), (1, "Box #1"));
}

#[test]
fn a_missing_library_is_a_warning() {
    let scene = load("shed.obj", SHED, None).unwrap();
    assert!(scene.triangle_count() == 3 && scene.warnings[0].contains("shed paint.mtl"));
}

#[test]
fn bad_files_are_refused_by_name() {
    for text in ["", "v 0 0 0\nf 1 2 3\n", "v 0 0 0\nf 0 -5 1\n", "v 0 0\n", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"] {
        assert_refused(load("shed.obj", text, None), &["shed.obj"]);
    }
    assert_refused(load("shed.fbx", SHED, None), &["shed.fbx", ".glb"]);
}

#[test]
fn no_truncation_panics() {
    for length in 0..SHED.len() {
        let _ = load("shed.obj", &SHED[..length], Some(&PAINT[..length.min(PAINT.len())]));
    }
}

#[test]
fn a_concave_polygon_keeps_its_notch() {
    let roof = "v 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n";
    let mesh = load("roof.obj", roof, None).unwrap().merged_mesh().unwrap();
    let covers = |x, z| mesh.raycast(glam::vec3(x, 1.0, z), glam::Vec3::NEG_Y, 2.0).is_some();
    assert_eq!([covers(1.2, 1.2), covers(0.5, 1.5), covers(1.5, 0.5)], [false, true, true]);
}
