//! Sky, clouds, fog and water at 1080p, with the sun moving and the camera walking.

use anyhow::Result;
use glam::{DAffine3, DVec3, Vec3};
use pluvia::{Light, Source};
use pluvia_assets::Surface;
use serde_json::json;

use crate::report::{Goal, Row};
use crate::samples::Samples;
use crate::screen::{Screen, camera};
use crate::site::{Site, stroll};
use crate::stage::Stage;
use crate::{Bench, shapes};

const PASSES: &[&str] = &["sky/", "clouds/", "fog/", "water/", "composite/"];
const ALL: &[&str] = &["sky.enabled=true", "clouds.enabled=true", "fog.enabled=true", "water.enabled=true"];
/// A ray for every pixel in four, and froxels of 4 by 4 pixels.
const FINEST: &[&str] = &["clouds.cell=1", "fog.cell=4"];

/// `each_frame` is a setting that changes a little with every frame, beside the time of day.
fn walk(bench: &Bench, site: &Site, settings: &[&str], each_frame: Option<&str>) -> Result<Samples> {
    let (mut stage, mut samples) = (Stage::new(&bench.device, site, settings)?, Samples::default());
    // A flood, 1.5 m below the eye, that reaches the horizon.
    let flood = DAffine3::from_translation(site.eye - DVec3::Y * 2.0) * DAffine3::from_scale(DVec3::new(2e4, 1.0, 2e4));
    let flood = Source::new(shapes::mesh(&shapes::cube())?, flood);
    stage.world.add_source(flood.surface(Surface::Water).without_field())?;
    let mut screen = Screen::new(&bench.device, site)?;
    let lamp = |index: u8| site.eye + DVec3::new(f64::from(index % 2) * 5.0 - 2.5, 2.0, -3.0 * f64::from(index));
    screen.lights = (0..32).map(|index| Light::new(lamp(index), Vec3::ONE, 15.0)).collect();
    for frame in 0..bench.samples + 10 {
        if frame == 10 {
            samples = Samples::default();
            bench.wake()?;
        }
        let drift = 1e-4 * frame as f64;
        stage.set(&[&format!("sky.time_of_day={}", 15.0 + drift)])?;
        each_frame.iter().try_for_each(|key| stage.set(&[&format!("{key}={}", 8.0 + drift)]))?;
        screen.camera = camera(site.eye + stroll(stage.time), site.direction, 1.0);
        samples.add(&stage.frame(&screen)?, PASSES);
    }
    Ok(samples)
}

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let sky = |each_frame| walk(bench, &bench.open_air, &ALL[..1], each_frame);
    let alone = Row::new("air: the sky alone, in every pixel", sky(None)?);
    let mut rows = vec![alone.beside("making every table anew", sky(Some("sky.haze"))?).goal(Goal::AtMost(0.1))];
    for (name, site, weather) in [
        ("air: all four, in the flooded scene in a downpour", &bench.site, "rain.intensity=50"),
        ("air: all four, on the open sea in fair weather", &bench.open_air, "rain.intensity=0"),
    ] {
        let settings = [ALL, &[weather, "rain.wind=[3, 0, 2]"]].concat();
        let finest = walk(bench, site, &[&settings, FINEST].concat(), None)?;
        let row = Row::new(name, walk(bench, site, &settings, None)?).beside("the finest clouds and fog", finest);
        rows.push(row.goal(Goal::AtMost(1.2)).facts(json!({ "share_not_sky": site.covered(), "lamps": 32 })));
    }
    Ok(rows)
}
