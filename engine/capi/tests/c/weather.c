// Blends, keys and zones.
#include <stdlib.h>

#include "rig.h"

// The rain at the view, after one more frame.
static double intensity(Rig *rig) {
    char text[32];
    size_t size = sizeof text;
    rig_end_frame(rig, rig_begin_frame(rig));
    TRY(pluvia_view_get(rig->world, rig->view, "rain.intensity", text, &size));
    return atof(text);
}

void test_weather(Rig *rig) {
    TRY(pluvia_set(rig->world, "rain.intensity", "10"));
    TRY(pluvia_blend_toml(rig->world, "rain.intensity = 20", 1));
    double early = intensity(rig);
    EXPECT(early > 10 && early < 15);
    REFUSED(pluvia_blend_preset(rig->world, "light", -1), PLUVIA_INVALID_ARGUMENT, "duration");
    TRY(pluvia_blend_preset(rig->world, "light", 0));
    EXPECT(intensity(rig) == 3);

    PluviaWeatherKey keys[2] = {SIZED(PluviaWeatherKey, .time = 5, .weather = "preset = 'steady'"),
                                SIZED(PluviaWeatherKey, .weather = "masks.sparse = false")};
    REFUSED(pluvia_weather_keys_set(rig->world, keys, 2), PLUVIA_BAD_SETTING, "masks.sparse cannot vary");
    TRY(pluvia_weather_keys_set(rig->world, keys, 1));
    EXPECT(intensity(rig) == 12);

    PluviaZone zone = 0;
    PluviaZoneInfo dry = SIZED(PluviaZoneInfo, .weather = "rain.intensity = 0",
                               .world_from_box = {99, 0, 0, 0, 0, 99, 0, 0, 0, 0, 99, 0, 0, 0, 0, 1});
    TRY(pluvia_zone_add(rig->world, &dry, &zone));
    EXPECT(intensity(rig) == 0);
    dry.world_from_box[12] = 500;
    TRY(pluvia_zone_set(rig->world, zone, &dry));
    EXPECT(intensity(rig) == 12);
    TRY(pluvia_zone_remove(rig->world, zone));
    REFUSED(pluvia_zone_remove(rig->world, zone), PLUVIA_INVALID_HANDLE, "zone");
    TRY(pluvia_weather_keys_set(rig->world, NULL, 0));
    EXPECT(intensity(rig) == 3);
}
