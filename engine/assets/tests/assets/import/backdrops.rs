//! Skies that let rain through, and buildings of the same shape that do not.

use std::fmt::Write;

use glam::{Quat, vec3};
use pluvia_assets::Scene;

use super::cache_files::folder_of;
use crate::shapes::{Soup, ball, block, flipped, hut, moved, sheet};

const MATERIALS: &str = "newmtl Matt\nKd 0.6 0.6 0.6\nnewmtl Unlit\nillum 0\nKd 0.4 0.6 1\n\
    newmtl Painted\nKd 1 1 1\nKe 1 1 1\nmap_Ke paint.png\n";

/// A name, a material and triangles. One with no name is joined to the one before.
type Part = (&'static str, &'static str, Soup);

fn level() -> Vec<Part> {
    vec![("Ground", "Matt", sheet(10.0, 0.0)), ("House", "Matt", block(vec3(5.0, 0.0, 5.0), vec3(8.0, 3.0, 8.0)))]
}

fn sphere(radius: f32) -> Soup {
    flipped(moved(ball(0.0), |corner| corner * radius))
}

fn dome(radius: f32) -> Soup {
    flipped(moved(ball(std::f32::consts::FRAC_PI_2), |corner| corner * radius))
}

fn room(half: f32, floor: f32, ceiling: f32) -> Soup {
    flipped(block(vec3(-half, floor, -half), vec3(half, ceiling, half)))
}

/// Loads the geometry alone, as the tools do, and checks that a full load, as in the demo, gives the same marks.
fn load(parts: &[Part], marks: &str) -> Scene {
    let mut text = "mtllib level.mtl\n".to_owned();
    for (name, material, soup) in parts {
        let object = if name.is_empty() { String::new() } else { format!("o {name}\n") };
        writeln!(text, "{object}usemtl {material}").unwrap();
        for corners in soup {
            corners.iter().for_each(|at| writeln!(text, "v {} {} {}", at.x, at.y, at.z).unwrap());
            text += "f -3 -2 -1\n";
        }
    }
    let file = format!("version = 1\n[[model]]\nfile = 'level.obj'\nposition = [9000, 0, 0]\n{marks}");
    let folder = folder_of([("level.obj", &*text), ("level.mtl", MATERIALS), ("level.toml", &file)]);
    let path = folder.path().join("level.toml");
    let (whole, bare) = (Scene::load(&path).unwrap(), Scene::load_geometry(&path).unwrap());
    assert!(whole.nodes.iter().map(|node| node.marks).eq(bare.nodes.iter().map(|node| node.marks)));
    bare
}

fn blocking(scene: &Scene) -> usize {
    scene.nodes.iter().map(|node| scene.blocking_triangles(node)).sum()
}

fn notices(scene: &Scene) -> Vec<&String> {
    scene.warnings.iter().filter(|warning| warning.contains("backdrop")).collect()
}

#[test]
fn a_sky_lets_rain_through_however_it_was_made() {
    let panels = room(300.0, -300.0, 300.0).chunks(2).map(<[_]>::to_vec).collect::<Vec<_>>();
    let panels = ["A", "B", "C", "D", "E", "F"].into_iter().zip(panels).map(|(name, side)| (name, "Matt", side));
    let askew = moved(room(40.0, -40.0, 40.0), |corner| Quat::from_rotation_y(0.6) * corner);
    let skies: [Vec<Part>; 9] = [
        vec![("Sphere.001", "Unlit", dome(30.0))],
        vec![("SM_SkyDome", "Matt", dome(30.0))],
        vec![("Sphere", "Matt", sphere(100.0))],
        vec![("Sphere", "Painted", dome(100.0))],
        vec![("Outwards", "Unlit", flipped(sphere(100.0)))],
        vec![("Cube", "Unlit", askew)],
        vec![("Cube", "Unlit", room(100.0, -0.5, 100.0))],
        vec![("", "Unlit", dome(100.0))],
        panels.collect(),
    ];
    for (case, sky) in skies.into_iter().enumerate() {
        let scene = load(&[level(), sky].concat(), "");
        assert_eq!((blocking(&scene), notices(&scene).len()), (14, 1), "case {case}: {:?}", scene.warnings);
        assert!(scene.level_bounds().size().abs_diff_eq(vec3(20.0, 3.0, 20.0), 0.01), "case {case}");
    }
}

#[test]
fn each_layer_of_a_sky_is_found_over_ground_that_runs_on_past_it() {
    let parts =
        [("Plain", "Matt", sheet(900.0, 0.0)), ("Clouds", "Unlit", dome(200.0)), ("Stars", "Unlit", sphere(400.0))];
    let scene = load(&parts, "");
    assert_eq!((blocking(&scene), notices(&scene).len()), (2, 2));
}

#[test]
fn a_building_shelters() {
    let thick = [hut(vec3(-61.0, 0.0, -61.0), vec3(61.0, 61.0, 61.0)), room(60.0, 0.0, 60.0)].concat();
    let buildings: [Vec<Part>; 8] = [
        vec![("Room", "Matt", room(10.0, 0.0, 4.0))],
        vec![("Hall", "Matt", room(100.0, -0.1, 60.0))],
        vec![("Centimetres", "Matt", room(400.0, 0.0, 300.0))],
        vec![("Baked", "Unlit", room(12.0, 0.0, 20.0))],
        vec![("SkyDome", "Matt", thick)],
        vec![("Pitch", "Matt", sheet(90.0, -0.1)), ("Stadium", "Matt", dome(90.0))],
        vec![("Skylight", "Matt", dome(30.0))],
        vec![("Sky", "Unlit", sheet(100.0, 60.0))],
    ];
    for (case, building) in buildings.into_iter().enumerate() {
        let scene = load(&[level(), building].concat(), "");
        assert!(blocking(&scene) == scene.triangle_count() && notices(&scene).is_empty(), "case {case}");
    }
    assert_eq!(blocking(&load(&[("Sky", "Unlit", room(100.0, -100.0, 100.0))], "")), 12, "there is no level in it");
}

#[test]
fn a_mark_overrides_either_way_and_settles_a_doubt() {
    let (sky, doubtful) = (("Shell", "Unlit", dome(100.0)), ("Shell", "Matt", dome(100.0)));
    let [sky, doubtful] = [sky, doubtful].map(|shell| [level(), vec![shell]].concat());
    let unmarked = load(&doubtful, "");
    assert!(blocking(&unmarked) > 14 && notices(&unmarked)[0].contains("\"Shell\", keeps rain off"));
    for (parts, mark, shelters) in [
        (&sky, "role = 'solid'", true),
        (&sky, "blocks_rain = true", true),
        (&sky, "tier = 64", true),
        (&doubtful, "role = 'solid'", true),
        (&doubtful, "role = 'backdrop'", false),
    ] {
        let scene = load(parts, &format!("[[mark]]\nnodes = 'Shell'\n{mark}"));
        assert!((blocking(&scene) > 14) == shelters && notices(&scene).is_empty(), "{mark}");
    }
}
