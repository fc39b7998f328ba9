//! Cover, wetness, puddles and drips.

use glam::{DAffine3, DVec3, Vec3, dvec3};
use pluvia::{BakedCover, CoverVolume, Source, WetAnswer, WetQuery};
use pluvia_gpu::Device;

use crate::Lacks;
use crate::rig::{Rig, assert_near};
use crate::shapes::{block, ground, joined, quad, scene_of, sheet};

crate::tests![
    ground_is_wet_where_drops_land_and_dry_where_none_do,
    wind_wets_the_walls_that_face_it_and_no_underside,
    wetting_and_drying_are_the_same_at_any_frame_rate,
    only_new_strips_and_moved_things_are_drawn,
    a_parked_van_leaves_a_dry_patch_that_outlasts_a_walk,
    a_wet_crate_stays_wet_indoors,
    puddles_fill_hollows_and_cracks_first_and_only_open_level_ground,
    volumes_and_flags_keep_things_dry,
    baked_cover_equals_real_time_cover_and_draws_nothing,
    a_baked_cover_spans_half_a_kilometre_in_fine_columns,
    eaves_drip_by_the_area_that_they_drain_and_outlast_the_rain,
];

/// Ground, and a roof 4 m wide and 2.5 m up, over the origin.
fn sheltered(device: &Device, settings: &str) -> Rig {
    let mut rig = Rig::wet(device, settings);
    rig.add_meshes(&[ground(), sheet([-2.0; 2], [2.0; 2], 2.5)]);
    rig
}

/// The ground within 4 m of the origin, every half metre.
fn yard() -> Vec<WetQuery> {
    (0..256)
        .map(|index| WetQuery::new(dvec3(f64::from(index % 16) - 7.5, 0.0, f64::from(index / 16) - 7.5) / 2.0))
        .collect()
}

fn ground_is_wet_where_drops_land_and_dry_where_none_do(device: &Device) {
    for (wind, least_shift) in [("[0, 0, 0]", 0.0), ("[3, 0, -2]", 1.0)] {
        let mut rig = sheltered(device, &format!("rain.wind={wind}; drops.density=400"));
        rig.run(1.0, 10);
        let mut landed = [0; 256];
        for at in
            rig.impacts().iter().map(|impact| impact.position).filter(|at| at.y < 0.1 && at.abs().max_element() < 4.0)
        {
            landed[(at.z * 2.0 + 8.0) as usize * 16 + (at.x * 2.0 + 8.0) as usize] += 1;
        }
        let answers = rig.ask(&yard());
        for (count, answer) in landed.into_iter().zip(&answers) {
            assert!(count > 0 || (answer.soak < 0.05 && answer.exposure < 0.1), "none landed at {answer:?}");
            assert!(count < 90 || (answer.soak > 0.8 && answer.exposure > 0.7), "{count} landed at {answer:?}");
        }
        let dry: Vec<_> = answers.iter().filter(|answer| answer.soak < 0.5).map(|answer| answer.position).collect();
        assert!((40..100).contains(&dry.len()), "{} are dry", dry.len());
        let missed: Vec<_> =
            landed.iter().zip(&answers).filter(|(count, _)| **count < 25).map(|(_, answer)| answer.position).collect();
        let [dry, missed] = [dry, missed].map(|points| points.iter().sum::<DVec3>() / points.len() as f64);
        assert!(dry.distance(missed) < 0.2 && dry.length() >= least_shift, "{dry} and {missed}");
        let soft = (0..120).map(|step| WetQuery::new(dvec3(f64::from(step) * 0.05 - 2.5, 0.0, -1.0)));
        assert!(rig.ask(&soft.collect::<Vec<_>>()).iter().any(|answer| (0.1..0.9).contains(&answer.soak)));
    }
}

fn wind_wets_the_walls_that_face_it_and_no_underside(device: &Device) {
    let mut rig = Rig::wet(device, "rain.wind=[4, 0, 0]; wet.rivulets=0");
    rig.add_meshes(&[ground(), block([-1.0, 0.0, -2.0], [1.0, 3.0, 2.0]), sheet([-6.0, 3.0], [-3.0, 6.0], 2.0)]);
    assert!(rig.wetness(dvec3(-1.0, 1.5, 0.0), Vec3::NEG_X).soak > 0.8);
    assert!(rig.wetness(dvec3(1.0, 1.5, 0.0), Vec3::X).soak < 0.05);
    assert!(rig.soak(dvec3(-4.5, 2.0, 4.5)) > 0.9);
    assert_eq!(rig.wetness(dvec3(-4.5, 2.0, 4.5), Vec3::NEG_Y).soak, 0.0);
    let (inside, outside) = (rig.wetness(dvec3(0.0, 1.5, 0.0), Vec3::Y), rig.wetness(dvec3(6.0, 1.5, -6.0), Vec3::Y));
    assert!(inside.shelter == 1.0 && inside.soak == 0.0 && outside.shelter < 0.1 && outside.exposure == 1.0);
}

