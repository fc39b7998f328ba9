#version 460
#extension GL_EXT_control_flow_attributes : require
// Ray marches a batch of volumes together, on one side of the water's surface or as far as a pane of glass. Each sample
// sums all of the volumes, so they may overlap in any way and need no sorting.
#include "include/air.glsl"
#include "render/dither.glsl"
#include "render/lighting/lights.glsl"
#include "render/lighting/phase.glsl"
#include "render/target/glass.glsl"
#include "render/volumes/batch.glsl"
#include "render/volumes/host_water.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform sampler3D cache;
layout(binding = 2, rgba16f) uniform image2DArray marched;
layout(binding = 3, rgba32f) uniform image2DArray spans;
layout(push_constant) uniform Constants {
    GlassLayout glass_layout;
    float host_water_side;
    float step_voxels;
    uint steps; // the most through one volume
    uint frame;
    uint merges; // whether to merge with an earlier batch's result
};

// A ray ends once its transmittance falls below this.
const float MIN_TRANSMITTANCE = 0.004;

// A ray's sums: light and opacity; the first, mean and last distance of the samples that contributed; and their total
// weight.
struct Integral {
    vec4 light;
    vec3 span;
    float weight;
};

void accumulate(inout Integral sum, vec3 light, float opacity, float start, float end) {
    vec4 added = vec4(light, opacity) * (1.0 - sum.light.a);
    float weight = added.a + min(largest(added.rgb) / (10.0 * daylight.unit), 0.1);
    if (weight < 1e-6) return;
    sum.light += added;
    sum.span = vec3(sum.weight > 0.0 ? sum.span.x : start, sum.span.y + weight * 0.5 * (start + end), end);
    sum.weight += weight;
}

// Checkerboard depth downsampling: a texel takes the nearest or the farthest of its four corner pixels, alternately.
// Every pixel then has a nearby texel of similar depth.
ivec2 pixel_for(ivec2 texel, bool is_far_side, int pane) {
    int cell = int(pluvia_air.volume_cell);
    float sign = (texel.x + texel.y) % 2 == 0 ? 1.0 : -1.0, best = -4.0 * PLUVIA_FAR;
    ivec2 chosen = ivec2(0);
    for (int corner = 0; corner < 4; corner++) {
        ivec2 pixel = min(texel * cell + ivec2(corner & 1, corner >> 1) * (cell - 1), ivec2(pluvia_air.size) - 1);
        PluviaRay ray = pluvia_ray(pixel);
        float opaque = pluvia_metres(ray, texelFetch(depth, pixel, 0).x), water = abs(water_distance(ray, pixel, host_water_side));
        float score = is_far_side ? (water < PLUVIA_FAR ? sign * opaque : -2.0 * PLUVIA_FAR) : sign * min(opaque, water);
        float glass = pane >= 0 ? metres_to_glass(glass_layout, ray, pixel, pane) : PLUVIA_FAR;
        if (pane >= 0) score = glass < min(opaque, water) ? sign * glass : -2.0 * PLUVIA_FAR;
        if (score > best) {
            best = score;
            chosen = pixel;
        }
    }
    return chosen;
}

// Whether a point of a box's surface is on one of its edges.
bool is_on_edge(vec3 unit) {
    return dot(step(0.485, abs(unit - 0.5)), vec3(1.0)) >= 2.0;
}

void draw_bounds(inout Integral sum, uint index, PluviaRay ray, vec2 range) {
    vec3 origin = unit_of(index, map_point(batch.instances[index].cell_from_scene, ray.origin));
    vec3 direction = map_vector(batch.instances[index].cell_from_scene, ray.direction) * batch.instances[index].window.unit_scale;
    vec2 span = intersect_box(origin, direction, vec3(0.0), vec3(1.0));
    for (int end = 0; end < 2 && span.x < span.y; end++) {
        float opacity = is_on_edge(origin + span[end] * direction) ? 0.9 : 0.05;
        if (span[end] > range.x && span[end] < range.y) accumulate(sum, vec3(0.4, 2.0, 2.4) * daylight.unit * opacity, opacity, span[end], span[end]);
    }
}

