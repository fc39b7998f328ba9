#version 460
// Turns the triangle that each pixel sees into the G-buffer (Burns and Hunt, "The Visibility Buffer", 2013).
//
// A pane of glass uses the same images, with three changes. The normal's w is its transmission, the emitted light's
// alpha is its coverage, and `motion` holds the metres that light travels inside it and its index of refraction.
#include "demo/geometry.glsl"
#include "demo/materials.glsl"
#include "demo/maths.glsl"
#include "demo/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform usampler2D ids;
layout(binding = 2) readonly buffer Corners { uint corners[]; };
layout(binding = 3, rgba16f) writeonly uniform image2D albedo;
layout(binding = 4, rgba16f) writeonly uniform image2D normal;
layout(binding = 5, rgba8) writeonly uniform image2D finish;
layout(binding = 6, rgba8_snorm) writeonly uniform image2D facet;
layout(binding = 7, rg16f) writeonly uniform image2D motion;
layout(binding = 8, rgba16f) writeonly uniform image2D emitted;
layout(binding = 9, rgba8) writeonly uniform image2D puddles;
layout(push_constant) uniform Constants { uint is_glass; };

// A mip bias: temporal anti-aliasing averages over the pixel, so textures are sampled at this fraction of its
// footprint.
const float FOOTPRINT = 0.7;

// Where a pixel lies in its triangle.
struct TrianglePoint {
    uint instance;
    uvec3 corners;
    vec2 weights;   // of the second and third corners
    mat2 footprint; // their screen-space derivatives
    mat3x2 uvs;     // the corners' first set, which most textures use
};

mat3x2 corner_uvs(TrianglePoint point, uint set) {
    if (set == 0) {
        return point.uvs;
    }
    uvec3 at = point.corners;
    return mat3x2(vertex_uv(point.instance, at.x, set), vertex_uv(point.instance, at.y, set), vertex_uv(point.instance, at.z, set));
}

mat2 edges_of(mat3x2 uvs) {
    return mat2(uvs[1] - uvs[0], uvs[2] - uvs[0]);
}

vec4 colour_at(Map map, TrianglePoint point) {
    mat3x2 uvs = corner_uvs(point, map.uv_set);
    return read_colour(map, uvs[0] + edges_of(uvs) * point.weights, edges_of(uvs) * point.footprint);
}

vec4 data_at(Map map, TrianglePoint point) {
    mat3x2 uvs = corner_uvs(point, map.uv_set);
    return read_data(map, uvs[0] + edges_of(uvs) * point.weights, edges_of(uvs) * point.footprint);
}

// Tilts a normal by a normal map, with tangents taken from the triangle's own edges.
vec3 apply_normal_map(vec3 smooth_normal, vec3 bump, mat2x3 edges, mat2 uv_edges) {
    float side = determinant(uv_edges) < 0.0 ? -1.0 : 1.0;
    vec3 along_u = side * (edges[0] * uv_edges[1].y - edges[1] * uv_edges[0].y);
    vec3 along_v = side * (edges[1] * uv_edges[0].x - edges[0] * uv_edges[1].x);
    along_u = normalise_or(along_u - smooth_normal * dot(smooth_normal, along_u), vec3(0.0));
    along_v = normalise_or(along_v - smooth_normal * dot(smooth_normal, along_v), vec3(0.0));
    // A glTF normal map's green points up the image, against v.
    return normalise_or(bump.x * along_u - bump.y * along_v + bump.z * smooth_normal, smooth_normal);
}

