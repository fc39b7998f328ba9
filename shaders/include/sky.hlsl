// Written by `cargo shaders` from include/sky.glsl.
//
// Lighting from the sky: sunlight through air, cloud and smoke, ambient light and reflections. `include/air.hlsl`
// includes this file, and shows how to bind it.
//
// Positions and directions are in scene space: metres from the view's origin, with Y up. All light is already
// multiplied by the host's exposure. The planet lies straight beneath the camera, so a flat world can be any size.
#ifndef PLUVIA_SKY
#define PLUVIA_SKY
#include "include/prelude.hlsl"

/// Equals `pluvia_air.version` when these includes match the library.
static const uint PLUVIA_AIR_VERSION = 2;
/// A bit of `PluviaAir::parts`: the atmosphere is drawn.
static const uint PLUVIA_HAS_SKY = 1;
/// Clouds are drawn.
static const uint PLUVIA_HAS_CLOUDS = 2;
/// Fog is drawn.
static const uint PLUVIA_HAS_FOG = 4;
/// Water is drawn.
static const uint PLUVIA_HAS_WATER = 8;
/// Smoke and fire are drawn.
static const uint PLUVIA_HAS_VOLUMES = 16;
/// The most smoke volumes that can cast shadows on the scene.
static const uint PLUVIA_CASTERS = 8;
// The distance that stands for the sky.
static const float PLUVIA_FAR = 1e9;
static const float PLUVIA_PI = 3.14159265;
// The optical depths at a cloud's second, third and fourth knots: see `pluvia_clouds_within`. At the last it is opaque.
static const float3 PLUVIA_CLOUD_KNOTS = float3(0.5, 1.5, 6.0);
static const float3 PLUVIA_FLASH_TINT = float3(0.85, 0.92, 1.23);
// The aerial perspective table stores extinction per this many metres.
static const float PLUVIA_AERIAL_METRES = 1e5;

/// The camera and the media, for one frame of one view.
struct PluviaAir {
    float4 scene_from_world[3]; // rows
    float4 view_from_scene[3]; // rows; z is metres ahead of the eye
    float4 projection; // focal length in xy and principal point in zw, in viewport UV
    float4 distance_from_depth; // (x depth + y) / (z depth + w)
    float4 clip_plane; // the oblique near plane, positive on its visible side; zero if there is none
    float3 eye; // for an orthographic view, on the near plane
    float perspective; // 1, or 0 for an orthographic view
    float2 size; // pixels
    float2 jitter; // pixels

    float3 sun_direction;
    float altitude; // of the eye
    float3 sun; // irradiance above the atmosphere
    float planet_radius;
    float3 night; // the radiance of the night sky
    float air_height;
    float2 horizons; // of the ground and of the top of the air, as tangents of half their elevations
    uint parts;
    uint version;

    float4 shade_from_scene[2]; // rows of the transform to the cloud shadow map
    float2 cloud_layer; // the altitudes of its base and top
    float mean_shade; // the layer's mean transmittance of sunlight
    float shade_reach; // metres from the centre of the cloud shadow map to its edge
    float4 flash; // the lightning's position, and its brightness as a multiple of the sky's

    float4 fog; // height fog's extinction at its base, base height and scale height; then the rain's extinction
    float3 fog_colour;
    float water_level; // near the eye
    float3 water_extinction;
    float3 water_colour;

    float volume_cell; // pixels along each side of a texel of the smoke and fire images
    int4 volume_area; // the first texel drawn in those images, and one past the last
    float4 casters[PLUVIA_CASTERS]; // bounding spheres of the volumes that cast shadows; a radius of zero ends the list
    float4 sun_axes[2]; // the axes of their shadow maps, perpendicular to the sun
};

/// The ambient light at the eye's position.
struct PluviaSkylight {
    float4 cube[6]; // an ambient cube: mean radiance about +x, -x, +y, -y, +z and -z
    float3 ground; // the radiance of the planet
    float3 overhead; // the radiance of level white ground in the open
};

