//! What the cameras show.

use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::{Hdr, ShadowLodOrigin, Viewport};
use bevy::core_pipeline::prepass::{DeferredPrepass, DeferredPrepassDoubleBuffer, DepthPrepass};
use bevy::pbr::DefaultOpaqueRendererMethod;
use bevy::prelude::*;
use bevy_pluvia::pluvia::assets::volume::{Header, Quality, Role, Voxels, Writer};
use bevy_pluvia::pluvia::glam;
use bevy_pluvia::prelude::*;

use crate::stage::{Extension, FLOOR, Own, Picture, SIZE, SKY, Stage, YARD, validated_plugins};

fn assert_weathered(picture: &Picture, what: &str) {
    let (floor, yard) = (picture.median(FLOOR), picture.median(YARD));
    assert!(floor > 100.0 && yard < 0.85 * floor, "{what}: the floor is {floor}, and the yard {yard}");
    assert!(picture.streaks(SKY) > 1.0, "{what}: no rain shows");
}

#[test]
fn every_kind_of_camera_shows_rain_a_wet_yard_and_a_floor_as_bevy_draws_it() {
    type Kind = fn(&mut EntityWorldMut);
    let kinds: [(&str, Kind); 6] = [
        ("plain", |_| {}),
        ("msaa", |camera| _ = camera.insert(Msaa::Sample4)),
        ("hdr", |camera| _ = camera.insert(Hdr)),
        ("hdr-msaa", |camera| _ = camera.insert((Hdr, Msaa::Sample4))),
        ("taa", |camera| _ = camera.insert((Hdr, TemporalAntiAliasing::default()))),
        ("deferred", |camera| _ = camera.insert((Hdr, DepthPrepass, DeferredPrepass))),
    ];
    let draw_each = |mut stage: Stage| {
        kinds.map(|(name, kind)| {
            if name == "deferred" {
                stage.insert_resource(DefaultOpaqueRendererMethod::deferred());
            }
            let (yard, camera) = (stage.yard(), stage.camera(()));
            kind(&mut stage.entity(camera));
            stage.run(5);
            let picture = stage.picture();
            yard.into_iter().chain([camera]).for_each(|entity| stage.entity(entity).despawn());
            picture
        })
    };
    let without = draw_each(Stage::with(|app| _ = app.add_plugins(validated_plugins())));
    for ((picture, without), (name, _)) in draw_each(Stage::new()).into_iter().zip(without).zip(kinds) {
        let picture = picture.saved(name);
        assert_weathered(&picture, name);
        assert_eq!(picture.median(FLOOR), without.median(FLOOR), "{name}");
    }
}

#[test]
fn split_screen_has_weather_in_the_cameras_that_ask_for_it() {
    let mut stage = Stage::new();
    stage.yard();
    let [_, _, third] = [0, 1, 2].map(|order| {
        let viewport = Viewport {
            physical_position: uvec2(order * SIZE.x / 3, 0),
            physical_size: SIZE / uvec2(3, 1),
            ..default()
        };
        let camera = Camera { viewport: Some(viewport), order: order as isize, ..default() };
        let place = Transform::from_xyz([-6.0, 6.0, 6.0][order as usize], 1.7, 0.0);
        stage.camera((camera, place, Msaa::Sample4, WeatherCamera::default()))
    });
    stage.entity(third).remove::<WeatherCamera>();
    stage.run(5);
    let picture = stage.picture().saved("split");
    let [roofed, rainy, none] =
        [2..31, 35..64, 68..98].map(|x| (picture.median([x.clone(), 88..99]), picture.streaks([x, 2..25])));
    assert!(roofed.0 == none.0 && rainy.0 < 0.85 * none.0, "{roofed:?} {rainy:?} {none:?}");
    assert!(roofed.1 < 1.0 && rainy.1 > 5.0 && none.1 == 0.0, "{roofed:?} {rainy:?} {none:?}");
}

