#version 460
// Lights a pane of glass. Nothing here is dithered, since glass is drawn after the anti-aliasing.

#include "demo/direct_light.glsl"
#include "demo/gbuffer.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D facet;
layout(binding = 1, rgba16f) uniform image2D light; // what it emits, and its coverage; then all that it adds
layout(binding = 2, rgba8) writeonly uniform image2D transmittance; // with its blur in alpha
layout(push_constant) uniform Constants { vec3 sun_tint; };

float sky_visibility(vec3 position, vec3 plane) {
    float lit = 0.0, total = 0.0, outside;
    for (uint n = 0; n < SKY_DIRECTIONS; n++) {
        float share = lit_from_sky(n, position + NORMAL_OFFSET * tiles.sky[n].texel * plane, outside);
        lit += sky_weight(n, plane) * mix(share, 1.0, outside);
        total += sky_weight(n, plane);
    }
    return lit / total;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    float here = on_screen(pixel) ? texelFetch(depth, pixel, 0).r : 0.0;
    if (here == 0.0) {
        return;
    }
    Surface surface = surface_at(pixel);
    vec4 emitted = imageLoad(light, pixel);
    if (surface.unlit) {
        imageStore(light, pixel, vec4(emitted.a * surface.diffuse, 1.0));
        imageStore(transmittance, pixel, vec4(vec3(1.0 - emitted.a), 0.0));
        return;
    }
    vec3 position = position_at(pixel, here), to_eye = -normalize(position), plane = normalize(texelFetch(facet, pixel, 0).xyz);
    float transmission = texelFetch(normal, pixel, 0).w, coverage = emitted.a;
    // Artists make glass with a low alpha, and still expect it to mirror as glass does.
    float gloss = mix(saturate(12.0 * coverage), coverage, smoothstep(0.15, 0.5, surface.roughness));
    vec3 mirrored = gloss * environment_brdf(surface, to_eye);
    vec3 through = (1.0 - mirrored) * (1.0 - coverage + coverage * transmission * surface.diffuse);
    surface.diffuse *= (1.0 - transmission) * coverage / max(gloss, 1e-3);

    uint cascade = cascade_at(position, 0.0);
    float sun = cascade == CASCADES ? 1.0 : lit_by_sun(cascade, position + NORMAL_OFFSET * tiles.sun[cascade].texel * plane);
    vec3 direct = sun * sun_tint * reflected_sunlight(surface, position) + reflected_lamplight(pixel, surface, position, plane, position);
    vec3 ambient = gloss * surface.diffuse * (1.0 - mirrored) * pluvia_ambient(surface.normal);
    ambient += mirrored * pluvia_reflection(reflect(-to_eye, surface.normal), surface.roughness);
    vec3 sum = coverage * emitted.rgb + gloss * direct + surface.ambient * mix(0.02, 1.0, sky_visibility(position, plane)) * ambient;
    imageStore(light, pixel, vec4(min(sum, 1e4), 1.0));
    imageStore(transmittance, pixel, vec4(through, transmission * coverage * surface.roughness));
}
