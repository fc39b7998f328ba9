// Each kind of thing that gives shelter, as it comes, moves and goes.
#include "rig.h"

void test_sources(Rig *rig) {
    // Two metres square, from (2, 2, -1).
    PluviaSourceInfo placed = SIZED(PluviaSourceInfo, .world_from_mesh = MOVED(2, 2, -1));
    PluviaSource roof;
    TRY(pluvia_terrain_create((float[9]){0}, 3, 3, &placed.mesh));
    TRY(pluvia_field_load("roof.ktx2", &placed.field));
    TRY(pluvia_sources_add(rig->world, &placed, 1, &roof));
    TRY(pluvia_mesh_destroy(placed.mesh));
    TRY(pluvia_field_destroy(placed.field));
    REFUSED(pluvia_sources_add(rig->world, &placed, 1, NULL), PLUVIA_INVALID_HANDLE, "no live field");
    EXPECT(!rig_is_open(rig, 3, 0));
    TRY(pluvia_source_move(rig->world, roof, (double[])MOVED(2, 2, 3)));
    EXPECT(rig_is_open(rig, 3, 0) && !rig_is_open(rig, 3, 4));

    TRY(pluvia_shift_origin(rig->world, (double[]){0, 0, 4}));
    EXPECT(!rig_is_open(rig, 3, 0));
    TRY(pluvia_shift_origin(rig->world, (double[]){0, 0, -4}));
    TRY(pluvia_sources_remove(rig->world, &roof, 1));
    EXPECT(rig_is_open(rig, 3, 4));
}

void test_cover_volumes(Rig *rig) {
    PluviaCoverVolume box;
    TRY(pluvia_cover_volume_add(rig->world, &SIZED(PluviaCoverVolumeInfo, .blocks_rain = true), &box));
    TRY(pluvia_cover_volume_move(rig->world, box, (double[]){2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 3, 2, 4, 1}));
    EXPECT(!rig_is_open(rig, 3, 4));
    TRY(pluvia_cover_volume_remove(rig->world, box));
    EXPECT(rig_is_open(rig, 3, 4));
    TRY(pluvia_cover_check(rig->world));
}

// The file has a roof over (3, 0) that slides to (3, 4) in a second.
void test_scenes(Rig *rig) {
    PluviaScene scene = 1;
    REFUSED(pluvia_scene_add(rig->world, "lost.gltf", &scene), PLUVIA_BAD_FILE, "lost.gltf");
    EXPECT(scene == 0);
    TRY(pluvia_scene_add(rig->world, "roof.gltf", &scene));
    EXPECT(!rig_is_open(rig, 3, 0));
    TRY(pluvia_scene_pose(rig->world, scene, 0.99));
    EXPECT(!rig_is_open(rig, 3, 4));
    TRY(pluvia_scene_remove(rig->world, scene));
    EXPECT(rig_is_open(rig, 3, 4));
    REFUSED(pluvia_scene_pose(rig->world, scene, 0), PLUVIA_INVALID_HANDLE, "scene");
}
