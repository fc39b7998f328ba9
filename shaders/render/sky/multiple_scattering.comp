#version 460
// Builds the multiple scattering lookup table (Hillaire 2020): the mean radiance of scattered light of all orders, by
// altitude and the sun's zenith angle. A workgroup makes a texel, and each thread integrates one direction.
#include "render/sky/atmosphere.glsl"

const uint DIRECTIONS = 64;
const int STEPS = 24;

layout(local_size_x = DIRECTIONS) in;
layout(binding = 0, rgba16f) writeonly uniform image2D table;
layout(push_constant) uniform Constants { Atmosphere air; };

shared vec3 lights[DIRECTIONS], transfers[DIRECTIONS];

void main() {
    uint thread = gl_LocalInvocationIndex;
    vec2 share = vec2(gl_WorkGroupID.xy) / vec2(imageSize(table) - 1) * vec2(2.0, 1.0) - vec2(1.0, 0.0);
    float sun_cos_zenith = share.x * abs(share.x), altitude = clamp(share.y * share.y * pluvia_air.air_height, 1.0, pluvia_air.air_height - 1.0);
    // Directions crowd towards the horizon, where the paths are longest and twilight is brightest.
    float spiral = 2.0 * (thread + 0.5) / DIRECTIONS - 1.0, cos_zenith = spiral * abs(spiral), weight = 2.0 * abs(spiral) / DIRECTIONS;
    float sunward = cos_zenith * sun_cos_zenith + sqrt((1.0 - cos_zenith * cos_zenith) * (1.0 - sun_cos_zenith * sun_cos_zenith)) * cos(2.39996323 * thread);
    float ground = pluvia_intersect_shell(altitude, cos_zenith, 0.0).x, radius = pluvia_air.planet_radius;
    float metres = ground > 0.0 ? ground : pluvia_intersect_shell(altitude, cos_zenith, pluvia_air.air_height).y;

    vec3 light = vec3(0.0), transfer = vec3(0.0), transmittance = vec3(1.0);
    for (int step = 0; step < STEPS; step++) {
        float along = (step + 0.5) / STEPS, at = along * along * metres, height = max(pluvia_altitude_along(altitude, cos_zenith, at).x, 0.0);
        Medium medium = medium_at(air, height);
        vec3 opacity = opacity_of(medium.extinction * (2.0 * along * metres / STEPS));
        vec3 scattered = transmittance * opacity * (medium.gas + medium.haze) / medium.extinction;
        light += scattered * pluvia_air_transmittance(height, ((radius + altitude) * sun_cos_zenith + at * sunward) / (radius + height)) / (4.0 * PLUVIA_PI);
        transfer += scattered;
        transmittance *= 1.0 - opacity;
    }
    if (ground > 0.0) {
        float there = ((radius + altitude) * sun_cos_zenith + ground * sunward) / radius;
        light += transmittance * air.ground * pluvia_air_transmittance(0.0, there) * max(there, 0.0) / PLUVIA_PI;
    }
    lights[thread] = weight * light;
    transfers[thread] = weight * transfer;
    barrier();
    if (thread > 0) return;
    for (uint other = 1; other < DIRECTIONS; other++) {
        lights[0] += lights[other];
        transfers[0] += transfers[other];
    }
    // Each order of scattering is the one before times the transfer factor, so their sum is a geometric series.
    imageStore(table, ivec2(gl_WorkGroupID.xy), vec4(log2(lights[0] / max(1.0 - transfers[0], 0.02) + 1e-12), 0.0));
}
