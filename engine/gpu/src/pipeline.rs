//! Compiled shaders, and the pipelines made from them.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use ash::vk;
use bytemuck::Pod;

use crate::error::Named;
use crate::{Descriptors, Device, Error, Result};

/// A compiled shader. `cargo shaders` writes one for each GLSL file.
#[derive(Debug)]
pub struct Shader {
    /// The GLSL file's path without its extension, which also names the shader's passes.
    pub name: &'static str,
    /// The SPIR-V module.
    pub spirv: &'static [u8],
    /// Threads in a workgroup.
    pub workgroup: [u32; 3],
}

/// The resources of one shader, as a struct with a field for each.
///
/// # Safety
/// [`SHADER`](Self::SHADER) is valid SPIR-V with a name of its own, whose descriptor set 0 is exactly what
/// [`describe`](Self::describe) lists, with the access given there, and whose push constants fit `Constants`. A pass
/// cannot see what the shader does with them: whoever implements this, and so lets it be dispatched, answers for its
/// indices, for the kinds and formats of its images, and for the counts of an indirect dispatch.
pub unsafe trait Bindings {
    /// The shader's push constants; `()` for none.
    type Constants: Pod;
    /// The shader.
    const SHADER: &'static Shader;
    /// Lists the resources.
    fn describe(&self, set: &mut Descriptors);
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Pipeline {
    pub set_layout: vk::DescriptorSetLayout,
    pub layout: vk::PipelineLayout,
    pub handle: vk::Pipeline,
}

/// A device's pipelines, made on first use.
pub(crate) struct Pipelines {
    made: Mutex<HashMap<&'static str, Pipeline>>,
    replaced: Mutex<Replaced>,
    cache: vk::PipelineCache,
}

#[derive(Default)]
struct Replaced {
    spirv: HashMap<String, Vec<u8>>,
    /// Commands in flight may still use these, so they last as long as the device.
    pipelines: Vec<Pipeline>,
}

impl Device {
    /// Runs `spirv` in place of the compute shader `name`, from the next pass on.
    ///
    /// # Safety
    /// `spirv` is valid, and has the same workgroup size, descriptors, accesses and constants as the shader it replaces.
    pub unsafe fn replace_shader(&self, name: &str, spirv: Vec<u8>) {
        let mut made = self.0.pipelines.made.lock().unwrap_or_else(PoisonError::into_inner);
        let mut replaced = self.0.pipelines.replaced.lock().unwrap_or_else(PoisonError::into_inner);
        replaced.spirv.insert(name.to_owned(), spirv);
        replaced.pipelines.extend(made.remove(name));
    }
}

impl Pipelines {
    pub fn new(cache: vk::PipelineCache) -> Self {
        Self { made: Mutex::default(), replaced: Mutex::default(), cache }
    }

    /// The compute pipeline of `B`, whose resources are in `set`.
    pub fn compute<B: Bindings>(&self, device: &Device, set: &Descriptors) -> Result<Pipeline> {
        self.get_or_build(device, B::SHADER.name, |pipeline| {
            let stage = vk::ShaderStageFlags::COMPUTE;
            pipeline.lay_out(device, B::SHADER.name, set, size_of::<B::Constants>(), stage)?;
            let module = Module::new(device, B::SHADER)?;
            let info = vk::ComputePipelineCreateInfo::default().stage(module.stage(stage)).layout(pipeline.layout);
            // SAFETY: the layout matches the module, by the contract of `Bindings`.
            let made = unsafe { device.raw().create_compute_pipelines(self.cache, &[info], None) };
            pipeline.handle = made.map_err(|(_, result)| Error::vulkan(B::SHADER.name, result))?[0];
            Ok(())
        })
    }

    pub fn get_or_build(
        &self,
        device: &Device,
        name: &'static str,
        build: impl FnOnce(&mut Pipeline) -> Result<()>,
    ) -> Result<Pipeline> {
        let mut pipelines = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&pipeline) = pipelines.get(name) {
            return Ok(pipeline);
        }
        let mut pipeline = Pipeline::default();
        // SAFETY: a half-built pipeline was never used.
        build(&mut pipeline).inspect_err(|_| unsafe { pipeline.destroy(device.raw()) })?;
        device.set_name(pipeline.set_layout, name);
        device.set_name(pipeline.layout, name);
        device.set_name(pipeline.handle, name);
        pipelines.insert(name, pipeline);
        Ok(pipeline)
    }

    /// # Safety
    /// No pipeline is in use.
    pub unsafe fn destroy(&mut self, device: &ash::Device) {
        let made = self.made.get_mut().unwrap_or_else(PoisonError::into_inner).drain().map(|(_, pipeline)| pipeline);
        for pipeline in made.chain(self.replaced.get_mut().unwrap_or_else(PoisonError::into_inner).pipelines.drain(..))
        {
            // SAFETY: by the caller's promise.
            unsafe { pipeline.destroy(device) }
        }
    }
}

impl Pipeline {
    /// Makes the two layouts.
    pub fn lay_out(
        &mut self,
        device: &Device,
        name: &'static str,
        set: &Descriptors,
        constants: usize,
        stages: vk::ShaderStageFlags,
    ) -> Result<()> {
        let bindings: Vec<_> = set.layout(stages).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: binding numbers are distinct, by the contract of `Bindings`.
        self.set_layout = unsafe { device.raw().create_descriptor_set_layout(&info, None) }.named(name)?;
        let range =
            (constants > 0).then(|| vk::PushConstantRange::default().stage_flags(stages).size(constants as u32));
        let sets = [self.set_layout];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(range.as_slice());
        // SAFETY: the set layout was just made.
        self.layout = unsafe { device.raw().create_pipeline_layout(&info, None) }.named(name)?;
        Ok(())
    }

    /// # Safety
    /// The pipeline is not in use.
    unsafe fn destroy(self, device: &ash::Device) {
        // SAFETY: by the caller's promise. Null handles are ignored.
        unsafe {
            device.destroy_pipeline(self.handle, None);
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}

/// A shader module, needed only while its pipeline is made.
pub(crate) struct Module<'a> {
    device: &'a Device,
    handle: vk::ShaderModule,
}

impl<'a> Module<'a> {
    pub fn new(device: &'a Device, shader: &Shader) -> Result<Self> {
        let replaced = device.0.pipelines.replaced.lock().unwrap_or_else(PoisonError::into_inner);
        let words: Vec<u32> =
            bytemuck::pod_collect_to_vec(replaced.spirv.get(shader.name).map_or(shader.spirv, Vec::as_slice));
        // SAFETY: the code is valid SPIR-V, by the contract of `Bindings`.
        let handle =
            unsafe { device.raw().create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None) };
        let handle = handle.named(shader.name)?;
        device.set_name(handle, shader.name);
        Ok(Self { device, handle })
    }

    pub fn stage(&self, stage: vk::ShaderStageFlags) -> vk::PipelineShaderStageCreateInfo<'static> {
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(self.handle).name(c"main")
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: pipelines do not refer to their modules.
        unsafe { self.device.raw().destroy_shader_module(self.handle, None) }
    }
}
