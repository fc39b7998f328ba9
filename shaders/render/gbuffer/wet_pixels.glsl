// Makes a deferred host's G-buffer wet, in place. Each image is read through a sampler and written with no format, so
// any format serves.
#ifndef RENDER_GBUFFER_WET_PIXELS
#define RENDER_GBUFFER_WET_PIXELS

// Where this pixel is seen from, in scene space.
vec3 eye;
#define PLUVIA_WET_EYE eye
#include "include/wet.glsl"
#include "render/gbuffer/gbuffer_layout.glsl"

layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform sampler2D facets;
layout(binding = 2) uniform sampler2D dry_albedo;
layout(binding = 3) uniform sampler2D dry_normal;
layout(binding = 4) uniform sampler2D dry_material;
layout(binding = 5) writeonly uniform image2D albedo;
layout(binding = 6) writeonly uniform image2D normal;
layout(binding = 7) writeonly uniform image2D material;
layout(binding = 8) writeonly uniform image2D water_out;
layout(binding = 9, rg32ui) writeonly uniform uimage2D bottoms; // a puddle's wet albedo, and the pixels by which it shifts
layout(binding = 10) uniform sampler2D puddles;

// The sine of the angle by which a neighbour may leave a pixel's plane and still be on its surface.
const float CREASE_SINE = 0.1;

float depth_at(ivec2 pixel) {
    return texelFetch(depth, clamp(pixel, ivec2(0), ivec2(screen.lens.size) - 1), 0).x;
}

vec3 view_point(ivec2 pixel, float distance) {
    return vec3((vec2(pixel) + 0.5 - screen.lens.centre) / screen.lens.focal * lens_w(screen.lens, distance), distance);
}

// The step along `axis` to the neighbour that is likelier to be on the same surface. Depth is linear across a plane, so
// that is the side whose two pixels extrapolate best to this one.
ivec2 step_along_surface(ivec2 pixel, ivec2 axis) {
    vec2 next = vec2(depth_at(pixel - axis), depth_at(pixel + axis));
    vec2 errors = abs(2.0 * next - vec2(depth_at(pixel - 2 * axis), depth_at(pixel + 2 * axis)) - depth_at(pixel));
    int place = axis.x * pixel.x + axis.y * pixel.y;
    bool forward = place < 2 || (place + 2 < dot(vec2(axis), screen.lens.size) && errors.y < errors.x);
    return forward ? axis : -axis;
}

vec3 view_point_at(ivec2 pixel) {
    return view_point(pixel, distance_from_depth(screen.lens, depth_at(pixel)));
}

// The sine of the angle by which a pixel is off a plane through `view`.
float off_plane(vec3 plane_normal, vec3 view, ivec2 pixel) {
    return abs(dot(plane_normal, direction_or(view_point_at(pixel) - view, UP)));
}

vec3 geometric_normal_at(ivec2 pixel, vec3 view, vec3 sight) {
    if (has(HAS_FACETS)) return decode_normal(texelFetch(facets, screen.corner + pixel, 0));
    ivec2 across = step_along_surface(pixel, ivec2(1, 0)), down = step_along_surface(pixel, ivec2(0, 1));
    vec3 plane = direction_or(cross(direction_or(view_point_at(pixel + across) - view, UP), direction_or(view_point_at(pixel + down) - view, UP)), UP);
    // On a crease the neighbours may be on different faces, and their plane may face into a wall. The pixels beyond
    // them are then off that plane. Towards the eye there is always air.
    float off = max(off_plane(plane, view, pixel + across + down), max(off_plane(plane, view, pixel + 2 * across), off_plane(plane, view, pixel + 2 * down)));
    if (off > CREASE_SINE) return -sight;
    vec3 facet = direction_or(scene_vector(screen.lens, plane), -sight);
    return dot(facet, sight) > 0.0 ? -facet : facet;
}

float channel(vec4 stored, uint number, float otherwise) {
    return number == 0 ? stored.x : number == 1 ? stored.y : number == 2 ? stored.z : number == 3 ? stored.w : otherwise;
}

