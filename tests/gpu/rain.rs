//! Rain falls evenly, at its stated density, at any frame rate, and its counts add up.

use glam::{DAffine3, DVec3, dvec3};
use pluvia::Tracking;
use pluvia::stats::RainStats;
use pluvia_assets::Surface;
use pluvia_gpu::Device;

use crate::Lacks;
use crate::oracle::Segments;
use crate::picture::Shot;
use crate::rig::{DROPS_ONLY, Rig, assert_near};
use crate::shapes::{ground, sheet};

crate::tests![
    counts_balance,
    impacts_are_listed_when_rain_stops_in_a_long_step,
    a_flood_of_impacts_lists_only_true_ones,
    the_box_is_evenly_filled_in_any_wind_from_the_first_frame,
    a_moving_box_stays_full,
    no_drop_vanishes_in_mid_air,
    drops_fall_at_the_terminal_speeds_of_their_sizes,
    stylised_drops_fall_from_rest,
    rates_agree_from_10_to_500_frames_a_second,
    a_full_pool_thins_evenly_and_says_so,
    a_seed_gives_the_same_rain_again,
    a_pause_holds_everything_and_a_cut_keeps_nothing,
    views_of_one_world_have_rain_of_their_own,
    two_queues_make_the_picture_that_waiting_does,
];

fn counts_balance(device: &Device) {
    let mut rig = Rig::yard(device, "rain.wind=[3, 0, 0]; splashes.max_count=1024");
    rig.tap(true);
    let mut segments = Segments::default();
    let (mut births, mut hits) = (0, 0);
    for frame in 0..30 {
        match frame {
            10 => rig.world.cut(rig.view).unwrap(),
            15 => rig.set("drops.density=80; mist.max_count=256"),
            _ => rig.go_to(dvec3(0.1 * f64::from(frame), 1.7, 0.0)),
        }
        rig.step(0.05);
        for (start, end) in segments.extend(rig.paths()) {
            (births, hits) = (births + u64::from(start.is_none()), hits + u64::from(end.hit));
        }
        let rain = rig.stats().rain;
        assert_eq!((rain.drops.born, rain.impacts), (births, hits));
        for pool in [rain.drops, rain.splashes, rain.ripples, rain.mist] {
            assert!(pool.born > 0 && pool.born == pool.alive + pool.died + pool.lost, "frame {frame}: {rain:#?}");
        }
    }
    let impacts = rig.impacts();
    let ripples = rig.stats().rain.ripples;
    assert_eq!(impacts.len() as u64, hits);
    assert_eq!(impacts.iter().filter(|impact| impact.water).count() as u64, ripples.born + ripples.thinned);
}

fn impacts_are_listed_when_rain_stops_in_a_long_step(device: &Device) {
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; drops.density=200"));
    rig.add_mesh(ground());
    rig.step(0.002);
    rig.set("rain.intensity=0");
    rig.step(0.25);
    let landed = rig.stats().rain.impacts;
    assert!(landed > 4000, "{landed}");
    assert_eq!(rig.impacts().len() as u64, landed);
}

fn a_flood_of_impacts_lists_only_true_ones(device: &Device) {
    let mut rig = Rig::new(device, DROPS_ONLY);
    let lid = rig.add_mesh(sheet([-6.0; 2], [6.0; 2], -3.0));
    // The list grows a little, which leaves its buffers longer than it is.
    for seconds in [0.01, 0.01, 0.02, 0.02] {
        rig.step(seconds);
    }
    rig.impacts();
    rig.world.move_source(lid, DAffine3::from_translation(DVec3::Y * 8.0)).unwrap();
    rig.step(0.02);
    let impacts = rig.impacts();
    assert!((256..rig.stats().rain.impacts as usize / 2).contains(&impacts.len()), "{}", impacts.len());
    assert_eq!(impacts.iter().find(|it| it.source != Some(lid) || (it.position.y - 5.0).abs() > 0.01), None);
}

fn the_box_is_evenly_filled_in_any_wind_from_the_first_frame(device: &Device) {
    for weather in [
        "",
        "rain.wind=[-30, 0, 14]",
        "rain.wind=[6, 1.5, 0]; drops.yaw=90",
        "drops.motion=stylised; drops.wind_force_enabled=true",
    ] {
        let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; rain.gustiness=0; drops.density=400; {weather}"));
        rig.add_mesh(ground());
        rig.run(0.6, 20);
        let (mut by_place, mut by_time) = ([0.0; 9], [0.0; 6]);
        for impact in rig.impacts().iter().filter(|impact| impact.position.abs().max_element() < 4.95) {
            let cell = ((impact.position + 4.95) / 3.3).as_usizevec3();
            by_place[3 * cell.z + cell.x] += 1.0;
            by_time[((impact.time * 10.0) as usize).min(5)] += 1.0;
        }
        by_place.into_iter().for_each(|count| assert_near(weather, count, 400.0 * 3.3 * 3.3 * 0.6, 0.07));
        by_time.into_iter().for_each(|count| assert_near(weather, count, 400.0 * 9.9 * 9.9 * 0.1, 0.06));
    }
}

