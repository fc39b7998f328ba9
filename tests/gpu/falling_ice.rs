//! Flakes and hailstones, in the air and as they land.

use glam::{DAffine3, DVec3, dvec3};
use pluvia::{DropKind, Impact};
use pluvia_gpu::Device;

use crate::oracle::Segments;
use crate::picture::{Picture, Shot};
use crate::rig::{DROPS_ONLY, Rig, assert_near};
use crate::shapes::{faces, ground, quad, sheet};

crate::tests![
    each_kind_falls_at_its_own_speed_and_in_its_share,
    a_flake_takes_the_same_path_at_any_frame_rate,
    hailstones_bounce_roll_lie_and_melt,
    snow_thickens_the_haze_far_more_than_rain,
];

/// The settings that these tests show at work.
pub const SHOWN: [&str; 10] = [
    "weather.temperature",
    "weather.hail",
    "flakes.size",
    "flakes.flutter",
    "flakes.tint",
    "hailstones.enabled",
    "hailstones.range",
    "hailstones.max_count",
    "hailstones.bounce",
    "hailstones.lifetime",
];

const PLAIN: &str = "aquarium.resolution=32; rain.gustiness=0";

fn each_kind_falls_at_its_own_speed_and_in_its_share(device: &Device) {
    let weather = "rain.intensity=2; weather.temperature=0.5; weather.hail=0.2; flakes.flutter=0; drops.density=60";
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; {PLAIN}; {weather}"));
    rig.add_unbaked(&[ground()], DAffine3::IDENTITY);
    rig.run(2.0, 8);
    let impacts = rig.impacts();
    assert_near("the drops that land", impacts.len() as f64, 60.0 * 100.0 * 2.0, 0.03);
    for (kind, share) in [(DropKind::Rain, 0.2), (DropKind::Snow, 0.6), (DropKind::Hail, 0.2)] {
        let count = impacts.iter().filter(|impact| impact.kind == kind).count();
        assert_near(&format!("the share of {kind:?}"), count as f64 / impacts.len() as f64, share, 0.06);
    }
    for &Impact { kind, diameter, velocity, .. } in impacts.iter().filter(|impact| impact.kind != DropKind::Rain) {
        let millimetres = 1000.0 * f64::from(diameter);
        // Locatelli and Hobbs; and a stone of 2 cm falls at 18 m/s.
        let (widths, speed) = match kind {
            DropKind::Snow => (0.9..25.5, 0.8 * millimetres.powf(0.16)),
            _ => (4.9..30.1, 18.0 * (millimetres / 20.0).sqrt()),
        };
        assert!(widths.contains(&millimetres), "{kind:?} of {millimetres} mm");
        assert_near("the speed", (-velocity.y).into(), speed, 0.01);
    }

    // Gunn and Marshall's melted diameters, weighted by their speeds.
    let width = |melted: f64| (std::f64::consts::FRAC_PI_6 * melted.powi(3) / 0.073).powf(1.0 / 1.4);
    let flux = |melted: f64| (-2.55 * 2f64.powf(-0.48) * melted).exp() * width(melted).powf(0.16);
    let sizes = (500..2330).map(|microns| f64::from(microns) / 1000.0);
    let expected = sizes.clone().map(|it| width(it) * flux(it)).sum::<f64>() / sizes.map(flux).sum::<f64>();
    let flakes: Vec<_> =
        impacts.iter().filter(|it| it.kind == DropKind::Snow).map(|it| f64::from(it.diameter)).collect();
    assert_near("the mean flake", 1000.0 * flakes.iter().sum::<f64>() / flakes.len() as f64, expected, 0.04);
}

fn a_flake_takes_the_same_path_at_any_frame_rate(device: &Device) {
    let ends = |fps: u32, flutter: f32| {
        let weather = format!("rain.intensity=2; weather.temperature=-5; drops.density=1; flakes.flutter={flutter}");
        let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; {PLAIN}; {weather}; rain.wind=[1, 0, 0]"));
        rig.tap(true);
        rig.step(0.0);
        let mut segments = Segments::default();
        let first = segments.extend(rig.paths()).into_iter().map(|(_, point)| point);
        let first: Vec<_> =
            first.filter(|point| point.position.distance(DVec3::Y * 2.0) < 2.5).map(|it| it.drop).collect();
        rig.run(1.0, fps);
        segments.extend(rig.paths());
        first.iter().map(|&drop| segments.ends().find(|end| end.drop == drop).unwrap().position).collect::<Vec<_>>()
    };
    let (slow, fast, straight) = (ends(15, 1.0), ends(90, 1.0), ends(15, 0.0));
    let mean_gap =
        |other: &[DVec3]| slow.iter().zip(other).map(|(a, b)| a.distance(*b)).sum::<f64>() / slow.len() as f64;
    assert!(slow.len() > 50 && mean_gap(&fast) < 0.003 && mean_gap(&straight) > 0.08, "{}", mean_gap(&fast));
}

