//! Compiled shaders, and the pipelines made from them.

use std::collections::HashMap;
use std::sync::Mutex;

use ash::vk;

use super::Device;
use crate::error::{Error, Named, Result};
use crate::lock::lock;

/// A compiled shader. `cargo shaders` writes one for each GLSL file.
#[derive(Debug)]
pub struct Shader {
    /// The GLSL file's path without its extension, which also names the shader's passes.
    pub name: &'static str,
    /// The SPIR-V module.
    pub spirv: &'static [u8],
    /// Threads in a workgroup. Specialisation constant 0 may widen it.
    pub workgroup: [u32; 3],
    /// Each binding of its descriptor set: its number, its type and how many descriptors it has.
    pub layout: &'static [(u32, vk::DescriptorType, u32)],
    /// The size of its push constants, in bytes.
    pub constants: usize,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Pipeline {
    pub set_layout: vk::DescriptorSetLayout,
    pub layout: vk::PipelineLayout,
    pub handle: vk::Pipeline,
    /// A bit for each binding that the shaders use. Includes declare many more, which are left out of the layout.
    used_bindings: u128,
    stages: vk::ShaderStageFlags,
}

/// A device's pipelines, each made by a warm-up or else on first use.
#[derive(Default)]
pub(crate) struct Pipelines {
    made: Mutex<HashMap<&'static str, Pipeline>>,
    /// The SPIR-V of each shader that has been hot-reloaded.
    reloaded: Mutex<HashMap<String, Vec<u8>>>,
    /// The pipelines that a reload replaced. Commands in flight may still use them, so they last as long as the device.
    replaced: Mutex<Vec<Pipeline>>,
}

impl Device {
    /// Hot-reloads the compute shader `name`: from the next pass on, `spirv` runs in its place.
    ///
    /// # Safety
    /// `spirv` is valid, and has the same workgroup size, descriptors, accesses and constants as the shader it replaces.
    pub unsafe fn replace_shader(&self, name: &str, spirv: Vec<u8>) {
        let mut made = lock(&self.0.pipelines.made);
        lock(&self.0.pipelines.reloaded).insert(name.to_owned(), spirv);
        lock(&self.0.pipelines.replaced).extend(made.remove(name));
    }

    /// How many pipelines the device has compiled. A frame in which this rises has waited for the driver's compiler.
    pub fn pipelines_compiled(&self) -> usize {
        let made = lock(&self.0.pipelines.made);
        made.len() + lock(&self.0.pipelines.replaced).len()
    }

    /// Specialisation constant 0 of every compute shader: the threads in a workgroup, for one that gains from many.
    fn wide_group(&self) -> u32 {
        let limits = &self.capabilities().limits;
        if limits.max_compute_work_group_invocations.min(limits.max_compute_work_group_size[0]) >= 512 {
            512
        } else {
            256
        }
    }

    /// The pipeline of a compute shader. If there is none yet, it is compiled through `cache`, which may be null.
    pub(crate) fn compute_pipeline(&self, shader: &Shader, cache: vk::PipelineCache) -> Result<Pipeline> {
        let stage = vk::ShaderStageFlags::COMPUTE;
        self.0.pipelines.get_or_build(self, shader.name, |pipeline| {
            let modules = pipeline.create_layouts(self, &[shader], stage)?;
            let threads = self.wide_group().to_ne_bytes();
            let entries = [vk::SpecializationMapEntry { constant_id: 0, offset: 0, size: threads.len() }];
            let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&threads);
            let stage = modules[0].stage(stage).specialization_info(&constants);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(pipeline.layout);
            // SAFETY: the layout matches the module, by the contract of `Bindings`.
            let made = unsafe { self.raw().create_compute_pipelines(cache, &[info], None) };
            pipeline.handle = made.map_err(|(_, result)| Error::vulkan(shader.name, result))?[0];
            Ok(())
        })
    }
}

impl Pipelines {
    /// The pipeline called `name`. The first call runs `build` to fill in its layouts and its handle. No lock is
    /// held meanwhile, so two threads may both build it, and then the later one's is thrown away.
    pub fn get_or_build(
        &self,
        device: &Device,
        name: &'static str,
        build: impl FnOnce(&mut Pipeline) -> Result<()>,
    ) -> Result<Pipeline> {
        if let Some(&pipeline) = lock(&self.made).get(name) {
            return Ok(pipeline);
        }
        let mut pipeline = Pipeline::default();
        // SAFETY: a half-built pipeline was never used.
        build(&mut pipeline).inspect_err(|_| unsafe { pipeline.destroy(device.raw()) })?;
        tracing::debug!("compiled the pipeline {name}");
        device.set_name(pipeline.set_layout, name);
        device.set_name(pipeline.layout, name);
        device.set_name(pipeline.handle, name);
        let kept = *lock(&self.made).entry(name).or_insert(pipeline);
        if kept.layout != pipeline.layout {
            // SAFETY: it was never used.
            unsafe { pipeline.destroy(device.raw()) }
        }
        Ok(kept)
    }

