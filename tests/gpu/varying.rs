//! Weather that varies with time and place, and a rain box that tilts.

use glam::{DAffine3, DQuat, DVec3, EulerRot, dvec3};
use pluvia::{WeatherKey, WeatherOverrides, WeatherZone};
use pluvia_gpu::Device;

use crate::rig::{DROPS_ONLY, Rig, assert_near};
use crate::shapes::{block, ground};

crate::tests![
    a_blend_is_the_same_at_any_frame_rate_and_survives_a_save,
    keys_drive_the_rain_and_the_sun,
    drops_follow_a_zone_and_its_soft_edge,
    the_ground_is_wet_only_where_a_zone_rains,
    a_tilted_box_is_filled_evenly,
];

fn intensity(rig: &Rig) -> f64 {
    rig.world.weather_of(rig.view).unwrap().rain.intensity.into()
}

/// It covers all that is beyond `x`.
fn zone_from(x: f64, fade: f32, weather: &str) -> WeatherZone {
    let place = DAffine3::from_translation(DVec3::X * (x + 500.0)) * DAffine3::from_scale(DVec3::splat(1000.0));
    let mut zone = WeatherZone::new(place, WeatherOverrides::parse(weather).unwrap());
    zone.fade = fade;
    zone
}

fn a_blend_is_the_same_at_any_frame_rate_and_survives_a_save(device: &Device) {
    let small = format!("{DROPS_ONLY}; drops.area=[2, 2]; drops.height=1; rain.intensity=10");
    for fps in [10, 40] {
        let mut rig = Rig::new(device, &small);
        rig.world.blend_to_preset("downpour", 2.0).unwrap();
        assert_eq!((intensity(&rig), rig.world.settings().rain.intensity), (10.0, 50.0));
        rig.run(1.0, fps);
        assert_near("half way", intensity(&rig), 30.0, 1e-4);

        let mut restored = Rig::new(device, &small);
        restored.world.restore_state(&crate::saving::save(&mut rig)).unwrap();
        assert_near("once restored", intensity(&restored), intensity(&rig), 1e-4);
        let before = intensity(&rig);
        rig.world.blend_to_preset("light", 0.5).unwrap();
        assert_near("as a second blend starts", intensity(&rig), before, 1e-4);
        [&mut rig, &mut restored].into_iter().for_each(|rig| rig.run(1.1, fps));
        assert_eq!([intensity(&rig), intensity(&restored)], [3.0, 50.0]);
    }
}

fn keys_drive_the_rain_and_the_sun(device: &Device) {
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; drops.area=[6, 6]; drops.height=2"));
    let key = |time, weather| WeatherKey::new(time, WeatherOverrides::parse(weather).unwrap());
    let keys =
        [key(1.0, "rain.intensity = 0\nsky.time_of_day = 12"), key(9.0, "preset = 'steady'\nsky.time_of_day = 24")];
    rig.world.set_weather_keys(&keys).unwrap();
    rig.run(0.5, 10);
    assert!(rig.stats().rain.drops.alive == 0 && rig.world.sun_direction().y > 0.6);
    rig.world.set_timeline(20.0).unwrap();
    rig.run(0.5, 10);
    assert!(rig.stats().rain.drops.alive > 100 && rig.world.sun_direction().y < -0.6);
    rig.world.set_weather_keys(&[]).unwrap();
    assert_eq!(rig.world.weather_of(rig.view).unwrap().sky.time_of_day, 15.0);
}

fn drops_follow_a_zone_and_its_soft_edge(device: &Device) {
    for (outside, inside) in [(0.0, 60.0), (60.0, 0.0), (20.0, 60.0)] {
        let rain = |density: f64| format!("rain.intensity={}\ndrops.density={density}", density / 2.0);
        let mut rig = Rig::new(
            device,
            &format!("{DROPS_ONLY}; drops.area=[24, 10]; drops.height=3; {}", rain(outside).replace('\n', ";")),
        );
        rig.add_mesh(ground());
        rig.world.add_zone(zone_from(2.0, 4.0, &rain(inside))).unwrap();
        rig.tap(false);
        rig.run(2.0, 10);
        let impacts = rig.impacts();
        for (x, expected) in [(-8.0, outside), (0.0, (outside + inside) / 2.0), (8.0, inside)] {
            let landed = impacts.iter().filter(|impact| (impact.position.x - x).abs() < 1.0).count() as f64 / 40.0;
            assert!((landed - expected).abs() <= 0.12 * expected, "{landed} drops land at {x} m, and not {expected}");
        }
        assert_near("the rain at the view", intensity(&rig), (outside + inside) / 4.0, 1e-4);
    }
}

fn the_ground_is_wet_only_where_a_zone_rains(device: &Device) {
    let mut rig = Rig::wet(device, "rain.intensity=0; drops.density=0");
    rig.add_meshes(&[ground(), block([4.0, 2.5, 2.0], [9.0, 2.7, 7.0])]);
    let zone = rig.world.add_zone(zone_from(2.0, 2.0, "rain.intensity = 30")).unwrap();
    let [outside, inside, indoors] = [dvec3(-5.0, 0.0, 0.0), dvec3(5.0, 0.0, 0.0), dvec3(6.5, 0.0, 4.5)];
    let wet = rig.soak(inside);
    assert_eq!([rig.soak(outside), rig.soak(indoors)], [0.0; 2]);

    let mut even = Rig::wet(device, "rain.intensity=30; drops.density=0");
    even.add_mesh(ground());
    assert_near("the soak in the zone", wet.into(), even.soak(inside).into(), 0.01);
    rig.world.remove_zone(zone).unwrap();
    assert!(rig.world.remove_zone(zone).is_err());
    let refusal = rig.world.add_zone(zone_from(0.0, 1.0, "sky.time_of_day = 3")).unwrap_err();
    assert!(refusal.to_string().contains("one sun"));
}

fn a_tilted_box_is_filled_evenly(device: &Device) {
    let tilted = "drops.area=[12, 12]; drops.height=3; drops.density=80; rain.wind=[2, 0, -1]; rain.gustiness=0; drops.tilt=[10, -30]";
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; {tilted}"));
    rig.go_to(DVec3::ZERO);
    rig.add_mesh(ground());
    rig.tap(false);
    rig.run(3.0, 10);
    let turn = DQuat::from_euler(EulerRot::YXZ, 0.0, 10f64.to_radians(), -30f64.to_radians()).inverse();
    let impacts = rig.impacts();
    let landed =
        |x: f64| impacts.iter().filter(|hit| (hit.position.x - x).abs() < 1.0 && hit.position.z.abs() < 2.0).count();
    for x in [-3.0, 0.0, 3.0] {
        assert_near(&format!("the drops at {x} m"), landed(x) as f64 / 24.0, 80.0, 0.08);
    }
    // A drop may land in the step in which it leaves the box.
    assert!(impacts.iter().all(|impact| (turn * impact.position).y.abs() < 4.0));
}
