// The collision scene: all that a pass needs in order to collide with the world. In Rust it is `CollisionScene`.
//
// The field and the masks are quick, and can only prove that a way is clear: see `clearance` and `coarse_range`.
// `trace` tests a segment against the triangles, which decide.
#ifndef COLLISION_SCENE
#define COLLISION_SCENE
#pragma bundle
#include "collision/aquarium/field.glsl"
#include "collision/masks/heights.glsl"
#include "collision/trace.glsl"

#endif
