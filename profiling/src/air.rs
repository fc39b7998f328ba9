//! Sky, clouds, fog and water at 1080p, with the sun moving and the camera walking.

use anyhow::Result;
use glam::{DAffine3, DVec3, Vec3};
use pluvia::assets::{Scene, Surface};
use pluvia::{Light, Source};
use serde_json::json;

use crate::report::{Row, Samples};
use crate::screen::{Screen, camera};
use crate::stage::Stage;
use crate::{Bench, aquarium, scenes};

const PASSES: &[&str] = &["sky/", "clouds/", "fog/", "water/", "composite/"];
const ALL: &[&str] = &["sky.enabled=true", "clouds.enabled=true", "fog.enabled=true", "water.enabled=true"];
/// A ray for every pixel in four, and froxels of 4 by 4 pixels.
const FINEST: &[&str] = &["clouds.cell=1", "fog.cell=4"];

/// `each_frame` is a setting that changes a little with every frame, beside the time of day.
fn walk(bench: &Bench, scene: &Scene, settings: &[&str], each_frame: Option<&str>) -> Result<(Samples, f64)> {
    let (mut stage, mut samples) = (Stage::new(&bench.device, settings)?, Samples::default());
    stage.world.add_scene(scene)?;
    // A flood, 1.5 m below the eye, that reaches the horizon.
    let flood =
        DAffine3::from_translation(bench.eye - DVec3::Y * 2.0) * DAffine3::from_scale(DVec3::new(2e4, 1.0, 2e4));
    stage
        .world
        .add_source(Source::new(scenes::mesh(&scenes::cube())?, flood).surface(Surface::Water).without_field())?;
    let mut screen = Screen::new(&bench.device, &mut stage, scene, bench.eye)?;
    let lamp = |index: u8| bench.eye + DVec3::new(f64::from(index % 2) * 5.0 - 2.5, 2.0, -3.0 * f64::from(index));
    screen.lights = (0..32).map(|index| Light::new(lamp(index), Vec3::ONE, 15.0)).collect();
    for frame in 0..bench.samples + 10 {
        if frame == 10 {
            samples = Samples::default();
            aquarium::wake(bench)?;
        }
        let (eye, drift) = (bench.eye + DVec3::NEG_Z * 0.025 * frame as f64, 1e-4 * frame as f64);
        stage.set(&[&format!("sky.time_of_day={}", 15.0 + drift)])?;
        each_frame.iter().try_for_each(|key| stage.set(&[&format!("{key}={}", 8.0 + drift)]))?;
        stage.go_to(eye)?;
        let simulation = stage.step()?.to_vec();
        samples.add(simulation.iter().chain(&screen.draw(&mut stage, camera(eye, 1.0))?), PASSES);
    }
    Ok((samples, screen.covered))
}

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let open = Scene::default();
    let sky = |each_frame| walk(bench, &open, &ALL[..1], each_frame).map(|walked| walked.0);
    let baseline = Some(("making every table anew", sky(Some("sky.haze"))?));
    let mut rows =
        vec![Row { name: "air: the sky alone, in every pixel", samples: sky(None)?, baseline, facts: json!({}) }];
    for (name, scene, weather) in [
        ("air: all four, in the flooded town in a downpour", &bench.town, "rain.intensity=50"),
        ("air: all four, on the open sea in fair weather", &open, "rain.intensity=0"),
    ] {
        let settings = [ALL, &[weather, "rain.wind=[3, 0, 2]"]].concat();
        let (samples, covered) = walk(bench, scene, &settings, None)?;
        let baseline = Some(("the finest clouds and fog", walk(bench, scene, &[&settings, FINEST].concat(), None)?.0));
        rows.push(Row { name, samples, baseline, facts: json!({ "share_not_sky": covered, "lamps": 32 }) });
    }
    Ok(rows)
}
