//! The composite field holds the right distances, and is rebuilt no more than it must be.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DVec3, Vec3, dvec3};
use pluvia::Source;
use pluvia_assets::{Mesh, Surface};
use pluvia_gpu::Device;

use crate::oracle;
use crate::rig::Rig;
use crate::shapes::{any_turn, at, ball, block, ground, sheet, within};

crate::tests![
    equals_a_cpu_reference,
    incremental_equals_fresh_after_random_motion,
    only_what_changed_is_rebuilt,
    camera_culling_skips_bricks_until_they_come_into_view,
    ground_culling_skips_bricks_under_the_ground,
    a_crowded_brick_minds_every_instance,
];

const DRY: &str = "rain.intensity=0";
const VOXEL: f64 = 0.1;
const CLAMP: f64 = 4.0 * VOXEL;

/// The centres of random voxels within 5.5 m of `eye`.
fn voxels(random: &mut Rng, eye: DVec3, count: usize) -> Vec<DVec3> {
    (0..count).map(|_| (((eye + within(random, 5.5)) / VOXEL).floor() + 0.5) * VOXEL).collect()
}

fn scatter(random: &mut Rng, count: usize) -> Vec<(Arc<Mesh>, DAffine3)> {
    let meshes = [ball(0.6), block([-1.5, -0.4, -0.8], [1.5, 0.4, 0.8]), sheet([-5.0, -1.0], [5.0, 1.0], 0.0)];
    (0..count)
        .map(|index| {
            (meshes[index % 3].clone(), DAffine3::from_rotation_translation(any_turn(random), within(random, 5.0)))
        })
        .collect()
}

fn equals_a_cpu_reference(device: &Device) {
    let mut random = Rng::with_seed(1);
    let (mut rig, mut scene) = (Rig::new(device, DRY), scatter(&mut random, 9));
    scene.push((ball(0.6), DAffine3::from_scale(dvec3(-4.0, 1.0, 2.0))));
    scene.iter().for_each(|(mesh, pose)| _ = rig.add(Source::new(mesh.clone(), *pose)));
    let bodies: Vec<_> = scene.iter().map(|(mesh, pose)| oracle::placed(mesh, *pose)).collect();

    let (mut errors, mut inside) = (vec![], 0);
    for probe in rig.probe(&voxels(&mut random, DVec3::Y * 1.7, 6000)) {
        // Every closed body here is convex, so a point is in it if the segment to its centre crosses no triangle.
        let signed = |(body, (_, pose)): (&Vec<_>, &(_, DAffine3))| {
            let enclosed = body.len() > 2 && oracle::crossing(body, probe.position, pose.translation).is_none();
            oracle::distance(body, probe.position) * if enclosed { -1.0 } else { 1.0 }
        };
        let exact = bodies.iter().zip(&scene).map(signed).fold(CLAMP, f64::min).max(-CLAMP);
        let error = (f64::from(probe.distance.unwrap()) - exact).abs();
        // Filtering a baked field is off by most at a crease: the middle of a sheet, or of a thin body.
        assert!(error < 0.87 * VOXEL, "{probe:?} should be {exact}");
        errors.extend((exact < CLAMP).then_some(error));
        inside += u32::from(exact < 0.0);
    }
    errors.sort_by(f64::total_cmp);
    assert!(errors.len() > 300 && inside > 30);
    assert!(errors[errors.len() / 2] < 0.03 * VOXEL, "the median error is {}", errors[errors.len() / 2]);
}

fn incremental_equals_fresh_after_random_motion(device: &Device) {
    let mut random = Rng::with_seed(2);
    let (mut rig, mut eye) = (Rig::new(device, &format!("{DRY}; aquarium.culling_angle=120")), DVec3::ZERO);
    let add =
        |rig: &mut Rig, (mesh, pose): (Arc<Mesh>, DAffine3)| (rig.add(Source::new(mesh.clone(), pose)), mesh, pose);
    let mut scene: Vec<_> = scatter(&mut random, 12).into_iter().map(|body| add(&mut rig, body)).collect();
    for round in 0..40 {
        eye += within(&mut random, 0.9);
        rig.look(eye, within(&mut random, 1.0).as_vec3());
        for (id, _, pose) in scene.iter_mut().filter(|_| random.u8(..4) == 0).collect::<Vec<_>>() {
            *pose =
                DAffine3::from_rotation_translation(any_turn(&mut random), pose.translation + within(&mut random, 0.7));
            rig.world.move_source(*id, *pose).unwrap();
        }
        if round % 5 == 0 {
            rig.world.remove_source(scene.swap_remove(random.usize(..scene.len())).0).unwrap();
            scene.push(add(&mut rig, scatter(&mut random, 3).swap_remove(round % 3)));
        }
        rig.step(0.02);
    }
    rig.set("aquarium.culling_angle=360");

    let mut fresh = Rig::new(device, DRY);
    scene.into_iter().for_each(|(_, mesh, pose)| _ = add(&mut fresh, (mesh, pose)));
    fresh.go_to(eye);
    let points = voxels(&mut random, eye, 200_000);
    let mut near_a_surface = 0;
    for (kept, new) in rig.probe(&points).into_iter().zip(fresh.probe(&points)) {
        // Samplers weigh texels in steps of 1/256, so rounding elsewhere can move a value by one such step.
        assert!((kept.distance.unwrap() - new.distance.unwrap()).abs() < 0.002, "{kept:?} is not {new:?}");
        near_a_surface += u32::from(new.distance.unwrap() < 0.3);
    }
    assert!(near_a_surface > 2000);
}

