// The collision scene: all that a pass needs in order to collide with the world. In Rust it is `CollisionScene`.
//
// The signed distance field and the height masks are fast, but can only prove that a path is clear: see `clearance` and
// `coarse_range`. `trace` is the exact test of a segment against the triangles.
#ifndef COLLISION_SCENE
#define COLLISION_SCENE
#pragma bundle
#include "collision/aquarium/field.glsl"
#include "collision/masks/heights.glsl"
#include "collision/trace.glsl"

#endif
