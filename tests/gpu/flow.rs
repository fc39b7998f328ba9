//! Running water: its balance, Manning's law, hollows, drains and spouts, and where it must never be.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3, dvec3};
use pluvia::{Disturbance, Drain, Source, WetAnswer, WetQuery};
use pluvia_assets::Mesh;
use pluvia_gpu::Device;

use crate::rig::{Rig, assert_near};
use crate::shapes::{block, faces, ground, joined, quad, sheet, tub};

crate::tests![
    a_sheet_follows_mannings_law_from_the_first_step,
    all_the_rain_on_a_roof_reaches_the_tray_below_at_any_frame_rate,
    a_hollow_fills_to_a_rim_of_no_thickness_and_spills_the_rest,
    water_runs_under_a_roof_only_downhill_and_never_into_a_room,
    water_runs_through_an_arcade_between_tall_houses,
    level_ground_and_a_walled_yard_do_not_flood,
    a_porous_source_soaks_up_its_share,
    a_drain_swallows_a_stream_and_a_spout_pours_it_out,
    a_spout_pours_neither_through_a_wall_nor_in_a_room,
    a_stream_runs_steadily_along_a_slanting_kerb,
    a_level_step_carries_the_stream_from_above,
    a_hollow_that_is_too_deep_starts_drained,
    water_is_the_same_after_a_walk_and_far_from_the_origin,
    feet_and_wheels_throw_spray_only_from_water,
    running_water_that_is_off_holds_no_memory,
];

/// The settings whose effects the tests here show.
pub const SHOWN: [&str; 5] = ["flow.enabled", "flow.deepest", "flow.roughness", "flow.soak", "flow.spray"];

/// 100 mm/h that nothing soaks up, and that runs off as soon as it lands.
const CLOUDBURST: &str =
    "rain.intensity=100; drops.density=0; flow.soak=0; drips.linger=0.1; cover.near_resolution=128";
const RAIN: f64 = 100.0 / 3.6e6;

/// A slope that falls towards +x from a height of 1 m at x = -5, to x = 5. It is 8 m wide, between kerbs.
fn ramp(slope: f32) -> Arc<Mesh> {
    let foot = 1.0 - 10.0 * slope;
    let kerb = |z: f32| quad([[-5.0, 1.0, z], [-5.0, 1.1, z], [5.0, foot + 0.1, z], [5.0, foot, z]]);
    joined(&[quad([[-5.0, 1.0, -4.0], [-5.0, 1.0, 4.0], [5.0, foot, 4.0], [5.0, foot, -4.0]]), kerb(-4.0), kerb(4.0)])
}

fn on_ramp(slope: f64, x: f64, z: f64) -> DVec3 {
    dvec3(x, 1.0 - slope * (x + 5.0), z)
}

fn water_at(rig: &mut Rig, position: DVec3) -> WetAnswer {
    rig.wetness(position, Vec3::Y)
}

/// The m³/s that cross the 2% ramp at `x`.
fn discharge(rig: &mut Rig, x: f64) -> f64 {
    let across: Vec<_> =
        (0..128).map(|step| WetQuery::new(on_ramp(0.02, x, (f64::from(step) - 63.5) / 16.0))).collect();
    rig.ask(&across).iter().map(|answer| f64::from(answer.water_depth * answer.flow.x) / 16.0).sum()
}

fn a_sheet_follows_mannings_law_from_the_first_step(device: &Device) {
    for (slope, roughness, turn) in [(0.02, 0.013, 0.0), (0.1, 0.03, 0.0), (0.05, 0.013, 0.7)] {
        let (mut rig, turn) =
            (Rig::wet(device, &format!("{CLOUDBURST}; flow.roughness={roughness}")), DQuat::from_rotation_y(turn));
        rig.add_unbaked(&[ramp(slope as f32)], DAffine3::from_quat(turn));
        for x in [0.0, 3.0] {
            let (water, flow) = (water_at(&mut rig, turn * on_ramp(slope, x, 0.0)), RAIN * (x + 5.0));
            let depth = (flow * roughness / f64::sqrt(slope)).powf(0.6);
            assert_near("the depth", water.water_depth.into(), depth, 0.03);
            assert_near("the speed", water.flow.as_dvec3().dot(turn * DVec3::X), flow / depth, 0.03);
        }
    }
}

