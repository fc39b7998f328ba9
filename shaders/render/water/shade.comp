#version 460
#extension GL_EXT_samplerless_texture_functions : require
// Shades open water: the light that leaves its surface towards the eye, or for a ray that starts under water, all the
// light that reaches the eye. It reads the host's image before anything is drawn on that, so nothing in front leaks
// into a refraction.
#include "frame/geometry.glsl"
#include "include/wet.glsl"
#include "render/blend.glsl"
#include "render/dither.glsl"
#include "render/lighting/lights.glsl"
#include "render/sky/celestial.glsl"
#include "render/target/glass.glsl"
#include "render/water/sheets.glsl"
#include "sim/dry_span_map.glsl"
#include "sim/waves/wave_bands.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
// A stage may have only 16 samplers, so the images that are read by the texel go without.
layout(binding = 0) uniform texture2D colour;
layout(binding = 1) uniform texture2D depth;
layout(binding = 2) uniform texture2D rain; // as a layer, for an eye that may be under water
layout(binding = 3, rgba16f) writeonly uniform image2D shaded;
layout(binding = 4) uniform texture2D entries; // metres at which a ray from a dry place enters the water
layout(binding = 5) uniform sampler2D dry_spans;
layout(push_constant) uniform Constants {
    vec3 dry_span_eye;
    uint has_dry_spans;
    Celestial celestial;
    GlassLayout glass_layout;
    float roughness;
    float refraction;
    float caustics;
    float foam;
    float rings; // zero with no cover map
    float port;
    uint steps;
    uint frame;
    uint layered;
    uint has_rain;
    uint has_entries;
    uint has_rims; // whether any water surface has an edge near enough to see
};

// Refraction treats the bottom as at most this many metres deep, and what is seen from below as at most this many away.
// Larger offsets would mostly leave the image.
const float DEEPEST_SHIFT = 1.5, FARTHEST_SHIFT = 40.0;
const float LONGEST_REFLECTION = 200.0;

struct Surface {
    vec3 position;
    vec3 normal; // upwards
    float variance; // of the slopes that are too fine to see
    float crest; // from 0 in a trough to 1 on the highest crest
    float froth; // noise, about zero
};

// In this file a colour's alpha is the transmittance to the host's image, which a layer output needs.
vec4 apply_scattering(PluviaScattering scattering, vec4 behind) {
    return composite_over(behind, scattering.light, scattering.transmittance, true);
}

vec4 apply_glass(PluviaScattering scattering, vec4 glass, vec4 behind) {
    return composite_over(behind, scattering.light * glass.a + scattering.transmittance * glass.rgb, vec3(1.0 - glass.a), true);
}

vec4 picture_at(ivec2 pixel) {
    return vec4(texelFetch(colour, pixel, 0).rgb, 1.0);
}

float depth_at(vec2 place) {
    return texelFetch(depth, pluvia_pixel(place), 0).x;
}

Surface surface_at(vec3 position, float footprint) {
    Surface surface = Surface(position, UP, roughness * roughness * roughness * roughness, 0.0, 0.0);
    vec2 slope = vec2(0.0);
    for (uint band = 0; band < BANDS; band++) {
        // A band that is too fine to see roughens the water instead.
        float resolved = 1.0 - smoothstep(0.015, 0.14, footprint * wave_bands.bands[band].z);
        surface.variance += 0.35 * (1.0 - resolved * resolved) * wave_bands.bands[band].w;
        if (resolved == 0.0) continue;
        vec4 wave = band_at(band_maps, band, position.xz);
        slope += resolved * wave.yz;
        if (band < RAISED_BANDS) surface.crest += wave.x / (wave_bands.highest + 1e-6);
        if (band > 0) surface.froth += resolved * (wave.y + wave.z) * inversesqrt(wave_bands.bands[band].w + 1e-9) / 3.0;
    }
    if (rings > 0.0) {
        float resolved = clamp(1.4 - footprint / 0.02, 0.0, 1.0) * clamp(4.0 - 0.2 * distance(position, pluvia_wet.eye), 0.0, 1.0);
        if (resolved > 0.0) slope += rings * resolved * pluvia_ring_slope(position.xz);
        surface.variance += 0.002 * rings * (1.0 - resolved) * pluvia_wet.agitation;
    }
    surface.normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    return surface;
}

