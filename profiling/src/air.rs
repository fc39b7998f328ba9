//! Sky, clouds, fog and water at 1080p, with the sun moving and the camera walking.

use anyhow::Result;
use glam::{DAffine3, DVec3, Vec3};
use pluvia::{Light, Source};
use pluvia_assets::Surface;
use serde_json::json;

use crate::camera::camera;
use crate::framebuffer::Framebuffer;
use crate::harness::Harness;
use crate::report::{Goal, Row};
use crate::samples::Samples;
use crate::scenario::{Scenario, walk_offset};
use crate::{Bench, shapes};

const PASSES: &[&str] = &[
    "render/sky",
    "render/clouds/",
    "render/fog/",
    "render/water/",
    "sim/waves/",
    "render/open_air/",
    "render/composite/",
];
const ALL: &[&str] =
    &["sky.enabled=true", "clouds.enabled=true", "fog.enabled=true", "water.enabled=true", "wet.enabled=true"];
/// A ray for every pixel in four, and froxels of 4 by 4 pixels.
const FINEST: &[&str] = &["clouds.cell=1", "fog.cell=4"];

/// `each_frame` names a setting that changes a little in every frame, as the time of day does.
fn walk(bench: &Bench, scenario: &Scenario, settings: &[&str], each_frame: Option<&str>) -> Result<Samples> {
    let (mut harness, mut frame) = (Harness::new(&bench.device, scenario, settings)?, 0);
    // A flood, 1.5 m below the eye, that reaches the horizon.
    let flood =
        DAffine3::from_translation(scenario.eye - DVec3::Y * 2.0) * DAffine3::from_scale(DVec3::new(2e4, 1.0, 2e4));
    let flood = Source::new(shapes::mesh(&shapes::cube())?, flood);
    harness.world.add_source(flood.surface(Surface::Water).without_field())?;
    let mut framebuffer = Framebuffer::new(&bench.device, scenario)?;
    let lamp = |index: u8| scenario.eye + DVec3::new(f64::from(index % 2) * 5.0 - 2.5, 2.0, -3.0 * f64::from(index));
    framebuffer.lights = (0..32).map(|index| Light::new(lamp(index), Vec3::ONE, 15.0)).collect();
    bench.sample(10, |samples| {
        let drift = 1e-4 * f64::from(frame);
        frame += 1;
        harness.set(&[&format!("sky.time_of_day={}", 15.0 + drift)])?;
        each_frame.iter().try_for_each(|key| harness.set(&[&format!("{key}={}", 8.0 + drift)]))?;
        framebuffer.camera = camera(scenario.eye + walk_offset(harness.time), scenario.direction, 1.0);
        samples.add(&harness.frame(&framebuffer)?, PASSES);
        Ok(())
    })
}

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let sky = |each_frame| walk(bench, &bench.empty, &ALL[..1], each_frame);
    let alone = Row::new("air: the sky alone, in every pixel", sky(None)?);
    let mut rows = vec![alone.baseline("making every table anew", sky(Some("sky.haze"))?).goal(Goal::AtMost(0.1))];
    for (name, scenario, weather) in [
        ("air: all four, in the flooded scene in a downpour", &bench.scenario, "rain.intensity=50"),
        ("air: all four, on the open sea in fair weather", &bench.empty, "rain.intensity=0"),
    ] {
        let settings = [ALL, &[weather, "rain.wind=[3, 0, 2]"]].concat();
        let finest = walk(bench, scenario, &[&settings, FINEST].concat(), None)?;
        let row = Row::new(name, walk(bench, scenario, &settings, None)?).baseline("the finest clouds and fog", finest);
        rows.push(row.goal(Goal::AtMost(1.2)).facts(json!({ "share_not_sky": scenario.covered(), "lamps": 32 })));
    }
    Ok(rows)
}
