//! Simulating and drawing, at either level.

use std::collections::VecDeque;

use pluvia::gpu::{Commands, Device, PassTime, QueueRole, Recorder, SparseBinds};
use pluvia::{Progress, Runner, Step, World};

use crate::boundary::{PluviaResult, Result, invalid};
use crate::pointers::{read, sized, write};
use crate::target::{self, PluviaTarget};
use crate::vulkan::{VkCommandBuffer, VkSparseImageMemoryBindInfo};
use crate::world::{PluviaView, PluviaWorld, State, with_world};

/// One advance of the weather.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaStep {
    pub struct_size: u32,
    /// The time that passes. Zero pauses. Beyond 0.25, the weather falls behind rather than leap.
    pub seconds: f32,
    /// With `host_submits`: this frame's number, which rises with every step, from 1.
    pub frame: u64,
    /// With `host_submits`: the last frame whose commands and binds have all run. Resources retire by it.
    pub completed_frame: u64,
    /// Blocks until nearby fields are baked, so that a run is the same every time. Rain is as tight without it.
    pub wait_for_bakes: bool,
}

/// A step's sparse binds, as `VkBindSparseInfo` takes them. Each batch must run after the one before; no step waits for
/// it. The array lasts until the next step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaBinds {
    pub struct_size: u32,
    pub image_bind_count: u32,
    pub image_binds: *const VkSparseImageMemoryBindInfo,
}

sized!(PluviaStep, PluviaBinds);

/// Who submits a world's work.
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

    fn check(&self, buffer: VkCommandBuffer) -> Result<()> {
        match (self, buffer == VkCommandBuffer::null()) {
            (Self::Upper(_), false) => Err(invalid("a command buffer was given to a world without host_submits")),
            (Self::Lower(_), true) => Err(invalid("a world with host_submits needs a command buffer")),
            _ => Ok(()),
        }
    }
}

impl Recorders {
    unsafe fn simulate(
        &mut self,
        world: &mut World,
        buffer: VkCommandBuffer,
        step: Step,
        mut progress: Progress,
    ) -> Result<PluviaBinds> {
        let Progress { frame, completed, .. } = progress;
        if frame < self.frame || completed >= frame {
            return Err(invalid("PluviaStep.frame must rise, and be later than completed_frame"));
        }
        (self.frame, progress.bound) = (frame, completed);
        self.compute.retire(completed);
        self.main.retire(completed);
        self.image_binds.clear();
        self.binds.retain(|(asked, _)| *asked > completed);
        let binds = self.compute.record(buffer, frame, |commands| world.simulate(commands, step, progress))?;
        self.image_binds.extend(binds.image_binds().iter().map(|info| VkSparseImageMemoryBindInfo {
            image: info.image,
            bind_count: info.bind_count,
            p_binds: info.p_binds,
            ..Default::default()
        }));
        self.binds.push_back((frame, binds));
        Ok(PluviaBinds {
            struct_size: 0,
            image_bind_count: self.image_binds.len() as u32,
            image_binds: self.image_binds.as_ptr(),
        })
    }
}

/// Takes one step of every view.
///
/// With `host_submits`, it is recorded into `commands`, of the compute queue's family, and `binds` is filled. The step
/// must run before the drawing recorded after it, and after all drawing recorded before the step before it. After a
/// failure, do not submit `commands`. Without `host_submits`, both are null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_simulate(
    world: PluviaWorld,
    commands: VkCommandBuffer,
    step: *const PluviaStep,
    binds: *mut PluviaBinds,
) -> PluviaResult {
    with_world(world, |State { level, world, .. }| {
        let given = read(step)?;
        let mut step = Step::new(given.seconds);
        step.wait_for_bakes = given.wait_for_bakes;
        level.check(commands)?;
        let progress = Progress::new(given.frame, given.completed_frame);
        match level {
            Level::Upper(runner) => Ok(runner.simulate(world, step)?),
            Level::Lower(lower) => write(binds, || lower.simulate(world, commands, step, progress)),
        }
    })
}

/// Draws a view's latest step over the host's picture.
///
/// With `host_submits`, it is recorded into `commands`, of the main queue's family, outside a render pass; after a
/// failure, do not submit that. Otherwise `commands` is null, and it is submitted to the main queue, after all that the
/// host has submitted there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_draw(
    world: PluviaWorld,
    commands: VkCommandBuffer,
    view: PluviaView,
    target: *const PluviaTarget,
) -> PluviaResult {
    with_world(world, |State { level, world, tag, .. }| {
        let given = read(target)?;
        level.on_main_queue(commands, |commands| {
            target::with(commands, &given, |commands, target| Ok(world.draw(commands, tag.id(view), target)?))
        })
    })
}

/// Waits for all that Pluvia submitted, so that counts, impacts and times are up to date. With `host_submits`, it says
/// that the host has waited for all that Pluvia recorded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_finish(world: PluviaWorld) -> PluviaResult {
    with_world(world, |state| {
        match &mut state.level {
            Level::Upper(runner) => runner.finish()?,
            Level::Lower(lower) => [&mut lower.compute, &mut lower.main].into_iter().for_each(|r| r.retire(u64::MAX)),
        }
        Ok(())
    })
}

/// Lets go of everything on the GPU, which the next step builds again. Call it if recorded commands or binds will not
/// be submitted after all.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_discard_gpu_state(world: PluviaWorld) -> PluviaResult {
    with_world(world, |state| {
        state.world.discard_gpu_state();
        Ok(())
    })
}
