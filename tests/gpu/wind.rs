//! The wind flows round the scene, and stays out of closed rooms.

use glam::{DAffine3, DQuat, DVec3, Vec3, Vec3Swizzles, dvec3};
use pluvia::{Blast, Error, Fan, Source};
use pluvia_gpu::Device;

use crate::rig::{DROPS_ONLY, Rig, assert_near};
use crate::shapes::{at, block, faces, ground, quad, sheet, within};
use crate::{Lacks, devices, includes};

crate::tests![
    a_cube_has_the_eddy_that_fackrell_measured,
    air_is_faster_over_a_ridge_and_the_same_over_open_ground,
    a_closed_room_is_still_in_queries_and_in_shaders,
    a_hall_wider_than_the_grid_is_still,
    the_lee_follows_a_mover_and_the_view_at_any_frame_rate,
    gusts_travel_with_the_wind,
    fans_and_blasts_blow_and_walls_stop_them,
    flakes_follow_the_air_and_hail_goes_through_it,
    calm_air_costs_nothing,
];

/// The settings that these tests show at work.
pub const SHOWN: [&str; 3] = ["wind.local", "wind.cell_size", "wind.resolution"];

const SPEED: f32 = 8.0;

/// A steady wind along x, with nothing falling.
fn breeze(device: &Device, settings: &str) -> Rig {
    let steady = format!("rain.intensity=0; rain.wind=[{SPEED}, 0, 0]; rain.gustiness=0; aquarium.resolution=32");
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; {steady}; {settings}"));
    rig.add_unbaked(&[ground()], DAffine3::IDENTITY);
    rig
}

fn winds(rig: &mut Rig, points: &[DVec3]) -> Vec<Vec3> {
    rig.world.ask_wind(rig.view, points).unwrap();
    rig.step(0.0);
    rig.runner.finish().unwrap();
    let answers = rig.world.take_wind(rig.view).unwrap();
    assert!(answers.iter().map(|answer| answer.position).eq(points.iter().copied()));
    answers.iter().map(|answer| answer.velocity).collect()
}

fn wind(rig: &mut Rig, point: DVec3) -> Vec3 {
    winds(rig, &[point])[0]
}

/// The cube is 3 m high, in cells of half a metre. The field is asked in its very first step.
fn a_cube_has_the_eddy_that_fackrell_measured(device: &Device) {
    let mut rig = breeze(device, "wind.resolution=48; wind.cell_size=0.5");
    rig.add_unbaked(&faces([-5.0, 0.0, -1.5], [-2.0, 3.0, 1.5]), DAffine3::IDENTITY);
    let behind: Vec<_> = (1..90).map(|tenth| dvec3(0.1 * f64::from(tenth) - 2.0, 0.25, 0.0)).collect();
    let lee = winds(&mut rig, &behind);
    let length = 0.1 * lee.iter().rposition(|wind| wind.x < 0.0).unwrap() as f64 + 0.15;
    assert_near("the eddy's length", length, 1.8 * 3.0 / 1.24, 0.15);
    assert!(wind(&mut rig, dvec3(-4.0, 1.5, 3.0)).x > SPEED, "the air is no faster beside it");

    // What flows into a box round the cube and its eddy flows out again.
    let (low, size, mut samples) = (dvec3(-7.0, 0.0, -3.0), dvec3(8.0, 5.0, 6.0), vec![]);
    for (axis, side) in [(0, 0.0), (0, 1.0), (1, 1.0), (2, 0.0), (2, 1.0)] {
        for (u, v) in (0..400).map(|index| (f64::from(index % 20) + 0.5, f64::from(index / 20) + 0.5)) {
            let place = DVec3::from(std::array::from_fn(|part| [side, u / 20.0, v / 20.0][(part + 3 - axis) % 3]));
            samples.push((
                low + size * place,
                DVec3::AXES[axis] * (2.0 * side - 1.0) * size.element_product() / size[axis] / 400.0,
            ));
        }
    }
    let through = winds(&mut rig, &samples.iter().map(|sample| sample.0).collect::<Vec<_>>());
    let net: f64 = samples.iter().zip(through).map(|((_, area), wind)| area.dot(wind.as_dvec3())).sum();
    assert!(net.abs() < 0.015 * f64::from(SPEED) * size.y * size.z, "{net} m³/s come from nowhere");

    rig.set("wind.local=false");
    assert_eq!(wind(&mut rig, behind[10]), Vec3::X * SPEED);
}

