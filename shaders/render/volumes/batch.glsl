// A batch: the smoke and fire volumes that are ray marched together.
#ifndef RENDER_VOLUMES_BATCH
#define RENDER_VOLUMES_BATCH
#include "frame/geometry.glsl"
#include "render/volumes/cells.glsl"

/// Volumes in a batch.
const uint BATCH_SIZE = 8;
/// `WaterMode::Split`.
const uint WATER_SPLIT = 0;
/// `WaterMode::Sorted`.
const uint WATER_SORTED = 1;
/// `WaterMode::Above`.
const uint WATER_ABOVE = 2;
/// `WaterMode::Below`.
const uint WATER_BELOW = 3;
/// `Proxy::Full`.
const uint PROXY_FULL = 0;
/// `Proxy::Preview`.
const uint PROXY_PREVIEW = 1;
/// `Proxy::Bricks`.
const uint PROXY_BRICKS = 2;
/// `Proxy::Bounds`.
const uint PROXY_BOUNDS = 3;

/// One volume in one view.
struct VolumeInstance {
    CellWindow window;
    vec4 cell_from_scene[3];
    vec4 scene_from_unit[3];
    vec3 albedo;
    float extinction; // per metre, at a density of 1 in the atlas
    vec3 emission; // radiance per metre, at a colour of 1 in the atlas
    float forwardness; // the phase function's anisotropy
    vec3 glow; // the intensity of an emitter whose light is 1
    float voxel; // metres
    vec3 light_corner; // the first texel of its light cache
    float node; // the metres between that cache's nodes
    vec3 nodes_a_cell;
    float glow_radius; // in cells
    vec3 near_glow; // the light from flames of colour 1 all through that radius
    float emitter_radius; // metres
    float scattering;
    float powder;
    float ambient;
    float shadow;
    uint water;
    uint proxy;
};

/// The volumes of a batch.
struct Batch {
    VolumeInstance instances[BATCH_SIZE];
    uint count;
};

layout(binding = 22) uniform BatchBlock { Batch batch; };
layout(binding = 23) uniform sampler3D coarse;

// Metres along a ray to where it enters and leaves a box. `origin` and `direction` are in the box's own space.
vec2 intersect_box(vec3 origin, vec3 direction, vec3 low, vec3 high) {
    vec3 inverse = 1.0 / mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20))), a = (low - origin) * inverse, b = (high - origin) * inverse;
    return vec2(largest(min(a, b)), smallest(max(a, b)));
}

vec2 intersect_instance(uint index, vec3 origin, vec3 direction) {
    return intersect_box(map_point(batch.instances[index].cell_from_scene, origin), map_vector(batch.instances[index].cell_from_scene, direction), vec3(0.0), vec3(batch.instances[index].window.size));
}

vec3 unit_of(uint index, vec3 cell) {
    return cell * batch.instances[index].window.unit_scale + batch.instances[index].window.unit_bias;
}

#endif
