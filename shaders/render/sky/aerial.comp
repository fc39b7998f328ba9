#version 460
// Builds the aerial perspective lookup table, which `pluvia_aerial_scattering` reads and describes. A thread integrates
// one slice of one ray, and the slices are then summed in shared memory.
#include "render/sky/atmosphere.glsl"
#include "render/sky/glow.glsl"

/// Azimuths, measured from the sun.
const uint BEARINGS = 48;
/// Elevations on each side of the horizon.
const uint ELEVATIONS = 64;
/// Slices along each ray.
const uint SLICES = 32;
const uint SUBSTEPS = 2, LINES = 4;

layout(local_size_x = LINES, local_size_z = SLICES) in;
layout(binding = 0, rgba16f) writeonly uniform image3D table;
layout(push_constant) uniform Constants {
    Atmosphere air;
    vec2 overcast; // the cloud coverage, and the fraction of light that diffuses through the clouds
};

shared vec3 lights[SLICES][LINES], depths[SLICES][LINES];

// Cornette and Shanks, "Physically Reasonable Analytic Expression for the Single-Scattering Phase Function", 1992.
float mie_phase(float cosine) {
    float g = air.forwardness, spread = 1.0 + g * g - 2.0 * g * cosine;
    return 3.0 / (8.0 * PLUVIA_PI) * (1.0 - g * g) * (1.0 + cosine * cosine) / ((2.0 + g * g) * spread * sqrt(spread));
}

float path_fraction(float slice) {
    return slice * slice / (slice * slice + (1.0 - slice) * (1.0 - slice));
}

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy;
    bool hits_ground = texel.y >= ELEVATIONS;
    vec2 share = vec2(texel.x, texel.y % ELEVATIONS) / vec2(BEARINGS - 1, ELEVATIONS - 1);
    float tangent = mix(pluvia_air.horizons.x, hits_ground ? -1.0 : pluvia_air.horizons.y, min(share.y * share.y, 0.9999));
    float cos_zenith = 2.0 * tangent / (1.0 + tangent * tangent), level = (1.0 - tangent * tangent) / (1.0 + tangent * tangent);
    vec3 sun = pluvia_air.sun_direction;
    float sunward = cos_zenith * sun.y + level * length(sun.xz) * (1.0 - 2.0 * share.x * share.x);
    float rayleigh_phase = 3.0 / (16.0 * PLUVIA_PI) * (1.0 + sunward * sunward), radius = pluvia_air.planet_radius;
    vec2 span = pluvia_air_span(cos_zenith, hits_ground);

    vec3 light = vec3(0.0), depth = vec3(0.0);
    uint slice = gl_LocalInvocationID.z, line = gl_LocalInvocationID.x;
    // The first slice has no length, so a short step stands for it.
    const float FIRST = 0.02;
    vec2 ends = vec2(slice == 0 ? 0.0 : max(slice - 1.0, FIRST), max(slice, FIRST)) / (SLICES - 1);
    float whole = max(span.y - span.x, 1e-3), start = whole * path_fraction(ends.x);
    for (float step = 1.0; step <= SUBSTEPS; step++) {
        float end = whole * path_fraction(mix(ends.x, ends.y, step / SUBSTEPS)), at = span.x + 0.5 * (start + end);
        float altitude = max(pluvia_altitude_along(pluvia_air.altitude, cos_zenith, at).x, 0.0);
        float sun_cos_zenith = ((radius + pluvia_air.altitude) * sun.y + at * sunward) / (radius + altitude);
        vec3 direct = pluvia_air.sun * pluvia_air_transmittance(altitude, sun_cos_zenith), diffuse = multiple_scattering(altitude, sun_cos_zenith);
        float covered = overcast.x * (1.0 - smoothstep(pluvia_air.cloud_layer.x, pluvia_air.cloud_layer.y, altitude));
        diffuse = mix(diffuse, overcast.y * (diffuse + direct * max(sun_cos_zenith, 0.0) / (2.0 * PLUVIA_PI)), covered);
        direct *= 1.0 - covered;

        Medium medium = medium_at(air, altitude);
        vec3 source = direct * (medium.gas * rayleigh_phase + medium.haze * mie_phase(sunward)) + diffuse * (medium.gas + medium.haze);
        light += exp(-depth) * opacity_of(medium.extinction * (end - start)) * source / medium.extinction;
        depth += medium.extinction * (end - start);
        start = end;
    }
    depths[slice][line] = depth;
    barrier();
    vec3 before = vec3(0.0);
    for (uint nearer = 0; nearer < slice; nearer++) before += depths[nearer][line];
    light *= exp(-before);
    lights[slice][line] = light;
    barrier();
    for (uint nearer = 0; nearer < slice; nearer++) light += lights[nearer][line];
    depth += before;
    imageStore(table, ivec3(texel, slice), vec4(min(light / opacity_of(depth), 65000.0), 0.0));
    imageStore(table, ivec3(texel, SLICES + slice), vec4(depth * (PLUVIA_AERIAL_METRES / start), 0.0));
}
