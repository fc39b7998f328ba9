// In-scattering and transmittance between the eye and a point, through air, fog, clouds, smoke and water. Together with
// `include/sky.glsl`, which it includes, it lights a host's scene and lets transparent surfaces blend at their own
// depth.
//
//     #define PLUVIA_AIR_SET 3
//     #define PLUVIA_AIR_BINDING 0 // a uniform buffer; then a storage buffer, and PLUVIA_AIR_IMAGES samplers
//     #include "include/air.glsl"
//
//     vec3 at = pluvia_air_point(world_position);
//     colour = albedo * (pluvia_ambient(normal) + pluvia_sunlight(at) * cosine / PI); // an opaque surface
//     colour = pluvia_transparent(at, premultiplied_colour);                          // or one to blend
//
// Opaque surfaces need only the lighting: Pluvia applies the in-scattering and transmittance to them when it draws.
// The functions of this file hold from then on, for points that are not behind the depth buffer.
#ifndef PLUVIA_AIR
#define PLUVIA_AIR
#include "include/sky.glsl"

/// The number of combined image samplers that are bound after the two buffers.
const uint PLUVIA_AIR_IMAGES = 11;
/// The distance in metres at which the fog's last froxel slice ends.
const float PLUVIA_FOG_REACH = 64000.0;
// Warps the spacing of the fog's slices. At zero it is exponential; higher values move slices towards the eye.
const float PLUVIA_FOG_SPREAD = 0.56;
// Lightning's glow in the clouds falls by a factor of e over this many metres.
const float PLUVIA_FLASH_REACH = 1500.0;
const float PLUVIA_WATER_INDEX = 1.333;

#ifdef PLUVIA_AIR_BINDING
    layout(set = PLUVIA_AIR_SET, binding = PLUVIA_AIR_BINDING + 7) uniform sampler2D pluvia_cloud_light;
    layout(set = PLUVIA_AIR_SET, binding = PLUVIA_AIR_BINDING + 8) uniform sampler2D pluvia_cloud_knots;
    layout(set = PLUVIA_AIR_SET, binding = PLUVIA_AIR_BINDING + 9) uniform sampler3D pluvia_fog;
    layout(set = PLUVIA_AIR_SET, binding = PLUVIA_AIR_BINDING + 10) uniform sampler2D pluvia_water_distances;
    layout(set = PLUVIA_AIR_SET, binding = PLUVIA_AIR_BINDING + 11) uniform sampler2DArray pluvia_volume_light;
    layout(set = PLUVIA_AIR_SET, binding = PLUVIA_AIR_BINDING + 12) uniform sampler2DArray pluvia_volume_spans;
#else
layout(binding = 67) uniform sampler2D pluvia_cloud_light;
layout(binding = 68) uniform sampler2D pluvia_cloud_knots;
layout(binding = 69) uniform sampler3D pluvia_fog;
layout(binding = 70) uniform sampler2D pluvia_water_distances;
layout(binding = 71) uniform sampler2DArray pluvia_volume_light;
layout(binding = 72) uniform sampler2DArray pluvia_volume_spans;
#endif

// A view ray, in scene space.
struct PluviaRay {
    vec2 place; // UV, from 0 to 1 across the viewport, without jitter
    vec3 origin;
    vec3 direction;
    float stretch; // metres along the ray for each metre of view depth
};

PluviaRay pluvia_ray_at(vec2 place) {
    mat3 axes = mat3(pluvia_air.view_from_scene[0].xyz, pluvia_air.view_from_scene[1].xyz, pluvia_air.view_from_scene[2].xyz);
    vec2 across = (place - pluvia_air.projection.zw) / pluvia_air.projection.xy;
    vec3 ahead = axes * vec3(across * pluvia_air.perspective, 1.0);
    return PluviaRay(place, pluvia_air.eye + axes * vec3(across * (1.0 - pluvia_air.perspective), 0.0), normalize(ahead), length(ahead));
}

// The ray through the centre of a depth buffer pixel, with the jitter removed.
PluviaRay pluvia_ray(ivec2 pixel) {
    return pluvia_ray_at((vec2(pixel) + 0.5 - pluvia_air.jitter) / pluvia_air.size);
}

// Projects a point in scene space: xy is its viewport UV, and z its view depth in metres.
vec3 pluvia_project(vec3 position) {
    vec3 view = pluvia_transform(pluvia_air.view_from_scene, vec4(position, 1.0));
    return vec3(pluvia_air.projection.zw + pluvia_air.projection.xy * view.xy / mix(1.0, max(view.z, 1e-6), pluvia_air.perspective), view.z);
}

