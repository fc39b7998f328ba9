// The lists of instances that `bin.comp` writes and `composite.comp` reads.
#ifndef COLLISION_AQUARIUM_LISTS
#define COLLISION_AQUARIUM_LISTS

/// A brick with more instances than this is crowded, and falls back on its block's list.
const uint LIST_LENGTH = 32;
/// Bricks along a block's side.
const uint BLOCK = 4;
/// A block with more instances than this falls back on testing every instance.
const uint MOST_CANDIDATES = 1024;

/// The instances near a block that has a crowded brick.
struct BlockList {
    uint count;
    uint pairs[MOST_CANDIDATES / 2];
};

/// A brick to rebuild.
struct BrickList {
    uint brick; // 8 bits an axis, from the aquarium's low corner
    uint count;
    uint pairs[LIST_LENGTH / 2]; // 16-bit instance numbers
};

/// The indirect dispatch that rebuilds the listed bricks, and a count of the bricks with each outcome.
struct BrickCounts {
    uvec3 groups;
    uint rebuilt;
    uint found_empty;
    uint without_field;
    uint camera_culled;
    uint ground_culled;
};

uint block_index(uvec3 block, uint bricks_a_side) {
    uint side = bricks_a_side / BLOCK;
    return (block.z * side + block.y) * side + block.x;
}

#endif
