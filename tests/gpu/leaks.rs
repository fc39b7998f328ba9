//! The guarantee: no drop passes a source's surface, none is born under cover, and none stops short.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DMat3, DQuat, DVec3, dvec3};
use pluvia::{DropKind, Source, SourceId};
use pluvia_assets::Mesh;
use pluvia_gpu::Device;

use crate::oracle::{self, Segments, Triangle};
use crate::rig::{DROPS_ONLY, Rig};
use crate::shapes::{any_turn, ball, between, block, faces, from_triangles, ground, sheet, soup, within};

crate::tests![
    random_still_scenes_neither_leak_nor_stop_drops_short,
    random_moving_scenes_do_not_leak,
    a_sealed_shelter_stays_dry_through_every_upset,
    a_spinning_box_of_separate_walls_keeps_a_gale_out,
    clearing_changes_nothing_but_speed,
];

fn any_mesh(random: &mut Rng) -> Arc<Mesh> {
    match random.u8(..5) {
        0 => ball(1.0),
        1 => block([-1.0; 3], [1.0; 3]),
        2 => sheet([-6.0, -1.0], [6.0, 1.0], 0.0),
        3 => block([-2.0, -0.01, -2.0], [2.0, 0.01, 2.0]),
        _ => soup(random),
    }
}

/// A mesh and a transform that together make a body about the origin, with an awkward scale, shear, unit or offset.
fn any_body(random: &mut Rng) -> (Arc<Mesh>, DAffine3) {
    let mesh = any_mesh(random);
    let remade = |map: DAffine3| {
        let triangles = oracle::placed(&mesh, map).into_iter().map(|corners| corners.map(|corner| corner.as_vec3()));
        from_triangles(&triangles.collect::<Vec<_>>())
    };
    let (in_centimetres, far_out) =
        (DAffine3::from_scale(DVec3::splat(100.0)), DAffine3::from_translation(dvec3(9e3, 0.0, -4e4)));
    let (mesh, warp) = match random.u8(..7) {
        0 => (mesh.clone(), DAffine3::from_scale(dvec3(-1.0, 0.3, 2.5))),
        1 => (mesh.clone(), DAffine3::from_scale(DVec3::ONE - DVec3::AXES[random.usize(..3)])),
        2 => (mesh.clone(), DAffine3::from_mat3(DMat3::from_cols(DVec3::X, DVec3::Y + within(random, 0.9), DVec3::Z))),
        3 => (remade(in_centimetres), in_centimetres.inverse()),
        4 => (remade(far_out), far_out.inverse()),
        _ => (mesh.clone(), DAffine3::IDENTITY),
    };
    (mesh, DAffine3::from_quat(if random.bool() { any_turn(random) } else { DQuat::IDENTITY }) * warp)
}

/// A rig in random weather, perhaps far from the origin and short of fields. Returns where it is, and its frame rate.
fn any_rig(device: &Device, seed: u64, random: &mut Rng) -> (Rig, DVec3, u32) {
    let wind = within(random, 1.0).with_y(0.0).normalize() * [0.0, 5.0, 20.0, 60.0][random.usize(..4)];
    let constraints = [
        "",
        "tiers.budget_mib=1",
        "aquarium.culling_angle=90",
        "aquarium.resolution=64",
        "masks.sparse=false",
        "tiers.max_instances=3",
        "drops.motion=stylised; drops.yaw=30",
        "aquarium.voxel_size=0.25",
        "quality=low",
    ];
    // Flakes are slow, so fewer of them fill the box.
    let (kinds, density) = [("", 30.0), ("weather.temperature=1; weather.hail=0.3", 15.0)][seed as usize % 2];
    let density = density / (1.0 + wind.length() / 10.0);
    let settings = format!(
        "{DROPS_ONLY}; drops.density={density}; rain.wind={:?}; {kinds}; {}",
        wind.to_array(),
        constraints[random.usize(..constraints.len())]
    );
    let (mut rig, home) = (
        Rig::seeded(device, &settings, random.u32(..)),
        [DVec3::ZERO, dvec3(255.0, 0.0, 0.0), dvec3(1e6, 3e3, -2e5)][random.usize(..3)],
    );
    rig.wait_for_bakes = random.u8(..4) > 0;
    rig.tap(true);
    (rig, home, [10, 24, 60, 144, 500][random.usize(..5)])
}

