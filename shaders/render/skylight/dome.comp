#version 460
// Renders the dome: an octahedral environment map of sky and clouds, for reflections and ambient light. Alpha is the
// transmittance to the ground.
#include "render/clouds/march.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) writeonly uniform image2D dome;

const uint STEPS = 28;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(dome);
    if (any(greaterThanEqual(texel, size))) return;
    vec2 point = 2.0 * vec2(texel) / vec2(size - 1) - 1.0;
    float up = 1.0 - abs(point.x) - abs(point.y);
    vec3 direction = normalize(vec3(pluvia_octahedral_fold(point, up < 0.0), up).xzy);

    bool hits_ground = pluvia_has(PLUVIA_HAS_SKY) ? pluvia_hits_ground(direction) : up < 0.0;
    PluviaScattering air = pluvia_aerial_scattering(direction, PLUVIA_FAR);
    vec3 behind = pluvia_has(PLUVIA_HAS_SKY) ? pluvia_air.night : deck.host_sky;
    vec4 seen = hits_ground ? vec4(air.light, air.transmittance.g) : vec4(pluvia_seen_through(air, behind), 0.0);
    if (pluvia_has(PLUVIA_HAS_CLOUDS)) {
        vec4 knots, cloud = march_clouds(pluvia_air.eye, direction, 0.0, STEPS, dither(texel, 0), false, knots);
        seen = vec4(cloud.rgb, 0.0) + (1.0 - cloud.a) * seen;
    }
    imageStore(dome, texel, min(seen, 65000.0));
}
