// A world on the example's engine, over a floor whose left half has a roof, and a device that can be made to fail.
#ifndef RIG_H
#define RIG_H
#include <string.h>

#include "shading.h"

#define REFUSED(call, result, words) EXPECT((call) == (result) && strstr(pluvia_last_error(), words))
#define SIZED(type, ...) ((type){.struct_size = sizeof(type), __VA_ARGS__})
#define MOVED(x, y, z) {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}

typedef struct Rig {
    Engine engine;
    PluviaRequirements needs;
    PluviaDevice device;
    PluviaWorld world;
    PluviaView view;
    uint64_t frame;
    int allocations_left; // before the allocator refuses; below zero, it never does
    void (*on_allocation)(struct Rig *rig);
    PluviaVertexBuffer vertices; // for the next step, if it has a source
} Rig;

// While it is set, every submission and wait of Pluvia's fails as on a lost device.
extern bool device_is_lost;

void rig_start(Rig *rig);
void rig_make_device(Rig *rig);
// Its rain wets surfaces, but drops, drips, sky and fog are off.
void rig_make_world(Rig *rig, bool host_submits);
// The second half of that: gives a new world its settings, its view and two triangles.
void rig_fill_world(Rig *rig, const float corners[6][3]);
void rig_end(Rig *rig);

// In a world with `host_submits`: takes a step, and draws the engine's scene after it.
VkCommandBuffer rig_begin_frame(Rig *rig);
void rig_end_frame(Rig *rig, VkCommandBuffer commands);
// Looks along -Z from 1.7 m above the origin.
PluviaResult rig_draw(Rig *rig, VkCommandBuffer commands);
// The wetness of a point of the floor after the next step, and whether rain reaches it.
PluviaWetAnswer rig_wetness(Rig *rig, double x, double z);
bool rig_is_open(Rig *rig, double x, double z);

void test_log(Rig *rig);
void test_queries_never_wait(Rig *rig);
void test_deforming(Rig *rig);
void test_collision_inputs(Rig *rig, bool host_submits);
void test_saved_state(Rig *rig);
void test_other_axes(Rig *rig);
void test_gbuffer(Rig *rig);
void test_wet_inputs(Rig *rig);
void test_running_water(Rig *rig);
void test_weather(Rig *rig);
void test_wind(Rig *rig);
void test_wind_inputs(Rig *rig, bool host_submits);
void test_snow(Rig *rig);
void test_kinds_of_drop(Rig *rig);
void test_volumes(Rig *rig);
void test_sources(Rig *rig);
void test_cover_volumes(Rig *rig);
void test_scenes(Rig *rig);
void test_impact_buffers(Rig *rig);
void test_impacts_are_not_held_back(Rig *rig);
void test_trace(Rig *rig);
void test_timing_whole_frames(Rig *rig);
void test_older_structs(Rig *rig);
void test_handles(Rig *rig);
void test_exhausted_memory(Rig *rig);
void test_lost_device(Rig *rig);

#endif
