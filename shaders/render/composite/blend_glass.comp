#version 460
// Composites the host's transparent layer where it is in the air, in front of any water. It runs after the fog's blur,
// so that glass stays sharp.
#include "render/blend.glsl"
#include "render/target/glass.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1, rgba16f) uniform image2D colour;
layout(push_constant) uniform Constants {
    GlassLayout glass_layout;
    uint layered;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(colour)))) return;
    PluviaRay ray = pluvia_ray(pixel);
    float hidden = min(pluvia_metres(ray, texelFetch(depth, pixel, 0).x), pluvia_water_distance(ray));
    for (int pane = int(glass_layout.panes) - 1; pane >= 0; pane--) {
        float metres = metres_to_glass(glass_layout, ray, pixel, pane);
        if (metres >= hidden) continue;
        vec4 glass = glass_at(glass_layout, pixel, pane);
        PluviaScattering scattering = pluvia_dry_scattering(ray, metres);
        imageStore(colour, pixel, composite_over(imageLoad(colour, pixel), scattering.light * glass.a + scattering.transmittance * glass.rgb, vec3(1.0 - glass.a), layered != 0));
    }
}
