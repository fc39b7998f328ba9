// Tests the C interface as a C program meets it. It runs in a folder that installed.rs has put its files in.
#include "rig.h"

int main(void) {
    Rig rig = {.allocations_left = -1};
    rig_start(&rig);

    rig_make_world(&rig, true);
    test_log(&rig);
    rig_make_world(&rig, true);
    test_queries_never_wait(&rig);
    test_wet_inputs(&rig);
    test_gbuffer(&rig);
    test_volumes(&rig);
    test_sources(&rig);
    test_deforming(&rig);
    test_collision_inputs(&rig, true);
    test_cover_volumes(&rig);
    test_scenes(&rig);
    test_older_structs(&rig);
    test_handles(&rig);
    test_impact_buffers(&rig);

    rig_make_world(&rig, true);
    test_saved_state(&rig);
    test_impacts_are_not_held_back(&rig);
    test_other_axes(&rig);
    test_running_water(&rig);
    test_weather(&rig);

    rig_make_world(&rig, true);
    test_wind_inputs(&rig, true);
    test_wind(&rig);
    test_snow(&rig);
    test_kinds_of_drop(&rig);

    rig_make_world(&rig, false);
    test_exhausted_memory(&rig);
    test_collision_inputs(&rig, false);
    test_wind_inputs(&rig, false);
    test_trace(&rig);
    test_timing_whole_frames(&rig);
    test_lost_device(&rig);
    rig_end(&rig);
    return 0;
}
