//! Vulkan's types, under the names that the header takes from `vulkan.h`.

pub use pluvia_gpu::vk::{
    AccessFlags2 as VkAccessFlags2, Buffer as VkBuffer, CommandBuffer as VkCommandBuffer, Device as VkDevice,
    DeviceMemory as VkDeviceMemory, Format as VkFormat, Image as VkImage, ImageLayout as VkImageLayout,
    ImageUsageFlags as VkImageUsageFlags, ImageView as VkImageView, IndexType as VkIndexType, Instance as VkInstance,
    MemoryRequirements as VkMemoryRequirements, PhysicalDevice as VkPhysicalDevice,
    PhysicalDeviceFeatures as VkPhysicalDeviceFeatures, PipelineCache as VkPipelineCache,
    PipelineStageFlags2 as VkPipelineStageFlags2, Rect2D as VkRect2D, Sampler as VkSampler,
};

pub type VkDeviceQueueCreateInfo = pluvia_gpu::vk::DeviceQueueCreateInfo<'static>;
pub type VkSparseImageMemoryBindInfo = pluvia_gpu::vk::SparseImageMemoryBindInfo<'static>;
#[expect(non_camel_case_types)]
pub type PFN_vkGetInstanceProcAddr = Option<pluvia_gpu::vk::PFN_vkGetInstanceProcAddr>;