fn only_what_changed_is_rebuilt(device: &Device) {
    let mut rig = Rig::new(device, DRY);
    rig.add_mesh(ground());
    let pebble = rig.add(Source::new(ball(0.1), at(0.4, 3.6, 0.4)));
    let visited = |rig: &mut Rig| {
        rig.step(0.02);
        let bricks = rig.stats().bricks;
        (bricks.rebuilt, bricks.rebuilt + bricks.found_empty)
    };
    assert_eq!(visited(&mut rig).1, 16 * 16 * 16);
    assert_eq!(visited(&mut rig), (0, 0));
    rig.go_to(dvec3(0.8, 1.7, 0.0));
    assert_eq!(visited(&mut rig), (2 * 16, 16 * 16), "one slab scrolls in, and the ground is near two of its rows");
    rig.world.move_source(pebble, at(0.41, 3.6, 0.4)).unwrap();
    let (near, in_its_box) = visited(&mut rig);
    assert!(in_its_box == 27 && near < 27);
    rig.world.move_source(pebble, at(0.42, 3.6, 0.4)).unwrap();
    assert_eq!(visited(&mut rig), (near, near), "bricks remember that it was not near them");
    assert_eq!(visited(&mut rig), (0, 0));
}

fn camera_culling_skips_bricks_until_they_come_into_view(device: &Device) {
    let mut rig = Rig::new(device, &format!("{DRY}; aquarium.culling_angle=90; aquarium.culling_back_offset=0"));
    rig.add_mesh(ground());
    let points = [dvec3(0.05, 0.25, -5.05), dvec3(0.05, 0.25, 5.05), dvec3(0.05, 0.25, 0.85)];
    let known = |rig: &mut Rig| {
        rig.probe(&points)
            .iter()
            .map(|probe| probe.distance.is_some_and(|distance| (distance - 0.25).abs() < 0.01))
            .collect::<Vec<_>>()
    };
    assert_eq!(known(&mut rig), [true, false, true], "ahead, behind, and behind but always included");
    let bricks = rig.stats().bricks;
    assert!((2400..3000).contains(&bricks.camera_culled) && bricks.rebuilt < 220, "{bricks:?}");
    rig.look(DVec3::Y * 1.7, Vec3::Z);
    assert_eq!(known(&mut rig), [true; 3]);
}

fn ground_culling_skips_bricks_under_the_ground(device: &Device) {
    let mut rig = Rig::new(device, DRY);
    rig.add_surface(ground(), Surface::Ground);
    rig.add_mesh(block([-2.0, -3.0, -2.0], [2.0, 1.0, 2.0]));
    let points = [dvec3(2.15, -2.05, 0.05), dvec3(2.15, 0.55, 0.05)];
    assert_eq!(rig.probe(&points).iter().map(|probe| probe.distance.is_some()).collect::<Vec<_>>(), [false, true]);
    assert_eq!(rig.stats().bricks.ground_culled, 5 * 16 * 16);
    rig.set("aquarium.ground_culling=false");
    assert!((rig.probe(&points)[0].distance.unwrap() - 0.15).abs() < 0.01);
    assert!(rig.stats().bricks.rebuilt > 50);
}

/// 101 instances overflow a brick's list, and 1100 the list of its block of bricks.
fn a_crowded_brick_minds_every_instance(device: &Device) {
    for count in [101, 1100] {
        let (mut rig, mut random, pebble) =
            (Rig::new(device, &format!("{DRY}; aquarium.resolution=32")), Rng::with_seed(3), ball(0.1));
        let eye = DVec3::Y * 1.7;
        let outliers = [eye + dvec3(-0.05, -0.05, -0.75), eye + dvec3(-0.75, -0.05, -0.05)];
        let crowd = (0..count).map(|_| eye - 0.4 + within(&mut random, 0.05));
        for at in [outliers[0]].into_iter().chain(crowd).chain([outliers[1]]) {
            rig.add(Source::new(pebble.clone(), DAffine3::from_translation(at)));
        }
        assert!(rig.probe(&outliers).iter().all(|probe| probe.distance.unwrap() < -0.07), "among {count}");
    }
}
