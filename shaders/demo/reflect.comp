#version 460
// Denoises trace.comp's reflections over neighbours of similar normal and roughness, and adds them to the light.
#include "demo/gbuffer.glsl"
#include "demo/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D reflection;
layout(binding = 1, rgba16f) uniform image2D light;
layout(push_constant) uniform Constants { uint neighbours; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    float here = on_screen(pixel) ? texelFetch(depth, pixel, 0).r : 0.0;
    if (here == 0.0) {
        return;
    }
    Surface surface = surface_at(pixel);
    // A mirror gets no filtering, and stays sharp.
    float radius = min(24.0 * (surface.roughness - 0.04), 4.0);
    float turn = 2.0 * PI * dither(pixel).y;
    vec4 sum = vec4(texelFetch(reflection, pixel, 0).rgb, 1.0);
    for (uint n = 0; n < neighbours; n++) {
        vec2 offset = on_circle(turn + GOLDEN_ANGLE * float(n)) * sqrt((float(n) + 0.5) / float(neighbours));
        ivec2 other = clamp_to_screen(pixel + ivec2(round(radius * offset)));
        vec4 ray = texelFetch(reflection, other, 0);
        float aligned = saturate(1.0 - 25.0 * (1.0 - dot(texelFetch(normal, other, 0).xyz, surface.normal)));
        sum += aligned * saturate(1.0 - 8.0 * abs(ray.a - surface.roughness)) * vec4(ray.rgb, 1.0);
    }
    // Specular occlusion: the cracks of a height map see little but their own walls.
    float exposed = mix(0.25, 1.0, smoothstep(0.2, 0.7, texelFetch(finish, pixel, 0).w));
    // An unlit surface is wholly rough, and mirrors only in the water that lies on it.
    exposed *= surface.unlit ? 1.0 - surface.roughness : surface.ambient;
    vec3 reflected = exposed * environment_brdf(surface, -normalize(position_at(pixel, here))) * sum.rgb / sum.a;
    imageStore(light, pixel, vec4(imageLoad(light, pixel).rgb + reflected, 1.0));
}