fn wetting_and_drying_are_the_same_at_any_frame_rate(device: &Device) {
    let history = |fps: u32| {
        let mut rig = sheltered(device, "wet.prior_intensity=0; wet.time_scale=20; drops.density=0");
        let mut phase = |settings: &str| {
            rig.set(settings);
            rig.run(0.5, fps);
            rig.ask(&yard())
        };
        [
            phase(""),
            phase("wet.time_scale=200"),
            phase("rain.intensity=0; wet.time_scale=300"),
            phase("wet.time_scale=1000"),
        ]
    };
    let (slow, fast) = (history(10), history(120));
    for (a, b) in slow.iter().flatten().zip(fast.iter().flatten()) {
        assert!(
            (a.soak - b.soak).abs() < 1e-3
                && (a.film - b.film).abs() < 1e-3
                && (a.puddle_depth - b.puddle_depth).abs() < 1e-4
        );
    }
    let mean =
        |of: fn(&WetAnswer) -> f32| slow.each_ref().map(|answers| answers[..48].iter().map(of).sum::<f32>() / 48.0);
    let (soak, film) = (mean(|answer| answer.soak), mean(|answer| answer.film));
    assert!(
        soak[0] > 0.3 && soak[1] > soak[0] && soak[2] > 0.7 && film[1] > 0.9 && film[2] < 0.5 && soak[3] < 0.1,
        "{soak:?} {film:?}"
    );
}

fn only_new_strips_and_moved_things_are_drawn(device: &Device) {
    let mut rig = sheltered(device, "drops.density=0");
    let crate_ = rig.add_mesh(block([3.0, 0.0, 3.0], [3.5, 0.5, 3.5]));
    let drawn = |rig: &mut Rig| {
        rig.step(0.1);
        rig.stats().wet.tiles_drawn
    };
    assert_eq!([drawn(&mut rig), drawn(&mut rig), drawn(&mut rig)], [2 * 12 * 12, 0, 0]);
    rig.go_to(dvec3(1.3, 1.7, 0.0));
    assert_eq!([drawn(&mut rig), drawn(&mut rig)], [12, 0]);
    rig.world.move_source(crate_, DAffine3::from_translation(DVec3::X * 0.1)).unwrap();
    assert!((1..=24).contains(&drawn(&mut rig)));
}

fn a_parked_van_leaves_a_dry_patch_that_outlasts_a_walk(device: &Device) {
    let patch_after = |walks: bool| {
        let mut rig = Rig::wet(device, "drops.density=0; wet.wetting_time=12");
        rig.add_mesh(ground());
        let van = rig.add_mesh(block([-1.5, 0.4, -2.5], [1.5, 2.0, 2.5]));
        assert_eq!(rig.soak(DVec3::ZERO), 0.0);
        rig.world.move_source(van, DAffine3::from_translation(DVec3::Z * 100.0)).unwrap();
        assert!(rig.soak(DVec3::ZERO) < 0.01);
        for step in 0..=24 {
            rig.go_to(dvec3(if walks { f64::from(step.min(24 - step)) * 1.2 } else { 0.0 }, 1.7, 0.0));
            rig.step(0.25);
        }
        let patch = rig.soak(DVec3::ZERO);
        rig.set("wet.time_scale=1000");
        rig.step(0.25);
        assert!(rig.soak(DVec3::ZERO) > 0.95);
        patch
    };
    let (stayed, walked) = (patch_after(false), patch_after(true));
    assert!((0.1..0.9).contains(&stayed) && (stayed - walked).abs() < 0.02, "{stayed}, {walked}");
}

fn a_wet_crate_stays_wet_indoors(device: &Device) {
    let (mut rig, place) = (sheltered(device, "drops.density=0"), |x| DAffine3::from_translation(DVec3::X * x));
    let carried = rig.add(Source::new(block([-0.4, 0.5, -0.4], [0.4, 1.0, 0.4]), place(5.0)));
    rig.step(0.1);
    for step in 1..=10 {
        rig.world.move_source(carried, place(5.0 - 0.5 * f64::from(step))).unwrap();
        rig.step(0.1);
    }
    rig.run(7.0, 10);
    assert!(rig.soak(DVec3::Y) > 0.9 && rig.soak(dvec3(1.0, 0.0, 1.0)) == 0.0);
    rig.set("cover.update_step=2; cover.moving_objects=false");
    assert!(rig.soak(DVec3::Y) > 0.9);
    rig.set("wet.time_scale=1000");
    rig.run(1.0, 4);
    assert!(rig.soak(DVec3::Y) < 0.05);
}

