//! The sky, the clouds and the fog against plain references.

use glam::{DAffine3, DMat4, DVec3, Vec3, dvec3};
use pluvia::{FogBank, Light, Output, ShadowView, Shadows};
use pluvia_gpu::{Device, Image, ImageDesc, vk};

use crate::atmosphere::Atmosphere;
use crate::picture::{Picture, SIZE, Shot};
use crate::rig::{ENVIRONMENT, Rig, assert_near};
use crate::shapes::{ground, sheet};

crate::tests![
    the_sky_matches_a_path_tracer,
    aerial_perspective_is_right_at_any_distance,
    uniform_fog_follows_beer_and_lambert,
    a_layer_of_fog_is_right_from_far_above,
    fog_is_lit_and_shadowed_by_sun_and_lamps,
    haze_follows_the_rain_and_is_absent_under_cover,
    the_sky_and_lightning_light_rain_haze_and_clouds,
    media_leave_no_halo_at_an_edge,
    clouds_move_with_the_wind_and_leave_no_trail_after_a_cut,
    a_surface_is_as_deep_in_a_cloud_as_it_should_be,
    fog_banks_are_checked,
];

const CLEAR_SKY: &str = "sky.enabled=true; sky.ground_colour=[0, 0, 0]; sky.sun_size=0; sky.night=[0, 0, 0]";
const EVEN_FOG: &str = "fog.enabled=true; fog.falloff=1000000; fog.base=1000; fog.blur=0; fog.cell=6";

#[track_caller]
fn assert_colour(what: &str, value: Vec3, expected: DVec3, tolerance: f64) {
    let allowed = tolerance * expected + 0.1 * tolerance * expected.max_element();
    assert!((value.as_dvec3() - expected).abs().cmple(allowed).all(), "{what} is {value}, and not {expected}");
}

fn reference(rig: &Rig, shot: &Shot) -> (Atmosphere, DVec3) {
    let air = Atmosphere { sky: rig.world.settings().sky.clone(), sun: shot.lighting.sun_direction.normalize().into() };
    let eye = DVec3::Y * (air.radius() + shot.eye().y);
    (air, eye)
}

/// The lookup tables treat multiple scattering as isotropic, which is least accurate under a low sun.
fn the_sky_matches_a_path_tracer(device: &Device) {
    let mut rig = Rig::dry(device, CLEAR_SKY);
    for (altitude, pitch, sun, tolerance) in [
        (2.0, 0.5, Vec3::new(0.3, 0.8, -0.4), 0.12),
        (2.0, 0.5, Vec3::new(0.1, 0.04, -1.0), 0.16),
        (9e3, 0.0, Vec3::new(1.0, 0.5, 0.4), 0.12),
        (4e5, -0.9, Vec3::new(0.0, 1.0, 1.0), 0.12),
    ] {
        let mut shot = Shot::new(DVec3::Y * altitude, dvec3(0.0, altitude + pitch, -1.0));
        (shot.lighting.sun_direction, shot.lighting.sun) = (sun, Vec3::splat(100.0));
        let (picture, (air, eye)) = (shot.take(&mut rig), reference(&rig, &shot));
        for pixel in [[75, 25], [10, 60], [90, 92]] {
            let expected = 100.0 * air.radiance(eye, shot.ray(pixel), f64::MAX);
            assert_colour(&format!("{pixel:?} from {altitude} m, under {sun}"), picture.at(pixel), expected, tolerance);
        }
    }
}

