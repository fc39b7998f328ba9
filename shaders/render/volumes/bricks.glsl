// The format in which the bricks of a volume's current animation frames are uploaded.
#ifndef RENDER_VOLUMES_BRICKS
#define RENDER_VOLUMES_BRICKS

/// Words in a stored brick: its minimum value, its quantisation step, and eight bits for each of 8³ voxels.
const uint BRICK_WORDS = 130;
/// Workgroups in a row of a long dispatch.
const uint ROW = 1024;

#endif