fn puddles_fill_hollows_and_cracks_first_and_only_open_level_ground(device: &Device) {
    // A street whose gutter, 4 cm deep, runs along x = 0; a ramp; and a roof.
    let mut rig = Rig::wet(device, "drops.density=0; puddles.level=0.5; puddles.size=0.5");
    let strip =
        |[x0, y0]: [f32; 2], [x1, y1]: [f32; 2]| quad([[x0, y0, -9.0], [x0, y0, 9.0], [x1, y1, 9.0], [x1, y1, -9.0]]);
    let section = [[-9.0, 0.0], [-0.8, 0.0], [0.0, -0.04], [0.8, 0.0], [4.0, 0.0], [9.0, 2.0]];
    rig.add_mesh(joined(&section.windows(2).map(|ends| strip(ends[0], ends[1])).collect::<Vec<_>>()));
    rig.add_mesh(sheet([-9.0; 2], [-4.0, 9.0], 2.0));
    let flooded = |rig: &mut Rig, x: f64, y: f64, normal: Vec3, height: f32| {
        let mut queries: Vec<_> = (-50..50).map(|z| WetQuery::new(dvec3(x, y, f64::from(z) / 10.0))).collect();
        queries.iter_mut().for_each(|query| (query.normal, query.height) = (normal, height));
        rig.ask(&queries).iter().filter(|answer| answer.puddle_depth > 0.0).count()
    };
    let [gutter, street, cracks, under_roof] = [(0.0, -0.04, 1.0), (2.8, 0.0, 1.0), (2.8, 0.0, 0.0), (-5.0, 0.0, 0.0)]
        .map(|(x, y, height)| flooded(&mut rig, x, y, Vec3::Y, height));
    assert!(
        gutter > 85 && (5..55).contains(&street) && cracks > street + 5 && under_roof == 0,
        "{gutter} {street} {cracks} {under_roof}"
    );
    assert_eq!(flooded(&mut rig, 5.0, 0.4, Vec3::new(-0.4, 1.0, 0.0), 0.0), 0);
    rig.set("puddles.level=0");
    assert_eq!(flooded(&mut rig, 0.0, -0.04, Vec3::Y, 1.0), 0);
}

fn volumes_and_flags_keep_things_dry(device: &Device) {
    let mut rig = Rig::wet(device, "splashes.enabled=true; splashes.range=2; drops.density=100; wet.time_scale=1000");
    rig.add_mesh(ground());
    rig.add(Source::new(block([3.0, 0.0, -4.0], [4.5, 1.0, -2.5]), DAffine3::IDENTITY).gets_wet(false));
    let place =
        |x| DAffine3::from_scale_rotation_translation(dvec3(4.0, 3.0, 4.0), Default::default(), dvec3(x, 1.5, 0.0));
    let porch = rig.world.add_cover_volume(CoverVolume::new(place(0.0))).unwrap();
    let mut hush = CoverVolume::new(place(-4.5));
    (hush.blocks_rain, hush.muffling) = (false, 0.7);
    rig.world.add_cover_volume(hush).unwrap();
    rig.run(0.5, 10);
    assert!(rig.impacts().iter().all(|impact| impact.position.y > 0.1 || impact.position.abs().max_element() > 1.99));
    assert_eq!((rig.stats().rain.splashes.born, rig.soak(DVec3::ZERO), rig.soak(dvec3(3.7, 1.0, -3.2))), (0, 0.0, 0.0));
    let hushed = rig.wetness(DVec3::X * -5.0, Vec3::Y);
    assert!(hushed.soak > 0.9 && hushed.shelter == 0.7, "{hushed:?}");
    rig.world.remove_cover_volume(porch).unwrap();
    rig.run(0.5, 10);
    assert!(rig.soak(DVec3::ZERO) > 0.9 && rig.world.remove_cover_volume(porch).is_err());
}

