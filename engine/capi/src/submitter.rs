//! Who submits a world's work: Pluvia, or the host.

use std::collections::VecDeque;

use pluvia::{Progress, Runner};
use pluvia_gpu::{Commands, Device, PassTime, QueueRole, Recorder, SparseBinds};

use crate::boundary::{Result, invalid};
use crate::vulkan::{VkCommandBuffer, VkSparseImageMemoryBindInfo};

pub enum Submitter {
    /// Pluvia submits to the device's queues.
    Pluvia(Box<Runner>),
    /// `host_submits`: Pluvia only records into the host's command buffers.
    Host(Box<Recorders>),
}

pub struct Recorders {
    compute: Recorder,
    main: Recorder,
    frame: u64,
    /// The sparse binds that may not have run yet, each with its frame.
    binds: VecDeque<(u64, SparseBinds)>,
    /// The latest of those, as the host takes them. It points into `binds`.
    image_binds: Vec<VkSparseImageMemoryBindInfo>,
}

impl Submitter {
    pub fn new(device: &Device, host_submits: bool) -> Result<Self> {
        if !host_submits {
            return Ok(Self::Pluvia(Runner::new(device)?.into()));
        }
        let [compute, main] =
            [QueueRole::Compute, QueueRole::Main].map(|role| Recorder::new(device, device.queue(role).family()));
        Ok(Self::Host(Recorders { compute, main, frame: 0, binds: VecDeque::new(), image_binds: vec![] }.into()))
    }

    /// Copies the pass times of the simulation, and then of the drawing.
    pub fn copy_pass_times(&mut self, [simulation, drawing]: &mut [Vec<PassTime>; 2]) {
        match self {
            Self::Pluvia(runner) => {
                runner.compute_stream().pass_times().clone_into(simulation);
                runner.main_stream().pass_times().clone_into(drawing);
            }
            Self::Host(recorders) => {
                recorders.compute.pass_times().clone_into(simulation);
                recorders.main.pass_times().clone_into(drawing);
            }
        }
    }

    /// Runs `passes` on the main queue.
    pub unsafe fn on_main_queue<R>(
        &mut self,
        buffer: VkCommandBuffer,
        passes: impl FnOnce(&mut Commands<'_>) -> Result<R>,
    ) -> Result<R> {
        self.check(buffer)?;
        match self {
            Self::Pluvia(runner) => runner.draw(passes),
            Self::Host(recorders) => recorders.main.record(buffer, recorders.frame.max(1), passes),
        }
    }

    /// Waits for all that was submitted. If the host submits, it has already waited, so this only retires every frame.
    pub unsafe fn finish(&mut self) -> Result<()> {
        match self {
            Self::Pluvia(runner) => runner.finish()?,
            Self::Host(recorders) => {
                [&mut recorders.compute, &mut recorders.main].into_iter().for_each(|r| r.retire(u64::MAX))
            }
        }
        Ok(())
    }

    pub fn check(&self, buffer: VkCommandBuffer) -> Result<()> {
        match (self, buffer == VkCommandBuffer::null()) {
            (Self::Pluvia(_), false) => Err(invalid("a command buffer was given to a world without host_submits")),
            (Self::Host(_), true) => Err(invalid("a world with host_submits needs a command buffer")),
            _ => Ok(()),
        }
    }
}

impl Recorders {
    /// Retires finished frames, records a step, and returns its sparse binds.
    pub unsafe fn simulate(
        &mut self,
        buffer: VkCommandBuffer,
        mut progress: Progress,
        step: impl FnOnce(&mut Commands<'_>, Progress) -> Result<SparseBinds>,
    ) -> Result<&[VkSparseImageMemoryBindInfo]> {
        let Progress { frame, completed, .. } = progress;
        if frame < self.frame || completed >= frame {
            return Err(invalid("PluviaStep.frame must rise, and be later than completed_frame"));
        }
        (self.frame, progress.bound) = (frame, completed);
        self.compute.retire(completed);
        self.main.retire(completed);
        self.image_binds.clear();
        while let Some((_, binds)) = self.binds.pop_front_if(|(asked, _)| *asked <= completed) {
            binds.retire();
        }
        let binds = self.compute.record(buffer, frame, |commands| step(commands, progress))?;
        self.image_binds.extend(binds.image_binds().iter().map(|info| VkSparseImageMemoryBindInfo {
            image: info.image,
            bind_count: info.bind_count,
            p_binds: info.p_binds,
            ..Default::default()
        }));
        self.binds.push_back((frame, binds));
        Ok(&self.image_binds)
    }
}