fn air_is_faster_over_a_ridge_and_the_same_over_open_ground(device: &Device) {
    let mut rig = breeze(device, "wind.resolution=32; rain.wind=[6, 0, -5]");
    for wind in winds(&mut rig, &[dvec3(0.0, 0.05, 0.0), dvec3(-9.0, 2.0, 7.0), dvec3(500.0, 1.0, 0.0)]) {
        assert!(wind.abs_diff_eq(Vec3::new(6.0, 0.0, -5.0), 0.03), "{wind}");
    }
    let mut rig = breeze(device, "wind.resolution=32");
    let slope = |x: f32| quad([[x, 0.0, -30.0], [x, 0.0, 30.0], [0.0, 3.0, 30.0], [0.0, 3.0, -30.0]]);
    rig.add_unbaked(&[slope(-8.0), slope(8.0)], DAffine3::IDENTITY);
    let [foot, side, crest] =
        winds(&mut rig, &[dvec3(-8.0, 1.0, 0.0), dvec3(-4.0, 3.0, 0.0), dvec3(-0.5, 5.0, 0.0)])[..]
    else {
        panic!()
    };
    assert!(foot.x < SPEED && side.y > 0.15 * SPEED && crest.length() > 1.08 * SPEED, "{foot}, {side}, {crest}");
}

/// Huts of six sheets, at several angles to the grid, in a gusty gale and with a fan outside.
fn a_closed_room_is_still_in_queries_and_in_shaders(_: &Device) -> Result<(), Lacks> {
    let (device, mut random) = (devices::open().unwrap(), fastrand::Rng::with_seed(1));
    let mut rig = breeze(&device, "wind.resolution=32; rain.wind=[30, 2, 10]; rain.gustiness=0.5");
    let (mut inside, mut outside) = (vec![], vec![]);
    for (turn, x, z) in [(0.0, -5.0, -5.0), (0.3, 5.1, -5.3), (0.8, -5.4, 5.2), (1.3, 5.7, 5.5)] {
        let pose = DAffine3::from_rotation_translation(DQuat::from_rotation_y(turn), dvec3(x, 1.4, z));
        rig.add_unbaked(&faces([-1.8, -1.4, -1.8], [1.8, 1.4, 1.8]), pose);
        let against_walls = |_| (within(&mut random, 2.5).clamp(-DVec3::ONE, DVec3::ONE)) * dvec3(1.79, 1.39, 1.79);
        inside.extend((0..300).map(against_walls).map(|point| pose.transform_point3(point)));
        outside.push(pose.transform_point3(DVec3::Y * 3.0));
    }
    rig.world.add_fan(Fan::new(dvec3(-9.0, 1.5, -5.0), Vec3::X * 30.0, 1.0)).unwrap();
    assert!(winds(&mut rig, &inside).iter().all(|&wind| wind == Vec3::ZERO));
    let blowing = winds(&mut rig, &outside);

    let body = "results[0] = results[1] = results[2] = results[3] = vec4(pluvia_world_wind(a), 0.0);";
    let points: Vec<_> = outside.iter().chain(&inside).map(|point| [point.as_vec3(); 2]).collect();
    let answers = includes::ask_wind(&mut rig, body, &points)?;
    for (answer, asked) in answers.iter().zip(&blowing) {
        assert!(asked.length() > 5.0 && answer[0].truncate().abs_diff_eq(*asked, 0.3), "{} or {asked}", answer[0]);
    }
    let draughts: Vec<_> =
        answers[outside.len()..].iter().zip(&inside).filter(|(answer, _)| answer[0].length() > 0.0).collect();
    assert!(draughts.is_empty(), "{} draughts, as {:?}", draughts.len(), draughts[0]);
    Ok(())
}

