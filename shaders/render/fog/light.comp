#version 460
// Finds the light and the optical depth of each froxel. After Wronski, "Volumetric Fog", 2014, and Hillaire,
// "Physically Based and Unified Volumetric Rendering in Frostbite", 2015.
//
// Density and lamplight are integrated along the froxel in closed form. So there is no noise to filter over time, and
// no history to cause ghosting.
#include "frame/geometry.glsl"
#include "include/wet_floors.glsl"
#include "render/fog/blocks.glsl"
#include "render/lighting/lights.glsl"
#include "render/lighting/phase.glsl"
#include "render/open_air/air_start.glsl"

/// A box or an ellipsoid of fog.
struct FogBank {
    vec4 unit_from_scene[3]; // to a space in which it spans -1 to 1
    vec3 colour;
    float extinction;
    float softness;
    uint ellipsoid;
};

layout(local_size_x = FOG_BLOCK_WIDTH, local_size_y = FOG_BLOCK_HEIGHT, local_size_z = 2) in;
layout(binding = 0, rgba16f) writeonly uniform image3D froxels;
layout(binding = 1) readonly buffer Banks { FogBank banks[]; };
layout(binding = 2) uniform sampler2D reaches;
layout(binding = 3) uniform sampler2D depth;
layout(push_constant) uniform Constants {
    uint bank_count;
    uint has_cover;
    float forwardness;
    float lamp_gain;
    float shafts; // the extinction of distant rain showers
};

// Between these distances, the rain at the eye blends into the showers of the cloud shadow map.
const vec2 LOCAL_RAIN = vec2(80.0, 500.0);
// The fraction of the rain that falls outside those showers too.
const float WIDESPREAD_RAIN = 0.15;
// The fraction of the ambient light that reaches fog under cover.
const float SHELTERED_LIGHT = 0.4;

// Allows for the neighbouring rays, which are a little longer for the same view depth.
const float REACH_MARGIN = 1.1;
// A shadow is looked up no farther than this share of the way to a surface, which clears the texels of its map.
const float WALL_CLEARANCE = 0.96;

// The fraction of the rain that reaches a point in the air.
float exposure_at(vec3 position) {
    uint number = pluvia_window_at(position);
    if (number == PLUVIA_WINDOWS) return 1.0;
    PluviaWindow window = pluvia_wet.windows[number];
    float height = position.y + pluvia_wet.lift;
    PluviaFloor cover_floor = pluvia_floor_under(pluvia_column_entry(window, uvec2((position.xz - window.corner) * window.columns_per_metre)), height);
    if (cover_floor.height > height) return 0.0;
    if (cover_floor.headroom == PLUVIA_OPEN_SKY) return 1.0;
    uint knot = uint(min(pluvia_knot_coordinate(height - cover_floor.height, cover_floor.headroom) * PLUVIA_WALL_SAMPLES, PLUVIA_WALL_SAMPLES - 1));
    return float(cover_floor.water.w >> knot & 1u);
}

float rain_haze(vec3 position, float metres, float altitude) {
    float far = smoothstep(LOCAL_RAIN.x, LOCAL_RAIN.y, metres), haze = pluvia_air.fog.w;
    if (far > 0.0 && pluvia_has(PLUVIA_HAS_CLOUDS)) {
        vec2 at = (position.xz - pluvia_air.eye.xz) / (2.0 * pluvia_air.shade_reach);
        float shower = largest(abs(at.xyy)) < 1.0 ? textureLod(pluvia_cloud_shade, 0.5 + 0.5 * at, 0.0).y : 0.0;
        haze = mix(haze, WIDESPREAD_RAIN * haze + shower * max(haze, shafts), far);
    }
    return haze * (1.0 - smoothstep(1.0, 1.25, altitude / pluvia_air.cloud_layer.x));
}

// The optical depth of the part of a bank that lies between two distances.
float bank_optical_depth(FogBank bank, PluviaRay ray, vec2 span) {
    vec3 origin = map_point(bank.unit_from_scene, ray.origin), direction = map_vector(bank.unit_from_scene, ray.direction) + 1e-12;
    if (bank.ellipsoid != 0) {
        float middle = -dot(origin, direction) / dot(direction, direction);
        vec3 nearest = origin + middle * direction;
        float half_chord = sqrt(max(1.0 - dot(nearest, nearest), 0.0) / dot(direction, direction));
        span = vec2(max(span.x, middle - half_chord), min(span.y, middle + half_chord));
    } else {
        vec3 middles = -origin / direction, halves = 1.0 / abs(direction);
        span = vec2(max(span.x, largest(middles - halves)), min(span.y, smallest(middles + halves)));
    }
    if (span.y <= span.x) return 0.0;
    float density = 0.0;
    for (float tap = 0.125; tap < 1.0; tap += 0.25) {
        vec3 at = origin + mix(span.x, span.y, tap) * direction;
        vec3 fades = smoothstep(0.0, bank.softness, 1.0 - (bank.ellipsoid != 0 ? vec3(length(at), 0.0, 0.0) : abs(at)));
        density += 0.25 * fades.x * fades.y * fades.z;
    }
    return bank.extinction * density * (span.y - span.x);
}

// The line of sight that goes farthest in a column of froxels, and its metres.
PluviaRay deepest_ray(PluviaRay middle, vec2 columns, out float metres) {
    vec2 place = middle.place;
    metres = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        vec2 at = middle.place + (vec2(corner & 1, corner >> 1) - 0.5) / columns;
        float reach = pluvia_metres(middle, texelFetch(depth, pluvia_pixel(at), 0).x);
        place = reach > metres ? at : place;
        metres = max(metres, reach);
    }
    PluviaRay ray = pluvia_ray_at(place);
    metres *= ray.stretch / middle.stretch;
    return ray;
}