fn all_the_rain_on_a_roof_reaches_the_tray_below_at_any_frame_rate(device: &Device) {
    let depth_after = |fps: u32, time_scale: f32| {
        let mut rig = Rig::wet(device, &format!("{CLOUDBURST}; wet.prior_intensity=0; wet.time_scale={time_scale}"));
        let roof = quad([[-1.5, 2.0, -1.5], [-1.5, 2.0, 1.5], [1.0, 1.2, 1.5], [1.0, 1.2, -1.5]]);
        rig.add_unbaked(&[roof, joined(&tub([-2.0, 0.5, -2.0], [2.0, 0.6, 2.0]))], DAffine3::IDENTITY);
        rig.run(240.0 / time_scale, fps);
        // The water is level, and is measured all round the roof.
        let floor =
            (0..256).map(|step| DVec2::from_angle(f64::from(step))).map(|way| 1.9 * way / way.abs().max_element());
        let floor = floor.map(|at| dvec3(at.x, 0.5, at.y));
        let answers = rig.ask(&floor.map(WetQuery::new).collect::<Vec<_>>());
        answers.iter().map(|answer| f64::from(answer.water_depth)).sum::<f64>() / 256.0
    };
    let depths = [depth_after(8, 60.0), depth_after(90, 60.0), depth_after(4, 15.0)];
    depths.into_iter().for_each(|depth| assert_near("the water in the tray", depth, RAIN * 240.0, 0.02));
    assert_near("the depth at another frame rate", depths[0], depths[1], 1e-3);
}

fn a_hollow_fills_to_a_rim_of_no_thickness_and_spills_the_rest(device: &Device) {
    let mut rig = Rig::wet(device, &format!("{CLOUDBURST}; wet.time_scale=30"));
    // A weir 4 cm high, with cheeks, across the middle half of the ramp.
    let wall = |from: [f32; 2], to: [f32; 2], top: f32| {
        quad([[from[0], 0.8, from[1]], [from[0], top, from[1]], [to[0], top, to[1]], [to[0], 0.8, to[1]]])
    };
    let weir =
        [wall([0.0, -2.0], [0.0, 2.0], 0.94), wall([-5.0, -2.0], [0.0, -2.0], 1.2), wall([-5.0, 2.0], [0.0, 2.0], 1.2)];
    rig.add_unbaked(&[ramp(0.02), joined(&weir)], DAffine3::IDENTITY);
    rig.run(2.0, 4);
    let pond =
        [-0.5, -1.5].map(|x| on_ramp(0.02, x, 0.0)).map(|at| at.y + f64::from(water_at(&mut rig, at).water_depth));
    assert!(pond.iter().all(|level| (0.939..0.945).contains(level)), "the pond stands at {pond:?}");
    assert!(water_at(&mut rig, on_ramp(0.02, -0.5, 0.0)).puddle_depth > 0.025);
    assert_near("the water below the weir", discharge(&mut rig, 2.0), RAIN * 7.0 * 8.0, 0.02);

    rig.set("flow.deepest=0.03");
    rig.run(4.0, 4);
    assert!(water_at(&mut rig, on_ramp(0.02, -0.1, 0.0)).water_depth < 0.033, "a hollow that is too deep has no drain");
    rig.set("rain.intensity=0; wet.time_scale=1000");
    rig.run(2.5, 4);
    assert!(water_at(&mut rig, on_ramp(0.02, -0.5, 0.0)).water_depth < 1e-4);
}

