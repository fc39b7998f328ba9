// Lights the floor of `walkthrough.c`. With FORWARD it wets the material itself; otherwise it reads a wetted G-buffer.
#version 450
#extension GL_GOOGLE_include_directive : require

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba32f) uniform writeonly image2D colour;

#ifdef FORWARD
#define PLUVIA_WET_SET 0
#define PLUVIA_WET_BINDING 1
#include "include/wet.glsl"
#else
layout(binding = 1, rgba32f) uniform readonly image2D albedos;
layout(binding = 2, rgba32f) uniform readonly image2D normals;
#endif

// As `walkthrough.c` gives them to Pluvia.
const vec3 SUN_DIRECTION = vec3(0.0, 0.8, 0.6), SUN = vec3(2.0), SKY = vec3(1.0);
const float EYE_HEIGHT = 2.5, PI = 3.14159265;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(colour);
#ifdef FORWARD
    float metres_per_pixel = 2.0 * EYE_HEIGHT / size.y;
    vec2 offset = (vec2(pixel) + 0.5 - 0.5 * vec2(size)) * metres_per_pixel;
    vec3 position = vec3(offset.x, 0.0, offset.y), up = pluvia_scene_direction(vec3(0.0, 1.0, 0.0));
    PluviaMaterial material = PluviaMaterial(vec3(0.5), 0.8, up, 0.0, pluvia_porosity(0.8, 0.0), 1.0);
    material = pluvia_wet_material(material, pluvia_scene_point(position), up, metres_per_pixel);
    vec3 albedo = material.albedo, normal = pluvia_world_direction(material.normal);
#else
    vec3 albedo = imageLoad(albedos, pixel).rgb, normal = imageLoad(normals, pixel).xyz;
#endif
    vec3 radiance = albedo * (SKY + SUN * max(dot(normal, SUN_DIRECTION), 0.0) / PI);
    imageStore(colour, pixel, vec4(radiance, 1.0));
}
