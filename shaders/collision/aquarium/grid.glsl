// The aquarium's layout: a cube of bricks that follows the camera, with toroidal addressing.
#ifndef COLLISION_AQUARIUM_GRID
#define COLLISION_AQUARIUM_GRID

/// Voxels along a brick's side.
const uint BRICK = 8;
/// Distances are clamped at this many voxels.
const float CLAMP_VOXELS = 4.0;

/// The brick was skipped by culling, and holds nothing.
const uint BRICK_CULLED = 0;
/// No surface is within the clamp distance of the brick. Its voxels are not written.
const uint BRICK_EMPTY = 1;
/// The brick's voxels are up to date.
const uint BRICK_READY = 2;
/// A source near the brick has no field in an atlas.
const uint BRICK_NO_FIELD = 3;
/// The bits of a brick's word that hold one of the states above. The word's upper half is a half float, the slack: the
/// most by which the brick's voxels may overstate a distance.
const uint BRICK_STATE = 3;
/// A source with no triangles is near the brick.
const uint BRICK_FIELD_ONLY = 4;
/// An instance that has moved is near the brick.
const uint BRICK_MOVED = 8;

/// Where the aquarium is.
struct Grid {
    vec3 low;
    float voxel; // metres
    uvec3 wrap; // where the lowest brick is stored
    uint bricks; // along a side
};

uvec3 stored_brick(Grid grid, uvec3 brick) {
    uvec3 shifted = brick + grid.wrap;
    return min(shifted, shifted - grid.bricks);
}

uint brick_index(Grid grid, uvec3 stored) {
    return (stored.z * grid.bricks + stored.y) * grid.bricks + stored.x;
}

#endif