fn water_runs_under_a_roof_only_downhill_and_never_into_a_room(device: &Device) {
    let (mut rig, place) = (Rig::wet(device, CLOUDBURST), DAffine3::from_rotation_y(0.4));
    let roofs = [sheet([-6.0, -5.0], [-3.5, 5.0], 2.0), sheet([2.5, -5.0], [6.0, 5.0], 2.0)];
    rig.add_unbaked(&[ramp(0.02), joined(&roofs)], DAffine3::IDENTITY);
    assert_eq!(water_at(&mut rig, on_ramp(0.02, -4.5, 0.0)).water_depth, 0.0);
    let sheltered = water_at(&mut rig, on_ramp(0.02, 4.0, 0.0));
    assert!(sheltered.exposure == 0.0 && sheltered.water_depth > 0.001 && sheltered.film > 0.9, "{sheltered:?}");

    // A hut is put down in the stream. Its floor is the ramp, and is dry of running water at once.
    rig.add_unbaked(&faces([-1.0, 0.5, -1.0], [1.0, 2.5, 1.0]), place);
    let inside = (0..400).map(|cell| (dvec3(f64::from(cell % 20), 0.0, f64::from(cell / 20)) - 9.5) / 9.5 * 0.98);
    let inside = inside.map(|at| place.transform_point3(at)).map(|at| WetQuery::new(on_ramp(0.02, at.x, at.z)));
    let inside: Vec<_> = inside.collect();
    for settings in ["", "wet.time_scale=1000"] {
        rig.set(settings);
        rig.run(1.0, 4);
        let running = rig.ask(&inside).into_iter().find(|answer| answer.flow != Vec3::ZERO);
        assert_eq!(running, None);
    }
    rig.run(3.0, 4);
    assert!(rig.ask(&inside).iter().all(|answer| answer.water_depth < 1e-5 && answer.film < 0.01));
    assert!(water_at(&mut rig, on_ramp(0.02, -1.2, 0.1)).water_depth > 0.001);
}

fn water_runs_through_an_arcade_between_tall_houses(device: &Device) {
    let mut rig = Rig::wet(device, CLOUDBURST);
    let houses = joined(&tub([-9.0, -1.0, -9.0], [9.0, 20.0, 9.0]));
    rig.add_unbaked(&[ramp(0.02), sheet([0.0, -9.0], [3.0, 9.0], 3.0), houses], DAffine3::IDENTITY);
    let under: Vec<_> = (0..60).map(|step| WetQuery::new(on_ramp(0.02, 1.5, f64::from(step) / 10.0 - 3.0))).collect();
    assert_eq!(rig.ask(&under).iter().filter(|answer| answer.flow.x < 0.03).count(), 0);
}

fn level_ground_and_a_walled_yard_do_not_flood(device: &Device) {
    let mut rig = Rig::wet(device, &format!("{CLOUDBURST}; puddles.coverage=0; wet.time_scale=200"));
    let yard = joined(&tub([-5.0, 0.0, -5.0], [-1.0, 2.0, 5.0]));
    rig.add_unbaked(&[ground(), yard, sheet([1.5, -2.0], [5.0, 2.0], 2.0)], DAffine3::IDENTITY);
    rig.run(2.0, 4);
    let [yard, open, porch] = [-3.0, 0.0, 3.0].map(|x| water_at(&mut rig, DVec3::X * x));
    assert!(yard.water_depth + open.water_depth == 0.0 && yard.film > 0.9, "{yard:?} {open:?}");
    assert_eq!((porch.water_depth, porch.film, porch.soak), (0.0, 0.0, 0.0));

    // Nor does ordinary rain flood a porch in a yard that kerbs close in.
    let mut rig = Rig::wet(device, "drops.density=0");
    rig.add_unbaked(
        &[joined(&tub([-5.0, 0.0, -5.0], [5.0, 0.1, 5.0])), sheet([0.0, -2.0], [5.0, 2.0], 2.0)],
        DAffine3::IDENTITY,
    );
    assert_eq!(water_at(&mut rig, DVec3::X * 3.0).film, 0.0);
}