fn aerial_perspective_is_right_at_any_distance(device: &Device) {
    let mut rig = Rig::dry(device, CLEAR_SKY);
    let cases = [(2.0, 0.02, 300.0), (2.0, 0.02, 2e4), (15e3, 0.0, 1.28e5), (15e3, 0.0, 2e5), (15e3, -0.01, 6e5)];
    for (altitude, pitch, metres) in cases.into_iter().chain([(4e5, -1.0, 5.8e5)]) {
        let mut shot = Shot::new(DVec3::Y * altitude, dvec3(0.0, altitude + pitch, -1.0)).facing_a_wall(metres);
        (shot.lighting.sun_direction, shot.lighting.sun) = (Vec3::new(0.5, 1.0, 0.3), Vec3::splat(4.0));
        let ((air, eye), pixel) = (reference(&rig, &shot), [75, 49]);
        let [light, through] = shot.light_and_transmittance(&mut rig).map(|picture| picture.at(pixel));
        let what = format!("{metres} m from {altitude} m up");
        assert_colour(&what, through, air.transmittance(eye, shot.ray(pixel), metres, 400), 0.025);
        assert_colour(&what, light, 4.0 * air.radiance(eye, shot.ray(pixel), metres), 0.15);
    }
}

fn uniform_fog_follows_beer_and_lambert(device: &Device) {
    let mut rig = Rig::dry(device, &format!("{EVEN_FOG}; fog.colour=[1, 0.5, 0.25]"));
    for (density, metres) in [(0.5, 0.7), (0.1, 13.0), (0.02, 100.0), (0.0002, 9000.0)] {
        rig.set(&format!("fog.density={density}"));
        let flat = Shot::evenly_lit(DVec3::ZERO, DVec3::NEG_Z).orthographic(4.0).facing_a_wall(metres);
        let shots =
            [(Shot::evenly_lit(DVec3::ZERO, dvec3(0.0, -0.6, -1.0)).facing_a_wall(metres), false), (flat, true)];
        for (shot, is_flat) in shots {
            let [light, through] = shot.light_and_transmittance(&mut rig);
            let layer = shot.take_with(&mut rig, &(), |target, ()| target.output = Output::Layer);
            assert!(light.difference(&layer) < 1e-3, "a layer holds the same light");
            for pixel in [[75, 50], [12, 12], [130, 80]] {
                let path = if is_flat { metres } else { metres / shot.ray(pixel).dot(shot.forward()) };
                let (expected, what) = ((-density * path).exp(), format!("{path} m at {density}"));
                assert_colour(&what, through.at(pixel), DVec3::splat(expected), 0.015);
                assert_colour(&what, light.at(pixel), dvec3(1.0, 0.5, 0.25) * (1.0 - expected), 0.015);
            }
        }
    }
}

/// At that distance, a froxel slice is many times as thick as the layer.
fn a_layer_of_fog_is_right_from_far_above(device: &Device) {
    let mut rig = Rig::dry(device, "fog.enabled=true; fog.density=0.02; fog.falloff=20; fog.blur=0");
    for (altitude, height) in [(700.0, 0.0), (2100.0, 0.0), (2300.0, 30.0)] {
        let shot = Shot::evenly_lit(DVec3::Y * altitude, dvec3(0.0, 0.0, -1.0)).facing_a_wall(altitude - height);
        let expected = (-0.02 * 20.0 * (-height / 20.0f64).exp()).exp();
        assert_colour("the transmittance", shot.transmittance(&mut rig).centre(), DVec3::splat(expected), 0.03);
    }
}

