//! Snow settles, drifts, takes tracks and melts, and none is made or lost.

use glam::{DAffine3, DVec3, UVec2, Vec3, Vec4, dvec3};
use pluvia::{Disturbance, Heater, Source, WeatherOverrides, WeatherZone, WetAnswer, WetQuery};
use pluvia_gpu::Device;

use crate::picture::{PIXELS, Shot};
use crate::rig::{Rig, assert_near, wet_query};
use crate::shapes::{at, block, faces, ground, quad, sheet};
use crate::{Lacks, devices, includes, saving};

crate::tests![
    snow_settles_where_it_reaches_and_is_conserved,
    a_steep_roof_sheds_it_all_at_its_foot,
    wind_drifts_it_into_a_lee_and_plasters_a_wall_at_any_frame_rate,
    a_van_carries_its_snow_and_leaves_a_bare_patch,
    tracks_are_saved_and_fill_again,
    a_thaw_runs_off_and_drips,
    a_heater_melts_what_its_power_can,
    puddles_freeze_and_thaw,
    a_zone_has_its_own_snow_and_none_costs_nothing,
    snow_whitens_a_gbuffer_and_never_a_room,
    hosts_shaders_have_its_depth,
];

/// The settings that these tests show at work.
pub const SHOWN: [&str; 7] = [
    "snow.settles",
    "snow.prior_depth",
    "snow.distance",
    "snow.melt_rate",
    "snow.drifting",
    "snow.colour",
    "snow.sparkle",
];

/// Four seconds are an hour, on ground that starts bare.
const SNOWING: &str = "weather.temperature=-5; rain.intensity=2; wet.prior_intensity=0; wet.time_scale=900";
/// The metres of fresh snow in a millimetre of water at -5 °C, by Hedstrom and Pomeroy. An hour settles it by 1.5%.
const FRESH: f64 = 0.985 / 75.35;

fn yard(device: &Device, settings: &str) -> Rig {
    let small = "drops.density=0; flow.enabled=false; cover.far_resolution=32; cover.near_resolution=64";
    let mut rig = Rig::wet(device, &format!("{small}; {settings}"));
    rig.add_unbaked(&[ground()], DAffine3::IDENTITY);
    rig
}

fn at_floor(rig: &mut Rig, x: f64, y: f64, z: f64) -> WetAnswer {
    rig.wetness(dvec3(x, y, z), Vec3::Y)
}

fn depth(rig: &mut Rig, x: f64, y: f64, z: f64) -> f64 {
    at_floor(rig, x, y, z).snow_depth.into()
}

/// The cubic metres of snow within 5 m along x and z of the origin, on each of the `floors` over a point.
fn volume(rig: &mut Rig, floors: impl Fn(f64, f64) -> Vec<(f64, Vec3)>) -> f64 {
    let columns = (0..1600).map(|index| [index % 40, index / 40].map(|step| 0.25 * f64::from(step) - 4.875));
    let on_floors =
        |[x, z]: [f64; 2]| floors(x, z).into_iter().map(move |(y, normal)| wet_query(dvec3(x, y, z), normal));
    let queries: Vec<WetQuery> = columns.flat_map(on_floors).collect();
    rig.ask(&queries).iter().map(|answer| f64::from(answer.snow_depth) / 16.0).sum()
}

fn snow_settles_where_it_reaches_and_is_conserved(device: &Device) {
    let mut rig = yard(device, SNOWING);
    let steep = quad([[1.0, 1.0, -3.0], [1.0, 1.0, 0.0], [3.0, 3.0, 0.0], [3.0, 3.0, -3.0]]);
    let hut = faces([1.0, 0.0, 1.0], [3.0, 2.0, 3.0]);
    rig.add_unbaked(&[vec![sheet([-3.5, -2.0], [-0.5, 2.0], 2.0), steep], hut].concat(), DAffine3::IDENTITY);
    rig.run(4.0, 4);
    assert_near("snow in the open", depth(&mut rig, -2.0, 0.0, 4.8), 2.0 * FRESH, 0.02);
    assert_near("snow far away", depth(&mut rig, 20.0, 0.0, 0.0), 2.0 * FRESH, 0.02);
    assert_near("snow on the porch", depth(&mut rig, -2.0, 2.0, 0.0), 2.0 * FRESH, 0.08);
    let [under_porch, in_corner] = [[-2.0, 0.0], [1.02, 1.02]].map(|[x, z]| depth(&mut rig, x, 0.0, z));
    assert!(under_porch == 0.0 && in_corner < 1e-9, "{under_porch}, {in_corner}");
    let slanted = Vec3::new(-1.0, 1.0, 0.0).normalize();
    let on_slope = f64::from(rig.wetness(dvec3(2.0, 2.0, -1.5), slanted).snow_depth);
    assert_near("snow at 45 degrees", on_slope, FRESH, 0.06);

    let floors = |x: f64, z: f64| {
        let within = |xs: std::ops::Range<f64>, zs: std::ops::Range<f64>| xs.contains(&x) && zs.contains(&z);
        let level_roof = (within(-3.5..-0.5, -2.0..2.0) || within(1.0..3.0, 1.0..3.0)).then_some((2.0, Vec3::Y));
        let roof = level_roof.or(within(1.0..3.0, -3.0..0.0).then_some((x, slanted)));
        roof.into_iter().chain([(0.0, Vec3::Y)]).collect()
    };
    assert_near("all the snow", volume(&mut rig, floors), 100.0 * 2.0 * FRESH, 0.015);

    rig.set("snow.settles=false");
    rig.step(0.1);
    assert_eq!(depth(&mut rig, -2.0, 0.0, 4.8), 0.0);
}

