// Adds rain to a C engine: first with Pluvia submitting its own work, then with the engine doing so.
#include "engine.h"

static PluviaDevice start(Engine *engine, bool one_queue) {
    PluviaVulkan vulkan = {
        .struct_size = sizeof vulkan,
        .api_version = VK_API_VERSION_1_3,
        .get_instance_proc_addr = vkGetInstanceProcAddr,
        .instance = engine->instance,
        .physical_device = engine->physical,
    };
    PluviaRequirements needs = {.struct_size = sizeof needs};
    TRY(pluvia_requirements(&vulkan, &needs));
    engine_make_device(engine, &needs, &needs.best_features, TIMELINE_SEMAPHORES);

    PluviaDeviceInfo info = {
        .struct_size = sizeof info,
        .device = engine->device,
        .features = &needs.best_features,
        .queues = needs.queues,
        .allocate = engine_allocate,
        .release = engine_release,
        .user = engine,
    };
    if (one_queue) info.queues = (PluviaQueues){.main = needs.queues.main, .compute = needs.queues.main};
    PluviaDevice device;
    TRY(pluvia_device_create(&vulkan, &info, &device));
    return device;
}

static PluviaSource add_scene(PluviaWorld world) {
    const float corners[6][3] = {{-90, 0, 50}, {90, 0, 50}, {0, 0, -100}, {0, 3, 90}, {0, 3, -90}, {-90, 3, 0}};
    PluviaMeshInfo vertices = {.struct_size = sizeof vertices, .positions = corners, .vertex_count = 6};
    PluviaSourceInfo placed = {.struct_size = sizeof placed};
    PluviaSource source;
    TRY(pluvia_mesh_create(&vertices, &placed.mesh));
    TRY(pluvia_sources_add(world, &placed, 1, &source));
    TRY(pluvia_mesh_destroy(placed.mesh));
    return source;
}

static void draw(Engine *engine, PluviaWorld world, VkCommandBuffer commands, PluviaView view, PluviaAirInputs *air) {
    PluviaImage colour = engine_describe(engine->colour.image, COLOUR_FORMAT);
    PluviaImage depth = engine_describe(engine->depth.image, DEPTH_FORMAT);
    PluviaCamera camera = {
        .struct_size = sizeof camera,
        .view_from_world = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1.7, 0, 1},
        .clip_from_view = {1.03f, 0, 0, 0, 0, -1.83f, 0, 0, 0, 0, 0, -1, 0, 0, 0.1f, 0},
    };
    PluviaLighting lighting = {.struct_size = sizeof lighting, .sky = {1, 1, 1}, .ground = {0.2f, 0.2f, 0.2f}};
    PluviaTarget target = {
        .struct_size = sizeof target, .colour = &colour, .depth = &depth, .camera = &camera, .lighting = &lighting};
    if (air) {
        PluviaSkyState sky = {.struct_size = sizeof sky};
        TRY(pluvia_sky_state(world, &sky));
        for (int i = 0; i < 3; i++) lighting.sun_direction[i] = sky.sun_direction[i], lighting.sun[i] = 20;
        TRY(pluvia_prepare(world, commands, view, &target, air));
        // An engine lights its scene with `air` here, and draws its glass with it between the two parts.
        target.part = PLUVIA_PART_BEHIND;
        TRY(pluvia_draw(world, commands, view, &target));
        target.part = PLUVIA_PART_IN_FRONT;
    }
    TRY(pluvia_draw(world, commands, view, &target));
}

static void keep_own_sky(PluviaWorld world, bool own) {
    const char *keys[] = {"sky.enabled", "clouds.enabled", "fog.enabled", "water.enabled"};
    for (int i = 0; i < 4; i++) TRY(pluvia_set(world, keys[i], own ? "false" : "true"));
}

// One more frame, under Pluvia's sky, with a bank of fog and a flash of lightning.
static void draw_sky(Engine *engine, PluviaWorld world, PluviaView view) {
    PluviaFogBankInfo mist = {.struct_size = sizeof mist, .density = 0.5f, .colour = {1, 1, 1},
                              .world_from_box = {9, 0, 0, 0, 0, 9, 0, 0, 0, 0, 9, 0, 0, 0, -6, 1}};
    PluviaAirInputs air = {.struct_size = sizeof air};
    PluviaSkyState sky = {.struct_size = sizeof sky};
    PluviaFogBank bank;
    keep_own_sky(world, false);
    TRY(pluvia_fog_bank_add(world, &mist, &bank));
    mist.ellipsoid = true;
    TRY(pluvia_fog_bank_set(world, bank, &mist));
    TRY(pluvia_lightning_strike(world, (double[]){200, 0, -900}));
    VkCommandBuffer commands = engine_begin(engine);
    engine_draw_scene(engine, commands);
    draw(engine, world, commands, view, &air);
    engine_submit(engine, commands);
    TRY(pluvia_sky_state(world, &sky));
    EXPECT(!engine_check_picture(engine) && air.image_count > 0 && air.images[air.image_count - 1] && sky.flash_brightness > 0);
    TRY(pluvia_fog_bank_remove(world, bank));
}

