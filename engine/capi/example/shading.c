#include "shading.h"

static VkShaderModule load(VkDevice device, const char *path) {
    static uint32_t words[1 << 17];
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, 0, words};
    info.codeSize = fread(words, 1, sizeof words, file);
    fclose(file);
    VkShaderModule module;
    CHECK(vkCreateShaderModule(device, &info, NULL, &module));
    return module;
}

void shader_add_buffer(Shader *shader, VkBuffer buffer) {
    shader->buffers[shader->count] = (VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE};
    shader->types[shader->count++] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

void shader_add_image(Shader *shader, VkImageView view, VkSampler sampler) {
    shader->images[shader->count] = (VkDescriptorImageInfo){sampler, view, VK_IMAGE_LAYOUT_GENERAL};
    shader->types[shader->count++] = sampler ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

static VkDescriptorSet describe(Shader *shader, VkDevice device) {
    VkDescriptorPoolSize sizes[MOST_BINDINGS];
    VkDescriptorSetLayoutBinding bindings[MOST_BINDINGS];
    for (uint32_t i = 0; i < shader->count; i++) {
        sizes[i] = (VkDescriptorPoolSize){shader->types[i], 1};
        bindings[i] = (VkDescriptorSetLayoutBinding){i, shader->types[i], 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    }
    VkDescriptorSetLayoutCreateInfo shape = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, shader->count, bindings};
    CHECK(vkCreateDescriptorSetLayout(device, &shape, NULL, &shader->shape));
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, shader->count, sizes};
    CHECK(vkCreateDescriptorPool(device, &pool, NULL, &shader->pool));
    VkDescriptorSet set;
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, shader->pool, 1, &shader->shape};
    CHECK(vkAllocateDescriptorSets(device, &info, &set));
    for (uint32_t i = 0; i < shader->count; i++) {
        VkWriteDescriptorSet write = {
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, i, 0, 1, shader->types[i], &shader->images[i], &shader->buffers[i], NULL};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
    return set;
}

void shader_run(Shader *shader, VkDevice device, VkCommandBuffer commands, const char *path, uint32_t width, uint32_t height) {
    VkDescriptorSet set = describe(shader, device);
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &shader->shape, 0, NULL};
    CHECK(vkCreatePipelineLayout(device, &layout, NULL, &shader->layout));
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0, VK_SHADER_STAGE_COMPUTE_BIT,
                  load(device, path), "main", NULL},
        .layout = shader->layout,
    };
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &shader->pipeline));
    vkDestroyShaderModule(device, info.stage.module, NULL);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, shader->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, shader->layout, 0, 1, &set, 0, NULL);
    vkCmdDispatch(commands, width, height, 1);
}

void shader_destroy(Shader *shader, VkDevice device) {
    vkDestroyPipeline(device, shader->pipeline, NULL);
    vkDestroyPipelineLayout(device, shader->layout, NULL);
    vkDestroyDescriptorPool(device, shader->pool, NULL);
    vkDestroyDescriptorSetLayout(device, shader->shape, NULL);
    *shader = (Shader){0};
}