fn a_steep_roof_sheds_it_all_at_its_foot(device: &Device) {
    for settings in [SNOWING, "weather.temperature=-5; rain.intensity=0.5; wet.time_scale=0"] {
        let mut rig = yard(device, settings);
        let side = |x: f32| quad([[x, 0.0, -3.0], [x, 0.0, 3.0], [0.0, 4.3, 3.0], [0.0, 4.3, -3.0]]);
        rig.add_unbaked(&[side(-2.0), side(2.0)], DAffine3::IDENTITY);
        rig.run(4.0, 4);
        let [open, foot, roof] =
            [[0.0, 0.0, 4.9], [2.7, 0.0, 0.0], [1.0, 2.15, 0.0]].map(|[x, y, z]| depth(&mut rig, x, y, z));
        assert!(foot > 1.8 * open && roof == 0.0, "{open} in the open, {foot} at its foot and {roof} on it");
        assert_near("all the snow", volume(&mut rig, |_, _| vec![(0.0, Vec3::Y)]), 100.0 * open, 0.02);
    }
}

fn wind_drifts_it_into_a_lee_and_plasters_a_wall_at_any_frame_rate(device: &Device) {
    let blown = |settings: &str, fps: u32| {
        let wide = "cover.near_distance=48; cover.near_resolution=128; snow.distance=48";
        let mut rig = yard(device, &format!("{SNOWING}; rain.wind=[10, 0, 0]; {wide}; {settings}"));
        rig.add_unbaked(&[block([-3.0, 0.0, -2.1], [-2.6, 3.0, 2.1])], DAffine3::IDENTITY);
        rig.run(4.0, fps);
        rig
    };
    let mut rig = blown("", 4);
    let [open, lee] = [[-17.0, 15.0], [-1.0, 0.0]].map(|[x, z]| depth(&mut rig, x, 0.0, z));
    assert_near("snow in the open", open, 2.0 * FRESH, 0.06);
    let scoured = depth(&mut rig, -1.0, 0.0, 4.0);
    assert!(lee > 1.25 * open && scoured < open, "{lee} in the lee, {scoured} beside it and {open} in the open");
    let points: Vec<_> =
        (0..6400).map(|index| dvec3((index % 80).into(), 0.0, (index / 80).into()) * 0.42 - 16.6).collect();
    let on_top =
        |point: DVec3| point.with_y(if (-3.0..-2.6).contains(&point.x) && point.z.abs() < 2.1 { 3.0 } else { 0.0 });
    let all = rig.ask(&points.into_iter().map(on_top).map(WetQuery::new).collect::<Vec<_>>());
    assert_near(
        "the mean depth",
        all.iter().map(|it| f64::from(it.snow_depth)).sum::<f64>() / 6400.0,
        2.0 * FRESH,
        0.005,
    );

    let [windward, leeward] =
        [(-3.0, Vec3::NEG_X), (-2.6, Vec3::X)].map(|(x, normal)| rig.wetness(dvec3(x, 1.5, 0.0), normal));
    assert!(windward.snow_depth > 0.0004 && leeward.snow_depth == 0.0, "{windward:?}, {leeward:?}");
    assert_near("the drift at 16 fps", depth(&mut blown("", 16), -1.0, 0.0, 0.0), lee, 0.03);
    assert_near("the lee with no drifting", depth(&mut blown("snow.drifting=0", 4), -1.0, 0.0, 0.0), 2.0 * FRESH, 0.02);
    let earlier = depth(&mut blown("wet.prior_intensity=0.5; wet.time_scale=0", 4), -1.0, 0.0, 0.0);
    assert!(earlier > 1.25 * open, "{earlier} m in a lee that starts with its snow");
}