#ifdef PLUVIA_AIR_BINDING
    [[vk::binding(PLUVIA_AIR_BINDING, PLUVIA_AIR_SET)]] ConstantBuffer<PluviaAir> pluvia_air;
    [[vk::binding(PLUVIA_AIR_BINDING + 1, PLUVIA_AIR_SET)]] StructuredBuffer<PluviaSkylight> pluvia_skylight_block;
    #define pluvia_skylight pluvia_skylight_block[0]
    [[vk::binding(PLUVIA_AIR_BINDING + 2, PLUVIA_AIR_SET)]] Texture2D<float4> pluvia_optical_depths;
    [[vk::binding(PLUVIA_AIR_BINDING + 2, PLUVIA_AIR_SET)]] SamplerState pluvia_optical_depths_sampler;
    [[vk::binding(PLUVIA_AIR_BINDING + 3, PLUVIA_AIR_SET)]] Texture3D<float4> pluvia_aerial;
    [[vk::binding(PLUVIA_AIR_BINDING + 3, PLUVIA_AIR_SET)]] SamplerState pluvia_aerial_sampler;
    [[vk::binding(PLUVIA_AIR_BINDING + 4, PLUVIA_AIR_SET)]] Texture2D<float4> pluvia_dome;
    [[vk::binding(PLUVIA_AIR_BINDING + 4, PLUVIA_AIR_SET)]] SamplerState pluvia_dome_sampler;
    [[vk::binding(PLUVIA_AIR_BINDING + 5, PLUVIA_AIR_SET)]] Texture2D<float4> pluvia_cloud_shade;
    [[vk::binding(PLUVIA_AIR_BINDING + 5, PLUVIA_AIR_SET)]] SamplerState pluvia_cloud_shade_sampler;
    [[vk::binding(PLUVIA_AIR_BINDING + 6, PLUVIA_AIR_SET)]] Texture2DArray<float4> pluvia_volume_shade;
    [[vk::binding(PLUVIA_AIR_BINDING + 6, PLUVIA_AIR_SET)]] SamplerState pluvia_volume_shade_sampler;
#else
[[vk::binding(60, 0)]] ConstantBuffer<PluviaAir> pluvia_air;
[[vk::binding(61, 0)]] StructuredBuffer<PluviaSkylight> pluvia_skylight_block;
#define pluvia_skylight pluvia_skylight_block[0]
[[vk::binding(62, 0)]] Texture2D<float4> pluvia_optical_depths;
[[vk::binding(62, 0)]] SamplerState pluvia_optical_depths_sampler;
[[vk::binding(63, 0)]] Texture3D<float4> pluvia_aerial;
[[vk::binding(63, 0)]] SamplerState pluvia_aerial_sampler;
[[vk::binding(64, 0)]] Texture2D<float4> pluvia_dome;
[[vk::binding(64, 0)]] SamplerState pluvia_dome_sampler;
[[vk::binding(65, 0)]] Texture2D<float4> pluvia_cloud_shade;
[[vk::binding(65, 0)]] SamplerState pluvia_cloud_shade_sampler;
[[vk::binding(66, 0)]] Texture2DArray<float4> pluvia_volume_shade;
[[vk::binding(66, 0)]] SamplerState pluvia_volume_shade_sampler;
#endif

// The in-scattered light and the transmittance of a path. A surface at its end is seen as `light + transmittance *
// radiance`.
struct PluviaScattering {
    float3 light;
    float3 transmittance;
};

PluviaScattering PluviaScatteringOf(float3 light, float3 transmittance) {
    PluviaScattering made = {light, transmittance};
    return made;
}

static const PluviaScattering PLUVIA_CLEAR = {((float3)(0.0)), ((float3)(1.0))};

float3 pluvia_seen_through(PluviaScattering scattering, float3 radiance) {
    return scattering.light + scattering.transmittance * radiance;
}

PluviaScattering pluvia_combine_scattering(PluviaScattering nearer, PluviaScattering farther) {
    return PluviaScatteringOf(pluvia_seen_through(nearer, farther.light), nearer.transmittance * farther.transmittance);
}

bool pluvia_has(uint part) {
    return (pluvia_air.parts & part) != 0u;
}

float3 pluvia_transform(float4 rows[3], float4 point_) {
    return float3(dot(rows[0], point_), dot(rows[1], point_), dot(rows[2], point_));
}