ivec2 pluvia_pixel(vec2 place) {
    return ivec2(clamp(place * pluvia_air.size + pluvia_air.jitter, vec2(0.0), pluvia_air.size - 1.0));
}

// Converts a depth buffer value to metres along a ray. Both 0 and 1 count as sky, so reversed depth works too.
float pluvia_metres(PluviaRay ray, float depth) {
    vec4 c = pluvia_air.distance_from_depth;
    return depth > 0.0 && depth < 1.0 ? clamp(ray.stretch * (c.x * depth + c.y) / (c.z * depth + c.w), 0.0, 0.5 * PLUVIA_FAR) : PLUVIA_FAR;
}

// Metres along a ray to the oblique near plane, or zero if the ray starts beyond that plane.
float pluvia_clipped_metres(PluviaRay ray) {
    float behind_plane = -dot(pluvia_air.clip_plane, vec4(ray.origin, 1.0));
    return behind_plane > 0.0 ? min(behind_plane / max(dot(pluvia_air.clip_plane.xyz, ray.direction), 1e-9), PLUVIA_FAR) : 0.0;
}

// Metres to the slice boundary at `share`, which runs from 0 to 1 through the fog's slices.
float pluvia_slice_metres(float share) {
    return exp(log(1.0 + PLUVIA_FOG_REACH) * (1.0 - PLUVIA_FOG_SPREAD) * share / (1.0 - PLUVIA_FOG_SPREAD * share)) - 1.0;
}

// The fog over the first `metres` of a ray: in-scattered light in rgb, and optical depth in alpha. As with clouds, the
// light already includes the aerial perspective in front of it, so it can be composited over the clear air's
// scattering.
vec4 pluvia_fog_within(PluviaRay ray, float metres) {
    if (!pluvia_has(PLUVIA_HAS_FOG)) return vec4(0.0);
    metres = min(metres, PLUVIA_FOG_REACH);
    float slices = float(textureSize(pluvia_fog, 0).z), depth = log(1.0 + metres) / log(1.0 + PLUVIA_FOG_REACH);
    float slice = min(floor((slices - 1.0) * depth / mix(1.0, depth, PLUVIA_FOG_SPREAD)), slices - 2.0);
    vec4 before = textureLod(pluvia_fog, vec3(ray.place, (slice + 0.5) / slices), 0.0);
    vec4 after = textureLod(pluvia_fog, vec3(ray.place, (slice + 1.5) / slices), 0.0);
    // A distant slice can be thicker than the whole fog layer, so interpolate by the amount of fog passed, not by
    // length.
    float start = pluvia_slice_metres(slice / (slices - 1.0)), y = ray.origin.y + ray.direction.y * start;
    vec2 lengths = max(vec2(metres, pluvia_slice_metres((slice + 1.0) / (slices - 1.0))) - start, 0.0);
    vec2 amounts = vec2(pluvia_height_fog(y, ray.direction.y, lengths.x), pluvia_height_fog(y, ray.direction.y, lengths.y));
    float rest = max(after.a - before.a - amounts.y, 1e-6), share = min((amounts.x + rest * lengths.x / lengths.y) / (amounts.y + rest), 1.0);
    float added = max(after.a - before.a, 0.01);
    return mix(before, after, vec4(vec3((1.0 - exp(-share * added)) / (1.0 - exp(-added))), share));
}

// The clouds over the first `metres` of a ray: light in rgb, and opacity in alpha. `cloud_distance` is a representative
// distance to them.
//
// A texel stores four knots: the distances, in kilometres and premultiplied by opacity, at which its ray enters cloud
// and reaches each optical depth in `PLUVIA_CLOUD_KNOTS`. Knots do not depend on the depth buffer, so terrain, glass
// and drops each get the right amount of cloud, with no halo at their edges.
vec4 pluvia_clouds_within(PluviaRay ray, float metres, out float cloud_distance) {
    cloud_distance = metres;
    vec4 cloud = pluvia_has(PLUVIA_HAS_CLOUDS) ? textureLod(pluvia_cloud_light, ray.place, 0.0) : vec4(0.0);
    if (cloud.a < 1e-3) return vec4(0.0);
    vec4 knots = 1000.0 * textureLod(pluvia_cloud_knots, ray.place, 0.0) / cloud.a;
    if (metres <= knots.x) return vec4(0.0);
    vec3 depths = min(PLUVIA_CLOUD_KNOTS, -log(max(1.0 - cloud.a, 1e-3)));
    vec3 passed = clamp((metres - knots.xyz) / max(knots.yzw - knots.xyz, 1e-3), 0.0, 1.0);
    cloud *= (1.0 - exp(-dot(passed, depths - vec3(0.0, depths.xy)))) / (1.0 - exp(-depths.z));
    cloud_distance = min(mix(0.5 * (knots.x + knots.y), knots.y, cloud.a), metres);
    if (pluvia_air.flash.w > 0.0) {
        float nearness = exp(-distance(ray.origin + cloud_distance * ray.direction, pluvia_air.flash.xyz) / PLUVIA_FLASH_REACH);
        cloud.rgb += dot(cloud.rgb, vec3(1.0 / 3.0)) * PLUVIA_FLASH_TINT * pluvia_air.flash.w * (0.3 + 12.0 * nearness);
    }
    return cloud;
}

