#version 460
// Builds the lookup table of the air's optical depth to space, by altitude and zenith angle. `pluvia_air_transmittance`
// reads it.
#include "render/sky/atmosphere.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) writeonly uniform image2D table;
layout(push_constant) uniform Constants { Atmosphere air; };

const int STEPS = 64;

void main() {
    vec2 share = vec2(gl_GlobalInvocationID.xy) / vec2(imageSize(table) - 1);
    float radius = pluvia_air.planet_radius, farthest = pluvia_horizon_distance(pluvia_air.air_height), reach = share.y * farthest;
    float altitude = reach * reach / (sqrt(radius * radius + reach * reach) + radius);
    float metres = max(mix(pluvia_air.air_height - altitude, reach + farthest, share.x), 1.0);
    float cos_zenith = clamp(((farthest - reach) * (farthest + reach) - metres * metres) / (2.0 * (radius + altitude) * metres), -1.0, 1.0);
    vec3 depth = vec3(0.0);
    for (int step = 0; step < STEPS; step++) {
        float along = (step + 0.5) / STEPS;
        depth += medium_at(air, pluvia_altitude_along(altitude, cos_zenith, along * along * metres).x).extinction * (2.0 * along * metres / STEPS);
    }
    imageStore(table, ivec2(gl_GlobalInvocationID.xy), vec4(depth, 0.0));
}
