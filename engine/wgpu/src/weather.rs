//! A world on a wgpu device.

use std::collections::HashMap;

use pluvia::gpu::{Capabilities, MemoryUse, PassTime};
use pluvia::{HostVertices, Part, Step, ViewId, World, WorldOptions};

use crate::bindings::{Bindings, Blank};
use crate::device::adopt;
use crate::error::Result;
use crate::gbuffer::GBuffer;
use crate::recorder::{CommandBuffers, Recorder, Uses};
use crate::target::Target;
use crate::vertices::{VertexCopies, Vertices};

/// A [`World`] whose steps and pictures are wgpu command buffers.
///
/// All of its work goes on wgpu's one queue. It reuses a frame's memory once wgpu reports that frame done, which wgpu
/// does in [`Queue::submit`](wgpu::Queue::submit) and [`Device::poll`](wgpu::Device::poll).
pub struct Weather {
    world: World,
    adapter: wgpu::Adapter,
    recorder: Recorder,
    /// Made on first use, like each view's bindings.
    blank: Option<Blank>,
    bindings: HashMap<ViewId, Bindings>,
    vertex_copies: VertexCopies,
}

impl Weather {
    /// Makes a world on `device`, which came from `adapter`.
    ///
    /// # Errors
    /// If the device is not on Vulkan, or lacks something that Pluvia needs.
    pub fn new(adapter: &wgpu::Adapter, device: &wgpu::Device, options: WorldOptions) -> Result<Self> {
        let (gpu, family) = adopt(adapter, device)?;
        let (world, recorder) = (World::new(&gpu, options)?, Recorder::new(device, gpu, family));
        let (blank, bindings, vertex_copies) = Default::default();
        Ok(Self { world, adapter: adapter.clone(), recorder, blank, bindings, vertex_copies })
    }

    /// The world, for its queries.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, for its settings, sources, views and all else that records no commands.
    pub fn world_mut(&mut self) -> &mut World {
        self.retire();
        &mut self.world
    }

    /// Records one step of every view. Submit it before the scene whose shaders read its wetness.
    pub fn simulate(&mut self, step: Step) -> Result<CommandBuffers> {
        self.retire();
        let Self { world, recorder, bindings, .. } = self;
        bindings.retain(|&view, _| world.views().any(|live| live == view));
        let (progress, mut has_stepped) = (recorder.begin_step(), false);
        let recorded = recorder.record(Uses::default(), |commands, encoder| {
            // With one queue and no sparse residency, there are no binds.
            drop(world.simulate(commands, step, progress)?);
            has_stepped = true;
            bindings.iter_mut().try_for_each(|(&view, bindings)| bindings.share_step(commands, encoder, world, view))
        });
        recorded.inspect_err(|_| {
            if has_stepped {
                self.discard();
            }
        })
    }

    /// Records the drawing of a view's latest step over your picture, after the scene and before tone mapping.
    ///
    /// [`Part::Behind`] and [`Part::Media`] also put the picture's air in the view's bind group, for the transparent
    /// surfaces that you draw next.
    pub fn draw(&mut self, view: ViewId, target: &Target<'_>) -> Result<CommandBuffers> {
        let shares_air = matches!(target.part, Part::Behind | Part::Media) && self.bindings.contains_key(&view);
        self.picture(view, target, true, shares_air)
    }

    /// Records the sky's light for a view's next picture, and puts it in the bind group, so that you can light your
    /// scene by it. Of the target's textures, only the shadow map must be drawn by then.
    pub fn prepare(&mut self, view: ViewId, target: &Target<'_>) -> Result<CommandBuffers> {
        self.bind_group(view);
        self.picture(view, target, false, true)
    }

    /// Records the passes that wet a G-buffer, before you light it. They change nothing if the view has no wetness.
    pub fn wet_gbuffer(&mut self, view: ViewId, gbuffer: &GBuffer<'_>) -> Result<CommandBuffers> {
        self.retire();
        let (uses, images) = gbuffer.declare(&self.adapter)?;
        // SAFETY: this recording is given the G-buffer's uses.
        self.recorder.record(uses, |commands, _| unsafe {
            gbuffer.borrow(commands, images, |commands, it| Ok(self.world.wet_gbuffer(commands, view, it).map(drop)?))
        })
    }