fn a_porous_source_soaks_up_its_share(device: &Device) {
    for (porosity, lost) in [(None, 4.0), (Some(0.0), 0.0), (Some(0.8), 48.0)] {
        let mut rig = Rig::wet(device, &format!("{CLOUDBURST}; flow.soak=60"));
        rig.add(
            porosity.into_iter().fold(Source::new(ramp(0.02), DAffine3::IDENTITY).without_field(), Source::porosity),
        );
        assert_near("the runoff", discharge(&mut rig, 3.0), (100.0 - lost) / 3.6e6 * 8.0 * 8.0, 0.02);
    }
}

fn a_drain_swallows_a_stream_and_a_spout_pours_it_out(device: &Device) {
    // A gutter of 4 m² that falls towards +x, above the dry part of a slope.
    let mut rig = Rig::wet(device, &format!("{CLOUDBURST}; drips.rate=25; wet.time_scale=10"));
    let side = |z: f32| quad([[-2.0, 2.4, z], [2.0, 2.2, z], [2.0, 2.0, 0.06], [-2.0, 2.2, 0.06]]);
    rig.add_unbaked(&[side(-0.5), side(0.5), ramp(0.02)], DAffine3::IDENTITY);
    let (volume, drips) = (RAIN * 4.0, 4.0 * 10.0 * 25.0);
    let drips_near = |rig: &mut Rig, x: f64, z: f64| {
        rig.run(2.0, 10);
        rig.impacts();
        rig.run(6.0, 10);
        rig.impacts().iter().filter(|it| it.position.with_y(0.0).distance(dvec3(x, 0.0, z)) < 0.6).count() as f64 / 6.0
    };
    assert_near("the drips from the gutter's end", drips_near(&mut rig, 2.1, 0.06), drips, 0.15);
    let before = discharge(&mut rig, 4.0);

    let mut drain = Drain::new(dvec3(1.8, 2.02, 0.06), 0.25);
    let id = rig.world.add_drain(drain).unwrap();
    assert!(drips_near(&mut rig, 2.1, 0.06) < 0.15 * drips);
    assert_near("what the drain takes", before - discharge(&mut rig, 4.0), volume, 0.2);

    rig.world.remove_drain(id).unwrap();
    (drain.spout, drain.velocity) = (Some(dvec3(2.5, 1.5, 2.5)), Vec3::X * 0.5);
    rig.world.add_drain(drain).unwrap();
    assert_near("the drips from the spout", drips_near(&mut rig, 2.7, 2.5), drips, 0.2);
    assert_near("the water below the spout", discharge(&mut rig, 4.0), before, 0.02);
    assert!(rig.world.remove_drain(id).is_err() && rig.world.add_drain(Drain::new(DVec3::NAN, 0.1)).is_err());
}

fn a_spout_pours_neither_through_a_wall_nor_in_a_room(device: &Device) {
    let pour = |spout: DVec3, meshes: &[Arc<Mesh>]| {
        let mut rig = Rig::wet(device, &format!("{CLOUDBURST}; drips.range=3; drips.rate=0.001"));
        rig.add_unbaked(&[&[ramp(0.02)], meshes].concat(), DAffine3::IDENTITY);
        let mut drain = Drain::new(on_ramp(0.02, -2.5, -2.5), 1.2);
        (drain.spout, drain.velocity) = (Some(spout), Vec3::Z * 3.0);
        rig.world.add_drain(drain).unwrap();
        rig.run(1.0, 20);
        rig
    };
    // A wall of no thickness runs down the slope, with a roof behind it.
    let wall = quad([[-5.0, 0.5, 1.0], [-5.0, 3.0, 1.0], [5.0, 3.0, 1.0], [5.0, 0.5, 1.0]]);
    let mut rig = pour(dvec3(0.0, 2.0, 0.8), &[wall, sheet([-5.5, 1.0], [5.5, 4.5], 3.0)]);
    let [before, behind] = [0.9, 2.2].map(|z| water_at(&mut rig, on_ramp(0.02, 0.5, z)).water_depth);
    assert!(
        before > 1.5 * water_at(&mut rig, on_ramp(0.02, 0.5, -0.5)).water_depth && behind == 0.0,
        "{before} {behind}"
    );
    let mut rig = pour(dvec3(0.0, 2.0, 0.0), &[block([-1.0, 0.5, -1.0], [1.0, 2.5, 3.0])]);
    assert_eq!(rig.stats().rain.drops.born, 0);
}

