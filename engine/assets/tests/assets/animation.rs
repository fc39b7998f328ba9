//! Keyframes, and the proxies of meshes that bend.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{DAffine3, DQuat, DVec3, Vec3};
use pluvia_assets::{
    Branch, Clip, Fields, Interpolation, Model, Node, Property, Scene, Skin, SourcePlan, Track, Transform,
};

use crate::assert_refused;
use crate::shapes::{Soup, ball, mesh, moved, primitive, sheet, terrain};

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
        moved(plan.mesh.triangles().to_vec(), |corner| place.transform_point3(corner.into()).as_vec3())
    };
    plans.iter().flat_map(placed).collect()
}

/// Asserts that the proxies lie on the mesh and let no ray out from `inside`, between the poses that were fitted.
fn assert_sealed_and_close(mut scene: Scene, inside: Vec3, directions: impl Fn(f32, f32) -> Vec3) -> Vec<SourcePlan> {
    let plans = scene.plan_sources().unwrap();
    let tolerance = plans[0].tolerance.unwrap();
    for seconds in [0.0, 0.77, 1.99] {
        scene.pose(seconds);
        let (proxies, truth) = (mesh(&placed_triangles(&plans, &scene)), scene.merged_mesh().unwrap());
        let stray = truth.triangles().as_flattened().iter().map(|&corner| proxies.distance(corner)).fold(0.0, f32::max);
        assert!(stray <= tolerance * 1.05, "{stray} m from a proxy at {seconds} s, with a tolerance of {tolerance}");
        for n in 0..4000 {
            let direction = directions((n as f32 * 0.754_877_7).fract(), (n as f32 * 0.569_840_3).fract());
            assert!(proxies.raycast(inside, direction, 100.0).is_some(), "a gap along {direction} at {seconds} s");
        }
    }
    plans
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
fn a_bent_joint_opens_no_gap() {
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

    let all_round = |u: f32, v: f32| {
        let (y, turn) = (2.0 * u - 1.0, v * std::f32::consts::TAU);
        Vec3::new(turn.cos(), 0.0, turn.sin()) * (1.0 - y * y).sqrt() + Vec3::Y * y
    };
    let plans = assert_sealed_and_close(scene, Vec3::new(-1.0, 0.01, 0.02), all_round);
    assert_eq!(plans.iter().filter(|plan| plan.fields == Fields::Automatic).count(), 2);
    assert_eq!(plans[0].tolerance, Some(0.01));
}

#[test]
fn a_dense_morphing_awning_is_followed_by_few_proxies() {
    let mut awning = primitive(&terrain(2.0, 40, |_, _| 0.0));
    awning.targets = vec![awning.positions.iter().map(|at| Vec3::Y * (2.0 * at.x).sin() * 0.3).collect()];
    let scene = rigged(awning, track(Property::Weights, Interpolation::Linear, &[0.0, 1.0]));
    let upwards = |u: f32, v: f32| Vec3::new(2.6 * (u - 0.5), 10.0, 2.6 * (v - 0.5));
    let plans = assert_sealed_and_close(scene, Vec3::NEG_Y * 10.0, upwards);
    assert!(plans.len() <= 257 && plans[0].tolerance < Some(0.5), "{} at {:?}", plans.len(), plans[0].tolerance);
}
