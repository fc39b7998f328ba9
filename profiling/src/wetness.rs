//! Cover, wetness and the G-buffer pass at 1080p, while walking through the town.

use anyhow::Result;
use glam::camera::rh::proj::vulkan::perspective_infinite_reverse;
use glam::{DAffine3, DMat4, DVec3, Vec3};
use pluvia::gpu::{Image, ImageDesc, Region, vk};
use pluvia::{Camera, GBuffer};
use rayon::prelude::*;
use serde_json::json;

use crate::report::{Row, Samples};
use crate::stage::Stage;
use crate::{Bench, aquarium, scenes};

const SIZE: [u32; 2] = [1920, 1080];
const NEAR: f32 = 0.1;

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let projection = perspective_infinite_reverse(1.0, 16.0 / 9.0, NEAR);
    let (town, view_from_clip) = (bench.town.merged_mesh()?, projection.inverse());
    // The depth from where the walk starts serves all of it. It is raycast, since the benchmark has no renderer.
    let depth_at = |index: u32| {
        let at = (glam::uvec2(index % SIZE[0], index / SIZE[0]).as_vec2() + 0.5) / glam::UVec2::from(SIZE).as_vec2();
        let ray = view_from_clip.project_point3((2.0 * at - 1.0).extend(NEAR));
        town.raycast(bench.eye.as_vec3(), ray, 2000.0).map_or(0.0, |hit| NEAR / hit.distance)
    };
    let depths: Vec<_> = (0..SIZE[0] * SIZE[1]).into_par_iter().map(depth_at).collect();
    let image = |format| Image::new(&bench.device, ImageDesc::flat("screen/gbuffer", format, SIZE));
    let (depth, normal) = (image(vk::Format::R32_SFLOAT)?, image(vk::Format::A2B10G10R10_UNORM_PACK32)?);
    let (albedo, material) = (image(vk::Format::R8G8B8A8_UNORM)?, image(vk::Format::R8G8B8A8_UNORM)?);
    let mut gbuffer =
        GBuffer::new(&depth, &albedo, &normal, &material, Camera::new(DMat4::from_translation(-bench.eye), projection));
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
                if frame == 0 {
                    commands.write_image(&depth, Region::whole(&depth), &depths);
                }
                [&albedo, &material].into_iter().for_each(|image| commands.clear_image(image, [0.8; 4]));
                commands.clear_image(&normal, (Vec3::Y * 0.5 + 0.5).extend(0.0).into());
                stage.world.wet_gbuffer(commands, stage.view, &gbuffer)
            })?;
            stage.runner.finish()?;
            samples.add(simulation.iter().chain(stage.runner.main_stream().pass_times()), &["wet/"]);
            tiles += stage.stats()?.wet.tiles_drawn;
        }
        let covered = depths.iter().filter(|&&depth| depth > 0.0).count() as f64 / depths.len() as f64;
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