#[test]
fn each_kind_of_light_lights_the_rain_unless_a_shadow_falls_on_it() {
    let mut stage = Stage::new();
    stage.insert_resource(GlobalAmbientLight::NONE);
    stage.weather().set("drops.area", [6, 6]).unwrap().set("drops.density", 500).unwrap();
    let camera = stage.camera(ShadowLodOrigin);
    stage.run(3);
    assert_eq!(stage.picture().streaks(SKY), 0.0);

    // A screen behind the camera, and a level light behind that. It shades the upper half of the picture.
    let (screen, stone) = (stage.add(Cuboid::new(40.0, 20.0, 0.1)), stage.stone());
    stage.spawn((Mesh3d(screen), stone, Transform::from_xyz(0.0, 11.7, 4.0)));
    let (intensity, range, shadow_maps_enabled) = (3e7, 40.0, true);
    // Lights that do not reach, and that take the first layers of Bevy's shadow maps.
    stage.spawn((SpotLight { intensity: 0.0, shadow_maps_enabled, ..default() }, Transform::from_xyz(0.0, 1.0, -2.0)));
    stage.spawn((DirectionalLight { illuminance: 0.0, shadow_maps_enabled, ..default() }, Transform::default()));
    for kind in ["sun", "spot", "point"] {
        let light = stage.spawn(Transform::from_xyz(0.0, 1.7, 8.0));
        match kind {
            "sun" => {
                stage.entity(light).insert(DirectionalLight { illuminance: 3e4, shadow_maps_enabled, ..default() })
            }
            "spot" => stage.entity(light).insert(SpotLight { intensity, range, shadow_maps_enabled, ..default() }),
            _ => stage.entity(light).insert(PointLight { intensity, range, shadow_maps_enabled, ..default() }),
        };
        stage.run(4);
        let picture = stage.picture().saved(kind);
        let (shaded, lit) = (picture.streaks([5..95, 2..35]), picture.streaks([5..95, 65..98]));
        assert!(lit > 2.0 && shaded < 0.1 * lit, "{kind}: {shaded} in the shade, and {lit} out of it");
        stage.entity(light).despawn();
    }

    let sky = EnvironmentMapLight::solid_color(&mut stage.world_mut().resource_mut(), Color::WHITE);
    stage.entity(camera).insert(EnvironmentMapLight { intensity: 900.0, ..sky });
    stage.run(12);
    assert!(stage.picture().streaks(SKY) > 2.0);
}

#[test]
fn rain_behind_a_pane_is_seen_through_it_and_rain_before_it_is_not() {
    let mut stage = Stage::new();
    stage.camera(Msaa::Sample4);
    let (mesh, pane) = (stage.add(Rectangle::new(40.0, 40.0)), stage.spawn(NotRainBlocker));
    let blended = |alpha| StandardMaterial { unlit: true, ..Color::BLACK.with_alpha(alpha).into() };
    let opaque = StandardMaterial { alpha_mode: AlphaMode::Blend, ..blended(1.0) };
    let clear = StandardMaterial {
        specular_transmission: 1.0,
        perceptual_roughness: 0.0,
        ior: 1.0,
        reflectance: 0.0,
        ..default()
    };
    stage.entity(pane).insert((Mesh3d(mesh), StaysDry));
    let mut streaks = |material: StandardMaterial, metres: f32| {
        let material = MeshMaterial3d::<StandardMaterial>(stage.add(material));
        stage.entity(pane).insert((material, Transform::from_xyz(0.0, 0.0, -metres)));
        stage.run(4);
        stage.picture().streaks([2..98, 2..98])
    };
    let (before, hidden) = (streaks(opaque.clone(), 15.0), streaks(opaque, 0.12));
    let (tinted, transmitted) = (streaks(blended(0.7), 0.12), streaks(clear, 0.12));
    let all = format!("{before}, {hidden}, {tinted}, {transmitted}");
    assert!(before > 2.0 && hidden < 0.05 * before, "{all}");
    assert!((0.15 * before..0.75 * before).contains(&tinted) && transmitted > 0.4 * before, "{all}");
}

