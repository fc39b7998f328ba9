//! Records Pluvia's passes into wgpu's command buffers, and learns when those have run.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Context, Poll, Waker};

use pluvia::Progress;
use pluvia::gpu::{self, Commands, PassTime};
use wgpu::hal::api::Vulkan;
use wgpu::{BufferTransition, BufferUses, TextureTransition, TextureUses, hal};

use crate::error::{Error, LOST, Result};

/// Work to pass to [`wgpu::Queue::submit`], alone or among your own command buffers.
///
/// wgpu's barriers and Pluvia's passes cannot share an encoder, so it is several buffers. Submit all that a
/// [`Weather`](crate::Weather) returns, whole and in the order in which it returned them. If you drop the latest
/// instead, the weather rebuilds its GPU state.
#[must_use = "it does nothing until it is submitted"]
pub struct CommandBuffers(Vec<wgpu::CommandBuffer>);

impl IntoIterator for CommandBuffers {
    type Item = wgpu::CommandBuffer;
    type IntoIter = std::vec::IntoIter<wgpu::CommandBuffer>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// wgpu's resources that some passes use, each with the state that they find it in and leave it in.
#[derive(Default)]
pub(crate) struct Uses {
    pub buffers: Vec<(wgpu::Buffer, BufferUses)>,
    pub textures: Vec<(wgpu::Texture, TextureUses)>,
    /// Those that the passes overwrite. wgpu zeroes a texture at its own first use of it, so that must come first.
    pub outputs: Vec<wgpu::Texture>,
    /// Pluvia's buffers that raw commands use, which only need keeping alive.
    held: Vec<gpu::Buffer<u32>>,
}

impl Uses {
    /// The commands that put each in its state, and keep it alive. `None` if there are no resources.
    fn transitions(&self, device: &wgpu::Device) -> Result<Option<wgpu::CommandBuffer>> {
        if self.buffers.is_empty() && self.textures.is_empty() {
            return Ok(None);
        }
        let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let mut encoder =
            device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("pluvia/barriers") });
        for view in self.outputs.iter().map(|texture| texture.create_view(&Default::default())) {
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let colour = wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops };
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(colour)],
                ..Default::default()
            });
        }
        encoder.transition_resources(
            self.buffers.iter().map(|(buffer, state)| BufferTransition { buffer, state: *state }),
            self.textures.iter().map(|(texture, state)| TextureTransition { texture, selector: None, state: *state }),
        );
        let commands = encoder.finish();
        // On a native back end the answer is there at once.
        match std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Some(error)) => Err(Error::Wgpu(error.to_string())),
            _ => Ok(Some(commands)),
        }
    }
}

/// wgpu's side of an open recording.
pub(crate) struct Encoder<'a> {
    hal: &'a mut hal::vulkan::CommandEncoder,
    /// The adapter's own resources that the recording uses.
    pub uses: Uses,
}

/// Which way [`Encoder::copy`] goes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    ToWgpu,
    FromWgpu,
}

impl Encoder<'_> {
    /// Copies all of wgpu's buffer, to or from one of Pluvia's. wgpu-hal does not give out a buffer's handle.
    ///
    /// # Safety
    /// It is called inside [`Commands::raw`]. Pluvia's buffer is no smaller, and wgpu's is of this device, has the
    /// usage for the copy, and is among the recording's uses.
    pub unsafe fn copy(&mut self, direction: Direction, pluvias: &gpu::Buffer<u32>, wgpus: &wgpu::Buffer) {
        self.uses.held.push(pluvias.clone());
        let all =
            wgpu::BufferSize::new(wgpus.size()).map(|size| hal::BufferCopy { src_offset: 0, dst_offset: 0, size });
        // SAFETY: by the caller's promise. The wrapper is never given to wgpu to destroy.
        unsafe {
            let (ours, Some(theirs)) = (&hal::vulkan::Buffer::from_raw(pluvias.handle()), wgpus.as_hal::<Vulkan>())
            else {
                return;
            };
            let (from, to) = if direction == Direction::ToWgpu { (ours, &*theirs) } else { (&*theirs, ours) };
            hal::CommandEncoder::copy_buffer_to_buffer(self.hal, from, to, all.into_iter());
        }
    }
}

