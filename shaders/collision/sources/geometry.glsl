// Every source's triangles, and where each source is. Scene space is metres from the view's moving origin.
#ifndef COLLISION_SOURCES_GEOMETRY
#define COLLISION_SOURCES_GEOMETRY
#include "collision/sources/nodes.glsl"
#include "frame/geometry.glsl"

/// The source is water.
const uint SOURCE_WATER = 1;
/// The source moved during this step.
const uint SOURCE_MOVED = 2;
/// The source is in the BVH of resting or of moving sources, so any leaf of the static BVH that names it is stale.
const uint SOURCE_LOOSE = 4;
/// The source has moved recently, so the far roof mask and the far cover windows leave it out.
const uint SOURCE_MOVING = 8;
/// The source never gets wet.
const uint SOURCE_STAYS_DRY = 16;
/// The source is a cover volume: drops vanish on it with no splash.
const uint SOURCE_COVER_VOLUME = 32;
/// The source keeps no water out; or if it is water, nothing keeps it out.
const uint SOURCE_FLOODS = 64;
/// The source is solid, and was added or teleported in the latest step in which any source changed.
const uint SOURCE_ARRIVED = 128;
/// The source's vertices moved during this step. It has `SOURCE_MOVED` too.
const uint SOURCE_DEFORMED = 256;
/// The source has been given a porosity.
const uint SOURCE_POROUS = 512;
/// The lowest of the four bits that hold it, in fifteenths.
const uint SOURCE_POROSITY = 1024;

/// A placed mesh.
struct Source {
    vec4 scene_from_mesh[3];
    vec4 mesh_from_scene[3];
    vec4 end_from_start[3]; // takes a point of the source from the start of the step to its end
    vec3 margin; // covers skin and rounding, along each axis of the mesh
    uint flags;
    vec3 low; // of its box in the scene
    uint first_node; // zero, which has no children, for a source with no triangles
    vec3 high;
    uint first_triangle;
    uvec2 id;
    uint first_earlier_triangle; // with SOURCE_DEFORMED, where its triangles are as they stood at the start of the step
};

layout(binding = 16) readonly buffer Triangles { Triangle triangles[]; };
layout(binding = 17) readonly buffer Sources { Source sources[]; };

// A column for each corner.
mat3 triangle_in_scene(uint source, uint index) {
    vec4 rows[3] = sources[source].scene_from_mesh;
    float given[9] = triangles[index].corners;
    mat3 corners;
    for (int i = 0; i < 3; i++) corners[i] = map_point(rows, vec3(given[3 * i], given[3 * i + 1], given[3 * i + 2]));
    return corners;
}

#endif