// Air, fog and clouds over the first `metres` of a ray. `fogged` is the opacity of the fog in front of what is visible
// there, and weights the fog's blur.
PluviaScattering pluvia_air_scattering(PluviaRay ray, float metres, out float fogged) {
    float cloud_distance;
    vec4 fog = pluvia_fog_within(ray, metres), cloud = pluvia_clouds_within(ray, metres, cloud_distance);
    PluviaScattering near = PluviaScattering(fog.rgb, vec3(exp(-fog.a) * (1.0 - cloud.a)));
    fogged = 1.0 - exp(-fog.a);
    if (cloud.a > 0.0) {
        vec4 before = pluvia_fog_within(ray, cloud_distance);
        near.light = mix(fog.rgb, before.rgb, cloud.a) + exp(-before.a) * cloud.rgb;
        fogged = mix(fogged, 1.0 - exp(-before.a), cloud.a);
    }
    return pluvia_combine_scattering(near, pluvia_aerial_scattering(ray.direction, metres));
}

PluviaScattering pluvia_air_scattering(PluviaRay ray, float metres) {
    float fogged;
    return pluvia_air_scattering(ray, metres, fogged);
}

// The scattering of the far part of a path, given that of the whole path and of its near part.
PluviaScattering pluvia_remove_scattering(PluviaScattering whole, PluviaScattering nearer) {
    vec3 through = max(nearer.transmittance, 1e-3);
    return PluviaScattering(max(whole.light - nearer.light, 0.0) / through, min(whole.transmittance / through, 1.0));
}

// Water along a ray that starts `depth` metres below the surface. The daylight that the water scatters fades with
// depth.
PluviaScattering pluvia_water_scattering(float depth, float cos_zenith, float metres) {
    vec3 extinction = pluvia_air.water_extinction, light = pluvia_air.water_colour * pluvia_skylight.overhead;
    float rate = max(1.0 - cos_zenith, 0.01);
    // The factor of two makes `light` the result for an endless ray straight down. A level ray gathers twice that.
    return PluviaScattering(2.0 * light * exp(-extinction * max(depth, 0.0)) * (1.0 - exp(-extinction * rate * metres)) / rate, exp(-extinction * metres));
}

// The Fresnel reflectance of water, unpolarised. `ratio` is the near side's index of refraction over the far side's.
float pluvia_fresnel(float cosine, float ratio) {
    float far = sqrt(max(1.0 - ratio * ratio * (1.0 - cosine * cosine), 0.0));
    if (far == 0.0) return 1.0;
    vec2 amplitudes = vec2(ratio * cosine - far, cosine - ratio * far) / vec2(ratio * cosine + far, cosine + ratio * far);
    return 0.5 * dot(amplitudes, amplitudes);
}

// Metres along a ray to the water's surface, or `PLUVIA_FAR` if it meets none. Negated if the ray starts under water.
float pluvia_water_distance(PluviaRay ray) {
    return pluvia_has(PLUVIA_HAS_WATER) ? texelFetch(pluvia_water_distances, pluvia_pixel(ray.place), 0).x : PLUVIA_FAR;
}

