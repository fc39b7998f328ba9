// Drains, wakes and wipes.
#include "rig.h"

// The litres a second that cross each metre of the slope at `x`, a few seconds from now.
static float discharge(Rig *rig, double x) {
    for (int frame = 0; frame < 20; frame++) rig_end_frame(rig, rig_begin_frame(rig));
    PluviaWetAnswer answer = rig_wetness(rig, x, 0);
    return 1000 * answer.water_depth * answer.flow[0];
}

void test_running_water(Rig *rig) {
    // It falls by 2% towards +x, from x = -2, and passes through y = 0 at x = 3.
    const float slope[6][3] = {{-2, 0.1f, -3}, {-2, 0.1f, 3}, {4, -0.02f, 3}, {-2, 0.1f, -3}, {4, -0.02f, 3}, {4, -0.02f, -3}};
    TRY(pluvia_world_destroy(rig->world));
    TRY(pluvia_world_create(rig->device, &SIZED(PluviaWorldInfo, .host_submits = true), &rig->world));
    rig_fill_world(rig, slope);
    TRY(pluvia_set_toml(rig->world, "rain.intensity = 108\nflow.soak = 0\nwet.time_scale = 200"));
    float whole = discharge(rig, 3);
    EXPECT(whole > 0.135f && whole < 0.165f);

    PluviaDrain drain = 0;
    PluviaDrainInfo grate = SIZED(PluviaDrainInfo, .position = {1, 0.04, 0}, .radius = -1);
    REFUSED(pluvia_drain_add(rig->world, &grate, &drain), PLUVIA_INVALID_ARGUMENT, "radius");
    grate.radius = 1;
    TRY(pluvia_drain_add(rig->world, &grate, &drain));
    for (int wait = 0; wait < 8; wait++) discharge(rig, 3);
    EXPECT(discharge(rig, 3) < 0.5f * whole);
    TRY(pluvia_drain_remove(rig->world, drain));
    REFUSED(pluvia_drain_remove(rig->world, drain), PLUVIA_INVALID_HANDLE, "drain");

    PluviaDisturbance feet[2] = {SIZED(PluviaDisturbance, .position = {3, 0, 2}, .velocity = {0, -2, 0}, .radius = 0.1f),
                                 SIZED(PluviaDisturbance, .radius = 3)};
    TRY(pluvia_water_disturb(rig->world, feet, 1));
    REFUSED(pluvia_water_disturb(rig->world, feet, 2), PLUVIA_INVALID_ARGUMENT, "radius");
    PluviaWipe stroke = SIZED(PluviaWipe, .to = {1, 0, 0}, .radius = 0.2f);
    TRY(pluvia_glass_wipe(rig->world, &stroke));
    stroke.source = drain;
    REFUSED(pluvia_glass_wipe(rig->world, &stroke), PLUVIA_INVALID_HANDLE, "source");
    rig_end_frame(rig, rig_begin_frame(rig));
}
