//! Who submits a world's work: Pluvia, or the host.

use std::collections::VecDeque;

use pluvia::{Progress, Runner, Step, World};
use pluvia_gpu::{Commands, Device, PassTime, QueueRole, Recorder, SparseBinds};

use crate::boundary::{Result, invalid};
use crate::vulkan::{VkCommandBuffer, VkSparseImageMemoryBindInfo};

pub enum Level {
    Upper(Box<Runner>),
    Lower(Box<Recorders>),
}

pub struct Recorders {
    compute: Recorder,
    main: Recorder,
    frame: u64,
    /// Those that may not have run, with their frames.
    binds: VecDeque<(u64, SparseBinds)>,
    /// Points into the last of those.
    image_binds: Vec<VkSparseImageMemoryBindInfo>,
}

impl Level {
    pub fn new(device: &Device, host_submits: bool) -> Result<Self> {
        if !host_submits {
            return Ok(Self::Upper(Runner::new(device)?.into()));
        }
        let [compute, main] =
            [QueueRole::Compute, QueueRole::Main].map(|role| Recorder::new(device, device.queue(role).family()));
        Ok(Self::Lower(Recorders { compute, main, frame: 0, binds: VecDeque::new(), image_binds: vec![] }.into()))
    }

    /// Of the simulation, and of the drawing.
    pub fn pass_times(&mut self) -> [Vec<PassTime>; 2] {
        match self {
            Self::Upper(runner) => {
                [runner.compute_stream().pass_times().into(), runner.main_stream().pass_times().into()]
            }
            Self::Lower(lower) => [lower.compute.pass_times().into(), lower.main.pass_times().into()],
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
            Self::Upper(runner) => runner.draw(passes),
            Self::Lower(lower) => lower.main.record(buffer, lower.frame.max(1), passes),
        }
    }

    /// Waits for all that was submitted, or takes it that the host has.
    pub unsafe fn finish(&mut self) -> Result<()> {
        match self {
            Self::Upper(runner) => runner.finish()?,
            Self::Lower(lower) => [&mut lower.compute, &mut lower.main].into_iter().for_each(|r| r.retire(u64::MAX)),
        }
        Ok(())
    }

    pub fn check(&self, buffer: VkCommandBuffer) -> Result<()> {
        match (self, buffer == VkCommandBuffer::null()) {
            (Self::Upper(_), false) => Err(invalid("a command buffer was given to a world without host_submits")),
            (Self::Lower(_), true) => Err(invalid("a world with host_submits needs a command buffer")),
            _ => Ok(()),
        }
    }
}

impl Recorders {
    /// Returns the step's binds.
    pub unsafe fn simulate(
        &mut self,
        world: &mut World,
        buffer: VkCommandBuffer,
        step: Step,
        mut progress: Progress,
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
        let binds = self.compute.record(buffer, frame, |commands| world.simulate(commands, step, progress))?;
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