// The fraction of sunlight that a sample scatters towards the eye. Each further order of scattering is fainter, less
// shadowed and more isotropic (Wrenninge et al., "Oz: The Great and Volumetric", 2013).
vec3 sun_scattering(uint index, vec3 at, float depth, float sunward) {
    vec3 towards = map_vector(batch.instances[index].cell_from_scene, pluvia_air.sun_direction) * (0.5 * batch.instances[index].node);
    depth += voxel_at(batch.instances[index].window, at + towards).a * batch.instances[index].extinction * batch.instances[index].shadow * batch.instances[index].node;
    float g = batch.instances[index].forwardness, third = exp(-depth / 9.0), second = third * third * third;
    float powder = 1.0 - batch.instances[index].powder * exp(-2.0 * depth) * (0.5 - 0.5 * sunward);
    vec3 bounce = 0.6 * batch.instances[index].scattering * batch.instances[index].albedo;
    return powder * (henyey_greenstein(sunward, g) * second * second * second + bounce * (henyey_greenstein(sunward, 0.4 * g) * second + bounce * third / (4.0 * PLUVIA_PI)));
}

// The light of the flames within the glow's radius, which is too fine for the light cache. It takes two opposite samples,
// in a direction that differs from step to step and from frame to frame.
vec3 near_glow(uint index, vec3 at, float random) {
    vec3 chances = fract(random * vec3(1.0, 7.0, 31.0));
    float height = 2.0 * chances.x - 1.0, angle = 2.0 * PLUVIA_PI * chances.y;
    vec3 offset = vec3(sqrt(1.0 - height * height) * vec2(cos(angle), sin(angle)), height) * chances.z * batch.instances[index].glow_radius;
    return 0.5 * batch.instances[index].near_glow * (voxel_at(batch.instances[index].window, at + offset).rgb + voxel_at(batch.instances[index].window, at - offset).rgb);
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID) + ivec3(pluvia_air.volume_area.xy, 0);
    if (any(greaterThanEqual(texel.xy, pluvia_air.volume_area.zw))) return;
    int layers = imageSize(marched).z, pane = layers > 2 ? texel.z - (layers - 2) : -1;
    bool is_far_side = texel.z == 1 && pane < 0;
    ivec2 pixel = pixel_for(texel.xy, is_far_side, pane);
    PluviaRay ray = pluvia_ray(pixel);
    float opaque = pluvia_metres(ray, texelFetch(depth, pixel, 0).x), water = water_distance(ray, pixel, host_water_side), surface = abs(water);
    bool is_wet = is_far_side != (water < 0.0);
    vec2 range = is_far_side ? vec2(surface, opaque) : vec2(0.0, min(opaque, surface));
    if (pane >= 0) {
        float glass = metres_to_glass(glass_layout, ray, pixel, pane);
        range.y = glass < range.y ? glass : 0.0;
    }
    // The host's water brings its own fog.
    bool is_in_own_water = is_wet && host_water_side == 0.0;
    float level = water < 0.0 ? pluvia_air.water_level : ray.origin.y + surface * ray.direction.y;
    // The ray itself goes through the middle of the texel.
    ray = pluvia_ray_at((vec2(texel.xy) + 0.5) * pluvia_air.volume_cell / pluvia_air.size);

    // For each volume: the next distance at which it may be non-empty, the distance at which it ends, and its step
    // length.
    vec3 intervals[BATCH_SIZE];
    Integral sum = Integral(vec4(0.0), vec3(0.0), 0.0);
    float metres = PLUVIA_FAR, end = 0.0, uncut = 0.0;
    [[unroll]] for (uint index = 0; index < BATCH_SIZE; index++) {
        intervals[index] = vec3(PLUVIA_FAR, 0.0, PLUVIA_FAR);
        if (index >= batch.count) continue;
        vec2 span = intersect_instance(index, ray.origin, ray.direction);
        uint mode = batch.instances[index].water;
        bool is_hidden = mode == (is_wet ? WATER_ABOVE : WATER_BELOW) || mode == WATER_SORTED && is_far_side && span.x < surface;
        if (span.y <= span.x || is_hidden || batch.instances[index].proxy == PROXY_BOUNDS) continue;
        uncut = max(uncut, span.y);
        span = vec2(max(span.x, range.x), min(span.y, range.y));
        if (span.y <= span.x) continue;
        float width = pluvia_air.volume_cell * mix(1.0, span.x, pluvia_air.perspective) / abs(pluvia_air.projection.y * pluvia_air.size.y);
        intervals[index] = vec3(span, max(max(batch.instances[index].voxel, width) * step_voxels, (span.y - span.x) / steps));
        metres = min(metres, span.x);
        end = max(end, span.y);
    }
    for (uint index = 0; index < batch.count; index++) {
        if (batch.instances[index].proxy == PROXY_BOUNDS) draw_bounds(sum, index, ray, range);
    }

    float jitter = dither(texel.xy, frame), sunward = dot(ray.direction, pluvia_air.sun_direction);
    vec3 sun = metres < end ? pluvia_open_sunlight(ray.origin + metres * ray.direction) : vec3(0.0);
    for (uint iteration = 0; metres < end && sum.light.a < 1.0 - MIN_TRANSMITTANCE && iteration < 2 * BATCH_SIZE * steps; iteration++) {
        // Take the finest step of the volumes here, or skip empty space to where the next may start.
        float length = end - metres;
        [[unroll]] for (uint index = 0; index < BATCH_SIZE; index++) {
            if (metres < intervals[index].y) length = min(length, max(intervals[index].z, intervals[index].x - metres));
        }
        float here = metres + jitter * length, extinction = 0.0;
        vec3 position = ray.origin + here * ray.direction, emitted = vec3(0.0), scattered = vec3(0.0), sunlit = vec3(0.0);
        [[unroll]] for (uint index = 0; index < BATCH_SIZE; index++) {
            if (here < intervals[index].x || here >= intervals[index].y) continue;
            vec3 at = map_point(batch.instances[index].cell_from_scene, position);
            uint place = cell_at(batch.instances[index].window, at), proxy = batch.instances[index].proxy;
            if (place == 0) {
                intervals[index].x = here + intersect_box(fract(at), map_vector(batch.instances[index].cell_from_scene, ray.direction), vec3(0.0), vec3(1.0)).y;
                continue;
            }
            vec4 voxel = proxy == PROXY_FULL ? voxel_in(place, at) : node_at(coarse, batch.instances[index].window.tile, unit_of(index, at));
            float own = voxel.a * batch.instances[index].extinction;
            if (proxy == PROXY_BRICKS) {
                own = 1.0 / batch.instances[index].voxel;
                emitted += own * daylight.unit * vec3(1.0, 0.7, 0.3) * (0.4 + fract(0.5 * dot(floor(at), vec3(1.0))));
                extinction += own;
                continue;
            }
            emitted += voxel.rgb * batch.instances[index].emission;
            extinction += own;
            // Skip the lighting of a sample that contributes almost nothing.
            if (own * length * (1.0 - sum.light.a) < 2e-5) continue;
            vec4 cached = textureLod(cache, (batch.instances[index].light_corner + 0.5 + at * batch.instances[index].nodes_a_cell) / vec3(textureSize(cache, 0)), 0.0);
            if (batch.instances[index].glow_radius > 0.0) cached.rgb += near_glow(index, at, jitter + 0.618034 * iteration);
            scattered += own * batch.instances[index].albedo * cached.rgb;
            if (sun.r + sun.b > 0.0) sunlit += own * batch.instances[index].albedo * sun_scattering(index, at, cached.a, sunward);
        }
        if (sunlit != vec3(0.0)) scattered += sunlit * sun * shadow_visibility(daylight.sun_shadows, position);
        if (is_in_own_water) scattered *= exp(-pluvia_air.water_extinction * max(level - position.y, 0.0));
        float depth = extinction * length, opacity = 1.0 - exp(-depth);
        accumulate(sum, (emitted + scattered) * length * (depth > 1e-3 ? opacity / depth : 1.0), opacity, metres, metres + length);
        metres += length;
    }
    if (sum.light.a >= 1.0 - MIN_TRANSMITTANCE) sum.light /= sum.light.a;

    vec4 span = vec4(sum.span, uncut > range.y || range.y <= range.x || pane >= 0 ? range.y : PLUVIA_FAR), light = sum.light;
    if (sum.weight > 0.0) {
        // Apply the air or the water in front of the smoke now, so that the result can be composited over the finished
        // image.
        span.y /= sum.weight;
        PluviaScattering scattering = is_in_own_water ? pluvia_water_scattering(level - ray.origin.y - range.x * ray.direction.y, ray.direction.y, span.y - range.x)
            : is_wet || is_far_side && host_water_side != 0.0 ? PLUVIA_CLEAR : pluvia_air_scattering(ray, span.y);
        light.rgb = scattering.light * light.a + scattering.transmittance * light.rgb;
    }
    if (is_far_side && surface >= PLUVIA_FAR) span.w = 0.0;
    if (merges != 0) {
        vec4 other = imageLoad(marched, texel), its = imageLoad(spans, texel);
        light = its.y < span.y ? other + (1.0 - other.a) * light : light + (1.0 - light.a) * other;
        if (its.z > 0.0) span.xyz = span.z > 0.0 ? vec3(min(span.x, its.x), mix(span.y, its.y, 0.5), max(span.z, its.z)) : its.xyz;
        span.w = min(span.w, abs(its.w));
    }
    imageStore(marched, texel, min(light, 60000.0));
    imageStore(spans, texel, vec4(span.xyz, water < 0.0 && host_water_side == 0.0 ? -span.w : span.w));
}
