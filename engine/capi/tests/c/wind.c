// The wind in a host's shader and in its game code, with fans and blasts.
#include "rig.h"

static bool is_near(float value, float wanted) {
    return value > wanted - 0.05f && value < wanted + 0.05f;
}

// The wind along x after the next step, at head height beside the roof.
static float wind_at(Rig *rig, double x) {
    PluviaWindAnswer answer = SIZED(PluviaWindAnswer, .velocity = {-1});
    size_t count = 1;
    TRY(pluvia_wind_ask(rig->world, rig->view, (double[]){x, 1.7, 0}, 1));
    rig_end_frame(rig, rig_begin_frame(rig));
    TRY(pluvia_wind_take(rig->world, rig->view, &answer, &count));
    EXPECT(count == 1 && answer.position[0] == x);
    return answer.velocity[0];
}

void test_wind_inputs(Rig *rig, bool host_submits) {
    PluviaWindInputs inputs = SIZED(PluviaWindInputs, .ready = true);
    if (!host_submits) {
        REFUSED(pluvia_wind_inputs(rig->world, rig->view, &inputs), PLUVIA_INVALID_ARGUMENT, "host_submits");
        return;
    }
    TRY(pluvia_set_toml(rig->world, "rain.wind = [3, 0, -2]\nwind.resolution = 16"));
    TRY(pluvia_wind_inputs(rig->world, rig->view, &inputs));
    EXPECT(!inputs.ready && !inputs.weather);

    VkCommandBuffer commands = rig_begin_frame(rig);
    TRY(pluvia_wind_inputs(rig->world, rig->view, &inputs));
    EXPECT(inputs.ready && inputs.scene_from_world[0] == 1);
    Shader shader = {0};
    shader_add_buffer(&shader, inputs.weather);
    shader_add_buffer(&shader, inputs.cells);
    shader_add_image(&shader, inputs.field, inputs.sampler);
    shader_add_buffer(&shader, rig->engine.pixels);
    shader_run(&shader, rig->engine.device, commands, "wind.spv", 1, 1);
    rig_end_frame(rig, commands);
    shader_destroy(&shader, rig->engine.device);
    const float *read = rig->engine.pixel_memory.mapped;
    EXPECT(is_near(read[0], 3) && is_near(read[1], 0) && is_near(read[2], -2) && read[3] == 1);
}

void test_wind(Rig *rig) {
    const double points[2][3] = {{4, 40, 0}, {5, 40, 0}};
    PluviaWindAnswer answer = SIZED(PluviaWindAnswer, .velocity = {0});
    size_t count = 0;
    REFUSED(pluvia_wind_ask(rig->world, rig->view, NULL, 1), PLUVIA_INVALID_ARGUMENT, "null");
    REFUSED(pluvia_wind_ask(rig->world, rig->view, (double[]){1e300, 0, 0}, 1), PLUVIA_INVALID_ARGUMENT, "too far");
    TRY(pluvia_wind_ask(rig->world, rig->view, points[0], 2));
    rig_end_frame(rig, rig_begin_frame(rig));
    TRY(pluvia_wind_take(rig->world, rig->view, NULL, &count));
    EXPECT(count == 2);
    for (int point = 0; point < 2; point++) {
        count = 1;
        TRY(pluvia_wind_take(rig->world, rig->view, &answer, &count));
        EXPECT(count == 1 && answer.position[0] == points[point][0] && is_near(answer.velocity[2], -2));
    }

    TRY(pluvia_set_toml(rig->world, "rain.wind = [0, 0, 0]"));
    PluviaFan fan = 0;
    PluviaFanInfo vent = SIZED(PluviaFanInfo, .position = {2, 1.7, 0}, .velocity = {10, 0, 0});
    REFUSED(pluvia_fan_add(rig->world, &vent, &fan), PLUVIA_INVALID_ARGUMENT, "radius");
    vent.radius = 0.5f;
    TRY(pluvia_fan_add(rig->world, &vent, &fan));
    EXPECT(wind_at(rig, 3) > 8);
    vent.position[0] = 4, vent.velocity[0] = -10;
    TRY(pluvia_fan_set(rig->world, fan, &vent));
    EXPECT(wind_at(rig, 3) < -8);
    REFUSED(pluvia_heater_remove(rig->world, fan), PLUVIA_INVALID_HANDLE, "heater");
    TRY(pluvia_fan_remove(rig->world, fan));
    REFUSED(pluvia_fan_set(rig->world, fan, &vent), PLUVIA_INVALID_HANDLE, "fan");
    EXPECT(is_near(wind_at(rig, 3), 0));

    PluviaBlast blast = SIZED(PluviaBlast, .position = {3, 1.7, 0}, .speed = 20, .radius = 8, .seconds = -1);
    REFUSED(pluvia_blast_add(rig->world, &blast), PLUVIA_INVALID_ARGUMENT, "duration");
    blast.seconds = 0.1f;
    TRY(pluvia_blast_add(rig->world, &blast));
    EXPECT(wind_at(rig, 4) > 5 && wind_at(rig, 2) < -5);
    for (int frame = 0; frame < 5; frame++) rig_end_frame(rig, rig_begin_frame(rig));
    EXPECT(is_near(wind_at(rig, 4), 0));
    blast.seconds = 0;
    TRY(pluvia_blast_add(rig->world, &blast));
    for (int frame = 0; frame < 8; frame++) rig_end_frame(rig, rig_begin_frame(rig));
    EXPECT(wind_at(rig, 4) > 5);
}