// Smoke and fire over the first `metres` of a ray, on the eye's side of the water's surface or on the far side. Their
// light already includes the scattering in front of them, so composite the result over that of the air or the water.
//
// This is a depth-aware upsample. A texel stores the first, mean and last distance at which its ray met smoke, and the
// distance at which the ray was stopped. Of the four nearest texels, it favours those whose ray got as far as `metres`,
// and those whose smoke lies wholly before or wholly beyond `metres`. With two panes of glass, the last two layers hold
// the smoke as far as each, so the first that reaches `metres` is read.
PluviaScattering pluvia_volume_scattering(PluviaRay ray, float metres, bool is_far_side) {
    ivec4 area = pluvia_air.volume_area;
    vec2 at = ray.place * pluvia_air.size / pluvia_air.volume_cell - 0.5;
    if (!pluvia_has(PLUVIA_HAS_VOLUMES) || any(notEqual(at, clamp(at, area.xy - 1.0, area.zw + 0.0)))) return PLUVIA_CLEAR;
    float side = pluvia_water_distance(ray) < 0.0 ? -1.0 : 1.0, total = 1e-30;
    vec4 sum = vec4(0.0);
    int layers = textureSize(pluvia_volume_spans, 0).z;
    for (int corner = 0; corner < 4; corner++) {
        vec2 texel = floor(at) + vec2(corner & 1, corner >> 1), nearness = 1.001 - abs(texel - at);
        ivec3 stored = ivec3(clamp(ivec2(texel), area.xy, area.zw - 1), is_far_side);
        for (int layer = layers - 1; layers > 2 && !is_far_side && layer >= layers - 2; layer--) {
            if (abs(texelFetch(pluvia_volume_spans, ivec3(stored.xy, layer), 0).w) >= 0.97 * metres + 1e-4) stored.z = layer;
        }
        vec4 light = texelFetch(pluvia_volume_light, stored, 0), span = texelFetch(pluvia_volume_spans, stored, 0);
        vec2 passed = clamp((metres - span.xy) / max(span.yz - span.xy, 1e-6), 0.0, 1.0);
        float share = mix(passed.y, passed.x, (span.z - span.y) / max(span.z - span.x, 1e-6));
        float missed = 30.0 * (1.0 - clamp(side * span.w / max(metres, 1e-6), 0.0, 1.0));
        float weight = nearness.x * nearness.y / (1.0 + missed * missed * missed * missed + 200.0 * share * share * (1.0 - share) * (1.0 - share));
        sum += weight * share * light;
        total += weight;
    }
    return PluviaScattering(sum.rgb / total, vec3(1.0 - sum.a / total));
}

// Air, fog, clouds and smoke over the first `metres` of a ray, for a point that is not under water.
PluviaScattering pluvia_dry_scattering(PluviaRay ray, float metres) {
    return pluvia_combine_scattering(pluvia_volume_scattering(ray, metres, pluvia_water_distance(ray) < 0.0), pluvia_air_scattering(ray, metres));
}

// All media over the first `metres` of a ray. A water surface that the ray crosses is treated as flat.
PluviaScattering pluvia_scattering_along(PluviaRay ray, float metres) {
    float water = pluvia_water_distance(ray), surface = abs(water), cos_zenith = ray.direction.y;
    bool under = water < 0.0;
    PluviaScattering near = pluvia_water_scattering(pluvia_air.water_level - ray.origin.y, cos_zenith, min(metres, surface));
    if (!under) near = pluvia_air_scattering(ray, min(metres, surface));
    near = pluvia_combine_scattering(pluvia_volume_scattering(ray, min(metres, surface), false), near);
    if (metres <= surface) return near;
    float reflectance = pluvia_fresnel(abs(cos_zenith), under ? PLUVIA_WATER_INDEX : 1.0 / PLUVIA_WATER_INDEX);
    vec3 mirror = under ? pluvia_water_scattering(0.0, -cos_zenith, PLUVIA_FAR).light : pluvia_reflection(ray.direction * vec3(1.0, -1.0, 1.0), 0.0);
    PluviaScattering far = pluvia_water_scattering(0.0, cos_zenith, metres - surface);
    if (under) far = pluvia_remove_scattering(pluvia_air_scattering(ray, metres), pluvia_air_scattering(ray, surface));
    far = pluvia_combine_scattering(pluvia_volume_scattering(ray, metres, true), far);
    return pluvia_combine_scattering(near, pluvia_combine_scattering(PluviaScattering(reflectance * mirror, vec3(1.0 - reflectance)), far));
}

// The in-scattering and transmittance of all media between the eye and a point.
PluviaScattering pluvia_scattering(vec3 position) {
    vec3 seen = pluvia_project(position);
    PluviaRay ray = pluvia_ray_at(seen.xy);
    return pluvia_scattering_along(ray, max(seen.z, 0.0) * ray.stretch);
}

// Applies the media in front of a transparent surface to its premultiplied colour. Blended from back to front, any
// number of such surfaces composite exactly.
vec4 pluvia_transparent(vec3 position, vec4 colour) {
    PluviaScattering scattering = pluvia_scattering(position);
    return vec4(scattering.light * colour.a + scattering.transmittance * colour.rgb, colour.a);
}

// For refraction: the light that reaches `position` from behind, given the colour `picture` that was read at the
// refracted viewport UV `place`. The media in front of `position` are removed from that colour, so that they are not
// refracted with it.
vec3 pluvia_behind(vec3 position, vec2 place, vec3 picture) {
    PluviaRay ray = pluvia_ray_at(place);
    return pluvia_remove_scattering(PluviaScattering(picture, vec3(0.0)), pluvia_scattering_along(ray, pluvia_project(position).z * ray.stretch)).light;
}

#endif
