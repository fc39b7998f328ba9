//! Who submits a rig's work: a `Runner`, or on a plain device the test itself, as a host with one queue and no timeline
//! semaphore does.

#![allow(unsafe_code, reason = "it submits as a host does")]

use pluvia::{Progress, Result, Runner, Step, World};
use pluvia_gpu::{Commands, Device, PassTime, QueueRole, Recorder, vk};

use crate::devices;

pub enum Submitter {
    Runner(Box<Runner>),
    Host(Box<Host>),
}

pub struct Host {
    device: Device,
    pool: vk::CommandPool,
    /// The simulation's and the drawing's.
    recorders: [Recorder; 2],
    frame: u64,
}

impl Submitter {
    pub fn new(device: &Device) -> Result<Self> {
        if !devices::is_plain() {
            return Ok(Self::Runner(Runner::new(device)?.into()));
        }
        let family = device.queue(QueueRole::Main).family();
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        // SAFETY: the family is the device's, and `drop` destroys the pool.
        let pool = unsafe { device.raw().create_command_pool(&info, None) }.unwrap();
        let recorders = [(); 2].map(|()| Recorder::new(device, family));
        Ok(Self::Host(Host { device: device.clone(), pool, recorders, frame: 0 }.into()))
    }

    pub fn simulate(&mut self, world: &mut World, step: Step) -> Result<()> {
        match self {
            Self::Runner(runner) => runner.simulate(world, step),
            Self::Host(host) => {
                host.finish();
                host.frame += 1;
                let progress = Progress::new(host.frame, host.frame - 1);
                host.submit(0, |commands| world.simulate(commands, step, progress).map(drop))
            }
        }
    }

    pub fn draw<R, E: From<pluvia_gpu::Error>>(
        &mut self,
        passes: impl FnOnce(&mut Commands<'_>) -> std::result::Result<R, E>,
    ) -> std::result::Result<R, E> {
        match self {
            Self::Runner(runner) => runner.draw(passes),
            Self::Host(host) => host.submit(1, passes),
        }
    }

    pub fn finish(&mut self) -> Result<()> {
        match self {
            Self::Runner(runner) => runner.finish()?,
            Self::Host(host) => host.finish(),
        }
        Ok(())
    }

    /// The passes of the last step, and of the last drawing.
    pub fn pass_times(&mut self) -> [Vec<PassTime>; 2] {
        match self {
            Self::Runner(runner) => {
                [runner.compute_stream().pass_times().into(), runner.main_stream().pass_times().into()]
            }
            Self::Host(host) => host.recorders.each_ref().map(|recorder| recorder.pass_times().into()),
        }
    }
}

impl Host {
    fn submit<R, E: From<pluvia_gpu::Error>>(
        &mut self,
        recorder: usize,
        passes: impl FnOnce(&mut Commands<'_>) -> std::result::Result<R, E>,
    ) -> std::result::Result<R, E> {
        let raw = self.device.raw();
        let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
        // SAFETY: a recorded buffer is submitted once, in order, and `finish` waits before anything is reused.
        unsafe {
            let buffers = raw.allocate_command_buffers(&info).unwrap();
            raw.begin_command_buffer(buffers[0], &Default::default()).unwrap();
            let outcome = self.recorders[recorder].record(buffers[0], self.frame, passes)?;
            raw.end_command_buffer(buffers[0]).unwrap();
            let submits = [vk::SubmitInfo::default().command_buffers(&buffers)];
            raw.queue_submit(*self.device.queue(QueueRole::Main).lock(), &submits, vk::Fence::null()).unwrap();
            Ok(outcome)
        }
    }

    fn finish(&mut self) {
        // SAFETY: the queue is idle, so every command has run.
        unsafe {
            self.device.raw().queue_wait_idle(*self.device.queue(QueueRole::Main).lock()).unwrap();
            self.recorders.iter_mut().for_each(|recorder| recorder.retire(self.frame));
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.finish();
        // SAFETY: nothing is running.
        unsafe { self.device.raw().destroy_command_pool(self.pool, None) }
    }
}
