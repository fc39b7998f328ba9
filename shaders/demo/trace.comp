#version 460
// Follows one reflected ray from each pixel through the depth buffer, and falls back on the sky (Stachowiak,
// "Stochastic Screen-Space Reflections", 2015).
#include "demo/gbuffer.glsl"
#include "demo/view.glsl"
#include "include/sky.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D light;
layout(binding = 2) uniform sampler2D facet;
layout(binding = 3, rgba16f) writeonly uniform image2D reflection; // radiance, then roughness
layout(push_constant) uniform Constants { uint steps; };

const float LONGEST_RAY = 120.0;
// A rougher surface reflects so broadly that the ambient light is a better estimate than one ray.
const float ROUGHEST = 0.55;
const int REFINEMENTS = 4;

float depth_at(vec3 point) {
    return texelFetch(depth, clamp_to_screen(ivec2(point.xy)), 0).r;
}

// Returns the pixel that the ray hits, and a confidence. Depth is linear along the ray in screen space, so the march
// needs no division.
vec3 march(vec3 origin, vec3 direction, float random) {
    float closing = max(-dot(direction, view.forward), 1e-4);
    float metres = min(LONGEST_RAY, 0.9 * dot(origin, view.forward) / closing);
    vec3 start = project(origin);
    vec3 span = project(origin + metres * direction) - start;
    vec2 room = mix(start.xy, view.size - start.xy, greaterThan(span.xy, vec2(0.0))) / max(abs(span.xy), 1e-4);
    span *= saturate(min(room.x, room.y));

    float clear = 0.0;
    for (uint n = 0; n < steps; n++) {
        // Steps start short, so that objects touch their own reflections.
        float share = (float(n) + random) / float(steps);
        float blocked = share * mix(0.25, 1.0, share);
        vec3 point = start + blocked * span;
        float scene = depth_at(point);
        // It is a hit if the ray is behind the scene and the previous sample was not far behind. Otherwise it passed
        // behind a thin object.
        if (scene > point.z * 1.002 && (start.z + clear * span.z) * 1.04 > scene * step(span.z, 0.0)) {
            for (int refinement = 0; refinement < REFINEMENTS; refinement++) {
                float middle = 0.5 * (clear + blocked);
                point = start + middle * span;
                bool behind = depth_at(point) > point.z;
                blocked = behind ? middle : blocked;
                clear = behind ? clear : middle;
            }
            point = start + blocked * span;
            vec2 margin = min(point.xy, view.size - point.xy) / (vec2(0.02, 0.06) * view.size);
            float close = saturate(2.0 - (depth_at(point) / point.z - 1.0) / 0.12);
            return vec3(point.xy, saturate(min(margin.x, margin.y)) * close);
        }
        clear = blocked;
    }
    return vec3(0.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!on_screen(pixel)) {
        return;
    }
    float here = texelFetch(depth, pixel, 0).r;
    if (here == 0.0) {
        imageStore(reflection, pixel, vec4(0.0, 0.0, 0.0, -1.0));
        return;
    }
    Surface surface = surface_at(pixel);
    vec3 position = position_at(pixel, here);
    vec3 to_eye = -normalize(position);
    float open = texelFetch(openness, pixel, 0).r;
    vec3 radiance = 0.7 * open * pluvia_ambient(reflect(-to_eye, surface.normal));

    if (surface.roughness < ROUGHEST) {
        vec2 random = dither(pixel);
        // The lobe's tail carries little light and most of the noise.
        vec3 direction = reflect(-to_eye, sample_visible_normal(surface, to_eye, random * vec2(1.0, 0.75)));
        // A bump may send the ray into the surface, where it would only meet the next bump.
        vec3 plane = normalize(texelFetch(facet, pixel, 0).xyz);
        direction = normalize(direction + plane * max(0.03 - dot(direction, plane), 0.0));

        vec3 traced = pluvia_reflection(direction, 0.0) * saturate(1.25 * open);
        vec3 hit = march(position + plane * (0.002 * NEAR / here), direction, dither(pixel.yx).x);
        if (hit.z > 0.0) {
            vec3 seen = texelFetch(light, clamp_to_screen(ivec2(hit.xy)), 0).rgb;
            // Clamp fireflies: lamps already have their highlights, and one ray that hit a bulb would make a speck.
            float brightest = mix(12.0, 1.5, saturate(surface.roughness / 0.2));
            seen /= max(luminance(seen) / brightest, 1.0);
            float metres = distance(position, position_at(ivec2(hit.xy), max(depth_at(hit), 1e-6)));
            float fog = pluvia_height_fog(pluvia_air.eye.y + position.y, direction.y, metres) + pluvia_air.fog.w * metres;
            traced = mix(traced, mix(pluvia_fog_ambient(direction), seen, pluvia_has(PLUVIA_HAS_FOG) ? exp(-fog) : 1.0), hit.z);
        }
        radiance = mix(traced, radiance, smoothstep(0.7 * ROUGHEST, ROUGHEST, surface.roughness));
    }
    imageStore(reflection, pixel, vec4(radiance, surface.roughness));
}
