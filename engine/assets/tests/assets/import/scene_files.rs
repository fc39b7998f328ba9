//! Scene files and marks.

use glam::DVec3;
use pluvia_assets::{Fields, NodePaths, Result, Scene, Surface};
use serde_json::{Value, json};

use super::cache_files::folder_of;
use super::{gltf, mutated};
use crate::assert_refused;

const HUT: &str = "v 0 2 0\nv 0 2 1\nv 1 2 0\nv 0 0 0\no Roof\nf 1 2 3\no Wall\nf 1 2 4\no Door\nf 1 3 4\n";
const VILLAGE: &str = "version = 1
[[model]]
file = 'models/hut.obj'
tier = 32
[[model]]
file = 'models/hut.obj'
name = 'shed'
position = [10, 0, 0]
rotation = [0, 90, 0]
scale = 2
[[mark]]
nodes = '/hut/Door'
tier = 16
padding = 0.25
[[mark]]
nodes = ['shed/*', '!Wall']
role = 'roof-only'
[[mark]]
nodes = 'shed/Door'
role = 'ignored'
";

fn load_with(text: &[u8], hut: &[u8]) -> Result<Scene> {
    Scene::load(folder_of([("models/hut.obj", hut), ("village.toml", text)]).path().join("village.toml"))
}

fn load(text: &str) -> Result<Scene> {
    load_with(text.as_bytes(), HUT.as_bytes())
}

fn sources(scene: &Scene) -> Vec<(String, usize, Fields)> {
    let (paths, plans) = (NodePaths::new(&scene.tree), scene.plan_sources().unwrap());
    plans.iter().map(|plan| (paths.path(plan.branch.unwrap()), plan.mesh.triangles().len(), plan.fields)).collect()
}

#[test]
fn geometry_belongs_to_the_nearest_source_above_it() {
    let scene = load(VILLAGE).unwrap();
    let expected = [
        ("hut", 2, Fields::Whole { tier: 32, padding: 0.1 }),
        ("hut/Door", 1, Fields::Whole { tier: 16, padding: 0.25 }),
        ("shed/Roof", 1, Fields::None),
        ("shed/Wall", 1, Fields::Automatic),
    ];
    assert_eq!(sources(&scene), expected.map(|(path, triangles, fields)| (path.to_owned(), triangles, fields)));
    let corner = scene.nodes[3].world_from_model.transform_point3(DVec3::new(1.0, 2.0, 0.0));
    assert!(corner.distance(DVec3::new(10.0, 4.0, -2.0)) < 1e-9);
    assert_eq!((scene.models.len(), scene.warnings.len()), (3, 0));
}

#[test]
fn a_file_as_windows_saves_it_is_the_same_scene() {
    let saved = VILLAGE.to_uppercase().replace("MODELS/", "Models\\").replace("'SHED'", "'shed'").replace('\n', "\r\n");
    let lower =
        |scene: Scene| sources(&scene).into_iter().map(|(path, count, fields)| (path.to_lowercase(), count, fields));
    assert!(lower(load(&format!("\u{feff}{saved}")).unwrap()).eq(lower(load(VILLAGE).unwrap())));
}

#[test]
fn a_mistake_names_its_line_and_its_remedy() {
    for (right, wrong, words) in [
        ("padding", "pading", ["line 14", "\"padding\""]),
        ("[[mark]]", "[[marks]]", ["line 11", "\"mark\""]),
        ("tier = 32", "tier = 48", ["line 4", "16, 32, 64"]),
        ("scale = 2", "scale = 0", ["line 10", "not zero"]),
        ("scale = 2", "scale = nan", ["line 10", "scale"]),
        ("hut.obj", "hat.obj", ["line 3", "hat.obj"]),
        ("'models/hut.obj'", "\"models\\hut.obj\"", ["line 3", "single quotes"]),
        ("file = 'models/hut.obj'\ntier", "tier", ["line 2", "needs the key \"file\""]),
        ("[10, 0, 0]", "[10, 0]", ["line 8", "position cannot be [10, 0]; it takes a list of 3 numbers"]),
        ("name = 'shed'", "name.first = 1", ["line 7", "name cannot be a table; it takes text in quotes"]),
        ("version = 1", "version = 2", ["line 1", "version 2"]),
    ] {
        assert_refused(load(&VILLAGE.replace(right, wrong)), &[&["village.toml"][..], &words].concat());
    }
    let warnings = load(&VILLAGE.replace("shed/Door", "shed/Dor")).unwrap().warnings;
    assert!(warnings.len() == 1 && warnings[0].contains("line 19") && warnings[0].contains("\"Door\""), "{warnings:?}");
}

/// The glTF square, with an alpha mode and with extras on its parent.
fn square_with(alpha_mode: &str, extras: Value) -> Scene {
    let edit = |document: &mut Value| {
        document["materials"][0]["alphaMode"] = json!(alpha_mode);
        document["nodes"][0]["extras"] = extras;
    };
    gltf::load(edit).unwrap()
}

