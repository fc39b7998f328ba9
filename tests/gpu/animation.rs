//! Roofs that move, bend and morph keep their shelter dry.

use glam::{DAffine3, DQuat, Vec3, vec3};
use pluvia::SceneSources;
use pluvia_assets::{Branch, Clip, Interpolation, Model, Node, Primitive, Property, Scene, Skin, Track, Transform};
use pluvia_gpu::Device;

use crate::rig::{DROPS_ONLY, Rig};
use crate::shapes::ground;

crate::tests![
    a_sliding_roof_takes_its_shelter_along,
    a_skinned_roof_bends_with_no_leak,
    a_morphing_roof_sags_with_no_leak
];

/// A sheet 6 m wide, 2 m up, on a branch whose property goes from one value to the other and back in a second.
fn roof(property: Property, [from, to]: [&[f32]; 2]) -> Scene {
    let positions = (0..49).map(|n| vec3((n % 7 - 3) as f32, 0.0, (n / 7 - 3) as f32)).collect();
    let corners = (0..42).filter(|n| n % 7 != 6).flat_map(|n| [[n, n + 7, n + 8], [n, n + 8, n + 1]]);
    let mut scene = Scene::default();
    scene.models.push(Model::new("roof", vec![Primitive::new(positions, corners.collect(), 0)]));
    let post = DAffine3::from_translation(glam::DVec3::Y * 2.0).into();
    scene.tree = vec![Branch::new("post", None, post), Branch::new("hinge", Some(0), Transform::default())];
    scene.nodes.push(Node::new("roof", 0, DAffine3::IDENTITY));
    scene.nodes[0].branch = Some(1);
    let track = Track::new(1, property, Interpolation::Linear, vec![0.0, 0.5, 1.0], [from, to, from].concat());
    scene.clips.push(Clip::new("to and fro", vec![track.unwrap()]));
    scene
}

/// Where drops landed on the ground during a second of animation.
fn landings(device: &Device, mut scene: Scene) -> Vec<Vec3> {
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; drops.density=300; rain.wind=[0, 0, 0]"));
    let ground = rig.add_mesh(ground());
    scene.pose(0.0);
    let sources = SceneSources::add(&mut rig.world, &scene).unwrap();
    for frame in 0..30 {
        scene.pose(f64::from(frame) / 30.0);
        sources.follow(&mut rig.world, &scene).unwrap();
        rig.step(1.0 / 30.0);
    }
    let (landed, caught): (Vec<_>, Vec<_>) =
        rig.impacts().into_iter().partition(|impact| impact.source == Some(ground));
    assert!(caught.len() > 5000, "the roof caught only {} drops", caught.len());
    landed.iter().map(|impact| impact.position.as_vec3()).collect()
}

fn count_within(landings: &[Vec3], xs: std::ops::Range<f32>) -> usize {
    landings.iter().filter(|at| xs.contains(&at.x) && at.z.abs() < 2.9).count()
}

fn a_sliding_roof_takes_its_shelter_along(device: &Device) {
    let landings = landings(device, roof(Property::Translation, [&[0.0; 3], &[2.0, 0.0, 0.0]]));
    assert_eq!(count_within(&landings, -0.95..2.95), 0);
    assert!(count_within(&landings, -2.9..-2.0) > 100, "the roof did not move");
}

fn a_skinned_roof_bends_with_no_leak(device: &Device) {
    let bent = DQuat::from_rotation_z(-0.7).as_quat().to_array();
    let mut scene = roof(Property::Rotation, [&[0.0, 0.0, 0.0, 1.0], &bent]);
    let sheet = &mut scene.models[0].primitives[0];
    let influences = |at: &Vec3| match at.x {
        ..0.0 => [(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)],
        ..1.5 => [(1, 0.6), (0, 0.4), (0, 0.0), (0, 0.0)],
        _ => [(1, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)],
    };
    sheet.influences = sheet.positions.iter().map(influences).collect();
    scene.skins.push(Skin::new(vec![(0, DAffine3::IDENTITY), (1, DAffine3::IDENTITY)]));
    scene.nodes[0].skin = Some(0);

    let landings = landings(device, scene);
    assert_eq!(count_within(&landings, -2.95..2.25), 0);
    assert!(count_within(&landings, 2.5..2.95) > 50, "the roof did not bend");
}

fn a_morphing_roof_sags_with_no_leak(device: &Device) {
    let mut scene = roof(Property::Weights, [&[0.0], &[1.0]]);
    let sheet = &mut scene.models[0].primitives[0];
    sheet.targets = vec![sheet.positions.iter().map(|at| vec3(-0.2 * at.x, 0.05 * at.length_squared(), 0.0)).collect()];

    let landings = landings(device, scene);
    assert_eq!(count_within(&landings, -2.35..2.35), 0);
    assert!(count_within(&landings, 2.6..2.95) > 50, "the roof did not morph");
}