fn a_hall_wider_than_the_grid_is_still(device: &Device) {
    let mut rig = breeze(device, "");
    // Its roof is over the grid, and has a hole that lets in a draught.
    let roof = [sheet([-40.0, -40.0], [40.0, -1.0], 30.0), sheet([-40.0, 1.0], [40.0, 40.0], 30.0)];
    let strips = [sheet([-40.0, -1.0], [-1.0, 1.0], 30.0), sheet([1.0, -1.0], [40.0, 1.0], 30.0)];
    let walls = faces([-40.0, 0.0, -40.0], [40.0, 30.0, 40.0]).into_iter().filter(|face| face.bounds().size().y > 0.0);
    rig.add_unbaked(&walls.chain(roof).chain(strips).collect::<Vec<_>>(), DAffine3::IDENTITY);
    for wind in
        winds(&mut rig, &[dvec3(0.0, 1.7, 0.0), dvec3(-3.0, 1.0, 2.0), dvec3(-6.5, 1.0, 0.0), dvec3(25.0, 1.0, 0.0)])
    {
        assert!(wind.length() < 0.06 * SPEED, "{wind}");
    }
}

fn the_lee_follows_a_mover_and_the_view_at_any_frame_rate(device: &Device) {
    let (van, lee) = (block([-1.0, 0.0, -2.0], [1.0, 3.0, 2.0]), dvec3(1022.5, 1.0, 0.0));
    let far_out = |device| {
        let mut rig = breeze(device, "wind.resolution=32");
        rig.add_unbaked(&[ground()], at(1000.0, 0.0, 0.0));
        rig
    };
    let mut parked = far_out(device);
    parked.add_unbaked(std::slice::from_ref(&van), at(1020.0, 0.0, 0.0));
    parked.go_to(dvec3(1020.0, 1.7, 0.0));
    let expected = wind(&mut parked, lee);
    assert!(expected.x < 0.2 * SPEED, "{expected}");
    for fps in [15, 60] {
        let mut rig = far_out(device);
        let van = rig.add(Source::new(van.clone(), at(1008.0, 0.0, 8.0)).without_field());
        rig.go_to(dvec3(1008.0, 1.7, 0.0));
        assert!(wind(&mut rig, lee).x > 0.9 * SPEED);
        for share in (1..=fps / 3).map(|frame| f64::from(frame) / f64::from(fps / 3)) {
            rig.world.move_source(van, at(1008.0 + 12.0 * share, 0.0, 8.0 - 8.0 * share)).unwrap();
            rig.go_to(dvec3(1008.0 + 12.0 * share, 1.7, 0.0));
            rig.step(1.0 / fps as f32);
        }
        rig.run(1.2, fps);
        let followed = wind(&mut rig, lee);
        assert!(followed.abs_diff_eq(expected, 0.04 * SPEED), "{followed} at {fps} fps, and {expected} from the start");
    }
}

fn gusts_travel_with_the_wind(device: &Device) {
    let mut rig = breeze(device, "rain.gustiness=0.6");
    let row = |shift: f64| (0..60).map(|metres| dvec3(f64::from(metres) + shift, 2.0, 0.0)).collect::<Vec<_>>();
    // Each row's crosswind, less the gust that is the same everywhere.
    let waves = |winds: Vec<Vec3>| winds.iter().map(|wind| wind.z - winds[0].z).collect::<Vec<_>>();
    let first = waves(winds(&mut rig, &row(0.0)));
    rig.run(0.75, 4);
    let gap = |later: Vec<f32>| first.iter().zip(later).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    let (carried, standing) = (gap(waves(winds(&mut rig, &row(6.0)))), gap(waves(winds(&mut rig, &row(0.0)))));
    assert!(standing > 1.0 && carried < 0.15 * standing, "{carried} where they have gone, {standing} where they were");
}