#[test]
fn extras_carry_the_same_marks() {
    let marked = |extras| square_with("OPAQUE", extras);
    for extras in
        [json!({ "pluvia": { "tier": 16, "role": "ground" } }), json!({ "pluvia_tier": 16.0, "Pluvia.Role": "Ground" })]
    {
        let plans = marked(extras).plan_sources().unwrap();
        assert_eq!((plans[0].fields, plans[0].surface), (Fields::Whole { tier: 16, padding: 0.1 }, Surface::Ground));
    }
    assert!(marked(json!({ "pluvia_teir": 16 })).warnings[0].contains("\"tier\""));
}

#[test]
fn a_materials_extras_say_how_it_takes_water() {
    let square = |extras: Value, marks: Value| {
        let edit = |document: &mut Value| {
            (document["materials"][0]["extras"], document["nodes"][0]["extras"]) = (extras, marks);
            document["nodes"][1]["rotation"] = json!([0.5, 0.0, 0.0, 0.866]);
            document["materials"][0]["alphaMode"] = json!("OPAQUE");
        };
        gltf::load(edit).unwrap()
    };
    let porosity = |scene: &Scene| scene.porosity(&scene.plan_sources().unwrap()[0]);
    let muddy =
        json!({ "pluvia_porosity": 0.75, "Pluvia.Water_Level": 0.5, "pluvia": { "water_color": [0.5, 0.25, 0, 1] } });
    let scene = square(muddy.clone(), json!({}));
    assert_eq!((porosity(&scene), scene.materials[0].water_level), (Some(0.75), 0.5));
    assert_eq!(scene.materials[0].water_colour, Some(glam::vec3(0.5, 0.25, 0.0)));
    assert_eq!(porosity(&square(muddy, json!({ "pluvia_porosity": 0.25 }))), Some(0.25));
    let scene = square(json!({ "pluvia_porosity": 2 }), json!({}));
    assert!(porosity(&scene).is_none() && scene.warnings[0].contains("pluvia_porosity = 2"));
}

#[test]
fn leaves_and_glass_follow_their_rules() {
    let blocking = |mode: &str, marks: Value| {
        let scene = square_with(mode, json!({ "pluvia": marks }));
        scene.blocking_triangles(&scene.nodes[0])
    };
    // The square's texture is all but clear.
    assert_eq!([blocking("MASK", json!({})), blocking("MASK", json!({ "cutouts": "block" }))], [0, 2]);
    assert_eq!([blocking("BLEND", json!({})), blocking("BLEND", json!({ "glass": "alpha" }))], [2, 0]);
    assert_eq!(blocking("OPAQUE", json!({ "glass": "pass", "cutouts": "pass" })), 2);
}

#[test]
fn no_damage_to_a_scene_or_its_model_panics() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let (text, hut) = (VILLAGE.as_bytes(), HUT.as_bytes());
        for loaded in [load_with(&mutated(text, &mut random), hut), load_with(text, &mutated(hut, &mut random))] {
            match loaded {
                Ok(scene) => assert!(sources(&scene).len() <= scene.nodes.len()),
                refused => assert_refused(refused, &["village.toml"]),
            }
        }
    }
}

#[test]
fn a_mark_by_material_cuts_a_node_and_overrides_its_own() {
    let hut = "mtllib hut.mtl\nv 0 2 0\nv 0 2 1\nv 1 2 0\nv 0 0 0\no Roof\nusemtl Slate\nf 1 2 3\nusemtl Net\nf 1 2 4\no Fence\nf 1 3 4\n";
    let blocking = |rules: &str| {
        let text = format!("version = 1\nmodel = [{{ file = 'hut.obj' }}]\n{rules}");
        let files = [("hut.obj", hut), ("hut.mtl", "newmtl Slate\nnewmtl Net\n"), ("yard.toml", &text)];
        let scene =
            Scene::load(folder_of(files.map(|(name, text)| (name, text.as_bytes()))).path().join("yard.toml")).unwrap();
        assert_eq!(scene.triangle_count(), 3);
        (
            Vec::from_iter(sources(&scene).into_iter().map(|(path, triangles, _)| format!("{path} {triangles}"))),
            scene.warnings,
        )
    };
    assert_eq!(blocking("").0, ["hut/Roof 2", "hut/Fence 1"]);
    let overridden = "[[mark]]\nmaterials = 'n*'\nrole = 'ignored'\n[[mark]]\nnodes = '*'\nrole = 'solid'";
    assert_eq!(blocking(overridden).0, ["hut/Roof 1"]);
    assert_eq!(blocking("[[mark]]\nnodes = 'Fence'\nmaterials = 'Net'\nrole = 'ignored'").0, ["hut/Roof 1"; 2]);
    assert!(blocking("[[mark]]\nmaterials = 'Slat'\nfloods = true").1[0].contains("Slate"));
}

#[test]
fn a_scene_that_takes_an_edited_file_equals_one_that_loads_it() {
    let edited = VILLAGE.replace("[10, 0, 0]", "[3, 4, 5]").replace("tier = 16", "tier = 128");
    let (mut scene, fresh) = (load(VILLAGE).unwrap(), load(&edited).unwrap());
    scene.mark_from(pluvia_assets::SceneFile::clone(fresh.file.as_ref().unwrap()));
    assert_eq!(sources(&scene), sources(&fresh));
    assert!(scene.nodes.iter().zip(&fresh.nodes).all(|(a, b)| a.world_from_model == b.world_from_model));
}
