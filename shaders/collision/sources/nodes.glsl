// How triangles and the nodes of BVHs are stored.
#ifndef COLLISION_SOURCES_NODES
#define COLLISION_SOURCES_NODES

/// A node's children are sources or triangles, and not nodes.
const uint NODE_HAS_LEAVES = 256;

/// A node of an 8-wide BVH, with its children's boxes quantised to bytes.
struct Node {
    vec3 low;
    uint first; // the first of its consecutive children; in a mesh, relative to the mesh's first node or triangle
    vec3 size;
    uint children; // a bit for each, and NODE_HAS_LEAVES
    uvec4 sides[3]; // for each axis, a byte for each child's low side and then for its high one, in 255ths of the size
};

/// A triangle, in its mesh's frame.
struct Triangle {
    float corners[9];
};

#endif