// Caustics: the factor by which the waves overhead focus sunlight on a point under water.
float caustic_at(vec3 point, float depth_below) {
    vec3 towards = -refract(-pluvia_air.sun_direction, UP, 1.0 / PLUVIA_WATER_INDEX);
    vec2 entry = point.xz + towards.xz / towards.y * depth_below;
    float curvature = band_at(band_maps, 1, entry).w + band_at(band_maps, 2, entry).w / (1.0 + depth_below);
    float bend = curvature * depth_below * (1.0 - 1.0 / PLUVIA_WATER_INDEX);
    return 1.0 + caustics * (1.5 / (0.5 + abs(1.0 + bend)) - 1.0);
}

// The host lit its surfaces as if they were in air, so apply the water's extinction and caustics to that light.
vec4 attenuate_sunlight(vec4 radiance, vec3 point, float level) {
    float depth_below = max(level - point.y, 0.0), sunny = 1.0 - pluvia_skylight.cube[2].g / (pluvia_skylight.overhead.g + 1e-12);
    vec3 reaching = exp(-pluvia_air.water_extinction * depth_below) * mix(1.0, caustic_at(point, depth_below), mix(0.3, 1.0, sunny));
    return composite_over(radiance, vec3(0.0), reaching, true);
}

// Water exists only beneath its surface, so a ray that is under water at `start` metres may leave through the side
// before `end`. Bisects for that distance, or returns `end`.
float water_exit_distance(PluviaRay ray, float start, float end) {
    const float FARTHEST = 2000.0;
    const int HALVINGS = 14;
    float outside = min(end, start + FARTHEST), metres = outside;
    for (int test = 0; test <= HALVINGS && has_rims != 0; test++) {
        // A container's wall often stands right at the surface's edge, so test just short of it.
        vec3 point = ray.origin + (metres - 0.02) * ray.direction;
        bool is_under = trace_water(point - UP * (wave_bands.highest + 0.02), UP, PLUVIA_FAR).y != 0.0;
        if (is_under && test == 0) break;
        if (is_under) start = metres; else outside = metres;
        metres = end = 0.5 * (start + outside);
    }
    return end;
}

// Where this pixel's ray, from an eye in the water, enters and leaves a dry room.
vec2 dry_span = vec2(0.0);

float dry_metres_before(float metres) {
    return clamp(metres, dry_span.x, dry_span.y) - dry_span.x;
}

// Finds that span for a ray that ends `end` metres away. Returns how far its end counts as in the room, from 0 to 1.
float find_dry_span(PluviaRay ray, float end) {
    // The map is coarse, so the room fades in between these distances past the way in.
    const vec2 FADE = vec2(0.03, 0.3);
    vec3 offset = ray.origin + min(end, 1e4) * ray.direction - dry_span_eye;
    vec3 span = dry_span_towards(dry_spans, direction_or(offset, ray.direction), length(offset)) + (min(end, 1e4) - length(offset));
    bool ends_inside = span.y > span.x && end > span.x && end < span.z + FADE.x;
    dry_span = span.xy;
    if (ends_inside) dry_span.y = end;
    return ends_inside ? smoothstep(FADE.x, FADE.y, end - span.x) : 0.0;
}

