// Smoke and fire.
#include "rig.h"

// Draws a frame, and sums one channel over a half of the picture.
static float light_in_half(Rig *rig, bool right, int channel) {
    VkCommandBuffer commands = rig_begin_frame(rig);
    TRY(rig_draw(rig, commands));
    rig_end_frame(rig, commands);
    Row *pixels = engine_read(&rig->engine, rig->engine.colour.image);
    float sum = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH / 2; x++) sum += pixels[y][x + right * WIDTH / 2][channel];
    }
    return sum;
}

void test_volumes(Rig *rig) {
    enum { RED, GREEN };
    PluviaWorld world = rig->world;
    PluviaVolumeInfo info = SIZED(PluviaVolumeInfo, .paused = true, .flame_lights = 2,
                                  .world_from_volume = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 6, 0, -12, 1});
    PluviaVolumeState state = SIZED(PluviaVolumeState, .frame = -1);
    PluviaVolume fire = 1;
    REFUSED(pluvia_volume_add(world, "lost.pvol", &info, &fire), PLUVIA_BAD_FILE, "lost.pvol");
    EXPECT(fire == 0);

    // Flame with no red in it, and smoke that gives no light.
    TRY(pluvia_volume_add(world, "fire.pvol", &info, &fire));
    TRY(pluvia_volume_material_set(world, fire, "fire_tint", (float[]){0, 1, 0}, 3));
    TRY(pluvia_volume_material_set(world, fire, "colour", (float[]){0}, 1));
    EXPECT(pluvia_volume_material_set(world, fire, "colur", (float[]){0}, 1) != PLUVIA_OK);
    TRY(pluvia_volume_seek(world, fire, 0.01));
    EXPECT(light_in_half(rig, true, GREEN) > 0.1f && light_in_half(rig, true, RED) == 0);
    TRY(pluvia_volume_state(world, rig->view, fire, &state));
    EXPECT(state.frame == 0 && state.seconds == 0.01 && state.in_view && state.joint && state.gpu_bytes > 0);

    PluviaLight lights[4] = {{.struct_size = sizeof *lights}};
    size_t count = 4;
    TRY(pluvia_flame_lights(world, lights, &count));
    EXPECT(count == 2 && lights[1].spares_volumes && lights[1].position[0] > 0);

    // It moves to the left and keeps its material, but shows only when the timeline is in its clip.
    PluviaClip clip = SIZED(PluviaClip, .start = 100, .duration = 10, .looping = true);
    info.world_from_volume[12] = -6, info.clips = &clip, info.clip_count = 1;
    TRY(pluvia_volume_set(world, fire, &info));
    EXPECT(light_in_half(rig, false, GREEN) == 0);
    TRY(pluvia_timeline_set(world, 101));
    EXPECT(light_in_half(rig, false, GREEN) > 0.1f && light_in_half(rig, false, RED) == 0);

    info.water = 99;
    REFUSED(pluvia_volume_set(world, fire, &info), PLUVIA_INVALID_ARGUMENT, "PluviaVolumeInfo.water");
    TRY(pluvia_volume_remove(world, fire));
    REFUSED(pluvia_volume_seek(world, fire, 0), PLUVIA_INVALID_HANDLE, "volume");
    EXPECT(light_in_half(rig, false, GREEN) == 0);
}
