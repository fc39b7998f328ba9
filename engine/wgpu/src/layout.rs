//! The WGSL, and the layout of the bind group that it reads.

use wgpu::TextureViewDimension::{self, D2, D2Array, D3};
use wgpu::{BindingType, BufferBindingType, Limits, ShaderStages, TextureSampleType};

use crate::error::{Error, Result};

/// What is bound at one binding.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Slot {
    Storage,
    Uniform,
    /// A texture that is read through a sampler.
    Filtered(TextureViewDimension),
    Fetched(TextureViewDimension),
    Sampler(wgpu::AddressMode),
}

/// The first binding of each include.
pub(crate) const WET: usize = 0;
pub(crate) const WIND: usize = 3;
pub(crate) const AIR: usize = 6;
/// The wetness's state, which is too large to copy, and a texture that no shader reads, which keeps its memory alive.
pub(crate) const STATE: usize = WET + 1;
pub(crate) const KEEPER: usize = SLOTS.len() - 1;

pub(crate) const SLOTS: [Slot; 22] = [
    Slot::Storage,           // pluvia_wet
    Slot::Storage,           // pluvia_state
    Slot::Filtered(D2Array), // pluvia_patterns
    Slot::Storage,           // pluvia_wind
    Slot::Storage,           // pluvia_wind_cells
    Slot::Filtered(D3),      // pluvia_wind_field
    Slot::Uniform,           // pluvia_air
    Slot::Storage,           // pluvia_skylight
    Slot::Filtered(D2),      // pluvia_optical_depths
    Slot::Filtered(D3),      // pluvia_aerial
    Slot::Filtered(D2),      // pluvia_dome
    Slot::Filtered(D2),      // pluvia_cloud_shade
    Slot::Filtered(D2Array), // pluvia_volume_shade
    Slot::Filtered(D2),      // pluvia_cloud_light
    Slot::Filtered(D2),      // pluvia_cloud_knots
    Slot::Filtered(D3),      // pluvia_fog
    Slot::Fetched(D2),       // pluvia_water_distances
    Slot::Fetched(D2Array),  // pluvia_volume_light
    Slot::Fetched(D2Array),  // pluvia_volume_spans
    Slot::Sampler(wgpu::AddressMode::ClampToEdge),
    Slot::Sampler(wgpu::AddressMode::Repeat),
    Slot::Fetched(D2),
];

/// The largest that the wetness's state can grow.
const LARGEST_STATE: u64 = 512 << 20;

/// Wetness, snow, glass, wind and air in WGSL, reading the bind group at `group`. Add your own shader to it.
pub fn wgsl(group: u32) -> String {
    let text = pluvia::INCLUDES.iter().find(|(path, _)| path.ends_with(".wgsl")).map_or("", |(_, text)| text);
    format!("const PLUVIA_GROUP = {group};\n{text}")
}

/// The entries of [`Weather::bind_group_layout`](crate::Weather::bind_group_layout), for an engine that makes its own
/// layouts. Every stage sees the wetness and the wind, and all but the vertex stage the air.
pub fn layout_entries() -> Vec<wgpu::BindGroupLayoutEntry> {
    let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let texture = |view_dimension, filterable| {
        let sample_type = TextureSampleType::Float { filterable };
        BindingType::Texture { sample_type, view_dimension, multisampled: false }
    };
    let entry = |(binding, slot): (usize, &Slot)| {
        let ty = match *slot {
            Slot::Storage => buffer(BufferBindingType::Storage { read_only: true }),
            Slot::Uniform => buffer(BufferBindingType::Uniform),
            Slot::Filtered(dimension) => texture(dimension, true),
            Slot::Fetched(dimension) => texture(dimension, false),
            Slot::Sampler(_) => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        };
        let visibility = match (binding, slot) {
            (KEEPER, _) => ShaderStages::NONE,
            (..AIR, _) | (_, Slot::Sampler(_)) => ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE,
            _ => ShaderStages::FRAGMENT | ShaderStages::COMPUTE,
        };
        wgpu::BindGroupLayoutEntry { binding: binding as u32, visibility, ty, count: None }
    };
    SLOTS.iter().enumerate().map(entry).collect()
}

/// Your `own` limits, with room for the bind group as well, as far as the adapter has `offered` it.
pub fn required_limits(own: Limits, offered: &Limits) -> Limits {
    let count = |is_kind: fn(&Slot) -> bool| SLOTS.iter().filter(|slot| is_kind(slot)).count() as u32;
    let more = |own: u32, count: u32, offered: u32| own.saturating_add(count).min(offered).max(own);
    let large = |own: u64, offered: u64| LARGEST_STATE.min(offered).max(own);
    Limits {
        max_storage_buffers_per_shader_stage: more(
            own.max_storage_buffers_per_shader_stage,
            count(|slot| *slot == Slot::Storage),
            offered.max_storage_buffers_per_shader_stage,
        ),
        max_sampled_textures_per_shader_stage: more(
            own.max_sampled_textures_per_shader_stage,
            count(|slot| matches!(slot, Slot::Filtered(_) | Slot::Fetched(_))),
            offered.max_sampled_textures_per_shader_stage,
        ),
        max_storage_buffer_binding_size: large(
            own.max_storage_buffer_binding_size,
            offered.max_storage_buffer_binding_size,
        ),
        max_buffer_size: large(own.max_buffer_size, offered.max_buffer_size),
        ..own
    }
}

/// Refuses a buffer that the device could not bind.
pub(crate) fn check_binding_size(device: &wgpu::Device, needed: u64) -> Result<()> {
    let (name, limit) = ("max_storage_buffer_binding_size", device.limits().max_storage_buffer_binding_size);
    if needed <= limit { Ok(()) } else { Err(Error::Limit { name, needed, limit }) }
}