// From the host's world to scene space.
float3 pluvia_air_point(float3 world) {
    return pluvia_transform(pluvia_air.scene_from_world, float4(world, 1.0));
}

float3 pluvia_air_direction(float3 world) {
    return normalize(pluvia_transform(pluvia_air.scene_from_world, float4(world, 0.0)));
}

// Follows a ray for `metres` from `altitude`, and returns its new altitude and zenith cosine. This function and the
// next two avoid subtracting planet-sized radii, which would leave only half a metre of precision.
float2 pluvia_altitude_along(float altitude, float cos_zenith, float metres) {
    float radius = pluvia_air.planet_radius, start = radius + altitude;
    float excess = altitude * (radius + start) + metres * (2.0 * start * cos_zenith + metres);
    float end = sqrt(max(radius * radius + excess, 1.0));
    return float2(excess / (end + radius), (start * cos_zenith + metres) / end);
}

// Metres along a ray to where it enters and leaves the sphere at the altitude `shell`. Both are negative if it misses.
float2 pluvia_intersect_shell(float altitude, float cos_zenith, float shell) {
    float b = (pluvia_air.planet_radius + altitude) * cos_zenith, c = (altitude - shell) * (2.0 * pluvia_air.planet_radius + altitude + shell);
    if (b * b <= c) return ((float2)(-1.0));
    float q = -b - (b < 0.0 ? -1.0 : 1.0) * sqrt(b * b - c);
    return float2(min(q, c / q), max(q, c / q));
}

float pluvia_horizon_distance(float altitude) {
    return sqrt(altitude * (2.0 * pluvia_air.planet_radius + altitude));
}

// The altitude of a point, and the sine of the sun's elevation there.
float2 pluvia_altitude_and_sun(float3 position) {
    float3 offset = position - pluvia_air.eye;
    float metres = length(offset) + 1e-6, altitude = pluvia_altitude_along(pluvia_air.altitude, offset.y / metres, metres).x;
    offset.y += pluvia_air.planet_radius + pluvia_air.altitude;
    return float2(max(altitude, 0.0), dot(offset, pluvia_air.sun_direction) / (pluvia_air.planet_radius + altitude));
}

// Maps the range from 0 to 1 onto a lookup table, from the centre of its first texel to the centre of its last.
float2 pluvia_lut_uv(float2 share, float2 texels) {
    return (0.5 + clamp(share, 0.0, 1.0) * (texels - 1.0)) / texels;
}

// The transmittance from space to a point, including the planet's shadow. The lookup table is parameterised as in
// Bruneton and Neyret, "Precomputed Atmospheric Scattering", 2008.
float3 pluvia_air_transmittance(float altitude, float cos_zenith) {
    const float SUN_RADIUS = 0.0047;
    if (!pluvia_has(PLUVIA_HAS_SKY)) return ((float3)(1.0));
    float top = pluvia_air.air_height, horizon = -pluvia_horizon_distance(altitude) / (pluvia_air.planet_radius + altitude);
    float above_horizon = smoothstep(-SUN_RADIUS, SUN_RADIUS, cos_zenith - horizon);
    float2 span = pluvia_intersect_shell(altitude, cos_zenith, top);
    if (span.y <= 0.0) return ((float3)(above_horizon));
    altitude = min(altitude, top);
    float farthest = pluvia_horizon_distance(top), reach = pluvia_horizon_distance(altitude), least = top - altitude;
    float2 at = float2((span.y - max(span.x, 0.0) - least) / (reach + farthest - least), reach / farthest);
    return above_horizon * exp(-pluvia_optical_depths.SampleLevel(pluvia_optical_depths_sampler, pluvia_lut_uv(at, ((float2)(pluvia_size(pluvia_optical_depths)))), 0.0).rgb);
}

