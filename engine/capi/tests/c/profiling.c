// What a host reads of a frame: its impacts on the GPU, and its trace.
#include "rig.h"

void test_impact_buffers(Rig *rig) {
    PluviaImpactBuffers buffers = SIZED(PluviaImpactBuffers, .work_offset = 0);
    TRY(pluvia_impact_buffers(rig->world, rig->view, &buffers));
    EXPECT(buffers.work && buffers.impacts && buffers.world_from_impacts[0] == 1 && buffers.source_mask);
    TRY(pluvia_discard_gpu_state(rig->world));
    REFUSED(pluvia_impact_buffers(rig->world, rig->view, &buffers), PLUVIA_INVALID_ARGUMENT, "a step");
}

void test_impacts_are_not_held_back(Rig *rig) {
    static PluviaImpact impacts[1 << 14] = {{.struct_size = sizeof *impacts}};
    size_t count = sizeof impacts / sizeof *impacts;
    TRY(pluvia_set_toml(rig->world, "rain.intensity = 25\ndrops.density = 10"));
    TRY(pluvia_view_cut(rig->world, rig->view));
    TRY(pluvia_impacts_enable(rig->world, rig->view, true));
    for (int step = 0; step < 6; step++) rig_end_frame(rig, rig_begin_frame(rig));
    TRY(pluvia_impacts_take(rig->world, rig->view, impacts, &count));
    EXPECT(count > 0 && impacts[count - 1].time - impacts[0].time > 4.0 / 60);
}

void test_trace(Rig *rig) {
    REFUSED(pluvia_trace_end(rig->world, "trace.json"), PLUVIA_INVALID_ARGUMENT, "no trace");
    TRY(pluvia_trace_begin(rig->world));
    TRY(pluvia_simulate(rig->world, NULL, &SIZED(PluviaStep, .seconds = 1.0f / 60), NULL));
    TRY(pluvia_trace_end(rig->world, "trace.json"));
    static char trace[1 << 16];
    FILE *file = fopen("trace.json", "r");
    EXPECT(file && fread(trace, 1, sizeof trace - 1, file) && strstr(trace, "sim/precipitation/move_drops"));
    fclose(file);
}

void test_timing_whole_frames(Rig *rig) {
    TRY(pluvia_time_each_pass(rig->device, false));
    TRY(pluvia_trace_begin(rig->world));
    TRY(pluvia_simulate(rig->world, NULL, &SIZED(PluviaStep, .seconds = 1.0f / 60), NULL));
    TRY(pluvia_trace_end(rig->world, "trace.json"));
    PluviaPassTime times[2] = {SIZED(PluviaPassTime, .drawing = true), SIZED(PluviaPassTime, .drawing = true)};
    size_t count = 2;
    TRY(pluvia_pass_times(rig->world, times, &count));
    EXPECT(!strcmp(times[0].name, "all") && !times[0].drawing && times[1].drawing);
    TRY(pluvia_time_each_pass(rig->device, true));
}
