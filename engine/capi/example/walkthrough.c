// A whole frame of a deferred and of a forward host, each recording into its own command buffer on one queue. The device
// is of Vulkan 1.2, with neither synchronization2 nor timeline semaphores. The camera looks straight down at a floor whose
// left half has a roof, so clearing an image is all that it takes to draw the scene.
#include <math.h>

#include "shading.h"

#define EYE_HEIGHT 2.5f
#define NEAR 0.1f

typedef struct Host {
    Engine engine;
    PluviaDevice device;
    PluviaWorld world;
    PluviaView view;
    Texture albedo, normal;
    Shader shader;
} Host;

static void print_message(void *file, PluviaLogLevel level, const char *message) {
    if (level <= PLUVIA_LOG_WARNING) fprintf(file, "Pluvia: %s\n", message);
}

static void share_device(Host *host) {
    Engine *engine = &host->engine;
    TRY(pluvia_set_log(print_message, stderr));
    PluviaVulkan vulkan = {
        .struct_size = sizeof vulkan,
        .api_version = VK_API_VERSION_1_2,
        .get_instance_proc_addr = vkGetInstanceProcAddr,
        .instance = engine->instance,
        .physical_device = engine->physical,
    };
    PluviaRequirements needs = {.struct_size = sizeof needs};
    TRY(pluvia_requirements(&vulkan, &needs));
    engine_make_device(engine, &needs, &needs.features, NULL);

    PluviaDeviceInfo info = {
        .struct_size = sizeof info,
        .device = engine->device,
        .features = &needs.features,
        .queues = {.main = needs.queues.main, .compute = needs.queues.main},
    };
    TRY(pluvia_device_create(&vulkan, &info, &host->device));
}

static void make_world(Host *host) {
    PluviaWorldInfo info = {.struct_size = sizeof info, .host_submits = true};
    TRY(pluvia_world_create(host->device, &info, &host->world));
    TRY(pluvia_set(host->world, "rain.intensity", "25"));
    TRY(pluvia_set(host->world, "rain.wind", "[0, 0, 0]"));
    TRY(pluvia_view_add(host->world, &host->view));
    TRY(pluvia_view_set_features(host->world, host->view, PLUVIA_FEATURE_WETNESS));

    const float corners[6][3] = {{-90, 0, 50}, {90, 0, 50}, {0, 0, -100}, {0, 3, 90}, {0, 3, -90}, {-90, 3, 0}};
    PluviaMeshInfo vertices = {.struct_size = sizeof vertices, .positions = corners, .vertex_count = 6};
    PluviaSourceInfo placed = {.struct_size = sizeof placed};
    TRY(pluvia_mesh_create(&vertices, &placed.mesh));
    TRY(pluvia_sources_add(host->world, &placed, 1, NULL));
    TRY(pluvia_mesh_destroy(placed.mesh));
}

// Takes the pipeline cache of an earlier run, and gives back a new one.
static void warm_up(Host *host, void **cache, size_t *cache_size) {
    PluviaWarmUp warm_up;
    uint32_t done, total;
    TRY(pluvia_warm_up(host->world, *cache, *cache_size, &warm_up));
    TRY(pluvia_warm_up_progress(warm_up, &done, &total)); // for a loading screen
    TRY(pluvia_warm_up_cache(warm_up, NULL, cache_size)); // waits, and gets the size
    *cache = realloc(*cache, *cache_size);
    TRY(pluvia_warm_up_cache(warm_up, *cache, cache_size));
    TRY(pluvia_warm_up_destroy(warm_up));
}

static void simulate(Host *host, VkCommandBuffer commands, uint64_t frame, uint64_t completed_frame) {
    PluviaStep step = {.struct_size = sizeof step, .seconds = 1.0f / 60, .frame = frame, .completed_frame = completed_frame};
    PluviaBinds binds = {.struct_size = sizeof binds}; // stays empty without a sparse queue
    TRY(pluvia_view_track(host->world, host->view, (double[]){0, EYE_HEIGHT, 0}, (float[]){0, -1, 0}));
    TRY(pluvia_simulate(host->world, commands, &step, &binds));
}

static void shade_deferred(Host *host, VkCommandBuffer commands, const PluviaImage *depth, const PluviaCamera *camera) {
    engine_clear(commands, host->albedo.image, (VkClearColorValue){{0.5f, 0.5f, 0.5f, 1}});
    engine_clear(commands, host->normal.image, (VkClearColorValue){{0, 1, 0, 0.8f}});
    PluviaImage albedo = engine_describe(host->albedo.image, COLOUR_FORMAT);
    PluviaImage normal = engine_describe(host->normal.image, COLOUR_FORMAT);
    albedo.after.layout = normal.after.layout = VK_IMAGE_LAYOUT_GENERAL;
    PluviaGBuffer gbuffer = {
        .struct_size = sizeof gbuffer,
        .depth = depth,
        .albedo = &albedo,
        .normal = &normal,
        .material = &normal,
        .roughness = PLUVIA_CHANNEL_A,
        .camera = camera,
    };
    TRY(pluvia_wet_gbuffer(host->world, commands, host->view, &gbuffer, NULL));
    shader_add_image(&host->shader, host->albedo.view, VK_NULL_HANDLE);
    shader_add_image(&host->shader, host->normal.view, VK_NULL_HANDLE);
    shader_run(&host->shader, host->engine.device, commands, "deferred.spv", WIDTH / 8, HEIGHT / 8);
}