fn a_moving_box_stays_full(device: &Device) {
    let mut rig = Rig::new(
        device,
        &format!("{DROPS_ONLY}; drops.density=100; follow.yaw=true; drops.area=[14, 6]; aquarium.resolution=32"),
    );
    rig.step(0.0);
    let at_rest = rig.stats().rain.drops.alive as f64;
    for frame in 0..30 {
        let heading = glam::Quat::from_rotation_y(0.2 * frame.max(15) as f32) * glam::Vec3::Z;
        rig.look(dvec3(240.0, 0.0, 0.0) * f64::from(frame > 5) + dvec3(1.5, 0.4, -0.7) * f64::from(frame), heading);
        rig.step(0.05);
        assert_near("the count", rig.stats().rain.drops.alive as f64, at_rest, 0.04);
    }
}

fn no_drop_vanishes_in_mid_air(device: &Device) {
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; rain.wind=[5, 0, 0]"));
    rig.add_mesh(ground());
    rig.add_mesh(sheet([-2.0; 2], [2.0; 2], 3.0));
    rig.tap(true);
    rig.run(1.5, 20);
    let mut segments = Segments::default();
    segments.extend(rig.paths());
    for end in segments.ends() {
        let in_box = (end.position - DVec3::Y * 1.7).abs().cmplt(dvec3(5.0, 4.0, 5.0) - 1e-4).all();
        assert!(end.hit || !in_box || end.time > 1.4999, "{end:?}");
    }
    assert!(segments.ends().count() > 4000);
}

fn drops_fall_at_the_terminal_speeds_of_their_sizes(device: &Device) {
    let mean_diameter = |intensity: f64| {
        let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; drops.density=200; rain.intensity={intensity}"));
        rig.add_mesh(ground());
        rig.run(0.5, 10);
        let impacts = rig.impacts();
        for impact in &impacts {
            assert_near(
                "a drop's speed",
                impact.velocity.length().into(),
                9.65 - 10.3 * (-600.0 * f64::from(impact.diameter)).exp(),
                0.002,
            );
        }
        impacts.iter().map(|impact| 1000.0 * f64::from(impact.diameter)).sum::<f64>() / impacts.len() as f64
    };
    for intensity in [2.0f64, 60.0] {
        let diameters = (500..6000).map(|microns| f64::from(microns) / 1000.0);
        let flux = |d: f64| (-4.1 * intensity.powf(-0.21) * d).exp() * (9.65 - 10.3 * (-0.6 * d).exp());
        let expected = diameters.clone().map(|d| d * flux(d)).sum::<f64>() / diameters.map(flux).sum::<f64>();
        assert_near("the mean diameter", mean_diameter(intensity), expected, 0.025);
    }
}

fn stylised_drops_fall_from_rest(device: &Device) {
    for fps in [10, 200] {
        let mut rig = Rig::new(
            device,
            &format!("{DROPS_ONLY}; drops.motion=stylised; drops.drag=0; drops.gravity=[0, -20, 0]; drops.height=1.8"),
        );
        rig.add_mesh(ground());
        rig.run(0.8, fps);
        let impacts = rig.impacts();
        // An impact has the velocity of its step's end.
        let late = |time: f64| (time * f64::from(fps)).ceil() / f64::from(fps) - time;
        let speed = impacts.iter().map(|impact| f64::from(-impact.velocity.y) - 20.0 * late(impact.time)).sum::<f64>()
            / impacts.len() as f64;
        assert_near("the speed after 3.5 m", speed, (2.0 * 20.0 * 3.5f64).sqrt(), 0.01);
    }
}

fn rates_agree_from_10_to_500_frames_a_second(device: &Device) {
    let counts = |fps| {
        let settings = "drops.height=1; drops.min_diameter=3; drops.density=400; rain.wind=[1, 0, 0]; aquarium.resolution=32; mist.enabled=false; \
                        splashes.lifetime=0.02; splashes.max_count=131072; ripples.lifetime=[0.05, 0.05]; ripples.max_count=65536";
        let mut rig = Rig::new(device, settings);
        rig.add_surface(ground(), Surface::Water);
        rig.go_to(DVec3::ZERO);
        rig.run(0.5, fps);
        let RainStats { drops, impacts, splashes, ripples, .. } = rig.stats().rain;
        [drops.born, impacts, splashes.born, ripples.born].map(|count| count as f64)
    };
    let usual = counts(60);
    for fps in [10, 500] {
        for ((count, usual), what) in
            counts(fps).into_iter().zip(usual).zip(["births", "impacts", "splashes", "ripples"])
        {
            assert_near(&format!("{what} at {fps} fps"), count, usual, 0.01);
        }
    }
}

