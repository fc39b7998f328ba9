//! Starting, with weather and without; changing it; and what game code hears of it.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper};
use bevy::render::settings::{RenderCreation, WgpuSettings};
use bevy::tasks::block_on;
use bevy_pluvia::pluvia::{DropKind, Fan, glam};
use bevy_pluvia::prelude::*;

use crate::stage::{FLOOR, SKY, Stage, YARD, take_warnings, validated_plugins};
use crate::{example, headless};

#[test]
fn the_example_is_dry_under_its_roof_until_that_is_despawned() {
    assert!(include_str!("../../examples/rain.rs").lines().count() < 40);
    let mut stage = Stage::with(|app| {
        app.add_plugins((validated_plugins().enable::<PipelinedRenderingPlugin>(), PluviaPlugin));
    });
    stage.weather().set("wet.time_scale", 100).unwrap();
    stage.world_mut().run_system_once(example::setup).unwrap();
    let camera = stage.world_mut().query_filtered::<Entity, With<Camera>>().single(stage.world()).unwrap();
    let target = stage.target.clone();
    stage.entity(camera).insert(target);
    stage.run(6);
    assert!(stage.picture().saved("example").streaks(SKY) > 1.0);
    // From steeply above, water is dark and not a mirror.
    stage.entity(camera).get_mut::<Transform>().unwrap().rotate_x(-0.6);
    let roofed = stage.picture().saved("example-roofed");
    assert!(roofed.median(YARD) < 0.85 * roofed.median(FLOOR), "{} is wet", roofed.median(YARD));
    assert!(roofed.streaks(FLOOR) < 0.3 * roofed.streaks(YARD));
    let on_floor = |stage: &mut Stage| {
        let is_on_floor = |at: Vec3| at.y < 0.1 && (-8.0..-0.5).contains(&at.x) && at.z.abs() < 3.0;
        stage.impacts(5).iter().filter(|impact| is_on_floor(impact.position)).count()
    };
    assert_eq!(on_floor(&mut stage), 0);

    let roof = stage.world_mut().query_filtered::<Entity, With<example::Roof>>().single(stage.world()).unwrap();
    stage.entity(roof).despawn();
    stage.run(25);
    assert!(on_floor(&mut stage) > 100);
    let open = stage.picture().saved("example-unroofed");
    assert!(open.median(FLOOR) < 0.85 * roofed.median(FLOOR), "{} is wet", open.median(FLOOR));
}

#[test]
fn impacts_name_what_they_hit_and_a_blend_turns_the_rain_to_snow() {
    let mut stage = Stage::new();
    let ([ground, roof], camera) = (stage.yard(), stage.camera(()));
    let impacts = stage.impacts(3);
    assert!(impacts.len() > 1000);
    for Impact { position, entity, kind, camera: seen_by, .. } in impacts {
        assert_eq!(
            (entity, kind, seen_by),
            (Some(if position.y > 1.0 { roof } else { ground }), DropKind::Rain, camera)
        );
        assert!(position.distance(Vec3::Y * 1.7) < 10.01 && (position.y > 1.0) == (position.x < 0.0), "{position}");
    }

    stage.weather().blend_to(Preset::Snow, 1.0);
    stage.weather().wind = Some(Vec3::X * 0.5);
    stage
        .weather()
        .set("wet.time_scale", 1000)
        .unwrap()
        .set("wind.resolution", 16)
        .unwrap()
        .set("drops.density", 4)
        .unwrap();
    let [early] = stage.conditions([Vec3::X * 4.0]);
    stage.run(45);
    let [floor, yard, air] = stage.conditions([Vec3::X * -6.0, Vec3::X * 4.0, vec3(6.0, 6.0, 0.0)]);
    assert!(early.film > 0.9 && early.snow_depth == 0.0, "{early:?}");
    assert!(floor.snow_depth == 0.0 && floor.shelter > 0.3 && yard.snow_depth > 0.0005, "{floor:?} {yard:?}");
    assert!((0.2..1.0).contains(&air.wind.x), "{air:?}");

    let fan = Fan::new(glam::dvec3(6.0, 6.0, 1.0), glam::Vec3::Z * -20.0, 1.0);
    stage.world_mut().resource_mut::<WeatherEdits>().push(move |world| world.add_fan(fan).map(drop));
    assert!(stage.conditions([vec3(6.0, 6.0, 0.0)])[0].wind.z < -5.0);
}