// Returns what the refraction pass needs, which is zero if that has nothing to do.
uvec2 wet_pixel(ivec2 pixel, vec3 position, vec3 facet, float footprint, inout vec4 amounts) {
    ivec2 texel = screen.corner + pixel;
    float kind = has(HAS_KINDS) ? texelFetch(facets, texel, 0).w : 0.0;
    if (has(HAS_KINDS) && has(NORMALS_UNSIGNED)) kind = 2.0 * kind - 1.0;
    if (kind < -0.5) return uvec2(0);
    vec4 stored = texelFetch(dry_material, texel, 0);
    PluviaMaterial dry;
    dry.roughness = channel(stored, screen.channels.x, 0.0);
    if (has(SMOOTHNESS)) dry.roughness = 1.0 - dry.roughness;
    dry.metallic = channel(stored, screen.channels.y, 0.0);
    dry.porosity = channel(stored, screen.channels.z, pluvia_porosity(dry.roughness, dry.metallic));
    dry.height = channel(stored, screen.channels.w, 1.0);
    vec4 own = has(HAS_PUDDLES) ? texelFetch(puddles, texel, 0) : vec4(0.0);
    PluviaWater water = kind > 0.5 ? pluvia_open_water(position, footprint) : pluvia_water_to_level(position, facet, dry.porosity, dry.height, footprint, own.a);
    if (own.rgb != vec3(0.0)) water.colour.rgb = own.rgb;
    amounts = vec4(water.soak, water.film, water.puddle, water.exposure);
    if (water.soak + water.film + water.puddle + water.snow.cover == 0.0) return uvec2(0);

    vec4 colour = texelFetch(dry_albedo, texel, 0), direction = texelFetch(dry_normal, texel, 0);
    dry.albedo = decode_albedo(colour.rgb);
    dry.normal = decode_normal(direction);
    PluviaMaterial wet = pluvia_wet_material_under(dry, water, facet);
    stored = mix(stored, vec4(has(SMOOTHNESS) ? 1.0 - wet.roughness : wet.roughness), equal(uvec4(0, 1, 2, 3), screen.channels.xxxx));
    stored = mix(stored, vec4(wet.metallic), equal(uvec4(0, 1, 2, 3), screen.channels.yyyy));
    if (!has(MATERIAL_IN_ALBEDO | MATERIAL_IN_NORMAL)) imageStore(material, texel, stored);
    imageStore(normal, texel, encode_normal(wet.normal, has(MATERIAL_IN_NORMAL) ? stored : direction));
    imageStore(albedo, texel, vec4(encode_albedo(wet.albedo), has(MATERIAL_IN_ALBEDO) ? stored.a : colour.a));
    if (water.depth == 0.0 || water.snow.cover > 0.0) return uvec2(0);

    vec3 bottom = map_point(screen.lens.view_from_scene, position + pluvia_refraction(water));
    vec2 shift = pixel_of(screen.lens, bottom) - vec2(pixel) - 0.5;
    return uvec2(packUnorm4x8(vec4(sqrt(wet.albedo), 1.0)), packHalf2x16(shift));
}

void wet_gbuffer() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(vec2(pixel), screen.lens.size))) return;
    float stored_depth = depth_at(pixel), distance = distance_from_depth(screen.lens, stored_depth);
    vec4 amounts = vec4(0.0);
    uvec2 bottom = uvec2(0);
    // Whichever end of the range a host clears to is the sky.
    if (distance < FAR_AWAY && stored_depth > 0.0 && stored_depth < 1.0) {
        vec3 view = view_point(pixel, distance), sight = line_of_sight(screen.lens, view), facet = geometric_normal_at(pixel, view, sight);
        float footprint = lens_w(screen.lens, distance) / abs(screen.lens.focal.y) * inversesqrt(max(abs(dot(facet, sight)), 0.02));
        eye = point_at(screen.lens, vec2(pixel) + 0.5, 0.0);
        bottom = wet_pixel(pixel, point_at(screen.lens, vec2(pixel) + 0.5, distance), facet, footprint, amounts);
    }
    if (has(WRITES_WATER)) imageStore(water_out, screen.corner + pixel, amounts);
    if (has(REFRACTS)) imageStore(bottoms, pixel, uvec4(bottom, 0, 0));
}

#endif
