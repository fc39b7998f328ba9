//! Keyframes, and the sources of meshes that bend.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{DAffine3, DQuat, DVec3, Vec3};
use pluvia_assets::{
    Branch, Clip, DeformingMesh, Interpolation, MeshPose, Model, Node, Property, Scene, Skin, SourcePlan, Track,
    Transform,
};

use crate::assert_refused;
use crate::shapes::{Soup, ball, moved, primitive, sheet, terrain};

/// One model on the first of two branches, the second of which a track changes from 0 to 2 seconds.
fn rigged(model: pluvia_assets::Primitive, track: Track) -> Scene {
    let mut scene = Scene::default();
    scene.tree =
        vec![Branch::new("root", None, Transform::default()), Branch::new("arm", Some(0), Transform::default())];
    scene.models.push(Model::new("model", vec![model]));
    scene.nodes.push(Node::new("node", 0, DAffine3::IDENTITY));
    scene.nodes[0].branch = Some(1);
    scene.clips.push(Clip::new("clip", vec![track]));
    scene.pose(0.0);
    scene
}

fn track(property: Property, interpolation: Interpolation, values: &[f32]) -> Track {
    Track::new(1, property, interpolation, vec![0.0, 2.0], values.into()).unwrap()
}

fn quarter_turn() -> Track {
    track(Property::Rotation, Interpolation::Linear, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2])
}

fn posed(track: Track, seconds: f64) -> DAffine3 {
    let mut scene = rigged(primitive(&sheet(1.0, 0.0)), track);
    scene.pose(seconds);
    scene.nodes[0].world_from_model
}

/// The triangles of some sources, in the world.
pub fn placed_triangles(plans: &[SourcePlan], scene: &Scene) -> Soup {
    let placed = |plan: &SourcePlan| {
        let place = plan.world_from_mesh(scene).unwrap();
        let triangles = plan.deforming().map_or(plan.mesh.triangles().to_vec(), |mesh| {
            let pose = plan.pose(scene).unwrap();
            mesh.indices()
                .iter()
                .map(|corners| corners.map(|vertex| posed_vertex(mesh, &pose, vertex as usize)))
                .collect()
        });
        moved(triangles, |corner| place.transform_point3(corner.into()).as_vec3())
    };
    plans.iter().flat_map(placed).collect()
}

fn posed_vertex(mesh: &DeformingMesh, pose: &MeshPose, vertex: usize) -> Vec3 {
    match pose {
        MeshPose::Positions(positions) => positions[vertex],
        MeshPose::Bones(bones) => {
            let moved =
                |(bone, weight): (u16, f32)| weight * bones[bone as usize].transform_point3(mesh.positions()[vertex]);
            let posed = mesh.influences()[vertex].map(moved).into_iter().sum();
            assert!(mesh.skinned_bounds(bones).grown(1e-5).contains(posed));
            posed
        }
    }
}

/// Asserts that a scene has one source, whose vertices are where they are drawn. Returns its last pose.
fn assert_followed(mut scene: Scene) -> MeshPose {
    let [plan] = &scene.plan_sources().unwrap()[..] else { panic!("there is not one source") };
    let mesh = plan.deforming().unwrap();
    let check = |seconds| {
        scene.pose(seconds);
        let (pose, place) = (plan.pose(&scene).unwrap(), plan.world_from_mesh(&scene).unwrap());
        let drawn = scene.posed_vertices(&scene.nodes[0], &scene.models[0].primitives[0]);
        for (vertex, (drawn, _)) in drawn.enumerate() {
            let posed = posed_vertex(mesh, &pose, vertex);
            assert!(place.transform_point3(posed.into()).distance(drawn) < 1e-5, "vertex {vertex} at {seconds} s");
        }
        pose
    };
    let [.., last] = [0.0, 0.77, 1.99].map(check);
    last
}