#[test]
fn a_bad_value_is_logged_once_and_the_weather_can_be_turned_off() {
    let mut stage = Stage::new();
    stage.yard();
    stage.camera(());
    stage.run(2);
    stage.weather().intensity = Some(-1.0);
    assert!(!stage.impacts(2).is_empty());
    let warnings = take_warnings();
    assert!(warnings.len() == 1 && warnings[0].contains("rain.intensity cannot be -1"), "{warnings:?}");

    (stage.weather().intensity, stage.weather().enabled) = (None, false);
    assert!(stage.impacts(2).is_empty());
    let picture = stage.picture();
    assert_eq!((picture.streaks(SKY), picture.median(YARD)), (0.0, picture.median(FLOOR)));
}

#[test]
fn on_another_back_end_it_says_why_once_and_the_game_runs_on() {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.backend_options.noop.enable) = (wgpu::Backends::NOOP, true);
    let instance = wgpu::Instance::new(descriptor);
    let adapter = block_on(instance.request_adapter(&default())).unwrap();
    let (device, queue) = block_on(adapter.request_device(&default())).unwrap();
    let other = RenderCreation::manual(
        device.into(),
        RenderQueue(WgpuWrapper::new(queue).into()),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(WgpuWrapper::new(adapter).into()),
        RenderInstance(WgpuWrapper::new(instance).into()),
    );
    let none = WgpuSettings { backends: None, ..default() }.into();
    for (creation, reason, count) in
        [(other, "Vulkan back end, and this adapter is on Noop", 1), (none, "no 3D renderer", 0)]
    {
        let mut stage = Stage::with(|app| _ = app.add_plugins((PluviaPlugin, headless::plugins(creation))));
        let [_, roof] = stage.yard();
        stage.entity(roof).insert(RainProxy);
        stage.camera(());
        stage.run(5);
        assert_eq!(stage.entity(roof).get::<RenderLayers>() == Some(&RenderLayers::none()), count == 1);
        let status = stage.world().resource::<WeatherStatus>();
        assert!(matches!(status, WeatherStatus::Unavailable(why) if why.contains(reason)), "{status:?}");
        assert_eq!(stage.world_mut().run_system_once(|probe: WeatherProbe| probe.at(Vec3::ZERO)).unwrap(), None);
        assert_eq!(take_warnings().iter().filter(|warning| warning.contains("weather")).count(), count);
    }
}

#[test]
fn with_pipelines_compiled_in_the_background_it_starts_once_they_are() {
    let mut stage = Stage::with(|app| {
        app.add_plugins((validated_plugins().set(bevy::render::RenderPlugin::default()), PluviaPlugin));
        app.insert_resource(WeatherOptions::default());
    });
    stage.yard();
    stage.camera(());
    stage.run(1);
    while *stage.world().resource::<WeatherStatus>() == WeatherStatus::Starting {
        std::thread::sleep(std::time::Duration::from_millis(100));
        stage.run(1);
    }
    assert_eq!(stage.is_rainy([[-4.0, 0.0], [4.0, 0.0]]), [false, true]);
}

#[test]
fn the_main_camera_is_the_one_that_sees_the_world_and_may_look_from_afar() {
    let mut stage = Stage::new();
    stage.yard();
    stage.camera((Camera { order: -1, ..default() }, RenderLayers::layer(1)));
    let camera = stage.camera(());
    assert_eq!(stage.impacts(1).first().map(|impact| impact.camera), Some(camera));

    let isometric = Transform::from_xyz(50.0, 50.0, 50.0).looking_at(Vec3::ZERO, Vec3::Y);
    stage.entity(camera).insert((isometric, WeatherCamera { focus_distance: 85.0, ..default() }));
    let impacts = stage.impacts(2);
    assert!(impacts.len() > 1000 && impacts.iter().all(|impact| impact.position.length() < 12.0));
}