fn fog_is_lit_and_shadowed_by_sun_and_lamps(device: &Device) {
    let mut rig = Rig::dry(device, &format!("{EVEN_FOG}; fog.density=0.001; fog.forwardness=0"));
    let mut shot = Shot::new(DVec3::ZERO, DVec3::NEG_Z).facing_a_wall(40.0);
    (shot.lighting.sky, shot.lighting.ground, shot.lighting.sun) = (Vec3::ZERO, Vec3::ZERO, Vec3::splat(100.0));
    // Everything right of the eye is behind this map.
    let map = Image::new(device, ImageDesc::flat("test/shadows", vk::Format::R32_SFLOAT, [4; 2])).unwrap();
    rig.submit(|commands| commands.clear_image(&map, [0.0; 4]));
    let clip_from_world = DMat4::from_translation(dvec3(-1.0, 0.0, 0.5)) * DMat4::from_scale(DVec3::splat(0.005));
    let shadows = (map, [ShadowView::new(clip_from_world, false)]);
    let mut take = |shot: &Shot| {
        shot.take_with(&mut rig, &shadows, |target, (map, views)| target.shadows = Some(Shadows::new(map, views, 0..1)))
    };
    let (sunlit, ray) = (take(&shot), shot.ray([40, 50]));
    let scattered = 0.001 / (4.0 * std::f64::consts::PI) * 100.0;
    assert_near("sunlit fog", sunlit.at([40, 50]).x.into(), scattered * 40.0 / -ray.z * 0.98, 0.03);
    assert_eq!(sunlit.at([110, 50]), Vec3::ZERO);

    let mut lamp = Light::new(dvec3(0.0, 3.0, -10.0), Vec3::splat(100.0), 1000.0);
    (lamp.shadows, shot.lighting.sun) = (0..1, Vec3::ZERO);
    shot.lights.push(lamp);
    let glow = |step: u32| (ray * (f64::from(step) + 0.5) / 100.0).distance_squared(shot.lights[0].position).recip();
    let expected = scattered * (0..(4000.0 / -ray.z) as u32).map(glow).sum::<f64>() / 100.0;
    let lamplit = take(&shot);
    assert_near("lamplit fog", lamplit.at([40, 50]).x.into(), expected, 0.05);
    assert_eq!(lamplit.at([110, 50]), Vec3::ZERO);
}

fn haze_follows_the_rain_and_is_absent_under_cover(device: &Device) {
    let cover = "cover.near_distance=32; cover.near_resolution=64; cover.far_distance=0; cover.rays=1";
    let mut rig = Rig::new(device, &format!("{EVEN_FOG}; {cover}; fog.density=0; fog.rain_haze=20; drops.density=0"));
    rig.add_mesh(ground());
    rig.add_mesh(sheet([-30.0, -30.0], [0.0, 30.0], 3.0));
    let shot = Shot::evenly_lit(DVec3::Y * 1.7, dvec3(0.0, 1.7, -1.0)).orthographic(8.0).facing_a_wall(6.0);
    for intensity in [10.0, 100.0f64] {
        rig.set(&format!("rain.intensity={intensity}"));
        rig.step(0.0);
        shot.take(&mut rig);
        rig.step(0.0);
        let picture = shot.take(&mut rig);
        let expected = 1.0 - (-20.0 * 1.65e-4 * intensity.powf(0.63) * 6.0).exp();
        assert_near("haze in the open", picture.at([130, 50]).x.into(), expected, 0.02);
        assert_eq!(picture.at([20, 50]), Vec3::ZERO);
    }
}

fn the_sky_and_lightning_light_rain_haze_and_clouds(device: &Device) {
    let mut rig = Rig::new(device, "sky.enabled=true; wet.enabled=false; drops.density=200; fog.density=0");
    rig.step(0.1);
    let mut shot = Shot::new(DVec3::Y * 2.0, dvec3(0.0, 2.5, -1.0)).facing_a_wall(5.0);
    (shot.lighting.sky, shot.lighting.ground, shot.lighting.sun) = (Vec3::X * 1e3, Vec3::X * 1e3, Vec3::splat(50.0));
    shot.lighting.sun_direction = Vec3::new(0.0, -0.02, 1.0);
    let rain: Vec3 = shot.take(&mut rig).0.iter().sum();
    assert!(rain.z > rain.x && rain.x > 1.0, "after sunset, rain has the sky's blue and not the host's red: {rain}");

    let open = Shot { depth: vec![0.0; shot.depth.len()], ..shot.clone() };
    for (part, settings, shot) in [
        ("rain", "", &shot),
        ("haze", "drops.visible=false; fog.enabled=true; fog.rain_haze=50", &shot),
        ("clouds", "fog.enabled=false; clouds.enabled=true", &open),
    ] {
        rig.set(settings);
        rig.run(0.75, 4);
        let before = shot.take(&mut rig).brightness();
        rig.world.strike(dvec3(0.0, 0.0, 1500.0)).unwrap();
        assert!(shot.take(&mut rig).brightness() > 1.8 * before, "a flash behind the camera does not light the {part}");
    }
    assert_eq!(rig.world.flash().map(|flash| flash.position.z), Some(1500.0));
    rig.world.strike(dvec3(0.0, 0.0, -1500.0)).unwrap();
    let bolt = open.take(&mut rig);
    assert!(bolt.0.iter().any(|pixel| f64::from(pixel.y) > 3.0 * bolt.brightness()), "there is no bolt");
}

