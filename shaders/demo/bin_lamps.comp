#version 460
// Tiled light culling: marks the lamps whose range meets each tile's frustum. It ignores depth, since haze in front
// glows too.
#include "demo/lamps.glsl"
#include "demo/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly buffer LampBits { uint lamp_bits[]; };
layout(push_constant) uniform Constants { uint lamp_count; };

void main() {
    uvec2 tile = gl_GlobalInvocationID.xy;
    if (!on_screen(ivec2(tile * LAMP_TILE))) {
        return;
    }
    // A cone around the frustum is nearly as tight, and much simpler to test.
    vec3 axis = normalize(ray_through((vec2(tile) + 0.5) * float(LAMP_TILE)));
    float spread = 0.75 * float(LAMP_TILE) * pixel_spread();
    for (uint word = 0; word < LAMP_WORDS; word++) {
        uint bits = 0;
        for (uint index = 32 * word; index < min(32 * word + 32, lamp_count); index++) {
            Lamp lamp = lamps[index];
            float along = max(dot(lamp.position, axis), 0.0);
            bool meets = distance(lamp.position, along * axis) < lamp.range + (along + lamp.range) * spread;
            bits |= uint(meets) << (index % 32);
        }
        lamp_bits[first_lamp_word(tile, view.size) + word] = bits;
    }
}
