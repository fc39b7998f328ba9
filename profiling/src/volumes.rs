//! Converting `.vdb` files, and drawing eight volumes that overlap.

use std::io::Cursor;

use anyhow::Result;
use glam::{DAffine3, DQuat, DVec3, IVec3, Vec3, dvec3};
use pluvia::{Light, Volume};
use pluvia_assets::volume::{Frame, Header, Quality, Role, VolumeFile, Voxels, Writer};
use pluvia_assets::{Conversion, ConversionOptions};
use rayon::prelude::*;
use serde_json::json;

use crate::Bench;
use crate::framebuffer::Framebuffer;
use crate::harness::Harness;
use crate::report::{Goal, Row};
use crate::samples::Samples;

const VOXELS: IVec3 = IVec3::new(96, 160, 96);

/// A billowing column of smoke with a burning foot, in which every brick changes with every frame.
fn plume() -> Result<VolumeFile> {
    let frame = |frame: u32| {
        let mut grids: [Voxels; 3] = Default::default();
        for index in 0..VOXELS.element_product() {
            let voxel = IVec3::new(index % VOXELS.x, index / VOXELS.x % VOXELS.y, index / VOXELS.x / VOXELS.y);
            let at = voxel.as_vec3() / VOXELS.as_vec3() - Vec3::new(0.5, 0.0, 0.5);
            let billow = |waves: f32| {
                (at * waves - Vec3::Y * frame as f32 * std::f32::consts::FRAC_PI_4).map(f32::sin).element_product()
            };
            let body = (0.16 + 0.2 * at.y - at.with_y(0.0).length() + 0.08 * billow(17.0) + 0.03 * billow(47.0))
                .min(1.0 - at.y);
            grids[0].set(voxel, (10.0 * body).clamp(0.0, 1.0));
            grids[1].set(voxel, (10.0 * body - 4.0 * at.y).clamp(0.0, 1.0));
        }
        Frame::from(grids)
    };
    let (mut header, mut bytes) = (Header::new(24.0), vec![]);
    for role in [Role::Density, Role::Flame] {
        header = header.with_grid(role, role.name(), DAffine3::IDENTITY);
    }
    let mut writer = Writer::new(&mut bytes, header, Quality::Standard)?;
    writer.write((0..8).into_par_iter().map(frame).collect())?;
    writer.finish()?;
    Ok(VolumeFile::from_reader("plume", Cursor::new(bytes))?)
}

fn drawing(bench: &Bench, file: &VolumeFile, settings: &[&str]) -> Result<Samples> {
    let settings = [&["rain.intensity=0", "volumes.enabled=true"], settings].concat();
    let mut harness = Harness::new(&bench.device, &bench.empty, &settings)?;
    let [low, high] = file.header().bounds();
    for index in 0..8u8 {
        let turn = DQuat::from_rotation_y(index.into());
        let place = dvec3(0.6 * (f64::from(index) - 3.5), -2.5, -6.0 - f64::from(index % 2));
        let pose = DAffine3::from_scale_rotation_translation(DVec3::splat(5.0 / (high.y - low.y)), turn, place);
        let id = harness.world.add_volume(Volume::new(file.clone(), pose))?;
        harness.world.seek_volume(id, 0.047 * f64::from(index))?;
    }
    let mut framebuffer = Framebuffer::new(&bench.device, &bench.empty)?;
    framebuffer.lights =
        (0..4).map(|index| Light::new(dvec3(2.0 * f64::from(index) - 3.0, 1.0, -4.0), Vec3::ONE, 12.0)).collect();
    bench.sample(30, |samples| {
        harness.step()?;
        samples.add(harness.draw(&framebuffer)?, &["render/volumes/", "transfer", "render/sky"]);
        Ok(())
    })
}

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let file = plume()?;
    let baseline = drawing(bench, &file, &["volumes.cell=1"])?;
    let facts = json!({ "voxels": VOXELS.to_array(), "bricks_in_a_frame": file.brick_counts().max(), "lamps": 4 });
    let name = "volumes: eight that overlap, burning and playing, at 1080p";
    let row = Row::new(name, drawing(bench, &file, &[])?).baseline("a ray for every pixel", baseline);
    let mut rows = vec![row.goal(Goal::AtMost(1.5)).facts(facts)];

    let Some(input) = &bench.vdb else { return Ok(rows) };
    let (folder, mut bytes) = (tempfile::tempdir()?, 0);
    let mut convert = |threads: usize| {
        let (pool, mut samples) = (rayon::ThreadPoolBuilder::new().num_threads(threads).build()?, Samples::default());
        for _ in 0..5 {
            let work =
                || Conversion::plan(input, ConversionOptions::default())?.write(folder.path().join("out.pvol"), || {});
            bytes = samples.time(|| pool.install(work))?.source_bytes;
        }
        anyhow::Ok(samples)
    };
    let (alone, samples) = (convert(1)?, convert(0)?);
    let rate = |samples: &Samples| bytes as f64 / 1e3 / samples.median();
    let facts = json!({ "mb_a_second": rate(&samples), "on_one_thread": rate(&alone), "threads": rayon::current_num_threads() });
    rows.push(Row::new("volumes: converting, on all cores", samples).baseline("on one thread", alone).facts(facts));
    Ok(rows)
}
