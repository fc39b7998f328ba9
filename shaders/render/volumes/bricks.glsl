// The bricks of the frames on show, as they are sent to the GPU.
#ifndef RENDER_VOLUMES_BRICKS
#define RENDER_VOLUMES_BRICKS

/// Words in a stored brick: its low value, its step, and eight bits for each of 8³ voxels.
const uint BRICK_WORDS = 130;
/// Workgroups in a row of a long dispatch.
const uint ROW = 1024;

#endif