fn random_still_scenes_neither_leak_nor_stop_drops_short(device: &Device) {
    let mut impacts = 0;
    for seed in 0..16 {
        let mut random = Rng::with_seed(seed);
        let (mut rig, home, fps) = any_rig(device, seed, &mut random);
        let is_even = seed % 4 < 2;
        rig.set(&format!("wind.local={}", !is_even));
        let mut bodies = vec![
            (ground(), DAffine3::from_translation(DVec3::Y * -2.0)),
            (sheet([-9.0, 2.0], [9.0, 9.0], 300.0), DAffine3::IDENTITY),
        ];
        for (mesh, pose) in [(); 6].map(|()| any_body(&mut random)) {
            bodies.push((mesh, DAffine3::from_translation(within(&mut random, 3.5)) * pose));
        }
        let mut triangles: Vec<Triangle> = vec![];
        for (mesh, pose) in bodies {
            triangles.extend(oracle::placed(&mesh, pose));
            rig.add(Source::new(mesh, DAffine3::from_translation(home) * pose));
        }
        let mut segments = Segments::default();
        for frame in 0..8 {
            rig.go_to(home + DVec3::X * 0.3 * f64::from(frame));
            rig.step(if frame == 5 { 2.0 } else { 1.0 / fps as f32 });
            let mut born = HashSet::new();
            for (start, end) in segments.extend(rig.paths()) {
                let Some(start) = start else {
                    born.insert(end.drop);
                    continue;
                };
                let (from, to) = (start.position - home, end.position - home);
                let short_of_end = to + (from - to).clamp_length_max(if end.hit { 0.002 } else { 0.0 });
                assert_eq!(
                    oracle::crossing(&triangles, from, short_of_end),
                    None,
                    "seed {seed}: {start:?} leaked on to {end:?}"
                );
                if end.hit {
                    assert!(oracle::distance(&triangles, to) < 0.01, "seed {seed}: {end:?} is in mid-air");
                    impacts += 1;
                }
                // A newborn drop moves along the line that it came down, and a long segment gives that line accurately enough
                // in an even wind. A flake has come from straight above.
                let is_flake = end.kind == DropKind::Snow;
                if born.contains(&end.drop) && (is_flake || is_even && from.distance(to) > 0.05) {
                    let upwind = if is_flake { DVec3::Y } else { (from - to).normalize() };
                    let covered = |at: DVec3| oracle::crossing(&triangles, at, at + upwind * 8.0).is_some();
                    let (u, v) = upwind.any_orthonormal_pair();
                    let sheltered = [DVec3::ZERO, u, -u, v, -v].into_iter().all(|side| covered(from + side * 0.02));
                    assert!(!sheltered, "seed {seed}: {start:?} was born under cover");
                }
            }
        }
    }
    assert!(impacts > 5000, "only {impacts} impacts");
}

struct Mover {
    id: SourceId,
    mesh: Arc<Mesh>,
    pose: DAffine3,
    velocity: DVec3,
    spin: DVec3,
}

fn random_moving_scenes_do_not_leak(device: &Device) {
    let mut impacts = 0;
    for seed in 100..110 {
        let mut random = Rng::with_seed(seed);
        let (mut rig, home, fps) = any_rig(device, seed, &mut random);
        let (seconds, at_home) = (1.0 / f64::from(fps), DAffine3::from_translation(home));
        let mut new_mover = |_| {
            let (mesh, pose) = (
                any_mesh(&mut random),
                DAffine3::from_rotation_translation(any_turn(&mut random), within(&mut random, 3.0)),
            );
            let (velocity, spin) =
                (within(&mut random, 1.0) * between(&mut random, 0.0, 15.0), within(&mut random, 4.0));
            Mover { id: rig.add(Source::new(mesh.clone(), at_home * pose)), mesh, pose, velocity, spin }
        };
        let mut movers: Vec<_> = (0..4).map(&mut new_mover).collect();
        let mut segments = Segments::default();
        rig.go_to(home);
        rig.step(seconds as f32);
        segments.extend(rig.paths());
        for frame in 1..10 {
            let before: Vec<_> = movers.iter().map(|mover| mover.pose).collect();
            for mover in &mut movers {
                mover.pose.matrix3 = DMat3::from_quat(DQuat::from_scaled_axis(mover.spin * seconds))
                    * mover.pose.matrix3
                    * (1.0 + 0.5 * seconds);
                mover.pose.translation += mover.velocity * seconds;
                rig.world.move_source(mover.id, at_home * mover.pose).unwrap();
            }
            rig.go_to(home + DVec3::X * 0.3 * f64::from(frame));
            rig.step(seconds as f32);
            let whole_step = |(start, end): (Option<pluvia::PathPoint>, pluvia::PathPoint)| {
                Some((start.filter(|start| !end.hit && end.time - start.time > 0.99999 * seconds)?, end))
            };
            let flights: Vec<_> = segments.extend(rig.paths()).into_iter().filter_map(whole_step).collect();
            let landings = rig.impacts();
            for (mover, before) in movers.iter().zip(before) {
                let (own, now) =
                    (oracle::placed(&mover.mesh, DAffine3::IDENTITY), oracle::placed(&mover.mesh, mover.pose));
                let (from_before, from_now) = ((at_home * before).inverse(), (at_home * mover.pose).inverse());
                for (start, end) in &flights {
                    let (from, to) =
                        (from_before.transform_point3(start.position), from_now.transform_point3(end.position));
                    assert_eq!(oracle::crossing(&own, from, to), None, "seed {seed}: {start:?} leaked on to {end:?}");
                }
                for impact in landings.iter().filter(|impact| {
                    impact.source == Some(mover.id) && impact.time > f64::from(frame) * seconds * 1.00001
                }) {
                    assert!(
                        oracle::distance(&now, impact.position - home) < 0.01,
                        "seed {seed}: {impact:?} is in mid-air"
                    );
                    impacts += 1;
                }
            }
        }
    }
    assert!(impacts > 1000, "only {impacts} impacts");
}

