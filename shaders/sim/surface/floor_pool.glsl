// The entries that hold every floor but the top one of each column. A pass either takes them or gives them back.
#ifndef SIM_SURFACE_FLOOR_POOL
#define SIM_SURFACE_FLOOR_POOL

/// The word that counts the floors on the stack of free ones.
const uint FREE_FLOORS = 0;
/// The one that counts those which have ever been taken.
const uint TAKEN_FLOORS = 1;
/// The one that counts those for which there was no room.
const uint MISSING_FLOORS = 2;
/// The word at which the stack starts.
const uint FLOOR_STACK = 3;

layout(binding = 53) buffer FloorPool { int floor_pool[]; };

// Its first entry, or zero if the pool is empty.
uint take_floor(uint first_entry, uint capacity) {
    if (floor_pool[FREE_FLOORS] > 0) {
        int top = atomicAdd(floor_pool[FREE_FLOORS], -1);
        if (top > 0) return floor_pool[FLOOR_STACK + top - 1];
        atomicAdd(floor_pool[FREE_FLOORS], 1);
    }
    uint number = atomicAdd(floor_pool[TAKEN_FLOORS], 1);
    if (number < capacity) return first_entry + 2 * number;
    atomicAdd(floor_pool[TAKEN_FLOORS], -1);
    atomicAdd(floor_pool[MISSING_FLOORS], 1);
    return 0;
}

void give_back_floor(uint entry) {
    floor_pool[FLOOR_STACK + atomicAdd(floor_pool[FREE_FLOORS], 1)] = int(entry);
}

#endif
