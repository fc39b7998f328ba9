// The bricks that the CPU has marked for rebuilding. Coordinates are from the aquarium's low corner.
#ifndef COLLISION_AQUARIUM_MARKS
#define COLLISION_AQUARIUM_MARKS

// A dirty brick is out of date. One that may be dirty is in the bounding box of an instance that moved, and is rebuilt
// only if such an instance is or was near it.
const uint DIRTY = 0, MAYBE_DIRTY = 1;

layout(binding = 1) readonly buffer Marks { uvec2 marked_rows[]; }; // a bit for each brick, in a row for each mark, z and y

bool is_marked(uint kind, uvec3 brick, uint side) {
    return (marked_rows[(kind * side + brick.z) * side + brick.y][brick.x / 32] >> (brick.x % 32) & 1) != 0;
}

#endif
