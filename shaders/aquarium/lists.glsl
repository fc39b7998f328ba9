// What binning hands to compositing.
#ifndef AQUARIUM_LISTS
#define AQUARIUM_LISTS

/// A brick with more instances than this tests them all.
const uint LIST_LENGTH = 32;

/// A brick to rebuild.
struct BrickList {
    uint brick; // 8 bits an axis, from the aquarium's low corner
    uint count;
    uint pairs[LIST_LENGTH / 2]; // 16-bit instance numbers
};

/// The dispatch that rebuilds the listed bricks, and what became of the others.
struct BrickCounts {
    uvec3 groups;
    uint rebuilt;
    uint found_empty;
    uint without_field;
    uint camera_culled;
    uint ground_culled;
};

#endif