/// What became of a recording.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Ran,
    Dropped,
}

/// Travels with a command buffer, and keeps all that it uses alive, even if the weather is dropped first.
struct Escort {
    fate: Arc<OnceLock<Fate>>,
    _held: (Arc<Mutex<gpu::Recorder>>, [Uses; 2]),
}

impl Escort {
    fn arrive(self) {
        self.fate.get_or_init(|| Fate::Ran);
    }
}

impl Drop for Escort {
    fn drop(&mut self) {
        self.fate.get_or_init(|| Fate::Dropped);
    }
}

struct InFlight {
    serial: u64,
    step: u64,
    fate: Arc<OnceLock<Fate>>,
}

pub(crate) struct Recorder {
    pub device: wgpu::Device,
    pub gpu: gpu::Device,
    family: u32,
    recorder: Arc<Mutex<gpu::Recorder>>,
    in_flight: VecDeque<InFlight>,
    serial: u64,
    step: u64,
    /// The passes that have run of the step that is being retired, with its number; and those of the one before.
    gathered: (u64, Vec<PassTime>),
    pub times: Vec<PassTime>,
}

impl Recorder {
    pub fn new(device: &wgpu::Device, gpu: gpu::Device, family: u32) -> Self {
        let recorder = Arc::new(gpu::Recorder::new(&gpu, family).into());
        let (in_flight, serial, step, gathered, times) = Default::default();
        Self { device: device.clone(), gpu, family, recorder, in_flight, serial, step, gathered, times }
    }

    /// Recycles what has run. Returns `false` if anything was dropped, so that nothing on the GPU can be relied on.
    pub fn retire(&mut self) -> bool {
        if self.in_flight.iter().any(|it| it.fate.get() == Some(&Fate::Dropped)) {
            // The old one lives on in the escorts of whatever is still running.
            self.recorder = Arc::new(gpu::Recorder::new(&self.gpu, self.family).into());
            self.in_flight.clear();
            return false;
        }
        let mut recorder = lock(&self.recorder);
        while let Some(done) = self.in_flight.pop_front_if(|it| it.fate.get().is_some()) {
            if std::mem::replace(&mut self.gathered.0, done.step) != done.step {
                self.times = std::mem::take(&mut self.gathered.1);
            }
            // SAFETY: wgpu has reported that this recording has run, and every earlier one.
            unsafe { recorder.retire(done.serial) };
            self.gathered.1.extend_from_slice(recorder.pass_times());
        }
        true
    }

    /// Starts the next step, to which later recordings belong.
    pub fn begin_step(&mut self) -> Progress {
        self.step += 1;
        Progress::new(self.step, self.in_flight.front().map_or(self.step, |oldest| oldest.step).saturating_sub(1))
    }

    /// Records `passes`, which use the host's resources in `given`.
    pub fn record(
        &mut self,
        given: Uses,
        passes: impl FnOnce(&mut Commands<'_>, &mut Encoder<'_>) -> Result<()>,
    ) -> Result<CommandBuffers> {
        // This comes first, since it finds the resources of another device.
        let first = given.transitions(&self.device)?;
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("pluvia") });
        self.serial += 1;
        // SAFETY: the encoder is open and outside any pass, and the escort keeps the recorder until the buffer has run.
        let own = unsafe {
            encoder.as_hal_mut::<Vulkan, _, _>(|hal| {
                let mut open = Encoder { hal: hal.ok_or(LOST)?, uses: Uses::default() };
                let buffer = open.hal.raw_handle();
                lock(&self.recorder).record(buffer, self.serial, |commands| passes(commands, &mut open))?;
                Result::Ok(open.uses)
            })
        }?;
        let fate = Arc::<OnceLock<_>>::default();
        self.in_flight.push_back(InFlight { serial: self.serial, step: self.step, fate: fate.clone() });
        let second = own.transitions(&self.device);
        let escort = Escort { fate, _held: (self.recorder.clone(), [given, own]) };
        encoder.on_submitted_work_done(move || escort.arrive());
        Ok(CommandBuffers(first.into_iter().chain(second?).chain([encoder.finish()]).collect()))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
