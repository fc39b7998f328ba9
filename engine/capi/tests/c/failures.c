// Exhausted memory and a lost device, in a world that submits its own work.
#include "rig.h"

static PluviaResult frame(Rig *rig) {
    PluviaResult result = pluvia_simulate(rig->world, NULL, &SIZED(PluviaStep, .seconds = 1.0f / 60), NULL);
    if (result != PLUVIA_OK) return result;
    VkCommandBuffer commands = engine_begin(&rig->engine);
    engine_draw_scene(&rig->engine, commands);
    engine_submit(&rig->engine, commands);
    return rig_draw(rig, NULL);
}

static void expect_rain(Rig *rig) {
    PluviaStats stats = SIZED(PluviaStats, .sprites = 0);
    TRY(frame(rig));
    TRY(pluvia_finish(rig->world));
    TRY(pluvia_stats(rig->world, rig->view, &stats));
    EXPECT(stats.drops.alive > 100);
}

static void start_rain(Rig *rig) {
    TRY(pluvia_set_toml(rig->world, "drops = { density = 20, area = [8, 8] }"));
}

void test_exhausted_memory(Rig *rig) {
    start_rain(rig);
    int refusals = 0;
    for (int allowed = 0;; allowed += 7, refusals++) {
        rig->allocations_left = allowed;
        PluviaResult result = frame(rig);
        if (result == PLUVIA_OK) break;
        REFUSED(result, PLUVIA_OUT_OF_MEMORY, "out of memory for");
    }
    EXPECT(refusals > 2);
    rig->allocations_left = -1;
    expect_rain(rig);
}

void test_lost_device(Rig *rig) {
    CHECK(vkDeviceWaitIdle(rig->engine.device));
    device_is_lost = true;
    REFUSED(frame(rig), PLUVIA_DEVICE_LOST, "was lost");
    REFUSED(rig_draw(rig, NULL), PLUVIA_DEVICE_LOST, "was lost");
    TRY(pluvia_world_destroy(rig->world));
    TRY(pluvia_device_destroy(rig->device));
    EXPECT(rig->engine.live_blocks == 3); // the engine's own

    device_is_lost = false;
    rig->world = 0;
    rig_make_device(rig);
    rig_make_world(rig, false);
    start_rain(rig);
    expect_rain(rig);
}