/// Six separate sheets, carried and spun through a gale, with teleports, cuts, a pause and hitches.
fn a_sealed_shelter_stays_dry_through_every_upset(device: &Device) {
    let mut random = Rng::with_seed(6);
    let mut rig = Rig::new(
        device,
        &format!(
            "{DROPS_ONLY}; rain.wind=[25, 0, -10]; weather.temperature=1.6; weather.hail=0.2; aquarium.resolution=64"
        ),
    );
    rig.wait_for_bakes = false;
    rig.tap(true);
    let walls: Vec<_> = faces([-2.0; 3], [2.0; 3]).into_iter().map(|face| rig.add_mesh(face)).collect();
    let (mut pose, mut seen, mut time) = (DAffine3::IDENTITY, 0, 0.0);
    for frame in 0..60 {
        let seconds = [0.002, 0.016, 0.1, 2.0, 0.0][random.usize(..5)];
        if frame > 0 {
            pose.matrix3 = DMat3::from_quat(DQuat::from_scaled_axis(within(&mut random, 0.3))) * pose.matrix3;
            pose.translation += within(&mut random, if frame % 15 == 0 { 5000.0 } else { 1.0 });
        }
        rig.move_all(&walls, pose);
        rig.go_to(pose.translation + within(&mut random, 2.5));
        if frame % 11 == 0 {
            rig.world.cut(rig.view).unwrap();
        }
        rig.step(seconds);
        time += f64::from(seconds.min(pluvia::Step::LONGEST));
        // The shelter's pose is known at the end of the step, which is where each drop's last point is.
        let mut last = HashMap::new();
        last.extend(rig.paths().into_iter().map(|point| (point.drop, point)));
        for point in last.values().filter(|point| !point.hit && point.time > time - 1e-6) {
            assert!(
                pose.inverse().transform_point3(point.position).abs().max_element() > 2.0,
                "frame {frame}: {point:?} is inside"
            );
            seen += 1;
        }
    }
    assert!(seen > 100_000);
}

/// A long step is curved in a rotating source's frame, so it can hit walls that are far from its straight path in the world.
fn a_spinning_box_of_separate_walls_keeps_a_gale_out(device: &Device) {
    let settings = "rain.wind=[60, 0, 0]; drops.density=400; drops.height=2; aquarium.resolution=32";
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; {settings}"));
    let walls: Vec<_> = faces([-0.7; 3], [0.7; 3]).into_iter().map(|face| rig.add_mesh(face)).collect();
    rig.go_to(DVec3::ZERO);
    rig.tap(true);
    for frame in 0..20 {
        let pose = DAffine3::from_quat(DQuat::from_scaled_axis(dvec3(0.1, 0.6, 0.2) * f64::from(frame)));
        rig.move_all(&walls, pose);
        rig.step(0.1);
        let ends = rig.paths().into_iter().filter(|point| !point.hit && point.time > 0.1 * f64::from(frame) + 0.09999);
        for point in ends {
            assert!(pose.inverse().transform_point3(point.position).abs().max_element() > 0.699, "{point:?} is inside");
        }
    }
    assert!(rig.stats().rain.impacts > 10_000);
}

fn clearing_changes_nothing_but_speed(device: &Device) {
    let rained = |clearing: bool| {
        let mut random = Rng::with_seed(7);
        let mut rig = Rig::new(
            device,
            &format!(
                "{DROPS_ONLY}; rain.wind=[4, 0, 2]; drops.area=[16, 16]; drops.density=60; collision.clearing={clearing}"
            ),
        );
        rig.add_mesh(ground());
        for _ in 0..10 {
            let (mesh, pose) = any_body(&mut random);
            rig.add(Source::new(mesh, DAffine3::from_translation(within(&mut random, 5.0)) * pose));
        }
        rig.run(0.6, 60);
        let rain = rig.stats().rain;
        (rig.impacts(), rain.traced_steps as f64 / rain.steps as f64)
    };
    let ((cleared, traced_share), (traced, all)) = (rained(true), rained(false));
    assert!(all == 1.0 && traced_share < 0.1, "{traced_share} of the steps were traced");
    assert!(cleared.len() > 5000 && cleared.len().abs_diff(traced.len()) <= 2);
    // Two shaders may round one step differently, and so move an impact slightly.
    let by_drop: HashMap<_, _> = traced.iter().map(|impact| (impact.drop, impact.position)).collect();
    let strays = cleared
        .iter()
        .filter(|impact| by_drop.get(&impact.drop).is_none_or(|other| other.distance(impact.position) > 0.002));
    assert!(strays.count() <= 2);
}