void store_motion(ivec2 pixel, vec4 previous_position) {
    vec4 clip = view.previous_clip_from_previous_eye * previous_position;
    vec2 before = (0.5 * clip.xy / max(clip.w, 1e-4) + 0.5) * view.size;
    vec2 now = vec2(pixel) + 0.5 - view.jitter;
    imageStore(motion, pixel, vec4(clamp(before - now, -view.size, view.size), 0.0, 0.0));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!on_screen(pixel)) {
        return;
    }
    vec2 centre = vec2(pixel) + 0.5;
    vec3 ray = ray_through(centre);
    if (texelFetch(depth, pixel, 0).r == 0.0) {
        store_motion(pixel, vec4(ray, 0.0));
        imageStore(normal, pixel, vec4(0.0));
        imageStore(emitted, pixel, vec4(0.0));
        return;
    }

    uvec2 id = texelFetch(ids, pixel, 0).xy;
    Instance instance = instances[id.x];
    Material material = materials[instance.material];
    uvec3 indices = uvec3(id.y, corners[3 * id.y + 1], corners[3 * id.y + 2]);
    Vertex a = vertices[indices.x];
    Vertex b = vertices[indices.y];
    Vertex c = vertices[indices.z];
    mat3 linear = mat3(instance.eye_from_model);
    vec3 corner = (instance.eye_from_model * vec4(a.position, 1.0)).xyz;
    mat2x3 edges = mat2x3(linear * (b.position - a.position), linear * (c.position - a.position));
    vec3 weights = barycentrics(ray, corner, edges[0], edges[1]);
    vec3 in_model = mat3(a.position, b.position, c.position) * weights;
    store_motion(pixel, instance.previous_eye_from_model * vec4(in_model, 1.0));

    mat2 footprint = mat2(
        (barycentrics(ray_through(centre + vec2(FOOTPRINT, 0.0)), corner, edges[0], edges[1]) - weights).yz,
        (barycentrics(ray_through(centre + vec2(0.0, FOOTPRINT)), corner, edges[0], edges[1]) - weights).yz);
    TrianglePoint point = TrianglePoint(id.x, indices, weights.yz, footprint, mat3x2(a.uv, b.uv, c.uv));

    // Both normals are turned to the side that is seen.
    vec3 plane = normalise_or(cross(edges[0], edges[1]), vec3(0.0, 1.0, 0.0));
    plane = dot(plane, ray) > 0.0 ? -plane : plane;
    mat3 cofactors = mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
    vec3 shading = cofactors * (mat3(vertex_normal(a), vertex_normal(b), vertex_normal(c)) * weights);
    shading = normalise_or(dot(shading, plane) < 0.0 ? -shading : shading, plane);

    vec3 packed = data_at(material.metallic_roughness_map, point).rgb;
    float roughness = material.roughness * packed.g;
    float metallic = material.metallic * packed.b;
    // Rough dielectrics are the ones that soak (Lagarde, "Water drop 3b", 2013).
    float porosity = material.porosity >= 0.0 ? material.porosity : saturate((roughness - 0.35) / 0.45) * (1.0 - metallic);
    vec4 bump = data_at(material.normal_map, point);
    if (material.normal_map.layer != NO_LAYER) {
        vec3 tilt = (bump.xyz * 2.0 - 1.0) * vec3(vec2(material.normal_scale), 1.0);
        shading = apply_normal_map(shading, tilt, edges, edges_of(corner_uvs(point, material.normal_map.uv_set)));
    }

    vec3 colour = material.base_colour.rgb * colour_at(material.base_colour_map, point).rgb;
    colour *= mat3(vertex_colour(a).rgb, vertex_colour(b).rgb, vertex_colour(c).rgb) * weights;
    vec3 glow = material.emissive * colour_at(material.emissive_map, point).rgb;
    float ambient = mix(1.0, data_at(material.occlusion_map, point).r, material.occlusion_strength);
    float transmission = 0.0, coverage = 1.0;
    if (is_glass != 0) {
        float alpha = dot(vec3(vertex_colour(a).a, vertex_colour(b).a, vertex_colour(c).a), weights);
        float metres = material.thickness * pow(abs(determinant(linear)), 1.0 / 3.0);
        coverage = saturate(coverage_of(material, material.base_colour.a * alpha * colour_at(material.alpha_map, point).a));
        transmission = material.transmission * data_at(material.transmission_map, point).r;
        colour *= exp(-material.absorption * metres * transmission);
        imageStore(motion, pixel, vec4(metres, material.refractive_index, 0.0, 0.0));
    }

    imageStore(albedo, pixel, vec4(clamp(colour, 0.0, 1.0), material.unlit != 0 ? -1.0 : ambient));
    imageStore(normal, pixel, vec4(shading, transmission));
    imageStore(finish, pixel, vec4(roughness, metallic, porosity, bump.a));
    imageStore(facet, pixel, vec4(plane, instance.kind));
    imageStore(puddles, pixel, material.water);
    imageStore(emitted, pixel, vec4(clamp(glow, 0.0, 1e4), coverage));
}
