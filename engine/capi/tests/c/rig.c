#include "rig.h"

bool device_is_lost;

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    return device_is_lost ? VK_ERROR_DEVICE_LOST : vkQueueSubmit(queue, count, infos, fence);
}

static VkResult await(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    return device_is_lost ? VK_ERROR_DEVICE_LOST : vkWaitSemaphores(device, info, timeout);
}

static PFN_vkVoidFunction find_on_device(VkDevice device, const char *name) {
    if (!strcmp(name, "vkQueueSubmit")) return (PFN_vkVoidFunction)submit;
    if (!strcmp(name, "vkWaitSemaphores")) return (PFN_vkVoidFunction)await;
    return vkGetDeviceProcAddr(device, name);
}

static PFN_vkVoidFunction find(VkInstance instance, const char *name) {
    if (!strcmp(name, "vkGetDeviceProcAddr")) return (PFN_vkVoidFunction)find_on_device;
    return vkGetInstanceProcAddr(instance, name);
}

static bool allocate(void *user, const PluviaMemoryRequest *request, PluviaMemoryBlock *block) {
    Rig *rig = user;
    if (rig->on_allocation) rig->on_allocation(rig);
    if (rig->allocations_left == 0) return false;
    if (rig->allocations_left > 0) rig->allocations_left--;
    return engine_allocate(&rig->engine, request, block);
}

static void release(void *user, const PluviaMemoryBlock *block) {
    engine_release(&((Rig *)user)->engine, block);
}

static PluviaVulkan vulkan(const Rig *rig) {
    return SIZED(PluviaVulkan, .api_version = VK_API_VERSION_1_3, .get_instance_proc_addr = find,
                 .instance = rig->engine.instance, .physical_device = rig->engine.physical);
}

void rig_start(Rig *rig) {
    engine_make_instance(&rig->engine, VK_API_VERSION_1_3);
    PluviaVulkan given = vulkan(rig);
    rig->needs.struct_size = sizeof rig->needs;
    TRY(pluvia_requirements(&given, &rig->needs));
    engine_make_device(&rig->engine, &rig->needs, &rig->needs.best_features, TIMELINE_SEMAPHORES);
    rig_make_device(rig);
}

void rig_make_device(Rig *rig) {
    PluviaVulkan given = vulkan(rig);
    PluviaDeviceInfo info = SIZED(PluviaDeviceInfo, .device = rig->engine.device, .features = &rig->needs.best_features,
                                  .allocate = allocate, .release = release, .user = rig);
    info.queues.main = info.queues.compute = rig->needs.queues.main;
    TRY(pluvia_device_create(&given, &info, &rig->device));
}

void rig_make_world(Rig *rig, bool host_submits) {
    if (rig->world) TRY(pluvia_world_destroy(rig->world));
    TRY(pluvia_world_create(rig->device, &SIZED(PluviaWorldInfo, .host_submits = host_submits), &rig->world));
    const float corners[6][3] = {{-90, 0, 50}, {90, 0, 50}, {0, 0, -100}, {0, 3, 90}, {0, 3, -90}, {-90, 3, 0}};
    rig_fill_world(rig, corners);
}

void rig_fill_world(Rig *rig, const float corners[6][3]) {
    TRY(pluvia_set_toml(rig->world,
        "rain = { intensity = 25, wind = [0, 0, 0], gustiness = 0 }\n"
        "drops.density = 0\ndrips.rate = 0\n"
        "aquarium.resolution = 32\n"
        "cover = { near_distance = 16, near_resolution = 64, far_distance = 0 }\n"
        "sky.enabled = false\nclouds.enabled = false\nfog.enabled = false\nwater.enabled = false"));
    PluviaSourceInfo placed = SIZED(PluviaSourceInfo, .without_field = true);
    TRY(pluvia_mesh_create(&SIZED(PluviaMeshInfo, .positions = corners, .vertex_count = 6), &placed.mesh));
    TRY(pluvia_sources_add(rig->world, &placed, 1, NULL));
    TRY(pluvia_mesh_destroy(placed.mesh));
    TRY(pluvia_view_add(rig->world, &rig->view));
    TRY(pluvia_view_track(rig->world, rig->view, (double[]){0, 1.7, 0}, (float[]){0, 0, -1}));
    rig->frame = 0;
}

void rig_end(Rig *rig) {
    TRY(pluvia_world_destroy(rig->world));
    TRY(pluvia_device_destroy(rig->device));
    engine_destroy(&rig->engine);
    EXPECT(rig->engine.live_blocks == 0);
}

VkCommandBuffer rig_begin_frame(Rig *rig) {
    PluviaStep step = SIZED(PluviaStep, .seconds = 1.0f / 60, .completed_frame = rig->frame, .wait_for_bakes = true);
    step.frame = ++rig->frame;
    step.vertex_buffers = &rig->vertices, step.vertex_buffer_count = rig->vertices.source != 0;
    VkCommandBuffer commands = engine_begin(&rig->engine);
    TRY(pluvia_simulate(rig->world, commands, &step, &SIZED(PluviaBinds, .image_bind_count = 0)));
    rig->vertices.source = 0;
    engine_draw_scene(&rig->engine, commands);
    return commands;
}

void rig_end_frame(Rig *rig, VkCommandBuffer commands) {
    engine_submit(&rig->engine, commands);
    CHECK(vkQueueWaitIdle(rig->engine.queue));
    TRY(pluvia_finish(rig->world));
}

PluviaResult rig_draw(Rig *rig, VkCommandBuffer commands) {
    PluviaImage colour = engine_describe(rig->engine.colour.image, COLOUR_FORMAT);
    PluviaImage depth = engine_describe(rig->engine.depth.image, DEPTH_FORMAT);
    PluviaCamera camera = SIZED(PluviaCamera, .view_from_world = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1.7, 0, 1},
                                .clip_from_view = {1.03f, 0, 0, 0, 0, -1.83f, 0, 0, 0, 0, 0, -1, 0, 0, 0.1f, 0});
    PluviaLighting lighting = SIZED(PluviaLighting, .sky = {1, 1, 1});
    PluviaTarget target = SIZED(PluviaTarget, .colour = &colour, .depth = &depth, .camera = &camera, .lighting = &lighting);
    return pluvia_draw(rig->world, commands, rig->view, &target);
}

PluviaWetAnswer rig_wetness(Rig *rig, double x, double z) {
    PluviaWetAnswer answer = SIZED(PluviaWetAnswer, .exposure = -1);
    size_t count = 0;
    TRY(pluvia_wetness_ask(rig->world, rig->view, &SIZED(PluviaWetQuery, .position = {x, 0, z}), 1));
    rig_end_frame(rig, rig_begin_frame(rig));
    TRY(pluvia_wetness_take(rig->world, rig->view, NULL, &count));
    EXPECT(count == 1);
    TRY(pluvia_wetness_take(rig->world, rig->view, &answer, &count));
    EXPECT(count == 1 && (answer.exposure == 0 || answer.exposure == 1));
    return answer;
}

bool rig_is_open(Rig *rig, double x, double z) {
    return rig_wetness(rig, x, z).exposure == 1;
}
