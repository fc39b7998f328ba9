// The CPU's marks on bricks, counted from the aquarium's low corner.
#ifndef COLLISION_AQUARIUM_MARKS
#define COLLISION_AQUARIUM_MARKS

// A dirty brick is out of date. A stirred one is in the box of an instance that moved, and may be.
const uint DIRTY = 0, STIRRED = 1;

layout(binding = 1) readonly buffer Marks { uvec2 marked_rows[]; }; // a bit for each brick, a row for each y, z and kind

bool is_marked(uint kind, uvec3 brick, uint side) {
    return (marked_rows[(kind * side + brick.z) * side + brick.y][brick.x / 32] >> (brick.x % 32) & 1) != 0;
}

#endif
