//! The host thread's time for a frame, and what it allocates, while walking among many sources.

use anyhow::Result;
use glam::{DVec3, dvec3};
use pluvia::{Progress, Step};
use pluvia_gpu::{QueueRole, SparseBinder, Stream};

use crate::framebuffer::Framebuffer;
use crate::harness::{FRAME, Harness};
use crate::instances::{MOVING, RandomInstances};
use crate::report::{Goal, Row};
use crate::samples::{Samples, timed};
use crate::{Bench, HEAP};

/// Square metres of ground for each source.
const ROOM: f64 = 9.0;
/// More than one lap of the walk, after which every list has reached its full capacity.
const FRAMES_TO_SETTLE: usize = 800;

struct Measured {
    own: Samples,
    /// Includes the driver's time: beginning, ending and submitting command buffers, and reading timestamps.
    submitted: Samples,
    /// Bytes.
    allocated: Samples,
}

fn walk(bench: &Bench, still: usize) -> Result<Measured> {
    let (device, side) = (&bench.device, (ROOM * still as f64).sqrt());
    let (scenery, movers) =
        (RandomInstances::new(still, dvec3(side, 0.0, side))?, RandomInstances::new(MOVING, dvec3(20.0, 0.0, 20.0))?);
    let (mut harness, framebuffer) =
        (Harness::new(device, &bench.empty, &[])?, Framebuffer::new(device, &bench.empty)?);
    scenery.add_to(&mut harness.world, DVec3::NEG_Y * 4.0)?;
    let moving = movers.add_to(&mut harness.world, DVec3::ZERO)?;
    let (mut stream, mut binder) = (Stream::new(device, QueueRole::Main, "host")?, SparseBinder::new(device)?);
    let (mut own, mut submitted, mut allocated) = <(Samples, Samples, Samples)>::default();

    let lead_in = FRAMES_TO_SETTLE.min(20 * bench.samples);
    for frame in 1..=lead_in + bench.samples {
        let before = HEAP.total_allocated();
        let (moves, ()) =
            timed(|| harness.walk().and_then(|()| movers.animate(&mut harness.world, &moving, harness.time)))?;
        let Harness { world, view, .. } = &mut harness;
        let progress = Progress::new(frame as u64, frame as u64 - 1);
        let (whole, (step, picture, binds)) = timed(|| {
            stream.submit([], |commands| {
                let (step, binds) = timed(|| world.simulate(commands, Step::new(FRAME), progress))?;
                let (picture, ()) = timed(|| world.draw(commands, *view, &framebuffer.target(world)))?;
                anyhow::Ok((step, picture, binds))
            })
        })?;
        let bytes = HEAP.total_allocated() - before;
        if let Some(binder) = &mut binder {
            binder.submit(progress.frame, binds)?;
            binder.finish()?;
        }
        // Spin, since a thread that slept would wake with a slow clock and cold caches, unlike a game's.
        while stream.poll()? < progress.frame {}
        if frame > lead_in {
            own.push([("moving", moves), ("recording the step", step), ("recording the picture", picture)]);
            submitted.push([("moving", moves), ("recording and submitting", whole)]);
            allocated.push([("heap", bytes as f64)]);
        }
    }
    Ok(Measured { own, submitted, allocated })
}

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let Measured { own, submitted, allocated } = bench.without_pass_timers(|| walk(bench, 10_000))?;
    let row = Row::new("cpu: a frame, with 10,000 still sources and 16 moving", own)
        .baseline("with the driver's submission", submitted)
        .baseline("timing each pass", walk(bench, 10_000)?.own)
        .baseline("ten times the still sources", bench.without_pass_timers(|| walk(bench, 100_000))?.own);
    let allocated = Row::new("cpu: allocated in that frame", allocated).unit("bytes");
    Ok(vec![row.goal(Goal::AtMost(0.1)), allocated.goal(Goal::Never)])
}
