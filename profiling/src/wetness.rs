//! Cover, wetness and the G-buffer pass at 1080p, while walking through the town.

use anyhow::Result;
use glam::{DAffine3, DVec3, Vec3};
use pluvia::GBuffer;
use pluvia::gpu::{Image, ImageDesc, vk};
use serde_json::json;

use crate::report::{Row, Samples};
use crate::screen::{SIZE, Screen, camera};
use crate::stage::Stage;
use crate::{Bench, aquarium, scenes};

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let mut first = Stage::new(&bench.device, &[])?;
    let Screen { depth, covered, .. } = Screen::new(&bench.device, &mut first, &bench.town, bench.eye)?;
    first.runner.finish()?;
    let image = |format| Image::new(&bench.device, ImageDesc::flat("screen/gbuffer", format, SIZE));
    let normal = image(vk::Format::A2B10G10R10_UNORM_PACK32)?;
    let (albedo, material) = (image(vk::Format::R8G8B8A8_UNORM)?, image(vk::Format::R8G8B8A8_UNORM)?);
    let mut gbuffer = GBuffer::new(&depth, &albedo, &normal, &material, camera(bench.eye, 1.0));
    gbuffer.normals = pluvia::NormalEncoding::Unsigned;

    let walk = |has_van: bool, from_scratch: bool| {
        let (mut stage, mut samples, mut tiles) =
            (Stage::new(&bench.device, &["rain.intensity=50", "rain.wind=[2, 0, 1]"])?, Samples::default(), 0);
        stage.world.add_scene(&bench.town)?;
        let place = |z: f64| {
            DAffine3::from_translation(bench.eye.with_y(1.2) + DVec3::new(1.5, 0.0, z))
                * DAffine3::from_scale(DVec3::new(2.0, 2.0, 5.0))
        };
        let van = stage.world.add_source(pluvia::Source::new(scenes::mesh(&scenes::cube())?, place(-6.0)))?;
        stage.go_to(bench.eye)?;
        stage.world.wet_inputs(stage.view)?;
        stage.warm_up(30)?;
        aquarium::wake(bench)?;
        let frames = if from_scratch { bench.samples.min(8) } else { bench.samples.max(120) };
        for frame in 0..frames {
            stage.go_to(bench.eye + DVec3::NEG_Z * 0.025 * (frame % 400) as f64)?;
            if has_van {
                stage.world.move_source(van, place(-6.0 - 0.05 * frame as f64))?;
            }
            if from_scratch {
                stage.set(&["wet.enabled=false"])?;
                stage.step()?;
                stage.set(&["wet.enabled=true"])?;
            }
            let simulation = stage.step()?.to_vec();
            stage.runner.draw(|commands| {
                [&albedo, &material].into_iter().for_each(|image| commands.clear_image(image, [0.8; 4]));
                commands.clear_image(&normal, (Vec3::Y * 0.5 + 0.5).extend(0.0).into());
                stage.world.wet_gbuffer(commands, stage.view, &gbuffer)
            })?;
            stage.runner.finish()?;
            samples.add(simulation.iter().chain(stage.runner.main_stream().pass_times()), &["wet/"]);
            tiles += stage.stats()?.wet.tiles_drawn;
        }
        anyhow::Ok((samples, json!({ "mean_tiles": f64::from(tiles) / frames as f64, "share_not_sky": covered })))
    };
    let baseline = Some(("drawing both maps anew", walk(false, true)?.0));
    let row = |(name, has_van)| {
        walk(has_van, false).map(|(samples, facts)| Row { name, samples, baseline: baseline.clone(), facts })
    };
    [("wetness: walking, at 1080p", false), ("wetness: the same, with a van driving", true)]
        .into_iter()
        .map(row)
        .collect()
}