static void report(PluviaDevice device, PluviaWorld world, PluviaView view, PluviaSource scene) {
    PluviaStats stats = {.struct_size = sizeof stats};
    PluviaImpact impacts[16] = {{.struct_size = sizeof *impacts}};
    PluviaPassTime times[64] = {{.struct_size = sizeof *times}};
    PluviaMemoryUse memory[32] = {{.struct_size = sizeof *memory}};
    size_t impact_count = 16, time_count = 64, memory_count = 32;
    TRY(pluvia_finish(world));
    TRY(pluvia_stats(world, view, &stats));
    TRY(pluvia_impacts_take(world, view, impacts, &impact_count));
    TRY(pluvia_pass_times(world, times, &time_count));
    TRY(pluvia_memory_use(device, memory, &memory_count));
    for (size_t i = 0; i < time_count; i++) printf("%-20s %9.3f ms\n", times[i].name, times[i].milliseconds);
    for (size_t i = 0; i < memory_count; i++) printf("%-20s %9.1f MiB\n", memory[i].subsystem, memory[i].bytes / 1048576.0);
    EXPECT(stats.drops.alive > 1000 && impact_count == 16 && impacts[15].source == scene);
}

// Game code asks about two places, one of them in a cover volume, and takes the answers when they have come.
static void ask(PluviaWorld world, PluviaView view) {
    PluviaCoverVolumeInfo porch = {.struct_size = sizeof porch, .muffling = 1, .blocks_rain = true,
                                   .world_from_box = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 3, 40, 6, 1}};
    PluviaWetQuery queries[2] = {{.struct_size = sizeof *queries, .position = {3, 40, 6}},
                                 {.struct_size = sizeof *queries, .position = {-3, 40, 6}}};
    PluviaCoverVolume volume;
    TRY(pluvia_set(world, "cover.near_resolution", "64"));
    TRY(pluvia_set(world, "cover.far_distance", "0"));
    TRY(pluvia_cover_volume_add(world, &porch, &volume));
    TRY(pluvia_wetness_ask(world, view, queries, 2));
}

static void check_answers(PluviaWorld world, PluviaView view) {
    PluviaWetAnswer answers[4] = {{.struct_size = sizeof *answers}};
    size_t count = 4;
    TRY(pluvia_wetness_take(world, view, answers, &count));
    EXPECT(count == 2 && answers[0].exposure == 0 && answers[0].shelter == 1);
    EXPECT(answers[1].exposure == 1 && answers[1].soak > 0.9f && answers[1].shelter == 0);
}

static void run(bool host_submits) {
    Engine engine = {0};
    engine_make_instance(&engine, VK_API_VERSION_1_3);
    PluviaDevice device = start(&engine, host_submits);

    PluviaWorldInfo info = {.struct_size = sizeof info, .host_submits = host_submits};
    PluviaWorld world;
    PluviaView view;
    TRY(pluvia_world_create(device, &info, &world));
    TRY(pluvia_set(world, "rain.intensity", "25"));
    TRY(pluvia_view_add(world, &view));
    keep_own_sky(world, true);
    PluviaSource scene = add_scene(world);
    TRY(pluvia_impacts_enable(world, view, true));
    ask(world, view);

    for (uint64_t frame = 1; frame <= 8; frame++) {
        PluviaStep step = {.struct_size = sizeof step, .seconds = 1.0f / 60};
        TRY(pluvia_view_track(world, view, (double[]){0, 1.7, 0}, (float[]){0, 0, -1}));
        VkCommandBuffer commands = engine_begin(&engine);
        engine_draw_scene(&engine, commands);
        if (host_submits) {
            PluviaBinds binds = {.struct_size = sizeof binds}; // stays empty without a sparse queue
            step.frame = frame, step.completed_frame = frame - 1;
            TRY(pluvia_simulate(world, commands, &step, &binds));
            draw(&engine, world, commands, view, NULL);
            engine_submit(&engine, commands);
            vkQueueWaitIdle(engine.queue);
        } else {
            TRY(pluvia_simulate(world, NULL, &step, NULL));
            engine_submit(&engine, commands);
            draw(&engine, world, NULL, view, NULL);
        }
    }
    EXPECT(engine_check_picture(&engine));
    report(device, world, view, scene);
    check_answers(world, view);
    if (host_submits) draw_sky(&engine, world, view);

    TRY(pluvia_world_destroy(world));
    TRY(pluvia_device_destroy(device));
    engine_destroy(&engine);
    EXPECT(engine.live_blocks == 0);
}

int main(void) {
    printf("Pluvia %s\n", pluvia_version());
    run(false);
    run(true);
    return 0;
}
