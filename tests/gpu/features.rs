//! An effect runs where both a view's feature and the setting are on, and otherwise costs nothing.

use glam::{DVec3, dvec3};
use pluvia::{ViewFeatures, WetQuery};
use pluvia_gpu::Device;

use crate::picture::Shot;
use crate::rig::{ENVIRONMENT, Rig};
use crate::shapes::sheet;

crate::tests![
    what_is_turned_off_costs_nothing,
    a_species_that_is_turned_off_costs_nothing_once_it_has_died,
    declared_wetness_ignores_who_asks
];

const SMALL_COVER: &str = "wet.enabled=true; cover.near_resolution=32; cover.far_distance=0; cover.rays=1";

type Feature = fn(&mut ViewFeatures) -> &mut bool;

/// Each effect's folder, its group of settings and its feature.
const EFFECTS: [(&str, &str, Feature); 6] = [
    ("surface", "wet", |features| &mut features.wetness),
    ("water", "water", |features| &mut features.water),
    ("fog", "fog", |features| &mut features.fog),
    ("clouds", "clouds", |features| &mut features.clouds),
    ("sky", "sky", |features| &mut features.sky),
    ("volumes", "volumes", |features| &mut features.volumes),
];

/// Whether an effect runs a pass, and the bytes that it holds, once a few frames have retired.
fn cost(rig: &mut Rig, effect: &str) -> (bool, u64) {
    for _ in 0..3 {
        rig.step(0.0);
        // The sky's tables are made again only when the air changes.
        rig.set(&format!("sky.haze={}", rig.world.settings().sky.haze + 0.1));
        Shot::new(dvec3(0.0, 1.7, 4.0), DVec3::Y).take(rig);
    }
    let mut passes = rig.runner.pass_times().concat().into_iter();
    let memory = rig.device.memory_use().into_iter().filter(|used| used.subsystem == effect);
    (passes.any(|pass| pass.name.contains(&format!("/{effect}/"))), memory.map(|used| used.bytes).sum())
}

fn what_is_turned_off_costs_nothing(device: &Device) {
    let mut rig = Rig::new(device, &format!("{ENVIRONMENT}; {SMALL_COVER}"));
    rig.add_water(sheet([-9.0; 2], [9.0; 2], 0.0));
    rig.world.add_volume(crate::volumes::smoke(DVec3::Y)).unwrap();
    for (effect, group, feature) in EFFECTS {
        let (runs, bytes) = cost(&mut rig, effect);
        assert!(runs && bytes > 0, "{effect} is on");
        let mut features = ViewFeatures::ALL;
        *feature(&mut features) = false;
        rig.world.set_features(rig.view, features).unwrap();
        assert_eq!(cost(&mut rig, effect), (false, 0), "{effect}, by its feature");
        rig.world.set_features(rig.view, ViewFeatures::ALL).unwrap();
        rig.set(&format!("{group}.enabled=false"));
        assert_eq!(cost(&mut rig, effect), (false, 0), "{effect}, by its setting");
        rig.set(&format!("{group}.enabled=true"));
    }
    rig.world.set_features(rig.view, ViewFeatures::RAIN_ONLY).unwrap();
    assert!(["composite", "skylight", "waves"].iter().all(|effect| !cost(&mut rig, effect).0));
}

fn a_species_that_is_turned_off_costs_nothing_once_it_has_died(device: &Device) {
    let mut rig = Rig::yard(device, "");
    let rain_for_a_while = |rig: &mut Rig, settings: &str| {
        rig.set(settings);
        rig.run(8.0, 4);
        let (stats, bytes) = (rig.stats().rain, cost(rig, "precipitation").1);
        assert_eq!(stats.mist.born, stats.mist.alive + stats.mist.died + stats.mist.lost);
        (stats.mist.alive > 0, rig.runner.pass_times()[0].iter().any(|pass| pass.name.ends_with("mist")), bytes)
    };
    let [on, off, on_again] = ["", "mist.enabled=false", "mist.enabled=true"].map(|it| rain_for_a_while(&mut rig, it));
    assert_eq!([on, off, on_again].map(|(lives, runs, _)| (lives, runs)), [(true, true), (false, false), (true, true)]);
    assert!(on.2 - off.2 > 2_000_000, "of {} bytes, {} are still held", on.2, off.2);
}

fn declared_wetness_ignores_who_asks(device: &Device) {
    let mut rig = Rig::new(device, SMALL_COVER);
    let views @ [rain_only, _, undeclared] = [rig.world.add_view(), rig.view, rig.world.add_view()];
    rig.world.set_features(rain_only, ViewFeatures::RAIN_ONLY).unwrap();
    for expected in [[false, true, false], [false, true, true]] {
        rig.step(0.0);
        assert_eq!(views.map(|view| rig.world.wet_inputs(view).unwrap().is_some()), expected);
    }
    let queries = [WetQuery::new(DVec3::ZERO)];
    rig.world.ask_wetness(undeclared, &queries).unwrap();
    assert!(rig.world.ask_wetness(rain_only, &queries).unwrap_err().to_string().contains("wetness feature"));
}
