// Wet surfaces, for a forward host and a deferred one.
#include "rig.h"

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
    Shader shader = {0};
    shader_add_buffer(&shader, inputs.weather);
    shader_add_buffer(&shader, inputs.state);
    shader_add_image(&shader, inputs.patterns, inputs.sampler);
    shader_add_buffer(&shader, rig->engine.pixels);
    shader_run(&shader, rig->engine.device, commands, "wet.spv", 1, 1);
    rig_end_frame(rig, commands);
    shader_destroy(&shader, rig->engine.device);
    const float *under = rig->engine.pixel_memory.mapped, *beside = under + 4;
    EXPECT(under[0] == 0 && under[1] == 0 && under[2] == 0 && under[3] == 1);
    EXPECT(beside[0] > 0.99f && beside[1] > 0.9f && beside[2] > 0.9f);
}

void test_gbuffer(Rig *rig) {
    Engine *engine = &rig->engine;
    Texture normals = engine_make_texture(engine, COLOUR_FORMAT, COLOUR_USAGE);
    PluviaImage albedo = engine_describe(engine->colour.image, COLOUR_FORMAT), normal = engine_describe(normals.image, COLOUR_FORMAT);
    PluviaImage depth = engine_describe(engine->depth.image, DEPTH_FORMAT);
    // Straight down from 2 m, over 8 m of floor, which lies at half of the depth.
    PluviaCamera camera = SIZED(PluviaCamera, .view_from_world = {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, -2, 1},
                                .clip_from_view = {0.25f, 0, 0, 0, 0, -0.44f, 0, 0, 0, 0, -0.25f, 0, 0, 0, 0, 1});
    PluviaGBuffer gbuffer = SIZED(PluviaGBuffer, .depth = &depth, .albedo = &albedo, .normal = &normal, .material = &normal,
                                  .camera = &camera, .unsigned_normals = true, .smoothness = true);
    engine->scene_colour = (VkClearColorValue){{0.5f, 0.5f, 0.5f, 1}};
    engine->scene_depth.depth = 0.5f;

    VkCommandBuffer commands = rig_begin_frame(rig);
    engine_clear(commands, normals.image, (VkClearColorValue){{0.5f, 1, 0.5f, 0.25f}});
    REFUSED(pluvia_wet_gbuffer(rig->world, commands, rig->view, &gbuffer, NULL), PLUVIA_INVALID_ARGUMENT, "roughness");
    gbuffer.roughness = PLUVIA_CHANNEL_A;
    bool wetted = false;
    TRY(pluvia_wet_gbuffer(rig->world, commands, rig->view, &gbuffer, &wetted));
    EXPECT(wetted);
    rig_end_frame(rig, commands);

    enum { UNDER = WIDTH / 8, BESIDE = WIDTH - UNDER };
    float(*row)[4] = engine_read(engine, engine->colour.image)[HEIGHT / 2];
    EXPECT(row[UNDER][0] == 0.5f && row[BESIDE][0] < 0.45f && row[BESIDE][0] > 0.05f);
    row = engine_read(engine, normals.image)[HEIGHT / 2];
    EXPECT(row[UNDER][3] == 0.25f && row[BESIDE][3] > 0.6f && row[BESIDE][1] > 0.9f);

    engine->scene_colour = (VkClearColorValue){{0}};
    engine->scene_depth.depth = 0;
    engine_destroy_texture(engine, &normals);
}
