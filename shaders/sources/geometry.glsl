// Every source's triangles, and where each source is. Scene space is metres from the view's moving origin.
#ifndef SOURCES_GEOMETRY
#define SOURCES_GEOMETRY

/// The low bits of `Node::items`, which count a leaf's triangles. The rest give the first.
const uint LEAF_COUNT_BITS = 3;

/// The source is water.
const uint SOURCE_WATER = 1;
/// The source moved during this step.
const uint SOURCE_MOVED = 2;
/// The source is in the loose tree, so a leaf of the still tree that names it is out of date.
const uint SOURCE_LOOSE = 4;
/// The source has moved lately, so the far maps leave it out.
const uint SOURCE_MOVING = 8;
/// The source never gets wet.
const uint SOURCE_STAYS_DRY = 16;
/// The source is a cover volume: drops vanish on it with no splash.
const uint SOURCE_UNSEEN = 32;

/// A node of a bounding volume hierarchy in depth-first order, which needs no stack to walk.
struct Node {
    vec3 low;
    uint skip; // the node after this one's subtree
    vec3 high;
    uint items; // 0 for an inner node
};

/// In its mesh's frame.
struct Triangle {
    vec3 a;
    vec3 b;
    vec3 c;
};

/// A placed mesh.
struct Source {
    vec4 scene_from_mesh[3];
    vec4 mesh_from_scene[3];
    vec4 carry[3]; // takes a point of the source from the start of the step to its end
    vec3 margin; // covers skin and rounding, along each axis of the mesh
    uint flags;
    uint first_node;
    uint end_node;
    uvec2 id;
};

layout(binding = 16) readonly buffer Triangles { Triangle triangles[]; };
layout(binding = 17) readonly buffer Sources { Source sources[]; };

#endif