fn a_stream_runs_steadily_along_a_slanting_kerb(device: &Device) {
    for degrees in [30.0, 45.0, 160.0] {
        let (mut rig, turn) = (Rig::wet(device, CLOUDBURST), DQuat::from_rotation_y(f64::to_radians(degrees)));
        // The road falls by 2% along the kerb, and by 3% towards it.
        let road = quad([[-6.0, 1.21, -3.0], [-6.0, 1.12, 0.0], [6.0, 0.88, 0.0], [6.0, 0.97, -3.0]]);
        let kerb = quad([[-6.0, 1.12, 0.0], [-6.0, 1.24, 0.0], [6.0, 1.0, 0.0], [6.0, 0.88, 0.0]]);
        rig.add_unbaked(&[road, kerb], DAffine3::from_quat(turn));
        let along = |step: u32| dvec3(2.0 + f64::from(step) / 10.0, 0.963 - 0.002 * f64::from(step), -0.1);
        let points: Vec<_> = (0..20).map(|step| WetQuery::new(turn * along(step))).collect();
        let mut flow = || {
            rig.run(1.0, 10);
            rig.ask(&points).iter().map(|answer| answer.water_depth * answer.flow).sum::<Vec3>().as_dvec3()
        };
        let first = flow();
        for later in [flow(), flow(), flow()] {
            assert_near("the stream", later.length(), first.length(), 0.1);
            assert!(later.angle_between(turn * DVec3::X) < 0.2, "it runs along {}", turn.inverse() * later);
        }
    }
}

fn a_level_step_carries_the_stream_from_above(device: &Device) {
    let mut rig = Rig::wet(device, CLOUDBURST);
    rig.add_unbaked(
        &[ramp(0.02), block([4.0, 0.0, -4.0], [5.0, 0.79, 4.0]), block([5.0, 0.0, -4.0], [5.6, 0.7, 4.0])],
        DAffine3::IDENTITY,
    );
    let answer = water_at(&mut rig, dvec3(5.35, 0.7, 0.0));
    assert_near("the flow over the step", f64::from(answer.water_depth * answer.flow.x), 10.35 * RAIN, 0.1);
}

fn a_hollow_that_is_too_deep_starts_drained(device: &Device) {
    let (mut rig, rim) =
        (Rig::wet(device, CLOUDBURST), [[-2.0, -2.0], [-2.0, 2.0], [2.0, 2.0], [2.0, -2.0], [-2.0, -2.0]]);
    let side = |ends: &[[f32; 2]]| {
        quad([[ends[0][0], 1.0, ends[0][1]], [ends[1][0], 1.0, ends[1][1]], [0.0, 0.7, 0.0], [0.0, 0.7, 0.0]])
    };
    rig.add_unbaked(&rim.windows(2).map(side).collect::<Vec<_>>(), DAffine3::IDENTITY);
    for seconds in [0.1, 2.0] {
        rig.run(seconds, 10);
        let depth = water_at(&mut rig, dvec3(0.1, 0.715, 0.0)).water_depth;
        assert!((0.005..0.04).contains(&depth), "{depth} m");
    }
}

