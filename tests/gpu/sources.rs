//! Sources come, go and change while it rains, and share what they can.

use std::collections::BTreeSet;

use glam::{DAffine3, DVec3, dvec3};
use pluvia::{Error, Source, Step, Tracking, WorldOptions};
use pluvia_gpu::Device;

use crate::rig::{DROPS_ONLY, Rig};
use crate::shapes::{at, ball, block, ground, sheet};
use crate::submitter::Submitter;

crate::tests![
    a_roof_can_be_added_scaled_and_removed_while_it_rains,
    instances_share_a_slot_in_each_of_the_five_tiers,
    the_nearest_fields_win_a_full_atlas,
    baked_fields_are_cached_and_used_again,
    the_gpu_bakes_in_slices_and_fills_the_cache,
    bad_input_is_refused_and_harms_nothing,
    the_world_comes_back_after_its_gpu_state_is_discarded,
];

/// How far from the origin the ground stays dry, along x or z, once earlier drops have landed.
fn dry_reach(rig: &mut Rig) -> f64 {
    rig.run(0.6, 10);
    rig.impacts();
    rig.run(0.5, 10);
    rig.impacts()
        .iter()
        .filter(|impact| impact.position.y < 0.1)
        .map(|impact| impact.position.abs().max_element())
        .fold(f64::MAX, f64::min)
}

fn a_roof_can_be_added_scaled_and_removed_while_it_rains(device: &Device) {
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; drops.density=100"));
    rig.add_mesh(ground());
    rig.wait_for_bakes = false;
    assert!(dry_reach(&mut rig) < 0.3);
    let roof = rig.add(Source::new(sheet([-1.0; 2], [1.0; 2], 0.0), at(0.0, 1.0, 0.0)));
    assert!((1.0..1.05).contains(&dry_reach(&mut rig)));
    rig.world.move_source(roof, at(0.0, 1.0, 0.0) * DAffine3::from_scale(DVec3::splat(3.0))).unwrap();
    assert!((3.0..3.05).contains(&dry_reach(&mut rig)));
    rig.wait_for_bakes = true;
    let distance = rig.probe(&[dvec3(2.55, 1.25, 0.05)])[0].distance.unwrap();
    assert!((distance - 0.25).abs() < 0.01, "the field did not grow with the roof: {distance}");
    rig.world.remove_source(roof).unwrap();
    assert!(dry_reach(&mut rig) < 0.3);
}

fn instances_share_a_slot_in_each_of_the_five_tiers(device: &Device) {
    let mut rig = Rig::new(device, "rain.intensity=0; tiers.budget_mib=1");
    let mut points = vec![];
    for (column, resolution) in (-2..).zip(pluvia_assets::TIERS) {
        for row in -1..=1 {
            let centre = dvec3(2.0 * f64::from(column), 1.0, 2.0 * f64::from(row));
            rig.add(Source::new(block([-0.5; 3], [0.5; 3]), DAffine3::from_translation(centre)).tier(resolution));
            points.push(centre + dvec3(0.05, 0.35, 0.05));
        }
    }
    assert!(rig.probe(&points).iter().all(|probe| (probe.distance.unwrap() + 0.15).abs() < 0.01));
    assert!(
        rig.world
            .tier_stats()
            .iter()
            .all(|tier| (tier.instances, tier.wanted, tier.resident, tier.pending) == (3, 1, 1, 0))
    );
}

fn the_nearest_fields_win_a_full_atlas(device: &Device) {
    let mut rig = Rig::new(device, "rain.intensity=0; tiers.max_slots=[2, 0, 0, 0, 0]");
    let points: Vec<_> = (0..4).map(|index| dvec3(3.0 * f64::from(index) - 4.45, 1.05, 0.05)).collect();
    for (index, point) in (0u8..).zip(&points) {
        rig.add(Source::new(ball(0.4 + 0.01 * f32::from(index)), DAffine3::from_translation(*point)));
    }
    let mut known_from = |x: f64| {
        rig.go_to(dvec3(x, 1.0, 0.0));
        rig.probe(&points)
            .iter()
            .map(|probe| probe.distance.is_some_and(|distance| distance < -0.25))
            .collect::<Vec<_>>()
    };
    assert_eq!(known_from(-3.0), [true, true, false, false]);
    assert_eq!(known_from(3.0), [false, false, true, true]);
    rig.set("tiers.max_slots=[0, 0, 0, 0, 0]");
    rig.go_to(DVec3::ZERO);
    assert!(
        rig.probe(&points).iter().all(|probe| probe.distance.unwrap() < -0.25),
        "a field was lost as the atlas grew"
    );
}