fn a_full_pool_thins_evenly_and_says_so(device: &Device) {
    let mut rig = Rig::new(
        device,
        "drops.density=500; drops.max_count=40000; splashes.max_count=4096; ripples.max_count=4096; mist.max_count=16384",
    );
    rig.add_surface(sheet([-9.0; 2], [9.0; 2], -2.0), Surface::Water);
    let mut history = vec![];
    for _ in 0..9 {
        let rain = rig.stats().rain;
        history.push([rain.drops, rain.splashes, rain.ripples, rain.mist]);
        rig.run(0.5, 20);
    }
    for (kind, capacity) in [40000, 4096, 4096, 16384].into_iter().enumerate() {
        let (births, last): (Vec<_>, _) = (
            history[1..].windows(2).map(|pair| (pair[1][kind].born - pair[0][kind].born) as f64).collect(),
            history[8][kind],
        );
        births.iter().for_each(|&born| {
            assert_near(&format!("pool {kind}, of {births:?}"), born, births.iter().sum::<f64>() / 7.0, 0.13)
        });
        assert!(last.thinned > last.born / 2 && last.lost == 0 && last.alive > capacity / 3, "pool {kind}: {last:?}");
    }
}

fn a_seed_gives_the_same_rain_again(device: &Device) {
    let rained = |seed| {
        let mut rig = Rig::seeded(device, "rain.wind=[3, 0, 1]; mist.max_count=1024", seed).with_yard();
        rig.run(0.5, 30);
        (rig.impacts(), rig.stats().rain, Shot::new(dvec3(0.0, 1.7, 2.0), DVec3::ZERO).take(&mut rig))
    };
    let (first, other) = (rained(5), rained(6));
    assert!(first == rained(5));
    assert!(first.0 != other.0 && first.2.difference(&other.2) > 0.2);
}

fn a_pause_holds_everything_and_a_cut_keeps_nothing(device: &Device) {
    let (mut rig, shot) = (Rig::yard(device, "collision.depth=false"), Shot::new(dvec3(0.0, 1.7, 2.0), DVec3::ZERO));
    rig.run(0.5, 20);
    let (picture, before) = (shot.take(&mut rig), rig.stats().rain);
    (0..3).for_each(|_| rig.step(0.0));
    assert!(picture.difference(&shot.take(&mut rig)) < 1e-3);
    assert_eq!(rig.stats().rain.drops, before.drops);

    rig.world.cut(rig.view).unwrap();
    rig.step(0.0);
    let after = rig.stats().rain;
    assert_eq!((after.splashes.alive, after.ripples.alive, after.mist.alive), (0, 0, 0));
    assert_eq!(after.drops.died, before.drops.born);
    assert_near("the count", after.drops.alive as f64, before.drops.alive as f64, 0.08);
}

fn views_of_one_world_have_rain_of_their_own(device: &Device) {
    let mut rig = Rig::new(device, DROPS_ONLY);
    rig.add_mesh(ground());
    rig.add_mesh(sheet([290.0, -10.0], [310.0, 10.0], 20.0));
    let sheltered = rig.world.add_view();
    rig.world.track(sheltered, Tracking::new(dvec3(300.0, 1.7, 0.0), glam::Vec3::X)).unwrap();
    rig.run(0.2, 20);
    assert!(rig.stats().rain.impacts > 300);
    assert_eq!(rig.world.stats(sheltered).unwrap().rain.drops.born, 0);
    let wanted = |rig: &Rig| rig.world.tier_stats().iter().map(|tier| tier.wanted).sum::<u32>();
    let both = wanted(&rig);
    rig.world.remove_view(sheltered).unwrap();
    rig.step(0.05);
    assert!(wanted(&rig) < both && rig.world.stats(sheltered).is_err());
}

fn two_queues_make_the_picture_that_waiting_does(device: &Device) -> Result<(), Lacks> {
    if !device.capabilities().async_compute {
        return Err(Lacks("a second queue"));
    }
    let shot = Shot::new(dvec3(0.0, 1.7, 2.0), DVec3::ZERO);
    let pictures = |overlap: bool| {
        let mut rig = Rig::yard(device, "drops.density=500; splashes.enabled=false");
        rig.settle_masks();
        rig.wait_for_bakes = !overlap;
        let mut pending = vec![];
        for _ in 0..60 {
            rig.step(0.02);
            pending.push(shot.submit(&mut rig, &(), |_, ()| {}));
            if !overlap {
                rig.runner.finish().unwrap();
            }
        }
        rig.runner.finish().unwrap();
        pending.into_iter().map(|picture| picture.read()).collect::<Vec<_>>()
    };
    for (frame, (overlapped, waited)) in pictures(true).iter().zip(&pictures(false)).enumerate() {
        assert!(overlapped == waited, "frame {frame} differs by {}", waited.difference(overlapped));
    }
    Ok(())
}