fn fans_and_blasts_blow_and_walls_stop_them(device: &Device) {
    let mut rig = breeze(device, "rain.wind=[0, 0, 0]; wind.resolution=32");
    rig.add_unbaked(
        &[quad([[6.0, 0.0, -9.0], [6.0, 0.0, 9.0], [6.0, 9.0, 9.0], [6.0, 9.0, -9.0]])],
        DAffine3::IDENTITY,
    );
    let fan = rig.world.add_fan(Fan::new(DVec3::Y * 2.0, Vec3::X * 10.0, 0.3)).unwrap();
    let points = [
        dvec3(0.05, 2.0, 0.0),
        dvec3(5.9, 2.0, 0.0),
        dvec3(6.1, 2.0, 0.0),
        dvec3(2.0, 2.0, 3.0),
        dvec3(-2.0, 2.0, 0.0),
    ];
    let [mouth, far, walled, aside, behind] = winds(&mut rig, &points)[..] else { panic!() };
    assert_near("the speed at its mouth", mouth.x.into(), 10.0, 0.01);
    // A round jet's speed is about 6 diameters over the distance.
    assert_near("its speed far off", far.x.into(), 10.0 * 6.0 * 0.6 / 5.9, 0.35);
    assert!(walled.length() + aside.length() + behind.length() < 1e-3);
    rig.world.set_fan(fan, Fan::new(DVec3::Y * 2.0, Vec3::NEG_X * 10.0, 0.3)).unwrap();
    assert!(wind(&mut rig, points[4]).x < -5.0);
    rig.world.set_fan(fan, Fan::new(DVec3::ZERO, Vec3::Y * 10.0, 0.5)).unwrap();
    assert_near("the speed over a vent in the floor", wind(&mut rig, DVec3::Y * 0.3).y.into(), 10.0, 0.01);
    rig.world.remove_fan(fan).unwrap();
    assert!(matches!(rig.world.remove_fan(fan), Err(Error::UnknownFan(_))));
    assert!(rig.world.add_fan(Fan::new(DVec3::NAN, Vec3::X, 1.0)).is_err());

    rig.world.add_blast(Blast::new(DVec3::Y * 2.0, 20.0, 10.0)).unwrap();
    rig.step(0.25);
    let [_, _, walled, aside, behind] = winds(&mut rig, &points)[..] else { panic!() };
    assert!(
        walled == Vec3::ZERO
            && behind.x < -10.0
            && aside.xz().perp_dot(points[3].as_vec3().xz()).abs() < 1e-3
            && aside.z > 3.0
    );
    rig.run(1.0, 4);
    assert_eq!(wind(&mut rig, points[4]), Vec3::ZERO);
}

/// Each takes on a fan's wind by its own inertia.
fn flakes_follow_the_air_and_hail_goes_through_it(device: &Device) {
    let swept = |settings: &str| {
        let weather = "rain.wind=[0, 0, 0]; rain.intensity=10; drops.area=[4, 4]; drops.density=150; flakes.flutter=0";
        let mut rig = breeze(device, &format!("{weather}; {settings}"));
        rig.world.add_fan(Fan::new(dvec3(-4.0, 0.0, 0.0) + DVec3::Y * 0.5, Vec3::X * 3.0, 3.0)).unwrap();
        rig.run(0.8, 10);
        let landed: Vec<_> =
            rig.impacts().into_iter().filter(|it| it.time > 0.6 && it.position.z.abs() < 0.5).collect();
        landed.iter().map(|impact| impact.velocity.x).sum::<f32>() / landed.len() as f32
    };
    let [snow, rain, hail] = ["weather.temperature=-5", "", "weather.hail=1"].map(swept);
    assert!(snow > 2.6 && (1.0..2.4).contains(&rain) && (0.1..0.8).contains(&hail), "{snow}, {rain}, {hail}");
}

fn calm_air_costs_nothing(device: &Device) {
    let mut rig = breeze(device, "rain.intensity=5; drops.density=1; wind.resolution=32");
    let cost = |rig: &mut Rig| {
        rig.run(0.5, 10);
        rig.runner.finish().unwrap();
        let bytes: u64 =
            rig.device.memory_use().iter().filter(|used| used.subsystem == "wind").map(|used| used.bytes).sum();
        (rig.runner.pass_times().concat().iter().any(|pass| pass.name.contains("/wind/")), bytes > 100_000)
    };
    assert_eq!(cost(&mut rig), (false, true), "a steady field rests");
    rig.set("rain.wind=[0, 0, 8]");
    assert_eq!(cost(&mut rig), (true, true));
    rig.set("rain.wind=[0, 0, 0]");
    assert_eq!(cost(&mut rig), (false, false));
}