// A pixel's opaque surface, smoke and glass, seen through water that starts `start` metres along its ray, `depth_below`
// metres down.
vec4 through_water(ivec2 pixel, PluviaRay ray, float start, float depth_below, vec4 behind, float end, bool is_far_side) {
    int panes = int(glass_layout.panes);
    for (int stop = 0; stop <= panes; stop++) {
        float metres = stop == 0 ? end : metres_to_glass(glass_layout, ray, pixel, panes - stop);
        if (stop > 0 && (metres <= (is_far_side ? start : 0.0) || metres >= end)) continue;
        PluviaScattering scattering = pluvia_combine_scattering(pluvia_volume_scattering(ray, metres, is_far_side), pluvia_water_scattering(depth_below, ray.direction.y, max(metres - start - dry_metres_before(metres), 0.0)));
        behind = stop == 0 ? apply_scattering(scattering, behind) : apply_glass(scattering, glass_at(glass_layout, pixel, panes - stop), behind);
    }
    return behind;
}

// Screen-space refraction: the pixel that a ray sees after it bends at `from`. The offset shrinks if that pixel shows
// something on the eye's side of the water.
ivec2 refracted_pixel(ivec2 pixel, PluviaRay ray, vec3 from, vec3 bent, float metres, float side) {
    for (float share = layered != 0 ? 0.0 : refraction; share > 0.2 * refraction; share *= 0.45) {
        vec3 seen = pluvia_project(from + mix(ray.direction, bent, share) * metres);
        // Limit the offset to half the distance to the image's edge, so that it fades out smoothly there.
        vec2 shift = seen.xy - ray.place, room = mix(ray.place, 1.0 - ray.place, greaterThan(shift, vec2(0.0))) / max(abs(shift), 1e-9);
        seen.xy = ray.place + shift * clamp(0.5 * min(room.x, room.y), 0.0, 1.0);
        PluviaRay there = pluvia_ray_at(seen.xy);
        float opaque = pluvia_metres(there, depth_at(seen.xy));
        bool is_beyond = abs(pluvia_water_distance(there)) < PLUVIA_FAR || side * (there.origin.y + opaque * there.direction.y - from.y) < 0.0;
        if (seen.z > 0.0 && is_beyond) return pluvia_pixel(seen.xy);
    }
    return pixel;
}

// Screen-space reflection: returns the viewport UV that the ray hits, and a confidence. It marches in inverse depth,
// which is linear across the screen.
vec3 march_reflection(vec3 from, vec3 direction, float jitter) {
    vec3 start = pluvia_project(from);
    float closing = max(-dot(direction, pluvia_air.view_from_scene[2].xyz), 1e-4);
    vec3 end = pluvia_project(from + direction * min(LONGEST_REFLECTION, 0.9 * start.z / closing));
    bool perspective = pluvia_air.perspective > 0.0;
    start.z = perspective ? -1.0 / start.z : start.z;
    vec3 span = vec3(end.xy, perspective ? -1.0 / end.z : end.z) - start;
    vec2 room = mix(start.xy, 1.0 - start.xy, greaterThan(span.xy, vec2(0.0))) / max(abs(span.xy), 1e-6);
    span *= min(min(room.x, room.y), 1.0);

    const int REFINEMENTS = 4;
    PluviaRay ahead = PluviaRay(vec2(0.0), vec3(0.0), vec3(0.0), 1.0);
    float clear = 0.0, blocked = 0.0, gap = 0.0;
    for (int step = 0, refined = -1; step < steps && refined < REFINEMENTS;) {
        float share = (step + jitter) / steps;
        share = refined < 0 ? share * mix(0.2, 1.0, share) : 0.5 * (clear + blocked);
        vec3 point = start + share * span;
        vec2 depths = vec2(point.z, start.z + clear * span.z);
        depths = perspective ? -1.0 / depths : depths;
        float scene = pluvia_metres(ahead, depth_at(point.xy));
        // It is a hit only if the previous sample was not far behind the scene. Otherwise the ray passed behind a thin
        // object.
        bool behind = depths.x > scene && (refined >= 0 || min(depths.x, depths.y) < 1.06 * scene + 0.1);
        if (behind) {
            blocked = share;
            gap = depths.x / scene - 1.0;
        } else {
            clear = share;
        }
        if (behind || refined >= 0) refined++; else step++;
    }
    vec2 place = start.xy + blocked * span.xy, margin = min(place, 1.0 - place) / vec2(0.02, 0.06);
    return vec3(place, blocked > 0.0 ? clamp(min(margin.x, margin.y), 0.0, 1.0) * clamp(2.0 - gap / 0.1, 0.0, 1.0) : 0.0);
}

