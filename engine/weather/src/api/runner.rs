//! Where the two queues meet: submits the simulation to one and the picture to the other. Each waits for a `SyncPoint`
//! of the other, which is a value of its timeline semaphore.

use glam::IVec3;
use pluvia_assets::{Field, Layout};
use pluvia_gpu::{Commands, Device, QueueRole, SparseBinder, Stream, SyncPoint, Trace};

use super::World;
use crate::collision::tiers::{GpuBaker, Job};
use crate::frame::{Progress, Result, Step};

/// Submits one world's work. While frame N is drawn on the main queue, frame N + 1 is simulated on the compute queue.
///
/// On a device with one queue, the same work runs in order.
pub struct Runner {
    main: Stream,
    compute: Stream,
    binder: Option<SparseBinder>,
    frame: u64,
    /// The end of all drawing submitted before the last step. The next step waits for it, since it overwrites the
    /// copies which that drawing reads.
    drawn_earlier: SyncPoint,
}

impl Runner {
    /// A runner on the device's own queues.
    pub fn new(device: &Device) -> Result<Self> {
        let main = Stream::new(device, QueueRole::Main, "main queue")?;
        let compute = Stream::new(device, QueueRole::Compute, "compute queue")?;
        Ok(Self { drawn_earlier: main.latest(), main, compute, binder: SparseBinder::new(device)?, frame: 0 })
    }

    /// Submits one step of every view of `world`.
    pub fn simulate(&mut self, world: &mut World, step: Step) -> Result<()> {
        step.check()?;
        self.submit_step(world, step).inspect_err(|_| world.discard_gpu_state())
    }

    /// Submits `passes` to the main queue, after the latest step. Call [`World::draw`] among them.
    pub fn draw<R, E: From<pluvia_gpu::Error>>(
        &mut self,
        passes: impl FnOnce(&mut Commands<'_>) -> std::result::Result<R, E>,
    ) -> std::result::Result<R, E> {
        self.main.submit([&self.compute.latest()], passes)
    }

    /// Bakes one cell's distance field on the compute queue, as accurately as [`Layout::bake`], and waits for it.
    pub fn bake(&mut self, layout: &Layout, cell: IVec3) -> Result<Field> {
        let (mut baker, mut job, mut baked) = (GpuBaker::default(), Some(((), Job::new(layout, cell))), None);
        self.compute.submit([], |commands| baker.work(commands, f32::INFINITY, || job.take()))?;
        self.frame += 1;
        self.compute.finish()?;
        baker.receive(|(), field| baked = Some(field));
        Ok(baked.ok_or(pluvia_gpu::Error::DeviceLost("a bake"))??)
    }

    /// Saves the weather's state for [`World::restore_state`]. It takes a step of no time, and waits for that.
    pub fn save_state(&mut self, world: &mut World) -> Result<Vec<u8>> {
        world.request_state();
        self.simulate(world, Step::new(0.0))?;
        self.compute.finish()?;
        world.take_state().ok_or(pluvia_gpu::Error::DeviceLost("a save"))?.into_bytes()
    }

    /// Waits for both queues and for sparse binds, so that counts, probes and times are up to date.
    pub fn finish(&mut self) -> Result<()> {
        self.binder.as_mut().map_or(Ok(()), SparseBinder::finish)?;
        self.compute.finish()?;
        Ok(self.main.finish()?)
    }

    /// Adds all later work to `trace`: its recording on the CPU, and its passes on both queues.
    pub fn set_trace(&mut self, trace: Option<Trace>) {
        self.compute.set_trace(trace.clone());
        self.main.set_trace(trace);
    }

    /// The main queue's stream, for a swapchain's semaphores and the drawing's pass times.
    pub fn main_stream(&mut self) -> &mut Stream {
        &mut self.main
    }

    /// The compute queue's stream, for the simulation's pass times and its sync points.
    pub fn compute_stream(&self) -> &Stream {
        &self.compute
    }

    fn submit_step(&mut self, world: &mut World, step: Step) -> Result<()> {
        if step.wait_for_bakes {
            self.compute.finish()?;
            self.binder.as_mut().map_or(Ok(()), SparseBinder::finish)?;
        }
        if world.colliders.has_gathered_vertices() || world.views.values().any(|view| view.lends_collision) {
            // The step cannot overlap the main queue's work so far, the host's own submissions included.
            self.main.submit([], |commands| commands.status())?;
            self.drawn_earlier = self.main.latest();
        }
        let mut progress = Progress::new(self.frame + 1, self.compute.poll()?);
        // Rely only on binds that their timeline shows to be complete, so that neither queue ever idles behind one.
        if let Some(running) = self.binder.as_mut().map_or(Ok(None), SparseBinder::poll)? {
            progress.bound = running - 1;
        }
        let binds = self.compute.submit([&self.drawn_earlier], |commands| world.simulate(commands, step, progress))?;
        self.frame = progress.frame;
        self.drawn_earlier = self.main.latest();
        self.binder.as_mut().map_or(Ok(()), |binder| Ok(binder.submit(progress.frame, binds)?))
    }
}