    /// Records a copy of deforming sources' positions from your buffers, for the next step.
    pub fn read_vertices(&mut self, vertices: &[Vertices<'_>]) -> Result<CommandBuffers> {
        self.retire();
        let mut uses = Uses::default();
        vertices.iter().try_for_each(|vertices| vertices.declare(&mut uses))?;
        self.recorder.record(uses, |commands, encoder| {
            // SAFETY: each was declared above.
            let buffers = unsafe { self.vertex_copies.fill(commands, encoder, vertices) }?;
            let for_pluvia = vertices.iter().zip(buffers).map(|(given, buffer)| {
                let mut vertices = HostVertices::new(given.source, buffer, given.bounds);
                (vertices.first, vertices.stride) = (given.first, given.stride);
                vertices
            });
            Ok(self.world.read_vertices(commands, &for_pluvia.collect::<Vec<_>>())?)
        })
    }

    /// The layout of every bind group.
    pub fn bind_group_layout(&mut self) -> &wgpu::BindGroupLayout {
        &self.blank.get_or_insert_with(|| Blank::new(&self.recorder.device)).layout
    }

    /// What [`wgsl`](crate::wgsl) reads of a view's weather. Get it again after each step and each picture.
    ///
    /// It is filled from the step after the first call. Until then, and for any effect that is off, the shader's
    /// `pluvia_has_wetness`, `pluvia_has_wind` or `pluvia_has_air` is false.
    pub fn bind_group(&mut self, view: ViewId) -> &wgpu::BindGroup {
        let device = &self.recorder.device;
        let blank = self.blank.get_or_insert_with(|| Blank::new(device));
        self.bindings.entry(view).or_insert_with(|| Bindings::new(device)).group(blank)
    }

    /// A bind group with every effect off, for a camera that has no weather.
    pub fn blank_bind_group(&mut self) -> &wgpu::BindGroup {
        &self.blank.get_or_insert_with(|| Blank::new(&self.recorder.device)).group
    }

    /// The GPU time of each pass of the latest step that has run, and of its pictures.
    pub fn pass_times(&self) -> &[PassTime] {
        &self.recorder.times
    }

    /// As [`Device::time_each_pass`](pluvia::gpu::Device::time_each_pass).
    pub fn time_each_pass(&self, each: bool) {
        self.recorder.gpu.time_each_pass(each);
    }

    /// The GPU memory of each subsystem.
    pub fn memory_use(&self) -> Vec<MemoryUse> {
        self.recorder.gpu.memory_use()
    }

    /// What the device is and can do.
    pub fn capabilities(&self) -> &Capabilities {
        self.recorder.gpu.capabilities()
    }

    fn picture(&mut self, view: ViewId, target: &Target<'_>, draws: bool, shares_air: bool) -> Result<CommandBuffers> {
        self.retire();
        let (uses, images) = target.declare(&self.adapter)?;
        let (world, bindings) = (&mut self.world, self.bindings.get_mut(&view).filter(|_| shares_air));
        self.recorder.record(uses, |commands, encoder| {
            let passes = |commands: &mut pluvia::gpu::Commands<'_>, target: &pluvia::Target<'_>| {
                let air = if bindings.is_some() { world.prepare(commands, view, target)? } else { None };
                if draws {
                    world.draw(commands, view, target)?;
                }
                bindings.zip(air).map_or(Ok(()), |(bindings, air)| bindings.share_air(commands, encoder, &air))
            };
            // SAFETY: this recording was given the target's uses.
            unsafe { target.borrow(commands, images, passes) }
        })
    }

    fn retire(&mut self) {
        if !self.recorder.retire() {
            self.discard();
        }
    }

    /// Starts afresh, after commands were recorded that will never run.
    fn discard(&mut self) {
        self.world.discard_gpu_state();
        self.bindings.values_mut().for_each(|bindings| *bindings = Bindings::new(&self.recorder.device));
    }
}
