#version 460
// Refracts the anti-aliased picture through the beads of rain on the nearest glass, and tints it if that is clear.
#include "demo/geometry.glsl"
#include "demo/materials.glsl"
#include "demo/maths.glsl"
#include "demo/view.glsl"
#include "include/air.glsl"
#include "include/wet_glass.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform sampler2D glass_depth;
layout(binding = 2) uniform usampler2D glass_ids;
layout(binding = 3) readonly buffer Corners { uint corners[]; };
layout(binding = 4) uniform sampler2D history; // the picture, tone-mapped
layout(binding = 5, rgba16f) writeonly uniform image2D colour;
layout(push_constant) uniform Constants {
    vec3 eye; // in Pluvia's scene space
    float seconds; // since the frame before
};

const int TAPS = 6;

// What is seen in a direction from behind the glass. The picture is mirrored past its edges, and has the sky above it.
vec3 seen_along(vec3 direction, vec2 unbent, float glass) {
    vec2 point = project(direction).xy - view.jitter, place = 1.0 - abs(mod(point / view.size, 2.0) - 1.0);
    // Anything in front of the glass is not refracted by it.
    place = texelFetch(depth, clamp_to_screen(ivec2(place * view.size)), 0).r > 1.5 * glass ? unbent / view.size : place;
    vec3 seen = untone(textureLod(history, place, 0.0).rgb);
    float skyward = saturate(-8.0 * point.y / view.size.y) * saturate(4.0 * direction.y);
    return skyward > 0.0 && pluvia_air.parts != 0 ? mix(seen, pluvia_reflection(direction, 0.0), skyward) : seen;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    float glass = on_screen(pixel) ? texelFetch(glass_depth, pixel, 0).r : 0.0;
    if (glass == 0.0 || glass < 0.999 * texelFetch(depth, pixel, 0).r) {
        return;
    }
    uvec2 id = texelFetch(glass_ids, pixel, 0).xy;
    Instance instance = instances[id.x];
    mat3 triangle = mat3(vertices[id.y].position, vertices[corners[3 * id.y + 1]].position, vertices[corners[3 * id.y + 2]].position);
    mat3 linear = mat3(instance.eye_from_model);
    mat2x3 edges = mat2x3(linear * (triangle[1] - triangle[0]), linear * (triangle[2] - triangle[0]));
    vec2 centre = vec2(pixel) + 0.5;
    vec3 ray = ray_through(centre + view.jitter), sight = normalize(ray);
    vec4 in_model = vec4(triangle * barycentrics(ray, (instance.eye_from_model * vec4(triangle[0], 1.0)).xyz, edges[0], edges[1]), 1.0);
    vec3 position = (instance.eye_from_model * in_model).xyz, normal = normalise_or(cross(edges[0], edges[1]), -sight);

    vec3 scales = vec3(length(linear[0]), length(linear[1]), length(linear[2]));
    vec3 moved = position + view.travel - (instance.previous_eye_from_model * in_model).xyz;
    PluviaPane pane = PluviaPane(in_model.xyz * scales, mat3(linear[0] / scales.x, linear[1] / scales.y, linear[2] / scales.z), moved / max(seconds, 1e-3));
    float footprint = length(position) * pixel_spread() * inversesqrt(max(abs(dot(normal, sight)), 0.05));
    PluviaBeads beads = pluvia_beads(eye + position, normal, pane, footprint);
    vec3 plain = untone(texelFetch(history, pixel, 0).rgb), light = plain;
    if (beads.normal != beads.outward || beads.roughness > 0.0) {
        // A pixel of a bead takes in a wide cone of the scene.
        vec3 through = pluvia_through_beads(beads, sight), refracted = vec3(0.0);
        float cone = min(0.1 * beads.coverage * footprint / 0.001, 0.1) + 0.008 * beads.roughness;
        for (int tap = 0; tap < TAPS; tap++) {
            vec2 aside = cone * sqrt((tap + 0.5) / TAPS) * vec2(cos(2.4 * tap), sin(2.4 * tap));
            refracted += seen_along(normalize(through + aside.x * normalize(view.right) + aside.y * normalize(view.down)), centre, glass) / TAPS;
        }
        light = mix(plain, beads.transmittance * refracted, beads.coverage > 0.0 ? beads.coverage : 1.0);
    }
    vec4 tint = materials[instance.material].base_colour;
    bool is_clear = tint.a <= CLEAR_GLASS && materials[instance.material].alpha_cutoff == DITHERED;
    light *= is_clear ? mix(vec3(1.0), tint.rgb, 2.0 * tint.a) : vec3(1.0);
    // The side that rain reaches is the one that sees the sky.
    if (dot(beads.outward, sight) < 0.0 && pluvia_air.parts != 0) {
        float mirrored = (is_clear ? beads.exposure : beads.coverage) * pluvia_fresnel(saturate(-dot(beads.normal, sight)), 1.0 / 1.45);
        light = mix(light, pluvia_reflection(reflect(sight, beads.normal), 0.0), mirrored);
    }
    // The haze in front of the glass hides all of this.
    vec3 showing = pluvia_air.parts != 0 ? pluvia_scattering(eye + position).transmittance : vec3(1.0);
    imageStore(colour, pixel, vec4(mix(plain, light, showing), 1.0));
}
