//! Keeps a view's bind group up to date with its latest step and picture.

use pluvia::glam::UVec4;
use pluvia::gpu::{self, Buffer, Commands, Image};
use pluvia::{AirInputs, ViewId, World};
use wgpu::{BindingResource, TextureFormat, TextureView};

use crate::error::Result;
use crate::layout::{AIR, KEEPER, SLOTS, STATE, Slot, WET, WIND, layout_entries};
use crate::mirror::{self, Copies};
use crate::recorder::Encoder;

/// Room for the largest block of constants, whose version reads as zero.
const BLANK_BYTES: u64 = 16 << 10;

#[derive(Clone)]
enum Bound {
    Buffer(wgpu::Buffer),
    Texture(TextureView),
    Sampler(wgpu::Sampler),
}

/// The layout, and what is bound for effects that are off.
pub(crate) struct Blank {
    pub layout: wgpu::BindGroupLayout,
    pub group: wgpu::BindGroup,
    bound: [Bound; SLOTS.len()],
}

impl Blank {
    pub fn new(device: &wgpu::Device) -> Self {
        let (label, entries) = (Some("pluvia"), &layout_entries());
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let zeros = mirror::zeroed_buffer(device, BLANK_BYTES);
        let bound = SLOTS.map(|slot| match slot {
            Slot::Storage | Slot::Uniform => Bound::Buffer(zeros.clone()),
            Slot::Filtered(kind) | Slot::Fetched(kind) => {
                let texture = device.create_texture(&wgpu::TextureDescriptor {
                    label,
                    size: wgpu::Extent3d::default(),
                    mip_level_count: 1,
                    sample_count: 1,
                    dimension: kind.compatible_texture_dimension(),
                    format: TextureFormat::Rgba16Float,
                    usage: wgpu::TextureUsages::TEXTURE_BINDING,
                    view_formats: &[],
                });
                Bound::Texture(view_of(&texture, kind))
            }
            Slot::Sampler(edge) => Bound::Sampler(device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: edge,
                address_mode_v: edge,
                address_mode_w: edge,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            })),
        });
        Self { group: group_of(device, &layout, &bound), layout, bound }
    }
}

/// One of the wetness's two copies of its state, and the bind group that has it.
struct State {
    /// `None` while there is no wetness.
    buffer: Option<(Buffer<UVec4>, wgpu::Buffer, TextureView)>,
    group: Option<wgpu::BindGroup>,
}

/// What one view's shaders read.
pub(crate) struct Bindings {
    device: wgpu::Device,
    /// The copy at each binding that has one.
    copies: [Option<Bound>; SLOTS.len()],
    /// The latest step's is first.
    states: [State; 2],
    /// The image that the patterns were copied from, which never changes.
    patterns: Option<Image>,
    /// Whether a picture has shared its air since the latest step.
    has_new_air: bool,
}

impl Bindings {
    pub fn new(device: &wgpu::Device) -> Self {
        let (device, copies) = (device.clone(), Default::default());
        let states = std::array::from_fn(|_| State { buffer: None, group: None });
        Self { device, copies, states, patterns: None, has_new_air: false }
    }

    pub fn group(&mut self, blank: &Blank) -> &wgpu::BindGroup {
        let [State { buffer, group }, _] = &mut self.states;
        group.get_or_insert_with(|| {
            let mut bound =
                std::array::from_fn(|slot| self.copies[slot].as_ref().unwrap_or(&blank.bound[slot]).clone());
            if let Some((_, alias, keeper)) = buffer {
                (bound[STATE], bound[KEEPER]) = (Bound::Buffer(alias.clone()), Bound::Texture(keeper.clone()));
            }
            group_of(&self.device, &blank.layout, &bound)
        })
    }

    /// Shares the wetness and the wind of the step that has just been recorded.
    pub fn share_step(
        &mut self,
        commands: &mut Commands<'_>,
        encoder: &mut Encoder<'_>,
        world: &mut World,
        view: ViewId,
    ) -> Result<()> {
        let (gpu, mut copies) = (commands.device(), Copies::default());
        match world.wet_inputs(view)? {
            Some(wet) => {
                self.copy_buffer(&mut copies, WET, wet.weather.words());
                self.set_state(gpu, wet.state)?;
                if self.patterns.replace(wet.patterns.clone()).is_none_or(|old| !old.is_same_layer(wet.patterns)) {
                    self.copy_image(&mut copies, gpu, WET + 2, wet.patterns)?;
                }
            }
            None => {
                self.release(WET..WIND);
                self.patterns = None;
                self.states.iter_mut().for_each(|state| state.buffer = None);
            }
        }
        if let Some(wind) = world.wind_inputs(view)? {
            self.copy_buffer(&mut copies, WIND, wind.weather.words());
            self.copy_buffer(&mut copies, WIND + 1, wind.cells.words());
            self.copy_image(&mut copies, gpu, WIND + 2, wind.field)?;
        }
        if !std::mem::take(&mut self.has_new_air) {
            self.release(AIR..SLOTS.len());
        }
        copies.record(commands, encoder);
        Ok(())
    }

