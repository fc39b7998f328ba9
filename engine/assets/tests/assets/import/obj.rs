//! OBJ import.

use std::fs;

use glam::{DVec3, Vec2, Vec3, Vec4};
use pluvia_assets::{Result, Scene};

use super::cache_files::folder_of;
use super::gltf::assert_usable;
use super::mutated;
use crate::assert_refused;

const SHED: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0.25\nmtllib shed paint.mtl\no shed\n\
                    usemtl red\nf 1/1 2/1 3/1 4/1\nusemtl unknown\nf -1 -2 -3\nl 1 2\n";
const PAINT: &str = "newmtl red\nKd 1 0 0\nd 0.5\nmap_Kd -s 1 1 1 maps\\red.png\n";
const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

/// Writes some files, and loads the first.
pub fn load_files(files: &[(&str, &[u8])]) -> Result<Scene> {
    let folder = folder_of(files.iter().copied());
    fs::create_dir(folder.path().join("maps")).unwrap();
    image::RgbaImage::new(2, 1).save(folder.path().join("maps/red.png")).unwrap();
    Scene::load(folder.path().join(files[0].0))
}

fn load(name: &str, obj: &str, mtl: Option<&str>) -> Result<Scene> {
    let library = mtl.map(|mtl| ("shed paint.mtl", mtl.as_bytes()));
    load_files(&[(name, obj.as_bytes())].into_iter().chain(library).collect::<Vec<_>>())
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
fn utf16_is_named_as_the_cause() {
    let wide = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert!(load_files(&[("shed.obj", &wide(SHED))]).unwrap_err().to_string().contains("UTF-16"));
    let scene = load_files(&[("shed.obj", SHED.as_bytes()), ("shed paint.mtl", &wide(PAINT))]).unwrap();
    assert!(scene.warnings.iter().any(|warning| warning.contains("shed paint.mtl") && warning.contains("UTF-16")));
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
fn an_error_names_its_line() {
    for (text, words) in [
        ("# a shed\r\n\r\nv 0,5 0 0\r\n", ["line 3", "0,5"]),
        ("v 0 0 0\rf 1 1 \\\r1\rf 1 1 9\r", ["line 4", "vertex 9"]),
        ("cstype bspline\nsurf 0 1 0 1 1 2 3 4\n", ["free-form", "mesh"]),
    ] {
        assert_refused(load("shed.obj", text, None), &words);
    }
}

#[test]
fn no_damage_to_a_model_or_its_library_panics() {
    let model = format!("{SHED}s 1\nvn 0 0 1\nv .2 .2 0 255 0 0\ng roof\nusemtl rich\nf 1//1 2/1/1 \\\n5 4\np 1\n");
    let library = format!(
        "{PAINT}newmtl rich\nKd xyz 1\nNs 9\nTr .5\nillum 4\nmap_d -imfchan r -clamp on -o 1 2 \"maps/red.png\"\n\
         bump maps/red.png -bm 2\nmap_Ns -mm 0 1 maps/red.png\nmap_Pm maps/red.png\nmap_Ke -mm 1 2 maps/red.png\n"
    );
    let (mut random, whole) = (fastrand::Rng::with_seed(4), [model.as_bytes(), library.as_bytes()]);
    assert_eq!(load("shed.obj", &model, Some(&library)).unwrap().textures.len(), 5);
    for round in 0..1500 {
        let mut files = whole.map(Vec::from);
        let damaged = &mut files[round % 2];
        *damaged = mutated(damaged, &mut random);
        damaged.truncate(random.usize(..4 * damaged.len()));
        assert_usable(load_files(&[("shed.obj", &files[0]), ("shed paint.mtl", &files[1])]), "shed.obj");
    }
}

#[test]
fn faces_keep_their_attributes_among_lines_and_barer_faces() {
    let text =
        format!("f 1/1/1 2/1/1 3/1/1\nl 1 3 4\np 2\nf 1//2 4/0 3/7\n{CORNERS}vt 1 1\nvn 0 3 4\nvn -1.#IND 0 0\n");
    let scene = load("shed.obj", &text, None).unwrap();
    let faces = &scene.models[0].primitives[0];
    assert_eq!((scene.models[0].name.as_str(), &faces.indices[..]), ("unnamed_object", &[[0, 1, 2], [3, 4, 5]][..]));
    assert_eq!(faces.uvs, [[Vec2::X; 3], [Vec2::Y; 3]].concat());
    assert!(faces.normals[0].abs_diff_eq(Vec3::new(0.0, 0.6, 0.8), 1e-6) && faces.normals[3..] == [Vec3::NEG_Z; 3]);
}

#[test]
fn vertices_with_no_colour_are_white() {
    for colour in ["1 0 0.2", "255 0 51", "1 0 0.2 1"] {
        let scene = load("shed.obj", &format!("v 0 0 0\nv 1 0 0 {colour}\nv 0 1 0\nf 1 2 3\n"), None).unwrap();
        assert_eq!(scene.models[0].primitives[0].colours, [Vec4::ONE, Vec4::new(1.0, 0.0, 0.2, 1.0), Vec4::ONE]);
    }
}

#[test]
fn a_smoothing_group_rounds_only_its_own_edges() {
    let normal = |groups: [&str; 2]| {
        let fold = format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ns {}\nf 1 2 3\ns {}\nf 1 4 2\n", groups[0], groups[1]);
        load("shed.obj", &fold, None).unwrap().models[0].primitives[0].normals.first().copied()
    };
    assert!(normal(["1", "1"]).unwrap().abs_diff_eq(Vec3::new(0.0, 1.0, 1.0).normalize(), 1e-6));
    assert_eq!([["1", "2"], ["off", "1"], ["off", "0"]].map(normal), [Some(Vec3::Z), Some(Vec3::Z), None]);
}

#[test]
fn a_survey_keeps_its_millimetres() {
    let scene = load("site.obj", "v 512000.001 9 5400000.002\nv 512001 9 5400000\nv 512000 9 5400001\nf 1 2 3", None);
    let scene = scene.unwrap();
    let corner = scene.nodes[0].world_from_model.transform_point3(scene.models[0].primitives[0].positions[0].into());
    assert!(corner.abs_diff_eq(DVec3::new(512_000.001, 9.0, 5_400_000.002), 1e-6));
}

#[test]
fn every_library_is_read_and_the_first_has_its_way() {
    // Two names in GBK, which as UTF-8 are both nothing but damage.
    let libraries =
        [("a.mtl", &b"newmtl \xb2\xc4\nKd 0.25\n"[..]), ("b c.mtl", b"newmtl \xb2\xc4\nnewmtl \xb2\xc5\nKd 0.5\n")];
    for named in ["a.mtl b c.mtl", "a.mtl\nmtllib\tb c.mtl\nmtllib a.mtl", "\"a.mtl\" \"b c.mtl\" # both"] {
        let faces = b"usemtl \xb2\xc4\nf 1 2 3\nusemtl \xb2\xc5\nf 1 3 4\nmtllib ";
        let model = [CORNERS.as_bytes(), faces, named.as_bytes()].concat();
        let scene = load_files(&[("shed.obj", &model), libraries[0], libraries[1]]).unwrap();
        let greys = scene.models[0].primitives.iter().map(|faces| scene.materials[faces.material].base_colour.x);
        assert_eq!(
            (greys.collect::<Vec<_>>(), scene.files.len(), scene.warnings.len()),
            (vec![0.25, 0.5], 3, 0),
            "{named}"
        );
    }
}

#[test]
fn a_concave_polygon_keeps_its_notch() {
    let roof = "v 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n";
    let mesh = load("roof.obj", roof, None).unwrap().merged_mesh().unwrap();
    let covers = |x, z| mesh.raycast(glam::vec3(x, 1.0, z), glam::Vec3::NEG_Y, 2.0).is_some();
    assert_eq!([covers(1.2, 1.2), covers(0.5, 1.5), covers(1.5, 0.5)], [false, true, true]);
}