#[test]
fn tracks_step_glide_curve_and_loop() {
    let x = |interpolation, values: &[f32], seconds| {
        posed(track(Property::Translation, interpolation, values), seconds).translation.x
    };
    let ends = [1.0, 0.0, 0.0, 5.0, 0.0, 0.0];
    assert_eq!(x(Interpolation::Step, &ends, 1.9), 1.0);
    assert_eq!([0.5, 2.5, -1.5].map(|seconds| x(Interpolation::Linear, &ends, seconds)), [2.0; 3]);
    // The keyframes and slopes of x = t³.
    let cubic = [[0.0; 3], [0.0; 3], [0.0; 3], [12.0, 0.0, 0.0], [8.0, 0.0, 0.0], [0.0; 3]];
    assert_eq!(x(Interpolation::Cubic, cubic.as_flattened(), 1.5), 3.375);

    let turned = DAffine3::from_quat(DQuat::from_rotation_z(22.5f64.to_radians()));
    assert!(posed(quarter_turn(), 0.5).abs_diff_eq(turned, 1e-6));
    let grown = posed(track(Property::Scale, Interpolation::Linear, &[1.0, 1.0, 1.0, 3.0, 1.0, 5.0]), 1.0);
    assert_eq!(grown, DAffine3::from_scale(DVec3::new(2.0, 1.0, 3.0)));
}

#[test]
fn unsound_keyframes_are_refused() {
    let make = |times: &[f32], values: &[f32]| {
        Track::new(0, Property::Scale, Interpolation::Step, times.into(), values.into())
    };
    assert_refused(make(&[1.0, 0.0], &[1.0; 6]), &["backwards"]);
    assert_refused(make(&[0.0], &[f32::NAN; 3]), &["finite"]);
    assert_refused(make(&[0.0], &[1.0; 4]), &["fit"]);
    assert_refused(make(&[], &[]), &["fit"]);
}

#[test]
fn a_skinned_mesh_is_posed_by_its_bones() {
    let mut limb = primitive(&ball(0.0));
    limb.positions.iter_mut().for_each(|position| *position *= Vec3::new(2.0, 0.6, 0.6));
    let bend = |position: &Vec3| {
        let arm = (position.x + 0.5).clamp(0.0, 1.0);
        if arm > 0.5 {
            [(1, arm), (0, 1.0 - arm), (0, 0.0), (0, 0.0)]
        } else {
            [(0, 1.0 - arm), (1, arm), (0, 0.0), (0, 0.0)]
        }
    };
    limb.influences = limb.positions.iter().map(bend).collect();
    let mut scene = rigged(limb, quarter_turn());
    scene.skins.push(Skin::new(vec![(0, DAffine3::IDENTITY), (1, DAffine3::IDENTITY)]));
    scene.nodes[0].skin = Some(0);

    scene.tree[0].local = DAffine3::from_translation(DVec3::splat(1e6)).into();
    assert!(matches!(assert_followed(scene), MeshPose::Bones(_)));
}

#[test]
fn unsound_deforming_meshes_are_refused() {
    let make = |indices: &[[u32; 3]]| DeformingMesh::new(&[Vec3::X, Vec3::Y, Vec3::Z], indices);
    assert_refused(make(&[]), &["needs a triangle"]);
    assert_refused(make(&[[0, 1, 3]]), &["vertex 3"]);
    assert_refused(make(&[[0, 1, 2]]).unwrap().skinned(&[[(0, 0.25); 4]]), &["1 vertices, of 3"]);
    for weight in [0.0, -1.0, f32::NAN] {
        assert_refused(make(&[[0, 1, 2]]).unwrap().skinned(&[[(0, weight); 4]; 3]), &["weights of vertex 0"]);
    }
}

#[test]
fn a_morphing_mesh_is_posed_by_its_positions() {
    let mut awning = primitive(&terrain(2.0, 40, |_, _| 0.0));
    awning.targets = vec![awning.positions.iter().map(|at| Vec3::Y * (2.0 * at.x).sin() * 0.3).collect()];
    let scene = rigged(awning, track(Property::Weights, Interpolation::Linear, &[0.0, 1.0]));
    assert!(matches!(assert_followed(scene), MeshPose::Positions(_)));
}
