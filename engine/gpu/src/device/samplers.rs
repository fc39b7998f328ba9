//! The few kinds of sampler that shaders use, each created once for a device.

use ash::vk;

use super::Device;
use crate::error::{Named, Result};
use crate::lock::lock;

/// How a shader's `sampler` reads an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sampling {
    /// Unfiltered, clamped to the edge.
    Nearest,
    /// Filtered, clamped to the edge.
    Linear,
    /// Filtered, wrapping around.
    Repeat,
    /// As `Repeat`, and sharp at grazing angles on a device opened with [`raster`](crate::DeviceOptions::raster).
    Anisotropic,
    /// For a `sampler2DShadow` on reversed depth: the filtered fraction of texels no nearer than the reference.
    Shadow,
}

impl Device {
    /// The sampler of this kind, which is created on first use.
    pub(crate) fn sampler(&self, sampling: Sampling) -> Result<vk::Sampler> {
        let mut samplers = lock(&self.0.samplers);
        if let Some(&sampler) = samplers.get(&sampling) {
            return Ok(sampler);
        }
        let (filter, between_levels) = match sampling {
            Sampling::Nearest => (vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST),
            _ => (vk::Filter::LINEAR, vk::SamplerMipmapMode::LINEAR),
        };
        let edge = match sampling {
            Sampling::Nearest | Sampling::Linear | Sampling::Shadow => vk::SamplerAddressMode::CLAMP_TO_EDGE,
            Sampling::Repeat | Sampling::Anisotropic => vk::SamplerAddressMode::REPEAT,
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(between_levels)
            .address_mode_u(edge)
            .address_mode_v(edge)
            .address_mode_w(edge)
            .anisotropy_enable(sampling == Sampling::Anisotropic && self.capabilities().raster)
            .max_anisotropy(self.capabilities().limits.max_sampler_anisotropy.min(16.0))
            .compare_enable(sampling == Sampling::Shadow)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL)
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: anisotropy, the only feature that a sampler needs, is asked for only where it is enabled.
        let sampler = unsafe { self.raw().create_sampler(&info, None) }.named("a sampler")?;
        self.set_name(sampler, &format!("sampler/{sampling:?}"));
        samplers.insert(sampling, sampler);
        Ok(sampler)
    }
}
