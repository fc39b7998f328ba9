// Samples the aquarium: the composite signed distance field around the camera.
#ifndef COLLISION_AQUARIUM_FIELD
#define COLLISION_AQUARIUM_FIELD
#include "collision/aquarium/grid.glsl"
#include "frame/geometry.glsl"

layout(binding = 27) uniform GridBlock { Grid grid; };
layout(binding = 28) readonly buffer Bricks { uint bricks[]; };
layout(binding = 29) uniform sampler3D field;

// A point's brick, and its position within that brick.
struct FieldLocation {
    uint word; // the brick's state, flags and slack; BRICK_CULLED outside the aquarium
    ivec3 first_texel; // of its brick
    vec3 voxel; // from the brick's low corner
};

bool in_aquarium(vec3 point) {
    vec3 voxel = (point - grid.low) / grid.voxel;
    return smallest(voxel) >= 0.0 && largest(voxel) < grid.bricks * BRICK;
}

FieldLocation locate(vec3 point) {
    if (!in_aquarium(point)) return FieldLocation(BRICK_CULLED, ivec3(0), vec3(0.0));
    vec3 voxel = (point - grid.low) / grid.voxel;
    uvec3 brick = uvec3(voxel) / BRICK, stored = stored_brick(grid, brick);
    return FieldLocation(bricks[brick_index(grid, stored)], ivec3(stored * BRICK), voxel - vec3(brick * BRICK));
}

bool has_voxels(FieldLocation location) {
    return (location.word & BRICK_STATE) == BRICK_READY;
}

bool is_known(FieldLocation location) {
    return has_voxels(location) || (location.word & BRICK_STATE) == BRICK_EMPTY;
}

// A lower bound on the distance to the nearest surface. Zero or less where the aquarium has no data.
float clearance(FieldLocation location) {
    if (!has_voxels(location)) return is_known(location) ? CLAMP_VOXELS * grid.voxel : 0.0;
    // One voxel's value, less the distance to its centre, is a tighter bound than trilinear filtering would give.
    vec3 centre = floor(location.voxel) + 0.5;
    float stored = texelFetch(field, location.first_texel + ivec3(centre), 0).x;
    return stored - unpackHalf2x16(location.word).y - distance(location.voxel, centre) * grid.voxel;
}

// The gradient in xyz and the distance in w, at a location that has voxels. A neighbouring brick may have none, so the
// half voxel along each face of the brick is extrapolated.
vec4 field_gradient(FieldLocation location) {
    vec3 cell = clamp(floor(location.voxel - 0.5), 0.0, BRICK - 2.0), t = location.voxel - 0.5 - cell;
    ivec3 texel = location.first_texel + ivec3(cell);
    vec4 faces[2];
    for (int z = 0; z < 2; z++) {
        for (int i = 0; i < 4; i++) faces[z][i] = texelFetch(field, texel + ivec3(i % 2, i / 2, z), 0).x;
    }
    vec4 face = mix(faces[0], faces[1], t.z), rise = faces[1] - faces[0];
    vec2 edge = mix(face.xy, face.zw, t.y), edge_rise = mix(rise.xy, rise.zw, t.y);
    vec3 gradient = vec3(edge.y - edge.x, mix(face.z - face.x, face.w - face.y, t.x), mix(edge_rise.x, edge_rise.y, t.x));
    return vec4(gradient / grid.voxel, mix(edge.x, edge.y, t.x));
}

#endif