fn cloudscape() -> Shot {
    let mut shot = Shot::new(DVec3::Y * 2.0, dvec3(0.0, 2.4, -1.0));
    shot.lighting.sun = Vec3::splat(10.0);
    shot
}

fn media_leave_no_halo_at_an_edge(device: &Device) {
    let mut rig = Rig::dry(device, &format!("{ENVIRONMENT}; fog.density=0.01; fog.blur=0; clouds.coverage=0.7"));
    let is_near = |index: usize| (index as u32 % SIZE[0] + index as u32 / SIZE[0] / 3) % 7 < 2;
    let mut railings = cloudscape();
    railings.depth.iter_mut().enumerate().for_each(|(index, depth)| *depth = if is_near(index) { 0.1 } else { 0.0 });
    let [mixed, open, walled] = [railings, cloudscape(), cloudscape().facing_a_wall(1.0)].map(|shot| {
        rig.cut();
        shot.take(&mut rig)
    });
    let sorted = (0..mixed.0.len()).map(|index| if is_near(index) { walled.0[index] } else { open.0[index] });
    assert!(mixed.difference(&Picture(sorted.collect())) < 1e-4);
}

fn clouds_move_with_the_wind_and_leave_no_trail_after_a_cut(device: &Device) {
    let mut rig =
        Rig::dry(device, &format!("{ENVIRONMENT}; clouds.coverage=0.6; rain.wind=[8, 0, 0]; clouds.speed=500"));
    let first = cloudscape().take(&mut rig);
    let mut elsewhere = Shot::new(dvec3(900.0, 1700.0, 0.0), DVec3::X * 2000.0);
    elsewhere.lighting.sun = Vec3::X * 500.0;
    (0..3).for_each(|_| drop(elsewhere.take(&mut rig)));
    rig.cut();
    assert!(cloudscape().take(&mut rig) == first, "a cut left a trace");

    rig.step(0.25);
    let mut following = cloudscape();
    following.camera.view_from_world *= DMat4::from_translation(DVec3::X * -1000.0);
    let [stayed, followed] = [cloudscape(), following].map(|shot| {
        rig.cut();
        first.difference(&shot.take(&mut rig))
    });
    assert!(followed < 0.01 && stayed > 0.1, "{followed} with the wind, and {stayed} without");
}

fn a_surface_is_as_deep_in_a_cloud_as_it_should_be(device: &Device) {
    let mut rig = Rig::dry(device, "clouds.enabled=true; clouds.coverage=1; clouds.size=20000; clouds.density=0.01");
    let mut depth_at = |metres| {
        rig.cut();
        let inside = Shot::evenly_lit(DVec3::Y * 1800.0, dvec3(0.0, 1800.0, -1.0)).facing_a_wall(metres);
        -f64::from(inside.transmittance(&mut rig).centre().x).ln()
    };
    // So wide a cloud is even along a level line.
    let [near, middle, far] = [20.0, 100.0, 300.0].map(&mut depth_at);
    assert!((0.3..1.05).contains(&middle), "{middle}");
    assert_near("the depth at 20 m", near, middle / 5.0, 0.1);
    assert_near("the depth at 300 m", far, middle * 3.0, 0.1);
}

fn fog_banks_are_checked(device: &Device) {
    let mut rig = Rig::new(device, "");
    let bank = rig.world.add_fog_bank(FogBank::new(DAffine3::IDENTITY, 1.0)).unwrap();
    rig.world.remove_fog_bank(bank).unwrap();
    assert!(rig.world.remove_fog_bank(bank).is_err());
    assert!(rig.world.add_fog_bank(FogBank::new(DAffine3::ZERO, 1.0)).is_err());
}