// The clouds' transmittance of sunlight to a point.
float pluvia_cloud_shadow(float3 position, float altitude) {
    if (!pluvia_has(PLUVIA_HAS_CLOUDS) || altitude >= pluvia_air.cloud_layer.y) return 1.0;
    float2 at = float2(dot(pluvia_air.shade_from_scene[0], float4(position, 1.0)), dot(pluvia_air.shade_from_scene[1], float4(position, 1.0)));
    float mapped = clamp(8.0 * (1.0 - max(abs(at.x), abs(at.y))), 0.0, 1.0);
    float shade = lerp(pluvia_air.mean_shade, pluvia_cloud_shade.SampleLevel(pluvia_cloud_shade_sampler, 0.5 + 0.5 * at, 0.0).x, mapped);
    return pow(max(shade, 1e-5), min((pluvia_air.cloud_layer.y - altitude) / (pluvia_air.cloud_layer.y - pluvia_air.cloud_layer.x), 1.0));
}

// The smoke volumes' transmittance of sunlight to a point.
float pluvia_volume_shadow(float3 position) {
    float depth = 0.0;
    for (uint index = 0u; index < PLUVIA_CASTERS && pluvia_air.casters[index].w > 0.0; index++) {
        float3 offset = (position - pluvia_air.casters[index].xyz) / pluvia_air.casters[index].w;
        float3 at = mul(float3x3(pluvia_air.sun_axes[0].xyz, pluvia_air.sun_axes[1].xyz, pluvia_air.sun_direction), offset);
        if (max(max(abs(at.x), abs(at.y)), at.z) >= 1.0) continue;
        float3 shade = pluvia_volume_shade.SampleLevel(pluvia_volume_shade_sampler, float3(0.5 + 0.5 * at.xy, index), 0.0).xyz;
        depth += shade.x * clamp((shade.z - at.z * shade.x) / (shade.z - shade.y + 1e-6), 0.0, 1.0);
    }
    return exp(-depth);
}

// The sun's irradiance through air and cloud.
float3 pluvia_open_sunlight(float3 position) {
    float2 place = pluvia_altitude_and_sun(position);
    return pluvia_air.sun * pluvia_air_transmittance(place.x, place.y) * pluvia_cloud_shadow(position, place.x);
}

// The irradiance on a surface that faces the sun, before the host's own shadows.
float3 pluvia_sunlight(float3 position) {
    return pluvia_open_sunlight(position) * pluvia_volume_shadow(position);
}

// The radiance of a white matt surface that is lit by sky, clouds, ground and lightning.
float3 pluvia_ambient(float3 normal) {
    int3 faces = int3(0, 2, 4) + ((int3)(((normal) < (((float3)(0.0))))));
    return mul((normal * normal), float3x3(pluvia_skylight.cube[faces.x].rgb, pluvia_skylight.cube[faces.y].rgb, pluvia_skylight.cube[faces.z].rgb));
}

// Metres from the eye to where a ray enters the atmosphere, and to where it leaves it or hits the ground.
float2 pluvia_air_span(float cos_zenith, bool hits_ground) {
    float2 span = max(pluvia_intersect_shell(pluvia_air.altitude, cos_zenith, pluvia_air.air_height), 0.0);
    if (!hits_ground) return span;
    // Rounding can make a ray miss the ground right at the horizon.
    float ground = pluvia_intersect_shell(pluvia_air.altitude, cos_zenith, 0.0).x;
    return float2(span.x, ground < 0.0 ? pluvia_horizon_distance(pluvia_air.altitude) : ground);
}

// The tangent of half a direction's elevation.
float pluvia_half_tangent(float3 direction) {
    return direction.y / (1.0 + length(direction.xz));
}

bool pluvia_hits_ground(float3 direction) {
    return pluvia_half_tangent(direction) < pluvia_air.horizons.x;
}

