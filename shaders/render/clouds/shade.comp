#version 460
// Renders the cloud shadow map. Its x is the transmittance as seen from the sun, and its y is where the clouds rain, as
// seen from above.
#include "render/clouds/shape.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rg16f) writeonly uniform image2D shade;
layout(push_constant) uniform Constants { vec3 centre; };

const int STEPS = 16;
// Cloud scatters so far forwards that only this fraction of its optical depth dims the sun's patch of sky.
const float DIMMING = 0.4;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(shade);
    if (any(greaterThanEqual(texel, size))) return;
    vec2 at = 2.0 * (vec2(texel) + 0.5) / vec2(size) - 1.0;
    float reach = pluvia_air.shade_reach, depth = 0.0;
    vec3 start = centre + reach * reach * (at.x * pluvia_air.shade_from_scene[0].xyz + at.y * pluvia_air.shade_from_scene[1].xyz);
    // Half of the map may be under the ground, where `pluvia_altitude_and_sun` would clamp the altitude.
    vec3 offset = start - pluvia_air.eye;
    float altitude = pluvia_altitude_along(pluvia_air.altitude, offset.y / (length(offset) + 1e-3), length(offset)).x;
    float cos_zenith = dot(normalize(offset + vec3(0.0, pluvia_air.planet_radius + pluvia_air.altitude, 0.0)), pluvia_air.sun_direction);
    vec2 outer = pluvia_intersect_shell(altitude, cos_zenith, pluvia_air.cloud_layer.y), inner = pluvia_intersect_shell(altitude, cos_zenith, pluvia_air.cloud_layer.x);
    float first = inner.x < inner.y ? inner.y : outer.x, length = (outer.y - first) / STEPS;
    for (int step = 0; step < STEPS; step++) {
        float metres = first + (step + 0.5) * length;
        vec2 place = start.xz + metres * pluvia_air.sun_direction.xz;
        depth += length * cloud_extinction(place, pluvia_altitude_along(altitude, cos_zenith, metres).x, weather_at(place).x, false);
    }
    vec2 place = pluvia_air.eye.xz + 2.0 * reach * at, overhead = weather_at(place);
    // Finer noise breaks a distant rain shower into shafts.
    float streaks = textureLod(billows, vec3(place * deck.per_metre + deck.drift.xy, 0.0) * SHAPE_REPEATS, 0.0).y;
    imageStore(shade, texel, vec4(exp(-DIMMING * depth), 2.0 * streaks * smoothstep(0.5, 0.8, overhead.x) * smoothstep(0.55, 0.9, overhead.y), 0.0, 0.0));
}