#[test]
fn snow_lies_on_materials_that_ask_for_it_and_on_no_mesh_that_stays_dry() {
    let mut stage = Stage::with_own_material();
    (stage.weather().preset, stage.weather().intensity) = (Preset::Snow, Some(0.0));
    stage.weather().set("snow.prior_depth", 0.1).unwrap();
    let ([ground, _], _) = (stage.yard(), stage.camera(()));
    let snow = |stage: &mut Stage| {
        stage.run(4);
        let picture = stage.picture();
        picture.median(YARD) - picture.median(FLOOR)
    };
    assert!(snow(&mut stage) > 15.0);
    stage.entity(ground).insert(StaysDry);
    assert_eq!(snow(&mut stage), 0.0);

    let own =
        MeshMaterial3d::<Own>(stage.add(Own { base: Color::srgb(0.5, 0.5, 0.5).into(), extension: Extension {} }));
    stage.entity(ground).remove::<(StaysDry, MeshMaterial3d<StandardMaterial>)>().insert(own);
    assert!(snow(&mut stage) > 15.0);
}

#[test]
fn bevys_sky_stays_until_ours_is_asked_for_and_smoke_is_an_asset() {
    let folder = tempfile::tempdir().unwrap();
    write_smoke(&folder.path().join("smoke.pvol"));
    let assets = AssetPlugin { file_path: folder.path().display().to_string(), ..default() };
    let mut stage = Stage::with(|app| _ = app.add_plugins((validated_plugins().set(assets), PluviaPlugin)));
    stage.weather().preset = Preset::Fair;
    stage.yard();
    stage.spawn((DirectionalLight::default(), Transform::from_xyz(0.0, 1.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let camera = stage.camera(());
    stage.run(3);
    assert_eq!(stage.picture().reds(SKY).last(), Some(&0));

    let sequence = stage.world().resource::<AssetServer>().load("smoke.pvol");
    let smoke = stage.spawn((Volume3d::new(sequence.clone()), Transform::from_xyz(2.0, 1.0, -5.0)));
    while !stage.world().resource::<AssetServer>().is_loaded(&sequence) {
        stage.run(1);
    }
    stage.run(4);
    assert!(stage.picture().saved("smoke").median([70..80, 30..40]) > 60.0);
    stage.entity(smoke).despawn();
    stage.run(2);
    assert_eq!(stage.picture().reds(SKY).last(), Some(&0));

    stage.entity(camera).insert(WeatherCamera::ALL);
    stage.run(3);
    assert!(stage.picture().saved("sky").reds(SKY)[0] > 20);
}

/// A cube of smoke, 2 m a side.
fn write_smoke(path: &std::path::Path) {
    let header =
        Header::new(8.0).with_grid(Role::Density, "cube", glam::DAffine3::from_scale(glam::DVec3::splat(0.25)));
    let mut writer = Writer::new(std::fs::File::create(path).unwrap(), header, Quality::Draft).unwrap();
    let mut voxels = Voxels::default();
    (0..512).for_each(|index| voxels.set(glam::ivec3(index % 8, index / 8 % 8, index / 64), 5.0));
    writer.write(vec![[voxels, default(), default()].into()]).unwrap();
    writer.finish().unwrap();
}

#[test]
fn a_deferred_camera_keeps_dry_what_stays_dry() {
    let mut stage = Stage::new();
    stage.insert_resource(DefaultOpaqueRendererMethod::deferred());
    stage.weather().set("drops.visible", false).unwrap().set("splashes.chance", 0).unwrap();
    stage.yard();
    stage.camera((DepthPrepass, DeferredPrepass, DeferredPrepassDoubleBuffer));
    // Once rain passes through it, only its flag can keep it dry.
    let mat = stage.slab(vec3(3.0, 0.01, -5.0), 5.0);
    for (role, is_dry) in [(WeatherRole::Solid, false), (WeatherRole::Ignored, true)] {
        stage.entity(mat).insert(role);
        stage.run(4);
        let picture = stage.picture();
        assert_eq!(picture.median(YARD) == picture.median(FLOOR), is_dry, "{role:?}");
    }
}