// Aerial perspective: the clear air over the first `metres` from the eye. At `PLUVIA_FAR` it gives the sky.
//
// The lookup table covers every direction and the whole of each path, so it has no maximum distance. It stores the
// air's mean radiance and mean extinction, which vary far less than their integrals and stay valid below the planet's
// surface.
PluviaScattering pluvia_aerial_scattering(float3 direction, float metres) {
    if (!pluvia_has(PLUVIA_HAS_SKY)) return PLUVIA_CLEAR;
    bool hits_ground = pluvia_hits_ground(direction);
    float2 span = pluvia_air_span(direction.y, hits_ground), horizons = pluvia_air.horizons;
    float whole = span.y - span.x, path = max(min(metres, hits_ground && metres < PLUVIA_FAR ? metres : span.y) - span.x, 0.0);
    float share = min(path / max(whole, 1e-3), 1.0), slice = sqrt(share) / (sqrt(share) + sqrt(1.0 - share));
    float tilt = sqrt(max((pluvia_half_tangent(direction) - horizons.x) / ((hits_ground ? -1.0 : horizons.y) - horizons.x), 0.0));
    float2 bearing = direction.xz + 1e-9, suns = pluvia_air.sun_direction.xz + 1e-9;
    float3 quarter = ((float3)(pluvia_size(pluvia_aerial))) * float3(1.0, 0.5, 0.5);
    float3 at = float3(pluvia_lut_uv(float2(0.5 * distance(normalize(bearing), normalize(suns)), tilt), quarter.xy), pluvia_lut_uv(((float2)(slice)), quarter.zz).x);
    at.yz = 0.5 * (at.yz + float2(hits_ground, 0.0));
    float3 through = exp(-pluvia_aerial.SampleLevel(pluvia_aerial_sampler, at + float3(0.0, 0.0, 0.5), 0.0).rgb * (path / PLUVIA_AERIAL_METRES));
    return PluviaScatteringOf(pluvia_aerial.SampleLevel(pluvia_aerial_sampler, at, 0.0).rgb * (1.0 - through), through);
}

// The optical depth of the exponential height fog along a ray that starts at the height `y`.
float pluvia_height_fog(float y, float cos_zenith, float metres) {
    float low = min(y, y + cos_zenith * metres) - pluvia_air.fog.y, rise = abs(cos_zenith) * metres + 1e-6;
    float below = clamp(-low / rise, 0.0, 1.0), thinning = (1.0 - below) * rise / pluvia_air.fog.z;
    float mean = exp(-max(low, 0.0) / pluvia_air.fog.z) * (thinning < 0.01 ? 1.0 - 0.5 * thinning : (1.0 - exp(-thinning)) / thinning);
    return pluvia_air.fog.x * metres * lerp(mean, 1.0, below);
}

// The ambient light that fog scatters towards an eye that looks along `direction`. Fog mostly scatters forwards.
float3 pluvia_fog_ambient(float3 direction) {
    return lerp(pluvia_skylight.cube[2].rgb, pluvia_ambient(direction), 0.6);
}

// Folds the lower hemisphere of an octahedral map. The dome, which is the sky's environment map, has the zenith at its
// centre.
float2 pluvia_octahedral_fold(float2 point_, bool folded) {
    return folded ? (1.0 - abs(point_.yx)) * lerp(((float2)(1.0)), ((float2)(-1.0)), ((point_) < (((float2)(0.0))))) : point_;
}

// The sky, clouds and fog as reflected by a surface of the given perceptual roughness. The sun's disc is left out.
float3 pluvia_reflection(float3 direction, float roughness) {
    float2 at = pluvia_octahedral_fold(direction.xz / dot(abs(direction), ((float3)(1.0))), direction.y < 0.0);
    float4 dome = pluvia_dome.SampleLevel(pluvia_dome_sampler, pluvia_lut_uv(0.5 + 0.5 * at, ((float2)(pluvia_size(pluvia_dome)))), 0.0);
    float3 seen = dome.rgb * (1.0 + pluvia_air.flash.w) + dome.a * pluvia_skylight.ground;
    if (pluvia_has(PLUVIA_HAS_FOG) && direction.y > 0.0) {
        float metres = clamp((pluvia_air.cloud_layer.x - pluvia_air.altitude) / (direction.y + 1e-6), 0.0, 2e3);
        float depth = pluvia_height_fog(pluvia_air.eye.y, direction.y, 2e4) + 0.5 * pluvia_air.fog.w * metres;
        seen = lerp(pluvia_air.fog_colour * pluvia_fog_ambient(direction), seen, exp(-depth));
    }
    return lerp(seen, pluvia_ambient(direction), smoothstep(0.15, 0.7, roughness));
}

#endif
