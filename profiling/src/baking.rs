//! Baking signed distance fields on the CPU and the GPU, and loading and baking a whole scene.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use glam::{IVec3, Vec3};
use mesh_to_sdf::{Grid, SignMethod, Topology, generate_grid_sdf};
use peak_alloc::PeakAlloc;
use pluvia::{Runner, SceneSources, Settings};
use pluvia_assets::{Aabb, FieldCache, Layout, Mesh, Scene};
use rayon::prelude::*;
use serde_json::json;

use crate::report::Row;
use crate::samples::Samples;
use crate::{Bench, shapes};

const RESOLUTION: u32 = 128;

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let rock = shapes::rock();
    let lay_out = || Layout::whole(Arc::new(Mesh::new(&rock.positions, &rock.indices)?), RESOLUTION);
    let layout = lay_out()?;
    let Aabb { min, max } = layout.cell_bounds(IVec3::ZERO);
    let grid = Grid::from_bounding_box(&min.to_array(), &max.to_array(), [RESOLUTION as usize; 3]);
    let (vertices, indices): (Vec<_>, _) =
        (rock.positions.iter().map(Vec3::to_array).collect(), rock.indices.as_flattened());

    let [mut cpu, mut baseline, mut gpu, mut job] = std::array::from_fn(|_| Samples::default());
    for _ in 0..3 {
        cpu.time(|| lay_out().map(|layout| layout.bake(IVec3::ZERO)))?;
        baseline
            .time(|| generate_grid_sdf(&vertices, Topology::TriangleList(Some(indices)), &grid, SignMethod::Raycast));
        job.time(|| layout.job(IVec3::ZERO));
    }
    let mut runner = Runner::new(&bench.device)?;
    for _ in 0..if bench.device.capabilities().software { 1 } else { 15 } {
        bench.raise_gpu_clock()?;
        runner.bake(&layout, IVec3::ZERO)?;
        gpu.add(runner.compute_stream().pass_times(), &[""]);
    }
    let facts = json!({ "triangles": layout.mesh().triangles().len(), "threads": rayon::current_num_threads() });
    Ok(vec![
        Row::new("bake 128³ on the CPU, from bare triangles", cpu.clone())
            .baseline("mesh_to_sdf", baseline)
            .facts(facts),
        Row::new("bake 128³ on the GPU, with upload and readback", gpu).baseline("the CPU baker", cpu),
        Row::new("prepare that job on the CPU", job),
    ])
}

pub fn loading_rows(_: &Bench) -> Result<Vec<Row>> {
    let measure = |models: usize| {
        let folder = tempfile::tempdir()?;
        write_scene(folder.path(), models)?;
        let mut samples = Samples::default();
        PeakAlloc.reset_peak_usage();
        let before = PeakAlloc.current_usage();
        for run in 0..3 {
            samples.time(|| {
                bake_scene(&folder.path().join("scene.toml"), &FieldCache::new(folder.path().join(run.to_string())))
            })?;
        }
        anyhow::Ok((samples, (PeakAlloc.peak_usage() - before) as f64 / f64::from(1 << 20)))
    };
    let ((usual, usual_mib), (large, large_mib)) = (measure(50)?, measure(500)?);
    let facts = json!({ "peak_heap_mib": usual_mib, "larger_peak_heap_mib": large_mib });
    let row = Row::new("load and bake 50 models in 1,000 places", usual);
    Ok(vec![row.baseline("500 models in 10,000 places", large).facts(facts)])
}

/// Writes a scene of distinct models. Each is placed 20 times, and each placement has a mark of its own.
fn write_scene(folder: &Path, models: usize) -> Result<()> {
    let (ball, mut scene) = (shapes::ball(), String::from("version = 1\n"));
    for model in 0..models {
        let mut obj = String::new();
        for Vec3 { x, y, z } in ball.positions.iter().map(|point| point * (2.0 + model as f32 / 1000.0)) {
            writeln!(obj, "v {x} {y} {z}")?;
        }
        for [a, b, c] in ball.indices.iter().map(|corners| corners.map(|vertex| vertex + 1)) {
            writeln!(obj, "f {a} {b} {c}")?;
        }
        std::fs::write(folder.join(format!("{model}.obj")), obj)?;
        for copy in 0..20 {
            let (name, x, z) = (format!("name = 'rock {model} {copy}'"), 4 * model, 4 * copy);
            writeln!(scene, "[[model]]\nfile = '{model}.obj'\n{name}\nposition = [{x}, 0, {z}]")?;
            writeln!(scene, "[[mark]]\nnodes = 'rock {model} {copy}'\nstationary = true")?;
        }
    }
    Ok(std::fs::write(folder.join("scene.toml"), scene)?)
}

fn bake_scene(file: &Path, cache: &FieldCache) -> Result<()> {
    let scene = Scene::load_geometry(file)?;
    let outlines = scene.outline_sources()?;
    let layouts = outlines.iter().map(SceneSources::layouts(&scene, &Settings::default()));
    let layouts = layouts.collect::<Result<Vec<_>, _>>()?;
    let distinct: std::collections::HashMap<_, _> =
        layouts.into_iter().flatten().map(|(layout, _)| (layout.fingerprint(), layout)).collect();
    Ok(distinct.par_iter().try_for_each(|(_, layout)| cache.store(layout, IVec3::ZERO, &layout.bake(IVec3::ZERO)))?)
}