fn baked_fields_are_cached_and_used_again(device: &Device) {
    let cache = tempfile::tempdir().unwrap();
    let files_after_a_run = || {
        let mut options = WorldOptions::default();
        options.cache = Some(cache.path().into());
        let mut rig = Rig::with(device, "rain.intensity=0", options);
        rig.add_mesh(ground());
        assert!((rig.probe(&[dvec3(0.05, 0.25, 0.05)])[0].distance.unwrap() - 0.25).abs() < 0.01);
        let files = std::fs::read_dir(cache.path()).unwrap().map(|file| file.unwrap());
        files.map(|file| (file.path(), file.metadata().unwrap().modified().unwrap())).collect::<BTreeSet<_>>()
    };
    let first = files_after_a_run();
    assert!((1..=25).contains(&first.len()), "only the cells near the view are baked, not {}", first.len());
    assert_eq!(first, files_after_a_run());
}

fn the_gpu_bakes_in_slices_and_fills_the_cache(device: &Device) {
    let (cache, mut options) = (tempfile::tempdir().unwrap(), WorldOptions::default());
    options.cache = Some(cache.path().into());
    let mut rig = Rig::with(device, "rain.intensity=0; tiers.baker=gpu; tiers.bake_slice=32768", options);
    rig.wait_for_bakes = false;
    rig.add(Source::new(block([-2.0; 3], [2.0; 3]), DAffine3::IDENTITY).tier(64));
    let mut slices = 0;
    let distance = (0..100_000).find_map(|_| {
        let probe = rig.probe(&[dvec3(0.05, 1.75, 0.05)])[0];
        slices += rig.runner.pass_times()[0].iter().filter(|pass| pass.name == "collision/tiers/bake").count();
        probe.distance
    });
    assert!((distance.unwrap() + 0.25).abs() < 0.01 && (8..=9).contains(&slices), "{distance:?} after {slices} slices");

    // A step that waits takes back what the GPU has begun.
    rig.add(Source::new(ball(1.0), at(4.0, 1.0, 0.0)).tier(128));
    rig.run(0.1, 50);
    rig.wait_for_bakes = true;
    assert!(rig.probe(&[dvec3(4.05, 1.05, 0.05)])[0].distance.unwrap() < -0.39);
    drop(rig);
    assert_eq!(std::fs::read_dir(cache.path()).unwrap().count(), 2);
}

fn bad_input_is_refused_and_harms_nothing(device: &Device) {
    let mut rig = Rig::new(device, DROPS_ONLY);
    let floor = rig.add_mesh(ground());
    let gone = rig.add_mesh(ball(1.0));
    rig.world.remove_source(gone).unwrap();
    let (lid, nowhere) = (Source::new(sheet([-9.0; 2], [9.0; 2], 5.0), DAffine3::IDENTITY), at(f64::NAN, 0.0, 0.0));
    let mut settings = rig.world.settings().clone();
    settings.drops.density = f32::INFINITY;
    let refusals = [
        (
            rig.world.add_sources([lid.clone(), Source::new(ball(1.0), nowhere)]).map(drop),
            "a source's transform is not finite",
        ),
        (rig.world.add_source(lid.tier(100)).map(drop), "100"),
        (rig.world.move_source(floor, DAffine3::from_scale(DVec3::splat(1e9))), "across"),
        (rig.world.track(rig.view, Tracking::new(DVec3::splat(1e300), glam::Vec3::X)), "the tracked position"),
        (rig.world.set_settings(settings), "drops.density cannot be inf"),
        (rig.runner.simulate(&mut rig.world, Step::new(f32::NAN)), "the time step"),
    ];
    for (outcome, words) in refusals {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(matches!(rig.world.move_source(gone, DAffine3::IDENTITY), Err(Error::UnknownSource(id)) if id == gone));
    assert!(dry_reach(&mut rig) < 0.5);
}

fn the_world_comes_back_after_its_gpu_state_is_discarded(device: &Device) {
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; drops.density=100"));
    rig.add_mesh(ground());
    rig.add_mesh(sheet([-2.0; 2], [2.0; 2], 1.0));
    rig.run(0.2, 20);
    rig.world.discard_gpu_state();
    rig.runner = Submitter::new(device).unwrap();
    assert!((2.0..2.05).contains(&dry_reach(&mut rig)));
}
