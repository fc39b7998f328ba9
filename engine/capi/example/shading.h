// The minimal engine's compute shaders. Each is given its bindings in order, runs once, and is destroyed after its frame.
#ifndef SHADING_H
#define SHADING_H
#include "engine.h"

enum { MOST_BINDINGS = 16 };

typedef struct Shader {
    uint32_t count;
    VkDescriptorType types[MOST_BINDINGS];
    VkDescriptorBufferInfo buffers[MOST_BINDINGS];
    VkDescriptorImageInfo images[MOST_BINDINGS];
    VkDescriptorSetLayout shape;
    VkDescriptorPool pool;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} Shader;

void shader_add_buffer(Shader *shader, VkBuffer buffer);
// With no sampler, it is a storage image.
void shader_add_image(Shader *shader, VkImageView view, VkSampler sampler);
// Dispatches `width` by `height` workgroups of the SPIR-V file at `path`.
void shader_run(Shader *shader, VkDevice device, VkCommandBuffer commands, const char *path, uint32_t width, uint32_t height);
void shader_destroy(Shader *shader, VkDevice device);

#endif
