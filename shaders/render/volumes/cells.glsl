// The sparse storage of a volume on the GPU: a table of cells that point into an atlas.
//
// A cell spans the eight voxels from one brick's first voxel to the next brick's. The atlas stores both ends, so
// trilinear filtering never leaves a cell and has no seams. A texel is the fire's colour and the smoke's density at the
// present time.
#ifndef RENDER_VOLUMES_CELLS
#define RENDER_VOLUMES_CELLS

/// Texels along a cell's side.
const uint CELL_TEXELS = 9;
/// Texels, called nodes, along each side of a volume's coarse copy.
const uint NODES = 32;
/// Coarse copies are tiles of a 3D atlas, with this many along x and along y.
const uint TILES = 4;
/// Emitters along each side of a volume. They are the point lights that stand for its fire.
const uint EMITTERS = 4;

/// Volumes that one dispatch decodes, or downsamples.
const uint VOLUMES_AT_ONCE = 16;

/// The box of cells that a volume now fills. Its table has each cell's place in the atlas, or zero if it is empty.
struct CellWindow {
    uvec3 size;
    uint table;
    vec3 unit_scale; // from cells to the unit cube around the whole sequence
    uint tile;
    vec3 unit_bias;
};

/// The fire in one part of a volume, as a point light.
struct Emitter {
    vec3 centre; // in the unit cube
    vec3 light; // its mean over that part
};

layout(binding = 20) readonly buffer Tables { uint tables[]; };
layout(binding = 21) uniform sampler3D atlas;

uvec3 atlas_corner(uint place) {
    return CELL_TEXELS * (uvec3(place, place >> 10, place >> 20) & 1023u);
}

uint cell_index(CellWindow window, uvec3 cell) {
    return (cell.z * window.size.y + cell.y) * window.size.x + cell.x;
}

uint cell_at(CellWindow window, vec3 at) {
    return all(greaterThanEqual(at, vec3(0.0))) && all(lessThan(at, vec3(window.size))) ? tables[window.table + cell_index(window, uvec3(at))] : 0;
}

vec4 voxel_in(uint place, vec3 at) {
    return textureLod(atlas, (vec3(atlas_corner(place)) + 0.5 + 8.0 * fract(at)) / vec3(textureSize(atlas, 0)), 0.0);
}

vec4 voxel_at(CellWindow window, vec3 at) {
    uint place = cell_at(window, at);
    return place != 0 ? voxel_in(place, at) : vec4(0.0);
}

uvec3 tile_corner(uint tile) {
    return NODES * uvec3(tile % TILES, tile / TILES % TILES, tile / (TILES * TILES));
}

// Reads a tile of nodes at a place in the unit cube.
vec4 node_at(sampler3D nodes, uint tile, vec3 unit) {
    return textureLod(nodes, (vec3(tile_corner(tile)) + clamp(unit * NODES, 0.5, NODES - 0.5)) / vec3(textureSize(nodes, 0)), 0.0);
}

#endif
