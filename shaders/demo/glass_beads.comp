#version 460
// Puts beads of rain on a pane of glass: they tilt its normal, and bend the line of sight through it.

#include "demo/geometry.glsl"
#include "demo/maths.glsl"
#include "demo/view.glsl"
#include "include/wet_glass.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth; // the pane's
layout(binding = 1) uniform usampler2D ids;
layout(binding = 2) readonly buffer Corners { uint corners[]; };
layout(binding = 3, rgba16f) uniform image2D normal;
// Where the pixel looks, less where it is, in heights of the picture; the blur there; and the beads' coverage.
layout(binding = 4, rgba16f) writeonly uniform image2D bend;
layout(binding = 5, rgba8) writeonly uniform image2D dimming; // what the beads' rims reflect back
layout(push_constant) uniform Constants {
    vec3 eye; // in Pluvia's scene space
    float seconds; // since the frame before
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!on_screen(pixel) || texelFetch(depth, pixel, 0).r == 0.0) {
        return;
    }
    uvec2 id = texelFetch(ids, pixel, 0).xy;
    Instance instance = instances[id.x];
    if (instance.kind < 0.0) {
        imageStore(bend, pixel, vec4(0.0));
        imageStore(dimming, pixel, vec4(0.0));
        return;
    }
    mat3 triangle = mat3(vertices[id.y].position, vertices[corners[3 * id.y + 1]].position, vertices[corners[3 * id.y + 2]].position);
    mat3 linear = mat3(instance.eye_from_model);
    mat2x3 edges = mat2x3(linear * (triangle[1] - triangle[0]), linear * (triangle[2] - triangle[0]));
    vec2 centre = vec2(pixel) + 0.5;
    vec3 ray = ray_through(centre), sight = normalize(ray);
    vec4 in_model = vec4(triangle * barycentrics(ray, (instance.eye_from_model * vec4(triangle[0], 1.0)).xyz, edges[0], edges[1]), 1.0);
    vec3 position = (instance.eye_from_model * in_model).xyz, plane = normalise_or(cross(edges[0], edges[1]), -sight);

    vec3 scales = vec3(length(linear[0]), length(linear[1]), length(linear[2]));
    vec3 moved = position + view.travel - (instance.previous_eye_from_model * in_model).xyz;
    PluviaPane pane = PluviaPane(in_model.xyz * scales, mat3(linear[0] / scales.x, linear[1] / scales.y, linear[2] / scales.z), moved / max(seconds, 1e-3));
    float footprint = length(position) * pixel_spread() * inversesqrt(max(abs(dot(plane, sight)), 0.05));
    PluviaBeads beads = pluvia_beads(eye + position, plane, pane, footprint);

    vec3 through = pluvia_through_beads(beads, sight);
    through += view.forward * max(0.1 - dot(through, view.forward), 0.0);
    // A pixel of a bead takes in a wide cone of the scene.
    float blur = min(0.1 * beads.coverage * footprint / 0.001, 0.1) + 0.008 * beads.roughness;
    bool is_wet = beads.normal != beads.outward || beads.roughness > 0.0;
    float coverage = beads.coverage > 0.0 ? beads.coverage : float(is_wet);
    imageStore(bend, pixel, vec4((project(through).xy - centre) / view.size.y, blur, coverage));
    imageStore(dimming, pixel, vec4(1.0 - beads.transmittance));
    if (dot(beads.outward, sight) < 0.0) {
        vec4 own = imageLoad(normal, pixel);
        imageStore(normal, pixel, vec4(normalize(own.xyz + coverage * (beads.normal - beads.outward)), own.w));
    }
}