// The mean of the inverse square along a line has a closed form (Sun et al., "A Practical Analytic Single Scattering
// Model", 2005). A lamp's cone, range and shadow are taken where the line passes nearest.
//
// A froxel reaches through walls, so the shadow is looked up only in air that the eye sees. Otherwise a lamp in a room
// would make the fog glow in front of the room's wall.
vec3 lamplight(PluviaRay ray, vec2 span, float width) {
    if (daylight.lamp_count == 0) return vec3(0.0);
    vec3 sum = vec3(0.0), towards;
    float seen;
    PluviaRay sight = deepest_ray(ray, vec2(imageSize(froxels).xy), seen);
    for (LampCursor cursor = lamps_near(ray.origin + 0.5 * (span.x + span.y) * ray.direction); next_lamp(cursor);) {
        vec3 offset = local_lights[cursor.lamp].position - ray.origin;
        float along = dot(offset, ray.direction), nearest = clamp(along, span.x, span.y), radius = local_lights[cursor.lamp].radius;
        vec3 arriving = lamplight_at(cursor.lamp, ray.origin + nearest * ray.direction, sight.origin + min(nearest, WALL_CLEARANCE * seen) * sight.direction, towards);
        if (arriving == vec3(0.0)) continue;
        vec3 aside = offset - along * ray.direction;
        float miss = sqrt(dot(aside, aside) + radius * radius + width * width);
        // The angle that the span subtends at the lamp, and the direction that halves it.
        vec2 ends = span - along, halfway = normalize(vec2(miss, ends.x)) + normalize(vec2(miss, ends.y));
        float angle = atan(miss * (span.y - span.x), miss * miss + ends.x * ends.y);
        float squared = max(dot(aside, aside) + (nearest - along) * (nearest - along), radius * radius);
        sum += arriving * (squared * angle / miss * henyey_greenstein(-normalize(halfway).y, forwardness));
    }
    return sum / (span.y - span.x);
}

void main() {
    ivec3 froxel = ivec3(gl_GlobalInvocationID), size = imageSize(froxels);
    if (any(greaterThanEqual(froxel, size - ivec3(0, 0, 1)))) return;
    PluviaRay ray = pluvia_ray_at((vec2(froxel.xy) + 0.5) / vec2(size.xy));
    vec2 span = vec2(pluvia_slice_metres(float(froxel.z) / (size.z - 1)), pluvia_slice_metres(float(froxel.z + 1) / (size.z - 1)));
    // Filtering also reads the slice at the eye, with zero weight, so it must not hold a NaN.
    if (froxel.z == 0) imageStore(froxels, froxel, vec4(0.0));
    if (span.x > REACH_MARGIN * texelFetch(reaches, ivec2(gl_WorkGroupID.xy), 0).x * ray.stretch) {
        imageStore(froxels, froxel + ivec3(0, 0, 1), vec4(0.0));
        return;
    }
    float length = span.y - span.x, middle = 0.5 * (span.x + span.y);
    vec3 position = ray.origin + middle * ray.direction;
    vec2 place = pluvia_altitude_and_sun(position);

    // Two taps, at distances that interleave with those of the neighbouring columns.
    float haze = 0.0, sunlit = 0.0, open = 0.0;
    for (float tap = 0.125 + 0.25 * ((froxel.x ^ froxel.y) & 1); tap < 1.0; tap += 0.5) {
        float metres = span.x + tap * length;
        vec3 at = ray.origin + metres * ray.direction;
        float exposure = has_cover != 0 ? exposure_at(at) : 1.0, altitude = place.x + (metres - middle) * ray.direction.y;
        haze += 0.5 * exposure * rain_haze(at, metres, altitude);
        sunlit += 0.5 * shadow_visibility(daylight.sun_shadows, at) * pluvia_cloud_shadow(at, altitude);
        open += 0.5 * exposure;
    }
    vec4 medium = vec4(pluvia_air.fog_colour, 1.0) * (pluvia_height_fog(ray.origin.y + span.x * ray.direction.y, ray.direction.y, length) + haze * length);
    // A pixel interpolates within the slice that holds its surface, so a slice that starts indoors must have no fog.
    float open_air = metres_to_open_air(ray);
    if (open_air > 0.0) medium *= clamp((span.x - open_air) / length, 0.0, 1.0);
    for (uint bank = 0; bank < bank_count; bank++) medium += vec4(banks[bank].colour, 1.0) * bank_optical_depth(banks[bank], ray, span);

    vec3 light = vec3(0.0);
    if (medium.a > 0.0) {
        float sunward = dot(ray.direction, pluvia_air.sun_direction);
        light = pluvia_fog_ambient(ray.direction) * mix(SHELTERED_LIGHT, 1.0, open);
        light += pluvia_air.sun * pluvia_air_transmittance(place.x, place.y) * (sunlit * pluvia_volume_shadow(position) * henyey_greenstein(sunward, forwardness));
        light += lamp_gain * lamplight(ray, span, 0.5 * mix(1.0, middle, pluvia_air.perspective) / abs(pluvia_air.projection.y * size.y));
        light = pluvia_seen_through(pluvia_aerial_scattering(ray.direction, middle), light * medium.rgb / medium.a);
    }
    imageStore(froxels, froxel + ivec3(0, 0, 1), min(vec4(light, medium.a), 65000.0));
}
