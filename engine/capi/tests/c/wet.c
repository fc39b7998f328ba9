// Wet surfaces, for a forward host and a deferred one.
#include "rig.h"

static VkShaderModule load_shader(VkDevice device, const char *path) {
    static uint32_t words[1 << 16];
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, 0, words};
    info.codeSize = fread(words, 1, sizeof words, file);
    fclose(file);
    VkShaderModule module;
    CHECK(vkCreateShaderModule(device, &info, NULL, &module));
    return module;
}

// Ends the frame with one thread of a shader that has the inputs at bindings 0 to 2, and the engine's pixels at 3.
static void run_shader(Rig *rig, VkCommandBuffer commands, const char *path, const PluviaWetInputs *inputs) {
    VkDevice device = rig->engine.device;
    VkDescriptorPoolSize sizes[2] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 3}, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1}};
    VkDescriptorSetLayoutBinding bindings[4];
    for (uint32_t i = 0; i < 4; i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){i, sizes[i == 2].type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    }
    VkDescriptorSetLayout shape;
    VkDescriptorSetLayoutCreateInfo shape_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, 4, bindings};
    CHECK(vkCreateDescriptorSetLayout(device, &shape_info, NULL, &shape));
    VkDescriptorPool pool;
    VkDescriptorPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, 2, sizes};
    CHECK(vkCreateDescriptorPool(device, &pool_info, NULL, &pool));
    VkDescriptorSet set;
    VkDescriptorSetAllocateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1, &shape};
    CHECK(vkAllocateDescriptorSets(device, &set_info, &set));
    VkBuffer buffers[4] = {inputs->weather, inputs->state, VK_NULL_HANDLE, rig->engine.pixels};
    for (uint32_t i = 0; i < 4; i++) {
        VkDescriptorImageInfo image = {inputs->sampler, inputs->patterns, VK_IMAGE_LAYOUT_GENERAL};
        VkDescriptorBufferInfo buffer = {buffers[i], 0, VK_WHOLE_SIZE};
        VkWriteDescriptorSet write = {
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, i, 0, 1, bindings[i].descriptorType, &image, &buffer, NULL};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }

    VkPipelineLayoutCreateInfo layout_info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &shape, 0, NULL};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0, VK_SHADER_STAGE_COMPUTE_BIT,
                  load_shader(device, path), "main", NULL},
    };
    VkPipeline pipeline;
    CHECK(vkCreatePipelineLayout(device, &layout_info, NULL, &info.layout));
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, info.layout, 0, 1, &set, 0, NULL);
    vkCmdDispatch(commands, 1, 1, 1);
    rig_end_frame(rig, commands);

    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyPipelineLayout(device, info.layout, NULL);
    vkDestroyShaderModule(device, info.stage.module, NULL);
    vkDestroyDescriptorPool(device, pool, NULL);
    vkDestroyDescriptorSetLayout(device, shape, NULL);
}

void test_wet_inputs(Rig *rig) {
    PluviaWetInputs inputs = SIZED(PluviaWetInputs, .ready = true);
    REFUSED(pluvia_view_set_features(rig->world, rig->view, 1u << 31), PLUVIA_INVALID_ARGUMENT, "features");
    TRY(pluvia_view_set_features(rig->world, rig->view, PLUVIA_FEATURE_SKY));
    rig_end_frame(rig, rig_begin_frame(rig));
    TRY(pluvia_wet_inputs(rig->world, rig->view, &inputs));
    EXPECT(!inputs.ready && !inputs.weather);

    TRY(pluvia_view_set_features(rig->world, rig->view, PLUVIA_FEATURE_WETNESS | PLUVIA_FEATURE_VOLUMES));
    VkCommandBuffer commands = rig_begin_frame(rig);
    TRY(pluvia_wet_inputs(rig->world, rig->view, &inputs));
    EXPECT(inputs.ready && inputs.scene_from_world[0] == 1);
    run_shader(rig, commands, "wet.spv", &inputs);
    const float *under = rig->engine.memory[2].mapped, *beside = under + 4;
    EXPECT(under[0] == 0 && under[1] == 0 && under[2] == 0 && under[3] == 1);
    EXPECT(beside[0] > 0.99f && beside[1] > 0.9f && beside[2] > 0.9f);
}

void test_gbuffer(Rig *rig) {
    Engine *engine = &rig->engine;
    PluviaMemoryBlock memory;
    VkImage normals = engine_make_image(engine, COLOUR_FORMAT, COLOUR_USAGE, &memory);
    PluviaImage albedo = engine_describe(engine->colour, COLOUR_FORMAT), normal = engine_describe(normals, COLOUR_FORMAT);
    PluviaImage depth = engine_describe(engine->depth, DEPTH_FORMAT);
    // Straight down from 2 m, over 8 m of floor, which lies at half of the depth.
    PluviaCamera camera = SIZED(PluviaCamera, .view_from_world = {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, -2, 1},
                                .clip_from_view = {0.25f, 0, 0, 0, 0, -0.44f, 0, 0, 0, 0, -0.25f, 0, 0, 0, 0, 1});
    PluviaGBuffer gbuffer = SIZED(PluviaGBuffer, .depth = &depth, .albedo = &albedo, .normal = &normal, .material = &normal,
                                  .camera = &camera, .unsigned_normals = true, .smoothness = true);
    engine->scene_colour = (VkClearColorValue){{0.5f, 0.5f, 0.5f, 1}};
    engine->scene_depth.depth = 0.5f;

    VkCommandBuffer commands = rig_begin_frame(rig);
    engine_clear(commands, normals, (VkClearColorValue){{0.5f, 1, 0.5f, 0.25f}});
    REFUSED(pluvia_wet_gbuffer(rig->world, commands, rig->view, &gbuffer, NULL), PLUVIA_INVALID_ARGUMENT, "roughness");
    gbuffer.roughness = PLUVIA_CHANNEL_A;
    bool wetted = false;
    TRY(pluvia_wet_gbuffer(rig->world, commands, rig->view, &gbuffer, &wetted));
    EXPECT(wetted);
    rig_end_frame(rig, commands);

    enum { UNDER = WIDTH / 8, BESIDE = WIDTH - UNDER };
    float(*row)[4] = engine_read(engine, engine->colour)[HEIGHT / 2];
    EXPECT(row[UNDER][0] == 0.5f && row[BESIDE][0] < 0.45f && row[BESIDE][0] > 0.05f);
    row = engine_read(engine, normals)[HEIGHT / 2];
    EXPECT(row[UNDER][3] == 0.25f && row[BESIDE][3] > 0.6f && row[BESIDE][1] > 0.9f);

    engine->scene_colour = (VkClearColorValue){{0}};
    engine->scene_depth.depth = 0;
    vkDestroyImage(engine->device, normals, NULL);
    engine_release(engine, &memory);
}