    pub fn share_air(&mut self, commands: &mut Commands<'_>, encoder: &mut Encoder<'_>, air: &AirInputs) -> Result<()> {
        let (gpu, mut copies) = (commands.device(), Copies::default());
        self.copy_buffer(&mut copies, AIR, air.air.words());
        self.copy_buffer(&mut copies, AIR + 1, air.skylight.words());
        (AIR + 2..).zip(&air.images).try_for_each(|(slot, image)| self.copy_image(&mut copies, gpu, slot, image))?;
        copies.record(commands, encoder);
        self.has_new_air = true;
        Ok(())
    }

    fn set_state(&mut self, gpu: &gpu::Device, buffer: &Buffer<UVec4>) -> Result<()> {
        let holds = |state: &State| state.buffer.as_ref().is_some_and(|(held, ..)| held.handle() == buffer.handle());
        if !holds(&self.states[0]) {
            self.states.swap(0, 1);
        }
        if !holds(&self.states[0]) {
            let (alias, keeper) = mirror::alias(&self.device, gpu, buffer)?;
            let keeper = view_of(&keeper, wgpu::TextureViewDimension::D2);
            self.states[0] = State { buffer: Some((buffer.clone(), alias, keeper)), group: None };
        }
        Ok(())
    }

    fn copy_buffer(&mut self, copies: &mut Copies, slot: usize, from: Buffer<u32>) {
        let size = mirror::bytes_in(&from);
        let to = match &self.copies[slot] {
            Some(Bound::Buffer(to)) if to.size() == size => to.clone(),
            _ => {
                let to = mirror::zeroed_buffer(&self.device, size);
                self.set(slot, Some(Bound::Buffer(to.clone())));
                to
            }
        };
        // SAFETY: it is a zeroed buffer of the same size.
        unsafe { copies.buffer(from, &to) };
    }

    fn copy_image(&mut self, copies: &mut Copies, gpu: &gpu::Device, slot: usize, from: &Image) -> Result<()> {
        let (desc, format) = (from.desc(), mirror::format_of(from.desc())?);
        let kind = match SLOTS[slot] {
            // Only the stand-in for an effect that is off has a format that cannot be filtered.
            Slot::Filtered(kind) if format != TextureFormat::R32Float => kind,
            Slot::Fetched(kind) => kind,
            _ => {
                self.release(slot..slot + 1);
                return Ok(());
            }
        };
        let wanted = (mirror::extent_of(desc), desc.levels, format);
        let is_like = |to: &wgpu::Texture| (to.size(), to.mip_level_count(), to.format()) == wanted;
        let to = match &self.copies[slot] {
            Some(Bound::Texture(to)) if is_like(to.texture()) => to.texture().clone(),
            _ => {
                let to = mirror::texture_like(&self.device, gpu, desc, ())?;
                self.set(slot, Some(Bound::Texture(view_of(&to, kind))));
                to
            }
        };
        // SAFETY: it has the image's size, levels and format, and a binding's images all have one dimension.
        unsafe { copies.image(from, &to) };
        Ok(())
    }

    fn release(&mut self, slots: std::ops::Range<usize>) {
        for slot in slots {
            if self.copies[slot].is_some() {
                self.set(slot, None);
            }
        }
    }

    fn set(&mut self, slot: usize, copy: Option<Bound>) {
        self.copies[slot] = copy;
        self.states.iter_mut().for_each(|state| state.group = None);
    }
}

fn view_of(texture: &wgpu::Texture, kind: wgpu::TextureViewDimension) -> TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(kind), ..Default::default() })
}

fn group_of(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, bound: &[Bound; SLOTS.len()]) -> wgpu::BindGroup {
    let resources = bound.iter().map(|bound| match bound {
        Bound::Buffer(buffer) => buffer.as_entire_binding(),
        Bound::Texture(view) => BindingResource::TextureView(view),
        Bound::Sampler(sampler) => BindingResource::Sampler(sampler),
    });
    let entries: Vec<_> =
        resources.zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("pluvia"), layout, entries: &entries })
}