vec3 reflected_light(ivec2 pixel, Surface surface, PluviaRay ray, float metres, float side) {
    vec3 direction = reflect(ray.direction, surface.normal);
    // Keep the reflected ray on the eye's side, since one that points into the water would only meet the next wave.
    direction = normalize(vec3(direction.x, side * max(side * direction.y, 0.02) + side * sqrt(surface.variance), direction.z));
    vec3 light = side > 0.0 ? vec3(0.0) : pluvia_water_scattering(0.0, direction.y, PLUVIA_FAR).light;
    // Waves stretch a reflection vertically, and hardly at all sideways.
    for (float tap = -1.0; side > 0.0 && tap <= 1.0; tap++) {
        vec3 spread = normalize(direction + UP * (0.9 * tap * sqrt(surface.variance)));
        light += pluvia_reflection(spread, sqrt(sqrt(surface.variance))) / 3.0;
    }
    vec3 hit = layered != 0 ? vec3(0.0) : march_reflection(surface.position, direction, dither(pixel, frame));
    if (hit.z == 0.0) return light;
    PluviaRay there = pluvia_ray_at(hit.xy);
    float opaque = pluvia_metres(there, depth_at(hit.xy));
    vec3 point = there.origin + opaque * there.direction, seen = picture_at(pluvia_pixel(hit.xy)).rgb;
    if (side * (point.y - surface.position.y) < -wave_bands.highest) return light;
    if (side < 0.0) {
        seen = pluvia_seen_through(pluvia_water_scattering(0.0, direction.y, distance(point, surface.position)), attenuate_sunlight(vec4(seen, 1.0), point, surface.position.y).rgb);
    } else {
        // Clamp fireflies: a lamp already has its highlight, and one ray that hit its bulb would make a speck.
        seen /= max(largest(seen) / (40.0 * daylight.unit), 1.0);
        vec4 far = pluvia_fog_within(there, opaque), near = pluvia_fog_within(there, min(metres, opaque));
        seen = pluvia_seen_through(pluvia_remove_scattering(PluviaScattering(far.rgb, vec3(exp(-far.a))), PluviaScattering(near.rgb, vec3(exp(-near.a)))), seen);
    }
    return mix(light, seen, hit.z);
}

// The GGX highlight of a light whose angular radius is `radius` radians.
float ggx_specular(Surface surface, vec3 sight, vec3 towards, float radius) {
    vec3 halfway = normalize(towards - sight);
    float squared = surface.variance + 0.25 * radius * radius, cosine = max(dot(surface.normal, halfway), 0.0);
    float spread = cosine * cosine * (squared - 1.0) + 1.0, lit = max(dot(surface.normal, towards), 0.0), seen = max(-dot(surface.normal, sight), 0.02);
    float masking = 0.5 / mix(2.0 * lit * seen, lit + seen, sqrt(squared));
    return squared / (PLUVIA_PI * spread * spread) * masking * lit * pluvia_fresnel(dot(halfway, towards), 1.0 / PLUVIA_WATER_INDEX);
}

