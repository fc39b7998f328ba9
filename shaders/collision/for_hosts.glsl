// Collides a host's own particles with all that stops the rain.
//
//     #define PLUVIA_COLLIDE_SET 1
//     #define PLUVIA_COLLIDE_BINDING 0 // PLUVIA_COLLIDE_BUFFERS storage buffers, then PLUVIA_COLLIDE_IMAGES samplers
//     #include "include/collide.glsl"
//
//     PluviaHit hit = pluvia_trace(pluvia_collision_point(before), pluvia_collision_point(after));
//     if (hit.found) velocity = reflect(velocity, pluvia_collision_direction(hit.normal));
//
// `pluvia_trace` is exact. `pluvia_distance` and `pluvia_normal` read the aquarium, the distance field round the view,
// which is quicker, and good to a voxel where `pluvia_has_distance` holds.
//
// Positions and directions are in scene space: metres from the view's origin, with Y up.
#ifndef COLLISION_FOR_HOSTS
#define COLLISION_FOR_HOSTS
#include "collision/aquarium/field.glsl"
#include "collision/trace.glsl"

/// Equals `pluvia_collision.version` when this include matches the library.
const uint PLUVIA_COLLIDE_VERSION = 1;
/// The number of storage buffers that are bound first.
const uint PLUVIA_COLLIDE_BUFFERS = 11;
/// The number of combined image samplers that are bound after them.
const uint PLUVIA_COLLIDE_IMAGES = 2;

/// How the host's world lies in scene space.
struct PluviaCollision {
    vec4 scene_from_world[3]; // rows
    vec4 world_from_scene[3];
    uint version;
};

layout(binding = 0) readonly buffer PluviaCollisionBlock { PluviaCollision pluvia_collision; };

struct PluviaHit {
    bool found;
    float along; // the share of the segment before the hit; 1 if there is none
    vec3 position; // just off the surface, as that stands at the end of the step
    vec3 normal; // on the side that the segment came from
    bool on_water;
};

// From the host's world to scene space.
vec3 pluvia_collision_point(vec3 world) {
    return map_point(pluvia_collision.scene_from_world, world);
}

// From scene space to the host's world.
vec3 pluvia_collision_world_point(vec3 position) {
    return map_point(pluvia_collision.world_from_scene, position);
}

// From a direction in scene space to a unit vector on the host's axes.
vec3 pluvia_collision_direction(vec3 direction) {
    return direction_or(map_vector(pluvia_collision.world_from_scene, direction), vec3(0.0));
}

// False outside the aquarium, behind the view where that is culled, and near a source that has no field.
bool pluvia_has_distance(vec3 position) {
    return is_known(locate(position));
}

// Metres to the nearest surface, negative inside a solid. It is four voxels at most, and wherever it is not known.
float pluvia_distance(vec3 position) {
    FieldLocation location = locate(position);
    if (!has_voxels(location)) return CLAMP_VOXELS * grid.voxel;
    return field_gradient(location).w;
}

// The unit direction away from the nearest surface, or zero where none is within the distance's reach.
vec3 pluvia_normal(vec3 position) {
    FieldLocation location = locate(position);
    if (!has_voxels(location)) return vec3(0.0);
    return direction_or(field_gradient(location).xyz, vec3(0.0));
}

// The first surface met by a particle that is at `from` when the latest step starts, and at `to` when it ends. Sources
// move and deform meanwhile, so none passes through it. To bounce, go on from 3 mm along the hit's normal.
PluviaHit pluvia_trace(vec3 from, vec3 to) {
    Hit hit = trace(from, to, vec2(1.0, 0.0), false);
    return PluviaHit(hit.source != NO_SOURCE, hit.along, hit.position, hit.normal, is_water(hit.source));
}

#endif
