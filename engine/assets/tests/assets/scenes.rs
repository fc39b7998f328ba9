//! Scenes built in memory.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use pluvia_assets::{Aabb, Model, Node, Scene, Surface};

use crate::assert_refused;
use crate::shapes::{Soup, block, hut, primitive, sheet, terrain};

fn scene(parts: &[Soup]) -> Scene {
    let mut scene = Scene::default();
    for (index, soup) in parts.iter().enumerate() {
        scene.models.push(Model::new(format!("part {index}"), vec![primitive(soup)]));
        scene.nodes.push(Node::new("", index, DAffine3::IDENTITY));
    }
    scene
}

/// Which parts are found to be ground, when the whole scene is turned and moved far away.
fn ground(parts: &[Soup]) -> Vec<bool> {
    let mut scene = scene(parts);
    for node in &mut scene.nodes {
        node.world_from_model = DAffine3::from_translation(DVec3::splat(5e6)) * DAffine3::from_rotation_y(0.4);
    }
    scene.plan_sources().unwrap().iter().map(|plan| plan.surface == Surface::Ground).collect()
}

#[test]
fn nodes_place_models_and_equal_models_share_a_mesh() {
    let mut scene = scene(&[sheet(1.0, 0.0), sheet(1.0, 0.0), sheet(2.0, 0.0)]);
    scene.nodes[1].world_from_model = DAffine3::from_translation(DVec3::Y * 5.0);
    let plans = scene.plan_sources().unwrap();
    assert!(Arc::ptr_eq(&plans[0].mesh, &plans[1].mesh) && !Arc::ptr_eq(&plans[0].mesh, &plans[2].mesh));
    scene.models[2].primitives[0].indices[0][0] = 99;
    assert_refused(scene.plan_sources(), &["part 2", "vertex 99"]);

    scene.nodes[2].model = 0;
    assert_eq!((scene.triangle_count(), scene.merged_mesh().unwrap().triangles().len()), (6, 4));
    assert_eq!(scene.bounds(), Aabb::new(Vec3::new(-1.0, 0.0, -1.0), Vec3::new(1.0, 5.0, 1.0)));
}

#[test]
fn plains_and_hills_are_ground() {
    let settled = block(Vec3::new(-2.0, -0.05, -2.0), Vec3::splat(2.0));
    assert_eq!(ground(&[sheet(1000.0, 0.0), settled]), [true, false]);
    assert_eq!(ground(&[terrain(30.0, 24, |x, z| 2.0 * (x / 4.0).sin() * (z / 5.0).cos())]), [true]);
}

#[test]
fn whatever_shelters_much_is_not_ground() {
    assert_eq!(ground(&[sheet(30.0, 0.0), sheet(10.0, 3.0)]), [true, false]);
    assert_eq!(ground(&[sheet(30.0, 0.0), hut(Vec3::new(-9.0, 0.0, -9.0), Vec3::new(9.0, 2.0, 9.0))]), [true, false]);
    assert_eq!(ground(&[[sheet(30.0, 0.0), sheet(12.0, 2.0)].concat()]), [false]);
}

#[test]
fn a_cellar_or_a_tucked_edge_does_not_spoil_the_ground() {
    let cellar = block(Vec3::new(7.0, -3.0, 7.0), Vec3::new(10.0, -2.0, 10.0));
    assert_eq!(ground(&[sheet(30.0, 0.0), cellar]), [true, false]);
    assert_eq!(ground(&[sheet(30.0, 0.0), terrain(20.0, 8, |x, _| x / 20.0)]), [true, true]);
}

#[test]
fn small_steep_and_tagged_surfaces_are_left_alone() {
    assert_eq!(ground(&[sheet(2.0, 0.0)]), [false]);
    assert_eq!(ground(&[terrain(30.0, 1, |x, _| 2.0 * x)]), [false]);

    let mut lake = scene(&[sheet(30.0, 0.0)]);
    lake.nodes[0].surface = Surface::Water;
    assert_eq!(lake.plan_sources().unwrap()[0].surface, Surface::Water);
}