vec4 shade_from_above(ivec2 pixel, PluviaRay ray, Surface surface, float metres, float opaque) {
    vec3 bent = refract(ray.direction, surface.normal, 1.0 / PLUVIA_WATER_INDEX), position = surface.position;
    float depth_below = min((opaque - metres) * max(-ray.direction.y, 0.02), 1e4);
    ivec2 other = refracted_pixel(pixel, ray, position, bent, min(depth_below, DEEPEST_SHIFT) / max(-bent.y, 0.1), 1.0);
    PluviaRay there = pluvia_ray(other);
    float start = pluvia_water_distance(there), end = pluvia_metres(there, texelFetch(depth, other, 0).x);
    if (start < 0.0 || start >= PLUVIA_FAR) start = min(metres, end);
    float side = end < PLUVIA_FAR ? water_exit_distance(there, start, end) : end;
    vec4 bottom = side < end ? picture_at(other) : end < PLUVIA_FAR ? attenuate_sunlight(picture_at(other), there.origin + end * there.direction, position.y) : vec4(0.0);
    vec4 light = through_water(other, there, start, 0.0, bottom, side, start > 0.0);

    float reflectance = pluvia_fresnel(max(-dot(ray.direction, surface.normal), 0.0) + 1.5 * sqrt(surface.variance) * (1.0 + ray.direction.y), 1.0 / PLUVIA_WATER_INDEX);
    vec3 sun = pluvia_sunlight(position) * shadow_visibility(daylight.sun_shadows, position), towards, irradiance = vec3(0.0);
    vec3 shine = reflectance * reflected_light(pixel, surface, ray, metres, 1.0) + sun * ggx_specular(surface, ray.direction, pluvia_air.sun_direction, 0.01);
    for (LampCursor cursor = lamps_near(position); next_lamp(cursor);) {
        vec3 arriving = lamplight_at(cursor.lamp, position, towards);
        shine += arriving * ggx_specular(surface, ray.direction, towards, local_lights[cursor.lamp].radius / distance(local_lights[cursor.lamp].position, position));
        irradiance += arriving * max(towards.y, 0.0);
    }
    light = composite_over(light, shine + (1.0 - reflectance) * pluvia_air.water_colour * irradiance / PLUVIA_PI, vec3(1.0 - reflectance), true);

    // Foam gathers on the highest crests, and where waves wash against something.
    float washed = 1.0 - depth_below / (0.6 * wave_bands.highest + 1e-6), breaking = 3.0 * (surface.crest - 0.75) + 4.0 * wave_bands.highest / wave_bands.wavelength;
    float white = min(foam, 1.0) * smoothstep(0.6, 1.1, foam * max(washed, breaking) + 0.35 * surface.froth);
    vec3 daylit = pluvia_skylight.cube[2].rgb + (sun * max(pluvia_air.sun_direction.y, 0.0) + irradiance) / PLUVIA_PI;
    return composite_over(light, 0.7 * white * daylit, vec3(1.0 - white), true);
}

// What a pixel shows from under water of the world above the surface, with the air, smoke, glass and rain there.
vec4 through_air(ivec2 pixel, float start) {
    PluviaRay ray = pluvia_ray(pixel);
    float end = pluvia_metres(ray, texelFetch(depth, pixel, 0).x);
    vec4 light = picture_at(pixel);
    if (end >= PLUVIA_FAR && pluvia_has(PLUVIA_HAS_SKY)) light = vec4(background_radiance(celestial, ray.direction, pixel_angle(), end), 0.0);
    // The scattering of the air is measured from the eye, so the last stop removes the part of the path that is under
    // water.
    vec2 glass = vec2(metres_to_glass(glass_layout, ray, pixel, 1), metres_to_glass(glass_layout, ray, pixel, 0));
    vec4 stops = vec4(end, mix(vec2(-1.0), glass, bvec2(glass.x > start && glass.x < end, glass.y > start && glass.y < end)), min(start, end));
    for (int stop = 0; stop < 4; stop++) {
        if (stops[stop] < 0.0) continue;
        PluviaScattering scattering = pluvia_air_scattering(ray, stops[stop]);
        if (stop < 3) {
            scattering = pluvia_combine_scattering(pluvia_volume_scattering(ray, stops[stop], pluvia_water_distance(ray) < 0.0), scattering);
            light = stop == 0 ? apply_scattering(scattering, light) : apply_glass(scattering, glass_at(glass_layout, pixel, 2 - stop), light);
            continue;
        }
        vec4 drops = has_rain != 0 ? texelFetch(rain, pixel, 0) : vec4(0.0, 0.0, 0.0, 1.0);
        light = composite_over(light, drops.rgb, drops.aaa, true);
        light.rgb = pluvia_remove_scattering(PluviaScattering(light.rgb, vec3(0.0)), scattering).light;
    }
    return light;
}

