//! Streaming: driving through copies of the scene, laid end to end, in chunks that are added ahead and removed behind.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::Result;
use glam::{DAffine3, DVec3};
use pluvia::{Source, SourceId, Step, World};
use pluvia_assets::Mesh;
use rayon::prelude::*;
use serde_json::json;

use crate::Bench;
use crate::camera::camera;
use crate::framebuffer::Framebuffer;
use crate::harness::{FRAME, Harness};
use crate::queues::HostLoad;
use crate::report::{Goal, Row};
use crate::samples::{Samples, timed};
use crate::scenario::Scenario;
use crate::street::{PlacedMesh, Street};

/// Metres a frame, at 30 m/s.
pub const STRIDE: f64 = 30.0 * FRAME as f64;
/// A chunk's length in metres, and how many are held on each side of the view.
const CHUNK: f64 = 32.0;
const HELD: i64 = 5;

/// The sources of each chunk. Every copy of the street has distinct meshes, which must be uploaded and baked.
fn chunks(street: &Street, metres: f64) -> Result<BTreeMap<i64, Vec<Source>>> {
    let mut chunks = BTreeMap::<_, Vec<_>>::new();
    let distinct: HashMap<_, _> =
        street.pieces.iter().map(|piece| (Arc::as_ptr(&piece.mesh).addr(), &piece.mesh)).collect();
    for copy in -1..=((metres + HELD as f64 * CHUNK) / street.length).ceil() as i32 {
        let varied = |(&address, mesh): (&usize, &&Arc<Mesh>)| {
            let corners = mesh.triangles().as_flattened().iter().map(|corner| corner * (1.0 + 1e-5 * copy as f32));
            Ok((address, Arc::new(Mesh::from_corners(&corners.collect::<Vec<_>>())?)))
        };
        let meshes = distinct.par_iter().map(varied).collect::<Result<HashMap<_, _>>>()?;
        for PlacedMesh { mesh, pose, surface, along } in &street.pieces {
            let shift = street.length * f64::from(copy);
            let pose = DAffine3::from_translation(street.heading * shift) * *pose;
            let source = Source::new(meshes[&Arc::as_ptr(mesh).addr()].clone(), pose).surface(*surface);
            chunks.entry(((along + shift) / CHUNK).floor() as i64).or_default().push(source);
        }
    }
    Ok(chunks)
}

/// The chunks of a drive: those that are still to come, and those that the world holds.
pub struct Route {
    pub heading: DVec3,
    waiting: BTreeMap<i64, Vec<Source>>,
    held: BTreeMap<i64, Vec<SourceId>>,
    /// How many sources have been added.
    streamed: usize,
}

impl Route {
    /// Prepares a drive of so many frames, and gives the world the street's surroundings.
    pub fn new(world: &mut World, scenario: &Scenario, frames: usize) -> Result<Self> {
        let street = Street::of(scenario)?;
        world.add_sources(street.surroundings.iter().map(|piece| piece.source(DAffine3::IDENTITY)))?;
        let waiting = chunks(&street, frames as f64 * STRIDE)?;
        Ok(Self { heading: street.heading, waiting, held: BTreeMap::new(), streamed: 0 })
    }

    /// Adds the chunks that have come within reach by a frame, and removes those that are left behind.
    pub fn stream(&mut self, world: &mut World, frame: usize) -> pluvia::Result<()> {
        let here = (frame as f64 * STRIDE / CHUNK) as i64;
        for (chunk, sources) in self.waiting.extract_if(..=here + HELD, |_, _| true) {
            self.streamed += sources.len();
            self.held.insert(chunk, world.add_sources(sources)?);
        }
        self.held.extract_if(..here - HELD, |_, _| true).try_for_each(|(_, sources)| world.remove_sources(&sources))
    }
}

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let (scenario, frames, lead_in) = (&bench.scenario, 3 * bench.samples, bench.samples);
    let mut harness = Harness::new(&bench.device, &bench.empty, &[])?;
    let mut route = Route::new(&mut harness.world, scenario, lead_in + frames)?;
    let (mut framebuffer, host) = (Framebuffer::new(&bench.device, scenario)?, HostLoad::new(&bench.device)?);

    let (mut passes, mut clock, mut most_pages) = (Samples::default(), Samples::default(), 0);
    for frame in 0..lead_in + frames {
        let Harness { world, runner, view, .. } = &mut harness;
        let eye = scenario.eye + route.heading * (frame as f64 * STRIDE);
        framebuffer.camera = camera(eye, scenario.direction, 1.0);
        let (streaming, ()) = timed(|| route.stream(world, frame))?;
        let (recording, ()) = timed(|| {
            world.track(*view, pluvia::Tracking::new(eye, scenario.direction))?;
            runner.simulate(world, Step::new(FRAME))?;
            let target = framebuffer.target(world);
            runner.draw(|commands| world.draw(commands, *view, &target))
        })?;
        let (waiting, ()) = timed(|| runner.finish())?;
        if frame >= lead_in {
            let simulation = runner.compute_stream().pass_times().to_vec();
            passes.add(simulation.iter().chain(runner.main_stream().pass_times()), &[""]);
            clock.push([("adding and removing", streaming), ("recording", recording), ("waiting", waiting)]);
        }
        // A simulated host frame gives the bakes time to run, and keeps the GPU's clock up.
        runner.draw(|commands| host.shade(commands, &framebuffer))?;
        runner.finish()?;
        most_pages = most_pages.max(harness.stats()?.masks.fine_pages);
    }
    let facts =
        json!({ "metres": frames as f64 * STRIDE, "sources_streamed": route.streamed, "most_fine_pages": most_pages });
    Ok(vec![
        Row::new("driving: every rain pass", passes).goal(Goal::WorstWithinTimesMedian(3.0)).facts(facts),
        Row::new("driving: by the clock, with the CPU's work and page binds", clock)
            .goal(Goal::WorstWithinTimesMedian(3.0)),
    ])
}
