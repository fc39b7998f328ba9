// Meshes that deform, and the host's own particles.
#include "rig.h"

static const float SQUARE[4][3] = {{-1, 2, -1}, {-1, 2, 1}, {1, 2, 1}, {1, 2, -1}};
static const uint16_t INDICES[6] = {0, 1, 2, 0, 2, 3};

typedef struct Vertex {
    float position[3];
    uint16_t bones[4];
    float weights[4];
} Vertex;

static void place_square(Vertex vertices[4], float x, float z) {
    for (int i = 0; i < 4; i++) vertices[i] = (Vertex){{SQUARE[i][0] + x, 2, SQUARE[i][2] + z}, {1}, {1}};
}

void test_deforming(Rig *rig) {
    Vertex vertices[4];
    place_square(vertices, 3, 0);
    PluviaMeshInfo mesh = SIZED(PluviaMeshInfo, .positions = vertices, .stride = sizeof(Vertex), .vertex_count = 4,
                                .indices = INDICES, .index_count = 6);
    PluviaSkinInfo skin = SIZED(PluviaSkinInfo, .bones = vertices->bones, .bone_stride = sizeof(Vertex),
                                .weights = vertices->weights, .weight_stride = sizeof(Vertex));
    PluviaSourceInfo placed = SIZED(PluviaSourceInfo, .mesh = 0);
    PluviaSource awning;
    TRY(pluvia_deforming_mesh_create(&mesh, &skin, &placed.mesh));
    TRY(pluvia_sources_add(rig->world, &placed, 1, &awning));
    TRY(pluvia_mesh_destroy(placed.mesh));
    EXPECT(!rig_is_open(rig, 3, 0));

    const float bones[2][16] = {MOVED(0, 0, 0), MOVED(0, 0, 4)};
    REFUSED(pluvia_source_set_bones(rig->world, awning, *bones, 1), PLUVIA_INVALID_ARGUMENT, "fewer");
    TRY(pluvia_source_set_bones(rig->world, awning, *bones, 2));
    EXPECT(rig_is_open(rig, 3, 0) && !rig_is_open(rig, 3, 4));

    place_square(vertices, 3, -4);
    TRY(pluvia_source_set_positions(rig->world, awning, vertices, sizeof(Vertex), 4));
    EXPECT(rig_is_open(rig, 3, 4) && !rig_is_open(rig, 3, -4));

    place_square((Vertex *)rig->engine.pixel_memory.mapped + 1, 6, 0);
    rig->vertices = SIZED(PluviaVertexBuffer, .source = awning, .buffer = rig->engine.pixels, .offset = sizeof(Vertex),
                          .stride = sizeof(Vertex), .vertex_count = 4, .low = {5, 2, -1}, .high = {7, 2, 1});
    EXPECT(rig_is_open(rig, 3, -4) && !rig_is_open(rig, 6, 0));
    TRY(pluvia_sources_remove(rig->world, &awning, 1));
}

void test_collision_inputs(Rig *rig, bool host_submits) {
    PluviaCollisionInputs inputs = SIZED(PluviaCollisionInputs, .buffer_count = 0);
    Shader shader = {0};
    if (!host_submits) TRY(pluvia_simulate(rig->world, NULL, &SIZED(PluviaStep, .seconds = 1.0f / 60), NULL));
    VkCommandBuffer commands = host_submits ? rig_begin_frame(rig) : engine_begin(&rig->engine);
    memset(rig->engine.pixel_memory.mapped, 0, 2 * sizeof(float));
    TRY(pluvia_collision_inputs(rig->world, rig->view, &inputs));
    shader_add_buffer(&shader, rig->engine.pixels);
    for (uint32_t i = 0; i < inputs.buffer_count; i++) shader_add_buffer(&shader, inputs.buffers[i]);
    for (uint32_t i = 0; i < inputs.image_count; i++) shader_add_image(&shader, inputs.images[i], inputs.samplers[i]);
    shader_run(&shader, rig->engine.device, commands, "sparks.spv", 1, 1);
    rig_end_frame(rig, commands);
    shader_destroy(&shader, rig->engine.device);
    const float *heights = rig->engine.pixel_memory.mapped;
    EXPECT(heights[0] > 3 && heights[0] < 3.002f && heights[1] > 0 && heights[1] < 0.002f);
}