vec4 shade_from_below(ivec2 pixel, PluviaRay ray, Surface surface, float metres, float opaque) {
    float reflectance = pluvia_fresnel(max(dot(ray.direction, surface.normal), 0.0), PLUVIA_WATER_INDEX);
    vec3 bent = refract(ray.direction, -surface.normal, PLUVIA_WATER_INDEX);
    vec4 light = vec4(0.0);
    if (reflectance < 1.0 && bent != vec3(0.0)) {
        float reach = min(opaque - metres, FARTHEST_SHIFT);
        light = through_air(refracted_pixel(pixel, ray, surface.position, bent, reach, -1.0), metres);
    }
    return composite_over(light, reflectance * reflected_light(pixel, surface, ray, metres, -1.0), vec3(1.0 - reflectance), true);
}

// Underwater light shafts: the mean of the caustics along the first metres of the ray's way through water.
float light_shafts(ivec2 pixel, PluviaRay ray, float start, float end) {
    const float TAPS = 6.0, REACH = 6.0;
    float sum = 0.0;
    for (float tap = dither(pixel, frame); tap < TAPS; tap++) {
        vec3 point = ray.origin + ray.direction * (start + min(end - start, REACH) * tap / TAPS);
        sum += caustic_at(point, max(pluvia_air.water_level - point.y, 0.0));
    }
    return sum / TAPS;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(shaded)))) return;
    PluviaRay ray = pluvia_ray(pixel);
    float water = pluvia_water_distance(ray), metres = abs(water);
    if (water >= PLUVIA_FAR) return;
    float opaque = pluvia_metres(ray, texelFetch(depth, pixel, 0).x), level = pluvia_air.water_level;
    vec4 light = vec4(0.0);
    float entry = has_entries != 0 && water < 0.0 ? texelFetch(entries, pixel, 0).x : 0.0;
    float end = min(metres, opaque), side = metres < PLUVIA_FAR ? end : water_exit_distance(ray, entry, end);
    float in_room = has_dry_spans != 0 && water < 0.0 ? find_dry_span(ray, end) : 0.0;
    if (metres < PLUVIA_FAR) {
        float footprint = mix(1.0, metres, pluvia_air.perspective) * pixel_angle() * inversesqrt(max(abs(ray.direction.y), 0.02));
        Surface surface = surface_at(ray.origin + metres * ray.direction, footprint);
        light = water > 0.0 ? shade_from_above(pixel, ray, surface, metres, opaque) : shade_from_below(pixel, ray, surface, metres, opaque);
    } else if (side < end && in_room == 0.0) {
        light = through_air(pixel, side);
        end = side;
    } else if (opaque < PLUVIA_FAR) {
        light = mix(attenuate_sunlight(picture_at(pixel), ray.origin + opaque * ray.direction, level), picture_at(pixel), in_room);
    }
    if (water < 0.0) {
        float depth_below = level - ray.origin.y - entry * ray.direction.y;
        light = through_water(pixel, ray, entry, depth_below, light, end, false);
        if (caustics > 0.0) light.rgb += pluvia_water_scattering(depth_below, ray.direction.y, end - entry - dry_metres_before(end)).light * (light_shafts(pixel, ray, entry, end) - 1.0);
    }
    // A thin dark meniscus marks the waterline on the lens.
    float meniscus = abs(ray.origin.y + port * ray.stretch * ray.direction.y - level - wave_height(band_maps, ray.origin.xz + port * ray.stretch * ray.direction.xz));
    if (water < 0.0 && has_entries == 0) light.rgb *= mix(0.35, 1.0, smoothstep(0.0, 0.012 * port + 1e-9, meniscus));
    imageStore(shaded, pixel, clamp(light, 0.0, MAX_HALF));
}
