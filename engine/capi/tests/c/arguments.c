// Structs from older and newer headers, and invalid handles.
#include "rig.h"

// The structs as an older header declared them, without their last fields.
typedef struct {
    uint32_t struct_size;
    float normal[3];
    double position[3];
} OlderQuery;
typedef struct {
    uint32_t struct_size;
    float exposure;
} OlderAnswer;
typedef struct {
    uint32_t struct_size;
    float muffling;
    double world_from_box[16];
} OlderCoverVolume;

void test_older_structs(Rig *rig) {
    // If the byte after it were read as `blocks_rain`, the box would shelter the second query.
    struct {
        OlderCoverVolume box;
        bool after;
    } cover = {SIZED(OlderCoverVolume, .world_from_box = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 3, 0, 0, 1}), true};
    OlderQuery queries[2] = {SIZED(OlderQuery, .position = {-3, 0, 0}), SIZED(OlderQuery, .position = {3, 0, 0})};
    OlderAnswer answers[3] = {{sizeof *answers, -1}, {0, -1}, {7, 7}};
    PluviaCoverVolume volume;
    size_t count = 2;
    TRY(pluvia_cover_volume_add(rig->world, (const void *)&cover, &volume));
    TRY(pluvia_wetness_ask(rig->world, rig->view, (const void *)queries, 2));
    for (int i = 0; i < 2; i++) rig_end_frame(rig, rig_begin_frame(rig));
    TRY(pluvia_wetness_take(rig->world, rig->view, (void *)answers, &count));
    EXPECT(count == 2 && answers[0].exposure == 0 && answers[1].exposure == 1 && answers[1].struct_size == sizeof *answers);
    EXPECT(answers[2].struct_size == 7 && answers[2].exposure == 7);

    // A newer header's struct is accepted, unless it sets a field that this library does not have.
    struct {
        PluviaWetQuery known;
        uint64_t added;
    } newer = {{.struct_size = sizeof newer}, 0};
    TRY(pluvia_wetness_ask(rig->world, rig->view, &newer.known, 1));
    newer.added = 1;
    REFUSED(pluvia_wetness_ask(rig->world, rig->view, &newer.known, 1), PLUVIA_INVALID_ARGUMENT, "does not have");
    newer.known.struct_size = 0;
    REFUSED(pluvia_wetness_ask(rig->world, rig->view, &newer.known, 1), PLUVIA_INVALID_ARGUMENT, "struct_size");
}

void test_handles(Rig *rig) {
    PluviaWorld world = rig->world, other;
    PluviaView its_view;
    char value[8];
    TRY(pluvia_world_create(rig->device, &SIZED(PluviaWorldInfo, .no_threads = true), &other));
    TRY(pluvia_view_add(other, &its_view));
    TRY(pluvia_set(other, "rain.intensity", "3"));
    TRY(pluvia_get(world, "rain.intensity", value, &(size_t){sizeof value}));
    EXPECT(atof(value) == 25);
    size_t size = 1;
    REFUSED(pluvia_get(world, "rain.intensity", value, &size), PLUVIA_INVALID_ARGUMENT, "room");
    EXPECT(size == strlen(value) + 1);
    TRY(pluvia_set(other, "sky.enabled", "false"));
    TRY(pluvia_set_preset(other, "storm"));
    TRY(pluvia_get(other, "sky.enabled", value, &(size_t){sizeof value}));
    EXPECT(strcmp(value, "false") == 0);
    TRY(pluvia_get(other, "rain.intensity", value, &(size_t){sizeof value}));
    EXPECT(atof(value) > 25);

    REFUSED(pluvia_view_cut(world, its_view), PLUVIA_INVALID_HANDLE, "another world's");
    REFUSED(pluvia_sources_remove(world, &rig->view, 1), PLUVIA_INVALID_HANDLE, "source");
    REFUSED(pluvia_view_cut(rig->device, rig->view), PLUVIA_INVALID_HANDLE, "no live world");
    REFUSED(pluvia_world_destroy(0), PLUVIA_INVALID_HANDLE, "no live world");
    REFUSED(pluvia_set(world, "rain.intensty", "3"), PLUVIA_BAD_SETTING, "rain.intensity");
    REFUSED(pluvia_simulate(world, NULL, NULL, NULL), PLUVIA_INVALID_ARGUMENT, "null");
    TRY(pluvia_view_remove(other, its_view));
    REFUSED(pluvia_view_cut(other, its_view), PLUVIA_INVALID_HANDLE, "removed");
    TRY(pluvia_world_destroy(other));
    REFUSED(pluvia_view_cut(other, its_view), PLUVIA_INVALID_HANDLE, "no live world");
    TRY(pluvia_view_cut(world, rig->view));
}