static void shade_forward(Host *host, VkCommandBuffer commands) {
    PluviaWetInputs wet = {.struct_size = sizeof wet};
    TRY(pluvia_wet_inputs(host->world, host->view, &wet));
    EXPECT(wet.ready);
    shader_add_buffer(&host->shader, wet.weather);
    shader_add_buffer(&host->shader, wet.state);
    shader_add_image(&host->shader, wet.patterns, wet.sampler);
    shader_run(&host->shader, host->engine.device, commands, "forward.spv", WIDTH / 8, HEIGHT / 8);
}

static void draw(Host *host, VkCommandBuffer commands, bool is_deferred) {
    Engine *engine = &host->engine;
    // A field of view of 90 degrees, with Y down in clip space, and reversed depth that has no far plane.
    PluviaCamera camera = {
        .struct_size = sizeof camera,
        .view_from_world = {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, -EYE_HEIGHT, 1},
        .clip_from_view = {(float)HEIGHT / WIDTH, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, -1, 0, 0, NEAR, 0},
    };
    PluviaImage depth = engine_describe(engine->depth.image, DEPTH_FORMAT);
    engine->scene_depth.depth = NEAR / EYE_HEIGHT;
    engine_draw_scene(engine, commands);
    engine_transition(commands, engine->colour.image, LAYOUT, VK_IMAGE_LAYOUT_GENERAL);
    shader_add_image(&host->shader, engine->colour.view, VK_NULL_HANDLE);
    is_deferred ? shade_deferred(host, commands, &depth, &camera) : shade_forward(host, commands);

    PluviaImage colour = {
        .struct_size = sizeof colour,
        .image = engine->colour.image,
        .format = COLOUR_FORMAT,
        .width = WIDTH,
        .height = HEIGHT,
        .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
        .before = {.layout = VK_IMAGE_LAYOUT_GENERAL},
        .after = {.layout = LAYOUT},
    };
    PluviaLighting lighting = {
        .struct_size = sizeof lighting, .sun_direction = {0, 0.8f, 0.6f}, .sun = {2, 2, 2}, .sky = {1, 1, 1}};
    PluviaTarget target = {
        .struct_size = sizeof target, .colour = &colour, .depth = &depth, .camera = &camera, .lighting = &lighting};
    TRY(pluvia_draw(host->world, commands, host->view, &target));
}

// The mean brightness of an eighth of the picture, from a column on.
static float brightness(Row *pixels, int first) {
    float sum = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = first; x < first + WIDTH / 8; x++) sum += pixels[y][x][1];
    }
    return sum / (HEIGHT * WIDTH / 8);
}

// Returns the brightness of the wet floor.
static float run(bool is_deferred, void **cache, size_t *cache_size) {
    Host host = {0};
    Engine *engine = &host.engine;
    engine_make_instance(engine, VK_API_VERSION_1_2);
    share_device(&host);
    make_world(&host);
    warm_up(&host, cache, cache_size);
    // A software driver would take long over the full cover map.
    TRY(pluvia_set_toml(host.world, "cover = { near_distance = 16, near_resolution = 64, far_distance = 0 }"));
    host.albedo = engine_make_texture(engine, COLOUR_FORMAT, COLOUR_USAGE);
    host.normal = engine_make_texture(engine, COLOUR_FORMAT, COLOUR_USAGE);

    for (uint64_t frame = 1; frame <= 4; frame++) {
        VkCommandBuffer commands = engine_begin(engine);
        simulate(&host, commands, frame, frame - 1);
        draw(&host, commands, is_deferred);
        engine_submit(engine, commands);
        CHECK(vkQueueWaitIdle(engine->queue));
        shader_destroy(&host.shader, engine->device);
    }
    Row *pixels = engine_read(engine, engine->colour.image);
    float dry = brightness(pixels, 0), wet = brightness(pixels, WIDTH - WIDTH / 8);
    printf("%s: the floor is %.3f under the roof, and %.3f beside it\n", is_deferred ? "deferred" : "forward", dry, wet);
    EXPECT(fabsf(dry - 0.5f * (1 + 2 * 0.8f / 3.14159f)) < 0.002f && wet < 0.8f * dry);

    TRY(pluvia_world_destroy(host.world));
    TRY(pluvia_device_destroy(host.device));
    engine_destroy_texture(engine, &host.albedo);
    engine_destroy_texture(engine, &host.normal);
    engine_destroy(engine);
    return wet;
}

int main(void) {
    void *cache = NULL;
    size_t cache_size = 0;
    float deferred = run(true, &cache, &cache_size), forward = run(false, &cache, &cache_size);
    EXPECT(fabsf(deferred - forward) < 0.01f);
    free(cache);
    return 0;
}
