#version 460
// Fills each volume's light cache: the light of sky, lamps and fire that its smoke scatters towards the eye, and the
// optical depth towards the sun. `march.comp` reads the cache, and so needs no shadow rays of its own.
//
// The cache's nodes are a lattice over the cells that the volume fills now, and only those beside a cell are lit.
#include "include/sky.glsl"
#include "render/lighting/lights.glsl"
#include "render/lighting/phase.glsl"
#include "render/volumes/batch.glsl"

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(binding = 0, rgba16f) writeonly uniform image3D cache;
layout(binding = 1) readonly buffer Emitters { Emitter emitters[]; };
layout(push_constant) uniform Constants {
    uint crosses; // whether volumes shadow one another
    uint layers; // the threads along z for each volume
};

// The optical depth of one volume along a ray. Steps grow, since nearby smoke matters most.
float optical_depth_in(uint index, vec3 origin, vec3 direction, vec2 range, uint steps) {
    vec2 span = intersect_instance(index, origin, direction);
    span = vec2(max(span.x, range.x), min(span.y, range.y));
    if (span.y <= span.x || batch.instances[index].extinction == 0.0) return 0.0;
    CellWindow window = batch.instances[index].window;
    vec3 start = map_point(batch.instances[index].cell_from_scene, origin + span.x * direction);
    vec3 whole = map_vector(batch.instances[index].cell_from_scene, direction * (span.y - span.x));
    // Where the coarse copy is coarser than both the cells and the steps, the voxels themselves are read.
    bool reads_voxels = NODES * smallest(window.unit_scale) < 0.75 && length(whole * window.unit_scale) * NODES < 2.0 * steps;
    float sum = 0.0;
    for (uint step = 0; step < steps; step++) {
        float share = (step + 0.5) / steps;
        vec3 at = start + whole * (0.5 * share * (1.0 + share));
        sum += (0.5 + share) * (reads_voxels ? voxel_at(window, at) : node_at(coarse, window.tile, unit_of(index, at))).a;
    }
    return sum * batch.instances[index].extinction * batch.instances[index].shadow * (span.y - span.x) / steps;
}

// The optical depth through the volume `own` from `start` metres on, and through the other volumes from the origin.
float optical_depth_along(uint own, vec3 origin, vec3 direction, float start, float end, uint steps) {
    float depth = optical_depth_in(own, origin, direction, vec2(start, end), steps);
    for (uint index = 0; index < batch.count * crosses; index++) {
        if (index != own) depth += optical_depth_in(index, origin, direction, vec2(0.0, end), (steps + 1) / 2);
    }
    return depth;
}

// Transmittance with approximate multiple scattering: the whiter the smoke, the more light diffuses through it.
vec3 soft_transmittance(uint index, float depth) {
    return mix(vec3(exp(-depth)), vec3(1.0 / (1.0 + 0.5 * depth)), min(batch.instances[index].scattering * batch.instances[index].albedo, 1.0));
}

// Sums every emitter of every fire as a small spherical light, so the whole flame gives light and there is no hot spot.
vec3 firelight(uint own, vec3 position, vec3 sight) {
    vec3 sum = vec3(0.0), heading = vec3(0.0);
    float total = 0.0, reach = 0.0;
    for (uint index = 0; index < batch.count; index++) {
        if (batch.instances[index].glow == vec3(0.0)) continue;
        float radius = batch.instances[index].emitter_radius;
        for (uint part = 0; part < EMITTERS * EMITTERS * EMITTERS; part++) {
            Emitter emitter = emitters[batch.instances[index].window.tile * EMITTERS * EMITTERS * EMITTERS + part];
            if (emitter.light.r + emitter.light.b == 0.0) continue;
            vec3 offset = map_point(batch.instances[index].scene_from_unit, emitter.centre) - position;
            float nearness = inversesqrt(dot(offset, offset) + radius * radius);
            vec3 light = emitter.light * batch.instances[index].glow * (nearness * nearness);
            float weight = light.r + light.g + light.b;
            sum += light;
            total += weight;
            heading += offset * (weight * nearness);
            reach += weight * max(1.0 / nearness - radius, 0.0);
        }
    }
    if (total == 0.0) return sum;
    // Shadow and phase are evaluated once, for the mean direction of that light.
    vec3 towards = direction_or(heading, UP);
    float depth = optical_depth_along(own, position, towards, 0.0, reach / total, 5);
    return sum * soft_transmittance(own, depth) * henyey_greenstein(dot(sight, towards), batch.instances[own].forwardness * length(heading) / total);
}

void main() {
    uint index = gl_GlobalInvocationID.z / layers;
    vec3 node = vec3(gl_GlobalInvocationID.xy, gl_GlobalInvocationID.z % layers), nodes_a_cell = batch.instances[index].nodes_a_cell;
    CellWindow window = batch.instances[index].window;
    if (any(greaterThan(node, round(nodes_a_cell * window.size)))) return;
    ivec3 texel = ivec3(batch.instances[index].light_corner + node);
    // No sample reads a node that has no cell beside it. A lattice that is coarser than the cells is lit throughout.
    bool is_read = smallest(nodes_a_cell) < 1.0;
    for (int corner = 0; corner < 8; corner++) {
        is_read = is_read || cell_at(window, (node - 0.5 + (ivec3(corner) >> ivec3(0, 1, 2) & 1)) / nodes_a_cell) != 0;
    }
    if (!is_read) {
        imageStore(cache, texel, vec4(0.0));
        return;
    }
    vec3 position = map_point(batch.instances[index].scene_from_unit, unit_of(index, node / nodes_a_cell)), light = vec3(0.0), towards;
    vec3 sight = pluvia_air.perspective > 0.0 ? direction_or(position - pluvia_air.eye, UP) : pluvia_air.view_from_scene[2].xyz;
    bool is_full = batch.instances[index].proxy == PROXY_FULL;
    for (uint face = 0; face < 6; face++) {
        vec3 axis = mat3(1.0)[face / 2] * (face % 2 == 0 ? 1.0 : -1.0);
        // Light from a whole hemisphere finds shorter paths than the one along its axis.
        float depth = 0.6 * optical_depth_in(index, position, axis, vec2(0.0, PLUVIA_FAR), 5);
        light += pluvia_skylight.cube[face].rgb * soft_transmittance(index, depth) * (batch.instances[index].ambient / 6.0);
    }
    for (LampCursor cursor = lamps_near(position); is_full && next_lamp(cursor);) {
        vec3 lamp = local_lights[cursor.lamp].spares_volumes == 0 ? lamplight_at(cursor.lamp, position, towards) : vec3(0.0);
        if (lamp == vec3(0.0)) continue;
        // A node stands for a region, so soften the inverse square over its size.
        float metres = distance(local_lights[cursor.lamp].position, position), size = batch.instances[index].node;
        lamp *= max(metres * metres, 1e-4) / (metres * metres + 0.25 * size * size);
        light += lamp * soft_transmittance(index, optical_depth_in(index, position, towards, vec2(0.0, metres), 3)) * henyey_greenstein(dot(sight, towards), batch.instances[index].forwardness);
    }
    if (is_full) light += firelight(index, position, sight);
    // Skip the first node's width, which `march.comp` samples itself at full resolution.
    float depth = optical_depth_along(index, position, pluvia_air.sun_direction, batch.instances[index].node, PLUVIA_FAR, 12);
    imageStore(cache, texel, min(vec4(light, depth), vec4(vec3(60000.0), 60.0)));
}
