// Tests the C interface as a C program meets it. Its arguments are wet.comp as SPIR-V, and a .pvol file with flame in it.
#include "rig.h"

int main(int count, char **arguments) {
    EXPECT(count == 3);
    Rig rig = {.allocations_left = -1};
    rig_start(&rig);

    rig_make_world(&rig, true);
    test_wet_inputs(&rig, arguments[1]);
    test_gbuffer(&rig);
    test_volumes(&rig, arguments[2]);
    test_older_structs(&rig);
    test_handles(&rig);

    rig_make_world(&rig, false);
    test_exhausted_memory(&rig);
    test_lost_device(&rig);
    rig_end(&rig);
    return 0;
}