fn water_is_the_same_after_a_walk_and_far_from_the_origin(device: &Device) {
    let water_after = |place: DVec3, from: f64| {
        let mut rig = Rig::wet(device, CLOUDBURST);
        rig.wait_for_bakes = from == 0.0;
        let tray = joined(&tub([-1.0, 1.5, 4.5], [1.0, 1.55, 5.5]));
        rig.add_unbaked(&[ramp(0.02), tray], DAffine3::from_translation(place));
        for step in (-12..=60).rev() {
            rig.go_to(place + dvec3(from * f64::from(step.max(0)) / 60.0, 1.7, 0.5));
            rig.step(0.2);
        }
        [on_ramp(0.02, 1.0, 0.0), dvec3(0.0, 1.5, 5.0)].map(|at| f64::from(water_at(&mut rig, place + at).water_depth))
    };
    let still = water_after(DVec3::ZERO, 0.0);
    assert!((0.049..0.056).contains(&still[1]), "{still:?}");
    // The ground that came into view last feeds the sheet, which takes a minute to catch up in full.
    for other in [water_after(DVec3::ZERO, 18.0), water_after(dvec3(3e6, 900.0, -2e6), -18.0)] {
        still.into_iter().zip(other).for_each(|(still, other)| assert_near("the depth", other, still, 0.12));
    }
}

fn feet_and_wheels_throw_spray_only_from_water(device: &Device) {
    let mut rig = Rig::wet(device, CLOUDBURST);
    rig.add_unbaked(
        &[joined(&tub([-3.0, 0.5, -2.0], [3.0, 0.53, 2.0])), block([-3.0, 0.0, 3.0], [3.0, 2.0, 5.0])],
        DAffine3::IDENTITY,
    );
    rig.step(0.0);
    let mut thrown = |at: DVec3, velocity: Vec3, steps: u32| {
        let before = rig.stats().rain.drops.born;
        for step in 0..steps {
            let position = at + velocity.with_y(0.0).as_dvec3() * 0.2 * f64::from(step + 1) / f64::from(steps);
            rig.world.disturb_water(Disturbance::new(position, velocity, 0.03)).unwrap();
            rig.step(0.2 / steps as f32);
        }
        rig.step(0.01);
        let wake = water_at(&mut rig, at + dvec3(0.2, 0.0, 0.1)).flow.length();
        ((rig.stats().rain.drops.born - before) as f64, wake)
    };
    assert_eq!(thrown(dvec3(0.0, 0.0, 4.0), Vec3::NEG_Y * 2.0, 1), (0.0, 0.0));
    let (stamp, _) = thrown(dvec3(-2.0, 0.5, 1.0), Vec3::NEG_Y * 2.0, 1);
    let [(slow, wake), (fast, _)] =
        [(-1.0, 4), (1.0, 20)].map(|(z, steps)| thrown(dvec3(0.5, 0.5, z), Vec3::X * 2.0, steps));
    assert!(stamp > 20.0 && wake > 0.01, "{stamp} drops, and a wake of {wake} m/s");
    assert_near("a wheel's spray at another frame rate", fast, slow, 0.45);
    rig.set("flow.spray=0");
    let before = rig.stats().rain.drops.born;
    rig.world.disturb_water(Disturbance::new(dvec3(-2.0, 0.5, -1.0), Vec3::NEG_Y * 2.0, 0.1)).unwrap();
    rig.run(0.2, 10);
    assert_eq!(rig.stats().rain.drops.born, before);
    assert!(rig.world.disturb_water(Disturbance::new(DVec3::ZERO, Vec3::NAN, 0.1)).is_err());
}

fn running_water_that_is_off_holds_no_memory(device: &Device) {
    let mut rig = Rig::wet(device, CLOUDBURST);
    rig.add_mesh(ramp(0.02));
    let mut flow_with = |settings: &str| {
        rig.set(settings);
        rig.run(1.0, 8);
        let speed = water_at(&mut rig, on_ramp(0.02, 0.0, 0.0)).flow.x;
        (speed, device.memory_use().iter().any(|used| used.subsystem == "flow" && used.bytes > 0))
    };
    let (on, off, again) = (flow_with(""), flow_with("flow.enabled=false"), flow_with("flow.enabled=true"));
    assert!(on.0 > 0.05 && on.1 && off == (0.0, false) && (again.0 - on.0).abs() < 1e-3, "{on:?} {off:?} {again:?}");
}
