#version 460
// A stand-in for a host's frame: shades a depth buffer under many lamps, each with a screen-space shadow.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1, rgba16f) writeonly uniform image2D colour;
layout(push_constant) uniform Constants {
    vec2 focal; // pixels for each metre, at a metre's distance
    float near;
    uint lamps;
};

const uint SHADOW_STEPS = 8;
const float FARTHEST = 1000.0;

vec3 point_at(vec2 pixel) {
    vec2 size = textureSize(depth, 0);
    float distance = min(near / texelFetch(depth, ivec2(clamp(pixel, vec2(0.0), size - 1.0)), 0).x, FARTHEST);
    return vec3((pixel - 0.5 * size) / focal, 1.0) * distance;
}

void main() {
    vec2 pixel = vec2(gl_GlobalInvocationID.xy) + 0.5, size = imageSize(colour);
    if (any(greaterThan(pixel, size))) return;
    vec3 point = point_at(pixel), light = vec3(0.0);
    vec3 normal = normalize(cross(point_at(pixel + vec2(0.0, 1.0)) - point, point_at(pixel + vec2(1.0, 0.0)) - point) + 1e-9);
    for (uint lamp = 0; lamp < lamps; lamp++) {
        vec3 towards = vec3(5.0 * sin(float(lamp)), -2.0, 1.0 + lamp) - point, halfway = normalize(normalize(towards) - normalize(point));
        float lit = max(dot(normal, normalize(towards)), 0.0) / dot(towards, towards);
        for (uint i = 1; i <= SHADOW_STEPS; i++) {
            vec3 probe = point + towards * (0.03 * i);
            if (point_at(probe.xy / probe.z * focal + 0.5 * size).z < probe.z - 0.05) lit *= 0.5;
        }
        light += lit * (1.0 + 8.0 * pow(max(dot(normal, halfway), 0.0), 40.0));
    }
    imageStore(colour, ivec2(pixel), vec4(light, 1.0));
}
