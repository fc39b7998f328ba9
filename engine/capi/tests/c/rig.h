// A world on the example's engine, over a floor whose left half has a roof, and a device that can be made to fail.
#ifndef RIG_H
#define RIG_H
#include <string.h>

#include "engine.h"

#define REFUSED(call, result, words) EXPECT((call) == (result) && strstr(pluvia_last_error(), words))
#define SIZED(type, ...) ((type){.struct_size = sizeof(type), __VA_ARGS__})

typedef struct Rig {
    Engine engine;
    PluviaRequirements needs;
    PluviaDevice device;
    PluviaWorld world;
    PluviaView view;
    uint64_t frame;
    int allocations_left; // before the allocator refuses; below zero, it never does
} Rig;

// While it is set, every submission and wait of Pluvia's fails as on a lost device.
extern bool device_is_lost;

void rig_start(Rig *rig);
void rig_make_device(Rig *rig);
// Its rain wets surfaces, but drops, drips, sky and fog are off.
void rig_make_world(Rig *rig, bool host_submits);
void rig_end(Rig *rig);

// In a world with `host_submits`: takes a step, and draws the engine's scene after it.
VkCommandBuffer rig_begin_frame(Rig *rig);
void rig_end_frame(Rig *rig, VkCommandBuffer commands);
// Looks along -Z from 1.7 m above the origin.
PluviaResult rig_draw(Rig *rig, VkCommandBuffer commands);

void test_gbuffer(Rig *rig);
void test_wet_inputs(Rig *rig);
void test_volumes(Rig *rig);
void test_sources(Rig *rig);
void test_cover_volumes(Rig *rig);
void test_scenes(Rig *rig);
void test_impact_buffers(Rig *rig);
void test_trace(Rig *rig);
void test_timing_whole_frames(Rig *rig);
void test_older_structs(Rig *rig);
void test_handles(Rig *rig);
void test_exhausted_memory(Rig *rig);
void test_lost_device(Rig *rig);

#endif
