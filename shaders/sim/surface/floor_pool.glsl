// The allocator for floors other than the top one of each column. A pass may allocate or free, but not both.
#ifndef SIM_SURFACE_FLOOR_POOL
#define SIM_SURFACE_FLOOR_POOL

/// The index of the word that counts the floors on the free stack.
const uint FREE_FLOORS = 0;
/// The index of the word that counts the floors ever taken from the unused end of the pool.
const uint TAKEN_FLOORS = 1;
/// The index of the word that counts failed allocations.
const uint MISSING_FLOORS = 2;
/// The index at which the free stack starts.
const uint FLOOR_STACK = 3;

layout(binding = 53) buffer FloorPool { int floor_pool[]; };

// Allocates a floor. Returns its first entry, or zero if the pool is exhausted.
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