    /// # Safety
    /// No pipeline is in use.
    pub unsafe fn destroy(&mut self, device: &ash::Device) {
        for pipeline in lock(&self.made).values().chain(lock(&self.replaced).iter()) {
            // SAFETY: by the caller's promise.
            unsafe { pipeline.destroy(device) }
        }
    }
}

impl Pipeline {
    pub fn uses(&self, binding: u32) -> bool {
        self.used_bindings.unbounded_shr(binding) & 1 != 0
    }

    /// Creates the descriptor set layout and the pipeline layout that `shaders` share, and returns their modules. The
    /// first has the push constants.
    pub fn create_layouts<'a>(
        &mut self,
        device: &'a Device,
        shaders: &[&Shader],
        stages: vk::ShaderStageFlags,
    ) -> Result<Vec<ShaderModule<'a>>> {
        let modules = shaders.iter().map(|shader| ShaderModule::new(device, shader)).collect::<Result<Vec<_>>>()?;
        (self.stages, self.used_bindings) = (stages, modules.iter().fold(0, |used, module| used | module.bindings));
        let declared = shaders.iter().flat_map(|shader| shader.layout).filter(|(binding, ..)| self.uses(*binding));
        let mut bindings: Vec<_> = declared
            .map(|&(binding, kind, count)| {
                let binding = vk::DescriptorSetLayoutBinding::default().binding(binding);
                binding.descriptor_type(kind).descriptor_count(count).stage_flags(stages)
            })
            .collect();
        bindings.sort_by_key(|listed| listed.binding);
        bindings.dedup_by_key(|listed| listed.binding);
        let &Shader { name, constants, .. } = shaders[0];
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: binding numbers are distinct.
        self.set_layout = unsafe { device.raw().create_descriptor_set_layout(&info, None) }.named(name)?;
        let range =
            (constants > 0).then(|| vk::PushConstantRange::default().stage_flags(stages).size(constants as u32));
        let sets = [self.set_layout];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(range.as_slice());
        // SAFETY: the set layout was just made.
        self.layout = unsafe { device.raw().create_pipeline_layout(&info, None) }.named(name)?;
        Ok(modules)
    }

    /// Binds the pipeline with its descriptor set and push constants.
    ///
    /// # Safety
    /// `buffer` is recording, and `set` and `constants` match the pipeline's layout.
    pub unsafe fn bind(&self, device: &Device, buffer: vk::CommandBuffer, set: vk::DescriptorSet, constants: &[u8]) {
        let (device, is_compute) = (device.raw(), self.stages == vk::ShaderStageFlags::COMPUTE);
        let point = if is_compute { vk::PipelineBindPoint::COMPUTE } else { vk::PipelineBindPoint::GRAPHICS };
        // SAFETY: by the caller's promise.
        unsafe {
            device.cmd_bind_pipeline(buffer, point, self.handle);
            device.cmd_bind_descriptor_sets(buffer, point, self.layout, 0, &[set], &[]);
            if !constants.is_empty() {
                device.cmd_push_constants(buffer, self.layout, self.stages, 0, constants);
            }
        }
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
pub(crate) struct ShaderModule<'a> {
    device: &'a Device,
    handle: vk::ShaderModule,
    /// A bit for each binding number that the module mentions.
    bindings: u128,
}

impl<'a> ShaderModule<'a> {
    fn new(device: &'a Device, shader: &Shader) -> Result<Self> {
        let reloaded = lock(&device.0.pipelines.reloaded).get(shader.name).cloned();
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(reloaded.as_deref().unwrap_or(shader.spirv));
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: the code is valid SPIR-V, by the contract of `Bindings`.
        let handle = unsafe { device.raw().create_shader_module(&info, None) }.named(shader.name)?;
        device.set_name(handle, shader.name);
        Ok(Self { device, handle, bindings: declared_bindings(&words) })
    }

    pub fn stage(&self, stage: vk::ShaderStageFlags) -> vk::PipelineShaderStageCreateInfo<'static> {
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(self.handle).name(c"main")
    }
}

impl Drop for ShaderModule<'_> {
    fn drop(&mut self) {
        // SAFETY: pipelines do not refer to their modules.
        unsafe { self.device.raw().destroy_shader_module(self.handle, None) }
    }
}

/// A bit for each binding number under 128 in a module. The optimiser has removed those that nothing uses.
fn declared_bindings(module: &[u32]) -> u128 {
    const HEADER_WORDS: usize = 5;
    const DECORATE: u32 = 4 << 16 | 71;
    const BINDING: u32 = 33;
    let instructions =
        std::iter::successors(module.get(HEADER_WORDS..), |rest| rest.get((rest.first()? >> 16).max(1) as usize..));
    instructions.fold(0, |bindings, instruction| match *instruction {
        [DECORATE, _, BINDING, number, ..] => bindings | 1u128.unbounded_shl(number),
        _ => bindings,
    })
}