fn a_van_carries_its_snow_and_leaves_a_bare_patch(device: &Device) {
    let mut rig = yard(device, SNOWING);
    rig.add_unbaked(&[sheet([-6.5, -3.0], [-2.5, 3.0], 2.5)], DAffine3::IDENTITY);
    let van = rig.add(Source::new(block([-1.5, 0.3, -2.0], [1.5, 1.8, 2.0]), at(2.0, 0.0, 0.0)).without_field());
    rig.run(4.0, 4);
    rig.set("rain.intensity=0; wet.time_scale=1");
    for metres in 1..=13 {
        rig.world.move_source(van, at(2.0 - 0.5 * f64::from(metres), 0.0, 0.0)).unwrap();
        rig.step(0.25);
    }
    rig.run(2.0, 4);
    assert_near("snow on the van, under cover", depth(&mut rig, -4.5, 1.8, 0.0), 2.0 * FRESH, 0.06);
    assert_eq!(depth(&mut rig, 2.0, 0.0, 0.0), 0.0);
    assert_near("snow on its way", depth(&mut rig, -1.0, 0.0, 0.0), 2.0 * FRESH, 0.06);
}

const DEEP: &str = "weather.temperature=-5; rain.intensity=0; snow.prior_depth=0.1; cover.near_resolution=128";

fn tracks_are_saved_and_fill_again(device: &Device) {
    let mut rig = yard(device, DEEP);
    rig.step(0.0);
    // A foot that points along z, and a wheel that has come a metre along x.
    rig.world.disturb_water(Disturbance::new(dvec3(1.0, 0.0, 1.0), Vec3::new(0.0, -1.0, 0.01), 0.06)).unwrap();
    rig.world.disturb_water(Disturbance::new(dvec3(-2.0, 0.0, -1.0), Vec3::X * 4.0, 0.1)).unwrap();
    rig.step(0.25);
    let places = [[1.0, 1.0], [1.0, 1.08], [-2.8, -1.0], [1.2, 1.0], [-2.8, -1.3], [-1.6, -1.0]];
    let depths = |rig: &mut Rig| places.map(|[x, z]| depth(rig, x, 0.0, z));
    let trodden = depths(&mut rig);
    assert!(
        trodden[..3].iter().all(|&it| it < 0.04) && trodden[3..].iter().all(|it| (it - 0.1).abs() < 0.003),
        "{trodden:?}"
    );

    let mut other = yard(device, &format!("{DEEP}; weather.temperature=20; snow.prior_depth=-1"));
    other.world.restore_state(&saving::save(&mut rig)).unwrap();
    assert_eq!(depths(&mut other), trodden);

    other.set("rain.intensity=8; wet.time_scale=900");
    other.run(1.0, 4);
    let filling = depths(&mut other);
    assert_near("the track's depth", filling[3] - filling[0], trodden[3] - trodden[0] - 2.0 * FRESH, 0.1);
    other.run(3.0, 4);
    let filled = depths(&mut other);
    assert_near("the filled track", filled[0], filled[3], 1e-3);

    rig.world.restart_snow();
    assert_near("snow that has started anew", depths(&mut rig)[0], 0.1, 0.01);
    rig.set("snow.distance=4");
    rig.world.disturb_water(Disturbance::new(dvec3(5.0, 0.0, 0.0), Vec3::NEG_Y, 0.1)).unwrap();
    assert_near("snow beyond its cells", depth(&mut rig, 5.0, 0.0, 0.0), 0.1, 0.01);
}

fn a_thaw_runs_off_and_drips(device: &Device) {
    // It melts 6 mm in an hour.
    let thaw =
        "weather.temperature=6; snow.melt_rate=24; flow.enabled=true; flow.soak=0; flow.distance=12; drips.rate=20";
    let mut rig = yard(device, &format!("{DEEP}; {thaw}; cover.near_resolution=64"));
    rig.add_unbaked(
        &[quad([[-4.0, 2.4, -2.0], [-4.0, 2.4, 2.0], [2.0, 2.1, 2.0], [2.0, 2.1, -2.0]])],
        DAffine3::IDENTITY,
    );
    rig.run(2.0, 4);
    let on_roof = rig.wetness(dvec3(0.0, 2.2, 0.0), Vec3::new(0.05, 1.0, 0.0).normalize());
    assert!(on_roof.slush == 1.0 && on_roof.snow_depth > 0.09, "{on_roof:?}");
    assert_near("what runs down the roof", (on_roof.water_depth * on_roof.flow.x).into(), 4.0 * 6.0 / 3.6e6, 0.2);
    let drips = rig.impacts();
    assert!(
        drips.len() > 100 && drips.iter().filter(|it| (it.position.x - 2.0).abs() < 0.3).count() > drips.len() * 9 / 10
    );

    let before = depth(&mut rig, 4.0, 0.0, 4.0);
    rig.set("flow.enabled=false; wet.time_scale=900");
    rig.run(4.0, 4);
    // The snow began as 19.9 mm of water, and is settling as it melts.
    let left = depth(&mut rig, 4.0, 0.0, 4.0) / before / (1.0 - 6.0 / 19.9);
    assert!((0.9..1.0).contains(&left), "{left}");
    rig.run(10.0, 4);
    assert_eq!(depth(&mut rig, 4.0, 0.0, 4.0), 0.0);
}

