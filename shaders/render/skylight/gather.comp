#version 460
// Integrates the dome into the ambient cube, and copies that light and the sun's into `daylight` for the particles. It
// runs as a single workgroup.
#include "frame/geometry.glsl"
#include "include/sky.glsl"
#include "render/lighting/daylight.glsl"

const uint THREADS = 256, SAMPLES = 4 * THREADS;

layout(local_size_x = THREADS) in;
layout(binding = 0) writeonly buffer Gathered { PluviaSkylight gathered; };
layout(binding = 1) buffer DaylightBlock { Daylight daylight; };
layout(push_constant) uniform Constants { vec3 ground_albedo; };

shared vec4 sums[6][THREADS];

vec3 axis(uint face) {
    return mat3(1.0)[face / 2] * (face % 2 == 0 ? 1.0 : -1.0);
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    vec4 own[6] = vec4[](vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
    for (uint batch = 0; batch < SAMPLES / THREADS; batch++) {
        uint index = batch * THREADS + thread;
        float up = 1.0 - 2.0 * (index + 0.5) / SAMPLES, turn = 2.0 * PLUVIA_PI * fract(0.618034 * index);
        vec3 direction = vec3(cos(turn), 0.0, sin(turn)) * sqrt(1.0 - up * up) + vec3(0.0, up, 0.0);
        vec2 at = pluvia_octahedral_fold(direction.xz / dot(abs(direction), vec3(1.0)), up < 0.0);
        vec4 seen = textureLod(pluvia_dome, pluvia_lut_uv(0.5 + 0.5 * at, vec2(textureSize(pluvia_dome, 0))), 0.0);
        for (uint face = 0; face < 6; face++) own[face] += seen * (max(dot(direction, axis(face)), 0.0) * 4.0 / SAMPLES);
    }
    for (uint face = 0; face < 6; face++) sums[face][thread] = own[face];
    // Sixteen sums of sixteen, and then their sum.
    for (uint stride = 16; stride > 0; stride /= 16) {
        barrier();
        if (thread < 6 * stride) {
            vec4 sum = vec4(0.0);
            for (uint other = 0; other < 16; other++) sum += sums[thread / stride][thread % stride + other * stride];
            sums[thread / stride][thread % stride] = sum;
        }
    }
    barrier();
    if (thread > 0) return;

    vec3 sun = pluvia_open_sunlight(pluvia_air.eye), level_sun = sun * max(pluvia_air.sun_direction.y, 0.0) / PLUVIA_PI;
    bool own_sky = pluvia_has(PLUVIA_HAS_SKY);
    vec3 sky = own_sky ? sums[2][0].rgb : daylight.sky, ground = own_sky ? ground_albedo * (sky + level_sun) : daylight.ground;
    vec3 flash = dot(sky, vec3(1.0 / 3.0)) * PLUVIA_FLASH_TINT * pluvia_air.flash.w;
    vec3 towards = normalize(pluvia_air.flash.xyz - pluvia_air.eye + 1e-3), cube[6];
    for (uint face = 0; face < 6; face++) {
        cube[face] = own_sky ? sums[face][0].rgb + sums[face][0].a * ground : mix(ground, sky, 0.5 + 0.5 * axis(face).y);
        cube[face] += flash * (0.6 + 0.3 * axis(face).y + 0.3 * dot(axis(face), towards));
        gathered.cube[face] = vec4(cube[face], 0.0);
    }
    gathered.ground = ground;
    gathered.overhead = cube[2] + level_sun;
    daylight.sun = sun;
    daylight.sky = cube[2];
    daylight.ground = cube[3];
    daylight.unit = max(daylight.lamp_unit, largest(cube[2] + cube[3] + 0.1 * sun));
}
