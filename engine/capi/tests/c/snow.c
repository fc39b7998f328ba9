// Lying snow, heaters, flakes and hailstones.
#include "rig.h"

// The snow on the open floor, once it has been laid anew and some minutes have passed.
static PluviaWetAnswer fresh_snow(Rig *rig) {
    TRY(pluvia_snow_restart(rig->world));
    for (int frame = 0; frame < 8; frame++) rig_end_frame(rig, rig_begin_frame(rig));
    return rig_wetness(rig, 4, 0);
}

void test_snow(Rig *rig) {
    TRY(pluvia_set_toml(rig->world, "rain.intensity = 0\nweather.temperature = -5\nsnow.prior_depth = 0.2"));
    EXPECT(rig_wetness(rig, 4, 0).snow_depth == 0);
    TRY(pluvia_set_toml(rig->world, "wet.time_scale = 1000"));
    PluviaWetAnswer open = fresh_snow(rig);
    EXPECT(open.snow_depth > 0.18f && open.snow_depth < 0.22f && open.slush == 0 && open.ice == 1);
    EXPECT(rig_wetness(rig, -3, 0).snow_depth < 0.01f);

    PluviaHeater heater = 0;
    PluviaHeaterInfo fire = SIZED(PluviaHeaterInfo, .position = {4, 0, 0}, .radius = 1.5f, .power = -1);
    REFUSED(pluvia_heater_add(rig->world, &fire, &heater), PLUVIA_INVALID_ARGUMENT, "power");
    fire.power = 1e6f;
    TRY(pluvia_heater_add(rig->world, &fire, &heater));
    EXPECT(fresh_snow(rig).snow_depth < 0.01f);
    fire.position[2] = 3;
    TRY(pluvia_heater_set(rig->world, heater, &fire));
    EXPECT(fresh_snow(rig).snow_depth > 0.18f && rig_wetness(rig, 4, 3).snow_depth < 0.01f);
    TRY(pluvia_heater_remove(rig->world, heater));
    REFUSED(pluvia_heater_set(rig->world, heater, &fire), PLUVIA_INVALID_HANDLE, "heater");

    TRY(pluvia_set_toml(rig->world, "weather.temperature = 8\nwet.time_scale = 1"));
    PluviaWetAnswer thawing = fresh_snow(rig);
    EXPECT(thawing.snow_depth > 0.1f && thawing.slush > 0.9f && thawing.ice == 0);
}

// Whether drops land in a weather, and all are of one kind.
static bool all_land_as(Rig *rig, const char *weather, PluviaDropKind kind) {
    static PluviaImpact impacts[1 << 14] = {{.struct_size = sizeof *impacts}};
    size_t count = sizeof impacts / sizeof *impacts, matching = 0;
    TRY(pluvia_set_toml(rig->world, weather));
    TRY(pluvia_view_cut(rig->world, rig->view));
    for (int step = 0; step < 4; step++) rig_end_frame(rig, rig_begin_frame(rig));
    TRY(pluvia_impacts_take(rig->world, rig->view, impacts, &count));
    for (size_t index = 0; index < count; index++) matching += impacts[index].kind == kind;
    return count > 0 && matching == count;
}

void test_kinds_of_drop(Rig *rig) {
    PluviaStats stats = SIZED(PluviaStats, .sprites = 0);
    TRY(pluvia_set_toml(rig->world, "rain.intensity = 10\ndrops = { density = 20, area = [8, 8] }"));
    TRY(pluvia_impacts_enable(rig->world, rig->view, true));
    EXPECT(all_land_as(rig, "weather.temperature = 15", PLUVIA_DROP_RAIN));
    EXPECT(all_land_as(rig, "weather.temperature = -5", PLUVIA_DROP_SNOW));
    TRY(pluvia_stats(rig->world, rig->view, &stats));
    EXPECT(stats.hailstones.born == 0);
    EXPECT(all_land_as(rig, "weather.hail = 1", PLUVIA_DROP_HAIL));
    TRY(pluvia_stats(rig->world, rig->view, &stats));
    EXPECT(stats.hailstones.alive > 0);
}