fn a_heater_melts_what_its_power_can(device: &Device) {
    let mut rig = yard(device, &format!("{DEEP}; snow.prior_depth=0.5; wet.time_scale=900; cover.near_resolution=64"));
    rig.step(0.0);
    let heater = rig.world.add_heater(Heater::new(DVec3::ZERO, 2.0, 1000.0)).unwrap();
    rig.run(4.0, 4);
    let open = depth(&mut rig, 4.0, 0.0, 4.0);
    let melted = (100.0 * open - volume(&mut rig, |_, _| vec![(0.0, Vec3::Y)])) / open * 0.5 * 75.35;
    assert_near("the kilograms melted", melted, 1000.0 * 3600.0 / 334e3, 0.02);
    let warm = at_floor(&mut rig, 0.0, 0.0, 0.0);
    assert!(warm.slush == 1.0 && warm.ice == 0.0, "{warm:?}");

    // Its meltwater runs, though all else is frozen.
    rig.set("flow.enabled=true; flow.soak=0; flow.distance=8; wet.time_scale=10");
    rig.world.set_heater(heater, Heater::new(DVec3::ZERO, 2.0, 50_000.0)).unwrap();
    rig.run(2.0, 4);
    assert!(at_floor(&mut rig, 0.0, 0.0, 0.0).film > 0.5 && at_floor(&mut rig, 3.5, 0.0, 3.5).film == 0.0);
    rig.world.remove_heater(heater).unwrap();
    assert!(rig.world.set_heater(heater, Heater::new(DVec3::ZERO, 1.0, 1.0)).is_err());
    assert!(rig.world.add_heater(Heater::new(DVec3::ZERO, 1.0, -1.0)).is_err());
}

fn puddles_freeze_and_thaw(device: &Device) {
    let mut rig = yard(device, "rain.intensity=60; puddles.coverage=1; puddles.draining_time=3000; wet.time_scale=900");
    let wet = at_floor(&mut rig, 1.0, 0.0, 1.0);
    rig.set("rain.intensity=0; weather.temperature=-20");
    rig.run(8.0, 4);
    let frozen = at_floor(&mut rig, 1.0, 0.0, 1.0);
    assert!(wet.ice == 0.0 && frozen.ice == 1.0 && frozen.puddle_depth > 0.9 * wet.puddle_depth, "{wet:?}, {frozen:?}");
    rig.set("weather.temperature=20; puddles.draining_time=300");
    rig.run(8.0, 4);
    let thawed = at_floor(&mut rig, 1.0, 0.0, 1.0);
    assert!(thawed.ice == 0.0 && thawed.puddle_depth == 0.0, "{thawed:?}");
}

fn a_zone_has_its_own_snow_and_none_costs_nothing(device: &Device) {
    let mut rig = yard(device, &format!("{SNOWING}; weather.temperature=15"));
    let cost = |rig: &mut Rig| {
        rig.run(1.0, 4);
        rig.runner.finish().unwrap();
        let has_memory = rig.device.memory_use().iter().any(|used| used.subsystem == "snow");
        (rig.runner.pass_times().concat().iter().any(|pass| pass.name.contains("/snow/")), has_memory)
    };
    assert_eq!(cost(&mut rig), (false, false));
    let cold = WeatherOverrides::parse("weather.temperature = -5").unwrap();
    let mut zone = WeatherZone::new(at(53.0, 0.0, 0.0) * DAffine3::from_scale(DVec3::splat(100.0)), cold);
    zone.fade = 1.0;
    let zone = rig.world.add_zone(zone).unwrap();
    rig.run(3.0, 4);
    assert_eq!(cost(&mut rig), (true, true));
    for x in [5.0, 20.0] {
        assert_near("the zone's snow", depth(&mut rig, x, 0.0, 0.0), 2.0 * FRESH, 0.03);
    }
    assert_eq!(depth(&mut rig, -3.0, 0.0, 0.0), 0.0);
    rig.world.remove_zone(zone).unwrap();
    assert_eq!(cost(&mut rig), (false, false));
}