/// Where the hailstones are drawn, from the side with no perspective, once the hail has fallen for a second.
fn stones(rig: &mut Rig) -> Vec<DVec3> {
    let shot = Shot::evenly_lit(dvec3(0.0, 1.0, 8.0), DVec3::Y).orthographic(6.0).facing_a_wall(20.0);
    let picture = shot.take(rig);
    let metres = 6.0 / f64::from(crate::picture::SIZE[0]);
    let place = |[x, y]: [u32; 2]| {
        let from_centre =
            glam::UVec2::new(x, y).as_dvec2() + 0.5 - glam::UVec2::from(crate::picture::SIZE).as_dvec2() / 2.0;
        dvec3(from_centre.x * metres, 1.0 - from_centre.y * metres, 0.0)
    };
    Picture::pixels().filter(|&pixel| picture.at(pixel).x > 1e-3).map(place).collect()
}

fn hailstones_bounce_roll_lie_and_melt(device: &Device) {
    let hailed_on = |settings: &str, fps: u32| {
        let weather =
            "weather.hail=1; drops.visible=false; drops.area=[6, 2]; drops.density=100; hailstones.enabled=true";
        let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; {PLAIN}; {weather}; rain.shutter=0; {settings}"));
        // On the left a closed hut, and on the right a ramp. Both are wider than the rain.
        let ramp = quad([[1.0, 0.0, -9.0], [1.0, 0.0, 9.0], [4.0, 1.5, 9.0], [4.0, 1.5, -9.0]]);
        rig.add_unbaked(
            &[faces([-2.5, 0.0, -9.0], [-1.0, 1.0, 9.0]), vec![ground(), ramp]].concat(),
            DAffine3::IDENTITY,
        );
        rig.run(1.0, fps);
        rig.set("rain.intensity=0; drops.area=[8, 16]");
        rig
    };
    let in_the_air = |stones: &[DVec3]| stones.iter().filter(|at| at.x.abs() < 0.8 && at.y > 0.15).count();
    for fps in [10, 40] {
        let mut rig = hailed_on("", fps);
        let bouncing = stones(&mut rig);
        assert!(in_the_air(&bouncing) > 20, "{} {:?}", bouncing.len(), rig.stats().rain.hailstones);
        rig.run(5.0, fps);
        let lying = stones(&mut rig);
        let count = |xs: std::ops::Range<f64>, ys: std::ops::Range<f64>| {
            lying.iter().filter(|at| xs.contains(&at.x) && ys.contains(&at.y)).count()
        };
        assert_eq!(
            [
                in_the_air(&lying),
                count(-2.4..-1.1, -9.0..0.9),
                count(1.5..9.0, -9.0..9.0),
                count(-9.0..9.0, -9.0..-0.1)
            ],
            [0; 4]
        );
        assert!(count(-2.4..-1.1, 0.9..1.1) > 10 && count(-0.8..0.8, -0.1..0.1) > 10);
        let pool = rig.stats().rain.hailstones;
        assert!(pool.alive > 500 && pool.born == pool.alive + pool.died && pool.lost == 0, "{pool:?}");
    }
    let alive_after = |settings: &str| {
        let mut rig = hailed_on(settings, 4);
        rig.run(2.0, 4);
        rig.stats().rain.hailstones.alive
    };
    let lasting = alive_after("hailstones.lifetime=1; weather.temperature=3");
    assert!(lasting > 500 && alive_after("hailstones.lifetime=1") == 0 && alive_after("hailstones.enabled=false") == 0);
    assert!(alive_after("hailstones.range=2.2") < lasting / 2 && alive_after("hailstones.max_count=256") <= 256);
    assert_eq!(in_the_air(&stones(&mut hailed_on("hailstones.bounce=0", 10))), 0);
}

fn snow_thickens_the_haze_far_more_than_rain(device: &Device) {
    let seen = |settings: &str| {
        let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; {PLAIN}; rain.intensity=1.5; {settings}"));
        rig.add_unbaked(&[sheet([-1.0; 2], [1.0; 2], -50.0)], DAffine3::IDENTITY);
        rig.step(0.1);
        Shot::evenly_lit(DVec3::Y * 1.7, dvec3(0.0, 1.7, -1.0)).facing_a_wall(300.0).light_and_transmittance(&mut rig)
    };
    let extinction = |temperature: f32| {
        let [_, through] =
            seen(&format!("drops.density=0; fog.enabled=true; fog.density=0; weather.temperature={temperature}"));
        -f64::from(through.centre().x).ln() / 300.0
    };
    // Visibility is where 5% of the contrast is left.
    assert_near("the visibility in 1.5 mm/h of snow", 3.0 / extinction(-5.0), 1000.0, 0.25);
    assert!(extinction(-5.0) > 10.0 * extinction(10.0));
    let light = |size: f32| seen(&format!("weather.temperature=-5; flakes.size={size}"))[0].brightness();
    assert!(light(2.0) > 2.5 * light(1.0) && light(1.0) > 0.0, "flakes twice as wide hide more");
    let dimmed =
        seen("weather.temperature=-5; flakes.tint=[0.5, 0.5, 0.5, 1]; drops.tint=[1, 1, 1, 0]")[0].brightness();
    assert_near("the light of grey flakes", dimmed, 0.5 * light(1.0), 0.02);
}
