#version 460
// Refracts the picture through a lit pane of glass and its beads, and puts the pane in its place among Pluvia's media.

#include "demo/maths.glsl"
#include "demo/view.glsl"
#include "include/air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth; // of what is opaque
layout(binding = 1) uniform sampler2D pane;  // the glass's depth
layout(binding = 2) uniform sampler2D picture; // a copy of `colour`
layout(binding = 3, rgba16f) readonly uniform image2D normal;
layout(binding = 4, rg16f) readonly uniform image2D inside; // metres of glass, and its index of refraction
layout(binding = 5, rgba16f) readonly uniform image2D light;
layout(binding = 6, rgba8) readonly uniform image2D transmittance;
layout(binding = 7, rgba16f) readonly uniform image2D bend;
layout(binding = 8, rgba8) readonly uniform image2D dimming;
layout(binding = 9, rgba16f) writeonly uniform image2D colour;
layout(push_constant) uniform Constants { vec2 jitter; }; // of the two depths

// The metres of glass in a pane that is modelled with no thickness.
const float THINNEST = 0.008;
// The radius over which wholly rough glass blurs, in heights of the picture.
const float FROSTING = 0.08;
const int TAPS = 12;

// The picture at a point, with the sky above it. It is mirrored past its other edges.
vec3 seen_at(vec2 point, vec2 unbent, float glass) {
    vec2 place = 1.0 - abs(mod(point / view.size, 2.0) - 1.0);
    // Anything in front of the glass is not refracted by it.
    place = texelFetch(depth, clamp_to_screen(ivec2(place * view.size)), 0).r > 1.2 * glass ? unbent / view.size : place;
    vec3 seen = textureLod(picture, place, 0.0).rgb, direction = normalize(ray_through(point));
    float skyward = saturate(-8.0 * point.y / view.size.y) * saturate(4.0 * direction.y);
    return skyward > 0.0 && pluvia_air.parts != 0 ? mix(seen, pluvia_reflection(direction, 0.0), skyward) : seen;
}

// The mean over a disc. It is of tone-mapped colours, or each tap would show as a copy of a bright lamp.
vec3 seen_round(vec2 point, float radius, vec2 unbent, float glass) {
    if (radius < 0.5) {
        return seen_at(point, unbent, glass);
    }
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        sum += tone(seen_at(point + radius * sqrt((tap + 0.5) / TAPS) * on_circle(GOLDEN_ANGLE * tap), unbent, glass));
    }
    return untone(sum / TAPS);
}

// How much of the pixel the pane covers, by the filter that anti-aliases the rest of the picture.
float coverage_at(ivec2 pixel) {
    vec2 sum = vec2(0.0);
    for (int n = 0; n < 9; n++) {
        ivec2 offset = ivec2(n % 3, n / 3) - 1;
        vec2 miss = vec2(offset) - jitter;
        sum += exp(-2.0 * dot(miss, miss)) * vec2(texelFetch(pane, clamp_to_screen(pixel + offset), 0).r > 0.0, 1.0);
    }
    return saturate(1.6 * sum.x / sum.y - 0.6);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    float glass = on_screen(pixel) ? texelFetch(pane, pixel, 0).r : 0.0;
    if (glass == 0.0) {
        return;
    }
    vec2 centre = vec2(pixel) + 0.5, volume = imageLoad(inside, pixel).xy;
    vec3 position = position_at(pixel, glass), at = pluvia_air.eye + position;
    vec4 through = imageLoad(transmittance, pixel), beads = imageLoad(bend, pixel);

    vec3 refracted = refract(normalize(position), normalize(imageLoad(normal, pixel).xyz), 1.0 / volume.y);
    vec2 exit = project(position + clamp(volume.x, THINNEST, length(position)) * refracted).xy;
    float frosting = FROSTING * square(through.a) * view.size.y;
    vec3 behind = beads.w < 1.0 ? seen_round(exit, frosting, centre, glass) : vec3(0.0);
    if (beads.w > 0.0) {
        behind = mix(behind, seen_round(exit + beads.xy * view.size.y, frosting + beads.z * view.size.y, centre, glass), beads.w);
    }

    bool has_air = pluvia_air.parts != 0;
    behind = has_air ? pluvia_behind(at, centre / view.size, behind) : behind;
    vec3 sum = imageLoad(light, pixel).rgb + through.rgb * (1.0 - beads.w * imageLoad(dimming, pixel).r) * behind;
    sum = has_air ? pluvia_transparent(at, vec4(sum, 1.0)).rgb : sum;
    imageStore(colour, pixel, vec4(mix(texelFetch(picture, pixel, 0).rgb, min(sum, 1e4), coverage_at(pixel)), 1.0));
}