fn snow_whitens_a_gbuffer_and_never_a_room(device: &Device) {
    let mut rig = yard(device, &format!("{DEEP}; snow.prior_depth=0.4; rain.intensity=4; rain.wind=[14, 0, 5]"));
    let turned = DAffine3::from_rotation_y(0.4);
    let hut = faces([-1.5, -0.1, -1.5], [1.5, 2.0, 1.5]);
    rig.add_unbaked(&hut, turned);
    let walls = hut.iter().flat_map(|face| crate::oracle::placed(face, turned));
    let triangles: Vec<_> = walls.chain(crate::oracle::triangles(&[ground()])).collect();
    rig.step(0.1);
    let picture = |rig: &mut Rig, eye: DVec3, towards: DVec3| {
        let shot = Shot::new(eye, towards).occluded_by(&triangles);
        let normals = shot.surfaces(&triangles).into_iter().map(|surface| surface.unwrap_or_default().1.extend(0.0));
        let dry =
            [vec![Vec4::splat(0.2); PIXELS], normals.collect(), vec![Vec4::X * 0.9; PIXELS], vec![Vec4::ZERO; PIXELS]];
        shot.wet(rig, &dry, UVec2::ZERO, |_, _| {})
    };
    for turn in 0..8 {
        let towards =
            DAffine3::from_rotation_y(0.8 * f64::from(turn)).transform_point3(dvec3(1.0, f64::from(turn % 2 * 2), 0.0));
        let [albedo, ..] = picture(&mut rig, DVec3::Y, towards);
        assert!(albedo.iter().all(|texel| texel.x < 0.201), "snow indoors, towards {towards}");
    }
    let mut from_above = |settings: &str| {
        rig.set(settings);
        rig.step(0.0);
        let [albedo, _, material, _] = picture(&mut rig, dvec3(4.0, 1.2, 0.5), dvec3(4.0, 0.0, 0.0));
        (albedo.iter().sum::<Vec4>() / PIXELS as f32, material.iter().filter(|texel| texel.x < 0.3).count())
    };
    let ((white, glints), (red, none)) = (from_above(""), from_above("snow.colour=[0.9, 0.1, 0.1]; snow.sparkle=0"));
    assert!(white.x > 0.7 && white.z > white.x && red.y < 0.11, "{white}, {red}");
    assert!((PIXELS / 200..PIXELS / 10).contains(&glints) && none == 0, "{glints} glints");
}

fn hosts_shaders_have_its_depth(_: &Device) -> Result<(), Lacks> {
    const BODY: &str = "
        PluviaSnow snow = pluvia_water(pluvia_scene_point(a), b, 0.8, 0.8, 0.002).snow;
        results[0] = vec4(pluvia_snow_depth(pluvia_scene_point(a), b), snow.cover, snow.dent, snow.hollow);
        results[1] = vec4(snow.normal, snow.glint);
        results[2] = results[3] = vec4(pluvia_snow_diffuse(snow, vec3(1.0, 0.0, 0.0)), snow.ice);";
    let mut rig = yard(&devices::open().unwrap(), DEEP);
    rig.add_unbaked(&[sheet([-5.0, -2.0], [-1.0, 2.0], 1.5)], DAffine3::IDENTITY);
    rig.step(0.0);
    rig.world.disturb_water(Disturbance::new(DVec3::X, Vec3::NEG_Y, 0.2)).unwrap();
    let points: Vec<_> = (0..100).map(|step| DVec3::X * (0.0513 * f64::from(step) - 3.0)).collect();
    let asked = rig.ask(&points.iter().copied().map(WetQuery::new).collect::<Vec<_>>());
    let answers = includes::ask_wet(
        &mut rig,
        ("wet", BODY),
        &points.iter().map(|it| [it.as_vec3(), Vec3::Y]).collect::<Vec<_>>(),
    )?;
    assert!(answers.iter().zip(&asked).all(|(answer, asked)| (answer[0].x - asked.snow_depth).abs() < 1e-4));
    let [bare, .., deep] = answers[..] else { panic!() };
    assert!(bare[0].x == 0.0 && deep[0].y == 1.0 && answers.iter().any(|answer| answer[0].z > 0.07));
    assert!(deep[2].z > deep[2].x && deep[2].x > 0.0, "light that grazes snow comes out blue");
    Ok(())
}
