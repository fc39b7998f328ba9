// What a game needs beside its frames: saved states, a log, other axes, and queries from other threads.
#include <pthread.h>

#include "rig.h"

void test_saved_state(Rig *rig) {
    static char state[1 << 20];
    size_t size = sizeof state;
    EXPECT(rig_wetness(rig, 3, 0).soak > 0.9f);
    TRY(pluvia_set(rig->world, "rain.intensity", "0"));
    TRY(pluvia_state_request(rig->world));
    TRY(pluvia_state_take(rig->world, state, &size));
    EXPECT(size == 0);
    EXPECT(rig_wetness(rig, 3, 0).soak > 0.9f);
    TRY(pluvia_state_take(rig->world, NULL, &size));
    EXPECT(size > 0 && size < sizeof state);
    TRY(pluvia_state_take(rig->world, state, &size));

    rig_make_world(rig, true);
    TRY(pluvia_set_toml(rig->world, "rain.intensity = 0\nwet.prior_intensity = 0"));
    EXPECT(rig_wetness(rig, 3, 0).soak == 0);
    REFUSED(pluvia_state_restore(rig->world, state, size / 2), PLUVIA_INVALID_ARGUMENT, "saved");
    TRY(pluvia_state_restore(rig->world, state, size));
    EXPECT(rig_wetness(rig, 3, 0).soak > 0.9f && rig_wetness(rig, -3, 0).soak == 0);
}

static void count_pipelines(void *count, PluviaLogLevel level, const char *message) {
    *(int *)count += level == PLUVIA_LOG_DEBUG && strstr(message, "sim/");
}

void test_log(Rig *rig) {
    int count = 0;
    TRY(pluvia_set_log(count_pipelines, &count));
    rig_end_frame(rig, rig_begin_frame(rig));
    TRY(pluvia_set_log(NULL, NULL));
    EXPECT(count > 0);
}

// With -X up, the rig's floor and roof are walls, and a triangle that lies at x = -3 is a roof.
void test_other_axes(Rig *rig) {
    TRY(pluvia_world_destroy(rig->world));
    PluviaWorldInfo info = SIZED(PluviaWorldInfo, .host_submits = true, .up = 7, .left_handed = true);
    REFUSED(pluvia_world_create(rig->device, &info, &rig->world), PLUVIA_INVALID_ARGUMENT, "up");
    info.up = PLUVIA_UP_NEGATIVE_X;
    TRY(pluvia_world_create(rig->device, &info, &rig->world));
    rig_fill_world(rig, (const float[6][3]){{-3, -9, 2}, {-3, 9, 2}, {-3, 0, 19}, {1, -90, -50}, {1, 90, -50}, {1, 0, 100}});
    EXPECT(!rig_is_open(rig, 1, 5) && rig_is_open(rig, 1, -2));
}

static void *query(void *user) {
    Rig *rig = user;
    size_t count = 0;
    TRY(pluvia_stats(rig->world, rig->view, &SIZED(PluviaStats, .upload_backlog = 0)));
    TRY(pluvia_sky_state(rig->world, &SIZED(PluviaSkyState, .flash_brightness = 0)));
    TRY(pluvia_pass_times(rig->world, NULL, &count));
    TRY(pluvia_flame_lights(rig->world, NULL, &count));
    TRY(pluvia_impacts_take(rig->world, rig->view, NULL, &count));
    TRY(pluvia_wetness_take(rig->world, rig->view, NULL, &count));
    TRY(pluvia_state_take(rig->world, NULL, &count));
    return NULL;
}

// A query that waited for the step would never return, since the step waits for it.
static void query_during_step(Rig *rig) {
    pthread_t thread;
    rig->on_allocation = NULL;
    EXPECT(!pthread_create(&thread, NULL, query, rig) && !pthread_join(thread, NULL));
}

void test_queries_never_wait(Rig *rig) {
    rig->on_allocation = query_during_step;
    rig_end_frame(rig, rig_begin_frame(rig));
    EXPECT(!rig->on_allocation);
}