fn baked_cover_equals_real_time_cover_and_draws_nothing(device: &Device) {
    let mut scene = scene_of(&[ground(), sheet([-2.0; 2], [2.0; 2], 2.5)]);
    let weather = "rain.wind=[2, 0, 1]; cover.near_distance=24";
    let (mut live, folder) = (Rig::wet(device, weather), tempfile::tempdir().unwrap());
    pluvia::SceneSources::add(&mut live.world, &scene).unwrap();
    let file = folder.path().join("yard.pcov");
    BakedCover::bake(device, &scene, live.world.settings()).unwrap().save(&file).unwrap();

    let mut played = Rig::wet(device, &format!("{weather}; cover.file={}", file.display()));
    pluvia::SceneSources::add(&mut played.world, &scene).unwrap();
    for step in 0..8 {
        played.go_to(dvec3(f64::from(step % 4), 1.7, 0.0));
        played.step(0.1);
        let stats = played.stats();
        assert_eq!((stats.wet.tiles_drawn, stats.masks.tiles_drawn, played.world.stale_cover()), (0, 0, None));
    }
    assert!(played.impacts().iter().all(|impact| impact.position.distance(dvec3(0.9, 0.0, 0.45)) > 0.8));
    for (live, played) in live.ask(&yard()).iter().zip(played.ask(&yard())) {
        assert!(
            (live.soak - played.soak).abs() < 0.01 && (live.puddle_depth - played.puddle_depth).abs() < 1e-4,
            "{live:?} {played:?}"
        );
    }
    played.add_mesh(sheet([5.0; 2], [6.0; 2], 1.0));
    assert!(played.world.stale_cover().unwrap().contains("added"));

    // A high roof's long lee is in the map too, and a world takes up a file that has been baked again.
    scene.nodes[1].world_from_model = DAffine3::from_scale(dvec3(5.0, 16.0, 5.0));
    played.set("rain.wind=[4, 0, 0]; drops.min_diameter=2");
    BakedCover::bake(device, &scene, played.world.settings()).unwrap().save(&file).unwrap();
    played.set("");
    let lee: Vec<_> = (24..30).map(|x| WetQuery::new(DVec3::X * f64::from(x))).collect();
    assert!(played.ask(&lee).iter().any(|answer| answer.soak < 0.5) && played.soak(DVec3::Z * 20.0) > 0.9);
}

fn a_baked_cover_spans_half_a_kilometre_in_fine_columns(device: &Device) -> Result<(), Lacks> {
    if device.capabilities().software {
        return Err(Lacks("a GPU, to draw four million columns in good time"));
    }
    let roofs = [-235.0, 235.0].map(|at: f32| sheet([at - 0.5; 2], [at + 0.5; 2], 0.5));
    let scene = scene_of(&[&[sheet([-240.0; 2], [240.0; 2], 0.0)], &roofs[..]].concat());
    let (mut rig, folder) = (Rig::wet(device, "rain.wind=[0, 0, 0]"), tempfile::tempdir().unwrap());
    let file = folder.path().join("wide.pcov");
    BakedCover::bake(device, &scene, rig.world.settings()).unwrap().save(&file).unwrap();
    pluvia::SceneSources::add(&mut rig.world, &scene).unwrap();
    rig.set(&format!("cover.file={}", file.display()));
    for corner in [-235.0, 235.0].map(|at| dvec3(at, 0.0, at)) {
        rig.go_to(corner + DVec3::Y);
        rig.run(0.5, 10);
        assert!(rig.soak(corner + DVec3::X * 0.2) < 0.1 && rig.soak(corner + DVec3::X * 0.8) > 0.9);
    }
    Ok(())
}

fn eaves_drip_by_the_area_that_they_drain_and_outlast_the_rain(device: &Device) {
    // Slopes of 2 m and 4 m that fall to x = -2 and x = 4, and a solid block, whose water runs down its walls.
    let mut rig = Rig::wet(
        device,
        "drops.density=0; drips.rate=40; drips.range=5; drips.linger=1; rain.intensity=10; rain.wind=[0, 0, 0]",
    );
    let slope = |x: f32| quad([[0.0, 3.0, -1.0], [0.0, 3.0, 1.0], [x, 2.0, 1.0], [x, 2.0, -1.0]]);
    rig.add_meshes(&[ground(), slope(-2.0), slope(4.0), block([-2.0, 0.0, 2.5], [2.0, 2.0, 4.0])]);
    rig.run(1.0, 10);
    rig.impacts();
    rig.run(4.0, 10);
    let impacts = rig.impacts();
    let below = |x: f64| {
        impacts.iter().filter(|impact| (impact.position.x - x).abs() < 0.05 && impact.position.y < 0.01).count() as f64
    };
    assert_near("the short slope's drips", below(-2.0), 4.0 * 40.0 * 4.0, 0.15);
    assert_near("the long slope's drips", below(4.0), 8.0 * 40.0 * 4.0, 0.15);
    assert!(
        below(-2.0) + below(4.0) > 0.98 * impacts.len() as f64 && impacts.iter().all(|impact| impact.position.z < 1.1)
    );

    rig.set("rain.intensity=0; wet.time_scale=10; drips.linger=10; puddles.draining_time=10");
    let mut drips_after = |seconds| {
        rig.run(seconds, 4);
        rig.impacts();
        rig.run(0.5, 4);
        rig.impacts().len()
    };
    assert!(drips_after(1.0) > 50 && drips_after(12.0) == 0);
}
